//! Which sources a request means, and the queue that lets an interrupted batch go on.

pub mod scan;
pub mod status;
pub mod task;

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_formats::Source;
use catena_formats::format::Format;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message::Message;
use catena_notes::paths::is_inside;
use catena_notes::search::terms;
use catena_page::names::{file_stem, is_conflicted_copy, name_key};
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::code::{self, Repository};
use crate::report::CompileRequest;
use crate::select::status::SourceState;
use crate::select::task::classify;

const QUEUE: &str = "queue.json";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Selection {
    pub items: Vec<Item>,
    pub topic: Option<String>,
    pub upgrade: bool,
    /// Their notes are among the items, and are not written yet.
    #[serde(skip)]
    pub repositories: Rc<Vec<Repository>>,
    #[serde(skip)]
    pub warnings: Vec<Message>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub path: String,
    /// Named by its own path, and not found in a folder.
    pub is_named: bool,
}

impl Selection {
    pub async fn of(
        wiki: &Wiki<'_>,
        host: &dyn Host,
        sources: &Sources<'_>,
        request: &CompileRequest,
    ) -> Result<Self> {
        if request.resume {
            let none = || {
                Error::new(
                    ErrorCode::NotFound,
                    "No batch was interrupted. Compile to take what is new or changed.",
                )
            };
            return Self::saved(host).await?.ok_or_else(none);
        }
        let found = |path: String| Item {
            path,
            is_named: false,
        };
        let mut items: Vec<Item> = if request.paths.is_empty() && request.code.is_empty() {
            let missing = wiki.catalog.missing(&wiki.vault());
            let returned = missing
                .into_iter()
                .filter_map(|record| crate::retract::again(wiki, record));
            known_sources(wiki)
                .into_iter()
                .chain(returned.map(|task| task.path))
                .map(found)
                .collect()
        } else {
            Vec::new()
        };
        for path in request.paths.iter().map(|path| tidy_path(wiki, path)) {
            let vault = wiki.vault();
            let inside: Vec<&str> = vault.paths_under(&path).collect();
            if inside.is_empty() || wiki.holds(&format!("{path}/")) {
                items.push(Item {
                    path,
                    is_named: true,
                });
            } else {
                items.extend(
                    inside
                        .into_iter()
                        .filter(|file| could_be_source(wiki, file, &path))
                        .map(|path| found(path.into())),
                );
            }
        }
        let (repositories, mut warnings) = code::repositories(wiki, host, request).await?;
        for repository in &repositories {
            repository
                .notes
                .iter()
                .for_each(|(path, text)| sources.preset(path, Rc::clone(text)));
            items.retain(|item| !repository.holds(&item.path));
            items.extend(repository.sources(wiki).into_iter().map(found));
            warnings.extend_from_slice(&repository.warnings);
        }
        let mut seen = BTreeSet::new();
        items.retain(|item| seen.insert(item.path.clone()));

        let topic = request
            .topic
            .as_deref()
            .map(|topic| topic_name(wiki, topic))
            .transpose()?;
        if let Some(topic) = &topic {
            let mut matching = Vec::new();
            for item in items {
                if item.is_named
                    || sources
                        .get(&item.path)
                        .await
                        .is_ok_and(|source| is_about(&source, topic))
                {
                    matching.push(item);
                }
            }
            if matching.is_empty() {
                let message =
                    format!("No source is about “{topic}”. Try other words, or name the sources.");
                return Err(Error::new(ErrorCode::NotFound, message));
            }
            items = matching;
        }
        Ok(Self {
            items,
            topic,
            upgrade: request.upgrade,
            repositories: Rc::new(repositories),
            warnings,
        })
    }

    /// The compiled sources that these files or folders mean.
    pub async fn to_retract(wiki: &Wiki<'_>, sources: &Sources<'_>, paths: &[String]) -> Self {
        let mut items: Vec<Item> = Vec::new();
        for path in paths.iter().map(|path| tidy_path(wiki, path)) {
            let inside = wiki
                .catalog
                .records
                .values()
                .filter(|record| is_inside(&record.source, &path));
            let mut paths: Vec<String> = inside.map(|record| record.source.clone()).collect();
            if paths.is_empty() {
                // A source's page names it too, and so does the file that it was renamed to.
                let renamed = sources
                    .get(&path)
                    .await
                    .ok()
                    .map(|source| classify(wiki, &source));
                let renamed = renamed
                    .filter(|(state, _)| *state == SourceState::Renamed)
                    .and_then(|(_, record)| record);
                paths.push(
                    wiki.catalog
                        .records
                        .get(&path)
                        .or(renamed.as_ref())
                        .map_or(path, |record| record.source.clone()),
                );
            }
            paths.retain(|path| !items.iter().any(|item| item.path == *path));
            items.extend(paths.into_iter().map(|path| Item {
                path,
                is_named: true,
            }));
        }
        Self {
            items,
            ..Self::default()
        }
    }

