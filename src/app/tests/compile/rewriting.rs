//! What a writer may do to a page that exists, and what the core holds it to.

use super::*;
use crate::testing::models::number;

fn first_source() -> Fixture {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.calls();
    vault
}

/// Compiles B beside A, with this as the bridge's page.
fn rewritten(text: &'static str) -> (Fixture, Value) {
    let vault = first_source();
    vault.model(writing(text));
    let report = vault.compile(&["raw/B.md"]);
    (vault, report)
}

fn warnings(report: &Value) -> String {
    report["sources"][0]["warnings"].to_string()
}

#[test]
fn a_writer_sees_the_whole_page_and_may_restructure_it() {
    let (vault, report) = rewritten(
        "The Bridge spans the River and is painted red.«spans»«painted»\n\n## Figures\n| Fact | Value |\n|---|---|\n\
        | Opened | 2020«opened» |\n| Cost | 657 million«657» |\n\n## Risks\n- **Storms:** it sways.«sways»\n\n\
        Its cost did not buy steadiness.«657»«sways»[inference]",
    );
    assert_eq!(
        (statuses(&report), warnings(&report)),
        (vec!["compiled"], "[]".into())
    );
    let prompt = vault
        .calls()
        .into_iter()
        .find(|call| call.task == "write")
        .unwrap()
        .prompt;
    assert!(
        [
            "# Source: A, 2020-10-01",
            "] The Bridge cost 657 million.\n",
            "- River (entity)"
        ]
        .iter()
        .all(|part| prompt.contains(part)),
        "{prompt}"
    );
    assert_eq!(
        prose(&vault, BRIDGE),
        "The Bridge spans the [[wiki/entities/River|River]] and is painted red.\n\n## Figures\n\n| Fact | Value |\n| --- | --- |\n\
        | Opened | 2020 |\n| Cost | 657 million |\n\n## Risks\n\n- **Storms:** it sways.\n\nIts cost did not buy steadiness. *(inference)*"
    );
    check(&vault);
    be_faithful(&vault);
    vault.retract("raw/A.md");
    assert!(!vault.wiki().contains("steadiness") && !vault.wiki().contains("657"));
}

#[test]
fn a_child_page_is_as_private_as_its_parent() {
    let vault = first_source();
    vault.replace(BRIDGE, "created:", "publish: false\ncreated:");
    vault.model(writing(
        "The Bridge spans the River.«spans» It is painted red.«painted»\n\n=== Bridge history\nParent: Bridge\n\n\
        The Bridge opened in 2020.«opened» The Bridge cost 657 million.«657»",
    ));
    vault.compile(&["raw/B.md"]);
    assert!(
        vault
            .text("wiki/entities/Bridge history.md")
            .contains("\npublish: false\n")
    );
}

#[test]
fn an_inference_that_goes_with_none_in_its_place_is_reported() {
    for (next, is_reported) in [
        ("", true),
        (
            "\n\nIt was dear, and still sways.«657»«sways»[inference]",
            false,
        ),
    ] {
        let (vault, _) = rewritten(
            "«old»\n\nIt is painted red.«painted» It sways.«sways»\n\nIts cost did not buy steadiness.«657»«sways»[inference]",
        );
        vault.model(writing(format!(
            "The Bridge opened in 2020.«opened» The Bridge spans the River.«spans» The Bridge cost 657 million.«657» \
            It is painted red.«painted» It sways.«sways»{next}"
        )));
        let report = vault.run("revise", json!({"page": BRIDGE}));
        assert!(!vault.text(BRIDGE).contains("steadiness"));
        let warning = "Bridge no longer concludes “Its cost did not buy steadiness.”";
        assert_eq!(
            report["warnings"].to_string().contains(warning),
            is_reported,
            "{report:#}"
        );
    }
}

