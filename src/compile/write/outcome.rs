//! Steps 5 and 6: links a source's drafts and stages them, with its record and its log entry.

use std::collections::{BTreeMap, BTreeSet};

use crate::select::record::{Delivery, mark_pages, record};
use catena_notes::hash::PassageId;
use catena_notes::markdown::escape::escape;
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::message::Message;
use catena_page::Page;
use catena_page::record::{Record, RecordStatus};
use catena_page::schema::OVERVIEW;
use catena_store::model::Model;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, index, linker, provenance};

use super::draft::Draft;
use crate::evidence::check::Warnings;
use crate::evidence::quote::Quote;
use crate::report::{SourceOutcome, SourceReport};
use crate::select::task::SourceTask;

pub struct SourceChanges {
    pub drafts: Vec<Draft>,
    pub source_page: Draft,
    /// Passages that have to be read again.
    pub unread: BTreeSet<PassageId>,
    pub warnings: Warnings,
    /// By page that is missing, the passages that it would have got.
    pub missed: BTreeMap<String, BTreeSet<PassageId>>,
    /// Quotes for the overview, if that needs writing again.
    pub for_overview: Option<Vec<Quote>>,
}

impl SourceChanges {
    /// Whether it can still be staged. A person's edits can be merged; a page that is gone, or another operation's
    /// work on the same pages, calls for a new plan.
    pub fn fits(&self, wiki: &Wiki, task: &SourceTask, another_ran: bool) -> bool {
        let page_fits = |draft: &Draft| match (wiki.text(&draft.path), &draft.base) {
            (now, base) if now == *base => true,
            (Some(now), Some(_)) => {
                !another_ran && wiki.parse_page(&draft.path, &now).read_only.is_none()
            }
            _ => false,
        };
        let is_active = |source: &String| {
            *source == task.path
                || wiki
                    .catalog
                    .record_of(source)
                    .is_none_or(|record| record.is_active())
        };
        let mut cited = self.drafts.iter().flat_map(Draft::new_citations);
        let is_first = task.old.is_some() || wiki.catalog.record_of(&task.path).is_none();
        is_first
            && self.drafts.iter().chain([&self.source_page]).all(page_fits)
            && cited.all(|citation| is_active(&citation.source))
    }

    pub fn stage(&self, editor: &mut Editor, task: &SourceTask, model: &Model) -> SourceReport {
        let changed: Vec<(&Draft, Page)> = self
            .drafts
            .iter()
            .filter(|draft| draft.is_changed())
            .map(|draft| (draft, merged(editor, draft)))
            .collect();
        // New pages have to exist before others can link to them.
        for (draft, page) in changed.iter().filter(|(draft, _)| draft.base.is_none()) {
            editor.put_page(&draft.path, page);
        }
        let mut emptied = Vec::new();
        for (draft, mut page) in changed {
            if page.blocks != draft.original.blocks {
                linker::link(&mut page, &draft.path, &editor.catalog, &editor.vault());
            }
            let is_empty = !page.has_own_text() && draft.original.has_own_text();
            if is_empty && draft.kind != OVERVIEW && !page.has_personal_touch() {
                emptied.push(&draft.path);
            }
            editor.put_page(&draft.path, &page);
        }
        for draft in &self.drafts {
            crate::retract::answers::follow(editor, &draft.path, &draft.original, &draft.page);
        }
        self.credit_other_sources(editor, task);

        let mut page = merged(editor, &self.source_page);
        let old = editor.catalog.records.get(&self.source_page.path).cloned();
        let record = self.record(editor, task, model);
        linker::link(&mut page, &record.page, &editor.catalog, &editor.vault());
        record.write(old.as_deref(), &mut page, &editor.vault());
        editor.put_page(&record.page, &page);
        mark_pages(editor, task, &record);
        for path in emptied {
            if !is_linked_by_a_person(editor, path) {
                editor.delete_page(path);
            }
        }

        if task.source.is_none() {
            crate::retract::finish(editor, task, &record.page);
        }

        let status = match record.status {
            RecordStatus::Compiled => SourceOutcome::Compiled,
            RecordStatus::Draft => SourceOutcome::Draft,
            RecordStatus::Partial => SourceOutcome::Partial,
            RecordStatus::Retracted => SourceOutcome::Retracted,
        };
        let details = self.log_details(editor, task, model, &record);
        editor.log(
            if task.source.is_some() {
                "ingest"
            } else {
                "retract"
            },
            task.title(),
            &details,
        );
        SourceReport {
            page: Some(record.page),
            warnings: record
                .reading
                .into_iter()
                .map(Message::from)
                .chain(self.warnings.warnings.clone())
                .collect(),
            ..SourceReport::new(&task.path, status)
        }
    }

