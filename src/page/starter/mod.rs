//! The files that a new wiki starts with, in each language that they come in. Page types and their folders are the
//! same in all of them.

use crate::layout::Layout;

pub struct Starter {
    /// The language's two-letter code.
    pub code: &'static str,
    pub schema: &'static str,
    /// The names of the base's views: all pages, those changed last, and the sources.
    views: [&'static str; 3],
}

pub const ENGLISH: Starter = Starter {
    code: "en",
    schema: include_str!("schema.en.md"),
    views: ["Pages", "Recently updated", "Sources"],
};

pub static STARTERS: [Starter; 7] = [
    ENGLISH,
    Starter {
        code: "es",
        schema: include_str!("schema.es.md"),
        views: ["Páginas", "Cambios recientes", "Fuentes"],
    },
    Starter {
        code: "pt",
        schema: include_str!("schema.pt.md"),
        views: ["Páginas", "Alterações recentes", "Fontes"],
    },
    Starter {
        code: "de",
        schema: include_str!("schema.de.md"),
        views: ["Seiten", "Zuletzt geändert", "Quellen"],
    },
    Starter {
        code: "fr",
        schema: include_str!("schema.fr.md"),
        views: ["Pages", "Modifications récentes", "Sources"],
    },
    Starter {
        code: "ja",
        schema: include_str!("schema.ja.md"),
        views: ["ページ", "最近の更新", "ソース"],
    },
    Starter {
        code: "zh",
        schema: include_str!("schema.zh.md"),
        views: ["页面", "最近更新", "来源"],
    },
];

/// Schemas for common uses, by name. They are in English, and the pages in the starter's language.
pub const TEMPLATES: [(&str, &str); 4] = [
    ("research", include_str!("template.research.md")),
    ("reading", include_str!("template.reading.md")),
    ("project", include_str!("template.project.md")),
    ("codebase", include_str!("template.codebase.md")),
];

/// With this, git keeps both devices' lines where they compiled into the same page, which is what pages are laid out for.
const GIT_ATTRIBUTES: &str = "*.md merge=union\nschema.md merge=text\n";

impl Starter {
    /// By a tag such as `es` or `pt-BR`.
    pub fn named(tag: &str) -> Option<&'static Self> {
        let code = tag.trim().split(['-', '_']).next()?;
        STARTERS
            .iter()
            .find(|starter| starter.code.eq_ignore_ascii_case(code))
    }

    /// English stands in for a language that has no starter.
    pub fn nearest(tag: &str) -> &'static Self {
        Self::named(tag).unwrap_or(&STARTERS[0])
    }

    /// One of the [`TEMPLATES`], set to this starter's language.
    pub fn schema_from(&self, template: &str) -> String {
        let language = self
            .schema
            .lines()
            .find(|line| line.starts_with("language:"));
        template.replacen("language: English", language.unwrap_or_default(), 1)
    }

    /// Whether a schema is this starter's own or a template, and nobody has changed it.
    pub fn wrote(&self, schema: &str) -> bool {
        schema == self.schema
            || TEMPLATES
                .iter()
                .any(|(_, template)| schema == self.schema_from(template))
    }

    /// The texts of the files at [`companion_paths`].
    pub fn companions(&self, layout: &Layout) -> [String; 2] {
        let [pages, recent, sources] = self.views;
        let base = include_str!("pages.base")
            .replace("{{pages}}", pages)
            .replace("{{recent}}", recent)
            .replace("{{sources}}", sources)
            // A folder's name holds no double quote or backslash, so only YAML's own quote needs escaping.
            .replace("{{wiki}}", &layout.wiki.replace('\'', "''"));
        [GIT_ATTRIBUTES.into(), base]
    }
}

/// The files that come with the schema and are no notes, so that the vault does not keep their text.
pub fn companion_paths(layout: &Layout) -> [String; 2] {
    [layout.join(".gitattributes"), base_path(layout)]
}

/// The file with which Obsidian's Bases lists the pages.
pub fn base_path(layout: &Layout) -> String {
    layout.join("pages.base")
}
