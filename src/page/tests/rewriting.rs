//! A writer sees a page, writes it afresh, and the person's part comes back.

use super::*;

fn prompt(page: &Page) -> String {
    page.for_writing(page.all(), &mut number_of)
}

/// The page after a writer replied with `markdown`, in which `KEEP` stands for each placeholder in turn.
fn rewritten(text: &str, markdown: &str) -> Page {
    let mut page = parse(text);
    let shown = prompt(&page);
    let placeholders = shown
        .match_indices("{{keep ")
        .map(|(at, _)| format!("{}}}}}", &shown[at..at + 13]));
    let markdown = placeholders.fold(markdown.to_owned(), |markdown, placeholder| {
        markdown.replacen("KEEP", &placeholder, 1)
    });
    page.replace(page.all(), reply(&markdown).blocks);
    page
}

#[test]
fn a_page_that_is_sent_back_as_it_was_shown_does_not_change() {
    let mine = edit(&written(BRIDGE), "long at", "LONG [^x] at")
        .replace("### Spans", "```js\nmine }}\n```\n\n### Spans");
    for text in [written(BRIDGE), parse(&mine).render()] {
        let mut page = parse(&text);
        let replaced = page.replace(page.all(), reply(&prompt(&page)).blocks);
        assert_eq!(
            (
                replaced.refused.len(),
                replaced.dropped.len(),
                replaced.restored
            ),
            (0, 0, 0)
        );
        assert_eq!(page.render(), text);
    }
}

#[test]
fn the_rest_of_an_edited_paragraph_goes_on_growing() {
    let text = edit(
        &written("One.[1] Two.[2] Three.[3]"),
        "Two.",
        "Two,  I *think*.",
    );
    assert!(prompt(&parse(&text)).ends_with(": Two, I *think*.}} Three.[3]"));
    let page = rewritten(&text, "First.[1] New.[50] KEEP Third.[3]");
    assert_eq!(
        body(&page),
        "First.[1] New.[50] Two,  I *think*.[2] Third.[3]"
    );
    assert_eq!(persons(&parse(&page.render())).len(), 1);
}

#[test]
fn what_the_writer_forgets_comes_back_beside_its_neighbour() {
    let text = written("One.[1] Two.[2]\n\n- Three.[3]\n- Four.[4]\n\nFive.[5]")
        .replace(" Two.", " Mine. Two.")
        .replace("- Four.", "- My item\n- Four.")
        .replace("\nFive.", "\n> My quote.\n\nFive.");
    let page = rewritten(
        &text,
        "Fifth.[5]\n\n## Later\n- Third.[3]\n- Fourth.[4]\n\nSecond.[2] First.[1] Sixth.[6]",
    );
    let expected = "Fifth.[5]\n\n## Later\n\n- Third.[3]\n- My item\n- Fourth.[4]\n\n> My quote.\n\nSecond.[2] First.[1] Mine. Sixth.[6]";
    assert_eq!(body(&page), expected);
}

#[test]
fn a_repeated_foreign_or_misplaced_placeholder_counts_once() {
    let text = edit(&written("One.[1]"), "\n\n[^", "\n\nMine.\n\n[^");
    let mut page = parse(&text);
    let shown = prompt(&page);
    let keep = &shown[shown.find("{{").unwrap()..];
    page.replace(
        page.all(),
        reply(&format!(
            "## {keep} Top\n\n- {keep}\n\nOne.[1] {keep} {{{{keep zzzzzz}}}}\n\n{keep}"
        ))
        .blocks,
    );
    assert_eq!(body(&page), "## Top\n\nOne.[1]\n\nMine.");
}

#[test]
fn a_persons_words_without_a_full_stop_do_not_swallow_the_next_claim() {
    let text = written("One.[1]").replacen("]\n", "] see my notes\n", 1);
    assert_eq!(
        persons(&parse(&rewritten(&text, "One.[1] KEEP Two.[2]").render())),
        ["see my notes"]
    );
}

#[test]
fn a_block_id_follows_its_text_unseen() {
    let text = written("One.[1]\n\nTwo.[2]").replacen("]\n", "] ^abc\n", 1);
    assert_eq!(prompt(&parse(&text)), "One.[1]\n\nTwo.[2]");
    assert_eq!(
        body(&rewritten(&text, "Second.[2]\n\nFirst.[1] More.[3]")),
        "Second.[2]\n\nFirst.[1] More.[3] ^abc"
    );
}

#[test]
fn what_the_person_deleted_stays_out() {
    let text = written("One.[1] Two.[2][+9]\n\n## Cost\nThree.[3] Both.[1][3][inference]");
    let page = parse(&text);
    let line = |start| {
        page.block_texts()
            .into_iter()
            .find(|block| block.starts_with(start))
            .unwrap()
    };
    let (first, last) = (line("One."), line("Three."));
    let text = text
        .replace(&first, first.split(" Two").next().unwrap())
        .replace(&last, last.split(" Both").next().unwrap())
        .replace("## Cost\n\n", "");
    let page = rewritten(
        &parse(&text).render(),
        "First.[1] Again.[2] Also.[9]\n\n## Cost\nThird.[3] So.[3][1][inference] New.[4]",
    );
    assert_eq!(body(&page), "First.[1]\n\nThird.[3] New.[4]");
}

#[test]
fn the_words_of_an_old_label_do_not_pass_as_an_uncited_sentence() {
    let page = rewritten(
        &written("**Safe to cross**\n\nIt is red.[1]"),
        "It is red.[1] Safe to cross",
    );
    assert_eq!(body(&page), "It is red.[1]");
}

#[test]
fn a_settled_dispute_and_an_edited_table_are_fixed() {
    let mut page = parse(&edit(&written(BRIDGE), "300 m", "301 m"));
    page.blocks
        .iter_mut()
        .find_map(Block::as_dispute_mut)
        .unwrap()
        .settle(Some(0));
    let text = body(&rewritten(&page.render(), "It crosses.[1]"));
    assert!(
        text.contains("| South | 357 m[53] |")
            && text.contains("[!resolved]")
            && text.contains("~~It cost 710.~~"),
        "{text}"
    );
}

#[test]
fn further_support_follows_a_reworded_claim_and_a_section_can_be_replaced_alone() {
    let mut page = parse(&written("One.[1]\n\n## A\nTwo.[2][+50]\n\n## B\nThree.[3]"));
    let replaced = page.replace(page.section(1), reply("## Better\nSecond.[2]").blocks);
    assert_eq!(
        body(&page),
        "One.[1]\n\n## Better\n\nSecond.[2]\n\n## B\n\nThree.[3]"
    );
    assert_eq!(
        (
            replaced.dropped.len(),
            &page.own_claims().nth(1).unwrap().support
        ),
        (1, &vec![cite(50).id])
    );
}

#[test]
fn replaying_onto_a_page_that_a_person_changed_keeps_both() {
    let text = written("One.[1] Two.[2]\n\n## Cost\nThree.[3]");
    let edited = rewritten(&text, "First.[1] Second.[2] New.[50]\n\n## Cost\nThree.[3]");
    for (old, new, expected) in [
        (
            "Three.",
            "Mine.",
            "First.[1] Second.[2] New.[50]\n\n## Cost\n\nMine.[3]",
        ),
        (
            "Two.",
            "Mine.",
            "First.[1] Mine.[2] New.[50]\n\n## Cost\n\nThree.[3]",
        ),
    ] {
        let mut current = parse(&edit(&text, old, new));
        current.replay(&parse(&text), &edited);
        assert_eq!(body(&current), expected);
    }
}
