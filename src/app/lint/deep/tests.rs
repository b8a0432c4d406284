//! Deep lint, with a scripted model.

use catena_notes::error::ErrorCode;
use serde_json::{Value, json};

use crate::lint::testing::{SCHEMA, is_all_compiled, page};
use crate::testing::Fixture;

const OLD: &str = "The Halvorsen Bridge cost 657 million kroner to build.";
const NEW: &str = "Building the Halvorsen Bridge cost 710 million kroner.";

fn wiki(reply: impl Fn(&str) -> Option<Value> + 'static) -> Fixture {
    let bridge = page(&[(OLD, "raw/Agency"), ("Salmon pass under it.", "raw/Agency")]);
    let sources =
        format!("=== raw/Agency.md\n{OLD} Salmon pass under it.\n=== raw/Audit.md\n{NEW}");
    let vault = Fixture::with(&format!(
        "{SCHEMA}{sources}\n=== wiki/Bridge.md\n{bridge}=== wiki/Roads.md\n{}",
        page(&[(NEW, "raw/Audit")])
    ));
    vault.script(move |task, _| {
        reply(task)
            .unwrap_or(json!({"conflicts": [], "unsupported": [], "important": [], "gaps": []}))
    });
    vault
}

fn conflict(kind: &'static str) -> Fixture {
    wiki(move |task| {
        (task == "compare").then(|| json!({"conflicts": [{"pair": 1, "question": "Cost <img src=x>", "kind": kind}, {"pair": 9, "kind": kind}]}))
    })
}

fn deep(vault: &Fixture, rule: &str) -> Vec<Value> {
    let report = vault.run("lint", json!({"deep": true}));
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|found| found["rule"] == rule)
        .cloned()
        .collect()
}

