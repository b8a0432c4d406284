//! Nothing is lost when text moves between pages, or a page gets another name.

use catena_notes::error::ErrorCode;
use serde_json::{Value, json};

use crate::lint::testing::{SCHEMA, page};
use crate::testing::Fixture;

fn merged(files: &str) -> Fixture {
    let vault = Fixture::with(files);
    vault.run("merge_pages", json!({"page": "B.md", "into": "A.md"}));
    vault
}

fn body(vault: &Fixture, path: &str) -> String {
    catena_notes::front_matter::FrontMatter::parse(&vault.text(path))
        .1
        .trim()
        .into()
}

fn cards(vault: &Fixture) -> Value {
    serde_json::from_str::<Value>(&vault.text("Board.canvas")).unwrap()["nodes"].take()
}

const MONTHS: &str =
    "## January\n\n### Decisions\n\nApproved.\n\n## February\n\n### Decisions\n\nApproved.";

#[test]
fn a_merge_keeps_sections_that_only_look_alike() {
    let titles =
        "# January\n\n## Decisions\n\nApproved.\n\n# February\n\n## Decisions\n\nApproved.";
    let twins = "## Meeting\n\nApproved.\n\n## Break\n\nTea.\n\n## Meeting\n\nApproved.";
    for text in [MONTHS, titles, twins] {
        let vault = merged(&format!("=== A.md\nApproved.\n=== B.md\n{text}"));
        assert_eq!(body(&vault, "A.md"), format!("Approved.\n\n{text}"));
    }
}

#[test]
fn a_merge_joins_a_compiled_sentence_only_with_its_twin_under_the_same_heading() {
    let one = page(&[("## January", ""), ("It was approved.", "raw/A")]);
    let other = page(&[("## February", ""), ("It was approved.", "raw/B")]);
    let sources = "=== raw/A.md\nIt was approved.\n=== raw/B.md\nIt was approved.";
    let vault = Fixture::with(&format!(
        "{SCHEMA}{sources}\n=== wiki/A.md\n{one}=== wiki/B.md\n{other}"
    ));
    vault.run(
        "merge_pages",
        json!({"page": "wiki/B.md", "into": "wiki/A.md"}),
    );
    assert_eq!(
        vault
            .text("wiki/A.md")
            .matches("\nIt was approved.[^")
            .count(),
        2
    );
}

