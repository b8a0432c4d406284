//! What a merge with another device's work brings back. `tests/compile/git-merge.test.mts` has git do the merging.

use super::*;

pub(super) fn body(page: &str) -> &str {
    &page[page.find("\n---\n").unwrap() + 5..page.find("\n[^").unwrap()]
}

fn footnotes(page: &str) -> String {
    page.split_inclusive('\n')
        .filter(|line| line.starts_with("[^"))
        .collect()
}

#[test]
fn the_next_compile_takes_out_retracted_text_that_came_back() {
    for (has_fingerprints, has_footnotes, has_file) in [
        (true, true, true),
        (true, true, false),
        (false, true, true),
        (false, false, true),
        (true, false, true),
    ] {
        let vault = compiled();
        let old = vault.text(BRIDGE);
        vault.retract("raw/B.md");
        let new = vault.text(BRIDGE);
        let marks = if has_fingerprints {
            old.split_once("<!-- catena 2\n").unwrap().1
        } else {
            "-->\n"
        };
        let returned = format!(
            "{}\n{}\n{}",
            body(&new),
            body(&old),
            if has_footnotes {
                footnotes(&old)
            } else {
                String::new()
            }
        );
        vault.host.put(
            BRIDGE,
            new.replace(body(&new), &returned).replace("-->\n", marks),
        );
        if !has_file {
            vault.host.remove("raw/B.md");
        }
        vault.compile(&[]);
        let page = vault.text(BRIDGE);
        assert!(
            !page.contains("painted") && !page.contains("sways"),
            "{has_fingerprints} {has_footnotes}\n{page}"
        );
        assert_eq!(body(&page).matches("657").count(), 1, "{page}");
        assert_eq!(vault.compile(&[])["changed"], json!([]));
        check(&vault);
    }
}

#[test]
fn the_next_compile_takes_out_a_changed_sources_old_words() {
    let vault = compiled();
    let old = vault.text(BRIDGE);
    vault.replace("raw/B.md", " The Bridge sways in storms.", "");
    vault.compile(&[]);
    let new = vault.text(BRIDGE);
    vault.host.put(
        BRIDGE,
        [
            &old[..old.find("<!--").unwrap()],
            &new[new.find("<!--").unwrap()..],
        ]
        .concat(),
    );
    vault.compile(&[]);
    assert_eq!(vault.text(BRIDGE), new);
}

/// Does one thing on this device and another on a copy, and merges the two as git does.
pub(super) fn merge(vault: &Fixture, ours: Work, theirs: Work) {
    let (base, other) = (vault.host.files(), Fixture::new("", SUBJECTS));
    base.iter()
        .for_each(|(path, text)| other.host.put(path, text));
    ours(vault);
    theirs(&other);
    vault.host.merge(&base, &other.host);
}

fn merge_without_history(vault: &Fixture, ours: Work, theirs: Work) {
    merge(vault, ours, theirs);
    vault.host.forget_last_merge();
}

type Work<'a> = &'a dyn Fn(&Fixture);

const MERGES: [fn(&Fixture, Work, Work); 2] = [merge, merge_without_history];

/// How often each word stands on the bridge's page.
pub(super) fn counts<const N: usize>(vault: &Fixture, words: [&str; N]) -> [usize; N] {
    words.map(|word| prose(vault, BRIDGE).matches(word).count())
}

pub(super) const ONE_PARAGRAPH: &str = "The Bridge opened in 2020.«opened» The Bridge cost 657 million.«657» The Bridge spans the River.«spans»";

pub(super) fn with_one_paragraph() -> Fixture {
    let vault = two_sources();
    vault.host.remove("raw/B.md");
    vault.model(writing(ONE_PARAGRAPH));
    vault.compile(&[]);
    vault
}

pub(super) fn add_paint(vault: &Fixture) {
    vault.host.put("raw/B.md", "The Bridge is painted red.");
    vault.model(writing(format!(
        "{ONE_PARAGRAPH} The Bridge is painted red.«painted»"
    )));
    vault.compile(&[]);
    be_faithful(vault);
}

/// A sentence of the bridge's page, with its marker.
fn sentence(vault: &Fixture, words: &str) -> String {
    let text = vault.text(BRIDGE);
    let start = text.find(&format!("{words}[^")).unwrap();
    text[start..=start + text[start..].find(']').unwrap()].into()
}

