//! Files and exports from outside the source folder.

use super::*;

#[test]
fn a_notion_export_keeps_its_links_and_loses_its_ids() {
    let (fixture, a, b) = (online(), "a".repeat(32), "b".repeat(32));
    let inner = zip(&[
        (
            &format!("Home {a}.md"),
            format!("# Home\n\nSee [Tana](Home%20{a}/Tana%20{b}.md).").as_bytes(),
        ),
        (&format!("Home {a}/Tana {b}.md"), b"# Tana\n\nLong."),
        (&format!("Tolls {b}.csv"), b"Town\nTana"),
        (&format!("Tolls {b}_all.csv"), b"Town,Toll\nTana,5"),
        (
            &format!("Tolls {b}/Tana {}.md", "c".repeat(32)),
            b"# Tana\n\nToll: 5",
        ),
    ]);
    fixture
        .host
        .put("export.zip", zip(&[("Export-1-Part-1.zip", &inner)]));
    assert_eq!(
        add(&fixture, "export.zip")["added"],
        json!([
            "raw/Notion/Tolls.csv",
            "raw/Notion/Home.md",
            "raw/Notion/Home/Tana.md"
        ])
    );
    assert!(
        fixture
            .text("raw/Notion/Home.md")
            .ends_with("See [[raw/Notion/Home/Tana|Tana]].\n")
    );
    assert_eq!(add(&fixture, "export.zip")["added"], json!([]));
}

#[test]
fn a_later_notion_export_gives_the_pages_that_changed() {
    let (fixture, a, b) = (online(), "a".repeat(32), "b".repeat(32));
    let export = |home: &str, tana: &str| {
        let home = format!("# Home\n\n{home} [Tana](Tana%20{b}.md).");
        let archive = zip(&[
            (&format!("Home {a}.md"), home.as_bytes()),
            (
                &format!("Tana {b}.md"),
                format!("# Tana\n\n{tana}").as_bytes(),
            ),
        ]);
        add_file(&fixture, "export.zip", &archive)
    };
    export("See", "It is 360 km long.");
    let report = export("See", "It is 361 km long.");
    assert_eq!(report["added"], json!(["raw/Notion/Tana 2026-03-09.md"]));
    assert_eq!(report["duplicates"], json!(["raw/Notion/Home.md"]));
    assert!(fixture.text("raw/Notion/Tana.md").contains("360"));

    export("Start at", "It is 361 km long.");
    let home = fixture.text("raw/Notion/Home 2026-03-09.md");
    assert!(home.ends_with("Start at [[raw/Notion/Tana 2026-03-09|Tana]].\n"));
}

#[test]
fn an_x_archive_gives_own_posts_in_threads_and_a_later_one_only_what_is_new() {
    let fixture = online();
    let post = |id: &str, parent: Option<&str>, text: &str| {
        json!({"tweet": {"id_str": id, "in_reply_to_status_id_str": parent, "full_text": text, "created_at": "Wed Oct 10 20:19:24 +0000 2018",
            "entities": {"urls": [{"url": "https://t.co/a", "expanded_url": "news.example/a"}]}}})
    };
    let mut posts = vec![
        post("2", Some("1"), "And new."),
        post("1", None, "Long &amp; high. https://t.co/a"),
        post("3", None, "RT @bo: No."),
    ];
    let add_archive = |posts: &[Value]| {
        let list = format!("window.YTD.tweets.part0 = {}", json!(posts));
        let account = br#"window.YTD.account.part0 = [{"account": {"username": "ann"}}]"#;
        fixture.host.put(
            "x.zip",
            zip(&[
                ("data/tweets.js", list.as_bytes()),
                ("data/account.js", account),
                ("data/direct-messages.js", b"Private"),
            ]),
        );
        fixture.text(add(&fixture, "x.zip")["added"][0].as_str().unwrap())
    };
    let body = "---\n## Post 1 of 2018-10-10\n\nLong & high. news.example/a\n\n[↗](https://x.com/ann/status/1)\n\nAnd new.\n\n[↗](https://x.com/ann/status/2)\n";
    assert!(add_archive(&posts).ends_with(body));
    posts.push(post("4", None, "Later."));
    assert!(
        add_archive(&posts).ends_with(
            "---\n## Post 1 of 2018-10-10\n\nLater.\n\n[↗](https://x.com/ann/status/4)\n"
        )
    );
}

