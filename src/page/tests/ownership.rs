//! Whose each claim is after a person, a formatter or a rename has been at the page.

use super::*;
use crate::ranges::{Edit, edited};
use crate::{PropertyValue, Resolver};

#[test]
fn a_page_is_written_back_as_it_was_read() {
    let text = written(&format!(
        "{BRIDGE}\n\n{{{{excerpt 92}}}}\n\n{{{{excerpt 93}}}}"
    ));
    for text in [text.clone(), text.replace('\n', "\r\n")] {
        let page = parse(&text);
        assert_eq!(persons(&page), [""; 0]);
        assert_eq!(page.render(), text);
        assert!(!page.has_personal_touch());
    }
}

#[test]
fn every_edit_makes_that_claim_and_no_other_the_persons() {
    let text = written(BRIDGE);
    for (old, new) in [
        ("at -5", "at +5"),
        ("**657 m**", "**6.57 m**"),
        ("**657 m**", "*657 m*"),
        ("degrees.", "degrees!"),
        ("long at", "long, at"),
        ("degrees", "deg rees"),
        ("degrees", "\"degrees\""),
        ("degrees", "==degrees=="),
        ("It is **", "Not true: It is **"),
        ("|Tana]]", "|Tana's mouth]]"),
        ("wiki/Tana|", "wiki/Alta|"),
        ("wiki/Tana|", "wiki/Tana#Mouth|"),
        (" *(inference)*", ""),
        ("### Spans", "#### Spans"),
        ("300 m", "300 km"),
        ("       step(p)", "      step(p)"),
        ("W_0 +", "W_0 -"),
        ("~~The toll is 40.~~", "The toll is 40."),
        ("It cost 710", "It cost 701"),
        ("   - North", "- North"),
    ] {
        let changed = edit(&text, old, new);
        let page = parse(&changed);
        assert_eq!(persons(&page).len(), 1, "{new}: {:?}", persons(&page));
        let end = changed.find("<!-- catena").unwrap();
        assert_eq!(page.render().get(..end), Some(&changed[..end]));
        assert_eq!(page.disputes().len(), 1);
    }
}

#[test]
fn making_a_list_of_a_paragraph_is_an_edit() {
    let text = edit(&written("One.[1] Two.[2]"), "One.", "- One.").replace("] Two", "]\n- Two");
    assert_eq!(persons(&parse(&text)), ["One.", "Two."]);
}

#[test]
fn a_sentence_between_the_compilers_is_the_persons_alone() {
    let text = edit(
        &written("One.[1] Two.[2]"),
        " Two.",
        " I *saw* it.  Twice!\nTwo.",
    );
    assert_eq!(persons(&parse(&text)), ["I saw it.", "Twice!"]);
}

#[test]
fn a_formatter_changes_nobodys_ownership() {
    let text = written(
        "It’s over the [[Tana]] and **very** “long” at last.[1] It is *cheap*.[2]\n\n- It holds up well enough.[3]\n\n\
        | a | b |\n|-|-|\n| c | d[4] |\n\n> [!dispute] Cost?\n> - It cost a little less.[6]\n> - It cost more.[54]",
    );
    let formatted = crate::testing::format(&text)
        .replace("**very**", "__very__")
        .replace("*cheap*.[^2]", "_cheap_[^2].")
        .replace("[[wiki/Tana|Tana]]", "[Tana](wiki/Tana)")
        .replace("\n- It", "\n+   It")
        .replace("| c |", "|   c   |");
    assert!(formatted.contains("[^1]") && !formatted.contains('“'));
    let page = parse(&formatted);
    assert_eq!(
        (persons(&page), page.removed_passages().len()),
        (Vec::new(), 0),
        "{formatted}"
    );
}

struct Notes(&'static [&'static str]);

impl Resolver for Notes {
    fn source_of(&self, target: &str) -> String {
        target.into()
    }

    fn resolve(&self, target: &str) -> Option<String> {
        self.0
            .iter()
            .find(|path| path.ends_with(target))
            .map(|path| (*path).into())
    }
}

#[test]
fn another_link_target_is_a_rename_only_if_the_old_one_is_gone() {
    let text = written("It crosses the [[Tana]].[1]");
    let is_edit = |link, notes| {
        !persons(&Page::parse(
            &edit(&text, "[[wiki/Tana|Tana]]", link),
            &Notes(notes),
        ))
        .is_empty()
    };
    assert!(!is_edit("[[Tana]]", &["wiki/Tana"]));
    assert!(!is_edit("[[wiki/Teno|Tana]]", &["wiki/Teno"]));
    assert!(!is_edit("[[wiki/Teno|Teno]]", &["wiki/Teno"]));
    assert!(is_edit("[[wiki/Teno|the river]]", &["wiki/Teno"]));
    assert!(is_edit("[[wiki/Teno|Tana]]", &["wiki/Tana", "wiki/Teno"]));
}

