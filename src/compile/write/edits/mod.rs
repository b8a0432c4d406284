//! Step 4: checks a model's edits to one page, and makes those that pass. Nothing leaves the page unannounced.

mod conflicts;

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::folding::fold;
use catena_notes::hash::PassageId;
use catena_notes::sentences::unmarked;
use catena_notes::wording::truncate;
use catena_page::Claim as Sentence;
use catena_page::Page;
use catena_page::citation::Citation;
use catena_page::names::name_key;
use catena_page::{Block, Kind, claims_mut};
use catena_store::model::reply;
use catena_store::wiki::Wiki;
use serde_json::Value;

use super::draft::Draft;
use super::sheet::{Sheet, Shown};
use crate::evidence::check::{Claim, MAX_SOURCES, Warnings};
use crate::evidence::headings;
use crate::evidence::numbers::{self, Verdict};
use crate::evidence::quote::{Numbered, Quote};

pub const OPERATIONS: [&str; 5] = ["add", "rewrite", "support", "dispute", "supersede"];
const MAX_EDITS: usize = 60;
const MAX_CITATIONS: usize = 5;

pub struct Edit {
    op: String,
    target: String,
    heading: String,
    pub claims: Vec<Claim>,
    drop: Vec<usize>,
}

impl Edit {
    pub fn read_all(page: &Value) -> Vec<Self> {
        let read = |edit: &Value| Self {
            op: reply::text(&edit["op"]).to_lowercase(),
            target: reply::text(&edit["target"]),
            heading: truncate(
                &Claim::from_text(unmarked(&reply::text(&edit["heading"]), &[':'])).text,
                80,
            ),
            claims: reply::items(&edit["sentences"])
                .iter()
                .map(Claim::read)
                .collect(),
            drop: reply::numbers(&edit["drop"]),
        };
        reply::items(&page["edits"])
            .iter()
            .take(MAX_EDITS)
            .map(read)
            .collect()
    }
}

/// What the edits are checked against.
pub struct Checks<'a> {
    pub wiki: &'a Wiki<'a>,
    pub sheet: &'a Sheet,
    pub shown: &'a Numbered,
    /// The sentences that the judge rejected, with its reasons.
    pub unsupported: &'a BTreeMap<String, String>,
}

/// Returns the faults. An edit that would lose something is found only once all are made, so they are then made
/// again without it.
pub fn apply(
    draft: &mut Draft,
    edits: &[Edit],
    description: &str,
    checks: &Checks,
    warnings: &mut Warnings,
) -> Vec<String> {
    let mut losing: BTreeMap<usize, String> = BTreeMap::new();
    loop {
        let mut pass = Pass {
            checks,
            draft,
            page: draft.page.clone(),
            ids: draft.page.all().collect(),
            next_id: draft.page.blocks.len(),
            removed: draft.page.removed_passages(),
            faults: Vec::new(),
            warnings: Warnings::default(),
            last: None,
        };
        let taken: Vec<Vec<Sentence>> = edits
            .iter()
            .enumerate()
            .map(|(at, edit)| pass.make(edit, losing.get(&at)))
            .collect();
        if let Some(loss) = edits
            .iter()
            .zip(&taken)
            .enumerate()
            .find_map(|(at, (edit, taken))| Some((at, pass.loss(edit, taken)?)))
        {
            losing.insert(loss.0, loss.1);
            continue;
        }
        pass.page.remove_empty_sections();
        let origins: BTreeSet<String> = checks.shown.all().iter().map(Quote::origin).collect();
        let known = Vec::from_iter(origins).join("\n");
        headings::check(
            checks.wiki,
            &draft.path,
            &mut pass.page,
            &draft.page,
            &known,
            &mut pass.warnings,
        );
        if description.contains(char::is_alphabetic)
            && pass.page.blocks != draft.page.blocks
            && pass.rests_on_page(description)
        {
            pass.page
                .set_description(&truncate(&Claim::from_text(description).text, 200));
        }
        let Pass {
            page,
            faults,
            warnings: found,
            ..
        } = pass;
        warnings.add(found);
        draft.page = page;
        return faults;
    }
}

struct Pass<'a> {
    checks: &'a Checks<'a>,
    draft: &'a Draft,
    page: Page,
    /// For each block, the index that it had in the sheet, or a new number.
    ids: Vec<usize>,
    next_id: usize,
    removed: BTreeSet<PassageId>,
    faults: Vec<String>,
    warnings: Warnings,
    /// The block of the previous edit.
    last: Option<usize>,
}

