//! Cuts a paragraph of a model's reply into claims, and gives each the markers that stand in or after it.

use std::ops::Range;

use catena_notes::sentences::{self, is_stop};

use super::{ProblemKind, ReplyParser};
use crate::body::claim::{Basis, Claim};
use crate::body::inert::markdown_of;
use crate::body::marks::is_inference_word;
use crate::body::runs::{Run, RunKind, Style, push_run, runs};
use crate::citation::{is_linkable, link_target};

/// Stands for an escaped `\[`, which starts no marker.
const ESCAPED_BRACKET: &str = "\u{e000}";
/// The most numbers that a range such as `[3-5]` may stand for.
const MAX_RANGE: usize = 30;

pub(super) enum Part {
    Claim(Claim),
    Excerpt(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Number(usize),
    Support(usize),
    Inference,
}

/// Inline text between two placeholders, without its markers.
#[derive(Default)]
struct Prose {
    /// The words, with a stand-in word for each run that is not text.
    flat: String,
    runs: Vec<(Range<usize>, Run)>,
    /// Each mark, with its offset in `flat`.
    marks: Vec<(usize, Mark)>,
}

impl ReplyParser<'_> {
    pub(super) fn parts(&mut self, inline: &str) -> Vec<Part> {
        let (mut parts, mut prose) = (Vec::new(), Prose::default());
        for run in runs(&prepared(inline)) {
            match &run.kind {
                RunKind::Text => {
                    let mut rest = run.text.as_str();
                    while let Some((start, length, part)) = first_placeholder(rest) {
                        prose.push_text(&rest[..start], run.style);
                        parts.extend(self.claims(std::mem::take(&mut prose)));
                        parts.push(part);
                        rest = &rest[start + length..];
                    }
                    prose.push_text(rest, run.style);
                }
                RunKind::Marker => prose.push_marks(marks_in(&run.text).unwrap_or_default()),
                _ => self.push_other(&mut prose, run),
            }
        }
        parts.extend(self.claims(prose));
        parts
    }

    fn push_other(&mut self, prose: &mut Prose, run: Run) {
        match &run.kind {
            RunKind::Link { target, .. } => {
                let path = self
                    .references
                    .link(target)
                    .filter(|path| is_linkable(path));
                match (path, marks_in(&run.text)) {
                    (Some(path), _) => {
                        let kind = RunKind::Link {
                            target: link_target(&path).into(),
                            anchor: None,
                        };
                        prose.push(Run { kind, ..run });
                    }
                    (None, Some(marks)) => prose.push_marks(marks),
                    (None, None) => prose.push(Run::text(&run.text, run.style)),
                }
            }
            RunKind::External(_) => {
                self.report(ProblemKind::ForeignLink, &run.text);
                prose.push_text(&run.text, run.style);
            }
            RunKind::Embed(address) => self.report(ProblemKind::Picture, address),
            RunKind::Html if run.text.starts_with("<br") && run.text.len() <= "<br />".len() => {
                prose.push_text(" ", run.style);
            }
            // It is more often a type, such as `Vec<T>`, than markup, and is harmless as text.
            RunKind::Html => prose.push(Run::text(&run.text, run.style)),
            _ => prose.push(run),
        }
    }

    fn claims(&mut self, prose: Prose) -> Vec<Part> {
        let mut claims: Vec<Claim> = Vec::new();
        let mut later_marks: Vec<Mark> = Vec::new();
        for range in prose.sentences().into_iter().rev() {
            let is_own = |(at, _): &&(usize, Mark)| range.start < *at && *at <= range.end;
            let marks: Vec<Mark> = prose
                .marks
                .iter()
                .filter(is_own)
                .map(|(_, mark)| *mark)
                .collect();
            let mut claim = prose.claim(range.clone());
            if !marks.is_empty() {
                self.cite(&mut claim, &marks, true);
                later_marks = marks;
            } else if self.references.lends_numbers()
                && !prose.flat[range].trim_end().ends_with(['?', '？'])
            {
                // "One sentence. Another.[3]" cites the passage for both.
                self.cite(&mut claim, &later_marks, false);
            }
            if !claim.text.is_empty() {
                claims.push(claim);
            }
        }
        claims.into_iter().rev().map(Part::Claim).collect()
    }