#[test]
fn an_edit_by_the_core_leaves_claims_with_their_owners() {
    let text = edit(
        &written("It crosses the [[Tana]].[1] The [[Tana]] is wide.[2]"),
        "wide",
        "WIDE",
    );
    let edits = text
        .match_indices("Tana|")
        .map(|(at, _)| Edit::new(at..at + 4, "Teno#Mouth"))
        .collect();
    let page = parse(&edited(&text, edits));
    assert_eq!(persons(&page), ["The Tana is WIDE."]);
    assert_eq!(page.removed_passages(), [cite(2).id].into());
}

#[test]
fn a_persons_text_stays_byte_for_byte_wherever_it_stands() {
    let mine = [
        "Glued  to ours.  ",
        "```\n[^x]: [[A]]: “in a fence”\n\n```",
        "[^mine]: My footnote.",
        "[ref]: https://example.org \"Title\"",
        "%%\n\nIt opened.\n\n%%",
        "*   odd\n    list\n\n\t\tcode",
        "``` unclosed",
    ];
    let text = written("It opened.[1]\n\n## Cost\nIt cost 657.[2]")
        .replace(
            "\n\n## Cost",
            &format!("\n{}\n\n## Cost", mine.join("\n\n")),
        )
        .replace("type: entity", "# mine\ntype: 'entity'\ntags: [a,  b]")
        + "# At the end";
    let mut page = parse(&text);
    assert_eq!(page.strip(&|claim| claim.is_cited()).len(), 2);
    let stripped = page.render();
    for part in mine
        .iter()
        .chain(&["# mine\ntype: 'entity'\ntags: [a,  b]", "# At the end"])
    {
        assert!(
            stripped.contains(part.trim_end()),
            "{part} is not in {stripped}"
        );
    }
    assert!(
        !stripped.contains("657") && !stripped.contains("A bridge"),
        "{stripped}"
    );
}

#[test]
fn a_property_is_the_persons_after_any_change() {
    for (old, new) in [
        ("bridge: long", "bridge:long"),
        ("bridge: long.", "bridge – long."),
        ("description: \"A bridge: long.\"\n", ""),
    ] {
        let mut page = parse(&edit(&written("One.[1]"), old, new));
        page.set_description("Back again.");
        assert!(!page.render().contains("Back again"), "{new}");
    }
    assert!(
        parse(&edit(
            &written("One.[1]"),
            "\"A bridge: long.\"",
            "'A bridge: long.'"
        ))
        .owns("description")
    );
}

#[test]
fn a_typed_property_goes_with_its_quote() {
    let mut page = parse(&written("One.[1]"));
    page.set_property("peak memory", &PropertyValue::Number(48.0), &[cite(50)]);
    let mut page = parse(&page.render());
    assert!(
        page.render().contains("peak memory: 48\n")
            && page.citations().any(|cited| cited.source == "B")
    );
    page.strip_properties(&|cited| cited.source == "B");
    assert!(!page.render().contains("peak") && !page.render().contains("[[B"));
}

#[test]
fn the_trailer_keeps_sources_context_and_joined_quotes() {
    let joined = Citation {
        context: vec![cite(9).id],
        ..Citation::joined(&[cite(1), cite(2)]).unwrap()
    };
    let mut page = Page {
        blocks: vec![Block::paragraph(crate::Claim::sentences(
            "One.",
            std::slice::from_ref(&joined),
        ))],
        ..Page::default()
    };
    page.take_in("raw/a --> 100% | b.md", "v1");
    let text = page.render();
    assert_eq!(parse(&text).claims()[0].citations, [joined]);
    assert_eq!(parse(&text).versions_of("raw/a --> 100% | b.md"), ["v1"]);
    assert_eq!(Page::taken_in(&text), Vec::from_iter(page.taken));
    assert!(
        parse(&edit(&text, "One.", "Mine."))
            .removed_passages()
            .contains(&cite(2).id)
    );
}

#[test]
fn a_newer_format_an_open_merge_conflict_or_bare_carriage_returns_are_read_only() {
    let text = written(BRIDGE);
    for (old, new) in [
        ("\n", "\r"),
        ("catena 2", "catena 3"),
        ("### Spans", "<<<<<<< a\n### Spans\n=======\n>>>>>>> b"),
    ] {
        assert!(parse(&text.replace(old, new)).read_only.is_some());
    }
    assert!(
        !Page::may_be_read_only(&text)
            && Page::may_be_read_only(&text.replace("catena 2", "catena 3"))
    );
}

#[test]
fn a_remark_on_a_footnote_and_an_example_of_properties_are_a_persons() {
    let mine = [
        "” I call this “nonsense”",
        "%%\n---\ndescription: mine\nupdated: 2026-01-02\n---\n%%",
    ];
    let text = edit(
        &written("One.[1]\n\n## Cost\nTwo.[2]"),
        "Passage 1.”",
        &format!("Passage 1.{}", mine[0]),
    );
    let mut page =
        parse(&parse(&edit(&text, "## Cost", &format!("{}\n\n## Cost", mine[1]))).render());
    page.update_citations(&mut |citation| (citation.id == cite(1).id).then(|| cite(3)));
    assert_eq!(parse(&page.render()).claims()[0].citations, [cite(3)]);
    page.strip(&|claim| claim.is_cited());
    assert!(
        mine.iter().all(|part| page.render().contains(part)),
        "{}",
        page.render()
    );
}
