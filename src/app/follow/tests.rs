//! The network here is make-believe: tables of replies, commits and messages in memory.

use catena_notes::error::ErrorCode;
use catena_store::host::{Checkout, FetchReply};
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

fn serve(vault: &Fixture, url: &str, kind: &str, body: impl AsRef<[u8]>) {
    let reply = FetchReply {
        status: 200,
        content_type: Some(kind.into()),
        ..FetchReply::default()
    };
    vault
        .host
        .web
        .borrow_mut()
        .insert(url.into(), (reply, body.as_ref().into()));
}

/// Each entry is its title and its text, the newest first.
fn publish(vault: &Fixture, entries: &[(&str, &str)]) {
    let item = |(title, text): &(&str, &str)| {
        format!(
            "<item><title>{title}</title><link>/{title}</link><description>{text}</description></item>"
        )
    };
    let items: String = entries.iter().map(item).collect();
    serve(
        vault,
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

#[test]
fn addresses_are_told_apart() {
    let id = "0123456789abcdef0123456789abcdef";
    let cases = [
        (
            "www.news.example/a#top",
            "https://www.news.example/a".into(),
        ),
        ("HN: tidal power", "hn:tidal power".into()),
        ("https://news.ycombinator.com/item?id=7", "hn:7".into()),
        (
            "https://github.com/ada/tides?tab=readme#readme",
            "git:https://github.com/ada/tides".into(),
        ),
        (
            "https://github.com/ada/tides/releases.atom",
            "https://github.com/ada/tides/releases.atom".into(),
        ),
        (
            "https://code.example/tides.git#next",
            "git:https://code.example/tides.git#next".into(),
        ),
        (
            "git@code.example:ada/tides",
            "git:git@code.example:ada/tides".into(),
        ),
        ("C:/code/tides/", "git:C:/code/tides".into()),
        (
            &format!("https://www.notion.so/team/Plan-{id}?pvs=4"),
            format!("notion:{id}"),
        ),
        (
            &format!("https://ada.notion.site/{}?v=1&p={id}", "f".repeat(32)),
            format!("notion:{id}"),
        ),
        (
            "imaps://ada@mail.example@imap.example/[Gmail]/All Mail",
            "imaps://ada@mail.example@imap.example/[Gmail]/All Mail".into(),
        ),
    ];
    for (typed, expected) in cases {
        let address = Address::parse(typed).unwrap();
        assert_eq!(address.text, expected);
        assert_eq!(
            Address::parse(&address.text).unwrap().identity(),
            address.identity()
        );
    }
    let refused = [
        "",
        "tides",
        "ftp://news.example/a",
        "git:ext::sh",
        "git:--upload-pack=x",
        "git:file:///etc",
        "notion:12",
        "https://ada:pw@news.example/",
        "git:https://token@code.example/a",
        "imaps://ada:pw@imap.example/",
        "imaps://imap.example/",
    ];
    for typed in refused {
        let error = Address::parse(typed)
            .err()
            .unwrap_or_else(|| panic!("{typed} was taken"));
        assert!(
            error.code == ErrorCode::Usage && !error.message.contains("pw"),
            "{error}"
        );
    }
}

#[test]
fn a_feed_starts_with_its_newest_entries_and_then_gives_all_that_are_new_or_changed() {
    let vault = vault();
    let old = [
        (
            "Ice",
            "The Tana River freezes in November. The Tana River thaws in May.",
        ),
        ("Old", "The Tana River is old."),
    ];
    publish(&vault, &old);
    let request =
        |dry_run| json!({"addresses": [FEED], "options": {"limit": 1, "dry_run": dry_run}});
    assert_eq!(vault.run("follow", request(true))["added"], json!([ICE]));
    assert!(vault.host.files().is_empty());
    assert!(
        vault.run("follow", request(false))["warnings"][0]
            .as_str()
            .unwrap()
            .contains("newest 1 of 2")
    );
    assert!(vault.text(LIST).contains(&format!(
        "\n\n- `{FEED}` River news\n\n<!-- catena-following\n"
    )));
    assert!(vault.calls().is_empty());
    assert_settled(&vault);
    vault.compile(&[]);
    assert!(
        vault
            .text(RIVER)
            .contains("“The Tana River freezes in November.")
    );
    assert_settled(&vault);

    let new = [
        ("A", "The Tana River has salmon."),
        ("B", "The Tana River has trout."),
        (
            "Ice",
            "The Tana River freezes in October. The Tana River thaws in May.",
        ),
    ];
    publish(
        &vault,
        &[&new[..], &[("Old", "The Tana River is very old.")]].concat(),
    );
    let report = vault.run(
        "refresh",
        json!({"names": ["river NEWS"], "options": {"limit": 1}}),
    );
    assert_eq!(
        report["added"],
        json!(["raw/River news/A.md", "raw/River news/B.md"])
    );
    assert_eq!(report["updated"], json!([ICE]));
    assert_settled(&vault);
    vault.compile(&[]);
    assert!(vault.text(RIVER).contains("October") && !vault.text(RIVER).contains("November"));

    // The feed's key stands in the list alone, which is no page and reaches no model.
    let holders: Vec<String> = vault
        .host
        .files()
        .into_iter()
        .filter(|(_, text)| text.contains("s3cret") || text.contains("catena-following"))
        .map(|(path, _)| path)
        .collect();
    assert_eq!(holders, [LIST]);
    assert!(
        vault
            .calls()
            .iter()
            .all(|call| !call.prompt.contains("s3cret"))
    );
    assert!(
        !vault
            .run("lint", json!({}))
            .to_string()
            .contains("catena-following")
    );
}

#[test]
fn what_a_person_edited_or_deleted_stays_so_and_what_they_moved_is_followed() {
    let vault = vault();
    publish(
        &vault,
        &[
            ("Ice", "Ice in November."),
            ("Fish", "Salmon in June."),
            ("Boats", "Boats in July."),
        ],
    );
    follow(&vault, FEED);
    vault.replace(ICE, "November.", "November!");
    vault.host.remove("raw/River news/Fish.md");
    vault.rename("raw/River news/Boats.md", "raw/Boats.md");
    vault.replace_all("raw/Boats.md", "\n", "\r\n");
    // Another device has the notes, and none of the state.
    vault.host.disk.borrow_mut().state.clear();
    assert_settled(&vault);

    publish(
        &vault,
        &[
            ("Ice", "Ice in October."),
            ("Fish", "Salmon in May."),
            ("Boats", "Boats in August."),
        ],
    );
    let report = refresh(&vault);
    assert_eq!(
        (&report["added"], &report["updated"]),
        (&json!([]), &json!(["raw/Boats.md"]))
    );
    assert_eq!(report["warnings"].as_array().unwrap().len(), 2);
    assert!(vault.text(ICE).contains("November!") && vault.text("raw/Boats.md").contains("August"));
    assert_settled(&vault);

    vault.replace(ICE, "November!", "November.");
    assert_eq!(refresh(&vault)["updated"], json!([ICE]));
}

#[test]
fn an_edit_during_a_refresh_is_kept() {
    let vault = following_ice();
    publish(&vault, &[("Ice", "The Tana River freezes in October.")]);
    vault.host.fetched.take();
    let has_fetched = || !vault.host.fetched.borrow().is_empty();
    let edit = || vault.replace(ICE, "November", "early November");
    let report = vault
        .interrupt("refresh", json!({}), &has_fetched, &edit)
        .unwrap();
    assert_eq!(report["error"]["code"], "conflict");
    assert!(vault.text(ICE).contains("early November"));
    assert_settled(&vault);
}

#[test]
fn a_refresh_is_undone_whole_and_lands_whole() {
    let update = [
        ("Fish", "The Tana River has salmon."),
        ("Ice", "The Tana River freezes in October."),
    ];
    let sources = |vault: &Fixture| {
        let mut files = vault.host.files();
        files.retain(|path, _| path.starts_with("raw/") || path == LIST);
        files
    };
    let vault = following_ice();
    vault.compile(&[]);
    let (before, disk) = (sources(&vault), vault.host.disk.borrow().clone());
    publish(&vault, &update);
    let writes = vault.host.writes.get();
    refresh(&vault);
    let (after, writes) = (sources(&vault), vault.host.writes.get() - writes);
    vault.run("undo", json!({}));
    assert_eq!(sources(&vault), before);

    for failing in 0..writes {
        let host = MemoryHost::default();
        host.disk.replace(disk.clone());
        let vault = Fixture::on(host);
        publish(&vault, &update);
        vault.host.fail_from.set(Some(failing));
        let _ = vault.call("refresh", json!({}));
        vault.host.fail_from.set(None);
        refresh(&vault);
        assert_eq!(sources(&vault), after, "after a failure at write {failing}");
    }
}

#[test]
fn a_page_that_was_added_is_taken_over_only_if_it_is_untouched() {
    for is_edited in [false, true] {
        let vault = vault();
        let page = |text: &str| {
            serve(
                &vault,
                "https://news.example/tolls",
                "text/html",
                format!("<title>Tolls</title><p>{text}"),
            )
        };
        page("The toll is 5 kroner.");
        vault.run("add", json!({"inputs": ["https://news.example/tolls"]}));
        if is_edited {
            vault.replace("raw/Tolls.md", "title:", "tags: [mine]\ntitle:");
        }
        assert_eq!(
            follow(&vault, "https://news.example/tolls")["duplicates"],
            json!(["raw/Tolls.md"])
        );
        page("The toll is 7 kroner.");
        refresh(&vault);
        assert_eq!(vault.text("raw/Tolls.md").contains("5 kroner"), is_edited);
        assert_settled(&vault);
    }
}

#[test]
fn a_later_version_of_a_file_is_saved_beside_it() {
    let vault = vault();
    let table = |toll: u32| {
        serve(
            &vault,
            "https://news.example/tolls.csv",
            "text/csv",
            format!("Town,Toll\nTana,{toll}"),
        )
    };
    table(5);
    follow(&vault, "https://news.example/tolls.csv");
    assert_settled(&vault);
    table(7);
    assert_eq!(
        refresh(&vault)["added"],
        json!(["raw/tolls 2026-03-09.csv"])
    );
    assert_settled(&vault);
}

#[test]
fn full_pages_are_fetched_once_and_one_that_failed_is_tried_again() {
    let vault = vault();
    publish(&vault, &[("Ice", "Summary one."), ("Fish", "")]);
    serve(
        &vault,
        "https://news.example/Ice",
        "text/html",
        "<p>The whole story of the ice.",
    );
    let report = vault.run("follow", json!({"addresses": [FEED], "full": true}));
    assert_eq!(
        (
            &report["added"],
            report["warnings"].as_array().unwrap().len()
        ),
        (&json!([ICE]), 1)
    );
    assert!(
        vault.text(ICE).contains("whole story")
            && vault.text(LIST).contains("` (full pages) River news")
    );
    serve(
        &vault,
        "https://news.example/Fish",
        "text/html",
        "<p>The whole story of the fish.",
    );
    vault.host.fetched.take();
    assert_eq!(refresh(&vault)["added"], json!(["raw/River news/Fish.md"]));
    assert_eq!(
        vault.host.fetched.take(),
        [FEED, "https://news.example/Fish"]
    );
    assert_settled(&vault);
}

#[test]
fn entries_without_a_page_or_with_one_name_do_not_replace_each_other() {
    let vault = vault();
    let items = ["First words.", "Second words."]
        .map(|text| format!("<item><title>Note</title><description>{text}</description></item>"));
    serve(
        &vault,
        FEED,
        "text/xml",
        format!(
            "<rss><channel><title>N</title>{}</channel></rss>",
            items.concat()
        ),
    );
    assert_eq!(
        follow(&vault, FEED)["added"],
        json!(["raw/N/Note.md", "raw/N/Note 2.md"])
    );
    assert_settled(&vault);
    let third = "<item><title>Note</title><description>Third words.</description></item>";
    serve(
        &vault,
        FEED,
        "text/xml",
        format!(
            "<rss><channel><title>N</title>{third}{}</channel></rss>",
            items.concat()
        ),
    );
    let report = refresh(&vault);
    assert_eq!(
        (&report["added"], &report["updated"]),
        (&json!(["raw/N/Note 3.md"]), &json!([]))
    );
}

#[test]
fn an_entry_that_repeats_another_is_saved_once_it_differs() {
    let vault = vault();
    publish(
        &vault,
        &[("Ice", "More to come."), ("Fish", "More to come.")],
    );
    assert_eq!(follow(&vault, FEED)["duplicates"], json!([ICE]));
    assert_settled(&vault);
    publish(&vault, &[("Ice", "More to come."), ("Fish", "They came.")]);
    assert_eq!(refresh(&vault)["added"], json!(["raw/River news/Fish.md"]));
}

#[test]
fn an_entry_of_two_feeds_has_one_note() {
    let vault = vault();
    let publish_both = |text: &str| {
        publish(&vault, &[("Ice", text)]);
        let feed = vault.host.web.borrow()[FEED].1.clone();
        serve(&vault, "https://news.example/all", "text/xml", feed);
    };
    publish_both("It froze.");
    follow(&vault, FEED);
    assert_eq!(
        follow(&vault, "https://news.example/all")["duplicates"],
        json!([ICE])
    );
    publish_both("It thawed.");
    let report = refresh(&vault);
    assert_eq!(
        (&report["updated"], &report["warnings"]),
        (&json!([ICE]), &json!([]))
    );
    assert_settled(&vault);
}

#[test]
fn a_hacker_news_thread_is_fetched_again_only_when_it_has_more_comments() {
    let vault = vault();
    let api = "https://hn.algolia.com/api/v1";
    let post = |comments: &[&str]| {
        let hits = json!({"hits": [{"objectID": "7", "num_comments": comments.len()}]});
        serve(
            &vault,
            &format!("{api}/search_by_date?query=tidal+power&tags=story&hitsPerPage=100"),
            "",
            hits.to_string(),
        );
        let children: Vec<Value> = comments
            .iter()
            .map(|text| json!({"author": "bo", "text": text}))
            .collect();
        serve(
            &vault,
            &format!("{api}/items/7"),
            "",
            json!({"author": "ada", "title": "Tides", "children": children}).to_string(),
        );
    };
    post(&[]);
    assert_eq!(
        follow(&vault, "hn:tidal power")["added"],
        json!(["raw/Hacker News/Tides.md"])
    );
    vault.host.fetched.take();
    assert_settled(&vault);
    assert_eq!(vault.host.fetched.take().len(), 1);
    post(&["It works."]);
    assert_eq!(
        refresh(&vault)["updated"],
        json!(["raw/Hacker News/Tides.md"])
    );
}

#[test]
fn a_repository_follows_its_commits_and_a_module_that_is_gone_is_retracted() {
    let vault = vault();
    let commit = |name: &str| {
        vault.host.checkout.replace(Some(Checkout {
            folder: "clone".into(),
            commit: name.into(),
        }))
    };
    vault
        .host
        .put("clone/README.md", "Tides predicts the tide.");
    vault.host.put(
        "clone/moon/phase.py",
        "# Computes the phase of the moon. It takes a date and a place.\ndef phase(): pass\n",
    );
    vault.host.put(
        "clone/sea/level.py",
        "# Computes the level of the sea. It takes the name of a harbour.\ndef level(): pass\n",
    );
    commit("a1");
    assert_eq!(
        follow(&vault, "https://code.example/tides.git")["added"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    assert_settled(&vault);
    vault.compile(&[]);
    assert!(
        vault
            .text("wiki/code/tides/tides › moon.md")
            .contains("phase of the moon")
    );

    vault.host.remove("clone/moon/phase.py");
    vault.host.put(
        "clone/sea/level.py",
        "# Computes the height of the sea. It takes the name of a harbour.\ndef level(): pass\n",
    );
    commit("b2");
    let report = refresh(&vault);
    assert_eq!(
        (&report["updated"], &report["removed"]),
        (
            &json!(["raw/tides (code)/sea.md"]),
            &json!(["raw/tides (code)/moon.md"])
        )
    );
    vault.compile(&[]);
    assert!(
        vault.wiki().contains("height of the sea") && !vault.wiki().contains("phase of the moon")
    );
    assert_settled(&vault);

    assert!(
        !vault.run("lint", json!({}))["findings"]
            .to_string()
            .contains("dead-link")
    );

    // Another repository of that name gets a copy of its own.
    assert_eq!(
        follow(&vault, "https://other.example/tides.git")["added"][0],
        "raw/tides 2 (code)/architecture.md"
    );
    assert_eq!(vault.host.open_checkouts.get(), 0);
}

#[test]
fn mail_is_saved_once_even_after_the_server_numbers_it_afresh() {
    let vault = vault();
    let mail = |subject: &str, text: &str| {
        format!(
            "From: ada@mail.example\r\nSubject: {subject}\r\nDate: 2 Mar 2026 10:00 +0000\r\n\r\n{text}\r\n"
        )
    };
    let (ice, fish) = (mail("Ice", "It froze."), mail("Fish", "They came."));
    vault
        .host
        .mail
        .replace((1, [(3, ice.clone()), (4, mail("Empty", ""))].into()));
    let report = follow(&vault, "imaps://ada@imap.example/River");
    assert_eq!(
        report["added"],
        json!(["raw/Mail/River/2026-03-02 Ice.eml"])
    );
    assert!(
        report["warnings"][0]
            .as_str()
            .unwrap()
            .contains("message 4 was left out"),
        "{report:#}"
    );
    assert_settled(&vault);

    vault.host.remove("raw/Mail/River/2026-03-02 Ice.eml");
    vault.host.mail.replace((2, [(1, ice), (2, fish)].into()));
    assert_eq!(
        refresh(&vault)["added"],
        json!(["raw/Mail/River/2026-03-02 Fish.eml"])
    );
    let elsewhere = vault.run("refresh", json!({"options": {"unavailable": ["mail"]}}));
    assert!(
        elsewhere["warnings"][0]
            .as_str()
            .unwrap()
            .contains("command line")
            && elsewhere["error"].is_null()
    );
}

#[test]
fn the_list_is_a_persons_to_edit_and_one_bad_line_stops_no_other() {
    let vault = vault();
    publish(&vault, &[("Ice", "It froze.")]);
    let own = format!(
        "My feeds:\r\n\r\n* nonsense\r\n* https://news.example/gone it was good\r\n* [The news]({FEED})\r\n\r\nThe end.\r\n"
    );
    vault.host.put(LIST, &own);
    let listed = vault.run("following", json!({}));
    assert_eq!(listed["entries"][0]["kind"], Value::Null);
    assert_eq!(
        listed["entries"][2],
        json!({"address": FEED, "title": "The news", "kind": "web", "full": false})
    );
    let report = refresh(&vault);
    assert_eq!(
        (&report["added"], &report["refreshed"]),
        (&json!([ICE]), &json!([FEED]))
    );
    assert_eq!(
        (
            &report["error"]["code"],
            report["warnings"].as_array().unwrap().len()
        ),
        (&json!("usage"), 1)
    );
    assert!(vault.text(LIST).starts_with(&own));

    assert_eq!(
        vault
            .call("unfollow", json!({"names": ["tea"]}))
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
    vault.run(
        "unfollow",
        json!({"names": ["nonsense", "the news", "http://www.news.example/gone/"]}),
    );
    assert_eq!(vault.text(LIST), "My feeds:\r\n\r\n\r\nThe end.\r\n");
    assert!(vault.host.get(ICE).is_some());
}

#[test]
fn what_cannot_be_fetched_is_not_listed_and_following_twice_lists_once() {
    let vault = vault();
    assert_eq!(
        vault.run("follow", json!({"addresses": [FEED]}))["error"]["code"],
        "unreachable"
    );
    assert!(vault.host.files().is_empty());
    let vault = following_ice();
    assert_eq!(follow(&vault, FEED)["changed"], json!([]));
}
