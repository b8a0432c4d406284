//! The comment that ends a page. Each line is one fact that stands on its own, and the lines are sorted by a hash, so
//! that a merge which keeps both sides gives a valid trailer. `docs/dev/format.md` specifies it.

use std::collections::BTreeSet;

use catena_notes::generated::TRAILER;
use catena_notes::hash::{PassageId, short_hash};
use catena_notes::markdown::pieces::percent_decoded;

use super::hashing::Form;
use crate::body::claim::{Basis, Claim, Owner};
use crate::citation::Citation;

pub(crate) const VERSION: &str = "2";
const PROPERTY: &str = "property";
const SOURCE: &str = "source";
const MERGE: &str = "merge";
const INFERRED: &str = "inference";
pub(crate) const WITHDRAWN: &str = "withdrawn";

/// Stands for the page itself among its sources. Each rewrite gives it a new version, so two of them prove a merge.
pub const REVISION: &str = "/";

/// What a page has on record beside its text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Trailer {
    pub claims: BTreeSet<ClaimRecord>,
    pub properties: BTreeSet<PropertyRecord>,
    pub taken: BTreeSet<Taken>,
    /// The hashes in the labels of footnotes that went with their source.
    pub withdrawn: BTreeSet<String>,
    /// The ids of the merges that were redone.
    pub merges: BTreeSet<String>,
}

/// A version of a source that a page has taken in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Taken {
    pub source: String,
    /// Without spaces.
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClaimRecord {
    pub hash: String,
    pub state: State,
    pub is_inferred: bool,
    pub cited: Vec<Cited>,
    pub support: Vec<PassageId>,
    /// The target of each of its links.
    pub links: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    /// On the page, and the compiler's.
    Claim,
    /// On the page, and the compiler's by format 1's fingerprint.
    Old,
    /// The person deleted, edited or declined it.
    Removed,
    /// It went with its source.
    Gone,
    /// The last rewrite took it out.
    Replaced,
}

const STATES: [(State, &str); 5] = [
    (State::Claim, "claim"),
    (State::Old, "old"),
    (State::Removed, "removed"),
    (State::Gone, "gone"),
    (State::Replaced, "replaced"),
];

/// What is on record of a citation, beyond its footnote.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cited {
    pub id: PassageId,
    pub parts: Vec<PassageId>,
    pub context: Vec<PassageId>,
}

/// A property that the compiler set. If its value has another hash now, or is gone, it is the person's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PropertyRecord {
    pub key: String,
    pub hash: String,
    /// The quotes that its value rests on.
    pub cited: Vec<PassageId>,
}

impl ClaimRecord {
    /// The record of the compiler's claim, which stands in this kind of place.
    pub fn of(claim: &Claim, context: &str) -> Self {
        let form = Form::of(claim, context);
        Self {
            hash: form.hash(),
            state: if claim.owner == Owner::Migrated {
                State::Old
            } else {
                State::Claim
            },
            is_inferred: claim.basis == Basis::Inferred,
            cited: claim.citations.iter().map(Cited::of).collect(),
            support: claim.support.clone(),
            links: form.links.into_iter().map(|link| link.target).collect(),
        }
    }

    /// The record of the same claim once it has left the page, without the names of other pages.
    pub fn ended(&self, state: State) -> Self {
        let cited = self
            .cited
            .iter()
            .map(|cited| Cited {
                context: Vec::new(),
                ..cited.clone()
            })
            .collect();
        let support = if state == State::Removed {
            self.support.clone()
        } else {
            Vec::new()
        };
        Self {
            hash: self.hash.clone(),
            state,
            is_inferred: self.is_inferred,
            cited,
            support,
            links: Vec::new(),
        }
    }

    pub fn is_on_page(&self) -> bool {
        matches!(self.state, State::Claim | State::Old)
    }

    /// Its hash and quotes, which are the same for every record of one claim.
    pub fn identity(&self) -> (&str, BTreeSet<PassageId>) {
        (
            &self.hash,
            self.cited.iter().map(|cited| cited.id).collect(),
        )
    }

    /// The passages that it cited, singly and as joined quotes, and those that supported it.
    pub fn passages(&self) -> impl Iterator<Item = PassageId> {
        let cited = self
            .cited
            .iter()
            .flat_map(|cited| cited.parts.iter().chain([&cited.id]));
        cited.chain(&self.support).copied()
    }

    fn parse(hash: &str, state: State, words: &[&str], links: Vec<String>) -> Self {
        Self {
            hash: hash.into(),
            state,
            is_inferred: words.contains(&INFERRED),
            cited: words.iter().filter_map(|word| Cited::parse(word)).collect(),
            support: words
                .iter()
                .filter_map(|word| PassageId::parse(word.strip_prefix('+')?))
                .collect(),
            links,
        }
    }

