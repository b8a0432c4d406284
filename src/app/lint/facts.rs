//! What is kept of each note and source for the rules that look at the whole wiki.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use catena_compile::select::at_rest::{self, Cited, Quoted};
use catena_compile::select::follow::{Classified, Following};
use catena_compile::select::status::SourceState;
use catena_compile::select::{Item, known_sources};

use catena_formats::format::Format;
use catena_notes::error::Result;
use catena_notes::hash::PassageId;
use catena_notes::vault::{file_name, is_text};
use catena_page::citation::{Citation, link_target};
use catena_page::names::spelling_key;
use catena_page::record::Record;
use catena_store::host::Host;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::hashing::{Hashed, hash};
use super::note::{Kind, Note};
use super::sketch::Sketch;

/// Whether a file is in a format that can be compiled. A picture is more often a part of a clipped page.
fn is_document(path: &str) -> bool {
    file_name(path).contains('.') && Format::of(path).is_ok_and(|format| format != Format::Image)
}

#[derive(Default)]
pub struct Facts {
    /// The hashes of the paths that another page links to, and of those that an index does.
    pub linked: Hashed<()>,
    pub listed: Hashed<()>,
    /// The notes that were checked, and hold nothing like the start of a merge conflict.
    pub unconflicted: Hashed<()>,
    pub sketches: Vec<(String, Sketch)>,
    /// The dead links that no file could have been meant by, under their name's key.
    pub wanted: BTreeMap<String, Vec<Wish>>,
    cited: Cited,
    /// Known once the sources are read.
    pub sources: Vec<(String, SourceState, Option<Rc<Record>>)>,
    pub lost: Vec<Lost>,
}

/// One note's part of the facts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct NoteFacts {
    linked: Vec<u64>,
    listed: Vec<u64>,
    /// Each name that is wanted, and where.
    wanted: Vec<(String, usize)>,
    sketch: Option<Sketch>,
    quoted: Quoted,
    may_hold_conflict: bool,
}

pub struct Wish {
    pub name: String,
    pub path: String,
    pub offset: usize,
}

/// A citation whose words its source does not hold.
pub struct Lost {
    pub page: Rc<str>,
    pub citation: Citation,
    pub label: String,
    /// `None` where the wiki does not know the source.
    pub state: Option<SourceState>,
}

impl NoteFacts {
    pub fn of(context: &Context, note: &Note) -> Self {
        let mut citations = note
            .footnotes(context.wiki)
            .map(|footnote| footnote.citation);
        let mut facts = Self {
            sketch: Sketch::of(&note.words),
            quoted: at_rest::by_source(&mut citations),
            may_hold_conflict: memchr::memmem::find(note.text.as_bytes(), b"<<<<<<< ").is_some(),
            ..Self::default()
        };
        for out in note.outlinks() {
            let guess = out
                .target
                .is_none()
                .then(|| context.guess(out.link, note.path))
                .flatten();
            match (out.target, note.kind) {
                // An entry that only needs mending lists its page.
                (_, Kind::Index) => {
                    let guessed = guess.as_ref().map(|guess| guess.path.as_str());
                    facts.listed.extend(out.target.or(guessed).map(hash))
                }
                (Some(target), Kind::Page | Kind::Overview) if target != note.path => {
                    facts.linked.push(hash(target))
                }
                (None, _) if guess.is_none() && !out.link.embed => {
                    let name = file_name(link_target(&out.link.target));
                    facts.wanted.push((name.into(), out.link.range.start));
                }
                _ => {}
            }
        }
        facts
    }
}

impl Facts {
    pub fn take_in(&mut self, path: &str, note: NoteFacts) {
        self.linked
            .extend(note.linked.into_iter().map(|path| (path, ())));
        self.listed
            .extend(note.listed.into_iter().map(|path| (path, ())));
        for (name, offset) in note.wanted {
            let wishes = self.wanted.entry(spelling_key(&name)).or_default();
            wishes.push(Wish {
                name,
                path: path.into(),
                offset,
            });
        }
        self.sketches
            .extend(note.sketch.map(|sketch| (path.into(), sketch)));
        self.unconflicted
            .extend((!note.may_hold_conflict).then(|| (hash(path), ())));
        self.cited.add(path, note.quoted);
    }

