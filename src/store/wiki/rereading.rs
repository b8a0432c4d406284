//! Matches what an earlier reader made of a file with what today's makes of it, so that a better reader costs nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use catena_formats::Source;
use catena_notes::hash::PassageId;
use catena_notes::sentences::{self, MAX_LENGTH};
use catena_page::citation::Citation;

use catena_page::record::{Record, RecordStatus};
use catena_page::source_file::FileVersion;

use super::Wiki;
use super::catalog::words_hash;
use crate::sources::stamp;

/// How a source's passages follow from those on its record.
pub struct Rereading {
    /// The record, in terms of today's passages.
    pub record: Record,
    /// By earlier passage or quote, the positions of the passages that hold its words now.
    pub found: BTreeMap<PassageId, Range<usize>>,
    /// Only the reading differs. Otherwise the file was edited as well, and that is still to be compiled.
    pub is_same_file: bool,
}

/// The source's passages as a record keeps their order.
pub fn order_of(source: &Source) -> Vec<PassageId> {
    source.passages.iter().map(|passage| passage.id).collect()
}

/// Whether the record was made from this very reading.
pub fn is_current(record: &Record, source: &Source) -> bool {
    record.hash == source.hash && (!record.is_active() || record.read.is_subset(&source.ids()))
}

impl Wiki<'_> {
    /// Whether the file is known to be the one that was compiled, whatever is read from it now.
    pub fn is_same_file(&self, record: &Record, source: &Source) -> bool {
        match &record.file.version {
            FileVersion::Stamp(_) => record.file.version.hash() == source.file.split('-').next(),
            FileVersion::Older => self.is_undisturbed(record, source),
            FileVersion::NotNewer | FileVersion::Unknown => false,
        }
    }

    /// Whether a citation's words are still its source's, as today's reader or an earlier one gives them.
    pub fn holds_quote(&self, source: &Source, citation: &Citation) -> bool {
        if source.find(&citation.quote).is_some() {
            return true;
        }
        let Some(record) = self.catalog.record_of(&source.path) else {
            return false;
        };
        if !record.is_active() || !was_read(record, citation) {
            return false;
        }
        self.is_same_file(record, source)
            || (self.may_be_same_file(record, source)
                && Sentences::of(source)
                    .find_exactly(&citation.quote)
                    .is_some())
    }

    fn may_be_same_file(&self, record: &Record, source: &Source) -> bool {
        record.file.version == FileVersion::NotNewer && self.is_undisturbed(record, source)
    }

    /// Whether a file's time speaks for all that is read as this source.
    fn is_undisturbed(&self, record: &Record, source: &Source) -> bool {
        let vault = self.vault();
        let time = |path: &str| vault.stat(path).map(|(modified, _)| modified);
        let mut transcriptions = source
            .scans
            .iter()
            .filter_map(|scan| scan.transcription(&vault));
        // A repository's copy is read as it is about to be written.
        let is_on_disk = || {
            vault
                .exact_text(&source.path)
                .is_some_and(|text| stamp(text.as_bytes(), "") == source.file)
        };
        source.path == record.source
            && transcriptions.all(|path| time(&path) <= time(&record.page))
            && (source.code.is_none() || is_on_disk())
    }

    /// `None` if the record is current, or differs by an edit alone. `cited` has what the wiki quotes of the source.
    pub fn reread(
        &self,
        record: &Record,
        source: &Source,
        cited: &[&Citation],
    ) -> Option<Rereading> {
        if is_current(record, source) {
            return None;
        }
        let present = source.ids();
        let earlier: BTreeSet<PassageId> = record.passages().collect();
        let vanished = &earlier - &present;
        let is_proven = self.is_same_file(record, source);
        if vanished.is_empty() && !is_proven && !self.may_be_same_file(record, source) {
            return None;
        }
        let sentences = Sentences::of(source);
        let mut runs = sentences.runs_among(&vanished);
        let mut quoted = BTreeMap::new();
        let mut are_all_found = true;
        for citation in cited
            .iter()
            .filter(|citation| !present.contains(&citation.id))
        {
            let exact = sentences.find_exactly(&citation.quote);
            are_all_found &= exact.is_some();
            let closest = || {
                sentences
                    .find_closest(&citation.quote)
                    .filter(|_| is_proven)
            };
            quoted.extend(exact.or_else(closest).map(|run| (citation.id, run)));
        }
        let only_grew = vanished.is_empty() && words_hash(&record.hash) != words_hash(&source.hash);
        let is_same_file = is_proven
            || (self.may_be_same_file(record, source)
                && are_all_found
                && !only_grew
                && keeps_frame(record, source, cited));
        if is_same_file {
            quoted.append(&mut runs);
            runs = quoted;
        } else if runs.is_empty() {
            return None;
        }

        let found: BTreeMap<_, _> = runs
            .iter()
            .map(|(id, run)| (*id, sentences.passages_of(run)))
            .collect();
        let successors = |id: &PassageId| match found.get(id) {
            Some(positions) => source.passages[positions.clone()]
                .iter()
                .map(|passage| passage.id)
                .collect(),
            None => Vec::from_iter(Some(*id).filter(|id| present.contains(id) || !is_same_file)),
        };
        let mut new = record.clone();
        // Only a passage whose every sentence was read counts as read.
        let read_runs = runs
            .iter()
            .filter(|(id, _)| record.knows(**id))
            .map(|(_, run)| run);
        let whole = sentences.whole_passages(read_runs);
        new.read
            .retain(|id| present.contains(id) || (!is_same_file && !found.contains_key(id)));
        new.read
            .extend(whole.into_iter().map(|at| source.passages[at].id));
        for sent in new.sent.values_mut().chain(new.removed.values_mut()) {
            *sent = sent.iter().flat_map(successors).collect();
        }
        let offers = record
            .offered
            .iter()
            .flat_map(|(id, old)| successors(id).into_iter().map(|id| (id, *old)));
        new.offered = offers.collect();
        if is_same_file {
            let unfound = cited
                .iter()
                .filter(|citation| was_read(record, citation))
                .map(|citation| citation.id);
            let unfound: Vec<PassageId> = unfound
                .filter(|id| !present.contains(id) && !found.contains_key(id))
                .collect();
            self.take_reading(&mut new, source);
            new.carried.extend(unfound);
        } else {
            new.order.clear();
        }
        Some(Rereading {
            record: new,
            found,
            is_same_file,
        })
    }

    /// Makes the record one of this reading. What no model saw in these words is not paid for unasked.
    fn take_reading(&self, record: &mut Record, source: &Source) {
        let mut unseen = &source.ids() - &record.read;
        unseen.retain(|id| !record.offered.contains_key(id));
        match record.status {
            RecordStatus::Retracted => record.read.append(&mut unseen),
            RecordStatus::Partial => unseen.retain(|id| record.carried.contains(id)),
            RecordStatus::Compiled | RecordStatus::Draft => {
                unseen.retain(|id| !self.catalog.is_retracted(*id))
            }
        }
        record.carried = unseen;
        record.order = order_of(source);
        record.hash.clone_from(&source.hash);
        record.file.version = FileVersion::Stamp(source.file.clone());
        let meta = &mut record.meta;
        meta.author = meta.author.take().or_else(|| source.meta.author.clone());
        meta.published = meta
            .published
            .take()
            .or_else(|| source.meta.published.clone());
    }
}

