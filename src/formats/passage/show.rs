//! Passages as Markdown for a prompt, with the structure that they have in their source.

use catena_notes::hash::PassageId;

use crate::document::BlockKind;
use crate::excerpt::{Excerpt, Verbatim};
use crate::passage::Source;
use crate::table::Table;

impl Source {
    /// Its title, author and date, as far as they are known: `Tolls, by Ann Moe, 2026-12-21`.
    pub fn byline(&self) -> String {
        let mut byline = self.title.clone();
        if let Some(author) = &self.meta.author {
            byline.extend([", by ", author]);
        }
        if let Some(date) = &self.meta.published {
            byline.extend([", ", date]);
        }
        byline
    }

    /// These passages under their headings, each after the marker that `label` gives it. Nothing is escaped or cut.
    ///
    /// What a passage cannot be understood without is shown too, with no marker: the items above it in a list, its
    /// table's header, and its speaker.
    pub fn show(&self, indices: &[usize], label: &dyn Fn(usize) -> String) -> String {
        let mut view = View {
            source: self,
            label,
            text: String::new(),
            headings: "",
            open_items: Vec::new(),
            last: None,
        };
        let goes_on = |one: &usize, next: &usize| {
            *next == one + 1 && self.passages[*one].block == self.passages[*next].block
        };
        for run in indices.chunk_by(goes_on) {
            view.push(run);
        }
        view.text
    }
}

struct View<'a> {
    source: &'a Source,
    label: &'a dyn Fn(usize) -> String,
    text: String,
    headings: &'a str,
    /// By depth, the passage that opens each list item that is on show.
    open_items: Vec<usize>,
    last: Option<usize>,
}

impl View<'_> {
    /// `run` is passages that follow each other in one block.
    fn push(&mut self, run: &[usize]) {
        let source = self.source;
        let passage = &source.passages[run[0]];
        if passage.place.headings != self.headings {
            self.headings = &passage.place.headings;
            self.last = None;
            self.start(false);
            let headings = if self.headings.is_empty() {
                &source.title
            } else {
                self.headings
            };
            self.text.extend(["## ", headings]);
        }
        match (passage.kind, source.excerpt_at(run[0])) {
            (
                BlockKind::Code,
                Some(Excerpt {
                    content: Verbatim::Code { language, text },
                    ..
                }),
            ) => self.code(run, language, text),
            (
                BlockKind::Math,
                Some(Excerpt {
                    content: Verbatim::Math { tex },
                    ..
                }),
            ) => {
                self.start(false);
                self.text += &format!("{}\n$$\n{tex}\n$$", self.labels(run));
            }
            (
                BlockKind::Row,
                Some(
                    excerpt @ Excerpt {
                        content: Verbatim::Table(table),
                        ..
                    },
                ),
            ) => self.row(run, excerpt, table),
            (
                _,
                Some(Excerpt {
                    content: Verbatim::Picture { .. },
                    ..
                }),
            )
            | (BlockKind::Picture, _) => {
                self.start(false);
                self.text.push_str("(Picture) ");
                self.sentences(run);
            }
            _ if passage.item.is_some() => self.item(run),
            _ => {
                self.start(
                    passage.kind != BlockKind::Prose && self.last_kind() == Some(passage.kind),
                );
                self.speaker(run[0]);
                self.sentences(run);
            }
        }
        self.last = run.last().copied();
    }

    fn last_kind(&self) -> Option<BlockKind> {
        self.last.map(|last| self.source.passages[last].kind)
    }

    /// Starts a line, after a blank one unless it `is_tight`.
    fn start(&mut self, is_tight: bool) {
        if !self.text.is_empty() {
            self.text.push_str(if is_tight { "\n" } else { "\n\n" });
        }
    }

    fn labels(&self, run: &[usize]) -> String {
        run.iter().map(|index| (self.label)(*index)).collect()
    }

    fn sentences(&mut self, run: &[usize]) {
        let labelled = |index: &usize| {
            format!(
                "{} {}",
                (self.label)(*index),
                self.source.passages[*index].text
            )
        };
        self.text += &run.iter().map(labelled).collect::<Vec<_>>().join(" ");
    }

    fn speaker(&mut self, index: usize) {
        if let Some(name) = self.source.speaker(index)
            && !self.source.passages[index].text.starts_with(name)
            && self.last.and_then(|last| self.source.speaker(last)) != Some(name)
        {
            self.text.extend(["(", name, ":) "]);
        }
    }

    /// Each passage of a long block gets a fence of its own, so that a reader knows which lines a label stands for.
    fn code(&mut self, run: &[usize], language: &str, code: &str) {
        let passages = &self.source.passages;
        let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        self.start(false);
        let share_a_line =
            |one: &usize, next: &usize| passages[*next].lines.start < passages[*one].lines.end;
        let show = |part: &[usize]| {
            let (first, end) = (
                passages[part[0]].lines.start,
                passages[part[part.len() - 1]].lines.end,
            );
            let lines: Vec<&str> = code.lines().take(end).skip(first).collect();
            format!(
                "{}\n{fence}{language}\n{}\n{fence}",
                self.labels(part),
                lines.join("\n")
            )
        };
        let parts: Vec<String> = run.chunk_by(share_a_line).map(show).collect();
        self.text += &parts.join("\nThe same block goes on: ");
    }

    fn row(&mut self, run: &[usize], excerpt: &Excerpt, table: &Table) {
        let line = |cells: &[String]| {
            let cells: Vec<String> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
            format!("| {} |", cells.join(" | "))
        };
        let passages = &self.source.passages;
        let block = passages[run[0]].block;
        let is_in_table = self
            .last
            .is_some_and(|last| excerpt.passages.contains(&last));
        self.start(is_in_table);
        if !is_in_table && !table.headers.is_empty() {
            self.text += &format!(
                "{}\n|{}\n",
                line(&table.headers),
                "-|".repeat(table.headers.len())
            );
        }
        let is_whole =
            |cells: &&Vec<String>| PassageId::of(&table.row_text(cells)) == passages[run[0]].id;
        match table.rows.get(block - excerpt.first_block).filter(is_whole) {
            Some(cells) => self.text += &format!("{} {}", self.labels(run), line(cells)),
            // A long row is several passages, and each needs its own marker.
            None => self.sentences(run),
        }
    }

    fn item(&mut self, run: &[usize]) {
        let source = self.source;
        let mut is_tight = self
            .last
            .is_some_and(|last| source.passages[last].item.is_some());
        for (depth, parent) in source.parents(run[0]).into_iter().enumerate() {
            if self.open_items.get(depth) != Some(&parent) {
                self.start(std::mem::replace(&mut is_tight, true));
                self.bullet(parent, depth);
                self.text.push_str(&source.passages[parent].text);
            }
        }
        self.start(is_tight);
        self.bullet(run[0], source.parents(run[0]).len());
        self.sentences(run);
    }

    fn bullet(&mut self, index: usize, depth: usize) {
        let item = self.source.passages[index].item.unwrap_or_default();
        self.text += &"  ".repeat(depth);
        if item.continues {
            return self.text.push_str("  ");
        }
        self.open_items.truncate(depth);
        self.open_items.push(index);
        match item.number {
            Some(number) => self.text += &format!("{number}. "),
            None => self.text.push_str("- "),
        }
    }
}
