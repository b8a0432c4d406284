//! Tests of resolution, the link graph and refreshing.

use catena_notes::search::Query;
use catena_notes::vault::{Vault, sealed};
use catena_store::host::Host;
use catena_store::session::{Session, refresh};

use crate::testing::{MemoryHost, block_on};

fn open(host: &MemoryHost) -> Session {
    let session = Session::default();
    block_on(session.refresh(host)).unwrap();
    session
}

fn vault(fixture: &str) -> Vault {
    open(&MemoryHost::with(fixture)).vault.into_inner()
}

fn found(session: &Session, text: &str) -> Vec<String> {
    let hits = session.vault.borrow().search(&Query {
        text: text.into(),
        ..Query::default()
    });
    hits.into_iter().map(|hit| hit.path).collect()
}

#[test]
fn resolves_in_obsidians_order() {
    let vault = vault(
        "=== Rust.md\n=== wiki/Rust.md\n=== wiki/a/Go.md\n=== raw/Go.md\n=== ab/v1.2.md\n=== a.pdf\n=== Café.md",
    );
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
    let mut vault =
        vault("=== a/Tea.md\n[[#Self]] [[Tea]]\n=== a/Day.md\n[[tea]] [[Milk]]\n=== ab.md");
    assert_eq!(vault.backlinks("a/Tea.md"), ["a/Day.md"]);
    assert_eq!(vault.linking_to_name("milk.md"), ["a/Day.md"]);
    vault.put("Tea.md", String::new());
    assert!(vault.backlinks("a/Tea.md").is_empty());
    assert_eq!(vault.named("TEA.md"), ["Tea.md", "a/Tea.md"]);
    assert_eq!(
        vault.paths_under("a").collect::<Vec<_>>(),
        ["a/Day.md", "a/Tea.md"]
    );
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

#[test]
fn one_bad_note_ends_nothing() {
    let host = MemoryHost::with("=== Good.md\napples\n=== Broken.canvas\n{");
    host.put("Binary.md", [0, 1, 2, 3, 4, 0, 0, 0]);
    host.put(
        "Huge.md",
        vec![b'a'; catena_notes::markdown::MAX_NOTE_BYTES + 1],
    );
    let session = open(&host);
    assert_eq!(found(&session, "apples"), ["Good.md"]);
    let vault = session.vault.borrow();
    let problems: Vec<_> = vault.problems().collect();
    for ((path, message), expected) in
        problems
            .iter()
            .zip(["binary", "canvas cannot be read", "16 MB"])
    {
        assert!(
            message.contains(expected) && vault.text(path).is_none(),
            "{path}: {message}"
        );
    }
    assert_eq!(problems.len(), 3);
}

#[test]
fn a_canvas_links_to_its_files_and_through_its_cards() {
    let vault = vault(
        r#"=== a/A.md
=== B.md
=== Board.canvas
{"nodes": [{"type": "file", "file": "a/A.md"}, {"type": "text", "text": "See [[B]]"}, {"type": "link", "url": "x"}]}"#,
    );
    assert_eq!(
        [vault.backlinks("a/A.md"), vault.backlinks("B.md")],
        [["Board.canvas"]; 2]
    );
}

#[test]
fn a_refresh_that_is_overtaken_by_staging_leaves_the_staged_text() {
    let host = MemoryHost::with("=== A.md\nold");
    let session = Session::default();
    let stage = async {
        session.staged.set(true);
        session.vault.borrow_mut().put("A.md", "staged".into());
    };
    block_on(futures_util::future::join(session.refresh(&host), stage))
        .0
        .unwrap();
    assert_eq!(session.vault.borrow().text("A.md").unwrap(), "staged");
}

#[test]
fn a_change_reported_during_staging_is_not_lost() {
    let host = MemoryHost::with("=== A.md\nold");
    let session = open(&host);
    session.freshness.watched.set(true);
    host.put("A.md", "pears");
    session.staged.set(true);
    block_on(refresh::changes(
        &session,
        &host,
        block_on(host.list()).unwrap(),
        &[],
    ))
    .unwrap();
    session.staged.set(false);
    block_on(refresh::unless_watched(&session, &host)).unwrap();
    assert_eq!(found(&session, "pears"), ["A.md"]);
}

/// A wiki that is large enough to be cached, and packed.
fn large_wiki() -> MemoryHost {
    let host = MemoryHost::with("=== wiki/schema.md\n=== Picture.png");
    for number in 0..40 {
        let text = format!(
            "Note w{number} links to [[N{}]] and is filled with ordinary words.\n\n",
            number + 1
        );
        host.put(&format!("N{number}.md"), text.repeat(60));
    }
    host
}

fn everything(session: &Session) -> String {
    let vault = session.vault.borrow();
    let files: Vec<_> = vault
        .paths()
        .map(|path| (path, vault.text(path), vault.backlinks(path)))
        .collect();
    format!(
        "{files:?} {:?}",
        vault.search(&Query {
            text: "w39 ordinry pears n7".into(),
            ..Query::default()
        })
    )
}

fn without_cache(host: &MemoryHost) -> String {
    let copy = MemoryHost::default();
    copy.disk.borrow_mut().files = host.disk.borrow().files.clone();
    everything(&open(&copy))
}

#[test]
fn starts_from_the_cache_and_reads_only_what_changed() {
    let host = large_wiki();
    open(&host);
    host.put("N3.md", "pears");
    host.remove("N5.md");
    let expected = without_cache(&host);
    // With its stat unchanged, this shows whether the note is read again.
    host.disk
        .borrow_mut()
        .files
        .get_mut("N39.md")
        .unwrap()
        .0
        .fill(b'x');
    assert_eq!(everything(&open(&host)), expected);
    assert_eq!(everything(&open(&host)), expected);
    let holds = |bytes: &Vec<u8>| bytes.windows(5).any(|window| window == b"N5.md");
    assert!(
        !host.disk.borrow().state.values().any(holds),
        "a deleted note leaves the cache"
    );
}

#[test]
fn a_large_dictionary_is_cached_in_files_of_a_megabyte() {
    let host = MemoryHost::with("=== wiki/schema.md");
    host.put(
        "Numbers.md",
        (0..30_000)
            .map(|number| format!("{number:040} "))
            .collect::<String>(),
    );
    open(&host);
    let largest = host.disk.borrow().state.values().map(Vec::len).max();
    assert_eq!(largest, Some(1 << 20));
    host.disk
        .borrow_mut()
        .files
        .get_mut("Numbers.md")
        .unwrap()
        .0
        .fill(b'x');
    assert_eq!(
        found(&open(&host), &format!("{:040}", 29_999)),
        ["Numbers.md"]
    );
}

#[test]
fn rebuilds_a_damaged_cache() {
    let host = large_wiki();
    let expected = everything(&open(&host));
    let sound = host.disk.borrow().state.clone();
    assert_eq!(sound.len(), 4);
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes[20] ^= 1,
        |bytes| *bytes = sealed::seal("index 0", &[0_u8]),
    ];
    for (name, damage) in sound.keys().zip(damages.iter().cycle()) {
        damage(host.disk.borrow_mut().state.get_mut(name).unwrap());
        assert_eq!(everything(&open(&host)), expected, "{name}");
        assert!(host.disk.borrow().state == sound, "{name} is written again");
    }
}

#[test]
fn leaves_a_plain_folder_alone_and_survives_a_full_disk() {
    let host = large_wiki();
    host.fail_from.set(Some(0));
    assert_eq!(found(&open(&host), "w39")[0], "N39.md");
    host.remove("wiki/schema.md");
    host.writes.set(0);
    open(&host);
    assert_eq!(host.writes.get(), 0);
}
