//! Markdown as HTML that is safe to insert. Every tag is written here, so a note's own HTML stays text. A picture that
//! the site does not hold becomes a link, and a link leads to a page of the site, to the web or to mail, or nowhere.

use catena_notes::markdown::escape::one_line;
use catena_notes::markdown::pieces::percent_decoded;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH);
const HEADINGS: [(&str, &str); 6] = [
    ("<h1>", "</h1>\n"),
    ("<h2>", "</h2>\n"),
    ("<h3>", "</h3>\n"),
    ("<h4>", "</h4>\n"),
    ("<h5>", "</h5>\n"),
    ("<h6>", "</h6>\n"),
];
/// Starts the address of a picture that the site holds.
pub const PICTURE: &str = "#/picture/";
const HEAD_END: &str = "</tr></thead><tbody>";

#[derive(Default)]
struct Writer {
    html: String,
    /// What closes each open tag.
    closers: Vec<&'static str>,
    /// Footnotes are numbered as they are first met.
    labels: Vec<String>,
}

pub fn render(markdown: &str) -> String {
    let mut writer = Writer::default();
    let mut events = Parser::new_ext(markdown, OPTIONS);
    while let Some(event) = events.next() {
        let html = match event {
            Event::Start(Tag::Image { dest_url, .. }) if dest_url.starts_with(PICTURE) => {
                picture(&dest_url[PICTURE.len()..], &mut events)
            }
            Event::Start(tag) => writer.open(tag),
            Event::End(_) => writer.closers.pop().unwrap_or_default().into(),
            Event::HardBreak => "<br>\n".into(),
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => {
                "<br>\n".into()
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(&text),
            Event::Code(text) => format!("<code>{}</code>", escaped(&text)),
            Event::InlineMath(tex) => format!("<code class=\"math\">{}</code>", escaped(&tex)),
            Event::DisplayMath(tex) => {
                format!("<code class=\"math display\">{}</code>", escaped(&tex))
            }
            Event::FootnoteReference(label) => {
                format!(
                    "<sup class=\"footnote-reference\"><a href=\"#note-{0}\">{0}</a></sup>",
                    writer.number(&label)
                )
            }
            Event::SoftBreak => "\n".into(),
            Event::Rule => "<hr>".into(),
            Event::TaskListMarker(is_done) => if is_done { "☑ " } else { "☐ " }.into(),
        };
        writer.html += &html;
    }
    writer.html
}

/// The words of a page, for a search. Quotes are most of them, and say little about what it is about.
pub fn words(markdown: &str) -> String {
    let (mut words, mut is_in_note) = (String::new(), false);
    for event in Parser::new_ext(markdown, OPTIONS) {
        match event {
            Event::Start(Tag::FootnoteDefinition(_)) => is_in_note = true,
            Event::End(TagEnd::FootnoteDefinition) => is_in_note = false,
            _ if is_in_note => {}
            Event::Text(text)
            | Event::Code(text)
            | Event::Html(text)
            | Event::InlineHtml(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text) => words += &text,
            Event::End(
                TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link,
            ) => {}
            Event::End(_) | Event::SoftBreak | Event::HardBreak => words.push(' '),
            _ => {}
        }
    }
    one_line(&words)
}

/// A picture whose address the site's script fills in. It takes the events up to its end, which are its description.
fn picture(encoded_path: &str, events: &mut Parser) -> String {
    let (mut description, mut depth) = (String::new(), 1);
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 1 => break,
            Event::End(_) => depth -= 1,
            Event::Text(words) | Event::Code(words) => description.push_str(&words),
            _ => {}
        }
    }
    format!(
        "<img data-picture=\"{}\" alt=\"{}\">",
        escaped(&percent_decoded(encoded_path)),
        escaped(&description)
    )
}

impl Writer {
    fn open(&mut self, tag: Tag) -> String {
        let fixed = |(opener, closer): (&str, &'static str)| (opener.to_owned(), closer);
        let (opener, closer) = match tag {
            Tag::Paragraph | Tag::HtmlBlock => fixed(("<p>", "</p>\n")),
            Tag::Heading { level, .. } => fixed(HEADINGS[level as usize - 1]),
            Tag::BlockQuote(_) => fixed(("<blockquote>", "</blockquote>")),
            Tag::CodeBlock(_) => fixed(("<pre><code>", "</code></pre>")),
            Tag::List(Some(first)) => (format!("<ol start=\"{first}\">"), "</ol>"),
            Tag::List(None) => fixed(("<ul>", "</ul>")),
            Tag::Item => fixed(("\n<li>", "</li>\n")),
            Tag::Table(_) => fixed(("<table>", "</tbody></table>")),
            Tag::TableHead => fixed(("<thead><tr>", HEAD_END)),
            Tag::TableRow => fixed(("<tr>", "</tr>")),
            Tag::TableCell if self.closers.last() == Some(&HEAD_END) => fixed(("<th>", "</th>")),
            Tag::TableCell => fixed(("<td>", "</td>")),
            Tag::Emphasis => fixed(("<em>", "</em>")),
            Tag::Strong => fixed(("<strong>", "</strong>")),
            Tag::Strikethrough => fixed(("<del>", "</del>")),
            Tag::FootnoteDefinition(label) => (
                format!(
                    "<div class=\"footnote-definition\" id=\"note-{0}\"><sup>{0}</sup>",
                    self.number(&label)
                ),
                "</div>",
            ),
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            } => {
                let url = format!(
                    "{}{dest_url}",
                    if link_type == LinkType::Email {
                        "mailto:"
                    } else {
                        ""
                    }
                );
                let is_safe = ["#/page/", "https://", "http://", "mailto:"]
                    .iter()
                    .any(|start| url.starts_with(start));
                let is_link = is_safe && !self.closers.contains(&"</a>");
                if is_link {
                    (format!("<a href=\"{}\">", escaped(&url)), "</a>")
                } else {
                    fixed(("", ""))
                }
            }
            _ => fixed(("", "")),
        };
        self.closers.push(closer);
        opener
    }

    fn number(&mut self, label: &str) -> usize {
        let label = label.to_lowercase();
        let known = self.labels.iter().position(|known| *known == label);
        self.labels.extend(known.is_none().then_some(label));
        known.map_or(self.labels.len(), |at| at + 1)
    }
}

/// Text for HTML or XML, in an element or a quoted attribute.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
