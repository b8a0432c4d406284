//! Blocks that the core copies from a source: code, formulas, pictures and tables. Each is made inert, and stands above
//! a caption that names the source and carries the citation. Code may have the citation alone.

use catena_notes::markdown::escape::{escape, link_label};
use catena_notes::sentences::has_word;

use super::block::{Block, Kind};
use super::claim::Claim;
use crate::body::inert::{code_text, in_cell, inert_math, math_for_cells};
use crate::citation::{Citation, is_linkable};

/// Starts the paragraph below an excerpt.
pub(crate) const CAPTION: &str = "— ";

/// Fence languages that are only highlighted. A plugin may claim any other, and run it.
const LANGUAGES: &str = "asm bash bat bibtex c c# c++ clojure cmake console cpp cs csharp css csv cuda dart diff \
    dockerfile elixir erlang fish fortran go gradle graphql groovy haskell hcl html http ini java javascript js json \
    json5 jsonc jsx julia kotlin latex less lisp lua make makefile markdown matlab md nginx nix objc ocaml patch perl \
    php powershell proto protobuf ps1 py python r rb rs ruby rust scala scheme scss sh shell solidity sql swift \
    terraform tex text toml ts tsx txt typescript vue xml yaml yml zig zsh";
const PICTURES: &str = "avif bmp gif jpeg jpg png svg webp";

/// What a source's block holds, as plain text.
#[derive(Clone, Debug, PartialEq)]
pub enum Excerpt {
    Code {
        language: String,
        code: String,
    },
    /// TeX, without its dollars.
    Math(String),
    /// `path` is a file in the vault.
    Picture {
        path: String,
        caption: String,
    },
    /// The first row is the header.
    Table(Vec<Vec<String>>),
}

impl Block {
    /// A cited copy of a source's block. `None` without a citation, if it is empty, or if it cannot be made inert.
    pub fn excerpt(excerpt: &Excerpt, citations: Vec<Citation>) -> Option<Self> {
        let body = match excerpt {
            Excerpt::Code { language, code } => fenced(language, code)?,
            Excerpt::Math(tex) => match inert_math(tex) {
                // On a line of its own, TeX that starts like a list item or a heading would end the formula.
                Some(tex) if tex.starts_with(|c: char| c.is_alphabetic() || "\\({".contains(c)) => {
                    format!("$$\n{tex}\n$$")
                }
                Some(tex) => format!("$$\n{{}}{tex}\n$$"),
                None => fenced("tex", tex)?,
            },
            Excerpt::Picture { path, caption } => picture(path, caption)?,
            Excerpt::Table(rows) => table(rows)?,
        };
        let text = format!("{body}\n\n{}", caption(citations.first()?));
        Some(Self::new(Kind::Excerpt(Claim {
            text,
            citations,
            ..Claim::default()
        })))
    }

    /// Leaves only the citation below code. A page may have many snippets, and its source's name under each is noise.
    pub fn without_code_caption(mut self) -> Self {
        if let Kind::Excerpt(claim) = &mut self.kind
            && claim.text.starts_with("```")
        {
            claim.text = format!("{}\n\n", without_caption(&claim.text).trim_end());
        }
        self
    }
}

pub(crate) fn caption(citation: &Citation) -> String {
    match escape(&citation.link.label) {
        title if title.is_empty() => format!("{CAPTION}*Source*"),
        title => format!("{CAPTION}*{title}*"),
    }
}

/// An excerpt's Markdown without its caption.
pub(crate) fn without_caption(text: &str) -> &str {
    text.rsplit_once(&format!("\n\n{CAPTION}"))
        .filter(|(_, caption)| !caption.contains("\n\n"))
        .map_or(text, |(body, _)| body)
}

fn fenced(language: &str, code: &str) -> Option<String> {
    let lines: Vec<String> = code
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .lines()
        .map(code_line)
        .collect();
    let code = lines.join("\n");
    let code = code.trim_start_matches('\n').trim_end();
    if code.is_empty() {
        return None;
    }
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let language = language.to_lowercase();
    let language = if has_word(LANGUAGES, &language) {
        language.as_str()
    } else {
        ""
    };
    // Dataview runs any code that starts so, fenced or not.
    let joiner = if code.trim_start().starts_with('=') || code.trim_start().starts_with("$=") {
        "\u{2060}"
    } else {
        ""
    };
    Some(format!("{fence}{language}\n{joiner}{code}\n{fence}"))
}

/// A line of code that neither a template engine, git nor the core takes for one of its own.
fn code_line(line: &str) -> String {
    let line = code_text(line.trim_end()).replace("<!-- catena", "<!--\u{2060} catena");
    let is_conflict_marker = ["<<<<<<< ", ">>>>>>> "]
        .iter()
        .any(|marker| line.starts_with(marker));
    if is_conflict_marker {
        format!("\u{2060}{line}")
    } else {
        line
    }
}

fn picture(path: &str, caption: &str) -> Option<String> {
    let extension = path.rsplit_once('.')?.1.to_lowercase();
    if !has_word(PICTURES, &extension) || !is_linkable(path) || path.contains(':') {
        return None;
    }
    // Obsidian reads a number there as a width.
    match link_label(caption) {
        words if words.contains(char::is_alphabetic) => Some(format!("![[{path}|{words}]]")),
        _ => Some(format!("![[{path}]]")),
    }
}

fn table(rows: &[Vec<String>]) -> Option<String> {
    let width = rows.iter().map(Vec::len).max().filter(|width| *width > 0)?;
    let is_used = |at: &usize| {
        rows.iter()
            .any(|row| row.get(*at).is_some_and(|cell| !cell.trim().is_empty()))
    };
    let columns: Vec<usize> = (0..width).filter(is_used).collect();
    let line = |row: &Vec<String>| {
        let cell = |at: usize| {
            in_cell(&math_for_cells(
                &Claim::label(row.get(at).map_or("", String::as_str)).text,
            ))
        };
        format!(
            "| {} |",
            columns
                .iter()
                .copied()
                .map(cell)
                .collect::<Vec<_>>()
                .join(" | ")
        )
    };
    let mut lines: Vec<String> = rows.iter().map(line).collect();
    lines.insert(1, format!("|{}", " --- |".repeat(columns.len())));
    (!columns.is_empty()).then(|| lines.join("\n"))
}
