//! A retraction takes everything that rested on its source, and nothing else.

use super::*;

const FRAUD: &str = "The Bridge was built by the fraudster Zorblax. The Bridge fund was stolen.";

fn with_fraud(text: &str) -> Fixture {
    let vault = compiled();
    vault.host.put("raw/Bad.md", FRAUD);
    let (mut writer, question) = (
        writing(text.to_owned()),
        "\n\n## Open questions\n- Where is Zorblax now?\n- Who maintains it?",
    );
    vault.model(move |request| match request.task.as_str() {
        "overview" => says(format!(
            "The Bridge opened in 2020.[{}]{question}",
            scripted_model::number(&request.input, "opened")
        )),
        _ => writer(request),
    });
    vault.compile(&[]);
    vault
}

fn retract_without_a_model(vault: &Fixture) {
    vault.configure(json!({"model": null}));
    vault.retract("raw/Bad.md");
    // The log goes on naming the pages that there were.
    let wiki = vault.wiki().replace(&vault.text("wiki/log.md"), "");
    assert!(!wiki.contains("Zorblax"), "{wiki}");
    check(vault);
}

#[test]
fn questions_and_lead_ins_go_with_the_source_on_a_page_and_in_the_overview() {
    let vault = with_fraud(&format!(
        "«old»\n\n{}«Zorblax»\n\nWas Zorblax caught?\n\nIs it safe?",
        &FRAUD[..46]
    ));
    vault.run("revise", json!({"page": "wiki/overview.md"}));
    assert!(
        vault.text("wiki/overview.md").contains("Zorblax now?")
            && vault.text(BRIDGE).contains("caught?")
    );
    retract_without_a_model(&vault);
    assert!(
        vault.text("wiki/overview.md").contains("maintains it?")
            && vault.text(BRIDGE).contains("Is it safe?")
    );
}

#[test]
fn a_description_goes_with_a_passage_that_no_claim_cited() {
    let vault = with_fraud("Description: A crossing built by Zorblax.\n\n## About\n«old»");
    assert!(vault.text("wiki/index.md").contains("built by Zorblax"));
    vault.host.remove("wiki/overview.md");
    retract_without_a_model(&vault);
}

#[test]
fn no_link_or_property_outlives_the_page_that_it_led_to() {
    let vault = compiled();
    vault.host.put(
        "raw/Bad.md",
        "Zorblax is a fraudster. Zorblax stole the fund.",
    );
    vault.model(|request| says(faithful(request, &["Zorblax"])));
    vault.compile(&[]);
    vault.run(
        "compare",
        json!({"pages": ["Bridge", "River", "Zorblax"], "name": "Neighbours"}),
    );
    vault.model(writing("«old»\n\n- [[Zorblax]]\n- [[River]], [[Zorblax]]"));
    vault.run("revise", json!({"page": "Bridge"}));
    retract_without_a_model(&vault);
    assert!(
        vault
            .text(BRIDGE)
            .contains("\n- [[wiki/entities/River|River]]\n"),
        "{}",
        vault.text(BRIDGE)
    );
}

#[test]
fn a_fact_that_shared_a_sentence_with_a_retracted_one_stays_though_the_writer_passes_over_it() {
    let vault = compiled();
    vault.model(writing("Unchanged"));
    vault.retract("raw/B.md");
    assert!(
        prose(&vault, BRIDGE).contains("spans the") && !vault.wiki().contains("painted"),
        "{}",
        vault.text(BRIDGE)
    );
    check(&vault);
}

#[test]
fn a_typed_property_goes_with_its_source_after_a_merge_and_with_a_side_that_loses() {
    let schema = "=== wiki/schema.md\n## Page types\n### entity\n- Folder: entities\n- Property: cost (text)\n";
    for is_merged in [true, false] {
        let vault = Fixture::new(&format!("{schema}{SOURCES}"), SUBJECTS);
        vault.model(writing("Property cost: 657 million «657»\n\n«all»"));
        vault.compile(&["raw/A.md"]);
        assert!(vault.text(BRIDGE).contains("cost: \"657 million"));
        if is_merged {
            vault.host.put(RIVER, "Mine.");
            vault.run("merge_pages", json!({"page": "Bridge", "into": "River"}));
            assert!(vault.text(RIVER).contains("cost: \"657 million"));
            vault.retract("raw/A.md");
        } else {
            vault.host.put("raw/Audit.md", HIGHER);
            vault.model(writing("«old»\n\n> [!dispute] Cost\n> - The Bridge cost 657 million.«657»\n> - The Bridge cost 710 million.«710»"));
            vault.compile(&["raw/Audit.md"]);
            resolve(&vault, BRIDGE, 2);
        }
        assert!(!vault.wiki().contains("cost: \"657"), "{}", vault.wiki());
    }
}

#[test]
fn the_heading_of_a_section_that_was_split_off_and_merged_elsewhere_goes_with_its_source() {
    let vault = with_fraud(&format!("«old»\n\n## Zorblax\n{}«Zorblax»", &FRAUD[..46]));
    let split = json!({"page": "Bridge", "heading": "Zorblax", "name": "Builders"});
    vault.run("split_page", split);
    vault.run("merge_pages", json!({"page": "Builders", "into": "River"}));
    retract_without_a_model(&vault);
    assert!(!vault.text(BRIDGE).contains("Zorblax"));
}

#[test]
fn a_name_in_a_heading_goes_with_its_source_though_its_sentence_stands_on_another_page() {
    let vault = with_fraud("## Zorblax\n«old» The Bridge fund was stolen.«stolen»");
    assert!(vault.text(BRIDGE).contains("## Zorblax"));
    retract_without_a_model(&vault);
}

#[test]
fn the_heading_that_a_split_leaves_behind_goes_with_its_source() {
    for more in ["", " The Bridge sways in storms.«sways»"] {
        let vault = with_fraud(&format!(
            "«old»\n\n## Zorblax\n{}«Zorblax»{more}",
            &FRAUD[..46]
        ));
        vault.run(
            "split_page",
            json!({"page": "Bridge", "heading": "Zorblax", "name": "Builders"}),
        );
        retract_without_a_model(&vault);
        assert_eq!(vault.text(BRIDGE).contains("Builders"), !more.is_empty());
    }
}
