//! Whole operations on a vault in memory, with scripted models.

mod answers;
mod bad_input;
mod batches;
mod changes;
mod checks;
mod corrections;
mod deletions;
mod disputes;
mod durability;
mod edits;
mod headings;
mod identity;
mod judge;
mod leftovers;
mod merged_edits;
mod merges;
mod moves;
mod omissions;
mod pages;
mod people;
mod random_walk;
mod rereading;
mod reviews;
mod rewriting;
mod rulings;
mod steering;
mod subjects;
mod sync;
mod waiting;

use catena_notes::error::Result;
use catena_store::host::{ModelReply, ModelRequest};
use serde_json::{Value, json};

use crate::testing::models::{faithful, reply_with, says};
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

/// Plans faithfully about the bridge, and writes its page as `text` says: see [`reply_with`].
fn writing(text: impl Into<String>) -> impl FnMut(&ModelRequest) -> Result<ModelReply> {
    let text = text.into();
    move |request| match request.task.as_str() {
        "write" => says(reply_with(request, "Bridge", &text)),
        _ => says(faithful(request, &["Bridge"])),
    }
}

/// The tasks of the calls since this was last asked, without the judge's.
fn tasks(vault: &Fixture) -> Vec<String> {
    let calls = vault.calls().into_iter();
    calls
        .map(|call| call.task)
        .filter(|task| task != "judge")
        .collect()
}

/// A page's text without its properties, markers, footnotes and trailer.
fn prose(vault: &Fixture, path: &str) -> String {
    let text = vault.text(path);
    let body = text.splitn(3, "---\n").last().unwrap();
    let mut parts = body.split("\n[^").next().unwrap().split("[^");
    let first = parts.next().unwrap().to_owned();
    let rest = parts.map(|part| part.split_once(']').unwrap().1);
    rest.fold(first, |text, part| text + part).trim().into()
}

/// A's bridge cost 657 million. `Audit` says `claim`, and the model sets the two in a "dispute", or has it "supersede".
fn contested(date: &str, claim: &'static str, how: &'static str) -> (Fixture, Value) {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.host.put(
        "raw/Audit.md",
        format!("---\npublished: {date}\n---\n{claim}"),
    );
    let (opened, spans) = (
        "The Bridge opened in 2020.«opened in 2020»",
        "The Bridge spans the River.«spans»",
    );
    vault.model(writing(match how {
        "dispute" => format!("{opened} {spans}\n\n> [!dispute] Total cost\n> - The Bridge cost 657 million.«657»\n> - {claim}«{claim}»"),
        _ => format!("{opened} ~~The Bridge cost 657 million.~~«657» {claim}«{claim}» {spans}"),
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

/// A reply with other JSON wherever it names the bridge.
fn renamed(reply: Value, name: &str) -> Value {
    serde_json::from_str(&reply.to_string().replace("\"name\":\"Bridge\"", name)).unwrap()
}

/// Deletes the claim with these words, as a person would.
fn delete(vault: &Fixture, path: &str, claim: &str) {
    let text = vault.text(path);
    let start = text
        .find(&format!("{claim}[^"))
        .unwrap_or_else(|| panic!("no {claim} in {text}"));
    let end = start + claim.len();
    vault.replace(
        path,
        &text[start..=end + text[end..].find(']').unwrap()],
        "",
    );
}

/// The bridge's cost is disputed, and the river's page states it beside another fact from the same quote.
fn marked() -> Fixture {
    let vault = Fixture::new(
        "=== raw/A.md\nThe River Bridge cost 657 million and is red. The Bridge is long. The River is wide.",
        SUBJECTS,
    );
    vault.compile(&[]);
    vault.model(|request| says(reply_with(request, "River", "The River Bridge cost 657 million.«657» The River Bridge is red.«657» The River is wide.«wide»")));
    vault.run("revise", json!({"page": RIVER}));
    vault.host.put("raw/Audit.md", HIGHER);
    vault.model(writing(
        "The Bridge is long.«long» The Bridge is red.«657»\n\n> [!dispute] Cost\n> - The Bridge cost 657 million.«657»\n> - The Bridge cost 710 million.«710»",
    ));
    vault.compile(&[]);
    vault
}
