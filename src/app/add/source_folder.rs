//! Saves into the source folder for `add` and `refresh`, under free names.

use catena_store::sources::HostServices;
use std::collections::HashSet;

use catena_formats::format::{Format, extension};
use catena_formats::image;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::escape::{escape, one_line};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::meta::Meta;
use catena_notes::vault::{self};
use catena_notes::wording::numbered;
use catena_page::names::file_stem;
use catena_page::{PUBLISH, is_private};
use catena_store::change::Role;
use catena_store::sources::pictures::PICTURES;
use catena_store::wiki::editor::Editor;
use xxhash_rust::xxh3::xxh3_64;

use super::AddReport;
use super::known::{KnownNotes, says_all};

pub struct SourceFolder<'a> {
    pub editor: Editor<'a>,
    pub known: KnownNotes,
    /// Every path in the source folder, and those promised, in lower case.
    taken: HashSet<String>,
    /// Notes that have not landed yet.
    notes: Vec<NoteChange>,
    /// Log lines that have not landed yet.
    entries: Vec<(String, String)>,
    /// Sources that were saved as bytes, which land at once.
    files: Vec<String>,
    report: AddReport,
}

/// `None` stands for no file.
struct NoteChange {
    path: String,
    before: Option<String>,
    after: Option<String>,
}

impl<'a> SourceFolder<'a> {
    pub fn new(editor: Editor<'a>) -> Self {
        let taken = editor
            .vault()
            .paths_under(&editor.schema.layout.raw)
            .map(str::to_lowercase)
            .collect();
        let known = KnownNotes::of(&editor);
        let (notes, entries, files, report) = Default::default();
        Self {
            editor,
            known,
            taken,
            notes,
            entries,
            files,
            report,
        }
    }

    pub fn warn(&mut self, warning: impl Into<Message>) {
        self.report.warnings.push(warning.into());
    }

    pub fn note_from(&self, origin: &str) -> Option<&String> {
        self.known.with_origin(origin).last()
    }

    /// A note from this origin that says all that `body` does. It is then reported as a duplicate.
    pub fn holder_of(&mut self, origin: &str, body: &str) -> Option<String> {
        let holds = |path: &&String| self.text(path).is_some_and(|note| says_all(&note, body));
        let path = self.known.with_origin(origin).iter().find(holds)?.clone();
        self.duplicate(path.clone());
        Some(path)
    }

    /// A note's text, whether or not it has landed.
    pub fn text(&self, path: &str) -> Option<String> {
        match self.notes.iter().rfind(|note| note.path == path) {
            Some(note) => note.after.clone(),
            None => self.editor.text(path),
        }
    }

    pub fn duplicate(&mut self, path: String) {
        if !self.report.duplicates.contains(&path) {
            self.report.duplicates.push(path);
        }
    }

    /// A path that no file has, in any letter case. It is kept free from then on.
    pub fn reserve(&mut self, folders: &[&str], title: &str, extension: &str) -> String {
        let folders: String = folders.iter().map(|name| file_stem(name) + "/").collect();
        let stem = format!(
            "{}/{folders}{}",
            self.editor.schema.layout.raw,
            file_stem(title)
        );
        let mut paths = numbered(&stem).map(|stem| format!("{stem}.{extension}"));
        paths
            .find(|path| self.taken.insert(path.to_lowercase()))
            .unwrap_or_default()
    }

    /// Like `reserve`, for the one text at an origin. A source is never replaced, so a later version gets the date.
    pub fn reserve_version(&mut self, folders: &[&str], title: &str, origin: &str) -> String {
        let Some(earlier) = self.note_from(origin).cloned() else {
            return self.reserve(folders, title, "md");
        };
        let dated = format!("{} {}", file_stem(title), self.editor.host.now().date);
        let path = self.reserve(folders, &dated, "md");
        self.warn(message!(
            added_newer_version,
            "{path} is a newer version of {earlier}, which stays. Retract that one if the wiki should have only the newer.",
            path,
            earlier
        ));
        path
    }

    /// Saves a note under its title, unless one with the same words is there.
    pub fn save_note(&mut self, folders: &[&str], meta: &Meta, body: &str) {
        self.save_version(folders, meta, body, "");
    }

