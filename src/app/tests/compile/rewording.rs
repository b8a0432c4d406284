//! A source says the same in other words, or says something else.

use super::*;

#[test]
fn a_resolved_dispute_outlives_a_rewording_of_either_side() {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    resolve(&vault, BRIDGE, 2);
    be_faithful(&vault);
    vault.replace("raw/A.md", "657 million", "657 million Norwegian kroner");
    vault.replace("raw/Audit.md", "710 million", "710 million overall");
    vault.compile(&["raw/A.md", "raw/Audit.md"]);
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("[!resolved]")
            && page.contains("~~The Bridge cost 657 million Norwegian kroner.~~"),
        "{page}"
    );
    assert!(
        page.contains(":* The Bridge cost 710 million overall.[^")
            && page.matches("cost 657").count() == 2,
        "{page}"
    );
    assert_eq!(vault.status()["stale"], json!([]));
    check(&vault);
}

#[test]
fn another_figure_or_a_denial_is_new_evidence() {
    for new in [
        "cost 675 million",
        "cost 657 billion",
        "never cost 657 million",
    ] {
        let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
        resolve(&vault, BRIDGE, 2);
        be_faithful(&vault);
        vault.replace("raw/A.md", "cost 657 million", new);
        vault.compile(&["raw/A.md"]);
        assert!(
            vault.text(BRIDGE).contains(new) && !vault.text(BRIDGE).contains("~~"),
            "{}",
            vault.text(BRIDGE)
        );
    }
}

#[test]
fn a_superseded_sentence_stays_struck_when_it_or_its_successor_is_reworded() {
    for (source, old) in [("raw/A.md", "cost 657"), ("raw/Audit.md", "cost 710")] {
        let (vault, _) = contested("2024-01-01", HIGHER, "supersede");
        be_faithful(&vault);
        vault.replace(source, old, &format!("has {old}"));
        vault.compile(&[source]);
        let page = vault.text(BRIDGE);
        assert!(
            page.contains("657 million.~~")
                && !page.contains("657 million.[")
                && page.contains("has cost"),
            "{page}"
        );
        check(&vault);
    }
}

#[test]
fn a_deleted_paragraph_stays_out_through_rewordings() {
    let vault = compiled();
    let page = vault.text(BRIDGE);
    vault.replace(
        BRIDGE,
        page.lines()
            .find(|line| line.starts_with("The Bridge sways"))
            .unwrap(),
        "",
    );
    // Writing the page drops the footnote, and with it the old words.
    vault.host.put("raw/C.md", "The Bridge has a toll.");
    vault.compile(&[]);
    for (old, new) in [("in storms", "in heavy storms"), ("sways", "often sways")] {
        vault.replace("raw/B.md", old, new);
        vault.compile(&[]);
        assert!(
            !vault.text(BRIDGE).contains("sways"),
            "{}",
            vault.text(BRIDGE)
        );
    }
    vault.replace("raw/B.md", "often sways", "never sways");
    vault.compile(&[]);
    assert!(vault.text(BRIDGE).contains("never sways"));
    check(&vault);
}
