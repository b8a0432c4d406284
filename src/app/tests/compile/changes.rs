//! Sources that change, move, repeat or are retracted.

use super::*;
use crate::testing::models::passages;

#[test]
fn unchanged_input_costs_nothing() {
    let vault = compiled();
    let before = vault.wiki();
    vault.host.put(
        "raw/A.md",
        format!(
            "\u{feff}{}",
            vault
                .text("raw/A.md")
                .replace(". ", ".\n")
                .replace('\n', "\r\n")
        ),
    );
    vault.host.put(
        "raw/Again.md",
        vault.text("raw/B.md").replace("published", "created"),
    );
    assert_eq!(statuses(&vault.compile(&[])), ["duplicate"]);
    assert_eq!(statuses(&vault.compile(&["raw/A"])), ["unchanged"]);
    assert!(vault.calls().is_empty() && vault.wiki() == before);
}

#[test]
fn a_renamed_file_or_heading_only_moves_links() {
    let vault = compiled();
    vault.rename("raw/A.md", "raw/old/Agency.md");
    assert_eq!(
        (statuses(&vault.status()), &vault.status()["stale"]),
        (vec!["compiled", "renamed"], &json!([]))
    );
    assert_eq!(statuses(&vault.compile(&[])), ["renamed"]);
    vault.replace("raw/old/Agency.md", "## History", "## Past");
    vault.compile(&[]);
    assert!(
        vault.calls().is_empty()
            && vault
                .text(BRIDGE)
                .contains("[[raw/old/Agency#Past|Agency]]")
    );
    check(&vault);
}

#[test]
fn a_rename_by_obsidian_costs_nothing() {
    let vault = compiled();
    vault.rename("raw/A.md", "raw/Agency.md");
    vault.rename(RIVER, "wiki/entities/Tana.md");
    for (path, text) in vault.host.files() {
        vault.host.put(
            &path,
            text.replace("[[raw/A#", "[[Agency#")
                .replace("[[raw/A]]", "[[Agency]]")
                .replace("[[wiki/entities/River|River]]", "[[Tana|Tana]]"),
        );
    }
    assert_eq!(statuses(&vault.compile(&[])), ["renamed"]);
    assert!(vault.calls().is_empty());
    vault.retract("raw/Agency.md");
    assert!(
        !vault.wiki().contains("salmon") && !vault.wiki().contains("spans"),
        "{}",
        vault.wiki()
    );
    check(&vault);
}

#[test]
fn only_changed_passages_reach_the_model_and_the_old_words_go() {
    let vault = compiled();
    let river = vault.text(RIVER);
    vault.replace("raw/A.md", "657", "675");
    assert_eq!(
        (
            statuses(&vault.status()),
            &vault.status()["stale"][0]["path"]
        ),
        (vec!["changed", "compiled"], &json!(BRIDGE))
    );
    vault.compile(&[]);
    assert_eq!(
        passages(&vault.calls()[0].prompt)
            .into_values()
            .collect::<Vec<_>>(),
        ["The Bridge cost 675 million."]
    );
    assert!(vault.text(BRIDGE).contains("675 million.[^") && !vault.wiki().contains("cost 657"));
    assert_eq!(
        (vault.text(RIVER), &vault.status()["stale"]),
        (river, &json!([]))
    );
    check(&vault);
}

#[test]
fn a_figure_taken_from_a_neighbour_follows_the_neighbour() {
    let vault = two_sources();
    vault.model(writing(
        "It opened, for 657 million.«opened» It spans.«spans»",
    ));
    vault.compile(&["raw/A.md"]);
    assert!(vault.text(BRIDGE).contains("for 657"));
    vault.replace("raw/A.md", "657", "675");
    vault.model(|request| says(faithful(request, &["Bridge"])));
    vault.compile(&["raw/A.md"]);
    let page = vault.text(BRIDGE);
    assert!(
        !page.contains("657 million") && page.contains("“The Bridge opened in 2020.”"),
        "{page}"
    );
}

#[test]
fn a_source_that_is_renamed_and_added_to_unseen_is_followed() {
    let vault = with_a_report();
    vault.rename("raw/Report.md", "raw/Final.md");
    vault.replace(
        "raw/Final.md",
        "40 lamps.",
        "40 lamps.\n\nThe Bridge has 45 steps.",
    );
    assert_eq!(
        statuses(&vault.status()),
        ["compiled", "compiled", "renamed"]
    );
    vault.calls();
    vault.compile(&[]);
    assert_eq!(statuses(&vault.status()), ["compiled"; 3]);
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("45 steps") && page.contains("40 lamps"),
        "{page}"
    );
    assert!(page.contains("two lanes") && !page.contains("raw/Report"));
    check(&vault);
}

#[test]
fn a_file_that_is_only_like_a_missing_source_does_not_take_its_place() {
    let longer = |steps: u32| format!("{REPORT}\n\nThe Bridge has {steps} steps.");
    let cases = [
        // It is outside the source folder, mostly new, one of two, or made from a template.
        vec![("diary/Report.md", longer(45))],
        vec![(
            "raw/Book.md",
            format!("{REPORT}\n\nOne more. Two more.\n\nThree more.\n\nFour more.\n\nFive more."),
        )],
        vec![("raw/One.md", longer(45)), ("raw/Two.md", longer(50))],
        vec![("raw/Later.md", REPORT.replace("40", "45"))],
    ];
    for files in cases {
        let vault = with_a_report();
        for (path, text) in &files {
            vault.host.put(path, text);
            if *path == "raw/Earlier.md" {
                vault.compile(&[]);
            }
        }
        vault.host.remove("raw/Report.md");
        vault.compile(&[]);
        assert_eq!(
            statuses(&vault.status()).last(),
            Some(&"missing"),
            "{files:?}"
        );
        assert!(vault.text(BRIDGE).contains("40 lamps"));
    }
}

