//! Tests of resolution, the link graph and refreshing.

use crate::search::Query;
use crate::session::Session;
use crate::testing::{MemoryHost, block_on};

use super::Vault;

fn open(host: &MemoryHost) -> Session {
    let session = Session::default();
    block_on(session.refresh(host)).unwrap();
    session
}

fn vault(fixture: &str) -> Vault {
    open(&MemoryHost::with(fixture)).vault.into_inner()
}

fn found(session: &Session, text: &str) -> Vec<String> {
    let hits = session.vault.borrow().search(&Query { text: text.into(), ..Query::default() });
    hits.into_iter().map(|hit| hit.path).collect()
}

#[test]
fn resolves_in_obsidians_order() {
    let vault =
        vault("=== Rust.md\n=== wiki/Rust.md\n=== wiki/a/Go.md\n=== raw/Go.md\n=== ab/v1.2.md\n=== a.pdf\n=== Café.md");
    for (link, from, expected) in [
        ("rust", "wiki/x.md", Some("Rust.md")),
        ("./Rust", "wiki/x.md", Some("wiki/Rust.md")),
        ("../../raw/Go.md", "wiki/a/x.md", Some("raw/Go.md")),
        ("Go", "wiki/x.md", Some("wiki/a/Go.md")),
        ("Go", "notes/y.md", Some("raw/Go.md")),
        ("/a/Go", "wiki/x.md", None),
        ("/wiki/rust", "x.md", Some("wiki/Rust.md")),
        ("b/v1.2", "x.md", Some("ab/v1.2.md")),
        ("other/Rust", "x.md", None),
        ("a", "x.md", None),
        ("A.PDF", "x.md", Some("a.pdf")),
        ("CAFE\u{301}", "x.md", Some("Café.md")),
        ("", "Rust.md", Some("Rust.md")),
    ] {
        assert_eq!(vault.resolve(link, from), expected, "{link} from {from}");
    }
}

#[test]
fn backlinks_follow_a_file_that_captures_a_link() {
    let mut vault = vault("=== a/Tea.md\n[[#Self]] [[Tea]]\n=== a/Day.md\n[[tea]] [[Milk]]\n=== ab.md");
    assert_eq!(vault.backlinks("a/Tea.md"), ["a/Day.md"]);
    assert_eq!(vault.linking_to_name("milk.md"), ["a/Day.md"]);
    vault.put("Tea.md", String::new());
    assert!(vault.backlinks("a/Tea.md").is_empty());
    assert_eq!(vault.named("TEA.md"), ["Tea.md", "a/Tea.md"]);
    assert_eq!(vault.paths_under("a").collect::<Vec<_>>(), ["a/Day.md", "a/Tea.md"]);
}

#[test]
fn a_refresh_undoes_what_was_only_put_in_memory() {
    let host = MemoryHost::with("=== A.md\napples\n=== B.md\nbeets");
    let session = open(&host);
    session.staged.set(true);
    session.vault.borrow_mut().put("A.md", "onions\n".into());
    session.vault.borrow_mut().put("C.md", "onions".into());
    session.vault.borrow_mut().remove("B.md");
    block_on(session.refresh(&host)).unwrap();
    assert_eq!(found(&session, "onion beet"), ["A.md", "C.md"]);
    session.staged.set(false);
    block_on(session.refresh(&host)).unwrap();
    assert_eq!(found(&session, "onion beet"), ["B.md"]);
    assert_eq!(session.vault.borrow().text("A.md").unwrap(), "apples\n");
}