#[test]
fn a_fact_that_a_rewrite_loses_is_put_back_unless_it_is_declared() {
    let (vault, report) = rewritten(
        "The Bridge opened in 2020.«opened» The Bridge spans the River.«spans» It is painted red.«painted»",
    );
    assert!(
        prose(&vault, BRIDGE).starts_with(
            "The Bridge opened in 2020. The Bridge cost 657 million. The Bridge spans"
        )
    );
    assert_eq!(warnings(&report), "[]");

    // A citation without its figure keeps nothing.
    let (vault, _) =
        rewritten("The Bridge opened in 2020.«opened»«657» The Bridge spans the River.«spans»");
    assert!(prose(&vault, BRIDGE).contains("657 million"));

    let (vault, report) = rewritten(
        "Dropped: «657» minor\n\nThe Bridge opened in 2020.«opened» The Bridge spans the River.«spans»",
    );
    assert!(!vault.text(BRIDGE).contains("657"));
    assert!(
        warnings(&report).contains("no longer says “The Bridge cost 657 million.”"),
        "{report}"
    );
}

#[test]
fn one_lost_fact_of_a_joined_sentence_is_put_back_though_another_is_still_said() {
    let vault = two_sources();
    let spans = "The Bridge spans the River";
    vault.model(writing(format!(
        "{spans}, opened in 2020 and cost a lot.«spans»«opened»«657» The Bridge is a bridge.«spans»"
    )));
    vault.compile(&["raw/A.md"]);
    vault.model(writing(format!(
        "{spans} and cost a lot.«spans» It is painted red.«painted»"
    )));
    vault.compile(&["raw/B.md"]);
    assert!(
        prose(&vault, BRIDGE).contains("opened in 2020"),
        "{}",
        vault.text(BRIDGE)
    );
}

#[test]
fn a_rewrite_that_guts_a_page_is_refused_even_if_it_says_so() {
    let piers: String = (1..=8)
        .map(|pier| format!("The Bridge has pier {pier}.\n\n"))
        .collect();
    let vault = Fixture::new(
        &format!("=== raw/A.md\n{piers}=== raw/B.md\nThe Bridge is red."),
        SUBJECTS,
    );
    vault.compile(&["raw/A.md"]);
    let before = prose(&vault, BRIDGE);
    vault.calls();
    vault.model(writing("Dropped: [1-20] all\n\nThe Bridge is red.«red»"));
    let report = vault.compile(&["raw/B.md"]);
    assert_eq!(
        (statuses(&report), prose(&vault, BRIDGE)),
        (vec!["partial"], before)
    );
    assert!(
        vault
            .calls()
            .iter()
            .any(|call| call.prompt.contains("was refused. It lost 8"))
    );
}

#[test]
fn a_page_gives_a_section_to_a_child_page() {
    let (vault, report) = rewritten(
        "The Bridge spans the River.«spans» It is painted red; see [[Bridge history]].«painted»\n\n\
        === Bridge history\nParent: Bridge\n\nThe Bridge opened in 2020.«opened» The Bridge cost 657 million.«657»",
    );
    let child = "wiki/entities/Bridge history.md";
    assert!(
        vault
            .text(child)
            .contains("parent: \"[[wiki/entities/Bridge]]\"")
            && warnings(&report) == "[]",
        "{report}"
    );
    assert!(
        prose(&vault, BRIDGE).contains("[[wiki/entities/Bridge history|")
            && !vault.text(BRIDGE).contains("657")
    );
    check(&vault);
    be_faithful(&vault);
    vault.retract("raw/A.md");
    assert!(vault.host.get(child).is_none() && !vault.wiki().contains("657"));
}

#[test]
fn a_child_page_is_not_given_what_it_says_already() {
    let child = "=== Bridge history\nParent: Bridge\n\nThe Bridge opened in 2020.«opened»";
    let vault = first_source();
    vault.model(writing(format!(
        "«all»\n\n{child} The Bridge cost 657 million.«657»"
    )));
    vault.compile(&["raw/B.md"]);
    vault.host.put("raw/C.md", "The Bridge has a toll.");
    vault.model(writing(format!(
        "«old»\n\n{child} The Bridge has a toll.«toll»"
    )));
    vault.compile(&[]);
    let text = prose(&vault, "wiki/entities/Bridge history.md");
    assert!(
        text.contains("toll") && text.matches("opened").count() == 1,
        "{text}"
    );
}

