//! The wiki's pages and source records, found by path and by name. It is derived from the Markdown alone.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use catena_notes::front_matter::FrontMatter;
use catena_notes::hash::PassageId;
use catena_notes::paths::is_inside;
use catena_notes::vault::{self, Vault};
use catena_page::is_interleaved;
use catena_page::names::{name_key, spelling_key};
use catena_page::record::Record;
use catena_page::schema::{ANSWER, COMPARES, SOURCE, Schema};
use catena_page::source_file::Standing;

use super::index;
use super::overruled::Ruling;
use super::receipts::Receipts;

#[derive(Default)]
pub struct Catalog {
    /// Subject pages and saved answers.
    pub pages: BTreeMap<String, PageInfo>,
    /// By the path of the source's page.
    pub records: BTreeMap<String, Rc<Record>>,
    /// The pages of sources whose file was gone when the catalog was built.
    missing: Vec<String>,
    /// Pages that a merge has left untidy.
    pub interleaved: BTreeSet<String>,
    /// By page, the disputes that the person has settled.
    pub rulings: BTreeMap<String, Vec<Ruling>>,
    /// By the key of their name, the pages that a source lists and that were gone when the catalog was built.
    removed: BTreeMap<String, String>,
    /// By passage, the page of a retracted source that had it.
    retracted: HashMap<PassageId, String>,
    pub receipts: Receipts,
    titles: Names,
    aliases: Names,
    /// Titles and aliases by their [`spelling_key`].
    spellings: Names,
    /// Source pages by their source's path, by its file name, by its words, and by the subjects it wants.
    sources: Names,
    file_names: Names,
    hashes: Names,
    wanted: Names,
}

#[derive(Clone, Debug)]
pub struct PageInfo {
    pub title: String,
    pub kind: String,
    pub description: String,
    pub aliases: Vec<String>,
    /// It is in one of the layout's other folders, so no name leads to it.
    pub is_aside: bool,
    /// It names the pages that it compares, and follows them.
    pub is_comparison: bool,
    /// Its file is named as other tools name theirs, with hyphens for spaces.
    is_slug: bool,
}

#[derive(Default)]
struct Names(HashMap<String, BTreeSet<String>>);

impl Names {
    fn set(&mut self, key: String, path: &str, present: bool) {
        let paths = self.0.entry(key).or_default();
        if present {
            paths.insert(path.into())
        } else {
            paths.remove(path)
        };
    }

    fn get<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.0.get(key).into_iter().flatten().map(String::as_str)
    }
}

impl Catalog {
    pub fn build(vault: &Vault, schema: &Schema) -> Self {
        let mut catalog = Self::default();
        for path in schema
            .layout
            .folders()
            .flat_map(|folder| vault.paths_under(folder))
        {
            catalog.update(path, vault, schema);
        }
        let missing = catalog
            .records
            .values()
            .filter(|record| !vault.contains(&record.source));
        catalog.missing = missing.map(|record| record.page.clone()).collect();
        // A renamed file can be told from another page's source only now that all are known.
        let renamed = catalog
            .records
            .values()
            .filter(|record| record.file.link.is_some());
        let is_shared = |record: &&Rc<Record>| catalog.sources.get(&record.source).count() > 1;
        for page in renamed
            .filter(is_shared)
            .map(|record| record.page.clone())
            .collect::<Vec<_>>()
        {
            catalog.update(&page, vault, schema);
            catalog.missing.push(page);
        }
        let fed = catalog
            .records
            .values()
            .flat_map(|record| record.sent.keys());
        let gone = fed.filter(|path| !vault.contains(path));
        catalog.removed = gone
            .map(|path| (name_key(title_of(path, schema)), path.clone()))
            .collect();
        catalog
    }

    /// Takes in a file's new state.
    pub fn update(&mut self, path: &str, vault: &Vault, schema: &Schema) {
        self.register(path, false);
        self.pages.remove(path);
        self.records.remove(path);
        self.interleaved.remove(path);
        self.receipts.update(path, None);
        self.rulings.remove(path);
        let layout = &schema.layout;
        let is_page = layout.can_be_page(path)
            && !catena_formats::transcription::is_transcription(path)
            && !catena_formats::okf::is_reserved(vault, path);
        let is_written =
            |text: &str| !index::is_index(text) && !catena_notes::generated::is_generated(text);
        let Some(text) = vault.text(path).filter(|text| is_page && is_written(text)) else {
            return;
        };
        let rulings = Ruling::all_in(&text);
        if !rulings.is_empty() {
            self.rulings.insert(path.into(), rulings);
        }
        if self.receipts.update(path, Some(&text)) || is_interleaved(&text) {
            self.interleaved.insert(path.into());
        }
        let (front, body) = FrontMatter::parse(&text);
        let is_free = |file: &str| is_inside(file, &layout.raw) && self.record_of(file).is_none();
        if let Some(record) = Record::parse(path, &front, body, vault, &is_free) {
            self.records.insert(path.into(), Rc::new(record));
        } else {
            let by_folder = schema.type_at(path).map(|kind| kind.name.clone());
            // Other tools have their own words for a saved answer and for a source's summary.
            let by_place = match &by_folder {
                _ if !layout.adopted => None,
                Some(kind) if kind == ANSWER => by_folder.clone(),
                _ => is_inside(path, &layout.sources).then(|| SOURCE.into()),
            };
            let property =
                |theirs: &str, ours: &str| front.text(theirs).or_else(|| front.text(ours));
            let kind = by_place
                .or_else(|| property(&schema.type_property, "type"))
                .or(by_folder);
            let mut aliases = front.list("aliases");
            // Where files are named by slug, the title is the page's real name.
            aliases.extend(layout.adopted.then(|| front.text("title")).flatten());
            let info = PageInfo {
                title: title_of(path, schema).into(),
                kind: type_name(kind.as_deref().unwrap_or("other")),
                description: property(&schema.description_property, "description")
                    .unwrap_or_default(),
                aliases,
                is_slug: layout.adopted && !vault::title(path).contains(' '),
                is_comparison: front.has(COMPARES),
                is_aside: layout.folder_of(path) != layout.wiki,
            };
            self.pages.insert(path.into(), info);
        }
        self.register(path, true);
    }