#[test]
fn adding_a_file_is_an_operation_to_undo_until_it_is_edited_or_compiled() {
    for later in ["nothing", "edit", "compile"] {
        let fixture = online();
        fixture.serve("https://news.example/p", "text/html", "<p>Words.");
        fixture.serve(
            "https://news.example/tolls",
            "text/csv",
            "Town,Toll\nTana,5",
        );
        add(&fixture, "https://news.example/p");
        add(&fixture, "https://news.example/tolls");
        match later {
            "edit" => fixture.replace("raw/tolls.csv", "5", "6"),
            "compile" => drop(fixture.compile(&["raw/tolls.csv"])),
            _ => {}
        }
        let undone = fixture.call("undo", json!({"id": (later == "compile").then_some("2")}));
        assert_eq!(undone.is_ok(), later == "nothing", "{later}: {undone:?}");
        assert_eq!(
            fixture.host.get("raw/tolls.csv").is_none(),
            later == "nothing"
        );
        assert!(fixture.host.get("raw/p.md").is_some());
    }
}

#[test]
fn a_notion_pages_own_html_loads_nothing() {
    let fixture = online();
    let page = "# Home\n\n<aside>\n<img src=\"https://www.notion.so/icons/a.svg\" /> Mind the gap.\n\n</aside>\n\n\
        See <iframe src=//news.example></iframe>, <% run %> and `<b>`.";
    fixture.host.put(
        "export.zip",
        zip(&[(&format!("Home {}.md", "a".repeat(32)), page.as_bytes())]),
    );
    add(&fixture, "export.zip");
    let note = fixture.text("raw/Notion/Home.md");
    assert!(
        !["<img", "<iframe", "<%"]
            .iter()
            .any(|active| note.contains(active)),
        "{note}"
    );
    assert!(
        note.contains("<aside>\n Mind the gap.") && note.contains("`<b>`"),
        "{note}"
    );
}

#[test]
fn a_json_feed_gives_a_note_for_each_entry() {
    let fixture = online();
    let feed = json!({"version": "https://jsonfeed.org/version/1.1", "title": "Rivers", "authors": [{"name": "Ann"}], "items": [
        {"id": "1", "url": "/tana", "title": "Tana", "content_html": "<p>It is <b>long</b>.", "date_published": "2020-10-01T08:00:00Z"},
        {"id": "2", "title": "Alta", "content_text": "It is short."},
    ]});
    fixture.serve(
        "https://news.example/feed",
        "application/feed+json",
        feed.to_string(),
    );
    assert_eq!(
        add(&fixture, "https://news.example/feed")["added"],
        json!(["raw/Rivers/Tana.md", "raw/Rivers/Alta.md"])
    );
    let note = fixture.text("raw/Rivers/Tana.md");
    for part in [
        "https://news.example/tana",
        "Ann",
        "2020-10-01",
        "It is long.",
    ] {
        assert!(note.contains(part), "{note}");
    }
    assert_eq!(
        add(&fixture, "https://news.example/feed")["added"],
        json!([])
    );
}