    fn record(&self, wiki: &Wiki, task: &SourceTask, model: &Model) -> Record {
        let mut sent = self.missed.clone();
        for draft in self.drafts.iter().filter(|draft| draft.kind != OVERVIEW) {
            let cited = draft
                .new_citations()
                .into_iter()
                .filter(|citation| citation.source == task.path);
            let ids = cited
                .map(|citation| citation.id)
                .chain(draft.sent.iter().copied());
            sent.insert(draft.path.clone(), ids.collect());
        }
        let delivery = Delivery {
            page: &self.source_page.path,
            sent,
            unread: &self.unread,
            wanted: &self.warnings.wanted,
        };
        record(wiki, task, model, delivery)
    }

    /// A page that now cites another source's passages joins that source's list.
    fn credit_other_sources(&self, editor: &mut Editor, task: &SourceTask) {
        let mut credits: BTreeMap<&str, Vec<(&String, PassageId)>> = BTreeMap::new();
        for draft in self.drafts.iter().filter(|draft| draft.kind != OVERVIEW) {
            for citation in draft
                .new_citations()
                .into_iter()
                .filter(|citation| citation.source != task.path)
            {
                credits
                    .entry(&citation.source)
                    .or_default()
                    .push((&draft.path, citation.id));
            }
        }
        for (source, credits) in credits {
            provenance::update_record(editor, source, &|record| {
                for (path, id) in &credits {
                    record.sent.entry((*path).clone()).or_default().insert(*id);
                }
            });
        }
    }

    /// Names, not links: the log outlives the pages that it speaks of.
    fn log_details(
        &self,
        wiki: &Wiki,
        task: &SourceTask,
        model: &Model,
        record: &Record,
    ) -> Vec<String> {
        let mut lines = vec![format!(
            "Source: {} ({})",
            escape(&task.path),
            record.status.name()
        )];

        for (label, existed, exists) in [
            ("Created", false, true),
            ("Updated", true, true),
            ("Removed", true, false),
        ] {
            let is_such = |draft: &&Draft| {
                draft.is_changed()
                    && draft.base.is_some() == existed
                    && wiki.vault().contains(&draft.path) == exists
            };
            let titles: Vec<&str> = self
                .drafts
                .iter()
                .filter(is_such)
                .map(|draft| draft.title.as_str())
                .collect();
            lines.extend(
                (!titles.is_empty()).then(|| format!("{label}: {}", escape(&titles.join(", ")))),
            );
        }
        lines.extend((model.usage().calls > 0).then(|| model.log_line()));
        lines
    }
}

/// The draft's page, on top of whatever a person has done to the file since it was read.
fn merged(wiki: &Wiki, draft: &Draft) -> Page {
    match wiki
        .text(&draft.path)
        .filter(|now| Some(now) != draft.base.as_ref())
    {
        Some(now) => {
            let mut page = wiki.parse_page(&draft.path, &now);
            page.replay(&draft.original, &draft.page);
            page
        }
        None => draft.page.clone(),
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
    vault.backlinks(path).into_iter().filter(|from| !is_map(from)).any(|from| {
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
