//! What a window changes: its pages, its sources' records and its entries in the log.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::hash::PassageId;
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::message::Message;
use catena_page::Claim;
use catena_page::record::{Record, RecordStatus};
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_store::host::proposal::Proposal;
use catena_store::model::Model;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, index, linker};

use crate::report::{SourceOutcome, SourceReport, Warnings};
use crate::select::record::{Delivery, mark_pages, record};
use crate::select::task::SourceTask;
use crate::write::draft::Draft;
use crate::write::overview::News;
use crate::write::staging;
use crate::{retract, review};

pub struct WindowChanges {
    /// Every page but those of the window's sources.
    pub drafts: Vec<Draft>,
    /// One for each source, with its page at the same position in `source_pages`.
    pub parts: Vec<SourcePart>,
    pub source_pages: Vec<Draft>,
    pub news: News,
}

/// What concerns one source of a window.
#[derive(Default)]
pub struct SourcePart {
    /// The path of its page.
    pub page: String,
    /// Passages that have to be read again.
    pub unread: BTreeSet<PassageId>,
    /// By page that is missing, the passages that were meant for it.
    pub missing: BTreeMap<String, BTreeSet<PassageId>>,
    pub warnings: Warnings,
}

impl WindowChanges {
    /// What a person is shown of a window of one source.
    pub fn proposal(&self, wiki: &Wiki, task: &SourceTask) -> Proposal {
        Proposal {
            source: task.path.clone(),
            title: task.title().into(),
            takeaways: self.source_pages[0]
                .page
                .own_claims()
                .map(Claim::plain)
                .collect(),
            pages: review::page_proposals(&self.drafts, &|citation| {
                review::evidence_in(wiki, task, citation)
            }),
            warnings: self.parts[0].warnings.warnings.clone(),
        }
    }

    /// Takes the declined changes out of a window of one source, and their passages out of its summary.
    pub fn decline(&mut self, declined: &[String]) {
        let refused = review::decline_in(&mut self.drafts, declined);
        retract::restore_orphans(&mut self.drafts);
        review::keep_off(&mut self.source_pages[0], &refused);
    }

    /// Ends the work on the pages, after any review.
    pub fn finish(&mut self, was_reviewed: bool) {
        self.news = News::of(&mut self.drafts);
        self.news.add(News::of(&mut self.source_pages));
        for draft in self
            .drafts
            .iter()
            .filter(|_| !was_reviewed)
            .chain(&self.source_pages)
        {
            draft
                .migration_warnings()
                .into_iter()
                .for_each(|warning| self.parts[0].warnings.warn(warning));
        }
        self.drafts.iter_mut().for_each(Draft::release_if_unchanged);
    }

    /// Whether it can still be staged. If not, its sources need a new plan.
    pub fn fits(&self, wiki: &Wiki, tasks: &[&SourceTask], another_ran: bool) -> bool {
        let is_at_hand = |source: &str| tasks.iter().any(|task| task.path == source);
        let is_first =
            |task: &&SourceTask| task.old.is_some() || wiki.catalog.record_of(&task.path).is_none();
        let mut drafts = self.drafts.iter().chain(&self.source_pages);
        tasks.iter().all(is_first)
            && drafts.all(|draft| {
                !wiki.read_only.contains(&draft.path)
                    && staging::fits(wiki, draft, &is_at_hand, another_ran)
            })
    }

    /// `spent` is the window's line for the log, which goes into its last entry.
    pub fn stage(
        &self,
        editor: &mut Editor,
        tasks: &[&SourceTask],
        model: &Model,
        mut spent: Option<String>,
    ) -> Vec<SourceReport> {
        staging::put_pages(editor, &self.drafts);
        for draft in &self.drafts {
            retract::answers::follow(editor, &draft.path, &draft.original, &draft.page);
        }
        let mut deliveries = staging::deliveries(&self.drafts);
        let mut records = Vec::new();
        for ((task, part), draft) in tasks.iter().zip(&self.parts).zip(&self.source_pages) {
            let mut sent = deliveries.remove(task.path.as_str()).unwrap_or_default();
            sent.extend(part.missing.clone());
            let mut page = staging::merged(editor, draft);
            let old = editor.catalog.records.get(&part.page).cloned();
            let delivery = Delivery {
                page: &part.page,
                sent,
                unread: &part.unread,
                wanted: &part.warnings.wanted,
            };
            let record = record(editor, task, model, delivery);
            linker::link(&mut page, &record.page, &editor.catalog, &editor.vault());
            record.write(old.as_deref(), &mut page, &editor.vault());
            if let Some(source) = &task.source {
                page.set_private(source.is_private);
            }
            editor.put_page(&record.page, &page);
            mark_pages(editor, task, &record);
            records.push(record);
        }
        for (source, pages) in deliveries {
            staging::credit_source(editor, source, &pages);
        }
        staging::unlink_unwritten(editor, &self.drafts);
        staging::unlink_unwritten(editor, &self.source_pages);
        self.delete_emptied(editor);

        let (mut reports, mut logged) = (Vec::new(), BTreeSet::new());
        for (at, ((task, part), record)) in tasks.iter().zip(&self.parts).zip(records).enumerate() {
            if task.source.is_none() {
                retract::finish(editor, task, &record.page);
            }
            let mut details =
                self.log_details(editor, task, &record, tasks.len() == 1, &mut logged);
            details.extend(spent.take_if(|_| at + 1 == tasks.len()));
            editor.log(
                if task.source.is_some() {
                    "ingest"
                } else {
                    "retract"
                },
                task.title(),
                &details,
            );
            reports.push(report(task, part, record));
        }
        reports
    }

