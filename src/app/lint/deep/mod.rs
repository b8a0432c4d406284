//! Lint with a model. The core picks the cases, so the cost grows with the wiki and not with its square. A case is
//! known by its words and is judged once; the model names numbers, and the core quotes.

pub mod dropped;
pub mod gaps;
pub mod pairs;
mod statements;
pub mod support;

use std::collections::BTreeSet;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_page::names::capitalised;
use catena_store::host::{Host, Progress, Step};
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::{self, Model, reply, tokens};
use catena_store::wiki::Wiki;
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use statements::Statement;

use super::report::{LintReport, LintRequest};
use super::rule::{Levels, Report, Rule};

const STATE: &str = "deep-lint.json";
/// Models judge a long list less well, whatever their context.
const MAX_CALL_TOKENS: usize = 6000;
const MAX_BAD_REPLIES: usize = 3;
const SAVE_EVERY: usize = 20;

/// What a model has judged, and what it found. Losing it costs calls and nothing else.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    judged: BTreeSet<u64>,
    verdicts: Vec<Verdict>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    rule: String,
    path: String,
    /// The sentence, passage or name that it is about.
    words: String,
    other_path: String,
    other_words: String,
    /// The model's words.
    remark: String,
    /// The case that it came from, where it holds only as long as that does.
    case: Option<u64>,
}

/// One numbered item of a prompt.
struct Case {
    key: u64,
    text: String,
    /// What the verdicts on it start from.
    about: Verdict,
}

/// One kind of question.
struct Task {
    name: &'static str,
    template: &'static str,
    rules: &'static [&'static Rule],
    /// What a prompt calls a case, which is also the field by which a reply names one.
    noun: &'static str,
    /// The field of the reply's list, and the other fields of its items.
    list: &'static str,
    fields: fn() -> Vec<(&'static str, Shape)>,
    read: fn(&Wiki, &Value, Verdict) -> Option<Verdict>,
}

const TASKS: [&Task; 4] = [&pairs::TASK, &support::TASK, &dropped::TASK, &gaps::TASK];

