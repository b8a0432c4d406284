//! Decides what becomes of each thing that a refresh finds. It saves what is new, replaces a note only while that is as
//! it was saved, and never brings back what a person deleted.

use std::collections::{HashMap, HashSet};

use catena_formats::parts::Part;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::hash::short_hash;
use catena_notes::message;
use catena_notes::meta::Meta;
use catena_notes::vault::is_markdown;
use catena_store::host::Host;

use super::RefreshOptions;
use super::list::{Item, Record, fingerprint};
use crate::add::note::Targets;
use crate::add::page::Article;
use crate::add::source_folder::{SourceFolder, note_text};
use crate::add::web::Web;

/// The mark of a record that needs no other.
const BEGUN: &str = "begun";
/// The version of an item whose note was found missing. That is said once, and the note is refreshed if it comes back.
const GONE: &str = "gone";

pub struct Keeper<'a> {
    pub host: &'a dyn Host,
    pub web: Web<'a>,
    pub options: &'a RefreshOptions,
    pub shelf: SourceFolder<'a>,
    /// Of the address at hand.
    pub record: Record,
    /// What the address at hand calls itself.
    pub title: String,
    /// The fingerprints of the notes that were saved for any address.
    pub saved: HashSet<String>,
    /// The paths of notes by their fingerprint, so that a source is known wherever it was moved.
    notes: HashMap<String, String>,
}

/// Something that is new or changed, and where its note goes.
pub struct Slot {
    key: String,
    version: String,
    place: Place,
}

enum Place {
    New,
    /// A note that is as it was saved, with its text.
    Ours(String, String),
    /// A note with that origin, which no refresh saved.
    Other(String, String),
}

impl<'a> Keeper<'a> {
    pub fn new(web: Web<'a>, options: &'a RefreshOptions, shelf: SourceFolder<'a>) -> Self {
        let vault = shelf.editor.vault();
        let sources = vault
            .paths()
            .filter(|path| is_markdown(path) && shelf.editor.is_source(path));
        let notes = sources.filter_map(|path| Some((fingerprint(&vault.text(path)?), path.into())));
        let notes = notes.collect();
        drop(vault);
        Self {
            host: web.host,
            web,
            options,
            shelf,
            record: Record::default(),
            title: String::new(),
            saved: HashSet::new(),
            notes,
        }
    }

    /// At the first refresh, passes for good over all but the newest few of `names`, which start with the newest.
    pub fn begin(&mut self, names: &[String]) {
        if !self.record.mark.is_empty() {
            return;
        }
        self.record.mark = BEGUN.into();
        let limit = crate::add::limit(self.options.limit);
        for name in names
            .iter()
            .skip(limit)
            .filter(|name| !names[..limit].contains(name))
        {
            self.record.items.insert(fingerprint(name), Item::default());
        }
        self.warn_of_older(limit, names.len());
    }

    pub fn warn_of_older(&mut self, taken: usize, all: usize) {
        if taken < all {
            self.shelf.warn(message!(
                followed_newest_only,
                "{title}: the newest {taken} of {all} were taken. From now on, all that is new will be.",
                title = self.title,
                taken,
                all
            ));
        }
    }

    /// Whether what has this name at its origin is new, or has another version than it had.
    pub fn is_news(&self, name: &str, version: &str) -> bool {
        let known = self.record.items.get(&fingerprint(name));
        known.is_none_or(|known| !known.version.is_empty() && known.version != version)
    }

    pub fn has_seen(&self, name: &str) -> bool {
        self.record.items.contains_key(&fingerprint(name))
    }

    /// Records a version that needs no note. After an empty one, no other is news.
    pub fn remember(&mut self, name: &str, version: &str) {
        self.record
            .items
            .entry(fingerprint(name))
            .or_default()
            .version = version.into();
    }

    /// `None` if there is nothing to save. `present` is the note that has its origin or its path, if one does.
    pub fn slot(&mut self, name: &str, version: &str, present: Option<String>) -> Option<Slot> {
        if !self.is_news(name, version) {
            return None;
        }
        let key = fingerprint(name);
        let present = present.and_then(|path| Some((self.exact_text(&path)?, path)));
        let known = self.record.items.get(&key);
        let place = match (known.filter(|known| !known.saved.is_empty()), present) {
            (None, None) => Place::New,
            (None, Some((text, path))) => Place::Other(path, text),
            (Some(known), present) => match (self.as_saved(known), present) {
                (Some((path, text)), _) => Place::Ours(path, text),
                // Another address on the list leads to it too, and keeps it up to date.
                (None, Some((text, _))) if self.saved.contains(&fingerprint(&text)) => {
                    self.remember(name, version);
                    return None;
                }
                (None, Some((_, path))) => {
                    self.shelf.warn(message!(
                        followed_copy_edited,
                        "{path} has a newer version, and was not replaced, because it is not as it was saved.",
                        path
                    ));
                    return None;
                }
                (None, None) if known.version == GONE => return None,
                (None, None) => {
                    self.shelf.warn(message!(
                        followed_copy_gone,
                        "{title}: a source has a newer version, which was left out, because its note was deleted or edited.",
                        title = self.title
                    ));
                    self.remember(name, GONE);
                    return None;
                }
            },
        };
        Some(Slot {
            key,
            version: version.into(),
            place,
        })
    }

