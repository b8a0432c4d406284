//! A changed passage is new. But where it stands in the place of one that the person removed or overruled, it waits for
//! them: only they know whether it mends what they objected to.

use std::collections::{BTreeMap, BTreeSet};

use catena_formats::Source;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::hash::PassageId;
use catena_notes::message;
use catena_page::record::Record;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, provenance};

/// Where more passages than this could stand in a removed one's place, the source was rewritten, and all of it is new.
const MAX_CANDIDATES: usize = 8;

/// By new passage, the removed or overruled one that it replaces. `fresh` has the positions of the new ones.
pub(super) fn find(
    wiki: &Wiki,
    record: &Record,
    source: &Source,
    fresh: &[usize],
) -> BTreeMap<PassageId, PassageId> {
    let present = source.ids();
    let mut vanished: BTreeSet<PassageId> = record
        .passages()
        .filter(|id| !present.contains(id))
        .collect();
    if vanished.is_empty() || fresh.is_empty() || source.code.is_some() {
        return BTreeMap::new();
    }
    let removed = wiki.removed_passages(&record.source);
    let is_overruled = |id: &PassageId| {
        wiki.catalog
            .rulings
            .values()
            .flatten()
            .any(|ruling| ruling.lost.contains(id))
    };
    vanished
        .retain(|id| removed.contains(id) || is_overruled(id) || record.offered.contains_key(id));
    let mut offers = BTreeMap::new();
    for old in vanished {
        let candidates = in_place_of(old, &record.order, source, fresh);
        if candidates.len() <= MAX_CANDIDATES {
            offers.extend(
                candidates
                    .into_iter()
                    .map(|at| (source.passages[at].id, old)),
            );
        }
    }
    offers
}

/// The new passages that can stand where `old` stood, between the nearest passages that stayed. Format 1 kept no order,
/// so there any of them can.
fn in_place_of(
    old: PassageId,
    order: &[PassageId],
    source: &Source,
    fresh: &[usize],
) -> Vec<usize> {
    let Some(at) = order.iter().position(|id| *id == old) else {
        return fresh.to_vec();
    };
    let now: BTreeMap<PassageId, usize> = source
        .passages
        .iter()
        .map(|passage| passage.id)
        .zip(0..)
        .collect();
    let before = order[..at].iter().rposition(|id| now.contains_key(id));
    let after = (at..order.len()).find(|next| now.contains_key(&order[*next]));
    let start = before.map_or(0, |before| now[&order[before]] + 1);
    let end = after.map_or(source.passages.len(), |after| now[&order[after]]);
    let between: Vec<usize> = fresh
        .iter()
        .copied()
        .filter(|at| (start..end).contains(at))
        .collect();
    // Passages that were added or taken out beside it may have shifted it by their number.
    let first = before.map_or(0, |before| before + 1);
    let (offset, replaced) = (at - first, after.unwrap_or(order.len()) - first);
    let earliest = offset.saturating_sub(replaced.saturating_sub(between.len()));
    let latest = offset + between.len().saturating_sub(replaced);
    between
        .into_iter()
        .take(latest + 1)
        .skip(earliest)
        .collect()
}

/// Whether `id` names an offer on this source's page.
pub fn is_offer(wiki: &Wiki, page: &str, id: &str) -> bool {
    let record = wiki.catalog.records.get(page);
    record
        .zip(PassageId::parse(id))
        .is_some_and(|(record, id)| record.offered.contains_key(&id))
}

/// Stages the person's answer to an offer. The next compile reads an accepted passage; a declined one stays out.
pub fn answer(editor: &mut Editor, page: &str, id: &str, accepts: bool) -> Result<()> {
    let found = editor
        .catalog
        .records
        .get(page)
        .cloned()
        .zip(PassageId::parse(id));
    let Some((record, passage)) = found.filter(|_| is_offer(editor, page, id)) else {
        let message = message!(
            offer_gone,
            "{page} no longer offers that passage. Look at the status again.",
            page
        );
        return Err(Error::new(ErrorCode::NotFound, message));
    };
    if let Some(mut own) = editor.page(page).filter(|_| !accepts) {
        own.keep_out(passage);
        editor.put_page(page, &own);
    }
    provenance::update_record(editor, &record.source, &|record| {
        record.offered.remove(&passage);
        if !accepts {
            record.read.insert(passage);
        }
    });
    Ok(())
}
