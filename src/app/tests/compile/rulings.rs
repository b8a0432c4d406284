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

#[test]
fn the_overview_lets_the_losing_side_stand_when_the_winner_gives_way() {
    for is_retracted in [true, false] {
        let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
        vault.model(|request| match request.task.as_str() {
            "overview" => says(reply_with(
                request,
                "Overview",
                "The Bridge cost 657 million.«657»\n\nThe Bridge cost 710 million.«710»",
            )),
            _ => says(faithful(request, &["Bridge"])),
        });
        vault.run("revise", json!({"page": "wiki/overview.md"}));
        resolve(&vault, BRIDGE, 2);
        assert!(vault.text("wiki/overview.md").contains("~~The"));
        vault.configure(json!({"model": {"provider": "builtin"}}));
        if is_retracted {
            vault.retract("raw/Audit.md");
        } else {
            vault.replace("raw/Audit.md", "710", "657");
            vault.compile(&[]);
        }
        assert!(!vault.wiki().contains("~~"), "{}", vault.wiki());
    }
}

#[test]
fn an_open_dispute_marks_its_sides_wherever_else_they_stand() {
    let vault = marked();
    let claim = |text: &str| format!("{text}[^");
    let river = vault.text(RIVER);
    assert!(
        river.contains(&claim("657 million. *(disputed)*")) && river.contains(&claim("is red.")),
        "{river}"
    );
    assert!(
        !vault.text("wiki/index.md").contains("657"),
        "{}",
        vault.wiki()
    );
    let page = catena_page::Page::parse(&river, &catena_page::AsWritten);
    assert!(!page.has_personal_touch());
    check(&vault);

    be_faithful(&vault);
    vault.calls();
    vault.run("revise", json!({"page": RIVER}));
    assert!(
        vault
            .calls()
            .iter()
            .all(|call| !call.prompt.contains("(disputed)"))
    );
    assert_eq!(vault.text(RIVER).matches("(disputed)").count(), 1);
    resolve(&vault, BRIDGE, 2);
    assert!(!vault.wiki().contains("(disputed)") && vault.text(RIVER).contains("million.~~"));
    reopen(&vault).unwrap();
    assert!(vault.text(RIVER).contains("(disputed)"));
    vault.retract("raw/Audit.md");
    assert!(!vault.wiki().contains("(disputed)"), "{}", vault.wiki());
}

#[test]
fn undoing_a_resolution_reopens_it_in_an_answer_that_was_saved_since() {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    resolve(&vault, BRIDGE, 2);
    let id = vault.run("history", json!({}))[0]["id"].clone();
    vault.configure(json!({"model": {"provider": "builtin"}}));
    let answer = vault.run(
        "ask",
        json!({"question": "Did the Bridge cost 657 million?", "arm": "raw"}),
    );
    let saved = vault.run("save_answer", answer);
    let answer = || vault.text(saved["page"].as_str().unwrap());
    assert!(answer().contains("[!resolved]"), "{}", answer());
    vault.run("undo", json!({"id": id}));
    assert!(
        answer().contains("[!dispute]") && !answer().contains("~~"),
        "{}",
        answer()
    );
}

#[test]
fn a_fact_that_only_shares_the_losers_quote_is_not_struck() {
    let vault = marked();
    resolve(&vault, BRIDGE, 2);
    let river = prose(&vault, RIVER);
    assert!(
        river.contains("million.~~") && !river.contains("red.~~"),
        "{river}"
    );
}

#[test]
fn taking_a_mark_off_or_typing_one_is_an_edit_that_is_kept() {
    let marks_after_a_rewrite = |vault: &Fixture| {
        be_faithful(vault);
        vault.run("revise", json!({"page": RIVER}));
        vault.compile(&[]);
        assert!(vault.text(RIVER).contains("cost 657 million."));
        vault.text(RIVER).matches("(disputed)").count()
    };
    let vault = marked();
    vault.replace(RIVER, " *(disputed)*", "");
    assert_eq!(marks_after_a_rewrite(&vault), 0);

    let vault = marked();
    resolve(&vault, BRIDGE, 1);
    vault.replace(RIVER, "657 million.[", "657 million. *(disputed)*[");
    assert_eq!(marks_after_a_rewrite(&vault), 1);
}

#[test]
fn a_mark_goes_with_its_dispute() {
    let vault = marked();
    vault.replace(
        RIVER,
        "657 million. *",
        "657 million *(disputed)* in all. *",
    );
    resolve(&vault, BRIDGE, 1);
    assert!(
        vault
            .text(RIVER)
            .contains("657 million *(disputed)* in all.[^")
    );

    let vault = marked();
    let text = vault.text(BRIDGE);
    let lines = text
        .split_inclusive('\n')
        .filter(|line| !line.starts_with('>'));
    vault.host.put(BRIDGE, lines.collect::<String>());
    vault.compile(&[]);
    assert!(!vault.wiki().contains("(disputed)"), "{}", vault.wiki());
}

#[test]
fn a_losing_side_is_struck_in_any_words() {
    let vault = marked();
    let mut page = catena_page::Page::parse(&vault.text(RIVER), &catena_page::AsWritten);
    let citations = page.own_claims().next().unwrap().citations.clone();
    let reworded = ["It took €657m.", "Building it was dear."]
        .map(|text| catena_page::Claim::new(text, citations.clone()));
    page.blocks
        .push(catena_page::Block::paragraph(reworded.into()));
    vault.host.put(RIVER, page.render());
    resolve(&vault, BRIDGE, 2);
    let river = prose(&vault, RIVER);
    assert!(
        river.contains("657m.~~") && river.contains("dear.~~"),
        "{river}"
    );
}
