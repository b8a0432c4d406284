//! The devices edit, delete and rewrite what the compiler wrote.

use super::*;

#[test]
fn what_a_person_did_to_a_paragraph_holds_while_another_device_adds_to_it() {
    let base = written(PLAIN);
    let added = rewritten(&base, &PLAIN.replace("[3]", "[3] Five is new.[5]"));
    for (change, paragraph) in [
        (
            (" Two is second.[2]", ""),
            "One is first.[1] Three is third.[3] Five is new.[5]",
        ),
        (
            ("is second", "is 2nd"),
            "One is first.[1] Two is 2nd.[2] Three is third.[3] Five is new.[5]",
        ),
        (
            ("[1]", "[1] So I hear."),
            "One is first.[1] So I hear. Two is second.[2] Three is third.[3] Five is new.[5]",
        ),
        (
            ("[3]", "[3] ^mine"),
            "One is first.[1] Two is second.[2] Three is third.[3] Five is new.[5] ^mine",
        ),
        (
            (
                "One is first.[1] Two is second.[2] Three is third.[3]\n\n",
                "",
            ),
            "Five is new.[5]",
        ),
    ] {
        assert_eq!(
            merged(&base, &by_hand(&base, &[change]), &added),
            format!("{paragraph}\n\n## More\n\nFour is fourth.[4]")
        );
    }
}

#[test]
fn a_removed_claim_stays_out_however_the_other_device_has_rewritten_it() {
    let base = written(PLAIN);
    let deleted = by_hand(&base, &[(" Two is second.[2]", "")]);
    for (rewrite, expected) in [
        (
            "One is first.[1] Three is third.[3]\n\n## More\n\nFour is fourth.[4] The second is two.[2]",
            "One is first.[1] Three is third.[3]\n\n## More\n\nFour is fourth.[4]",
        ),
        (
            "One is first.[1] Two and three follow.[2][3] Five is new.[5]\n\n## More\n\nFour is fourth.[4]",
            "One is first.[1] Three is third.[3] Five is new.[5]\n\n## More\n\nFour is fourth.[4]",
        ),
        (
            "One is first.[1] Two is before five.[2][5] Three is third.[3]\n\n## More\n\nFour is fourth.[4]",
            "One is first.[1] Three is third.[3]\n\nPassage 5.[5]\n\n## More\n\nFour is fourth.[4]",
        ),
        (
            "- One is first.[1]\n- Two is second.[2]\n- Three is third.[3]\n- Four is fourth.[4]",
            "- One is first.[1]\n- Three is third.[3]\n- Four is fourth.[4]",
        ),
    ] {
        let theirs = rewritten(&base, rewrite);
        assert_eq!(merged(&base, &deleted, &theirs), expected);
        let page = redone([&base, &deleted, &theirs], &[]);
        assert_eq!(page.removed_passages(), [cite(2).id].into());
    }
}

#[test]
fn another_fact_of_a_removed_claims_quote_stays() {
    let base = written("It opened in May.[1] It cost a lot.[1] It is long.[2]");
    let theirs = rewritten(
        &base,
        "It opened in May, at great cost.[1] It is very long.[2]",
    );
    assert_eq!(
        merged(
            &base,
            &by_hand(&base, &[("It opened in May.[1] ", "")]),
            &theirs
        ),
        "It cost a lot.[1] It is very long.[2]"
    );
}

#[test]
fn items_rows_and_sides_are_merged_in_their_places() {
    let base = written(BRIDGE);
    let grown = BRIDGE
        .replace("first.[51]", "first.[51]\n   - South next.[8]")
        .replace("357 m[53] | |", "357 m[53] | Bo[9] |\n| East | 9 m[10] | |")
        .replace("710.[54]", "710.[54]\n> - It cost 800.[11]");
    let changes = [
        ("North first.", "West first."),
        ("| 357 m", "| 375 m"),
        ("cost 710", "cost 701"),
    ];
    let edited = changes
        .iter()
        .fold(grown.clone(), |text, (old, new)| text.replace(old, new));
    let [actual, expected] = [
        merged(&base, &by_hand(&base, &changes), &rewritten(&base, &grown)),
        shown(&parse(&written(&edited))),
    ]
    .map(|text| text.replace("\n\n", "\n"));
    assert_eq!(actual, expected);
}

#[test]
fn a_sentence_that_both_changed_is_kept_twice_and_reported() {
    let base = written(PLAIN);
    let [ours, theirs, apart] = [
        ("is second", "is 2nd"),
        ("is second", "is next"),
        ("is third", "is 3rd"),
    ]
    .map(|change| by_hand(&base, &[change]));
    assert_eq!(
        persons(&redone([&base, &ours, &theirs], &[])),
        ["Two is 2nd.", "Two is next."]
    );
    let has_clash = |theirs| {
        merge_of([&base, &ours, theirs], &Default::default())
            .unwrap()
            .has_clash()
    };
    assert_eq!([has_clash(&theirs), has_clash(&apart)], [true, false]);
}

#[test]
fn what_was_done_after_the_merge_stays() {
    let base = written(PLAIN);
    let ours = by_hand(&base, &[(" Two is second.[2]", "")]);
    let theirs = rewritten(&base, &PLAIN.replace("[3]", "[3] Five is new.[5]"));
    let later = [
        ("is new.[5]", "is newer.[5] I saw it."),
        ("\n\n## More\n\nFour is fourth.[4]", ""),
    ];
    assert_eq!(
        shown(&redone([&base, &ours, &theirs], &later)),
        "One is first.[1] Three is third.[3] Five is newer.[5] I saw it."
    );
}

