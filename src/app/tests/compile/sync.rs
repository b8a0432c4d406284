//! Pages that lose a source's work to sync, to a late file, or to a rename in the middle of a compile.

use super::*;

const TOWER: &str = "The Bridge has a tower. The Bridge has a well.";

fn state_of(vault: &Fixture, path: &str) -> (String, String) {
    let status = vault.status();
    let source = status["sources"]
        .as_array()
        .unwrap()
        .iter()
        .find(|source| source["path"] == path)
        .unwrap();
    let text = |field: &str| source[field].as_str().unwrap_or_default().to_owned();
    (text("status"), text("detail"))
}

/// The status names the loss, and a plain compile mends it without planning again.
fn assert_mended(vault: &Fixture, page: &str) {
    assert_eq!(
        state_of(vault, "raw/C.md"),
        (
            "incomplete".into(),
            format!("Its work is missing from {page}.")
        )
    );
    vault.calls();
    vault.compile(&[]);
    assert!(vault.text(page).contains("has a tower"), "{}", vault.wiki());
    assert!(vault.calls().iter().all(|call| call.task != "plan"));
    assert!(
        statuses(&vault.status())
            .iter()
            .all(|status| *status == "compiled")
    );
    assert_eq!(vault.compile(&[])["changed"], json!([]));
    check(vault);
}

#[test]
fn work_that_another_devices_page_overwrote_is_written_again() {
    let (vault, other) = (compiled(), compiled());
    vault.host.put("raw/C.md", TOWER);
    vault.compile(&[]);
    other
        .host
        .put("raw/D.md", "The Bridge has a mine. The Bridge has a lake.");
    other.compile(&[]);
    for (path, text) in other
        .host
        .files()
        .into_iter()
        .filter(|(path, _)| !path.ends_with("index.md"))
    {
        vault.host.put(&path, text);
    }
    assert_mended(&vault, BRIDGE);
    assert!(vault.text(BRIDGE).contains("has a mine"));
}

#[test]
fn a_missing_page_is_reported_and_gets_what_it_missed_once_it_is_back_or_asked_for() {
    for comes_back in [true, false] {
        let vault = compiled();
        let page = vault.text(BRIDGE);
        vault.host.remove(BRIDGE);
        vault.host.put("raw/C.md", TOWER);
        vault.compile(&[]);
        vault.compile(&["raw/C.md"]);
        assert_eq!(
            (vault.host.get(BRIDGE), &vault.status()["missing_pages"]),
            (None, &json!([BRIDGE]))
        );
        vault.host.put(BRIDGE, if comes_back { &page } else { "" });
        assert_mended(&vault, BRIDGE);
        assert!(vault.text(BRIDGE).contains("657 million"));
    }
}

#[test]
fn deleted_or_unused_text_is_not_lost_work() {
    let vault = compiled();
    let page = vault.text(BRIDGE);
    let body = &page[page.find("\n---\n").unwrap() + 5..page.find("\n[^").unwrap()];
    vault.replace(BRIDGE, body, "Mine.\n");
    vault.host.put(RIVER, "All mine now.\n");
    assert_eq!(statuses(&vault.status()), ["compiled"; 2]);
    vault.compile(&[]);
    assert!(vault.calls().is_empty());
    assert!(vault.text(BRIDGE).contains("---\nMine.\n\n<!-- catena"));
    assert_eq!(vault.text(RIVER), "All mine now.\n");
}

#[test]
fn an_older_page_loses_the_words_that_its_source_has_since_dropped() {
    let vault = compiled();
    let old = [BRIDGE, "wiki/overview.md"].map(|path| (path, vault.text(path)));
    vault.host.put(
        "raw/B.md",
        "The River freezes in winter. The River is wide.",
    );
    vault.compile(&[]);
    for (path, text) in old {
        vault.host.put(path, text);
        vault.compile(&[]);
        assert!(!vault.wiki().contains("painted"), "{}", vault.wiki());
        assert_eq!(
            (statuses(&vault.status()), &vault.status()["stale"]),
            (vec!["compiled"; 2], &json!([]))
        );
    }
}

