//! Sources that disagree, and things that change.

use super::*;

#[test]
fn a_dispute_shows_both_sides_with_their_dates_and_quotes() {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    let page = vault.text(BRIDGE);
    assert!(
        page.contains(
            "> [!dispute] Total cost\n> - *A, 2020-10-01:* The Bridge cost 657 million.[^c-"
        ),
        "{page}"
    );
    assert!(
        page.contains("\n> - *Audit, 2022-05-05:* The Bridge cost 710 million.[^c-"),
        "{page}"
    );
    assert_eq!(page.matches("657 million.[").count(), 1);
    let evidence = &vault.status()["disputes"][0]["sides"][1]["evidence"][0];
    assert_eq!(
        (&evidence["quote"], &evidence["date"]),
        (&json!(HIGHER), &json!("2022-05-05"))
    );
    check(&vault);
}

#[test]
fn a_resolution_holds_until_new_evidence_comes() {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    vault
        .call(
            "resolve",
            json!({"page": BRIDGE, "id": vault.status()["disputes"][0]["id"], "side": 2}),
        )
        .unwrap();
    assert!(vault.text(BRIDGE).contains(
        "> [!resolved] Total cost\n> - *A, 2020-10-01:* ~~The Bridge cost 657 million.~~[^"
    ));
    vault.model(|request| says(faithful(request, &["Bridge"])));
    vault.compile(&["raw/B.md"]);
    assert_eq!(vault.status()["disputes"][0]["resolved"], true);

    vault
        .host
        .put("raw/Court.md", "The Bridge cost 690 million.");
    vault.model(writing("«old»\n\n> [!dispute] Final cost\n> - It cost 710 million.«710»\n> - It cost 690 million.«690»"));
    vault.compile(&[]);
    let disputes = &vault.status()["disputes"];
    assert_eq!(
        (&disputes[0]["resolved"], &disputes[1]["resolved"]),
        (&json!(true), &json!(false))
    );
}

#[test]
fn retracting_one_side_turns_the_other_into_prose() {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    vault.model(|request| says(faithful(request, &["Bridge"])));
    vault.retract("raw/Audit.md");
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("657 million.[^")
            && !page.contains("[!dispute]")
            && !vault.wiki().contains("cost 710"),
        "{page}"
    );
}

#[test]
fn a_later_source_supersedes_and_an_earlier_one_cannot() {
    let (vault, _) = contested("2024-01-01", HIGHER, "supersede");
    assert!(
        vault
            .text(BRIDGE)
            .contains("~~The Bridge cost 657 million.~~[^")
    );
    vault.model(|request| says(faithful(request, &["Bridge"])));
    vault.retract("raw/Audit.md");
    assert!(
        vault
            .text(BRIDGE)
            .contains(" The Bridge cost 657 million.[^")
    );

    let (vault, report) = contested("2019-01-01", HIGHER, "supersede");
    assert!(!vault.text(BRIDGE).contains("~~") && report.to_string().contains("older source"));
}

#[test]
fn one_source_cannot_dispute_itself() {
    let vault = two_sources();
    vault.model(writing(
        "> [!dispute] Age\n> - It is new.«opened»\n> - It is dear.«cost»",
    ));
    vault.compile(&["raw/A.md"]);
    assert!(
        vault.text(BRIDGE).contains("It is dear.[^") && vault.status()["disputes"] == json!([])
    );
}

#[test]
fn two_things_with_one_name_get_two_pages() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.host.put(
        "raw/Cards.md",
        "Bridge needs four players. Bridge uses one deck.",
    );
    let other = "\"name\":\"Bridge (card game)\",\"aliases\":[\"Bridge\"]";
    vault.model(move |request| says(renamed(faithful(request, &["Bridge"]), other)));
    vault.compile(&["raw/Cards.md"]);
    assert!(
        vault
            .text("wiki/entities/Bridge (card game).md")
            .contains("deck")
            && !vault.text(BRIDGE).contains("deck")
    );
}

#[test]
fn a_disputed_first_sentence_does_not_stay_on_as_the_description() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    assert!(vault.text("wiki/index.md").contains("opened in 2020"));
    vault.host.put("raw/C.md", "The Bridge opened in 2021.");
    vault.model(writing("«old»\n\n> [!dispute] Opening\n> - The Bridge opened in 2020.«in 2020»\n> - It opened in 2021.«in 2021»"));
    vault.compile(&["raw/C.md"]);
    assert!(
        vault.text(BRIDGE).contains("[!dispute]")
            && !vault.text("wiki/index.md").contains("opened in 2020")
    );
}

#[test]
fn a_side_follows_its_sources_title_and_date() {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    resolve(&vault, BRIDGE, 2);
    vault.calls();
    vault.replace(
        "raw/Audit.md",
        "published: 2022-05-05",
        "title: Final audit\npublished: 2023-01-02",
    );
    vault.compile(&["raw/Audit.md"]);
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("*Final audit, 2023-01-02:* The Bridge cost 710")
            && page.contains("*A, 2020-10-01:* ~~"),
        "{page}"
    );
    assert!(vault.calls().is_empty());
}

#[test]
fn a_sentence_that_took_its_sources_date_follows_it() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.model(writing("«old»\n\nIn 2022 it was red.«painted»"));
    vault.compile(&[]);
    be_faithful(&vault);
    vault.replace("raw/B.md", "2022-03-01", "1998-03-01");
    vault.compile(&[]);
    assert!(
        !vault.text(BRIDGE).contains("In 2022") && vault.text(BRIDGE).contains("painted red.[^")
    );
}

#[test]
fn a_writer_cannot_end_a_dispute_or_lift_a_strike() {
    for how in ["dispute", "supersede"] {
        let (vault, _) = contested("2024-01-01", HIGHER, how);
        vault.model(writing(
            "The Bridge opened in 2020.«opened» The Bridge cost 657 million.«657» The Bridge cost 710 million.«710» \
            The Bridge spans the River.«spans» It sways.«sways»",
        ));
        vault.compile(&["raw/B.md"]);
        let page = prose(&vault, BRIDGE);
        let mark = if how == "dispute" {
            "[!dispute] Total cost"
        } else {
            "~~The Bridge cost 657 million.~~"
        };
        assert!(
            page.contains(mark) && page.matches("657").count() == 1 && page.contains("sways"),
            "{page}"
        );
    }
}
