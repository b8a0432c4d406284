//! Measures whether the wiki answers better than its sources alone. The arms share the questions, the model, the prompt,
//! the ranking and the budget, and differ only in where passages are looked for.

mod generate;
mod note;
mod questions;
pub mod report;
mod scoring;
mod statistics;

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
use report::{EvalQuestion, EvalRequest, Evaluation, Trial};
use scoring::{attempt, score};

use crate::ask;
use crate::ask::asker::{self, Asker};
use crate::ask::library::Library;
use crate::ask::report::{Arm, AskRequest};
use crate::home::spend::Spend;

const QUESTIONS: usize = 20;
const MAX_WRITTEN: usize = 500;

pub async fn evaluate(
    session: &Session,
    host: &dyn Host,
    request: EvalRequest,
) -> Result<Evaluation> {
    let settings = session.settings.borrow().clone();
    let model = ask::model(host, &settings).await?;
    let wiki = Wiki::open(session, host).await?;
    let library = Library::new(&wiki, host, false);
    if library.known.is_empty() {
        let message = format!(
            "There are no sources to evaluate on. Put some in {}/ and compile them.",
            wiki.schema.layout.raw
        );
        return Err(Error::new(ErrorCode::NotFound, message));
    }
    let (questions, origin) = questions(&library, &model, &request).await?;
    let arms = [Arm::Wiki, Arm::Raw, Arm::Both].into_iter();
    let arms: Vec<Arm> = arms
        .filter(|arm| request.arms.is_empty() || request.arms.contains(arm))
        .collect();

    let active = || {
        wiki.catalog
            .records
            .values()
            .filter(|record| record.is_active())
    };
    let mut evaluation = Evaluation {
        model: model.name(),
        origin,
        budget: (!model.is_builtin()).then(|| asker::budget(&model, request.budget, 0)),
        rounds: (!model.is_builtin()).then(|| asker::rounds(request.rounds)),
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
    for question in questions {
        let (done, message) = (evaluation.trials.len(), "Asking".into());
        host.progress(&Progress {
            step: Step::Write,
            path: None,
            message,
            done,
            total,
        });
        match trial(
            &library,
            &model,
            model::judge_of(&settings),
            &request,
            &arms,
            question,
        )
        .await
        {
            Ok(trial) => evaluation.trials.push(trial),
            Err(error) if done == 0 => return Err(error),
            Err(error) => {
                evaluation
                    .warnings
                    .push(format!("It stopped after {done} of {total} questions. {error}").into());
                evaluation.error = Some(error);
                break;
            }
        }
    }
    let waiting = library
        .known
        .iter()
        .filter(|path| wiki.catalog.record_of(path).is_none())
        .count();
    evaluation.warnings.extend((waiting > 0).then(|| {
        message!(
            eval_uncompiled,
            "Sources that are not compiled, which the wiki alone cannot know: {waiting}.",
            waiting
        )
    }));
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
    library: &Library<'_>,
    model: &Model<'_>,
    request: &EvalRequest,
) -> Result<(Vec<EvalQuestion>, String)> {
    if request.count == Some(0) {
        return Err(Error::new(
            ErrorCode::Usage,
            "An evaluation needs at least one question. Ask for more.",
        ));
    }
    if let Some(file) = &request.file {
        let mut questions = questions::read(file)?;
        questions.truncate(request.count.unwrap_or(usize::MAX));
        return Ok((questions, format!("from {}", file.name)));
    }
    let questions = generate::generate(
        library,
        model,
        request.count.unwrap_or(QUESTIONS).min(MAX_WRITTEN),
    )
    .await?;
    if questions.is_empty() {
        model.forget().await;
        let message = format!(
            "{} wrote no usable question from the sources. Give a file of questions.",
            model.name()
        );
        return Err(Error::new(ErrorCode::BadReply, message));
    }
    let origin = if model.is_builtin() {
        "made by rule: a sentence of a source with a word left out".into()
    } else {
        format!("model-written by {} from the sources", model.name())
    };
    Ok((questions, origin))
}

async fn trial(
    library: &Library<'_>,
    model: &Model<'_>,
    judge: Option<&ModelChoice>,
    request: &EvalRequest,
    arms: &[Arm],
    question: EvalQuestion,
) -> Result<Trial> {
    let mut attempts = Vec::new();
    for &arm in arms {
        library.host.checkpoint().await?;
        let model = model.fork();
        // Memory could hold an answer, and would make runs differ for no reason of the wiki's.
        let asker = Asker {
            library,
            model: &model,
            judge,
            memory: &Memory::default(),
            is_trial: true,
        };
        let (budget, rounds) = (request.budget, request.rounds);
        let asked = AskRequest {
            question: question.question.clone(),
            arm,
            budget,
            rounds,
            ..AskRequest::default()
        };
        let (answer, shown) = match asker.answer(&asked).await {
            Err(error) if model::is_bad_reply(&error) => Default::default(),
            answered => answered?,
        };
        attempts.push(attempt(&question, arm, &answer, &shown, &model));
    }
    Ok(Trial { question, attempts })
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
