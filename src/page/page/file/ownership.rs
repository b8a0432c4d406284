//! Decides whose each claim of a page is. It is the compiler's if the trailer has its hash, its quotes and its links'
//! targets. In doubt it is the person's.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::markdown::pieces::{Piece, pieces};

use super::hashing::{Form, FormLink};
use super::reading::Resolver;
use super::trailer::{ClaimRecord, State, Trailer};
use crate::body::claim::{Basis, Claim, Owner};
use crate::body::marks::Marked;
use crate::body::splitting::{Cut, CutKind, cuts};
use crate::citation::{Citation, Footnote, link_name};

/// The most sentence ends and line ends that an uncited claim of the compiler's is looked for across.
const MAX_LABEL_CUTS: usize = 4;

pub(crate) struct Ownership<'a> {
    records: BTreeMap<&'a str, Vec<&'a ClaimRecord>>,
    /// The records with a link whose target is gone, found when first needed.
    renamed: Option<Vec<&'a ClaimRecord>>,
    footnotes: BTreeMap<&'a str, &'a Citation>,
    resolver: &'a dyn Resolver,
    /// The text being read is in a block that format 1 recorded as the compiler's.
    pub is_migrating: bool,
    /// The records whose claims were found.
    pub found: BTreeSet<&'a ClaimRecord>,
    /// Claims that went with their source, and that a merge brought back without their footnotes.
    pub dangling: Vec<Claim>,
}

impl<'a> Ownership<'a> {
    pub fn new(
        trailer: &'a Trailer,
        footnotes: &'a [Footnote],
        resolver: &'a dyn Resolver,
    ) -> Self {
        let mut records: BTreeMap<&str, Vec<&ClaimRecord>> = BTreeMap::new();
        for record in trailer
            .claims
            .iter()
            .filter(|record| record.state != State::Removed)
        {
            records.entry(&record.hash).or_default().push(record);
        }
        Self {
            records,
            renamed: None,
            footnotes: footnotes
                .iter()
                .rev()
                .map(|footnote| (footnote.label.as_str(), &footnote.citation))
                .collect(),
            resolver,
            is_migrating: false,
            found: BTreeSet::new(),
            dangling: Vec::new(),
        }
    }

    /// A heading, title or excerpt, which is one claim.
    pub fn whole(&mut self, text: &str, context: &str) -> Claim {
        if text.is_empty() {
            return Claim::default();
        }
        self.compilers(text, context)
            .unwrap_or_else(|| self.persons(text))
    }

    /// The claims of a paragraph or cell.
    pub fn sentences(&mut self, text: &str, context: &str) -> Vec<Claim> {
        let cuts = cuts(text);
        let mut claims: Vec<Claim> = Vec::new();
        // The person's words from `theirs` up to `start` wait for the end of their sentence.
        let (mut theirs, mut start, mut next) = (0, 0, 0);
        while next < cuts.len() {
            match self.longest_from(text, start, &cuts[next..], context) {
                Some((count, claim)) => {
                    self.push_persons(&mut claims, &text[theirs..start]);
                    let end = cuts[next + count - 1].at;
                    push_with_gap(&mut claims, claim, &text[start..end]);
                    (theirs, start, next) = (end, end, next + count);
                }
                None => {
                    let Cut { at, kind } = cuts[next];
                    if matches!(kind, CutKind::SentenceEnd | CutKind::CitedSentenceEnd)
                        || (kind == CutKind::Label && context.starts_with('>'))
                    {
                        self.push_persons(&mut claims, &text[theirs..at]);
                        theirs = at;
                    }
                    (start, next) = (at, next + 1);
                }
            }
        }
        claims
    }

    /// The longest claim of the compiler's that begins at `start`, and the number of cuts that it takes.
    fn longest_from(
        &mut self,
        text: &str,
        start: usize,
        cuts: &[Cut],
        context: &str,
    ) -> Option<(usize, Claim)> {
        if self.records.is_empty() && !self.is_migrating {
            return None;
        }
        let to_markers = 1 + cuts.iter().position(|cut| cut.kind >= CutKind::Markers)?;
        // Format 1 hashed whole blocks, so only its shape tells where a label ends.
        let longest = if self.is_migrating && cuts[0].kind == CutKind::Label {
            1
        } else {
            to_markers
        };
        let shorter = (1..longest.min(MAX_LABEL_CUTS + 1)).rev();
        [longest].into_iter().chain(shorter).find_map(|count| {
            let claim = self.compilers(text[start..cuts[count - 1].at].trim(), context)?;
            Some((count, claim))
        })
    }

    fn compilers(&mut self, text: &str, context: &str) -> Option<Claim> {
        let Marked {
            words,
            labels,
            is_inferred,
            is_struck,
        } = Marked::parse(text);
        let known = labels
            .iter()
            .filter_map(|label| self.footnotes.get(label.as_str()));
        let mut claim = Claim {
            text: if context.ends_with("excerpt") {
                words
            } else {
                words.replace('\n', " ")
            },
            citations: known.map(|citation| (*citation).clone()).collect(),
            basis: if is_inferred {
                Basis::Inferred
            } else {
                Basis::Stated
            },
            superseded: is_struck,
            ..Claim::default()
        };
        if context.ends_with("td") || context.ends_with("th") {
            claim.text = bars_in_links_restored(&claim.text);
        }
        let is_complete = claim.citations.len() == labels.len();
        let Some(record) = self.record_of(&claim, labels.len(), context) else {
            claim.owner = Owner::Migrated;
            return (self.is_migrating && is_complete && !claim.text.is_empty()).then_some(claim);
        };
        self.found.insert(record);
        for citation in &mut claim.citations {
            if let Some(cited) = record.cited.iter().find(|cited| cited.id == citation.id) {
                (citation.parts, citation.context) = (cited.parts.clone(), cited.context.clone());
            }
        }
        claim.support.clone_from(&record.support);
        if record.state == State::Old {
            claim.owner = Owner::Migrated;
        }
        if !is_complete {
            self.dangling.push(claim.clone());
        }
        Some(claim)
    }