#[test]
fn a_page_that_is_renamed_during_a_compile_still_gets_the_source() {
    const MOVED: &str = "wiki/entities/Crossing.md";
    let vault = compiled();
    vault.host.put("raw/C.md", TOWER);
    let is_writing = || {
        vault
            .host
            .requests
            .borrow()
            .iter()
            .any(|call| call.task == "write")
    };
    vault
        .interrupt("compile", json!({}), &is_writing, &|| {
            vault.rename(BRIDGE, MOVED)
        })
        .unwrap();
    assert!(
        vault.text(MOVED).contains("has a tower") && vault.host.get(BRIDGE).is_none(),
        "{}",
        vault.wiki()
    );
    assert_eq!(
        (statuses(&vault.status()), &vault.status()["missing_pages"]),
        (vec!["compiled"; 3], &json!([]))
    );
}

#[test]
fn what_a_merge_doubled_is_named_and_then_said_once() {
    let (vault, other) = (compiled(), compiled());
    let base = vault.text(BRIDGE);
    for (device, path, text, rating) in [
        (&vault, "raw/C.md", TOWER, 4),
        (
            &other,
            "raw/D.md",
            "The Bridge has a mine. The Bridge has a lake.",
            5,
        ),
    ] {
        device.host.put(path, text);
        device.compile(&[]);
        device.replace(BRIDGE, "created:", &format!("rating: {rating}\ncreated:"));
    }
    // Both devices' lines stay, as they do where both rewrote a paragraph.
    let ours = vault.text(BRIDGE);
    let line = ours
        .lines()
        .find(|line| line.contains("657 million.[^"))
        .unwrap();
    let merged = crate::testing::union_merge(
        &base,
        &ours.replace(line, &format!("{line}\n{line}")),
        &other.text(BRIDGE),
    );
    for (path, text) in other
        .host
        .files()
        .into_iter()
        .filter(|(path, _)| vault.host.get(path).is_none())
    {
        vault.host.put(&path, text);
    }
    vault.host.put(BRIDGE, merged);
    let doubled = &vault.status()["doubled"][0];
    assert!(
        doubled["path"] == BRIDGE && doubled["claims"].as_u64() > Some(0),
        "{doubled}\n{}",
        vault.text(BRIDGE)
    );

    vault.compile(&[]);
    let page = vault.text(BRIDGE);
    for fact in ["657 million.[^", "has a well.[^", "has a lake.[^"] {
        assert_eq!(page.matches(fact).count(), 1, "{fact}\n{page}");
    }
    assert_eq!(
        vault.status()["doubled"],
        json!([{"path": BRIDGE, "claims": 0, "properties": ["rating"]}])
    );
}

#[test]
fn a_page_that_got_its_text_from_another_page_is_filled_again_when_asked_for() {
    for is_split in [true, false] {
        let (vault, child) = (compiled(), "wiki/entities/Bridge storms.md");
        if is_split {
            vault.run(
                "split_page",
                json!({"page": "Bridge", "heading": "Facts", "name": "Bridge storms"}),
            );
        } else {
            vault.model(writing(
                "The Bridge opened in 2020.«opened» The Bridge cost 657 million.«657» The Bridge spans the River.«spans» \
                The Bridge is painted red.«painted»\n\n=== Bridge storms\nParent: Bridge\n\nThe Bridge sways in storms.«sways»",
            ));
            vault.run("revise", json!({"page": "Bridge"}));
        }
        assert_eq!(statuses(&vault.status()), ["compiled"; 2]);
        vault.host.put(child, "");
        assert_eq!(state_of(&vault, "raw/B.md").0, "incomplete");
        be_faithful(&vault);
        vault.compile(&[]);
        assert!(vault.text(child).contains("sways"));
    }
}

