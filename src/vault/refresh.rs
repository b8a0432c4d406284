//! Keeps the vault in step with the files, by their size and time. One bad note never ends a refresh.

use std::cell::Cell;

use futures_util::lock::Mutex;

use super::is_text;
use crate::error::{ErrorCode, Result};
use crate::host::{FileStat, Host, Progress, Step};
use crate::markdown::{self, MAX_NOTE_BYTES};
use crate::session::Session;

const BATCH_FILES: usize = 128;
const BATCH_BYTES: f64 = 1_000_000.0;

#[derive(Default)]
pub struct Freshness {
    /// Held for one step at a time, so that overlapping refreshes share the work and a paused one blocks nobody.
    turn: Mutex<()>,
    /// The vault's count of edits when it last matched the files.
    matched: Cell<Option<u64>>,
}

/// Tells whether a writing operation has touched the vault since a refresh began, which makes what it read stale.
struct Watch<'a> {
    session: &'a Session,
    edits: u64,
}

impl<'a> Watch<'a> {
    fn new(session: &'a Session) -> Self {
        Self { session, edits: session.vault.borrow().edits() }
    }

    fn is_overtaken(&self) -> bool {
        self.session.staged.get() || self.session.vault.borrow().edits() != self.edits
    }
}

pub async fn everything(session: &Session, host: &dyn Host) -> Result<()> {
    let freshness = &session.freshness;
    while !session.staged.get() {
        let turn = freshness.turn.lock().await;
        let watch = Watch::new(session);
        let mut listed = host.list().await?;
        if watch.is_overtaken() {
            continue;
        }
        listed.sort_unstable_by(|left, right| left.path.cmp(&right.path));
        {
            let mut vault = session.vault.borrow_mut();
            let mut present = listed.iter().map(|stat| stat.path.as_str()).peekable();
            let is_gone = |path: &&str| {
                while present.next_if(|listed| listed < path).is_some() {}
                present.peek() != Some(path)
            };
            let gone: Vec<String> = vault.paths().filter(is_gone).map(String::from).collect();
            gone.iter().for_each(|path| vault.forget(path));
            listed.retain(|stat| !vault.is_current(stat));
        }
        drop(turn);
        read_all(&watch, host, &listed).await?;
        if !watch.is_overtaken() {
            freshness.matched.set(Some(watch.edits));
            break;
        }
    }
    Ok(())
}

async fn read_all(watch: &Watch<'_>, host: &dyn Host, stale: &[FileStat]) -> Result<()> {
    let mut done = 0;
    while done < stale.len() && !watch.is_overtaken() {
        if done > 0 {
            let message = "Indexing notes".into();
            host.progress(&Progress { step: Step::Index, path: None, message, done, total: stale.len() });
            host.checkpoint().await?;
        }
        let mut bytes = 0.0;
        let fits = |stat: &&FileStat| {
            let has_room = bytes < BATCH_BYTES;
            bytes += if is_text(&stat.path) { stat.size } else { 0.0 };
            has_room
        };
        let count = stale[done..].iter().take(BATCH_FILES).take_while(fits).count();
        read_batch(watch, host, &stale[done..done + count]).await?;
        done += count;
    }
    Ok(())
}

async fn read_batch(watch: &Watch<'_>, host: &dyn Host, batch: &[FileStat]) -> Result<()> {
    let session = watch.session;
    let _turn = session.freshness.turn.lock().await;
    let batch: Vec<&FileStat> = batch.iter().filter(|stat| !session.vault.borrow().is_current(stat)).collect();
    let is_read = |stat: &FileStat| is_text(&stat.path) && stat.size <= MAX_NOTE_BYTES as f64;
    let paths: Vec<String> = batch.iter().filter(|stat| is_read(stat)).map(|stat| stat.path.clone()).collect();
    let mut contents = read_each(host, &paths).await?.into_iter();
    if watch.is_overtaken() {
        return Ok(());
    }
    let mut vault = session.vault.borrow_mut();
    for stat in batch {
        if !is_read(stat) {
            let why = "The note is larger than 16 MB, so it was not read. Split it into smaller notes.";
            vault.store(stat, is_text(&stat.path).then(|| Err(why.into())), false);
            continue;
        }
        match contents.next() {
            Some(Ok(Some(bytes))) => vault.store(stat, Some(into_text(bytes)), false),
            Some(Ok(None)) | None => vault.forget(&stat.path),
            // Permissions and cloud placeholders change without a new stat, so the next refresh tries again.
            Some(Err(error)) => vault.store(stat, Some(Err(error.message)), true),
        }
    }
    Ok(())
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
        contents.push(host.read(std::slice::from_ref(path)).await.map(|mut one| one.pop().flatten()));
    }
    Ok(contents)
}

/// Plain UTF-8 keeps its buffer.
fn into_text(bytes: Vec<u8>) -> std::result::Result<String, String> {
    match markdown::decode(&bytes).map_err(|error| error.message)? {
        std::borrow::Cow::Borrowed(text) if text.len() == bytes.len() => {}
        text => return Ok(text.into_owned()),
    }
    String::from_utf8(bytes).map_err(|error| error.to_string())
}
