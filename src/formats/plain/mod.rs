//! Plain text, and the markup languages that are nearly so. Each is read for its headings, lists, code and tables.

pub mod asciidoc;
pub mod org;
pub mod rst;

use catena_notes::markdown::list_item;
use catena_notes::meta::Meta;
use catena_notes::sentences::gap_after;

use crate::document::{Document, ListItem};
use crate::excerpt::dedented;
use crate::marks;
use crate::parts::{Line, Outline, Part};
use crate::speakers::Speakers;
use crate::table::Table;

/// Plain text: blank lines end paragraphs, a bullet or a number starts an item, and a speaker's name starts a turn.
pub fn read(text: &str) -> Document {
    let mut writer = Writer::new(str::to_owned);
    let speakers = Speakers::of(&mut text.lines());
    let lines: Vec<&str> = text.lines().collect();
    let is_row = |line: &str| {
        cells(line).nth(1).is_some()
            && speakers.name(line).is_none()
            && item_of(line.trim()).is_none()
    };
    for run in lines.chunk_by(|line, next| is_row(line) && is_row(next)) {
        if let [line] = run {
            if item_of(line.trim()).is_none() && speakers.starts_turn(&writer.text, line) {
                writer.flush();
            }
            writer.line(line);
        } else {
            let rows = run
                .iter()
                .map(|line| cells(line).map(String::from).collect());
            writer.table(rows.collect(), false);
        }
    }
    writer.finish()
}

/// The parts of a line that tabs or wide gaps set in columns. Typists leave a gap after a sentence too.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let is_prose = [".   ", "?   ", ",   "]
        .iter()
        .any(|gap| line.contains(gap));
    line.split('\t')
        .flat_map(move |part| part.split(if is_prose { "\n" } else { "   " }))
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
}

/// Gathers lines into parts.
struct Writer {
    meta: Meta,
    parts: Vec<Part>,
    notes: Vec<String>,
    /// The paragraph or item so far.
    text: String,
    item: Option<ListItem>,
    /// How far each open list is indented.
    indents: Vec<usize>,
    /// Takes the language's markup out of a paragraph.
    inline: fn(&str) -> String,
}

impl Writer {
    fn new(inline: fn(&str) -> String) -> Self {
        let (meta, parts, notes, text, indents) = Default::default();
        Self {
            meta,
            parts,
            notes,
            text,
            item: None,
            indents,
            inline,
        }
    }

    fn line(&mut self, line: &str) {
        let words = line.trim();
        if words.is_empty() {
            self.flush();
        } else if let Some((number, text)) = item_of(words) {
            self.item(indent(line), number, text);
        } else {
            if self.text.is_empty() && indent(line) == 0 {
                self.indents.clear();
            }
            self.text.extend([
                if self.text.is_empty() {
                    ""
                } else {
                    gap_after(&self.text)
                },
                words,
            ]);
        }
    }

    fn item(&mut self, indent: usize, number: Option<u32>, text: &str) {
        self.flush();
        self.indents.retain(|open| *open < indent);
        self.item = Some(ListItem {
            depth: self.indents.len(),
            number,
            ..ListItem::default()
        });
        self.indents.push(indent);
        self.text = match text.split_at_checked(4) {
            Some(("[ ] " | "[-] ", task)) => marks::checkbox(false) + task,
            Some(("[x] " | "[X] " | "[*] ", task)) => marks::checkbox(true) + task,
            _ => text.into(),
        };
    }

    fn flush(&mut self) {
        let line = Line::of(&(self.inline)(&std::mem::take(&mut self.text)));
        match self.item.take() {
            Some(item) => self.parts.push(Part::Item { line, item }),
            None if line.0[0].0.is_empty() => {}
            None => self.parts.push(Part::Paragraph {
                line,
                quoted: false,
            }),
        }
    }

    fn push(&mut self, part: Part) {
        self.flush();
        self.parts.push(part);
    }

    fn heading(&mut self, level: usize, text: &str) {
        self.indents.clear();
        self.push(Part::Heading {
            level,
            text: (self.inline)(text.trim()),
        });
    }

    fn code(&mut self, language: &str, lines: &[&str]) {
        self.push(Part::Code {
            language: language.into(),
            text: dedented(lines),
        });
    }

    fn table(&mut self, mut rows: Vec<Vec<String>>, has_header: bool) {
        rows.iter_mut()
            .flatten()
            .for_each(|cell| *cell = (self.inline)(cell.trim()));
        let headers = if has_header && rows.len() > 1 {
            rows.remove(0)
        } else {
            Vec::new()
        };
        self.push(Part::Table(Table { headers, rows }));
    }

    /// Takes a field such as `author` for the document's own, and says whether it was one.
    fn property(&mut self, name: &str, value: &str) -> bool {
        let value = (self.inline)(value.trim());
        match name.to_lowercase().as_str() {
            "title" => self.meta.title = Some(value),
            "author" | "authors" => self.meta.author = Some(value),
            "date" | "revdate" => self.meta.published = catena_notes::dates::iso(&value),
            _ => return false,
        }
        true
    }

    fn included(&mut self, file: &str) {
        self.notes.push(format!(
            "Not read: {}, which it includes. Add that file too.",
            file.trim()
        ));
    }

    fn finish(mut self) -> Document {
        self.flush();
        if let Some(Part::Heading { level: 1, text }) = self
            .parts
            .iter()
            .find(|part| !matches!(part, Part::Image { .. }))
        {
            self.meta.title.get_or_insert_with(|| text.clone());
        }
        let mut document = Outline::of(self.meta.title.as_deref(), self.parts).finish(self.meta);
        document.notes.extend(self.notes);
        document
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// An item's number, if it has one, and its text.
fn item_of(line: &str) -> Option<(Option<u32>, &str)> {
    if let Some(text) = line.strip_prefix("• ") {
        return Some((None, text.trim_start()));
    }
    let text = list_item(line)?;
    let digits = line.split(|c: char| !c.is_ascii_digit()).next()?;
    // In plain text, a line may start with the year that ends a sentence, or with a sum's sign.
    (digits.len() < 3 && !line.starts_with('+')).then(|| (digits.parse().ok(), text))
}

/// Replaces each stretch between two marks. As in all these languages, the marks hug their words and stand outside others.
fn replace_spans(text: &str, open: &str, close: &str, replace: &dyn Fn(&str) -> String) -> String {
    const MAX_SPAN_BYTES: usize = 2000;
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(open) {
        result.push_str(before);
        let is_mark = open == close;
        let opens = !is_mark
            || !(result.ends_with(|c: char| c.is_alphanumeric() || c == ':' || c == '/')
                || after.starts_with(' '));
        let closes = |at: &usize| {
            *at > 0
                && (!is_mark
                    || !(after[..*at].ends_with(' ')
                        || after[at + close.len()..].starts_with(char::is_alphanumeric)))
        };
        let near = &after[..after.floor_char_boundary(MAX_SPAN_BYTES)];
        match near
            .match_indices(close)
            .map(|(at, _)| at)
            .find(closes)
            .filter(|_| opens)
        {
            Some(end) => {
                result.push_str(&replace(&after[..end]));
                rest = &after[end + close.len()..];
            }
            None => {
                result.push_str(open);
                rest = after;
            }
        }
    }
    result + rest
}

/// Text without these marks of emphasis.
fn without_marks(text: &str, marks: &[&str]) -> String {
    marks.iter().fold(text.into(), |text, mark| {
        replace_spans(&text, mark, mark, &str::to_owned)
    })
}
