//! What keeps a large wiki quick: memos, a history of differences, and batches that neither wait nor pay twice.

use std::rc::Rc;

use futures_util::future::join;
use serde_json::{Value, json};

use crate::testing::models::{faithful, says};
use crate::testing::{CacheMode, Fixture, MemoryHost, block_on};

const NAMES: &[&str] = &["Bridge", "Ferry"];
const BRIDGE: &str = "wiki/entities/Bridge.md";

fn source(number: usize, subject: &str) -> String {
    format!(
        "The {subject} has a pier called p{number}x on the long road. The {subject} has a lamp called l{number}x by the gate."
    )
}

/// The even sources are about the bridge, and the odd ones about the ferry.
fn with_sources(count: usize) -> Fixture {
    let fixture = Fixture::new("", NAMES);
    for number in 0..count {
        fixture.host.put(
            &format!("raw/s{number:02}.md"),
            source(number, NAMES[number % 2]),
        );
    }
    fixture
}

fn outcomes(report: &Value) -> Vec<&str> {
    let sources = report["sources"].as_array().unwrap();
    sources
        .iter()
        .map(|source| source["status"].as_str().unwrap())
        .collect()
}

fn plans(fixture: &Fixture) -> usize {
    fixture
        .calls()
        .iter()
        .filter(|call| call.task == "plan")
        .count()
}

fn history_bytes(fixture: &Fixture) -> usize {
    let state = &fixture.host.disk.borrow().state;
    let files = state
        .iter()
        .filter(|(name, _)| name.starts_with("history/") || name.starts_with("reversals/"));
    files.map(|(_, bytes)| bytes.len()).sum()
}

#[test]
fn only_the_sources_that_changed_are_read_again_in_this_process_or_the_next() {
    for mode in [CacheMode::Running, CacheMode::Present] {
        let fixture = with_sources(3);
        fixture.host.caches.mode.set(mode);
        fixture.compile(&[]);
        fixture.status();
        fixture.replace("raw/s01.md", "lamp", "torch");
        for operation in ["status", "lint", "estimate"] {
            fixture.host.reads.take();
            fixture.run(operation, json!({}));
            let reads = fixture.host.reads.take();
            assert!(
                !reads.is_empty() && reads.iter().all(|path| path == "raw/s01.md"),
                "{operation}: {reads:?}"
            );
        }
        fixture.assert_caches_change_nothing();
    }
}

