use super::*;
use crate::testing::models::ACTIVE;
use crate::testing::{assert_promises, format};

const PAGE: &str = "wiki/answers/Story.md";
const CANVAS: &str = "wiki/answers/Story.canvas";
const FORMS: [&str; 6] = ["article", "table", "timeline", "chart", "slides", "canvas"];

/// Saves an answer from both sources. The model lays it out with these labels.
fn save(vault: &Fixture, form: &str, labels: [&str; 2]) -> Value {
    replying(
        vault,
        &["The Bridge opened in September 2020.«opened» It was audited in March 2022.«audited»"],
    );
    let mut answer = ask(vault, "When was the Bridge opened and audited?");
    let labels = labels.map(String::from);
    vault.model(move |request| {
        if request.task != "form" {
            return says(faithful(request, &["Bridge"]));
        }
        let rows = [
            (&labels[0], "The Bridge \\| opened.«opened»"),
            (&labels[1], "The Bridge was audited.«audited»"),
        ];
        let lines = |line: &dyn Fn(&str, &str) -> String| {
            rows.map(|(label, text)| line(label, text)).join("\n")
        };
        let reply = match request.input["form"].as_str().unwrap() {
            "table" => format!(
                "| When | What |\n|-|-|\n{}",
                lines(&|label, text| format!("| {label} | {text} |"))
            ),
            "timeline" => lines(&|label, text| format!("- **{label}:** {text}")),
            _ => format!(
                "> [!chart] Years\n{}",
                lines(&|label, text| format!("> - **{label}:** {text}"))
            ),
        };
        says(with_markers(&reply, request))
    });
    (answer["form"], answer["title"]) = (form.into(), "Story".into());
    vault.call("save_answer", answer).unwrap()
}

#[test]
fn a_saved_answer_is_indexed_logged_linked_and_can_be_undone() {
    let vault = compiled();
    save(&vault, "article", ["", ""]);
    let page = vault.text(PAGE);
    assert!(
        page.starts_with("---\ntype: answer\n")
            && page.contains("The [[wiki/entities/Bridge|Bridge]] opened"),
        "{page}"
    );
    assert!(page.contains("]: [[raw/Audit|Audit]]: “The Bridge was audited in March 2022.”"));
    assert!(
        vault
            .text("wiki/index.md")
            .contains("[[wiki/answers/Story|Story]]: The Bridge opened")
    );
    assert!(
        vault
            .text("wiki/log.md")
            .contains("] query | When was the Bridge opened and audited?")
    );
    assert_promises(&vault, &|_| false);
    save(&vault, "canvas", ["", ""]);
    assert_eq!(vault.text(PAGE), page);
    vault.call("undo", json!({})).unwrap();
    vault.call("undo", json!({})).unwrap();
    assert!(
        !vault.wiki().contains("=== wiki/answers/")
            && !vault.text("wiki/index.md").contains("Story")
    );
}

#[test]
fn each_form_has_its_syntax() {
    let cases = [
        (
            "table",
            ["2020", "2022"],
            "| When | What |\n| --- | --- |\n| 2020 | The [[wiki/entities/Bridge\\|Bridge]] \\| opened.[^c-",
        ),
        (
            "timeline",
            ["September 2020", "March 2022"],
            "\n- **September 2020:** The [[wiki/entities/Bridge|Bridge]] \\| opened.[^c-",
        ),
        (
            "chart",
            ["Agency → opened → Bridge", "Audit → checked → Bridge"],
            "> n0[\"Agency\"] -->|\"opened\"| n1[\"Bridge\"]\n",
        ),
        (
            "chart",
            ["Opened = 2020", "Audited = 2022"],
            "> x-axis [\"Opened\", \"Audited\"]\n> y-axis 0 --> 2022\n> bar [2020, 2022]\n",
        ),
        (
            "slides",
            ["", ""],
            "marp: true\nheadingDivider: 2\nstyle: \"ul + p {",
        ),
        (
            "canvas",
            ["", ""],
            "canvas-file: \"[[wiki/answers/Story.canvas|Canvas]]\"",
        ),
    ];
    for (form, labels, expected) in cases {
        let vault = compiled();
        save(&vault, form, labels);
        assert!(vault.text(PAGE).contains(expected), "{}", vault.text(PAGE));
    }
}

#[test]
fn a_label_with_an_invented_figure_is_left_out() {
    let vault = compiled();
    let report = save(&vault, "chart", ["Opened = 2020", "Audited = 1999"]);
    assert!(
        !vault.text(PAGE).contains("1999")
            && report["warnings"][0].as_str().unwrap().contains("1999")
    );
}

#[test]
fn a_chart_of_labels_that_cannot_be_drawn_is_made_by_rule() {
    let vault = compiled();
    save(&vault, "chart", ["The opening", "The audit"]);
    assert!(vault.text(PAGE).contains("-->|\"on\"|") && !vault.text(PAGE).contains("The opening"));
}

