//! Which file a source's page stands for, and which version of it. A link is never enough to say so: Obsidian resolves
//! links by name, so another note can capture one.

use catena_notes::dates;
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::pieces::leading_link;
use catena_notes::paths::parent;
use catena_notes::vault::{self, Vault};
use serde::{Deserialize, Serialize};

use crate::citation::{is_linkable, link_target};

/// A copy or a checkout dates all files within about this many milliseconds.
const COPYING: f64 = 60_000.0;
const EDITED: &str = "edited";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The target of the `source` property, which Obsidian rewrites when it renames the file.
    pub link: Option<String>,
    /// The `path` property, which nothing else rewrites. Format 1 has none.
    pub stored_path: Option<String>,
    pub version: FileVersion,
    pub standing: Standing,
}

/// What is known of the bytes that were compiled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum FileVersion {
    /// Their hash, a dash, and their number.
    Stamp(String),
    /// Format 1 kept no stamp, but the file is clearly older than its page.
    Older,
    /// Nor is the file newer than its page, which after a copy or a checkout says little.
    NotNewer,
    #[default]
    Unknown,
}

/// Whether what stands at the source's path may be compiled unasked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    #[default]
    Confirmed,
    /// It was found outside the source folder. New text there waits until a person names the file.
    Moved,
    /// It was retracted, and another text has taken its path.
    Replaced,
}

impl FileVersion {
    /// The hash of the bytes.
    pub fn hash(&self) -> Option<&str> {
        match self {
            Self::Stamp(stamp) => stamp.split('-').next(),
            _ => None,
        }
    }

    pub fn size(&self) -> Option<u64> {
        match self {
            Self::Stamp(stamp) => stamp.split_once('-')?.1.parse().ok(),
            _ => None,
        }
    }

    /// What follows the hash of the text in the `hash` property. One line holds both, so that no merge can part them.
    pub(crate) fn suffix(&self) -> String {
        match self {
            Self::Stamp(stamp) => format!("-{stamp}"),
            Self::Unknown => format!("-{EDITED}"),
            Self::Older | Self::NotNewer => String::new(),
        }
    }

    /// `times` has the file's time and its page's.
    fn read(suffix: Option<&str>, times: Option<(f64, f64)>, created: Option<&str>) -> Self {
        match (suffix, times) {
            (Some(EDITED), _) => Self::Unknown,
            (Some(stamp), _) => Self::Stamp(stamp.into()),
            (None, Some((file, page))) if file <= page => {
                let was_there = created.is_some_and(|day| dates::day_of(file).as_str() <= day);
                if was_there && page - file > COPYING {
                    Self::Older
                } else {
                    Self::NotNewer
                }
            }
            (None, _) => Self::Unknown,
        }
    }
}

impl SourceFile {
    /// Reads the source's path, and the rest. `suffix` is the end of the `hash` property. `is_free` says whether a file
    /// lies in the source folder and is no other page's source.
    pub(crate) fn read(
        page: &str,
        front: &FrontMatter,
        suffix: Option<&str>,
        vault: &Vault,
        is_free: &dyn Fn(&str) -> bool,
    ) -> Option<(String, Self)> {
        let written = front.exact("source").into_iter().next()?;
        let link = match leading_link(&written) {
            Some((link, "")) => Some(link.target),
            _ => None,
        };
        let stored = front
            .exact("path")
            .into_iter()
            .next()
            .filter(|_| suffix.is_some());
        let stored_path = stored.map(|path| path.replace('\u{2060}', ""));
        let mut path = match (&stored_path, &link) {
            (Some(path), _) => path.clone(),
            (None, Some(link)) => exact_path(link, page, vault),
            (None, None) => written.replace('\u{2060}', ""),
        };
        // A link that no longer spells the path is the trace of a rename in Obsidian.
        let is_rewritten = |link: &&String| stored_path.is_none() || *link != link_target(&path);
        if let Some(link) = link.as_ref().filter(is_rewritten)
            && !vault.contains(&path)
            && let [renamed] = files_ending_in(link, page, vault)[..]
                .iter()
                .filter(|file| is_free(file))
                .collect::<Vec<_>>()[..]
        {
            path = (*renamed).into();
        }
        let time = |path: &str| vault.stat(path).map(|(modified, _)| modified);
        let times = time(&path).zip(time(page));
        let standing = match front.text("file").as_deref() {
            Some("moved") => Standing::Moved,
            Some("replaced") => Standing::Replaced,
            _ => Standing::Confirmed,
        };
        let version = FileVersion::read(suffix, times, front.text("created").as_deref());
        Some((
            path,
            Self {
                link,
                stored_path,
                version,
                standing,
            },
        ))
    }

    /// Writes the properties that name the file at `path`. `was` is what the page said.
    pub(crate) fn write(
        &self,
        path: &str,
        was: (&str, &Self),
        front: &mut FrontMatter,
        vault: &Vault,
    ) {
        let plain = path
            .replace('<', "<\u{2060}")
            .replace("[[", "[\u{2060}[")
            .replace('`', "`\u{2060}");
        let is_there = vault.contains(path) && self.standing != Standing::Replaced;
        let has_moved = path != was.0
            || was
                .1
                .stored_path
                .as_ref()
                .is_some_and(|stored| stored != path);
        if !is_there || !is_linkable(path) {
            front.set_trusted("source", &plain);
        } else if has_moved || was.1.link.is_none() {
            front.set_trusted("source", &format!("[[{}]]", link_target(path)));
        }
        if !self.version.suffix().is_empty() {
            front.set_trusted("path", &plain);
        }
        if self.standing != was.1.standing {
            let word = match self.standing {
                Standing::Confirmed => "",
                Standing::Moved => "moved",
                Standing::Replaced => "replaced",
            };
            front.set_trusted("file", word);
        }
    }
}

/// The path that a link spells, from the vault's root or, after `./` and `../`, from the note at `from`.
pub fn exact_path(target: &str, from: &str, vault: &Vault) -> String {
    let path = from_root(target, from);
    let note = format!("{path}.md");
    let has_extension = vault::file_name(&path)
        .rsplit_once('.')
        .is_some_and(|(_, end)| {
            (2..=8).contains(&end.len())
                && end.starts_with(|c: char| c.is_ascii_alphabetic())
                && end.chars().all(|c| c.is_ascii_alphanumeric())
        });
    if has_extension && (vault.contains(&path) || !vault.contains(&note)) {
        path
    } else {
        note
    }
}

/// The files that a link could be a shortened form of.
pub fn files_ending_in<'a>(target: &str, from: &str, vault: &'a Vault) -> Vec<&'a str> {
    let path = from_root(target, from);
    let mut found = Vec::new();
    for end in [format!("{path}.md"), path] {
        let named = vault.named(vault::file_name(&end)).into_iter();
        found.extend(named.filter(|file| *file == end || file.ends_with(&format!("/{end}"))));
    }
    found
}

fn from_root(target: &str, from: &str) -> String {
    if !target.starts_with("./") && !target.starts_with("../") {
        return target.trim_start_matches('/').into();
    }
    let mut folder = parent(from);
    let mut rest = target.strip_prefix("./").unwrap_or(target);
    while let Some(inner) = rest.strip_prefix("../") {
        (folder, rest) = (parent(folder), inner);
    }
    catena_notes::paths::join(folder, rest)
}
