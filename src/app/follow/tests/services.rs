//! Hacker News, repositories and mail.

use super::*;

#[test]
fn a_hacker_news_thread_is_fetched_again_only_when_it_has_more_comments() {
    let vault = vault();
    let api = "https://hn.algolia.com/api/v1";
    let post = |comments: &[&str]| {
        let hits = json!({"hits": [{"objectID": "7", "num_comments": comments.len()}]});
        vault.serve(
            &format!("{api}/search_by_date?query=tidal+power&tags=story&hitsPerPage=100"),
            "",
            hits.to_string(),
        );
        let children: Vec<Value> = comments
            .iter()
            .map(|text| json!({"author": "bo", "text": text}))
            .collect();
        vault.serve(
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
fn a_search_with_more_new_threads_than_one_listing_holds_misses_none() {
    let (vault, api) = (vault(), "https://hn.algolia.com/api/v1");
    let publish = |last: usize| {
        for size in [100, 1000] {
            let hits = (1..=last)
                .rev()
                .take(size)
                .map(|id| json!({"objectID": id.to_string()}));
            let address = format!("{api}/search_by_date?query=tides&tags=story&hitsPerPage={size}");
            vault.serve(
                &address,
                "",
                json!({"hits": Vec::from_iter(hits)}).to_string(),
            );
        }
        for id in 1..=last {
            let story = json!({"author": "ada", "title": format!("Tide {id}"), "text": format!("It is {id} m.")});
            vault.serve(&format!("{api}/items/{id}"), "", story.to_string());
        }
    };
    publish(1);
    follow(&vault, "hn:tides");
    publish(104);
    assert_eq!(refresh(&vault)["added"].as_array().unwrap().len(), 103);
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
