//! Splits a note into passages, and ranks those: the unit that an answer quotes and that an embedding stands for.

use std::ops::Range;

use super::Query;
use super::rank::Search;
use crate::markdown;
use crate::vault::{FileId, OpenNote, Vault, other_names, title};

const MAX_PASSAGE_BYTES: usize = 1000;
/// The fewest notes whose passages are compared.
const MIN_NOTES: usize = 20;
const TYPICAL_TOKENS: f32 = 80.0;
/// What a passage inherits from its note, whose title and other passages say what it is about.
const NOTE_SHARE: f32 = 0.3;

#[derive(Clone, Debug, PartialEq)]
pub struct RankedPassage {
    pub path: String,
    /// Bytes of `Vault::text`.
    pub range: Range<usize>,
    pub score: f32,
    /// The Markdown of `range`, without citations, comments and link destinations.
    pub text: String,
}

impl Vault {
    /// The best paragraphs of the best notes. `query.limit` counts passages.
    pub fn passages(&self, query: &Query) -> Vec<RankedPassage> {
        let search = Search::new(self, query);
        let mut found = Vec::new();
        for candidate in search.rank(query.limit.max(MIN_NOTES)) {
            let before = found.len();
            let note = search.note(candidate.id);
            let ranges = split(&note);
            for range in &ranges {
                let score = search.passage_score(candidate.id, &note, range.clone());
                found.extend((score > 0.0).then(|| {
                    (
                        score + NOTE_SHARE * candidate.score,
                        candidate.id,
                        range.clone(),
                    )
                }));
            }
            // A note that was found by its name or by a link is stood for by its opening.
            if found.len() == before {
                found.extend(
                    ranges
                        .first()
                        .map(|range| (NOTE_SHARE * candidate.score, candidate.id, range.clone())),
                );
            }
        }
        found.sort_by(|left, right| right.0.total_cmp(&left.0));
        let passage = |(score, id, range): (f32, _, Range<usize>)| RankedPassage {
            path: self.file(id).path.to_string(),
            text: visible_text(&search.note(id), range.clone()),
            range,
            score,
        };
        found.into_iter().take(query.limit).map(passage).collect()
    }

    /// The passage of a note that matches best; of equals, the first.
    pub fn best_passage(&self, query: &Query, path: &str) -> Option<String> {
        let (search, id, note) = (
            Search::new(self, query),
            self.id(path)?,
            self.open(self.note(path)?),
        );
        let scored = split(&note)
            .into_iter()
            .rev()
            .map(|range| (search.passage_score(id, &note, range.clone()), range));
        scored
            .max_by(|left, right| left.0.total_cmp(&right.0))
            .map(|(_, best)| visible_text(&note, best))
    }

    /// What is embedded of a note. Short passages go together, and each chunk starts with the note's title, which it
    /// may never mention.
    pub fn chunks(&self, path: &str) -> Vec<String> {
        let Some(note) = self.note(path).map(|note| self.open(note)) else {
            return Vec::new();
        };
        let parsed = markdown::parse(&note.text);
        let name = other_names(&note.text, &parsed)
            .first()
            .copied()
            .unwrap_or(title(path));
        let name = &name[..name.floor_char_boundary(300)];
        let mut chunks = vec![name.to_owned()];
        for range in split(&note) {
            let text = visible_text(&note, range);
            match chunks
                .last_mut()
                .filter(|last| last.len() + text.len() <= name.len() + MAX_PASSAGE_BYTES)
            {
                Some(last) => last.extend(["\n", &text]),
                None => chunks.push(format!("{name}\n{text}")),
            }
        }
        chunks.retain(|chunk| !chunk.trim().is_empty());
        chunks
    }
}

impl Search<'_> {
    fn passage_score(&self, id: FileId, note: &OpenNote, range: Range<usize>) -> f32 {
        let (mut matches, tokens) = self.matches(id, note, range);
        let together = self.pairs(&matches);
        let length = 0.5 + 0.5 * tokens as f32 / TYPICAL_TOKENS;
        matches.sort_unstable_by_key(|found| found.word);
        let strength = |uses: usize| 2.2 * uses as f32 / (uses as f32 + 1.2 * length);
        let by_word = matches.chunk_by(|left, right| left.word == right.word);
        by_word
            .map(|same| self.words.distinct[same[0].word].weight * strength(same.len()))
            .sum::<f32>()
            + 0.2 * together
    }
}

/// A note's paragraphs, with long ones cut between sentences into even parts. Headings alone are no passages.
fn split(note: &OpenNote) -> Vec<Range<usize>> {
    let text = &*note.text;
    let (mut passages, mut start, mut end) = (Vec::new(), note.body as usize, note.body as usize);
    for line in text[end..].split_inclusive('\n').chain([""]) {
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        if line.trim().is_empty() || is_heading {
            cut(text, start..end, &mut passages);
            start = end + line.len();
        }
        end += line.len();
    }
    passages.retain(|range| {
        note.visible(range.clone())
            .any(|stretch| text[stretch].contains(char::is_alphanumeric))
    });
    passages
}

fn cut(text: &str, paragraph: Range<usize>, passages: &mut Vec<Range<usize>>) {
    let (mut start, end) = (
        paragraph.start,
        paragraph.start + text[paragraph].trim_end().len(),
    );
    while end - start > MAX_PASSAGE_BYTES {
        let even = (end - start) / (end - start).div_ceil(MAX_PASSAGE_BYTES);
        let room = &text[start..text.floor_char_boundary(start + MAX_PASSAGE_BYTES)];
        let nearest = |marks: &[&str]| {
            let ends = marks
                .iter()
                .flat_map(|mark| room.match_indices(mark).map(|(at, mark)| at + mark.len()));
            ends.filter(|&at| at > even / 2)
                .min_by_key(|at| at.abs_diff(even))
        };
        let length = nearest(&[". ", "? ", "! ", "] ", "\n", "。"])
            .or_else(|| nearest(&[" "]))
            .unwrap_or(room.len());
        passages.push(start..start + room[..length].trim_end().len());
        start += length;
    }
    passages.extend((start < end).then_some(start..end));
}

fn visible_text(note: &OpenNote, range: Range<usize>) -> String {
    note.visible(range)
        .map(|stretch| &note.text[stretch])
        .collect()
}
