//! `schema.md`: the user's say in what the wiki is for, its language, its page types and where its files go.

use super::content::heading;
use super::front::Front;
use super::names::{file_stem, name_key};
use crate::error::{Error, ErrorCode, Result};
use crate::markdown::inert::one_line;
use crate::settings::Settings;
use crate::vault::Vault;

pub const DEFAULT: &str = include_str!("default-schema.md");

/// Pages of these types are made by other means than from a source's subjects.
pub const ANSWER: &str = "answer";
pub const OVERVIEW: &str = "overview";
pub const SOURCE: &str = "source";

#[derive(Clone, Debug)]
pub struct Schema {
    pub layout: Layout,
    pub language: String,
    pub purpose: String,
    pub rules: String,
    pub types: Vec<PageType>,
}

/// Paths from the vault's root.
#[derive(Clone, Debug)]
pub struct Layout {
    pub wiki: String,
    pub raw: String,
    pub schema: String,
    pub index: String,
    pub log: String,
    pub overview: String,
    /// The folder of source pages.
    pub sources: String,
}

#[derive(Clone, Debug)]
pub struct PageType {
    pub name: String,
    pub description: String,
    /// Relative to the wiki's folder, or to a topic's.
    pub folder: String,
    pub sections: Vec<String>,
}

impl Schema {
    /// The vault's schema, or the default one where it has none yet.
    pub fn load(vault: &Vault, settings: &Settings) -> Result<Self> {
        let (wiki, raw) = folders(settings)?;
        let path = |name: &str| format!("{wiki}/{name}");
        let layout = Layout {
            schema: path("schema.md"),
            index: path("index.md"),
            log: path("log.md"),
            overview: path("overview.md"),
            sources: path("sources"),
            wiki,
            raw,
        };
        let text = vault.text(&layout.schema).unwrap_or(DEFAULT.into());
        Self::parse(&text.replace("\r\n", "\n").replace('\r', "\n"), layout)
    }

    fn parse(text: &str, layout: Layout) -> Result<Self> {
        let (front, body) = Front::parse(text);
        let language = front.text("language").or_else(|| front.text("Language")).unwrap_or_else(|| "English".into());
        let mut schema = Self { layout, language, purpose: String::new(), rules: String::new(), types: Vec::new() };
        let mut section = String::new();
        for line in body.lines().map(str::trim_end) {
            match (heading(line), section.as_str()) {
                (Some((1 | 2, title)), _) => section = name_key(&title),
                (Some((3, name)), "pagetype") => {
                    let name = name.to_lowercase();
                    let folder = file_stem(&name);
                    schema.types.push(PageType { name, description: String::new(), folder, sections: Vec::new() });
                }
                (_, "pagetype") => schema.read_type_line(line)?,
                (_, "purpose") => schema.purpose.extend([line, "\n"]),
                (_, "houserule") => schema.rules.extend([line, "\n"]),
                _ => {}
            }
        }
        if schema.subject_types().next().is_none() {
            schema.types = Self::parse(DEFAULT, schema.layout.clone())?.types;
        }
        Ok(schema)
    }

    fn read_type_line(&mut self, line: &str) -> Result<()> {
        let Some(kind) = self.types.last_mut() else { return Ok(()) };
        let setting = line.trim_start_matches(['-', '*', ' ']).replace(['*', '`'], "");
        match setting.split_once(':').map(|(key, value)| (name_key(key), value.trim())) {
            Some((key, "")) if key == "folder" => {}
            Some((key, value)) if key == "folder" => {
                let value = value.strip_prefix(&format!("{}/", self.layout.wiki)).unwrap_or(value);
                kind.folder =
                    folder(&format!("The folder of the type {} in {}", kind.name, self.layout.schema), value)?;
            }
            Some((key, value)) if key == "section" => {
                kind.sections =
                    value.split([',', ';', '，', '、']).map(one_line).filter(|name| !name.is_empty()).collect();
            }
            _ => kind.description = one_line(&format!("{} {line}", kind.description)),
        }
        Ok(())
    }

    /// The types that a source's subjects can have.
    pub fn subject_types(&self) -> impl Iterator<Item = &PageType> {
        self.types.iter().filter(|kind| ![ANSWER, OVERVIEW, SOURCE].contains(&kind.name.as_str()))
    }

    pub fn page_type(&self, name: &str) -> Option<&PageType> {
        self.types.iter().find(|kind| name_key(&kind.name) == name_key(name))
    }

    /// The subject type with this name, or else the first.
    pub fn subject_type(&self, name: &str) -> &PageType {
        let named = self.subject_types().find(|kind| name_key(&kind.name) == name_key(name));
        named.or_else(|| self.subject_types().next()).expect("parsing leaves at least one subject type")
    }
}

/// The wiki's folder and the sources', tidied, or why they cannot be used.
pub fn folders(settings: &Settings) -> Result<(String, String)> {
    let wiki = folder("The wiki folder in the settings", &settings.wiki_folder)?;
    let raw = folder("The source folder in the settings", &settings.raw_folder)?;
    if is_inside(&raw, &wiki) || raw == wiki {
        let message = format!("The source folder {raw} is inside the wiki folder {wiki}. Choose one outside it.");
        return Err(Error::new(ErrorCode::Settings, message));
    }
    Ok((wiki, raw))
}

pub fn is_inside(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// A folder's path, if it stays inside the vault and every system takes it.
fn folder(what: &str, value: &str) -> Result<String> {
    let path = value.trim().replace('\\', "/");
    let path = path.strip_prefix("./").unwrap_or(&path).trim_matches('/');
    let is_safe = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains([':', '*', '?', '"', '>']);
    if path.split('/').all(is_safe) && super::citation::is_linkable(&format!("{path}/page.md")) {
        return Ok(unicode_normalization::UnicodeNormalization::nfc(path).collect());
    }
    let message =
        format!("{what} is \"{}\". Name a folder inside the vault, without dots or symbols.", one_line(value));
    Err(Error::new(ErrorCode::Settings, message))
}
