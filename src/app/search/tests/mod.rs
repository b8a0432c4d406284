//! Tests of search by words.

mod words;

use catena_notes::search::{Hit, Query, terms};
use catena_notes::vault::Vault;
use catena_store::session::Session;

use crate::testing::{MemoryHost, block_on};

fn vault(fixture: &str) -> Vault {
    let session = Session::default();
    block_on(session.refresh(&MemoryHost::with(fixture))).unwrap();
    session.vault.into_inner()
}

fn query(text: &str) -> Query {
    Query {
        text: text.into(),
        ..Query::default()
    }
}

/// The titles found, in order.
fn run(vault: &Vault, query: Query) -> String {
    vault
        .search(&query)
        .iter()
        .map(|hit| catena_notes::vault::title(&hit.path))
        .collect::<Vec<_>>()
        .join(" ")
}

fn found(vault: &Vault, text: &str) -> String {
    run(vault, query(text))
}

fn marked(hit: &Hit) -> String {
    let mut units: Vec<u16> = hit.snippet.encode_utf16().collect();
    for &(start, end) in hit.highlights.iter().rev() {
        units.insert(end as usize, '»' as u16);
        units.insert(start as usize, '«' as u16);
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn a_name_beats_a_heading_and_a_heading_the_body() {
    let vault = vault(
        "=== A.md\nsalmon x\n=== B.md\n## Salmon\nx\n=== Salmon.md\nx y\n=== C.md\n---\naliases: [Laks]\n---\nx\n=== D.md\nlaks laks",
    );
    assert_eq!(
        run(
            &vault,
            Query {
                follow_links: false,
                ..query("salmon")
            }
        ),
        "Salmon B A"
    );
    assert_eq!(found(&vault, "laks"), "C D");
}

#[test]
fn phrases_and_exclusions_are_strict() {
    let vault = vault(
        "=== X.md\nThe river **piers** stand.\n=== Y.md\nPiers by the river.\n=== Z.md\nA river.",
    );
    assert_eq!(found(&vault, "\"river pier\""), "X");
    assert_eq!(found(&vault, "“piers river” stand"), "");
    assert_eq!(found(&vault, "river -pier"), "Z");
    assert_eq!(found(&vault, "piers -\"river piers\""), "Y");
    assert_eq!(found(&vault, "Which \"piers river\" stand?"), "X Y Z");
    assert_eq!(found(&vault, "\"stand"), "X");
}

#[test]
fn completes_and_forgives_only_what_a_person_typed() {
    let vault = vault("=== X.md\nsuspension 1948\n=== Y.md\nsuspect cart\n=== Z.md\ncar");
    assert_eq!(found(&vault, "susp*"), "X Y");
    assert_eq!(
        [
            found(&vault, "suspnesion"),
            found(&vault, "zuspension"),
            found(&vault, "suspenss")
        ],
        ["X", "X", ""]
    );
    assert_eq!([found(&vault, "1949"), found(&vault, "car")], ["", "Z"]);
    assert_eq!(
        run(
            &vault,
            Query {
                as_you_type: true,
                ..query("car")
            }
        ),
        "Z Y"
    );
    assert_eq!(
        run(
            &vault,
            Query {
                as_you_type: true,
                ..query("car ")
            }
        ),
        "Z"
    );
    assert_eq!(
        run(
            &vault,
            Query {
                plain: true,
                ..query("suspnesion susp* -car")
            }
        ),
        "Z"
    );
}

#[test]
fn filters_by_tag_type_and_folder() {
    let vault = vault(
        "=== my wiki/X.md\n---\ntype: Entity\ntags: [Road/Bridge]\n---\ntea\n=== my wiki2/Y.md\n---\ntype: concept\n---\ntea #road\n=== Z.txt\ntea #road",
    );
    assert_eq!(
        [
            found(&vault, "tea #road/bridge"),
            found(&vault, "tag:road"),
            found(&vault, "tag:roa")
        ],
        ["X", "X Y", ""]
    );
    assert_eq!(
        [
            found(&vault, "tea type:entity"),
            found(&vault, "type:entity type:concept")
        ],
        ["X", "X Y"]
    );
    assert_eq!(
        [
            found(&vault, "tea folder:\"My Wiki\""),
            found(&vault, "tea -#road")
        ],
        ["X", "Z"]
    );
    assert_eq!(
        run(
            &vault,
            Query {
                folder: Some("my wiki/".into()),
                ..query("tea")
            }
        ),
        "X"
    );
    assert_eq!([found(&vault, ""), found(&vault, "?! tag:")], ["", ""]);
}

#[test]
fn any_property_that_a_note_has_is_a_filter() {
    let vault = vault(
        "=== X.md\n---\nyear: 2023\nPeak memory: 14.20\nfamily: [Low rank, Adapter]\nreleased: 2023-05-01\n---\nTea.\n\
         === Y.md\n---\nyear: 2021\nPeak memory: 9\nfamily: Rank\nreleased: 2021-12-31\n---\nTea in 2023.\n\
         === Z.md\nTea of the year 2023, error:timeout.\n",
    );
    for (query, notes) in [
        ("year:2023", "X"),
        ("tea -year:2023 -timeout", "Y"),
        ("year:2023 year:2021", "X Y"),
        ("year:>2020 year:<2023", "Y"),
        ("peak-memory:14.2", "X"),
        ("peak_memory:14", ""),
        ("peak-memory:<=10", "Y"),
        ("family:\"low rank\"", "X"),
        ("FAMILY:rank", "X Y"),
        ("released:2023-05", "X"),
        ("released:>2021", "X"),
        ("error:timeout", "Z"),
    ] {
        assert_eq!(found(&vault, query), notes, "{query}");
    }
}

#[test]
fn follows_links_and_names_one_hop() {
    let filler: String = (0..8)
        .map(|n| format!("=== f{n}.md\nThe architect was born here.\n"))
        .collect();
    let vault = vault(&format!(
        "=== Span.md\nThe Halvorsen bridge was designed by Ada Lind for [[Firm|a firm]].\n\
         === Ada Lind (engineer).md\nA native of [[Oslo]].\n=== Firm.md\nBuilders.\n=== Oslo.md\nA city.\n{filler}"
    ));
    let question = "Where was the architect of the Halvorsen bridge born?";
    let hits = vault.search(&Query {
        limit: 99,
        ..query(question)
    });
    let summary: Vec<_> = hits
        .iter()
        .map(|hit| (hit.path.as_str(), hit.via.as_deref()))
        .collect();
    assert_eq!(
        summary[..2],
        [
            ("Span.md", None),
            ("Ada Lind (engineer).md", Some("Span.md"))
        ]
    );
    assert_eq!(
        summary.last(),
        Some(&("Firm.md", Some("Span.md"))),
        "it has none of the words"
    );
    assert!(
        !run(
            &vault,
            Query {
                follow_links: false,
                limit: 99,
                ..query(question)
            }
        )
        .contains("Firm")
    );
    assert!(!found(&vault, "halvorsen").contains("Oslo"));
}

#[test]
fn citations_and_comments_stay_out_of_everything() {
    let vault = vault(
        "=== Page.md\nPiers stand on [land](https://example.com/soil).[^c-7k2m9q] More.\n\n\
         [^c-7k2m9q]: [[Report#Design|Report]]: “To protect the salmon.”\n\n<!-- catena 1\n0be277\n-->\n=== Report.md\nText.",
    );
    assert_eq!(found(&vault, "salmon 7k2m9q catena 0be277 design soil"), "");
    let hits = vault.search(&query("piers stand land"));
    assert_eq!(
        hits.iter().map(marked).collect::<Vec<_>>(),
        ["«Piers» «stand» on «land». More."]
    );
    assert_eq!(
        vault.best_passage(&query("piers"), &hits[0].path).unwrap(),
        "Piers stand on land. More."
    );
}

#[test]
fn a_snippet_is_the_densest_sentence_as_plain_text() {
    let filler =
        "A salmon swam by. Nothing else happened on that long and quiet day by the water. "
            .repeat(9);
    let text = format!(
        "=== N.md\n# Title\n{filler}\n\n> - 😀 The **[[Fish|salmon]]** \\*avoid\u{1B} `piers`.\n\n{filler}"
    );
    let hit = &vault(&text).search(&query("the salmon pier"))[0];
    assert!(
        marked(hit).starts_with("😀 The «salmon» *avoid «piers». A «salmon» swam"),
        "{}",
        marked(hit)
    );
    assert!(hit.snippet.len() < 250);
    assert_eq!(hit.line, 4);
    assert_eq!(
        vault("=== N.md\n---\na: b\n---\n# Title\n\nA &lt; B.").search(&query("title"))[0].snippet,
        "A < B."
    );
}

#[test]
fn finds_the_best_passage_of_a_long_note() {
    let filler = "The river runs north through the valley. ".repeat(200);
    let vault = vault(&format!(
        "=== A.md\n{filler}The bridge cost 657 million. {filler}\n\nA bridge.\n=== B.md\nRiver."
    ));
    let best = vault
        .best_passage(&query("What did the bridge cost?"), "A.md")
        .unwrap();
    assert!(best.contains("cost 657") && best.len() <= 1000 && best.ends_with('.'));
}

#[test]
fn equal_scores_go_by_path() {
    let mut vault = Vault::default();
    ["c", "x", "b"]
        .iter()
        .for_each(|name| vault.put(&format!("{name}.md"), "tea".into()));
    assert_eq!(
        run(
            &vault,
            Query {
                limit: 2,
                ..query("tea")
            }
        ),
        "b c"
    );
}

#[test]
fn invalid_properties_are_still_searched() {
    assert_eq!(
        found(
            &vault("=== X.md\n---\ntitle: Tea: a history\n---\nBody."),
            "history"
        ),
        "X"
    );
}

#[test]
fn line_ends_change_no_hit() {
    let hits = |end: &str| {
        let mut vault = Vault::default();
        vault.put(
            "N.md",
            "# Title\n\nFirst.\n\nThe piers.\n".replace('\n', end),
        );
        (
            vault.search(&query("title piers")),
            vault.best_passage(&query("piers"), "N.md").unwrap(),
        )
    };
    assert_eq!((hits("\r"), hits("\r\n")), (hits("\n"), hits("\n")));
}

#[test]
fn a_phrases_hit_opens_at_the_phrase() {
    let filler = "Piers by the river, and a river by the pier.\n".repeat(4000);
    let vault = vault(&format!(
        "=== A.md\n{filler}A river pier.\nHere stand the river piers.\n=== B.md\n# To be or not\n\nNot to be, or so.\n\
         === C.md\nSalmon, not trout.\n\nIt is trout not salmon."
    ));
    let hit = |text| vault.search(&query(text)).remove(0);
    assert_eq!(hit("\"river piers\"").line, 4002);
    assert_eq!(
        marked(&hit("\"river piers\"")),
        "Here stand the «river» «piers»."
    );
    assert_eq!(hit("\"be or not\"").line, 1);
    assert_eq!(hit("trout not salmon").line, 3);
}

#[test]
fn the_log_does_not_outrank_a_page() {
    let entries = "## Compiled salmon\n- Salmon\n".repeat(9);
    let vault = crate::testing::Fixture::new(
        &format!(
            "=== wiki/log.md\n{entries}=== wiki/entities/River.md\nIt has a log, and once had a salmon in it too."
        ),
        &[],
    );
    let first = |text: &str| {
        let found = vault.call("search", serde_json::json!({"queries": [text], "limit": 1}));
        found.unwrap()["results"][0]["hits"][0]["path"].clone()
    };
    assert_eq!(
        [first("salmon"), first("log")],
        ["wiki/entities/River.md", "wiki/log.md"]
    );
}
