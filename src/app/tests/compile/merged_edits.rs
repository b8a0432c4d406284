//! What a person did by hand on one device while another compiled. Only git's history tells.

use super::merges::{ONE_PARAGRAPH, add_paint, body, counts, merge, with_one_paragraph};
use super::*;

#[test]
fn a_hand_edit_survives_a_merge_with_a_compile_of_its_paragraph() {
    let edits = |vault: &Fixture| vault.replace(BRIDGE, "657 million.[", "675 million.[");
    for is_ours in [true, false] {
        let vault = with_one_paragraph();
        match is_ours {
            true => merge(&vault, &edits, &add_paint),
            false => merge(&vault, &add_paint, &edits),
        }
        assert_eq!(vault.status()["doubled"][0]["path"], BRIDGE);
        let warnings = vault.compile(&[])["warnings"].to_string();
        assert!(warnings.contains("brought “The Bridge cost 657 million.” back"));
        assert_eq!(
            counts(&vault, ["opened", "spans", "painted", "657", "675"]),
            [1, 1, 1, 0, 1]
        );
        assert_eq!(vault.status()["doubled"], json!([]));
        assert_eq!(vault.compile(&[])["changed"], json!([]));
        check(&vault);
    }
}

#[test]
fn a_hand_edit_survives_a_merge_with_a_retraction() {
    let vault = with_one_paragraph();
    add_paint(&vault);
    let edit = |vault: &Fixture| vault.replace(BRIDGE, "657 million.[", "675 million.[");
    merge(&vault, &edit, &|other| drop(other.retract("raw/B.md")));
    vault.compile(&[]);
    assert_eq!(
        counts(&vault, ["opened", "spans", "painted", "657", "675"]),
        [1, 1, 0, 0, 1]
    );
}

#[test]
fn a_hand_edit_survives_a_merge_with_a_rewrite_that_made_a_list_of_its_paragraph() {
    let vault = with_one_paragraph();
    let edits = |vault: &Fixture| vault.replace(BRIDGE, "657 million.[", "675 million.[");
    let lists = |other: &Fixture| {
        other.model(writing(format!(
            "- {}",
            ONE_PARAGRAPH.replace("» ", "»\n- ")
        )));
        other.run("revise", json!({"page": BRIDGE}));
    };
    merge(&vault, &edits, &lists);
    assert_eq!(vault.status()["doubled"][0]["path"], BRIDGE);
    vault.compile(&[]);
    assert_eq!(
        counts(&vault, ["opened", "spans", "657", "675"]),
        [1, 1, 0, 1]
    );
}

#[test]
fn a_deleted_paragraph_stays_out_of_the_wiki_until_the_person_lets_it_in() {
    let vault = with_one_paragraph();
    let deletes = |vault: &Fixture| {
        let text = vault.text(BRIDGE);
        vault.replace(BRIDGE, body(&text).trim(), "");
    };
    merge(&vault, &deletes, &add_paint);
    assert_eq!(vault.status()["doubled"][0]["claims"], 3);
    vault.compile(&[]);
    assert_eq!(prose(&vault, BRIDGE), "The Bridge is painted red.");
    assert!(!vault.wiki().contains("opened in 2020"), "{}", vault.wiki());

    let text = vault.text(BRIDGE);
    let lines = text
        .split_inclusive('\n')
        .filter(|line| !line.contains(" removed "));
    vault.host.put(BRIDGE, String::from_iter(lines));
    vault.host.disk.borrow_mut().state.clear();
    assert_eq!(vault.compile(&[])["changed"], json!([]));
}

#[test]
fn a_deletion_holds_through_two_merges_and_a_rename() {
    let vault = with_one_paragraph();
    let deletes = |vault: &Fixture| delete(vault, BRIDGE, "The Bridge cost 657 million.");
    let (base, other) = (vault.host.files(), Fixture::new("", SUBJECTS));
    base.iter()
        .for_each(|(path, text)| other.host.put(path, text));
    deletes(&vault);
    add_paint(&other);
    vault.host.merge(&base, &other.host);
    let base = other.host.files();
    other.host.put("raw/C.md", "The Bridge has a toll.");
    other.model(writing(format!(
        "{ONE_PARAGRAPH} The Bridge is painted red.«painted» The Bridge has a toll.«toll»"
    )));
    other.compile(&[]);
    vault.host.merge(&base, &other.host);
    vault.rename(BRIDGE, "wiki/entities/Span.md");
    be_faithful(&vault);
    vault.compile(&[]);
    let text = prose(&vault, "wiki/entities/Span.md");
    let counts = ["opened", "painted", "toll", "657"].map(|word| text.matches(word).count());
    assert_eq!(counts, [1, 1, 1, 0], "{text}");
}