#[test]
fn text_for_a_child_whose_name_is_taken_stays_on_the_page() {
    let vault = first_source();
    let taken = "wiki/entities/Looks.md";
    vault.host.put(taken, "---\ntype: entity\n---\nMine.\n");
    vault.model(writing(
        "«old»\n\n=== Looks\nParent: Bridge\n\nThe Bridge is painted red.«painted»",
    ));
    vault.compile(&["raw/B.md"]);
    assert!(prose(&vault, BRIDGE).ends_with("## Looks\n\nThe Bridge is painted red."));
    assert_eq!(prose(&vault, taken), "Mine.");
}

#[test]
fn a_new_page_is_kept_however_thin_if_a_fact_has_moved_to_it() {
    let vault = Fixture::new(
        "=== raw/A.md\nThe Bridge is old. The Bridge is long. The Bridge spans the River.\n\
        === raw/B.md\nThe Bridge is red. The River is wide.",
        SUBJECTS,
    );
    vault.compile(&["raw/A.md"]);
    vault.model(|request| {
        if request.task != "write" {
            return says(faithful(request, SUBJECTS));
        }
        let [old, long, red, spans] = ["old", "long", "red", "spans"].map(|words| number(request, words));
        says(format!(
            "=== Bridge\nThe Bridge is old.[{old}] The Bridge is long.[{long}] The Bridge is red.[{red}]\n\n\
            === River\nThe Bridge spans the River.[{spans}]\n\n=== B (source)\nThe Bridge is red.[{red}]"
        ))
    });
    vault.compile(&["raw/B.md"]);
    assert!(!prose(&vault, BRIDGE).contains("spans"));
    assert!(prose(&vault, RIVER).contains("spans the River"));
}

#[test]
fn code_and_formulas_are_copied_and_go_with_their_lines() {
    let source = "=== raw/A.md\nThe Bridge has a tool.\n\n```py\nfor p in piers:\n    load[p] = 0\n```\n\n$$\nF = m a\n$$\n";
    let vault = Fixture::new(source, SUBJECTS);
    vault.model(|request| match request.task.as_str() {
        "plan" => says(json!({"subjects": [{"name": "Bridge", "passages": "1-3"}]})),
        _ => writing("The Bridge has a tool.«tool»\n\n{{excerpt «piers»}}\n\n{{excerpt «m a»}}\n\n```sh\nrm -r piers\n```")(request),
    });
    let report = vault.compile(&[]);
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("```py\nfor p in piers:\n    load[p] = 0\n```")
            && page.contains("$$\nF = m a\n$$"),
        "{page}"
    );
    assert!(!page.contains("rm -r") && warnings(&report).contains("rm -r"));
    assert!(vault.calls()[0].prompt.contains("    load[p] = 0\n"));
    be_faithful(&vault);
    vault.replace("raw/A.md", "= 0", "= 1");
    vault.compile(&[]);
    assert!(!vault.text(BRIDGE).contains("= 0") && vault.text(BRIDGE).contains("F = m a"));
}

#[test]
fn some_lines_of_code_stay_in_their_step_through_a_rewrite_and_go_with_their_source() {
    let code = "```py\nimport piers\nload = 0\nlog(load)\nrun(load)\n```";
    let vault = Fixture::new(
        &format!("=== raw/A.md\nThe Bridge has a tool. The Bridge has a log.\n\n{code}\n"),
        SUBJECTS,
    );
    let page = "1. The Bridge has a tool.«tool»\n\n```py\nload = 0\nrun(load)\n```\n\n\
        2. The Bridge has a log.«a log»\n\n```py\nlog(load)\n```";
    vault.model(move |request| match request.task.as_str() {
        "plan" => says(json!({"subjects": [{"name": "Bridge", "passages": "1-3"}]})),
        _ => writing(page)(request),
    });
    vault.compile(&[]);
    let steps = "1. The Bridge has a tool.\n\n   ```py\n   load = 0\n   …\n   run(load)\n   ```\n\n   \n\n\
        2. The Bridge has a log.\n\n   ```py\n   log(load)\n   ```";
    assert_eq!(prose(&vault, BRIDGE), steps);

    vault.host.put("raw/B.md", "The Bridge is red.");
    vault.model(writing("The Bridge is red.«red»\n\n«old»"));
    vault.compile(&[]);
    assert_eq!(
        prose(&vault, BRIDGE),
        format!("The Bridge is red.\n\n{steps}")
    );
    be_faithful(&vault);
    vault.retract("raw/A.md");
    assert!(!vault.wiki().contains("load"));
}

