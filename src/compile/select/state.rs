//! Where a file stands, from its text and the wiki's records alone.

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_formats::Source;
use catena_notes::error::{Error, ErrorCode};
use catena_notes::hash::PassageId;
use catena_notes::message;
use catena_notes::message::Message;
use catena_page::record::{Record, RecordStatus};
use catena_page::source_file::Standing;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::words_hash;
use catena_store::wiki::rereading::is_current;

use super::status::SourceState;

/// A source's state, and the record that it has or repeats. Moves must have been followed.
pub fn classify(wiki: &Wiki, source: &Source) -> (SourceState, Option<Rc<Record>>) {
    if let Some(record) = wiki.catalog.record_of(&source.path) {
        let state = match record.status {
            RecordStatus::Retracted => SourceState::Retracted,
            _ if !wiki.may_send(source) => SourceState::Held,
            _ if !is_current(record, source) => SourceState::Changed,
            RecordStatus::Compiled | RecordStatus::Draft if has_released(wiki, record, source) => {
                SourceState::Changed
            }
            _ if !wiki.catalog.receipts.behind(record).is_empty() => SourceState::Incomplete,
            RecordStatus::Compiled => SourceState::Compiled,
            RecordStatus::Draft => SourceState::Draft,
            RecordStatus::Partial => SourceState::Partial,
        };
        return (state, Some(Rc::clone(record)));
    }
    // A module's page is named after its folder, so one that moved is a new one.
    if source.code.is_some() {
        return (SourceState::New, None);
    }
    let twins = wiki.catalog.records_with_words(&source.hash);
    if let Some(twin) = twins.min_by_key(|twin| !twin.is_active()) {
        let state = if twin.is_active() {
            SourceState::Duplicate
        } else {
            SourceState::Held
        };
        return (state, Some(Rc::clone(twin)));
    }
    if wiki.schema.covered.contains(&wiki.vault(), &source.path) {
        return (SourceState::Covered, None);
    }
    let ids = source.ids();
    let mut retracted = ids.iter().filter_map(|id| wiki.catalog.retraction_of(*id));
    match retracted.clone().count() * 2 > ids.len() {
        true => (SourceState::Held, retracted.next().cloned()),
        false => (SourceState::New, None),
    }
}

/// Like [`classify`], for a file that could not be read. Emptying a source changes it.
pub fn classify_unread(
    wiki: &Wiki,
    path: &str,
    error: &Error,
) -> (SourceState, Option<Rc<Record>>) {
    let record = wiki.catalog.record_of(path).cloned();
    let state = match &record {
        Some(record) if !record.is_active() => SourceState::Retracted,
        Some(_) if error.code == ErrorCode::EmptySource => SourceState::Changed,
        _ => SourceState::Unreadable,
    };
    (state, record)
}

/// Why a held source waits, and what lets it in. `record` is what [`classify`] gave.
pub fn why_held(record: &Record) -> Message {
    if record.file.standing == Standing::Moved && record.is_active() {
        return message!(
            held_outside,
            "It moved out of the source folder and has changed there. Compile it by name to send its new text."
        );
    }
    message!(
        held_as_retracted,
        "It repeats {source}, which is retracted. Compile it by name to take in only the rest, or delete {page} to let all of it in.",
        source = record.source,
        page = record.page
    )
}

pub fn has_same_words(record: &Record, source: &Source) -> bool {
    words_hash(&record.hash) == words_hash(&source.hash)
}

/// Whether the source still has most of the passages on this record.
pub fn has_most_of(record: &Record, source: &Source) -> bool {
    let ids: BTreeSet<PassageId> = source.ids();
    record.read.intersection(&ids).count() * 2 > record.read.len()
}

/// Whether a passage that was held back may now be read: its retraction is gone, or the person accepted it.
fn has_released(wiki: &Wiki, record: &Record, source: &Source) -> bool {
    let is_free = |id: PassageId| {
        !record.knows(id) && !record.offered.contains_key(&id) && !wiki.catalog.is_retracted(id)
    };
    !record.order.is_empty() && source.passages.iter().any(|passage| is_free(passage.id))
}
