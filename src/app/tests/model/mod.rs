//! The model client: limits, thinking, conversations, the cap, and the record of spend.

mod spend;

use std::cell::RefCell;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_store::host::{
    ChatMessage, ModelEvent, ModelLimits, ModelReply, ModelRequest, Tool, ToolCall,
};
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{Chat, Model, SchemaSupport, is_bad_reply};
use catena_store::settings::Settings;
use futures_executor::block_on;
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::testing::Fixture;
use crate::testing::models::{faithful, says};

const SOURCE: &str =
    "=== raw/a.md\nAlfa is a town on the north coast. Alfa has a harbour and a mill.";

fn vault() -> Fixture {
    Fixture::new(SOURCE, &["Alfa"])
}

fn open(vault: &Fixture, settings: Value) -> Model<'_> {
    let settings: Settings = serde_json::from_value(settings).unwrap();
    block_on(Model::new(&vault.host, &settings, settings.model.as_ref())).unwrap()
}

fn choosing(provider: &str) -> Value {
    json!({"model": {"provider": provider, "name": "m"}})
}

fn prompt(text: &str) -> Prompt {
    Prompt {
        task: "write",
        system: "Be exact.".into(),
        text: text.into(),
        input: Value::Null,
        shape: None,
    }
}

fn json_prompt() -> Prompt {
    Prompt {
        shape: Some(Shape::Object(vec![("tea", Shape::Text)])),
        ..prompt("Tea.")
    }
}

fn listing(context: u32) -> ModelLimits {
    ModelLimits {
        context: Some(context),
        ..ModelLimits::default()
    }
}

fn calls(vault: &Fixture) -> Vec<ModelRequest> {
    vault.host.requests.borrow().clone()
}

fn caps(vault: &Fixture) -> Vec<u32> {
    calls(vault)
        .iter()
        .map(|call| call.max_output_tokens)
        .collect()
}

fn cut_off(text: &str) -> Result<ModelReply> {
    Ok(ModelReply {
        cut_off: true,
        ..says(text)?
    })
}

/// The first call is rejected with `limits` named, and later ones are answered.
fn rejects_once(vault: &Fixture, code: ErrorCode, limits: ModelLimits, reply: &'static str) {
    let (events, mut named) = (vault.host.events.clone(), Some(limits));
    vault.model(move |_| match named.take() {
        Some(limits) => {
            events.borrow_mut().push(ModelEvent::Limits { limits });
            Err(Error::new(code, "No."))
        }
        None => says(reply),
    });
}

#[test]
fn a_hosted_model_is_looked_up_once_and_used_at_its_listed_size_and_prices() {
    let vault = vault();
    let listed = ModelLimits {
        output: Some(128_000),
        input_price: Some(2.0),
        output_price: Some(10.0),
        ..listing(1_000_000)
    };
    vault.host.limits.set(Some(listed));
    open(&vault, choosing("openrouter"));
    let model = open(
        &vault,
        json!({"model": {"provider": "openrouter", "name": "m"}, "max_cost": 1}),
    );
    assert_eq!(
        (
            model.context(),
            model.output_tokens(),
            vault.host.look_ups.get()
        ),
        (1_000_000, 32_000, 1)
    );
    vault.model(|_| says("Tea."));
    block_on(model.text(&prompt("Tea?"))).unwrap();
    assert_eq!(
        model.usage().to_string(),
        "1 call, 100 tokens in and 10 out, costing 0.0003"
    );
}

#[test]
fn a_persons_context_holds_up_to_the_servers_and_ollama_takes_no_more_memory_unasked() {
    let vault = vault();
    vault.host.limits.set(Some(listing(32_000)));
    let context = |provider: &str, own: Option<u32>| {
        open(
            &vault,
            json!({"model": {"provider": provider, "name": "m", "context": own}}),
        )
        .context()
    };
    assert_eq!(
        [None, Some(9000), Some(99_000)].map(|own| context("compatible", own)),
        [32_000, 9000, 32_000]
    );
    assert_eq!(
        [None, Some(99_000)].map(|own| context("ollama", own)),
        [8192, 32_000]
    );

    vault.host.limits.set(Some(ModelLimits {
        remote: true,
        ..listing(32_000)
    }));
    let cloud = open(&vault, choosing("ollama"));
    assert_eq!(
        (cloud.context(), cloud.capabilities().schema),
        (32_000, SchemaSupport::Described)
    );
    vault.model(|_| says("{\"tea\": \"green\"}"));
    block_on(cloud.json(&json_prompt())).unwrap();
    assert!(calls(&vault)[0].system.contains("\"required\":[\"tea\"]"));
}

