//! Answering questions. The wiki and search lead to original passages, a model answers from those, and the core checks
//! each sentence. Asking writes nothing; `save` and `repair` do, when a person says so.

mod answer;
pub mod asker;
mod bag;
mod forms;
pub mod library;
mod rank;
mod reading;
pub mod repair;
mod reply;
pub mod report;
pub mod save;
mod shelf;
mod standing;

use asker::Asker;
use catena_notes::error::Result;
use catena_store::host::Host;
use catena_store::memory::Memory;
use catena_store::model::{Model, judge_of};
use catena_store::session::Session;
use catena_store::settings::{ModelChoice, Settings};
use catena_store::wiki::Wiki;
use library::Library;
use report::{Answer, AskRequest};

pub async fn ask(session: &Session, host: &dyn Host, request: AskRequest) -> Result<Answer> {
    let settings = session.settings.borrow().clone();
    let model = model(host, &settings).await?;
    let wiki = Wiki::open(session, host).await?;
    let library = Library::new(&wiki, host, request.all_notes);
    let asker = Asker {
        library: &library,
        model: &model,
        judge: judge_of(&settings),
        memory: &Memory::of(&wiki),
        is_trial: false,
    };
    Ok(asker.answer(&request).await?.0)
}

/// The model for asking, or else the one that compiles, or else `builtin`.
pub async fn model<'a>(host: &'a dyn Host, settings: &Settings) -> Result<Model<'a>> {
    Model::new(
        host,
        settings,
        Some(
            settings
                .ask_model
                .as_ref()
                .or(settings.model.as_ref())
                .unwrap_or(&ModelChoice::BUILTIN),
        ),
    )
    .await
}

#[cfg(test)]
mod tests;
