//! What a compile or a revision would cost, before any call.

use catena_notes::error::Result;
use catena_store::host::Host;
use catena_store::model::usage::Usage;
use catena_store::model::{self, Model, tokens};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

use crate::plan::{reading, reconcile};
use crate::report::{CompileRequest, Estimate};
use crate::select::task::{SourceOptions, SourceTask};
use crate::select::waiting::WaitingReview;
use crate::select::{self, Selection};
use crate::transcribe;
use crate::write::assignment::{Budget, Size};
use crate::write::prompt;

const MAX_WINDOW_SOURCES: usize = 12;
/// A window's pages are written in a few rounds of calls, one after the other. With many calls at a time it takes more
/// sources, so that planning the next window fills those rounds.
const MANY_AT_A_TIME: usize = 4;
const SOURCES_PER_CALL: usize = 3;
const MAX_WIDE_WINDOW_SOURCES: usize = 24;
/// The context that one source's topics need when names are reconciled, with the reply.
const CONTEXT_PER_SOURCE: usize = 2500;
/// A typical call's list of pages, and the judge's instructions.
const LIST_TOKENS: usize = 300;
const JUDGE_TOKENS: usize = 300;

pub async fn estimate(
    session: &Session,
    host: &dyn Host,
    request: CompileRequest,
) -> Result<Estimate> {
    let settings = session.settings.borrow().clone();
    let model = Model::new(host, &settings, settings.model.as_ref()).await?;
    let wiki = Wiki::open(session, host).await?;
    let sources = Sources::new(session, host);
    let mut selection = Selection::of(&wiki, host, &sources, &request).await?;
    let following = selection.narrow(&wiki, host, &sources).await?;
    let wiki = following.assumed(&wiki).unwrap_or(wiki);
    if !selection.review {
        let held = WaitingReview::sources(host).await?;
        selection.items.retain(|item| !held.contains(&item.path));
    }
    let mut tasks = Vec::new();
    let mut estimate = Estimate::default();
    for item in selection
        .items
        .iter()
        .filter(|item| select::refusal(&wiki, &item.path).is_none())
    {
        host.checkpoint().await?;
        let options = SourceOptions {
            is_named: item.is_named,
            upgrade: selection.upgrade && !model.is_builtin(),
            topic: selection.topic.as_ref(),
        };
        let scans = if model.is_builtin() {
            0
        } else {
            transcribe::waiting(&wiki, &sources, item, options.upgrade)
                .await
                .len()
        };
        if scans > 0 {
            estimate.sources.push(item.path.clone());
            estimate.usage = estimate.usage + transcribe::estimate(&model, scans);
        }
        let Ok(source) = sources.get(&item.path).await else {
            continue;
        };
        let Ok(task) = SourceTask::compile(&wiki, source.clone(), options) else {
            continue;
        };
        estimate
            .sources
            .extend((scans == 0).then(|| item.path.clone()));
        if !model.is_builtin() {
            tasks.push(task);
        }
    }
    let tasks: Vec<&SourceTask> = tasks.iter().collect();
    let size = if request.review {
        1
    } else {
        window_size(&model, tasks.len())
    };
    for (at, sources) in tasks.chunks(size).enumerate() {
        estimate.usage = estimate.usage
            + window(
                &wiki,
                &model,
                sources,
                at > 0 || !wiki.catalog.pages.is_empty(),
            );
    }
    if estimate.usage.calls > 0 && estimate.sources.len() + wiki.catalog.records.len() > 1 {
        let shown = tasks
            .iter()
            .map(|task| fresh_tokens(task).min(3000))
            .sum::<usize>()
            .min(20_000);
        estimate.usage = estimate.usage + writing(&wiki, &model, shown, (shown / 2).min(1200));
    }
    Ok(estimate)
}

