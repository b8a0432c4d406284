//! A page as a model sees it: prose with `[n]` markers, and neither footnotes nor a trailer.

use std::ops::Range;

use catena_notes::markdown::escape::one_line;
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::wording::truncate;

use super::placeholders::{Content, Fixed, FixedKind};
use crate::body::block::{Block, Kind};
use crate::body::callout::is_origin;
use crate::body::claim::{Basis, Claim};
use crate::body::marks::inference_word;
use crate::body::rendering::{decorated, render_block, render_blocks};
use crate::body::runs::is_excerpt_text;
use crate::citation::{Citation, link_name};
use crate::page::Page;

/// Gives the number under which a prompt shows a citation's quote.
type Numbering<'a> = &'a mut dyn FnMut(&Citation) -> usize;

/// How much of a fixed block, and of an excerpt, a writer is shown, in characters.
const MAX_FIXED_PREVIEW: usize = 1500;
const MAX_EXCERPT_PREVIEW: usize = 100;

/// Blocks as inert Markdown with `[n]` markers. [`parse_reply`](crate::parse_reply) reads it back.
pub fn numbered(blocks: &[Block], number: Numbering) -> String {
    render_blocks(blocks, &mut |claim| {
        words(claim, inference_word("")) + &markers(claim, number)
    })
}

impl Page {
    /// The page for a model that answers from it. Excerpts and the person's text are shown in full.
    pub fn for_reading(&self, number: Numbering) -> String {
        let mut blocks: Vec<Block> = self
            .blocks
            .iter()
            .filter(|block| !block.is_ledger())
            .cloned()
            .collect();
        crate::body::pruning::remove_empty_sections(&mut blocks);
        render_blocks(&blocks, &mut |claim| {
            with_short_links(&words(claim, inference_word(""))) + &markers(claim, number)
        })
    }

    /// Blocks for a model that writes them afresh, in the syntax of its reply. [`Page::replace`] takes that reply.
    pub fn for_writing(&self, range: Range<usize>, number: Numbering) -> String {
        let mut masked = self.masked(range);
        let is_hidden = |claim: &Claim| {
            let fixed = claim.placeholder_id().and_then(|id| masked.fixed.get(id));
            fixed.is_some_and(|fixed| fixed.kind != FixedKind::Shown)
        };
        drop_from_paragraphs(&mut masked.blocks, &is_hidden);
        for dispute in masked
            .blocks
            .iter_mut()
            .filter(|block| block.as_dispute().is_some())
        {
            drop_from_paragraphs(std::slice::from_mut(dispute), &is_origin);
        }
        render_blocks(&masked.blocks, &mut |claim| match claim.placeholder_id() {
            Some(id) => format!(
                "{{{{keep {id}: {}}}}}",
                masked.fixed.get(id).map(preview).unwrap_or_default()
            ),
            None => for_writer(claim, number),
        })
    }
}

/// A claim in the syntax of a writer's reply.
pub fn for_writer(claim: &Claim, number: Numbering) -> String {
    if let Some(citation) = claim
        .citations
        .first()
        .filter(|_| is_excerpt_text(&claim.text))
    {
        let start = inside_braces(&claim.plain(), MAX_EXCERPT_PREVIEW);
        return format!("{{{{excerpt {}: {start}}}}}", number(citation));
    }
    let stated = Claim {
        text: crate::body::marks::without_dispute_mark(&claim.text).into(),
        basis: Basis::Stated,
        ..claim.clone()
    };
    let mark = if claim.basis == Basis::Inferred {
        "[inference]"
    } else {
        ""
    };
    format!(
        "{}{}{mark}",
        with_short_links(&decorated(&stated, "")),
        markers(claim, number)
    )
}

fn preview(fixed: &Fixed) -> String {
    let mut write = |claim: &Claim| with_short_links(&words(claim, inference_word("")));
    let text = match &fixed.content {
        Content::Claim(claim) => write(claim),
        Content::Block { block, .. } => render_block(block, &mut write),
    };
    inside_braces(&text, MAX_FIXED_PREVIEW)
}

/// Text on one line that cannot end the placeholder around it.
fn inside_braces(text: &str, most: usize) -> String {
    let text = truncate(&one_line(text), most)
        .replace("}}", "} }")
        .replace("}}", "} }");
    if text.ends_with('}') {
        text + " "
    } else {
        text
    }
}

/// A claim's Markdown without footnote markers.
fn words(claim: &Claim, inference_word: &str) -> String {
    if !claim.is_persons() {
        return decorated(claim, inference_word);
    }
    let kept = pieces(&claim.text)
        .into_iter()
        .filter(|(piece, _)| !matches!(piece, Piece::Marker(_)));
    kept.map(|(_, text)| text).collect()
}

fn markers(claim: &Claim, number: Numbering) -> String {
    let mut numbers: Vec<usize> = Vec::new();
    for number in claim.citations.iter().map(number) {
        if !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    numbers.iter().map(|number| format!("[{number}]")).collect()
}

/// Links by a page's title, as a model writes them.
fn with_short_links(markdown: &str) -> String {
    if is_excerpt_text(markdown) {
        return markdown.into();
    }
    let short = |(piece, text): (Piece, &str)| match piece {
        Piece::Link(link) if link.shown() == link_name(&link.target) => {
            format!("[[{}]]", link.shown())
        }
        Piece::Link(link) => format!("[[{}|{}]]", link_name(&link.target), link.shown()),
        _ => text.into(),
    };
    pieces(markdown).into_iter().map(short).collect()
}

fn drop_from_paragraphs(blocks: &mut [Block], is_dropped: &dyn Fn(&Claim) -> bool) {
    for block in blocks {
        if let Kind::Paragraph(claims) = &mut block.kind {
            claims.retain(|claim| !is_dropped(claim));
        }
        block
            .children_mut()
            .iter_mut()
            .for_each(|children| drop_from_paragraphs(children, is_dropped));
    }
}
