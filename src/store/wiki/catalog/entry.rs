//! What the catalogue takes from one file. It is what a memo keeps, so that a file is read only when it has changed.

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_notes::front_matter::FrontMatter;
use catena_notes::memo::Keys;
use catena_notes::memo::reads::{Owner, Question, Topic};
use catena_notes::paths::is_inside;
use catena_notes::vault::{self, Vault};
use catena_page::is_interleaved;
use catena_page::names::{is_conflicted_copy, name_key, spelling_key};
use catena_page::record::Record;
use catena_page::region::{is_index, region_of};
use catena_page::schema::{ANSWER, COMPARES, SOURCE, Schema};
use catena_page::source_file::Standing;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{PageInfo, file_key, title_of, type_name, words_hash};
use crate::wiki::index::Listing;
use crate::wiki::overruled::Ruling;
use crate::wiki::recall::encoded;
use crate::wiki::receipts;

/// Pages by the [`name_key`] of a title or of an alias, and by the [`spelling_key`] of either.
pub const TITLE: Topic = Topic(Owner::Catalog, 10);
pub const ALIAS: Topic = Topic(Owner::Catalog, 11);
pub const SPELLING: Topic = Topic(Owner::Catalog, 12);
/// Pages by the ASCII letters and digits that such a key starts with.
pub const FIRST_WORD: Topic = Topic(Owner::Catalog, 18);
/// Source pages by their source's path, by its file name, by its words, and by the subjects it wants.
pub const SOURCE_PATH: Topic = Topic(Owner::Catalog, 13);
pub const FILE_NAME: Topic = Topic(Owner::Catalog, 14);
pub const WORDS: Topic = Topic(Owner::Catalog, 15);
pub const WANTED: Topic = Topic(Owner::Catalog, 16);
/// The pages of retracted sources, by each passage that they had.
pub const RETRACTED: Topic = Topic(Owner::Catalog, 17);

#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    pub page: Option<PageInfo>,
    pub record: Option<Record>,
    pub rulings: Vec<Ruling>,
    pub is_interleaved: bool,
    pub has_loose_marker: bool,
    pub has_dispute_mark: bool,
    pub has_deletion: bool,
    pub is_unreadable: bool,
    /// It is an index of ours. The hash is that of its entries, or 0 if somebody has changed their shape.
    pub index: Option<u64>,
    /// Its source's file is gone.
    pub lacks_source: bool,
    /// The pages that its source fed and that are gone, by each name that is known of them.
    pub lacks_pages: Vec<(String, String)>,
    pub marks: Marks,
}

/// What the catalogue needs to take a file out again, and its line in the index.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Marks {
    /// A hash of the page's facts, or of the record.
    pub stamp: u64,
    pub rulings_stamp: u64,
    pub names: Keys,
    pub receipts: Keys,
    pub listing: Option<Listing>,
}

impl Entry {
    /// `has_record` says whether a file is some page's source.
    pub fn read(
        path: &str,
        vault: &Vault,
        schema: &Schema,
        has_record: &dyn Fn(&str) -> bool,
    ) -> Self {
        let (layout, mut entry) = (&schema.layout, Self::default());
        let Some(text) = vault.text(path).filter(|_| layout.holds(path)) else {
            entry.is_unreadable = layout.can_be_page(path);
            return entry;
        };
        if is_index(&text) {
            let hash = region_of(&text).map_or(0, |region| xxh3_64(region.as_bytes()));
            entry.index =
                Some(hash).filter(|_| is_inside_wiki(path, schema) && !is_conflicted_copy(path));
            return entry;
        }
        if !layout.can_be_page(path)
            || catena_formats::transcription::is_transcription(path)
            || catena_formats::okf::is_reserved(vault, path)
            || catena_notes::generated::is_generated(&text)
        {
            return entry;
        }
        entry.rulings = Ruling::all_in(&text);
        entry.marks.rulings_stamp = xxh3_64(&encoded(&entry.rulings));
        let (receipts, shows_merge) = receipts::keys_in(path, &text);
        entry.marks.receipts = receipts;
        entry.is_interleaved = shows_merge || is_interleaved(&text) || has_replaced_wording(&text);
        entry.has_loose_marker = !catena_page::citation::loose_labels(&text).is_empty();
        entry.has_deletion = catena_page::citation::has_unused_footnote(&text)
            && catena_page::Page::parse(&text, &catena_page::AsWritten).has_new_deletion();
        entry.has_dispute_mark = catena_page::has_dispute_mark(&text);

        let (front, body) = FrontMatter::parse(&text);
        let is_free = |file: &str| is_inside(file, &layout.raw) && !has_record(file);
        if let Some(record) = Record::parse(path, &front, body, vault, &is_free) {
            entry.lacks_source = !vault.contains(&record.source);
            let gone = record.sent.keys().filter(|page| !vault.contains(page));
            for page in gone {
                // The link keeps the name that the page had before it was renamed.
                let link = format!("[[{}|", catena_page::citation::link_target(page));
                let earlier = body
                    .rsplit_once(&link)
                    .and_then(|(_, rest)| rest.split_once("]] <!--"));
                let names = earlier
                    .map(|(name, _)| name)
                    .into_iter()
                    .chain([title_of(page, schema)]);
                entry
                    .lacks_pages
                    .extend(names.map(|name| (name_key(name), page.clone())));
            }
            entry.marks.describe_record(&record);
            entry.marks.listing = Listing::of_record(&record);
            entry.record = Some(record);
        } else {
            let info = page_info(path, &front, schema);
            entry.marks.stamp = xxh3_64(&encoded(&info));
            entry.marks.names = Keys::of(&names_of(path, &info, schema));
            entry.marks.listing = Listing::of_page(path, &info);
            entry.page = Some(info);
        }
        entry
    }
}

