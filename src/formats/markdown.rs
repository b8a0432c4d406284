//! A Markdown note as a source: the words that a reader sees, under their headings. Comments stay private.

use std::collections::HashSet;
use std::rc::Rc;

use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::{gap_after, has_word};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::document::{Block, BlockKind, Document, Picture, Place};
use crate::parts::Outline;
use crate::{meta, scripts};

/// Tags that sit inside a line. Those of [`BREAKING_TAGS`] stand between words; anything else, like `<T>`, is text.
const INLINE_TAGS: &str =
    "a abbr b big cite code del em font i ins kbd mark q s small span strong sub sup time u var";
const BREAKING_TAGS: &str = "article aside audio blockquote body br caption center col colgroup dd details div dl dt \
    embed figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe img input li link main meta nav \
    object ol p path picture pre section source summary svg table tbody td tfoot th thead tr ul video";

pub fn read(text: &str) -> Document {
    let (mut meta, body) = meta::split(text);
    let (body, is_cut) = without_comments(body);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_WIKILINKS
        | Options::ENABLE_MATH;
    let mut reader = Reader::default();
    for (event, range) in Parser::new_ext(&body, options).into_offset_iter() {
        reader.take(event, &body[range]);
    }
    meta.title = meta.title.or(reader.title);
    let notes = Vec::from_iter(
        is_cut.then(|| "Not read: what follows a %% comment that is never closed.".into()),
    );
    Document {
        meta,
        blocks: reader.blocks,
        pictures: reader.pictures,
        notes,
        code: None,
    }
}

/// The heading as a link names it. Obsidian matches it as it is written, and takes this punctuation for spaces.
pub fn anchor_of(heading: &str) -> String {
    one_line(&heading.replace(|c| ":#|^\\%[]<>$`*=~".contains(c), " "))
}

/// Takes out `%%comments%%`, except in code, and says whether one that starts a line ran to the end of the note.
fn without_comments(body: &str) -> (String, bool) {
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

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    pictures: Vec<Picture>,
    title: Option<String>,
    place: Rc<Place>,
    /// The headings above: level, text and anchor.
    trail: Vec<(usize, String, String)>,
    anchors: HashSet<String>,
    text: String,
    /// How deep in lists and in quotes.
    items: usize,
    quotes: usize,
    /// Inside an image, whose text is not the source's words.
    images: usize,
    /// Inside `<script>` or `<style>`.
    in_script: bool,
    html: String,
    headers: Vec<String>,
    cells: Vec<String>,
}

