//! Saved answers follow what the wiki decides.

use super::*;

const ANSWER: &str = "wiki/answers/Cost.md";

/// Saves A's figure, and B's colour after it.
fn save(vault: &Fixture, heading: Option<&str>) {
    let cited = [
        ("raw/A.md", "The Bridge cost 657 million."),
        ("raw/B.md", "The Bridge is painted red."),
    ];
    let citations =
        cited.map(|(source, quote)| json!({"source": source, "quote": quote, "title": ""}));
    let heading = heading
        .map(|text| format!("## {text}\n\n"))
        .unwrap_or_default();
    let answer = heading + "It cost 657 million.[1] It is red.[2]";
    vault.run(
        "save_answer",
        json!({"question": "Cost", "answer": answer, "citations": citations}),
    );
}

fn is_struck(vault: &Fixture) -> bool {
    let answer = vault.text(ANSWER);
    assert_ne!(
        answer.contains("~~It cost 657 million.~~"),
        answer.contains("\nIt cost 657 million.[^"),
        "{answer}"
    );
    answer.contains("~~It cost")
}

#[test]
fn a_resolution_reaches_every_copy_of_the_dispute() {
    for page in [BRIDGE, ANSWER] {
        let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
        save(&vault, None);
        resolve(&vault, page, 2);
        assert_eq!(
            vault.wiki().matches("[!resolved]").count(),
            2,
            "{}",
            vault.wiki()
        );
        assert!(is_struck(&vault) && !vault.text("wiki/index.md").contains("It cost 657"));
        resolve(&vault, page, 1);
        assert!(!is_struck(&vault));
        check(&vault);
    }
}

#[test]
fn what_the_wiki_has_set_aside_is_saved_struck_until_it_stands_again() {
    for op in ["dispute", "supersede"] {
        let (vault, _) = contested("2022-05-05", HIGHER, op);
        if op == "dispute" {
            resolve(&vault, BRIDGE, 2);
        }
        save(&vault, None);
        assert!(is_struck(&vault) && !vault.text("wiki/index.md").contains("It cost 657"));
        assert_eq!(vault.text(ANSWER).contains("[!resolved]"), op == "dispute");
        be_faithful(&vault);
        vault.retract("raw/B.md");
        assert!(is_struck(&vault));
        vault.retract("raw/Audit.md");
        assert!(!is_struck(&vault));
    }
}

#[test]
fn an_answers_heading_goes_with_its_source() {
    let vault = compiled();
    save(&vault, Some("A cost of 657 million"));
    assert!(vault.text(ANSWER).contains("## A cost of 657 million"));
    vault.retract("raw/A.md");
    assert!(
        !vault.text(ANSWER).contains("657 million") && vault.text(ANSWER).contains("It is red.")
    );
    vault.host.remove(ANSWER);
    save(&vault, Some("A cost of 657 million"));
    assert!(!vault.text(ANSWER).contains("657 million"));
}
