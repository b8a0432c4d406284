//! The devices edit what the person wrote.

use super::*;

/// The merge of two sets of changes to the person's own text.
fn own(text: &str, ours: &[(&str, &str)], theirs: &[(&str, &str)]) -> String {
    let base = by_hand(
        &written("One is first.[1]"),
        &[("[1]", &format!("[1]\n\n{text}"))],
    );
    let merged = merged(&base, &by_hand(&base, ours), &by_hand(&base, theirs));
    merged.strip_prefix("One is first.[1]\n\n").unwrap().into()
}

/// A compiled page to which the person has added this text.
fn with_own(text: &str) -> String {
    by_hand(
        &written(PLAIN),
        &[("## More", &format!("{text}\n\n## More"))],
    )
}

#[test]
fn a_persons_own_text_is_merged_by_sentence_and_by_line() {
    let own = "[3] I park in bay 4. I walk.\n\nmilk\neggs\nbread\n\n```\na\nb\nc\n```";
    let base = by_hand(&written(PLAIN), &[("[3]", own)]);
    let ours = by_hand(
        &base,
        &[("bay 4", "bay 9"), ("milk\n", "tea\n"), ("\na\n", "\nx\n")],
    );
    let theirs = by_hand(
        &base,
        &[(" I walk.", ""), ("\nbread", "\nrice"), ("\nc\n", "\nz\n")],
    );
    assert_eq!(
        merged(&base, &ours, &theirs),
        PLAIN.replace(
            "[3]",
            "[3] I park in bay 9.\n\ntea\neggs\nrice\n\n```\nx\nb\nz\n```"
        )
    );
}

#[test]
fn rows_items_and_lines_that_look_alike_are_not_taken_for_each_other() {
    let table = "| Inn | Open |\n| --- | --- |\n| Swan | no |\n| Bell | no |";
    let opens = [("Bell | no", "Bell | yes")];
    assert_eq!(
        own(table, &[("| Swan | no |\n", "")], &opens),
        "| Inn | Open |\n| --- | --- |\n| Bell | yes |"
    );
    let widens = [
        ("Open |\n| --- |", "Open | Beds |\n| --- | --- |"),
        ("Swan | no |", "Swan | no | 4 |"),
        ("Bell | no |", "Bell | no | 9 |"),
    ];
    assert_eq!(
        own(table, &widens, &opens),
        "| Inn | Open | Beds |\n| --- | --- | --- |\n| Swan | no | 4 |\n| Bell | yes | 9 |"
    );
    assert_eq!(
        own(
            "- Swan\n  - booked\n- Bell\n  - booked",
            &[("- Swan\n  - booked\n", "")],
            &[
                ("Bell\n  - booked", "Bell\n  - paid"),
                ("- Bell", "- Crow\n- Bell")
            ]
        ),
        "- Crow\n- Bell\n  - paid"
    );
    assert_eq!(
        own(
            "```\ncd x\nrm old\nls\n```",
            &[("rm old\n", "")],
            &[("\nls\n", "\nls -l\n")]
        ),
        "```\ncd x\nls -l\n```"
    );
    assert_eq!(
        own(
            "Ask Bo. Check this.\n\nAsk Cy. Check this.\nSoon.",
            &[("Bo. Check this.", "Bo."), ("Soon", "Now")],
            &[("Cy. Check this.", "Cy.")]
        ),
        "Ask Bo.\n\nAsk Cy.\nNow."
    );
}

#[test]
fn wrapping_is_no_edit_and_a_moved_section_takes_its_additions_along() {
    assert_eq!(
        own(
            "I went there in May.",
            &[("there in", "there\nin")],
            &[("May", "June")]
        ),
        "I went there in June."
    );
    let (trade, past) = ("## Trade\n\n- Fish", "## Past\n\nIt is old.");
    assert_eq!(
        own(
            &format!("{trade}\n\n{past}"),
            &[
                (&format!("{trade}\n\n"), ""),
                ("is old.", &format!("is old.\n\n{trade}"))
            ],
            &[("Fish", "Fish\n- Salt\n\nIt is slow.")]
        ),
        format!("{past}\n\n{trade}\n- Salt\n\nIt is slow.")
    );
}

#[test]
fn a_doubled_paragraph_that_the_person_has_worked_on_loses_nothing() {
    let line = "I went in May. It rained a lot. We ate fish.";
    let base = with_own(line);
    let [ours, theirs] =
        [("May", "June"), ("fish", "crab")].map(|change| by_hand(&base, &[change]));
    let after = |later: &[(&str, &str)]| persons(&redone([&base, &ours, &theirs], later)).join(" ");
    assert_eq!(
        after(&[("I went in June. It rained a lot. We ate fish.\n", "")]),
        "I went in May. It rained a lot. We ate crab."
    );
    assert_eq!(
        after(&[("rained", "snowed"), ("rained", "snowed")]),
        "I went in June. It snowed a lot. We ate crab."
    );
    assert_eq!(
        after(&[(" It rained a lot.", "")]),
        "I went in June. It rained a lot. We ate crab."
    );
    assert_eq!(
        after(&[("June", "July")]),
        "I went in July. It rained a lot. We ate crab."
    );

    // One device has redone the merge, and the other has added to what git left.
    let left = union([&base, &ours, &theirs]) + "\n";
    let mended = redone([&base, &ours, &theirs], &[]).render();
    assert_eq!(
        persons(&redone(
            [
                &left,
                &mended,
                &by_hand(&left, &[("crab.", "crab. Later.")])
            ],
            &[]
        ))
        .join(" "),
        "I went in June. It rained a lot. We ate crab. Later."
    );
}

