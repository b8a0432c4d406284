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
fn a_review_that_a_restart_cut_short_comes_back_without_another_call() {
    let vault = two_sources();
    let disk = vault.host.disk.clone();
    let left = Rc::new(RefCell::new(None));
    let snapshot = Rc::clone(&left);
    vault.host.reviewer.replace(Some(Box::new(move |proposal| {
        snapshot.replace(Some((
            disk.borrow().clone(),
            serde_json::to_value(proposal).unwrap(),
        )));
        Decision::Reject
    })));
    vault.run("compile", json!({"paths": ["raw/A.md"], "review": true}));

    let (disk, shown) = left.take().unwrap();
    let restarted = two_sources();
    restarted.host.disk.replace(disk);
    assert_eq!(restarted.status()["queued"], json!(["raw/A.md"]));
    restarted
        .host
        .reviewer
        .replace(Some(Box::new(move |proposal| {
            assert_eq!(serde_json::to_value(proposal).unwrap(), shown);
            Decision::Reject
        })));
    let report = restarted.run("compile", json!({"resume": true}));
    assert_eq!(
        (statuses(&report), tasks(&restarted)),
        (vec!["rejected"], Vec::new())
    );
}
