//! Kept conversations.

use catena_notes::error::ErrorCode;

use super::*;

const BOTH: &str = "It spans the Tana.«spans» It cost 710 million.«710»\n\nNOT FROM THE VAULT\nSo 710 million is a lot.";

fn start(vault: &Fixture) -> Value {
    replying(vault, &[BOTH]);
    vault
        .call(
            "ask",
            json!({"question": "What is the Bridge?", "keep": true}),
        )
        .unwrap()["conversation"]
        .clone()
}

fn stored(vault: &Fixture, id: &Value) -> String {
    let name = format!("conversations/{}.json", id.as_str().unwrap());
    String::from_utf8(
        crate::testing::block_on(catena_store::host::Host::read_state(&vault.host, &name))
            .unwrap()
            .unwrap(),
    )
    .unwrap()
}

#[test]
fn a_conversation_is_listed_continued_after_a_restart_and_deleted() {
    let vault = compiled();
    let id = start(&vault);
    let vault = Fixture::on(vault.host);
    vault.calls();
    replying(&vault, &["It cost 710 million.«710»"]);
    let follow_up = vault
        .call(
            "ask",
            json!({"question": "Warum?", "conversation": id, "keep": true}),
        )
        .unwrap();
    let prompt = &asks(&vault)[0].prompt;
    assert!(
        prompt.contains(
            "The owner asked: What is the Bridge?\n\nYou answered:\nIt spans the Tana.[1] It cost"
        ),
        "{prompt}"
    );
    assert_eq!(
        (&follow_up["conversation"], &follow_up["follows"]),
        (&id, &json!(["What is the Bridge?"]))
    );

    let listed = vault.call("conversations", json!({})).unwrap();
    assert_eq!(
        (&listed[0]["title"], &listed[0]["turns"]),
        (&json!("What is the Bridge?"), &json!(2))
    );
    vault
        .call("delete_conversation", json!({"id": id}))
        .unwrap();
    assert_eq!(vault.call("conversations", json!({})).unwrap(), json!([]));
    for id in [id, json!("../data")] {
        assert_eq!(
            vault
                .call("conversation", json!({"id": id}))
                .unwrap_err()
                .code,
            ErrorCode::NotFound
        );
    }
}

#[test]
fn retraction_reaches_a_conversation_whether_or_not_the_source_was_compiled() {
    for vault in [compiled(), Fixture::new(SOURCES, &["Bridge"])] {
        let id = start(&vault);
        vault.retract("raw/Audit.md");
        assert!(!stored(&vault, &id).contains("710 million"));
        let turn = &vault.call("conversation", json!({"id": id})).unwrap()["turns"][0];
        assert_eq!(
            (&turn["answer"], &turn["citations"][0]["source"]),
            (&json!("It spans the Tana.[1]"), &json!("raw/Agency.md"))
        );
        vault.retract("raw/Agency.md");
        assert!(!stored(&vault, &id).contains("Tana"));
    }
}

#[test]
fn undoing_retractions_brings_a_conversation_back() {
    let vault = compiled();
    let id = start(&vault);
    let answer = || vault.run("conversation", json!({"id": id}))["turns"][0]["answer"].clone();
    let whole = stored(&vault, &id);
    vault.retract("raw/Audit.md");
    vault.retract("raw/Agency.md");
    vault.run("undo", json!({}));
    assert_eq!(answer(), "It spans the Tana.[1]");
    vault.run("undo", json!({}));
    assert_eq!(stored(&vault, &id), whole);
    assert!(!has_set_aside(&vault));
}

#[test]
fn what_a_retraction_set_aside_goes_with_the_conversation_or_the_history() {
    for is_deleted in [true, false] {
        let vault = compiled();
        let id = start(&vault);
        vault.retract("raw/Audit.md");
        assert!(has_set_aside(&vault));
        if is_deleted {
            vault.run("delete_conversation", json!({"id": id}));
        } else {
            let purge =
                catena_store::change::history::purge(&vault.host, "wiki/entities/Bridge.md");
            crate::testing::block_on(purge).unwrap();
            vault.run("conversation", json!({"id": id}));
        }
        assert!(!has_set_aside(&vault));
    }
}

fn has_set_aside(vault: &Fixture) -> bool {
    let disk = vault.host.disk.borrow();
    disk.state.keys().any(|name| name.starts_with("aside/"))
}

#[test]
fn a_follow_up_is_not_shown_what_may_no_longer_be_read() {
    let vault = compiled();
    replying(
        &vault,
        &["Your dentist is called Okonkwo.«dentist»", "NOT FOUND"],
    );
    let first = vault
        .call(
            "ask",
            json!({"question": "Who is my dentist?", "all_notes": true, "keep": true}),
        )
        .unwrap();
    vault.calls();
    vault
        .call(
            "ask",
            json!({"question": "Warum?", "conversation": first["conversation"]}),
        )
        .unwrap();
    assert!(!asks(&vault)[0].prompt.contains("Okonkwo"));
}

#[test]
fn a_saved_follow_up_has_a_question_that_stands_alone() {
    let vault = compiled();
    let id = start(&vault);
    vault.model(|request| match request.task.as_str() {
        "standalone" => says(json!({"question": "What did the Bridge cost?"})),
        _ => says(with_markers("The Bridge cost 710 million.«710»", request)),
    });
    let answer = vault
        .call(
            "ask",
            json!({"question": "And its cost?", "conversation": id}),
        )
        .unwrap();
    let report = vault.call("save_answer", answer).unwrap();
    assert_eq!(report["page"], "wiki/answers/What did the Bridge cost.md");
}
