//! Reads the blocks of a Notion page into parts.

use catena_formats::ListItem;
use catena_formats::parts::{Line, Part};
use catena_formats::table::Table;
use serde_json::Value;

use super::id_of;

#[derive(Default)]
pub struct Reading {
    pub parts: Vec<Part>,
    /// The ids of the pages and databases inside it.
    pub pages: Vec<String>,
    pub databases: Vec<String>,
    /// The names of attachments, and the kinds of blocks that the API does not show.
    pub unread: Vec<String>,
}

impl Reading {
    /// `depth` counts the list items around these blocks.
    pub fn read(&mut self, blocks: &[Value], depth: usize) {
        let mut number: Option<u32> = None;
        for block in blocks {
            let kind = block["type"].as_str().unwrap_or("block");
            let content = &block[kind];
            let children = block["children"].as_array().map_or(&[][..], Vec::as_slice);
            number = (kind == "numbered_list_item").then(|| {
                let start = content["list_start_index"]
                    .as_u64()
                    .map(|start| start as u32);
                start.unwrap_or(number.unwrap_or(0).saturating_add(1))
            });
            match kind {
                "bulleted_list_item" | "numbered_list_item" | "to_do" => {
                    let mut line = line(&content["rich_text"]);
                    if let Some(is_done) = content["checked"].as_bool() {
                        line.0
                            .insert(0, (if is_done { "☑ " } else { "☐ " }.into(), None));
                    }
                    let item = ListItem {
                        depth,
                        number,
                        ..ListItem::default()
                    };
                    self.parts.push(Part::Item { line, item });
                    self.read(children, depth + 1);
                }
                "table" => self.table(content, children),
                "child_page" => self.pages.push(id_of(block)),
                "child_database" => self.databases.push(id_of(block)),
                _ => {
                    self.leaf(kind, content, depth);
                    self.read(children, depth);
                }
            }
        }
    }

    fn leaf(&mut self, kind: &str, content: &Value, depth: usize) {
        let (text, caption) = (line(&content["rich_text"]), line(&content["caption"]));
        let string = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        // A file is Notion's own, or elsewhere on the web.
        let file = string(&content[content["type"].as_str().unwrap_or_default()]["url"]);
        match kind {
            "heading_1" | "heading_2" | "heading_3" | "heading_4" => {
                let level = usize::from(kind.as_bytes()[8] - b'0');
                self.parts.push(Part::Heading {
                    level,
                    text: text.plain(),
                });
            }
            "code" => {
                let code = text.0.into_iter().map(|(text, _)| text).collect();
                self.parts.push(Part::Code {
                    language: string(&content["language"]),
                    text: code,
                });
            }
            "equation" => self.parts.push(Part::tex(&string(&content["expression"]))),
            "image" => {
                return self.parts.push(Part::Image {
                    address: file,
                    alt: caption.plain(),
                });
            }
            "bookmark" | "embed" | "link_preview" => self.link(string(&content["url"]), depth),
            "audio" | "file" | "pdf" | "video" if content["type"] == "external" => {
                self.link(file, depth)
            }
            "audio" | "file" | "pdf" | "video" => {
                let name =
                    catena_notes::vault::file_name(file.split('?').next().unwrap_or_default());
                self.unread
                    .push(content["name"].as_str().unwrap_or(name).into());
            }
            "meeting_notes" | "transcription" => {
                self.paragraph(line(&content["title"]), false, depth)
            }
            "breadcrumb" | "column" | "column_list" | "divider" | "link_to_page"
            | "synced_block" | "tab" | "table_of_contents" => {}
            _ if content["rich_text"].is_array() => {
                self.paragraph(text, matches!(kind, "quote" | "callout"), depth)
            }
            _ => self.unread.push(
                content["block_type"]
                    .as_str()
                    .unwrap_or(kind)
                    .replace('_', " "),
            ),
        }
        self.paragraph(caption, false, depth);
    }

    fn link(&mut self, address: String, depth: usize) {
        self.paragraph(Line(vec![(address.clone(), Some(address))]), false, depth);
    }

    fn paragraph(&mut self, line: Line, quoted: bool, depth: usize) {
        if line.plain().is_empty() {
            return;
        }
        self.parts.push(match depth.checked_sub(1) {
            Some(depth) => Part::Item {
                line,
                item: ListItem {
                    depth,
                    continues: true,
                    ..ListItem::default()
                },
            },
            None => Part::Paragraph { line, quoted },
        });
    }

    fn table(&mut self, content: &Value, rows: &[Value]) {
        let cells = |row: &Value| {
            let cells = row["table_row"]["cells"].as_array().into_iter().flatten();
            cells.map(|cell| line(cell).plain()).collect::<Vec<_>>()
        };
        let mut rows = rows.iter().map(cells);
        let headers = (content["has_column_header"] == true)
            .then(|| rows.next())
            .flatten();
        self.parts.push(Part::Table(Table {
            headers: headers.unwrap_or_default(),
            rows: rows.collect(),
        }));
    }
}

/// Rich text, with its links and the marks that change its meaning.
pub fn line(rich_text: &Value) -> Line {
    let mut line = Line::default();
    for run in rich_text.as_array().into_iter().flatten() {
        let plain = run["plain_text"].as_str().unwrap_or_default();
        let words = plain.trim();
        let mark = match run["type"].as_str() {
            _ if run["annotations"]["strikethrough"] == true => "~~",
            Some("equation") => "$",
            _ => "",
        };
        let marked = if words.is_empty() {
            plain.into()
        } else {
            plain.replacen(words, &format!("{mark}{words}{mark}"), 1)
        };
        line.push(&marked, run["href"].as_str());
    }
    line
}
