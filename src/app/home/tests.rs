use serde_json::{Value, json};

use super::spend::Spend;
use crate::testing::{Fixture, MemoryHost};

const TEA: &str = "=== raw/Tea.md\nGreen Tea is steeped briefly. Green Tea is not oxidised.\n";
const KEPT: &str = "=== sources/paper.md\nTea is a drink.\n=== kb/index.md\n- [[tea]]\n=== kb/log.md\n# Log\n\
    === kb/topics/tea.md\n---\ntype: topic\n---\nA drink.\n";

fn ask(vault: &Fixture, operation: &str) -> Value {
    vault.call(operation, json!({})).unwrap()
}

fn welcome(files: &str) -> Value {
    ask(&Fixture::new(files, &[]), "welcome")
}

#[test]
fn an_empty_vault_takes_the_examples_and_gives_them_back() {
    let vault = Fixture::new("=== Welcome.md\nThis is your new vault.\n", &[]);
    assert_eq!(ask(&vault, "welcome")["is_empty"], true);
    ask(&vault, "add_examples");
    let found = ask(&vault, "welcome");
    assert_eq!(
        (&found["is_empty"], &found["has_wiki"]),
        (&json!(false), &json!(false))
    );
    assert_eq!(found["waiting"].as_array().unwrap().len(), 5);
    ask(&vault, "undo");
    assert_eq!(
        vault.host.files().into_keys().collect::<Vec<_>>(),
        ["Welcome.md"]
    );
}

#[test]
fn an_example_overwrites_nothing() {
    let vault = Fixture::new("=== raw/3 Seal study.md\nMine.\n", &[]);
    assert_eq!(
        ask(&vault, "add_examples")["changed"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
    assert_eq!(vault.text("raw/3 Seal study.md").trim(), "Mine.");
}

#[test]
fn adoption_is_offered_for_a_wiki_and_not_for_any_notes() {
    assert_eq!(
        welcome(KEPT)["adoptable"],
        json!({"folder": "kb", "notes": 1})
    );
    let notes = welcome(
        "=== Home.md\n[[A]]\n=== Daily/A.md\nA day.\n=== Daily/B.md\nA day.\n=== Books/C.md\nA book.\n",
    );
    assert_eq!(
        (&notes["adoptable"], &notes["is_empty"]),
        (&Value::Null, &json!(false))
    );
}

#[test]
fn clippings_are_offered_only_while_there_are_no_sources() {
    let clips = "=== Clippings/A.md\nAn article.\n";
    assert_eq!(
        welcome(clips)["clippings"],
        json!({"folder": "Clippings", "notes": 1})
    );
    assert_eq!(welcome(&format!("{clips}{TEA}"))["clippings"], Value::Null);
}

#[test]
fn bearings_follow_a_compile_and_a_retraction() {
    let vault = Fixture::new(TEA, &["Green Tea"]);
    vault.compile(&[]);
    let (found, page) = (ask(&vault, "file_roles"), "wiki/entities/Green Tea.md");
    let fed =
        json!({"source": "raw/Tea.md", "page": "wiki/sources/Tea (source).md", "pages": [page]});
    assert_eq!(
        (&found["sources"], &found["pages"]),
        (&json!([fed]), &json!([page]))
    );
    let is_own = |path: &str| found["own"].as_array().unwrap().contains(&json!(path));
    assert!(
        ["wiki", "wiki/entities", "wiki/log.md"]
            .into_iter()
            .all(is_own)
            && !is_own("raw")
            && !is_own(page)
    );
    assert_eq!(ask(&vault, "spend")["total"]["calls"], vault.calls().len());
    vault.retract("raw/Tea.md");
    assert_eq!(ask(&vault, "file_roles")["sources"], json!([]));
}

#[test]
fn bearings_name_an_adopted_wikis_sources_folder() {
    let vault = Fixture::new(KEPT, &[]);
    ask(&vault, "adopt");
    assert_eq!(ask(&vault, "file_roles")["raw"], "sources");
}

#[test]
fn spend_is_summed_by_month_and_by_model_and_other_lines_are_passed_over() {
    let log = "# Log\r\n\r\n## [2026-02-27] ingest | A\r\n- Model: x:a, b, 2 calls, 900 tokens in and 80 out, costing 0.25\r\n\
        ## [2026-03-01] ingest | B\n- Model: y:c\\*, 1 call, 100 tokens in and 20 out\n- Model: my own remark\n\
        - Model: x:a, b, 1 call, 10 tokens in and 5 out, costing 0.5\n- Model: z, 1 call, 1 tokens in and many out\n";
    let spend = Spend::in_log(log, "2026-03-09");
    assert_eq!(
        spend.total.to_string(),
        "4 calls, 1010 tokens in and 105 out, costing 0.7500"
    );
    assert_eq!(
        spend.month.to_string(),
        "2 calls, 110 tokens in and 25 out, costing 0.5000"
    );
    let models: Vec<_> = spend
        .models
        .iter()
        .map(|one| (one.model.as_str(), one.usage.calls))
        .collect();
    assert_eq!(models, [("x:a, b", 3), ("y:c*", 1)]);
}

const MILK: &str = "=== raw/Milk.md\nCold Milk cools Green Tea. Cold Milk is white.\n";

#[test]
fn a_source_is_offered_only_what_can_succeed() {
    let vault = Fixture::new(&format!("{TEA}{MILK}"), &["Green Tea"]);
    let next = || -> Vec<Value> {
        let sources = vault.status()["sources"].as_array().unwrap().clone();
        sources
            .iter()
            .map(|source| source["next"].clone())
            .collect()
    };
    vault.configure(json!({"model": {"provider": "builtin"}}));
    vault.compile(&["raw/Tea.md"]);
    assert_eq!(next(), [json!("compile"), Value::Null]);
    vault.configure(json!({}));
    assert_eq!(next(), ["compile", "upgrade"]);
    vault.host.put("raw/Tea.md", "");
    assert_eq!(next(), ["compile", "retract"]);
}

#[test]
fn a_batch_counts_as_interrupted_only_once_it_has_stopped() {
    let vault = Fixture::new(&format!("{TEA}{MILK}"), &["Green Tea"]);
    let other = Fixture::on(MemoryHost {
        disk: vault.host.disk.clone(),
        name: "other".into(),
        ..MemoryHost::default()
    });
    let seen = || {
        let status = other.status();
        json!([status["batch_running"], status["queued"]])
    };
    let stop = || {
        assert_eq!(seen(), json!([true, []]));
        vault.host.cancelled.set(true);
    };
    let is_calling = || vault.host.in_flight.get() > 0;
    vault
        .interrupt("compile", json!({}), &is_calling, &stop)
        .unwrap();
    assert_eq!(seen(), json!([false, ["raw/Milk.md", "raw/Tea.md"]]));
}

#[test]
fn progress_counts_only_the_sources_that_have_work() {
    let vault = Fixture::new(&format!("{TEA}{MILK}"), &["Green Tea"]);
    vault.compile(&["raw/Tea.md"]);
    vault.host.progress.take();
    vault.compile(&[]);
    let progress = vault.host.progress.take();
    let of_milk = progress
        .iter()
        .filter(|step| step.path.as_deref() == Some("raw/Milk.md"));
    assert_eq!(of_milk.map(|step| step.total).max(), Some(1));
}
