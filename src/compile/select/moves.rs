//! Finds the files that sources have moved to. Only equal content, or a rename in Obsidian, proves a move. A file that
//! was added to on the way is known by its equal passages.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use catena_formats::Source;
use catena_formats::format::extension;
use catena_notes::error::{ErrorCode, Result};
use catena_notes::hash::PassageId;
use catena_notes::paths::is_inside;
use catena_notes::vault::file_name;
use catena_page::citation::link_target;
use catena_page::record::Record;
use catena_page::source_file::files_ending_in;
use catena_store::host::Host;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::words_hash;

use super::files::{known_sources, refusal};
use super::state::{has_most_of, has_same_words};

/// Reads each file that is asked about once, and keeps only its hashes.
struct Search<'a> {
    wiki: &'a Wiki<'a>,
    host: &'a dyn Host,
    sources: &'a Sources<'a>,
    /// By path, the hashes of the words and of the bytes; `None` if it cannot be read.
    hashes: HashMap<String, Option<(String, String)>>,
    /// The files in the source folder that have no record, and all files by size.
    waiting: Vec<String>,
    by_size: HashMap<u64, Vec<String>>,
}

/// By a source's page, the path that the source has now. `suspects` are the records whose words may have left their
/// path, and `named` the files that a person pointed at.
pub(super) async fn find(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    sources: &Sources<'_>,
    mut suspects: Vec<Rc<Record>>,
    named: &BTreeSet<String>,
) -> Result<BTreeMap<String, String>> {
    let mut moves: BTreeMap<String, String> = BTreeMap::new();
    suspects.retain(|record| !crate::code::is_copy(wiki, &record.source));
    if suspects.is_empty() {
        return Ok(moves);
    }
    let mut search = Search::new(wiki, host, sources, named);
    let (mut seen, mut lost) = (BTreeSet::new(), Vec::new());
    while let Some(record) = suspects.pop() {
        if !seen.insert(record.page.clone()) {
            continue;
        }
        let is_missing = !wiki.vault().contains(&record.source);
        let at_path = sources.get(&record.source).await;
        match &at_path {
            Ok(source) if has_same_words(&record, source) || wiki.is_same_file(&record, source) => {
                continue;
            }
            Err(error) if !is_missing && error.code != ErrorCode::EmptySource => continue,
            _ => {}
        }
        // A backup does not take the place of a source that was only edited.
        let was_edited = at_path
            .as_deref()
            .is_ok_and(|source| has_most_of(&record, source));
        let mut found = None;
        for path in search.candidates(&record, is_missing) {
            let is_allowed = !moves.values().any(|taken| *taken == path)
                && (wiki.is_source(&path) || (record.is_active() && !was_edited));
            if is_allowed && search.holds(&path, &record).await? {
                found = Some(path);
                break;
            }
        }
        let renamed = || renamed_in_obsidian(wiki, &record, named).filter(|_| is_missing);
        if let Some(path) = found.or_else(renamed) {
            suspects.extend(wiki.catalog.record_of(&path).cloned());
            moves.insert(record.page.clone(), path);
        } else if is_missing && record.is_active() {
            lost.push(record);
        }
    }
    let extended = search.extended_moves(&lost, &moves).await?;
    moves.extend(extended);
    // A source moves onto another's path only if that one has moved on, or was retracted.
    loop {
        let is_blocked = |path: &String| {
            let other = wiki.catalog.record_of(path);
            other.is_some_and(|other| other.is_active() && !moves.contains_key(&other.page))
        };
        let Some(page) = moves
            .iter()
            .find(|(_, path)| is_blocked(path))
            .map(|(page, _)| page.clone())
        else {
            return Ok(moves);
        };
        moves.remove(&page);
    }
}

/// The file that a rewritten link leads to, if a person has named it. Its text may have changed too.
fn renamed_in_obsidian(wiki: &Wiki, record: &Record, named: &BTreeSet<String>) -> Option<String> {
    let file = &record.file;
    let is_rewritten = |link: &&String| {
        file.stored_path
            .as_ref()
            .is_some_and(|path| link_target(path) != *link)
    };
    let link = file.link.as_ref().filter(is_rewritten)?;
    let vault = wiki.vault();
    let mut files = files_ending_in(link, &record.page, &vault).into_iter();
    files
        .find(|path| named.contains(*path) && wiki.catalog.record_of(path).is_none())
        .map(String::from)
}