    fn line(&self) -> String {
        let state = STATES
            .iter()
            .find(|(state, _)| *state == self.state)
            .map_or("", |(_, name)| name);
        let mut line = format!("{} {state}", self.hash);
        if self.is_inferred {
            line.extend([" ", INFERRED]);
        }
        for cited in &self.cited {
            line.extend([" ", cited.id.as_str()]);
            line.extend(cited.parts.iter().flat_map(|part| ["=", part.as_str()]));
            line.extend(
                cited
                    .context
                    .iter()
                    .flat_map(|passage| ["~", passage.as_str()]),
            );
        }
        line.extend(
            self.support
                .iter()
                .flat_map(|passage| [" +", passage.as_str()]),
        );
        line.extend(self.links.iter().map(|target| named(target)));
        line
    }
}

impl Cited {
    fn of(citation: &Citation) -> Self {
        Self {
            id: citation.id,
            parts: citation.parts.clone(),
            context: citation.context.clone(),
        }
    }

    /// Reads `quote=part=part~context~context`.
    fn parse(word: &str) -> Option<Self> {
        let mut sections = word.split('~');
        let mut ids = sections.next()?.split('=');
        Some(Self {
            id: PassageId::parse(ids.next()?)?,
            parts: ids.filter_map(PassageId::parse).collect(),
            context: sections.filter_map(PassageId::parse).collect(),
        })
    }
}

impl Trailer {
    /// Whether a line has the shape of one of format 2's.
    pub fn is_line(line: &str) -> bool {
        let mut words = line.split_whitespace();
        let is_kind = |word: &str| {
            [MERGE, PROPERTY, SOURCE, WITHDRAWN].contains(&word)
                || STATES.iter().any(|(_, name)| *name == word)
        };
        words.next().and_then(PassageId::parse).is_some()
            && words.next().is_some_and(is_kind)
            && !line.contains("[^")
    }

    pub fn read_line(&mut self, line: &str) {
        let mut fields = line.split('|');
        let words: Vec<&str> = fields
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .collect();
        let mut names: Vec<String> = fields.map(|name| percent_decoded(name.trim())).collect();
        match words[..] {
            [hash, WITHDRAWN] => drop(self.withdrawn.insert(hash.into())),
            [id, MERGE] => drop(self.merges.insert(id.into())),
            [_, SOURCE, version] => {
                self.taken.extend(names.pop().map(|source| Taken {
                    source,
                    version: version.into(),
                }));
            }
            [hash, PROPERTY, ref cited @ ..] => {
                let cited = cited
                    .iter()
                    .filter_map(|word| PassageId::parse(word))
                    .collect();
                self.properties
                    .extend(names.pop().map(|key| PropertyRecord {
                        key,
                        hash: hash.into(),
                        cited,
                    }));
            }
            [hash, kind, ref rest @ ..] => {
                let state = STATES.iter().find(|(_, name)| *name == kind);
                self.claims
                    .extend(state.map(|(state, _)| ClaimRecord::parse(hash, *state, rest, names)));
            }
            _ => {}
        }
    }

    /// The whole comment, with line feeds.
    pub fn render(&self) -> String {
        let mut lines: BTreeSet<String> = self.claims.iter().map(ClaimRecord::line).collect();
        for PropertyRecord { key, hash, cited } in &self.properties {
            let cited: String = cited.iter().flat_map(|id| [" ", id.as_str()]).collect();
            lines.insert(format!("{hash} {PROPERTY}{cited}{}", named(key)));
        }
        for Taken { source, version } in &self.taken {
            lines.insert(format!(
                "{} {SOURCE} {version}{}",
                short_hash(source),
                named(source)
            ));
        }
        lines.extend(
            self.withdrawn
                .iter()
                .map(|hash| format!("{hash} {WITHDRAWN}")),
        );
        lines.extend(self.merges.iter().map(|id| merge_line(id)));
        let body: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        format!("{TRAILER}{VERSION}\n{body}-->\n")
    }
}

pub(crate) fn merge_line(id: &str) -> String {
    format!("{id} {MERGE}")
}

/// A path or key as a line's last field, in which nothing can end the field or the comment, or pass for Markdown.
fn named(name: &str) -> String {
    let mut field = " | ".to_owned();
    for (at, c) in name.char_indices() {
        let is_outer_space = c == ' ' && (at == 0 || at + 1 == name.len());
        if is_outer_space || c.is_ascii_control() || "%|<>[]`#".contains(c) {
            field += &format!("%{:02X}", u32::from(c));
        } else {
            field.push(c);
        }
    }
    field
}

/// Whether the text has a marker or a footnote that its own trailer calls withdrawn.
pub(crate) fn has_returned(text: &str) -> bool {
    if !text.contains(WITHDRAWN) {
        return false;
    }
    let hashes = text
        .lines()
        .filter_map(|line| line.trim_end().strip_suffix(WITHDRAWN)?.strip_suffix(' '));
    let hashes: BTreeSet<&str> = hashes.collect();
    text.split("[^c-")
        .skip(1)
        .filter_map(|rest| rest.split_once(']'))
        .any(|(hash, _)| hashes.contains(hash))
}
