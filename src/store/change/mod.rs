//! Change sets. A change is staged in the vault in memory, where everything that follows can see it, and then lands
//! whole or not at all. A dry run is a change that never lands.

pub mod claims;
mod delta;
pub mod diff;
pub mod history;
mod journal;
mod lock;
mod pending_files;
pub mod report;

use std::collections::BTreeMap;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::{charset, order};
use history::{Entry, Reversal};
use journal::Journal;
use pending_files::Stray;
use report::{Changed, FileChange};
use xxhash_rust::xxh3::xxh3_64;

use crate::host::proposal::ChangeKind;
use crate::host::{Host, NoRequest};
use crate::session::Session;

/// Files are written in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Page,
    /// Undo leaves it alone: the schema, the index, the log.
    Kept,
    /// A source's page, which says that the rest is done.
    Last,
}

#[derive(Clone)]
struct Change {
    before: Option<String>,
    after: Option<String>,
    role: Role,
}

impl Change {
    /// Once a change has landed, it only matters whether its sides differ. A long batch would hold every page twice.
    fn keep_only_hashes(&mut self) {
        for text in [&mut self.before, &mut self.after].into_iter().flatten() {
            *text = text_hash(text);
        }
    }
}

fn text_hash(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

/// One operation's changes. It may commit several times; the history shows them as one.
pub struct ChangeSet<'a> {
    session: &'a Session,
    host: &'a dyn Host,
    dry_run: bool,
    staged: BTreeMap<String, Change>,
    committed: BTreeMap<String, Change>,
    entry: Entry,
    /// What was done to files that are not text.
    written: Vec<FileChange>,
    /// Those that were created, and that no commit has recorded yet.
    unrecorded: Vec<Stray>,
    /// Those to delete once the commit has landed.
    doomed: Vec<Stray>,
}

/// Reverses a commit that was interrupted, if there is one, and deletes the files that it left astray.
pub async fn recover(session: &Session, host: &dyn Host, _request: NoRequest) -> Result<Changed> {
    // A running operation has recovered already, and the journal is its own.
    if session.writing.get()
        || (!Journal::exists(host).await? && pending_files::abandoned(host).await?.is_empty())
    {
        return Ok(Changed::default());
    }
    lock::take(host).await?;
    let restored = async {
        Ok([
            Journal::recover(host).await?,
            pending_files::sweep(host).await?,
        ]
        .concat())
    }
    .await;
    lock::release(host).await;
    restored.map(Changed::of)
}

