//! What is left when a source goes, and what a merge of two devices' pages leaves.

use super::*;

fn without(text: &str, source: &str) -> Page {
    let mut page = parse(text);
    page.strip(&|claim| {
        claim
            .citations
            .iter()
            .any(|citation| citation.source == source)
    });
    page.note_withdrawn(&|citation| citation.source == source);
    page
}

#[test]
fn every_kind_of_block_loses_only_what_rested_on_the_source() {
    let page = without(&written(BRIDGE), "B");
    let expected = "\
The bridge crosses the [[wiki/Tana|Tana]].[1]

## Building it

The steps were:

1. Sink the piers.[3]

2. Run the model.[4]

### Spans

| Span | Length |
| --- | --- |
| North | 300 m[5] |

It cost 657.[6]

> [!note] Tolls
> The toll is 40.[7]";
    assert_eq!(body(&page), expected);
    assert!(!page.render().contains("[[B") && !parse(&page.render()).has_personal_touch());
}

#[test]
fn nothing_is_left_of_a_page_without_sources() {
    let page = without(&without(&written(BRIDGE), "A").render(), "B");
    assert_eq!(body(&page), "");
    assert!(!page.render().contains("Tana") && !page.render().contains("[^"));
}

#[test]
fn the_persons_claim_stays_and_is_offered_for_correction() {
    let page = without(
        &edit(
            &written("One.[1] Two.[50] Three.[51]"),
            "Two.",
            "Mine. Too.",
        ),
        "B",
    );
    assert_eq!(body(&page), "One.[1] Mine. Too.[50]");
    let corrected = page
        .corrected(&page.blocks[0], &|citation| citation.source == "B")
        .unwrap();
    assert_eq!(corrected[0].plain(), "One. Mine.");
}

/// Both versions of the body, footnotes and trailer, as a union merge leaves them.
fn both(ours: &str, theirs: &str) -> String {
    format!(
        "{}{}",
        ours.trim_end_matches("-->\n"),
        &theirs[theirs.find("updated:").unwrap()..]
    )
}

#[test]
fn what_a_merge_interleaves_is_sorted_out() {
    let mut page = parse(&both(
        &written("It is red.[1] It is old.[2]"),
        &written("It is red.[1] It is long.[3]"),
    ));
    page.drop_repeats();
    assert_eq!(body(&page), "It is red.[1] It is old.[2]\n\nIt is long.[3]");
    assert!(!page.has_personal_touch());
    assert_eq!(page.render().matches("<!-- catena").count(), 1);
}

#[test]
fn a_struck_claim_that_only_one_device_linked_stands_once_after_a_merge() {
    let mut page = parse(&both(
        &written("~~Tana is red.~~[1] It is blue.[2]"),
        &written("~~[[Tana]] is red.~~[1] It is blue.[2]"),
    ));
    page.drop_doubles();
    assert_eq!(body(&page), "~~Tana is red.~~[1] It is blue.[2]");
}

#[test]
fn a_claim_that_a_merge_brings_back_is_still_the_compilers() {
    let old = written("One.[1] Two.[50]");
    let line = old.lines().find(|line| line.starts_with("One.")).unwrap();
    let stripped = without(&old, "B").render();
    let dangling = parse(&edit(&stripped, "One.", &format!("{line}\nOne.")));
    assert_eq!(
        (body(&dangling).as_str(), persons(&dangling).len()),
        ("One.[1] One.[1]", 0)
    );

    let mut page = parse(&old);
    page.replace(page.all(), reply("First.[1] Two.[50]").blocks);
    let merged = parse(&both(&page.render(), &old.replace("One.", "First.")));
    assert!(!merged.has_personal_touch());
}

#[test]
fn a_paragraph_that_a_merge_joins_to_a_list_keeps_its_owner() {
    let text = written("- One.[1]\n\nTwo.[2]\n\n| a | b |\n|-|-|\n| c | d[3] |\n\nFour.[4]");
    assert_eq!(
        persons(&parse(
            &text
                .replace("\n\nTwo", "\nTwo")
                .replace("\n\nFour", "\nFour")
        )),
        [""; 0]
    );
}
