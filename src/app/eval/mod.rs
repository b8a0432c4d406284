//! Measures whether the wiki answers better than its sources alone. The arms share the questions, the model, the prompt,
//! the tools and the budget, and differ only in what they may read.

mod generate;
mod grade;
mod note;
mod pairs;
mod questions;
pub mod report;
mod scoring;
mod statistics;

use std::collections::BTreeSet;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_page::record::RecordStatus;
use catena_store::host::{Host, Progress, Step};
use catena_store::memory::Memory;
use catena_store::model::{self, Model};
use catena_store::session::Session;
use catena_store::settings::ModelChoice;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use futures_util::future::join_all;
use report::{Attempt, EvalQuestion, EvalRequest, Evaluation, Needs, Preference, Trial};
use scoring::{attempt, score};

use crate::ask::asker::Asker;
use crate::ask::dialogue;
use crate::ask::report::{Arm, AskRequest};
use crate::ask::retriever::Retriever;
use crate::ask::scope::Scope;
use crate::home::spend::Spend;

const QUESTIONS: usize = 20;
const MAX_WRITTEN: usize = 500;

/// What every question of one evaluation is asked with.
struct Setup<'a> {
    /// One for each arm.
    retrievers: Vec<Retriever<'a>>,
    model: &'a Model<'a>,
    judge: Option<&'a ModelChoice>,
    request: &'a EvalRequest,
}

pub async fn evaluate(
    session: &Session,
    host: &dyn Host,
    request: EvalRequest,
) -> Result<Evaluation> {
    let settings = session.settings.borrow().clone();
    let model = Model::for_questions(host, &settings).await?;
    let wiki = Wiki::open(session, host).await?;
    let raw = Scope::new(&wiki, host, Arm::Raw);
    if raw.known.is_empty() {
        let why = message!(
            nothing_to_evaluate,
            "There are no sources to evaluate on. Put some in {folder}/ and compile them.",
            folder = wiki.schema.layout.raw
        );
        return Err(Error::new(ErrorCode::NotFound, why));
    }
    let (questions, origin) = questions(&Retriever::new(&raw), &model, &request).await?;
    let arms = [Arm::Wiki, Arm::Raw, Arm::Both].into_iter();
    let arms: Vec<Arm> = arms
        .filter(|arm| request.arms.is_empty() || request.arms.contains(arm))
        .collect();
    let scopes: Vec<Scope> = arms
        .iter()
        .map(|arm| Scope::new(&wiki, host, *arm))
        .collect();
    let setup = Setup {
        retrievers: scopes.iter().map(Retriever::new).collect(),
        model: &model,
        judge: model::judge_of(&settings),
        request: &request,
    };

    let active = || {
        wiki.catalog
            .records
            .values()
            .filter(|record| record.is_active())
    };
    let mut evaluation = Evaluation {
        model: model.name(),
        origin,
        budget: (!model.is_builtin()).then(|| dialogue::budget(&model, request.budget)),
        rounds: (!model.is_builtin()).then(|| dialogue::rounds(request.rounds)),
        compile: Spend::in_log(
            &wiki.text(&wiki.schema.layout.log).unwrap_or_default(),
            &host.now().date,
        )
        .total,
        sources: active().count(),
        drafts: active()
            .filter(|record| record.status == RecordStatus::Draft)
            .count(),
        ..Evaluation::default()
    };
    let total = questions.len();
    for group in questions.chunks(model.concurrency.max(1)) {
        let (done, message) = (
            evaluation.trials.len(),
            message!(asking_questions, "Asking"),
        );
        host.progress(&Progress {
            step: Step::Write,
            path: None,
            message,
            done,
            total,
        });
        for trial in join_all(group.iter().map(|question| setup.trial(question))).await {
            match trial {
                Ok(trial) => evaluation.trials.push(trial),
                Err(error) => evaluation.error = Some(error),
            }
        }
        if let Some(error) = &evaluation.error {
            let done = evaluation.trials.len();
            if done == 0 {
                return Err(error.clone());
            }
            evaluation.warnings.push(message!(
                evaluation_stopped,
                "It stopped after {done} of {total} questions. {error}",
                done,
                total,
                error
            ));
            break;
        }
    }
    let waiting = raw
        .known
        .iter()
        .filter(|path| wiki.catalog.record_of(path).is_none())
        .count();
    if waiting > 0 {
        evaluation.warnings.push(message!(
            evaluated_uncompiled,
            "Sources that are not compiled, which the wiki alone cannot know: {waiting}.",
            waiting
        ));
    }
    evaluation.usage = model.total_usage();
    score(&mut evaluation, &arms);

    if !request.dry_run {
        // The results were paid for, so they are returned even if the note cannot be written.
        match save(session, host, &mut evaluation).await {
            Ok(()) => model.forget().await,
            Err(error) => evaluation.error = evaluation.error.or(Some(error)),
        }
    }
    Ok(evaluation)
}

