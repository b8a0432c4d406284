//! Where a wiki's files are. Ours follows from two settings; an adopted one is described by its schema's properties.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::paths::{is_inside, is_within, join};
use catena_notes::vault;

/// An adopted wiki's schema, where `schema.md` in the wiki folder of the settings cannot be it.
pub const ROOT_SCHEMA: &str = "catena-schema.md";
/// The findings of lint that a person dismissed. It is no page.
pub const DISMISSED: &str = "catena-dismissed.md";
/// The list of what is followed. It is no page.
pub const FOLLOWING: &str = "catena-following.md";
/// As the folder of the wiki or of a type: no folder of its own.
pub const HERE: &str = ".";

/// Paths from the vault's root.
#[derive(Clone, Debug, Hash)]
pub struct Layout {
    /// Where new pages go. Empty for a wiki at the vault's root, so build paths with [`Layout::join`].
    pub wiki: String,
    pub raw: String,
    pub schema: String,
    pub index: String,
    pub log: String,
    pub overview: String,
    pub memory: String,
    /// The folder of source pages.
    pub sources: String,
    /// Another tool or a person started this wiki, and may still keep its index and log.
    pub adopted: bool,
    /// More folders of pages, such as translations. They are read and linted, and compiling adds nothing to them.
    pub others: Vec<String>,
    /// Files and folders inside the wiki that are no part of it.
    pub ignored: Vec<String>,
    /// In a wiki at the root, files and folders of pages that no type names.
    pub included: Vec<String>,
    pub log_is_newest_first: bool,
}

impl Layout {
    pub fn standard(wiki: String, raw: String) -> Self {
        let path = |name: &str| join(&wiki, name);
        Self {
            schema: path("schema.md"),
            index: path("index.md"),
            log: path("log.md"),
            overview: path("overview.md"),
            memory: path("memory.md"),
            sources: path("sources"),
            adopted: false,
            others: Vec::new(),
            ignored: Vec::new(),
            included: Vec::new(),
            log_is_newest_first: false,
            wiki,
            raw,
        }
    }

    /// This layout as a schema's properties change it. Only a schema that says `adopted` has a say.
    pub(super) fn described_by(self, front: &FrontMatter) -> Result<Self> {
        if !front.has("adopted") {
            return Ok(self);
        }
        let checked = |key: &str, value: &str| {
            folder(
                message!(
                    folder_of_property,
                    "The property {key} in {schema}",
                    key,
                    schema = self.schema
                ),
                value,
            )
        };
        let one = |key: &str| {
            front
                .exact(key)
                .first()
                .map(|value| checked(key, value))
                .transpose()
        };
        let note = |key: &str| {
            let with_extension = |path: String| {
                if vault::is_markdown(&path) {
                    path
                } else {
                    path + ".md"
                }
            };
            one(key).map(|path| path.map(with_extension))
        };
        let wiki = match front.text("wiki-folder").as_deref() {
            Some(HERE | "/") => String::new(),
            _ => one("wiki-folder")?.unwrap_or_else(|| self.wiki.clone()),
        };
        let usual = Self::standard(wiki, one("raw-folder")?.unwrap_or_else(|| self.raw.clone()));
        let others = front
            .exact("other-folders")
            .into_iter()
            .map(|path| checked("other-folders", &path));
        let paths = |key: &str| {
            let listed = front.exact(key).into_iter();
            listed.map(|path| path.trim_matches('/').into()).collect()
        };
        let usual_memory = usual.join("catena-memory.md");
        let layout = Self {
            schema: self.schema.clone(),
            index: note("index")?.unwrap_or(usual.index),
            log: note("log")?.unwrap_or(usual.log),
            overview: note("overview")?.unwrap_or(usual.overview),
            sources: one("source-pages")?.unwrap_or(usual.sources),
            // Another tool's wiki may have a page about memory.
            memory: usual_memory,
            adopted: true,
            others: others.collect::<Result<_>>()?,
            ignored: paths("ignore"),
            included: paths("include"),
            log_is_newest_first: front
                .text("log-order")
                .is_some_and(|order| order.to_lowercase().starts_with("new")),
            ..usual
        };
        let written = [&layout.wiki, &layout.index, &layout.log, &layout.overview];
        let misplaced = written
            .into_iter()
            .find(|path| is_within(path, &layout.raw));
        let Some(path) = misplaced.or(Some(&layout.sources).filter(|path| !layout.holds(path)))
        else {
            return Ok(layout);
        };
        let message = message!(
            schema_misplaces,
            "{schema} puts {path} among the sources or outside the wiki. Correct its properties.",
            schema = self.schema,
            path
        );
        Err(Error::new(ErrorCode::Settings, message))
    }

