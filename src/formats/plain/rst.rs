//! reStructuredText. Comments stay private.

use catena_notes::sentences::has_word;

use super::{Writer, indent, replace_spans, without_marks};
use crate::document::Document;
use crate::excerpt::dedented;
use crate::parts::Part;
use crate::scripts::{self, LOWERED, RAISED};

/// Directives that show nothing of their own.
const SILENT: &str =
    "contents toctree index meta highlight currentmodule module sectnum default-role role raw";

pub fn read(text: &str) -> Document {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let mut reader = Reader {
        writer: Writer::new(inline),
        lines: &lines,
        at: 0,
        adornments: Vec::new(),
    };
    while reader.at < lines.len() {
        reader.next();
    }
    reader.writer.finish()
}

struct Reader<'a> {
    writer: Writer,
    lines: &'a [&'a str],
    at: usize,
    /// A heading's level is the order in which its kind of line first appeared: the character, and whether it is above too.
    adornments: Vec<(char, bool)>,
}

impl<'a> Reader<'a> {
    fn line(&self, ahead: usize) -> &'a str {
        self.lines.get(self.at + ahead).copied().unwrap_or_default()
    }

    fn next(&mut self) {
        let line = self.line(0);
        let words = line.trim_start();
        if self.heading() || self.table() {
            return;
        }
        self.at += 1;
        if let Some(rest) = words.strip_prefix(".. ").or((words == "..").then_some("")) {
            self.writer.flush();
            self.directive(rest, indent(line));
        } else if let Some((name, value)) = words
            .strip_prefix(':')
            .and_then(|field| field.split_once(": "))
            .filter(|(name, _)| !name.contains('`'))
        {
            if !self.writer.property(name, value) {
                self.writer
                    .item(indent(line), None, &format!("{name}: {value}"));
            }
        } else if let Some(item) = words.strip_prefix("#. ").or(words.strip_prefix("+ ")) {
            self.writer.item(indent(line), None, item);
        } else if let Some(lead) = line.strip_suffix("::").filter(|_| self.line(0).is_empty()) {
            self.writer
                .line(&if lead.is_empty() || lead.ends_with(' ') {
                    lead.into()
                } else {
                    format!("{lead}:")
                });
            // Under an item, the code is indented beyond the item's own text.
            let margin = if super::item_of(words).is_some() {
                2
            } else {
                0
            };
            let body = self.indented(indent(line) + margin);
            self.writer.code("", body);
        } else if adornment(line).is_some() {
            self.writer.flush();
        } else {
            self.writer.line(line);
        }
    }

    fn heading(&mut self) -> bool {
        let is_over = adornment(self.line(0)).is_some();
        let (text, under) = (
            self.line(usize::from(is_over)),
            self.line(1 + usize::from(is_over)),
        );
        let fits = under.len() >= text.chars().count().min(4)
            && !text.is_empty()
            && adornment(text).is_none();
        let Some(mark) = adornment(under).filter(|_| fits && self.writer.text.is_empty()) else {
            return false;
        };
        if !self.adornments.contains(&(mark, is_over)) {
            self.adornments.push((mark, is_over));
        }
        let level = self
            .adornments
            .iter()
            .position(|kind| *kind == (mark, is_over))
            .unwrap_or(0)
            + 1;
        self.writer.heading(level, text);
        self.at += 2 + usize::from(is_over);
        true
    }

    /// Takes the lines that are indented beyond `margin`.
    fn indented(&mut self, margin: usize) -> &'a [&'a str] {
        let rest = &self.lines[self.at.min(self.lines.len())..];
        let count = rest
            .iter()
            .take_while(|line| line.is_empty() || indent(line) > margin)
            .count();
        self.at += count;
        &rest[..count]
    }

    fn directive(&mut self, line: &str, margin: usize) {
        if let Some((_, note)) = line.strip_prefix('[').and_then(|note| note.split_once(']')) {
            return self.writer.line(note);
        }
        let Some((name, argument)) = line
            .split_once("::")
            .filter(|(name, _)| !name.contains([' ', '|']))
        else {
            self.indented(margin);
            return;
        };
        let argument = argument.trim();
        let options: Vec<&str> = self.lines[self.at..]
            .iter()
            .map(|line| line.trim())
            .take_while(|line| line.starts_with(':') && !line.contains('`'))
            .collect();
        self.at += options.len();
        let option = |name: &str| {
            options
                .iter()
                .find_map(|line| line.strip_prefix(name))
                .unwrap_or_default()
                .trim()
        };
        match name {
            "code" | "code-block" | "sourcecode" | "parsed-literal" | "doctest" => {
                let body = self.indented(margin);
                self.writer.code(argument, body);
            }
            "math" => {
                let tex = format!("{argument}\n{}", dedented(self.indented(margin)));
                self.writer.push(Part::tex(&tex));
            }
            "list-table" => {
                self.writer.push(Part::paragraph(argument));
                let rows = list_table(self.indented(margin));
                self.writer.table(rows, option(":header-rows:") == "1");
            }
            "image" | "figure" => self.writer.push(Part::Image {
                address: argument.into(),
                alt: option(":alt:").into(),
            }),
            "include" | "literalinclude" => self.writer.included(argument),
            _ if has_word(SILENT, name) => drop(self.indented(margin)),
            // The body of any other is read as the text that it is.
            _ if has_word(
                "deprecated versionadded versionchanged warning danger caution",
                name,
            ) =>
            {
                self.writer.line(&format!("{name}: {argument}"))
            }
            _ => self.writer.line(argument),
        }
    }

    /// A table that is drawn as a grid, or with rules of `=` over its columns.
    fn table(&mut self) -> bool {
        let top = self.line(0);
        let is_grid = top.trim_start().starts_with("+-") && top.ends_with('+');
        let is_simple = top.trim().contains(' ') && top.chars().all(|c| c == '=' || c == ' ');
        if !is_grid && !is_simple {
            return false;
        }
        let lines: Vec<&str> = self.lines[self.at..]
            .iter()
            .copied()
            .take_while(|line| !line.is_empty())
            .collect();
        self.at += lines.len();
        let starts_column = |at: &usize| {
            if is_grid {
                top[*at..].starts_with('+')
            } else {
                top[*at..].starts_with('=') && !top[..*at].ends_with('=')
            }
        };
        let starts: Vec<usize> = top
            .char_indices()
            .map(|(at, _)| at)
            .filter(starts_column)
            .collect();
        let (mut rows, mut has_header, mut is_open) = (Vec::<Vec<String>>::new(), false, false);
        for (number, line) in lines.iter().enumerate().skip(1) {
            if line.chars().all(|c| "+-= ".contains(c)) {
                has_header |= line.contains('=') && rows.len() == 1 && number + 1 < lines.len();
                is_open = false;
                continue;
            }
            let cells = cells(line, &starts, is_grid);
            match rows.last_mut().filter(|row| {
                is_open && row.len() == cells.len() && (is_grid || cells[0].is_empty())
            }) {
                Some(row) => row
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(cell, more)| cell.extend([" ", &more])),
                None => rows.push(cells),
            }
            is_open = true;
        }
        // A cell that spans columns shifts those after it.
        let is_regular = rows
            .iter()
            .all(|row| row.len() == rows[0].len() || row.len() == 1);
        self.writer.table(rows, has_header && is_regular);
        true
    }
}

