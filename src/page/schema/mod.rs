//! `schema.md`: the user's say in what the wiki is for, its language, its page types and where its files go.

pub mod outsiders;

use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::list_item;
use catena_notes::paths::is_inside;

use crate::body::outline::heading;
use crate::covered::AlreadyIngested;
pub use crate::layout::Layout;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::paths::join;
use catena_notes::vault::Vault;

use crate::layout::{HERE, ROOT_SCHEMA, folder};
use crate::names::{file_stem, spelling_key};
use crate::starter::{self, Starter};
use crate::type_properties::parse_tags;
pub use crate::type_properties::{PropertyKind, TypeProperty};

pub const DEFAULT: &str = starter::ENGLISH.schema;

/// The schema's headings and settings in the languages of the starters, by the name that the parser knows.
const TRANSLATIONS: [(&str, &[&str]); 7] = [
    ("purpose", &["Propósito"]),
    ("houserule", &["Normas de estilo"]),
    ("pagetype", &["Tipos de página"]),
    ("folder", &["Carpeta", "Pasta"]),
    ("section", &["Secciones", "Seções", "Secções"]),
    ("property", &["Propiedad", "Propriedade"]),
    ("tag", &["Etiquetas"]),
];

/// The characters of the purpose, and of the house rules, that go into a prompt.
pub const MAX_INSTRUCTIONS: usize = 4000;
const SECTIONS: [&str; 5] = ["purpose", "houserule", "lint", "pagetype", "coveredsource"];

/// Pages of these types are made by other means than from a source's subjects.
pub const ANSWER: &str = "answer";
pub const OVERVIEW: &str = "overview";
pub const SOURCE: &str = "source";

/// The property in which a comparison lists the pages that it follows.
pub const COMPARES: &str = "compares";

#[derive(Clone, Debug, Hash)]
pub struct Schema {
    pub layout: Layout,
    pub language: String,
    pub purpose: String,
    pub rules: String,
    pub types: Vec<PageType>,
    /// What the pages call `type` and `description`.
    pub type_property: String,
    pub description_property: String,
    /// Types that pages may have, and that compiling never gives.
    pub other_types: Vec<String>,
    pub required_properties: Option<Vec<String>>,
    /// In lower case. None listed allows any.
    pub allowed_tags: Vec<String>,
    /// A lint rule's name and its severity, as written.
    pub severities: Vec<(String, String)>,
    pub covered: AlreadyIngested,
    /// Lines that look like a section or a setting, and are none.
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct PageType {
    pub name: String,
    pub description: String,
    /// Relative to the wiki's folder, or to a topic's.
    pub folder: String,
    pub sections: Vec<String>,
    pub properties: Vec<TypeProperty>,
    /// The tags from which a writer may choose.
    pub tags: Vec<String>,
}

impl Schema {
    /// The vault's schema, or the default one where it has none yet.
    pub fn load(
        vault: &Vault,
        wiki_folder: &str,
        raw_folder: &str,
        language: &str,
    ) -> Result<Self> {
        let (wiki, raw) = folders(wiki_folder, raw_folder)?;
        let mut layout = Layout::standard(wiki, raw);
        if vault.contains(ROOT_SCHEMA) {
            layout.schema = ROOT_SCHEMA.into();
        }
        let text = vault
            .text(&layout.schema)
            .unwrap_or_else(|| Starter::nearest(language).schema.into());
        let mut schema = Self::parse(&text.replace("\r\n", "\n").replace('\r', "\n"), layout)?;
        let outsiders = outsiders::find(&schema, vault);
        schema.layout.ignored.extend(outsiders);
        Ok(schema)
    }

