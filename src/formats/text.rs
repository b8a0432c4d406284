//! Plain text: blank lines end paragraphs, and a bullet or a number starts an item.

use std::rc::Rc;

use catena_notes::sentences::gap_after;

use crate::document::{Block, BlockKind, Document};

pub fn read(text: &str) -> Document {
    let place = Rc::default();
    let mut blocks: Vec<Block> = Vec::new();
    let mut in_block = false;
    for line in text.lines().map(str::trim) {
        let item = item_text(line);
        match blocks.last_mut() {
            _ if line.is_empty() => {}
            Some(last) if in_block && item.is_none() => {
                last.text.push_str(gap_after(&last.text));
                last.text.push_str(line);
            }
            _ => {
                let kind = if item.is_some() {
                    BlockKind::Item
                } else {
                    BlockKind::Prose
                };
                blocks.push(Block::new(kind, item.unwrap_or(line).into(), &place));
            }
        }
        in_block = !line.is_empty();
    }
    Document {
        blocks,
        ..Document::default()
    }
}

fn item_text(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(' ')?;
    let numbered = marker
        .strip_suffix(['.', ')'])
        .is_some_and(|number| number.len() < 3 && number.parse::<u8>().is_ok());
    (numbered || matches!(marker, "-" | "*" | "•")).then_some(text)
}