fn cells(line: &str, starts: &[usize], is_grid: bool) -> Vec<String> {
    if is_grid {
        let inner = line.trim().strip_prefix('|').unwrap_or(line);
        return inner
            .strip_suffix('|')
            .unwrap_or(inner)
            .split('|')
            .map(|cell| cell.trim().into())
            .collect();
    }
    let ends = starts.iter().skip(1).copied().chain([usize::MAX]);
    let cell = |(start, end): (&usize, usize)| {
        line.chars()
            .take(end)
            .skip(*start)
            .collect::<String>()
            .trim()
            .into()
    };
    starts.iter().zip(ends).map(cell).collect()
}

fn list_table(lines: &[&str]) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for mut line in lines.iter().map(|line| line.trim()) {
        if let Some(first) = line
            .strip_prefix("* ")
            .filter(|first| first.starts_with('-'))
        {
            rows.push(Vec::new());
            line = first;
        }
        let Some(row) = rows.last_mut() else { continue };
        if line == "-" || line.starts_with("- ") {
            row.push(line[1..].into());
        } else if let Some(cell) = row.last_mut() {
            cell.extend([" ", line]);
        }
    }
    rows
}

/// The character of a line that repeats one.
fn adornment(line: &str) -> Option<char> {
    let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
    (line.len() >= 2 && line != "::" && line != ".." && line.chars().all(|c| c == mark))
        .then_some(mark)
}

fn inline(text: &str) -> String {
    let text = text.replace("\\ ", "");
    let mut pieces = Vec::new();
    // What stands between double backticks is literal.
    for (at, piece) in text.split("``").enumerate() {
        pieces.push(if at % 2 == 1 {
            piece.into()
        } else {
            with_roles(piece)
        });
    }
    scripts::resolved(&pieces.concat())
}

/// Reads ``:role:`text` `` and `` `words <address>`_ ``.
fn with_roles(text: &str) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, (inner, after))) = rest
        .split_once('`')
        .and_then(|(before, rest)| Some((before, rest.split_once('`')?)))
    {
        let is_in_role = |c: char| c.is_ascii_alphabetic() || c == '-';
        let named = before
            .strip_suffix(':')
            .and_then(|before| before.rsplit_once(':'))
            .filter(|(_, role)| role.chars().all(is_in_role));
        let (before, role) = named.unwrap_or((before, ""));
        result.push_str(&without_marks(
            before.trim_end_matches(":py").trim_end_matches(":c"),
            &["**", "*"],
        ));
        match role {
            "math" => result.extend(["$", inner, "$"]),
            "sup" | "superscript" => result.push_str(&scripts::marked(RAISED, inner)),
            "sub" | "subscript" => result.push_str(&scripts::marked(LOWERED, inner)),
            _ => result.push_str(
                inner
                    .strip_suffix('>')
                    .and_then(|link| link.rsplit_once(" <"))
                    .map_or(inner, |(words, _)| words)
                    .trim_start_matches('~'),
            ),
        }
        rest = after.trim_start_matches('_');
    }
    replace_spans(
        &(result + &without_marks(rest, &["**", "*"])),
        " [#",
        "]_",
        &|_| String::new(),
    )
}
