//! Answering questions. A model reads the wiki and its sources with tools, answers in Markdown, and the core checks
//! each claim against what it cites. Asking changes no file of the vault: `save` and `add_passages` do, when a person
//! says so.

mod actions;
pub mod add_passages;
mod answer;
pub(crate) mod asker;
mod checking;
mod code;
mod columns;
pub mod conversations;
pub(crate) mod dialogue;
mod evidence;
mod forms;
mod gaps;
mod index;
mod markdown;
pub mod nodes;
mod opening;
mod quotes;
mod reader;
pub mod report;
pub(crate) mod retriever;
mod room;
pub mod save;
pub(crate) mod scope;
mod standing;
#[cfg(test)]
mod tests;
pub mod tools;

use asker::Asker;
use catena_notes::error::Result;
use catena_notes::message;
use catena_store::host::Host;
use catena_store::memory::Memory;
use catena_store::model::{Model, judge_of};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use conversations::ConversationRequest;
use report::{Answer, AnswerKind, AskRequest};
use retriever::Retriever;
use scope::Scope;

pub async fn ask(session: &Session, host: &dyn Host, mut request: AskRequest) -> Result<Answer> {
    let settings = session.settings.borrow().clone();
    let model = Model::for_questions(host, &settings).await?;
    if let Some(id) = request.conversation.clone() {
        request.earlier = conversations::open(session, host, ConversationRequest { id })
            .await?
            .turns;
    }
    let wiki = Wiki::open(session, host).await?;
    let scope = Scope::of(&wiki, host, &request)?;
    let asker = Asker {
        retriever: &Retriever::new(&scope),
        model: &model,
        judge: judge_of(&settings),
        memory: &Memory::of(&wiki),
        is_trial: false,
    };
    let (mut answer, _) = asker.answer(&request).await?;
    answer.conversation.clone_from(&request.conversation);
    // A proposal may hold what is to be remembered or forgotten, of which no copy must stay.
    if request.keep && !matches!(answer.kind, AnswerKind::Proposal | AnswerKind::Empty) {
        match conversations::append(host, request.conversation.as_deref(), answer.turn()).await {
            Ok(id) => answer.conversation = Some(id),
            Err(error) => answer.warnings.push(message!(
                conversation_not_kept,
                "The conversation was not kept. {error}",
                error
            )),
        }
    }
    Ok(answer)
}
