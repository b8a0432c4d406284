//! Whole operations on a vault in memory, with scripted models.

mod answers;
mod bad_input;
mod batches;
mod changes;
mod corrections;
mod disputes;
mod durability;
mod headings;
mod identity;
mod judge;
mod merges;
mod moves;
mod omissions;
mod pages;
mod people;
mod random_walk;
mod rereading;
mod subjects;
mod sync;

use catena_notes::error::Result;
use catena_store::host::{ModelReply, ModelRequest};
use serde_json::{Value, json};

use crate::testing::models::{edit, faithful, says};
use crate::testing::{Fixture, assert_promises};

const SUBJECTS: &[&str] = &["Bridge", "River"];
const BRIDGE: &str = "wiki/entities/Bridge.md";
const RIVER: &str = "wiki/entities/River.md";

const SOURCES: &str = "
=== raw/A.md
---
published: 2020-10-01
---
## History
The Bridge opened in 2020. The Bridge cost 657 million. The Bridge spans the River.

The River holds salmon.
=== raw/B.md
---
published: 2022-03-01
---
The Bridge is painted red. The Bridge sways in storms. The River freezes in winter. The River is wide.
";

fn two_sources() -> Fixture {
    Fixture::new(SOURCES, SUBJECTS)
}

fn compiled() -> Fixture {
    let vault = two_sources();
    vault.compile(&[]);
    vault.calls();
    vault
}

fn check(vault: &Fixture) {
    assert_promises(vault, &|_| false);
}

fn statuses(report: &Value) -> Vec<&str> {
    report["sources"]
        .as_array()
        .unwrap()
        .iter()
        .map(|source| source["status"].as_str().unwrap())
        .collect()
}

/// Plans faithfully about the bridge, and answers every write call with these edits.
fn editing(
    edits: impl Fn(&ModelRequest) -> Vec<Value> + 'static,
) -> impl FnMut(&ModelRequest) -> Result<ModelReply> {
    move |request| match request.task.as_str() {
        "write" => says(json!({"pages": [{"title": "Bridge", "edits": edits(request)}]})),
        _ => says(faithful(request, &["Bridge"])),
    }
}

/// A's bridge cost 657 million. `Audit` says `claim`, and the model makes one edit with `op` about that sentence.
fn contested(date: &str, claim: &'static str, op: &'static str) -> (Fixture, Value) {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.host.put(
        "raw/Audit.md",
        format!("---\npublished: {date}\n---\n{claim}"),
    );
    vault.model(editing(move |request| {
        vec![edit(request, op, "1.2", "Total cost", &[(claim, &[claim])])]
    }));
    let report = vault.compile(&["raw/Audit.md"]);
    (vault, report)
}

const HIGHER: &str = "The Bridge cost 710 million.";

fn resolve(vault: &Fixture, page: &str, side: usize) {
    let status = vault.status();
    let dispute = status["disputes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|dispute| dispute["page"] == page)
        .unwrap();
    vault.run(
        "resolve",
        json!({"page": page, "id": dispute["id"], "side": side}),
    );
}

fn be_faithful(vault: &Fixture) {
    vault.model(|request| says(faithful(request, &["Bridge"])));
}
