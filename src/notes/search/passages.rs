//! A note in parts of a paragraph or less: what an embedding stands for, and what a reranking model is shown.

use std::ops::Range;

use super::rank::Search;
use super::{Query, bm25};
use crate::file::{FileId, OpenNote, other_names, title};
use crate::vault::Vault;
use crate::{markdown, sentences};

const MAX_PASSAGE_BYTES: usize = 1000;
const TYPICAL_TOKENS: f32 = 80.0;

impl Vault {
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
        let length = bm25::length_factor(tokens as f32 / TYPICAL_TOKENS);
        matches.sort_unstable_by_key(|found| found.word);
        let strength = |uses: usize| bm25::strength(uses as f32, length);
        let by_word = matches.chunk_by(|left, right| left.word == right.word);
        by_word
            .map(|same| self.words.distinct[same[0].word].weight * strength(same.len()))
            .sum::<f32>()
            + 0.2 * together
    }
}

/// A note's paragraphs, with long ones cut between sentences. Headings alone are no passages.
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
    let mut current: Option<Range<usize>> = None;
    for sentence in text[paragraph].lines().flat_map(sentences::split) {
        let start = sentence.as_ptr().addr() - text.as_ptr().addr();
        let end = start + sentence.len();
        match &mut current {
            Some(passage) if end - passage.start <= MAX_PASSAGE_BYTES => passage.end = end,
            _ => passages.extend(current.replace(start..end)),
        }
    }
    passages.extend(current);
}

fn visible_text(note: &OpenNote, range: Range<usize>) -> String {
    note.visible(range)
        .map(|stretch| &note.text[stretch])
        .collect()
}
