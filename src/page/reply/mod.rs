//! Reads a model's Markdown, with `[n]` markers, into the tree that pages are made of. Every claim is written afresh from
//! its parsed form, so whatever has no node here (HTML, foreign links, scripts) cannot get through.

mod blocks;
mod sentences;

use std::fmt;

use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::wording::truncate;

use crate::body::block::Block;
use crate::body::inert::{bars_as_commands, in_cell};
use crate::citation::Citation;

/// Tells a model how to write. [`parse_reply`] accepts all of it, and some variants.
pub const REPLY_SYNTAX: &str = include_str!("syntax.md");

/// What the numbers and names in a reply stand for.
pub trait References {
    /// The citations behind a number. Empty if the prompt had no such number.
    fn citations(&self, number: usize) -> Vec<Citation>;

    /// The path of the page that `[[name]]` means. Without one, only the link's words are kept.
    fn link(&self, _name: &str) -> Option<String> {
        None
    }

    /// The excerpt that `{{excerpt number}}` asks for.
    fn excerpt(&self, _number: usize) -> Option<Block> {
        None
    }

    /// The excerpt that holds code or a formula which the model typed out.
    fn copied(&self, _text: &str) -> Option<Block> {
        None
    }

    /// Whether a sentence without numbers takes those of the next.
    fn lends_numbers(&self) -> bool {
        true
    }

    /// Who says so and when, for a side of a dispute.
    fn origin(&self, citation: &Citation) -> String {
        citation.link.label.clone()
    }
}

/// A reply as blocks. Uncited claims are among them, for the caller to judge.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub blocks: Vec<Block>,
    pub problems: Vec<Problem>,
}

/// Something in a reply that was left out, or not kept as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    /// The text that it concerns, plain.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    UnknownNumber(usize),
    UnknownExcerpt(usize),
    /// Code that no excerpt holds.
    TypedCode,
    Html,
    /// A cell beyond the width of its table.
    ExtraCell,
    ForeignLink,
    Picture,
    /// A statement without a citation.
    Uncited,
    /// It would bring back what the person removed.
    Removed,
}

impl Problem {
    pub fn message(&self) -> Message {
        let text = truncate(&self.text, 160);
        match self.kind {
            ProblemKind::UnknownNumber(number) => {
                message!(
                    reply_unknown_number,
                    "“{text}” cites [{number}], which is not a passage.",
                    text,
                    number
                )
            }
            ProblemKind::UnknownExcerpt(number) => {
                message!(
                    reply_unknown_excerpt,
                    "Passage {number} is no code, formula, table or picture.",
                    number
                )
            }
            ProblemKind::TypedCode => {
                message!(
                    reply_typed_code,
                    "The code “{text}” was left out, since it was not copied from a source.",
                    text
                )
            }
            ProblemKind::Html => message!(
                reply_html,
                "“{text}” is HTML, which a page cannot hold.",
                text
            ),
            ProblemKind::ForeignLink => {
                message!(
                    reply_foreign_link,
                    "The link “{text}” leads out of the wiki, so only its words were kept.",
                    text
                )
            }
            ProblemKind::Picture => {
                message!(
                    reply_picture,
                    "The picture “{text}” was left out, since it was not copied from a source.",
                    text
                )
            }
            ProblemKind::ExtraCell => {
                message!(
                    reply_extra_cell,
                    "“{text}” was left out, since its row has more cells than the header.",
                    text
                )
            }
            ProblemKind::Uncited => message!(reply_uncited, "“{text}” cites no passage.", text),
            ProblemKind::Removed => {
                message!(
                    reply_removed,
                    "“{text}” was left out, since it was removed from the page by hand.",
                    text
                )
            }
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message())
    }
}

pub fn parse_reply(markdown: &str, references: &dyn References) -> Reply {
    let text = without_previews(unfenced(
        &markdown.replace("\r\n", "\n").replace('\r', "\n"),
    ));
    let text: String = text.split_inclusive('\n').map(with_bars_escaped).collect();
    let mut parser = ReplyParser {
        references,
        problems: Vec::new(),
    };
    let blocks = parser.top_level(&text);
    Reply {
        blocks,
        problems: parser.problems,
    }
}

struct ReplyParser<'a> {
    references: &'a dyn References,
    problems: Vec<Problem>,
}

impl ReplyParser<'_> {
    fn report(&mut self, kind: ProblemKind, text: &str) {
        self.problems.push(Problem {
            kind,
            text: catena_notes::markdown::escape::one_line(text),
        });
    }
}

/// A reply without the `markdown` fence that some models put around all of it.
fn unfenced(reply: &str) -> &str {
    let inner = ["```markdown\n", "```md\n"]
        .iter()
        .find_map(|fence| reply.trim().strip_prefix(fence));
    inner.map_or(reply, |inner| inner.strip_suffix("```").unwrap_or(inner))
}

/// Cuts `{{keep id: its words}}` down to `{{keep id}}`, and likewise for excerpts, before the words can pass for Markdown.
fn without_previews(reply: &str) -> String {
    let mut text = String::new();
    let mut rest = reply;
    while let Some(start) = rest.find("{{") {
        text.push_str(&rest[..start + 2]);
        rest = &rest[start + 2..];
        let line = rest.lines().next().unwrap_or_default();
        if let Some((inner, _)) = line.split_once("}}")
            && let Some((name, _)) = inner.split_once(':')
            && ["keep ", "excerpt "]
                .iter()
                .any(|word| name.trim_start().starts_with(word))
        {
            text.push_str(name);
            rest = &rest[inner.len()..];
        }
    }
    text + rest
}

/// A table's row in which the bars of links, code and math, which models leave bare, end no cell.
fn with_bars_escaped(line: &str) -> String {
    if !line.trim_start_matches([' ', '>']).starts_with('|') {
        return line.into();
    }
    let escaped = |(piece, text): (Piece, &str)| match piece {
        Piece::Verbatim if text.starts_with('$') && !text.contains(" | ") => bars_as_commands(text),
        Piece::Link(_) => in_cell(text),
        Piece::Verbatim if text.starts_with('`') => in_cell(text),
        _ => text.into(),
    };
    pieces(line).into_iter().map(escaped).collect()
}
