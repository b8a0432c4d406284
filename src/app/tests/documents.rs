use catena_formats::pdf::{PdfItem, PdfPage};
use serde_json::{Value, json};

use crate::testing::Fixture;

fn hits(vault: &Fixture, query: &str) -> Value {
    vault
        .call("search", json!({"queries": [query], "follow_links": false}))
        .unwrap()["results"][0]["hits"]
        .clone()
}

#[test]
fn a_source_of_any_format_is_found_by_its_words_for_as_long_as_it_has_them() {
    let vault = Fixture::new(
        "=== raw/Mill.html\n<nav>Zeppelin menu</nav><article><h2>Visits</h2><p>A zeppelin came by.</article>\n\
             === Attachments/Other.html\n<p>Another zeppelin.\n=== raw/Broken.docx\nno archive",
        &[],
    );
    assert_eq!(
        (hits(&vault, "zeppelin"), vault.host.writes.get()),
        (json!([]), 0)
    );
    vault.call("init", json!({})).unwrap();
    let found = hits(&vault, "zeppelins");
    assert_eq!(found.as_array().unwrap().len(), 1);
    assert_eq!(
        (&found[0]["path"], &found[0]["line"]),
        (&json!("raw/Mill.html"), &json!(0))
    );
    assert_eq!(found[0]["snippet"], "A zeppelin came by.");
    assert_eq!(hits(&vault, "broken")[0]["path"], "raw/Broken.docx");
    assert!(
        !vault
            .call("links", json!({}))
            .unwrap()
            .to_string()
            .contains("Mill.html")
    );

    vault.replace("raw/Mill.html", "A zeppelin", "A balloon");
    assert_eq!(hits(&vault, "zeppelin"), json!([]));
    assert_eq!(hits(&vault, "balloon")[0]["path"], "raw/Mill.html");
}

#[test]
fn a_hit_in_a_pdf_has_its_page_and_ask_finds_it_among_many() {
    let vault = Fixture::new("", &[]);
    let page = |words: &str| PdfPage {
        width: 600.0,
        height: 800.0,
        items: vec![PdfItem(words.into(), 50.0, 300.0, 220.0, 10.0, 0.0, 0)],
        ..PdfPage::default()
    };
    vault.host.pdf.borrow_mut().pages = vec![
        page("The bridge has no toll."),
        page("Salmon leap in June."),
    ];
    vault.host.put("raw/Survey.pdf", b"%PDF-1 %%EOF");
    (0..50).for_each(|number| {
        vault.host.put(
            &format!("raw/Clip {number}.html"),
            format!("<p>Tea no. {number}."),
        )
    });
    vault.configure(json!({"ask_model": {"provider": "builtin"}}));
    let answer = vault
        .call("ask", json!({"question": "When do salmon leap?"}))
        .unwrap();
    assert_eq!(
        (&answer["citations"][0]["quote"], &answer["warnings"]),
        (&json!("Salmon leap in June."), &json!([]))
    );
    assert_eq!(hits(&vault, "salmon")[0]["page"], 2);
    assert_eq!(vault.host.pdfs_opened.get(), 1);
}
