//! The wiki as it stands in the vault: its schema, its pages and their citations. [`Wiki`] reads it, and
//! [`editor::Editor`] changes it.

pub mod catalog;
mod disputed;
pub mod editor;
pub mod external_index;
pub mod index;
mod knock_on;
pub mod linker;
pub mod merges;
pub mod overruled;
mod parsed;
pub mod property_links;
pub mod provenance;
pub mod recall;
pub mod receipts;
mod removals;
pub mod rereading;
mod section_links;

use std::cell::{Ref, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use catena_notes::hash::PassageId;
use catena_notes::sentences::leans_back;
use catena_page::Resolver;

use catalog::{Catalog, words_hash};
use catena_formats::{Passage, Source};
use catena_notes::error::Result;
use catena_notes::folding::fold;
use catena_notes::markdown::escape::link_label;
use catena_notes::search::Query;
use catena_notes::vault::{self, Vault};
use catena_notes::wording::truncate;
use catena_page::Page;
use catena_page::citation::{Citation, SourceLink, is_linkable, link_target};
use catena_page::names::{file_stem, title_stem};
use catena_page::record::Record;
use catena_page::schema::Schema;
use catena_page::source_file::{Standing, exact_path};

use crate::host::Host;
use crate::session::{Session, file_stamps, memos};

pub struct Wiki<'a> {
    pub session: &'a Session,
    pub schema: Schema,
    pub catalog: Rc<Catalog>,
    /// The files that the host has refused to write during this operation.
    pub read_only: BTreeSet<String>,
    parsed_pages: RefCell<parsed::ParsedPages>,
}

/// Resolves the links of one page.
pub struct PageLinks<'a> {
    pub wiki: &'a Wiki<'a>,
    pub from: &'a str,
}

impl Resolver for PageLinks<'_> {
    fn source_of(&self, target: &str) -> String {
        self.wiki.source_of(target, self.from)
    }

    fn resolve(&self, target: &str) -> Option<String> {
        self.wiki
            .vault()
            .resolve(target, self.from)
            .map(String::from)
    }
}

/// What a passage may lean on: the headings above it, and the passage before it. That is the one before it in its
/// paragraph, or the end of the last paragraph if it points back.
fn context_of(source: &Source, passage: &Passage) -> Vec<PassageId> {
    let passages = &source.passages;
    let start = passages.partition_point(|other| other.block < passage.block);
    let offset = passages[start..]
        .iter()
        .position(|other| other.id == passage.id)
        .unwrap_or(0);
    let before = (start + offset)
        .checked_sub(1)
        .filter(|_| offset > 0 || leans_back(&passage.text));
    let mut context = vec![PassageId::of(&passage.place.headings)];
    context.extend(before.map(|at| passages[at].id));
    context
}

impl<'a> Wiki<'a> {
    pub async fn open(session: &'a Session, host: &dyn Host) -> Result<Self> {
        session.refresh(host).await?;
        Self::as_refreshed(session, host).await
    }

    /// For a vault that has just been refreshed.
    pub async fn as_refreshed(session: &'a Session, host: &dyn Host) -> Result<Self> {
        memos::load(session, host, catalog::TABLE).await;
        let mut schema = session.schema()?;
        if file_stamps::update(session, host, &schema).await? {
            schema = session.schema()?;
        }
        Ok(Self::under(session, schema))
    }

    /// Without a look at the files.
    pub fn in_memory(session: &'a Session) -> Result<Self> {
        let schema = session.schema()?;
        Ok(Self::under(session, schema))
    }

    /// The vault as it is in memory, seen through this schema.
    pub fn under(session: &'a Session, schema: Schema) -> Self {
        Self {
            session,
            catalog: Catalog::current(session, &schema),
            schema,
            read_only: BTreeSet::new(),
            parsed_pages: RefCell::default(),
        }
    }

    /// The wiki with these records in the place of those that their pages hold.
    pub fn assuming(&self, records: &mut dyn Iterator<Item = Record>) -> Self {
        let mut catalog = (*self.catalog).clone();
        records.for_each(|record| catalog.assume(Rc::new(record)));
        Self {
            session: self.session,
            schema: self.schema.clone(),
            catalog: Rc::new(catalog),
            read_only: self.read_only.clone(),
            parsed_pages: RefCell::default(),
        }
    }