    pub async fn read_sources(&mut self, wiki: &Wiki<'_>, host: &dyn Host) -> Result<()> {
        let reader = Sources::new(wiki.session, host);
        let is_wiki = wiki.is_declared() || wiki.vault().contains(&wiki.schema.layout.index);
        let mut listed = if is_wiki {
            known_sources(wiki)
        } else {
            BTreeSet::new()
        };
        listed.retain(|path| {
            wiki.catalog.has_record_of(path) || !wiki.schema.covered.contains(&wiki.vault(), path)
        });
        let cited = std::mem::take(&mut self.cited);
        let is_compared = |path: &&String| is_text(path) || wiki.catalog.has_record_of(path);
        let compared: Vec<&str> = listed
            .iter()
            .filter(is_compared)
            .map(String::as_str)
            .collect();
        let rests = at_rest::find(wiki, host, &compared, &cited).await?;
        let resting = compared.iter().zip(rests);
        let resting: Vec<(String, SourceState)> = resting
            .filter_map(|(path, rest)| Some(((*path).into(), rest?.state)))
            .collect();
        let mut cited = cited.0;
        for (path, state) in resting {
            listed.remove(&path);
            cited.remove(&path);
            let record = wiki.catalog.record_of(&path).cloned();
            self.sources.push((path, state, record));
        }
        let others: Vec<String> = cited
            .keys()
            .filter(|path| wiki.vault().contains(path) && !listed.contains(*path))
            .cloned()
            .collect();
        let mut items = Vec::new();
        for path in listed.iter().chain(&others) {
            // Extracting a document is slow and leaves a cache, and a new one has nothing to be compared with.
            if is_text(path) || cited.contains_key(path) || wiki.catalog.record_of(path).is_some() {
                items.push(Item {
                    path: path.clone(),
                    is_named: false,
                });
            } else if is_document(path) {
                self.sources.push((path.clone(), SourceState::New, None));
            }
        }
        let visit = &mut |file: Classified| {
            if let Some(path) = file.cited_as {
                let passages = cited.remove(path).unwrap_or_default();
                // Nothing is known about the quotes of a file that cannot be read just now.
                if file.state != SourceState::Unreadable {
                    self.compare(wiki, path, Some(&file), passages, Some(file.state));
                }
            }
            if let Some(followed) = file.followed {
                let source = followed.old_path().unwrap_or(file.path).to_owned();
                let before = Record {
                    source,
                    ..(*followed.old).clone()
                };
                self.sources.retain(|(path, ..)| path != file.path);
                self.sources
                    .push((file.path.into(), file.state, Some(Rc::new(before))));
            } else if listed.contains(file.path) && file.wiki.is_source(file.path) {
                self.sources
                    .push((file.path.into(), file.state, file.record));
            }
        };
        let following = Following::find(wiki, host, &reader, &items, visit).await?;
        for record in wiki.catalog.missing(&wiki.vault()) {
            if record.is_active() && !following.changes.contains_key(&record.page) {
                self.sources.push((
                    record.source.clone(),
                    SourceState::Missing,
                    Some(Rc::clone(record)),
                ));
            }
        }
        for (source, passages) in cited {
            let state = |record: &Rc<Record>| {
                if record.is_active() {
                    SourceState::Missing
                } else {
                    SourceState::Retracted
                }
            };
            self.compare(
                wiki,
                &source,
                None,
                passages,
                wiki.catalog.record_of(&source).map(state),
            );
        }
        Ok(())
    }

    /// Most quotes are a passage, whose id settles it. Only the others are read off their page again.
    fn compare(
        &mut self,
        wiki: &Wiki,
        path: &str,
        file: Option<&Classified>,
        mut cited: Vec<(Rc<str>, PassageId)>,
        state: Option<SourceState>,
    ) {
        let active = file.filter(|file| !cited.is_empty() && file.state != SourceState::Retracted);
        let held = active
            .and_then(|file| file.source.as_ref().ok())
            .map(|source| source.ids())
            .unwrap_or_default();
        cited.retain(|(_, id)| !held.contains(id));
        for on_page in cited.chunk_by(|one, other| one.0 == other.0) {
            let Some(page) = wiki.page(&on_page[0].0) else {
                continue;
            };
            let used: BTreeSet<PassageId> = page.citations().map(|citation| citation.id).collect();
            for footnote in page
                .footnotes
                .into_iter()
                .filter(|footnote| used.contains(&footnote.citation.id))
            {
                let citation = footnote.citation;
                let is_meant =
                    citation.source == path && on_page.iter().any(|(_, id)| *id == citation.id);
                if is_meant && !file.is_some_and(|file| file.holds(&citation)) {
                    self.lost.push(Lost {
                        page: Rc::clone(&on_page[0].0),
                        citation,
                        label: footnote.label,
                        state,
                    });
                }
            }
        }
    }
}
