use crate::pdf::{PdfItem, PdfPage, PdfText};
use crate::{Passage, Services, Source, limits, read};
use async_trait::async_trait;
use catena_notes::error::{ErrorCode, Result};
use catena_notes::sentences;
use futures_executor::block_on;
mod chats;
mod data;
mod documents;
mod doubts;
mod meaning;
mod notation;
mod office;
mod omissions;
mod pages;
mod pdf;
mod pdf_page;
mod plain;
mod refusals;
mod speech;
mod structure;
mod zip_writer;

/// Stands in for PDF.js, and finds these pages in any file.
struct PdfPages(Vec<PdfPage>);

#[async_trait(?Send)]
impl Services for PdfPages {
    async fn pdf_text(&self, _bytes: &[u8], _max_pages: usize) -> Result<PdfText> {
        Ok(PdfText {
            pages: self.0.clone(),
            ..PdfText::default()
        })
    }

    async fn checkpoint(&self) -> Result<()> {
        Ok(())
    }
}

fn read_with(services: &dyn Services, path: &str, bytes: &[u8]) -> Result<Source> {
    let document =
        block_on(read(services, path, bytes)).map_err(|error| limits::named(path, error))?;
    Ok(Source::new(path, document))
}

fn source(path: &str, bytes: impl AsRef<[u8]>) -> Result<Source> {
    read_with(&PdfPages(Vec::new()), path, bytes.as_ref())
}

/// Each passage, after its label in brackets.
fn located(path: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    labelled(&source(path, bytes).unwrap())
}

fn labelled(source: &Source) -> Vec<String> {
    let line = |passage: &Passage| match &passage.place.label {
        Some(label) => format!("[{label}] {}", passage.text),
        None => passage.text.clone(),
    };
    source.passages.iter().map(line).collect()
}

fn texts(markdown: &str) -> Vec<String> {
    source("raw/A.md", markdown)
        .unwrap()
        .passages
        .into_iter()
        .map(|passage| passage.text)
        .collect()
}

#[test]
fn splits_sentences_but_not_abbreviations() {
    assert_eq!(
        texts(
            "Dr. J. Moe saw the U.S. Navy in St. Olav. Costs rose 3.5%.[4] Am 3. März kam sie. 桥很长。河很宽。"
        ),
        [
            "Dr. J. Moe saw the U.S. Navy in St. Olav.",
            "Costs rose 3.5%.[4]",
            "Am 3. März kam sie.",
            "桥很长。",
            "河很宽。"
        ]
    );
}

#[test]
fn a_sentence_that_points_back_stays_with_the_one_before() {
    assert_eq!(
        texts("Tana is a river. It is long. Alta is too."),
        ["Tana is a river. It is long.", "Alta is too."]
    );
}

#[test]
fn text_without_full_stops_is_capped_and_kept_whole() {
    let thai = "สะพานข้ามแม่น้ำ".repeat(200);
    let passages = texts(&thai);
    assert!(
        passages
            .iter()
            .all(|text| sentences::length(text) <= sentences::MAX_LENGTH)
    );
    assert_eq!(passages.concat(), thai);
}

#[test]
fn reads_what_a_reader_sees() {
    let note = "> [!note] Title\n> A **bold** [[Page|link]] and ==mark==.[^1] ^id\n\n%% Private.\n\nStill. %%\n\n\
        - One. Two.\n  - Three `a %% b`\n\n| Year | Cost |\n|-|-|\n| 2020 | 657 |\n\n![alt](x.png)\n\n\
        <div>Caf&eacute; <b>open</b><script>run()</script></div>\n\n<!-- hidden -->\n\nA Vec<T> here.\n\n[^1]: Foot.";
    let expected = [
        "Title",
        "A bold link and mark.",
        "One. Two.",
        "Three a %% b",
        "Year: 2020; Cost: 657",
        "Café open",
        "A Vec<T> here.",
        "Foot.",
    ];
    assert_eq!(texts(note), expected);
}

#[test]
fn a_repeated_heading_is_reached_through_its_parents() {
    let source = source("A.md", "# A: b\n## Cost\nOne.\n# C\n## Cost\nTwo.").unwrap();
    let anchors: Vec<_> = source
        .passages
        .iter()
        .map(|passage| passage.place.anchor.clone().unwrap())
        .collect();
    assert_eq!(anchors, ["Cost", "C#Cost"]);
    assert_eq!(source.title, "A: b");
}

#[test]
fn carries_over_the_web_clippers_properties() {
    let clip = "---\ntitle: \"A bridge\"\nsource: \"https://example.org/a\"\nauthor:\n  - \"[[Road agency]]\"\n\
        published: 2020-10-01T08:00:00\ncreated: 2026-01-01\n---\nText.";
    let meta = source("A.md", clip).unwrap().meta;
    let fields = [meta.title, meta.url, meta.author, meta.published].map(Option::unwrap);
    assert_eq!(
        fields,
        [
            "A bridge",
            "https://example.org/a",
            "Road agency",
            "2020-10-01"
        ]
    );

    let invalid = source(
        "A.md",
        "---\ntitle: Bridges: a history\ndate: 3 March 2021\n---\nText.",
    )
    .unwrap();
    assert_eq!(
        (
            invalid.title.as_str(),
            invalid.meta.published.unwrap().as_str()
        ),
        ("Bridges: a history", "2021-03-03")
    );
    let concept = source(
        "A.md",
        "---\ntype: Metric\ntitle: Tolls: daily\ntimestamp: 2026-01-05T10:00:00Z\n---\nText.",
    );
    assert_eq!(
        concept.unwrap().meta.published.as_deref(),
        Some("2026-01-05")
    );
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let clean = "---\ntitle: Café\n---\n# Café\n\nThe café's door is open\nall day. Come in.\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace('é', "e\u{301}").into_bytes(),
        clean
            .replace('\'', "’")
            .replace("open\n", "open ")
            .into_bytes(),
        clean.chars().map(|c| c as u8).collect(),
        utf16,
    ];
    for bytes in variants {
        assert_eq!(
            source("A.md", bytes).unwrap().hash,
            source("B.md", clean).unwrap().hash
        );
    }
}

#[test]
fn finds_only_whole_sentences() {
    let source = source(
        "A.txt",
        "Few say The bridge is safe. Tolls end soon. They were low.",
    )
    .unwrap();
    assert!(source.find("The bridge is safe.").is_none());
    assert_eq!(
        source.find("Tolls  end soon.").unwrap().text,
        "Tolls end soon. They were low."
    );
}

#[test]
fn refuses_what_is_no_source_by_name() {
    let code = |path, bytes: &[u8]| source(path, bytes).unwrap_err().code;
    assert_eq!(
        code("A.md", b"Text.\n\n<!-- catena 1\n-->\n"),
        ErrorCode::NotASource
    );
    assert_eq!(code("A.exe", b"MZ"), ErrorCode::Unreadable);
}

#[test]
fn a_comment_that_is_never_closed_stays_private() {
    let open = source("A.md", "Tolls rose 5%% or so.\n\nPublic.").unwrap();
    assert_eq!((open.passages.len(), open.notes.len()), (2, 0));
    let hidden = source("A.md", "Public.\n\n%% Private.\n\nStill private.").unwrap();
    assert_eq!(labelled(&hidden), ["Public."]);
    assert!(hidden.notes[0].contains("never closed"));
}