#[test]
fn a_sentence_that_is_copied_to_the_next_line_takes_no_fact_with_it() {
    let vault = with_one_paragraph();
    let (copy, text) = (
        sentence(&vault, "The Bridge opened in 2020."),
        vault.text(BRIDGE),
    );
    vault.host.put(
        BRIDGE,
        text.replacen("\n\n[^", &format!("\n{copy} I was there.\n\n[^"), 1),
    );
    let warnings = vault.compile(&[])["warnings"].to_string();
    assert!(
        warnings.contains("two versions of a paragraph"),
        "{warnings}"
    );
    let text = prose(&vault, BRIDGE);
    assert!(
        ["opened", "657", "spans", "I was there"]
            .iter()
            .all(|word| text.contains(word)),
        "{text}"
    );
}

#[test]
fn an_earlier_wording_that_is_pasted_among_the_persons_words_is_theirs() {
    let vault = with_one_paragraph();
    let old = sentence(&vault, "The Bridge cost 657 million.");
    vault.model(writing(ONE_PARAGRAPH.replace("The Bridge cost", "It cost")));
    vault.run("revise", json!({"page": BRIDGE}));
    let text = vault.text(BRIDGE);
    vault.host.put(
        BRIDGE,
        text.replacen("\n\n[^", &format!("\n\nI liked this. {old}\n\n[^"), 1),
    );
    assert_eq!(vault.status()["doubled"], json!([]));
    assert_eq!(vault.compile(&[])["changed"], json!([]));
}

#[test]
fn a_moved_sentence_stays_when_a_person_joins_the_two_pages() {
    let vault = compiled();
    let moved = sentence(&vault, "The Bridge sways in storms.");
    vault.replace(BRIDGE, &moved, "");
    vault.replace(RIVER, "## Facts", &format!("{moved}\n\n## Facts"));
    vault.host.put("raw/C.md", "The Bridge has a toll.");
    vault.compile(&[]);
    let river = vault.text(RIVER);
    vault.host.put(
        BRIDGE,
        vault.text(BRIDGE) + river.splitn(3, "---\n").last().unwrap(),
    );
    vault.host.remove(RIVER);
    vault.compile(&[]);
    assert!(
        vault.text(BRIDGE).contains(&moved),
        "{}",
        vault.text(BRIDGE)
    );
}

#[test]
fn a_dispute_that_two_devices_settled_differently_is_open_again() {
    for merge in MERGES {
        let (vault, _) = contested("2022-05-05", HIGHER, "dispute");
        merge(&vault, &|vault| resolve(vault, BRIDGE, 1), &|other| {
            resolve(other, BRIDGE, 2)
        });
        assert_eq!(vault.status()["doubled"][0]["path"], BRIDGE);
        be_faithful(&vault);
        vault.compile(&[]);
        let dispute = &vault.status()["disputes"][0];
        assert_eq!(
            (
                &dispute["resolved"],
                dispute["sides"].as_array().unwrap().len()
            ),
            (&json!(false), 2)
        );
        assert!(!vault.wiki().contains("~~"), "{}", vault.wiki());
        check(&vault);
    }
}

#[test]
fn a_ruling_reaches_what_the_other_device_wrote() {
    for merge in MERGES {
        let vault = marked();
        let extends =
            |other: &Fixture| other.replace(RIVER, "The River is wide.", "The River is very wide.");
        merge(&vault, &|vault| resolve(vault, BRIDGE, 2), &extends);
        be_faithful(&vault);
        vault.compile(&[]);
        let river = prose(&vault, RIVER);
        let counts = ["657 million.", "657 million.~~", "(disputed)"]
            .map(|words| river.matches(words).count());
        assert_eq!(counts, [1, 1, 0], "{river}");
    }
}

#[test]
fn a_merge_of_a_split_with_a_compile_leaves_no_claim_twice() {
    for merge in MERGES {
        let vault = with_one_paragraph();
        let splits = |vault: &Fixture| {
            vault.replace(
                BRIDGE,
                " The Bridge cost 657",
                "\n\n## Cost\n\nThe Bridge cost 657",
            );
            vault.run(
                "split_page",
                json!({"page": "Bridge", "heading": "Cost", "name": "Bridge cost"}),
            );
        };
        merge(&vault, &splits, &add_paint);
        assert_eq!(vault.status()["doubled"][0]["path"], BRIDGE);
        vault.compile(&[]);
        assert_eq!(counts(&vault, ["opened", "657", "painted"]), [1, 0, 1]);
        assert!(
            vault
                .text("wiki/entities/Bridge cost.md")
                .contains("657 million.[^")
        );
        check(&vault);
    }
}

#[test]
fn a_deletion_that_is_on_record_survives_a_merge_with_a_compile_of_its_paragraph() {
    for merge in MERGES {
        let deletes = |vault: &Fixture| {
            delete(vault, BRIDGE, "The Bridge cost 657 million.");
            vault.host.put("raw/C.md", "The Bridge has a toll.");
            be_faithful(vault);
            vault.compile(&[]);
        };
        for is_ours in [true, false] {
            let vault = with_one_paragraph();
            match is_ours {
                true => merge(&vault, &deletes, &add_paint),
                false => merge(&vault, &add_paint, &deletes),
            }
            vault.compile(&[]);
            assert_eq!(
                counts(&vault, ["opened", "painted", "toll", "657"]),
                [1, 1, 1, 0],
                "{}",
                vault.text(BRIDGE)
            );
            check(&vault);
        }
    }
}