#[test]
fn links_to_either_pages_headings_and_blocks_keep_their_place_in_a_merge() {
    let vault = merged(
        "=== A.md\n## January\n\nCold. ^note\n\n## March\n\n### Decisions\n\nRefused.
=== B.md\n## January\n\n### Decisions\n\nApproved. ^note\n\nSee [[#^note|this]].
=== C.md\n[[A#Decisions|a]] [[B#Decisions|b]] [[A#^note|c]] [[B#^note|d]]",
    );
    assert_eq!(
        vault.text("C.md"),
        "[[A#March#Decisions|a]] [[A#Decisions|b]] [[A#^note|c]] [[A#^note-2|d]]\n"
    );
    assert_eq!(
        body(&vault, "A.md"),
        "## January\n\nCold. ^note\n\n### Decisions\n\nApproved. ^note-2\n\nSee [[#^note-2|this]].\n\n## March\n\n### Decisions\n\nRefused."
    );
}

#[test]
fn a_merge_renames_reference_links_and_footnotes_that_clash() {
    let vault = merged(
        "=== A.md\nSee [docs] and [x].[^1]\n\n[docs]: https://a.example\n\n[^1]: Same\n    but mine.
=== B.md\nSee [Docs], [docs][], [this][docs] and [that][x].[^1] `[docs][^1]`\n\n[docs]: https://b.example\n[x]: https://x.example\n\n[^1]: Same\n    but yours.",
    );
    let text = vault.text("A.md");
    for part in [
        "See [docs] and [x].[^1]",
        "See [Docs][docs-2], [docs][docs-2], [this][docs-2] and [that][x-2].[^1-2] `[docs][^1]`",
        "[docs]: https://a.example",
        "[docs-2]: https://b.example",
        "[x-2]: https://x.example",
        "[^1]: Same\n    but mine.",
        "[^1-2]: Same\n    but yours.",
    ] {
        assert_eq!(text.matches(part).count(), 1, "{part} in {text}");
    }
}

#[test]
fn a_reference_link_leads_where_it_did_after_its_text_has_changed_folder() {
    let files = "=== wiki/A.md\nCold.\n=== wiki/D (x).md\nOther.\n=== wiki/sub/D (x).md\nMine.
=== wiki/sub/B.md\nLead.\n\n## Part\n\nSee [this][p] and [q].\n\n[p]: <./D (x).md#Top> \"Title\"\n[q]: https://q.example";
    for (operation, request, path) in [
        ("merge_pages", json!({"into": "wiki/A.md"}), "wiki/A.md"),
        ("rename_page", json!({"name": "wiki/C.md"}), "wiki/C.md"),
        (
            "split_page",
            json!({"heading": "Part", "name": "wiki/C.md"}),
            "wiki/C.md",
        ),
    ] {
        let (vault, mut request) = (Fixture::with(files), request);
        request["page"] = json!("wiki/sub/B.md");
        vault.run(operation, request);
        let text = vault.text(path);
        for line in [
            "[p]: <./sub/D%20%28x%29.md#Top> \"Title\"",
            "[q]: https://q.example",
        ] {
            assert!(text.contains(line), "{operation}: {text}");
        }
    }
}

#[test]
fn a_merge_keeps_both_values_of_a_property_and_every_comment() {
    let vault = merged(
        "=== A.md\n---\nstatus: open\n---\nOne.\n=== B.md\n---\n# Ask Ann.\nstatus: done\n---\nTwo.",
    );
    let text = vault.text("A.md");
    for part in ["status: open\n", "status-2: done\n", "# Ask Ann.\n"] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn pages_whose_names_differ_by_a_plural_can_be_merged_by_name() {
    let vault = Fixture::with(&format!(
        "{SCHEMA}=== wiki/Weir.md\nA low dam.\n=== wiki/Weirs.md\nThey raise the river."
    ));
    vault.run("merge_pages", json!({"page": "Weirs", "into": "Weir"}));
    assert_eq!(
        body(&vault, "wiki/Weir.md"),
        "A low dam.\n\nThey raise the river."
    );
}

#[test]
fn of_two_headings_with_one_name_the_chosen_one_moves() {
    let text = MONTHS.replacen("Approved", "Refused", 1);
    let vault = Fixture::with(&format!(
        "=== A.md\n{text}\n=== C.md\n[[A#Decisions|a]] [[A#February#Decisions|b]]"
    ));
    let sections = vault.run("page_choices", json!({"page": "A.md"}))["sections"].take();
    assert_eq!(
        sections,
        json!([
            "January",
            "January > Decisions",
            "February",
            "February > Decisions"
        ])
    );
    let split =
        |heading: &str| vault.call("split_page", json!({"page": "A.md", "heading": heading}));
    assert_eq!(split("Decisions").unwrap_err().code, ErrorCode::Usage);
    split("February > Decisions").unwrap();
    assert_eq!(body(&vault, "Decisions.md"), "Approved.");
    assert!(vault.text("A.md").contains("Refused."));
    assert_eq!(vault.text("C.md"), "[[A#Decisions|a]] [[Decisions|b]]\n");
}

#[test]
fn definitions_follow_their_text_in_a_split() {
    let vault = Fixture::with(
        "=== A.md\nSee [both] and [lead].\n\n## Part\n\nSee [both] and [part].[^1]\n\n[lead]: https://lead.example\n
## End\n\n[both]: https://both.example\n[part]: https://part.example\n[note]: https://note.example\n\n[^1]: See [note].[^2]\n\n[^2]: Nested.",
    );
    vault.run("split_page", json!({"page": "A.md", "heading": "Part"}));
    let defined = |path: &str| {
        let mut labels: Vec<String> = vault
            .text(path)
            .lines()
            .filter_map(|line| Some(line.split_once("]: ")?.0[1..].into()))
            .collect();
        labels.sort();
        labels
    };
    assert_eq!(defined("A.md"), ["both", "lead"]);
    assert_eq!(defined("Part.md"), ["^1", "^2", "both", "note", "part"]);
}

#[test]
fn a_canvass_cards_follow_a_split_and_a_rename() {
    let nodes = json!([
        {"id": "1", "file": "A.md", "subpath": "#Part"},
        {"id": "2", "file": "A.md", "subpath": "#^old"},
        {"id": "3", "file": "A.md"},
        {"id": "4", "text": "See [[A#Part|this]] and [[A|that]]."},
    ]);
    let board = json!({"nodes": nodes, "edges": []});
    let vault = Fixture::with(&format!(
        "=== A.md\nLead.\n\n## Part\n\nText. ^old\n=== Board.canvas\n{board}"
    ));
    vault.run("split_page", json!({"page": "A.md", "heading": "Part"}));
    let report = vault.run("rename_page", json!({"page": "A.md", "name": "Z"}));
    assert_eq!(report["warnings"], json!([]));
    let followed = json!([
        {"id": "1", "file": "Part.md"},
        {"id": "2", "file": "Part.md", "subpath": "#^old"},
        {"id": "3", "file": "Z.md"},
        {"id": "4", "text": "See [[Part|this]] and [[Z|that]]."},
    ]);
    assert_eq!(cards(&vault), followed);
}

#[test]
fn a_page_that_is_split_off_is_listed_in_an_adopted_index() {
    let vault = Fixture::with(
        "=== wiki/index.md\n- [[concepts/Tea]]\n=== wiki/log.md\n# Log\n=== wiki/concepts/Tea.md\nA drink.\n\n## Trade\n\nIt sells.",
    );
    vault.run("adopt", json!({}));
    vault.run("split_page", json!({"page": "Tea", "heading": "Trade"}));
    assert!(
        vault
            .text("wiki/index.md")
            .starts_with("- [[concepts/Tea]]\n- [[wiki/concepts/Trade|Trade]]")
    );
    vault.run("undo", json!({}));
    assert_eq!(vault.text("wiki/index.md"), "- [[concepts/Tea]]\n");
}

#[test]
fn a_rename_changes_the_title_even_by_case_alone_on_any_disk() {
    for ignores_case in [false, true] {
        let vault = Fixture::with(&format!(
            "{SCHEMA}=== wiki/mining.md\n# mining\n\nIt digs.\n=== wiki/Ore.md\n[[mining#mining|it]]"
        ));
        vault.host.ignores_case.set(ignores_case);
        vault.run("rename_page", json!({"page": "mining", "name": "Mining"}));
        assert_eq!(vault.text("wiki/Mining.md"), "# Mining\n\nIt digs.\n");
        assert_eq!(vault.host.get("wiki/mining.md"), None);
        vault.run("rename_page", json!({"page": "Mining", "name": "Digging"}));
        assert_eq!(vault.text("wiki/Ore.md"), "[[wiki/Digging#Digging|it]]\n");
        vault.run("undo", json!({}));
        vault.run("undo", json!({}));
        assert_eq!(vault.text("wiki/mining.md"), "# mining\n\nIt digs.\n");
        assert_eq!(vault.host.get("wiki/Mining.md"), None);
    }
}

#[test]
fn a_redirect_keeps_a_sources_link_alive_and_is_no_page() {
    let vault = Fixture::with(&format!(
        "{SCHEMA}=== wiki/Tea.md\nA drink.\n=== raw/Clip.md\n[[Tea]]"
    ));
    let report = vault.run("rename_page", json!({"page": "Tea", "name": "Chai"}));
    assert_eq!(
        (&report["warnings"], &vault.status()["pages"]),
        (&json!([]), &json!(1))
    );
    assert!(vault.text("wiki/Tea.md").contains("[[wiki/Chai|Chai]]"));
    vault.run("rename_page", json!({"page": "Chai", "name": "Tea"}));
    assert_eq!(body(&vault, "wiki/Tea.md"), "A drink.");
    assert_eq!(vault.host.get("wiki/Chai.md"), None);
}
