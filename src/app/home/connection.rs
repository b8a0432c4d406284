//! The connection test: one tiny task of the kind that compiling sets, with its reply checked.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_store::host::Host;
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self, Capabilities, Model, reply};
use catena_store::session::Session;
use catena_store::settings::{ModelChoice, Settings};

const SYSTEM: &str = "You find the passage that answers a question. Reply with its number, as JSON: {\"passage\": 1}";
const TASK: &str = "[1] The kettle is blue.\n[2] The ferry leaves at nine.\n[3] Otters eat fish.\n\nWhen does the ferry leave?";
const RIGHT_PASSAGE: usize = 2;

/// Returns what the model can do, by what its server says now.
pub async fn test_connection(
    _: &Session,
    host: &dyn Host,
    choice: ModelChoice,
) -> Result<Capabilities> {
    model::forget_limits(host, &choice).await;
    let model = Model::new(host, &Settings::default(), Some(&choice)).await?;
    if model.is_builtin() {
        return Ok(model.capabilities());
    }
    let prompt = Prompt {
        task: "test",
        system: SYSTEM.into(),
        text: TASK.into(),
        input: serde_json::Value::Null,
        shape: Some(Shape::Object(vec![("passage", Shape::Number)])),
    };
    let answer = model.json(&prompt).await;
    model.forget().await;
    if reply::numbers(&answer?["passage"]) != [RIGHT_PASSAGE] {
        let message = message!(
            connection_test_wrong,
            "{model} answers, but got a simple task wrong. Pick a stronger model.",
            model = model.name()
        );
        return Err(Error::new(ErrorCode::BadReply, message));
    }
    Ok(model.capabilities())
}
