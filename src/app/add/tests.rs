//! The network here is make-believe: a table of names and replies in memory.

use catena_store::host::FetchReply;
use serde_json::{Value, json};

use crate::testing::zip::zip;
use crate::testing::{Fixture, MemoryHost};

const PICTURE: &[u8] = b"\x89PNG one IEND";

fn serve(fixture: &Fixture, url: &str, kind: &str, body: impl AsRef<[u8]>) {
    let reply = FetchReply {
        status: 200,
        content_type: Some(kind.into()),
        location: None,
    };
    fixture
        .host
        .web
        .borrow_mut()
        .insert(url.into(), (reply, body.as_ref().into()));
}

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

#[test]
fn an_article_is_saved_once_with_its_origin_and_pictures_and_nothing_active() {
    let fixture = online();
    let page = "<title>Tana: a river</title><link rel=stylesheet href=s.css><nav>Menu</nav><p>It is <a href=/long>long</a>. \
        [[Note]] &lt;% run %> <a href='javascript:run()'>Click</a><img src=a.png><img src=b.svg alt=Map><pre>= this.file</pre>";
    serve(&fixture, "https://news.example/tana", "text/html", page);
    serve(&fixture, "https://news.example/a.png", "image/png", PICTURE);
    serve(
        &fixture,
        "https://news.example/b.svg",
        "image/svg+xml",
        "<svg/>",
    );
    fixture
        .call(
            "add",
            json!({"inputs": ["https://news.example/tana"], "dry_run": true}),
        )
        .unwrap();
    assert!(fixture.host.files().is_empty());

    fixture.host.fetched.take();
    assert_eq!(
        add(&fixture, "https://news.example/tana")["added"],
        json!(["raw/Tana - a river.md"])
    );
    let picture = fixture
        .host
        .files()
        .into_keys()
        .find(|path| path.ends_with(".png"))
        .unwrap();
    let expected = format!(
        "---\ntitle: \"Tana: a river\"\nsource: \"https://news.example/tana\"\ncreated: 2026-03-09\n---\n\
        It is [long](https://news.example/long). \\[\\[Note\\]\\] &lt;\u{2060}% run %> Click\n\n![[{picture}]]\n\n\
        [Picture: Map](https://news.example/b.svg)\n\n```\n\u{2060}= this.file\n```\n"
    );
    assert_eq!(fixture.text("raw/Tana - a river.md"), expected);
    assert_eq!(fixture.host.fetched.take().len(), 3);

    let again = add(
        &fixture,
        "http://www.news.example/tana/?utm_source=mail#top",
    );
    assert_eq!(
        (&again["added"], &again["duplicates"]),
        (&json!([]), &json!(["raw/Tana - a river.md"]))
    );
    assert!(fixture.host.fetched.take().is_empty());
    fixture.call("undo", json!({})).unwrap();
    assert_eq!(fixture.status()["sources"], json!([]));
}

#[test]
fn a_public_site_cannot_lead_to_a_private_address() {
    let private = [
        "http://127.0.0.1/",
        "http://2130706433/",
        "http://0x7f.1/",
        "http://[::1]/",
        "http://[::ffff:10.0.0.1]/",
        "http://192.168.1.1/",
        "http://172.16.0.1/",
        "http://169.254.0.1/",
        "http://100.64.0.1/",
        "http://0.0.0.0/",
        "http://[fd00::1]/",
        "http://[fe80::1]/",
        "http://[64:ff9b::a00:1]/",
        "http://localhost./",
        "http://printer/",
        "http://nas.local/",
        "http://inside.example/",
        "http://news.example@inside.example/",
        "file:///notes.txt",
    ];
    for address in private {
        let fixture = online();
        redirect(&fixture, "https://news.example/r", address);
        serve(
            &fixture,
            "https://news.example/p",
            "text/html",
            format!("<p>Words.<img src='{address}'><img src=r>"),
        );
        serve(
            &fixture,
            "https://news.example/f",
            "text/xml",
            format!("<rss><item><link>{address}</link></item></rss>"),
        );
        assert_eq!(
            add(&fixture, "https://news.example/r")["error"]["code"],
            "unreachable",
            "{address}"
        );
        assert_eq!(
            add(&fixture, "https://news.example/p")["added"],
            json!(["raw/p.md"])
        );
        fixture
            .call(
                "add",
                json!({"inputs": ["https://news.example/f"], "full": true}),
            )
            .unwrap();
        assert!(
            fixture
                .host
                .fetched
                .take()
                .iter()
                .all(|url| url.starts_with("https://news.example/")),
            "{address}"
        );
    }
}

