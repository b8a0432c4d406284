//! What leaves the vault when a wiki is shared, and what must not.

use serde_json::json;

use super::tests::{compiled, export};
use crate::testing::Fixture;

const FORMATS: [&str; 6] = ["okf", "site", "pack", "training", "graphml", "github_wiki"];

fn everything(fixture: &Fixture, format: &str) -> String {
    let request = json!({"format": format, "topic": "Tana Bridge", "script": "", "sources": true, "held_out": 0});
    export(fixture, request)
        .into_iter()
        .flat_map(|(path, text)| [path, text])
        .collect()
}

fn mark_private(fixture: &Fixture, path: &str) {
    let text = fixture.text(path);
    let rest = text
        .strip_prefix("---\n")
        .map_or_else(|| format!("---\n{text}"), String::from);
    fixture
        .host
        .put(path, format!("---\npublish: false\n{rest}"));
}

#[test]
fn nothing_of_a_private_source_is_exported_whether_it_or_its_page_says_so() {
    for marked in ["raw/Audit.md", "wiki/sources/Audit (source).md"] {
        let fixture = compiled();
        let page = "wiki/entities/Tana Bridge.md";
        fixture.replace(page, "opened in 2020.[", "opened in 2020, I am told.[");
        assert!(everything(&fixture, "site").contains("710 million"));
        mark_private(&fixture, marked);
        for format in FORMATS {
            let all = everything(&fixture, format);
            assert!(all.contains("Tana Bridge"), "{format}: {all}");
            for private in ["710 million", "cold water", "Audit"] {
                assert!(!all.contains(private), "{format} has {private}: {all}");
            }
        }
    }
}

#[test]
fn a_source_with_another_markdown_ending_keeps_its_comments_and_can_be_private() {
    for path in ["raw/Tolls.markdown", "raw/Tolls.mdx"] {
        let fixture = compiled();
        let text = "The Tana Bridge has a toll. %% Ask Moe. %%\n\n<!-- Ask Lund. -->\n";
        fixture.host.put(path, text);
        fixture.compile(&[]);
        let files = export(&fixture, json!({"format": "okf", "sources": true}));
        let (_, copy) = files
            .into_iter()
            .find(|(name, _)| *name == path.replace("raw", "references"))
            .unwrap();
        assert_eq!(copy.trim(), "The Tana Bridge has a toll.");
        mark_private(&fixture, path);
        assert_unpublished(&fixture, "has a toll");
    }
}

#[test]
fn a_newer_version_of_a_private_file_is_private_until_its_page_says_otherwise() {
    let (fixture, address) = (compiled(), "https://news.example/tolls.txt");
    fixture.serve(address, "text/plain", "The Tana Bridge has a toll.");
    fixture.run("follow", json!({"addresses": [address]}));
    fixture.compile(&[]);
    mark_private(&fixture, "wiki/sources/tolls (source).md");
    fixture.serve(address, "text/plain", "The Tana Bridge has a steep toll.");
    fixture.run("refresh", json!({}));
    let report = fixture.compile(&[]);
    assert_unpublished(&fixture, "steep toll");
    fixture.replace(
        report["sources"][0]["page"].as_str().unwrap(),
        "type:",
        "publish: true\ntype:",
    );
    assert!(everything(&fixture, "site").contains("steep toll"));
}

#[test]
fn a_source_whose_page_is_missing_is_not_taken_for_public() {
    let fixture = compiled();
    fixture.host.remove("wiki/sources/Audit (source).md");
    assert_unpublished(&fixture, "710 million");
}

#[test]
fn a_private_sentence_stays_behind_without_its_marker() {
    let (fixture, page) = (compiled(), "wiki/entities/Tana Bridge.md");
    fixture.host.put(
        "raw/Tolls.md",
        "---\npublish: false\n---\nThe Tana Bridge has a toll.",
    );
    fixture.compile(&[]);
    let text = fixture.text(page);
    let marker = &text[text.find("toll.[^").unwrap()..][..16];
    fixture.replace(page, marker, "toll.");
    assert_unpublished(&fixture, "has a toll");
}

#[test]
fn a_source_that_cannot_be_read_is_not_taken_for_public() {
    for path in ["raw/Tolls.md", "raw/Tolls.mdx"] {
        let fixture = compiled();
        fixture.host.put(path, "The Tana Bridge has a toll.");
        fixture.compile(&[]);
        mark_private(&fixture, path);
        fixture.host.unreadable.borrow_mut().push(path.into());
        let error = fixture
            .call("export", json!({"format": "site"}))
            .unwrap_err();
        assert!(error.message.contains(path), "{}", error.message);
    }
}