impl Memory {
    pub async fn load(host: &dyn Host) -> Self {
        let bytes = host.read_state(STATE).await.ok().flatten();
        bytes
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Forgets what was found in these files, since a verdict holds their words. The next deep lint judges afresh.
    pub(crate) async fn forget(host: &dyn Host, paths: &BTreeSet<&str>) -> Result<()> {
        let mut memory = Self::load(host).await;
        let before = memory.verdicts.len();
        memory.verdicts.retain(|verdict| {
            !paths.contains(verdict.path.as_str()) && !paths.contains(verdict.other_path.as_str())
        });
        if memory.verdicts.len() == before {
            return Ok(());
        }
        memory.judged.clear();
        memory.save(host).await
    }

    async fn save(&self, host: &dyn Host) -> Result<()> {
        host.write_state(STATE, Some(&serde_json::to_vec(self).unwrap_or_default()))
            .await
    }
}

/// Judges the cases that are new. A failure ends it, and goes into the report beside what was found until then.
pub async fn run(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    levels: &Levels,
    request: &LintRequest,
    report: &mut LintReport,
) -> Result<Memory> {
    let settings = wiki.session.settings.borrow().clone();
    let model =
        Model::language_model(host, &settings, message!(work_deep_lint, "Deep lint")).await?;
    if request.scheduled && settings.max_tokens == 0 && settings.max_cost <= 0.0 {
        let message = message!(
            scheduled_needs_cap,
            "A scheduled deep lint runs only under a spending cap. Set one in the settings."
        );
        return Err(Error::new(ErrorCode::Settings, message));
    }
    let mut memory = Memory::load(host).await;
    let pages = statements::of_wiki(wiki);
    let is_on = |task: &Task| task.rules.iter().any(|rule| levels.of_rule(rule).is_some());
    let (compared, page_keys) = if is_on(&pairs::TASK) {
        pairs::cases(&pages, &memory.judged)
    } else {
        Default::default()
    };
    let left_out = if is_on(&dropped::TASK) {
        dropped::cases(wiki, host, &pages).await?
    } else {
        Vec::new()
    };
    let cases = [
        compared,
        support::cases(wiki, host, &pages).await,
        left_out,
        gaps::cases(wiki, &pages, &memory.judged),
    ];

    let current: BTreeSet<u64> = cases
        .iter()
        .flatten()
        .map(|case| case.key)
        .chain(page_keys.iter().copied())
        .collect();
    if TASKS.iter().all(|task| is_on(task)) {
        memory.judged.retain(|key| current.contains(key));
        let is_said = |path: &str, words: &str| {
            pages
                .get(path)
                .is_some_and(|page| page.iter().any(|own| own.words == words))
        };
        memory.verdicts.retain(|verdict| match verdict.case {
            Some(key) => current.contains(&key),
            None => {
                is_said(&verdict.path, &verdict.words)
                    && is_said(&verdict.other_path, &verdict.other_words)
            }
        });
    }
    for (task, cases) in TASKS
        .into_iter()
        .zip(&cases)
        .filter(|(task, _)| is_on(task))
    {
        report.error = judge(
            wiki,
            host,
            &model,
            task,
            cases,
            &mut memory,
            &mut report.warnings,
        )
        .await
        .err();
        if task.name == pairs::TASK.name
            && cases.iter().all(|case| memory.judged.contains(&case.key))
        {
            memory.judged.extend(&page_keys);
        }
        if report.error.is_some() {
            break;
        }
    }
    memory.save(host).await?;
    model.forget().await;
    report.usage = model.usage();
    Ok(memory)
}

async fn judge(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    model: &Model<'_>,
    task: &Task,
    cases: &[Case],
    memory: &mut Memory,
    warnings: &mut Vec<Message>,
) -> Result<()> {
    let mut seen = BTreeSet::new();
    let new: Vec<&Case> = cases
        .iter()
        .filter(|case| !memory.judged.contains(&case.key) && seen.insert(case.key))
        .collect();
    let system = instructions(task.template, &wiki.schema);
    let room = model
        .room(&system)
        .min(MAX_CALL_TOKENS)
        .min(model.output_tokens() * 2);
    let batches = tokens::batches(&new, room, |case| tokens::estimate(&case.text) + 8);
    let ask = async |batch: &[&Case]| {
        let label = capitalised(task.noun);
        let text = (1..)
            .zip(batch)
            .map(|(number, case)| format!("{label} {number}: {}\n", case.text))
            .collect();
        let item = Shape::Object(
            [(task.noun, Shape::Number)]
                .into_iter()
                .chain((task.fields)())
                .collect(),
        );
        let shape = Shape::Object(vec![(task.list, item.list(batch.len() + 2))]);
        model
            .json(&Prompt {
                task: task.name,
                input: serde_json::Value::Null,
                system: system.clone(),
                text,
                shape: Some(shape),
            })
            .await
    };
    let mut replies =
        stream::iter(batches.iter().map(|batch| ask(batch))).buffered(model.concurrency);
    let mut bad = 0;
    for (done, batch) in batches.iter().enumerate() {
        let message = message!(judging_pages, "Reading the pages closely");
        host.progress(&Progress {
            step: Step::Plan,
            path: None,
            message,
            done,
            total: batches.len(),
        });
        let reply = match replies.next().await {
            Some(Ok(reply)) => reply,
            Some(Err(error)) if model::is_bad_reply(&error) && bad + 1 < MAX_BAD_REPLIES => {
                bad += 1;
                warnings.push(message!(
                    cases_not_judged,
                    "{cases} cases were not judged: {error}",
                    cases = batch.len(),
                    error
                ));
                continue;
            }
            Some(Err(error)) => return Err(error),
            None => break,
        };
        bad = 0;
        for item in reply::items(&reply[task.list])
            .iter()
            .filter(|item| !reply::is_example(item))
            .take(batch.len() * 4)
        {
            let case = reply::numbered(&item[task.noun], batch);
            let verdict = case.and_then(|case| (task.read)(wiki, item, case.about.clone()));
            let is_same = |one: &Verdict, other: &Verdict| {
                Verdict {
                    remark: one.remark.clone(),
                    ..other.clone()
                } == *one
            };
            memory
                .verdicts
                .extend(verdict.filter(|verdict| {
                    !memory.verdicts.iter().any(|known| is_same(known, verdict))
                }));
        }
        memory.judged.extend(batch.iter().map(|case| case.key));
        if done % SAVE_EVERY == SAVE_EVERY - 1 {
            memory.save(host).await?;
        }
    }
    Ok(())
}

/// Reports the remembered verdicts of the report's rule, where the pages still say what was judged.
pub fn recall(wiki: &Wiki, memory: &Memory, report: &mut Report) {
    let rule = report.rule.0;
    for verdict in memory
        .verdicts
        .iter()
        .filter(|verdict| verdict.rule == rule)
    {
        let _: Option<()> = match rule {
            _ if pairs::TASK.rules.iter().any(|own| own.name == rule) => {
                pairs::recall(wiki, verdict, report)
            }
            _ if rule == support::UNSUPPORTED.name => support::recall(wiki, verdict, report),
            _ if rule == dropped::DROPPED.name => dropped::recall(wiki, verdict, report),
            _ => gaps::recall(wiki, verdict, report),
        };
    }
}

impl Verdict {
    /// The sentence that it is about, if the page still has it.
    fn statement(&self, wiki: &Wiki) -> Option<Statement> {
        statements::find(wiki, &self.path, &self.words)
    }

    fn with(self, rule: &Rule, remark: &Value) -> Self {
        Self {
            rule: rule.name.into(),
            remark: catena_notes::wording::truncate(&reply::text(remark), 240),
            ..self
        }
    }
}

#[cfg(test)]
mod tests;
