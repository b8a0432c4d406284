//! Settling a dispute, and opening it again.

use super::*;

const LOSER: &str = "The Bridge cost 657 million.";

fn dispute(vault: &Fixture) -> Value {
    vault.status()["disputes"][0].clone()
}

fn reopen(vault: &Fixture) -> Result<Value> {
    vault.call(
        "resolve",
        json!({"page": BRIDGE, "id": dispute(vault)["id"], "reopen": true}),
    )
}

/// The files that state the losing figure without striking it through, outside footnotes.
fn stating(vault: &Fixture) -> Vec<String> {
    let states = |text: &str| {
        text.lines().any(|line| {
            !line.starts_with("[^")
                && line
                    .split("~~")
                    .step_by(2)
                    .any(|part| part.contains("657 million"))
        })
    };
    let files = vault.host.files().into_iter();
    files
        .filter(|(path, text)| path.starts_with("wiki/") && states(text))
        .map(|(path, _)| path)
        .collect()
}

/// The bridge's cost is disputed, and the overview and another page, with its description, state the first figure.
fn stated_elsewhere() -> Fixture {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    let bridge = catena_page::Page::parse(&vault.text(BRIDGE), &catena_page::AsWritten);
    let claim = bridge
        .own_claims()
        .find(|claim| claim.text == LOSER)
        .unwrap();
    for path in ["wiki/overview.md", "wiki/entities/Tolls.md"] {
        let mut page = catena_page::Page::new("entity", "2026-03-09");
        page.blocks
            .push(catena_page::Block::paragraph(vec![claim.clone()]));
        page.set_description("It was 657 million in all.");
        vault.host.put(path, page.render());
    }
    vault
}

#[test]
fn the_losing_side_is_stated_nowhere_until_the_dispute_is_reopened() {
    let vault = stated_elsewhere();
    assert_eq!(
        reopen(&vault).unwrap_err().message,
        "This dispute is open already."
    );
    resolve(&vault, BRIDGE, 2);
    assert_eq!(stating(&vault), [""; 0], "{}", vault.wiki());
    reopen(&vault).unwrap();
    assert_eq!(dispute(&vault)["resolved"], false);
    assert!(!vault.wiki().contains("~~"), "{}", vault.wiki());
    resolve(&vault, BRIDGE, 1);
    assert!(
        vault.text(BRIDGE).contains(&format!("~~{HIGHER}~~"))
            && !vault.text("wiki/overview.md").contains("~~")
    );
}

#[test]
fn a_later_compile_does_not_state_the_losing_side_again() {
    let vault = stated_elsewhere();
    resolve(&vault, BRIDGE, 2);
    vault
        .host
        .put("raw/C.md", "A cost is hard to know. A cost can rise.");
    vault.model(|request| says(faithful(request, &["Bridge", "cost"])));
    vault.compile(&[]);
    assert_eq!(stating(&vault), [""; 0], "{}", vault.wiki());
}

#[test]
fn an_edited_dispute_is_still_a_dispute() {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    vault.replace(BRIDGE, "Total cost", "What was the  bill?");
    vault.replace(BRIDGE, "657 million.[", "657 million, *they* say.[");
    assert_eq!(dispute(&vault)["topic"], "What was the bill?");
    resolve(&vault, BRIDGE, 2);
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("[!resolved] What was the  bill?")
            && page.contains("~~The Bridge cost 657 million, *they* say.~~[^"),
        "{page}"
    );
    reopen(&vault).unwrap();
    assert!(
        vault
            .text(BRIDGE)
            .contains(":* The Bridge cost 657 million, *they* say.[^")
    );
}

#[test]
fn a_losing_side_that_its_source_corrects_is_not_struck_through() {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    resolve(&vault, BRIDGE, 2);
    vault.replace("raw/A.md", "657", "710");
    be_faithful(&vault);
    vault.compile(&[]);
    assert!(
        !vault.wiki().contains("~~") && !vault.wiki().contains("657 million"),
        "{}",
        vault.wiki()
    );
}

#[test]
fn the_losing_side_stands_again_everywhere_when_the_winner_is_retracted() {
    let vault = stated_elsewhere();
    resolve(&vault, BRIDGE, 2);
    be_faithful(&vault);
    vault.retract("raw/Audit.md");
    assert!(
        !vault.wiki().contains("~~") && vault.text("wiki/entities/Tolls.md").contains(LOSER),
        "{}",
        vault.wiki()
    );
}
