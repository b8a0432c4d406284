//! A saved answer may quote a source that was never compiled, or a person's words on a page. Neither has a record, so
//! when such a file moves, the quotes themselves find it again.

use std::collections::BTreeMap;

use catena_notes::error::Result;
use catena_notes::message;
use catena_page::Citation;
use catena_page::citation::{SourceLink, is_linkable, link_target};
use catena_page::schema::ANSWER;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;

use super::known_sources;

/// How many of the files that a search for a quote finds are looked at.
const CANDIDATES: usize = 10;

/// The saved answers with a link that leads nowhere.
fn with_dead_links(wiki: &Wiki) -> Vec<String> {
    let vault = wiki.vault();
    let has_dead_link = |path: &&String| {
        let mut links = vault.links(path).into_iter();
        links.any(|link| vault.resolve(link, path).is_none())
    };
    let answers = wiki
        .catalog
        .pages
        .iter()
        .filter(|(_, page)| page.kind == ANSWER);
    answers
        .map(|(path, _)| path)
        .filter(has_dead_link)
        .cloned()
        .collect()
}

/// By the path of a file that is gone and has no record, what saved answers quote of it.
pub fn lost_quotes(wiki: &Wiki) -> BTreeMap<String, Vec<String>> {
    let mut lost: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for page in with_dead_links(wiki)
        .iter()
        .filter_map(|path| wiki.page(path))
    {
        for Citation { source, quote, .. } in page.own_citations() {
            if !wiki.vault().contains(source) && !wiki.catalog.has_record_of(source) {
                lost.entry(source.clone()).or_default().push(quote.clone());
            }
        }
    }
    lost
}

/// Points those quotes at the page or source that has all of them now.
pub async fn commit_quote_moves(editor: &mut Editor<'_>, sources: &Sources<'_>) -> Result<()> {
    let mut moves: BTreeMap<String, String> = BTreeMap::new();
    for (old, quotes) in lost_quotes(editor) {
        if let Some(new) = holder(editor, sources, &old, &quotes).await {
            moves.insert(old, new);
        }
    }
    if moves.is_empty() {
        return Ok(());
    }
    let moved = |citation: &Citation| {
        let source = moves.get(&citation.source)?.clone();
        let link = SourceLink {
            target: link_target(&source).into(),
            ..citation.link.clone()
        };
        Some(Citation {
            source,
            link,
            ..citation.clone()
        })
    };
    let stage = |editor: &mut Editor| {
        editor
            .changes
            .set_title(message!(follow_sources, "Follow the sources"));
        for path in with_dead_links(editor) {
            let mut page = editor.page(&path).unwrap_or_default();
            page.update_citations(&mut |citation| moved(citation));
            editor.put_page(&path, &page);
        }
        Ok(())
    };
    editor.apply(stage).await
}

async fn holder(
    wiki: &Wiki<'_>,
    sources: &Sources<'_>,
    old: &str,
    quotes: &[String],
) -> Option<String> {
    let mut paths = wiki.related(quotes[0].clone(), "", CANDIDATES);
    if wiki.holds(old) {
        let has_all = |path: &String| quotes.iter().all(|quote| wiki.has_own_words(path, quote));
        return paths.into_iter().find(has_all);
    }
    let known = known_sources(wiki);
    paths.retain(|path| known.contains(path));
    let waiting = known
        .into_iter()
        .filter(|path| !wiki.catalog.has_record_of(path));
    for path in waiting.chain(paths).filter(|path| is_linkable(path)) {
        let source = sources.get(&path).await;
        if source.is_ok_and(|source| quotes.iter().all(|quote| source.find(quote).is_some())) {
            return Some(path);
        }
    }
    None
}
