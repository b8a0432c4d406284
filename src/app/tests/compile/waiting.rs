//! A review that nobody has decided outlives the program that showed it.

use std::cell::RefCell;
use std::rc::Rc;

use catena_store::host::proposal::Decision;

use super::*;

const TOWER: &str = "The Bridge has a tower. The Bridge has a well.";

/// Runs the operation, sends its proposal back with each of `notes`, and restarts while the last one is shown. Returns that.
fn restarted(
    vault: &Fixture,
    operation: &str,
    mut request: Value,
    mut notes: Vec<&'static str>,
) -> (Fixture, Value) {
    let (disk, left) = (vault.host.disk.clone(), Rc::new(RefCell::new(None)));
    let snapshot = Rc::clone(&left);
    vault.host.reviewer.replace(Some(Box::new(move |proposal| {
        snapshot.replace(Some((disk.borrow().clone(), json!(proposal))));
        notes
            .pop()
            .map_or(Decision::Reject, |note| Decision::Retry {
                note: note.into(),
            })
    })));
    request["review"] = json!(true);
    vault.run(operation, request);
    let (disk, shown) = left.take().unwrap();
    let restarted = two_sources();
    restarted.host.disk.replace(disk);
    (restarted, shown)
}

fn waiting(vault: &Fixture) -> Vec<String> {
    let reviews = vault.run("waiting_reviews", json!({}));
    assert_eq!(reviews, vault.status()["reviews"]);
    let path = |review: &Value| review["path"].as_str().unwrap().to_owned();
    let mut paths = Vec::from_iter(reviews.as_array().unwrap().iter().map(path));
    paths.sort();
    paths
}

#[test]
fn it_comes_back_as_it_was_shown_and_without_another_call() {
    for (operation, request, path, notes) in [
        (
            "compile",
            json!({"paths": ["raw/C.md"]}),
            "raw/C.md",
            vec![],
        ),
        (
            "compile",
            json!({"paths": ["raw/C.md"], "focus": "Towers"}),
            "raw/C.md",
            vec!["Shorter"],
        ),
        (
            "retract",
            json!({"paths": ["raw/B.md"]}),
            "raw/B.md",
            vec![],
        ),
        (
            "revise",
            json!({"page": "Bridge", "instruction": "Add a heading"}),
            BRIDGE,
            vec!["Again"],
        ),
    ] {
        let vault = compiled();
        vault.host.put("raw/C.md", TOWER);
        if operation == "revise" {
            vault.model(writing(
                "The Bridge opened in 2020.[1]\n\n## More\n\nThe Bridge cost 657 million.[2]",
            ));
        }
        let (vault, shown) = restarted(&vault, operation, request, notes);
        assert_eq!(waiting(&vault), [path]);
        let (before, is_shown) = (vault.wiki(), Rc::new(RefCell::new(false)));
        let seen = Rc::clone(&is_shown);
        vault.host.reviewer.replace(Some(Box::new(move |proposal| {
            seen.replace(json!(proposal) == shown);
            Decision::Reject
        })));
        vault.run("resume_review", json!({"path": path}));
        assert!(is_shown.take(), "{operation}");
        assert_eq!(
            (tasks(&vault), waiting(&vault), vault.wiki()),
            (vec![], vec![], before)
        );
    }
}

#[test]
fn no_other_compile_lands_it_or_forgets_it() {
    let vault = two_sources();
    let (vault, _) = restarted(&vault, "compile", json!({"paths": ["raw/A.md"]}), vec![]);
    vault.host.put("raw/C.md", TOWER);
    let (vault, _) = restarted(&vault, "compile", json!({"paths": ["raw/C.md"]}), vec![]);
    assert_eq!(
        vault.run("estimate", json!({}))["sources"],
        json!(["raw/B.md"])
    );
    assert_eq!(statuses(&vault.compile(&[])), ["held", "compiled", "held"]);
    assert_eq!(statuses(&vault.compile(&["raw/A.md"])), ["held"]);
    assert_eq!(waiting(&vault), ["raw/A.md", "raw/C.md"]);
    assert!(!vault.wiki().contains("657") && !vault.wiki().contains("tower"));

    vault.run("discard_review", json!({"path": "raw/C.md"}));
    assert_eq!(statuses(&vault.compile(&[])), ["held", "compiled"]);
    vault.host.remove("raw/A.md");
    assert_eq!(waiting(&vault), [""; 0]);
}
