//! Shows a source's passages, with a number before each, and what the wiki says of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use catena_compile::evidence::quote::Quote;
use catena_formats::Source;
use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::length;
use catena_notes::vault;
use catena_page::Kind;

use super::{FRAME, Reader, joined, without_frames, without_own_numbers};
use crate::ask::evidence::Statement;
use crate::ask::retriever::Ranked;
use crate::ask::room::Room;

/// This many of the best passages are shown with their neighbours.
const WITH_NEIGHBOURS: usize = 6;
/// What someone says in fewer characters is seldom more than "Yes, exactly."
const MIN_SPOKEN: usize = 45;
/// Stands around a passage's number until the source's own bracketed numbers are out of the way.
const NUMBER_MARK: char = '\u{1}';

impl Reader<'_> {
    /// The best passages that have not been shown yet, source by source.
    pub async fn show_best_passages(
        &mut self,
        passages: &[Ranked],
        most: usize,
        room: Room,
    ) -> String {
        let mut chosen: Vec<(Rc<Source>, Range<usize>)> = Vec::new();
        let mut estimate = room;
        for passage in passages {
            let Ok(source) = self.scope.source(passage.path()).await else {
                continue;
            };
            let at = passage.index;
            let is_chosen = chosen
                .iter()
                .any(|(other, range)| other.path == source.path && range.contains(&at));
            let is_aside = !chosen.is_empty()
                && source.speaker(at).is_some_and(|name| {
                    length(source.passages[at].text.trim_start_matches(name)) < MIN_SPOKEN
                });
            if is_chosen || is_aside || self.has_seen(&source.path, at) {
                continue;
            }
            let is_new_source = chosen.iter().all(|(other, _)| other.path != source.path);
            let own = source
                .excerpt_at(at)
                .filter(|excerpt| !matches!(excerpt.content, catena_formats::Verbatim::Table(_)));
            let own = own.map_or(at..at + 1, |excerpt| excerpt.passages.clone());
            let wide = own.start.saturating_sub(1)..source.passages.len().min(own.end + 1);
            let ranges = if chosen.len() < WITH_NEIGHBOURS {
                vec![wide, own]
            } else {
                vec![own]
            };
            let range = ranges.into_iter().find(|range| {
                let text: String = source.passages[range.clone()]
                    .iter()
                    .map(|one| format!("[100] {} ", one.text))
                    .collect();
                estimate.take(&if is_new_source {
                    format!("{FRAME}{text}")
                } else {
                    text
                })
            });
            chosen.extend(range.map(|range| (source, range)));
            if chosen.len() == most {
                break;
            }
        }
        // The estimate knows nothing of headings and notes.
        while !chosen.is_empty() {
            let count = self.evidence.all().len();
            let grouped = by_source(&chosen);
            let text = joined(
                grouped
                    .iter()
                    .map(|(source, indices)| self.framed_source(source, indices, "in part"))
                    .collect(),
            );
            if room.fits(&text) {
                grouped
                    .iter()
                    .for_each(|(source, indices)| self.mark_seen(source, indices));
                return text;
            }
            self.evidence.truncate(count);
            chosen.pop();
        }
        String::new()
    }

    /// A source from the passage at `start` on, as far as it fits.
    pub fn show_source(&mut self, source: &Source, start: usize, room: Room) -> String {
        let mut estimate = room;
        let mut end = start
            + source.passages[start..]
                .iter()
                .take_while(|one| estimate.take(&one.text))
                .count();
        while end > start {
            let count = self.evidence.all().len();
            let indices = Vec::from_iter(start..end);
            let text = self.framed_source(source, &indices, &extent(source, start..end));
            if room.fits(&text) {
                self.mark_seen(source, &indices);
                return text;
            }
            self.evidence.truncate(count);
            end -= (end - start).div_ceil(10);
        }
        String::new()
    }

    fn mark_seen(&mut self, source: &Source, indices: &[usize]) {
        self.seen
            .extend(indices.iter().map(|index| (source.path.clone(), *index)));
    }

    fn framed_source(&mut self, source: &Source, indices: &[usize], part: &str) -> String {
        let (mut numbers, mut notes) = (BTreeMap::new(), String::new());
        let mut indices = indices.to_vec();
        indices.retain(|index| !self.scope.is_held_back(source, *index));
        for &index in &indices {
            let quote = Quote::from_source(self.scope.wiki, source, index);
            let note = self.note_on(&quote);
            let number = self.evidence.add(Statement::quoting(quote, Some(source)));
            numbers.insert(index, number);
            notes.extend(note.map(|note| format!("\nThe wiki says of [{number}]: {note}")));
        }
        let label = |index: usize| {
            numbers
                .get(&index)
                .map(|number| format!("{NUMBER_MARK}{number}]"))
                .unwrap_or_default()
        };
        // After a gap in a transcript, the speaker is named again.
        let runs =
            indices.chunk_by(|one, next| one + 1 == *next || source.speaker(*next).is_none());
        let text = joined(runs.map(|run| source.show(run, &label)).collect());
        let text = without_own_numbers(&text).replace(NUMBER_MARK, "[");
        let attribute = |text: &str| one_line(text).replace('"', "'");
        let (path, title) = (attribute(&source.path), attribute(&source.byline()));
        format!(
            "<source path=\"{path}\" title=\"{title}\" shown=\"{part}\">\n{}\n</source>{notes}",
            without_frames(text.trim())
        )
    }

    /// Says where a page disputes a passage, or has struck it through.
    fn note_on(&self, quote: &Quote) -> Option<String> {
        for (path, page) in self.scope.citing_pages(&quote.citation) {
            if !self.scope.has_page(&path) {
                continue;
            }
            let name = vault::title(&path);
            if page
                .set_aside()
                .iter()
                .any(|other| other.overlaps(&quote.citation))
            {
                return Some(format!(
                    "outdated, or decided against by the owner, on [[{name}]]."
                ));
            }
            for block in &page.blocks {
                if let Kind::Callout(callout) = &block.kind
                    && callout.is_dispute()
                    && block
                        .citations()
                        .any(|other| other.overlaps(&quote.citation))
                {
                    return Some(format!(
                        "other sources disagree; see “{}” on [[{name}]].",
                        callout.title.plain()
                    ));
                }
            }
        }
        None
    }
}

/// Says which passages of a source these are, for a reader who wants more.
pub fn extent(source: &Source, shown: Range<usize>) -> String {
    match (shown.start, shown.end < source.passages.len()) {
        (0, false) => "whole".into(),
        (start, false) => format!("from offset={start} to its end"),
        (start, true) => format!(
            "from offset={start}; goes on at offset={}, of {}",
            shown.end,
            source.passages.len()
        ),
    }
}

fn by_source(chosen: &[(Rc<Source>, Range<usize>)]) -> Vec<(Rc<Source>, Vec<usize>)> {
    let mut grouped: Vec<(Rc<Source>, BTreeSet<usize>)> = Vec::new();
    for (source, range) in chosen {
        match grouped
            .iter_mut()
            .find(|(known, _)| known.path == source.path)
        {
            Some((_, indices)) => indices.extend(range.clone()),
            None => grouped.push((Rc::clone(source), range.clone().collect())),
        }
    }
    grouped
        .into_iter()
        .map(|(source, indices)| (source, Vec::from_iter(indices)))
        .collect()
}