#[test]
fn a_private_source_stays_private_once_its_file_is_gone() {
    for is_marked_first in [true, false] {
        let fixture = compiled();
        fixture
            .host
            .put("raw/Tolls.md", "The Tana Bridge has a toll.");
        if !is_marked_first {
            fixture.compile(&[]);
        }
        mark_private(&fixture, "raw/Tolls.md");
        fixture.compile(&[]);
        assert_eq!(fixture.compile(&[])["changed"], json!([]));
        fixture.host.remove("raw/Tolls.md");
        assert_unpublished(&fixture, "has a toll");

        fixture
            .host
            .put("raw/Tolls.md", "The Tana Bridge has a toll.");
        fixture.compile(&[]);
        assert!(everything(&fixture, "site").contains("has a toll"));
    }
}

#[test]
fn text_that_leaves_a_private_page_stays_private() {
    let (fixture, page) = (compiled(), "wiki/entities/Gossip.md");
    fixture
        .host
        .put(page, "Hm.\n\n## Mayor\n\nHe took a bribe.\n");
    mark_private(&fixture, page);
    fixture.run("split_page", json!({"page": "Gossip", "heading": "Mayor"}));
    assert_unpublished(&fixture, "bribe");

    fixture.host.put(
        "wiki/entities/Town.md",
        "---\npublish: true\n---\nIt is small.\n",
    );
    let merge = || fixture.call("merge_pages", json!({"page": "Mayor", "into": "Town"}));
    assert!(merge().unwrap_err().message.contains("is private"));
    fixture.host.put("wiki/entities/Town.md", "It is small.\n");
    merge().unwrap();
    assert_unpublished(&fixture, "bribe");
}

#[test]
fn a_saved_answer_keeps_a_private_source_that_was_never_compiled_private() {
    let fixture = compiled();
    fixture
        .host
        .put("raw/Memo.md", "The secret budget is 77 million.");
    mark_private(&fixture, "raw/Memo.md");
    fixture.configure(json!({"model": {"provider": "builtin"}}));
    let answer = fixture.run("ask", json!({"question": "What is the secret budget?"}));
    let page = fixture.run("save_answer", answer)["page"]
        .as_str()
        .unwrap()
        .to_owned();
    fixture.rename("raw/Memo.md", "raw/Note.md");
    assert_unpublished(&fixture, "77 million");
    fixture.compile(&[]);
    assert!(fixture.text(&page).contains("[[raw/Note|"));
    assert_unpublished(&fixture, "77 million");
    fixture.retract("raw/Note.md");
    assert!(!fixture.wiki().contains("77 million"), "{}", fixture.wiki());
}

#[test]
fn a_block_id_that_starts_like_another_leaves_no_digit_behind() {
    let fixture = compiled();
    fixture
        .host
        .put("wiki/entities/Fees.md", "First. ^n1\n\nThe fee is 5 ^n12\n");
    let files = export(&fixture, json!({"format": "okf"}));
    assert!(
        files["entities/Fees.md"]
            .trim_end()
            .ends_with("The fee is 5")
    );
}

fn assert_unpublished(fixture: &Fixture, words: &str) {
    for format in FORMATS {
        let all = everything(fixture, format);
        assert!(!all.contains(words), "{format} has {words}: {all}");
    }
}

#[test]
fn a_private_source_stays_private_once_it_has_moved() {
    let fixture = compiled();
    mark_private(&fixture, "raw/Audit.md");
    fixture.rename("raw/Audit.md", "meetings/June.md");
    assert_unpublished(&fixture, "710 million");
}

#[test]
fn a_page_stays_behind_whole_if_its_private_quotes_cannot_be_taken_out() {
    let fixture = compiled();
    mark_private(&fixture, "raw/Audit.md");
    fixture.host.put(
        "wiki/Gossip.md",
        "It was dear.[^1]\n\n[^1]: As [[Audit]] has it, the bridge cost 710 million.\n",
    );
    assert_unpublished(&fixture, "710 million");
    assert_unpublished(&fixture, "It was dear");
}

#[test]
fn a_private_page_is_left_out_and_the_export_says_so() {
    let fixture = compiled();
    fixture.host.put(
        "wiki/entities/Feud.md",
        "---\npublish: false\n---\nOur quarrel about the [[Tana Bridge]].",
    );
    mark_private(&fixture, "wiki/entities/Salmon.md");
    for format in FORMATS {
        let all = everything(&fixture, format);
        assert!(
            !all.contains("Feud") && !all.contains("quarrel") && !all.contains("Salmon.md"),
            "{format}: {all}"
        );
    }
    let notes = fixture.run("export", json!({"format": "okf"}))["notes"].to_string();
    assert!(
        notes.contains("Left out for publish: false: 2 notes"),
        "{notes}"
    );
}

