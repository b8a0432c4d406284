//! Keeps the vault in step with the files, by their size and time. One bad note never ends a refresh.

use std::cell::Cell;

use catena_notes::charset;
use catena_notes::error::{ErrorCode, Result};
use catena_notes::markdown::MAX_NOTE_BYTES;
use catena_notes::vault::{expect_bytes, is_note};
use futures_util::lock::Mutex;

use super::{cache, memos};
use crate::host::{FileStat, Host, Progress, Step};
use crate::session::Session;

const BATCH_FILES: usize = 100;
const BATCH_BYTES: f64 = 1_000_000.0;
/// Less than this is read again faster than a cache is written.
const WORTH_CACHING_BYTES: usize = 128 << 10;

#[derive(Default)]
pub struct Freshness {
    /// Lint is looking, and starts no cache in the folder.
    pub leaves_no_trace: Cell<bool>,
    /// Held for one step at a time, so that overlapping refreshes share the work and a paused one blocks nobody.
    turn: Mutex<()>,
    /// The vault's count of edits when it last matched the files.
    matched: Cell<Option<u64>>,
    looked_for_cache: Cell<bool>,
    /// The cache holds text that has been deleted or retracted, which must not linger there.
    cache_holds_deleted: Cell<bool>,
    /// Without this, only a vault that has a wiki gets a cache: a plain folder is left as it was.
    pub keeps_cache: Cell<bool>,
    /// The host reports every change.
    pub watched: Cell<bool>,
    /// A cache was found or has been written, so memos are kept beside it.
    has_cache: Cell<bool>,
    /// The least change that is saved, in bytes, in place of [`WORTH_CACHING_BYTES`].
    pub worth_caching: Cell<Option<usize>>,
}

impl Freshness {
    pub(super) fn has_cache(&self) -> bool {
        self.has_cache.get()
    }

    fn least_change(&self) -> usize {
        self.worth_caching.get().unwrap_or(WORTH_CACHING_BYTES)
    }
}

/// Tells whether a writing operation has touched the vault since a refresh began, which makes what it read stale.
struct Watch<'a> {
    session: &'a Session,
    edits: u64,
}

impl<'a> Watch<'a> {
    fn new(session: &'a Session) -> Self {
        Self {
            session,
            edits: session.vault.borrow().edits(),
        }
    }

    fn is_overtaken(&self) -> bool {
        self.session.staged.get() || self.session.vault.borrow().edits() != self.edits
    }
}

pub async fn everything(session: &Session, host: &dyn Host) -> Result<()> {
    let freshness = &session.freshness;
    while !session.staged.get() {
        let turn = freshness.turn.lock().await;
        let is_from_cache =
            !freshness.looked_for_cache.replace(true) && load_cache(session, host).await;
        let watch = Watch::new(session);
        let listed = host.list().await?;
        if watch.is_overtaken() {
            continue;
        }
        let (listed, gone) = session.vault.borrow().compare(listed);
        {
            let mut vault = session.vault.borrow_mut();
            if is_from_cache && gone.iter().any(|path| vault.note(path).is_some()) {
                freshness.cache_holds_deleted.set(true);
            }
            gone.iter().for_each(|path| vault.forget(path));
            if vault.weights().0 == 0 {
                let read = listed.iter().filter(|stat| is_read(stat));
                expect_bytes(read.map(|stat| stat.size).sum::<f64>() as usize);
            }
        }
        drop(turn);
        read_all(&watch, host, listed).await?;
        if !watch.is_overtaken() {
            freshness.matched.set(Some(watch.edits));
            save_cache(&watch, host).await;
            return Ok(());
        }
    }
    freshness.matched.set(None);
    Ok(())
}

/// Deletes the cache and reads every note again, so that no trace is left of text that is gone.
pub async fn start_over(session: &Session, host: &dyn Host) -> Result<()> {
    let turn = session.freshness.turn.lock().await;
    cache::clear(host).await?;
    session.vault.borrow_mut().clear();
    session.memos.clear();
    session.catalog.take();
    drop(turn);
    everything(session, host).await
}

/// Saves the cache now, and the memos after this operation, so that neither keeps the earlier text of a note.
pub async fn drop_earlier_text(session: &Session, host: &dyn Host) {
    if session.freshness.has_cache() {
        session.freshness.cache_holds_deleted.set(true);
        keep(session, host).await;
        session.memos.make_due();
    }
}

/// Skips the listing where the host reports changes and nothing else has touched the vault.
pub async fn unless_watched(session: &Session, host: &dyn Host) -> Result<()> {
    if session.freshness.watched.get() && has_matched(session) {
        Ok(())
    } else {
        everything(session, host).await
    }
}

/// Takes in the changes that a host saw, without listing the files.
pub async fn changes(
    session: &Session,
    host: &dyn Host,
    changed: Vec<FileStat>,
    removed: &[String],
) -> Result<()> {
    let watch = Watch::new(session);
    if has_matched(session) && !watch.is_overtaken() {
        removed
            .iter()
            .for_each(|path| session.vault.borrow_mut().forget(path));
        let outcome = read_all(&watch, host, changed).await;
        if outcome.is_ok() && !watch.is_overtaken() {
            save_cache(&watch, host).await;
            return Ok(());
        }
    }
    session.freshness.matched.set(None);
    everything(session, host).await
}

/// Saves the cache if that is due, after a change that no refresh made.
pub async fn keep(session: &Session, host: &dyn Host) {
    save_cache(&Watch::new(session), host).await;
}

