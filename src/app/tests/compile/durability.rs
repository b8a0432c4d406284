//! Undo, failed writes, and two programs at once.

use std::collections::BTreeMap;

use catena_notes::error::ErrorCode;
use futures_util::future::join;

use super::*;
use crate::testing::{MemoryHost, block_on};

/// Another core on the same files.
fn beside(vault: &Fixture, name: &str) -> Fixture {
    let other = Fixture::on(MemoryHost {
        disk: vault.host.disk.clone(),
        name: name.into(),
        ..MemoryHost::default()
    });
    other.model(|request| says(faithful(request, SUBJECTS)));
    other
}

fn without_log(vault: &Fixture) -> BTreeMap<String, String> {
    vault
        .host
        .files()
        .into_iter()
        .filter(|(path, _)| path != "wiki/log.md")
        .collect()
}

#[test]
fn undo_goes_back_step_by_step_and_logs_it() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    let first = without_log(&vault);
    vault.compile(&[]);
    let second = without_log(&vault);
    vault.retract("raw/A.md");
    for (state, title) in [(second, "Retract A"), (first, "Compile B")] {
        assert_eq!(vault.call("undo", json!({})).unwrap()["undone"], title);
        assert_eq!(without_log(&vault), state);
    }
    vault.call("undo", json!({})).unwrap();
    assert_eq!(
        (
            statuses(&vault.status()),
            vault.text("wiki/log.md").matches("] undo | ").count()
        ),
        (vec!["new", "new"], 3)
    );
    assert_eq!(
        vault.call("undo", json!({})).unwrap_err().code,
        ErrorCode::NotFound
    );
}

#[test]
fn undoing_what_set_the_wiki_up_leaves_only_the_log_and_a_schema_that_was_edited() {
    for (operation, edits_schema) in [("init", false), ("compile", false), ("compile", true)] {
        let vault = two_sources();
        let before = without_log(&vault);
        vault.call(operation, json!({})).unwrap();
        if edits_schema {
            vault.replace("wiki/schema.md", "English", "Norsk");
        }
        vault.call("undo", json!({})).unwrap();
        assert_eq!(without_log(&vault) == before, !edits_schema);
        vault.compile(&[]);
        assert!(
            vault.text("wiki/overview.md").contains("[^")
                && vault.text("wiki/schema.md").contains("Norsk") == edits_schema
        );
    }
}

#[test]
fn undo_refuses_to_overwrite_a_later_edit() {
    let vault = compiled();
    vault.replace(RIVER, "---\nThe", "---\nMine.\n\nThe");
    let before = vault.wiki();
    let error = vault.call("undo", json!({})).unwrap_err();
    assert!(
        error.code == ErrorCode::Conflict
            && error.message.contains(RIVER)
            && vault.wiki() == before,
        "{error}"
    );
}

#[test]
fn an_earlier_operation_can_be_undone_where_later_ones_changed_other_pages() {
    let vault = Fixture::new(
        "=== raw/A.md\nThe River is cold. The River is deep.\n=== raw/B.md\nThe Bridge spans the River. The Bridge is red.",
        &["River"],
    );
    vault.compile(&["raw/A.md"]);
    vault.model(|request| says(faithful(request, &["Bridge"])));
    vault.compile(&["raw/B.md"]);
    vault.call("undo", json!({"id": "1"})).unwrap();
    assert!(!vault.wiki().contains("cold") && vault.text(BRIDGE).contains("spans the River.["));
    check(&vault);
}