    /// Deletes the pages that have lost all of their text, unless a person wrote in them or links to them.
    fn delete_emptied(&self, editor: &mut Editor) {
        for draft in self
            .drafts
            .iter()
            .filter(|draft| ![OVERVIEW, SOURCE].contains(&draft.kind.as_str()))
        {
            if draft.page.has_own_text() || !draft.original.has_own_text() {
                continue;
            }
            let is_empty = editor
                .page(&draft.path)
                .is_some_and(|page| !page.has_own_text() && !page.has_personal_touch());
            if is_empty && !is_linked_by_a_person(editor, &draft.path) {
                editor.delete_page(&draft.path);
            }
        }
    }

    /// Names, not links: the log outlives the pages that it speaks of. `logged` are the pages of the window's earlier
    /// entries, so that only the first creates a page.
    fn log_details(
        &self,
        wiki: &Wiki,
        task: &SourceTask,
        record: &Record,
        is_alone: bool,
        logged: &mut BTreeSet<String>,
    ) -> Vec<String> {
        let mut lines = vec![format!(
            "Source: {} ({})",
            escape(&task.path),
            record.status.name()
        )];
        let is_its = |draft: &&Draft| {
            is_alone
                || record.sent.contains_key(&draft.path)
                || task
                    .old
                    .as_ref()
                    .is_some_and(|old| old.sent.contains_key(&draft.path))
        };
        let changed: Vec<&Draft> = self
            .drafts
            .iter()
            .filter(is_its)
            .filter(|draft| draft.is_changed())
            .collect();
        for (label, existed, exists) in [
            ("Created", false, true),
            ("Updated", true, true),
            ("Removed", true, false),
        ] {
            let such = changed.iter().filter(|draft| {
                (draft.base.is_some() || logged.contains(&draft.path)) == existed
                    && wiki.vault().contains(&draft.path) == exists
            });
            let titles: Vec<&str> = such.map(|draft| draft.title.as_str()).collect();
            if !titles.is_empty() {
                lines.push(format!("{label}: {}", escape(&titles.join(", "))));
            }
        }
        logged.extend(changed.iter().map(|draft| draft.path.clone()));
        lines
    }
}

fn report(task: &SourceTask, part: &SourcePart, record: Record) -> SourceReport {
    let status = match record.status {
        RecordStatus::Compiled => SourceOutcome::Compiled,
        RecordStatus::Draft => SourceOutcome::Draft,
        RecordStatus::Partial => SourceOutcome::Partial,
        RecordStatus::Retracted => SourceOutcome::Retracted,
    };
    let warnings = record
        .reading
        .into_iter()
        .map(Message::from)
        .chain(part.warnings.warnings.clone());
    SourceReport {
        page: Some(record.page),
        warnings: warnings.collect(),
        ..SourceReport::new(&task.path, status)
    }
}

fn is_linked_by_a_person(wiki: &Wiki, path: &str) -> bool {
    let vault = wiki.vault();
    let is_map = |from: &str| {
        wiki.catalog
            .pages
            .get(from)
            .is_some_and(|page| page.kind == crate::code::MAP)
    };
    vault.backlinks(path).into_iter().filter(|from| !is_map(from) && catena_notes::vault::file_name(from) != catena_page::layout::DISMISSED).any(|from| {
        let Some(page) = wiki.page(from).filter(|_| wiki.can_cite(from)) else {
            return !vault.text(from).is_some_and(|text| index::is_index(&text) || catena_notes::generated::is_generated(&text));
        };
        let texts = page.block_texts();
        let theirs = page.blocks.iter().zip(&texts).filter(|(block, _)| block.has_persons_text() && !block.is_ledger());
        let theirs = theirs.flat_map(|(block, text)| match block.is_persons() {
            true => vec![text],
            false => block.claims().into_iter().filter(|claim| claim.is_persons()).map(|claim| &claim.text).collect(),
        });
        let mut all = theirs.flat_map(|text| pieces(text));
        page.read_only.is_some()
            || all
                .any(|(piece, _)| matches!(piece, Piece::Link(link) if vault.resolve(&link.target, from) == Some(path)))
    })
}