#[test]
fn a_person_may_name_a_private_address_but_not_come_back_to_one_through_a_public_site() {
    let fixture = online();
    serve(
        &fixture,
        "http://inside.example/p",
        "text/html",
        "<p>Words.<img src=a.png><img src=https://news.example/r>",
    );
    redirect(
        &fixture,
        "https://news.example/r",
        "http://inside.example/b.png",
    );
    add(&fixture, "http://inside.example/p");
    let mut fetched = fixture.host.fetched.take();
    fetched.sort();
    assert_eq!(
        fetched,
        [
            "http://inside.example/a.png",
            "http://inside.example/p",
            "https://news.example/r"
        ]
    );
}

#[test]
fn a_feed_gives_its_new_entries() {
    let fixture = online();
    let one = "<item><title>One &amp;amp; all</title><link>/1</link><pubDate>Mon, 01 Jun 2020 09:00:00 GMT</pubDate>\
        <description>Short.</description><content:encoded><![CDATA[<p>Tolls &amp; fees.</p>]]></content:encoded></item>";
    serve(
        &fixture,
        "https://news.example/f",
        "text/xml",
        format!("<?xml version='1.0'?><rss><title>News</title>{one}</rss>"),
    );
    assert_eq!(
        add(&fixture, "https://news.example/f")["added"],
        json!(["raw/News/One & all.md"])
    );
    assert!(
        fixture
            .text("raw/News/One & all.md")
            .ends_with("published: 2020-06-01\ncreated: 2026-03-09\n---\nTolls & fees.\n")
    );

    let atom = "<feed><title>News</title><entry><title>One</title><link href='/1'/><summary>Again.</summary></entry>\
        <entry><title>Two</title><link rel='edit' href='/e'/><link href='/2'/><content type='xhtml'><div><p>New.</p></div></content></entry></feed>";
    serve(&fixture, "https://news.example/f", "text/xml", atom);
    assert_eq!(
        add(&fixture, "https://news.example/f")["added"],
        json!(["raw/News/Two.md"])
    );
    assert!(
        fixture
            .host
            .fetched
            .take()
            .iter()
            .all(|url| url.ends_with("/f"))
    );
}

#[test]
fn episodes_that_share_a_link_are_each_saved_once() {
    let fixture = online();
    let added = |episodes: &[u8]| {
        let item = |n| {
            format!(
                "<item><title>E{n}</title><link>/show</link><description>On {n}.</description></item>"
            )
        };
        let items: String = episodes.iter().map(item).collect();
        serve(
            &fixture,
            "https://news.example/f",
            "text/xml",
            format!("<rss><title>Pod</title>{items}</rss>"),
        );
        fixture
            .call(
                "add",
                json!({"inputs": ["https://news.example/f"], "full": true}),
            )
            .unwrap()["added"]
            .clone()
    };
    assert_eq!(added(&[2, 1]), json!(["raw/Pod/E2.md", "raw/Pod/E1.md"]));
    assert_eq!(added(&[3, 2, 1]), json!(["raw/Pod/E3.md"]));
    assert!(
        fixture
            .host
            .fetched
            .take()
            .iter()
            .all(|url| url.ends_with("/f"))
    );
}

#[test]
fn a_search_of_hacker_news_saves_its_threads_and_not_their_articles() {
    let fixture = online();
    serve(
        &fixture,
        "https://hn.algolia.com/api/v1/search?query=tana+bridge&tags=story&hitsPerPage=20",
        "",
        r#"{"hits":[{"objectID":"7"}]}"#,
    );
    let thread = json!({"author": "ann", "title": "Tana", "url": "https://news.example/a", "created_at": "2020-06-01T09:00:00Z", "children": [
        {"author": "bo", "text": "It&#x27;s long.<p>&gt; Is it?", "children": [{"author": "cy", "text": "Yes."}]}, {"author": null}]});
    serve(
        &fixture,
        "https://hn.algolia.com/api/v1/items/7",
        "",
        thread.to_string(),
    );
    add(&fixture, "hn: tana bridge");
    let body = "[Tana](https://news.example/a)\n\n## Comment 1 by bo\n\nIt's long.\n\n> Is it?\n\n## Comment 2 by cy, replying to bo\n\nYes.\n";
    assert!(fixture.text("raw/Hacker News/Tana.md").ends_with(body));
    assert_eq!(
        add(&fixture, "https://news.ycombinator.com/item?id=7")["duplicates"],
        json!(["raw/Hacker News/Tana.md"])
    );
    assert_eq!(fixture.host.fetched.take().len(), 2);
}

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
fn one_bad_input_does_not_stop_the_others() {
    let fixture = online();
    fixture.host.put("bad.zip", zip(&[("../a.md", b"Words.")]));
    serve(
        &fixture,
        "https://news.example/tolls",
        "text/csv",
        "Town,Toll\nTana,5",
    );
    let inputs = [
        "bad.zip",
        "https://news.example/none",
        "https://news.example/tolls",
        "https://news.example/tolls",
    ];
    let report = fixture.call("add", json!({"inputs": inputs})).unwrap();
    assert!(
        report["error"]["message"]
            .as_str()
            .unwrap()
            .starts_with("bad.zip names a path outside")
    );
    assert_eq!(
        report["warnings"],
        json!(["https://news.example/none cannot be fetched (status 404). Check the address."])
    );
    assert_eq!(report["added"], json!(["raw/tolls.csv"]));
}

