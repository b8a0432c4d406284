//! Markdown that an agent sends. It is written afresh from its structure, since Obsidian would load and run whatever a
//! note holds.

use catena_formats::ListItem;
use catena_formats::parts::{Line, Part};
use catena_formats::table::Table;
use catena_notes::dates;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::meta::Meta;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde::Deserialize;
use tsify::Tsify;

use super::note::Targets;
use super::source_folder::SourceFolder;

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct NewNote {
    pub title: String,
    /// Markdown. Its properties give the author, date and address where the fields here do not.
    pub text: String,
    #[serde(default)]
    pub author: Option<String>,
    #[serde(default)]
    pub date: Option<String>,
}

pub fn add(folder: &mut SourceFolder, note: &NewNote) -> Result<()> {
    let (own, body) = catena_formats::meta::split(&note.text);
    let mut published = own.published;
    if let Some(date) = &note.date {
        let why = || {
            message!(
                not_a_date,
                "{date} is not a date. Give it as 2026-03-09.",
                date
            )
        };
        published = Some(dates::iso(date).ok_or_else(|| Error::new(ErrorCode::Usage, why()))?);
    }
    let title = Some(
        note.title
            .trim()
            .trim_end_matches(".md")
            .trim_end_matches(".txt")
            .into(),
    );
    let meta = Meta {
        title,
        url: own.url,
        author: note.author.clone().or(own.author),
        published,
    };
    folder.save_note(&[], &meta, &Targets::default().markdown(&parts(body)));
    Ok(())
}

fn parts(markdown: &str) -> Vec<Part> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_TASKLISTS;
    let mut reader = Reader::default();
    Parser::new_ext(markdown, options).for_each(|event| reader.take(event));
    reader.parts
}

#[derive(Default)]
struct Reader {
    parts: Vec<Part>,
    line: Line,
    link: Option<String>,
    /// The next number of each open list, if it is numbered.
    lists: Vec<Option<u32>>,
    /// Whether the open item has had its first paragraph.
    is_item_begun: bool,
    quotes: usize,
    language: String,
    rows: Vec<Vec<String>>,
}

impl Reader {
    fn take(&mut self, event: Event) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.push(&text)
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                self.push(&format!("${}$", tex.trim()))
            }
            Event::SoftBreak | Event::HardBreak => self.push(" "),
            Event::TaskListMarker(is_done) => self.push(if is_done { "☑ " } else { "☐ " }),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.link = Some(dest_url.to_string())
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.link = None,
            Event::Start(Tag::List(start)) => {
                self.end_paragraph();
                self.lists.push(start.map(|start| start as u32));
            }
            Event::End(TagEnd::List(_)) => drop(self.lists.pop()),
            Event::Start(Tag::Item) => self.is_item_begun = false,
            Event::End(TagEnd::Item) => {
                self.end_paragraph();
                if let Some(Some(number)) = self.lists.last_mut() {
                    *number += 1;
                }
            }
            Event::Start(Tag::BlockQuote(_)) => self.quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.quotes -= 1,
            Event::Start(Tag::Heading { .. } | Tag::Table(_))
            | Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) => self.end_paragraph(),
            Event::End(TagEnd::Heading(level)) => {
                let text = std::mem::take(&mut self.line).plain();
                self.parts.push(Part::Heading {
                    level: level as usize,
                    text,
                });
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                self.end_paragraph();
                if let CodeBlockKind::Fenced(language) = kind {
                    self.language = language.to_string();
                }
            }
            Event::End(TagEnd::CodeBlock) => {
                let code: String = self.line.0.drain(..).map(|(text, _)| text).collect();
                self.parts.push(Part::Code {
                    language: std::mem::take(&mut self.language),
                    text: code.trim_end().into(),
                });
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(std::mem::take(&mut self.line).plain());
                }
            }
            Event::End(TagEnd::Table) => {
                let headers = self.rows.remove(0);
                self.parts.push(Part::Table(Table {
                    headers,
                    rows: std::mem::take(&mut self.rows),
                }));
            }
            _ => {}
        }
    }

    fn push(&mut self, text: &str) {
        self.line.push(text, self.link.as_deref());
    }

    fn end_paragraph(&mut self) {
        let line = std::mem::take(&mut self.line);
        if line.0.is_empty() {
            return;
        }
        self.parts.push(match self.lists.last() {
            Some(&number) => {
                let continues = std::mem::replace(&mut self.is_item_begun, true);
                Part::Item {
                    line,
                    item: ListItem {
                        depth: self.lists.len() - 1,
                        number,
                        continues,
                        ..ListItem::default()
                    },
                }
            }
            None => Part::Paragraph {
                line,
                quoted: self.quotes > 0,
            },
        });
    }
}
