//! Files that were moved outside Obsidian, so that no link followed them.

use super::*;

const MOVED: &str = "wiki/entities/Crossing.md";

#[test]
fn a_moved_page_keeps_growing() {
    let vault = compiled();
    vault.rename(BRIDGE, MOVED);
    for (path, fact) in [("raw/C.md", "has a toll"), ("raw/D.md", "carries trains")] {
        vault
            .host
            .put(path, format!("The Bridge {fact}. The Bridge is long."));
        vault.compile(&[]);
        assert!(
            vault.text(MOVED).contains(fact) && vault.host.get(BRIDGE).is_none(),
            "{}",
            vault.wiki()
        );
    }
    assert!(
        vault
            .text("wiki/sources/A (source).md")
            .contains("- [[wiki/entities/Crossing|")
    );
}

#[test]
fn a_page_that_moved_and_lost_a_sources_work_is_mended_by_one_compile() {
    let vault = compiled();
    let old = vault.text(BRIDGE);
    vault.host.put("raw/C.md", "The Bridge has a toll.");
    vault.compile(&[]);
    vault.host.remove(BRIDGE);
    vault.host.put(MOVED, old);
    vault.compile(&[]);
    assert!(vault.text(MOVED).contains("has a toll"), "{}", vault.wiki());
}

#[test]
fn splitting_a_page_that_has_just_moved_leaves_no_work_missing() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.compile(&["raw/B.md"]);
    vault.rename(BRIDGE, MOVED);
    let request = json!({"page": MOVED, "heading": "Facts", "name": "Looks"});
    vault.run("split_page", request);
    assert_eq!(vault.compile(&[])["changed"], json!([]));
    assert_eq!(statuses(&vault.status()), ["compiled"; 2]);
}

#[test]
fn a_deleted_page_is_named_in_a_warning_and_not_taken_for_one_that_shares_its_passages() {
    let vault = compiled();
    let bridge = vault.text(BRIDGE);
    vault.host.remove(RIVER);
    vault
        .host
        .put("raw/C.md", "The River is brown. The River is slow.");
    let report = vault.compile(&[]);
    assert!(
        report["sources"][0]["warnings"][0]
            .as_str()
            .unwrap()
            .contains("about River were not written"),
        "{report}"
    );
    assert_eq!((vault.host.get(RIVER), vault.text(BRIDGE)), (None, bridge));
}

#[test]
fn a_source_that_made_way_for_another_keeps_its_claims() {
    for (moved, named) in [
        ("raw/B-2022.md", &[][..]),
        ("raw/Old.md", &[]),
        ("raw/Old.md", &["raw/B.md"]),
    ] {
        let vault = compiled();
        vault.rename("raw/B.md", moved);
        vault.host.put("raw/B.md", "The Bridge has a toll.");
        let before = vault.status();
        let listed = before["sources"]
            .as_array()
            .unwrap()
            .iter()
            .find(|source| source["path"] == moved)
            .unwrap();
        assert_eq!(
            [&listed["status"], &listed["detail"]],
            ["renamed", "It used to be raw/B.md."]
        );
        let report = vault.compile(named);
        assert!(statuses(&report).contains(&"renamed"), "{report}");
        assert_eq!(statuses(&vault.status()), ["compiled"; 3]);
        assert_eq!(
            vault
                .calls()
                .iter()
                .filter(|call| call.task == "plan")
                .count(),
            1
        );
        assert!(
            vault.text(BRIDGE).contains("sways in storms.[^")
                && vault.text(BRIDGE).contains("toll")
        );
        assert_eq!(vault.status()["stale"], json!([]));
        check(&vault);
    }
}

#[test]
fn sources_that_moved_up_in_a_chain_are_renamed_and_none_is_missing() {
    let vault = compiled();
    vault.host.put("raw/C.md", "The Bridge has a toll.");
    vault.compile(&[]);
    vault.calls();
    for (from, to) in [
        ("raw/A.md", "raw/Old.md"),
        ("raw/B.md", "raw/A.md"),
        ("raw/C.md", "raw/B.md"),
    ] {
        vault.rename(from, to);
    }
    let status = vault.status();
    let details: Vec<&Value> = status["sources"]
        .as_array()
        .unwrap()
        .iter()
        .map(|source| &source["detail"])
        .collect();
    assert_eq!(
        details,
        [
            "It used to be raw/B.md.",
            "It used to be raw/C.md.",
            "It used to be raw/A.md."
        ]
    );
    assert_eq!(statuses(&status), ["renamed"; 3]);
    assert_eq!(statuses(&vault.compile(&[])), ["renamed"; 3]);
    assert!(vault.calls().is_empty());
    check(&vault);
}

#[test]
fn a_moved_page_with_a_persons_aliases_keeps_growing_too() {
    let vault = compiled();
    vault.replace(BRIDGE, "created:", "aliases: [ Span ]\ncreated:");
    vault.rename(BRIDGE, MOVED);
    vault
        .host
        .put("raw/C.md", "The Bridge has a toll. The Bridge is long.");
    vault.compile(&[]);
    let page = vault.text(MOVED);
    assert!(
        page.contains("has a toll") && page.contains("aliases: [ Span ]\n"),
        "{page}"
    );
}
