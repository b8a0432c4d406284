//! Which file is a source, and so what may reach a model.

use super::*;
use crate::testing::{CacheMode, MemoryHost};

const TOWN: &str = "The Bridge is a den of thieves. The Bridge has a harbour.";
const PRIVATE: &str = "The River is my PRIVATE diary. The River has secrets.";

fn sent(vault: &Fixture) -> String {
    vault.calls().into_iter().map(|call| call.prompt).collect()
}

fn states(vault: &Fixture) -> Vec<String> {
    let status = vault.status();
    let line = |source: &Value| format!("{} {}", source["status"], source["path"]).replace('"', "");
    status["sources"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

/// Renames a source as Obsidian does, which shortens every link to it.
fn rename_in_obsidian(vault: &Fixture, from: &str, to: &str) {
    vault.rename(from, to);
    let name = catena_notes::vault::title(to);
    for (path, mut text) in vault.host.files() {
        for end in ["]", "#", "|"] {
            text = text.replace(
                &format!("[[{}{end}", from.trim_end_matches(".md")),
                &format!("[[{name}{end}"),
            );
        }
        vault.host.put(&path, text);
    }
}

fn with_source(path: &str) -> Fixture {
    let vault = Fixture::new(&format!("=== {path}\n{TOWN}"), SUBJECTS);
    vault.compile(&[path]);
    vault.calls();
    vault
}

#[test]
fn no_other_note_stands_in_for_a_deleted_source() {
    for (source, other) in [
        ("Notes.md", "diary/Notes.md"),
        ("Notes.md", "notes.md"),
        ("raw/Notes.md", "old/raw/Notes.md"),
    ] {
        let vault = with_source(source);
        vault.host.put(other, PRIVATE);
        vault.host.remove(source);
        assert_eq!(states(&vault), [format!("missing {source}")]);
        assert_eq!(vault.compile(&[])["changed"], json!([]));
        assert_eq!(sent(&vault), "");
        vault.retract(source);
        assert!(!vault.wiki().contains("thieves") && !sent(&vault).contains("PRIVATE"));
    }
}

#[test]
fn a_deleted_source_is_not_taken_for_the_page_with_its_name() {
    let vault = with_source("Bridge.md");
    vault.host.remove("Bridge.md");
    assert_eq!(states(&vault), ["missing Bridge.md"]);
    assert_eq!(statuses(&vault.retract("Bridge.md")), ["retracted"]);
    assert!(!vault.wiki().contains("thieves"), "{}", vault.wiki());
}

#[test]
fn a_new_note_does_not_capture_a_shortened_link() {
    for compiles_between in [true, false] {
        let vault = with_source("raw/A.md");
        rename_in_obsidian(&vault, "raw/A.md", "raw/Budget.md");
        if compiles_between {
            assert_eq!(statuses(&vault.compile(&[])), ["renamed"]);
        }
        vault.host.put("Budget.md", PRIVATE);
        vault.compile(&[]);
        assert_eq!(
            (sent(&vault), states(&vault)),
            (String::new(), vec!["compiled raw/Budget.md".into()])
        );
        assert!(
            vault.text(BRIDGE).contains("[[raw/Budget|Budget]]"),
            "{}",
            vault.wiki()
        );
        check(&vault);
    }
}

#[test]
fn a_source_that_obsidian_renamed_may_be_edited_too() {
    let vault = with_source("raw/A.md");
    rename_in_obsidian(&vault, "raw/A.md", "raw/B.md");
    vault.replace("raw/B.md", "thieves", "poets");
    assert_eq!(statuses(&vault.compile(&[])), ["compiled"]);
    assert!(!vault.wiki().contains("thieves") && vault.text(BRIDGE).contains("poets"));
    assert_eq!(states(&vault), ["compiled raw/B.md"]);

    // Outside the source folder, that takes the person's word.
    rename_in_obsidian(&vault, "raw/B.md", "diary/C.md");
    vault.replace("diary/C.md", "poets", "PRIVATE poets");
    vault.calls();
    vault.compile(&[]);
    assert_eq!(
        (sent(&vault), states(&vault)),
        (String::new(), vec!["missing raw/B.md".into()])
    );
    vault.compile(&["diary/C.md"]);
    assert_eq!(states(&vault), ["compiled diary/C.md"]);
    check(&vault);
}

#[test]
fn a_move_out_of_the_source_folder_only_relinks_and_new_text_there_waits() {
    for (to, named) in [
        ("archive/A.md", &[][..]),
        ("archive/Other name.md", &[]),
        ("archive/A.md", &["archive/A.md"]),
    ] {
        let vault = with_source("raw/A.md");
        vault.rename("raw/A.md", to);
        assert_eq!(states(&vault), [format!("renamed {to}")]);
        let report = vault.compile(named);
        assert_eq!(
            (statuses(&report), &report["warnings"]),
            (vec!["renamed"], &json!([]))
        );
        check(&vault);

        vault.host.put(to, format!("{TOWN} {PRIVATE}"));
        assert_eq!(states(&vault), [format!("held {to}")]);
        assert_eq!(statuses(&vault.compile(&[])), ["held"]);
        assert_eq!(sent(&vault), "");
        vault.compile(&[to]);
        assert!(sent(&vault).contains("PRIVATE"));
        vault.replace(to, "secrets", "eels");
        assert_eq!(statuses(&vault.compile(&[])), ["compiled"]);
    }
}

#[test]
fn a_new_note_at_the_path_that_a_source_left_is_no_source() {
    let vault = with_source("Notes.md");
    vault.rename("Notes.md", "archive/Notes.md");
    vault.host.put("Notes.md", PRIVATE);
    assert_eq!(states(&vault), ["renamed archive/Notes.md"]);
    vault.compile(&[]);
    assert_eq!(
        (sent(&vault), states(&vault)),
        (String::new(), vec!["compiled archive/Notes.md".into()])
    );
    check(&vault);
}

#[test]
fn a_backup_does_not_take_the_place_of_an_edited_source() {
    let vault = compiled();
    vault.host.put("backup/B.md", vault.text("raw/B.md"));
    vault.replace("raw/B.md", "red", "blue");
    assert_eq!(statuses(&vault.compile(&[])), ["compiled"]);
    assert!(!vault.wiki().contains("painted red") && !vault.wiki().contains("backup"));
}

#[test]
fn two_sources_swap_their_names_at_no_cost() {
    for named in [&[][..], &["raw/A.md"]] {
        let vault = compiled();
        for (from, to) in [
            ("raw/A.md", "t.md"),
            ("raw/B.md", "raw/A.md"),
            ("t.md", "raw/B.md"),
        ] {
            vault.rename(from, to);
        }
        assert_eq!(statuses(&vault.compile(named)), ["renamed"; 2]);
        assert_eq!(
            (sent(&vault), &vault.status()["stale"]),
            (String::new(), &json!([]))
        );
        vault.retract("raw/A.md");
        assert!(
            vault.wiki().contains("657") && !vault.wiki().contains("painted"),
            "{}",
            vault.wiki()
        );
        check(&vault);
    }
}

#[test]
fn retracting_a_file_right_after_a_swap_takes_out_the_words_that_it_has_now() {
    let vault = compiled();
    let [one, other] = ["raw/A.md", "raw/B.md"].map(|path| vault.text(path));
    vault.host.put("raw/A.md", other);
    vault.host.put("raw/B.md", one);
    vault.retract("raw/A.md");
    let wiki = vault.wiki();
    assert!(wiki.contains("657") && !wiki.contains("painted"), "{wiki}");
    check(&vault);
}

#[test]
fn files_that_differ_only_in_case_or_in_encoded_accents_are_two_sources() {
    for (one, other) in [
        ("raw/a.md", "raw/A.md"),
        ("raw/caf\u{e9}.md", "raw/cafe\u{301}.md"),
    ] {
        for (goes, stays) in [(one, RIVER), (other, BRIDGE)] {
            let vault = Fixture::new(
                &format!("=== {one}\n{TOWN}\n=== {other}\nThe River is cold. The River is deep."),
                SUBJECTS,
            );
            assert_eq!(statuses(&vault.compile(&[])), ["compiled"; 2]);
            assert_eq!(vault.status()["stale"], json!([]));
            vault.retract(goes);
            let pages: Vec<String> = vault
                .host
                .files()
                .into_keys()
                .filter(|path| path.contains("entities/"))
                .collect();
            assert_eq!(pages, [stays], "{}", vault.wiki());
        }
    }
}

#[test]
fn upgrading_the_drafts_sends_nothing_else() {
    let vault = two_sources();
    vault.configure(json!({"model": {"provider": "builtin"}}));
    vault.compile(&["raw/A.md"]);
    vault.configure(json!({}));
    assert_eq!(
        vault.run("estimate", json!({"upgrade": true}))["sources"],
        json!(["raw/A.md"])
    );
    vault.run("compile", json!({"upgrade": true}));
    assert_eq!(states(&vault), ["compiled raw/A.md", "new raw/B.md"]);
    assert!(!sent(&vault).contains("painted"));
}

#[test]
fn a_retracted_text_is_held_in_any_file_until_its_page_is_deleted() {
    let vault = with_source("raw/A.md");
    vault.retract("raw/A.md");
    vault
        .host
        .put("raw/Again.md", format!("{TOWN} Subscribe to our letter."));
    vault.host.put(
        "raw/Mixed.md",
        "The Bridge is a den of thieves. The River is cold. The River is deep.",
    );
    assert_eq!(
        states(&vault),
        [
            "retracted raw/A.md",
            "held raw/Again.md",
            "new raw/Mixed.md"
        ]
    );
    let report = vault.compile(&[]);
    assert_eq!(statuses(&report), ["held", "compiled"]);
    for source in report["sources"].as_array().unwrap() {
        assert!(
            source["warnings"]
                .to_string()
                .contains("raw/A.md, which is retracted"),
            "{report}"
        );
    }
    vault.compile(&["raw/Again.md"]);
    assert!(!(sent(&vault) + &vault.wiki()).contains("thieves"));
    assert_eq!(vault.compile(&[])["changed"], json!([]));

    vault.host.remove("raw/A.md");
    vault.host.remove("wiki/sources/A (source).md");
    vault.compile(&[]);
    assert!(vault.text(BRIDGE).contains("thieves"));
}

#[test]
fn another_text_at_a_retracted_path_is_a_new_source() {
    let vault = with_source("raw/A.md");
    vault.retract("raw/A.md");
    vault
        .host
        .put("raw/A.md", format!("{TOWN} The Bridge is long."));
    assert_eq!(states(&vault), ["retracted raw/A.md"]);
    vault
        .host
        .put("raw/A.md", "The River is cold. The River is deep.");
    assert_eq!(states(&vault), ["new raw/A.md"]);
    assert_eq!(statuses(&vault.compile(&[])), ["compiled"]);
    assert_eq!(
        (states(&vault), &vault.compile(&[])["changed"]),
        (vec!["compiled raw/A.md".into()], &json!([]))
    );
    vault.host.put("raw/B.md", TOWN);
    assert_eq!(statuses(&vault.compile(&[])), ["held"]);
    assert!(vault.text(RIVER).contains("is cold") && !vault.wiki().contains("thieves"));
    check(&vault);
}

#[test]
fn a_deleted_page_stays_deleted_when_its_source_is_retracted() {
    let vault = with_source("raw/A.md");
    vault.host.remove(BRIDGE);
    vault.retract("raw/A.md");
    vault
        .host
        .put("raw/B.md", "The Bridge is red. The Bridge is long.");
    vault.compile(&[]);
    assert_eq!(vault.host.get(BRIDGE), None);
}

#[test]
fn a_retraction_leaves_nothing_in_reports_or_caches() {
    let vault = compiled();
    vault.host.caches.mode.set(CacheMode::Present);
    vault.host.put(
        "raw/Bad.eml",
        "Subject: Gossip\n\nThe Ferry is run by a well known fraudster from the coast. The Ferry stole the fund.\n",
    );
    vault.model(|request| says(faithful(request, &["Ferry"])));
    vault.run("compile", json!({"dry_run": true}));
    vault.configure(json!({"model": {"provider": "compatible", "name": "scripted", "base_url": "http://other.invalid"}}));
    vault.compile(&[]);
    vault.configure(json!({"model": {"provider": "builtin"}}));
    vault.run("graph_report", json!({}));
    vault.run("evaluate", json!({"count": 10}));
    let reports = || {
        vault
            .host
            .files()
            .into_iter()
            .filter(|(_, text)| text.contains("catena-generated"))
    };
    assert_eq!(
        reports().filter(|(_, text)| text.contains("Ferry")).count(),
        2
    );
    vault
        .host
        .disk
        .borrow_mut()
        .state
        .insert("replies/0.json".into(), b"fraudster".into());

    vault.retract("raw/Bad.eml");
    assert!(
        !vault.wiki().contains("fraudster") && !vault.wiki().contains("stole"),
        "{}",
        vault.wiki()
    );
    assert_eq!(vault.host.get("wiki/entities/Ferry.md"), None);
    assert_eq!(
        reports()
            .filter(|(_, text)| text.contains("were taken out") && !text.contains("Ferry"))
            .count(),
        2
    );
    assert_eq!(stores_with(&vault, "fraudster"), ["index"]);
    // Search finds the person's own file for as long as they keep it.
    vault.host.remove("raw/Bad.eml");
    vault.status();
    assert_eq!(stores_with(&vault, "fraudster"), [""; 0]);
}

#[test]
fn a_retraction_takes_a_pages_earlier_words_out_of_the_search_cache() {
    let vault = compiled();
    vault.host.caches.mode.set(CacheMode::Present);
    vault
        .host
        .put("raw/Bad.md", "The Bridge is run by a fraudster.");
    vault.compile(&[]);
    vault.host.remove("raw/Bad.md");
    vault.status();
    assert_eq!(stores_with(&vault, "fraudster"), ["index"]);

    // One session, in which so small a change would not be saved otherwise.
    let restarted = Fixture::on(MemoryHost::default());
    restarted.host.disk.replace(vault.host.disk.take());
    restarted.retract("raw/Bad.md");
    assert_eq!(stores_with(&restarted, "fraudster"), [""; 0]);
}

/// The folders of the plugin's state that hold a word, but for the undo history.
fn stores_with(vault: &Fixture, word: &str) -> Vec<String> {
    let state = &vault.host.disk.borrow().state;
    let holding = state
        .iter()
        .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(word));
    let mut folders =
        Vec::from_iter(holding.map(|(name, _)| name.split('/').next().unwrap().to_owned()));
    folders.dedup();
    folders.retain(|folder| folder != "reversals");
    folders
}

#[test]
fn no_page_command_sends_the_new_text_of_a_source_that_waits() {
    let vault = with_source("raw/A.md");
    vault.rename("raw/A.md", "diary/A.md");
    vault.compile(&[]);
    vault.host.put(
        "diary/A.md",
        format!("---\ntitle: PRIVATE\n---\n{TOWN} {PRIVATE}"),
    );
    vault.host.put(
        "wiki/entities/Eels.md",
        "The River has secrets. See [[diary/A]].",
    );
    for (operation, request) in [
        ("create_page", json!({"name": "River"})),
        ("rebuild_page", json!({"page": "Eels"})),
        (
            "revise",
            json!({"page": "Bridge", "instruction": "Tell of the secrets."}),
        ),
        ("lint", json!({"deep": true})),
    ] {
        let _ = vault.call(operation, request);
        assert!(!sent(&vault).contains("PRIVATE"), "{operation}");
    }
}
