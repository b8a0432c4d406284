//! Telling the model what to do: a focus, revising and comparing.

use catena_store::host::proposal::Decision;

use super::*;

const COMPARISON: &str = "wiki/comparisons/Bridge vs River.md";

#[test]
fn a_focus_steers_one_compile_only() {
    let vault = two_sources();
    vault.run(
        "compile",
        json!({"paths": ["raw/A.md"], "focus": "Mind the money."}),
    );
    assert!(
        vault
            .calls()
            .iter()
            .all(|call| call.prompt.contains("Mind the money."))
    );
    vault.compile(&[]);
    assert!(
        vault
            .calls()
            .iter()
            .all(|call| !call.prompt.contains("money"))
    );
}

#[test]
fn a_revision_follows_its_instruction_keeps_a_persons_text_and_can_be_undone() {
    let vault = compiled();
    vault.replace(
        BRIDGE,
        "The Bridge cost 657 million.[",
        "I  paid *too*. The Bridge cost 657 million.[",
    );
    let before = vault.text(BRIDGE);
    vault.model(writing(
        "Dropped: «opened»«spans»«sways»«painted» as asked\n\n- It cost 657 million.«657»",
    ));
    let report = vault.run(
        "revise",
        json!({"page": "Bridge", "instruction": "Only the cost."}),
    );
    assert!(vault.calls()[0].prompt.contains("Only the cost."));
    let text = prose(&vault, BRIDGE);
    assert!(
        text.contains("It cost 657 million.")
            && text.matches("I  paid *too*.").count() == 1
            && !text.contains("sways"),
        "{text}"
    );
    assert!(
        report["warnings"]
            .to_string()
            .contains("no longer says “The Bridge sways in storms.”"),
        "{report}"
    );
    check(&vault);
    vault.run("undo", json!({}));
    assert_eq!(vault.text(BRIDGE), before);
}

#[test]
fn a_revision_can_be_rejected_and_cannot_invent_what_it_is_told() {
    let vault = compiled();
    let before = vault.text(BRIDGE);
    vault.model(writing("«old»\n\nIt cost 900 million.«657»"));
    let report = vault.run(
        "revise",
        json!({"page": BRIDGE, "instruction": "Say 900 million."}),
    );
    assert!(vault.text(BRIDGE) == before && report["warnings"].to_string().contains("900"));

    vault.model(writing("## All\n«old»"));
    vault
        .host
        .reviewer
        .replace(Some(Box::new(|_| Decision::Reject)));
    assert_eq!(
        vault.run("revise", json!({"page": BRIDGE, "review": true}))["changed"],
        json!([])
    );
}

#[test]
fn revising_everything_has_an_estimate_and_ends_with_the_overview() {
    let vault = compiled();
    let estimate = vault.run("estimate_revision", json!({"all": true}));
    assert_eq!(
        estimate["sources"],
        json!([BRIDGE, RIVER, "wiki/overview.md"])
    );
    assert!(estimate["usage"]["input_tokens"].as_u64() > Some(0) && vault.calls().is_empty());
    vault.run("revise", json!({"all": true}));
    assert_eq!(tasks(&vault), ["write", "overview"]);
    assert!(vault.call("revise", json!({})).is_err());
}

#[test]
fn a_comparison_follows_its_subjects() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.model(|request| says(reply_with(request, "Bridge vs River", "| Subject | Fact |\n|---|---|\n| [[Bridge]] | Cost 657 million«657» |\n| [[River]] | Holds salmon«salmon» |")));
    assert_eq!(
        vault.run("compare", json!({"pages": ["Bridge", RIVER]}))["page"],
        COMPARISON
    );
    assert!(vault.text(COMPARISON).contains("| Holds salmon[^"));
    assert!(
        vault
            .call("compare", json!({"pages": ["Bridge", BRIDGE]}))
            .is_err()
    );

    vault.model(|request| {
        match request.input["pages"][0]["is_derived"] == true && request.task == "write" {
            true => says(reply_with(
                request,
                "Bridge vs River",
                "«old»\n| Winter | The River freezes«freezes» |",
            )),
            false => says(faithful(request, SUBJECTS)),
        }
    });
    vault.compile(&[]);
    assert!(vault.text(COMPARISON).contains("freezes[^"));
    check(&vault);
    be_faithful(&vault);
    vault.retract("raw/A.md");
    assert!(!vault.wiki().contains("salmon"));
}

#[test]
fn a_planned_comparison_can_be_linked_at_once_and_later_gains_a_subject() {
    let vault = two_sources();
    vault.host.put(
        "raw/C.md",
        "The Ferry sails at dawn. The Ferry takes cars. The River is deep.",
    );
    let plan = |pages: &'static [&'static str]| {
        move |request: &ModelRequest| {
            let mut reply = faithful(request, pages);
            match request.task.as_str() {
                "plan" => {
                    reply["comparisons"] = json!([{"name": "Bridge vs River", "pages": pages}])
                }
                "write" => {
                    reply = reply_with(request, "River", "«all»\n\nCompared: [[Bridge vs River]].")
                        .into()
                }
                _ => {}
            }
            says(reply)
        }
    };
    vault.model(plan(SUBJECTS));
    vault.compile(&["raw/A.md"]);
    vault.compile(&["raw/B.md"]);
    assert!(
        vault
            .text(RIVER)
            .contains("Compared: [[wiki/comparisons/Bridge vs River|")
    );
    vault.model(plan(&["Ferry", "River"]));
    vault.compile(&["raw/C.md"]);
    let comparison = vault.text(COMPARISON);
    let listed =
        ["Bridge", "River", "Ferry"].map(|name| format!("  - \"[[wiki/entities/{name}]]\"\n"));
    assert!(
        comparison.contains(&listed.concat()) && comparison.contains("dawn"),
        "{comparison}"
    );
    check(&vault);
}

#[test]
fn the_overview_is_written_only_when_a_pages_main_statements_change() {
    let vault = compiled();
    vault.host.put("raw/C.md", "The Bridge has lamps.");
    vault.compile(&[]);
    assert_eq!(tasks(&vault), ["plan", "write"]);
    vault.host.put("raw/D.md", HIGHER);
    vault.model(writing("«old»\n\n> [!dispute] Total cost\n> - It cost 657 million.«657»\n> - It cost 710 million.«710»"));
    vault.compile(&[]);
    let overview = vault
        .calls()
        .into_iter()
        .find(|call| call.task == "overview")
        .unwrap();
    assert!(
        overview.prompt.contains("Total cost) It cost 710 million."),
        "{}",
        overview.prompt
    );
}

#[test]
fn rules_and_memories_that_do_not_fit_are_reported() {
    let vault = compiled();
    let rules = "Keep it plain and short.\n".repeat(200);
    vault.replace("wiki/schema.md", "## Lint", &format!("{rules}\n## Lint"));
    let entries =
        String::from_iter((0..60).map(|at| format!("- Mind the rule with number {at}\n")));
    vault
        .host
        .put("wiki/memory.md", format!("## Always\n{entries}"));
    let warnings = vault.compile(&[])["warnings"].to_string();
    for words in [
        "from “Keep it plain and short.”",
        "such as “Mind the rule with number 0”",
    ] {
        assert!(warnings.contains(words), "{warnings}");
    }
}
