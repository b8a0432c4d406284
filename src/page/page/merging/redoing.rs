//! Puts right a merge that git made by line. It cannot tell a deleted sentence from one that is new, and this can.

use std::rc::Rc;

use catena_notes::hash::short_hash;
use catena_notes::sentences::is_stop;

use super::three_way::{Counts, drop_surplus};
use super::weaving::key_of;
use crate::body::block::{Block, Kind};
use crate::body::claim::Claim;
use crate::body::traversal::placed;
use crate::page::Page;
use crate::page::file::ownership::marker_labels;
use crate::page::file::reading::Resolver;
use crate::page::file::trailer::merge_line;
use crate::page::replacing::reuse_bytes;

/// One merge of a page, as git made it and as it should have been.
pub struct Merge {
    id: String,
    pub(super) base: Page,
    pub(super) sides: [Page; 2],
    /// The claims of the base, and of those of the merges that led to this one.
    old: Counts,
    pub(super) by_line: Page,
    pub(super) by_claim: Page,
    /// The properties that git has doubled or brought back.
    properties: Vec<String>,
}

impl Merge {
    /// Names the merge of these texts in a page's trailer, once it has been redone there.
    pub fn id(versions: [&str; 3]) -> String {
        short_hash(&versions.concat())
    }

    /// `versions` are the page's text before the two devices parted, and on each, and `by_line` is what git made of them.
    /// `earlier` has the wrong merges that led to each version, the latest first. Those are redone there first, so that
    /// what git left over in one side is not taken for that side's work.
    ///
    /// `None` if git's result is right, or if the page is not one that this release writes.
    pub fn of(
        versions: [&str; 3],
        by_line: &str,
        earlier: &[Vec<Rc<Self>>; 3],
        line_end: &str,
        resolver: &dyn Resolver,
    ) -> Option<Self> {
        let parse = |text: &str| {
            let text = text.replace("\r\n", "\n").replace('\n', line_end);
            let mut page = Page::parse(&text, resolver);
            page.keeping_bytes(&mut split_lines);
            page
        };
        let [base, ours, theirs] = [0, 1, 2].map(|at| {
            let mut page = parse(versions[at]);
            if earlier[at].is_empty() || page.read_only.is_some() {
                return page;
            }
            for merge in &earlier[at] {
                page.redo_merge(merge);
            }
            parse(&page.render())
        });
        let mut old = base.counts();
        old.extend(earlier.iter().flatten().flat_map(|merge| &merge.old));
        let by_line = parse(by_line);
        let mut by_claim = ours.clone();
        by_claim.merge(&base, &theirs, &[]);
        let properties = by_claim.merge_properties(&base, &theirs, &by_line);
        let merge = Self {
            id: Self::id(versions),
            base,
            sides: [ours, theirs],
            old,
            by_line,
            by_claim,
            properties,
        };
        let is_wrong = merge.by_line.digests() != merge.by_claim.digests()
            || !merge.properties.is_empty()
            || merge
                .by_claim
                .removed_records()
                .any(|record| !merge.by_line.has_removal(record))
            || merge
                .by_line
                .footnotes
                .iter()
                .any(|footnote| merge.by_line.has_remark_elsewhere(footnote));
        let is_writable = merge.sides.iter().all(|side| side.read_only.is_none());
        (is_wrong && is_writable).then_some(merge)
    }

    /// Whether a person changed one sentence on both devices, so that it stands in two versions.
    pub fn has_clash(&self) -> bool {
        let [old, ours, theirs] = [&self.base, &self.sides[0], &self.sides[1]].map(Page::counts);
        let author = |claim: &Claim| {
            let key = key_of(claim);
            let sides = [&ours, &theirs].map(|side| side.contains_key(&key));
            (claim.is_persons() && !old.contains_key(&key) && sides[0] != sides[1])
                .then_some(sides[0])
        };
        let authors = Vec::from_iter(self.by_claim.claims().into_iter().map(author));
        old.keys()
            .any(|key| !ours.contains_key(key) && !theirs.contains_key(key))
            && authors
                .windows(2)
                .any(|pair| matches!(pair, [Some(one), Some(other)] if one != other))
    }

    /// Takes out of `page` the compiler's sentences that git left and `other` lacks, where they were read as the person's
    /// or as removed on one page only. Git merges the records by line too, and such a sentence would pass for a new one.
    fn drop_left_over(&self, page: &mut Page, other: &Page) -> bool {
        let [left, kept] = [&self.by_line, other].map(|page| {
            let claims = page.claims().into_iter().chain(&page.merged_out);
            Vec::from_iter(claims.map(Claim::plain))
        });
        let known = self.by_line.counts();
        let mut stale = Counts::new();
        for at in placed(&page.blocks) {
            let (key, words) = (key_of(at.claim), at.claim.plain());
            if (!at.claim.is_persons() || page.record_of_removal(&at).is_some())
                && at.claim.is_content()
                && !known.contains_key(&key)
                && left.contains(&words)
                && !kept.contains(&words)
            {
                stale.insert(key, 0);
            }
        }
        let has_any = !stale.is_empty();
        drop_surplus(&mut page.blocks, stale);
        has_any
    }