#[test]
fn undo_takes_back_a_notes_pictures_unless_another_note_shows_them() {
    let fixture = online();
    serve(
        &fixture,
        "https://news.example/p",
        "text/html",
        "<p>Words.<img src=a.png><img src=b.png>",
    );
    serve(&fixture, "https://news.example/a.png", "image/png", PICTURE);
    serve(
        &fixture,
        "https://news.example/b.png",
        "image/png",
        b"\x89PNG two IEND",
    );
    let pictures = || {
        Vec::from_iter(
            fixture
                .host
                .files()
                .into_keys()
                .filter(|path| path.starts_with("raw/")),
        )
    };
    add(&fixture, "https://news.example/p");
    let [shown, unused, _note] = pictures().try_into().unwrap();
    fixture.host.put("Diary.md", format!("![[{shown}]]"));

    let preview = fixture.call("undo", json!({"dry_run": true})).unwrap();
    assert!(
        preview["changed"]
            .as_array()
            .unwrap()
            .contains(&json!(unused))
            && pictures().len() == 3,
        "{preview}"
    );
    fixture.call("undo", json!({})).unwrap();
    assert_eq!(pictures(), [shown]);
}

#[test]
fn adding_a_file_is_an_operation_to_undo_until_it_is_edited_or_compiled() {
    for later in ["nothing", "edit", "compile"] {
        let fixture = online();
        serve(&fixture, "https://news.example/p", "text/html", "<p>Words.");
        serve(
            &fixture,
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
fn whichever_write_fails_no_picture_or_file_is_left_astray() {
    let inputs = ["https://news.example/p", "https://news.example/tolls"];
    for (input, undoes) in inputs
        .into_iter()
        .flat_map(|input| [(input, false), (input, true)])
    {
        let run = |failing: Option<usize>, tears: bool| {
            let fixture = online();
            serve(&fixture, inputs[0], "text/html", "<p>Words.<img src=a.png>");
            serve(&fixture, "https://news.example/a.png", "image/png", PICTURE);
            serve(&fixture, inputs[1], "text/csv", "Town,Toll\nTana,5");
            if undoes {
                add(&fixture, input);
            }
            let old = fixture.host.files();
            fixture.host.writes.set(0);
            fixture.host.fail_from.set(failing);
            fixture.host.tears.set(tears);
            let _ = if undoes {
                fixture.call("undo", json!({}))
            } else {
                fixture.call("add", json!({"inputs": [input]}))
            };
            fixture
                .host
                .disk
                .borrow_mut()
                .dead_holders
                .push("host-".into());
            let disk = fixture.host.disk.clone();
            let next = Fixture::on(MemoryHost {
                disk,
                name: "next".into(),
                ..MemoryHost::default()
            });
            next.call("recover", json!({})).unwrap();
            (old, next.host.files(), fixture.host.writes.get())
        };
        let (old, new, writes) = run(None, false);
        assert_ne!(old, new);
        for (failing, tears) in (0..writes).flat_map(|failing| [(failing, false), (failing, true)])
        {
            let (_, found, _) = run(Some(failing), tears);
            assert!(
                found == old || found == new,
                "{input}, undo {undoes}, write {failing}: {found:?}"
            );
        }
    }
}

/// Adds a file that is not in the source folder.
fn add_file(fixture: &Fixture, name: &str, bytes: &[u8]) -> Value {
    let path = format!("outside/{name}");
    fixture.host.put(&path, bytes);
    add(fixture, &path)
}

#[test]
fn a_json_feed_gives_a_note_for_each_entry() {
    let fixture = online();
    let feed = json!({"version": "https://jsonfeed.org/version/1.1", "title": "Rivers", "authors": [{"name": "Ann"}], "items": [
        {"id": "1", "url": "/tana", "title": "Tana", "content_html": "<p>It is <b>long</b>.", "date_published": "2020-10-01T08:00:00Z"},
        {"id": "2", "title": "Alta", "content_text": "It is short."},
    ]});
    serve(
        &fixture,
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
