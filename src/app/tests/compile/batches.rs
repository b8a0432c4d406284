//! Many sources at once: the queue, the cap, topics and the index.

use catena_notes::error::{Error, ErrorCode};
use catena_store::model::tokens;
use catena_store::wiki::index::{TOKEN_BUDGET, is_index};

use super::*;

fn many(count: usize) -> Fixture {
    let source = |number| {
        format!(
            "=== raw/S{number}.md\nThe Bridge has pier {number}. The Bridge has lamp {number}.\n"
        )
    };
    Fixture::new(&(1..=count).map(source).collect::<String>(), SUBJECTS)
}

#[test]
fn concurrent_calls_neither_duplicate_nor_overwrite_a_page() {
    let vault = many(7);
    vault.host.put("raw/S1 again.md", vault.text("raw/S1.md"));
    vault.configure(json!({"concurrency": 4}));
    let report = vault.compile(&[]);
    assert_eq!(
        statuses(&report)
            .iter()
            .filter(|status| **status == "compiled")
            .count(),
        7
    );
    assert_eq!(vault.status()["pages"], 1);
    assert!((1..=7).all(|number| vault.text(BRIDGE).contains(&format!("lamp {number}.”"))));
    assert_eq!(
        vault
            .calls()
            .iter()
            .filter(|call| call.task == "overview")
            .count(),
        1
    );
    assert_eq!(
        vault.call("history", json!({})).unwrap()[0]["title"],
        "Compile 7 sources"
    );
    check(&vault);
}

#[test]
fn names_that_were_chosen_side_by_side_are_reconciled_and_each_page_is_written_once() {
    let vault = many(2);
    vault.model(|request| match request.task.as_str() {
        "plan" if request.prompt.contains("pier 2") => says(json!({"subjects": [{"name": "Old Bridge", "passages": "1-2"}]})),
        "reconcile" => says(json!({"pages": [{"name": "Bridge", "type": "entity", "topics": [1, 2], "brief": "Piers and lamps."}]})),
        _ => says(faithful(request, SUBJECTS)),
    });
    vault.compile(&[]);
    assert!(vault.status()["pages"] == 1 && vault.text(BRIDGE).contains("lamp 2"));
    let calls = vault.calls();
    assert_eq!(
        calls.iter().map(|call| &*call.task).collect::<Vec<_>>(),
        ["plan", "plan", "reconcile", "write", "overview"]
    );
    assert!(
        calls[3]
            .prompt
            .contains("From the editor: Piers and lamps.")
    );
}

#[test]
fn a_source_that_a_writer_refuses_costs_the_others_only_a_rewrite() {
    let vault = many(3);
    vault.model(
        |request| match request.task == "write" && request.prompt.contains("pier 2") {
            true => Err(Error::new(ErrorCode::Refusal, "No.")),
            false => says(faithful(request, SUBJECTS)),
        },
    );
    assert_eq!(
        statuses(&vault.compile(&[])),
        ["compiled", "failed", "compiled"]
    );
    assert_eq!(
        tasks(&vault).iter().filter(|task| *task == "plan").count(),
        3
    );
    check(&vault);
}

#[test]
fn one_bad_source_does_not_stop_the_rest() {
    let vault = many(3);
    vault.model(|request| {
        if request.prompt.contains("pier 2") {
            says("No.")
        } else {
            says(faithful(request, SUBJECTS))
        }
    });
    assert_eq!(
        statuses(&vault.compile(&[])),
        ["compiled", "failed", "compiled"]
    );
}

#[test]
fn a_stopped_batch_keeps_what_it_finished_and_resumes_after_a_restart_without_paying_twice() {
    for code in [ErrorCode::Auth, ErrorCode::Cancelled] {
        // A window holds six sources at this context.
        let vault = many(8);
        vault.model(move |request| {
            match request.task == "write" && request.prompt.contains("pier 7") {
                true => Err(Error::new(code, "Stop.")),
                false => says(faithful(request, SUBJECTS)),
            }
        });
        let report = vault.compile(&[]);
        assert_eq!(
            (statuses(&report), &report["error"]["message"]),
            (
                [&["compiled"; 6][..], &["queued"; 2]].concat(),
                &json!("Stop.")
            )
        );
        assert!(!vault.wiki().contains("pier 7"));

        let vault = Fixture::on(vault.host);
        vault.model(|request| says(faithful(request, SUBJECTS)));
        vault.calls();
        assert_eq!(vault.status()["queued"], json!(["raw/S7.md", "raw/S8.md"]));
        assert_eq!(
            statuses(&vault.call("compile", json!({"resume": true})).unwrap()),
            ["compiled", "compiled"]
        );
        assert_eq!(
            vault
                .calls()
                .iter()
                .map(|call| &*call.task)
                .collect::<Vec<_>>(),
            ["write", "overview"]
        );
        assert_eq!(vault.status()["queued"], json!([]));
    }
}

