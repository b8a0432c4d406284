//! The record that a source has once its task is done.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::hash::PassageId;
use catena_notes::vault::title;
use catena_page::names::name_key;
use catena_page::record::{Record, RecordStatus};
use catena_page::source_file::{FileVersion, Standing};
use catena_store::model::Model;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::receipts::receipt;
use catena_store::wiki::rereading::order_of;

use super::relinking;
use super::task::SourceTask;

const MAX_WANTED: usize = 12;

/// What planning and writing did with a task's passages.
pub struct Delivery<'a> {
    /// The path of the source's page.
    pub page: &'a str,
    /// By page, the passages that were sent there, cited or not. A page that is missing counts too.
    pub sent: BTreeMap<String, BTreeSet<PassageId>>,
    /// The passages that have to be read again.
    pub unread: &'a BTreeSet<PassageId>,
    /// The subjects that have no page yet.
    pub wanted: &'a [String],
}

/// The record after this task. Call it once the pages are staged.
pub fn record(wiki: &Wiki, task: &SourceTask, model: &Model, delivery: Delivery) -> Record {
    let old = wiki.catalog.records.get(delivery.page);
    let mut record = old.map(|old| (**old).clone()).unwrap_or_default();
    record.page = delivery.page.into();
    record.source.clone_from(&task.path);
    let Some(source) = &task.source else {
        if old.is_none() {
            (record.title, record.hash) = (title(&task.path).into(), "unread-unread".into());
        }
        return retracted(wiki, record);
    };
    // A title or date that a person corrected stays until the source's own changes.
    if record.hash != source.hash {
        (record.title, record.meta) = (source.title.clone(), source.meta.clone());
    }
    let present = source.ids();
    let is_same_file = wiki.is_same_file(&record, source);
    record.hash.clone_from(&source.hash);
    record.file.version = FileVersion::Stamp(source.file.clone());
    if task.confirms {
        record.file.standing = Standing::Confirmed;
    }
    record.reading.clone_from(&source.notes);
    record.order = order_of(source);

    let kept = |id: &PassageId| present.contains(id) && !task.starts_over;
    let fresh = task.fresh.iter().map(|index| source.passages[*index].id);
    record.read.retain(kept);
    record
        .read
        .extend(fresh.filter(|id| !delivery.unread.contains(id)));
    // What a page lost and could not be given again is planned afresh.
    let resent = task
        .resend
        .values()
        .flatten()
        .map(|at| source.passages[*at].id);
    for id in resent.filter(|id| delivery.unread.contains(id)) {
        record.read.remove(&id);
    }
    record.carried.retain(|id| {
        (kept(id) || (is_same_file && !task.starts_over)) && !record.read.contains(id)
    });
    record
        .offered
        .retain(|id, _| present.contains(id) && !record.read.contains(id));
    record.offered.extend(&task.offered);
    record.sent.values_mut().for_each(|ids| ids.retain(kept));
    for (page, ids) in delivery.sent {
        record.sent.entry(page).or_default().extend(ids);
    }
    // The entry of a page that is gone is what says that it is not to be made again.
    record
        .sent
        .retain(|path, ids| !ids.is_empty() || !wiki.vault().contains(path));

    if !task.fresh.is_empty() {
        record.model = model.name();
    }
    record.receipts = receipts(wiki, &record, old.map(|old| &**old));
    let stays_draft = record.status == RecordStatus::Draft && !task.starts_over;
    let is_settled = |id: &PassageId| {
        record.knows(*id) || record.offered.contains_key(id) || wiki.catalog.is_retracted(*id)
    };
    record.status = if stays_draft || (model.is_builtin() && !task.fresh.is_empty()) {
        RecordStatus::Draft
    } else if present.iter().all(is_settled) {
        RecordStatus::Compiled
    } else {
        RecordStatus::Partial
    };
    record.topics.extend(
        task.topic
            .clone()
            .filter(|topic| !record.topics.contains(topic)),
    );
    record.wanted = wanted(wiki, task, &record.wanted, delivery.wanted);
    record
}