    /// The path of a file or folder in the wiki's folder.
    pub fn join(&self, name: &str) -> String {
        join(&self.wiki, name)
    }

    /// Whether a file or folder is the wiki's own, and so never a source.
    pub fn holds(&self, path: &str) -> bool {
        let bare = path.trim_end_matches('/');
        let is_left_out = || {
            is_within(bare, &self.raw) || self.ignored.iter().any(|other| is_within(bare, other))
        };
        let is_in = |folder: &String| {
            if folder.is_empty() {
                !bare.is_empty()
            } else {
                is_inside(path, folder)
            }
        };
        self.is_special(bare) || (self.folders().any(is_in) && !is_left_out())
    }

    /// Whether a topic's folder would be the wiki's own, and not the sources' or an ignored one.
    pub fn can_hold_topic(&self, topic: &str) -> bool {
        self.holds(&format!("{}/", self.join(&crate::names::file_stem(topic))))
    }

    /// Every folder of pages.
    pub fn folders(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.wiki).chain(&self.others)
    }

    /// The one of [`Layout::folders`] that a page is in.
    pub fn folder_of(&self, path: &str) -> &str {
        self.others
            .iter()
            .find(|folder| is_inside(path, folder))
            .unwrap_or(&self.wiki)
    }

    /// The wiki's own files that are not about a subject.
    pub fn is_special(&self, path: &str) -> bool {
        [
            &self.schema,
            &self.index,
            &self.log,
            &self.overview,
            &self.memory,
        ]
        .iter()
        .any(|file| *file == path)
    }

    /// Whether a note at this path could be a page: one of the wiki's that has no other role.
    pub fn can_be_page(&self, path: &str) -> bool {
        let has_role = self.is_special(path)
            || self.is_index_name(path)
            || [DISMISSED, FOLLOWING].contains(&vault::file_name(path));
        self.holds(path)
            && vault::is_markdown(path)
            && !has_role
            && !crate::names::is_conflicted_copy(path)
    }

    /// The index, or in an adopted wiki a folder's own.
    pub fn is_index_name(&self, path: &str) -> bool {
        let name = vault::file_name(path);
        let is_like = |other: &str| name.trim_start_matches('_').eq_ignore_ascii_case(other);
        path == self.index
            || (self.adopted && (is_like("index.md") || is_like(vault::file_name(&self.index))))
    }
}

/// A folder's path, if it stays inside the vault and every system takes it.
pub fn folder(what: Message, value: &str) -> Result<String> {
    let path = value.trim().replace('\\', "/");
    let path = path.strip_prefix("./").unwrap_or(&path).trim_matches('/');
    let is_safe = |part: &str| {
        !part.is_empty() && !part.starts_with('.') && !part.contains([':', '*', '?', '"', '>'])
    };
    if path.split('/').all(is_safe) && crate::citation::is_linkable(&format!("{path}/page.md")) {
        return Ok(unicode_normalization::UnicodeNormalization::nfc(path).collect());
    }
    let message = message!(
        bad_folder,
        "{what} is \"{value}\". Name a folder inside the vault, without dots or symbols.",
        what,
        value = one_line(value)
    );
    Err(Error::new(ErrorCode::Settings, message))
}