#[test]
fn there_is_an_estimate_before_a_cap_during_and_the_usage_in_the_log() {
    let priced =
        json!({"provider": "compatible", "name": "m", "input_price": 1000, "output_price": 2000});
    for cap in [json!({"max_tokens": 3000}), json!({"max_cost": 3.4})] {
        let vault = many(12);
        let mut settings = cap.clone();
        settings["model"] = priced.clone();
        vault.configure(settings);
        let estimate = vault.call("estimate", json!({})).unwrap();
        assert!(
            estimate["usage"]["calls"].as_u64() > Some(9)
                && estimate["usage"]["cost"].as_f64() > Some(3.4)
                && vault.calls().is_empty()
        );
        let report = vault.compile(&[]);
        assert!(
            report["error"]["code"] == "budget" && statuses(&report)[0] == "compiled",
            "{report}"
        );
        assert!(report["usage"]["cost"].as_f64() < Some(3.4));
        assert!(
            vault
                .text("wiki/log.md")
                .contains("compatible:m, 2 calls, 200 tokens in and 20 out, costing 0.2400")
        );
    }
}

#[test]
fn a_dry_run_writes_nothing_and_pays_for_the_real_one() {
    let vault = two_sources();
    let preview = vault.call("compile", json!({"dry_run": true})).unwrap();
    assert!(
        preview["files"][0]["diff"]
            .as_str()
            .unwrap()
            .contains("+The Bridge opened")
            && vault.wiki().is_empty()
    );
    assert_eq!(statuses(&vault.status()), ["new", "new"]);
    let report = vault.compile(&[]);
    assert_eq!(
        (&report["changed"], &report["usage"]["calls"]),
        (&preview["changed"], &json!(0))
    );
    assert!(
        !vault
            .host
            .disk
            .borrow()
            .state
            .keys()
            .any(|name| name.starts_with("replies/"))
    );
}

#[test]
fn a_topic_gets_its_sources_a_folder_and_an_index_linked_to_the_others() {
    let vault = Fixture::new(
        "=== raw/A.md\nThe Bridge is steel. The Bridge is high.\n=== raw/B.md\nThe River has salmon. Salmon leap in the River.\n=== raw/C.md\nTea is hot.",
        SUBJECTS,
    );
    assert_eq!(
        statuses(&vault.call("compile", json!({"topic": "bridges"})).unwrap()),
        ["compiled"]
    );
    vault.call("compile", json!({"topic": "Salmon"})).unwrap();
    assert_eq!(statuses(&vault.status()), ["compiled", "compiled", "new"]);
    let (master, salmon) = (
        vault.text("wiki/index.md"),
        vault.text("wiki/Salmon/index.md"),
    );
    assert!(
        master.contains("[[wiki/Salmon/index|Salmon]]") && !master.contains("River"),
        "{master}"
    );
    assert!(
        salmon.contains("[[wiki/Salmon/entities/River|")
            && salmon.contains("[[wiki/bridges/index|"),
        "{salmon}"
    );
    assert_eq!(
        vault
            .call("compile", json!({"topic": "opera"}))
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
    check(&vault);
    vault.call("undo", json!({})).unwrap();
    assert!(!vault.wiki().contains("wiki/Salmon"));
}

#[test]
fn index_parts_get_names_of_their_own_when_long_titles_start_alike() {
    let vault = Fixture::new("=== wiki/Note.md\nMine.", &[]);
    (0..60).for_each(|number| {
        vault.host.put(
            &format!("wiki/entities/{}{number}.md", "桥".repeat(45)),
            "Mine.",
        )
    });
    vault.call("rebuild_index", json!({})).unwrap();
    check(&vault);
}

#[test]
fn no_index_exceeds_its_budget_and_a_new_page_changes_few() {
    let vault = Fixture::new("=== wiki/Note.md\nMine.", &[]);
    let description = "词".repeat(160);
    let page = |number: usize| {
        let kind = if number < 120 {
            format!("type{number}")
        } else {
            "entity".into()
        };
        vault.host.put(
            &format!("wiki/entities/Page {number}.md"),
            format!("---\ntype: {kind}\ndescription: {description}\n---\n"),
        );
    };
    (0..900).for_each(page);
    vault.call("rebuild_index", json!({})).unwrap();
    check(&vault);
    assert!(
        vault
            .host
            .files()
            .values()
            .filter(|text| is_index(text))
            .all(|text| tokens::estimate(text) <= TOKEN_BUDGET)
    );
    page(5000);
    assert!(
        vault.call("rebuild_index", json!({})).unwrap()["changed"]
            .as_array()
            .unwrap()
            .len()
            < 30
    );
    (1..900).for_each(|number| {
        vault
            .host
            .remove(&format!("wiki/entities/Page {number}.md"))
    });
    vault.call("rebuild_index", json!({})).unwrap();
    assert_eq!(
        vault
            .host
            .files()
            .values()
            .filter(|text| is_index(text))
            .count(),
        1
    );
}