#[test]
fn an_edited_diagram_or_card_outlasts_a_retraction() {
    let vault = compiled();
    save(&vault, "chart", ["September 2020", "March 2022"]);
    vault.replace(PAGE, "```mermaid", "```mermaid\n> %% Mine");
    let report = vault.retract("raw/Audit.md").to_string();
    assert!(
        report.contains("The diagram that you edited") && vault.text(PAGE).contains("%% Mine"),
        "{report}"
    );

    for is_edited in [true, false] {
        let vault = compiled();
        save(&vault, "canvas", ["September 2020", "March 2022"]);
        if is_edited {
            vault.replace(CANVAS, "## When", "## Mine. When");
        }
        for source in vault.status()["sources"].as_array().unwrap() {
            vault.retract(source["path"].as_str().unwrap());
        }
        assert_eq!(vault.host.get(CANVAS).is_some(), is_edited);
    }
}

#[test]
fn retraction_reaches_every_form_even_after_a_formatter() {
    for (form, by_rule) in FORMS
        .into_iter()
        .flat_map(|form| [(form, false), (form, true)])
    {
        let vault = compiled();
        if by_rule {
            use_builtin(&vault);
        }
        save(&vault, form, ["September 2020", "March 2022"]);
        if !by_rule && form != "chart" {
            vault.host.put(PAGE, format(&vault.text(PAGE)));
        }
        vault.retract("raw/Audit.md");
        let kept = vault.text(PAGE) + &vault.host.get(CANVAS).unwrap_or_default();
        let body = kept
            .lines()
            .filter(|line| !line.contains("When was the"))
            .collect::<String>()
            .to_lowercase();
        assert!(
            body.contains("2020") && !body.contains("2022") && !body.contains("audit"),
            "{form}:\n{kept}"
        );
        vault.retract("raw/Agency.md");
        assert!(
            !vault.wiki().contains("=== wiki/answers/"),
            "{form}:\n{}",
            vault.wiki()
        );
    }
}

#[test]
fn a_table_keeps_its_links_and_a_persons_cards_stay() {
    let vault = compiled();
    use_builtin(&vault);
    save(&vault, "table", ["", ""]);
    assert!(
        vault
            .text(PAGE)
            .contains("[[wiki/entities/Bridge\\|Bridge]]"),
        "{}",
        vault.text(PAGE)
    );
    assert!(
        vault
            .session
            .vault
            .borrow()
            .backlinks(BRIDGE)
            .contains(&PAGE)
    );

    let vault = compiled();
    save(&vault, "canvas", ["", ""]);
    vault.replace(
        CANVAS,
        "\"nodes\": [",
        "\"nodes\": [{\"id\": \"mine\", \"type\": \"text\", \"text\": \"Visit in June\"},",
    );
    vault.retract("raw");
    let canvas: Value = serde_json::from_str(&vault.text(CANVAS)).unwrap();
    assert_eq!(
        (canvas["nodes"].as_array().unwrap().len(), &canvas["edges"]),
        (2, &json!([]))
    );
}

#[test]
fn no_label_is_active_in_any_form() {
    for (text, form) in ACTIVE
        .iter()
        .zip(["table", "timeline", "chart"].iter().cycle())
        .chain(ACTIVE.iter().zip(["chart"].iter().cycle()))
    {
        let vault = compiled();
        save(&vault, form, [&format!("{text}\"] click n0 → x"), text]);
        let page = vault.text(PAGE);
        let diagram = page.split("```").nth(1).unwrap_or_default();
        assert!(
            !diagram.contains(['<', '%', '$', ':', '`', '{']) && !diagram.contains("\"] click"),
            "{page}"
        );
        assert!(
            !["<%", "<img", "![x", "%%"]
                .iter()
                .any(|active| page.contains(active)),
            "{page}"
        );
        vault.retract("raw");
        assert_eq!(vault.host.get(PAGE), None);
    }
}

#[test]
fn an_answer_on_a_persons_sentence_holds_while_some_page_has_it() {
    let vault = compiled();
    vault.replace(
        BRIDGE,
        "---\nThe Bridge spans",
        "---\nOlsen guards the Bridge.\n\nThe Bridge spans",
    );
    replying(&vault, &["Olsen guards the Bridge.«Olsen»"]);
    let saved = vault.run("save_answer", ask(&vault, "Who guards the Bridge?"));
    let is_stale = || vault.status()["stale"] != json!([]);
    assert!(!is_stale());
    vault.rename(BRIDGE, "wiki/entities/Span.md");
    vault.compile(&[]);
    assert!(!is_stale());
    assert!(
        vault
            .text(saved["page"].as_str().unwrap())
            .contains("]: [[wiki/entities/Span")
    );
    vault.replace("wiki/entities/Span.md", "Olsen", "Moe");
    assert!(is_stale());
}