fn was_read(record: &Record, citation: &Citation) -> bool {
    record.knows(citation.id) || citation.passages().all(|id| record.knows(id))
}

/// Whether the date, and the headings that the citations name, are still the source's.
fn keeps_frame(record: &Record, source: &Source, cited: &[&Citation]) -> bool {
    let keeps_place =
        |citation: &&Citation| match (&citation.link.anchor, source.find(&citation.quote)) {
            (Some(anchor), Some(passage)) => passage.place.anchor.as_ref() == Some(anchor),
            _ => true,
        };
    (record.meta.published.is_none() || record.meta.published == source.meta.published)
        && cited.iter().all(keeps_place)
}

/// A source's sentences in order, each with its passage's position. A run is a range of them.
struct Sentences<'a> {
    all: Vec<(usize, &'a str)>,
    /// The [`essence`] of all of them, and the offset at which each starts there.
    essence: String,
    starts: Vec<usize>,
}

impl<'a> Sentences<'a> {
    fn of(source: &'a Source) -> Self {
        let mut sentences = Self {
            all: Vec::new(),
            essence: String::new(),
            starts: Vec::new(),
        };
        for (at, passage) in source.passages.iter().enumerate() {
            for sentence in sentences::split(&passage.text) {
                sentences.all.push((at, sentence));
                sentences.starts.push(sentences.essence.len());
                sentences.essence += &essence(sentence);
            }
        }
        sentences
    }

