use catena_notes::error::ErrorCode;
use serde_json::{Value, json};

use crate::testing::Fixture;
use crate::testing::models::{faithful, says};

const MEMORY: &str = "wiki/memory.md";

fn vault() -> Fixture {
    let vault = Fixture::new(
        "=== raw/Report.md\nThe Bridge spans the Tana. The Bridge opened in 2020.",
        &["Bridge"],
    );
    vault.configure(json!({"ask_model": {"provider": "builtin"}}));
    vault
}

fn remember(vault: &Fixture, text: &str) -> Value {
    vault
        .call("remember", json!({"text": text, "origin": "test"}))
        .unwrap()
}

#[test]
fn an_entry_has_its_date_and_origin_and_replaces_what_it_contradicts() {
    let vault = vault();
    for text in [
        "Answer in German",
        "Ann leads sales",
        "Bob leads sales",
        "We use [[miles]] <% x %>",
    ] {
        assert_eq!(remember(&vault, text)["removed"], json!([]));
    }
    assert_eq!(
        remember(&vault, "Answer in French")["removed"][0]["text"],
        "Answer in German"
    );
    let text = vault.text(MEMORY);
    assert!(
        text.contains("- Answer in French *(2026-03-09, test)*\n")
            && !text.contains("German")
            && !text.contains("<%")
    );
    assert_eq!(
        vault.call("memories", json!({})).unwrap()[0]["text"],
        "We use [[miles]] <% x %>"
    );

    vault.configure(json!({}));
    vault.model(|request| {
        let line = request
            .prompt
            .lines()
            .find(|line| line.contains("French"))
            .unwrap();
        says(json!({"replaces": [&line[..1], 99], "applies": "always"}))
    });
    assert_eq!(
        remember(&vault, "English only, please")["removed"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert!(!vault.text(MEMORY).contains("French"));
}

#[test]
fn without_a_model_an_entry_that_may_still_hold_stays_with_a_warning() {
    let pairs = [
        ("Always answer in English", "Always answer in bullets"),
        ("Project Alpha uses Postgres", "Project Beta uses Postgres"),
    ];
    for (old, new) in pairs {
        let vault = vault();
        remember(&vault, old);
        let report = remember(&vault, new);
        assert!(
            report["warnings"][0].as_str().unwrap().contains(old)
                && vault.text(MEMORY).contains(old),
            "{report}"
        );
    }
}

#[test]
fn a_persons_edits_to_the_note_are_entries_and_stay() {
    let vault = vault();
    let note = "My list\r\n\r\n## always\r\n* Be brief,\r\n  and kind.\r\n\r\nA remark.\r\n\r\n# Other\r\n1. Tea is out";
    vault.host.put(MEMORY, format!("\u{feff}{note}"));
    remember(&vault, "Always use metres");
    let entries = vault.call("memories", json!({})).unwrap();
    assert_eq!(
        entries[0],
        json!({"text": "Be brief, and kind.", "date": null, "origin": null, "always": true})
    );
    vault.call("forget", json!({"text": "metres"})).unwrap();
    assert_eq!(vault.text(MEMORY), format!("\u{feff}{note}\r\n"));
}

#[test]
fn only_relevant_entries_steer_and_none_is_evidence() {
    let vault = vault();
    for text in [
        "Always write dates in full",
        "We call the Bridge Zebulon",
        "The kitchen gets oak floors",
    ] {
        remember(&vault, text);
    }
    vault.configure(json!({}));
    vault.model(|request| {
        if request.task == "ask" {
            says("It is called Zebulon.")
        } else {
            says(faithful(request, &["Bridge"]))
        }
    });
    vault.compile(&[]);
    let answer = vault
        .call(
            "ask",
            json!({"question": "What is the Bridge called?", "all_notes": true}),
        )
        .unwrap();
    for call in vault.calls().iter().filter(|call| call.task != "overview") {
        let (material, wishes) = call.prompt.split_once("# The owner's wishes").unwrap();
        assert!(
            wishes.contains("in full")
                && wishes.contains("Zebulon")
                && !wishes.contains("oak")
                && !material.contains("Zebulon")
        );
    }
    assert!(
        !answer["answer"].as_str().unwrap().contains("Zebulon")
            && !vault.text("wiki/index.md").contains("memory")
    );
    assert_eq!(
        vault
            .call("search", json!({"queries": ["Zebulon"]}))
            .unwrap()["results"][0]["hits"],
        json!([])
    );
    assert_eq!(
        vault.compile(&[MEMORY])["sources"][0]["error"]["code"],
        "not_a_source"
    );
}

#[test]
fn an_entry_on_another_subject_adds_nothing_to_a_prompt() {
    let prompts = |entry: Option<&str>| {
        let vault = vault();
        entry.map(|text| remember(&vault, text));
        vault.compile(&[]);
        vault
            .calls()
            .into_iter()
            .map(|call| call.prompt)
            .collect::<Vec<_>>()
    };
    assert_eq!(prompts(None), prompts(Some("The kitchen gets oak floors")));
}

#[test]
fn forgetting_leaves_no_copy() {
    let vault = vault();
    vault
        .host
        .put("Large.md", "Many words fill the cache. ".repeat(6000));
    remember(&vault, "The Bridge is Zebulon to us");
    remember(&vault, "The Bridge gets its own budget line");
    vault.model(|request| {
        let mut reply = faithful(request, &["Bridge"]);
        if request.task == "plan" {
            reply["wanted"] = json!(["Zebulon"]);
        }
        says(reply)
    });
    vault
        .host
        .put("Larger.md", "More words fill the cache. ".repeat(6000));
    vault.call("compile", json!({"dry_run": true})).unwrap();
    let holders = || {
        let disk = vault.host.disk.borrow();
        let all = disk
            .state
            .iter()
            .chain(disk.files.iter().map(|(path, (bytes, _))| (path, bytes)));
        let holding = all.filter(|(_, bytes)| {
            String::from_utf8_lossy(bytes)
                .to_lowercase()
                .contains("zebulon")
        });
        holding
            .map(|(name, _)| name.split('/').next().unwrap().to_owned())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(Vec::from_iter(holders()), ["index", "replies", "wiki"]);

    assert_eq!(
        vault
            .call("forget", json!({"text": "the Bridge"}))
            .unwrap_err()
            .code,
        ErrorCode::Usage
    );
    assert_eq!(
        vault
            .call("forget", json!({"text": "ferry"}))
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
    vault.call("forget", json!({"text": "zebulon"})).unwrap();
    assert!(holders().is_empty(), "{:?}", holders());
    assert!(vault.text(MEMORY).contains("budget line"));
}