    /// Do not hold this across an `await`.
    pub fn vault(&self) -> Ref<'a, Vault> {
        self.session.vault.borrow()
    }

    pub fn text(&self, path: &str) -> Option<String> {
        self.vault().exact_text(path).map(String::from)
    }

    pub fn is_answer(&self, path: &str) -> bool {
        self.catalog
            .pages
            .get(path)
            .is_some_and(|page| page.kind == catena_page::schema::ANSWER)
    }

    pub fn page(&self, path: &str) -> Option<Page> {
        self.vault()
            .text(path)
            .map(|text| self.parse_page(path, &text))
    }

    /// Reads text as the page at `path`.
    pub fn parse_page(&self, path: &str, text: &str) -> Page {
        let mut page = Rc::unwrap_or_clone(self.parsed(path, text));
        page.language.clone_from(&self.schema.language);
        if self.read_only.contains(path) {
            page.read_only = Some(catena_page::ReadOnly::Protected);
        }
        page
    }

    /// The paths of the best notes for text that no person typed. An empty `folder` is the whole vault.
    pub fn related(&self, text: String, folder: &str, limit: usize) -> Vec<String> {
        let folder = (!folder.is_empty()).then(|| folder.into());
        let query = Query {
            text,
            limit,
            folder,
            follow_links: false,
            snippets: false,
            plain: true,
            ..Query::default()
        };
        self.vault()
            .search(&query)
            .into_iter()
            .map(|hit| hit.path)
            .collect()
    }

    /// The source that a citation's link stands for, even if the file is gone. The records say which, so no note can
    /// capture a citation by taking a source's name.
    pub fn source_of(&self, target: &str, from: &str) -> String {
        let vault = self.vault();
        let exact = exact_path(target, from, &vault);
        if self.catalog.has_record_of(&exact) {
            return exact;
        }
        let mut named = self.catalog.records_named(target);
        if let Some(record) = named.find(|record| record.file.link.as_deref() == Some(target)) {
            return record.source.clone();
        }
        // A source that no link can name is cited through its page.
        if let Some(record) = self.catalog.records.get(&exact) {
            return record.source.clone();
        }
        if vault.contains(&exact) && target.contains('/') {
            return exact;
        }
        let end = format!("/{}", link_target(&exact));
        let mut named = self.catalog.records_named(target);
        if let Some(record) =
            named.find(|record| format!("/{}", link_target(&record.source)).ends_with(&end))
        {
            return record.source.clone();
        }
        match vault.resolve(target, from) {
            Some(path) => self
                .catalog
                .records
                .get(path)
                .map_or(path, |record| &record.source)
                .into(),
            None => exact,
        }
    }

    /// Whether a source's present text may go to a model without the person naming it.
    pub fn may_send(&self, source: &Source) -> bool {
        let Some(record) = self.catalog.record_of(&source.path) else {
            let mut twins = self.catalog.records_with_words(&source.hash);
            return self.is_source(&source.path) && twins.all(|twin| twin.is_active());
        };
        let is_as_compiled = || {
            words_hash(&record.hash) == words_hash(&source.hash)
                || self.is_same_file(record, source)
        };
        record.is_active() && (record.file.standing == Standing::Confirmed || is_as_compiled())
    }

    /// Whether a file is the wiki's own, and so never a source.
    pub fn holds(&self, path: &str) -> bool {
        self.schema.layout.holds(path)
    }

    /// Whether this is a wiki of ours: set up, compiled into or adopted. Other tools have a `schema.md` too.
    pub fn is_declared(&self) -> bool {
        // A wiki in several languages gives every note a `language`, and then a title or tags as well.
        let is_ours = |text: String| {
            let front = catena_notes::front_matter::FrontMatter::parse(&text).0;
            let has_any = |keys: &[&str]| keys.iter().any(|key| front.has(key));
            front.has("adopted")
                || (has_any(&["language", "Language"]) && !has_any(&["title", "tags"]))
        };
        !self.catalog.records.is_empty()
            || self.text(&self.schema.layout.schema).is_some_and(is_ours)
            || self
                .text(&self.schema.layout.index)
                .is_some_and(|text| index::is_index(&text))
    }

    /// Whether a file is a source, compiled or waiting. Nothing ever edits one.
    pub fn is_source(&self, path: &str) -> bool {
        catena_notes::paths::is_inside(path, &self.schema.layout.raw)
            || self.catalog.has_record_of(path)
            || self.schema.covered.paths.contains(path)
    }

    /// Every file that can hold citations: subject pages, answers, source pages and the overview.
    pub fn citing_files(&self) -> Vec<String> {
        let overview =
            Some(&self.schema.layout.overview).filter(|path| self.vault().contains(path));
        self.catalog
            .pages
            .keys()
            .chain(self.catalog.records.keys())
            .chain(overview)
            .cloned()
            .collect()
    }

    /// The files of the wiki, pages or not, that `is_wanted` picks.
    pub fn files_where(&self, is_wanted: &dyn Fn(&str) -> bool) -> BTreeSet<String> {
        let vault = self.vault();
        let folders = self.schema.layout.folders();
        let paths = folders.flat_map(|folder| vault.paths_under(folder));
        let wanted = paths.filter(|path| self.holds(path) && is_wanted(path));
        wanted.map(String::from).collect()
    }

    /// The copies that a sync service has left of the wiki's notes. None of them counts as a page.
    pub fn conflicted_copies(&self) -> Vec<String> {
        Vec::from_iter(self.files_where(&catena_page::names::is_conflicted_copy))
    }

    pub fn can_cite(&self, path: &str) -> bool {
        self.catalog.pages.contains_key(path)
            || self.catalog.records.contains_key(path)
            || path == self.schema.layout.overview
    }

    /// Whether a person's text on this page has these words, which an answer may quote.
    pub fn has_own_words(&self, path: &str, quote: &str) -> bool {
        let page = self
            .page(path)
            .filter(|_| self.can_cite(path))
            .unwrap_or_default();
        let theirs = page.claims().into_iter().filter(|claim| claim.is_persons());
        let words: String = theirs.map(|claim| fold(&claim.plain())).collect();
        words.contains(&fold(quote))
    }

    /// The citation of a passage. A file whose name no link can hold is reached through its page.
    pub fn cite(&self, source: &Source, passage: &Passage) -> Citation {
        let title =
            Some(link_label(&truncate(&source.title, 80))).filter(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| "Source".into());
        let label = passage.place.label.as_ref().map_or_else(
            || title.clone(),
            |label| format!("{title}, {}", link_label(label)),
        );
        let link = if is_linkable(&source.path) {
            SourceLink {
                target: link_target(&source.path).into(),
                anchor: passage.place.anchor.clone(),
                label,
            }
        } else {
            SourceLink {
                target: link_target(&self.source_page(source)).into(),
                anchor: None,
                label,
            }
        };
        Citation {
            source: source.path.clone(),
            link,
            quote: passage.text.clone(),
            id: passage.id,
            parts: Vec::new(),
            context: context_of(source, passage),
        }
    }

    /// The path that a source's page has, or will have.
    pub fn source_page(&self, source: &Source) -> String {
        match self.catalog.record_of(&source.path) {
            Some(record) => record.page.clone(),
            // The suffix keeps the page from sharing a name with the source, or with a page on its subject.
            None => self.free_path(
                &self.schema.layout.sources,
                &format!("{} (source)", title_stem(&source.title)),
                "page",
            ),
        }
    }

    /// A path for a new page that takes no file's place, in any letter case, and captures no link.
    pub fn free_path(&self, folder: &str, title: &str, kind: &str) -> String {
        let vault = self.vault();
        let stem = if title.ends_with(" (source)") {
            title.into()
        } else {
            file_stem(title)
        };
        let is_free = |name: &String| {
            let path = catena_notes::paths::join(folder, &format!("{name}.md")).to_lowercase();
            let captures = |from: &str, link: &str| {
                let written = link.to_lowercase();
                let written = link_target(&written);
                vault::file_name(written) == name.to_lowercase()
                    && link_target(&path).ends_with(written.trim_start_matches(['.', '/']))
                    && vault
                        .resolve(link, from)
                        .is_some_and(|now| link_target(&now.to_lowercase()) != written)
            };
            let is_taken = vault
                .named(&format!("{name}.md"))
                .iter()
                .any(|other| other.to_lowercase() == path);
            // In any folder, other tools and an adopted wiki take this name for an index.
            !is_taken
                && !name.eq_ignore_ascii_case("index")
                && !vault
                    .linking_to_name(name)
                    .iter()
                    .any(|from| vault.links(from).iter().any(|link| captures(from, link)))
        };
        let qualified =
            (!stem.ends_with(" (source)")).then(|| format!("{stem} ({})", file_stem(kind)));
        let names = [stem.clone()]
            .into_iter()
            .chain(qualified)
            .chain((2..).map(|number| format!("{stem} {number}")));
        catena_notes::paths::join(
            folder,
            &format!("{}.md", names.into_iter().find(is_free).unwrap_or_default()),
        )
    }
}