impl Pass<'_> {
    /// Returns the sentences that it took off the page. `loss` says why it must take none.
    fn make(&mut self, edit: &Edit, loss: Option<&String>) -> Vec<Sentence> {
        let target = self.checks.sheet.target(&edit.target);
        let block = target
            .map(|(shown, _)| shown.at)
            .filter(|id| self.position(*id).is_some());
        let aimed = target.and_then(|(_, sentence)| self.locate(sentence?));
        if let (Some(place), "support") = (aimed, edit.op.as_str()) {
            for claim in &edit.claims {
                match claim.quotes(self.checks.shown) {
                    Ok(quotes) => {
                        self.support(place, quotes.into_iter().map(|quote| &quote.citation))
                    }
                    Err(fault) => self.faults.push(fault),
                }
            }
            return Vec::new();
        }
        let faults_before = self.faults.len();
        let claims = edit
            .claims
            .iter()
            .filter(|claim| edit.op != "support" || !claim.text.is_empty());
        let groups: Vec<Vec<Sentence>> = claims.filter_map(|claim| self.check(claim)).collect();
        let is_sound = self.faults.len() == faults_before;
        let untouched = |shown: &Shown| shown.open && self.block(shown.at) == Some(&shown.block);
        match (edit.op.as_str(), block, aimed) {
            ("rewrite", Some(id), _) if target.is_some_and(|(shown, _)| untouched(shown)) => {
                self.faults.extend(loss.cloned());
                if is_sound && loss.is_none() {
                    self.rewrite(id, groups.concat())
                } else {
                    Vec::new()
                }
            }
            // One side alone would let the last writer win.
            ("dispute" | "supersede", ..) if !is_sound => Vec::new(),
            ("dispute", ..) => self.dispute(edit, groups, block, aimed, loss.is_none()),
            ("supersede", _, Some(place)) => {
                self.supersede(place, groups.concat(), &edit.claims);
                Vec::new()
            }
            ("add", _, Some(place)) if edit.target.contains('.') => {
                self.continue_after(place, groups.concat());
                Vec::new()
            }
            (op, ..) => {
                let mut sentences = groups.concat();
                if op != "add" {
                    let cited: Vec<&Citation> = self.page.citations().collect();
                    sentences.retain(|sentence| {
                        sentence
                            .citations
                            .iter()
                            .any(|own| !cited.iter().any(|other| other.is_same(own)))
                    });
                }
                self.add(&edit.heading, block, sentences);
                Vec::new()
            }
        }
    }

    fn check(&mut self, claim: &Claim) -> Option<Vec<Sentence>> {
        let checked = match self.checks.unsupported.get(&claim.text) {
            Some(reason) => {
                Err(claim.fault(&format!("does not follow from its passages ({reason})")))
            }
            None => claim.check(self.checks.shown, &self.draft.title, &mut self.warnings),
        };
        let sentences = checked.map_err(|fault| self.faults.push(fault)).ok()?;
        let was_removed = sentences
            .iter()
            .flat_map(|sentence| &sentence.citations)
            .any(|citation| self.removed.contains(&citation.id));
        (!was_removed).then_some(sentences)
    }

    /// The block and position of a sentence with the same words.
    fn locate(&self, sentence: &Sentence) -> Option<(usize, usize)> {
        let words = fold(&sentence.plain()).to_lowercase();
        let is_same = |other: &&Sentence| {
            other.is_cited() && !other.is_persons() && fold(&other.plain()).to_lowercase() == words
        };
        self.page
            .blocks
            .iter()
            .zip(&self.ids)
            .find_map(|(block, id)| Some((*id, block.claims().iter().position(is_same)?)))
    }

    fn position(&self, id: usize) -> Option<usize> {
        self.ids.iter().position(|own| *own == id)
    }

    fn block(&self, id: usize) -> Option<&Block> {
        Some(&self.page.blocks[self.position(id)?])
    }

    fn paragraph(&self, id: usize) -> Option<Vec<Sentence>> {
        match &self.block(id)?.kind {
            Kind::Paragraph(sentences) => Some(sentences.clone()),
            _ => None,
        }
    }

    fn set_paragraph(&mut self, id: usize, sentences: Vec<Sentence>) {
        let Some(at) = self.position(id) else { return };
        if sentences.is_empty() {
            self.page.blocks.remove(at);
            self.ids.remove(at);
        } else {
            self.page.blocks[at].kind = Kind::Paragraph(sentences);
        }
    }

    fn insert(&mut self, at: usize, block: Block) -> usize {
        self.page.blocks.insert(at, block);
        self.new_id(at)
    }

    fn new_id(&mut self, at: usize) -> usize {
        self.next_id += 1;
        self.ids.insert(at, self.next_id);
        self.next_id
    }

    /// A sentence that has enough support already gets no more; the source's page still lists the passage.
    fn support<'c>(
        &mut self,
        (id, at): (usize, usize),
        citations: impl Iterator<Item = &'c Citation>,
    ) {
        let Some(position) = self.position(id) else {
            return;
        };
        let sentence = claims_mut(&mut self.page.blocks[position..=position]).swap_remove(at);
        for citation in citations.filter(|citation| !self.removed.contains(&citation.id)) {
            let sources: BTreeSet<&String> = sentence
                .citations
                .iter()
                .chain([citation])
                .map(|cited| &cited.source)
                .collect();
            if !sentence.cites(citation)
                && sources.len() <= MAX_SOURCES
                && sentence.citations.len() < MAX_CITATIONS
            {
                sentence.citations.push(citation.clone());
            }
        }
    }

    /// The sentences that the page does not have. One that it has becomes support for it.
    fn unsaid(&mut self, sentences: Vec<Sentence>) -> Vec<Sentence> {
        let mut fresh: Vec<Sentence> = Vec::new();
        for sentence in sentences {
            match self.locate(&sentence) {
                Some(place) => self.support(place, sentence.citations.iter()),
                None if fresh.iter().any(|known| known.text == sentence.text) => {}
                None => fresh.push(sentence),
            }
        }
        fresh
    }

    fn add(&mut self, heading: &str, after: Option<usize>, sentences: Vec<Sentence>) {
        let sentences = self.unsaid(sentences);
        if sentences.is_empty() {
            return;
        }
        let key = name_key(heading);
        let is_lead = self.page.blocks.is_empty()
            || key == name_key(&self.draft.title)
            || ["", "lead", "introduction"].contains(&key.as_str());
        let same_section = |id: &usize| {
            is_lead
                || self
                    .position(*id)
                    .and_then(|at| self.page.section_of(at))
                    .is_some_and(|section| name_key(&section) == key)
        };
        let after = after.filter(same_section).and_then(|id| self.position(id));
        let paragraph = Block::paragraph(sentences);
        self.last = Some(match after {
            Some(position) => self.insert(position + 1, paragraph),
            None => {
                let order = self
                    .checks
                    .wiki
                    .schema
                    .page_type(&self.draft.kind)
                    .map_or(&[][..], |kind| &kind.sections);
                // A page whose type has sections may start with one.
                let is_lead = is_lead && !order.iter().any(|section| name_key(section) == key);
                let at = self
                    .page
                    .append(if is_lead { "" } else { heading }, order, paragraph);
                let added = self.page.blocks.len() - self.ids.len();
                (at + 1 - added..=at)
                    .map(|at| self.new_id(at))
                    .last()
                    .unwrap_or_default()
            }
        });
    }

    fn continue_after(&mut self, (id, at): (usize, usize), new: Vec<Sentence>) {
        let new = self.unsaid(new);
        let Some(mut sentences) = self.paragraph(id) else {
            return self.add("", Some(id), new);
        };
        // What superseded a sentence has to stay next to it.
        let at = at
            + 1
            + sentences[at..]
                .iter()
                .take_while(|sentence| sentence.superseded)
                .count();
        let at = at.min(sentences.len());
        sentences.splice(at..at, new);
        self.set_paragraph(id, sentences);
        self.last = Some(id);
    }

    fn rewrite(&mut self, id: usize, sentences: Vec<Sentence>) -> Vec<Sentence> {
        let Some(mut old) = self.paragraph(id) else {
            return Vec::new();
        };
        let theirs: Vec<Sentence> = old
            .extract_if(.., |sentence| sentence.is_persons())
            .collect();
        self.set_paragraph(id, [sentences, theirs].concat());
        self.last = Some(id);
        old
    }

    /// What the finished page lacks of the sentences that an edit took: a citation that it did not declare, or a figure.
    fn loss(&mut self, edit: &Edit, taken: &[Sentence]) -> Option<String> {
        for sentence in taken {
            let text = truncate(&sentence.plain(), 120);
            for citation in &sentence.citations {
                if self.page.own_citations().any(|kept| kept.is_same(citation)) {
                    continue;
                }
                if !self
                    .checks
                    .shown
                    .number_of(citation)
                    .is_some_and(|number| edit.drop.contains(&number))
                {
                    return Some(format!(
                        "A rewrite left out a passage of “{text}” without listing it in drop."
                    ));
                }
                self.warnings.warn(format!(
                    "{} no longer cites “{}”",
                    self.draft.title,
                    truncate(&citation.quote, 120)
                ));
            }
            if let Verdict::Absent(figure) =
                numbers::check(&sentence.plain(), &self.prose(), &self.origins())
            {
                return Some(format!(
                    "A rewrite lost the figure {figure} of “{text}”. Keep it, or use dispute or supersede."
                ));
            }
        }
        None
    }

    fn prose(&self) -> String {
        let sentences = self.page.own_claims();
        sentences
            .map(Sentence::plain)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The sources' dates, as the sides of disputes give them.
    fn origins(&self) -> String {
        self.page
            .disputes()
            .iter()
            .flat_map(|dispute| dispute.origins())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn rests_on_page(&self, text: &str) -> bool {
        !matches!(
            numbers::check(text, &self.prose(), &self.draft.title),
            Verdict::Absent(_)
        )
    }
}
