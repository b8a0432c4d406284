//! Small changes to a [`Page`], and its record of what the person removed. None touches the person's text.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::hash::PassageId;

use crate::body::block::Block;
use crate::body::claim::{Basis, Claim};
use crate::body::excerpt::caption;
use crate::body::pruning::{drop_copies, remove_empty_sections};
use crate::body::traversal::{Placed, Role, claims_mut, context, placed};
use crate::citation::{Citation, Footnote};
use crate::names::name_key;
use crate::page::Page;
use crate::page::file::hashing::Form;
use crate::page::file::migration;
use crate::page::file::trailer::{ClaimRecord, PropertyRecord, State};

impl Page {
    /// Adds a block at the end of a section, or of the lead if `section` is empty, and returns its index. A missing
    /// section is added where `order`, the page type's sections, puts it, unless the person deleted its heading.
    pub fn append(&mut self, section: &str, order: &[String], block: Block) -> usize {
        let find = |name: &str| {
            let key = name_key(name);
            self.blocks
                .iter()
                .position(|block| block.section().is_some_and(|text| name_key(&text) == key))
        };
        let end_from = |start: usize| {
            let next = self.blocks[start..]
                .iter()
                .position(|block| block.section().is_some());
            next.map_or(self.blocks.len(), |offset| start + offset)
        };
        let heading = [Block::heading(2, section)];
        let position = if section.is_empty() {
            end_from(0)
        } else if let Some(at) = find(section) {
            end_from(at + 1)
        } else if placed(&heading)
            .iter()
            .any(|heading| self.was_removed(heading))
        {
            self.blocks.len()
        } else {
            let later = order
                .iter()
                .skip_while(|name| name_key(name) != name_key(section));
            let at = later
                .filter_map(|name| find(name))
                .min()
                .unwrap_or(self.blocks.len());
            self.blocks.splice(at..at, heading);
            at + 1
        };
        self.blocks.insert(position, block);
        position
    }

    /// Removes the compiler's headings that have nothing under them.
    pub fn remove_empty_sections(&mut self) {
        remove_empty_sections(&mut self.blocks);
    }

    /// Removes the second copy of a claim of the compiler's, which a merge leaves when it keeps both sides. Two claims
    /// are copies only if they have the same words, citations and kind of place, under the same labels.
    pub fn drop_repeats(&mut self) {
        let mut seen = BTreeSet::new();
        let is_first = |at: Placed| {
            if !at.claim.is_cited() || at.claim.is_persons() {
                return true;
            }
            let quotes: Vec<_> = at
                .claim
                .citations
                .iter()
                .map(|cited| (cited.source.clone(), cited.id))
                .collect();
            let labels: Vec<String> = at.labels.iter().map(|label| label.plain()).collect();
            seen.insert((Form::of(at.claim, &at.context).hash(), quotes, labels))
        };
        let stays = placed(&self.blocks).into_iter().map(is_first).collect();
        drop_copies(&mut self.blocks, stays);
    }

    /// The passages that the compiler's claims cite.
    pub fn passages(&self) -> BTreeSet<PassageId> {
        self.own_claims().flat_map(Claim::passages).collect()
    }

    /// The passages of claims that the person deleted, edited or declined, unless a claim of the compiler's still cites
    /// them. They are not written into the wiki again.
    pub fn removed_passages(&self) -> BTreeSet<PassageId> {
        let mut removed = self.passages_of_removed_claims();
        if !removed.is_empty() {
            for citation in self.own_citations() {
                removed.retain(|id| *id != citation.id && !citation.parts.contains(id));
            }
        }
        removed
    }

    /// Whether the person has deleted a claim since the page was last written, which its footnote shows.
    pub fn has_new_deletion(&self) -> bool {
        let removed = self.removed_passages();
        self.footnotes.iter().any(
            |Footnote {
                 citation,
                 annotated,
                 ..
             }| {
                !annotated
                    && removed.contains(&citation.id)
                    && self.citations().all(|cited| !cited.is_same(citation))
            },
        )
    }

    /// The passages of the statements that the person removed. Removing an inference says nothing against its premises.
    pub(crate) fn passages_of_removed_claims(&self) -> BTreeSet<PassageId> {
        self.removed_records()
            .filter(|record| !record.is_inferred)
            .flat_map(ClaimRecord::passages)
            .collect()
    }

    pub(super) fn removed_records(&self) -> impl Iterator<Item = &ClaimRecord> {
        self.trailer
            .claims
            .iter()
            .filter(|record| record.state == State::Removed)
    }

    /// Whether a new claim would bring back what the person removed: its passages, its label, or its inference.
    pub(crate) fn was_removed(&self, at: &Placed) -> bool {
        let cited: BTreeSet<PassageId> = at.claim.passages().collect();
        self.removed_records().any(|record| {
            if !at.claim.is_cited() {
                let is_old_heading = at.role == Role::Heading
                    && record.hash == migration::heading_hash(&at.claim.text);
                let is_label = matches!(at.role, Role::Heading | Role::Sentence | Role::Item)
                    && !at.is_disputed;
                is_old_heading
                    || (is_label && record.hash == Form::of(at.claim, &at.context).hash())
            } else if record.is_inferred {
                let premises: BTreeSet<PassageId> = record.passages().collect();
                at.claim.basis == Basis::Inferred && cited.is_subset(&premises)
            } else {
                record.passages().any(|passage| cited.contains(&passage))
            }
        })
    }

    /// Records that the person declined these claims, as if they had deleted them.
    pub fn decline(&mut self, claims: &[Claim]) {
        let records = claims
            .iter()
            .map(|claim| ClaimRecord::of(claim, context::PARAGRAPH).ended(State::Removed));
        self.trailer.claims.extend(records);
    }

