//! Puts the words of sources that are not notes, such as PDFs, into the index. Reading them is slow, so no refresh does
//! it: the operations that search do. Their words stay, in the cache too, until the file changes.

use std::collections::BTreeSet;

use catena_formats::Block;
use catena_formats::format::Format;
use catena_notes::error::{ErrorCode, Result};
use catena_notes::markdown::MAX_NOTE_BYTES;
use catena_notes::vault::{PAGE_BREAK, Vault, is_note};
use catena_store::host::{Host, NoRequest, Progress, Step};
use catena_store::session::{Session, refresh};
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

use crate::select::known_sources;

/// For a host that watches the vault, whose searches do not wait for this.
pub async fn index_documents(
    session: &Session,
    host: &dyn Host,
    _request: NoRequest,
) -> Result<()> {
    refresh::unless_watched(session, host).await?;
    catch_up(session, host).await
}

/// Takes a vault that is fresh. A folder without a wiki has no sources, and is left without a trace.
pub async fn catch_up(session: &Session, host: &dyn Host) -> Result<()> {
    let is_any_due = {
        let vault = session.vault.borrow();
        vault.paths().any(|path| is_due(&vault, path))
    };
    if !is_any_due {
        return Ok(());
    }
    // A schema that cannot be read stops no search.
    let Ok(wiki) = Wiki::as_refreshed(session, host).await else {
        return Ok(());
    };
    if wiki.is_declared() || session.freshness.keeps_cache.get() {
        index(session, host, &known_sources(&wiki)).await?;
    }
    Ok(())
}

/// Only those that the wiki rests on, for an operation that looks for passages to cite.
pub async fn index_compiled(wiki: &Wiki<'_>, host: &dyn Host) -> Result<()> {
    let sources = wiki.catalog.records.values().map(|record| &record.source);
    let documents = sources.filter(|path| !is_note(path)).cloned().collect();
    index(wiki.session, host, &documents).await
}

pub async fn index(session: &Session, host: &dyn Host, sources: &BTreeSet<String>) -> Result<()> {
    let due: Vec<&String> = sources
        .iter()
        .filter(|path| is_due(&session.vault.borrow(), path))
        .collect();
    for (done, path) in due.iter().enumerate() {
        let message = "Indexing sources".into();
        host.progress(&Progress {
            step: Step::Index,
            path: None,
            message,
            done,
            total: due.len(),
        });
        host.checkpoint().await?;
        let stat = session.vault.borrow().stat(path);
        let words = match Sources::new(session, host).document(path).await {
            Ok(document) => words(&document.blocks),
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            // It may be there next time.
            Err(error) if error.code == ErrorCode::Io => continue,
            // The status tells why. Here it is found by its name.
            Err(_) => String::new(),
        };
        session.vault.borrow_mut().describe(path, stat, words);
    }
    if !due.is_empty() {
        refresh::keep(session, host).await;
    }
    Ok(())
}

fn is_due(vault: &Vault, path: &str) -> bool {
    !is_note(path)
        && vault.contains(path)
        && vault.note(path).is_none()
        && Format::of(path).is_ok_and(|format| format != Format::Image)
}

/// A paragraph for each block, under its headings, with a break before each page.
fn words(blocks: &[Block]) -> String {
    let (mut text, mut page, mut headings) = (String::new(), 0, "");
    for Block {
        text: block, place, ..
    } in blocks
    {
        let here = place.page_number().unwrap_or(page).max(page);
        text.extend((page..here).map(|_| PAGE_BREAK));
        page = here;
        if std::mem::replace(&mut headings, &place.headings) != place.headings {
            text.extend([headings.rsplit(" > ").next().unwrap_or_default(), "\n\n"]);
        }
        text.extend([&block.replace(PAGE_BREAK, " "), "\n\n"]);
    }
    text.truncate(text.floor_char_boundary(MAX_NOTE_BYTES));
    text
}