#[test]
fn a_deleted_sentence_that_the_person_put_back_survives_a_merge() {
    for merge in MERGES {
        let vault = with_one_paragraph();
        let sentence = &sentence(&vault, "The Bridge cost 657 million.");
        let compiles = |name: &'static str| {
            move |vault: &Fixture| {
                vault
                    .host
                    .put(&format!("raw/{name}.md"), format!("The Bridge has {name}."));
                be_faithful(vault);
                vault.compile(&[]);
            }
        };
        vault.replace(BRIDGE, sentence, "");
        compiles("tolls")(&vault);
        vault.replace(BRIDGE, "## Facts", &format!("{sentence}\n\n## Facts"));
        merge(&vault, &compiles("lamps"), &compiles("lanes"));
        vault.compile(&[]);
        assert_eq!(
            vault.text(BRIDGE).matches(sentence).count(),
            1,
            "{}",
            vault.text(BRIDGE)
        );
    }
}

#[test]
fn a_persons_description_survives_a_merge_with_a_new_one() {
    let edits = |vault: &Fixture| {
        vault.replace(
            BRIDGE,
            "description: The Bridge opened in 2020.",
            "description: Mine",
        )
    };
    let deletes = |vault: &Fixture| {
        delete(vault, BRIDGE, "The Bridge opened in 2020.");
        vault.host.put("raw/C.md", "The Bridge has a toll.");
        be_faithful(vault);
        vault.compile(&[]);
        assert!(
            !vault
                .text(BRIDGE)
                .contains("description: The Bridge opened")
        );
    };
    for merge in MERGES {
        for [ours, theirs] in [[&edits as Work, &deletes], [&deletes, &edits]] {
            let vault = with_one_paragraph();
            merge(&vault, ours, theirs);
            vault.compile(&[]);
            let text = vault.text(BRIDGE);
            assert!(
                text.contains("description: Mine") && text.matches("description:").count() == 1,
                "{text}"
            );
        }
    }
}

#[test]
fn two_values_of_a_persons_property_both_stay_where_git_puts_one_into_the_body() {
    let rates = |rating: &'static str, sentence: &'static str| {
        move |vault: &Fixture| {
            vault.replace(BRIDGE, "created:", &format!("rating: {rating}\ncreated:"));
            vault.replace(
                BRIDGE,
                "\nThe Bridge opened",
                &format!("\n{sentence} The Bridge opened"),
            );
        }
    };
    for merge in MERGES {
        let vault = with_one_paragraph();
        merge(&vault, &rates("4", "I drove."), &rates("5", "I walked."));
        vault.compile(&[]);
        let text = vault.text(BRIDGE);
        assert!(
            text.contains("rating: 4\nrating: 5\ncreated:") && text.matches("---").count() == 2,
            "{text}"
        );
        assert_eq!(
            vault.status()["doubled"][0]["properties"],
            json!(["rating"])
        );
    }
}

#[test]
fn a_claim_stays_through_a_merge_where_only_another_pages_copy_was_deleted() {
    let vault = with_one_paragraph();
    vault.host.put(RIVER, vault.text(BRIDGE));
    delete(&vault, RIVER, "The Bridge cost 657 million.");
    vault.run("merge_pages", json!({"page": RIVER, "into": BRIDGE}));
    be_faithful(&vault);
    let compiles = |name: &'static str| {
        move |vault: &Fixture| {
            vault
                .host
                .put(&format!("raw/{name}.md"), format!("The Bridge has {name}."));
            vault.compile(&[]);
        }
    };
    merge_without_history(&vault, &compiles("lamps"), &compiles("lanes"));
    vault.compile(&[]);
    assert_eq!(counts(&vault, ["657", "lamps", "lanes"]), [1; 3]);
}

#[test]
fn a_persons_sentence_that_is_moved_to_a_page_does_not_pass_for_a_merge() {
    let vault = with_one_paragraph();
    add_paint(&vault);
    vault.host.put(
        RIVER,
        vault
            .text(BRIDGE)
            .replace("painted red.[", "painted pink.["),
    );
    vault.retract("raw/B.md");
    vault.run("merge_pages", json!({"page": RIVER, "into": BRIDGE}));
    let text = vault.text(BRIDGE);
    assert!(
        text.contains("pink") && !catena_page::is_interleaved(&text),
        "{text}"
    );
}
