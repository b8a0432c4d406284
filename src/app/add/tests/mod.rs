//! The network here is make-believe: a table of names and replies in memory.

mod files;
mod web;

use catena_store::host::FetchReply;
use serde_json::{Value, json};

use crate::testing::zip::zip;
use crate::testing::{Fixture, MemoryHost};

const PICTURE: &[u8] = b"\x89PNG one IEND";

fn redirect(fixture: &Fixture, url: &str, to: &str) {
    let reply = FetchReply {
        status: 302,
        content_type: None,
        location: Some(to.into()),
    };
    fixture
        .host
        .web
        .borrow_mut()
        .insert(url.into(), (reply, Vec::new()));
}

fn online() -> Fixture {
    let fixture = Fixture::new("", &[]);
    let names = [
        ("news.example", "203.0.113.5"),
        ("inside.example", "10.0.0.5"),
    ];
    fixture.host.addresses.replace(
        names
            .map(|(name, address)| (name.into(), vec![address.into()]))
            .into(),
    );
    fixture
}

fn add(fixture: &Fixture, input: &str) -> Value {
    fixture.call("add", json!({"inputs": [input]})).unwrap()
}

/// Adds a file that is not in the source folder.
fn add_file(fixture: &Fixture, name: &str, bytes: &[u8]) -> Value {
    let path = format!("outside/{name}");
    fixture.host.put(&path, bytes);
    add(fixture, &path)
}
