//! Feeds and web pages.

use super::*;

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
            vault.serve(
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
fn a_page_that_changed_after_it_was_added_is_followed_beside_its_note() {
    let (vault, address) = (vault(), "https://news.example/tolls");
    let toll = |kroner: u32| {
        let page = format!("<title>Tolls</title><p>The toll is {kroner} kroner.");
        vault.serve(address, "text/html", page);
    };
    toll(5);
    vault.run("add", json!({"inputs": [address]}));
    toll(6);
    assert_eq!(
        follow(&vault, address)["added"],
        json!(["raw/Tolls 2026-03-09.md"])
    );
    toll(7);
    refresh(&vault);
    assert!(vault.text("raw/Tolls.md").contains("5 kroner"));
    assert!(vault.text("raw/Tolls 2026-03-09.md").contains("7 kroner"));
    assert_settled(&vault);
}

#[test]
fn a_later_version_of_a_file_is_saved_beside_it() {
    let vault = vault();
    let table = |toll: u32| {
        vault.serve(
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
    vault.serve(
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
    vault.serve(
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
    vault.serve(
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
    vault.serve(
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
        vault.serve("https://news.example/all", "text/xml", feed);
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
fn entries_that_lead_to_one_page_do_not_replace_each_other() {
    let vault = vault();
    let publish = |week: u32| {
        let item = format!(
            "<item><title>Weekly</title><link>https://news.example/weekly</link><guid>week-{week}</guid>\
             <description>The Tana River rose by {week} metres.</description></item>"
        );
        vault.serve(
            FEED,
            "application/rss+xml",
            format!("<rss><channel><title>News</title>{item}</channel></rss>"),
        );
    };
    publish(1);
    vault.run("follow", json!({"addresses": [FEED]}));
    publish(2);
    vault.run("refresh", json!({}));
    assert!(vault.text("raw/News/Weekly.md").contains("by 1 metres"));
    assert!(
        vault
            .text("raw/News/Weekly 2026-03-09.md")
            .contains("by 2 metres")
    );
}