#[test]
fn a_local_server_is_never_sent_more_than_it_has_loaded() {
    let vault = vault();
    vault.model(|_| says("Tea."));
    vault.host.limits.set(Some(listing(32_000)));
    open(&vault, choosing("compatible"));
    vault.host.limits.set(Some(listing(4096)));
    let model = open(&vault, choosing("compatible"));
    let error = block_on(model.text(&prompt(&"word ".repeat(4000)))).unwrap_err();
    assert_eq!(
        (error.code, calls(&vault).len()),
        (ErrorCode::ContextOverflow, 0)
    );
}

#[test]
fn a_limit_that_a_rejection_names_is_saved_and_a_guess_is_not() {
    let vault = vault();
    rejects_once(&vault, ErrorCode::ContextOverflow, listing(8192), "Tea.");
    let reply = block_on(open(&vault, choosing("openai")).text(&prompt("Tea?"))).unwrap();
    assert_eq!((reply.text.as_str(), caps(&vault)[0]), ("Tea.", 16_000));
    assert!(caps(&vault)[1] < 8192);

    vault.model(|_| Err(Error::new(ErrorCode::ContextOverflow, "No.")));
    let model = open(&vault, choosing("openai"));
    assert_eq!(model.context(), 8192);
    block_on(model.text(&prompt(&"word ".repeat(4000)))).unwrap_err();
    assert!(model.context() < 6000);
    assert_eq!(open(&vault, choosing("openai")).context(), 8192);
}

#[test]
fn a_rejected_output_cap_is_lowered_at_once() {
    let vault = vault();
    let limits = ModelLimits {
        output: Some(8192),
        ..ModelLimits::default()
    };
    rejects_once(&vault, ErrorCode::Provider, limits, "Tea.");
    block_on(open(&vault, choosing("anthropic")).text(&prompt("Tea?"))).unwrap();
    assert_eq!(caps(&vault), [32_000, 8192]);
}

#[test]
fn effort_is_low_unless_it_is_set_or_the_model_does_not_think() {
    let vault = vault();
    vault.model(|_| says("Tea."));
    for effort in [Value::Null, json!("high"), json!("auto")] {
        let model = open(
            &vault,
            json!({"model": {"provider": "google", "name": "m", "effort": effort}}),
        );
        block_on(model.text(&prompt("Tea?"))).unwrap();
    }
    vault.host.limits.set(Some(ModelLimits {
        thinks: Some(false),
        ..ModelLimits::default()
    }));
    block_on(open(&vault, choosing("google")).text(&prompt("Tea?"))).unwrap();
    let efforts: Vec<_> = calls(&vault).iter().map(|call| call.effort).collect();
    assert_eq!(json!(efforts), json!(["low", "high", null, null]));
}

#[test]
fn a_reply_that_was_all_thinking_raises_the_cap_for_the_rest_of_the_operation() {
    let vault = vault();
    vault.model(|request| match request.max_output_tokens {
        ..=32_000 => cut_off("<think>Hmm"),
        _ => says("{\"tea\": \"green\"}"),
    });
    let model = open(&vault, choosing("anthropic"));
    assert_eq!(
        block_on(model.json(&json_prompt())).unwrap()["tea"],
        "green"
    );
    block_on(model.fork().text(&prompt("More?"))).unwrap();
    assert_eq!(caps(&vault), [32_000, 64_000, 64_000]);
}

#[test]
fn a_model_that_only_ever_thinks_is_paid_twice_and_not_for_each_half() {
    let vault = vault();
    vault.configure(choosing("anthropic"));
    vault.model(|_| cut_off(""));
    let report = vault
        .call("compile", json!({}))
        .unwrap_or_else(|error| json!(error));
    assert!(
        report.to_string().contains("whole reply for thinking"),
        "{report}"
    );
    assert_eq!(caps(&vault), [32_000, 64_000]);
}

#[test]
fn a_reply_of_reasoning_alone_is_named_as_such() {
    let vault = vault();
    vault.model(|_| {
        Ok(ModelReply {
            reasoning_tokens: 10,
            ..says("")?
        })
    });
    let error = block_on(open(&vault, choosing("compatible")).json(&json_prompt())).unwrap_err();
    assert!(is_bad_reply(&error) && error.message.contains("reasoning only"));
}

#[test]
fn prose_is_whole_or_an_error_and_is_paid_for_once() {
    let vault = vault();
    vault.model(
        |request| match (request.prompt.as_str(), request.max_output_tokens) {
            ("Long?", 64_000) => says("<think>Hmm.</think>\n# Tea\n"),
            _ => cut_off("# Te"),
        },
    );
    let model = open(&vault, choosing("anthropic"));
    for _ in 0..2 {
        assert_eq!(block_on(model.prose(&prompt("Long?"))).unwrap(), "# Tea");
    }
    assert_eq!(caps(&vault), [32_000, 64_000]);
    assert_eq!(
        block_on(model.prose(&prompt("Endless?"))).unwrap_err().code,
        ErrorCode::CutOff
    );
}