#[test]
fn a_github_wiki_is_flat_and_its_citations_lead_to_their_quotes() {
    let fixture = compiled();
    fixture.host.put(
        "wiki/Home.md",
        "See [[Tana Bridge#Cost]] and `[^1]`.[^1] ![[map.png]] ![[me.png]]\n\n[^1]: Mine.",
    );
    fixture.host.put("wiki/map.png", "png");
    fixture.host.put("me.png", "png");
    let files = export(&fixture, json!({"format": "github_wiki"}));
    assert_eq!(
        files["Home-2.md"],
        "See [Tana Bridge > Cost](Tana-Bridge#cost) and `[^1]`.<sup>[&#91;1&#93;](#note-1)</sup> ![map.png](pictures/map.png) me.png\n\n\
         ---\n\n1. <a name=\"note-1\"></a>Mine.\n"
    );
    let bridge = &files["Tana-Bridge.md"];
    assert!(
        bridge.contains("</a>[History](History-%28source%29): “The Tana Bridge opened in 2020.”"),
        "{bridge}"
    );
    assert!(
        !bridge.contains("[^") && !bridge.contains("catena"),
        "{bridge}"
    );
    assert!(
        files["_Sidebar.md"].contains("- [Tana Bridge](Tana-Bridge)")
            && files["Home.md"].contains("(Orbis)")
    );
    assert_eq!(files["pictures/map.png"], "wiki/map.png");
}

#[test]
fn a_site_holds_the_pictures_that_may_leave_and_marks_its_math() {
    let fixture = compiled();
    fixture.host.put(
        "wiki/Map.md",
        "![[map.png|A map]] ![[me.png]] $a<b$\n\n$$\nx^2\n$$",
    );
    fixture.host.put("wiki/map.png", "map");
    fixture.host.put("me.png", "private");
    let site: String = export(&fixture, json!({"format": "site", "script": ""}))
        .into_values()
        .collect();
    assert!(
        site.contains(r#""data:image/png;base64,bWFw""#)
            && site.matches("data:image/").count() == 1,
        "{site}"
    );
    assert!(
        site.contains(r#"img data-picture=\"wiki/map.png\" alt=\"A map\">"#),
        "{site}"
    );
    assert!(
        site.contains(r#"class=\"math\">a&lt;b"#) && site.contains(r#"class=\"math display\">"#),
        "{site}"
    );
}

#[test]
fn a_large_site_is_a_folder_with_a_file_for_each_page_unless_one_file_is_asked_for() {
    let fixture = Fixture::with("");
    for at in 0..501 {
        fixture
            .host
            .put(&format!("wiki/P{at}.md"), format!("Word{at}x."));
    }
    let files = export(&fixture, json!({"format": "site", "script": ""}));
    assert!(files["index.html"].contains("wiki/P7.md") && !files["index.html"].contains("Word7x"));
    let holding = files.iter().filter(|(_, text)| text.contains("Word7x"));
    let folders: Vec<&str> = holding
        .filter_map(|(path, _)| path.split('/').next())
        .collect();
    assert_eq!(folders, ["pages", "words"]);
    let files = export(
        &fixture,
        json!({"format": "site", "script": "", "one_file": true}),
    );
    assert!(files.len() == 1 && files["Wiki.html"].contains("Word7x"));
}

#[test]
fn a_private_sentence_that_was_pasted_on_another_page_is_not_exported() {
    let fixture = compiled();
    let text = fixture.text("wiki/entities/Tana Bridge.md");
    let footnote = text
        .lines()
        .find(|line| line.starts_with("[^") && line.contains("710"))
        .unwrap();
    let pasted = format!("710 million.{}", &footnote[..footnote.find(':').unwrap()]);
    fixture.host.put(
        "wiki/entities/Tolls.md",
        format!("---\ntype: entity\n---\nTolls are low.\n\nIt cost {pasted}\n"),
    );
    mark_private(&fixture, "raw/Audit.md");
    for format in FORMATS {
        let all = everything(&fixture, format);
        assert!(!all.contains("710 million"), "{format}: {all}");
    }
    assert!(everything(&fixture, "okf").contains("Tolls are low."));

    // Nothing tells any longer what its marker stood for.
    fixture.replace("wiki/entities/Tolls.md", "[^c-", "[^c-x");
    assert!(!everything(&fixture, "okf").contains("710 million"));
}