    /// Those of these claims that a person took out on one device, and that `page` lacks.
    pub(super) fn taken_out(&self, claims: Vec<&Claim>, page: &Page) -> Vec<Claim> {
        let (mut seen, removed) = (page.counts(), page.passages_of_removed_claims());
        let is_gone = |claim: &&Claim| {
            let key = key_of(claim);
            (claim.passages().any(|id| removed.contains(&id))
                || (claim.is_persons() && self.old.contains_key(&key)))
                && seen.insert(key, 1).is_none()
        };
        claims.into_iter().filter(is_gone).cloned().collect()
    }
}

impl Page {
    /// Puts a merge right, and keeps what has been done to the page since. Returns the claims that git had brought back
    /// after a person edited or deleted them.
    pub fn redo_merge(&mut self, merge: &Merge) -> Vec<Claim> {
        if !self.trailer.merges.insert(merge.id.clone()) {
            return Vec::new();
        }
        // That redoes the merges which led to it, too.
        let earlier = merge.sides.iter().flat_map(|side| &side.trailer.merges);
        self.trailer.merges.extend(earlier.cloned());
        self.keeping_bytes(&mut split_lines);
        let (before, counts) = (self.clone(), self.counts());
        // Another page may have taken its name.
        if merge
            .by_line
            .counts()
            .keys()
            .all(|key| !counts.contains_key(key))
        {
            return Vec::new();
        }
        let mut merged = merge.by_claim.clone();
        merge.drop_left_over(&mut merged, self);
        if merge.drop_left_over(self, &merge.by_claim) {
            self.inherit_removals(&merge.by_claim);
        }
        merged.merge(&merge.by_line, self, &merge.kept_by_choice(self));
        self.blocks = std::mem::take(&mut merged.blocks);
        reuse_bytes(&mut self.blocks, &before.blocks);
        self.take_removals(&merged);
        // A compile may have dropped a claim as the double of one that has gone now.
        let is_still_cited = |claim: &&Claim| {
            let mut quotes = claim.citations.iter();
            quotes.all(|quote| before.own_citations().any(|cited| cited.overlaps(quote)))
        };
        let due = merge.by_claim.own_claims().filter(is_still_cited);
        self.quote_rest_of(&Vec::from_iter(due.cloned()));
        merge
            .sides
            .iter()
            .for_each(|side| self.take_footnotes(side));
        for key in &merge.properties {
            if self.front.exact(key) == merge.by_line.front.exact(key) {
                self.front.copy(key, &merge.by_claim.front);
                self.front.add_repeats(key, &merge.by_claim.front);
            }
        }
        merge.taken_out(
            before
                .claims()
                .into_iter()
                .chain(&before.merged_out)
                .collect(),
            self,
        )
    }

    /// Whether a page's text has it on record that this merge was redone.
    pub fn has_redone(text: &str, merge_id: &str) -> bool {
        text.contains(&merge_line(merge_id))
    }

    fn take_removals(&mut self, merged: &Self) {
        for record in Vec::from_iter(self.removed_records().cloned()) {
            self.trailer.claims.remove(&record);
        }
        self.inherit_removals(merged);
    }

    /// Git drops the footnote of a sentence that the person edited, if the other device no longer cites it or has
    /// withdrawn it.
    pub(super) fn take_footnotes(&mut self, side: &Self) {
        let mut own = self.claims();
        own.retain(|claim| claim.is_persons());
        let labels = Vec::from_iter(own.iter().flat_map(|claim| marker_labels(&claim.text)));
        for label in &labels {
            self.trailer
                .withdrawn
                .remove(label.trim_start_matches("c-"));
        }
        for footnote in &side.footnotes {
            if labels.contains(&footnote.label) && self.citation(&footnote.label).is_none() {
                self.footnotes.push(footnote.clone());
            }
        }
    }
}

/// Makes a claim of each line of the person's that is no part of a sentence, since each is edited by itself.
fn split_lines(blocks: &mut [Block]) {
    for block in blocks {
        block
            .children_mut()
            .iter_mut()
            .for_each(|children| split_lines(children));
        let Kind::Paragraph(claims) = &mut block.kind else {
            continue;
        };
        for claim in std::mem::take(claims) {
            if claim.is_cited() || claim.plain().ends_with(is_stop) {
                claims.push(claim);
                continue;
            }
            let lines = claim.text.split('\n').enumerate();
            claims.extend(lines.map(|(at, line)| Claim {
                text: line.into(),
                gap: if at == 0 {
                    claim.gap.clone()
                } else {
                    Some("\n".into())
                },
                ..claim.clone()
            }));
        }
    }
}
