//! Keeps claims the compiler's through an edit that the core makes to a page's text, such as mending a link.

use catena_notes::front_matter::FrontMatter;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::reading::AsWritten;
use super::segments::{SegmentKind, segments};
use super::trailer::{ClaimRecord, Trailer};
use crate::body::claim::Claim;
use crate::body::marks::Marked;
use crate::body::traversal::{Placed, placed};
use crate::page::Page;

/// `new`, with its trailer brought up to date for each claim that was the compiler's in `old`. No other byte changes.
pub(crate) fn restamped(old: &str, new: String) -> String {
    let (before, after) = (Page::parse(old, &AsWritten), Page::parse(&new, &AsWritten));
    if before.read_only.is_some() {
        return new;
    }
    let (was, is) = (placed(&before.blocks), placed(&after.blocks));
    let words = |at: &Placed| {
        let text = if at.claim.is_persons() {
            Marked::parse(&at.claim.text).words
        } else {
            at.claim.text.clone()
        };
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let (old_words, new_words): (Vec<String>, Vec<String>) = (
        was.iter().map(words).collect(),
        is.iter().map(words).collect(),
    );
    let mut changes = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
        if matches!(change, DiffOp::Replace { old_len, new_len, .. } if old_len == new_len) {
            let pairs = was[change.old_range()].iter().zip(&is[change.new_range()]);
            changes.extend(
                pairs.filter(|(old, new)| !old.claim.is_persons() && new.claim.is_persons()),
            );
        }
    }
    let changed_properties: Vec<&str> = before
        .front
        .keys()
        .filter(|key| before.owns(key) && after.front.has(key) && !after.owns(key))
        .collect();
    if changes.is_empty() && changed_properties.is_empty() {
        return new;
    }
    let mut trailer = stored_trailer(old).unwrap_or_else(|| before.current_trailer(&[]));
    for (old, new) in changes {
        let edited = Claim {
            text: Marked::parse(&new.claim.text).words,
            ..old.claim.clone()
        };
        let old_record = ClaimRecord::of(old.claim, &old.context);
        trailer
            .claims
            .retain(|record| !record.is_on_page() || record.identity() != old_record.identity());
        trailer
            .claims
            .insert(ClaimRecord::of(&edited, &new.context));
    }
    // An equal claim that was not edited still needs its line.
    trailer.claims.extend(after.claim_records());
    for key in changed_properties {
        let hash = crate::page::properties::value_hash(&after.front, key);
        let records: Vec<_> = trailer
            .properties
            .extract_if(.., |record| record.key == key)
            .collect();
        trailer.properties.extend(records.into_iter().map(|record| {
            super::trailer::PropertyRecord {
                hash: hash.clone(),
                ..record
            }
        }));
    }
    with_trailer(&new, &trailer.render().replace('\n', before.line_end()))
}

/// The trailer as it stands, with the lines of claims that only a vault could match. `None` if any is of another format.
fn stored_trailer(text: &str) -> Option<Trailer> {
    let mut trailer = Trailer::default();
    for segment in segments(FrontMatter::parse(text).1)
        .1
        .iter()
        .filter(|segment| segment.kind == SegmentKind::Trailer)
    {
        if super::segments::trailer_version(segment.text) != Some(super::trailer::VERSION) {
            return None;
        }
        segment
            .text
            .lines()
            .filter(|line| Trailer::is_line(line))
            .for_each(|line| trailer.read_line(line));
    }
    Some(trailer)
}

/// The text with this trailer in the place of its first one, and without any other.
fn with_trailer(text: &str, trailer: &str) -> String {
    let body = FrontMatter::parse(text).1;
    let (opening, segments) = segments(body);
    let mut new = format!("{}{opening}", &text[..text.len() - body.len()]);
    let mut trailer = Some(trailer.trim_end());
    for segment in segments {
        let written = if segment.kind == SegmentKind::Trailer {
            trailer.take()
        } else {
            Some(segment.text)
        };
        new.extend(
            written
                .into_iter()
                .flat_map(|written| [written, segment.gap]),
        );
    }
    new
}
