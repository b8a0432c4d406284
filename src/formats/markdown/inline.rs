//! What stands inside a note's lines and is not its words: comments, tags, highlights and Obsidian's own syntax.

use catena_notes::sentences::has_word;
use pulldown_cmark::{Event, Parser, Tag};

use crate::marks::{self, STRIKE};
use crate::scripts::{BREAK, END, LOWERED, RAISED};

/// Tags that sit inside a line. Those of [`BREAKING_TAGS`] stand between words; anything else, like `<T>`, is text.
const INLINE_TAGS: &str = "a abbr b big cite code del em font i ins kbd label mark q s small span strike strong sub sup \
    time u var";
const BREAKING_TAGS: &str = "article aside audio blockquote body caption center col colgroup dd details div dl dt \
    embed figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe img input li link main meta nav \
    object ol p path picture pre section source summary svg table tbody td tfoot th thead tr ul video";

/// The tags that are open in a paragraph.
#[derive(Default)]
pub struct Tags {
    /// Inside `<script>` or `<style>`.
    pub in_script: bool,
    /// Each name, with the mark that ends its effect.
    open: Vec<(String, String)>,
}

impl Tags {
    /// Appends what a tag means to `text`.
    pub fn take(&mut self, tag: &str, text: &mut String) {
        let lower = tag.to_lowercase();
        let mut words = lower
            .trim_start_matches(['<', '/'])
            .split(|c: char| !c.is_ascii_alphanumeric());
        let name = words.next().unwrap_or_default();
        let is_end = tag.starts_with("</");
        let style = lower.replace(' ', "");
        match name {
            "script" | "style" => self.in_script = !is_end,
            "br" => text.push(BREAK),
            "input" if style.contains("checkbox") => {
                text.push_str(&marks::checkbox(style.contains("checked")))
            }
            _ if has_word(BREAKING_TAGS, name) => text.push(' '),
            _ if has_word(INLINE_TAGS, name) && is_end => {
                if let Some((_, mark)) = self.open.pop_if(|(open, _)| open == name) {
                    text.push_str(&mark);
                }
            }
            _ if has_word(INLINE_TAGS, name) => {
                let (start, end) = if name == "sup" || style.contains("vertical-align:super") {
                    (RAISED.to_string(), END.to_string())
                } else if name == "sub" || style.contains("vertical-align:sub") {
                    (LOWERED.to_string(), END.to_string())
                } else if has_word("del s strike", name) || style.contains("line-through") {
                    (STRIKE.into(), STRIKE.into())
                } else {
                    Default::default()
                };
                text.push_str(&start);
                self.open.push((name.into(), end));
            }
            _ if tag.starts_with("<!") || self.in_script => {}
            _ => text.push_str(tag),
        }
    }
}

/// Takes out `%%comments%%`, except in code, and says whether one that starts a line ran to the end of the note.
pub fn without_comments(body: &str) -> (String, bool) {
    if !body.contains("%%") {
        return (body.into(), false);
    }
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let events = Parser::new(body).into_offset_iter();
    let code: Vec<_> = events
        .filter(|(event, _)| is_code(event))
        .map(|(_, range)| range)
        .collect();
    let in_code = |at: usize| {
        code.get(code.partition_point(|range| range.end <= at))
            .is_some_and(|r| r.start <= at)
    };
    let mut marks = body
        .match_indices("%%")
        .map(|(at, _)| at)
        .filter(|at| !in_code(*at));
    let (mut kept, mut done) = (String::new(), 0);
    while let Some(start) = marks.next() {
        match marks.next() {
            Some(end) => kept.push_str(&body[std::mem::replace(&mut done, end + 2)..start]),
            None if start == 0 || body[..start].ends_with('\n') => {
                return (kept + &body[done..start], true);
            }
            None => {}
        }
    }
    (kept + &body[done..], false)
}

/// A paragraph without a callout's type, a block's id and the marks of highlights.
pub fn without_syntax(text: &str) -> String {
    let mut words = text.trim();
    if let Some((_, title)) = words
        .strip_prefix("[!")
        .and_then(|callout| callout.split_once(']'))
    {
        words = title.trim_start_matches(['+', '-']);
    }
    if let Some((before, id)) = words.rsplit_once('^')
        && (before.is_empty() || before.ends_with(' '))
        && id
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        words = before;
    }
    without_highlights(words)
}

/// Highlighting a sentence in a clip does not change what it says; `a == b` is no highlight.
fn without_highlights(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("==") {
        kept.push_str(before);
        match after
            .split_once("==")
            .filter(|(inner, _)| !inner.is_empty() && inner.trim() == *inner)
        {
            Some((inner, beyond)) => {
                kept.push_str(inner);
                rest = beyond;
            }
            None => {
                kept.push_str("==");
                rest = after;
            }
        }
    }
    kept + rest
}