const REPORT: &str =
    "The Bridge has two lanes.\n\nThe Bridge is lit at night.\n\nThe Bridge has 40 lamps.";

fn with_a_report() -> Fixture {
    let vault = compiled();
    vault.host.put("raw/Report.md", REPORT);
    vault.compile(&[]);
    vault
}

#[test]
fn a_missing_source_is_reported_and_never_retracted_unasked() {
    let vault = compiled();
    let before = vault.wiki();
    vault.host.remove("raw/B.md");
    assert!(
        vault.compile(&[])["warnings"][0]
            .as_str()
            .unwrap()
            .contains("raw/B.md is missing")
    );
    assert_eq!(
        (vault.wiki(), statuses(&vault.status())),
        (before, vec!["compiled", "missing"])
    );
    vault.retract("raw/B.md");
    assert!(!vault.wiki().contains("painted"));
    check(&vault);
}

#[test]
fn retracting_rewrites_shared_sentences_from_the_quotes_that_remain() {
    for model in [
        json!({"provider": "compatible", "name": "scripted"}),
        Value::Null,
    ] {
        let vault = compiled();
        assert!(
            vault
                .text(BRIDGE)
                .contains("River]], and The Bridge is painted red.")
        );
        vault.configure(json!({"model": model}));
        assert_eq!(statuses(&vault.retract("raw/B.md")), ["retracted"]);
        let seen = vault
            .calls()
            .into_iter()
            .map(|call| call.prompt)
            .collect::<String>()
            + &vault.wiki();
        assert!(
            !["painted", "sways", "freezes", "wide"]
                .iter()
                .any(|claim| seen.contains(claim)),
            "{seen}"
        );
        assert!(
            vault
                .text(BRIDGE)
                .contains("The Bridge spans the [[wiki/entities/River|River]].[^")
        );
        assert!(
            vault
                .text("wiki/sources/B (source).md")
                .contains("status: retracted")
        );
        check(&vault);

        vault.configure(json!({}));
        vault.rename("raw/B.md", "raw/C.md");
        vault.compile(&[]);
        assert_eq!(statuses(&vault.compile(&["raw/C.md"])), ["retracted"]);
        assert!(vault.calls().is_empty() && !vault.wiki().contains("painted"));
    }
}

#[test]
fn passages_that_other_sources_sent_fill_the_hole() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.model(writing("Unchanged"));
    vault.compile(&["raw/B.md"]);
    assert!(!vault.text(BRIDGE).contains("sways"));
    vault.model(|request| says(faithful(request, SUBJECTS)));
    vault.retract("raw/A.md");
    assert!(
        vault
            .text(BRIDGE)
            .contains("description: The Bridge is painted red.")
            && vault.text(BRIDGE).contains("sways")
    );
    check(&vault);
}

#[test]
fn a_page_that_is_left_empty_goes_with_its_links_unless_a_person_links_to_it() {
    for is_linked in [false, true] {
        let vault = Fixture::new(
            "=== raw/A.md\nThe River is cold. The River is deep.\n=== raw/B.md\nThe Bridge spans the River. The Bridge is red.",
            &["River"],
        );
        vault.compile(&["raw/A.md"]);
        vault.model(|request| says(faithful(request, &["Bridge"])));
        vault.compile(&["raw/B.md"]);
        vault.host.put(
            "Diary.md",
            if is_linked {
                "Swam in the [[River]]."
            } else {
                "Swam."
            },
        );
        vault.retract("raw/A.md");
        assert_eq!(
            (
                vault.host.get(RIVER).is_some(),
                vault.text(BRIDGE).contains("|River]]")
            ),
            (is_linked, is_linked)
        );
        assert!(!vault.wiki().contains("is cold"));
        check(&vault);
    }
}

#[test]
fn naming_a_source_clears_old_words_that_another_device_brought_back() {
    let vault = compiled();
    let old = vault.text(BRIDGE);
    vault.replace("raw/B.md", " The Bridge sways in storms.", "");
    vault.compile(&[]);
    vault.host.put(BRIDGE, old);
    assert_eq!(
        vault.status()["stale"][0],
        json!({"path": BRIDGE, "sources": ["raw/B.md"]})
    );
    vault.compile(&["raw/B.md"]);
    assert!(!vault.text(BRIDGE).contains("sways") && vault.status()["stale"] == json!([]));
}

#[test]
fn the_markdown_is_the_whole_state() {
    let run = |forgets: bool| {
        let mut vault = compiled();
        if forgets {
            vault.host.disk.borrow_mut().state.clear();
            vault = Fixture::on(vault.host);
        }
        vault.replace("raw/B.md", "red", "blue");
        vault.compile(&[]);
        vault.retract("raw/A.md");
        vault.wiki()
    };
    assert_eq!(run(true), run(false));
}
