//! Replies that leave something out.

use std::cell::Cell;

use super::*;

/// Compiles B beside A. The model gives `replies` to the calls of one task, and is faithful once they run out.
fn answering(task: &'static str, replies: Vec<Value>) -> (Fixture, Value, usize) {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.calls();
    let asked = Cell::new(0);
    vault.model(move |request| {
        let scripted = (request.task == task)
            .then(|| replies.get(asked.replace(asked.get() + 1)))
            .flatten();
        says(
            scripted
                .cloned()
                .unwrap_or_else(|| faithful(request, &["Bridge"])),
        )
    });
    let report = vault.compile(&[]);
    let calls = vault
        .calls()
        .iter()
        .filter(|call| call.task == task)
        .count();
    (vault, report, calls)
}

#[test]
fn what_a_reply_loses_gets_one_repair_and_then_the_source_is_partial() {
    let no_page = json!("=== Bridge\n\n=== B (source)\nThe Bridge is painted red.[4]");
    let no_passage = json!({"summary": [], "subjects": [{"name": "Bridge", "type": "entity", "passages": [98, 99]}]});
    for (task, reply) in [("write", no_page), ("plan", no_passage)] {
        let (vault, report, calls) = answering(task, vec![reply.clone()]);
        assert_eq!((statuses(&report), calls), (vec!["compiled"], 2), "{task}");
        assert!(
            vault.text(BRIDGE).contains("sways") && report["sources"][0]["warnings"] == json!([]),
            "{report}"
        );

        let (vault, report, calls) = answering(task, vec![reply; 2]);
        assert_eq!((statuses(&report), calls), (vec!["partial"], 2), "{task}");
        assert!(
            report["sources"][0]["warnings"]
                .to_string()
                .contains("Bridge"),
            "{report}"
        );
        assert_eq!(statuses(&vault.compile(&["raw/B.md"])), ["compiled"]);
        assert!(vault.text(BRIDGE).contains("sways"));
    }
}

#[test]
fn a_writer_may_say_that_a_page_has_nothing_to_gain() {
    let (vault, report, calls) = answering(
        "write",
        vec![json!(
            "=== Bridge\nUnchanged\n=== B (source)\nThe Bridge is painted red.[4]"
        )],
    );
    assert_eq!((statuses(&report), calls), (vec!["compiled"], 1));
    assert!(!vault.text(BRIDGE).contains("sways"));
}

#[test]
fn a_source_that_feeds_no_page_says_so() {
    let (_, report, _) = answering("plan", vec![json!({"summary": [], "subjects": []})]);
    assert!(
        report["sources"][0]["warnings"]
            .to_string()
            .contains("feeds no page"),
        "{report}"
    );
}

#[test]
fn a_source_whose_only_page_comes_out_too_thin_says_so() {
    let vault = two_sources();
    vault.model(writing("The Bridge opened in 2020.«opened»"));
    let report = vault.compile(&["raw/A.md"]);
    assert!(
        vault.host.get(BRIDGE).is_none()
            && report["sources"][0]["warnings"]
                .to_string()
                .contains("feeds no page"),
        "{report}"
    );
}

#[test]
fn one_subject_under_four_names_gets_one_page() {
    let names = ["Bridge", "Bridge (town)", "Town of Bridge", "Brydge"];
    let subjects = names.map(|name| json!({"name": name, "type": "entity", "passages": "1-3"}));
    let vault = two_sources();
    vault.model(move |request| match request.task.as_str() {
        "plan" => says(json!({"subjects": subjects})),
        _ => says(faithful(request, SUBJECTS)),
    });
    vault.compile(&["raw/A.md"]);
    assert_eq!(vault.status()["pages"], 1);
}
