use catena_notes::error::{ErrorCode, Result};
use catena_store::session::Session;
use serde_json::{Value, json};

use crate::api::call;
use crate::testing::{MemoryHost, block_on};

fn run(host: &MemoryHost, operation: &str, request: Value) -> Result<Value> {
    let result = block_on(call(
        &Session::default(),
        host,
        operation,
        &request.to_string(),
    ))?;
    Ok(serde_json::from_str(&result).unwrap())
}

fn graph(fixture: &str) -> Value {
    run(&MemoryHost::with(fixture), "graph", json!({"map": true})).unwrap()
}

fn column(rows: &Value, pointer: &str) -> Vec<String> {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row.pointer(pointer).unwrap().as_str().unwrap().into())
        .collect()
}

const TWO_TOWNS: &str = "
=== Tea.md
See [[Pot]], [[Cup]] and [[Kettle]]. It came by **sea**, on a [[Ship|clipper]]. It is served hot.
=== Pot.md
[[Cup]] [[Kettle]] [[Sugar]]
=== Cup.md
[[Kettle]] [[Sugar]]
=== Kettle.md
=== Ship.md
[[Sail]] [[Mast]] [[Keel]]
=== Sail.md
[[Mast]] [[Keel]]
=== Mast.md
[[Keel]]
=== Keel.md
=== Hermit.md
Alone.";

#[test]
fn finds_communities_and_what_joins_them() {
    let found = graph(TWO_TOWNS);
    assert_eq!(
        found["communities"][0]["pages"],
        json!(["Cup.md", "Kettle.md", "Pot.md", "Tea.md"])
    );
    assert_eq!(
        column(&found["communities"], "/label"),
        ["Cup · Kettle", "Keel · Mast", "Hermit"]
    );
    assert!((found["modularity"].as_f64().unwrap() - (12.0 / 13.0 - 0.5)).abs() < 1e-9);
    assert_eq!(column(&found["hubs"], "/path")[..2], ["Ship.md", "Tea.md"]);
    assert_eq!(column(&found["bridges"], "/path"), ["Ship.md", "Tea.md"]);
    assert_eq!(
        column(&found["surprises"], "/sentence"),
        ["It came by sea, on a clipper."]
    );
    assert_eq!(
        column(&found["gaps"], "/question"),
        [
            "What is known about Sugar?",
            "How does Hermit relate to the rest?"
        ]
    );
}

