//! What people do to pages, and what they decide in a review.

use std::cell::Cell;

use catena_store::host::proposal::{Decision, SpanKind};

use super::*;
use crate::testing::format;

fn first_source() -> Fixture {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.calls();
    vault
}

#[test]
fn a_persons_text_and_properties_stay_while_the_page_grows() {
    let vault = first_source();
    let mine = ["tags: [ mine ]  # why\n", "I drove *over*  it.\t\n\n\n"];
    vault.replace(BRIDGE, "created:", &format!("{}created:", mine[0]));
    vault.replace(
        BRIDGE,
        "The Bridge opened in 2020.[",
        &format!("{}The Bridge opened in 2020.[", mine[1]),
    );
    vault.replace(
        BRIDGE,
        "description: The Bridge opened in 2020.",
        "description: My bridge",
    );
    vault.compile(&[]);
    assert!(vault.text(BRIDGE).contains("sways"));
    vault.retract("raw/A.md");
    vault.retract("raw/B.md");
    assert!(
        mine.iter()
            .chain(&["description: My bridge\n"])
            .all(|text| vault.text(BRIDGE).contains(text))
    );
}

#[test]
fn a_page_keeps_its_line_ends_and_byte_order_mark() {
    let vault = first_source();
    vault.host.put(
        BRIDGE,
        format!("\u{feff}{}", vault.text(BRIDGE).replace('\n', "\r\n")),
    );
    vault.compile(&[]);
    let page = vault.text(BRIDGE);
    assert!(
        page.starts_with("\u{feff}---\r\n")
            && page.contains(", and The Bridge is painted")
            && !page.replace("\r\n", "").contains('\n')
    );
}

#[test]
fn a_deleted_paragraph_or_page_is_not_brought_back() {
    let vault = compiled();
    let page = vault.text(BRIDGE);
    vault.replace(
        BRIDGE,
        page.lines()
            .find(|line| line.starts_with("The Bridge sways"))
            .unwrap(),
        "",
    );
    vault.host.remove(RIVER);
    vault.replace(
        "raw/B.md",
        "The River is wide.",
        "The River is broad. The River is brown.",
    );
    vault.compile(&[]);
    vault.retract("raw/A.md");
    assert!(
        vault.host.get(RIVER).is_none() && !vault.text(BRIDGE).contains("sways"),
        "{}",
        vault.wiki()
    );
}

#[test]
fn a_paragraph_that_a_person_edited_gets_a_proposal_instead() {
    let vault = compiled();
    vault.replace(
        BRIDGE,
        "The Bridge sways in storms.[",
        "I felt it. The Bridge sways badly.[",
    );
    assert!(
        vault
            .retract("raw/B.md")
            .to_string()
            .contains("Your own text")
    );
    assert!(vault.text(BRIDGE).contains("sways badly"));
    let status = vault.status();
    let correction = &status["corrections"][0];
    assert_eq!(
        (
            &status["stale"][0]["path"],
            &correction["evidence"][0]["quote"]
        ),
        (&json!(BRIDGE), &json!("The Bridge sways in storms."))
    );
    vault
        .call("correct", json!({"page": BRIDGE, "id": correction["id"]}))
        .unwrap();
    assert!(vault.text(BRIDGE).contains("\nI felt it.\n") && !vault.wiki().contains("sways"));
    check(&vault);
}

#[test]
fn formatted_pages_keep_growing_and_can_be_retracted() {
    let vault = first_source();
    for (path, text) in vault
        .host
        .files()
        .into_iter()
        .filter(|(path, _)| path.starts_with("wiki/"))
    {
        vault.host.put(&path, format(&text));
    }
    vault.compile(&[]);
    assert!(
        vault
            .text(BRIDGE)
            .contains(", and The Bridge is painted red.[^c-"),
        "{}",
        vault.text(BRIDGE)
    );
    vault.retract("raw/A.md");
    assert!(
        !vault.wiki().contains("657 million") && !vault.wiki().contains("salmon"),
        "{}",
        vault.wiki()
    );
    check(&vault);
}

