//! The search service here is make-believe: a table of replies in memory.

use catena_notes::error::ErrorCode;
use serde_json::{Value, json};

use crate::testing::Fixture;

fn finds(vault: &Fixture, query: &str, urls: &[&str]) {
    let results: Vec<Value> = urls
        .iter()
        .map(|url| json!({"url": url, "title": "A\ntitle", "content": "Words."}))
        .collect();
    let url = format!("https://search.example/search?q={query}&format=json");
    vault.serve(
        &url,
        "application/json",
        json!({"results": results}).to_string(),
    );
}

fn online(files: &str) -> Fixture {
    let vault = Fixture::new(files, &["Tana River"]);
    vault.configure(json!({"web_search": {"service": "searxng", "base_url": "https://search.example/search?q=tea"}}));
    let names = [
        ("search.example", "203.0.113.5"),
        ("news.example", "203.0.113.6"),
        ("inside.example", "10.0.0.5"),
    ];
    vault.host.addresses.replace(
        names
            .map(|(name, address)| (name.into(), vec![address.into()]))
            .into(),
    );
    vault
}

#[test]
fn nothing_is_sent_until_a_service_is_chosen() {
    let vault = Fixture::new("", &[]);
    for (operation, request) in [
        ("propose_queries", json!({"question": "Why?"})),
        ("search_web", json!({"queries": ["why"]})),
    ] {
        assert_eq!(
            vault.call(operation, request).unwrap_err().code,
            ErrorCode::Settings
        );
    }
    assert!(vault.calls().is_empty() && vault.host.fetched.take().is_empty());
}

#[test]
fn proposing_shows_the_model_only_titles_of_the_wiki_and_searches_nothing() {
    let vault = online(
        "=== raw/a.md\nThe Tana River is long. The Tana River freezes.\n=== Tana River diary.md\nThe Tana River.",
    );
    vault.compile(&[]);
    vault.calls();
    let proposed = vault.run(
        "propose_queries",
        json!({"question": "When does the Tana River freeze?"}),
    );
    assert_eq!(
        proposed["queries"],
        json!(["When does the Tana River freeze?", "Tana River"])
    );
    assert_eq!(
        (&proposed["service"], &proposed["usage"]["calls"]),
        (&json!("search.example"), &json!(1))
    );
    assert_eq!(vault.calls()[0].input["related"], json!(["Tana River"]));
    assert!(vault.host.fetched.take().is_empty());

    vault.model(|_| crate::testing::models::says(json!({"queries": ["…", " "]})));
    assert_eq!(
        vault.run("propose_queries", json!({"question": "Ice"}))["queries"],
        json!(["Ice"])
    );
}

#[test]
fn results_take_turns_come_once_and_are_only_public_web_pages() {
    let vault = online("=== raw/Known.md\n---\nsource: https://news.example/b\n---\nText.");
    finds(
        &vault,
        "ice",
        &[
            "https://news.example/a",
            "javascript:run()",
            "http://10.0.0.5/",
            "https://news.example/c",
        ],
    );
    finds(
        &vault,
        "salmon",
        &["https://news.example/b", "https://www.news.example/a/"],
    );
    finds(&vault, "none", &[]);
    let found = vault.run(
        "search_web",
        json!({"queries": ["ice", "Ice", "salmon", "none", "broken"]}),
    );
    let results = found["results"].as_array().unwrap();
    let shown: Vec<_> = results
        .iter()
        .map(|one| (one["url"].as_str().unwrap(), one["saved"].as_str()))
        .collect();
    let expected = [
        ("https://news.example/a", None),
        ("https://news.example/b", Some("raw/Known.md")),
        ("https://news.example/c", None),
    ];
    assert_eq!(shown, expected);
    assert_eq!(
        (
            &results[0]["title"],
            found["warnings"].as_array().unwrap().len()
        ),
        (&json!("A title"), 2)
    );
    assert_eq!(vault.host.fetched.take().len(), 4);
}

#[test]
fn a_result_whose_name_leads_to_a_private_address_is_not_fetched() {
    let vault = online("");
    vault.serve(
        "https://inside.example/",
        "text/html",
        "<p>The router's password.",
    );
    let report = vault.run(
        "add",
        json!({"inputs": ["https://inside.example/"], "from_search": true}),
    );
    assert!(
        report["error"]["message"]
            .as_str()
            .unwrap()
            .contains("private address")
    );
    assert!(vault.host.fetched.take().is_empty());
}

#[test]
fn an_instance_without_json_is_named_as_such() {
    let vault = online("");
    let search = "https://search.example/search?q=ice&format=json";
    vault.serve(search, "text/html", "Forbidden");
    vault
        .host
        .web
        .borrow_mut()
        .get_mut(search)
        .unwrap()
        .0
        .status = 403;
    let error = vault
        .call("search_web", json!({"queries": ["ice"]}))
        .unwrap_err();
    assert!(error.message.contains("search.formats"), "{error}");
}
