//! Asking from end to end, with a scripted model.

mod answering;
mod arms;
mod saving;

use serde_json::{Value, json};

use crate::testing::Fixture;
use crate::testing::models::{faithful, number, says};

const SOURCES: &str = "
=== raw/Agency.md
# Road agency report

## History
The Bridge spans the Tana. The Bridge opened in September 2020.

## Design
Engineers kept every [pier](https://example.test/piers) on land to protect the salmon.
=== raw/Audit.md
The Bridge cost 710 million. The Bridge was audited in March 2022.
=== Diary.md
My dentist is called Okonkwo.
";
const BRIDGE: &str = "wiki/entities/Bridge.md";

fn compiled() -> Fixture {
    let vault = Fixture::new(SOURCES, &["Bridge"]);
    vault.compile(&[]);
    vault.calls();
    vault
}

/// The model gives these replies in turn, and then the last again. `{words}` becomes the marker of their passage.
fn replying(vault: &Fixture, replies: &[&str]) {
    let mut replies: Vec<String> = replies.iter().rev().map(|reply| (*reply).into()).collect();
    vault.model(move |request| {
        if request.task != "ask" {
            return says(faithful(request, &["Bridge"]));
        }
        let reply = if replies.len() > 1 {
            replies.pop().unwrap()
        } else {
            replies[0].clone()
        };
        let part = |part: &str| match part.split_once('}') {
            Some((words, rest)) => format!("[{}]{rest}", number(request, words)),
            None => part.into(),
        };
        says(reply.split('{').map(part).collect::<String>())
    });
}

fn ask(vault: &Fixture, question: &str) -> Value {
    vault.call("ask", json!({"question": question})).unwrap()
}

fn use_builtin(vault: &Fixture) {
    vault.configure(json!({"model": {"provider": "builtin"}}));
}