#[test]
fn a_deleted_page_is_not_taken_for_the_one_that_was_split_off_it() {
    let vault = compiled();
    vault.run("split_page", json!({"page": "Bridge", "heading": "Facts"}));
    vault.host.remove(BRIDGE);
    assert_eq!(vault.status()["missing_pages"], json!([BRIDGE]));
}

#[test]
fn two_pages_that_a_person_merges_are_no_merge_of_two_devices() {
    let vault = compiled();
    vault.run("merge_pages", json!({"page": "River", "into": "Bridge"}));
    assert_eq!(
        (&vault.status()["doubled"], &vault.compile(&[])["changed"]),
        (&json!([]), &json!([]))
    );
}

/// Each of two devices compiles a source and words the bridge's page its own way, and git keeps both.
fn merged_rewrites(ours: &str, theirs: &str) -> Fixture {
    let source =
        "=== raw/A.md\nThe Bridge opened in 2020 and cost 657 million. The Bridge spans the River.";
    let [vault, other] = [(); 2].map(|()| Fixture::new(source, &["Bridge"]));
    vault.compile(&[]);
    other.compile(&[]);
    let base = vault.host.files();
    for (device, path, text, page) in [
        (&vault, "raw/C.md", "The Bridge has a tower.", ours),
        (&other, "raw/D.md", "The Bridge has a mine.", theirs),
    ] {
        device.host.put(path, text);
        device.model(writing(page.to_owned()));
        device.compile(&[]);
    }
    vault.host.merge(&base, &other.host);
    vault.host.forget_last_merge();
    assert_eq!(vault.status()["doubled"][0]["path"], BRIDGE);
    vault.calls();
    vault
}

#[test]
fn two_wordings_of_a_fact_become_one_and_two_facts_of_a_quote_both_stay() {
    let vault = merged_rewrites(
        "The Bridge opened in 2020.«2020» The Bridge spans the River.«spans» The Bridge cost 657 million.«657» The Bridge has a tower.«tower»",
        "The Bridge has a mine.«mine» The Bridge spans the whole River.«spans» In 2020 the Bridge opened.«2020» The Bridge did cost 657 million.«657»",
    );
    vault.compile(&[]);
    let page = prose(&vault, BRIDGE);
    for fact in ["2020", "657", "spans", "tower", "mine"] {
        assert_eq!(page.matches(fact).count(), 1, "{fact}: {page}");
    }
    assert!(vault.calls().is_empty() && vault.status()["doubled"] == json!([]));
}

#[test]
fn the_writer_joins_sentences_that_each_device_wove_its_own_fact_into() {
    let first = "The Bridge opened in 2020 and cost 657 million.«2020» The Bridge spans the River";
    let vault = merged_rewrites(
        &format!("{first} and has a tower.«spans»«tower»"),
        &format!("{first} and has a mine.«spans»«mine»"),
    );
    vault.model(writing(format!(
        "{first}, and has a tower and a mine.«spans»«tower»«mine»"
    )));
    vault.compile(&[]);
    assert_eq!(
        prose(&vault, BRIDGE).matches("spans").count(),
        1,
        "{}",
        vault.text(BRIDGE)
    );
    assert_eq!(
        (tasks(&vault), &vault.compile(&[])["changed"]),
        (vec!["write".into()], &json!([]))
    );
}

#[test]
fn a_conflicts_copy_is_named_and_loses_a_retracted_sources_claims_but_no_edit() {
    const COPY: &str = "wiki/entities/Bridge (conflicted copy 2026-03-09).md";
    let vault = compiled();
    vault.host.put(
        COPY,
        vault
            .text(BRIDGE)
            .replacen("\n\n[^", "\n\nI crossed it.\n\n[^", 1),
    );
    assert_eq!(vault.status()["conflicted_copies"], json!([COPY]));
    vault.retract("raw/A.md");
    let copy = vault.text(COPY);
    assert!(
        copy.contains("I crossed it.") && copy.contains("sways"),
        "{copy}"
    );
    assert!(!copy.contains("657") && !copy.contains("opened"), "{copy}");
}