    /// Like `save_note`, for the one text at an origin.
    pub fn save_version(&mut self, folders: &[&str], meta: &Meta, body: &str, origin: &str) {
        match self.known.with_words(body).cloned() {
            Some(path) => self.duplicate(path),
            None => {
                let title = meta.title.as_deref().unwrap_or_default();
                let path = self.reserve_version(folders, title, origin);
                self.save_note_at(path, meta, body);
            }
        }
    }

    /// `body` is Markdown.
    pub fn save_note_at(&mut self, path: String, meta: &Meta, body: &str) {
        let text = note_text(meta, body, &self.editor.host.now().date);
        self.known.enter(&path, &text);
        let origin = meta.url.as_deref().unwrap_or_default();
        self.change_note(path, origin, None, Some(text));
    }

    /// Whether a note from this origin, or its page, is marked private. A later version says much the same.
    fn is_private(&self, origin: &str) -> bool {
        let catalog = &self.editor.catalog;
        let notes = self.known.with_origin(origin).iter();
        let pages = notes
            .clone()
            .filter_map(|path| Some(&catalog.record_of(path)?.page));
        let mut texts = notes.chain(pages).filter_map(|path| self.text(path));
        !origin.is_empty() && texts.any(|text| is_private(&FrontMatter::parse(&text).0))
    }

    /// Creates, replaces or deletes a note. The commit fails unless the file still holds `before`.
    pub fn change_note(
        &mut self,
        path: String,
        origin: &str,
        before: Option<String>,
        mut after: Option<String>,
    ) {
        if let Some(text) = after
            .as_mut()
            .filter(|_| before.is_none() && self.is_private(origin))
        {
            let (mut front, body) = FrontMatter::parse(text);
            front.set_literal(PUBLISH, "false");
            *text = front.render("\n") + body;
        }
        self.taken.insert(path.to_lowercase());
        self.entries.push((path.clone(), origin.into()));
        self.notes.push(NoteChange {
            path,
            before,
            after,
        });
    }

    /// Saves a file as it is, if it can be a source. Having no properties, it has its origin in the log.
    pub async fn save_source(&mut self, name: &str, origin: &str, bytes: &[u8]) -> Result<()> {
        if self.has_file(bytes).await? {
            return Ok(());
        }
        let read = catena_formats::read(&HostServices(self.editor.host), name, bytes).await?;
        // An archive gives its files' refusals as notes, and one of them may be a question.
        if let Some(note) = read.notes.first()
            && read.blocks.is_empty()
            && Format::of(name) == Ok(Format::Zip)
        {
            let message = format!("has no text to compile. {note}");
            return Err(Error::new(ErrorCode::EmptySource, message));
        }
        let ending = extension(name);
        let stem = name
            .rsplit_once('.')
            .filter(|_| ending.is_some())
            .map_or(name, |(stem, _)| stem);
        let sniffed = || {
            Format::sniff(bytes)
                .map_or(if name == "mbox" { name } else { "txt" }, |(_, end)| end)
                .into()
        };
        let path = self.reserve(&[], stem, &ending.unwrap_or_else(sniffed));
        self.save_file_at(path, origin, bytes).await
    }

