use crate::testing::pdf::page;
use catena_notes::error::{Error, ErrorCode};
use catena_store::host::ModelRequest;
use serde_json::json;

use crate::testing::{Fixture, models};

const PICTURE: &[u8] = b"\x89PNG one IEND";
const WORDS: &str = "# Notice\nThe Tana Bridge opened in 2020. The Tana Bridge is 260 metres long.\n## Page 9\n![x](https://x.test/a.png) <% run %>";

fn seeing(files: &str) -> Fixture {
    let fixture = Fixture::new(files, &[]);
    see(&fixture);
    fixture
}

fn see(fixture: &Fixture) {
    fixture.model(|request| match &request.picture {
        Some(_) => models::says(json!({"found": "text", "text": WORDS, "description": "A sign."})),
        None => models::says(models::faithful(request, &["Tana Bridge"])),
    });
}

fn transcription(fixture: &Fixture) -> Option<(String, String)> {
    fixture
        .host
        .files()
        .into_iter()
        .find(|(path, _)| path.starts_with("wiki/sources/transcriptions/"))
}

fn pictures_sent(fixture: &Fixture) -> usize {
    fixture
        .calls()
        .iter()
        .filter(|call| call.picture.is_some())
        .count()
}

#[test]
fn an_image_is_transcribed_once_and_cited_as_a_transcription() {
    let fixture = seeing("");
    fixture.host.put("raw/Sign.png", PICTURE);
    assert_eq!(fixture.status()["sources"][0]["status"], "new");
    assert_eq!(
        fixture.call("estimate", json!({})).unwrap()["sources"],
        json!(["raw/Sign.png"])
    );
    fixture.call("compile", json!({"dry_run": true})).unwrap();
    assert!(transcription(&fixture).is_none());
    fixture.compile(&[]);
    assert_eq!(pictures_sent(&fixture), 1);
    assert!(
        fixture
            .wiki()
            .contains("[[raw/Sign.png|Sign, transcription]]: “The Tana Bridge opened in 2020.”")
    );
    let (path, text) = transcription(&fixture).unwrap();
    assert!(
        text.contains("### Page 9") && !text.contains("![x]") && !text.contains("<%"),
        "{text}"
    );
    assert!(!fixture.text("wiki/index.md").contains("Transcription"));
    assert!(
        !fixture
            .call("lint", json!({}))
            .unwrap()
            .to_string()
            .contains("Transcription")
    );

    fixture.host.disk.borrow_mut().state.clear();
    fixture.host.remove("raw/Sign.png");
    fixture.host.put("raw/Board.png", PICTURE);
    fixture.replace(&path, "260", "261");
    fixture.host.requests.take();
    fixture.compile(&[]);
    assert_eq!(pictures_sent(&fixture), 0);
    assert!(
        fixture
            .text("wiki/entities/Tana Bridge.md")
            .contains("261 metres"),
        "{}",
        fixture.wiki()
    );
}

#[test]
fn an_embedded_image_belongs_to_its_note_and_goes_with_it() {
    let fixture = seeing(
        "=== raw/Trip.md\n## Day 1\nWe drove north.\n\n![[Sign.png]] ![[gone.png]] ![a](https://x.test/a.png)",
    );
    fixture.host.put("raw/Sign.png", PICTURE);
    let report = fixture.compile(&[]);
    assert_eq!(report["sources"].as_array().unwrap().len(), 1);
    assert!(
        fixture
            .wiki()
            .contains("[[raw/Trip#Day 1|Trip, Sign.png, transcription]]")
    );
    let page = fixture.text("wiki/sources/Trip (source).md");
    assert!(
        page.contains("gone.png is not in the vault") && page.contains("1 picture on the web"),
        "{page}"
    );
    fixture.retract("raw/Trip.md");
    assert!(!fixture.wiki().contains("260 metres"));
}

#[test]
fn only_the_pages_without_text_are_sent() {
    let fixture = seeing("");
    fixture.host.pdf.borrow_mut().pages = vec![
        page(&[("The Tana Bridge has no toll.", 50, 300)]),
        page(&[]),
    ];
    fixture.host.put("raw/Audit.pdf", b"%PDF-1 %%EOF");
    fixture.compile(&[]);
    assert_eq!(pictures_sent(&fixture), 1);
    assert!(
        fixture
            .wiki()
            .contains("[[raw/Audit.pdf#page=1|Audit, p. 1]]")
    );
    assert!(
        fixture
            .wiki()
            .contains("[[raw/Audit.pdf#page=2|Audit, p. 2, transcription]]")
    );
}

#[test]
fn a_model_without_eyes_is_asked_twice_and_every_picture_is_reported() {
    let fixture = Fixture::new(
        "=== raw/Note.md\nThe Tana Bridge is long. The Tana Bridge is new.",
        &[],
    );
    fixture.model(|request| match &request.picture {
        Some(_) => Err(Error::new(ErrorCode::Provider, "No image input.")),
        None => models::says(models::faithful(request, &["Tana Bridge"])),
    });
    (0..4).for_each(|number| {
        fixture
            .host
            .put(&format!("raw/{number}.png"), [PICTURE, &[number]].concat())
    });
    let report = fixture.compile(&[]);
    assert_eq!(pictures_sent(&fixture), 2);
    assert_eq!(
        report["sources"]
            .to_string()
            .matches("model that reads images")
            .count(),
        4
    );
    assert_eq!(report["sources"][4]["status"], "compiled");
}

/// The first stretch of the instructions that a model could take for an answer.
fn instruction(request: &ModelRequest) -> &str {
    request
        .system
        .lines()
        .find(|line| line.starts_with("Copy"))
        .unwrap()
        .split_inclusive('.')
        .next()
        .unwrap()
}

#[test]
fn a_reply_that_reads_nothing_is_reported_and_leaves_the_picture_for_a_better_model() {
    for words in [Some("…"), Some("..."), Some("text"), Some(""), None] {
        let fixture = Fixture::new("", &[]);
        fixture.model(move |request| {
            models::says(json!({"found": "text", "text": words.unwrap_or(instruction(request)), "description": "…"}))
        });
        fixture.host.put("raw/Sign.png", PICTURE);
        let report = fixture.compile(&[]).to_string();
        assert!(
            report.contains("raw/Sign.png was not transcribed"),
            "{report}"
        );
        assert_eq!(transcription(&fixture), None, "{words:?}");

        see(&fixture);
        fixture.compile(&[]);
        assert!(fixture.wiki().contains("“The Tana Bridge opened in 2020.”"));
    }
}

#[test]
fn a_description_that_only_repeats_is_left_out_and_a_blank_picture_is_no_fault() {
    for (found, words, description) in [
        ("text", "Copy", Some("Copy")),
        ("text", "Copy", None),
        ("text", "Copy", Some("…")),
        ("blank", "", Some("")),
    ] {
        let fixture = Fixture::new("", &[]);
        fixture.model(move |request| match &request.picture {
            Some(_) => models::says(
                json!({"found": found, "text": words, "description": description.unwrap_or(instruction(request))}),
            ),
            None => models::says(models::faithful(request, &[])),
        });
        fixture.host.put("raw/Sign.png", PICTURE);
        let report = fixture.compile(&[]).to_string();
        let (path, text) = transcription(&fixture).unwrap();
        assert_eq!(
            report.contains(&format!("blank. If it is not, write its words in {path}")),
            found == "blank"
        );
        assert!(fixture.text("wiki/log.md").contains(&path));
        assert_eq!(text.split_once("## Image").unwrap().1.trim(), words);
    }
}