    fn cite(&mut self, claim: &mut Claim, marks: &[Mark], are_own: bool) {
        for mark in marks {
            let (Mark::Number(number) | Mark::Support(number)) = *mark else {
                claim.basis = Basis::Inferred;
                continue;
            };
            let citations = self.references.citations(number);
            if citations.is_empty() && are_own {
                self.report(ProblemKind::UnknownNumber(number), &claim.plain());
            }
            for citation in citations.into_iter() {
                match mark {
                    _ if claim.cites(&citation) => {}
                    Mark::Support(_) if claim.is_cited() && are_own => {
                        claim.support.extend(citation.passages())
                    }
                    Mark::Support(_) if claim.is_cited() => {}
                    _ => claim.citations.push(citation),
                }
            }
        }
        claim.support.sort_unstable();
        claim.support.dedup();
    }
}

impl Prose {
    fn push(&mut self, run: Run) {
        let start = self.flat.len();
        self.flat.push_str(if run.kind == RunKind::Text {
            &run.text
        } else {
            "Word"
        });
        self.runs.push((start..self.flat.len(), run));
    }

    fn push_text(&mut self, mut text: &str, style: Style) {
        let mut from = 0;
        while let Some(start) = text[from..]
            .find(['[', '(', '【'])
            .map(|offset| from + offset)
        {
            match marks_at(&text[start..]) {
                Some((marks, length)) => {
                    self.push(Run::text(&text[..start], style));
                    self.push_marks(marks);
                    (text, from) = (&text[start + length..], 0);
                }
                None => from = text.ceil_char_boundary(start + 1),
            }
        }
        self.push(Run::text(text, style));
    }

    /// Adds marks after the last word.
    fn push_marks(&mut self, marks: Vec<Mark>) {
        let end = self.flat.trim_end().len();
        self.flat.truncate(end);
        self.runs.retain(|(range, _)| range.start < end);
        if let Some((range, _)) = self.runs.last_mut() {
            range.end = range.end.min(end);
        }
        self.marks.extend(marks.into_iter().map(|mark| (end, mark)));
    }

    fn style_before(&self, at: usize) -> Style {
        let run = self
            .runs
            .iter()
            .find(|(range, _)| range.start < at && at <= range.end);
        run.map(|(_, run)| run.style).unwrap_or_default()
    }