#[test]
fn a_retracted_passage_in_another_file_reaches_no_answer() {
    for is_compiled in [false, true] {
        let vault = compiled();
        vault.retract("raw/Audit.md");
        vault.host.put(
            "raw/Digest.md",
            "The Bridge cost 710 million. The Bridge is long. The Bridge is busy.",
        );
        if is_compiled {
            vault.compile(&[]);
        }
        vault.calls();
        replying(
            &vault,
            &["@read_source {\"source\": \"Digest\"}", "NOT FOUND"],
        );
        ask(&vault, "What did the Bridge cost?");
        let shown = sent(&asks(&vault)[1]);
        assert!(
            shown.contains("is busy") && !shown.contains("710"),
            "{shown}"
        );
        use_builtin(&vault);
        assert!(
            !ask(&vault, "What did the Bridge cost?")
                .to_string()
                .contains("710")
        );
    }
}

#[test]
fn an_answer_from_sources_that_were_never_compiled_is_cleaned_too() {
    for way in ["retract", "delete", "change"] {
        let vault = Fixture::new(SOURCES, &["Bridge"]);
        save(&vault, "article", ["", ""]);
        match way {
            "change" => vault.replace("raw/Audit.md", "March 2022", "May 2023"),
            "delete" => vault.host.remove("raw/Audit.md"),
            _ => {}
        }
        assert_eq!(
            vault.status()["stale"].as_array().unwrap().len(),
            usize::from(way != "retract")
        );
        let report = if way == "change" {
            vault.compile(&[])
        } else {
            vault.retract("raw/Audit.md")
        };
        assert!(
            !vault.text(PAGE).contains("2022") && vault.text(PAGE).contains("2020"),
            "{way}: {report}"
        );
        vault.compile(&[]);
        assert!(
            !vault.wiki().contains("March 2022"),
            "{way}: {}",
            vault.wiki()
        );
    }
}

#[test]
fn upgrading_drafts_leaves_a_saved_answer_alone() {
    let vault = Fixture::new(SOURCES, &["Bridge"]);
    use_builtin(&vault);
    vault.compile(&[]);
    vault.configure(json!({}));
    save(&vault, "article", ["", ""]);
    vault.call("compile", json!({"upgrade": true})).unwrap();
    assert!(
        vault
            .text(PAGE)
            .contains("It was audited in March 2022.[^c-"),
        "{}",
        vault.wiki()
    );
}

#[test]
fn a_quote_that_its_source_lacks_is_never_saved() {
    let vault = compiled();
    replying(
        &vault,
        &["It spans the Tana.«spans» It cost 710 million.«710»"],
    );
    let answer = ask(&vault, "What is the Bridge?");
    vault.replace("raw/Audit.md", "710", "730");
    let report = vault.call("save_answer", answer).unwrap();
    assert!(!vault.text(report["page"].as_str().unwrap()).contains("710"));
    assert!(
        report["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with("Left out: “It cost 710")
    );
}

#[test]
fn saving_checks_a_sentence_against_its_quotes_and_not_against_the_page() {
    let vault = compiled();
    vault.replace(BRIDGE, "cost 710 million.[", "cost 950 million.[");
    replying(
        &vault,
        &["It spans the Tana.«spans» It cost 950 million.«950»"],
    );
    let answer = ask(&vault, "What is the Bridge?");
    assert_eq!(answer["left_out"], json!([]));
    let report = vault.call("save_answer", answer).unwrap();
    assert!(!vault.text(report["page"].as_str().unwrap()).contains("950"));
    assert!(report["warnings"][0].as_str().unwrap().contains("950"));
}

#[test]
fn an_answer_from_an_adopted_wikis_pages_is_saved_with_their_words() {
    let files = "=== wiki/index.md\n- [[Mill]]\n=== wiki/log.md\n# Log\n=== wiki/Mill.md\n# Mill\n\n## Story\nThe **Mill** closed in 1931. It was sold.";
    let vault = Fixture::new(files, &[]);
    vault.call("adopt", json!({})).unwrap();
    replying(&vault, &["The Mill closed in 1931.«closed»"]);
    let answer = ask(&vault, "When did the Mill close?");
    assert_eq!(answer["citations"][0]["source"], "wiki/Mill.md");
    let saved = vault.call("save_answer", answer).unwrap()["page"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        vault
            .text(&saved)
            .contains("]: [[wiki/Mill#Story|Mill]]: “The Mill closed in 1931.”"),
        "{}",
        vault.text(&saved)
    );
    let status = vault.status();
    assert_eq!(
        (&status["stale"], &status["sources"]),
        (&json!([]), &json!([]))
    );
    let findings =
        vault.call("lint", json!({"severity": "warning"})).unwrap()["findings"].to_string();
    assert!(!findings.contains(&saved), "{findings}");
}
