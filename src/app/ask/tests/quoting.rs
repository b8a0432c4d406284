//! Answers without a model.

use catena_formats::pdf::{PdfItem, PdfPage};

use super::*;

fn quotes(vault: &Fixture, arm: &str, question: &str) -> Vec<String> {
    use_builtin(vault);
    let answer = vault
        .call("ask", json!({"question": question, "arm": arm}))
        .unwrap();
    answer["citations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|cited| cited["quote"].as_str().unwrap().into())
        .collect()
}

#[test]
fn the_best_that_a_page_has_does_not_push_out_a_better_passage() {
    let vault = compiled();
    for part in ["Paint", "Lamps", "Signs"] {
        vault
            .host
            .put(&format!("raw/{part}.md"), format!("{part} cost 2 million."));
    }
    let question = "What did the Bridge cost?";
    assert!(quotes(&vault, "wiki", question).contains(&"The Bridge spans the Tana.".into()));
    assert_eq!(
        quotes(&vault, "both", question),
        quotes(&vault, "raw", question)
    );
}

#[test]
fn a_page_leads_to_a_passage_that_the_questions_words_miss() {
    let vault = compiled();
    vault.replace(
        BRIDGE,
        "type: entity",
        "type: entity\naliases: [north crossing]",
    );
    (1..7).for_each(|at| {
        vault.host.put(
            &format!("raw/Ferry {at}.md"),
            format!("Ferry {at} north cost {at} million."),
        )
    });
    let (question, wanted) = (
        "What did the north crossing cost?",
        "The Bridge cost 710 million.".to_owned(),
    );
    assert!(!quotes(&vault, "raw", question).contains(&wanted));
    assert!(quotes(&vault, "both", question).contains(&wanted));
}

#[test]
fn compiling_a_pdf_does_not_hide_what_its_pages_left_out() {
    let vault = Fixture::new("", &["Bridge"]);
    let line = PdfItem(
        "The Bridge has no toll. Salmon leap in June.".into(),
        50.0,
        300.0,
        220.0,
        10.0,
        0.0,
        0,
    );
    vault.host.pdf.borrow_mut().pages = vec![PdfPage {
        width: 600.0,
        height: 800.0,
        items: vec![line],
        ..Default::default()
    }];
    vault.host.put("raw/Audit.pdf", b"%PDF-1 %%EOF");
    vault.compile(&[]);
    assert!(!vault.wiki().contains("Salmon"));
    assert_eq!(
        quotes(&vault, "both", "When do salmon leap?")[0],
        "Salmon leap in June."
    );
}

#[test]
fn a_question_keeps_the_sign_of_a_name_and_has_no_tags() {
    let vault = Fixture::new(
        "=== raw/A.md\nC was designed by Ritchie.\n=== raw/B.md\nC# was designed by Hejlsberg.",
        &[],
    );
    for (question, name) in [
        ("Who designed C#?", "Hejlsberg"),
        ("Who designed C?", "Ritchie"),
        ("Who is #Ritchie?", "Ritchie"),
    ] {
        assert!(
            quotes(&vault, "both", question)[0].contains(name),
            "{question}"
        );
    }
}

#[test]
fn a_question_that_the_quotes_miss_says_which_words_to_look_for() {
    let vault = compiled();
    use_builtin(&vault);
    let answer = ask(&vault, "What is the capital of Peru?");
    assert_eq!(
        (&answer["kind"], &answer["citations"]),
        (&json!("not_found"), &json!([]))
    );
    assert_eq!(answer["suggestion"], "a source that mentions capital, Peru");
}

#[test]
fn a_follow_up_finds_its_subject_in_the_conversation() {
    let vault = compiled();
    vault.host.put("raw/Ferry.md", "The Ferry cost 12 million.");
    use_builtin(&vault);
    for (subject, figure) in [("Ferry", "12"), ("Bridge", "710")] {
        let earlier =
            json!([{"question": format!("What is the {subject}?"), "answer": "A way across.[1]"}]);
        let answer = vault
            .call(
                "ask",
                json!({"question": "What did it cost?", "earlier": earlier}),
            )
            .unwrap();
        assert_eq!(
            answer["citations"][0]["quote"],
            format!("The {subject} cost {figure} million.")
        );
    }
}

#[test]
fn a_stale_page_is_named_and_neither_old_nor_retracted_words_are_quoted() {
    let vault = compiled();
    use_builtin(&vault);
    vault.replace("raw/Audit.md", "710", "730");
    let answer = ask(&vault, "What did the Bridge cost?");
    assert_eq!(
        answer["citations"][0]["quote"],
        "The Bridge cost 730 million."
    );
    assert!(
        answer["stale"].to_string().contains(BRIDGE)
            && !answer["answer"].as_str().unwrap().contains("710")
    );

    vault.compile(&[]);
    vault.retract("raw/Audit.md");
    vault.host.put("raw/Copy.md", vault.text("raw/Audit.md"));
    assert!(
        !ask(&vault, "What did the Bridge cost?")
            .to_string()
            .contains("million")
    );
}

#[test]
fn a_long_source_does_not_crowd_out_a_short_ones_answer() {
    let entries: String = (0..300)
        .map(|number| format!("Entry {number} is about nothing much. "))
        .collect();
    let files = format!(
        "=== raw/Harbour crane.md\nThe harbour crane is blue. {entries}\n=== raw/Bill.md\nA crane came to 9 million."
    );
    let vault = Fixture::new(&files, &[]);
    replying(&vault, &["It came to 9 million.«9 million»"]);
    assert_eq!(
        ask(&vault, "What did the harbour crane cost?")["citations"][0]["source"],
        "raw/Bill.md"
    );
}
