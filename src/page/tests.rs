//! Pages as text: what is read, what is written back, and whose each block is.

use catena_notes::hash::PassageId;

use crate::citation::{Citation, SourceLink};
use crate::content::{Content, Dispute, Sentence, Side};
use crate::page::Page;

fn cite(source: &str, quote: &str) -> Citation {
    let link = SourceLink {
        target: source.into(),
        anchor: None,
        label: source.into(),
    };
    Citation {
        source: source.into(),
        link,
        quote: quote.into(),
        id: PassageId::of(quote),
    }
}

/// A sentence for each `(text, sources)`, whose quote in each source is the source's name and the text.
fn sentences(parts: &[(&str, &[&str])]) -> Vec<Sentence> {
    let sentence = |(text, sources): &(&str, &[&str])| {
        Sentence::all(
            text,
            &sources
                .iter()
                .map(|source| cite(source, &format!("{source}: {text}")))
                .collect::<Vec<_>>(),
        )
    };
    parts.iter().flat_map(sentence).collect()
}

fn parse(text: &str) -> Page {
    Page::parse(text, &|target| target.into())
}

fn bridge() -> String {
    let mut page = Page::new("entity", "2026-03-09");
    page.set_description("A bridge: long.");
    page.append(
        "",
        &[],
        Content::Paragraph(sentences(&[
            ("It opened in 2020.", &["A"]),
            ("It is long.", &["A", "B"]),
        ])),
    );
    let side = |origin: &str, text| Side {
        origin: origin.into(),
        sentences: sentences(&[(text, &[origin])]),
    };
    let sides = vec![side("A", "It cost 657."), side("B", "It cost 710.")];
    page.append(
        "Cost",
        &[],
        Content::Dispute(Dispute {
            topic: "Total".into(),
            resolved: false,
            sides,
        }),
    );
    page.render()
}

fn contents(page: &Page) -> Vec<Content> {
    page.contents()
        .map(|(_, content)| content.clone())
        .collect()
}

#[test]
fn a_page_is_written_back_as_it_was_read() {
    for text in [bridge(), bridge().replace('\n', "\r\n")] {
        let page = parse(&text);
        assert_eq!(page.render(), text);
        assert_eq!(page.contents().count(), 3);
        assert!(!page.has_personal_touch());
    }
}

#[test]
fn a_persons_text_stays_byte_for_byte_wherever_it_stands() {
    let mine = [
        "Glued  to ours.  ",
        "```\n[^x]: [[A]]: “in a fence”\n\n```",
        "[^mine]: My footnote.",
        "``` unclosed",
        "# At the end",
    ];
    let text = bridge()
        .replace(
            "\n\n## Cost",
            &format!(
                "\n{}\n\n\n{}\n\n{}\n\n{}\n\n## Cost",
                mine[0], mine[1], mine[2], mine[3]
            ),
        )
        .replace("type: entity", "# mine\ntype: 'entity'\ntags: [a,  b]")
        + mine[4];
    let mut page = parse(&text);
    assert_eq!(page.contents().count(), 3);
    page.strip(&|_| true);
    let stripped = page.render();
    assert!(
        mine.iter()
            .chain(&["# mine\ntype: 'entity'\ntags: [a,  b]"])
            .all(|part| stripped.contains(part)),
        "{stripped}"
    );
    assert!(
        !stripped.contains("657") && !stripped.contains("A bridge"),
        "{stripped}"
    );
}

#[test]
fn an_edited_block_is_theirs_and_its_passages_stay_out() {
    let mut page = parse(
        &bridge()
            .replace("It is long.[", "It is very long.[")
            .replace("A bridge: long.", "Mine"),
    );
    assert_eq!(page.removed_passages().len(), 3);
    page.strip(&|citation| citation.source == "B");
    assert!(
        page.render().contains("It is very long.")
            && page.render().contains("description: \"Mine\"")
    );
    let corrected = page
        .corrected(&page.blocks[0], &|citation| citation.source == "B")
        .unwrap();
    assert!(
        corrected.starts_with("It opened in 2020.[^") && !corrected.contains("long"),
        "{corrected}"
    );
}

#[test]
fn a_removed_description_or_heading_is_not_brought_back() {
    let mut page = parse(
        &bridge()
            .replace("description: \"A bridge: long.\"\n", "")
            .replace("## Cost\n\n", ""),
    );
    page.set_description("Back again.");
    page.append(
        "Cost",
        &[],
        Content::Paragraph(sentences(&[("Tolls pay for it.", &["C"])])),
    );
    assert!(!page.render().contains("Back again") && !page.render().contains("## Cost"));
}

#[test]
fn a_formatter_changes_nothing_that_matters() {
    let formatted = crate::testing::format(&bridge());
    assert!(formatted.contains("[^1]") && !formatted.contains('“'));
    assert_eq!(contents(&parse(&formatted)), contents(&parse(&bridge())));
}