#[test]
fn a_notes_findings_follow_the_other_notes_that_they_rest_on() {
    let fixture = Fixture::with(
        "=== wiki/A.md\nWe saw the Old Mill and [[Weir#Gate]].\n=== wiki/B.md\n[[A]]",
    );
    fixture.run("init", json!({}));
    let rules = || {
        fixture.assert_caches_change_nothing();
        let report = fixture.run(
            "lint",
            json!({"rules": ["dead-link", "dead-heading", "unlinked-mention"]}),
        );
        let findings = report["findings"].as_array().unwrap();
        findings
            .iter()
            .map(|finding| finding["rule"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    fixture.run("lint", json!({}));
    fixture.host.put("wiki/Weir.md", "## Wall\n");
    fixture.assert_caches_change_nothing();
    fixture.host.put("wiki/Old Mill.md", "It stands.\n");
    assert_eq!(rules(), ["unlinked-mention", "dead-heading"]);
    fixture.host.put("wiki/Weir.md", "## Gate\n");
    fixture.host.remove("wiki/Old Mill.md");
    assert_eq!(rules(), [""; 0]);
}

#[test]
fn a_damaged_cache_changes_nothing_and_a_deleted_page_does_not_linger_in_it() {
    let fixture = with_sources(2);
    fixture.host.caches.mode.set(CacheMode::Present);
    fixture.compile(&[]);
    fixture.host.put(
        "wiki/Feud.md",
        "---\ndescription: A quarrel.\n---\nSee [[A quarrel]].",
    );
    fixture.assert_caches_change_nothing();
    let has_quarrel = || {
        let state = &fixture.host.disk.borrow().state;
        let mut memos = state.iter().filter(|(name, _)| name.ends_with("-0.bin"));
        memos.any(|(_, bytes)| String::from_utf8_lossy(bytes).contains("quarrel"))
    };
    assert!(has_quarrel());
    fixture.host.remove("wiki/Feud.md");
    fixture.run("search", json!({"queries": ["pier"]}));
    assert!(!has_quarrel());

    for (name, bytes) in &mut fixture.host.disk.borrow_mut().state {
        if name.ends_with("-0.bin") {
            bytes.truncate(bytes.len() / 2);
        }
    }
    fixture.assert_caches_change_nothing();
}

#[test]
fn the_history_of_a_page_that_keeps_growing_is_smaller_than_the_wiki_and_undoes_to_the_byte() {
    let fixture = Fixture::new("", NAMES);
    let mut states = Vec::new();
    for number in 0..8 {
        states.push(fixture.host.get(BRIDGE));
        fixture
            .host
            .put(&format!("raw/s{number}.md"), source(number, "Bridge"));
        fixture.compile(&[]);
    }
    assert!(
        history_bytes(&fixture) < fixture.wiki().len(),
        "{}",
        history_bytes(&fixture)
    );
    // Git may change the line ends meanwhile.
    fixture.replace_all(BRIDGE, "\n", "\r\n");
    for state in states.into_iter().rev() {
        fixture.run("undo", json!({}));
        assert_eq!(fixture.host.get(BRIDGE), state);
    }
}

#[test]
fn the_oldest_operations_are_forgotten_once_the_history_outgrows_the_wiki() {
    let fixture = Fixture::with("=== wiki/Tea.md\nTea.");
    fixture.run("init", json!({}));
    for number in 0..4 {
        let (from, to) = (format!("wiki/Long {number}.md"), format!("Other {number}"));
        fixture
            .host
            .put(&from, format!("```\n{}\n```\n", "x".repeat(100_000)));
        fixture.run("rename_page", json!({"page": from, "name": to}));
        fixture.host.remove(&format!("wiki/{to}.md"));
    }
    let kept = fixture.run("history", json!({}));
    assert_eq!(kept.as_array().unwrap().len(), 2, "{kept}");
    assert!(history_bytes(&fixture) < 256 << 10);
}

#[test]
fn the_next_window_is_planned_while_this_one_is_written_within_the_calls_allowed() {
    let fixture = with_sources(14);
    fixture.configure(json!({"concurrency": 4}));
    fixture.host.latency.set(100);
    assert_eq!(outcomes(&fixture.compile(&[])), ["compiled"; 14]);
    let tasks: Vec<String> = fixture.calls().into_iter().map(|call| call.task).collect();
    let plans: Vec<usize> = (0..tasks.len()).filter(|at| tasks[*at] == "plan").collect();
    let first_write = tasks.iter().position(|task| task == "write").unwrap();
    assert!(plans.len() == 14 && plans[7] < first_write, "{tasks:?}");
    assert_eq!(fixture.host.most_in_flight.get(), 4);
}

#[test]
fn two_programs_do_not_pay_twice_for_a_source() {
    let one = with_sources(4);
    let other = Fixture::on(MemoryHost {
        disk: Rc::clone(&one.host.disk),
        name: "other".into(),
        ..MemoryHost::default()
    });
    other.model(|request| says(faithful(request, NAMES)));
    let (first, second) = block_on(join(
        one.start("compile", json!({})),
        other.start("compile", json!({})),
    ));
    assert!(first.unwrap()["error"].is_null() && second.unwrap()["error"].is_null());
    let calls = [one.calls(), other.calls()];
    assert!(calls.iter().any(Vec::is_empty));
    assert_eq!(
        calls
            .iter()
            .flatten()
            .filter(|call| call.task == "plan")
            .count(),
        4
    );
    assert_eq!(outcomes(&one.status()), ["compiled"; 4]);
    assert!(
        one.host
            .disk
            .borrow()
            .state
            .keys()
            .all(|name| !name.starts_with("claims/"))
    );
}

#[test]
fn a_read_only_page_is_left_alone_and_the_batch_goes_on() {
    let fixture = with_sources(4);
    fixture.compile(&["raw/s00.md"]);
    let (before, _) = (fixture.text(BRIDGE), fixture.calls());
    fixture
        .host
        .read_only
        .replace(vec![BRIDGE.into(), "wiki/log.md".into()]);
    let report = fixture.compile(&[]);
    assert_eq!(
        outcomes(&report),
        ["compiled", "partial", "compiled"],
        "{report}"
    );
    assert!(
        report["error"].is_null()
            && report["warnings"]
                .to_string()
                .contains("log.md is read-only")
    );
    assert_eq!((fixture.text(BRIDGE), plans(&fixture)), (before, 3));

    fixture.host.read_only.take();
    assert_eq!(outcomes(&fixture.compile(&["raw/s02.md"])), ["compiled"]);
    assert!(fixture.text(BRIDGE).contains("p2x"));
}

#[test]
fn a_page_that_cannot_be_created_fails_only_its_sources() {
    let fixture = with_sources(4);
    fixture.host.read_only.replace(vec![BRIDGE.into()]);
    let report = fixture.compile(&[]);
    assert_eq!(
        outcomes(&report),
        ["failed", "compiled", "failed", "compiled"],
        "{report}"
    );
    assert!(report["error"].is_null() && report["sources"][0].to_string().contains("permissions"));
}

#[test]
fn an_unreadable_source_or_page_does_not_stop_a_batch() {
    let fixture = with_sources(4);
    fixture.compile(&["raw/s00.md"]);
    let before = fixture.text(BRIDGE);
    fixture
        .host
        .unreadable
        .replace(vec![BRIDGE.into(), "raw/s01.md".into()]);
    fixture.host.put(BRIDGE, &before);
    let report = fixture.compile(&[]);
    assert!(report["error"].is_null(), "{report}");
    assert_eq!(
        outcomes(&report),
        ["failed", "compiled", "compiled"],
        "{report}"
    );
    assert_eq!(fixture.text(BRIDGE), before);
    assert!(
        report["sources"][1]["warnings"]
            .to_string()
            .contains(BRIDGE)
            && !fixture.wiki().contains("Bridge (entity)")
    );

    fixture.host.unreadable.take();
    fixture.compile(&[]);
    assert!(fixture.text(BRIDGE).contains("p2x"));
}
