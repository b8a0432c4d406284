//! What the first request holds.

use super::*;

fn first_prompt(vault: &Fixture, question: &str) -> String {
    replying(vault, &["NOT FOUND"]);
    ask(vault, question);
    asks(vault).remove(0).prompt
}

#[test]
fn a_broad_question_gets_more_of_the_overview_and_none_ends_on_a_heading_or_a_lead_in() {
    let vault = compiled();
    let items = "- A long line on what is common to all of it, in many words.\n".repeat(50);
    let overview = format!(
        "---\ntype: overview\n---\nIt covers a valley.\n\n## Matters\n\nThese come up:\n\n{items}"
    );
    vault.host.put("wiki/overview.md", overview);
    assert!(
        first_prompt(&vault, "Which themes recur?")
            .contains("<page name=\"overview\" shown=\"whole\">")
    );
    let prompt = first_prompt(&vault, "When did the Bridge open?");
    assert!(
        prompt.contains("goes on at offset=1\">\nIt covers a valley.")
            && !prompt.contains("These come up"),
        "{prompt}"
    );
}

#[test]
fn each_stretch_of_a_transcript_names_its_speaker_and_asides_are_left_out() {
    let filler = "Then we talked about the weather for quite a while that day. ".repeat(6);
    let turn = |name: &str| {
        format!(
            "{name}: {filler}The mill was where {name} first learned to repair an engine. {filler}\n\n"
        )
    };
    let asides =
        "BO LIND: The mill?\n\nANN MOE: Well, as I was about to say, there is more to tell.\n\n"
            .repeat(9);
    let talk = [turn("ANN MOE"), turn("BO LIND"), asides].concat();
    let vault = Fixture::new(&format!("=== raw/Talk.txt\n{talk}"), &[]);
    vault.configure(
        json!({"model": {"provider": "compatible", "name": "scripted", "context": 2600}}),
    );
    let prompt = first_prompt(&vault, "Who learned to repair an engine at the mill?");
    let source = prompt
        .split("shown=\"in part\">\n")
        .nth(1)
        .unwrap()
        .split("\n</source>")
        .next()
        .unwrap();
    let stretches: Vec<&str> = source.split("\n\n").collect();
    assert!(
        stretches.len() > 1
            && stretches
                .iter()
                .all(|text| text.contains("ANN MOE:") || text.contains("BO LIND:")),
        "{prompt}"
    );
    assert!(prompt.matches("The mill?").count() < 3, "{prompt}");
}

#[test]
fn a_page_is_created_once_in_the_log_of_a_batch() {
    let log = compiled().text("wiki/log.md");
    let lines = |label: &str| {
        log.lines()
            .filter(|line| line.contains(label) && line.contains("Bridge"))
            .count()
    };
    assert_eq!((lines("Created:"), lines("Updated:")), (1, 1), "{log}");
}
