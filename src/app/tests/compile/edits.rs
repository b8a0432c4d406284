//! Every edit is kept, whatever a writer does with the page afterwards.

use super::*;

const WRITTEN: &str = "The Bridge opened in 2020.«opened» The Bridge cost 657 million.«657» The Bridge spans the River.«spans»";
const FROST: &str =
    "The Bridge is safe at -5 degrees for loads > 40 tonnes, for 3-4 hours from 1:30.";

/// A page of one paragraph, and a second source that is still to be compiled.
fn written() -> Fixture {
    let vault = two_sources();
    vault.replace(
        "raw/A.md",
        "The River holds salmon.",
        &format!("The River holds salmon. {FROST}"),
    );
    vault.host.put("wiki/entities/River.md", "My page.");
    vault.host.put("Stream.md", "Mine.");
    vault.model(writing(format!("{WRITTEN} {FROST}«safe»")));
    vault.compile(&["raw/A.md"]);
    vault
}

/// Compiles the second source with a writer that leaves out every placeholder, and says all else afresh.
fn rewrite(vault: &Fixture) {
    vault.model(|request| match request.task.as_str() {
        "write" => {
            let passages = scripted_model::passages(&request.input).into_iter();
            let about = passages.filter(|(_, text)| text.starts_with("The Bridge"));
            let text: String = about
                .map(|(number, text)| format!("{text}[{number}] "))
                .collect();
            says(reply_with(request, "Bridge", &format!("## Facts\n{text}")))
        }
        _ => says(faithful(request, &["Bridge"])),
    });
    vault.compile(&["raw/B.md"]);
    assert!(
        vault.text(BRIDGE).contains("painted red"),
        "{}",
        vault.text(BRIDGE)
    );
}

fn edit_body(vault: &Fixture, old: &str, new: &str) {
    let text = vault.text(BRIDGE);
    let (front, body) = text.split_at(text.find("\n---\n").unwrap());
    assert!(body.contains(old), "{old} is not in {text}");
    vault
        .host
        .put(BRIDGE, format!("{front}{}", body.replacen(old, new, 1)));
}

#[test]
fn an_edited_sign_link_or_format_outlives_a_rewrite_once() {
    for (old, new) in [
        ("at -5", "at +5"),
        ("> 40", "< 40"),
        ("3-4 hours", "3/4 hours"),
        ("from 1:30", "from 13:0"),
        ("657 million", "6.57 million"),
        ("is safe", "is \"safe\" (!)"),
        ("is safe", "is *safe*"),
        ("[[wiki/entities/River|River]]", "[[Stream|River]]"),
        ("|River]]", "|River's mouth, not the River]]"),
        (" The Bridge is safe", "\n- The Bridge is safe"),
    ] {
        let vault = written();
        edit_body(&vault, old, new);
        rewrite(&vault);
        let text = prose(&vault, BRIDGE);
        assert!(text.contains(new), "{new} is not in {text}");
        for words in ["opened in", " million", "spans the", "tonnes"] {
            assert_eq!(text.matches(words).count(), 1, "{new}: {text}");
        }
    }
}

#[test]
fn renaming_a_linked_page_is_no_edit() {
    let vault = written();
    vault.host.put("wiki/entities/Tana.md", "My page.");
    vault.host.remove(RIVER);
    edit_body(&vault, "River|River]]", "Tana|Tana]]");
    vault.retract("raw/A.md");
    assert_eq!(vault.host.get(BRIDGE), None);
}

#[test]
fn a_deleted_sentence_stays_off_every_other_page() {
    let vault = written();
    let text = vault.text(BRIDGE);
    let start = text.find(" The Bridge is safe").unwrap();
    vault.replace(BRIDGE, text[start..].lines().next().unwrap(), "");
    vault.host.put(
        "raw/B.md",
        "Heavy loads are weighed. Heavy loads pay a toll. The Bridge is painted red.",
    );
    vault.model(|request| says(faithful(request, &["Bridge", "loads"])));
    vault.compile(&[]);
    assert!(
        vault.wiki().contains("pay a toll") && !vault.wiki().contains("tonnes"),
        "{}",
        vault.wiki()
    );
}

#[test]
fn links_follow_a_renamed_heading_and_one_from_outside_keeps_its_name() {
    let vault = two_sources();
    let page = |first: &str, second: &str| {
        format!(
            "The Bridge opened in 2020.«opened»\n\n## {first}\nThe Bridge cost 657 million.«657»\n\n## {second}\nThe Bridge spans the River.«spans»"
        )
    };
    vault.model(writing(page("Cost", "Place")));
    vault.compile(&["raw/A.md"]);
    vault
        .host
        .put("wiki/Notes.md", "See [[Bridge#Cost|the bill]].");
    vault.host.put("Diary.md", "See [[Bridge#Place]].");
    vault.model(writing(
        page("Money", "Setting") + " The Bridge is painted red.«painted»",
    ));
    vault.compile(&["raw/B.md"]);
    assert_eq!(
        vault.text("wiki/Notes.md"),
        "See [[wiki/entities/Bridge#Money|the bill]]."
    );
    assert_eq!(vault.text("Diary.md"), "See [[Bridge#Place]].");
    assert!(vault.text(BRIDGE).contains("## Money\n") && vault.text(BRIDGE).contains("## Place\n"));
}

#[test]
fn no_link_is_put_inside_code_or_a_longer_name() {
    let vault = two_sources();
    let said = "The Bridge has a `River` flag, a River-FA mode and a Q-River mode.";
    vault.host.put(
        "raw/A.md",
        format!("{said} The Bridge is long. The Bridge is old."),
    );
    vault.host.put(RIVER, "My page.");
    vault.model(writing(format!(
        "{said}«flag» The Bridge is long.«long» The Bridge is old.«old.»"
    )));
    vault.compile(&["raw/A.md"]);
    assert!(
        prose(&vault, BRIDGE).starts_with(said),
        "{}",
        vault.text(BRIDGE)
    );
}

#[test]
fn an_edited_index_entry_is_kept_and_an_outdated_one_is_not() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.replace("wiki/index.md", "opened in 2020.", "opened in 2020!");
    vault.compile(&[]);
    vault.replace(
        BRIDGE,
        "description: The Bridge opened in 2020.",
        "description: Mine",
    );
    vault.retract("raw/B.md");
    let index = vault.text("wiki/index.md");
    assert!(
        index.ends_with("|Bridge]]: The Bridge opened in 2020!\n")
            && index.contains("|Bridge]]: Mine\n"),
        "{index}"
    );
    assert_eq!(index.matches("|Bridge]]").count(), 2, "{index}");
}

#[test]
fn a_corrected_property_of_a_sources_page_outlives_a_change_of_the_source() {
    let (vault, page) = (compiled(), "wiki/sources/A (source).md");
    vault.replace(page, "published: 2020-10-01", "published: 2020-01-10");
    vault.replace("raw/A.md", "salmon", "trout");
    vault.replace("raw/A.md", "published:", "author: Ada\npublished:");
    vault.compile(&[]);
    assert!(
        vault.text(page).contains("published: 2020-01-10\n")
            && vault.text(page).contains("author: Ada\n")
    );
}