    /// Like `slot`, for something that has an address of its own.
    pub fn slot_at(&mut self, origin: &str, version: &str) -> Option<Slot> {
        let present = self.shelf.note_from(origin).cloned();
        self.slot(&crate::add::web::identity(origin), version, present)
    }

    pub async fn save_article(
        &mut self,
        slot: Slot,
        folders: &[&str],
        article: &Article,
    ) -> Result<()> {
        let body = article.markdown(self.web, &mut self.shelf).await?;
        self.save_note(slot, folders, &article.meta, &body);
        Ok(())
    }

    pub fn save_note(&mut self, mut slot: Slot, folders: &[&str], meta: &Meta, body: &str) {
        let today = self.host.now().date;
        let origin = meta.url.as_deref().unwrap_or_default();
        let title = meta.title.as_deref().unwrap_or_default();
        // A note that was saved in another way is never replaced, so what has changed since goes beside it.
        let is_outdated =
            matches!(slot.place, Place::Other(..)) && self.shelf.holder_of(origin, body).is_none();
        if is_outdated {
            slot.place = Place::New;
        }
        if let (Place::New, Some(twin)) = (&slot.place, self.shelf.known.with_words(body)) {
            // It gets a note of its own once it says something of its own.
            self.shelf.duplicate(twin.clone());
            self.record.items.entry(slot.key).or_default().version = slot.version;
            return;
        }
        let (path, created) = match &slot.place {
            Place::New if is_outdated => (self.shelf.reserve_version(folders, title, origin), None),
            Place::New => (self.shelf.reserve(folders, title, "md"), None),
            Place::Ours(path, old) | Place::Other(path, old) => {
                (path.clone(), FrontMatter::parse(old).0.text("created"))
            }
        };
        let text = note_text(meta, body, &created.unwrap_or(today));
        if matches!(slot.place, Place::New) {
            self.shelf.save_note_at(path, meta, body);
            self.enter(slot.key, slot.version, &text);
        } else {
            self.save_text(slot, path, origin, text);
        }
    }

    /// Saves a whole note. `path` is where a new one goes.
    pub fn save_text(&mut self, slot: Slot, path: String, origin: &str, text: String) {
        self.enter(slot.key, slot.version, &text);
        match slot.place {
            Place::New => self.shelf.change_note(path, origin, None, Some(text)),
            Place::Ours(_, old) if fingerprint(&old) == fingerprint(&text) => {}
            Place::Ours(path, old) => self.shelf.change_note(path, origin, Some(old), Some(text)),
            // If it is what would have been saved, its fingerprint makes it ours from now on.
            Place::Other(path, _) => self.shelf.duplicate(path),
        }
    }

    /// Forgets everything but `names`, and deletes its notes where they are as they were saved.
    pub fn keep_only(&mut self, names: &[&String], origin: &str) {
        let keys: Vec<String> = names.iter().map(|name| fingerprint(name)).collect();
        for (key, item) in std::mem::take(&mut self.record.items) {
            if keys.contains(&key) {
                self.record.items.insert(key, item);
            } else if let Some((path, old)) = self.as_saved(&item) {
                self.shelf.change_note(path, origin, Some(old), None);
            }
        }
    }

    /// Turns the failure of one thing among many into a warning, unless the rest would fail too.
    pub fn go_on_after(&mut self, error: Error) -> Result<()> {
        use ErrorCode::{Auth, Cancelled, Conflict, Io, RateLimit, Settings};
        if matches!(
            error.code,
            Auth | Cancelled | Conflict | Io | RateLimit | Settings
        ) {
            return Err(error);
        }
        self.shelf.warn(error.message);
        Ok(())
    }

    fn enter(&mut self, key: String, version: String, text: &str) {
        self.record.items.insert(
            key,
            Item {
                version,
                saved: fingerprint(text),
            },
        );
    }

    /// The path and text of an item's note. It is read again, since a person may have edited it while others were fetched.
    fn as_saved(&self, item: &Item) -> Option<(String, String)> {
        let path = self.notes.get(&item.saved)?;
        let text = self
            .exact_text(path)
            .filter(|text| fingerprint(text) == item.saved)?;
        Some((path.clone(), text))
    }

    fn exact_text(&self, path: &str) -> Option<String> {
        self.shelf.editor.vault().exact_text(path).map(String::from)
    }
}

/// Stands for what an article says. A picture's query is left out, since it often holds a signature that expires.
pub fn version_of(article: &Article) -> String {
    let mut parts = article.parts.clone();
    for part in &mut parts {
        if let Part::Image { address, .. } = part {
            address.truncate(address.find('?').unwrap_or(address.len()));
        }
    }
    let targets = Targets {
        base: Some(&article.base),
        ..Targets::default()
    };
    let title = article.meta.title.as_deref().unwrap_or_default();
    short_hash(&format!("{title}\n{}", targets.markdown(&parts)))
}
