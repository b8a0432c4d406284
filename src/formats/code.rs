//! A repository's note as a source. Passages end where the code's own parts do, never at a count of lines, so one
//! that merely moved stays the same passage.

use std::rc::Rc;

use catena_notes::front_matter::FrontMatter;
use catena_notes::hash::short_hash;
use catena_notes::markdown::escape::unescape;
use catena_notes::meta::Meta;
use catena_notes::sentences::{self, has_word};

pub use crate::document::Home;
use crate::document::{Block, BlockKind, Document, Place};
use crate::excerpt::{Verbatim, dedented};
use crate::format::extension;
use crate::markdown;

/// Stands for a line, so that the others keep their numbers.
pub const BLANK: &str = "(left out: this line may hold a secret)";

/// The type of the page that describes a whole repository.
pub const STRUCTURE: &str = "architecture";

pub const TYPE: &str = "code-copy";
/// Starts the [`list_of_files`].
pub const FILES: &str = "<!-- catena-files ";
/// What one pass over a module, or over the structure, shows a model.
pub const MAX_SHOWN: usize = 60;
/// Under the cap on a passage, so that its lines are the ones that its label names.
const MAX_LENGTH: usize = 440;
const DECLARATIONS: &str = "fn struct enum trait impl type const static mod macro_rules function class interface def func var let";
const MODIFIERS: &str = "async unsafe extern default abstract declare private protected final";

pub fn is_code(text: &str) -> bool {
    text.lines().take(12).any(|line| line.contains(TYPE))
        && FrontMatter::parse(text).0.text("type").as_deref() == Some(TYPE)
}

/// The line by which a note lists the path and code of each file in it, so that what a person adds is told from them.
pub fn list_of_files(files: &[(&str, &str)]) -> String {
    let hashes = files.iter().map(|(path, code)| stamp(path, code) + " ");
    format!("{FILES}{}-->\n", String::from_iter(hashes))
}

fn stamp(path: &str, code: &str) -> String {
    let signs = String::from_iter(code.split_whitespace());
    format!("{}:{}", short_hash(path), short_hash(&signs))
}

/// A note's body, taken apart.
#[derive(Default)]
pub struct Sections<'a> {
    /// Each file's path and lines.
    pub files: Vec<(String, Vec<&'a str>)>,
    /// Format 1 has none.
    list: Option<&'a str>,
    pub other_lines: Vec<&'a str>,
}

impl<'a> Sections<'a> {
    pub fn of(body: &'a str) -> Self {
        let (mut lines, mut sections) = (body.lines(), Self::default());
        while let Some(line) = lines.next() {
            let is_listed = |path: &String| {
                sections
                    .list
                    .is_none_or(|list| list.contains(&(short_hash(path) + ":")))
            };
            let path = line.strip_prefix("## ").map(unescape).filter(is_listed);
            let mut rest = lines.clone();
            let opening = path
                .as_ref()
                .and_then(|_| rest.find(|line| line.starts_with("```") || line.starts_with("## ")));
            match path.zip(opening.filter(|line| line.starts_with('`'))) {
                Some((path, opening)) => {
                    sections
                        .other_lines
                        .extend(lines.by_ref().take_while(|line| *line != opening));
                    let fence = &opening[..opening.len() - opening.trim_start_matches('`').len()];
                    let code = lines.by_ref().take_while(|line| *line != fence);
                    sections.files.push((path, code.collect()));
                }
                None if line.starts_with(FILES) => sections.list = Some(line),
                None => sections.other_lines.push(line),
            }
        }
        sections
    }

    /// Whether a person has changed the code of a file.
    pub fn is_edited(&self, path: &str, code: &[&str]) -> bool {
        self.list
            .is_some_and(|list| !list.contains(&stamp(path, &code.concat())))
    }
}

pub fn read(text: &str) -> Document {
    let (front, body) = FrontMatter::parse(text);
    let module = front.text("module");
    let mut blocks = Vec::new();
    for (path, code) in Sections::of(body).files {
        let name = module
            .as_ref()
            .and_then(|module| path.strip_prefix(&format!("{module}/")))
            .unwrap_or(&path);
        let anchor = markdown::anchor_of(&path);
        for (kind, text, range) in if is_readme(&path) {
            prose(&code)
        } else {
            chunks(&code)
        } {
            let lines = if range.len() == 1 {
                range.end.to_string()
            } else {
                format!("{}-{}", range.start + 1, range.end)
            };
            let place = Place {
                anchor: Some(anchor.clone()),
                label: Some(format!("{name}:{lines}")),
                headings: path.clone(),
            };
            let mut block = Block::new(kind, text, &Rc::new(place));
            if kind == BlockKind::Code && !is_readme(&path) {
                let language = extension(&path).unwrap_or_default();
                block.excerpt = Some(Rc::new(Verbatim::code(&language, &dedented(&code[range]))));
            }
            blocks.push(block);
        }
    }
    let home = Home {
        repository: front.text("repository").unwrap_or_default(),
        kind: if module.is_some() {
            "module"
        } else {
            STRUCTURE
        },
    };
    let count = blocks.len();
    let note = (count > MAX_SHOWN).then(|| {
        format!("Only the {MAX_SHOWN} most telling of its {count} passages are shown to a model.")
    });
    Document {
        notes: note.into_iter().collect(),
        meta: Meta {
            title: front.text("title"),
            ..Meta::default()
        },
        blocks,
        code: Some(home),
        ..Document::default()
    }
}

type Chunk = (BlockKind, String, std::ops::Range<usize>);

