//! What a person deleted stays out of the whole wiki, whichever operation writes next.

use super::*;

const SPANS: &str = "The Bridge spans the River.";

/// The bridge and the river both say that one spans the other, and the person deletes that from the bridge's page.
fn deleted() -> Fixture {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    delete(
        &vault,
        BRIDGE,
        "The Bridge spans the [[wiki/entities/River|River]].",
    );
    vault.calls();
    vault
}

fn pages_quoting(vault: &Fixture, quote: &str) -> Vec<String> {
    let mut files = vault.host.files();
    files.retain(|path, text| {
        let page = catena_page::Page::parse(text, &catena_page::AsWritten);
        path.starts_with("wiki/") && page.citations().any(|citation| citation.quote == quote)
    });
    files.into_keys().collect()
}

#[test]
fn no_overview_comparison_or_wanted_page_takes_it_from_another_page() {
    let vault = deleted();
    vault.compile(&[]);
    vault.run("revise", json!({"page": "wiki/overview.md"}));
    vault.run("compare", json!({"pages": ["Bridge", "River"]}));
    assert!(vault.text("wiki/overview.md").contains("opened"));
    assert!(
        vault
            .call("create_page", json!({"name": "Bridge spans"}))
            .is_err()
    );
    vault.run("create_page", json!({"name": "the River"}));
    assert_eq!(pages_quoting(&vault, SPANS), [RIVER], "{}", vault.wiki());
}

#[test]
fn it_stays_out_of_a_section_that_is_split_off_or_merged() {
    let vault = compiled();
    vault.replace(BRIDGE, "The Bridge sways", "Mine.\n\nThe Bridge sways");
    delete(&vault, BRIDGE, "The Bridge sways in storms.");
    vault.run("split_page", json!({"page": "Bridge", "heading": "Facts"}));
    vault.run("merge_pages", json!({"page": "Facts", "into": "River"}));
    vault.retract("raw/A.md");
    vault.run(
        "revise",
        json!({"all": true, "instruction": "Say whether it sways in storms."}),
    );
    assert!(!vault.wiki().contains("sways"), "{}", vault.wiki());
}

#[test]
fn a_sentence_deleted_while_its_section_moves_to_a_child_page_stays_deleted() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    let mut splitting = writing(
        "The Bridge spans the River.«spans» It is painted red.«painted»\n\n=== Bridge history\nParent: Bridge\n\n\
        The Bridge opened in 2020.«opened» The Bridge cost 657 million.«657»",
    );
    vault.model(move |request| match request.prompt.contains("657") {
        true => splitting(request),
        false => says(faithful(request, &["Bridge"])),
    });
    vault.calls();
    let is_writing = || {
        vault
            .host
            .requests
            .borrow()
            .iter()
            .any(|call| call.task == "write")
    };
    let edit = || delete(&vault, BRIDGE, "The Bridge cost 657 million.");
    vault
        .interrupt("compile", json!({}), &is_writing, &edit)
        .unwrap();
    assert!(
        vault.text(BRIDGE).contains("painted") && !vault.wiki().contains("657 million"),
        "{}",
        vault.wiki()
    );
}

#[test]
fn a_description_does_not_go_on_saying_what_was_deleted_or_corrected() {
    for (edited, stays) in [
        (None, false),
        (Some("opened in 2021.["), false),
        (Some("opened in 2020, at last.["), true),
    ] {
        let vault = two_sources();
        vault.model(writing("Description: A crossing, opened in 2020.\n\n«all»"));
        vault.compile(&["raw/A.md"]);
        match edited {
            Some(new) => vault.replace(BRIDGE, "opened in 2020.[", new),
            None => delete(&vault, BRIDGE, "The Bridge opened in 2020."),
        }
        be_faithful(&vault);
        vault.compile(&[]);
        assert_eq!(
            vault.text("wiki/index.md").contains("opened in 2020"),
            stays,
            "{}",
            vault.text(BRIDGE)
        );
    }
}
