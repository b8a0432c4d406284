//! The overview: written again from quotes once a batch, in one call of bounded size.

use catena_notes::error::Result;
use catena_page::Block;
use catena_page::Claim;
use catena_page::Page;
use catena_page::schema::OVERVIEW;
use catena_store::host::Step;
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::reply;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, linker};

use super::draft::Draft;
use super::sheet::quotes_of;
use crate::context::CompileContext;
use crate::evidence::check::{self, Warnings};
use crate::evidence::quote::{Numbered, Quote};
use crate::plan::builtin::verbatim;

const MAX_TOKENS: usize = 2000;
const MAX_PARAGRAPHS: usize = 5;
const MAX_SENTENCES: usize = 7;
/// Without a model the overview is each source's first sentence, until it has this many.
const MAX_VERBATIM_SENTENCES: usize = 8;

/// `news` has each source's quotes. `is_first` says that the wiki had no source before, so a missing overview is
/// not one that a person removed.
pub async fn refresh(
    context: &CompileContext<'_>,
    news: &[Vec<Quote>],
    is_first: bool,
    warnings: &mut Warnings,
) -> Result<Option<Draft>> {
    let wiki = context.wiki;
    let path = &wiki.schema.layout.overview;
    let page = wiki
        .page(path)
        .or_else(|| is_first.then(|| Page::new(OVERVIEW, &context.host.now().date)));
    let Some(page) = page.filter(|page| page.read_only.is_none() && !news.is_empty()) else {
        return Ok(None);
    };
    let mut draft = Draft::new(path, "Overview", OVERVIEW, wiki.text(path), page);
    let mut removed = draft.page.removed_passages();

    let active: Vec<_> = wiki
        .catalog
        .records
        .values()
        .filter(|record| record.is_active())
        .take(8)
        .collect();
    removed.extend(
        active
            .iter()
            .flat_map(|record| wiki.removed_passages(&record.source)),
    );
    let holds = |quote: &Quote| {
        let record = wiki.catalog.record_of(&quote.citation.source);
        !removed.contains(&quote.citation.id)
            && record.is_some_and(|record| {
                record.is_active() && record.read.contains(&quote.citation.id)
            })
    };
    let summaries: Vec<Vec<Claim>> = active
        .iter()
        .map(|record| sentences_of(wiki, &record.page))
        .collect();
    if let ([summary], 0) = (&summaries[..], draft.sentence_count()) {
        let is_allowed = |sentence: &&Claim| quotes_of(wiki, &[sentence]).iter().all(holds);
        replace(
            &mut draft.page,
            vec![summary.iter().filter(is_allowed).cloned().collect()],
        );
    } else if context.model.is_builtin() {
        let room = MAX_VERBATIM_SENTENCES.saturating_sub(draft.sentence_count());
        draft.offer(
            news.iter()
                .filter_map(|quotes| quotes.iter().find(|quote| holds(quote)))
                .take(room)
                .cloned(),
        );
        for quote in std::mem::take(&mut draft.incoming) {
            draft
                .page
                .append("", &[], Block::paragraph(verbatim(&quote)));
        }
    } else {
        let system = instructions(include_str!("../prompts/overview.md"), &wiki.schema);
        let budget = context.model.room(&system).min(MAX_TOKENS);
        let old = quotes_of(wiki, &sentences_of(wiki, path).iter().collect::<Vec<_>>());
        // Each new source gets its first quote in before any gets its second.
        let new = (0..8)
            .flat_map(|rank| news.iter().filter_map(move |quotes| quotes.get(rank)))
            .cloned();
        let others = summaries
            .iter()
            .flat_map(|summary| quotes_of(wiki, &summary.iter().collect::<Vec<_>>()));
        let mut quotes: Vec<Quote> = Vec::new();
        fill(&mut quotes, new.clone().filter(holds), budget / 2);
        fill(
            &mut quotes,
            old.into_iter().chain(new).chain(others).filter(holds),
            budget,
        );
        if quotes.is_empty() {
            return Ok(None);
        }
        context.report(Step::Overview, "Writing the overview");
        let shown = Numbered::new(quotes);
        let paragraph = Shape::Object(vec![("sentences", Shape::sentence().some(MAX_SENTENCES))]);
        let shape = Shape::Object(vec![("paragraphs", paragraph.list(MAX_PARAGRAPHS - 1))]);
        let text = format!("# Passages\n{}", shown.render());
        let reply = context
            .model
            .json(&Prompt {
                task: "overview",
                input: serde_json::Value::Null,
                system,
                text,
                shape: Some(shape),
            })
            .await?;
        let paragraphs = reply::items(&reply["paragraphs"])
            .iter()
            .take(MAX_PARAGRAPHS);
        replace(
            &mut draft.page,
            paragraphs
                .map(|paragraph| check::passing(&paragraph["sentences"], &shown, warnings))
                .collect(),
        );
    }
    Ok(Some(draft))
}

/// Stages the overview, unless a person has changed or removed it since it was read.
pub fn stage(editor: &mut Editor, draft: &Draft) {
    if editor.text(&draft.path) == draft.base {
        let mut page = draft.page.clone();
        linker::unlink_dead(&mut page, &draft.path, &editor.vault());
        linker::link(&mut page, &draft.path, &editor.catalog, &editor.vault());
        editor.put_page(&draft.path, &page);
    }
}

fn sentences_of(wiki: &Wiki, path: &str) -> Vec<Claim> {
    let page = wiki.page(path).unwrap_or_default();
    page.own_claims().cloned().collect()
}

fn fill(quotes: &mut Vec<Quote>, more: impl Iterator<Item = Quote>, budget: usize) {
    let size = |quote: &Quote| quote.tokens() + 10;
    let mut used: usize = quotes.iter().map(size).sum();
    for quote in more {
        if used + size(&quote) <= budget
            && !quotes
                .iter()
                .any(|known| known.citation.is_same(&quote.citation))
        {
            used += size(&quote);
            quotes.push(quote);
        }
    }
}

/// Puts the paragraphs where the compiler's old ones stood. With none to put, the old ones stay.
fn replace(page: &mut Page, mut paragraphs: Vec<Vec<Claim>>) {
    let mut said = std::collections::BTreeSet::new();
    for sentences in &mut paragraphs {
        sentences.retain(|sentence| said.insert(sentence.text.clone()));
        sentences.truncate(MAX_SENTENCES + 1);
    }
    paragraphs.retain(|sentences| !sentences.is_empty());
    if paragraphs.is_empty() {
        return;
    }
    page.replace(
        page.all(),
        paragraphs.into_iter().map(Block::paragraph).collect(),
    );
}
