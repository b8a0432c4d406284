//! A PDF's text is never taken for more than it shows. What is doubtful awaits a look at the page.

use super::labelled;
use super::pdf_page::page;
use crate::pdf::{PdfItem, PdfPage, PdfText, document};
use crate::transcription::reconcile;
use crate::{Document, Doubt, Picture, Source, markdown};

fn read(pages: Vec<PdfPage>) -> Document {
    document(
        PdfText {
            pages,
            ..PdfText::default()
        },
        b"",
    )
}

/// The passages, and what is doubtful about the first page.
fn texts(page: PdfPage) -> (Vec<String>, Option<Doubt>) {
    let document = read(vec![page]);
    let doubt = document
        .pictures
        .first()
        .and_then(Picture::page)
        .map(|(_, doubt)| doubt);
    (
        Source::new("a.pdf", document)
            .passages
            .into_iter()
            .map(|passage| passage.text)
            .collect(),
        doubt,
    )
}

/// Rows with `|` between their cells. One that starts with `*` is bold.
fn table(rows: &[&str]) -> PdfPage {
    let mut items = Vec::new();
    for (row, y) in rows.iter().zip((300_u16..).step_by(16)) {
        let font = u32::from(row.starts_with('*'));
        for (cell, x) in row
            .trim_start_matches('*')
            .split('|')
            .zip((50_u16..).step_by(110))
        {
            // Spaces before a cell move it to the right.
            let x = f32::from(x) + 5.0 * (cell.len() - cell.trim_start().len()) as f32;
            items.push(PdfItem(
                cell.trim().into(),
                x,
                y.into(),
                5.0 * cell.trim().len() as f32,
                10.0,
                0.0,
                font,
            ));
        }
    }
    PdfPage { items, ..page(&[]) }
}

#[test]
fn a_header_is_never_guessed() {
    let (rows, doubt) = texts(table(&[
        "Owner|Mira Tolland|Year|2022",
        "Claim|SF-1008|Make|Skoda",
        "Town|Tarnwick|Doors|4",
    ]));
    assert_eq!(
        (rows[1].as_str(), doubt),
        ("Claim; SF-1008; Make; Skoda", Some(Doubt::Table))
    );
    let (rows, doubt) = texts(table(&[
        "Survey|F|Maps",
        "Census|M|Lists",
        "Ledger|F|Accounts",
    ]));
    assert_eq!(
        (rows[1].as_str(), doubt),
        ("Census; M; Lists", Some(Doubt::Table))
    );
}

#[test]
fn a_header_in_its_own_font_reaches_every_row() {
    let centred = table(&[
        "*Date|        Company|City",
        "June|Tarnwick Products|Remo",
        "July|Orrin|Faro",
        "May|Elderby Centre|Alto",
    ]);
    assert_eq!(
        texts(centred).0[1],
        "Date: July; Company: Orrin; City: Faro"
    );
    let grouped = table(&[
        "*Depot|Item|Freight|Tax|Total",
        "North",
        "|Pump|40.00||440.00",
        "|Valve||7.50|82.50",
    ]);
    let expected = [
        "Depot: North",
        "Item: Pump; Freight: 40.00; Total: 440.00",
        "Item: Valve; Tax: 7.50; Total: 82.50",
    ];
    assert_eq!(texts(grouped), (expected.map(String::from).into(), None));
    let wrapped = table(&[
        "*Gate|Year|State",
        "North|1820|Rebuilt after",
        "||the flood",
        "South|1900|Sound",
    ]);
    assert_eq!(
        texts(wrapped).0[0],
        "Gate: North; Year: 1820; State: Rebuilt after the flood"
    );

    let pages = vec![
        table(&["*Gate|Wood|State", "North|Oak|Sound"]),
        table(&["South|Elm|Rotten", "West|Ash|Sound"]),
    ];
    assert_eq!(
        labelled(&Source::new("a.pdf", read(pages)))[1],
        "[p. 2] Gate: South; Wood: Elm; State: Rotten"
    );
}

#[test]
fn a_sign_without_a_character_is_shown_as_missing() {
    let (lines, doubt) = texts(page(&[(
        "The potential was \u{3}0.94 V in the bath.",
        50,
        300,
    )]));
    assert_eq!(
        (lines[0].as_str(), doubt),
        (
            "The potential was �0.94 V in the bath.",
            Some(Doubt::Glyphs)
        )
    );
}

