//! Finds the places in a paragraph where one claim may end and the next begin.

use std::ops::Range;

use catena_notes::sentences::{self, is_stop};
use pulldown_cmark::{Event, Tag};

use crate::body::marks::{is_disputed_word, is_inference_word};
use crate::body::runs::inline_events;

/// A place where a claim may end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cut {
    pub at: usize,
    pub kind: CutKind,
}

/// Where two fall together, the later kind counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CutKind {
    LineEnd,
    /// After an opening `*Label:*`.
    Label,
    SentenceEnd,
    /// After footnote markers in the middle of a sentence.
    Markers,
    /// After the footnote markers that end a sentence, or at the end of the text.
    CitedSentenceEnd,
}

/// What pulldown-cmark finds in a paragraph.
#[derive(Default)]
struct Spans {
    /// Emphasis, links, code and comments, inside which no claim ends.
    closed: Vec<Range<usize>>,
    /// Each run of markers outside them.
    markers: Vec<Range<usize>>,
}

/// The cuts of inline Markdown, in order. The last is at its end.
pub(crate) fn cuts(text: &str) -> Vec<Cut> {
    let spans = Spans::of(text);
    let mut cuts = vec![Cut {
        at: text.len(),
        kind: CutKind::CitedSentenceEnd,
    }];
    // The same bytes, in which only plain words can end a sentence.
    let mut masked = text.replace(['\r', '\n'], " ");
    for range in &spans.closed {
        masked.replace_range(range.clone(), &"X".repeat(range.len()));
    }
    for range in &spans.markers {
        masked.replace_range(range.clone(), &" ".repeat(range.len()));
        let before = text[..range.start]
            .trim_end()
            .trim_end_matches(|c| "~*_)\"'”’»」』）".contains(c));
        let has_ended =
            before.ends_with(is_stop) || starts_with_mark(text[..range.start].rsplit(' ').next());
        let rest = if has_ended {
            &text[range.end..]
        } else {
            text[range.end..].trim_start_matches(is_stop)
        };
        let at = text.len() - rest.len();
        let kind = if has_ended || at > range.end {
            CutKind::CitedSentenceEnd
        } else {
            CutKind::Markers
        };
        cuts.push(Cut { at, kind });
    }
    for sentence in sentences::whole(&masked) {
        let at = sentence.as_ptr().addr() - masked.as_ptr().addr() + sentence.len();
        cuts.push(Cut {
            at,
            kind: CutKind::SentenceEnd,
        });
    }
    for (at, _) in text
        .match_indices('\n')
        .filter(|(at, _)| masked.as_bytes()[*at] == b' ')
    {
        cuts.push(Cut {
            at: text[..at].trim_end().len(),
            kind: CutKind::LineEnd,
        });
    }
    if let Some(first) = spans
        .closed
        .first()
        .filter(|first| first.start == 0 && text.starts_with(['*', '_']))
        && text[first.clone()]
            .trim_end_matches(['*', '_'])
            .ends_with([':', '：'])
    {
        cuts.push(Cut {
            at: first.end,
            kind: CutKind::Label,
        });
    }
    // Markers and marks such as that of an inference belong to the words before them.
    cuts.retain(|cut| {
        let rest = text[cut.at..].trim_start();
        let next = text.len() - rest.len();
        cut.at > 0
            && !spans.markers.iter().any(|run| run.start == next)
            && !starts_with_mark(Some(rest))
    });
    cuts.sort_unstable_by_key(|cut| (cut.at, std::cmp::Reverse(cut.kind)));
    cuts.dedup_by_key(|cut| cut.at);
    cuts
}

/// Whether two claims with this gap between them would be told apart when they are read.
pub(crate) fn is_cut_between(first: &str, gap: &str, second: &str) -> bool {
    cuts(&format!("{first}{gap}{second}"))
        .iter()
        .any(|cut| cut.at == first.len())
}

fn starts_with_mark(text: Option<&str>) -> bool {
    let word = text.and_then(|text| {
        text.strip_prefix(['*', '_'])?
            .strip_prefix('(')?
            .split_once(')')
    });
    word.is_some_and(|(word, _)| is_inference_word(word) || is_disputed_word(word))
}

impl Spans {
    fn of(text: &str) -> Self {
        let mut spans = Self::default();
        let mut plain: Vec<Range<usize>> = Vec::new();
        inline_events(text, &mut |event, range| {
            if spans
                .closed
                .last()
                .is_some_and(|outer| range.start < outer.end)
            {
                return;
            }
            match event {
                Event::Start(Tag::Strikethrough) if !text[range.clone()].starts_with("~~") => {}
                Event::Start(_) | Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {
                    spans.closed.push(range);
                }
                Event::InlineHtml(_) => spans.closed.push(range),
                Event::FootnoteReference(_) => match spans.markers.last_mut() {
                    Some(run) if text[run.end..range.start].trim().is_empty() => {
                        run.end = range.end
                    }
                    _ => spans.markers.push(range),
                },
                Event::Text(_) => plain.push(range),
                _ => {}
            }
        });
        for pair in ["%%", "=="] {
            let is_plain = |at: &usize| {
                plain
                    .iter()
                    .any(|range| range.start <= *at && at + 2 <= range.end)
            };
            let found: Vec<usize> = text
                .match_indices(pair)
                .map(|(at, _)| at)
                .filter(is_plain)
                .collect();
            for ends in found.chunks_exact(2) {
                spans.close(ends[0]..ends[1] + 2);
            }
        }
        spans
    }

    /// Adds one of Obsidian's comments or highlights, which pulldown-cmark does not know.
    fn close(&mut self, range: Range<usize>) {
        self.markers.retain(|run| !range.contains(&run.start));
        self.closed.push(range);
    }
}