impl<'a> Search<'a> {
    fn new(
        wiki: &'a Wiki<'a>,
        host: &'a dyn Host,
        sources: &'a Sources<'a>,
        named: &BTreeSet<String>,
    ) -> Self {
        let vault = wiki.vault();
        let mut by_size: HashMap<u64, Vec<String>> = HashMap::new();
        for path in vault.paths() {
            if let Some((_, size)) = vault.stat(path) {
                by_size.entry(size as u64).or_default().push(path.into());
            }
        }
        let files = known_sources(wiki).into_iter().chain(named.iter().cloned());
        let waiting = files
            .filter(|path| wiki.catalog.record_of(path).is_none())
            .collect();
        Self {
            wiki,
            host,
            sources,
            hashes: HashMap::new(),
            waiting,
            by_size,
        }
    }

    /// The files that could hold a record's words, the likeliest first. Others are not opened.
    fn candidates(&self, record: &Record, is_missing: bool) -> Vec<String> {
        let (wiki, vault) = (self.wiki, self.wiki.vault());
        let kind = extension(&record.source);
        let is_worth_reading = |path: &&String| {
            is_missing || (extension(path) == kind && !wiki.schema.covered.contains(&vault, path))
        };
        let linked = record
            .file
            .link
            .iter()
            .flat_map(|link| files_ending_in(link, &record.page, &vault));
        let named = linked
            .chain(vault.named(file_name(&record.source)))
            .map(String::from);
        let of_same_size: Vec<&String> = match record.file.version.size() {
            Some(size) => self.by_size.get(&size).into_iter().flatten().collect(),
            // Format 1 kept no size, so any other source may have taken its place.
            None => wiki
                .catalog
                .records
                .values()
                .map(|other| &other.source)
                .collect(),
        };
        let of_same_size = of_same_size
            .into_iter()
            .filter(|path| extension(path) == kind);
        let others = of_same_size.chain(self.waiting.iter().filter(is_worth_reading));
        let mut paths: Vec<String> = named.chain(others.cloned()).collect();
        paths.retain(|path| *path != record.source && refusal(wiki, path).is_none());
        catena_notes::order::sort_by_key(&mut paths, |path| usize::from(!wiki.is_source(path)));
        paths
    }

    /// Pairs a missing source with the new file that has all of its passages, where those are over half of the file's and
    /// no third source's. Where two would fit, neither is taken. A file that lacks a passage may be another note from the
    /// same template, and taking it for an edit would lose that fact.
    async fn extended_moves(
        &self,
        lost: &[Rc<Record>],
        moves: &BTreeMap<String, String>,
    ) -> Result<Vec<(String, String)>> {
        let (wiki, mut pairs) = (self.wiki, Vec::new());
        let is_free = |path: &&String| {
            !lost.is_empty()
                && is_inside(path, &wiki.schema.layout.raw)
                && !wiki.schema.covered.contains(&wiki.vault(), path)
                && moves.values().all(|taken| taken != *path)
        };
        let free: BTreeSet<&String> = self.waiting.iter().filter(is_free).collect();
        for path in free {
            self.host.checkpoint().await?;
            let Ok(source) = self.sources.get(path).await else {
                continue;
            };
            let ids = source.ids();
            for record in lost.iter().filter(|record| record.read.is_subset(&ids)) {
                let is_its_own = |id: &&PassageId| {
                    let mut all = wiki.catalog.records.values();
                    all.all(|other| other.page == record.page || !other.read.contains(id))
                };
                let shared = record.read.intersection(&ids).filter(is_its_own).count();
                if shared * 2 > ids.len() && source.code.is_none() {
                    pairs.push((record.page.clone(), path.clone()));
                }
            }
        }
        let is_alone = |(page, path): &&(String, String)| {
            let rivals = pairs
                .iter()
                .filter(|other| other.0 == *page || other.1 == *path);
            rivals.count() == 1
        };
        Ok(pairs.iter().filter(is_alone).cloned().collect())
    }

    /// Whether a file has a record's content, and is not another source that always had the same.
    async fn holds(&mut self, path: &str, record: &Record) -> Result<bool> {
        if !self.hashes.contains_key(path) {
            self.host.checkpoint().await?;
            let source = self.sources.get(path).await.ok();
            self.hashes
                .insert(path.into(), source.as_deref().and_then(hashes_of));
        }
        let Some((words, bytes)) = &self.hashes[path] else {
            return Ok(false);
        };
        let is_content_of = |record: &Record| {
            words == words_hash(&record.hash) || record.file.version.hash() == Some(bytes.as_str())
        };
        Ok(is_content_of(record)
            && !self
                .wiki
                .catalog
                .record_of(path)
                .is_some_and(|own| is_content_of(own)))
    }
}

fn hashes_of(source: &Source) -> Option<(String, String)> {
    let bytes = source
        .file
        .split('-')
        .next()
        .filter(|_| source.code.is_none())?;
    Some((words_hash(&source.hash).into(), bytes.into()))
}
