//! A Markdown note as a source: the words that a reader sees, under their headings. Comments stay private.

mod inline;

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::{gap_after, has_word};
use catena_notes::wording::count;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::document::{BlockKind, Document, ListItem, Picture, Place};
use crate::excerpt::Verbatim;
use crate::format::extension;
use crate::parts::{HEADING_LENGTH, Outline, Part, caption, is_statement};
use crate::speakers::Speakers;
use crate::table::Table;
use crate::{html, marks, meta, scripts};
use inline::{Tags, without_comments, without_syntax};

pub fn read(text: &str) -> Document {
    let (mut meta, body) = meta::split(text);
    let (body, is_cut) = without_comments(body);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_WIKILINKS
        | Options::ENABLE_MATH;
    let mut reader = Reader {
        speakers: Speakers::of(&mut body.lines()),
        ..Reader::default()
    };
    for (event, range) in Parser::new_ext(&body, options).into_offset_iter() {
        reader.take(event, &body, range);
    }
    reader.flush();
    reader.outline.end_section(0);
    meta.title = meta.title.or(reader.title);
    let mut notes = Vec::from_iter(meta::unread_properties(text));
    if reader.embeds > 0 {
        notes.push(format!(
            "Not read: {}. Add each as a source of its own.",
            count(reader.embeds, "embedded file")
        ));
    }
    if is_cut {
        notes.push("Not read: what follows a %% comment that is never closed.".into());
    }
    Document {
        meta,
        blocks: reader.outline.blocks,
        pictures: reader.pictures,
        notes,
        code: None,
    }
}

/// The heading as a link names it. Obsidian matches it as it is written, and takes this punctuation for spaces.
pub fn anchor_of(heading: &str) -> String {
    one_line(&heading.replace(|c| ":#|^\\%[]<>$`*=~".contains(c), " "))
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    pictures: Vec<Picture>,
    title: Option<String>,
    speakers: Speakers,
    /// Notes and other files that it shows, pictures aside.
    embeds: usize,
    /// The headings above: level, text and anchor.
    trail: Vec<(usize, String, String)>,
    anchors: HashSet<String>,
    text: String,
    /// The open lists, each with its current item.
    lists: Vec<ListItem>,
    quotes: usize,
    links: usize,
    /// In a heading or a table, which no formula or picture can interrupt.
    in_line: bool,
    /// How deep in pictures, whose text is their caption.
    images: usize,
    /// Each picture's target and caption. They wait for the paragraph's end, so as not to cut a sentence in two.
    waiting: Vec<(String, String)>,
    tags: Tags,
    html: String,
    language: String,
    table: Table,
    cells: Vec<String>,
}

