//! Renaming, merging, splitting, rebuilding and creating pages. Links, aliases and citations follow, and no source is edited.

mod cards;
pub mod create;
mod headings;
mod labels;
pub mod merge;
pub mod rebuild;
mod relink;
pub mod rename;
pub mod revise;
pub mod split;

use catena_compile::select::{follow_pages, tidy_path};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::Message;
use catena_page::Page;
use catena_page::names::name_key;
use catena_store::change::report::Changed;
use catena_store::host::Host;
use catena_store::model::Model;
use catena_store::model::usage::Usage;
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::provenance::is_citable;
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct PageReport {
    /// The page that came of it.
    pub page: String,
    pub warnings: Vec<Message>,
    pub usage: Usage,
    #[serde(flatten)]
    pub changes: Changed,
}

/// An editor for work that cites sources, which only a wiki with a schema of ours can keep track of.
pub async fn declared<'a>(
    session: &'a Session,
    host: &'a dyn Host,
    title: Message,
    dry_run: bool,
) -> Result<Editor<'a>> {
    let editor = Editor::open(session, host, title, dry_run).await?;
    if editor.is_declared() {
        editor.changes.hold();
        return Ok(editor);
    }
    Err(Error::new(
        ErrorCode::Settings,
        message!(
            no_wiki_yet,
            "This vault has no wiki of ours yet. Adopt the one that it has, or compile a source."
        ),
    ))
}

/// An editor for moving text and links. It first sorts out what a merge has interleaved, since that can hide a link, and
/// finds the pages that have moved, which their sources list under other paths.
async fn editor<'a>(
    session: &'a Session,
    host: &'a dyn Host,
    title: impl Into<Message>,
    dry_run: bool,
) -> Result<Editor<'a>> {
    let mut editor = crate::adopt::editor(session, host, title, dry_run).await?;
    if editor.is_declared() {
        let merges = editor.wrong_merges(host).await;
        editor.redo_merges(&merges);
        editor.tidy_merged();
        follow_pages(&mut editor);
    }
    Ok(editor)
}

/// A page that can be written, by its path or its name.
pub fn find(wiki: &Wiki, name: &str) -> Result<(String, Page)> {
    let path = tidy_path(wiki, name);
    let named = wiki
        .catalog
        .with_key(&name_key(name.trim_end_matches(".md")));
    let path = match named[..] {
        _ if wiki.catalog.pages.contains_key(&path) => path,
        [only] => only.into(),
        [] => {
            let hint = match wiki.catalog.spelled_like(name).first() {
                Some(near) => message!(
                    did_you_mean_page,
                    "Did you mean {near}?",
                    near = near.to_string()
                ),
                None => message!(check_path, "Check the path."),
            };
            return Err(Error::new(
                ErrorCode::NotFound,
                message!(
                    not_a_subject_page,
                    "{name} is not a page of the wiki about a subject. {hint}",
                    name,
                    hint
                ),
            ));
        }
        _ => {
            return Err(Error::new(
                ErrorCode::Usage,
                message!(
                    page_ambiguous,
                    "{name} could be {paths}. Give its path.",
                    name,
                    paths = named.join(" or ")
                ),
            ));
        }
    };
    let page = wiki.page(&path).unwrap_or_default().writable(&path)?;
    Ok((path, page))
}

pub async fn finish(
    mut editor: Editor<'_>,
    page: String,
    warnings: Vec<Message>,
    model: Option<&Model<'_>>,
) -> Result<PageReport> {
    editor.commit().await?;
    if let Some(model) = model.filter(|_| !editor.changes.is_dry_run()) {
        model.forget().await;
    }
    Ok(PageReport {
        page,
        warnings,
        usage: model.map(Model::usage).unwrap_or_default(),
        changes: editor.finish(),
    })
}

/// The wiki's sources that want a page with this name, and then those that a search for it finds.
pub fn sources_about(wiki: &Wiki, name: &str) -> Vec<String> {
    let related = wiki.related(name.into(), "", 60);
    let found = related.iter().map(|path| {
        wiki.catalog
            .records
            .get(path)
            .map_or(path, |record| &record.source)
    });
    let mut sources: Vec<String> = Vec::new();
    for source in wiki
        .catalog
        .records_wanting(name)
        .map(|record| &record.source)
        .chain(found)
    {
        if !sources.contains(source) && is_citable(wiki, source) {
            sources.push(source.clone());
        }
    }
    sources
}

fn check_name(name: &str) -> Result<()> {
    if name.contains(char::is_alphanumeric) {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::Usage,
        message!(
            bad_page_name,
            "“{name}” cannot name a page. Use letters or digits.",
            name = one_line(name)
        ),
    ))
}

/// Adds names to a page's aliases, other than its own title and those it has.
fn add_aliases(page: &mut Page, title: &str, names: impl Iterator<Item = String>) {
    let mut aliases = page.front.list("aliases");
    let before = aliases.len();
    for name in names {
        if !aliases
            .iter()
            .map(String::as_str)
            .chain([title])
            .any(|known| known.to_lowercase() == name.to_lowercase())
        {
            aliases.push(name);
        }
    }
    // From here on they are a person's: a retraction must not take away a name that links and searches rely on.
    if aliases.len() > before {
        page.front.set_list("aliases", &aliases);
    }
}

/// A note's text with other properties, and its body as it is.
fn with_front(text: &str, front: &FrontMatter) -> String {
    front.render(catena_page::region::line_end(text)) + FrontMatter::parse(text).1
}

#[cfg(test)]
mod tests;