#[test]
fn without_the_history_both_versions_of_a_paragraph_are_kept_and_reported() {
    let vault = with_one_paragraph();
    let edits = |vault: &Fixture| vault.replace(BRIDGE, "657 million.[", "675 million.[");
    merge(&vault, &edits, &add_paint);
    let history = std::mem::take(&mut vault.host.disk.borrow_mut().merges);
    let warnings = vault.compile(&[])["warnings"].to_string();
    assert!(
        warnings.contains("two versions of a paragraph"),
        "{warnings}"
    );
    assert_eq!(counts(&vault, ["opened", "painted", "657", "675"]), [1; 4]);

    // A device that has the history finishes the work.
    vault.host.disk.borrow_mut().merges = history;
    vault.compile(&[]);
    assert_eq!(
        counts(&vault, ["opened", "painted", "657", "675"]),
        [1, 1, 0, 1]
    );
    check(&vault);
}

#[test]
fn where_git_stops_at_conflicts_the_persons_choice_stands() {
    let vault = with_one_paragraph();
    vault.host.remove("wiki/.gitattributes");
    let deletes = |vault: &Fixture| delete(vault, BRIDGE, "The Bridge cost 657 million.");
    merge(&vault, &deletes, &add_paint);
    let theirs = |file: &&catena_store::host::MergedFile| file.path == BRIDGE;
    let chosen = vault.host.disk.borrow().merges[0]
        .files
        .iter()
        .find(theirs)
        .unwrap()
        .theirs
        .clone();
    vault.host.put(BRIDGE, chosen);
    assert_eq!(vault.compile(&[])["changed"], json!([]));
}

#[test]
fn an_edit_and_a_deletion_follow_their_section_to_a_sub_page() {
    let vault = with_one_paragraph();
    vault.replace(
        BRIDGE,
        "\nThe Bridge opened",
        "\nMine.\n\n## Past\n\nThe Bridge opened",
    );
    let edits = |vault: &Fixture| {
        delete(vault, BRIDGE, "The Bridge opened in 2020.");
        vault.replace(BRIDGE, "657 million.[", "675 million.[");
    };
    let split = json!({"page": "Bridge", "heading": "Past", "name": "Past"});
    merge(&vault, &edits, &|other| {
        drop(other.run("split_page", split.clone()))
    });
    vault.compile(&[]);
    let part = prose(&vault, "wiki/entities/Past.md");
    assert_eq!(
        ["opened", "657", "675", "spans"].map(|word| part.matches(word).count()),
        [0, 0, 1, 1],
        "{part}"
    );
    assert_eq!(counts(&vault, ["opened", "657", "675", "spans"]), [0; 4]);
    check(&vault);
}

#[test]
fn a_merge_is_not_redone_on_the_page_that_took_its_page_in() {
    let vault = with_one_paragraph();
    let deletes = |vault: &Fixture| delete(vault, BRIDGE, "The Bridge cost 657 million.");
    merge(&vault, &deletes, &add_paint);
    vault.host.put(RIVER, "---\ntype: entity\n---\nMine.\n");
    vault.run("merge_pages", json!({"page": BRIDGE, "into": RIVER}));
    assert!(!vault.text(RIVER).contains("657"), "{}", vault.text(RIVER));
    assert_eq!(vault.compile(&[])["changed"], json!([]));
}

#[test]
fn an_edited_sentence_keeps_the_footnote_that_the_other_device_withdrew() {
    let vault = with_one_paragraph();
    add_paint(&vault);
    let edit = |vault: &Fixture| vault.replace(BRIDGE, "painted red.[", "painted pink.[");
    merge(&vault, &edit, &|other| drop(other.retract("raw/B.md")));
    vault.compile(&[]);
    assert!(!catena_page::is_interleaved(&vault.text(BRIDGE)));
    assert_eq!(vault.status()["corrections"][0]["page"], BRIDGE);
}
