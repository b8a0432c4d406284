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

#[test]
fn the_overview_and_a_sources_page_stop_saying_what_no_page_says() {
    const OPENED: &str = "The Bridge opened in 2020.";
    for is_deleted in [true, false] {
        let vault = two_sources();
        vault.compile(&["raw/A.md"]);
        let before = pages_quoting(&vault, OPENED);
        assert_eq!(before.len(), 3, "{before:?}");
        match is_deleted {
            true => delete(&vault, BRIDGE, OPENED),
            false => vault.replace(BRIDGE, "in 2020.[", "in 2020;["),
        }
        vault.compile(&[]);
        let after = pages_quoting(&vault, OPENED);
        assert_eq!(
            (after.is_empty(), after.contains(&before[2])),
            (is_deleted, !is_deleted)
        );
        check(&vault);
    }
}

#[test]
fn a_page_that_was_renamed_and_deleted_is_not_made_again_under_its_old_name() {
    let vault = compiled();
    vault.run("rename_page", json!({"page": "River", "name": "Stream"}));
    vault.host.remove("wiki/entities/Stream.md");
    vault
        .host
        .put("raw/C.md", "The River is old. The River is deep.");
    let report = vault.compile(&[]);
    assert!(
        report
            .to_string()
            .contains("wiki/entities/Stream.md is missing"),
        "{report}"
    );
    assert_eq!(vault.host.get(RIVER), None);
    assert_eq!(
        vault.status()["missing_pages"],
        json!(["wiki/entities/Stream.md"])
    );
}

#[test]
fn a_sentence_that_is_pasted_on_another_page_keeps_its_quote_and_is_reached_by_retraction() {
    let vault = compiled();
    let text = vault.text(BRIDGE);
    let start = text.find("The Bridge sways in storms.[").unwrap();
    let sentence = &text[start..=start + text[start..].find(']').unwrap()];
    vault.replace(BRIDGE, sentence, "");
    vault.replace(RIVER, "## Facts", &format!("{sentence}\n\n## Facts"));
    vault.retract("raw/B.md");
    let correction = vault.status()["corrections"][0].clone();
    assert_eq!(correction["page"], RIVER);
    vault.run("correct", json!({"page": RIVER, "id": correction["id"]}));
    assert!(!vault.wiki().contains("sways"), "{}", vault.wiki());
}

#[test]
fn a_fact_stays_when_a_writer_joins_it_to_a_deleted_one() {
    let vault = compiled();
    delete(&vault, BRIDGE, "The Bridge cost 657 million.");
    let mut page = catena_page::Page::parse(&vault.text(BRIDGE), &catena_page::AsWritten);
    let deleted = page
        .footnotes
        .iter()
        .find(|note| note.citation.quote.contains("657"));
    let (deleted, mut blocks) = (deleted.unwrap().citation.clone(), page.blocks.clone());
    for claim in catena_page::claims_mut(&mut blocks) {
        if claim.text.contains("sways") {
            claim.text = "It cost 657 million and sways.".into();
            claim.citations.push(deleted.clone());
        }
    }
    assert_eq!(page.replace(page.all(), blocks).refused.len(), 1);
    let text = page.render();
    assert!(
        text.contains("The Bridge sways in storms.[^") && !text.contains("657"),
        "{text}"
    );
}

#[test]
fn a_compile_with_nothing_new_takes_a_deleted_sentence_out_of_the_whole_wiki() {
    let vault = compiled();
    delete(&vault, BRIDGE, "The Bridge opened in 2020.");
    vault.compile(&[]);
    assert!(vault.calls().is_empty());
    assert!(!vault.wiki().contains("opened in 2020"), "{}", vault.wiki());
    assert_eq!(vault.compile(&[])["changed"], json!([]));
    check(&vault);
}

#[test]
fn a_retraction_finds_a_sentence_that_has_lost_its_marker() {
    let vault = compiled();
    let text = vault.text(BRIDGE);
    vault.replace(
        BRIDGE,
        &text[text.find("storms.[^").unwrap()..][..18],
        "storms.",
    );
    vault.host.put("raw/C.md", "The Bridge has a toll.");
    vault.compile(&[]);
    let warnings = vault.retract("raw/B.md").to_string();
    assert!(warnings.contains("Your own text"), "{warnings}");
    let id = &vault.status()["corrections"][0]["id"];
    vault.run("correct", json!({"page": BRIDGE, "id": id}));
    assert!(!vault.wiki().contains("storms"), "{}", vault.wiki());
}

#[test]
fn it_stays_out_when_its_page_is_deleted_too_and_asked_for_again() {
    let vault = compiled();
    delete(&vault, BRIDGE, "The Bridge cost 657 million.");
    vault.compile(&[]);
    vault.host.remove(BRIDGE);
    vault.compile(&[]);
    let _ = vault.call("create_page", json!({"name": "657 million"}));
    assert!(!vault.wiki().contains("cost 657"), "{}", vault.wiki());

    vault.host.put(BRIDGE, "");
    vault.compile(&[]);
    vault.run(
        "revise",
        json!({"page": BRIDGE, "instruction": "Say what it cost"}),
    );
    let wiki = vault.wiki();
    assert!(
        vault.text(BRIDGE).contains("opened in 2020") && !wiki.contains("cost 657"),
        "{wiki}"
    );
    check(&vault);
}

#[test]
fn a_new_page_takes_nothing_of_a_deleted_one() {
    for is_deleted in [false, true] {
        let vault = compiled();
        if is_deleted {
            vault.host.remove(RIVER);
        }
        vault
            .host
            .put("raw/C.md", "The salmon is a fish. The salmon is pink.");
        vault.model(|request| says(faithful(request, &["salmon"])));
        vault.compile(&[]);
        assert_eq!(
            vault.text("wiki/entities/salmon.md").contains("holds"),
            !is_deleted
        );
    }
}

#[test]
fn another_source_with_the_same_words_does_not_bring_them_to_its_own_page() {
    let vault = compiled();
    delete(&vault, BRIDGE, "The Bridge cost 657 million.");
    vault.host.put(
        "raw/C.md",
        "The Bridge cost 657 million. The Bridge has a tower.",
    );
    vault.compile(&[]);
    assert_eq!(
        pages_quoting(&vault, "The Bridge cost 657 million."),
        [""; 0]
    );
    assert!(
        vault
            .text("wiki/sources/C (source).md")
            .contains("has a tower")
    );
}
