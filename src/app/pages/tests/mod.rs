//! Renaming, merging, splitting and creating pages.

mod moving;

use catena_notes::error::ErrorCode;
use serde_json::json;

use crate::lint::testing::{SCHEMA, is_all_compiled, page};
use crate::testing::Fixture;

const LINK_RULES: [&str; 7] = [
    "dead-link",
    "dead-heading",
    "dead-block",
    "broken-footnote",
    "stale-quote",
    "uncited-sentence",
    "stale-index-entry",
];

fn assert_sound(vault: &Fixture) {
    assert!(
        vault.findings(&LINK_RULES).is_empty(),
        "{:#?}\n{:#?}",
        vault.findings(&LINK_RULES),
        vault.host.files()
    );
}

#[test]
fn a_rename_keeps_every_kind_of_link_and_never_edits_a_source() {
    let vault = Fixture::with(&format!("{SCHEMA}=== wiki/a/Tea.md\n## Heat\n[[Tea#Heat]] [cup](./Cup.md)\n=== wiki/a/Cup.md\n---\nsee: \"[[Tea]]\"\n---\n![[Tea#Heat]] [t](Tea.md)
=== Monday.md\n[[tea]] and [[Chai]]\n=== notes/deep/er/Chai.md\n=== raw/Clip.md\n[[Tea]]"));
    let before = vault.host.files();
    let report = vault.run("rename_page", json!({"page": "Tea", "name": "wiki/b/Chai"}));
    assert_eq!(
        vault.text("wiki/b/Chai.md"),
        "---\naliases:\n  - Tea\n---\n## Heat\n[[wiki/b/Chai#Heat|Tea Heat]] [cup](../a/Cup.md)\n"
    );
    assert_eq!(
        vault.text("wiki/a/Cup.md"),
        "---\nsee: \"[[wiki/b/Chai]]\"\n---\n![[wiki/b/Chai#Heat]] [t](../b/Chai.md)\n"
    );
    assert_eq!(
        vault.text("Monday.md"),
        "[[wiki/b/Chai|tea]] and [[notes/deep/er/Chai|Chai]]\n"
    );
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(vault.text("raw/Clip.md"), "[[Tea]]\n");
    assert_sound(&vault);
    vault.run("undo", json!({}));
    before
        .iter()
        .for_each(|(path, text)| assert_eq!(&vault.text(path), text));
}

#[test]
fn a_rename_refuses_a_taken_name_and_a_place_outside_the_wiki() {
    let vault = Fixture::with(&format!(
        "{SCHEMA}=== wiki/Tea.md\n=== wiki/Cup.md\n=== raw/A.md"
    ));
    for (name, code) in [
        ("cup", ErrorCode::Conflict),
        ("raw/Tea", ErrorCode::Usage),
        ("../Tea", ErrorCode::Settings),
        ("index", ErrorCode::Usage),
        ("?", ErrorCode::Usage),
    ] {
        assert_eq!(
            vault
                .call("rename_page", json!({"page": "Tea", "name": name}))
                .unwrap_err()
                .code,
            code,
            "{name}"
        );
    }
}

#[test]
fn a_renamed_page_still_loses_what_a_retracted_source_gave() {
    let vault = Fixture::compiled();
    let path = vault.run(
        "rename_page",
        json!({"page": "Green tea", "name": "Sencha"}),
    )["page"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(is_all_compiled(&vault.text(&path)));
    assert_sound(&vault);
    vault.run("retract", json!({"paths": ["raw/Tea.md"]}));
    assert!(
        !vault
            .host
            .get(&path)
            .unwrap_or_default()
            .contains("80 degrees")
    );
}

#[test]
fn a_merge_joins_sections_and_citations_and_keeps_whose_each_block_is() {
    let one = page(&[
        ("Tea is hot.", "raw/A"),
        ("## History", ""),
        ("It is old.", "raw/A"),
        ("## Trade", ""),
        ("It sells.", "raw/A"),
    ]);
    let other = page(&[
        ("Tea is hot.", "raw/B"),
        ("## History", ""),
        ("It came from China.", "raw/B"),
    ]);
    let sources = "=== raw/A.md\nTea is hot. It is old. It sells.\n=== raw/B.md\nTea is hot. It came from China.";
    let vault = Fixture::with(&format!(
        "{SCHEMA}{sources}\n=== wiki/Tea.md\n{one}=== wiki/Chai.md\n{other}=== wiki/Cup.md\n[[Chai#History|old]]"
    ));
    vault.run("merge_pages", json!({"page": "Chai", "into": "Tea"}));
    let text = vault.text("wiki/Tea.md");
    let prose: Vec<String> = text
        .split("\n\n")
        .skip(1)
        .take(5)
        .map(catena_notes::markdown::escape::plain)
        .collect();
    assert_eq!(
        prose,
        [
            "## History",
            "It is old.",
            "It came from China.",
            "## Trade",
            "It sells."
        ]
    );
    assert!(
        is_all_compiled(&text)
            && text.contains("  - Chai\n")
            && text.matches("“Tea is hot.”").count() == 2,
        "{text}"
    );
    assert_eq!(
        (
            vault.host.get("wiki/Chai.md"),
            vault.text("wiki/Cup.md").as_str()
        ),
        (None, "[[wiki/Tea#History|old]]\n")
    );
    assert_sound(&vault);
}

#[test]
fn a_merge_of_plain_notes_keeps_footnotes_that_share_a_label() {
    let vault = Fixture::with(
        "=== Tea.md\n---\ntags: [drink]\n---\nHot.[^1]\n\n[^1]: Mine.\n=== Chai.md\n---\ntags: [spice]\nstatus: done\n---\n# Masala\nSweet.[^1]\n\n[^1]: Yours.",
    );
    vault.run("merge_pages", json!({"page": "Chai.md", "into": "Tea.md"}));
    let text = vault.text("Tea.md");
    for part in [
        "  - drink\n  - spice\n",
        "status: done",
        "  - Masala",
        "Hot.[^1]",
        "[^1]: Mine.",
        "Sweet.[^1-2]",
        "[^1-2]: Yours.",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(!text.contains("<!--") && vault.host.files().len() == 1);
}

#[test]
fn a_split_moves_a_section_with_its_citations_and_the_links_into_it() {
    let text = page(&[
        ("Tea is hot.", "raw/A"),
        ("## History", ""),
        ("It is old.", "raw/A"),
        ("## Trade", ""),
        ("It sells.", "raw/A"),
    ]);
    let text = text
        .replace(
            "## Trade",
            "### China\n\nMy note.[^n] See [[#Trade]]. ^mine\n\n## Trade",
        )
        .replace("\n<!-- catena", "[^n]: Aside.\n\n<!-- catena");
    let vault = Fixture::with(&format!(
        "{SCHEMA}=== raw/A.md\nTea is hot. It is old. It sells.\n=== wiki/Tea.md\n{text}=== wiki/Cup.md\n[[Tea#History|a]] [[Tea#China|b]] [[Tea#^mine|c]] [[Tea#Trade|d]]"
    ));
    vault.run(
        "split_page",
        json!({"page": "Tea", "heading": "history", "name": "Origins"}),
    );
    let (old, new) = (vault.text("wiki/Tea.md"), vault.text("wiki/Origins.md"));
    assert!(
        old.contains("## History\n\n→ [[wiki/Origins|Origins]]\n\n## Trade")
            && !old.contains("It is old")
            && !old.contains("Aside"),
        "{old}"
    );
    assert!(
        new.contains("“It is old.”")
            && new.contains("[^n]: Aside.")
            && new.contains("description: It is old."),
        "{new}"
    );
    assert_eq!(
        vault.text("wiki/Cup.md"),
        "[[wiki/Origins|a]] [[wiki/Origins#China|b]] [[wiki/Origins#^mine|c]] [[Tea#Trade|d]]\n"
    );
    assert_sound(&vault);
    assert_eq!(
        vault
            .call("split_page", json!({"page": "Tea", "heading": "Nowhere"}))
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
}

#[test]
fn a_wanted_page_is_written_from_compiled_sources_only() {
    let vault = Fixture::compiled();
    vault.host.put(
        "raw/More.md",
        "The camellia flowers in winter. A camellia likes shade.\n",
    );
    assert_eq!(
        vault
            .call("create_page", json!({"name": "Camellia"}))
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
    vault.host.put("wiki/Mine.md", "See [[old/camellia|it]].\n");
    vault.script(|task, _| match task {
        "write" => json!("It is a plant.[1] It has a season.[2]"),
        _ => json!({"subjects": [], "unsupported": []}),
    });
    vault.run("compile", json!({}));
    assert_eq!(
        vault.run(
            "create_page",
            json!({"name": "Camellia", "kind": "concept"})
        )["page"],
        "wiki/concepts/Camellia.md"
    );
    assert_eq!(
        vault.text("wiki/Mine.md"),
        "See [[wiki/concepts/Camellia|it]].\n"
    );
    assert!(
        vault
            .text("wiki/sources/More (source).md")
            .contains("[[wiki/concepts/Camellia|")
    );
    assert_sound(&vault);
}

#[test]
fn a_canvas_follows_a_renamed_page_and_undo_takes_that_back() {
    let card = |file: &str| {
        format!(
            "{{\n\t\"nodes\":[{{\"id\":\"1\",\"type\":\"file\",\"file\": \"{file}\",\"subpath\":\"#Heat\"}}]\n}}\n"
        )
    };
    let vault = Fixture::with(&format!(
        "{SCHEMA}=== wiki/Tea.md\n## Heat\n=== Board.canvas\n{}",
        card("wiki/Tea.md")
    ));
    vault.host.put(
        "Text.canvas",
        r#"{"nodes":[{"id":"1","type":"text","text":"[[Tea]]"}]}"#,
    );
    let report = vault.run("rename_page", json!({"page": "Tea", "name": "Chai"}));
    assert_eq!(vault.text("Board.canvas"), card("wiki/Chai.md"));
    assert_eq!(
        vault.text("Text.canvas"),
        r#"{"nodes":[{"id":"1","type":"text","text":"[[wiki/Chai|Tea]]"}]}"#
    );
    assert_eq!(report["warnings"], json!([]));
    vault.run("undo", json!({}));
    assert_eq!(vault.text("Board.canvas"), card("wiki/Tea.md"));
}

#[test]
fn a_description_goes_with_its_source_after_a_merge_or_a_split() {
    let described = |sentences: &[(&str, &str)]| {
        let mut page = catena_page::Page::parse(&page(sentences), &catena_page::AsWritten);
        page.set_description("A drink from China.");
        page.render()
    };
    let (hot, origin) = (("Tea is hot.", "raw/A"), ("It came from China.", "raw/B"));
    let two_pages = format!("{}=== wiki/Chai.md\n{}", page(&[hot]), described(&[origin]));
    for (files, operation, request) in [
        (
            two_pages,
            "merge_pages",
            json!({"page": "Chai", "into": "Tea"}),
        ),
        (
            described(&[hot, ("## History", ""), origin]),
            "split_page",
            json!({"page": "Tea", "heading": "History"}),
        ),
    ] {
        let sources = "=== raw/A.md\nTea is hot.\n=== raw/B.md\nIt came from China.";
        let vault = Fixture::with(&format!("{SCHEMA}{sources}\n=== wiki/Tea.md\n{files}"));
        vault.run(operation, request);
        vault.retract("raw/B.md");
        assert!(
            !vault.wiki().contains("China"),
            "{operation}: {}",
            vault.wiki()
        );
    }
}

#[test]
fn a_refusal_names_what_is_wrong() {
    let vault = Fixture::compiled();
    let message = |operation, request| vault.call(operation, request).unwrap_err().message;
    assert!(
        message("split_page", json!({"page": "Green tea", "heading": "X"}))
            .contains("has no sections")
    );
    assert!(message("create_page", json!({"name": " "})).contains("cannot name a page"));
}
