//! The source folder as `add` sees it: what it already holds, and free names for what is new.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use super::AddReport;
use super::web::identity;
use crate::change::Role;
use crate::error::{Error, ErrorCode, Result};
use crate::markdown::inert::{escape, one_line};
use crate::source::format::{Format, extension};
use crate::source::reading::Reading;
use crate::source::zip::Allowance;
use crate::source::{Meta, image};
use crate::vault::{self, file_name};
use crate::wiki::editor::Editor;
use crate::wiki::front::Front;
use crate::wiki::names::file_stem;
use crate::wording::numbered;

const PICTURES: &str = "assets";

pub struct Shelf<'a> {
    pub editor: Editor<'a>,
    /// Notes by their origin, and by the hash of their text.
    origins: HashMap<String, String>,
    texts: HashMap<u64, String>,
    /// Every path in the source folder, and those promised, in lower case.
    taken: HashSet<String>,
    /// Notes that have not landed yet.
    notes: Vec<(String, String)>,
    /// Log lines that have not landed yet.
    entries: Vec<(String, String)>,
    /// Sources that were saved as bytes, which land at once.
    files: Vec<String>,
    report: AddReport,
}

impl<'a> Shelf<'a> {
    pub fn new(editor: Editor<'a>) -> Self {
        let (mut origins, mut texts, mut taken) = (HashMap::new(), HashMap::new(), HashSet::new());
        let vault = editor.vault();
        let compiled = editor
            .catalog
            .records
            .values()
            .map(|record| record.source.as_str());
        for path in vault.paths_under(&editor.schema.layout.raw).chain(compiled) {
            taken.insert(path.to_lowercase());
            let Some(text) = vault.text(path).filter(|_| vault::is_markdown(path)) else {
                continue;
            };
            let (front, body) = Front::parse(&text);
            for origin in ["source", "url"].iter().filter_map(|key| front.text(key)) {
                origins.insert(identity(&origin), path.to_owned());
            }
            texts.insert(words_hash(body), path.to_owned());
        }
        drop(vault);
        let (notes, entries, files, report) = Default::default();
        Self {
            editor,
            origins,
            texts,
            taken,
            notes,
            entries,
            files,
            report,
        }
    }

    pub fn warn(&mut self, warning: String) {
        self.report.warnings.push(warning);
    }

    pub fn note_from(&self, origin: &str) -> Option<&String> {
        self.origins.get(&identity(origin))
    }

    /// Whether a note has this origin, which is then reported as a duplicate.
    pub fn has(&mut self, origin: &str) -> bool {
        let known = self.note_from(origin).cloned();
        known.map(|path| self.duplicate(path)).is_some()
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

    /// Saves a note under its title, unless one with the same words is there.
    pub fn save_note(&mut self, folders: &[&str], meta: &Meta, body: &str) {
        match self.texts.get(&words_hash(body)).cloned() {
            Some(path) => self.duplicate(path),
            None => {
                let path = self.reserve(folders, meta.title.as_deref().unwrap_or_default(), "md");
                self.save_note_at(path, meta, body);
            }
        }
    }

    /// The properties are the Web Clipper's, so its clips count as duplicates too. `body` is Markdown.
    pub fn save_note_at(&mut self, path: String, meta: &Meta, body: &str) {
        let mut front = Front::default();
        let origin = meta.url.as_deref().unwrap_or_default();
        front.set_text("title", meta.title.as_deref().unwrap_or_default());
        front.set_trusted(
            "source",
            &one_line(origin)
                .replace('<', "%3C")
                .replace('[', "%5B")
                .replace('`', "%60"),
        );
        front.set_text("author", meta.author.as_deref().unwrap_or_default());
        front.set_trusted("published", meta.published.as_deref().unwrap_or_default());
        front.set_trusted("created", &self.editor.host.now().date);
        self.origins.insert(identity(origin), path.clone());
        self.texts.insert(words_hash(body), path.clone());
        self.notes.push((
            path.clone(),
            format!("{}{}\n", front.render("\n"), body.trim()),
        ));
        self.entries.push((path, origin.into()));
    }

    /// Saves a file as it is, if it can be a source. Having no properties, it has its origin in the log.
    pub async fn save_source(&mut self, name: &str, origin: &str, bytes: &[u8]) -> Result<()> {
        if self.has_file(bytes).await? {
            return Ok(());
        }
        Reading {
            host: self.editor.host,
            allowance: &Allowance::default(),
            depth: 0,
        }
        .extract(name, bytes)
        .await?;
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
                format!("{path} appeared while it was being added. Try again."),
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

    pub async fn commit(&mut self) -> Result<()> {
        let (notes, entries) = (
            std::mem::take(&mut self.notes),
            std::mem::take(&mut self.entries),
        );
        let Some((first, _)) = entries.first() else {
            return Ok(());
        };
        let name = |count: usize| {
            if count == 1 {
                vault::title(first).into()
            } else {
                format!("{count} sources")
            }
        };
        self.editor.changes.set_title(format!(
            "Add {}",
            name(self.report.added.len() + entries.len())
        ));
        let lines: Vec<String> = entries
            .iter()
            .map(|(path, origin)| format!("{} from {}", escape(path), escape(origin)))
            .collect();
        let stage = |editor: &mut Editor| {
            for (path, text) in &notes {
                editor
                    .changes
                    .put_over(path, None, Some(text.clone()), Role::Page);
            }
            editor.log("add", &name(entries.len()), &lines);
            Ok(())
        };
        if let Err(error) = self.editor.apply(stage).await {
            self.editor.reload().await?;
            return Err(error);
        }
        self.report
            .added
            .extend(entries.into_iter().map(|(path, _)| path));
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

fn words_hash(body: &str) -> u64 {
    xxh3_64(crate::source::fold(body).as_bytes())
}

/// Whether `add` saved this picture for a note. It is never a source of its own, even once that note is gone.
pub fn is_saved_picture(path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    path.rsplit('/').nth(1) == Some(PICTURES)
        && stem.len() == 16
        && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
}
