//! A review means what it shows.

use std::cell::RefCell;
use std::rc::Rc;

use catena_store::host::proposal::{Decision, Proposal, ProposedChange};

use super::*;

/// Compiles a source under review, declines the changes that `is_declined` picks, and returns what was shown.
fn review(vault: &Fixture, source: &str, is_declined: fn(&str) -> bool) -> Proposal {
    let shown = Rc::new(RefCell::new(None));
    let seen = Rc::clone(&shown);
    vault.host.reviewer.replace(Some(Box::new(move |proposal| {
        seen.replace(Some(proposal.clone()));
        let words = |change: &ProposedChange| {
            change
                .diff
                .iter()
                .map(|span| span.text.as_str())
                .collect::<String>()
        };
        let changes = proposal.pages.iter().flat_map(|page| &page.changes);
        let declined = changes
            .filter(|change| is_declined(&words(change)))
            .map(|change| change.id.clone());
        Decision::Accept {
            declined: declined.collect(),
        }
    })));
    vault.run("compile", json!({"paths": [source], "review": true}));
    shown.take().unwrap()
}

#[test]
fn a_dispute_and_the_sentence_that_moves_into_it_are_one_choice() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    let before = prose(&vault, BRIDGE);
    vault
        .host
        .put("raw/Audit.md", format!("{HIGHER} The Bridge has lamps."));
    vault.model(writing(
        "The Bridge opened in 2020.«opened» The Bridge spans the River.«spans»\n\n> [!dispute] Total cost\n\
        > - The Bridge cost 657 million.«657»\n> - The Bridge cost 710 million.«710»\n\nThe Bridge has lamps.«lamps»",
    ));
    let proposal = review(&vault, "raw/Audit.md", |words| words.contains("Dispute"));
    assert_eq!(proposal.pages[0].changes.len(), 2, "{proposal:#?}");
    assert_eq!(prose(&vault, BRIDGE), before + "\n\nThe Bridge has lamps.");
    assert!(!vault.wiki().contains("710 million"), "{}", vault.wiki());
}

#[test]
fn a_declined_new_page_stays_out_of_the_summary_the_overview_and_later_pages() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault
        .host
        .put("raw/C.md", "The Ferry is rusty. The Ferry is slow.");
    vault.model(|request| says(faithful(request, &["Ferry"])));
    review(&vault, "raw/C.md", |_| true);
    vault
        .host
        .put("raw/D.md", "The Ferry runs daily. The Ferry takes cars.");
    vault.compile(&[]);
    let wiki = vault.wiki();
    assert!(
        wiki.contains("runs daily") && !wiki.contains("rusty") && !wiki.contains("is slow"),
        "{wiki}"
    );
}

#[test]
fn declining_a_move_to_a_child_page_turns_down_no_fact_and_sets_no_property() {
    let schema = "=== wiki/schema.md\n## Page types\n### entity\n- Folder: entities\n- Property: year (number)\n";
    let vault = Fixture::new(&format!("{schema}{SOURCES}"), SUBJECTS);
    vault.compile(&["raw/A.md"]);
    let before = prose(&vault, BRIDGE);
    vault.replace(
        "raw/A.md",
        "salmon.",
        "salmon.\n\nThe Bridge is painted red.",
    );
    vault.model(writing(
        "Property year: 2020 «opened»\n\nThe Bridge spans the River.«spans» It is painted red.«painted»\n\n\
        === Bridge history\nParent: Bridge\n\nThe Bridge opened in 2020.«opened» The Bridge cost 657 million.«657»",
    ));
    review(&vault, "raw/A.md", |words| words.contains("painted"));
    assert_eq!(prose(&vault, BRIDGE), before);
    assert!(
        !vault.wiki().contains("year: 2020") && !vault.wiki().contains("Bridge history"),
        "{}",
        vault.wiki()
    );
    be_faithful(&vault);
    vault.run("create_page", json!({"name": "The Bridge"}));
    let created = vault.text("wiki/entities/The Bridge.md");
    assert!(
        created.contains("657") && !created.contains("painted"),
        "{created}"
    );
}

#[test]
fn declining_what_fills_a_corrected_sentences_place_keeps_the_other_sources_fact() {
    let vault = compiled();
    vault.replace("raw/B.md", "red", "blue");
    review(&vault, "raw/B.md", |_| true);
    let page = prose(&vault, BRIDGE);
    assert!(
        page.contains("spans the") && !page.contains("painted"),
        "{page}"
    );
}

#[test]
fn a_declined_fact_does_not_land_in_a_comparison() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.run("compare", json!({"pages": ["Bridge", "River"]}));
    vault.model(
        |request| match request.input["pages"][0]["title"] == "Bridge vs River" {
            true => says(reply_with(
                request,
                "Bridge vs River",
                "«old»\n\nIt sways in storms.«sways»",
            )),
            false => says(faithful(request, SUBJECTS)),
        },
    );
    review(&vault, "raw/B.md", |words| {
        words == "The Bridge sways in storms."
    });
    assert!(!vault.wiki().contains("sways"), "{}", vault.wiki());
}
