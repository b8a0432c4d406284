//! Keeps saved answers in step with what the pages strike through.

use catena_page::Page;
use catena_page::citation::Citation;
use catena_page::claims_mut;
use catena_page::schema::ANSWER;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;

/// The answers that may cite one of these passages.
fn citing(wiki: &Wiki, citations: &[&Citation]) -> Vec<(String, Page)> {
    let cites = |text: String| {
        citations
            .iter()
            .any(|citation| text.contains(citation.id.as_str()))
    };
    let answers = wiki
        .catalog
        .pages
        .iter()
        .filter(|(_, page)| page.kind == ANSWER);
    let paths = answers
        .map(|(path, _)| path)
        .filter(|path| wiki.text(path).is_some_and(cites));
    paths
        .filter_map(|path| Some((path.clone(), wiki.page(path)?)))
        .collect()
}

/// Strikes what answers say on passages that the page at `path` has set aside since `before`, and lets stand again what
/// it has restored.
pub fn follow(editor: &mut Editor, path: &str, before: &Page, after: &Page) {
    let has =
        |list: &[&Citation], citation: &Citation| list.iter().any(|other| other.is_same(citation));
    let (was, is) = (before.set_aside(), after.set_aside());
    let changed: Vec<&Citation> = was
        .iter()
        .chain(&is)
        .copied()
        .filter(|citation| has(&was, citation) != has(&is, citation))
        .collect();
    if changed.is_empty() || editor.is_answer(path) {
        return;
    }
    for (path, old) in citing(editor, &changed) {
        let mut page = old.clone();
        let outside_disputes = page
            .blocks
            .iter_mut()
            .filter(|block| block.as_dispute().is_none());
        for claim in outside_disputes.flat_map(|block| claims_mut(std::slice::from_mut(block))) {
            if !claim.is_persons()
                && claim
                    .citations
                    .iter()
                    .any(|citation| has(&changed, citation))
            {
                claim.superseded = claim.citations.iter().all(|citation| has(&is, citation));
            }
        }
        page.follow_lead(&old);
        editor.put_page(&path, &page);
    }
}