    pub async fn saved(host: &dyn Host) -> Result<Option<Self>> {
        Ok(host
            .read_state(QUEUE)
            .await?
            .and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    /// The whole batch is saved once. Resuming it skips what has landed, as any compile does.
    pub async fn save(&self, host: &dyn Host) -> Result<()> {
        host.write_state(QUEUE, Some(&serde_json::to_vec(self).unwrap_or_default()))
            .await
    }
}

pub async fn clear_queue(_session: &Session, host: &dyn Host, _request: NoRequest) -> Result<()> {
    host.write_state(QUEUE, None).await
}

/// Whatever is in the source folder, and the notes elsewhere that were compiled before. Sorted.
pub fn known_sources(wiki: &Wiki) -> BTreeSet<String> {
    let vault = wiki.vault();
    let compiled = wiki
        .catalog
        .records
        .values()
        .map(|record| record.source.as_str())
        .filter(|path| vault.contains(path));
    vault
        .paths_under(&wiki.schema.layout.raw)
        .chain(compiled)
        .filter(|path| could_be_source(wiki, path, &wiki.schema.layout.raw))
        .map(String::from)
        .collect()
}

/// `folder` is the one being scanned. A repository in it is compiled whole, and not file by file.
fn could_be_source(wiki: &Wiki, path: &str, folder: &str) -> bool {
    let is_aside = || {
        catena_formats::okf::is_aside(&wiki.vault(), path)
            || is_attachment(wiki, path)
            || code::root_of(wiki, path).is_some_and(|root| root.len() >= folder.len())
    };
    refusal(wiki, path).is_none() && (wiki.catalog.record_of(path).is_some() || !is_aside())
}

/// Whether a scan of folders passes a file over, because it is read as part of another source.
fn is_attachment(wiki: &Wiki, path: &str) -> bool {
    let vault = wiki.vault();
    // A browser saves a page's scripts, styles and pictures beside it.
    let of_saved_page = path.split_once("_files/").is_some_and(|(page, _)| {
        [".html", ".htm"]
            .iter()
            .any(|end| vault.contains(&format!("{page}{end}")))
    });
    let embeds = |note: &str| {
        let links = vault
            .text(note)
            .map(|text| catena_notes::markdown::parse(&text).links)
            .unwrap_or_default();
        wiki.is_source(note)
            && links
                .iter()
                .any(|link| link.embed && vault.resolve(&link.target, note) == Some(path))
    };
    let is_embedded = || {
        catena_store::sources::pictures::is_saved_picture(path)
            || vault.backlinks(path).into_iter().any(embeds)
    };
    of_saved_page || (Format::of(path) == Ok(Format::Image) && is_embedded())
}

/// Why a file is never a source, whatever it holds.
pub fn refusal(wiki: &Wiki, path: &str) -> Option<Error> {
    let layout = &wiki.schema.layout;
    let message = if wiki.holds(&format!("{path}/")) {
        let step = match layout.wiki.as_str() {
            "" => format!(
                "Move it to {}, or list its folder under ignore in {}",
                layout.raw, layout.schema
            ),
            folder => format!("Pick a note outside {folder}"),
        };
        format!("{path} is part of the wiki, and the wiki is never its own source. {step}.")
    } else if is_conflicted_copy(path) {
        format!("{path} is a sync conflict's copy. Merge it into the original, and compile that.")
    } else {
        return None;
    };
    Some(Error::new(ErrorCode::NotASource, message))
}

/// A path as the vault has it. A note may be named without its `.md`.
pub fn tidy_path(wiki: &Wiki, path: &str) -> String {
    let path: String = path
        .trim_start_matches("./")
        .trim_matches('/')
        .nfc()
        .collect();
    let note = format!("{path}.md");
    let is_known =
        |path: &str| wiki.vault().contains(path) || wiki.catalog.record_of(path).is_some();
    if !is_known(&path) && is_known(&note) {
        note
    } else {
        path
    }
}

/// The topic as earlier compiles spelled it, if its folder can be one of its own.
fn topic_name(wiki: &Wiki, topic: &str) -> Result<String> {
    let key = name_key(topic);
    let folders = wiki
        .schema
        .types
        .iter()
        .map(|kind| kind.folder.as_str())
        .chain(["sources", "indexes"]);
    if key.is_empty()
        || !wiki.schema.layout.can_hold_topic(topic)
        || folders
            .into_iter()
            .any(|folder| folder.to_lowercase() == file_stem(topic).to_lowercase())
    {
        let message = format!(
            "“{}” cannot name a topic's folder. Choose other words.",
            one_line(topic)
        );
        return Err(Error::new(ErrorCode::Usage, message));
    }
    let known = wiki
        .catalog
        .records
        .values()
        .flat_map(|record| &record.topics)
        .find(|known| name_key(known) == key);
    Ok(known.cloned().unwrap_or_else(|| file_stem(topic)))
}

/// A source is about a topic if its title or a heading has all of the topic's words, or more than a passing passage does.
fn is_about(source: &Source, topic: &str) -> bool {
    let all = terms(topic);
    let weighty: Vec<&String> = all
        .iter()
        .filter(|term| !catena_notes::sentences::has_word("the a an of and in on for to", term))
        .collect();
    let has_all = |text: &str| {
        let own = terms(text);
        weighty.iter().all(|term| own.contains(term))
    };
    let mentions = source
        .passages
        .iter()
        .filter(|passage| has_all(&format!("{} {}", passage.place.headings, passage.text)))
        .count();
    has_all(&source.title)
        || mentions >= (source.passages.len() / 20).clamp(2, 5)
        || mentions * 4 >= source.passages.len()
}
