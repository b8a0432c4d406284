//! What a reader leaves out, or cannot be sure of, it names in a note.

use super::*;

#[test]
fn a_first_row_of_words_is_data_if_it_recurs_and_else_a_header_that_is_named() {
    let towns = located("raw/A.csv", "Oslo,Norway\nTana,Norway\nUmea,Sweden");
    assert_eq!(towns[0], "[row 1] Oslo; Norway");
    let notes = |text: &str| source("raw/A.csv", text).unwrap().notes;
    assert!(notes("Oslo,Norway\nUmea,Sweden")[0].contains("columns' names: Oslo, Norway."));
    assert_eq!(
        [notes("town,land\nUmea,Sweden"), notes("Town,Toll\nUmea,5")].concat(),
        [""; 0]
    );
}

#[test]
fn what_is_left_out_of_a_mail_or_a_page_is_noted() {
    let notes = |path: &str, text: &str| source(path, text).unwrap().notes.join(" ");
    let mail = |end: &str| {
        notes(
            "raw/A.eml",
            &format!("From: Ada <a@b.example>\nSubject: Toll\n\nThe toll is five.\n\n{end}"),
        )
    };
    assert_eq!(mail("Regards,\nAda"), "");
    for end in [
        "-- \nThe toll rises to nine in the spring.",
        "> The toll was four until last spring.",
    ] {
        assert_eq!(mail(end), "Not read: quoted replies and signatures.");
    }
    let article =
        "<p>The bridge carries the road over the river, and has done so for many years.</p>"
            .repeat(60);
    let page = format!(
        "<article>{article}</article><aside><p>Correction: the figure for 2005 is wrong.</p></aside>"
    );
    assert!(notes("raw/A.html", &page).contains("outside its article"));
}
