//! What the core decides about an answer's sentences, and what it leaves to the judge.

use super::*;

/// The answer, and what the judge was asked.
fn judged(vault: &Fixture, question: &str, reply: &str) -> (Value, String) {
    replying(vault, &[reply, "No."]);
    let answer = ask(vault, question);
    let calls = vault
        .calls()
        .into_iter()
        .filter(|call| call.task == "judge");
    (answer, calls.map(|call| call.prompt).collect())
}

#[test]
fn a_figure_that_is_scaled_by_the_question_goes_to_the_judge_and_a_wrong_sum_does_not() {
    let vault = Fixture::new(
        "=== raw/A.md\nEach pier needs 17.9 tonnes of steel.\n=== raw/B.md\nEach pier needs 14.2 tonnes of stone.",
        &[],
    );
    let question = "How many tonnes do 7 piers need?";
    let (answer, asked) = judged(
        &vault,
        question,
        "They need 224.7 tonnes.«17.9»«14.2»[inference]",
    );
    assert_eq!(
        answer["answer"],
        "They need 224.7 tonnes. *(inference)*[1][2]"
    );
    assert!(
        asked.contains(question) && asked.contains("224.7"),
        "{asked}"
    );

    for (question, wrong) in [
        (
            "How many tonnes does a pier need?",
            "33.1 tonnes.«17.9»«14.2»[inference]",
        ),
        (question, "about 950 tonnes.«17.9»"),
    ] {
        let (answer, _) = judged(
            &vault,
            question,
            &format!("Each pier needs 17.9 tonnes of steel.«17.9» In all it needs {wrong}"),
        );
        assert_eq!(answer["left_out"].as_array().unwrap().len(), 1, "{answer}");
    }
}

#[test]
fn a_remark_borrows_no_numbers_and_goes_to_the_judge() {
    let vault = compiled();
    for remark in [
        "The Audit does not mention who drew it.",
        "Dates below are those of each report.",
    ] {
        let (answer, asked) = judged(
            &vault,
            "What is the Bridge?",
            &format!("{remark} It spans the Tana.«spans»"),
        );
        assert_eq!(answer["answer"], format!("{remark} It spans the Tana.[1]"));
        assert!(asked.contains(&format!("(uncited): {remark}")), "{asked}");
    }
    let (answer, _) = judged(
        &vault,
        "What is the Bridge?",
        "It is painted red. The Tana is spanned. It spans the Tana.«spans»",
    );
    assert_eq!(
        answer["answer"],
        "It is painted red. *(unsupported)*\nThe Tana is spanned.[1] It spans the Tana.[1]"
    );
}

#[test]
fn a_cell_is_judged_with_its_row_and_a_repair_sees_its_whole_sentence() {
    let vault = compiled();
    let long = "It cost 950 million, counting the approach roads, the lighting, the fees of its designers and whatever else had to be paid before it was done.";
    let table = "| What | Event | Mood |\n|-|-|-|\n| Bridge | Opened in September 2020«opened» | Widely cheered«opened» |";
    replying(&vault, &[&format!("{table}\n\n{long}«710»"), "No."]);
    ask(&vault, "What is the Bridge?");
    let calls = vault.calls();
    assert!(
        calls[1]
            .prompt
            .contains("Bridge > Opened in September 2020 > Mood"),
        "{}",
        calls[1].prompt
    );
    assert!(
        sent(&calls[2]).contains(&format!("1. “{long}” gives 950")),
        "{}",
        sent(&calls[2])
    );
}

#[test]
fn a_sentence_is_an_inference_only_if_it_needs_the_pages_inference() {
    let vault = compiled();
    replying(
        &vault,
        &[
            "It spans the Tana.«spans» Its builders favoured nature over speed.«salmon»«opened»[inference]",
        ],
    );
    vault.run(
        "save_answer",
        ask(&vault, "Why is the Bridge on land, for the salmon?"),
    );
    for (sentence, is_marked) in [
        ("The Bridge spans the Tana.", false),
        ("Builders of the Bridge favoured nature over speed.", true),
    ] {
        let (answer, _) = judged(
            &vault,
            "Did the builders of the Bridge favour nature?",
            &format!("{sentence}«spans»«favoured»"),
        );
        assert_eq!(
            answer["paragraphs"][0]["sentences"][0]["inferred"], is_marked,
            "{answer}"
        );
    }
}
