//! Headings cite nothing, and may still make a claim.

use super::*;

/// C tells of a collapse and D of a ferry, both under one heading.
fn sharing(heading: &'static str) -> (Fixture, Value) {
    let vault = compiled();
    let mut reports = Vec::new();
    for (path, text) in [
        ("raw/C.md", "The Bridge had a collapse in 2031."),
        ("raw/D.md", "The Bridge has a ferry."),
    ] {
        vault.host.put(path, text);
        vault.model(writing(match path {
            "raw/C.md" => format!("«old»\n\n## {heading}\n{text}«{text}»"),
            _ => format!("«old»\n\n{text}«{text}»"),
        }));
        reports.push(vault.compile(&[path]));
    }
    be_faithful(&vault);
    (vault, reports.remove(0))
}

#[test]
fn a_heading_goes_with_the_source_that_it_rested_on() {
    for (heading, retracted, stays) in [
        ("The 2031 collapse", "raw/C.md", false),
        ("Collapse", "raw/C.md", false),
        ("The 2031 collapse", "raw/D.md", true),
        ("Later history of the Bridge", "raw/C.md", true),
    ] {
        let (vault, _) = sharing(heading);
        assert!(vault.text(BRIDGE).contains(heading));
        vault.retract(retracted);
        let page = vault.text(BRIDGE);
        assert_eq!(
            (
                page.contains(heading),
                page.contains("## Details\n\nThe Bridge has")
            ),
            (stays, !stays),
            "{page}"
        );
        check(&vault);
    }
}

#[test]
fn a_heading_goes_if_its_sources_new_words_go_to_another_page() {
    let (vault, _) = sharing("Collapse");
    vault
        .host
        .put("raw/C.md", "The River had a collapse in 2031.");
    vault.model(|request| says(faithful(request, SUBJECTS)));
    vault.compile(&[]);
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("## Details\n\nThe Bridge has a ferry"),
        "{page}"
    );
}

#[test]
fn a_heading_follows_a_correction_and_a_persons_own_stays() {
    let (vault, _) = sharing("Collapse");
    vault.replace(BRIDGE, "in 2031.[", "in 2031, sadly.[");
    vault.replace(BRIDGE, "## Facts", "## Before 2031");
    vault.retract("raw/C.md");
    vault.run(
        "correct",
        json!({"page": BRIDGE, "id": vault.status()["corrections"][0]["id"]}),
    );
    assert!(
        !vault.text(BRIDGE).contains("Collapse") && vault.text(BRIDGE).contains("## Before 2031")
    );
}

#[test]
fn an_invented_figure_in_a_heading_or_a_disputes_question_does_not_land() {
    let (vault, report) = sharing("Collapse of 2031 killed 45");
    assert!(
        !vault.text(BRIDGE).contains("killed") && vault.text(BRIDGE).contains("has a ferry.[^")
    );
    assert!(
        report["sources"][0]["warnings"].to_string().contains("45"),
        "{report}"
    );

    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.host.put("raw/Audit.md", HIGHER);
    vault.model(writing("«old»\n\n> [!dispute] Was it 4711?\n> - The Bridge cost 657 million.«657»\n> - The Bridge cost 710 million.«710»"));
    vault.compile(&["raw/Audit.md"]);
    assert!(
        vault
            .text(BRIDGE)
            .contains("> [!dispute] Sources disagree\n")
    );
}

#[test]
fn a_name_or_a_heading_that_ends_in_a_sharp_keeps_it() {
    let vault = Fixture::new("=== raw/A.md\nC is old. C has pointers.", &["C"]);
    vault.compile(&[]);
    vault.host.put(
        "raw/B.html",
        "<h2>Facts on C#</h2><p>C# is young. C# has classes.</p><h2>Next #</h2><p>C# grows.</p>",
    );
    vault.model(|request| says(faithful(request, &["C#"])));
    vault.compile(&[]);
    let prompt = vault
        .calls()
        .into_iter()
        .rfind(|call| call.task == "plan")
        .unwrap()
        .prompt;
    assert!(
        prompt.contains("Facts on C#") && !prompt.contains("Next #"),
        "{prompt}"
    );
    assert!(
        vault.text("wiki/entities/C＃.md").contains("has classes"),
        "{}",
        vault.wiki()
    );
    assert!(!vault.text("wiki/entities/C.md").contains("has classes"));

    let (vault, _) = sharing("Tolls in F#");
    assert!(
        vault.text(BRIDGE).contains("\n## Tolls in F#\n"),
        "{}",
        vault.text(BRIDGE)
    );
}
