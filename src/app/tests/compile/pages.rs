//! What compiling writes.

use super::*;
use crate::testing::models::passages;

#[test]
fn a_first_source_sets_up_the_wiki_in_two_calls() {
    let vault = two_sources();
    let report = vault.compile(&["raw/A.md"]);
    let expected = [
        BRIDGE,
        RIVER,
        "wiki/index.md",
        "wiki/log.md",
        "wiki/overview.md",
        "wiki/pages.base",
        "wiki/schema.md",
        "wiki/sources/A (source).md",
    ];
    assert_eq!(
        (&report["changed"], &report["usage"]["calls"]),
        (&json!(expected), &json!(2))
    );
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("The Bridge spans the [[wiki/entities/River|River]].[^c-"),
        "{page}"
    );
    assert!(
        page.contains("]: [[raw/A#History|A]]: “The Bridge cost 657 million.”\n"),
        "{page}"
    );
    assert!(
        vault
            .text("wiki/log.md")
            .contains("## [2026-03-09] ingest | A\n")
    );
    check(&vault);
}

#[test]
fn a_second_source_deepens_pages_in_whatever_case_it_names_them() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.model(|request| says(renamed(faithful(request, SUBJECTS), "\"name\":\"BRIDGE\"")));
    vault.compile(&["raw/B.md"]);
    assert_eq!(vault.status()["pages"], 2);
    assert!(
        vault
            .text(BRIDGE)
            .contains(", and The Bridge is painted red.")
    );
    check(&vault);
}

#[test]
fn a_passing_mention_gets_a_page_only_once_another_source_adds_to_it() {
    let vault = Fixture::new(
        "=== raw/A.md\nThe Bridge is new. The Bridge hides the Ferry.\n=== raw/B.md\nThe Ferry is old.",
        &["Bridge", "Ferry"],
    );
    vault.compile(&["raw/A.md"]);
    assert!(vault.host.get("wiki/entities/Ferry.md").is_none());
    assert!(
        vault
            .text("wiki/sources/A (source).md")
            .contains("wanted:\n  - Ferry\n")
    );
    vault.compile(&["raw/B.md"]);
    assert!(
        vault
            .text("wiki/entities/Ferry.md")
            .contains("“The Bridge hides the Ferry.”")
    );
    assert_eq!(
        vault.status()["sources"][0]["pages"],
        json!([BRIDGE, "wiki/entities/Ferry.md"])
    );
    assert!(!vault.text("wiki/sources/A (source).md").contains("wanted"));
}

#[test]
fn the_schema_sets_language_rules_types_folders_and_sections() {
    let schema = "=== wiki/schema.md\n---\nlanguage: Norsk\n---\n## House rules\nNo {{types}} jokes.\n## Page types\n### Structure\n\
        Something built.\n- Folder: things/built\n- Sections: Past, Money\n";
    let vault = Fixture::new(&format!("{schema}{SOURCES}"), SUBJECTS);
    vault.model(writing(
        "It spans.«spans»\n## Past\nIt opened.«opened»\n## Money\nIt cost much.«cost»",
    ));
    vault.compile(&["raw/A.md"]);
    let calls = vault.calls();
    assert!(
        [
            "Norsk",
            "No {{types}} jokes.",
            "- structure: Something built."
        ]
        .iter()
        .all(|text| calls[0].system.contains(text))
    );
    assert!(calls[1].prompt.contains("Past; Money"));
    let page = vault.text("wiki/things/built/Bridge.md");
    assert!(
        page.starts_with("---\ntype: structure\n") && page.find("## Past") < page.find("## Money"),
        "{page}"
    );
}

#[test]
fn a_new_page_captures_no_link() {
    let vault = Fixture::new(
        &format!(
            "{SOURCES}=== notes/far/away/Bridge.md\nCards.\n=== wiki/Mine.md\nI play [[bridge]]."
        ),
        SUBJECTS,
    );
    vault.compile(&[]);
    let links = vault.run("links", json!({"paths": ["wiki/Mine.md"]}));
    assert!(
        links.to_string().contains("notes/far/away/Bridge.md"),
        "{links}"
    );
    assert!(
        vault
            .text("wiki/entities/Bridge (entity).md")
            .contains("painted red")
    );
}

#[test]
fn a_source_that_no_link_can_name_is_cited_through_its_page() {
    let vault = two_sources();
    vault.rename("raw/A.md", "raw/C# [draft] <% x.md");
    vault.compile(&[]);
    assert!(
        vault
            .text(BRIDGE)
            .contains("]: [[wiki/sources/C＃ (draft) % x (source)|")
    );
    check(&vault);
    assert_eq!(vault.compile(&[])["changed"], json!([]));
    vault.retract("raw/C# [draft] <% x.md");
    assert!(!vault.wiki().contains("cost 657"));
}

