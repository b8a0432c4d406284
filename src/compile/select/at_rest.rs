//! Finds the sources about which there is nothing to say, without reading them again. In a large wiki that is nearly
//! all of them, so the status, lint and a compile read only the others.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use catena_formats::Source;
use catena_notes::error::Result;
use catena_notes::hash::PassageId;
use catena_notes::memo::reads::{self, mix};
use catena_page::Citation;
use catena_store::host::Host;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::recall::{Recall, encoded};
use serde::{Deserialize, Serialize};

use super::follow::is_settled;
use super::state::classify;
use super::status::SourceState;

/// Memos are quick, so there is a chance to cancel only after this many files have been read.
const READS_PER_CHECKPOINT: usize = 8;

/// What one page quotes: each source, with its passages.
pub type Quoted = Vec<(String, Vec<PassageId>)>;

/// By source, the pages that cite it and the passages.
#[derive(Default)]
pub struct Cited(pub BTreeMap<String, Vec<(Rc<str>, PassageId)>>);

/// A source that reads as its record says, or is plainly new, and holds all that is quoted of it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct AtRest {
    pub state: SourceState,
    /// None of its pictures waits for a transcription.
    pub is_whole: bool,
}

impl Cited {
    pub async fn of(wiki: &Wiki<'_>, host: &dyn Host) -> Self {
        let (recall, mut cited) = (Recall::open(wiki, host, "quotes").await, Self::default());
        for path in wiki.citing_files() {
            let read = || by_source(&mut citations_on(wiki, &path).into_iter());
            cited.add(&path, recall.of(&path, 0, read));
        }
        cited
    }

    pub fn add(&mut self, page: &str, quoted: Quoted) {
        let page: Rc<str> = page.into();
        for (source, ids) in quoted {
            let all = self.0.entry(source).or_default();
            all.extend(ids.into_iter().map(|id| (Rc::clone(&page), id)));
        }
    }
}

pub fn by_source(citations: &mut dyn Iterator<Item = Citation>) -> Quoted {
    let mut quoted = Quoted::new();
    for Citation { source, id, .. } in citations {
        match quoted.last_mut().filter(|(last, _)| *last == source) {
            Some((_, ids)) => ids.push(id),
            None => quoted.push((source, vec![id])),
        }
    }
    quoted
}

fn citations_on(wiki: &Wiki, path: &str) -> Vec<Citation> {
    let footnotes = wiki.page(path).into_iter().flat_map(|page| page.footnotes);
    footnotes.map(|footnote| footnote.citation).collect()
}

/// The pages' citations. A page is parsed once, however many of its sources are asked about.
#[derive(Default)]
pub struct PageQuotes(HashMap<Rc<str>, Vec<Citation>>);

impl PageQuotes {
    pub fn find(
        &mut self,
        wiki: &Wiki,
        source: &str,
        (page, id): &(Rc<str>, PassageId),
    ) -> Option<&Citation> {
        let read = || reads::unnoted(|| citations_on(wiki, page));
        let all = self.0.entry(Rc::clone(page)).or_insert_with(read);
        all.iter()
            .rfind(|citation| citation.id == *id && citation.source == source)
    }
}

/// For each of these files, whether it is at rest.
pub async fn find(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    paths: &[&str],
    cited: &Cited,
) -> Result<Vec<Option<AtRest>>> {
    let recall = Recall::open(wiki, host, "sources").await;
    let has_missing = !wiki.catalog.missing(&wiki.vault()).is_empty();
    let (mut found, mut quotes, mut read) = (Vec::new(), PageQuotes::default(), 0);
    for path in paths {
        let cited = cited.0.get(*path).map_or(&[][..], Vec::as_slice);
        // Any file without a record may be a source that has moved.
        let start = u64::from(has_missing && !wiki.catalog.has_record_of(path));
        let given = cited.iter().fold(start, |sum, (_, id)| {
            sum.wrapping_add(mix(
                id.as_str()
                    .bytes()
                    .fold(0, |all, byte| all << 8 | u64::from(byte)),
                0,
            ))
        });
        if let Some(known) = recall.get(path, given) {
            found.push(known);
            continue;
        }
        if read % READS_PER_CHECKPOINT == 0 {
            host.checkpoint().await?;
        }
        read += 1;
        let generation = wiki.vault().generation();
        let (result, reads) = reads::during_future(async {
            // The file is read from the disk, for which its time and its text in the vault stand.
            wiki.vault().version(path);
            let source = Sources::new(wiki.session, host).get(path).await.ok()?;
            let ids = source.ids();
            let mut joined = cited.iter().filter(|(_, id)| !ids.contains(id));
            let holds = |quote| {
                let citation = quotes.find(wiki, path, quote);
                citation.is_some_and(|citation| source.find(&citation.quote).is_some())
            };
            Some(rest_of(wiki, &source, has_missing).filter(|_| joined.all(holds)))
        })
        .await;
        // A file that cannot be read may be there next time.
        if let Some(rest) = result.filter(|_| wiki.vault().generation() == generation) {
            recall.put(path, given, reads, encoded(&rest));
        }
        found.push(result.flatten());
    }
    Ok(found)
}

fn rest_of(wiki: &Wiki, source: &Source, has_missing: bool) -> Option<AtRest> {
    if !is_settled(wiki, source, has_missing) {
        return None;
    }
    let (state, record) = classify(wiki, source);
    let is_quiet = match (state, record) {
        (SourceState::Compiled | SourceState::Draft | SourceState::Partial, Some(record)) => {
            record.offered.is_empty() && record.carried.is_empty()
        }
        (state, record) => state == SourceState::New && record.is_none(),
    };
    is_quiet.then(|| AtRest {
        state,
        is_whole: source.scans.iter().all(|scan| scan.is_transcribed),
    })
}
