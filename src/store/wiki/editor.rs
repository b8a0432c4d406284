//! The one way to change the wiki. Changes are staged, and each commit lands them whole, with the index and the log.

use std::ops::Deref;

use catena_notes::error::{ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use catena_notes::message::Message;
use catena_page::starter::{self, STARTERS, Starter};
use catena_page::{Block, Page};
use catena_page::{canvas, schema};

use super::catalog::Catalog;
use super::knock_on::KnockOn;
use super::section_links;
use super::{Wiki, external_index, index, linker};
use crate::change::report::Changed;
use crate::change::{ChangeSet, Role};
use crate::host::Host;
use crate::session::Session;

pub struct Editor<'a> {
    wiki: Wiki<'a>,
    pub host: &'a dyn Host,
    pub changes: ChangeSet<'a>,
    /// Every operation appends to the log, so a log that differs from this means that another one came between.
    log_when_read: Option<String>,
    log_entries: String,
    /// Only what is staged lands: no schema, index or log. For a folder that is not a wiki of ours.
    pub skip_bookkeeping: bool,
    /// What a wiki that is not set up yet starts with.
    pub starter: &'static Starter,
    is_taken_down: bool,
    pub(super) knock_on: KnockOn,
}

impl<'a> Deref for Editor<'a> {
    type Target = Wiki<'a>;

    fn deref(&self) -> &Self::Target {
        &self.wiki
    }
}

impl<'a> Editor<'a> {
    /// Starts an operation. `title` is what the history calls it.
    pub async fn open(
        session: &'a Session,
        host: &'a dyn Host,
        title: impl Into<Message>,
        dry_run: bool,
    ) -> Result<Self> {
        let changes = ChangeSet::begin(session, host, title, dry_run).await?;
        let wiki = Wiki::open(session, host).await?;
        let log_when_read = wiki.text(&wiki.schema.layout.log);
        Ok(Self {
            knock_on: KnockOn::new(&wiki),
            wiki,
            host,
            changes,
            log_when_read,
            log_entries: String::new(),
            skip_bookkeeping: false,
            starter: Starter::nearest(&session.settings.borrow().language),
            is_taken_down: false,
        })
    }

    /// Sees the vault through a schema that it does not hold, and so leaves no schema, index or log in it.
    pub fn visit(&mut self, schema: schema::Schema) {
        self.wiki = Wiki::under(self.wiki.session, schema);
        self.knock_on = KnockOn::new(&self.wiki);
        self.skip_bookkeeping = true;
    }

    /// Stages a change with `stage` and commits it. If a file changed meanwhile, it is staged again on the new text.
    pub async fn apply(&mut self, mut stage: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut attempts = 0;
        loop {
            stage(self)?;
            attempts += 1;
            match self.commit().await {
                Err(error) if error.code == ErrorCode::Conflict && attempts < 4 => {
                    self.reload().await?
                }
                result => return result,
            };
        }
    }

    /// Drops what is staged, reads the vault again, and says whether another operation has changed the wiki.
    pub async fn reload(&mut self) -> Result<bool> {
        self.changes.discard();
        self.log_entries.clear();
        self.is_taken_down = false;
        let visited = self.skip_bookkeeping.then(|| self.schema.clone());
        let read_only = self.read_only.clone();
        self.wiki = Wiki::open(self.wiki.session, self.host).await?;
        if let Some(schema) = visited {
            self.visit(schema);
        }
        self.wiki.read_only = read_only;
        self.knock_on = KnockOn::new(&self.wiki);
        let log = self.text(&self.schema.layout.log);
        Ok(std::mem::replace(&mut self.log_when_read, log) != self.log_when_read)
    }

    /// Reads the vault again if another operation has changed the wiki. Call it while nothing is staged.
    pub async fn catch_up(&mut self) -> Result<()> {
        let log = self
            .host
            .read_one(&self.schema.layout.log)
            .await
            .ok()
            .flatten();
        if log.as_deref() != self.log_when_read.as_deref().map(str::as_bytes) {
            self.reload().await?;
        }
        Ok(())
    }

    /// After a commit that failed, has the operation leave alone the files that cannot be written, and gives them.
    pub async fn find_read_only(&mut self) -> Vec<String> {
        let mut found = Vec::new();
        for path in self.changes.staged_paths() {
            if self.host.is_read_only(&path).await && self.wiki.read_only.insert(path.clone()) {
                found.push(path);
            }
        }
        found
    }

