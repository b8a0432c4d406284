//! A source corrects itself.

use super::*;

/// The offers in the status, each as its id and its words.
fn offers(vault: &Fixture) -> Vec<(Value, String)> {
    let status = vault.status();
    let all = status["corrections"].as_array().unwrap().iter();
    let offer = |offer: &Value| {
        (
            json!({"page": offer["page"], "id": offer["id"]}),
            offer["evidence"][0]["quote"].as_str().unwrap().into(),
        )
    };
    all.filter(|correction| correction["offered_by"].is_string())
        .map(offer)
        .collect()
}

fn prose(vault: &Fixture, path: &str) -> String {
    vault
        .text(path)
        .lines()
        .filter(|line| !line.starts_with("[^"))
        .collect()
}

#[test]
fn a_passage_in_the_place_of_a_deleted_one_is_offered_whatever_words_they_share() {
    for (old, new) in [
        (
            "The old Bridge on the point is painted red all over.",
            "The old Bridge on the point is painted blue all over.",
        ),
        (
            "The mean temperature at the Bridge is -5 degrees.",
            "The mean temperature at the Bridge is 5 degrees.",
        ),
        (
            "Новый мост Bridge через реку открыт зимой.",
            "Новый мост Bridge через реку не открыт зимой.",
        ),
        (
            "The water at the Bridge is safe to drink.",
            "Never drink beside the Bridge.",
        ),
    ] {
        for accepts in [true, false] {
            let vault = Fixture::new(
                &format!(
                    "=== raw/A.md\nThe Bridge is old. The Bridge is tall. {old} The Bridge is long."
                ),
                &["Bridge"],
            );
            vault.compile(&[]);
            delete(&vault, BRIDGE, old);
            vault.replace("raw/A.md", old, new);
            vault.replace("raw/A.md", "is long", "is short");
            let report = vault.compile(&[]);
            assert!(
                report["sources"][0]["warnings"]
                    .to_string()
                    .contains("The status offers them"),
                "{report}"
            );
            assert!(vault.text(BRIDGE).contains("is short") && !vault.wiki().contains(new));
            let [(mut request, words)] = offers(&vault).try_into().unwrap();
            assert_eq!(words, new);

            request["decline"] = json!(!accepts);
            vault.run("correct", request);
            vault.compile(&[]);
            assert_eq!(
                (prose(&vault, BRIDGE).contains(new), offers(&vault).len()),
                (accepts, 0),
                "{}",
                vault.wiki()
            );
            assert_eq!(statuses(&vault.status()), ["compiled"]);
            check(&vault);
        }
    }
}

#[test]
fn a_losing_side_that_is_corrected_is_offered_and_never_struck() {
    let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
    resolve(&vault, BRIDGE, 2);
    be_faithful(&vault);
    vault.replace("raw/A.md", "cost 657 million", "did cost 710 million");
    vault.compile(&["raw/A.md"]);
    let [(request, _)] = offers(&vault).try_into().unwrap();
    vault.run("correct", request);
    vault.compile(&["raw/A.md"]);
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("did cost 710") && !page.contains("~~") && !page.contains("657 m"),
        "{page}"
    );
    check(&vault);
}

#[test]
fn a_changed_heading_or_antecedent_reopens_only_the_claims_that_could_lean_on_it() {
    let text = "## Safe for lorries\n\nThe Bridge is on this list. The Bridge is cheap.\n\n## News\n\n\
        Ada Quill ran the Bridge. The keeper of the Bridge was jailed.\n\nThe Bridge has a harbour.";
    let vault = Fixture::new(&format!("=== raw/A.md\n{text}"), &["Bridge"]);
    vault.model(|request| {
        let mut reply = faithful(request, &["Bridge"]).to_string();
        for (quoted, written) in [
            ("on this list", "safe for lorries"),
            ("The keeper of", "Ada Quill of"),
            ("has a harbour", "possesses a harbour"),
        ] {
            reply = reply.replace(quoted, written);
        }
        says(serde_json::from_str::<Value>(&reply).unwrap())
    });
    vault.compile(&[]);
    assert!(
        ["is safe for lorries", "Ada Quill of"]
            .iter()
            .all(|claim| prose(&vault, BRIDGE).contains(claim))
    );

    be_faithful(&vault);
    vault.replace("raw/A.md", "## Safe", "## Unsafe");
    vault.replace("raw/A.md", "Ada Quill", "Per Lund");
    vault.compile(&[]);
    assert!(
        !vault.wiki().contains("is safe for") && !vault.wiki().contains("Ada Quill"),
        "{}",
        vault.wiki()
    );
    for claim in [
        "on this list",
        "was jailed",
        "Per Lund",
        "is cheap",
        "a harbour",
    ] {
        assert!(
            prose(&vault, BRIDGE).contains(claim),
            "{claim}: {}",
            vault.text(BRIDGE)
        );
    }
    assert_eq!(vault.compile(&[])["changed"], json!([]));
    check(&vault);
}
