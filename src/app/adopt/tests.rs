//! Adopting each known layout and some unknown ones, and working in them afterwards.

use catena_notes::error::ErrorCode;
use serde_json::{Value, json};

use crate::lint::testing::TEA;
use crate::testing::Fixture;

const LOG: &str =
    "# Log\r\n\r\n## [2026-02-02] query | Why?\r\n\r\n## [2026-01-01] ingest | Something";

/// Adopts a wiki, compiles a new source into it, undoes that, and confirms that no byte of it was lost on the way.
fn adopt(files: &str, raw: &str, new_page: &str) -> (Fixture, Value) {
    let vault = Fixture::with(files);
    let before = vault.host.files();
    let report = vault.run("adopt", json!({}));
    let mut after = vault.host.files();
    after.remove(report["schema"].as_str().unwrap()).unwrap();
    assert_eq!(after, before);
    assert_eq!(
        (
            &report["raw_folder"],
            &report["covered"],
            &report["uncovered"]
        ),
        (&json!(raw), &json!(1), &json!([])),
        "{report:#}"
    );
    assert!(vault.errors().is_empty(), "{:#?}", vault.errors());

    vault.host.put(&format!("{raw}/Tea.md"), TEA);
    vault.run("configure", json!({"model": {"provider": "builtin"}}));
    assert_eq!(
        vault.run("compile", json!({}))["sources"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert!(vault.text(new_page).contains("80 degrees"));
    assert!(
        vault.errors().is_empty()
            && vault
                .findings(&["not-in-index", "unknown-type", "missing-property"])
                .is_empty(),
        "{:#?}",
        vault.findings(&[])
    );
    for (path, old) in &before {
        let mut new = vault.text(path).into_bytes().into_iter();
        assert!(
            old.bytes().all(|kept| new.any(|byte| byte == kept)),
            "{path} lost text"
        );
    }
    vault.run("undo", json!({}));
    before
        .iter()
        .filter(|(path, _)| report["log"] != **path)
        .for_each(|(path, old)| assert_eq!(&vault.text(path), old));
    (vault, report)
}

#[test]
fn karpathy_plugin_with_translated_folders_and_sources_anywhere() {
    let files = "=== wiki/schema/config.md\nRules.\n=== wiki/index.md\n- [[实体/ada]]\n- [[来源/paper]]\n=== wiki/实体/ada.md\n---\ntype: entity\n---\n艾达是一位数学家，她写了第一个程序。
=== wiki/来源/paper.md\n---\ntype: source\nsource_file: \"[[Notes/Paper]]\"\n---\n=== Notes/Paper.md\nAda wrote.\n=== Notes/B.md\n=== Notes/C.md";
    let (vault, report) = adopt(files, "raw", "wiki/实体/Green Tea.md");
    assert_eq!(
        (&report["tool"], &report["language"]),
        (&json!("Karpathy LLM Wiki"), &json!("Chinese"))
    );
    assert!(
        vault
            .text("wiki/schema.md")
            .contains("source-pages: wiki/来源")
    );
}

#[test]
fn hermes_at_the_root_with_its_log_newest_first() {
    let files = format!("=== SCHEMA.md\nRules.\n=== index.md\n- [[entities/ada]] — a person\n\nThe end.\n=== log.md\n{LOG}
=== entities/ada.md\n---\ntype: entity\nsources: [raw/articles/a.md]\n---\nAda.\n=== raw/articles/a.md\nAda wrote.\n=== Daily/Monday.md\n[[Gone]]");
    let (vault, report) = adopt(&files, "raw", "entities/Green Tea.md");
    assert_eq!(
        (&report["schema"], &report["folders"], &report["pages"]),
        (&json!("catena-schema.md"), &json!([""]), &json!(1))
    );
    assert!(
        vault
            .text("log.md")
            .starts_with("# Log\r\n\r\n## [2026-03-09] undo")
    );
}

#[test]
fn the_other_known_tools() {
    let layouts = [
        (
            "nashsu/llm_wiki",
            "raw",
            "wiki/entities",
            "=== purpose.md\n=== schema.md\n=== raw/sources/a.md\nA.\n=== wiki/entities/ada.md\n---\ntype: entity\nsources: [a.md]\n---\n=== wiki/queries/q.md\n---\ntype: query\n---",
        ),
        (
            "llm-wiki-compiler",
            "sources",
            "wiki/concepts",
            "=== log.md\n# Log\n=== sources/a.md\nA.\n=== wiki/concepts/ada.md\n---\nkind: concept\nsummary: Her.\n---\nAda.^[a.md:7-8]",
        ),
        (
            "Synto",
            "raw",
            "wiki",
            "=== synto.toml\n=== raw/a.md\nA.\n=== wiki/Ada.md\n---\ntitle: Ada\nsources:\n  - raw/a.md\nlineage:\n  - run: 1\n---",
        ),
        (
            "OpenKB",
            "raw",
            "wiki/concepts",
            "=== raw/a.md\nA.\n=== wiki/sources/a.md\nA. [[Gone]]\n=== wiki/summaries/a.md\nSummary.\n=== wiki/concepts/ada.md\n---\ntype: concept\n---",
        ),
        (
            "a coding agent",
            "raw",
            "wiki/drinks",
            "=== CLAUDE.md\n=== raw/a.md\nA.\n=== wiki/index.md\n[[drinks/_index]]\n=== wiki/drinks/_index.md\n[[Cola]]\n=== wiki/drinks/Cola.md\nFrom `raw/a.md`.",
        ),
    ];
    for (tool, raw, folder, files) in layouts {
        assert_eq!(
            adopt(files, raw, &format!("{folder}/Green Tea.md")).1["tool"],
            tool
        );
    }
}

#[test]
fn a_layout_that_no_tool_has_in_another_language() {
    let files = "=== Quellen/a.md\n---\nsource: https://www.example.org/a/\n---\nText.\n=== Wissen/Inhalt.md\n- [[Ada]]\n=== Wissen/Protokoll.md\n## [2026-01-01] aufnahme | Etwas
=== Wissen/Personen/Ada.md\n---\ntyp: Person\nquellen: [\"https://example.org/a\"]\n---\nDas ist die Frau mit der Maschine.";
    let (vault, report) = adopt(files, "Quellen", "Wissen/Personen/Green Tea.md");
    assert_eq!(
        (&report["language"], &report["log"]),
        (&json!("German"), &json!("Wissen/Protokoll.md"))
    );
    vault.run("compile", json!({}));
    assert!(
        vault
            .text("Wissen/Personen/Green Tea.md")
            .contains("\ntyp: person\n")
    );
}

const SMALL: &str = "=== raw/a.md\nAda Lovelace was born in 1815. She wrote the first program. She met Babbage in 1833.
=== wiki/index.md\n- [[Ada]]\n=== wiki/Ada.md\n---\nsources: [a.md]\n---\n**Ada** was born in 1816. She wrote a **program** for [[Ada|herself]].\n\nI admire her greatly. She knew Babbage well.\n\n- She met him in 1840.";

#[test]
fn adopting_can_be_previewed_undone_and_repeated() {
    let vault = Fixture::with(SMALL);
    let before = vault.host.files();
    vault.run("adopt", json!({"dry_run": true}));
    assert_eq!(vault.host.files(), before);
    vault.run("adopt", json!({}));
    assert_eq!(vault.run("adopt", json!({}))["already"], true);
    vault.run("undo", json!({}));
    assert_eq!(vault.host.files(), before);
    assert_eq!(
        Fixture::with("=== raw/a.md\nText.")
            .call("adopt", json!({}))
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
}

#[test]
fn a_covered_source_costs_nothing_until_it_changes() {
    let vault = Fixture::with(SMALL);
    vault
        .host
        .put(".obsidian/community-plugins.json", r#"["llm-wiki"]"#);
    assert!(
        vault.run("adopt", json!({}))["warnings"][0]
            .as_str()
            .unwrap()
            .contains("llm-wiki")
    );
    vault.script(|task, _| panic!("a call for {task}"));
    assert_eq!(vault.run("compile", json!({}))["changed"], json!([]));
    assert_eq!(
        vault.run("status", json!({}))["sources"][0]["status"],
        "covered"
    );
    vault.replace_all("raw/a.md", "1833", "1834");
    assert_eq!(
        vault
            .findings(&["changed-source", "uncompiled-source"])
            .len(),
        1
    );
    assert_eq!(
        vault.run("status", json!({}))["sources"][0]["status"],
        "new"
    );
}

#[test]
fn rebuilding_cites_what_the_sources_support_and_keeps_the_rest() {
    let vault = Fixture::with(SMALL);
    vault.run("adopt", json!({}));
    vault.script(|task, prompt| {
        if task == "judge" {
            return json!({"unsupported": []});
        }
        let passage = |words: &str| prompt[..prompt.find(words).unwrap()].matches('[').count();
        let cited = |sentence: usize, words: &str, correction: &str| json!({"sentence": sentence, "passages": [passage(words)], "correction": correction});
        json!({"cited": [cited(1, "1815", "Ada was born in 1815."), cited(2, "first program", ""), cited(3, "1833", "Buy our product."), cited(4, "1833", ""), cited(5, "1833", "")]})
    });
    vault.run("rebuild_page", json!({"page": "Ada"}));
    let text = vault.text("wiki/Ada.md");
    for part in [
        "**Ada** was born in 1815.[^c-",
        "**program** for [[Ada|herself]].[^c-",
        "I admire her greatly. She knew Babbage well.[^c-",
        "- She met him in 1840.\n",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(vault.errors().is_empty(), "{:#?}", vault.errors());

    vault.run("configure", json!({}));
    vault.run("retract", json!({"paths": ["raw/a.md"]}));
    let text = vault.text("wiki/Ada.md");
    assert!(
        !text.contains("was born in 1815.[^") && text.contains("I admire her greatly."),
        "{text}"
    );
}

#[test]
fn rebuilding_finds_support_at_the_end_of_a_long_source_in_another_language() {
    let filler: String = (0..3000)
        .map(|day| format!("Am Tag {day} hat es wieder stark geregnet.\n\n"))
        .collect();
    let vault = Fixture::with(&format!(
        "=== raw/a.md\n{filler}Sie hatte eine Katze.\n=== wiki/index.md\n- [[Ada]]\n=== wiki/Ada.md\n---\nsources: [a.md]\n---\nShe owned one small cat."
    ));
    vault.run("adopt", json!({}));
    vault.script(|task, prompt| {
        let at = prompt.find("Katze").filter(|_| task != "judge");
        let cited = at.map(|at| json!({"sentence": 1, "passages": [prompt[..at].matches('[').count()], "correction": ""}));
        json!({"cited": Vec::from_iter(cited), "unsupported": []})
    });
    let report = vault.run("rebuild_page", json!({"page": "Ada"}));
    assert!(report["usage"]["calls"].as_u64() > Some(4));
    assert!(
        vault
            .text("wiki/Ada.md")
            .contains("“Sie hatte eine Katze.”")
    );
}

#[test]
fn a_covered_file_that_is_no_note_is_known_by_its_content() {
    let vault = Fixture::with(&format!("{SMALL}\n=== raw/tolls.csv\nTown,Toll\nTana,5"));
    vault.run("adopt", json!({"cover_all": true}));
    let state = |vault: &Fixture| vault.status()["sources"][1]["status"].clone();
    vault.rename("raw/tolls.csv", "raw/fees.csv");
    assert_eq!(state(&vault), "covered");
    vault.replace("raw/fees.csv", "Tana,5", "Tana,7");
    assert_eq!(state(&vault), "new");
    assert_eq!(state(&Fixture::on(vault.host)), "new");
}

#[test]
fn only_a_note_that_a_page_lists_as_its_source_becomes_one() {
    let vault = Fixture::with(
        "=== wiki/index.md\n- [[Ada]]\n=== wiki/Ada.md
---\nsources: [\"[[Paper|A paper]]\"]\nrelated: [\"[[Day]]\"]\nresources: [\"[[Bank]]\"]\n---\nAda wrote a program.
=== notes/Paper.md\nAda wrote.\n=== notes/Therapy.md\nAda is a secret.\n=== Day.md\nAda is a secret.\n=== Bank.md\nAda is a secret.",
    );
    let report = vault.run("adopt", json!({}));
    assert_eq!(
        (&report["covered"], &report["uncovered"]),
        (&json!(1), &json!([]))
    );
    vault.script(|_, prompt| {
        assert!(prompt.contains("Ada wrote.") && !prompt.contains("secret"));
        json!({"cited": []})
    });
    assert_eq!(
        vault.run("rebuild_page", json!({"page": "Ada"}))["usage"]["calls"],
        1
    );
}

#[test]
fn a_wiki_at_the_root_does_not_take_in_the_notes_that_come_beside_it() {
    let vault = Fixture::with(
        "=== SCHEMA.md\nRules.\n=== index.md\n- [[entities/Ada]]\n=== About.md\nMy wiki.\n=== raw/a.md\nAda wrote.
=== entities/Ada.md\n---\ntype: entity\n---\nAda wrote.\n=== entities/Bo.md\nBo read.\n=== entities/Cy.md\nCy sang.",
    );
    assert_eq!(vault.run("adopt", json!({}))["pages"], 4);
    vault
        .host
        .put("diary/Monday.md", "Ada is my secret therapist.");
    vault.host.put("Untitled.md", "Ada has my secret key.");
    vault.host.put("entities/Di.md", "Di knew Ada.");
    vault
        .host
        .put("people/Ed.md", "---\ntype: entity\n---\nEd knew Ada.");
    vault.host.put("people/Mum.md", "Ada knows Mum's secret.");
    assert_eq!(vault.run("lint", json!({}))["pages"], 6);
    vault.configure(json!({"model": {"provider": "builtin"}}));
    let answer = vault.run("ask", json!({"question": "What is Ada's secret?"}));
    assert!(
        !answer["citations"].to_string().contains("secret"),
        "{answer:#}"
    );
}

#[test]
fn an_edit_made_while_a_page_is_rebuilt_is_not_overwritten() {
    let vault = Fixture::with(SMALL);
    vault.run("adopt", json!({}));
    vault.script(|_, _| json!({"cited": [{"sentence": 2, "passages": [1], "correction": ""}], "unsupported": []}));
    let edit = || {
        vault.replace("wiki/Ada.md", "greatly", "more each day");
        vault.status();
    };
    let is_asked = || !vault.host.requests.borrow().is_empty();
    let result = vault.interrupt("rebuild_page", json!({"page": "Ada"}), &is_asked, &edit);
    assert!(vault.text("wiki/Ada.md").contains("more each day"));
    assert_eq!(result.unwrap_err().code, ErrorCode::Conflict);
}

#[test]
fn a_type_is_named_without_brackets_and_only_after_most_of_its_folder() {
    let typed =
        |path: &str, kind: &str| format!("=== {path}.md\n---\ntype: \"[[{kind}]]\"\n---\nText.\n");
    let notes = [
        ("Things/A", "Apps"),
        ("Things/B", "Cities"),
        ("Things/C", "Parks"),
        ("Folk/D", "Authors"),
    ];
    let vault = Fixture::with(&notes.map(|(path, kind)| typed(path, kind)).concat());
    assert_eq!(
        vault.run("adopt", json!({}))["types"],
        json!(["things", "authors", "answer"])
    );
    assert!(
        vault.findings(&["unknown-type"]).is_empty()
            && !vault.text("catena-schema.md").contains('[')
    );
}

#[test]
fn the_web_clippers_folder_holds_sources() {
    let vault = Fixture::with(
        "=== index.md\n[[Tea]]\n=== Drinks/Tea.md\nHot.\n=== Clippings/Brewing.md\nSteep it.",
    );
    assert_eq!(
        vault.run("adopt", json!({}))["uncovered"],
        json!(["Clippings/Brewing.md"])
    );
}

#[test]
fn a_correction_takes_no_word_that_its_quotes_lack() {
    let vault = Fixture::with(SMALL);
    vault.run("adopt", json!({}));
    vault.script(
        |_, _| json!({"cited": [{"sentence": 4, "passages": [1], "correction": "She never knew Babbage well."}]}),
    );
    vault.run("rebuild_page", json!({"page": "Ada"}));
    assert!(
        vault
            .text("wiki/Ada.md")
            .contains("She knew Babbage well.\n")
    );
}

#[test]
fn a_source_that_the_log_only_mentions_is_not_covered() {
    let vault = Fixture::with(&format!(
        "{SMALL}\n=== raw/b.md\nBo wrote.\n=== raw/c.md\nCy wrote."
    ));
    let log = "# Log\n\n## [2026-01-01] ingest | Batch\n- Source: raw/b.md\n- Not yet ingested: raw/c.md\n";
    vault.host.put("wiki/log.md", log);
    vault.run("adopt", json!({}));
    let status = vault.status();
    assert_eq!(
        [1, 2].map(|at| &status["sources"][at]["status"]),
        ["covered", "new"]
    );
}
