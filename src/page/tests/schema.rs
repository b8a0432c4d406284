//! The schema as a person writes it.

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
