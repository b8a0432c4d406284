//! What a vault offers to someone who has just installed the plugin.

use catena_compile::select::known_sources;
use catena_notes::error::Result;
use catena_notes::paths::is_within;
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use serde::Serialize;
use tsify::Tsify;

/// Where Obsidian's Web Clipper saves, unless it is told otherwise.
const CLIPPINGS: &str = "Clippings";
/// A new vault has a welcome note, and perhaps a scribble or two.
const FILES_IN_AN_EMPTY_VAULT: usize = 3;

#[derive(Debug, Serialize, Tsify)]
pub struct Welcome {
    /// The vault has a wiki of ours.
    pub has_wiki: bool,
    /// Pages that another tool or a person keeps as a wiki.
    pub adoptable: Option<FolderOf>,
    pub raw: String,
    /// The sources that were never compiled, sorted.
    pub waiting: Vec<String>,
    /// A folder of clipped pages that could be the sources' folder, while that holds none.
    pub clippings: Option<FolderOf>,
    /// There is nothing to compile but the examples.
    pub is_empty: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct FolderOf {
    /// Empty for the vault's root.
    pub folder: String,
    pub notes: usize,
}

pub async fn welcome(session: &Session, host: &dyn Host, _: NoRequest) -> Result<Welcome> {
    let wiki = Wiki::open(session, host).await?;
    let has_wiki = wiki.is_declared();
    let adoptable = if has_wiki {
        None
    } else {
        kept_wiki(&crate::adopt::view(session, host).await?)
    };
    let (layout, vault) = (&wiki.schema.layout, wiki.vault());
    let is_waiting = |path: &String| {
        wiki.catalog.record_of(path).is_none() && !wiki.schema.covered.contains(&vault, path)
    };
    let waiting: Vec<String> = known_sources(&wiki)
        .into_iter()
        .filter(is_waiting)
        .collect();
    let is_fresh = !has_wiki && adoptable.is_none() && waiting.is_empty();
    let notes = vault
        .paths_under(CLIPPINGS)
        .filter(|path| catena_notes::vault::is_markdown(path))
        .count();
    let offers_clippings =
        is_fresh && notes > 0 && !is_within(&layout.wiki, CLIPPINGS) && layout.raw != CLIPPINGS;
    Ok(Welcome {
        has_wiki,
        adoptable,
        raw: layout.raw.clone(),
        waiting,
        clippings: offers_clippings.then(|| FolderOf {
            folder: CLIPPINGS.into(),
            notes,
        }),
        is_empty: is_fresh
            && !offers_clippings
            && vault.paths().nth(FILES_IN_AN_EMPTY_VAULT).is_none(),
    })
}

/// Any folder of notes can be adopted. It is offered only for a folder of its own, or an index with a log or sources.
fn kept_wiki(presumed: &Wiki) -> Option<FolderOf> {
    let (layout, vault) = (&presumed.schema.layout, presumed.vault());
    let is_kept = vault.contains(&layout.index)
        && (vault.contains(&layout.log) || vault.paths_under(&layout.raw).next().is_some());
    let notes = presumed.catalog.pages.len();
    (notes > 0 && (is_kept || !layout.wiki.is_empty())).then(|| FolderOf {
        folder: layout.wiki.clone(),
        notes,
    })
}
