//! Asking from end to end, with a scripted model.

mod about_the_wiki;
mod acting;
mod answering;
mod checking;
mod conversations;
mod opening;
mod quoting;
mod reading;
mod saving;

use catena_page::{Block, Claim};
use catena_store::host::{ModelReply, ModelRequest, ToolCall};
use catena_store::wiki::Wiki;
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

/// The model gives these replies in turn, and then the last again. `«words»` becomes the marker of the statement that
/// has them, and a line such as `@search {"query": "tea"}` is a call of a tool.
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
        if !reply.starts_with('@') {
            return says(with_markers(&reply, request));
        }
        let call = |(at, line): (usize, &str)| {
            let (name, arguments) = line[1..].split_once(' ').unwrap();
            ToolCall {
                id: format!("call{at}"),
                name: name.into(),
                arguments: serde_json::from_str(arguments).unwrap(),
            }
        };
        Ok(ModelReply {
            calls: reply.lines().enumerate().map(call).collect(),
            ..says("")?
        })
    });
}

fn with_markers(reply: &str, request: &ModelRequest) -> String {
    let part = |part: &str| match part.split_once('»') {
        Some((words, rest)) => format!("[{}]{rest}", number(request, words)),
        None => part.into(),
    };
    reply.split('«').map(part).collect()
}

fn ask(vault: &Fixture, question: &str) -> Value {
    vault.call("ask", json!({"question": question})).unwrap()
}

fn use_builtin(vault: &Fixture) {
    vault.configure(json!({"model": {"provider": "builtin"}}));
}

/// The requests of the task `ask` since the last look.
fn asks(vault: &Fixture) -> Vec<ModelRequest> {
    vault
        .calls()
        .into_iter()
        .filter(|call| call.task == "ask")
        .collect()
}

/// All the text of a request but its instructions.
fn sent(request: &ModelRequest) -> String {
    request
        .messages
        .iter()
        .fold(request.prompt.clone(), |all, message| {
            all + "\n" + message.text()
        })
}

/// A compiled wiki whose page has the press against the audit.
fn disputed() -> Fixture {
    let vault = compiled();
    vault
        .host
        .put("raw/Press.md", "The Bridge came to 657 million.");
    vault.compile(&[]);
    let mut page = Wiki::in_memory(&vault.session)
        .unwrap()
        .page(BRIDGE)
        .unwrap();
    let is_side = |claim: &Claim| claim.text.contains("million");
    let sides = catena_page::retain(&mut page.blocks, &mut |claim| !is_side(claim));
    let side = |claim: Claim| (claim.citations[0].link.label.clone(), vec![claim]);
    page.blocks.push(Block::dispute(
        "What did it cost?",
        sides.into_iter().map(side).collect(),
    ));
    vault.host.put(BRIDGE, page.render());
    vault.calls();
    vault
}
