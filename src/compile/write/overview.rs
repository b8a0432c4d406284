//! The overview: the themes, the disagreements and the open questions. It is written once a batch, from the main
//! statements of the pages that changed and their quotes, in one call of bounded size.

use std::collections::BTreeSet;

use catena_notes::error::Result;
use catena_notes::order;
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_page::{Block, Claim, Page};
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, linker, receipts};

use super::digest::{current_statements, drop_removed, headlines, share_out, statements};
use super::draft::Draft;
use crate::context::CompileContext;
use crate::evidence::quote::Quote;
use crate::plan::candidates::{MAX_LISTED, is_subject};

/// What the overview is shown of the pages, with the quotes: for each source of the batch, and in all.
const TOKENS_PER_SOURCE: usize = 1200;
const MIN_TOKENS: usize = 6000;
const MAX_TOKENS: usize = 16_000;
/// A page needs about this many for its opening and its conclusions.
const TOKENS_PER_PAGE: usize = 400;
/// Without a model the overview is each source's first sentence, until it has this many.
const MAX_COPIED_CLAIMS: usize = 8;

/// What a batch has done that bears on the overview.
#[derive(Clone, Default)]
pub struct News {
    /// The pages whose main statements are new.
    pub pages: BTreeSet<String>,
    /// The pages of the sources that joined or changed, in order.
    pub sources: Vec<String>,
    /// The overview lost statements with their source.
    pub has_gaps: bool,
    /// The other quotes of those statements.
    pub orphans: Vec<Quote>,
}

impl News {
    pub fn of(drafts: &mut [Draft]) -> Self {
        let mut news = Self::default();
        for draft in drafts {
            if draft.kind == OVERVIEW {
                news.has_gaps = draft.page.blocks != draft.original.blocks;
                news.orphans = std::mem::take(&mut draft.incoming);
            } else if headlines(&draft.page) == headlines(&draft.original) {
                continue;
            } else if draft.kind == SOURCE {
                news.sources.push(draft.path.clone());
            } else {
                news.pages.insert(draft.path.clone());
            }
        }
        news
    }

    pub fn add(&mut self, other: Self) {
        self.pages.extend(other.pages);
        self.sources.extend(other.sources);
        self.has_gaps |= other.has_gaps;
        self.orphans.extend(other.orphans);
    }
}

/// `is_first` says that the wiki had no source before, so a missing overview is not one that a person removed.
pub async fn refresh(
    context: &CompileContext<'_>,
    news: &News,
    is_first: bool,
) -> Result<Option<Draft>> {
    let wiki = context.wiki;
    let path = &wiki.schema.layout.overview;
    if news.pages.is_empty() && news.sources.is_empty() && !news.has_gaps {
        return Ok(None);
    }
    let mut draft = match Draft::open(wiki, path) {
        Some(draft) => draft,
        None if is_first && !wiki.vault().contains(path) => {
            Draft::start(context, path, "Overview", OVERVIEW)
        }
        None => return Ok(None),
    };
    let active: Vec<String> = wiki
        .catalog
        .records
        .values()
        .filter(|record| record.is_active())
        .take(2)
        .map(|record| record.page.clone())
        .collect();
    // One source has nothing to be set beside, so its summary serves.
    if let ([only], 0) = (&active[..], draft.claim_count()) {
        let summary = opening(wiki, &draft.page, only);
        append(&mut draft.page, summary);
        return Ok(Some(draft));
    }
    if context.model.is_builtin() {
        for source in &news.sources {
            if draft.claim_count() < MAX_COPIED_CLAIMS {
                let first = opening(wiki, &draft.page, source)
                    .into_iter()
                    .take(1)
                    .collect();
                append(&mut draft.page, first);
            }
        }
        return Ok(Some(draft));
    }
    // The overview of a single source is only its summary, so it has yet to hear of that source's pages.
    let is_slight = draft.page.blocks.len() < 3;
    if news.pages.is_empty() && !news.has_gaps && !is_slight {
        return Ok(None);
    }
    ready(wiki, &mut draft, news, is_slight || news.has_gaps);
    let is_active = |quote: &&Quote| {
        let record = wiki.catalog.record_of(&quote.citation.source);
        record.is_some_and(|record| {
            record.is_active()
                && quote
                    .citation
                    .passages()
                    .all(|id| record.read.contains(&id))
        })
    };
    draft.offer(news.orphans.iter().filter(is_active).cloned());
    let mut drafts = vec![draft];
    super::write(context, &mut drafts, |_| true).await?;
    Ok(drafts.pop())
}