#[test]
fn a_persons_property_wins_over_the_compilers() {
    let base = written(PLAIN);
    let mut page = parse(&base);
    page.set_description("A bridge: very long.");
    let theirs = page.render();
    let line = base
        .lines()
        .find(|line| line.starts_with("description"))
        .unwrap();
    for (new, expected) in [("description: Mine\n", Some("Mine")), ("", None)] {
        let ours = edit(&base, &format!("{line}\n"), new);
        for versions in [[&base, &ours, &theirs], [&base, &theirs, &ours]] {
            let page = redone(versions.map(String::as_str), &[]);
            assert_eq!(page.front.text("description").as_deref(), expected);
            assert!(page.doubled_properties().is_empty() && !page.owns("description"));
        }
    }
}

/// Deletes, edits and adds at random. Returns the text, the words that must then stand once, and those that must not.
fn scribbled(
    random: &mut fastrand::Rng,
    mut text: String,
    targets: &[&str],
) -> (String, Vec<String>, Vec<String>) {
    let (mut kept, mut gone) = (Vec::new(), Vec::new());
    for target in targets {
        let (words, _) = target.split_once('[').unwrap();
        let own = format!("Note{}x", random.u32(..));
        let (new, stays) = match random.usize(..4) {
            0 => (String::new(), false),
            1 => (target.replace(words, &format!("{own}.")), false),
            2 => (format!("{target} {own}."), true),
            _ => continue,
        };
        // An empty bullet would make a heading of the line above, and a second space would move the items below.
        text = by_hand(&text, &[(target, &new)])
            .replace("\n   - \n", "\n")
            .replace(".  ", ". ");
        kept.extend(new.contains(&own).then_some(own));
        if stays { &mut kept } else { &mut gone }.push(words.trim_end_matches('.').into());
    }
    (text, kept, gone)
}

#[test]
fn random_edits_on_two_devices_all_hold_through_a_rewrite() {
    let base = written(BRIDGE);
    let mut targets = [
        "Sink the piers.[3]",
        "North first.[51]",
        "Run the model.[4]",
        "300 m[5]",
        "357 m[53]",
        "It cost 657.[6]",
        "It cost 710.[54]",
        "The toll is 50.[55]",
    ];
    let rewrites = [
        ("the piers.[3]", "the piers.[3] Alpha came.[20]"),
        (
            "Run the model.[4]",
            "Run the model again.[4] Bravo came.[21]",
        ),
        ("| South |", "| West | Charlie[22] | |\n| South |"),
        (
            "| Builder |\n|---|---|---|",
            "| Builder | Note |\n|---|---|---|---|\n| Top | | | Delta[23] |",
        ),
        ("> - It cost 710", "> - Echo came.[24]\n> - It cost 710"),
        ("1. Sink", "Foxtrot came.[25] Sink"),
        ("> [!note] Tolls\n> ", "## Tolls\n\nGolf came.[26] "),
    ];
    for seed in 0..20 {
        let random = &mut fastrand::Rng::with_seed(seed);
        random.shuffle(&mut targets);
        let chosen = rewrites.iter().filter(|_| random.bool());
        let markdown = chosen.fold(BRIDGE.to_owned(), |text, (old, new)| text.replace(old, new));
        let compiled = rewritten(&base, &markdown);
        let (ours, mut kept, mut gone) = scribbled(random, base.clone(), &targets[..4]);
        let mut theirs = Vec::from(&targets[4..6]);
        theirs.retain(|target| markdown.contains(target));
        let (theirs, also_kept, also_gone) = scribbled(random, compiled, &theirs);
        kept.extend(also_kept);
        gone.extend(also_gone);
        let new = [
            "Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf",
        ];
        kept.extend(
            new.into_iter()
                .filter(|word| markdown.contains(word))
                .map(String::from),
        );
        for versions in [[&base, &ours, &theirs], [&base, &theirs, &ours]] {
            let text = shown(&redone(versions.map(String::as_str), &[]));
            for (words, count) in kept
                .iter()
                .map(|words| (words, 1))
                .chain(gone.iter().map(|words| (words, 0)))
            {
                assert_eq!(
                    text.matches(words).count(),
                    count,
                    "seed {seed}, {words}:\n{text}"
                );
            }
        }
    }
}

#[test]
fn a_list_property_is_merged_by_item_and_a_footnote_keeps_its_remark() {
    let base = edit(
        &written(PLAIN),
        "created:",
        "tags:\n  - one\n  - two\n  - three\ncreated:",
    );
    let ours = by_hand(
        &base,
        &[("  - two\n", ""), ("“Passage 4.”", "“Passage 4.” Checked.")],
    );
    let theirs = rewritten(
        &edit(&base, "- three", "- tres"),
        &format!("{PLAIN} Five is new.[5]"),
    );
    let page = redone([&base, &ours, &theirs], &[]);
    assert_eq!(page.front.list("tags"), ["one", "tres"]);
    let text = page.render();
    assert!(
        text.matches("“Passage 4.”").count() == 1 && text.contains("Checked."),
        "{text}"
    );
}
