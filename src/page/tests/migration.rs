//! Pages that release 040b3bd stored in format 1.

use super::*;
use crate::{Kind, Owner};

const FUNICULAR: &str =
    include_str!("../../../tests/fixtures/format-1/vault/wiki/entities/Orsa Funicular.md");

#[test]
fn a_page_keeps_its_text_its_owners_and_its_deletions() {
    let upgraded = parse(FUNICULAR).render();
    let end = FUNICULAR.find("<!-- catena 1").unwrap();
    assert_eq!(
        upgraded[..end + 13],
        format!("{}<!-- catena 2", &FUNICULAR[..end])
    );
    for page in [
        parse(FUNICULAR),
        parse(&upgraded),
        parse(&FUNICULAR.replace('\n', "\r\n")),
    ] {
        assert_eq!(
            persons(&page),
            [
                "A ride takes about four minutes.",
                "I rode it in June, and loved the bell."
            ]
        );
        assert!(
            page.own_claims()
                .all(|claim| claim.owner == Owner::Migrated)
        );
        assert_eq!(
            (page.own_claims().count(), page.removed_passages().len()),
            (20, 2)
        );
        assert!(page.owns("description") && !page.owns("rating"));
        assert_eq!(
            page.disputes()[1].origins(),
            ["Engineering brief, 2021-04-12", "Audit"]
        );
    }
    assert_eq!(parse(&upgraded).render(), upgraded);
}

#[test]
fn a_claim_that_hides_an_edit_can_be_retracted_but_never_goes_unseen() {
    let before = parse(&parse(FUNICULAR).render());
    let mut page = before.clone();
    page.strip(&|claim| {
        claim
            .citations
            .iter()
            .any(|citation| citation.quote.contains("-15"))
    });
    let lost: Vec<String> = page
        .lost_migrated(&before)
        .iter()
        .map(|claim| claim.plain())
        .collect();
    assert_eq!(lost, ["The brakes are rated for work down to +15 °C."]);
}

#[test]
fn a_block_that_is_joined_to_a_persons_line_is_told_from_it() {
    let page = parse(&edit(
        FUNICULAR,
        "\n\n## Upkeep",
        "\nSo they say\n\n## Upkeep",
    ));
    assert_eq!(
        persons(&page).last().map(String::as_str),
        Some("So they say")
    );
    assert_eq!(page.own_claims().count(), 20);
}

#[test]
fn every_form_of_saved_answer_is_still_the_compilers() {
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/fixtures/format-1/vault/wiki/answers"
    );
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut has_diagram = false;
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "md")) {
        let page = parse(&parse(&std::fs::read_to_string(&path).unwrap()).render());
        assert!(
            !page.has_personal_touch() && page.has_own_text(),
            "{}",
            page.render()
        );
        has_diagram |= page
            .blocks
            .iter()
            .flat_map(Block::children)
            .flatten()
            .any(|block| block.kind == Kind::Diagram);
    }
    assert!(has_diagram);
}