/// Gives the overview the statements of the pages in the news, and with `sees_all` those of the wiki's main pages too.
pub fn ready(wiki: &Wiki, draft: &mut Draft, news: &News, sees_all: bool) {
    let mut pages: Vec<&String> = news
        .pages
        .iter()
        .filter(|path| is_subject(wiki, path))
        .collect();
    let mut sources: Vec<&String> = news.sources.iter().collect();
    if sees_all {
        pages.extend(
            wiki.catalog
                .pages
                .keys()
                .filter(|path| is_subject(wiki, path) && !news.pages.contains(*path)),
        );
        let active = wiki
            .catalog
            .records
            .values()
            .filter(|record| record.is_active());
        sources.extend(
            active
                .map(|record| &record.page)
                .filter(|page| !news.sources.contains(page))
                .take(MAX_LISTED),
        );
    }
    order::sort_descending(&mut pages, |path| wiki.vault().backlinks(path).len() as f64);
    let tokens = (TOKENS_PER_SOURCE * sources.len())
        .max(TOKENS_PER_PAGE * pages.len())
        .clamp(MIN_TOKENS, MAX_TOKENS);
    let removed = draft.page.removed_passages();
    let paths = pages
        .into_iter()
        .take(MAX_LISTED)
        .chain(sources.into_iter().take(MAX_LISTED / 3));
    let mut shown: Vec<_> = paths
        .map(|path| current_statements(wiki, &[], path))
        .collect();
    for page in &mut shown {
        page.retain(|statement| {
            statement
                .claim
                .citations
                .iter()
                .flat_map(|citation| citation.passages())
                .all(|id| !removed.contains(&id))
        });
    }
    draft.related = share_out(shown, tokens);
    draft.revise_from = (!draft.related.is_empty()).then_some(0);
}

/// The first statements of a source's page, less those whose passages the overview has or has had.
fn opening(wiki: &Wiki, overview: &Page, source_page: &str) -> Vec<Claim> {
    let removed = overview.removed_passages();
    let is_new = |claim: &Claim| {
        let is_known = |citation| overview.own_claims().any(|known| known.cites(citation));
        claim
            .citations
            .iter()
            .all(|citation| !removed.contains(&citation.id) && !is_known(citation))
    };
    let mut all = statements("", &wiki.page(source_page).unwrap_or_default());
    drop_removed(wiki, &mut all);
    let lead = all
        .into_iter()
        .filter(|statement| statement.label.is_empty());
    lead.map(|statement| statement.claim)
        .filter(is_new)
        .take(3)
        .collect()
}

fn append(page: &mut Page, claims: Vec<Claim>) {
    if !claims.is_empty() {
        page.append("", &[], Block::paragraph(claims));
    }
}

/// Stages the overview, unless a person has changed or removed it since it was read.
pub fn stage(editor: &mut Editor, draft: &Draft) {
    if editor.text(&draft.path) == draft.base {
        let mut page = draft.page.clone();
        linker::unlink_dead(&mut page, &draft.path, &editor.vault());
        linker::link(&mut page, &draft.path, &editor.catalog, &editor.vault());
        if page.is_restructured() {
            receipts::next_revision(&mut page);
        }
        editor.put_page(&draft.path, &page);
    }
}