/// Stages the pages' side of the record: its receipts, and the links of quotes whose heading or title changed. Call it
/// once the record is staged.
pub fn mark_pages(editor: &mut Editor, task: &SourceTask, record: &Record) {
    let receipts = &editor.catalog.receipts;
    let due = record
        .receipts
        .iter()
        .filter(|(page, receipt)| !receipts.holds(page, receipt));
    let mut paths: BTreeSet<String> = due.map(|(page, _)| page.clone()).collect();
    paths.extend(
        receipts
            .pages_of(&task.path)
            .filter(|page| !record.receipts.contains_key(*page))
            .cloned(),
    );
    let edited = task
        .source
        .as_ref()
        .zip(task.old.as_ref())
        .filter(|(source, old)| source.hash != old.hash);
    if edited.is_some() {
        paths.extend(task.citing(editor));
    }
    for path in paths {
        let Some(mut page) = editor.page(&path) else {
            continue;
        };
        if let Some((source, old)) = edited {
            relinking::follow(editor, old, source, &mut page);
        }
        match record.receipts.get(&path) {
            Some(receipt) if editor.catalog.receipts.holds(&path, receipt) => {}
            Some(receipt) => page.take_in(&task.path, receipt),
            None => page.forget_source(&task.path),
        }
        editor.put_page(&path, &page);
    }
}

/// A receipt for each page that cites what it was sent, or is missing. A page that gained nothing has nothing to lose.
fn receipts(wiki: &Wiki, record: &Record, old: Option<&Record>) -> BTreeMap<String, String> {
    let mut receipts = BTreeMap::new();
    for (page, ids) in record.sent.iter().filter(|(_, ids)| !ids.is_empty()) {
        let has_gained = |text: String| ids.iter().any(|id| text.contains(id.as_str()));
        let is_as_before =
            |old: &&Record| old.sent.get(page) == Some(ids) && old.model == record.model;
        let before = old.filter(is_as_before).map(|old| old.receipts.get(page));
        if before == Some(None) || !wiki.text(page).is_none_or(has_gained) {
            continue;
        }
        receipts.insert(
            page.clone(),
            before
                .flatten()
                .cloned()
                .unwrap_or_else(|| receipt(record, page, ids)),
        );
    }
    receipts
}

/// It keeps the hashes of its passages, by which they are known in another file, and the pages that are missing.
fn retracted(wiki: &Wiki, mut record: Record) -> Record {
    let placed = record.order.iter().copied();
    let mut passages: BTreeSet<PassageId> = record.passages().chain(placed).collect();
    // Code repeats itself, and a module that moved comes back under another name.
    if crate::code::is_copy(wiki, &record.source) {
        passages.clear();
    }
    record.sent.retain(|path, _| !wiki.vault().contains(path));
    record.sent.values_mut().for_each(BTreeSet::clear);
    Record {
        status: RecordStatus::Retracted,
        wanted: Vec::new(),
        reading: Vec::new(),
        read: passages,
        carried: BTreeSet::new(),
        offered: BTreeMap::new(),
        order: Vec::new(),
        receipts: BTreeMap::new(),
        ..record
    }
}

/// The subjects without a page that the source still mentions.
fn wanted(wiki: &Wiki, task: &SourceTask, old: &[String], new: &[String]) -> Vec<String> {
    let passages = task.source.iter().flat_map(|source| &source.passages);
    let text = name_key(
        &passages
            .map(|passage| passage.text.as_str())
            .collect::<Vec<_>>()
            .join(" "),
    );
    let is_kept = |name: &&String| {
        !task.starts_over && (!task.has_new_words() || text.contains(&name_key(name)))
    };
    let new = new
        .iter()
        .map(|name| name.chars().take(100).collect::<String>());
    let mut names: Vec<String> = old.iter().filter(is_kept).cloned().chain(new).collect();
    let mut seen = BTreeSet::from([String::new()]);
    names.retain(|name| {
        wiki.catalog.with_key(&name_key(name)).is_empty() && seen.insert(name_key(name))
    });
    names.truncate(MAX_WANTED);
    names
}
