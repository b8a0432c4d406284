use std::collections::BTreeMap;

use catena_notes::error::ErrorCode;
use catena_notes::markdown::properties::Properties;
use catena_store::model::tokens::estimate;
use serde_json::{Value, json};

use crate::testing::Fixture;

const SOURCES: &str = "
=== raw/Report.md
---
source: https://example.org/report
published: 2020-09-01
---
# History
The Tana Bridge opened in 2020. The Tana Bridge was built by Orbis.

Orbis employs 400 people. Salmon swim upstream in June.

The night watchman kept a secret diary.
=== raw/Audit.md
Salmon need cold water. The Tana Bridge cost 710 million.
=== Private.md
My own thoughts.";

pub(super) fn compiled() -> Fixture {
    let fixture = Fixture::new(SOURCES, &["Tana Bridge", "Orbis", "Salmon"]);
    fixture.compile(&[]);
    fixture
}

/// The text of each file, and for a copy the path that it comes from.
pub(super) fn export(fixture: &Fixture, request: Value) -> BTreeMap<String, String> {
    let before = fixture.host.files();
    fixture.host.exported.take();
    let export = fixture.call("export", request).unwrap();
    assert_eq!(fixture.host.files(), before);
    let mut files = fixture.host.exported.take();
    let mut listed: Vec<String> = serde_json::from_value(export["files"].clone()).unwrap();
    listed.sort();
    assert!(listed.iter().eq(files.keys()), "{listed:?}");
    for copy in export["copies"].as_array().unwrap() {
        let [path, from] = ["path", "from"].map(|key| copy[key].as_str().unwrap().into());
        files.insert(path, from);
    }
    files
}

fn okf(files: &str) -> BTreeMap<String, String> {
    export(&Fixture::new(files, &[]), json!({"format": "okf"}))
}

#[test]
fn a_compiled_page_becomes_a_concept_with_citations() {
    let bundle = export(&compiled(), json!({"format": "okf"}));
    let page = &bundle["entities/Tana Bridge.md"];
    assert!(page.contains("built by [Orbis](Orbis.md).[^c-"), "{page}");
    assert!(
        page.contains("](../sources/History%20%28source%29.md): “The Tana Bridge opened in 2020.”"),
        "{page}"
    );
    assert!(page.contains("generated:\n  by: catena-wiki/"), "{page}");
    for label in page
        .lines()
        .filter_map(|line| line.strip_prefix("[^")?.split(']').next())
    {
        assert!(
            page.contains(&format!("  - id: {label}\n    resource: /sources/")),
            "{page}"
        );
    }
    let source = Properties::parse(&bundle["sources/History (source).md"]);
    assert_eq!(
        (source.text("status"), source.text("resource")),
        (Some("stable"), Some("https://example.org/report"))
    );
    assert!(bundle["index.md"].starts_with("---\nokf_version: \"0.3\"\n---\n"));
    assert!(bundle["entities/index.md"].starts_with("# Entity\n\n* [Orbis](Orbis.md) - "));
    assert!(
        bundle["log.md"]
            .lines()
            .filter(|line| line.starts_with("## "))
            .all(|line| line.len() == 13)
    );
    assert!(
        bundle
            .values()
            .all(|text| !text.contains("[[") && !text.contains("<!--")),
        "{bundle:#?}"
    );
    assert!(!bundle.contains_key("schema.md"));
}

#[test]
fn sources_leave_only_when_asked_for_and_private_notes_and_comments_never_do() {
    let fixture = compiled();
    fixture.host.put(
        "wiki/Mine.md",
        "See [[Private]] and [[raw/Report]]. %% So. A hunch about [[Salmon]]. Yes. %% <!-- A doubt. -->\n",
    );
    for format in ["okf", "site", "pack", "training", "graphml"] {
        for (sources, folder) in [(false, None), (true, None), (false, Some(""))] {
            let request = json!({"format": format, "sources": sources, "folder": folder, "topic": "see bridge", "script": ""});
            let all: String = export(&fixture, request).into_values().collect();
            assert_eq!(
                all.contains("watchman"),
                sources && ["okf", "site"].contains(&format),
                "{format} {sources}"
            );
            assert!(
                !all.contains("hunch") && !all.contains("A doubt"),
                "{format}"
            );
            assert!(
                folder.is_some() || !all.contains("own thoughts"),
                "{format}"
            );
        }
    }
}

