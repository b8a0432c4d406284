//! What is kept of each note and source for the rules that look at the whole wiki.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use catena_compile::select::known_sources;
use catena_compile::select::status::SourceState;
use catena_compile::select::task::{classify, classify_unread};
use catena_formats::Source;
use catena_notes::error::Result;
use catena_notes::hash::PassageId;
use catena_notes::sentences::has_word;
use catena_notes::vault::{file_name, is_text};
use catena_page::citation::{Citation, link_target};
use catena_page::names::spelling_key;
use catena_page::record::Record;
use catena_store::host::Host;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

use super::context::Context;
use super::hashing::{Hashed, hash};
use super::note::{Kind, Note};
use super::sketch::Sketch;

/// Other files in the source folder are mostly the images of clipped pages.
const DOCUMENTS: &str = "pdf docx epub html htm markdown csv tsv json eml mbox srt vtt zip";

#[derive(Default)]
pub struct Facts {
    /// The hashes of the paths that another page links to, and of those that an index does.
    pub linked: Hashed<()>,
    pub listed: Hashed<()>,
    pub sketches: Vec<(String, Sketch)>,
    /// The dead links that no file could have been meant by, under their name's key.
    pub wanted: BTreeMap<String, Vec<Wish>>,
    /// By source, the pages that cite it and the passages.
    cited: BTreeMap<String, Vec<(Rc<str>, PassageId)>>,
    /// Known once the sources are read.
    pub sources: Vec<(String, SourceState, Option<Rc<Record>>)>,
    pub lost: Vec<Lost>,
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

impl Facts {
    pub fn take_in(&mut self, context: &Context, note: &Note) {
        for out in note.outlinks() {
            let guess = out
                .target
                .is_none()
                .then(|| context.guess(out.link, note.path))
                .flatten();
            match (out.target, note.kind) {
                // An entry that only needs mending lists its page.
                (_, Kind::Index) => self.listed.extend(
                    out.target
                        .or(guess.as_ref().map(|guess| guess.path.as_str()))
                        .map(|path| (hash(path), ())),
                ),
                (Some(target), Kind::Page | Kind::Overview) if target != note.path => {
                    self.linked.extend([(hash(target), ())])
                }
                (None, _) if guess.is_none() && !out.link.embed => {
                    let name = file_name(link_target(&out.link.target));
                    let wish = Wish {
                        name: name.into(),
                        path: note.path.into(),
                        offset: out.link.range.start,
                    };
                    self.wanted
                        .entry(spelling_key(name))
                        .or_default()
                        .push(wish);
                }
                _ => {}
            }
        }
        self.sketches
            .extend(Sketch::of(&note.words).map(|sketch| (note.path.into(), sketch)));
        let path: Rc<str> = note.path.into();
        for footnote in note.footnotes(context.wiki) {
            let Citation { source, id, .. } = &footnote.citation;
            match self.cited.get_mut(source) {
                Some(passages) => passages.push((Rc::clone(&path), *id)),
                None => drop(
                    self.cited
                        .insert(source.clone(), vec![(Rc::clone(&path), *id)]),
                ),
            }
        }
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
            wiki.catalog.record_of(path).is_some()
                || !wiki.schema.covered.contains(&wiki.vault(), path)
        });
        let mut cited = std::mem::take(&mut self.cited);
        let others: Vec<String> = cited
            .keys()
            .filter(|path| wiki.vault().contains(path) && !listed.contains(*path))
            .cloned()
            .collect();
        let has_missing = !wiki.catalog.missing(&wiki.vault()).is_empty();
        for (number, path) in listed.iter().chain(&others).enumerate() {
            if number % 32 == 0 {
                host.checkpoint().await?;
            }
            // Extracting a document is slow and leaves a cache, and a new one has nothing to be compared with.
            if !has_missing
                && !is_text(path)
                && !cited.contains_key(path)
                && wiki.catalog.record_of(path).is_none()
            {
                let is_document = path
                    .rsplit_once('.')
                    .is_some_and(|(_, end)| has_word(DOCUMENTS, &end.to_lowercase()));
                self.sources
                    .extend(is_document.then(|| (path.clone(), SourceState::New, None)));
                continue;
            }
            let source = reader.get(path).await;
            let (state, record) = match &source {
                Ok(source) => classify(wiki, source),
                Err(error) => classify_unread(wiki, path, error),
            };
            let known_as = record
                .as_ref()
                .filter(|_| state == SourceState::Renamed)
                .map_or(path, |record| &record.source);
            let passages = cited.remove(known_as).unwrap_or_default();
            // Nothing is known about the quotes of a file that cannot be read just now.
            if state != SourceState::Unreadable {
                let source = source
                    .as_deref()
                    .ok()
                    .filter(|_| state != SourceState::Retracted);
                self.compare(wiki, known_as, source, passages, Some(state));
            }
            if number < listed.len() {
                self.sources.push((path.clone(), state, record));
            }
        }
        let renamed: BTreeSet<String> = self
            .sources
            .iter()
            .filter_map(|(.., record)| Some(record.as_ref()?.page.clone()))
            .collect();
        let missing = wiki
            .catalog
            .missing(&wiki.vault())
            .into_iter()
            .filter(|record| record.is_active() && !renamed.contains(&record.page));
        self.sources.extend(missing.map(|record| {
            (
                record.source.clone(),
                SourceState::Missing,
                Some(Rc::clone(record)),
            )
        }));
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
        source: Option<&Source>,
        mut cited: Vec<(Rc<str>, PassageId)>,
        state: Option<SourceState>,
    ) {
        let held = source
            .filter(|_| !cited.is_empty())
            .map(Source::ids)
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
                if is_meant && source.is_none_or(|source| source.find(&citation.quote).is_none()) {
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