impl<'a> ChangeSet<'a> {
    pub async fn begin(
        session: &'a Session,
        host: &'a dyn Host,
        title: impl Into<Message>,
        dry_run: bool,
    ) -> Result<Self> {
        recover(session, host, NoRequest {}).await?;
        if session.writing.replace(true) {
            return Err(Error::new(
                ErrorCode::Busy,
                message!(
                    busy,
                    "Another operation is changing the wiki. Wait for it, or cancel it."
                ),
            ));
        }
        let entry = Entry::new(title.into(), host.now().milliseconds);
        let (staged, committed, written, unrecorded, doomed) = Default::default();
        Ok(Self {
            session,
            host,
            dry_run,
            staged,
            committed,
            entry,
            written,
            unrecorded,
            doomed,
        })
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    pub fn is_staged(&self, path: &str) -> bool {
        self.staged.contains_key(path)
    }

    pub fn staged_paths(&self) -> Vec<String> {
        self.staged.keys().cloned().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.staged
            .values()
            .all(|change| change.before == change.after)
    }

    pub fn set_title(&mut self, title: impl Into<Message>) {
        self.entry.summary.title = title.into();
    }

    /// Makes this the undoing of an earlier operation: the history marks that one, and gets no new entry.
    pub fn undoes(&mut self, entry: Entry) {
        self.entry = entry;
        self.entry.summary.undone = true;
    }

    /// Keeps the vault in memory as it is until the commit, which then refuses a file that was saved meanwhile. Call
    /// it before awaiting anything between reading a note and staging its new text.
    pub fn hold(&self) {
        self.session.staged.set(true);
    }

    /// Stages a file's new text; `None` deletes it.
    pub fn put(&mut self, path: &str, text: Option<String>, role: Role) {
        let before = self
            .session
            .vault
            .borrow()
            .exact_text(path)
            .map(String::from);
        if before != text {
            self.put_over(path, before, text, role);
        }
    }

    /// Like `put`, but the commit fails unless the file holds `before`.
    pub fn put_over(
        &mut self,
        path: &str,
        before: Option<String>,
        text: Option<String>,
        role: Role,
    ) {
        self.session.staged.set(true);
        self.show(path, text.clone());
        self.staged
            .entry(path.into())
            .or_insert(Change {
                before,
                after: None,
                role,
            })
            .after = text;
    }

    /// Creates a file that is not text, at once, unless one is there. It stays only if a commit follows.
    pub async fn create_bytes(&mut self, path: &str, bytes: &[u8]) -> Result<bool> {
        let stray = Stray::to_create(path, bytes);
        if !self.dry_run {
            let name = stray.name(self.host);
            self.host.write_state(&name, Some(&stray.note())).await?;
            if !self.host.write(path, None, Some(bytes)).await? {
                return self.host.write_state(&name, None).await.map(|()| false);
            }
        }
        self.unrecorded.push(stray);
        self.written.push(FileChange {
            path: path.into(),
            kind: ChangeKind::Created,
            diff: None,
        });
        Ok(true)
    }

    /// Has the commit condemn files that `create_bytes` made, for `sweep` to delete.
    pub fn delete_bytes(&mut self, files: Vec<Reversal>) {
        self.doomed = files.into_iter().map(Stray::to_delete).collect();
    }

    /// Ends an operation on files that are not text: deletes those that it condemned, or created and never committed.
    pub async fn sweep(&mut self) -> Result<()> {
        let unrecorded = std::mem::take(&mut self.unrecorded);
        self.written
            .retain(|file| unrecorded.iter().all(|stray| stray.file.path != file.path));
        for stray in std::mem::take(&mut self.doomed) {
            self.written
                .extend(stray.delete(self.host, self.dry_run).await?);
        }
        // What cannot be tidied now is at the next start.
        if !self.dry_run && !Journal::exists(self.host).await? {
            let _ = pending_files::sweep(self.host).await;
        }
        Ok(())
    }

    fn show(&self, path: &str, text: Option<String>) {
        let mut vault = self.session.vault.borrow_mut();
        match text {
            Some(text) => vault.put(path, text),
            None => vault.remove(path),
        }
    }

    /// Drops what is staged. The next refresh reads those files again.
    pub fn discard(&mut self) {
        for (path, change) in std::mem::take(&mut self.staged) {
            self.show(&path, change.before);
        }
        self.session
            .staged
            .set(self.dry_run && !self.committed.is_empty());
    }

    pub async fn commit(&mut self) -> Result<()> {
        if !self.dry_run {
            lock::take(self.host).await?;
            let written = self.write().await;
            lock::release(self.host).await;
            written?;
        }
        self.unrecorded.clear();
        for (path, mut change) in std::mem::take(&mut self.staged) {
            if !self.dry_run {
                change.keep_only_hashes();
            }
            match self.committed.get_mut(&path) {
                Some(earlier) => earlier.after = change.after,
                None => drop(self.committed.insert(path, change)),
            }
        }
        self.session.staged.set(self.dry_run);
        Ok(())
    }

    /// What the operation has done to each file, and with `more` what it is about to do.
    fn files(&self, more: Option<&BTreeMap<String, Change>>, with_diffs: bool) -> Vec<FileChange> {
        let mut sides: BTreeMap<&str, [Option<&str>; 2]> = BTreeMap::new();
        for (path, Change { before, after, .. }) in
            self.committed.iter().chain(more.into_iter().flatten())
        {
            sides.entry(path).or_insert([before.as_deref(), None])[1] = after.as_deref();
        }
        // People never see dot-files in a vault.
        sides.retain(|path, [before, after]| {
            before != after && !catena_notes::vault::file_name(path).starts_with('.')
        });
        let file = |(path, [before, after]): (&str, [Option<&str>; 2])| FileChange {
            path: path.into(),
            kind: ChangeKind::of(before.is_some(), after.is_some()),
            diff: with_diffs.then(|| {
                diff::unified(path, before.unwrap_or_default(), after.unwrap_or_default())
            }),
        };
        let mut files: Vec<FileChange> = sides
            .into_iter()
            .map(file)
            .chain(self.written.iter().cloned())
            .collect();
        order::by_text(&mut files, |file| file.path.clone());
        files
    }

    async fn write(&mut self) -> Result<()> {
        let host = self.host;
        Journal::recover(host).await?;
        let mut changes: Vec<(&String, &Change)> = self.staged.iter().collect();
        // On a disk that ignores case, a file whose name changes only in case stands in its own way until it is deleted.
        let is_deletion = |change: &Change| change.before.is_some() && change.after.is_none();
        let deleted: Vec<String> = changes
            .iter()
            .filter(|(_, change)| is_deletion(change))
            .map(|(path, _)| path.to_lowercase())
            .collect();
        let is_recased = |path: &str, change: &Change| {
            change.before.is_none() && deleted.contains(&path.to_lowercase())
        };
        order::sort_by_key(&mut changes, |(path, change)| {
            2 * change.role as usize + usize::from(is_recased(path, change))
        });
        let paths: Vec<String> = changes.iter().map(|(path, _)| (*path).clone()).collect();

        let mut journal = Journal::default();
        let mut reversals: Vec<Reversal> = self
            .unrecorded
            .iter()
            .map(|stray| stray.file.clone())
            .collect();
        for ((path, change), found) in changes.into_iter().zip(host.read(&paths).await?) {
            // The write itself refuses a file that is still there.
            let found = if is_recased(path, change) {
                None
            } else {
                found
            };
            if found
                .as_deref()
                .map(|bytes| charset::as_written(bytes, None).ok())
                != change.before.as_deref().map(|text| Some(text.into()))
            {
                return Err(journal::conflict(path));
            }
            if change.before == change.after {
                continue;
            }
            let mark = if found
                .as_ref()
                .is_some_and(|bytes| bytes.starts_with("\u{feff}".as_bytes()))
            {
                "\u{feff}"
            } else {
                ""
            };
            journal.file(
                path,
                found,
                change.after.as_ref().map(|text| format!("{mark}{text}")),
            );
            if change.role != Role::Kept {
                reversals.push(Reversal::new(
                    path,
                    change.before.as_deref(),
                    change.after.as_deref(),
                ));
            }
        }
        let mut entry = self.entry.clone();
        if !entry.summary.undone {
            let mut landing = self.staged.clone();
            landing.values_mut().for_each(Change::keep_only_hashes);
            entry.summary.files = self.files(Some(&landing), false);
        }
        let recorded = history::record(host, &mut entry, reversals).await?;
        let mut state: Vec<_> = recorded
            .into_iter()
            .map(|(name, bytes)| (name, Some(bytes)))
            .collect();
        state.extend(self.unrecorded.iter().map(|stray| (stray.name(host), None)));
        state.extend(
            self.doomed
                .iter()
                .map(|stray| (stray.name(host), Some(stray.note()))),
        );
        journal.apply(host, state).await?;
        self.entry = entry;
        history::prune(host, &self.entry, &|| self.wiki_bytes()).await;
        Ok(())
    }

    fn wiki_bytes(&self) -> usize {
        let (vault, Ok(schema)) = (self.session.vault.borrow(), self.session.schema()) else {
            return 0;
        };
        let files = schema
            .layout
            .folders()
            .flat_map(|folder| vault.paths_under(folder));
        files
            .filter_map(|path| vault.note(path))
            .map(|note| note.length as usize)
            .sum()
    }

    /// What was committed, with diffs in a dry run.
    pub fn summary(&self) -> Changed {
        Changed::of(self.files(None, self.dry_run))
    }
}

impl Drop for ChangeSet<'_> {
    fn drop(&mut self) {
        self.discard();
        if self.dry_run {
            self.staged = std::mem::take(&mut self.committed);
            self.discard();
        }
        self.session.writing.set(false);
    }
}