/// The most sources that a window takes. `builtin` finds a source's subjects among the pages so far, and so takes one.
pub(super) fn window_size(model: &Model, waiting: usize) -> usize {
    if model.is_builtin() {
        return 1;
    }
    let usual = (model.context() / CONTEXT_PER_SOURCE).clamp(1, MAX_WINDOW_SOURCES);
    if !is_wide(model) {
        return usual;
    }
    let most = usual.max(MAX_WIDE_WINDOW_SOURCES.min(SOURCES_PER_CALL * model.concurrency));
    // A last window of two would take as many rounds as a full one.
    waiting.div_ceil(waiting.div_ceil(most).max(1)).max(1)
}

/// Whether the model takes enough calls at a time for the next window to be planned while this one is written.
pub(super) fn is_wide(model: &Model) -> bool {
    model.concurrency >= MANY_AT_A_TIME
}

/// The tokens of the passages that a task has the model read.
pub(super) fn fresh_tokens(task: &SourceTask) -> usize {
    let Some(source) = &task.source else { return 0 };
    let size = |at: &usize| tokens::estimate(&source.passages[*at].text) + 5;
    match source.code {
        Some(_) => crate::code::chosen(source, &task.fresh)
            .iter()
            .map(size)
            .sum(),
        None => task.fresh.iter().map(size).sum(),
    }
}

/// What planning, writing and checking these sources together would cost. `has_pages` says that there are pages to rewrite.
pub(super) fn window(wiki: &Wiki, model: &Model, tasks: &[&SourceTask], has_pages: bool) -> Usage {
    let system = reading::system(wiki);
    let (mut chunks, mut read, mut new) = (0, 0, 0);
    for task in tasks.iter().filter(|task| !task.fresh.is_empty()) {
        let size = fresh_tokens(task);
        new += size;
        if let Some(source) = task.source.as_ref().filter(|source| source.code.is_none()) {
            chunks += reading::chunks(model, &system, source, &task.fresh).len();
            read += size;
        }
    }
    if new == 0 {
        return Usage::default();
    }
    let topics = read / 15 + 100 * chunks;
    let mut usage = model.estimate(
        chunks,
        read + chunks * (tokens::estimate(&system) + LIST_TOKENS),
        topics,
    );
    if chunks > 1 {
        usage = usage
            + model.estimate(
                1,
                tokens::estimate(&reconcile::system(wiki)) + LIST_TOKENS + topics,
                topics,
            );
    }
    // The pages that a source touches hold, with their quotes, about twice as much as it brings.
    let old = if has_pages { 2 * new } else { 0 };
    usage
        + writing(
            wiki,
            model,
            new + old,
            new / 2 + old / 3 + 150 * tasks.len(),
        )
}

/// What writing these pages again would cost.
pub fn revision(wiki: &Wiki, model: &Model, paths: &[String]) -> Usage {
    let pages = paths.iter().filter_map(|path| wiki.page(path));
    let sizes: Vec<Size> = pages
        .flat_map(|page| page.blocks.iter().map(Size::of_block).collect::<Vec<_>>())
        .collect();
    let size = Size::sum(&sizes);
    if size.total == 0 {
        Usage::default()
    } else {
        writing(wiki, model, size.total, size.prose)
    }
}

/// The calls that show this much and write that much, each with its question about the sentences that the core cannot prove.
fn writing(wiki: &Wiki, model: &Model, input: usize, output: usize) -> Usage {
    let system = prompt::system(wiki, model, false);
    let budget = Budget::new(model, &system);
    let calls = input
        .div_ceil(budget.input)
        .max(output.div_ceil(budget.reply));
    let checking = match model::judge_of(&wiki.session.settings.borrow()) {
        Some(judge) => {
            model
                .with(judge)
                .estimate(calls, 3 * output + JUDGE_TOKENS * calls, 50 * calls)
        }
        None => model.estimate(calls, output + JUDGE_TOKENS * calls, 50 * calls),
    };
    model.estimate(
        calls,
        input + calls * (tokens::estimate(&system) + LIST_TOKENS),
        output,
    ) + checking
}
