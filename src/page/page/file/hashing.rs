//! The strict hash that tells the compiler's claims from the person's. It covers the parsed form, so it is blind only to
//! what formatters change: wrapping, bullets, the style of emphasis, quotation marks and links, and footnote labels.

use catena_notes::folding::composed;
use catena_notes::hash::short_hash;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::body::claim::{Basis, Claim};
use crate::body::runs::{RunKind, is_excerpt_text, runs};
use crate::citation::link_name;
use catena_notes::markdown::escape::unescape;
use catena_notes::markdown::list_item;
use catena_notes::markdown::pieces::leading_link;

/// A claim's parsed form.
pub(crate) struct Form {
    /// Everything but the words and targets of its links.
    text: String,
    pub links: Vec<FormLink>,
}

#[derive(Clone)]
pub(crate) struct FormLink {
    pub target: String,
    pub words: String,
}

impl Form {
    /// `context` names the kind of place where the claim stands, so that making a list of a paragraph is an edit.
    pub fn of(claim: &Claim, context: &str) -> Self {
        let flags = (
            u8::from(claim.superseded),
            u8::from(claim.basis == Basis::Inferred),
        );
        let mut form = Self {
            text: format!("{context} {}{} ", flags.0, flags.1),
            links: Vec::new(),
        };
        if is_excerpt_text(&claim.text) {
            form.add_blocks(&claim.text);
        } else {
            form.add_inline(&claim.text);
        }
        form
    }

    pub fn hash(&self) -> String {
        self.hash_with(&self.links)
    }

    /// The hash that it would have with the words of these links.
    pub fn hash_with(&self, links: &[FormLink]) -> String {
        let mut text = self.text.clone();
        for link in links {
            text.push('\u{1}');
            push_evened(&mut text, &link.words);
        }
        short_hash(&composed(&text))
    }

    fn add_inline(&mut self, markdown: &str) {
        let mut last_style = 0;
        for run in runs(markdown) {
            let style = u8::from(run.style.bold)
                + 2 * u8::from(run.style.italic)
                + 4 * u8::from(run.style.struck);
            if style != last_style {
                self.text.extend(['\u{2}', char::from(b'0' + style)]);
                last_style = style;
            }
            match run.kind {
                RunKind::Text => push_evened(&mut self.text, &run.text),
                RunKind::Link { target, anchor } => {
                    self.text
                        .extend(["\u{3}", &anchor.unwrap_or_default(), "\u{3}"]);
                    self.links.push(FormLink {
                        target,
                        words: run.text,
                    });
                }
                // In a table, a bar has a backslash before it.
                RunKind::Code => {
                    self.text
                        .extend(["\u{4}", &run.text.replace("\\|", "|"), "\u{4}"])
                }
                RunKind::Math => {
                    self.text
                        .extend(["\u{5}", &run.text.replace("\\|", "|"), "\u{5}"])
                }
                RunKind::External(address) | RunKind::Embed(address) => {
                    self.text
                        .extend(["\u{6}", &address, "\u{6}", &run.text, "\u{6}"]);
                }
                RunKind::DisplayMath | RunKind::Html | RunKind::Marker => {
                    self.text.extend(["\u{7}", &run.text, "\u{7}"]);
                }
            }
        }
    }

    /// An excerpt and its caption. Code counts to the character, and a picture is a link.
    fn add_blocks(&mut self, markdown: &str) {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_MATH
            | Options::ENABLE_WIKILINKS
            | Options::ENABLE_STRIKETHROUGH;
        let (mut in_code, mut in_picture) = (false, false);
        for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    in_code = true;
                    if let CodeBlockKind::Fenced(language) = kind {
                        self.text.extend(["\u{4}", &language, "\u{4}"]);
                    }
                }
                Event::Start(Tag::Image { .. }) => {
                    in_picture = true;
                    self.add_inline(&markdown[range][1..]);
                }
                Event::Start(Tag::Link { dest_url, .. }) => self.text.extend(["\u{6}", &dest_url]),
                Event::Start(Tag::Strong) => self.text.push_str("\u{2}1"),
                Event::Start(Tag::Emphasis) => self.text.push_str("\u{2}2"),
                Event::Start(Tag::Strikethrough) => self.text.push_str("\u{2}4"),
                Event::End(_) => {
                    (in_code, in_picture) = (false, false);
                    self.text.push('\u{2}');
                }
                Event::Text(_) if in_picture => {}
                Event::Text(text) if in_code => self.text.push_str(&text),
                Event::Text(text) => push_evened(&mut self.text, &text),
                Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    self.text.push_str(&text)
                }
                Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                    push_evened(&mut self.text, tex.trim())
                }
                Event::SoftBreak => push_evened(&mut self.text, " "),
                _ => {}
            }
        }
    }
}

/// Adds text with single spaces and straight quotation marks.
fn push_evened(text: &mut String, words: &str) {
    for c in words.chars() {
        match c {
            ' ' | '\t' | '\r' | '\n' if text.ends_with(' ') => {}
            ' ' | '\t' | '\r' | '\n' => text.push(' '),
            '‘' | '’' => text.push('\''),
            '“' | '”' => text.push('"'),
            '…' => text.push_str("..."),
            _ => text.push(c),
        }
    }
}

/// The hash of an entry of an index, `- [[path|Title]]: words`: four digits for its words and two for its title.
pub fn entry_hash(entry: &str) -> String {
    let item = list_item(entry).unwrap_or(entry).trim();
    let link = leading_link(item);
    let (title, words) = link
        .as_ref()
        .map_or(("", item), |(link, words)| (link.shown(), words));
    let hash = |part: &str| {
        let mut text = String::new();
        push_evened(&mut text, &unescape(part));
        short_hash(&composed(&text))
    };
    format!("{}{}", &hash(words)[..4], &hash(title)[..2])
}

/// Whether an entry of an index is unchanged since it was given one of these hashes, by any release. A rename may have
/// given it its page's new name.
pub fn entry_has_hash(entry: &str, hashes: &[&str]) -> bool {
    let own = entry_hash(entry);
    let is_name = list_item(entry)
        .and_then(leading_link)
        .is_some_and(|(link, _)| link.shown() == link_name(&link.target));
    let compared = if is_name { &own[..4] } else { &own };
    hashes.iter().any(|hash| hash.starts_with(compared))
        || hashes.contains(&super::migration::fingerprint(entry).as_str())
}