#[test]
fn obsidians_syntax_becomes_plain_markdown() {
    let bundle = okf("
=== wiki/a/Tea (green).md
> [!note]- Brewing
> See [[Pot#Two Spouts|the *pot*]], [[Nowhere]], [a pot](Pot.md) and `[[Pot]]`. ^steep

![[leaf.png|200]] ~~Boil it.~~[^1]
=== wiki/Pot.md
[[Tea (green)]] [[log]]
=== wiki/a/leaf.png
=== wiki/a/Log.md
A fallen tree.");
    let body = "> **Note:** Brewing  \n> See [the \\*pot\\*](../Pot.md#two-spouts), Nowhere, [a pot](../Pot.md) and `[[Pot]]`. \n\n\
                ![leaf.png](leaf.png) ~~Boil it.~~ (withdrawn)[^1]\n";
    assert_eq!(
        bundle["a/Tea (green).md"],
        format!("---\ntype: note\ntitle: Tea (green)\n---\n\n{body}")
    );
    assert!(
        bundle["Pot.md"]
            .ends_with("[Tea (green)](a/Tea%20%28green%29.md) [log](a/Log%20%28page%29.md)\n")
    );
    assert_eq!(bundle["a/leaf.png"], "wiki/a/leaf.png");
}

const OLD_BUNDLE: &str = "
=== DIR/index.md
---
okf_version: 0.1
license: MIT
---
# Metrics
* [Sales](metrics/sales.md) - What we sold.
=== DIR/log.md
---
type: Log
---
# History
## 2026-01-01
- Began.
=== DIR/metrics/sales.md
---
type: Metric # ours
timestamp: 2026-01-02T10:00:00Z
x-acme: {owner: 'finance', depth: [1, {two: 2}]}
sources:
  - {id: t, resource: tables/orders.md, x-note: '007'}
---
Sales are summed from [the orders](/tables/orders.md).[^t] See [later](later.md).

[^t]: The orders.
=== DIR/tables/orders.md
---
type: Table
status: deprecated
---
Orders were kept here.
=== DIR/tables/check.py
print(1)";

#[test]
fn a_bundle_goes_out_as_it_came_wherever_it_lies() {
    for (folder, asked) in [("wiki/", None), ("", None), ("raw/acme/", Some("raw/acme"))] {
        let fixture = Fixture::new(&OLD_BUNDLE.replace("DIR/", folder), &[]);
        let bundle = export(&fixture, json!({"format": "okf", "folder": asked}));
        let sales = "---\ntype: Metric # ours\ntimestamp: 2026-01-02T10:00:00Z\nx-acme: {owner: 'finance', depth: [1, {two: 2}]}\n\
            sources:\n  - id: t\n    resource: /tables/orders.md\n    x-note: \"007\"\n---\n\n\
            Sales are summed from [the orders](/tables/orders.md).[^t] See [later](later.md).\n\n[^t]: The orders.\n";
        assert_eq!(bundle["metrics/sales.md"], sales);
        let front = "---\nokf_version: \"0.3\"\nlicense: MIT\nx-catena-front-matter:\n  log.md:\n    type: Log\n---\n";
        assert!(
            bundle["index.md"].starts_with(&format!("{front}\n# Metrics\n* [Sales]")),
            "{}",
            bundle["index.md"]
        );
        assert_eq!(bundle["log.md"], "# History\n\n## 2026-01-01\n\n- Began.\n");
        assert_eq!(
            bundle["tables/check.py"],
            format!("{folder}tables/check.py")
        );
        assert_eq!(fixture.call("graph", json!({})).unwrap()["links"], 1);
    }
}

#[test]
fn a_bundle_in_a_subfolder_has_its_rooted_links_put_right() {
    let bundle = okf(&OLD_BUNDLE.replace("DIR/", "wiki/acme/"));
    let sales = &bundle["acme/metrics/sales.md"];
    assert!(
        sales.contains("](../tables/orders.md)")
            && sales.contains("resource: /acme/tables/orders.md"),
        "{sales}"
    );
    assert!(bundle["acme/index.md"].starts_with("# Metrics"));
}

#[test]
fn a_bundle_among_the_sources_gives_its_current_concepts() {
    let fixture = Fixture::new(&OLD_BUNDLE.replace("DIR/", "raw/acme/"), &["Sales"]);
    let report = fixture.compile(&[]);
    assert_eq!(report["sources"].as_array().unwrap().len(), 1);
    assert_eq!(report["sources"][0]["path"], "raw/acme/metrics/sales.md");
    assert!(fixture.wiki().contains("published: 2026-01-02"));
}

#[test]
fn any_properties_come_out_as_valid_yaml_with_their_keys() {
    let cases = [
        "a: &x [1]\nb: *x",
        "{a: 1, b: 2}",
        "a: |\n  one\n\n  two\nb:\nsources: https://x.test",
        "a: 1\nb: \"[[P]]\"\ntype: []",
    ];
    for yaml in cases {
        let out =
            Properties::parse(&okf(&format!("=== wiki/P.md\n---\n{yaml}\n---\nText."))["P.md"]);
        assert!(
            out.get("a").is_some() && out.get("b").is_some() && out.text("type") == Some("note"),
            "{yaml}: {out:?}"
        );
    }
    let out = Properties::parse(&okf("=== wiki/P.md\n---\na: 1\na: b: c\n---\nText.")["P.md"]);
    assert_eq!(out.text("x-catena-unreadable"), Some("a: 1\na: b: c\n"));
}

#[test]
fn a_pack_stands_alone_and_keeps_to_any_budget() {
    let fixture = compiled();
    let long: String = (0..60)
        .map(|at| format!("Pier {at} of the bridge is made of concrete. "))
        .collect();
    fixture
        .host
        .put("wiki/Piers.md", format!("{long}\n\n## More\n\n{long}\n"));
    for tokens in (300..2400).step_by(150) {
        let request = json!({"format": "pack", "topic": "Tana Bridge", "tokens": tokens, "sources": tokens % 300 == 0});
        let pack = &export(&fixture, request)["Tana Bridge (pack).md"];
        assert!(
            estimate(pack) <= tokens && !pack.contains("[[") && !pack.contains("[^"),
            "{tokens}: {pack}"
        );
        let (pages, sources) = pack.split_once("## Sources").unwrap();
        for number in 1..20 {
            assert_eq!(
                pages.contains(&format!("[{number}]")),
                sources.contains(&format!("\n{number}. ")),
                "{pack}"
            );
        }
    }
    let pack = &export(&fixture, json!({"format": "pack", "topic": "Tana Bridge"}))["Tana Bridge (pack).md"];
    assert_eq!(
        pack.lines().find(|line| line.starts_with("## ")),
        Some("## Tana Bridge")
    );
    assert!(
        pack.contains("## Orbis")
            && !pack.contains("## Salmon")
            && pack.contains("<https://example.org/report>"),
        "{pack}"
    );
    assert!(catena_notes::generated::is_generated(pack));
    let unknown = fixture.call("export", json!({"format": "pack", "topic": "zeppelins"}));
    assert_eq!(unknown.unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn a_fine_tuning_set_holds_only_cited_current_text_and_no_passage_on_both_sides() {
    let fixture = compiled();
    fixture.replace("wiki/entities/Orbis.md", "\n[^c-", "\nI like them.\n\n[^c-");
    fixture.replace("raw/Audit.md", "cold", "warm");
    for percent in [0, 10, 50] {
        let set = export(&fixture, json!({"format": "training", "held_out": percent}));
        let lines = |name: &str| -> Vec<Value> {
            set[name]
                .lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect()
        };
        assert_eq!(set["held-out.jsonl"].is_empty(), percent == 0);
        assert!(set.values().all(|text| !text.contains("I like")
            && !text.contains("cold water")
            && !text.contains("[^")));
        let mut sides = BTreeMap::new();
        for origin in lines("provenance.jsonl") {
            let file = origin["file"].as_str().unwrap();
            let answer = &lines(file)[origin["line"].as_u64().unwrap() as usize - 1]["messages"][1]
                ["content"];
            for sentence in origin["sentences"].as_array().unwrap() {
                assert!(
                    answer
                        .as_str()
                        .unwrap()
                        .contains(sentence["text"].as_str().unwrap())
                );
                for key in [&origin["page"], &sentence["citations"][0]["quote"]] {
                    assert_eq!(
                        sides.entry(key.to_string()).or_insert(file.to_owned()),
                        file
                    );
                }
            }
        }
        assert!(sides.len() >= 5);
    }
}

#[test]
fn a_disputed_passage_is_left_out_wherever_it_is_cited() {
    let fixture = compiled();
    let path = "wiki/entities/Orbis.md";
    let mut page = catena_page::Page::parse(&fixture.text(path), &catena_page::AsWritten);
    let claims = page
        .own_claims()
        .filter(|claim| claim.text.contains("built by"))
        .cloned()
        .collect();
    page.blocks.push(catena_page::Block::dispute(
        "Builder",
        vec![("Report".into(), claims)],
    ));
    fixture.host.put(path, page.render());

    let set = &export(&fixture, json!({"format": "training", "held_out": 0}))["train.jsonl"];
    assert!(
        !set.contains("built by") && set.contains("opened in 2020"),
        "{set}"
    );
    assert!(
        export(&fixture, json!({"format": "okf"}))["entities/Orbis.md"]
            .contains("x-catena-disputes:\n  - Builder\n")
    );
    assert_eq!(
        fixture.call("graph", json!({})).unwrap()["gaps"][0]["kind"],
        "dispute"
    );
}

#[test]
fn an_export_is_refused_among_the_pages_and_from_an_empty_wiki() {
    let fixture = compiled();
    for into in ["", "wiki", "wiki/out", "raw", "raw/out"] {
        assert_eq!(
            fixture
                .call("export", json!({"format": "okf", "into": into}))
                .unwrap_err()
                .code,
            ErrorCode::Usage
        );
    }
    let empty = Fixture::new(SOURCES, &[]);
    empty.call("init", json!({})).unwrap();
    assert_eq!(
        empty
            .call("export", json!({"format": "okf"}))
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
}

#[test]
fn any_text_can_be_exported() {
    let fragments = "[[A]]|[[B#h\\|桥]]|[![i](A.md)](B.md)|![[A]]|tea|[^1]|~~|\n|\r|> [!x]|## |```|%%|<!--|-->|é| ^id\n|---\n|\n[^1]: [[B]]: “x”\n";
    let fragments: Vec<&str> = fragments.split('|').collect();
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..100 {
        let fixture = Fixture::new("=== tea.md\nTea.", &[]);
        for path in ["A.md", "B.md"] {
            fixture.host.put(
                path,
                (0..random.usize(..25))
                    .map(|_| *random.choice(&fragments).unwrap())
                    .collect::<String>(),
            );
        }
        for format in ["okf", "site", "pack", "graphml", "github_wiki"] {
            let files = export(
                &fixture,
                json!({"format": format, "topic": "tea", "script": ""}),
            );
            assert!(
                files
                    .values()
                    .all(|text| Properties::parse(text).problem.is_none()),
                "{files:#?}"
            );
        }
    }
}

#[test]
fn a_retracted_source_does_not_come_along() {
    let fixture = compiled();
    fixture.retract("raw/Report.md");
    fixture.host.put("wiki/Mine.md", "See [[raw/Report]].");
    for format in ["okf", "site"] {
        let all: String = export(
            &fixture,
            json!({"format": format, "sources": true, "script": ""}),
        )
        .into_values()
        .collect();
        assert!(
            all.contains("cold water") && !all.contains("watchman"),
            "{format}"
        );
    }
}