#[test]
fn a_pointer_needs_no_citation_but_a_statement_between_links_does() {
    let (vault, report) = rewritten(
        "«all»\n\nIts water: [[River]]. See also [[River]].\n\n[[River]] floods [[River]].",
    );
    let link = "[[wiki/entities/River|River]]";
    let text = prose(&vault, BRIDGE).replace('\n', " ");
    assert!(
        text.ends_with(&format!("Its water: {link}. See also {link}.")),
        "{text}"
    );
    assert!(warnings(&report).contains("floods"));
}

#[test]
fn a_small_context_is_shown_part_of_a_long_page_and_loses_nothing() {
    let vault = Fixture::new("", SUBJECTS);
    vault.configure(json!({"model": {"provider": "ollama", "name": "small", "context": 8192}}));
    for source in 0..4 {
        let facts: String = (0..60)
            .map(|fact| format!("The Bridge passed load test {source}x{fact} in a storm.\n\n"))
            .collect();
        vault.host.put(&format!("raw/S{source}.md"), facts);
        assert_eq!(statuses(&vault.compile(&[])), ["compiled"]);
    }
    assert_eq!(prose(&vault, BRIDGE).matches("load test").count(), 240);
    vault.run("revise", json!({"page": "Bridge"}));
    assert_eq!(prose(&vault, BRIDGE).matches("load test").count(), 240);
    let calls = vault.calls();
    assert!(
        calls
            .iter()
            .any(|call| call.prompt.contains("you get one part of it"))
    );
    for call in calls {
        assert!(
            catena_store::model::tokens::estimate(&(call.system + &call.prompt))
                + call.max_output_tokens as usize
                <= 8192
        );
    }
}

#[test]
fn typed_properties_are_filled_from_passages_and_go_with_them() {
    let schema = "=== wiki/schema.md\n## Page types\n### entity\n- Folder: entities\n- Property: year (number) When it opened\n\
        - Property: length (number)\n- Tags: built, planned\n- Colour: red\n";
    let vault = Fixture::new(&format!("{schema}{SOURCES}"), SUBJECTS);
    vault.model(writing("Property year: 2020 «opened»\nProperty length: 4711 «spans»\nProperty tags: built; ugly «opened»\nProperty publish: true «opened»\n\n«all»"));
    let report = vault.compile(&[]);
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("\nyear: 2020\n") && page.contains("\ntags:\n  - built\n"),
        "{page}"
    );
    assert!(
        ["4711", "ugly", "publish"]
            .iter()
            .all(|word| !page.contains(word))
    );
    assert!(
        report["warnings"].to_string().contains("Colour: red"),
        "{report}"
    );
    let found = |query: &str| {
        let hits = vault.run("search", json!({"queries": [query]}))["results"][0]["hits"].take();
        Vec::from_iter(
            hits.as_array()
                .unwrap()
                .iter()
                .map(|hit| hit["path"].clone()),
        )
    };
    assert_eq!(found("year:2020"), [BRIDGE]);
    assert_eq!(found("Year:1999 year:2020 bridge"), [BRIDGE]);
    assert_eq!(found("published:2022 -type:source"), ["raw/B.md"]);
    assert!(found("year:202").is_empty() && found("unknown:salmon").contains(&json!("raw/A.md")));
    be_faithful(&vault);
    vault.retract("raw/A.md");
    assert!(!vault.text(BRIDGE).contains("year:") && !vault.text(BRIDGE).contains("tags:"));
}

#[test]
fn a_persons_own_note_is_linked_and_never_sent() {
    let vault = Fixture::new(
        &format!(
            "=== Places/p- crossing.md\n---\naliases: [Bridge]\n---\nWe met there.\n{SOURCES}"
        ),
        SUBJECTS,
    );
    vault.compile(&[]);
    assert!(
        vault
            .text(BRIDGE)
            .contains("own-note: \"[[Places/p- crossing]]\"")
    );
    assert!(
        vault
            .calls()
            .iter()
            .all(|call| !call.prompt.contains("We met") && !call.prompt.contains("crossing"))
    );
}
