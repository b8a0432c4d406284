//! Reads a file's text as a [`Page`]. Any text is one: what the trailer does not vouch for is the person's.

use std::collections::BTreeSet;

use catena_notes::front_matter::FrontMatter;
use catena_notes::generated::TRAILER;

use super::migration::Fingerprints;
use super::ownership::Ownership;
use super::parsing::BodyParser;
use super::segments::{
    Segment, SegmentKind, is_known_version, segments, trailer_version, without_merge_debris,
};
use super::trailer::{ClaimRecord, State, Taken, Trailer};
use crate::body::block::Block;
use crate::body::claim::Claim;
use crate::body::pruning::retain;
use crate::citation::Footnote;
use crate::page::Page;
use crate::page::ReadOnly;

/// What reading a page needs to know about the vault.
pub trait Resolver {
    /// The path of the source that a citation's link stands for, even if the file is gone.
    fn source_of(&self, target: &str) -> String;

    /// The file that a link leads to, if there is one.
    fn resolve(&self, target: &str) -> Option<String>;
}

/// Reads a page without a vault: every link leads to a file with the name of its target.
pub struct AsWritten;

impl Resolver for AsWritten {
    fn source_of(&self, target: &str) -> String {
        target.into()
    }

    fn resolve(&self, target: &str) -> Option<String> {
        Some(target.into())
    }
}

impl Page {
    pub fn parse(text: &str, resolver: &dyn Resolver) -> Self {
        let mut page = Self::parse_without(text, resolver, &[]);
        let typed_back = page.typed_back();
        if !typed_back.is_empty() {
            page = Self::parse_without(text, resolver, &typed_back);
        }
        if page.has_two_revisions() {
            page.drop_removed(text.matches(TRAILER).count() > 1);
        }
        page.recall_citations();
        page
    }

    /// `disowned` are records that do not make their claims the compiler's.
    fn parse_without(text: &str, resolver: &dyn Resolver, disowned: &[ClaimRecord]) -> Self {
        let (mut front, body) = FrontMatter::parse(text);
        let body = without_merge_debris(body, &mut front);
        let (opening, segments) = segments(&body);
        let is_crlf = text
            .split_inclusive('\n')
            .next()
            .is_some_and(|line| line.ends_with("\r\n"));
        let mut page = Self {
            front,
            opening: opening.into(),
            is_crlf,
            read_only: unwritable(text),
            ..Self::default()
        };

        let (mut trailer, mut fingerprints) = (Trailer::default(), Fingerprints::default());
        let mut is_text = Vec::new();
        for segment in &segments {
            let footnote = match segment.kind {
                SegmentKind::Definition => {
                    Footnote::parse(segment.text, &|target| resolver.source_of(target))
                }
                _ => None,
            };
            is_text.push(footnote.is_none() && segment.kind != SegmentKind::Trailer);
            page.footnotes.extend(footnote);
            if segment.kind == SegmentKind::Trailer
                && !read_trailer(segment.text, &mut trailer, &mut fingerprints)
            {
                page.read_only = Some(ReadOnly::NewerFormat);
            }
        }
        page.written.extend(
            trailer
                .claims
                .iter()
                .flat_map(ClaimRecord::passages)
                .chain(fingerprints.passages()),
        );
        page.written.extend(
            trailer
                .properties
                .iter()
                .flat_map(|property| &property.cited),
        );
        page.footnotes
            .iter_mut()
            .for_each(|footnote| footnote.recognise(&page.written));

        trailer.claims.retain(|record| !disowned.contains(record));
        let ownership = Ownership::new(&trailer, &page.footnotes, resolver);
        let mut parser = BodyParser {
            ownership,
            fingerprints: &mut fingerprints,
            blocks: Vec::new(),
            in_comment: false,
        };
        for (segment, is_text) in segments.iter().zip(is_text) {
            read_segment(&mut parser, segment, is_text);
        }
        let BodyParser {
            blocks,
            ownership: Ownership {
                found, dangling, ..
            },
            ..
        } = parser;
        (page.as_read, page.trailer.claims) = sorted_out(&trailer.claims, &found);
        page.blocks = blocks;
        (page.trailer.properties, page.trailer.withdrawn) = (trailer.properties, trailer.withdrawn);
        (page.taken, page.trailer.merges) = (trailer.taken, trailer.merges);
        fingerprints.carry_over(&page.front, &mut page.trailer);
        page.drop_dangling(&dangling);
        page
    }

    /// Markdown as blocks of the person's, whose markers are this page's.
    pub fn parse_persons(&self, markdown: &str) -> Vec<Block> {
        let nothing = Trailer::default();
        let ownership = Ownership::new(&nothing, &self.footnotes, &AsWritten);
        let fingerprints = &mut Fingerprints::default();
        let mut parser = BodyParser {
            ownership,
            fingerprints,
            blocks: Vec::new(),
            in_comment: false,
        };
        parser.read(
            &markdown
                .replace("\r\n", "\n")
                .replace('\n', self.line_end()),
        );
        parser.blocks
    }