    fn record_of(
        &mut self,
        claim: &Claim,
        markers: usize,
        context: &str,
    ) -> Option<&'a ClaimRecord> {
        let form = Form::of(claim, context);
        let has_quotes = |record: &&ClaimRecord| {
            let is_cited =
                |citation: &Citation| record.cited.iter().any(|cited| cited.id == citation.id);
            // Only what the compiler took out itself may come back without its footnotes.
            let is_complete = claim.citations.len() == markers || !record.is_on_page();
            record.cited.len() == markers && is_complete && claim.citations.iter().all(is_cited)
        };
        let same_words = self
            .records
            .get(form.hash().as_str())
            .into_iter()
            .flatten()
            .copied();
        if let Some(record) = same_words
            .filter(has_quotes)
            .find(|record| self.has_targets(record, &form.links))
        {
            return Some(record);
        }
        if form.links.is_empty() {
            return None;
        }
        let renamed = self.renamed().into_iter().filter(has_quotes);
        renamed
            .filter(|record| self.has_targets(record, &form.links))
            .find(|record| {
                // Obsidian's rename changes a link's words too, where they were the note's name.
                let as_before = |(link, old): (&FormLink, &String)| {
                    let follows_name = link.target != *old && link.words == link_name(&link.target);
                    FormLink {
                        words: if follows_name {
                            link_name(old).into()
                        } else {
                            link.words.clone()
                        },
                        ..link.clone()
                    }
                };
                form.hash_with(
                    &form
                        .links
                        .iter()
                        .zip(&record.links)
                        .map(as_before)
                        .collect::<Vec<_>>(),
                ) == record.hash
            })
    }

    /// Whether the links lead where they did. Another target is a rename only if the old one is gone.
    fn has_targets(&self, record: &ClaimRecord, links: &[FormLink]) -> bool {
        let is_same = |(link, old): (&FormLink, &String)| {
            link.target == *old
                || self
                    .resolver
                    .resolve(old)
                    .is_none_or(|path| self.resolver.resolve(&link.target) == Some(path))
        };
        !record.is_on_page()
            || (links.len() == record.links.len() && links.iter().zip(&record.links).all(is_same))
    }

    fn renamed(&mut self) -> Vec<&'a ClaimRecord> {
        let (records, resolver) = (&self.records, self.resolver);
        let has_dead_link = |record: &&ClaimRecord| {
            record
                .links
                .iter()
                .any(|old| resolver.resolve(old).is_none())
        };
        self.renamed
            .get_or_insert_with(|| {
                records
                    .values()
                    .flatten()
                    .copied()
                    .filter(has_dead_link)
                    .collect()
            })
            .clone()
    }

    fn push_persons(&self, claims: &mut Vec<Claim>, text: &str) {
        if !text.trim().is_empty() {
            push_with_gap(
                claims,
                self.persons(text.trim_start_matches([' ', '\t', '\n'])),
                text,
            );
        }
    }

    fn persons(&self, text: &str) -> Claim {
        let marked = Marked::parse(text);
        let cited = marker_labels(text)
            .into_iter()
            .filter_map(|label| self.footnotes.get(label.as_str()).copied());
        Claim {
            text: text.into(),
            citations: cited.cloned().collect(),
            basis: if marked.is_inferred {
                Basis::Inferred
            } else {
                Basis::Stated
            },
            owner: Owner::Person,
            superseded: marked.is_struck,
            ..Claim::default()
        }
    }
}

/// Adds a claim that was read from `text`, and keeps the white space before it if it stands beside the person's words.
fn push_with_gap(claims: &mut Vec<Claim>, mut claim: Claim, text: &str) {
    let gap = &text[..text.len() - text.trim_start_matches([' ', '\t', '\n']).len()];
    if gap != " "
        && claims
            .last()
            .is_some_and(|before| before.is_persons() || claim.is_persons())
    {
        claim.gap = Some(gap.into());
    }
    claims.push(claim);
}

/// The labels of the footnote markers in Markdown, in lower case.
pub(crate) fn marker_labels(markdown: &str) -> Vec<String> {
    let label = |(piece, _)| match piece {
        Piece::Marker(label) => Some(label.to_lowercase()),
        _ => None,
    };
    pieces(markdown).into_iter().filter_map(label).collect()
}

/// A cell's text as it would stand outside a table.
fn bars_in_links_restored(markdown: &str) -> String {
    let restored = |(piece, text): (Piece, &str)| match piece {
        Piece::Text => text.to_owned(),
        _ => text.replace("\\|", "|"),
    };
    pieces(markdown).into_iter().map(restored).collect()
}