impl Reader {
    fn take(&mut self, event: Event, raw: &str) {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                self.images += 1;
                let target = dest_url
                    .split('#')
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches('\\')
                    .trim()
                    .into();
                self.pictures.push(Picture::Embed {
                    target,
                    place: Rc::clone(&self.place),
                    after: self.blocks.len(),
                });
            }
            Event::End(TagEnd::Image) => self.images -= 1,
            _ if self.images > 0 => {}
            Event::Text(text) | Event::Code(text) if !self.in_script => self.text.push_str(&text),
            Event::InlineMath(math) | Event::DisplayMath(math) => {
                self.text.extend(["$", math.trim(), "$"])
            }
            // A callout's title ends with its line.
            Event::SoftBreak if self.text.starts_with("[!") => self.flush(),
            Event::SoftBreak | Event::HardBreak => self.text.push_str(gap_after(&self.text)),
            Event::InlineHtml(html) => self.push_html(&html),
            Event::Html(html) => self.html.push_str(&html),
            Event::End(TagEnd::HtmlBlock) => {
                let html = std::mem::take(&mut self.html);
                if html.starts_with("<table") && html.trim_end().ends_with("</table>") {
                    self.push_table(&html);
                } else {
                    self.push_html(&html);
                    self.flush();
                }
            }
            Event::Start(Tag::Item) => {
                self.flush();
                self.items += 1;
            }
            Event::End(TagEnd::Item) => {
                self.flush();
                self.items -= 1;
            }
            Event::Start(Tag::BlockQuote(_)) => self.quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.quotes -= 1,
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_))
            | Event::End(TagEnd::Paragraph) => {
                self.flush();
            }
            Event::End(TagEnd::Heading(level)) => self.enter_heading(level as usize, raw),
            Event::End(TagEnd::CodeBlock) => {
                let text = std::mem::take(&mut self.text);
                self.push(BlockKind::Code, text);
            }
            Event::End(TagEnd::TableCell) => {
                self.cells.push(one_line(&std::mem::take(&mut self.text)))
            }
            Event::End(TagEnd::TableHead) => self.headers = std::mem::take(&mut self.cells),
            Event::End(TagEnd::TableRow) => {
                let cells = std::mem::take(&mut self.cells);
                self.push(BlockKind::Item, Block::row_text(&self.headers, &cells));
            }
            _ => {}
        }
    }

    fn flush(&mut self) {
        self.in_script = false;
        let text = std::mem::take(&mut self.text);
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
        let kind = if self.items > 0 {
            BlockKind::Item
        } else {
            BlockKind::Prose
        };
        self.push(kind, without_highlights(words));
    }

    fn push(&mut self, kind: BlockKind, text: String) {
        if !text.trim().is_empty() {
            self.blocks.push(Block {
                kind,
                text: scripts::resolved(&text),
                place: Rc::clone(&self.place),
            });
        }
    }

    fn enter_heading(&mut self, level: usize, raw: &str) {
        let text = one_line(&scripts::resolved(&std::mem::take(&mut self.text)));
        if level == 1 && self.blocks.is_empty() && self.trail.is_empty() {
            self.title = Some(text.clone());
        }
        // Obsidian cannot link to a heading in a list or a quote.
        if self.items + self.quotes > 0 {
            return;
        }
        let anchor = anchor_of(raw.lines().next().unwrap_or_default());
        self.trail.retain(|(above, ..)| *above < level);
        self.trail.push((level, text, anchor.clone()));
        let anchor = if self.anchors.insert(anchor.to_lowercase()) {
            anchor
        } else {
            self.trail
                .iter()
                .map(|(.., anchor)| anchor.as_str())
                .collect::<Vec<_>>()
                .join("#")
        };
        let shown = self
            .trail
            .iter()
            .map(|(_, text, _)| text.chars().take(80).collect::<String>());
        self.place = Rc::new(Place {
            anchor: Some(anchor).filter(|anchor| !anchor.is_empty()),
            label: None,
            headings: shown.collect::<Vec<_>>().join(" > "),
        });
    }

    /// Clippers leave a table as HTML where its cells are merged.
    fn push_table(&mut self, html: &str) {
        self.flush();
        let outline = Outline::of(None, crate::html::fragment(html).unwrap_or_default());
        outline
            .blocks
            .into_iter()
            .for_each(|block| self.push(block.kind, block.text));
    }

    fn push_html(&mut self, mut html: &str) {
        while !html.is_empty() {
            let (text, rest) = html.split_at(html.find('<').unwrap_or(html.len()));
            if !self.in_script {
                self.text.push_str(&entities_decoded(text));
            }
            let closer = if rest.starts_with("<!--") { "-->" } else { ">" };
            let (tag, rest) =
                rest.split_at(rest.find(closer).map_or(rest.len(), |at| at + closer.len()));
            let name = tag
                .trim_start_matches(['<', '/'])
                .split(|c: char| !c.is_ascii_alphanumeric())
                .next();
            match name.unwrap_or_default().to_lowercase().as_str() {
                "script" | "style" => self.in_script = !tag.starts_with("</"),
                "tr" | "p" | "li" if tag.starts_with("</") && self.cells.is_empty() => self.flush(),
                "sup" | "sub" if tag.starts_with("</") => self.text.push(scripts::END),
                "sup" => self.text.push(scripts::RAISED),
                "sub" => self.text.push(scripts::LOWERED),
                "del" | "s" | "strike" => self.text.push_str("~~"),
                name if has_word(BREAKING_TAGS, name) => self.text.push(' '),
                name if has_word(INLINE_TAGS, name) || tag.starts_with("<!") || self.in_script => {}
                _ => self.text.push_str(tag),
            }
            html = rest;
        }
    }
}

fn entities_decoded(text: &str) -> String {
    let mut parts = text.split('&');
    let mut decoded = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let name_length = part
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '#')
            .unwrap_or(part.len());
        let (name, rest) =
            part.split_at(name_length + usize::from(part[name_length..].starts_with(';')));
        for event in Parser::new(&format!("&{name}")) {
            if let Event::Text(shown) = event {
                decoded.push_str(&shown);
            }
        }
        decoded.push_str(rest);
    }
    decoded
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
