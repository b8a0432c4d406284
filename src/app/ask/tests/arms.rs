//! What the wiki may and may not do to the passages that the sources alone would give.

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
    );
    vault.host.pdf.borrow_mut().pages = vec![PdfPage {
        width: 600.0,
        height: 800.0,
        items: vec![line],
    }];
    vault.host.put("raw/Audit.pdf", b"%PDF-1 %%EOF");
    vault.compile(&[]);
    assert!(!vault.wiki().contains("Salmon"));
    assert_eq!(
        quotes(&vault, "both", "When do salmon leap?")
            .first()
            .unwrap(),
        "Salmon leap in June."
    );
}
