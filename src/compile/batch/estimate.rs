//! What a compile would cost, before any call. It assumes that every passage goes to one page.

use catena_notes::error::Result;
use catena_store::host::Host;
use catena_store::model::usage::Usage;
use catena_store::model::{self, Model, tokens};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

use crate::report::{CompileRequest, Estimate};
use crate::select::task::{SourceOptions, SourceTask};
use crate::select::{self, Selection};
use crate::{plan, transcribe, write};

/// A typical call's candidate list, and its existing prose and quotes.
const CANDIDATE_TOKENS: usize = 200;
const EXISTING_TOKENS: usize = 1500;
/// Beyond this, the cap on passages for each page holds a source's writing down.
const MAX_WRITTEN_TOKENS: usize = 20_000;

pub async fn estimate(
    session: &Session,
    host: &dyn Host,
    request: CompileRequest,
) -> Result<Estimate> {
    let settings = session.settings.borrow().clone();
    let model = Model::new(host, &settings, settings.model.as_ref())?;
    let wiki = Wiki::open(session, host).await?;
    let sources = Sources::new(session, host);
    let mut selection = Selection::of(&wiki, host, &sources, &request).await?;
    let following = selection.narrow(&wiki, host, &sources).await?;
    let wiki = following.assumed(&wiki).unwrap_or(wiki);
    let (plan_system, write_system) = (plan::system(&wiki), write::system(&wiki));
    let calls = |calls: usize, input: usize, output: usize| Usage {
        calls: calls as u32,
        ..Usage::of(&model.choice, input as u32, output as u32)
    };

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
        if model.is_builtin() || task.fresh.is_empty() {
            continue;
        }
        let shown = source
            .code
            .as_ref()
            .map(|_| Vec::from_iter(crate::code::chosen(&source, &task.fresh)));
        let size: usize = shown
            .as_ref()
            .unwrap_or(&task.fresh)
            .iter()
            .map(|index| tokens::estimate(&source.passages[*index].text) + 4)
            .sum();
        let chunks = plan::chunks(&model, &plan_system, &source, &task.fresh).len();
        let planning = calls(
            chunks,
            size + chunks * (tokens::estimate(&plan_system) + CANDIDATE_TOKENS),
            chunks * 250 + task.fresh.len() * 3,
        );
        let written = size.min(MAX_WRITTEN_TOKENS);
        let writes = written.div_ceil(write::incoming_limit(&model, &write_system));
        let existing = if wiki.catalog.pages.is_empty() && estimate.sources.len() == 1 {
            0
        } else {
            EXISTING_TOKENS.min(model.room(&write_system) / 2)
        };
        let writing = calls(
            writes,
            written + writes * (tokens::estimate(&write_system) + existing),
            written * 5 / 4 + writes * existing / 3,
        );
        estimate.usage = estimate.usage
            + if shown.is_some() {
                writing
            } else {
                planning + writing
            };
        if let Some(judge) = model::judge_of(&settings) {
            estimate.usage = estimate.usage
                + Usage {
                    calls: writes as u32,
                    ..Usage::of(judge, written as u32 * 5 / 2, writes as u32 * 50)
                };
        }
    }
    if estimate.usage.calls > 0 && estimate.sources.len() + wiki.catalog.records.len() > 1 {
        estimate.usage = estimate.usage + calls(1, 1500, 500);
    }
    Ok(estimate)
}