#[test]
fn whichever_write_fails_the_next_start_has_the_old_state_or_the_new() {
    let operations = [
        (&[][..], "compile", json!({"paths": ["raw/A.md"]})),
        (&["raw/A.md"][..], "compile", json!({"paths": ["raw/B.md"]})),
        (&["raw/A.md"][..], "retract", json!({"paths": ["raw/A.md"]})),
        (&["raw/A.md", "raw/B.md"][..], "undo", json!({})),
    ];
    for (compiled, operation, request) in operations {
        let prepared = || {
            let vault = two_sources();
            compiled
                .iter()
                .for_each(|path| drop(vault.compile(&[path])));
            vault.host.writes.set(0);
            vault
        };
        let state = |vault: &Fixture| {
            let history = vault.call("history", json!({})).unwrap();
            (
                vault.host.files(),
                history
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|entry| entry["undone"].clone())
                    .collect::<Vec<_>>(),
            )
        };
        let whole = prepared();
        let old = state(&whole);
        whole.call(operation, request.clone()).unwrap();
        let new = state(&whole);
        for (failing, tears) in
            (0..whole.host.writes.get()).flat_map(|failing| [(failing, false), (failing, true)])
        {
            let vault = prepared();
            vault.host.fail_from.set(Some(failing));
            vault.host.tears.set(tears);
            let succeeded = vault
                .call(operation, request.clone())
                .is_ok_and(|report| report["error"].is_null());
            vault
                .host
                .disk
                .borrow_mut()
                .dead_holders
                .push("host-".into());

            // The disk is still full at the first start, and has room at the second.
            let first = beside(&vault, "first");
            first.host.fail_from.set(Some(2));
            first.host.tears.set(tears);
            let _ = first.call("recover", json!({}));
            vault
                .host
                .disk
                .borrow_mut()
                .dead_holders
                .push("host-first".into());
            let second = beside(&vault, "second");
            second.call("recover", json!({})).unwrap();
            assert_eq!(
                &state(&second),
                if succeeded { &new } else { &old },
                "{operation} failing at write {failing}"
            );
        }
    }
}

#[test]
fn an_edit_made_after_a_crash_outlives_the_recovery() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    let is_written = || vault.text(BRIDGE).contains("sways");
    let crash = || vault.host.fail_from.set(Some(vault.host.writes.get()));
    vault
        .interrupt(
            "compile",
            json!({"paths": ["raw/B.md"]}),
            &is_written,
            &crash,
        )
        .unwrap();
    vault.replace(
        BRIDGE,
        "The Bridge sways in storms.[",
        "Mine.\n\nThe Bridge sways in storms.[",
    );
    vault.host.fail_from.set(None);
    assert_eq!(statuses(&vault.compile(&["raw/B.md"])), ["compiled"]);
    assert!(
        vault.text(BRIDGE).contains("Mine.")
            && vault.text(BRIDGE).matches("sways in storms.[").count() == 1
    );
}

#[test]
fn two_programs_at_once_never_interleave() {
    for (paths, head_start) in [["raw/A.md", "raw/B.md"], ["raw/A.md", "raw/A.md"]]
        .into_iter()
        .flat_map(|paths| (0..30).map(move |turns| (paths, turns)))
    {
        let plugin = two_sources();
        let terminal = beside(&plugin, "terminal");
        let later = async {
            catena_store::host::Host::sleep(&terminal.host, head_start).await;
            terminal
                .start("compile", json!({"paths": [paths[1]]}))
                .await
        };
        let (one, other) = block_on(join(
            plugin.start("compile", json!({"paths": [paths[0]]})),
            later,
        ));
        assert!(one.unwrap()["error"].is_null() && other.unwrap()["error"].is_null());
        let page = plugin.text(BRIDGE);
        assert_eq!(
            (
                page.matches("657 million.[").count(),
                page.contains("sways")
            ),
            (1, paths[0] != paths[1]),
            "{page}"
        );
        assert_eq!(
            plugin.text("wiki/log.md").matches("] ingest | ").count(),
            if paths[0] == paths[1] { 1 } else { 2 }
        );
        check(&plugin);
    }
}

#[test]
fn a_live_holder_keeps_the_lock_and_a_dead_one_loses_it_at_once() {
    let vault = two_sources();
    vault
        .host
        .disk
        .borrow_mut()
        .state
        .insert("locks/other".into(), b"1773057600000".into());
    assert!(vault.compile(&["raw/A.md"])["error"]["code"] == "busy" && vault.wiki().is_empty());
    assert!(vault.calls().is_empty());
    vault
        .host
        .disk
        .borrow_mut()
        .dead_holders
        .push("other".into());
    vault.compile(&["raw/A.md"]);
    assert!(vault.text(BRIDGE).contains("657"));
}

#[test]
fn a_page_whose_end_a_person_cuts_off_during_a_commit_is_not_taken_for_a_torn_one() {
    let vault = Fixture::with("=== a/Tea.md\n=== Cup.md\n[[old/Tea]]\n\nMy last line.");
    let is_writing = || vault.host.disk.borrow().state.contains_key("journal.json");
    let cut = || vault.replace("Cup.md", "\nMy last line.\n", "");
    assert!(
        vault
            .interrupt("lint", json!({"fix": true}), &is_writing, &cut)
            .is_err()
    );
    assert_eq!(vault.text("Cup.md"), "[[old/Tea]]\n");
}
