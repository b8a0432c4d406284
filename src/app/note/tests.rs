use serde_json::{Value, json};

use crate::testing::Fixture;

const BRIDGE: &str = "wiki/entities/Halvorsen Bridge.md";
const RIVER: &str = "wiki/entities/Tana River.md";

fn compiled() -> Fixture {
    let vault = Fixture::new(
        "=== raw/Report.md
The Halvorsen Bridge spans the Tana River. The Halvorsen Bridge opened in 2020.

The Tana River is rich in salmon. The Tana River freezes in winter.
=== raw/Audit.txt
The Halvorsen Bridge was finished a year late. Auditors inspected the Halvorsen Bridge in 2022.",
        &["Halvorsen Bridge", "Tana River"],
    );
    vault.compile(&[]);
    vault
}

fn state_of(vault: &Fixture, words: &str) -> Value {
    let shown = vault.run("page_citations", json!({"path": BRIDGE}));
    let mut citations = shown["citations"].as_array().unwrap().iter();
    let citation = citations.find(|citation| citation["quote"].as_str().unwrap().contains(words));
    citation.unwrap()["state"].clone()
}

#[test]
fn a_citation_says_whether_its_source_still_has_the_words() {
    let vault = compiled();
    assert_eq!(state_of(&vault, "2020"), "holds");
    vault.replace("raw/Report.md", "2020", "2021");
    assert_eq!(state_of(&vault, "2020"), "changed");
    assert_eq!(state_of(&vault, "a year late"), "holds");
    vault.host.remove("raw/Audit.txt");
    assert_eq!(state_of(&vault, "a year late"), "missing");
    assert_eq!(
        vault.run("page_citations", json!({"path": "Gone.md"}))["citations"],
        json!([])
    );
}

#[test]
fn a_quote_is_found_where_it_stands_today() {
    let vault = Fixture::with(
        "=== Note.md
The river is long, and it freezes over.

## Winter
It snows.
The [river](https://example.org/a/b) **freezes**
over. 河水结冰。
",
    );
    let find = |quote| vault.run("find_quote", json!({"path": "Note.md", "quote": quote}));
    assert_eq!(
        find("The river is long, and it freezes over."),
        json!({"line": 1, "location": null})
    );
    vault.replace(
        "Note.md",
        "The river is long, and it freezes over.",
        "The river is long.",
    );
    assert_eq!(
        find("The river freezes over."),
        json!({"line": 5, "location": "Winter"})
    );
    assert_eq!(find("河水结冰。")["line"], 6);
    assert_eq!(find("The river thaws."), Value::Null);
}

#[test]
fn a_sources_text_marks_the_quote_and_no_more() {
    let long = "Snow has been falling on the whole valley since dawn. Nobody will leave the house before the road is cleared.";
    let vault = Fixture::with(&format!(
        "=== Mail.txt
It is cold. It snows.

{long}

Sent from home."
    ));
    for quote in ["It snows.", long, ""] {
        let shown = vault.run("source_text", json!({"path": "Mail.txt", "quote": quote}));
        let blocks = shown["blocks"].as_array().unwrap().iter();
        let marked: Vec<&str> = blocks
            .flat_map(|block| block["passages"].as_array().unwrap())
            .filter(|passage| passage["is_quoted"] == true)
            .map(|passage| passage["text"].as_str().unwrap())
            .collect();
        assert_eq!(marked.join(" "), quote);
    }
}

#[test]
fn a_sources_text_keeps_its_lists_and_the_lines_of_its_code() {
    let vault = Fixture::with(
        "=== Guide.html\n<p>Do this.</p><ol><li>Open it.<ul><li>Slowly.</li></ul></li></ol><pre>if a:\n    b()</pre>",
    );
    let shown = vault.run("source_text", json!({"path": "Guide.html", "quote": ""}));
    let blocks = shown["blocks"].as_array().unwrap().iter();
    let blocks: Vec<Value> = blocks
        .map(|block| {
            json!([
                block["depth"],
                block["marker"],
                block["passages"][0]["text"]
            ])
        })
        .collect();
    assert_eq!(
        json!(blocks),
        json!([
            [0, "", "Do this."],
            [1, "1.", "Open it."],
            [2, "•", "Slowly."],
            [0, "", "if a:\n    b()"]
        ])
    );
}

#[test]
fn tells_a_page_a_source_and_another_note_apart() {
    let vault = compiled();
    let about = |path| vault.run("about_note", json!({"path": path}));
    let paths = |list: &Value| -> Vec<Value> {
        list.as_array()
            .unwrap()
            .iter()
            .map(|item| item["path"].clone())
            .collect()
    };
    vault.replace("raw/Report.md", "2020", "2021");

    let page = about(BRIDGE);
    assert_eq!(paths(&page["sources"]), ["raw/Audit.txt", "raw/Report.md"]);
    assert_eq!(
        [&page["sources"][0]["stale"], &page["sources"][1]["stale"]],
        [0, 1]
    );
    assert_eq!(paths(&page["related"]), [RIVER]);

    let source = about("raw/Report.md");
    assert_eq!(source["state"], "changed");
    assert_eq!(paths(&source["fed"]), [BRIDGE, RIVER]);

    vault.host.put("Trip.md", "We fished in the Tana River.\n");
    assert_eq!(paths(&about("Trip.md")["related"]), [RIVER]);
    assert_eq!(about("Trip.md")["can_compile"], true);
    assert_eq!(about("wiki/index.md")["can_compile"], false);
    vault.host.put("Groceries.md", "The milk is in the bag.\n");
    assert_eq!(about("Groceries.md")["related"], json!([]));
}