    /// `layout` holds wherever the text does not say otherwise.
    pub fn parse(text: &str, layout: Layout) -> Result<Self> {
        let (front, body) = FrontMatter::parse(text);
        let language = front
            .text("language")
            .or_else(|| front.text("Language"))
            .unwrap_or_else(|| "English".into());
        let tag = |tag: &String| tag.trim_start_matches('#').to_lowercase();
        let mut schema = Self {
            layout: layout.described_by(&front)?,
            language,
            purpose: String::new(),
            rules: String::new(),
            types: Vec::new(),
            type_property: front.text("type-property").unwrap_or_else(|| "type".into()),
            description_property: front
                .text("description-property")
                .unwrap_or_else(|| "description".into()),
            other_types: front.list("other-types"),
            required_properties: front
                .has("required-properties")
                .then(|| front.list("required-properties")),
            allowed_tags: front.list("allowed-tags").iter().map(tag).collect(),
            severities: Vec::new(),
            covered: AlreadyIngested::default(),
            unread: Vec::new(),
        };
        let (mut section, mut in_list) = (String::new(), false);
        for line in body.lines().map(str::trim_end) {
            in_list &= heading(line).is_none();
            match (heading(line), section.as_str()) {
                (Some((level @ (1 | 2), title)), _) => {
                    section = keyword(&title);
                    if level == 2 && !SECTIONS.contains(&section.as_str()) {
                        schema.unread.push(line.into());
                    }
                }
                (Some((3, name)), "pagetype") => {
                    let name = name.to_lowercase();
                    let folder = file_stem(&name);
                    schema.types.push(PageType {
                        name,
                        folder,
                        ..PageType::default()
                    });
                }
                (_, "pagetype") => in_list = schema.read_type_line(line, in_list)?,
                (_, "purpose") => schema.purpose.extend([line, "\n"]),
                (_, "houserule") => schema.rules.extend([line, "\n"]),
                (_, "lint") => schema.severities.extend(severity(line)),
                (_, "coveredsource") => schema.covered.read_line(line),
                _ => {}
            }
        }
        for text in [schema.purpose.trim(), schema.rules.trim()] {
            let cut = text.char_indices().nth(MAX_INSTRUCTIONS);
            let start = cut.map(|(at, _)| text[..at].rfind('\n').map_or(0, |end| end + 1));
            let line = start.and_then(|start| text[start..].lines().find(|line| !line.is_empty()));
            schema.unread.extend(line.map(String::from));
        }
        if schema.subject_types().next().is_none() {
            schema.types = Self::parse(DEFAULT, schema.layout.clone())?.types;
        }
        let layout = &schema.layout;
        if let Some(kind) = schema.types.iter().find(|kind| {
            !layout.holds(&catena_notes::paths::join(
                &layout.join(&kind.folder),
                "page.md",
            ))
        }) {
            let message = message!(
                schema_misplaces_type,
                "{schema} puts the type {name} among sources or ignored files. Give it another folder.",
                schema = layout.schema,
                name = kind.name
            );
            return Err(Error::new(ErrorCode::Settings, message));
        }
        Ok(schema)
    }

    /// `in_list` says that the line follows `Sections:` or an item of its list. Returns that for the next line.
    fn read_type_line(&mut self, line: &str, in_list: bool) -> Result<bool> {
        let Some(kind) = self.types.last_mut().filter(|_| !line.is_empty()) else {
            return Ok(in_list);
        };
        let setting = list_item(line).unwrap_or(line).replace(['*', '`'], "");
        match setting
            .split_once(':')
            .map(|(key, value)| (keyword(key), value.trim()))
        {
            Some((key, "")) if key == "folder" => {}
            Some((key, HERE)) if key == "folder" => kind.folder.clear(),
            Some((key, value)) if key == "folder" => {
                let value = value
                    .strip_prefix(&format!("{}/", self.layout.wiki))
                    .unwrap_or(value);
                kind.folder = folder(
                    message!(
                        folder_of_type,
                        "The folder of the type {name} in {schema}",
                        name = kind.name,
                        schema = self.layout.schema
                    ),
                    value,
                )?;
            }
            Some((key, value)) if key == "section" => {
                kind.sections = value
                    .split([',', ';', '，', '、'])
                    .map(one_line)
                    .filter(|name| !name.is_empty())
                    .collect();
                return Ok(value.is_empty());
            }
            Some((key, value)) if key == "property" => match TypeProperty::parse(value) {
                Some(property) => kind.properties.push(property),
                None => self.unread.push(line.into()),
            },
            Some((key, value)) if key == "tag" => match parse_tags(value) {
                Some(tags) => kind.tags.extend(tags),
                None => self.unread.push(line.into()),
            },
            other => {
                let is_setting = list_item(line).is_some_and(|item| {
                    item.split(' ')
                        .next()
                        .is_some_and(|word| word.contains(':'))
                });
                if other.is_some() && is_setting && !in_list {
                    self.unread.push(line.into());
                }
                let item = list_item(line)
                    .filter(|_| in_list)
                    .map(|item| item.replace(['*', '`'], ""));
                let name = item.as_ref().and_then(|item| item.split(": ").next());
                kind.sections.extend(name.map(one_line));
                // What an item says about its section is for the model to read.
                if name.is_none() || name != item.as_deref() {
                    kind.description = one_line(&format!("{} {line}", kind.description));
                }
                return Ok(item.is_some());
            }
        }
        Ok(false)
    }