    /// False for nearly every page that is not read-only, at a fraction of the cost of parsing it.
    pub fn may_be_read_only(text: &str) -> bool {
        let is_known = |at: usize| trailer_version(&text[at..]).is_none_or(is_known_version);
        memchr::memmem::find(text.as_bytes(), b"<<<<<<< ").is_some()
            || !memchr::memmem::find_iter(text.as_bytes(), TRAILER).all(is_known)
    }

    /// The versions of sources that a page's text has taken in, read without parsing its blocks.
    pub fn taken_in(text: &str) -> Vec<Taken> {
        let mut trailer = Trailer::default();
        for at in memchr::memmem::find_iter(text.as_bytes(), TRAILER) {
            let lines = text[at..]
                .lines()
                .skip(1)
                .take_while(|line| Trailer::is_line(line));
            lines
                .filter(|line| line.contains(" source "))
                .for_each(|line| trailer.read_line(line));
        }
        trailer.taken.into_iter().collect()
    }

    /// Whether a page's text may have a claim on record as removed, told without parsing it.
    pub fn may_have_removals(text: &str) -> bool {
        text.find(TRAILER)
            .is_some_and(|at| text[at..].contains(" removed "))
    }

    /// Drops the claims that a merge brought back without their footnotes. A quote of theirs that still holds, and that
    /// the page does not cite otherwise, takes their place.
    fn drop_dangling(&mut self, dangling: &[Claim]) {
        if dangling.is_empty() {
            return;
        }
        let is_dangling = |claim: &Claim| {
            dangling
                .iter()
                .any(|other| other.text == claim.text && other.citations == claim.citations)
        };
        retain(&mut self.blocks, &mut |claim| !is_dangling(claim));
        for citation in dangling.iter().flat_map(|claim| &claim.citations) {
            let is_withdrawn = self
                .footnote_of(citation)
                .is_some_and(|footnote| self.is_withdrawn(footnote));
            if !is_withdrawn && !self.citations().any(|cited| cited.is_same(citation)) {
                self.append("", &[], Block::paragraph(Claim::quoting(citation)));
            }
        }
    }
}

fn unwritable(text: &str) -> Option<ReadOnly> {
    if ["<<<<<<< ", ">>>>>>> "]
        .iter()
        .all(|marker| text.lines().any(|line| line.starts_with(marker)))
    {
        Some(ReadOnly::MergeConflict)
    } else if text.trim_end().contains('\r') && !text.trim_end().contains('\n') {
        Some(ReadOnly::BareCarriageReturns)
    } else {
        None
    }
}

/// Returns whether its version is known. A merge can mix the lines of both formats under either first line.
fn read_trailer(text: &str, trailer: &mut Trailer, fingerprints: &mut Fingerprints) -> bool {
    let is_old = trailer_version(text) == Some(super::migration::VERSION);
    for line in text.trim_end().trim_end_matches("-->").lines().skip(1) {
        if Trailer::is_line(line)
            && !(is_old && line.trim_end().ends_with(super::trailer::WITHDRAWN))
        {
            trailer.read_line(line);
        } else {
            fingerprints.read_line(line);
        }
    }
    trailer_version(text).is_some_and(is_known_version)
}

fn read_segment(parser: &mut BodyParser, segment: &Segment, is_text: bool) {
    let text = || format!("{}{}", segment.text, segment.gap);
    match segment.kind {
        SegmentKind::Text => parser.read(&text()),
        SegmentKind::Definition if is_text => parser.push_verbatim(&text()),
        // The blocks on either side of a line that moves to the end must not run together.
        _ => {
            let last = parser
                .blocks
                .last_mut()
                .and_then(|last| last.stored.as_mut());
            if let Some(stored) = last.filter(|stored| stored.gap.matches('\n').count() < 2) {
                stored.gap = stored.gap.repeat(2);
            }
        }
    }
}

/// The records of the claims on the page, and of those that have left it. A claim that the trailer lists and the page
/// lacks was removed or edited by the person, unless a merge has brought back the line of one that the compiler took out.
fn sorted_out(
    records: &BTreeSet<ClaimRecord>,
    found: &BTreeSet<&ClaimRecord>,
) -> (Vec<ClaimRecord>, BTreeSet<ClaimRecord>) {
    let is_accounted = |record: &&ClaimRecord| {
        found.contains(record) || matches!(record.state, State::Gone | State::Replaced)
    };
    let accounted: BTreeSet<_> = records
        .iter()
        .filter(is_accounted)
        .map(ClaimRecord::identity)
        .collect();
    let mut ended = BTreeSet::new();
    for record in records {
        if !record.is_on_page() {
            ended.insert(record.clone());
        } else if !accounted.contains(&record.identity()) {
            ended.insert(record.ended(State::Removed));
        }
    }
    (
        found.iter().map(|record| (*record).clone()).collect(),
        ended,
    )
}