#[test]
fn a_wrong_figure_gets_one_repair_and_is_then_left_out() {
    for (repairs, status) in [(true, "compiled"), (false, "partial")] {
        let vault = two_sources();
        let mut writer = writing("It opened.«opened» It spans.«spans» It cost 999 million.«cost»");
        vault.model(move |request| match request.task.as_str() {
            "repair" if repairs && request.prompt.contains("gives 999 million") => {
                let text = format!(
                    "It cost 657 million.[{}]",
                    crate::testing::models::number(request, "cost")
                );
                says(json!({"fixes": [{"number": 1, "text": text}]}))
            }
            _ => writer(request),
        });
        let report = vault.compile(&["raw/A.md"]);
        assert_eq!((statuses(&report), tasks(&vault).len()), (vec![status], 3));
        assert_eq!(vault.text(BRIDGE).contains("It cost 657"), repairs);
        assert_eq!(vault.text(BRIDGE).matches("It opened.[").count(), 1);
        assert!(!vault.wiki().contains("999") && report.to_string().contains("999") != repairs);

        vault.model(|request| says(faithful(request, &["Bridge"])));
        vault.host.remove("raw/B.md");
        vault.compile(&[]);
        assert!(vault.calls().is_empty());
        vault.compile(&["raw/A.md"]);
        assert_eq!(
            vault
                .calls()
                .first()
                .map(|call| passages(&call.prompt).len()),
            (!repairs).then_some(1)
        );
        assert_eq!(vault.status()["sources"][0]["status"], "compiled");
    }
}

#[test]
fn a_new_subject_with_one_passage_gets_the_others_that_name_it() {
    let vault = two_sources();
    vault.model(|request| match request.task.as_str() {
        "plan" => says(json!({"summary": [], "subjects": [{"name": "Bridge", "passages": [1]}]})),
        _ => says(faithful(request, SUBJECTS)),
    });
    vault.compile(&["raw/A.md"]);
    assert!(vault.text(BRIDGE).contains("cost 657") && !vault.text(BRIDGE).contains("salmon"));
}

#[test]
fn a_judge_keeps_out_what_does_not_follow() {
    let vault = two_sources();
    vault.configure(json!({"judge": {"provider": "compatible", "name": "judge"}}));
    let mut writer = writing("It is ugly.«cost» It opened.«opened» It spans.«spans»");
    vault.model(move |request| match request.model.name.as_str() {
        "judge" => {
            says(json!({"unsupported": [{"sentence": 1, "reason": "Looks are not mentioned."}]}))
        }
        _ => writer(request),
    });
    let report = vault.compile(&["raw/A.md"]);
    assert!(
        statuses(&report) == ["partial"] && report.to_string().contains("Looks are not mentioned")
    );
    assert!(vault.text(BRIDGE).contains("It spans.") && !vault.wiki().contains("ugly"));
}

#[test]
fn a_long_source_is_read_to_its_end_and_no_prompt_overflows() {
    let trials: String = (1..=400)
        .map(|trial| format!("The Bridge was tested in trial {trial}. It held.\n\n"))
        .collect();
    let vault = Fixture::new(
        &format!("=== raw/Long.md\n{trials}Finally the Bridge was demolished."),
        SUBJECTS,
    );
    vault.configure(json!({"model": {"provider": "ollama", "name": "small", "context": 4096}}));
    assert_eq!(statuses(&vault.compile(&[])), ["compiled"]);
    assert!(vault.text(BRIDGE).contains("demolished"));
    for call in vault.calls() {
        assert!(
            catena_store::model::tokens::estimate(&(call.system + &call.prompt))
                + call.max_output_tokens as usize
                <= 4096
        );
    }
}

#[test]
fn builtin_drafts_and_a_model_upgrades() {
    let vault = Fixture::new(
        "=== raw/A.md\nThe Tana Bridge is long. Trucks use the Tana Bridge. Rust eats the bridge.",
        &["Tana Bridge"],
    );
    vault.configure(json!({"model": {"provider": "builtin"}}));
    assert_eq!(statuses(&vault.compile(&[])), ["draft"]);
    assert!(
        vault
            .text("wiki/entities/Tana Bridge.md")
            .contains("Rust eats the bridge.[^")
            && vault.calls().is_empty()
    );
    vault.configure(json!({}));
    assert_eq!(vault.compile(&[])["changed"], json!([]));
    assert_eq!(
        statuses(&vault.call("compile", json!({"upgrade": true})).unwrap()),
        ["compiled"]
    );
    let page = vault.text("wiki/entities/Tana Bridge.md");
    assert!(
        page.contains("Trucks use") && !page.contains("Rust eats"),
        "{page}"
    );
    check(&vault);
}

#[test]
fn builtin_finds_subjects_in_chinese() {
    let vault = Fixture::new(
        "=== raw/桥.md\n塔纳大桥很长。卡车经过塔纳大桥。人们喜欢塔纳大桥。",
        &[],
    );
    vault.configure(json!({"model": {"provider": "builtin"}}));
    vault.compile(&[]);
    assert!(
        vault
            .text("wiki/concepts/塔纳大桥.md")
            .contains("]卡车经过塔纳大桥。[^")
    );
}

#[test]
fn builtin_makes_no_page_of_a_linking_word_half_a_compound_or_another_pages_sentences() {
    let vault = Fixture::with(
        "=== raw/A.md
Ada Byron met Carl Frost at noon. Ada Byron wrote to Carl Frost later.

It holds, Hence we stop.

It fails, Hence we retry.

One note-taking app syncs. Another note-taking app prints. Every note-taking app saves.",
    );
    vault.configure(json!({"model": {"provider": "builtin"}}));
    vault.compile(&[]);
    let pages: Vec<String> = vault
        .host
        .files()
        .into_keys()
        .filter(|path| path.matches('/').count() == 2)
        .collect();
    assert_eq!(
        pages,
        [
            "wiki/concepts/Note-taking.md",
            "wiki/entities/Ada Byron.md",
            "wiki/sources/A (source).md"
        ]
    );
}