    /// What a person is told about one of the `unread` lines.
    pub fn unread_warning(&self, line: &str) -> Message {
        let is_cut = [&self.purpose, &self.rules]
            .iter()
            .any(|text| text.lines().any(|own| own.trim() == line.trim()));
        let (schema, line) = (self.layout.schema.clone(), one_line(line));
        if is_cut {
            message!(
                schema_too_long,
                "{schema} has a section of over 4,000 characters. No model is shown the end of it, from “{line}”. Shorten it.",
                schema,
                line = catena_notes::wording::truncate(&line, 80)
            )
        } else if line.starts_with('#') {
            message!(
                schema_section_unread,
                "{schema} has a section that no model is shown: “{line}”. Move its text under Purpose or House rules.",
                schema,
                line
            )
        } else {
            message!(
                schema_setting_unread,
                "{schema} has a setting that is not understood: “{line}”. A type takes Folder, Sections, Tags, and Property: with a free name and (text), (number), (date), (checkbox) or (list).",
                schema,
                line
            )
        }
    }

    /// The folder for a new page of this type, within a topic's folder if `topic` is not empty.
    pub fn folder_for(&self, kind: &PageType, topic: &str) -> String {
        self.layout.join(&join(topic, &kind.folder))
    }

    /// The type whose folder a page is in.
    pub fn type_at(&self, path: &str) -> Option<&PageType> {
        let path = &path[self.layout.folder_of(path).len()..];
        let is_at = |folder: &str| {
            path.match_indices(folder).any(|(at, _)| {
                (at == 0 || path[..at].ends_with('/')) && path[at + folder.len()..].starts_with('/')
            })
        };
        self.types
            .iter()
            .find(|kind| !kind.folder.is_empty() && is_at(&kind.folder))
    }

    /// The types that a source's subjects can have.
    pub fn subject_types(&self) -> impl Iterator<Item = &PageType> {
        self.types
            .iter()
            .filter(|kind| ![ANSWER, OVERVIEW, SOURCE].contains(&kind.name.as_str()))
    }

    pub fn page_type(&self, name: &str) -> Option<&PageType> {
        self.types
            .iter()
            .find(|kind| spelling_key(&kind.name) == spelling_key(name))
    }

    /// The subject type with this name, or else the first.
    pub fn subject_type(&self, name: &str) -> &PageType {
        let named = self
            .subject_types()
            .find(|kind| spelling_key(&kind.name) == spelling_key(name));
        named
            .or_else(|| self.subject_types().next())
            .expect("parsing leaves at least one subject type")
    }
}

fn keyword(written: &str) -> String {
    let key = spelling_key(written);
    let translated = TRANSLATIONS
        .iter()
        .find(|(_, words)| words.iter().any(|word| spelling_key(word) == key));
    translated.map_or(key, |(known, _)| (*known).into())
}

/// Reads `- orphan: off`. Prose in the section is no setting.
fn severity(line: &str) -> Option<(String, String)> {
    let item = list_item(line)?.replace(['*', '`'], "").to_lowercase();
    let (rule, level) = item.split_once(':')?;
    Some((
        rule.trim().into(),
        level
            .split([' ', '.', ','])
            .find(|word| !word.is_empty())?
            .into(),
    ))
}

/// The wiki's folder and the sources', tidied, or why they cannot be used.
pub fn folders(wiki_folder: &str, raw_folder: &str) -> Result<(String, String)> {
    let wiki = folder(
        message!(folder_setting_wiki, "The wiki folder in the settings"),
        wiki_folder,
    )?;
    let raw = folder(
        message!(folder_setting_raw, "The source folder in the settings"),
        raw_folder,
    )?;
    if is_inside(&raw, &wiki) || is_inside(&wiki, &raw) || raw == wiki {
        let message = message!(
            folders_overlap,
            "The source folder {raw} and the wiki folder {wiki} overlap. Neither may be inside the other.",
            raw,
            wiki
        );
        return Err(Error::new(ErrorCode::Settings, message));
    }
    Ok((wiki, raw))
}