#[test]
fn a_contradiction_has_two_quotes_and_becomes_a_dispute_on_both_pages() {
    let vault = conflict("contradiction");
    let before = vault.host.files();
    let found = deep(&vault, "contradiction");
    assert_eq!(
        (
            found.len(),
            &found[0]["quotes"][0]["quote"],
            &found[0]["quotes"][1]["quote"]
        ),
        (1, &json!(OLD), &json!(NEW))
    );
    assert_eq!(vault.host.files(), before);

    vault.accepted("contradiction", "wiki/Bridge.md");
    for text in [vault.text("wiki/Bridge.md"), vault.text("wiki/Roads.md")] {
        assert!(
            text.contains("> [!dispute] Cost &lt;img")
                && text.contains("657")
                && text.contains("710")
                && is_all_compiled(&text),
            "{text}"
        );
    }
    assert!(deep(&vault, "contradiction").is_empty() && vault.errors().is_empty());
    assert_eq!(
        vault.run("status", json!({}))["disputes"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn two_sentences_of_one_page_become_one_dispute_or_one_succession() {
    for (kind, rule) in [
        ("contradiction", "contradiction"),
        ("a-outdated", "superseded-claim"),
    ] {
        let vault = conflict(kind);
        vault.host.remove("wiki/Roads.md");
        let both = page(&[(OLD, "raw/Agency"), ("## Audit", ""), (NEW, "raw/Audit")]);
        vault.host.put("wiki/Bridge.md", both);
        assert_eq!(deep(&vault, rule).len(), 1);
        let text = vault.accepted(rule, "wiki/Bridge.md");
        let body = text.split("\n[^").next().unwrap();
        let marks = if rule == kind { "[!dispute]" } else { "~~The" };
        for part in [marks, "657", "710"] {
            assert_eq!(body.matches(part).count(), 1, "{part} in {text}");
        }
        assert!(is_all_compiled(&text) && deep(&vault, rule).is_empty());
    }
}

#[test]
fn a_cell_is_compared_with_the_heads_of_its_row_and_column() {
    let vault = conflict("contradiction");
    let table = "| Crossing | Cost to build |\n|---|---|\n| Halvorsen Bridge | 710 million kroner |\n| Alta Bridge | 90 million kroner |\n";
    vault.host.put("wiki/Roads.md", table);
    let found = deep(&vault, "contradiction");
    let cell = "Halvorsen Bridge, Cost to build: 710 million kroner";
    assert_eq!(found[0]["quotes"][1]["quote"], cell);
    let calls = vault.calls();
    let pairs = &calls
        .iter()
        .find(|call| call.task == "compare")
        .unwrap()
        .prompt;
    assert!(!pairs.contains("A (page: Roads)"), "{pairs}");
}

#[test]
fn a_superseded_sentence_is_struck_and_followed_by_the_newer() {
    let vault = conflict("a-outdated");
    assert_eq!(
        deep(&vault, "superseded-claim")[0]["path"],
        "wiki/Bridge.md"
    );
    let text = vault.accepted("superseded-claim", "wiki/Bridge.md");
    assert!(
        text.contains(&format!("~~{OLD}~~")) && text.contains(NEW) && is_all_compiled(&text),
        "{text}"
    );
    assert!(deep(&vault, "superseded-claim").is_empty());
}

#[test]
fn nothing_is_found_where_the_model_finds_nothing_and_the_second_run_is_free() {
    let vault = wiki(|_| None);
    let report = vault.run("lint", json!({"deep": true}));
    assert_eq!(report["findings"], json!(vault.findings(&[])));
    assert!(report["usage"]["calls"].as_u64() > Some(0));
    assert_eq!(
        vault.run("lint", json!({"deep": true}))["usage"]["calls"],
        0
    );

    vault.host.requests.take();
    vault
        .host
        .put("wiki/Weather.md", "Rain falls on most days.\n");
    deep(&vault, "");
    assert!(
        vault
            .host
            .requests
            .take()
            .iter()
            .all(|request| request.task == "gaps" && !request.prompt.contains("Page 2"))
    );
}

#[test]
fn a_finding_is_remembered_until_its_sentence_changes() {
    let vault = conflict("contradiction");
    deep(&vault, "");
    let remembered = || {
        vault.run(
            "lint",
            json!({"remembered": true, "rules": ["contradiction"]}),
        )["findings"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        (remembered(), vault.findings(&["contradiction"]).len()),
        (1, 0)
    );
    vault.replace_all("wiki/Roads.md", "710", "657");
    assert_eq!(remembered(), 0);
}

#[test]
fn only_a_reworded_sentence_is_judged_against_its_quote() {
    let vault = wiki(|task| {
        (task == "judge")
            .then(|| json!({"unsupported": [{"sentence": 1, "reason": "It names no fish."}]}))
    });
    assert!(deep(&vault, "unsupported-sentence").is_empty());
    let mut page = catena_page::Page::parse(&vault.text("wiki/Bridge.md"), &catena_page::AsWritten);
    page.update_citations(&mut |old| {
        let new = catena_page::Citation::new(&old.source, old.link.clone(), "Boats pass under it.");
        old.quote.starts_with("Salmon").then_some(new)
    });
    vault.host.put("wiki/Bridge.md", page.render());
    let found = deep(&vault, "unsupported-sentence");
    assert_eq!(found[0]["quotes"][0]["quote"], "Boats pass under it.");
    assert!(
        !vault
            .accepted("unsupported-sentence", "wiki/Bridge.md")
            .contains("Salmon")
    );
}

#[test]
fn a_dropped_fact_is_quoted_from_its_source_and_can_be_added() {
    let vault = Fixture::with(
        "=== raw/Tea.md\nGreen tea is steeped briefly. Green tea is grown in China.\n\nOverdoses have damaged livers.",
    );
    vault.script(|task, _| match task {
        "plan" => {
            json!({"subjects": [{"name": "Green tea", "type": "concept", "passages": "1-2"}]})
        }
        "write" => json!("Green tea is steeped briefly.[1] Green tea is grown in China.[2]"),
        _ => json!({"gaps": [], "important": [{"passage": 1, "reason": "It is a risk."}]}),
    });
    vault.run("compile", json!({}));
    assert_eq!(
        deep(&vault, "dropped-fact")[0]["quotes"][0]["quote"],
        "Overdoses have damaged livers."
    );
    assert!(
        vault
            .accepted("dropped-fact", "wiki/concepts/Green tea.md")
            .contains("Overdoses have damaged livers.[^")
    );
    assert!(deep(&vault, "dropped-fact").is_empty() && vault.errors().is_empty());
}

#[test]
fn a_gap_must_name_what_the_wiki_really_has_or_lacks() {
    let gap = |kind: &str, name: &str| json!({"page": 1, "kind": kind, "name": name, "text": "It matters."});
    let gaps = [
        gap("page", "Salmon"),
        gap("page", "Dragons"),
        gap("page", "Roads"),
        gap("connection", "Roads"),
        gap("connection", "Moon"),
        gap("question", ""),
        gap("source", ""),
    ];
    let vault = wiki(move |task| (task == "gaps").then(|| json!({"gaps": gaps})));
    for rule in [
        "missing-page",
        "missing-connection",
        "open-question",
        "wanted-source",
    ] {
        assert_eq!(deep(&vault, rule).len(), 1, "{rule}");
    }
}

#[test]
fn the_cost_grows_with_the_wiki_and_not_with_its_square() {
    let cost = |pages: usize| {
        let vault = wiki(|_| None);
        let name = |number: usize| {
            number
                .to_string()
                .chars()
                .map(|digit| format!("z{}", (b'a' + digit as u8 - b'0') as char))
                .collect::<String>()
        };
        for number in 0..pages {
            let text = format!(
                "The mill of {} {} employs {number} weavers.\n",
                name(number / 4 + 100),
                name(number / 4 + 500)
            );
            vault.host.put(&format!("wiki/Page {number}.md"), text);
        }
        vault.run("lint", json!({"deep": true, "rules": ["contradiction"]}))["usage"]["input_tokens"].as_u64().unwrap()
    };
    let (small, large) = (cost(40), cost(400));
    assert!(
        large > small * 3 && large <= small * 12,
        "{small} and {large}"
    );
}

#[test]
fn it_stops_at_the_cap_goes_on_later_and_needs_a_cap_when_scheduled() {
    let vault = conflict("contradiction");
    assert_eq!(
        vault
            .call("lint", json!({"deep": true, "scheduled": true}))
            .unwrap_err()
            .code,
        ErrorCode::Settings
    );
    vault.session.settings.borrow_mut().max_tokens = 1000;
    let report = vault.run(
        "lint",
        json!({"deep": true, "scheduled": true, "rules": ["contradiction", "open-question"]}),
    );
    assert_eq!(
        (&report["error"]["code"], &report["findings"][0]["rule"]),
        (&json!("budget"), &json!("contradiction"))
    );
    vault.session.settings.borrow_mut().max_tokens = 0;
    vault.host.requests.take();
    deep(&vault, "");
    assert!(
        vault
            .host
            .requests
            .take()
            .iter()
            .all(|request| request.task != "compare")
    );
}

#[test]
fn a_description_does_not_outlive_the_sentence_that_it_repeats() {
    for (kind, rule) in [
        ("contradiction", "contradiction"),
        ("a-outdated", "superseded-claim"),
    ] {
        let vault = conflict(kind);
        let mut page =
            catena_page::Page::parse(&vault.text("wiki/Bridge.md"), &catena_page::AsWritten);
        page.describe();
        vault.host.put("wiki/Bridge.md", page.render());
        deep(&vault, "");
        let text = vault.accepted(rule, "wiki/Bridge.md");
        assert!(
            text.contains("description: ") && !vault.text("wiki/index.md").contains("657"),
            "{text}"
        );
    }
}

#[test]
fn a_persons_sentence_is_left_alone_and_not_counted_as_fixed() {
    let vault = wiki(|task| {
        (task == "judge").then(|| json!({"unsupported": [{"sentence": 1, "reason": "No trout."}]}))
    });
    vault.replace(
        "wiki/Bridge.md",
        "Salmon pass under it.[",
        "Trout pass under it.[",
    );
    vault.host.put("wiki/Mine.md", "See [[old/Roads]].\n");
    let report = vault.run(
        "lint",
        json!({"deep": true, "accept": ["unsupported-sentence", "dead-link"]}),
    );
    assert!(
        vault.text("wiki/Bridge.md").contains("Trout")
            && report["warnings"].to_string().contains("your own")
    );
    assert_eq!(report["fixed"], 1);
}

#[test]
fn the_prompts_own_example_is_no_verdict() {
    let vault = wiki(|task| {
        (task == "compare")
            .then(|| json!({"conflicts": [{"pair": 1, "question": "…", "kind": "contradiction"}]}))
    });
    assert!(deep(&vault, "contradiction").is_empty());
    assert!(
        vault.calls()[0]
            .system
            .contains(r#"{"pair":1,"question":"…","kind":"contradiction"}"#)
    );
}

#[test]
fn a_quote_is_judged_with_its_author_and_all_its_headings() {
    let vault = Fixture::new(
        "=== raw/Tea.md\n---\nauthor: Ada Quill\n---\n## Sencha\n### Brewing\nGreen tea is steeped briefly. Green tea is served hot.",
        &["Green tea"],
    );
    vault.compile(&[]);
    vault.replace(
        "wiki/entities/Green tea.md",
        "briefly.[",
        "briefly if it is sencha.[",
    );
    vault.calls();
    vault.model(|_| crate::testing::models::says(json!({"unsupported": []})));
    deep(&vault, "unsupported-sentence");
    let prompts: String = vault.calls().into_iter().map(|call| call.prompt).collect();
    assert!(
        prompts.contains("by Ada Quill; Sencha > Brewing): Green tea is steeped briefly."),
        "{prompts}"
    );
}