impl Reader {
    fn take(&mut self, event: Event, body: &str, range: Range<usize>) {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                self.images += 1;
                let target = dest_url.split('#').next().unwrap_or_default();
                self.waiting
                    .push((target.trim_end_matches('\\').trim().into(), String::new()));
            }
            Event::End(TagEnd::Image) => self.end_picture(),
            Event::Text(text) | Event::Code(text) | Event::InlineMath(text) if self.images > 0 => {
                if let Some((_, caption)) = self.waiting.last_mut() {
                    caption.push_str(&text);
                }
            }
            _ if self.images > 0 => {}
            Event::Text(text) | Event::Code(text) if !self.tags.in_script => {
                self.text.push_str(&text)
            }
            Event::DisplayMath(tex) if !self.in_line && stands_alone(body, &range) => {
                self.flush();
                self.outline.push(Part::tex(&tex));
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                self.text.extend(["$", tex.trim(), "$"])
            }
            Event::TaskListMarker(is_ticked) => self.text.push_str(&marks::checkbox(is_ticked)),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if is_product(body, &range) =>
            {
                self.text.push('*')
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_product(body, &range) => {
                self.text.push_str("**")
            }
            // A callout's title ends with its line.
            Event::SoftBreak if self.text.starts_with("[!") => self.flush(),
            Event::SoftBreak | Event::HardBreak if self.starts_turn(&body[range.end..]) => {
                self.flush()
            }
            Event::HardBreak if self.text.ends_with(char::is_numeric) => {
                self.text.push(scripts::BREAK)
            }
            Event::SoftBreak | Event::HardBreak => self.text.push_str(gap_after(&self.text)),
            Event::InlineHtml(tag) if tag.starts_with("<img") => self.push_html(&tag),
            Event::InlineHtml(tag) => self.tags.take(&tag, &mut self.text),
            Event::Html(html) => self.html.push_str(&html),
            Event::Start(tag) => self.start(tag, &body[range]),
            Event::End(tag) => self.end(tag, &body[range]),
            _ => {}
        }
    }

    fn starts_turn(&self, rest: &str) -> bool {
        let line = rest.lines().next().unwrap_or_default();
        !self.in_line && self.links == 0 && self.speakers.starts_turn(&self.text, line)
    }

    fn start(&mut self, tag: Tag, raw: &str) {
        match tag {
            Tag::List(start) => {
                self.flush();
                let number = start.map(|start| u32::try_from(start).unwrap_or(1));
                self.lists.push(ListItem {
                    depth: self.lists.len(),
                    number,
                    ..ListItem::default()
                });
            }
            // "1990. The toll ends." is a list to Markdown, and a date to its writer.
            Tag::Item => {
                let number = self.lists.last().and_then(|item| item.number);
                let written = raw
                    .trim_start()
                    .split(['.', ')'])
                    .next()
                    .unwrap_or_default();
                if number.is_some() && written.len() == 4 {
                    self.text.extend([written, ": "]);
                }
            }
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::Link { .. } => self.links += 1,
            Tag::Heading { .. } | Tag::Table(_) => {
                self.flush();
                self.in_line = true;
            }
            Tag::CodeBlock(kind) => {
                self.flush();
                self.language = match kind {
                    CodeBlockKind::Fenced(info) => info.to_string(),
                    CodeBlockKind::Indented => String::new(),
                };
            }
            Tag::HtmlBlock => self.flush(),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, raw: &str) {
        match tag {
            TagEnd::Paragraph => self.flush(),
            TagEnd::Item => {
                self.flush();
                if let Some(item) = self.lists.last_mut() {
                    item.number = item.number.map(|number| number.saturating_add(1));
                    item.continues = false;
                }
            }
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::Link => self.links = self.links.saturating_sub(1),
            TagEnd::Heading(level) => {
                self.in_line = false;
                self.enter_heading(level as usize, raw);
            }
            TagEnd::CodeBlock => {
                let (language, text) = (
                    std::mem::take(&mut self.language),
                    std::mem::take(&mut self.text),
                );
                self.outline.push(if language == "math" {
                    Part::tex(&text)
                } else {
                    Part::Code { language, text }
                });
            }
            TagEnd::HtmlBlock => {
                let html = std::mem::take(&mut self.html);
                self.push_html(&html);
                self.flush();
            }
            TagEnd::TableCell => self.cells.push(one_line(&scripts::resolved(&std::mem::take(
                &mut self.text,
            )))),
            TagEnd::TableHead => self.table.headers = std::mem::take(&mut self.cells),
            TagEnd::TableRow => self.table.rows.push(std::mem::take(&mut self.cells)),
            TagEnd::Table => {
                self.in_line = false;
                self.outline
                    .push(Part::Table(std::mem::take(&mut self.table)));
                self.flush();
            }
            _ => {}
        }
    }

    fn flush(&mut self) {
        self.tags = Tags::default();
        let text = scripts::resolved(&without_syntax(&std::mem::take(&mut self.text)));
        match self.lists.last_mut() {
            _ if text.trim().is_empty() => {}
            Some(item) => {
                // Obsidian's themes and plugins agree on this mark for a cancelled task.
                let text = match text.strip_prefix("[-] ") {
                    Some(task) => format!("{} {task}", marks::CROSSED),
                    None => text,
                };
                self.outline.block(BlockKind::Item, text, Some(*item), None);
                item.continues = true;
            }
            None => self.outline.block(BlockKind::Prose, text, None, None),
        }
        for (target, alt) in std::mem::take(&mut self.waiting) {
            self.push_picture(target, &alt);
        }
    }

    fn end_picture(&mut self) {
        self.images -= 1;
        // A short text on a picture that links elsewhere names a badge or a button.
        if let Some((_, alt)) = self.waiting.last_mut()
            && self.links > 0
            && alt.split(' ').count() < 4
        {
            alt.clear();
        }
    }

    fn push_picture(&mut self, target: String, alt: &str) {
        let is_image =
            extension(&target).is_some_and(|end| has_word(crate::image::EXTENSIONS, &end));
        if !is_image && !target.contains("://") {
            self.embeds += usize::from(!target.is_empty() && !target.starts_with("data:"));
            return;
        }
        // Obsidian takes what follows the last bar for a size.
        let alt = match alt.rsplit_once('|') {
            Some((words, size)) if size.trim().starts_with(|c: char| c.is_ascii_digit()) => words,
            _ => alt,
        };
        let caption = caption(alt, &target);
        let excerpt = Rc::new(Verbatim::Picture {
            target: target.clone(),
            caption: caption.clone(),
        });
        self.outline
            .block(BlockKind::Picture, caption, None, Some(Rc::clone(&excerpt)));
        let (place, after) = (Rc::clone(&self.outline.place), self.outline.blocks.len());
        self.pictures.push(Picture::Embed {
            target,
            place,
            after,
            excerpt,
        });
    }

    fn enter_heading(&mut self, level: usize, raw: &str) {
        // Obsidian cannot link to a heading in a list or a quote, so its words are read as text.
        if !self.lists.is_empty() || self.quotes > 0 {
            return self.flush();
        }
        let text = one_line(&scripts::resolved(&std::mem::take(&mut self.text)));
        self.outline.end_section(level);
        let is_title = level == 1 && self.outline.blocks.is_empty() && self.trail.is_empty();
        if is_title {
            self.title = Some(text.clone());
        }
        let anchor = anchor_of(raw.lines().next().unwrap_or_default());
        self.trail.retain(|(above, ..)| *above < level);
        self.trail.push((level, text.clone(), anchor.clone()));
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
            .map(|(_, text, _)| text.chars().take(HEADING_LENGTH).collect::<String>());
        self.outline.place = Rc::new(Place {
            anchor: Some(anchor).filter(|anchor| !anchor.is_empty()),
            label: None,
            headings: shown.collect::<Vec<_>>().join(" > "),
        });
        // A template leaves its labels standing over nothing.
        if !is_title && is_statement(&text) {
            self.outline.note_heading(level, text);
        }
    }

    /// Reads a block of HTML, which clippers leave where Markdown has no form for it.
    fn push_html(&mut self, source: &str) {
        let Ok(parts) = html::fragment(source) else {
            return self.text.push_str(source);
        };
        for part in parts {
            match part {
                Part::Image { address, alt } => self.waiting.push((address, alt)),
                Part::Heading { text, .. } => self.outline.push(Part::paragraph(&text)),
                other => self.outline.push(other),
            }
        }
    }
}

/// Whether nothing else is on a formula's lines.
fn stands_alone(body: &str, range: &Range<usize>) -> bool {
    let before = body[..range.start].trim_end_matches([' ', '\t', '>']);
    let after = body[range.end..].trim_start_matches([' ', '\t', '.', ',']);
    (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with('\n'))
}

/// Whether what Markdown takes for emphasis is arithmetic, as in `2*3*4` and `2**8 - 2**4`.
fn is_product(body: &str, range: &Range<usize>) -> bool {
    body[range.start..].starts_with('*')
        && body[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')')
        && body[range.end..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '(')
}
