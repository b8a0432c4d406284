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

pub static STARTERS: [Starter; 3] = [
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