#[test]
fn a_note_brings_the_pictures_beside_it_and_names_the_others() {
    let fixture = online();
    fixture.host.put("outside/img/old gate.png", PICTURE);
    fixture.host.put("private.png", PICTURE);
    let report = add_file(
        &fixture,
        "Gate.md",
        b"Shut.\n\n![](img/old%20gate.png) ![](../private.png) ![[lost.png]]",
    );
    assert_eq!(report["added"], json!(["raw/Gate.md"]));
    let saved: Vec<String> = fixture
        .host
        .files()
        .into_keys()
        .filter(|path| path.starts_with("raw/"))
        .collect();
    assert_eq!(saved, ["raw/Gate.md", "raw/img/old gate.png"]);
    assert!(
        report["warnings"][0]
            .as_str()
            .unwrap()
            .contains("2 pictures could not be copied with it (../private.png")
    );
}

#[test]
fn a_notion_export_without_ids_on_its_folders_still_keeps_bare_rows_in_their_table() {
    let id = "152bb52ee2b5804da922efa8c3194444";
    for folder in [
        "Habits".into(),
        "Habits 152b-4444".into(),
        format!("Habits {id}"),
    ] {
        let export = zip(&[
            (
                &format!("Home/Habits {id}_all.csv"),
                b"Name,Done\nRun,Yes\nSwim,No",
            ),
            (
                &format!("Home/{folder}/Run {}.md", id.replace('4', "5")),
                b"# Run\n\nDone: Yes",
            ),
            (
                &format!("Home/{folder}/Swim {}.md", id.replace('4', "6")),
                b"# Swim\n\nDone: No\n\nThe lake froze.",
            ),
        ]);
        let report = add_file(&online(), "export.zip", &export);
        let added = report["added"]
            .as_array()
            .unwrap()
            .iter()
            .map(|path| path.as_str().unwrap());
        let names: Vec<&str> = added.map(catena_notes::vault::file_name).collect();
        assert_eq!(names, ["Habits.csv", "Swim.md"], "{folder}");
    }
}

#[test]
fn a_chat_export_gives_a_source_for_each_conversation_once() {
    let fixture = online();
    let chat = |name: &str| json!({"name": name, "chat_messages": [{"sender": "assistant", "text": name}]});
    let all =
        json!([chat("Weirs"), chat("Locks"), {"name": "Empty", "chat_messages": []}]).to_string();
    let export = zip(&[
        ("conversations.json", all.as_bytes()),
        ("users.json", b"[]"),
    ]);
    assert_eq!(
        add_file(&fixture, "data.zip", &export)["added"],
        json!(["raw/Claude/Weirs.json", "raw/Claude/Locks.json"])
    );
    assert_eq!(
        add_file(&fixture, "conversations.json", all.as_bytes())["added"],
        json!([])
    );
    let read = fixture
        .call("passages", json!({"path": "raw/Claude/Locks.json"}))
        .unwrap();
    assert_eq!(read["passages"][0]["text"], "Claude: Locks");
}

#[test]
fn the_question_about_an_archives_mail_labels_can_be_answered() {
    let fixture = online();
    let mailbox = ["Pósthólf", "Rusl"]
        .map(|label| format!("From - \nFrom: Ada\nX-Gmail-Labels: {label}\n\nIn {label}.\n\n"))
        .concat();
    let takeout = zip(&[
        ("Takeout/Póstur/Allt.mbox", mailbox.as_bytes()),
        ("Takeout/archive_browser.html", b"<p>Your account."),
    ]);
    fixture.host.put("outside/takeout.zip", &takeout);
    let add = |labels: Value| {
        let request = json!({"inputs": ["outside/takeout.zip"], "skip_labels": labels});
        fixture.call("add", request)
    };
    let asked = format!("{:?}", add(json!([])));
    assert!(asked.contains("Which stand for spam or trash?"), "{asked}");
    assert_eq!(
        add(json!(["Rusl"])).unwrap()["added"],
        json!(["raw/takeout.mbox"])
    );
    let read = fixture.run("passages", json!({"path": "raw/takeout.mbox"}));
    assert_eq!(
        read["passages"],
        json!([{"place": "", "text": "In Pósthólf."}])
    );
}
