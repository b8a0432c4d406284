//! Which sources a request means, what has changed in them, and the queue that lets an interrupted batch go on.

pub mod at_rest;
mod catching_up;
mod deletions;
mod files;
pub mod follow;
mod moved_pages;
mod moves;
pub mod offers;
mod privacy;
mod quoted;
pub mod record;
pub mod relinking;
pub mod scan;
mod state;
pub mod status;
pub mod task;
pub mod waiting;

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_formats::Source;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::paths::is_inside;
use catena_notes::search::terms;
use catena_page::names::{file_stem, name_key};
use catena_page::record::RecordStatus;
use catena_page::source_file::Standing;
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::code::{self, Repository};
pub use crate::report::Item;
use crate::report::{CompileRequest, SourceOutcome};
pub use catching_up::{catch_up, follow_files};
use files::could_be_source;
pub use files::{SourceFilesRequest, known_sources, refusal, source_files, watched_files};
use follow::Following;
pub use moved_pages::{follow_pages, missing_pages};
pub use quoted::lost_quotes;
pub use state::{classify, classify_unread};
use task::{SourceOptions, SourceTask};

const QUEUE: &str = "queue.json";
/// One part in this many of all sources.
const MIN_SHARE_FOR_MEMOS: usize = 50;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Selection {
    pub items: Vec<Item>,
    pub topic: Option<String>,
    #[serde(default)]
    pub focus: Option<String>,
    /// Those of a review that is shown again.
    #[serde(skip)]
    pub notes: Vec<String>,
    pub upgrade: bool,
    /// Each source is shown to the person before it lands, also when the batch is resumed.
    #[serde(default)]
    pub review: bool,
    /// The program that works through it, until that stops.
    #[serde(default)]
    pub holder: Option<String>,
    /// Their notes are among the items, and are not written yet.
    #[serde(skip)]
    pub repositories: Rc<Vec<Repository>>,
    #[serde(skip)]
    pub warnings: Vec<Message>,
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
                    message!(
                        no_batch,
                        "No batch was interrupted. Compile to take what is new or changed."
                    ),
                )
            };
            return Self::saved(host).await?.ok_or_else(none);
        }
        let found = |path: String| Item {
            path,
            is_named: false,
        };
        let mut items: Vec<Item> = if !request.paths.is_empty() || !request.code.is_empty() {
            Vec::new()
        } else if request.upgrade {
            let drafts = wiki
                .catalog
                .records
                .values()
                .filter(|record| record.status == RecordStatus::Draft);
            let paths: BTreeSet<String> = drafts.map(|record| record.source.clone()).collect();
            paths.into_iter().map(found).collect()
        } else {
            let missing = wiki.catalog.missing(&wiki.vault());
            let returned = missing
                .into_iter()
                .filter_map(|record| SourceTask::retract_again(wiki, record));
            known_sources(wiki)
                .into_iter()
                .chain(returned.map(|task| task.path))
                .chain(code::gone_from_followed(wiki))
                .map(found)
                .collect()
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
        // The drafts of a repository are redone from its copy, so that nothing new is sent.
        let (repositories, mut warnings) =
            if request.upgrade && request.paths.is_empty() && request.code.is_empty() {
                Default::default()
            } else {
                code::repositories(wiki, host, &request.paths, &request.code).await?
            };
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
                let message = message!(
                    no_source_about,
                    "No source is about “{topic}”. Try other words, or name the sources.",
                    topic
                );
                return Err(Error::new(ErrorCode::NotFound, message));
            }
            items = matching;
        }
        Ok(Self {
            items,
            topic,
            focus: request
                .focus
                .as_deref()
                .map(one_line)
                .filter(|focus| !focus.is_empty()),
            notes: request.notes.clone(),
            upgrade: request.upgrade,
            review: request.review,
            holder: None,
            repositories: Rc::new(repositories),
            warnings,
        })
    }

    /// Finds what the selected files' records have to follow, and drops the items that have nothing left to do.
    pub async fn narrow(
        &mut self,
        wiki: &Wiki<'_>,
        host: &dyn Host,
        sources: &Sources<'_>,
    ) -> Result<Following> {
        self.drop_resting(wiki, host).await?;
        let has_record =
            |item: &&Item| item.is_named || wiki.catalog.record_of(&item.path).is_some();
        let known = self
            .items
            .iter()
            .filter(has_record)
            .filter(|item| refusal(wiki, &item.path).is_none());
        let known: Vec<Item> = known.cloned().collect();
        let options = SourceOptions {
            is_named: false,
            upgrade: self.upgrade,
            topic: self.topic.as_ref(),
        };
        let mut idle = BTreeSet::new();
        let following = Following::find(wiki, host, sources, &known, &mut |file| {
            let is_unchanged = |source: &Rc<Source>| {
                let task = SourceTask::compile(file.wiki, Rc::clone(source), options);
                task.is_err_and(|report| report.status == SourceOutcome::Unchanged)
            };
            // Pictures that wait for a transcription are work too.
            let is_whole =
                |source: &Rc<Source>| source.scans.iter().all(|scan| scan.is_transcribed);
            // What stands at a path that its source has left is no source, outside the source folder.
            if !file.wiki.is_source(file.path)
                || file
                    .source
                    .as_ref()
                    .is_ok_and(|source| is_whole(source) && is_unchanged(source))
            {
                idle.insert(file.path.to_owned());
            }
        })
        .await?;
        for followed in following
            .changes
            .values()
            .filter(|followed| followed.old.source != followed.new.source)
        {
            // A name that a person gave follows the source, unless another file has taken it.
            let is_gone = !wiki.vault().contains(&followed.old.source);
            // To have a move out of the source folder followed is no consent to what is written there later.
            let has_left = followed.new.file.standing == Standing::Moved;
            for item in self.items.iter_mut().filter(|item| {
                (is_gone && item.path == followed.old.source)
                    || (has_left && item.path == followed.new.source)
            }) {
                *item = Item {
                    path: followed.new.source.clone(),
                    is_named: false,
                };
            }
        }
        let mut seen = BTreeSet::new();
        // A repository's copy is yet to be written.
        idle.retain(|path| !code::is_copy(wiki, path));
        self.items.retain(|item| {
            (item.is_named || !idle.contains(&item.path)) && seen.insert(item.path.clone())
        });
        Ok(following)
    }

    /// Drops the compiled sources that nobody named and that are at rest, without reading them.
    async fn drop_resting(&mut self, wiki: &Wiki<'_>, host: &dyn Host) -> Result<()> {
        let may_rest = |item: &&Item| {
            !item.is_named
                && wiki.catalog.has_record_of(&item.path)
                && !code::is_copy(wiki, &item.path)
        };
        let paths: Vec<&str> = self
            .items
            .iter()
            .filter(may_rest)
            .map(|item| item.path.as_str())
            .collect();
        // Reading a few sources is quicker than going through the memos of every page.
        if self.upgrade
            || self.topic.is_some()
            || paths.len() * MIN_SHARE_FOR_MEMOS <= wiki.catalog.records.len()
        {
            return Ok(());
        }
        let found =
            at_rest::find(wiki, host, &paths, &at_rest::Cited::of(wiki, host).await).await?;
        let idle = paths
            .iter()
            .zip(found)
            .filter(|(_, rest)| rest.is_some_and(|rest| rest.is_whole));
        let idle: BTreeSet<String> = idle.map(|(path, _)| (*path).into()).collect();
        self.items.retain(|item| !idle.contains(&item.path));
        Ok(())
    }

    /// The compiled sources that these files or folders mean, and what their records have to follow first.
    pub async fn to_retract(
        wiki: &Wiki<'_>,
        host: &dyn Host,
        sources: &Sources<'_>,
        paths: &[String],
    ) -> Result<(Self, Following)> {
        let paths: Vec<String> = paths.iter().map(|path| tidy_path(wiki, path)).collect();
        let named = |path: String| Item {
            path,
            is_named: true,
        };
        let files = paths
            .iter()
            .filter(|path| wiki.vault().contains(path) && refusal(wiki, path).is_none());
        let files: Vec<Item> = files.cloned().map(named).collect();
        let mut following = Following::find(wiki, host, sources, &files, &mut |_| {}).await?;
        following.keep_for_retracting(wiki, &paths);
        let assumed = following.assumed(wiki);
        let catalog = &assumed.as_ref().unwrap_or(wiki).catalog;
        let mut items: Vec<Item> = Vec::new();
        for path in paths {
            let inside = catalog
                .records
                .values()
                .filter(|record| is_inside(&record.source, &path));
            let mut found: Vec<String> = inside.map(|record| record.source.clone()).collect();
            if found.is_empty() {
                // A source's page names it too.
                found.push(
                    catalog
                        .records
                        .get(&path)
                        .map_or(path, |record| record.source.clone()),
                );
            }
            for path in found {
                if items.iter().all(|item| item.path != path) {
                    items.push(named(path));
                }
            }
        }
        Ok((
            Self {
                items,
                ..Self::default()
            },
            following,
        ))
    }

    /// What the person asks of the model.
    pub fn all_notes(&self) -> Vec<String> {
        self.focus.iter().chain(&self.notes).cloned().collect()
    }

    pub async fn saved(host: &dyn Host) -> Result<Option<Self>> {
        Ok(host
            .read_state(QUEUE)
            .await?
            .and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    /// Whether another program is still working through it.
    pub async fn runs_elsewhere(&self, host: &dyn Host) -> bool {
        match &self.holder {
            Some(holder) => *holder != host.holder() && host.is_alive(holder).await,
            None => false,
        }
    }

    /// Notes that the saved batch has stopped, since the program that ran it may live on.
    pub async fn leave(host: &dyn Host) -> Result<()> {
        match Self::saved(host).await? {
            Some(saved) => {
                Self {
                    holder: None,
                    ..saved
                }
                .save(host)
                .await
            }
            None => Ok(()),
        }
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

/// A path as the vault has it. A note may be named without its `.md`.
pub fn tidy_path(wiki: &Wiki, path: &str) -> String {
    let path = path.trim_start_matches("./").trim_matches('/');
    // Two files may differ only in how their accents are encoded.
    let path: String = if wiki.vault().contains(path) {
        path.into()
    } else {
        path.nfc().collect()
    };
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
        let message = message!(
            bad_topic,
            "“{topic}” cannot name a topic's folder. Choose other words.",
            topic = one_line(topic)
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