/// A README's paragraphs. Its code blocks may hold blank lines.
fn prose(lines: &[&str]) -> Vec<Chunk> {
    let (mut chunks, mut start, mut in_code) = (Vec::new(), 0, false);
    for at in 0..=lines.len() {
        in_code ^= lines
            .get(at)
            .is_some_and(|line| line.trim_start().starts_with("```"));
        if at == lines.len() || (lines[at].trim().is_empty() && !in_code) {
            let text = format!("\n{}", lines[start..at].join("\n").replace(BLANK, ""));
            chunks.extend(
                markdown::read(&text)
                    .blocks
                    .into_iter()
                    .map(|block| (block.kind, block.text, start..at)),
            );
            start = at + 1;
        }
    }
    chunks
}

/// The words of a line of comment.
pub fn comment(line: &str) -> Option<&str> {
    let line = line.trim();
    let marks = [
        "//!", "///", "//", "/**", "/*", "*/", "* ", "# ", "-- ", "\"\"\"",
    ];
    let words = marks
        .iter()
        .find_map(|mark| line.strip_prefix(mark))
        .or(matches!(line, "*" | "#").then_some(""))?;
    Some(
        words
            .trim_end_matches("*/")
            .trim_end_matches("\"\"\"")
            .trim(),
    )
}

/// Whether a line declares something other than a local variable.
pub fn declares(line: &str) -> bool {
    let mut words = line
        .trim_start()
        .split([' ', '<', '!'])
        .filter(|word| !has_word(MODIFIERS, word))
        .peekable();
    let is_exported = words
        .next_if(|word| word.starts_with("pub") || *word == "export")
        .is_some();
    let Some(keyword) = words.next() else {
        return false;
    };
    let is_local =
        has_word("let const var", keyword) && line.starts_with([' ', '\t']) && !is_exported;
    (has_word(DECLARATIONS, keyword) && !is_local) || line.trim_start().starts_with("public ")
}

/// A file's opening comment as prose; then each declaration's head with its comment, and runs of other lines.
fn chunks(lines: &[&str]) -> Vec<Chunk> {
    let start = usize::from(lines.first().is_some_and(|line| line.starts_with("#!/")));
    let opening = opening_comment(&lines[start..]);
    let words = lines[start..start + opening]
        .iter()
        .map(|line| comment(line).unwrap_or(line.trim().trim_end_matches("\"\"\"")));
    let words = words
        .filter(|line| *line != BLANK)
        .collect::<Vec<_>>()
        .join(" ");
    let is_licence = ["Copyright", "SPDX-", "Licensed under"]
        .iter()
        .any(|mark| words.contains(mark));
    let mut chunks: Vec<Chunk> = Vec::new();
    chunks.extend((!is_licence).then_some((BlockKind::Prose, words, start..start + opening)));

    let is_lead = |line: &str| comment(line).is_some() || line.trim_start().starts_with(['@', '#']);
    let (mut is_open, mut only_lead, mut in_head) = (false, false, false);
    for (at, line) in lines.iter().enumerate().skip(start + opening) {
        if line.trim().is_empty() || *line == BLANK {
            (is_open, in_head) = (false, false);
            continue;
        }
        let declares = declares(line);
        let starts_part = (declares || is_lead(line)) && !only_lead && !in_head;
        let fits = |(_, text, _): &&mut Chunk| {
            sentences::length(text) + sentences::length(line.trim()) < MAX_LENGTH
        };
        match chunks
            .last_mut()
            .filter(|_| is_open && !starts_part)
            .filter(fits)
        {
            Some((_, text, range)) => {
                text.extend(["\n", line.trim()]);
                range.end = at + 1;
                only_lead &= is_lead(line);
            }
            None => {
                chunks.push((BlockKind::Code, line.trim().into(), at..at + 1));
                only_lead = is_lead(line);
            }
        }
        // A function's head ends where its body starts, which in Python is after the documentation.
        let is_function = declares
            && line
                .split([' ', '('])
                .any(|word| has_word("fn function def func", word));
        let has_docstring = lines
            .get(at + 1)
            .is_some_and(|next| next.trim_start().starts_with("\"\"\""));
        let ends_head = line.trim_end().ends_with(['{', ';', '}'])
            || (line.trim_end().ends_with(':') && !has_docstring)
            || (in_head && line.trim_end().ends_with("\"\"\"") && line.trim() != "\"\"\"");
        is_open = !((is_function || in_head) && ends_head);
        in_head = (is_function || in_head || (declares && has_docstring)) && !ends_head;
    }
    chunks.retain(|(_, text, _)| text.contains(char::is_alphanumeric));
    chunks
}

/// The number of lines in the comment that a file starts with, unless that documents its first declaration.
fn opening_comment(lines: &[&str]) -> usize {
    if let Some(rest) = lines.first().and_then(|line| line.strip_prefix("\"\"\"")) {
        return if rest.contains("\"\"\"") {
            1
        } else {
            lines[1..]
                .iter()
                .position(|line| line.contains("\"\"\""))
                .map_or(0, |end| end + 2)
        };
    }
    let count = lines
        .iter()
        .take_while(|line| comment(line).is_some() && !line.starts_with("///"))
        .count();
    let is_attached =
        lines.get(count).is_some_and(|next| declares(next)) && !lines[0].starts_with("//!");
    if is_attached { 0 } else { count }
}

pub fn is_readme(path: &str) -> bool {
    let name = path.to_lowercase();
    let stem = name
        .trim_start_matches("docs/")
        .split('.')
        .next()
        .unwrap_or_default();
    matches!(stem, "readme" | "architecture")
        && name.matches('.').count() < 2
        && extension(path).is_none_or(|end| has_word("md rst txt", &end))
}