#[test]
fn an_edit_made_during_a_compile_is_kept_at_no_cost() {
    let vault = first_source();
    let (disk, page) = (vault.host.disk.clone(), vault.text(BRIDGE));
    vault.model(move |request| {
        disk.borrow_mut().put(
            BRIDGE,
            Some(
                page.replacen("657 million.[", "657 million, they say.[", 1)
                    .as_bytes(),
            ),
        );
        says(faithful(request, SUBJECTS))
    });
    assert_eq!(
        (statuses(&vault.compile(&[])), vault.calls().len()),
        (vec!["compiled"], 3)
    );
    assert!(vault.text(BRIDGE).contains("they say.") && vault.text(BRIDGE).contains("sways"));
    check(&vault);
}

#[test]
fn a_review_shows_each_change_with_its_evidence_and_a_declined_one_stays_out() {
    let vault = first_source();
    vault.host.reviewer.replace(Some(Box::new(|proposal| {
        assert_eq!(proposal.takeaways, ["The Bridge is painted red."]);
        let [rewrite, addition] = &proposal.pages[0].changes[..] else {
            panic!("{proposal:#?}")
        };
        let added: String = rewrite
            .diff
            .iter()
            .filter(|span| span.kind == SpanKind::Added)
            .map(|span| &*span.text)
            .collect();
        assert_eq!(added, "River, and The Bridge is painted red.");
        assert_eq!(
            (
                &*addition.evidence[0].quote,
                addition.evidence[0].date.as_deref()
            ),
            ("The Bridge sways in storms.", Some("2022-03-01"))
        );
        Decision::Accept {
            declined: vec![addition.id.clone()],
        }
    })));
    vault.call("compile", json!({"review": true})).unwrap();
    assert!(vault.text(BRIDGE).contains("painted") && !vault.text(BRIDGE).contains("## Facts"));
    vault.retract("raw/A.md");
    assert!(!vault.wiki().contains("sways"));
}

#[test]
fn a_note_steers_another_try_and_a_rejection_writes_nothing() {
    let vault = first_source();
    let before = vault.wiki();
    let is_first = Cell::new(true);
    vault.host.reviewer.replace(Some(Box::new(move |_| {
        if is_first.replace(false) {
            Decision::Retry {
                note: "Skip the paint.".into(),
            }
        } else {
            Decision::Reject
        }
    })));
    assert_eq!(
        statuses(&vault.call("compile", json!({"review": true})).unwrap()),
        ["rejected"]
    );
    let steered: Vec<bool> = vault
        .calls()
        .iter()
        .map(|call| call.prompt.contains("Skip the paint."))
        .collect();
    assert_eq!(
        (steered, vault.wiki()),
        (vec![false, false, true, true], before)
    );
}

#[test]
fn what_a_person_writes_in_the_index_or_on_a_sources_page_stays() {
    let vault = first_source();
    vault.replace(
        "wiki/index.md",
        "## Entities",
        "Start with the bridge.\n## Entities",
    );
    vault.replace(
        "wiki/sources/A (source).md",
        "|River]]",
        "|River]] (the best one)",
    );
    vault.replace("wiki/sources/A (source).md", "title: A", "title: My title");
    vault.compile(&[]);
    vault.retract("raw/A.md");
    assert!(
        [
            "Start with the bridge.",
            "(the best one)",
            "title: My title"
        ]
        .iter()
        .all(|mine| vault.wiki().contains(mine))
    );
}

#[test]
fn a_description_goes_with_its_source_though_a_person_has_edited_its_paragraph() {
    let vault = first_source();
    vault.replace(
        BRIDGE,
        "The Bridge opened in 2020.[",
        "I saw it. The Bridge opened in 2020.[",
    );
    let text = vault.text(BRIDGE);
    assert!(
        text.contains("description: The Bridge opened") && !text.contains("\n\nThe Bridge"),
        "{text}"
    );
    vault.retract("raw/A.md");
    assert!(
        !vault.text(BRIDGE).contains("description: ")
            && !vault.text("wiki/index.md").contains("opened")
    );
}