    /// Stages a file's new text; `None` deletes it.
    pub fn put(&mut self, path: &str, text: Option<String>) {
        let is_record = catena_notes::paths::is_inside(path, &self.schema.layout.sources);
        self.put_as(path, text, if is_record { Role::Last } else { Role::Page });
    }

    /// Like `put`, for any note that is not a source. Only a person's request reaches outside the wiki, never a model.
    pub fn put_note(&mut self, path: &str, text: Option<String>) {
        if self.holds(path) {
            self.put(path, text);
        } else if !self.is_source(path) {
            self.changes.put(path, text, Role::Page);
        }
    }

    pub fn put_as(&mut self, path: &str, text: Option<String>, role: Role) {
        assert!(self.holds(path), "{path} is outside the wiki");
        if self.read_only.contains(path) {
            return;
        }
        self.changes.put(path, text, role);
        let Wiki {
            catalog,
            session,
            schema,
            ..
        } = &mut self.wiki;
        Catalog::update(catalog, session, path, schema);
    }

    /// Stages a page, unless it says what the file already says.
    pub fn put_page(&mut self, path: &str, page: &Page) {
        if page.read_only.is_some() {
            return;
        }
        let (old, mut page) = (self.page(path), page.clone());
        page.language.clone_from(&self.schema.language);
        self.follow_rulings(path, &mut page);
        page.describe_without_set_aside();
        if let Some(old) = old.as_ref().filter(|_| page.is_restructured()) {
            section_links::keep_linked_headings(self, path, old, &mut page);
        }
        // Rendering is dear, and most changes show without it.
        let is_same = |old: &Page| {
            old.taken == page.taken
                && old.claims().len() == page.claims().len()
                && old.render() == page.render()
        };
        if old.as_ref().is_some_and(is_same) {
            return;
        }
        if let Some(old) = &old {
            self.note_dropped(path, old, &page);
        }
        let key = &self.schema.type_property;
        if key != "type" && old.as_ref().is_none_or(|old| !old.front.has("type")) {
            page.rename_type(key);
        }
        if page.front.has("updated") {
            page.front.set_trusted("updated", &self.host.now().date);
        }
        self.put(path, Some(page.render()));
        let board = canvas::path_of(&page, path, &self.vault()).filter(|board| self.holds(board));
        if let Some((text, board)) = board.and_then(|board| Some((self.text(&board)?, board))) {
            self.put(&board, canvas::pruned(&text, &page));
        }
        let has_lost_heading = |old: &Page| {
            old.blocks
                .iter()
                .filter_map(Block::section)
                .any(|name| page.heading_named(&name).is_none())
        };
        if let Some(old) = old.filter(has_lost_heading) {
            self.follow_sections(path, &old, &[]);
        }
    }

    /// Deletes a page, and what the compiler wrote elsewhere that leads to it.
    pub fn delete_page(&mut self, path: &str) {
        let linking: Vec<String> = self
            .vault()
            .backlinks(path)
            .into_iter()
            .map(String::from)
            .collect();
        let records: Vec<_> = linking
            .iter()
            .map(|other| self.catalog.records.get(other).cloned())
            .collect();
        self.put(path, None);
        for (other, record) in linking.iter().zip(records) {
            let Some(mut page) = self.page(other).filter(|_| self.can_cite(other)) else {
                continue;
            };
            linker::unlink_dead(&mut page, other, &self.vault());
            if let Some(old) = record {
                let mut record = (*old).clone();
                record.sent.remove(path);
                record.write(Some(&old), &mut page, &self.vault());
            }
            self.put_page(other, &page);
        }
    }

    /// Adds an entry to the log. `title` is plain text; each of `details` is a line of inert Markdown.
    pub fn log(&mut self, verb: &str, title: &str, details: &[String]) {
        self.log_entries += &format!(
            "\n## [{}] {verb} | {}\n",
            self.host.now().date,
            escape(title)
        );
        self.log_entries
            .extend(details.iter().flat_map(|line| ["- ", line, "\n"]));
    }

