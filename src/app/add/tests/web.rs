//! Pages, feeds and threads, and the addresses that may not be fetched.

use super::*;

#[test]
fn an_article_is_saved_once_with_its_origin_and_pictures_and_nothing_active() {
    let fixture = online();
    let page = "<title>Tana: a river</title><link rel=stylesheet href=s.css><nav>Menu</nav><p>It is <a href=/long>long</a>. \
        [[Note]] &lt;% run %> <a href='javascript:run()'>Click</a><img src=a.png><img src=b.svg alt=Map><pre>= this.file</pre>";
    fixture.serve("https://news.example/tana", "text/html", page);
    fixture.serve("https://news.example/a.png", "image/png", PICTURE);
    fixture.serve("https://news.example/b.svg", "image/svg+xml", "<svg/>");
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

    fixture.serve(
        "https://news.example/tana/?utm_source=mail",
        "text/html",
        page,
    );
    let again = add(&fixture, "https://news.example/tana/?utm_source=mail#top");
    assert_eq!(
        (&again["added"], &again["duplicates"]),
        (&json!([]), &json!(["raw/Tana - a river.md"]))
    );
    assert_eq!(fixture.host.fetched.take().len(), 1);
    fixture.call("undo", json!({})).unwrap();
    assert_eq!(fixture.status()["sources"], json!([]));
}

#[test]
fn a_page_that_has_changed_is_saved_beside_its_earlier_note() {
    let (fixture, address) = (online(), "https://news.example/tana");
    let publish = |heading: &str, low: &str| {
        let page = format!(
            "<title>Tana</title><p>It is long.<h2>{heading}</h2><p>The low is {low} degrees."
        );
        fixture.serve(address, "text/html", page);
    };
    publish("Measured", "5");
    add(&fixture, address);
    let annotated = fixture.text("raw/Tana.md") + "\nI swam there.\n";
    fixture.host.put("raw/Tana.md", &annotated);
    assert_eq!(add(&fixture, address)["duplicates"], json!(["raw/Tana.md"]));

    publish("Measured", "-5");
    let report = add(&fixture, address);
    assert_eq!(report["added"], json!(["raw/Tana 2026-03-09.md"]));
    let warning = report["warnings"][0].as_str().unwrap();
    assert!(warning.contains("is a newer version of raw/Tana.md"));
    assert!(
        fixture
            .text("raw/Tana 2026-03-09.md")
            .contains("is -5 degrees")
    );
    assert_eq!(fixture.text("raw/Tana.md"), annotated);
    assert_eq!(
        add(&fixture, address)["duplicates"],
        json!(["raw/Tana 2026-03-09.md"])
    );

    publish("Rumoured", "-5");
    fixture.replace("raw/Tana.md", "title:", "publish: false\ntitle:");
    let warning = add(&fixture, address)["warnings"][0].to_string();
    assert!(
        warning.contains("raw/Tana 2026-03-09 2.md is a newer version of raw/Tana 2026-03-09.md")
    );
    assert!(
        fixture
            .text("raw/Tana 2026-03-09 2.md")
            .contains("\npublish: false\n")
    );
}

#[test]
fn a_feeds_changed_entry_and_its_full_page_are_new_and_its_teaser_is_not() {
    let (fixture, feed) = (online(), "https://news.example/feed");
    let publish = |teaser: &str| {
        let item = format!(
            "<item><title>Ice</title><link>/ice</link><description>{teaser}</description></item>"
        );
        fixture.serve(
            feed,
            "text/xml",
            format!("<rss><title>News</title>{item}</rss>"),
        );
    };
    let page =
        "<p>The Tana freezes in November. The ice is a metre thick by March, and carries lorries.";
    fixture.serve("https://news.example/ice", "text/html", page);
    publish("It froze on 3 May.");
    add(&fixture, feed);
    publish("It froze on 4 May.");
    assert_eq!(
        add(&fixture, feed)["added"],
        json!(["raw/News/Ice 2026-03-09.md"])
    );

    let full = || fixture.run("add", json!({"inputs": [feed], "full": true}));
    assert_eq!(full()["added"], json!(["raw/News/Ice 2026-03-09 2.md"]));
    assert_eq!(full()["added"], json!([]));
    publish("Read about the ice.");
    let report = add(&fixture, feed);
    assert_eq!(report["added"], json!([]));
    assert!(
        report["warnings"]
            .to_string()
            .contains("only summarises 1 article")
    );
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
        fixture.serve(
            "https://news.example/p",
            "text/html",
            format!("<p>Words.<img src='{address}'><img src=r>"),
        );
        fixture.serve(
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
    fixture.serve(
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
    fixture.serve(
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
    fixture.serve("https://news.example/f", "text/xml", atom);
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
        fixture.serve(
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
    fixture.serve(
        "https://hn.algolia.com/api/v1/search?query=tana+bridge&tags=story&hitsPerPage=20",
        "",
        r#"{"hits":[{"objectID":"7"}]}"#,
    );
    let thread = json!({"author": "ann", "title": "Tana", "url": "https://news.example/a", "created_at": "2020-06-01T09:00:00Z", "children": [
        {"author": "bo", "text": "It&#x27;s long.<p>&gt; Is it?", "children": [{"author": "cy", "text": "Yes."}]}, {"author": null}]});
    fixture.serve(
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
    assert_eq!(fixture.host.fetched.take().len(), 3);

    let longer = thread.to_string().replace("Yes.", "Yes, 361 km.");
    fixture.serve("https://hn.algolia.com/api/v1/items/7", "", longer);
    assert_eq!(
        add(&fixture, "hn:7")["added"],
        json!(["raw/Hacker News/Tana 2026-03-09.md"])
    );
}

#[test]
fn one_bad_input_does_not_stop_the_others() {
    let fixture = online();
    fixture.host.put("bad.zip", zip(&[("../a.md", b"Words.")]));
    fixture.serve(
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
    fixture.serve(
        "https://news.example/p",
        "text/html",
        "<p>Words.<img src=a.png><img src=b.png>",
    );
    fixture.serve("https://news.example/a.png", "image/png", PICTURE);
    fixture.serve(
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
fn whichever_write_fails_no_picture_or_file_is_left_astray() {
    let inputs = ["https://news.example/p", "https://news.example/tolls"];
    for (input, undoes) in inputs
        .into_iter()
        .flat_map(|input| [(input, false), (input, true)])
    {
        let run = |failing: Option<usize>, tears: bool| {
            let fixture = online();
            fixture.serve(inputs[0], "text/html", "<p>Words.<img src=a.png>");
            fixture.serve("https://news.example/a.png", "image/png", PICTURE);
            fixture.serve(inputs[1], "text/csv", "Town,Toll\nTana,5");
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