/// Saves the memos that an operation has made, once the next start would notice their lack.
pub async fn keep_memos(session: &Session, host: &dyn Host) {
    let freshness = &session.freshness;
    if !freshness.has_cache() || session.writing.get() {
        return;
    }
    let _turn = freshness.turn.lock().await;
    let weight = session.vault.borrow().weights().0;
    if !session.writing.get() {
        memos::save(
            session,
            host,
            (freshness.least_change() / 4).max(weight / 200).max(1),
        )
        .await;
    }
}

fn has_matched(session: &Session) -> bool {
    session.freshness.matched.get() == Some(session.vault.borrow().edits())
}

async fn load_cache(session: &Session, host: &dyn Host) -> bool {
    let Some(cached) = cache::load(host).await else {
        return false;
    };
    let mut vault = session.vault.borrow_mut();
    let is_untouched = vault.generation() == 0 && !session.staged.get();
    if is_untouched {
        vault.replace(cached);
        session.freshness.keeps_cache.set(true);
        session.freshness.has_cache.set(true);
    }
    is_untouched
}

/// Saves once a fiftieth of the vault has changed, so that the cost of saving stays in proportion to the changes.
async fn save_cache(watch: &Watch<'_>, host: &dyn Host) {
    let (session, freshness) = (watch.session, &watch.session.freshness);
    let _turn = freshness.turn.lock().await;
    let is_due = {
        let vault = session.vault.borrow();
        let has_wiki = || {
            vault.contains(catena_page::layout::ROOT_SCHEMA)
                || vault.contains(&format!(
                    "{}/schema.md",
                    session.settings.borrow().wiki_folder.trim_matches('/')
                ))
        };
        let (weight, uncached) = vault.weights();
        let is_behind = uncached >= freshness.least_change().max(weight / 50);
        (is_behind || freshness.cache_holds_deleted.get())
            && (freshness.keeps_cache.get() || (has_wiki() && !freshness.leaves_no_trace.get()))
    };
    // A full or read-only disk costs only the next start's speed, and is not tried again at every search.
    if is_due && !watch.is_overtaken() && cache::save(session, host).await != Ok(false) {
        session.vault.borrow_mut().mark_cached();
        freshness.has_cache.set(true);
        if freshness.cache_holds_deleted.replace(false) {
            memos::load_all(session, host).await;
        }
    }
}

async fn read_all(watch: &Watch<'_>, host: &dyn Host, mut stale: Vec<FileStat>) -> Result<()> {
    let total = stale.len();
    // Taken from the end, so that the list gives its memory back as the index grows.
    stale.reverse();
    while !stale.is_empty() && !watch.is_overtaken() {
        if stale.len() < total {
            let (message, done) = ("Indexing notes".into(), total - stale.len());
            host.progress(&Progress {
                step: Step::Index,
                path: None,
                message,
                done,
                total,
            });
            host.checkpoint().await?;
        }
        let (mut batch, mut bytes) = (Vec::new(), 0.0);
        while let Some(stat) = stale.pop_if(|_| batch.len() < BATCH_FILES && bytes < BATCH_BYTES) {
            bytes += if is_note(&stat.path) { stat.size } else { 0.0 };
            batch.push(stat);
        }
        stale.shrink_to(2 * stale.len());
        read_batch(watch, host, &batch).await?;
    }
    Ok(())
}

async fn read_batch(watch: &Watch<'_>, host: &dyn Host, batch: &[FileStat]) -> Result<()> {
    let session = watch.session;
    let _turn = session.freshness.turn.lock().await;
    let batch: Vec<&FileStat> = batch
        .iter()
        .filter(|stat| !session.vault.borrow().is_current(stat))
        .collect();
    let paths: Vec<String> = batch
        .iter()
        .filter(|stat| is_read(stat))
        .map(|stat| stat.path.clone())
        .collect();
    let mut contents = read_each(host, &paths).await?.into_iter();
    if watch.is_overtaken() {
        return Ok(());
    }
    let mut vault = session.vault.borrow_mut();
    for stat in batch {
        if !is_read(stat) {
            let why =
                "The note is larger than 16 MB, so it was not read. Split it into smaller notes.";
            vault.store(stat, is_note(&stat.path).then(|| Err(why.into())), false);
            continue;
        }
        match contents.next() {
            Some(Ok(Some(bytes))) => vault.store(stat, Some(into_text(bytes)), false),
            Some(Ok(None)) | None => vault.forget(&stat.path),
            // Permissions and cloud placeholders change without a new stat, so the next refresh tries again.
            Some(Err(error)) => vault.store(stat, Some(Err(error.message.into())), true),
        }
    }
    Ok(())
}

fn is_read(stat: &FileStat) -> bool {
    is_note(&stat.path) && stat.size <= MAX_NOTE_BYTES as f64
}

/// One unreadable file fails a host's whole batch, so a failed batch is read again file by file.
async fn read_each(host: &dyn Host, paths: &[String]) -> Result<Vec<Result<Option<Vec<u8>>>>> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    match host.read(paths).await {
        Ok(contents) => return Ok(contents.into_iter().map(Ok).collect()),
        Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
        Err(_) => {}
    }
    let mut contents = Vec::new();
    for path in paths {
        contents.push(host.read_one(path).await);
    }
    Ok(contents)
}

fn into_text(bytes: Vec<u8>) -> std::result::Result<String, String> {
    charset::into_text(bytes).map_err(|error| format!("The file {}", error.message))
}
