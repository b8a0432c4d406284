//! Writes foreign text as a note in which nothing can run or load: only links to the web, and pictures in the vault.

use catena_notes::markdown::escape::fenced;
use std::collections::HashMap;

use catena_formats::parts::{Line, Part};
use catena_formats::table::Table;
use catena_notes::markdown::escape::{escape, link_label};
use catena_notes::sentences::has_word;
use catena_page::citation::link_to;
use url::Url;

/// Languages whose blocks Obsidian only colours.
const PLAIN_LANGUAGES: &str = "bash c cpp csharp css diff go haskell html java javascript js json kotlin lua php py python r \
    ruby rust scala sh shell sql swift toml ts typescript xml yaml";

/// What addresses in the text lead to.
#[derive(Default)]
pub struct Targets<'a> {
    pub base: Option<&'a Url>,
    /// By address as written, the pictures and notes that are in the vault.
    pub files: HashMap<String, String>,
}

impl Targets<'_> {
    pub fn on_web(&self, address: &str) -> Option<Url> {
        let url = Url::options()
            .base_url(self.base)
            .parse(address)
            .ok()
            .filter(|_| !address.starts_with('#'))?;
        matches!(url.scheme(), "http" | "https").then_some(url)
    }

    fn link(&self, words: &str, address: &str) -> Option<String> {
        if let Some(path) = self
            .files
            .get(address)
            .filter(|_| !link_label(words).is_empty())
        {
            return Some(link_to(path, words));
        }
        Some(web_link(words, &self.on_web(address)?))
    }

    pub fn line(&self, line: &Line) -> String {
        let mut markdown = String::new();
        let mut plain = String::new();
        let flush = |markdown: &mut String, plain: &mut String| {
            let (text, gap) = (
                std::mem::take(plain),
                |is_there: bool| if is_there { " " } else { "" },
            );
            let (before, after) = (
                text.starts_with(char::is_whitespace),
                text.ends_with(char::is_whitespace),
            );
            let escaped = escape(&text);
            // A link's words follow when the note is read, and `<` and `%` together start a template.
            let joiner = if escaped.ends_with("&lt;") {
                "\u{2060}"
            } else {
                ""
            };
            markdown.extend([
                gap(before && !escaped.is_empty()),
                &escaped,
                joiner,
                gap(after),
            ]);
        };
        for (text, address) in &line.0 {
            let Some(link) = address
                .as_ref()
                .filter(|_| !text.trim().is_empty())
                .and_then(|to| self.link(text, to))
            else {
                plain.push_str(text);
                continue;
            };
            plain.push_str(if text.starts_with(char::is_whitespace) {
                " "
            } else {
                ""
            });
            flush(&mut markdown, &mut plain);
            markdown.push_str(&link);
            plain.push_str(if text.ends_with(char::is_whitespace) {
                " "
            } else {
                ""
            });
        }
        flush(&mut markdown, &mut plain);
        markdown.trim().into()
    }

    pub fn markdown(&self, parts: &[Part]) -> String {
        let mut text = String::new();
        // The depth of the item above: a list cannot skip a level, or its item would be code.
        let mut above: Option<usize> = None;
        for part in parts {
            let was_item = above.take();
            let block = match part {
                Part::Heading { level, text } => format!("{} {}", "#".repeat(*level), escape(text)),
                Part::Paragraph { line, quoted } => {
                    format!("{}{}", if *quoted { "> " } else { "" }, self.line(line))
                }
                Part::Item { line, item } => {
                    let depth =
                        *above.insert(item.depth.min(was_item.map_or(0, |depth| depth + 1)));
                    let indent = "\t".repeat(depth);
                    match item.number {
                        _ if item.continues && was_item.is_some() => {
                            format!("\n{indent}\t{}", self.line(line))
                        }
                        Some(number) => format!("{indent}{number}. {}", self.line(line)),
                        None => format!("{indent}- {}", self.line(line)),
                    }
                }
                Part::Code { language, text } => fenced(
                    text,
                    if has_word(PLAIN_LANGUAGES, language) {
                        language
                    } else {
                        ""
                    },
                ),
                // Obsidian draws no block of this name, so the formula's commands can neither link nor load.
                Part::Math { tex, .. } => fenced(tex, "math"),
                Part::Table(table) => self::table(table),
                Part::Image { address, alt } => match self.files.get(address) {
                    Some(path) if link_label(alt).is_empty() => format!("![[{path}]]"),
                    Some(path) => format!("!{}", link_to(path, alt)),
                    // One that could not be saved must not load when the note is opened.
                    None => self
                        .link(
                            format!("Picture: {alt}").trim_end_matches([':', ' ']),
                            address,
                        )
                        .unwrap_or_default(),
                },
            };
            let gap = if was_item.is_some() && above.is_some() {
                "\n"
            } else {
                "\n\n"
            };
            text.extend([
                if text.is_empty() || block.is_empty() {
                    ""
                } else {
                    gap
                },
                &block,
            ]);
        }
        text
    }
}

pub fn web_link(words: &str, url: &Url) -> String {
    let mut address = String::new();
    for c in super::web::without_secrets(url)
        .as_str()
        .replace("%%", "%25%")
        .chars()
    {
        if "()<>[]`\\| $".contains(c) {
            address += &format!("%{:02X}", c as u8);
        } else {
            address.push(c);
        }
    }
    format!(
        "[{}{}]({address})",
        escape(words),
        if words.trim_end().ends_with('<') {
            "\u{2060}"
        } else {
            ""
        }
    )
}

fn table(Table { headers, rows }: &Table) -> String {
    let width = rows
        .iter()
        .map(Vec::len)
        .chain([headers.len(), 1])
        .max()
        .unwrap_or(1);
    let row = |cells: &[String], width: usize| {
        let cells = (0..width).map(|column| {
            cells
                .get(column)
                .map(|cell| escape(cell))
                .unwrap_or_default()
        });
        format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
    };
    let head = [row(headers, width), format!("|{}", " --- |".repeat(width))];
    head.into_iter()
        .chain(rows.iter().map(|cells| row(cells, cells.len().max(1))))
        .collect::<Vec<_>>()
        .join("\n")
}