#[test]
fn a_sentence_with_a_lost_citation_goes_whole_and_leaves_its_other_quote() {
    let mut page = parse(&bridge());
    let stripped = page.strip(&|citation| citation.source == "B");
    let orphans: Vec<&str> = stripped
        .orphans
        .iter()
        .map(|citation| citation.quote.as_str())
        .collect();
    assert_eq!(orphans, ["A: It is long.", "A: It cost 657."]);
    assert_eq!(
        contents(&parse(&page.render())),
        [Content::Paragraph(sentences(&[(
            "It opened in 2020.",
            &["A"]
        )]))]
    );
    assert!(!page.render().contains("[[B"));
}

#[test]
fn what_was_superseded_stands_again_when_its_successor_goes() {
    let mut parts = sentences(&[("The toll is 40.", &["A"]), ("The toll is 50.", &["B"])]);
    parts[0].struck = true;
    let mut page = Page::default();
    page.append("", &[], Content::Paragraph(parts));
    let mut page = parse(&page.render());
    page.strip(&|citation| citation.source == "B");
    assert_eq!(
        contents(&page),
        [Content::Paragraph(sentences(&[(
            "The toll is 40.",
            &["A"]
        )]))]
    );
}

#[test]
fn replaying_onto_a_page_that_a_person_changed_keeps_both() {
    let base = parse(&bridge());
    let mut edited = base.clone();
    let lead = base.blocks[0].id;
    edited.set(
        lead,
        Some(Content::Paragraph(sentences(&[
            ("It opened in 2020.", &["A"]),
            ("It is red.", &["C"]),
        ]))),
    );
    let mut current = parse(&bridge().replace("It is long.[", "It is very long.["));
    current.replay(&base, &edited);
    let text = current.render();
    assert!(
        text.contains("It is very long.") && text.contains("\n\nIt is red.[^"),
        "{text}"
    );
    assert_eq!(text.matches("It opened in 2020.[").count(), 1);
}

#[test]
fn a_newer_format_an_open_merge_conflict_or_bare_carriage_returns_are_read_only() {
    assert!(parse(&bridge().replace('\n', "\r")).read_only.is_some());
    assert!(
        parse(&bridge().replace("catena 1", "catena 2"))
            .read_only
            .is_some()
    );
    assert!(
        parse(&bridge().replace("## Cost", "<<<<<<< a\n## Cost\n=======\n>>>>>>> b"))
            .read_only
            .is_some()
    );
}

#[test]
fn what_a_merge_interleaves_is_sorted_out() {
    let device = |text| {
        let mut page = Page::new("entity", "2026-03-09");
        page.append("", &[], Content::Paragraph(sentences(&[(text, &["A"])])));
        page.render()
    };
    let (ours, theirs) = (device("It is red."), device("It is long."));
    let merged = format!(
        "{}{}",
        ours.trim_end_matches("-->\n"),
        &theirs[theirs.find("updated:").unwrap()..]
    );
    let page = parse(&merged);
    assert_eq!(
        (page.contents().count(), page.has_personal_touch()),
        (2, false),
        "{merged}"
    );
    assert_eq!(page.render().matches("<!-- catena").count(), 1);
}

#[test]
fn a_remark_on_a_footnote_and_an_example_of_properties_are_a_persons() {
    let mine = [
        "” I call this “nonsense”",
        "%%\n---\ndescription: mine\nupdated: 2026-01-02\n---\n%%",
    ];
    let text = bridge()
        .replace("in 2020.”", &format!("in 2020.{}", mine[0]))
        .replace("## Cost", &format!("{}\n\n## Cost", mine[1]));
    let mut page = parse(&parse(&text).render());
    assert_eq!(page.footnotes[0].citation.quote, "A: It opened in 2020.");
    page.strip(&|_| true);
    assert!(
        mine.iter().all(|part| page.render().contains(part)),
        "{}",
        page.render()
    );
}

#[test]
fn a_types_sections_may_be_a_list() {
    let text = "## Page types\n### Place\nSomewhere.\nSections:\n\n- History\n* **Cost, in all**\n3. Use: who goes there\n\
        - Folder: places\n- Not a person.\n### Thing\n- Sections:\n  - Design\n\nMade by hand.\n- Small.";
    let schema = crate::schema::Schema::parse(
        text,
        crate::layout::Layout::standard("wiki".into(), "raw".into()),
    )
    .unwrap();
    let read = |at: usize| {
        (
            schema.types[at].sections.join("|"),
            schema.types[at].description.as_str(),
        )
    };
    assert_eq!(
        read(0),
        (
            "History|Cost, in all|Use".into(),
            "Somewhere. 3. Use: who goes there - Not a person."
        )
    );
    assert_eq!(read(1), ("Design".into(), "Made by hand. - Small."));
    assert_eq!(schema.types[0].folder, "places");
}