impl Marks {
    pub fn describe_record(&mut self, record: &Record) {
        let mut names = vec![WORDS.about(words_hash(&record.hash))];
        names.extend(
            record
                .wanted
                .iter()
                .map(|name| WANTED.about(&name_key(name))),
        );
        if record.file.standing != Standing::Replaced {
            names.push(SOURCE_PATH.about(&record.source));
            let files = record.file.link.iter().chain([&record.source]);
            names.extend(files.map(|name| FILE_NAME.about(&file_key(name))));
        }
        if !record.is_active() {
            names.extend(record.read.iter().map(|id| RETRACTED.about(id.as_str())));
        }
        self.stamp = xxh3_64(&encoded(record));
        self.names = Keys::of(&names);
    }
}

/// A file that the catalogue has taken in.
#[derive(Clone)]
pub struct Known {
    pub path: Rc<String>,
    /// That of its memo, unless it has none.
    pub print: Option<u64>,
    pub marks: Rc<Marks>,
}

/// A page is parsed for this only if it cites one footnote twice, as a claim and its earlier wording do.
fn has_replaced_wording(text: &str) -> bool {
    let markers = text
        .split("[^")
        .skip(1)
        .filter_map(|rest| rest.split_once(']'));
    let (mut uses, mut seen) = (
        markers.filter(|(_, rest)| !rest.starts_with(':')),
        BTreeSet::new(),
    );
    text.contains(" replaced ")
        && uses.any(|(label, _)| !seen.insert(label))
        && catena_page::Page::parse(text, &catena_page::AsWritten).has_replaced_wording()
}

fn is_inside_wiki(path: &str, schema: &Schema) -> bool {
    schema.layout.wiki.is_empty() || is_inside(path, &schema.layout.wiki)
}

fn page_info(path: &str, front: &FrontMatter, schema: &Schema) -> PageInfo {
    let layout = &schema.layout;
    let by_folder = schema.type_at(path).map(|kind| kind.name.clone());
    // Other tools have their own words for a saved answer and for a source's summary.
    let by_place = match &by_folder {
        _ if !layout.adopted => None,
        Some(kind) if kind == ANSWER => by_folder.clone(),
        _ => is_inside(path, &layout.sources).then(|| SOURCE.into()),
    };
    let property = |theirs: &str, ours: &str| front.text(theirs).or_else(|| front.text(ours));
    let kind = by_place
        .or_else(|| property(&schema.type_property, "type"))
        .or(by_folder);
    let mut aliases = [front.list("aliases"), front.list(super::FORMER_NAMES)].concat();
    // Where files are named by slug, the title is the page's real name.
    aliases.extend(layout.adopted.then(|| front.text("title")).flatten());
    PageInfo {
        title: title_of(path, schema).into(),
        kind: type_name(kind.as_deref().unwrap_or("other")),
        description: property(&schema.description_property, "description").unwrap_or_default(),
        aliases,
        is_comparison: front.has(COMPARES),
        is_aside: layout.folder_of(path) != layout.wiki,
    }
}

fn names_of(path: &str, info: &PageInfo, schema: &Schema) -> Vec<Question> {
    if info.kind == ANSWER || info.kind == SOURCE || info.is_aside {
        return Vec::new();
    }
    let mut keys = vec![(TITLE, name_key(&info.title))];
    keys.extend(info.aliases.iter().map(|alias| (ALIAS, name_key(alias))));
    // Other tools name their files with hyphens for spaces.
    if schema.layout.adopted && !vault::title(path).contains(' ') {
        keys.push((ALIAS, name_key(&info.title.replace(['-', '_'], " "))));
    }
    let mut names = Vec::new();
    for (topic, key) in &keys {
        let first = key.split(|c: char| !c.is_ascii_alphanumeric()).next();
        names.extend([
            topic.about(key),
            FIRST_WORD.about(first.unwrap_or_default()),
        ]);
    }
    let all = info.aliases.iter().chain([&info.title]);
    names.extend(all.map(|name| SPELLING.about(&spelling_key(name))));
    names
}