#[test]
fn an_empty_folder_has_an_empty_graph() {
    assert_eq!(graph("")["communities"], json!([]));
    let missing = run(
        &MemoryHost::with(TWO_TOWNS),
        "graph",
        json!({"folder": "nowhere"}),
    );
    assert_eq!(missing.unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn a_name_in_prose_is_an_inferred_edge_and_places_a_page_without_links() {
    let found = graph(&format!(
        "{TWO_TOWNS}\n=== Diary.md\nI mended the Sail. My cup, `Pot` and %% Tea %% name nothing."
    ));
    assert_eq!(
        (&found["links"], &found["inferred"]),
        (&json!(13), &json!(1))
    );
    assert_eq!(
        found["communities"][0]["pages"],
        json!(["Keel.md", "Mast.md", "Sail.md", "Ship.md", "Diary.md"])
    );
    assert_eq!(
        graph("=== 塔纳河.md\n=== 桥.md\n它横跨塔纳河的下游。")["inferred"],
        1
    );
}

#[test]
fn a_path_shows_each_sentence_and_avoids_the_index() {
    let host = MemoryHost::with(&format!(
        "{TWO_TOWNS}\n=== index.md\n[[Cup]] [[Keel]]\n=== Mug.md\n---\naliases: [Beaker]\nlike:\n  - \"[[Cup]]\"\n---"
    ));
    let path = |from: &str, to: &str| run(&host, "graph_path", json!({"from": from, "to": to}));
    let steps = &path("beaker", "Keel.md").unwrap()["steps"];
    assert_eq!(
        column(steps, "/to"),
        ["Cup.md", "Tea.md", "Ship.md", "Keel.md"]
    );
    assert_eq!(
        column(steps, "/sentence")[..3],
        [
            "like: Cup",
            "See Pot, Cup and Kettle.",
            "It came by sea, on a clipper."
        ]
    );
    assert_eq!(
        (&steps[0]["line"], &steps[1]["page"]),
        (&json!(4), &json!("Tea.md"))
    );
    assert_eq!(path("Tea", "Hermit").unwrap()["steps"], Value::Null);
    assert_eq!(path("Tea", "tea").unwrap()["steps"], json!([]));
    assert_eq!(path("Tea", "Coffee").unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn a_sentence_is_the_same_however_the_note_was_saved() {
    let text = "# Notes\n\nÉtude first.\u{a0}[[B]] is *near*\nthe 🌉 bridge.[^1] Then more.\n\n[^1]: [[S|S]]: “Near.”\n";
    for text in [
        text.into(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
    ] {
        let host = MemoryHost::with("=== B.md\n=== S.md");
        host.put("A.md", &text);
        let step = &run(&host, "graph_path", json!({"from": "A", "to": "B"})).unwrap()["steps"][0];
        assert_eq!(
            (&step["sentence"], &step["line"]),
            (&json!("B is near the 🌉 bridge."), &json!(3)),
            "{text:?}"
        );
        assert_eq!(
            step["citations"],
            json!([{"source": "S.md", "location": null, "quote": "Near."}])
        );
    }
}

/// The relations that Ada's page states, as "subject name object".
fn relations(prose: &str) -> Vec<String> {
    let found = graph(&format!(
        "=== Ada.md\n{prose}\n\n[^1]: [[S|S]]: “Words.”\n=== Orbis.md\n=== Tessel.md\n=== S.md"
    ));
    let [subjects, names, objects] = ["subject", "name", "object"]
        .map(|part| column(&found["relations"], &format!("/relation/{part}")));
    (0..names.len())
        .map(|at| format!("{} {} {}", subjects[at], names[at], objects[at]).replace(".md", ""))
        .collect()
}

#[test]
fn a_cited_sentence_states_a_relation() {
    let cases = [
        ("Ada works at [[Orbis]].[^1]", "Ada works at Orbis"),
        (
            "Ada likes [[Orbis]].[^1] She now works for Orbis.[^1]",
            "Ada works at Orbis",
        ),
        (
            "[[Orbis]] is a subsidiary of the [[Tessel|Tessel group]].[^1]",
            "Orbis part of Tessel",
        ),
        (
            "In 2020, [[Orbis]] was founded by [[Tessel]].[^1]",
            "Tessel founded Orbis",
        ),
        (
            "Ada contradicts\n[[Tessel]] on the cost.[^1]",
            "Ada contradicts Tessel",
        ),
        ("Ada trabaja en [[Orbis]].[^1]", "Ada works at Orbis"),
    ];
    for (prose, relation) in cases {
        assert_eq!(relations(prose), [relation], "{prose}");
    }
}

#[test]
fn no_relation_is_read_into_a_sentence_that_does_not_state_it() {
    let cases = [
        "Ada works at [[Orbis]]. That is known.[^1]",
        "Ada never worked at [[Orbis]].[^1]",
        "Ada may be part of [[Orbis]].[^1]",
        "Ada's brother works at [[Orbis]].[^1]",
        "Ada works at [[Orbis]]’s rival.[^1]",
        "The director of [[Orbis]] founded [[Tessel]].[^1]",
        "[[Tessel]] grew.[^1] It is part of [[Orbis]].[^1]",
        "~~Ada works at [[Orbis]].~~[^1]",
        "> [!dispute] Job\n> - Ada works at [[Orbis]].[^1]",
    ];
    for prose in cases {
        assert_eq!(relations(prose), [""; 0], "{prose}");
    }
}

#[test]
fn pages_that_cite_one_passage_are_connected_but_not_to_their_source() {
    let page = "It is so.[^1]\n\n[^1]: [[Source|S]]: “The same words.”";
    let found = graph(&format!(
        "=== One.md\n{page}\n=== Two.md\n{page}\n=== Source.md\nThe same words."
    ));
    assert_eq!(
        found["map"]["edges"],
        json!([{"from": 0, "to": 2, "kind": "shared_passage"}])
    );
}

#[test]
fn the_report_is_no_page_source_or_node_and_keeps_a_persons_words() {
    let host = MemoryHost::with(&TWO_TOWNS.replace("=== ", "=== wiki/"));
    run(&host, "init", json!({})).unwrap();
    let before = (
        run(&host, "graph", json!({})).unwrap(),
        host.get("wiki/index.md"),
    );
    assert_eq!(
        run(&host, "graph_report", json!({})).unwrap()["path"],
        "wiki/Graph report.md"
    );
    let report = host.get("wiki/Graph report.md").unwrap();
    assert!(
        report.contains("- [[wiki/Ship|Ship]]: linked with 4 pages") && !report.contains("clipper"),
        "{report}"
    );
    assert_eq!(
        (
            run(&host, "graph", json!({})).unwrap(),
            host.get("wiki/index.md")
        ),
        before
    );

    host.put(
        "wiki/Graph report.md",
        format!("Mine.\n\n{report}Also mine.\n"),
    );
    assert_eq!(
        run(&host, "graph_report", json!({})).unwrap()["changed"],
        json!([])
    );
    host.put(
        "wiki/Graph report.md",
        report.replace("4 pages", "4 dear pages"),
    );
    run(&host, "graph_report", json!({})).unwrap();
    let moved = "\n- [[wiki/Ship|Ship]]: linked with 4 dear pages";
    assert!(host.get("wiki/Graph report.md").unwrap()[report.len()..].contains(moved));
    let copy = block_on(catena_store::sources::read(
        &Default::default(),
        &host,
        "raw/copy.md",
        report.as_bytes(),
    ));
    assert_eq!(
        copy.err().map(|error| error.code),
        Some(ErrorCode::NotASource)
    );
}

#[test]
fn a_plain_folder_gets_the_report_and_nothing_else_and_can_undo_it() {
    let host = MemoryHost::with(TWO_TOWNS);
    let before = host.files();
    run(&host, "graph", json!({})).unwrap();
    run(&host, "graph_report", json!({"dry_run": true})).unwrap();
    assert_eq!(host.writes.get(), 0);
    run(&host, "graph_report", json!({})).unwrap();
    assert_eq!(host.files().len(), before.len() + 1);
    assert_eq!(run(&host, "graph", json!({})).unwrap()["pages"], 9);
    run(&host, "undo", json!({})).unwrap();
    assert_eq!(host.get("wiki/Graph report.md"), None);
}

#[test]
fn any_text_has_a_graph() {
    let fragments = [
        "[[A]]",
        "[[B|桥]]",
        "[b](B.md)",
        "![[A]]",
        "Ada",
        " works at ",
        "It",
        "[^1]",
        "~~",
        "。",
        ". ",
        "\n",
        "\r",
        "> ",
        "- ",
        "*",
        "`",
        "%%",
        "é",
        "\n[^1]: [[B|B]]: “x”\n",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let host = MemoryHost::default();
        for path in ["A.md", "B.md", "Ada.md"] {
            host.put(
                path,
                (0..random.usize(..25))
                    .map(|_| random.choice(fragments).unwrap())
                    .collect::<String>(),
            );
        }
        assert_eq!(run(&host, "graph", json!({})).unwrap()["pages"], 3);
        for (from, to) in [("A", "B"), ("Ada", "B"), ("Ada", "A")] {
            run(&host, "graph_path", json!({"from": from, "to": to})).unwrap();
        }
    }
}