    /// Whether a source has these very bytes, which is then reported as a duplicate.
    pub async fn has_file(&mut self, bytes: &[u8]) -> Result<bool> {
        let same_size: Vec<String> = {
            let vault = self.editor.vault();
            let paths = vault.paths_under(&self.editor.schema.layout.raw);
            let fitting = paths.filter(|path| {
                vault
                    .stat(path)
                    .is_some_and(|(_, size)| size as usize == bytes.len())
            });
            fitting
                .map(String::from)
                .chain(self.files.iter().cloned())
                .collect()
        };
        for path in same_size {
            if self.editor.host.read_one(&path).await?.as_deref() == Some(bytes) {
                self.duplicate(path);
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub async fn save_file_at(&mut self, path: String, origin: &str, bytes: &[u8]) -> Result<()> {
        if !self.editor.changes.create_bytes(&path, bytes).await? {
            return Err(Error::new(
                ErrorCode::Conflict,
                message!(
                    appeared_meanwhile,
                    "{path} appeared while it was being added. Try again.",
                    path
                ),
            ));
        }
        self.files.push(path.clone());
        self.entries.push((path, origin.into()));
        Ok(())
    }

    /// A picture is named by its content, so each is kept once. `None` for anything but a whole picture: SVG can hold
    /// scripts, and is not taken.
    pub async fn save_picture(&mut self, bytes: &[u8]) -> Result<Option<String>> {
        let Some(extension) = image::extension(bytes).filter(|_| image::check(bytes).is_ok())
        else {
            return Ok(None);
        };
        let path = format!(
            "{}/{PICTURES}/{:016x}.{extension}",
            self.editor.schema.layout.raw,
            xxh3_64(bytes)
        );
        if self.taken.insert(path.to_lowercase()) {
            self.editor.changes.create_bytes(&path, bytes).await?;
        }
        Ok(Some(path))
    }

    /// Saves a note's picture under the path that the note names, unless another file has that path.
    pub async fn save_attachment(&mut self, target: &str, bytes: &[u8]) -> Result<bool> {
        let path = format!("{}/{target}", self.editor.schema.layout.raw);
        if self.taken.insert(path.to_lowercase()) {
            return self.editor.changes.create_bytes(&path, bytes).await;
        }
        Ok(self.editor.host.read_one(&path).await?.as_deref() == Some(bytes))
    }

    pub async fn commit(&mut self) -> Result<()> {
        let Some((first, _)) = self.entries.first() else {
            return Ok(());
        };
        let name = vault::title(first);
        let these = match self.entries.len() {
            1 => name.to_owned(),
            count => format!("{count} sources"),
        };
        let title = match self.report.added.len() + self.entries.len() {
            1 => message!(title_add, "Add {name}", name),
            sources => message!(title_add_many, "Add {sources} sources", sources),
        };
        self.editor.changes.set_title(title);
        self.commit_with("add", &these, &|_| {}).await
    }

    /// Lands what was saved, under a heading of the log, with whatever `also` stages.
    pub async fn commit_with(
        &mut self,
        verb: &str,
        title: &str,
        also: &dyn Fn(&mut Editor),
    ) -> Result<()> {
        let (notes, entries) = (
            std::mem::take(&mut self.notes),
            std::mem::take(&mut self.entries),
        );
        let lines: Vec<String> = entries
            .iter()
            .map(|(path, origin)| format!("{} from {}", escape(path), escape(origin)))
            .collect();
        let stage = |editor: &mut Editor| {
            for NoteChange {
                path,
                before,
                after,
            } in &notes
            {
                editor
                    .changes
                    .put_over(path, before.clone(), after.clone(), Role::Page);
            }
            if !lines.is_empty() {
                editor.log(verb, title, &lines);
            }
            also(editor);
            Ok(())
        };
        if let Err(error) = self.editor.apply(stage).await {
            self.editor.reload().await?;
            return Err(error);
        }
        let old: HashSet<&String> = notes
            .iter()
            .filter(|note| note.before.is_some())
            .map(|note| &note.path)
            .collect();
        let paths = entries.into_iter().map(|(path, _)| path);
        self.report
            .added
            .extend(paths.filter(|path| !old.contains(path)));
        Ok(())
    }

    pub async fn finish(mut self) -> Result<AddReport> {
        self.editor.changes.sweep().await?;
        Ok(AddReport {
            changes: self.editor.finish(),
            ..self.report
        })
    }
}

/// The properties are the Web Clipper's, so its clips count as duplicates too.
pub fn note_text(meta: &Meta, body: &str, created: &str) -> String {
    let mut front = FrontMatter::default();
    front.set_text("title", meta.title.as_deref().unwrap_or_default());
    front.set_trusted(
        "source",
        &one_line(meta.url.as_deref().unwrap_or_default())
            .replace('<', "%3C")
            .replace('[', "%5B")
            .replace('`', "%60"),
    );
    front.set_text("author", meta.author.as_deref().unwrap_or_default());
    front.set_trusted("published", meta.published.as_deref().unwrap_or_default());
    front.set_trusted("created", created);
    format!("{}{}\n", front.render("\n"), body.trim())
}
