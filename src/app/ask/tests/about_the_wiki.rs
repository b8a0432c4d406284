//! Questions about the wiki itself: its log, its disputes and what it lacks.

use super::*;

#[test]
fn the_log_disputes_and_waiting_sources_can_be_cited() {
    let vault = disputed();
    vault.host.put("raw/Ferry.md", "The Ferry is new.");
    let reply = "Press was compiled.«| Press» It cost 710 million.«710» raw/Ferry.md is waiting to be compiled.«waiting»";
    replying(&vault, &["@read_log {\"limit\": 1}\n@status {}", reply]);
    let answer = ask(&vault, "Was gibt es Neues?");
    assert!(sent(&asks(&vault)[1]).contains("> [!dispute] What did it cost?"));
    assert_eq!(
        answer["answer"],
        "Press was compiled.[1] It cost 710 million.[2] raw/Ferry.md is waiting to be compiled."
    );
    assert_eq!(answer["citations"][0]["source"], "wiki/log.md");
}

#[test]
fn what_changed_last_has_an_answer_that_is_not_offered_for_saving() {
    let vault = disputed();
    replying(&vault, &["@read_log {}", "Press was compiled.«| Press»"]);
    let answer = ask(&vault, "What changed last?");
    assert_eq!(
        (&answer["answer"], &answer["can_save"]),
        (&json!("Press was compiled.[1]"), &json!(false))
    );
}

#[test]
fn where_sources_disagree_and_what_to_read_next_have_answers() {
    let vault = disputed();
    replying(
        &vault,
        &[
            "@status {}",
            "- It cost 710 million.«710»\n- It came to 657 million.«657»",
        ],
    );
    let answer = ask(&vault, "Where do my sources disagree?");
    assert_eq!(
        (&answer["disputes"][0]["topic"], &answer["can_save"]),
        (&json!("What did it cost?"), &json!(true))
    );

    vault.host.put("raw/Ferry.md", "The Ferry is new.");
    replying(
        &vault,
        &[
            "@status {}",
            "raw/Ferry.md is waiting to be compiled.«waiting»\n\nNOT FROM THE VAULT\nRead the final accounts.",
        ],
    );
    let answer = ask(&vault, "What should I read next?");
    assert_eq!(answer["kind"], "written");
    assert!(
        answer["answer"]
            .as_str()
            .unwrap()
            .ends_with("> Read the final accounts.")
    );
}

#[test]
fn a_question_about_the_wiki_itself_takes_one_call_or_no_model() {
    let vault = disputed();
    vault.host.put("raw/Ferry.md", "The Ferry is new.");
    let cases = [
        ("What changed last?", "| Press"),
        ("¿Qué ha cambiado?", "| Press"),
        ("Where do my sources disagree?", "657 million"),
        (
            "What should I read next?",
            "raw/Ferry.md is waiting to be compiled: it is new.",
        ),
    ];
    replying(&vault, &["NOT FOUND"]);
    for (question, expected) in cases {
        ask(&vault, question);
        assert!(
            asks(&vault)[0]
                .prompt
                .split("# The wiki's")
                .last()
                .unwrap()
                .contains(expected),
            "{question}"
        );
    }
    use_builtin(&vault);
    for (question, expected) in cases {
        let answer = ask(&vault, question);
        assert!(
            answer["paragraphs"].to_string().contains(expected),
            "{answer}"
        );
    }
    assert_eq!(
        ask(&vault, "Where do my sources disagree?")["disputes"][0]["topic"],
        "What did it cost?"
    );
    assert_eq!(ask(&vault, "What changed on the Bridge?")["kind"], "quotes");
}