/// The questions, and where they came from.
async fn questions(
    raw: &Retriever<'_>,
    model: &Model<'_>,
    request: &EvalRequest,
) -> Result<(Vec<EvalQuestion>, String)> {
    if request.count == Some(0) {
        return Err(Error::new(
            ErrorCode::Usage,
            message!(
                no_questions_wanted,
                "An evaluation needs at least one question. Ask for more."
            ),
        ));
    }
    if let Some(file) = &request.file {
        let mut questions = questions::read(file)?;
        questions.truncate(request.count.unwrap_or(usize::MAX));
        for question in questions
            .iter_mut()
            .filter(|question| question.needs == Needs::Unknown)
        {
            let sources: Option<BTreeSet<String>> = question
                .evidence
                .iter()
                .map(|name| raw.scope.find_source(name))
                .collect();
            question.needs = Needs::of(sources.map_or(0, |sources| sources.len()));
        }
        return Ok((questions, format!("from {}", file.name)));
    }
    let questions = generate::generate(
        raw,
        model,
        request.count.unwrap_or(QUESTIONS).min(MAX_WRITTEN),
    )
    .await?;
    if questions.is_empty() {
        model.forget().await;
        let why = message!(
            no_usable_question,
            "{model} wrote no usable question from the sources. Give a file of questions.",
            model = model.name()
        );
        return Err(Error::new(ErrorCode::BadReply, why));
    }
    let origin = if model.is_builtin() {
        "made by rule: a sentence of a source with a word left out".into()
    } else {
        format!("model-written by {} from the sources", model.name())
    };
    Ok((questions, origin))
}

impl Setup<'_> {
    async fn trial(&self, question: &EvalQuestion) -> Result<Trial> {
        let mut attempts = Vec::new();
        let judge = self.model.with(self.judge.unwrap_or(&self.model.choice));
        for retriever in &self.retrievers {
            let mut attempt = self.attempt(retriever, question).await?;
            let mark = grade::gives_expected(&judge, question, &attempt.text).await?;
            attempt.correct = mark.unwrap_or(attempt.correct);
            attempts.push(attempt);
        }
        if let Some(raw) = attempts.iter().find(|attempt| attempt.arm == Arm::Raw) {
            let (raw_text, is_raw_correct) = (raw.text.clone(), raw.correct);
            for attempt in attempts
                .iter_mut()
                .filter(|attempt| attempt.arm != Arm::Raw)
            {
                attempt.against_raw = Some(match (attempt.correct, is_raw_correct) {
                    _ if question.is_judged => {
                        pairs::judge(&judge, question, &attempt.text, &raw_text).await?
                    }
                    (true, false) => Preference::Win,
                    (false, true) => Preference::Loss,
                    _ => Preference::Tie,
                });
            }
        }
        Ok(Trial {
            question: question.clone(),
            attempts,
        })
    }

    async fn attempt(&self, retriever: &Retriever<'_>, question: &EvalQuestion) -> Result<Attempt> {
        retriever.scope.host.checkpoint().await?;
        let (model, arm) = (self.model.fork(), retriever.scope.arm);
        // Memory could hold an answer, and would make runs differ for no reason of the wiki's.
        let asker = Asker {
            retriever,
            model: &model,
            judge: self.judge,
            memory: &Memory::default(),
            is_trial: true,
        };
        let EvalRequest { budget, rounds, .. } = *self.request;
        let asked = AskRequest {
            question: question.question.clone(),
            arm,
            budget,
            rounds,
            answer_only: true,
            ..AskRequest::default()
        };
        let (answer, shown) = match asker.answer(&asked).await {
            Err(error) if model::is_bad_reply(&error) => Default::default(),
            answered => answered?,
        };
        Ok(attempt(question, arm, &answer, &shown, &model))
    }
}

async fn save(session: &Session, host: &dyn Host, evaluation: &mut Evaluation) -> Result<()> {
    let mut editor = Editor::open(session, host, "Evaluate the wiki", false).await?;
    let (date, mut path) = (host.now().date, String::new());
    let stage = |editor: &mut Editor| {
        path = editor.free_path(
            &editor.schema.layout.join("evaluations"),
            &format!("Evaluation {date}"),
            "again",
        );
        editor.put(&path, Some(note::render(evaluation, &date)));
        editor.log(
            "query",
            &format!("Evaluation on {} questions", evaluation.trials.len()),
            &[],
        );
        Ok(())
    };
    editor.apply(stage).await?;
    (evaluation.note, evaluation.changes) = (Some(path), editor.finish());
    Ok(())
}

#[cfg(test)]
mod tests;