    /// The runs whose words are those of one of these passages.
    fn runs_among(&self, ids: &BTreeSet<PassageId>) -> BTreeMap<PassageId, Range<usize>> {
        let mut runs = BTreeMap::new();
        for start in (0..self.all.len()).filter(|_| !ids.is_empty()) {
            let mut text = String::new();
            for (end, (_, sentence)) in self.all.iter().enumerate().skip(start) {
                text += sentence;
                let id = PassageId::of(&text);
                if ids.contains(&id) {
                    runs.entry(id).or_insert(start..end + 1);
                }
                if sentences::length(&text) > MAX_LENGTH {
                    break;
                }
            }
        }
        runs
    }

    /// The run that has the quote's letters, digits and signs, and no other letters.
    fn find_exactly(&self, quote: &str) -> Option<Range<usize>> {
        let wanted = essence(quote);
        self.runs_holding(&wanted).find(|run| {
            let end = self
                .starts
                .get(run.end)
                .copied()
                .unwrap_or(self.essence.len());
            let held = &self.essence[self.starts[run.start]..end];
            // A list's item may have gained its number.
            held.strip_suffix(&wanted).is_some_and(|before| {
                before.is_empty()
                    || (!before.contains(char::is_alphabetic)
                        && wanted.starts_with(char::is_alphabetic))
            })
        })
    }

    fn runs_holding<'s>(&'s self, wanted: &'s str) -> impl Iterator<Item = Range<usize>> + 's {
        let places = self
            .essence
            .match_indices(wanted)
            .take_while(|_| !wanted.is_empty());
        places.map(|(at, _)| {
            let start = self.starts.partition_point(|start| *start <= at) - 1;
            start
                ..self
                    .starts
                    .partition_point(|start| *start < at + wanted.len())
        })
    }

    /// The only run that holds the quote among other words, or else the sentence that is nearly the quote. That is
    /// sound only where the file is the same, so that the meaning cannot have changed.
    fn find_closest(&self, quote: &str) -> Option<Range<usize>> {
        let wanted = essence(quote);
        if let [run] = &self.runs_holding(&wanted).take(2).collect::<Vec<_>>()[..] {
            return Some(run.clone());
        }
        let words = |text: &str| {
            text.split_whitespace()
                .map(essence)
                .collect::<BTreeSet<String>>()
        };
        let own = words(quote);
        let is_near = |at: &usize| {
            let other = words(self.all[*at].1);
            own.intersection(&other).count() * 4 >= own.len().max(other.len()) * 3
        };
        match (0..self.all.len())
            .filter(is_near)
            .take(2)
            .collect::<Vec<_>>()[..]
        {
            [at] => Some(at..at + 1),
            _ => None,
        }
    }

    fn passages_of(&self, run: &Range<usize>) -> Range<usize> {
        self.all[run.start].0..self.all[run.end - 1].0 + 1
    }

    /// The positions of the passages that these runs cover entirely.
    fn whole_passages<'r>(&self, runs: impl Iterator<Item = &'r Range<usize>>) -> BTreeSet<usize> {
        let covered: BTreeSet<usize> = runs.flat_map(Range::clone).collect();
        let mut passages: BTreeSet<usize> = covered.iter().map(|at| self.all[*at].0).collect();
        for (_, (passage, _)) in self
            .all
            .iter()
            .enumerate()
            .filter(|(at, _)| !covered.contains(at))
        {
            passages.remove(passage);
        }
        passages
    }
}

/// The letters and digits, and the signs and separators that belong to a figure.
fn essence(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_digit = |at: usize| characters.get(at).is_some_and(char::is_ascii_digit);
    let counts = |(at, character): &(usize, &char)| match character {
        '-' | '−' | '+' | '<' | '>' => is_digit(at + 1),
        '.' | ',' => *at > 0 && is_digit(at - 1) && is_digit(at + 1),
        _ => character.is_alphanumeric(),
    };
    characters
        .iter()
        .enumerate()
        .filter(counts)
        .map(|(_, character)| character)
        .collect()
}