    /// Stages the files that every wiki has, where they are missing.
    pub async fn set_up(&mut self) -> Result<()> {
        let layout = self.schema.layout.clone();
        if !self.vault().contains(&layout.schema) {
            // What a person removed from a wiki in use stays removed.
            if !self.has_begun() {
                let companions = starter::companion_paths(&layout)
                    .into_iter()
                    .zip(self.starter.companions(&layout));
                for ((path, text), found) in companions.zip(self.read_companions().await?) {
                    if found.is_none() {
                        self.put_as(&path, Some(text), Role::Kept);
                    }
                }
            }
            self.put_as(&layout.schema, Some(self.starter.schema.into()), Role::Kept);
        }
        if !self.vault().contains(&layout.overview) {
            self.put(
                &layout.overview,
                Some(Page::new(schema::OVERVIEW, &self.host.now().date).render()),
            );
        }
        Ok(())
    }

    /// Stages a template in place of the schema, which must be one that nobody has changed. Call it after `set_up`.
    pub fn use_template(&mut self, template: &str) -> Result<()> {
        let path = self.schema.layout.schema.clone();
        let old = self.text(&path).unwrap_or_default();
        let is_empty = self.catalog.pages.is_empty() && self.catalog.records.is_empty();
        let Some(starter) = STARTERS
            .iter()
            .find(|starter| is_empty && starter.wrote(&old))
        else {
            let message = catena_notes::message!(
                schema_in_use,
                "{path} is in use or has your changes, so no template takes its place. Edit it instead.",
                path
            );
            return Err(catena_notes::error::Error::new(
                ErrorCode::Conflict,
                message,
            ));
        };
        self.put_as(&path, Some(starter.schema_from(template)), Role::Kept);
        Ok(())
    }

    /// Stages the removal of what `set_up` wrote, if the wiki is empty and nobody has made those files their own.
    /// `companions` is what [`Editor::read_companions`] gave.
    pub fn undo_init(&mut self, companions: &[Option<Vec<u8>>]) {
        let layout = self.schema.layout.clone();
        let is_empty = self.catalog.pages.is_empty() && self.catalog.records.is_empty();
        let schema = self.text(&layout.schema).filter(|_| is_empty);
        let Some(starter) = STARTERS
            .iter()
            .find(|starter| schema.as_deref().is_some_and(|text| starter.wrote(text)))
        else {
            return;
        };
        self.is_taken_down = true;
        self.put_as(&layout.schema, None, Role::Kept);
        let written = starter::companion_paths(&layout)
            .into_iter()
            .zip(starter.companions(&layout));
        for ((path, text), found) in written.zip(companions) {
            if found.as_deref() == Some(text.as_bytes()) {
                self.changes.put_over(&path, Some(text), None, Role::Kept);
            }
        }
    }

    pub async fn read_companions(&self) -> Result<Vec<Option<Vec<u8>>>> {
        self.host
            .read(&starter::companion_paths(&self.schema.layout))
            .await
    }

    fn has_begun(&self) -> bool {
        let layout = &self.schema.layout;
        self.log_when_read.is_some()
            && [&layout.index, &layout.schema]
                .iter()
                .any(|path| self.vault().contains(path))
    }

    pub fn stage_index(&mut self) {
        let files = index::files(self, !self.is_taken_down, &|path| {
            self.changes.is_staged(path)
        });
        for (path, text) in files {
            self.put_as(&path, text, Role::Kept);
        }
    }

    /// Lands what is staged. It fails with `Conflict` if one of the files, or the wiki, changed since it was read.
    pub async fn commit(&mut self) -> Result<()> {
        if self.changes.is_empty() && self.log_entries.is_empty() {
            return Ok(());
        }
        self.stage_knock_on();
        if self.skip_bookkeeping {
            self.log_entries.clear();
            return self.changes.commit().await;
        }
        let path = self.schema.layout.log.clone();
        // A schema or an overview that a person removed from a wiki in use stays removed.
        if !self.has_begun() && !self.is_taken_down {
            self.set_up().await?;
        }
        self.stage_index();
        let old = self
            .log_when_read
            .clone()
            .unwrap_or_else(|| "# Log\n".into());
        let log = external_index::log(
            &old,
            &std::mem::take(&mut self.log_entries),
            self.schema.layout.log_is_newest_first,
        );
        let log = if self.read_only.contains(&path) {
            self.log_when_read.clone()
        } else {
            Some(log)
        };
        self.changes
            .put_over(&path, self.log_when_read.clone(), log.clone(), Role::Kept);
        self.changes.commit().await?;
        self.log_when_read = log;
        Ok(())
    }

    /// Ends the operation with what it committed.
    pub fn finish(self) -> Changed {
        self.changes.summary()
    }
}