    fn sentences(&self) -> Vec<Range<usize>> {
        let flat = &self.flat;
        let end_of =
            |sentence: &str| sentence.as_ptr().addr() - flat.as_ptr().addr() + sentence.len();
        // "**Memory.** It needs…" opens with a label, which is no sentence of its own.
        let is_label = |end: &usize| {
            self.runs
                .iter()
                .all(|(range, run)| range.start >= *end || run.style.bold || range.is_empty())
        };
        let mut ends: Vec<usize> = sentences::whole(flat)
            .into_iter()
            .map(end_of)
            .filter(|end| !is_label(end))
            .collect();
        for (at, _) in &self.marks {
            let has_stop = flat[..*at]
                .trim_end_matches(|c| "\"'”’»)」』）".contains(c))
                .ends_with(is_stop);
            let goes_on = flat[*at..].starts_with(|c| is_stop(c) || ",;:，；".contains(c));
            if (has_stop || self.style_before(*at).struck) && !goes_on {
                ends.push(*at);
            }
        }
        ends.extend([0, flat.len()]);
        ends.sort_unstable();
        ends.dedup();
        ends.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    fn claim(&self, sentence: Range<usize>) -> Claim {
        let mut runs: Vec<Run> = Vec::new();
        for (range, run) in &self.runs {
            let shared = range.start.max(sentence.start)..range.end.min(sentence.end);
            if shared.start < shared.end {
                let text = if run.kind == RunKind::Text {
                    &self.flat[shared]
                } else {
                    &run.text
                };
                let bracket = if run.kind == RunKind::Text {
                    "["
                } else {
                    "\\["
                };
                push_run(
                    &mut runs,
                    Run {
                        text: text.replace(ESCAPED_BRACKET, bracket),
                        ..run.clone()
                    },
                );
            }
        }
        // The full stop may stand outside the tildes.
        let is_outside = |run: &Run| !run.style.struck && run.text.contains(char::is_alphanumeric);
        let superseded = runs.iter().any(|run| run.style.struck) && !runs.iter().any(is_outside);
        if superseded {
            runs.iter_mut().for_each(|run| run.style.struck = false);
        }
        Claim {
            text: markdown_of(&runs),
            superseded,
            ..Claim::default()
        }
    }
}

/// The paragraph with a task's box as a sign, LaTeX's `\(x\)` as `$x$`, and escaped brackets set apart.
fn prepared(inline: &str) -> String {
    let boxes = [("[ ] ", "☐ "), ("[x] ", "☑ "), ("[X] ", "☑ ")];
    let task = boxes
        .iter()
        .find_map(|(written, sign)| Some(format!("{sign}{}", inline.strip_prefix(written)?)));
    let mut text = task.unwrap_or_else(|| inline.into());
    let mut from = 0;
    while let Some(start) = text[from..].find("\\(").map(|offset| from + offset)
        && let Some(end) = text[start..].find("\\)").map(|offset| start + offset)
    {
        from = start + 1;
        if text[..start].matches('`').count() % 2 == 0 {
            let tex = format!("${}$", text[start + 2..end].trim());
            text.replace_range(start..end + 2, &tex);
        }
    }
    text.replace(ESCAPED_BRACKET, "")
        .replace("\\\\", "\u{e001}")
        .replace("\\[", ESCAPED_BRACKET)
        .replace('\u{e001}', "\\\\")
}

/// The start and length of the first `{{keep id}}` or `{{excerpt number}}`, and what it stands for.
fn first_placeholder(text: &str) -> Option<(usize, usize, Part)> {
    text.match_indices("{{").find_map(|(start, _)| {
        let (inner, _) = text[start + 2..].split_once("}}")?;
        let part = match inner.split_whitespace().collect::<Vec<_>>()[..] {
            ["keep", id] if id.chars().all(|c| c.is_ascii_alphanumeric()) => {
                Part::Claim(Claim::placeholder(id))
            }
            ["excerpt", number] => Part::Excerpt(number.trim_matches(['[', ']']).parse().ok()?),
            _ => return None,
        };
        Some((start, inner.len() + 4, part))
    })
}

/// The marks in the brackets with which `text` starts, and the length of those.
fn marks_at(text: &str) -> Option<(Vec<Mark>, usize)> {
    let (open, close) = [("[", "]"), ("【", "】"), ("(", ")")]
        .into_iter()
        .find(|(open, _)| text.starts_with(open))?;
    let (inner, _) = text[open.len()..].split_once(close)?;
    let marks = marks_in(inner)
        .filter(|marks| open != "(" || (marks[..] == [Mark::Inference] && inner != "inferred"))?;
    Some((marks, open.len() + inner.len() + close.len()))
}

/// Reads `3`, `3, 7`, `3-5`, `+9` and `inference`.
fn marks_in(inner: &str) -> Option<Vec<Mark>> {
    let mut marks = Vec::new();
    for word in inner.split([',', ';', '，']).map(str::trim) {
        if is_inference_word(word) || word == "inferred" {
            marks.push(Mark::Inference);
            continue;
        }
        let (mark, numbers): (fn(usize) -> Mark, _) = word
            .strip_prefix('+')
            .map_or((Mark::Number as fn(usize) -> Mark, word), |rest| {
                (Mark::Support, rest)
            });
        let (first, last) = numbers.split_once(['-', '–']).unwrap_or((numbers, numbers));
        let (first, last): (usize, usize) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        if first == 0 || last < first || last - first >= MAX_RANGE {
            return None;
        }
        marks.extend((first..=last).map(mark));
    }
    Some(marks)
}
