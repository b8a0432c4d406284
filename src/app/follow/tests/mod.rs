//! The network here is make-believe: tables of replies, commits and messages in memory.

mod feeds;
mod list;
mod services;

use catena_notes::error::ErrorCode;
use catena_store::host::Checkout;
use serde_json::{Value, json};

use super::address::Address;
use crate::testing::{Fixture, MemoryHost};

const FEED: &str = "https://news.example/feed?key=s3cret";
const LIST: &str = "wiki/catena-following.md";
const ICE: &str = "raw/River news/Ice.md";
const RIVER: &str = "wiki/entities/Tana River.md";

fn vault() -> Fixture {
    Fixture::new("", &["Tana River"])
}

/// Each entry is its title and its text, the newest first.
fn publish(vault: &Fixture, entries: &[(&str, &str)]) {
    let item = |(title, text): &(&str, &str)| {
        format!(
            "<item><title>{title}</title><link>/{title}</link><description>{text}</description></item>"
        )
    };
    let items: String = entries.iter().map(item).collect();
    vault.serve(
        FEED,
        "text/xml",
        format!("<rss><channel><title>River news</title>{items}</channel></rss>"),
    );
}

fn follow(vault: &Fixture, address: &str) -> Value {
    let report = vault.run("follow", json!({"addresses": [address]}));
    assert_eq!(report["error"], Value::Null);
    report
}

fn refresh(vault: &Fixture) -> Value {
    vault.run("refresh", json!({}))
}

#[track_caller]
fn assert_settled(vault: &Fixture) {
    let writes = vault.host.writes.get();
    let report = refresh(vault);
    assert_eq!(
        (&report["changed"], &report["error"]),
        (&json!([]), &Value::Null),
        "{report:#}"
    );
    assert_eq!(vault.host.writes.get(), writes);
}

fn following_ice() -> Fixture {
    let vault = vault();
    publish(&vault, &[("Ice", "The Tana River freezes in November.")]);
    follow(&vault, FEED);
    vault
}