#[test]
fn an_old_sentence_stays_only_where_the_person_took_the_other_version_out() {
    let base = with_own("I went in May. It rained a lot. We ate fish. We went home.");
    let ours = by_hand(&base, &[("May", "June"), ("rained", "snowed")]);
    let theirs = by_hand(&base, &[("home", "on")]);
    let after = |later: &[(&str, &str)]| persons(&redone([&base, &ours, &theirs], later)).join(" ");
    assert_eq!(
        after(&[("I went in June. ", "")]),
        "It snowed a lot. We ate fish. We went on."
    );
    assert_eq!(
        after(&[
            ("I went in June. ", "I went in May. "),
            (
                "We went home.\nI went in May. It rained a lot. We ate fish. ",
                ""
            )
        ]),
        "I went in May. It snowed a lot. We ate fish. We went on."
    );
}

#[test]
fn choosing_one_old_item_brings_no_other_back() {
    let base = with_own("- It rained a lot.\n- I went in May.\n- We ate fish.");
    let theirs = by_hand(&base, &[("fish", "crab")]);
    let after = |changes: &[(&str, &str)], deleted: &str| {
        let page = redone([&base, &by_hand(&base, changes), &theirs], &[(deleted, "")]);
        let mut items = persons(&page);
        items.sort();
        items.join(" ")
    };
    assert_eq!(
        after(
            &[("rained", "snowed"), ("May", "June")],
            "- I went in June.\n"
        ),
        "I went in May. It snowed a lot. We ate crab."
    );
    assert_eq!(
        after(
            &[("- I went in May", "- Bo came too.\n- I went in June")],
            "- Bo came too.\n"
        ),
        "I went in June. It rained a lot. We ate crab."
    );
}

#[test]
fn a_deletion_holds_whatever_is_done_to_the_doubled_paragraph_meanwhile() {
    let line = "I went in May. It rained a lot. We ate fish.";
    let base = with_own(line);
    let [ours, theirs] = [("fish.", "fish. It was good."), ("I went in May. ", "")]
        .map(|change| by_hand(&base, &[change]));
    let page = redone([&base, &ours, &theirs], &[(" It was good.", "")]);
    assert_eq!(persons(&page), ["It rained a lot.", "We ate fish."]);

    // The other device deletes a sentence that stands twice on this one.
    let left = union([&base, &ours, &theirs]) + "\n";
    let page = redone(
        [
            &theirs,
            &left,
            &by_hand(&theirs, &[("It rained a lot. ", "")]),
        ],
        &[],
    );
    assert!(!page.render().contains("rained"), "{}", page.render());
}

#[test]
fn of_a_deleted_table_only_the_other_devices_new_row_stays() {
    let (head, row) = ("| What | Price |\n| --- | --- |", "| Bed | ten |");
    let table = format!("{head}\n{row}");
    let merged = own(
        &format!("{table}\n\nEnd."),
        &[(&format!("{table}\n\n"), "")],
        &[("ten |", "ten |\n| Boat | two |")],
    );
    assert_eq!(merged, format!("{head}\n| Boat | two |\n\nEnd."));
}

#[test]
fn edits_of_neighbouring_sentences_keep_their_order() {
    let line = "I went in May. It rained a lot. We ate fish. We went home.";
    assert_eq!(
        own(
            line,
            &[("May", "June"), ("fish", "crab")],
            &[("rained", "snowed"), ("home", "on")]
        ),
        "I went in June. It snowed a lot. We ate crab. We went on."
    );
}

#[test]
fn a_sentence_that_a_merge_doubled_and_the_person_edited_in_both_copies_stands_once() {
    let list = "- I went in May.\n- It rained a lot.\n- We ate fish.";
    let base = with_own(list);
    let ours = by_hand(&base, &[("May", "June"), ("a lot.", "a lot. All day.")]);
    let theirs = by_hand(&base, &[("a lot.", "a lot. It was cold.")]);
    let page = redone(
        [&base, &ours, &theirs],
        &[("rained", "snowed"), ("rained", "snowed")],
    );
    let mut sentences = persons(&page);
    sentences.sort();
    assert_eq!(
        sentences.join(" "),
        "All day. I went in June. It snowed a lot. It was cold. We ate fish."
    );
}