    /// Has a record stand in for the one that its page holds, until that page is next updated.
    pub fn assume(&mut self, record: Rc<Record>) {
        let page = record.page.clone();
        self.register(&page, false);
        self.records.insert(page.clone(), record);
        self.register(&page, true);
    }

    fn register(&mut self, path: &str, present: bool) {
        if let Some(info) = self
            .pages
            .get(path)
            .filter(|info| info.kind != ANSWER && info.kind != SOURCE && !info.is_aside)
        {
            self.titles.set(name_key(&info.title), path, present);
            for alias in &info.aliases {
                self.aliases.set(name_key(alias), path, present);
            }
            for name in info.aliases.iter().chain([&info.title]) {
                self.spellings.set(spelling_key(name), path, present);
            }
            if info.is_slug {
                self.aliases.set(
                    name_key(&info.title.replace(['-', '_'], " ")),
                    path,
                    present,
                );
            }
        }
        if let Some(record) = self.records.get(path) {
            if record.file.standing != Standing::Replaced {
                self.sources.set(record.source.clone(), path, present);
                for name in record.file.link.iter().chain([&record.source]) {
                    self.file_names.set(file_key(name), path, present);
                }
            }
            if !record.is_active() && present {
                self.retracted
                    .extend(record.read.iter().map(|id| (*id, path.to_owned())));
            } else if !record.is_active() {
                self.retracted.retain(|_, page| page != path);
            }
            self.hashes
                .set(words_hash(&record.hash).into(), path, present);
            for name in &record.wanted {
                self.wanted.set(name_key(name), path, present);
            }
        }
    }

    /// The pages with this [`name_key`] as their title, or failing that as an alias.
    pub fn with_key(&self, key: &str) -> Vec<&str> {
        let titled: Vec<&str> = self.titles.get(key).collect();
        if titled.is_empty() {
            self.aliases.get(key).collect()
        } else {
            titled
        }
    }

    /// The pages with a name that is spelled much like this one. They may be about something else.
    pub fn spelled_like(&self, name: &str) -> Vec<&str> {
        self.spellings.get(&spelling_key(name)).collect()
    }

    pub fn was_removed(&self, name: &str) -> bool {
        self.missing_page(name).is_some()
    }

    /// The path of the page with this name, if a source lists it and it is gone. A person may have deleted it, or sync
    /// may still bring it.
    pub fn missing_page(&self, name: &str) -> Option<&str> {
        self.removed.get(&name_key(name)).map(String::as_str)
    }

    /// The paths of the pages that are missing.
    pub fn missing_pages(&self) -> impl Iterator<Item = &String> {
        self.removed.values()
    }

    /// The record of a retracted source that had this passage.
    pub fn retraction_of(&self, passage: PassageId) -> Option<&Rc<Record>> {
        self.records.get(self.retracted.get(&passage)?)
    }

    pub fn is_retracted(&self, passage: PassageId) -> bool {
        self.retracted.contains_key(&passage)
    }

    /// The record of the source at exactly this path.
    pub fn record_of(&self, source: &str) -> Option<&Rc<Record>> {
        self.sources
            .get(source)
            .next()
            .map(|page| &self.records[page])
    }

    /// The records of sources whose file is gone.
    pub fn missing<'a>(&'a self, vault: &Vault) -> Vec<&'a Rc<Record>> {
        let records = self
            .missing
            .iter()
            .filter_map(|page| self.records.get(page));
        records
            .filter(|record| {
                !vault.contains(&record.source) && record.file.standing != Standing::Replaced
            })
            .collect()
    }

    /// The records of sources with the same words.
    pub fn records_with_words(&self, hash: &str) -> impl Iterator<Item = &Rc<Record>> {
        self.hashes
            .get(words_hash(hash))
            .map(|page| &self.records[page])
    }

    /// The records of sources that a link with this target could have meant.
    pub fn records_named(&self, target: &str) -> impl Iterator<Item = &Rc<Record>> {
        self.file_names
            .get(&file_key(target))
            .map(|page| &self.records[page])
    }

    pub fn records_wanting(&self, name: &str) -> impl Iterator<Item = &Rc<Record>> {
        self.wanted
            .get(&name_key(name))
            .map(|page| &self.records[page])
    }
}

/// The part of a source's hash that stands for its words alone.
pub fn words_hash(hash: &str) -> &str {
    hash.split('-').next().unwrap_or(hash)
}

/// A type as a property gives it, which in some vaults is a link.
pub fn type_name(value: &str) -> String {
    value.trim_matches(['[', ']']).to_lowercase()
}

fn file_key(path: &str) -> String {
    vault::file_name(path)
        .trim_end_matches(".md")
        .to_lowercase()
}

/// A page's title is its file's name, less the "(entity)" that keeps it from capturing another note's links.
pub fn title_of<'a>(path: &'a str, schema: &Schema) -> &'a str {
    let name = vault::title(path);
    let parts = name
        .strip_suffix(')')
        .and_then(|name| name.rsplit_once(" ("));
    parts
        .filter(|(_, kind)| schema.types.iter().any(|known| known.name == *kind))
        .map_or(name, |(title, _)| title)
}