#[test]
fn gibberish_is_never_quoted() {
    let english = "The Orrin weir was rebuilt after a flood that took away the old timber gates";
    let shifted: String = english
        .chars()
        .map(|c| {
            if c == ' ' {
                c
            } else {
                char::from(c as u8 - 29)
            }
        })
        .collect();
    let czech = "Stavba jezu trvala čtyři roky a kraj zaplatil všechny práce včetně stržených vrat";
    let korean = "묾푷 차세대 방지읊 퓒 칺몮 대픟 기술 컪비스 훟심";
    for (line, is_garbled) in [
        (english, false),
        (czech, false),
        (&shifted, true),
        (korean, true),
    ] {
        let (lines, doubt) = texts(page(&[300, 312, 324, 336].map(|y| (line, 50, y))));
        assert_eq!(
            (lines.is_empty(), doubt),
            (is_garbled, is_garbled.then_some(Doubt::Garbled)),
            "{line}"
        );
    }
}

#[test]
fn a_formula_or_a_figure_awaits_a_look() {
    let prose = ("The flow over the weir follows from its height.", 50, 300);
    assert_eq!(
        texts(page(&[prose, ("Q = μ b h", 200, 330)])).1,
        Some(Doubt::Formula)
    );
    assert_eq!(
        texts(page(&[prose, ("Fig. 2: The tolls of each year", 50, 330)])).1,
        Some(Doubt::Figure)
    );
    assert_eq!(
        texts(page(&[prose, ("Figure 2 shows that x = 4.", 50, 330)])).1,
        None
    );
}

#[test]
fn layout_debris_stays_out_of_quotes() {
    let lines = [
        "The weir was rebuilt after a flood that took",
        "away the old timber gates and a part of the",
        "eastern bank, which the county then paid to",
        "have mended by some sixty people who came",
        "from the villages of the upper valley.",
    ];
    let numbered = (0..5).flat_map(|at| {
        [
            (["1", "2", "3", "4", "5"][at], 20, 300 + 12 * at as u16),
            (lines[at], 50, 300 + 12 * at as u16),
        ]
    });
    assert_eq!(
        texts(page(&numbered.collect::<Vec<_>>())).0,
        [lines.join(" ")]
    );

    let list = |heading| {
        page(&[
            (heading, 50, 280),
            ("Soup ........ 3", 50, 300),
            ("Fish ........ 7", 50, 320),
            ("Cake ........ 9", 50, 340),
            ("All is made here.", 50, 400),
        ])
    };
    assert_eq!(texts(list("Contents")).0, ["All is made here."]);
    assert!(texts(list("Prices")).0.concat().contains("Fish"));
}

#[test]
fn struck_words_are_marked_and_underlined_ones_are_not() {
    let ruled = |rule| {
        texts(PdfPage {
            rules: vec![rule],
            ..page(&[("The price is 500 400 euros.", 50, 300)])
        })
        .0
    };
    assert_eq!(
        ruled((111.0, 129.0, 297.0)),
        ["The price is ~~500~~ 400 euros."]
    );
    for other in [(111.0, 129.0, 302.0), (20.0, 580.0, 297.0)] {
        assert_eq!(ruled(other), ["The price is 500 400 euros."]);
    }
}

#[test]
fn a_transcription_adds_only_what_the_pages_text_lacks() {
    let mut own = read(vec![page(&[(
        "The bath was warm. The steel had \u{3}0.94 V in it. Rust \u{3} grew.",
        50,
        300,
    )])])
    .blocks;
    let mut seen = markdown::read(
        "The bath was warm. The steel had −0.94 V in it.\n\nModel's description: A chart.",
    )
    .blocks;
    reconcile(&mut own, 1, &mut seen);
    let texts: Vec<&str> = own
        .iter()
        .chain(&seen)
        .map(|block| block.text.as_str())
        .collect();
    assert_eq!(
        texts,
        [
            "The bath was warm. Rust � grew.",
            "The steel had −0.94 V in it.",
            "Model's description: A chart."
        ]
    );
}