#[test]
fn only_a_model_on_somebodys_own_machine_gets_one_call_at_a_time() {
    let vault = vault();
    let at = |url: &str| {
        let model = json!({"provider": "compatible", "name": "m", "base_url": url});
        open(&vault, json!({"model": model})).concurrency
    };
    let own = [
        "http://localhost:1234/v1",
        "https://10.0.0.5/v1",
        "https://box.lan/v1",
        "https://llm.example.org:8443",
    ];
    assert_eq!(
        (own.map(at), at("https://api.example.org/v1")),
        ([1; 4], 64)
    );
    assert_eq!(open(&vault, choosing("anthropic")).concurrency, 64);
}

#[test]
fn estimates_count_reasoning_and_cache_writes() {
    let vault = vault();
    let estimate = |provider: &str| {
        let choice =
            json!({"provider": provider, "name": "m", "input_price": 100, "output_price": 0});
        open(&vault, json!({"model": choice}))
            .estimate(1, 1000, 100)
            .to_string()
    };
    assert_eq!(
        estimate("anthropic"),
        "1 call, 1000 tokens in and 600 out, costing 0.1250"
    );
    assert_eq!(
        estimate("ollama"),
        "1 call, 1000 tokens in and 100 out, costing 0.1000"
    );
}

/// Asks, answers the one call, and asks for the answer. Returns the call, the answer and what was shown meanwhile.
fn converse(model: &Model) -> (ToolCall, String, Vec<String>) {
    let tools = [Tool {
        name: "search".into(),
        description: "Finds notes.".into(),
        parameters: json!({"type": "object"}),
    }];
    let shown = RefCell::new(Vec::new());
    let turn = |messages: &[ChatMessage], must_answer| {
        let chat = Chat {
            task: "ask",
            system: "Be exact.",
            messages,
            tools: &tools,
            must_answer,
            input: &Value::Null,
        };
        block_on(model.chat(&chat, &|text| shown.borrow_mut().push(text.to_owned()))).unwrap()
    };
    let question = ChatMessage::user("Which tea?");
    let first = turn(std::slice::from_ref(&question), false);
    let call = first.calls[0].clone();
    let answer = turn(
        &[
            question,
            first.message(),
            ChatMessage::result(&call, "Sencha is green."),
        ],
        true,
    );
    (call, answer.text, shown.into_inner())
}

#[test]
fn tools_work_alike_natively_and_as_json() {
    for provider in ["anthropic", "claude-code"] {
        let vault = vault();
        vault.model(|request| {
            let call = ToolCall {
                id: "1".into(),
                name: "search".into(),
                arguments: json!({"query": "tea"}),
            };
            match request.messages.last() {
                Some(result) if result.text().contains("Sencha is green.") => says("**Sencha**"),
                _ if request.tools.is_empty() => says(json!({"calls": [call]})),
                _ => Ok(ModelReply {
                    calls: vec![call],
                    ..says("")?
                }),
            }
        });
        let (call, answer, shown) = converse(&open(&vault, choosing(provider)));
        assert_eq!(
            (call.name.as_str(), call.arguments),
            ("search", json!({"query": "tea"}))
        );
        assert_eq!(
            (answer.as_str(), shown),
            ("**Sencha**", vec!["**Sencha**".to_owned()])
        );
        assert_eq!(
            calls(&vault)[0].system.contains("search: Finds notes."),
            provider == "claude-code"
        );
    }
}

#[test]
fn a_server_that_rejects_tools_gets_them_as_json_from_then_on() {
    let vault = vault();
    let limits = ModelLimits {
        tools: Some(false),
        ..ModelLimits::default()
    };
    rejects_once(
        &vault,
        ErrorCode::Provider,
        limits,
        "{\"calls\": [{\"name\": \"search\"}]}",
    );
    assert_eq!(
        converse(&open(&vault, choosing("compatible"))).0.name,
        "search"
    );
    let tools: Vec<_> = calls(&vault).iter().map(|call| call.tools.len()).collect();
    assert_eq!(tools, [1, 0, 0]);
    assert!(!open(&vault, choosing("compatible")).capabilities().tools);
}

#[test]
fn the_connection_test_passes_only_a_right_answer() {
    let vault = vault();
    let test = |reply: &'static str| {
        vault.model(move |_| says(reply));
        vault.call(
            "test_connection",
            json!({"provider": "anthropic", "name": "m"}),
        )
    };
    assert_eq!(test("{\"passage\": 2}").unwrap()["context"], 200_000);
    for wrong in ["", "OK", "{\"passage\": 1}"] {
        assert_eq!(
            test(wrong).unwrap_err().code,
            ErrorCode::BadReply,
            "{wrong}"
        );
    }
}
