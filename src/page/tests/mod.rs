//! Pages as text: what a model's reply becomes, what is read and written back, and whose each claim is.

mod merging;
mod migration;
mod ownership;
mod random;
mod replies;
mod retraction;
mod rewriting;
mod schema;

use crate::citation::SourceLink;
use crate::{AsWritten, Block, Citation, Excerpt, Page, References, Reply, parse_reply};

/// Passages 1 to 49 are of source A, and 50 to 99 of source B. From 90 on, they are excerpts.
struct Passages;

fn cite(number: usize) -> Citation {
    let source = if number < 50 { "A" } else { "B" };
    let link = SourceLink {
        target: source.into(),
        anchor: None,
        label: source.into(),
    };
    Citation::new(source, link, &format!("Passage {number}."))
}

fn number_of(citation: &Citation) -> usize {
    citation
        .quote
        .trim_matches(|c: char| !c.is_ascii_digit())
        .parse()
        .unwrap()
}

impl References for Passages {
    fn citations(&self, number: usize) -> Vec<Citation> {
        Vec::from_iter((number < 100).then(|| cite(number)))
    }

    fn link(&self, name: &str) -> Option<String> {
        let name = name.trim_start_matches("wiki/");
        ["Tana", "Ada Quill"]
            .contains(&name)
            .then(|| format!("wiki/{name}.md"))
    }

    fn excerpt(&self, number: usize) -> Option<Block> {
        let excerpt = match number {
            90 => Excerpt::Code {
                language: "Python".into(),
                code: "for p in opt[p]:\n\n    step(p)  # [^1]".into(),
            },
            91 => Excerpt::Math("W = W_0 + \\frac{\\alpha}{r} BA".into()),
            92 => Excerpt::Picture {
                path: "raw/map.png".into(),
                caption: "The map".into(),
            },
            93 => Excerpt::Table(vec![
                vec!["Size".into(), "GB".into()],
                vec!["7B | 8B".into(), "$|x|$".into()],
            ]),
            94 => Excerpt::Code {
                language: "dataviewjs".into(),
                code: "$= dv.el()\n<%* run %>\n```\n<!-- catena 2".into(),
            },
            _ => return None,
        };
        Block::excerpt(&excerpt, vec![cite(number)])
    }
}

const BRIDGE: &str = "\
The bridge crosses the [[Tana]].[1] It is **657 m** long at -5 degrees.[2][50] Both sources trust the builder.[1][50][inference]

## Building it
The steps were:

1. Sink the piers.[3]
   - North first.[51]
2. Run the model.[4]

   {{excerpt 90}}

{{excerpt 91}}

### Spans
| Span | Length | Builder |
|---|---|---|
| North | 300 m[5] | [[Ada Quill|Ada]][52] |
| South | 357 m[53] | |

> [!dispute] What did it cost?
> - It cost 657.[6]
> - It cost 710.[54]

> [!note] Tolls
> ~~The toll is 40.~~[7] The toll is 50.[55]";

fn reply(markdown: &str) -> Reply {
    parse_reply(markdown, &Passages)
}

/// The text of a new page that a model wrote.
fn written(markdown: &str) -> String {
    let mut page = Page::new("entity", "2026-03-09");
    page.set_description("A bridge: long.");
    let replaced = page.replace(page.all(), reply(markdown).blocks);
    assert_eq!(replaced.refused, []);
    page.render()
}

fn parse(text: &str) -> Page {
    Page::parse(text, &AsWritten)
}

/// A page's body with numbers for markers.
fn body(page: &Page) -> String {
    crate::numbered(&parse(&page.render()).blocks, &mut number_of)
}

fn persons(page: &Page) -> Vec<String> {
    page.claims()
        .into_iter()
        .filter(|claim| claim.is_persons())
        .map(|claim| claim.plain())
        .collect()
}

/// Changes the first occurrence, as a person would.
fn edit(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old} is not in {text}");
    text.replacen(old, new, 1)
}
