//! The list of what is followed, and its addresses.

use super::*;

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