    /// Keeps a passage out of the wiki, as if the person had deleted a claim that cited it.
    pub fn keep_out(&mut self, passage: PassageId) {
        let claim = Claim {
            text: passage.as_str().into(),
            support: vec![passage],
            ..Claim::default()
        };
        self.decline(&[claim]);
    }

    /// Gives new ids to the passages on record: removed ones, further support, and the parts and context of quotes.
    /// `renamed` gives the passages that one has become, which may be itself.
    pub fn rename_passages(&mut self, renamed: &dyn Fn(PassageId) -> Vec<PassageId>) {
        let rename =
            |ids: &mut Vec<PassageId>| *ids = ids.iter().flat_map(|id| renamed(*id)).collect();
        for claim in claims_mut(&mut self.blocks) {
            rename(&mut claim.support);
            for citation in &mut claim.citations {
                rename(&mut citation.parts);
                rename(&mut citation.context);
            }
        }
        for mut record in std::mem::take(&mut self.trailer.claims) {
            if record.state == State::Removed {
                let known: BTreeSet<PassageId> = record.passages().collect();
                let new: BTreeSet<PassageId> = known.iter().flat_map(|id| renamed(*id)).collect();
                record.support.extend(new.difference(&known));
            }
            self.trailer.claims.insert(record);
        }
    }

    /// Lets a passage that the person removed be written again.
    pub fn allow(&mut self, passage: PassageId) {
        self.trailer.claims.retain(|record| {
            record.state != State::Removed || record.passages().all(|id| id != passage)
        });
    }

    /// Takes another page's footnote if a sentence that the person pasted here has its marker, and says whether it did.
    pub fn take_footnote(&mut self, footnote: &Footnote) -> bool {
        let marker = format!("[^{}]", footnote.label);
        let has_marker = |claim: &&Claim| claim.is_persons() && claim.text.contains(&marker);
        let is_needed =
            self.citation(&footnote.label).is_none() && self.claims().iter().any(has_marker);
        if is_needed {
            // On record, it goes once the sentence does.
            let cited = Claim::new(&footnote.label, vec![footnote.citation.clone()]);
            self.trailer
                .claims
                .insert(ClaimRecord::of(&cited, context::PARAGRAPH).ended(State::Gone));
            self.add_footnote(footnote.clone());
        }
        is_needed
    }

    /// Takes over another page's record of what the person removed, so that it stays out when its section moves here,
    /// and of the merges that were redone.
    pub fn inherit_removals(&mut self, other: &Self) {
        self.trailer.claims.extend(other.removed_records().cloned());
        self.trailer
            .merges
            .extend(other.trailer.merges.iter().cloned());
        self.written
            .extend(other.removed_records().flat_map(ClaimRecord::passages));
    }

    /// Replaces each citation for which `update` gives a new one, in claims and footnotes, the person's too. Labels stay,
    /// so no block's text changes but for the caption of an excerpt whose source has a new title.
    pub fn update_citations(&mut self, update: &mut dyn FnMut(&Citation) -> Option<Citation>) {
        let mut new_ids = BTreeMap::new();
        for footnote in &mut self.footnotes {
            let Some(new) = update(&footnote.citation) else {
                continue;
            };
            if self.written.contains(&footnote.citation.id) {
                self.written.insert(new.id);
            }
            new_ids.insert(footnote.citation.id, new.id);
            update_footnote(footnote, new);
        }
        let followed = |record: &PropertyRecord| PropertyRecord {
            cited: record
                .cited
                .iter()
                .map(|id| *new_ids.get(id).unwrap_or(id))
                .collect(),
            ..record.clone()
        };
        self.trailer.properties = self.trailer.properties.iter().map(followed).collect();
        for block in &mut self.blocks {
            let mut is_as_read = block
                .stored
                .as_ref()
                .is_some_and(|stored| stored.digest == block.digest());
            for claim in claims_mut(std::slice::from_mut(block)) {
                let old_caption = claim.citations.first().map(caption);
                for citation in &mut claim.citations {
                    if let Some(new) = update(citation) {
                        *citation = new;
                    }
                }
                if let (Some(old), Some(new)) = (old_caption, claim.citations.first().map(caption))
                    && let Some(body) = claim.text.strip_suffix(&format!("\n\n{old}"))
                    && old != new
                {
                    (claim.text, is_as_read) = (format!("{body}\n\n{new}"), false);
                }
            }
            let digest = block.digest();
            if let Some(stored) = block.stored.as_mut().filter(|_| is_as_read) {
                stored.digest = digest;
            }
        }
    }

    /// Changes the text of each of the compiler's claims that may hold links: all but headings, titles and excerpts.
    pub fn rewrite_prose(&mut self, change: &mut dyn FnMut(&Claim) -> String) {
        let is_prose = |at: Placed| !matches!(at.role, Role::Heading | Role::Title | Role::Excerpt);
        let prose: Vec<bool> = placed(&self.blocks).into_iter().map(is_prose).collect();
        for (claim, is_prose) in claims_mut(&mut self.blocks).into_iter().zip(prose) {
            if is_prose && !claim.is_persons() {
                claim.text = change(claim);
            }
        }
    }
}

fn update_footnote(footnote: &mut Footnote, new: Citation) {
    if new.link != footnote.citation.link {
        footnote.relink(new.link.clone());
    }
    if new.quote != footnote.citation.quote {
        footnote.requote(&new.quote);
    }
    footnote.citation = new;
}
