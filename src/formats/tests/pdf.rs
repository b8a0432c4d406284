use super::labelled;
use super::pdf_page::page;
use super::{PdfPages, read_with};
use crate::Source;
use crate::pdf::{PdfPage, PdfText, document};

fn passages(pages: Vec<PdfPage>) -> Vec<String> {
    labelled(&Source::new(
        "a.pdf",
        document(
            PdfText {
                pages,
                ..PdfText::default()
            },
            b"",
        ),
    ))
}

#[test]
fn columns_are_read_in_turn_whatever_order_the_file_has() {
    let lines = [
        (
            "A heading that runs right across both of the columns on this page.",
            50,
            200,
        ),
        ("The bridge over the Tana river", 50, 240),
        ("and was opened in the autumn.", 300, 240),
        ("was built of steel and of con-", 50, 252),
        ("A cable-stayed span is a cable-", 300, 252),
        ("crete during four long winters", 50, 264),
        ("stayed span, as anybody knows.", 300, 264),
    ];
    let expected = [
        "[p. 1] A heading that runs right across both of the columns on this page.",
        "[p. 1] The bridge over the Tana river was built of steel and of concrete during four long winters and was opened in the autumn.",
        "[p. 1] A cable-stayed span is a cable-stayed span, as anybody knows.",
    ];
    assert_eq!(passages(vec![page(&lines)]), expected);
}

#[test]
fn running_headers_go_and_a_sentence_is_cited_where_it_starts() {
    let first = page(&[
        ("Audit report 11", 50, 40),
        ("Costs rose 4% in 2020. Tolls were", 50, 100),
        ("11", 300, 760),
    ]);
    let second = page(&[
        ("12 Audit report", 50, 40),
        ("never raised. Costs rose 9% in 2021.", 50, 100),
        ("Page 2 of 2", 300, 760),
    ]);
    let expected = [
        "[p. 1] Costs rose 4% in 2020.",
        "[p. 1] Tolls were never raised.",
        "[p. 2] Costs rose 9% in 2021.",
    ];
    assert_eq!(passages(vec![first, second]), expected);
}

#[test]
fn a_table_is_no_set_of_columns() {
    let cells = [
        ("Town", 50, 300),
        ("Year", 200, 300),
        ("Cost", 300, 300),
        ("Tana", 50, 312),
        ("2020", 200, 312),
        ("657", 305, 312),
        ("Alta", 50, 324),
        ("12", 310, 324),
    ];
    assert_eq!(
        passages(vec![page(&cells)]),
        [
            "[p. 1] Town: Tana; Year: 2020; Cost: 657",
            "[p. 1] Town: Alta; Cost: 12"
        ]
    );
}

#[test]
fn a_table_under_short_lines_keeps_its_column_of_notes() {
    let lines = [
        ("The prices of the year follow here.", 50, 260),
        ("They were taken in the month of May.", 50, 272),
        ("Item", 50, 300),
        ("Cost", 150, 300),
        ("Note", 300, 300),
        ("Steel", 50, 312),
        ("5", 150, 312),
        ("Bought before the price rose", 300, 312),
        ("Wood", 50, 324),
        ("7", 150, 324),
        ("Cut in the valley of the Tana", 300, 324),
    ];
    assert_eq!(
        passages(vec![page(&lines)]).pop().unwrap(),
        "[p. 1] Item: Wood; Cost: 7; Note: Cut in the valley of the Tana"
    );
}

#[test]
fn names_and_their_values_have_no_header() {
    let cells = [
        ("Name", 50, 300),
        ("Ada", 200, 300),
        ("Born", 50, 312),
        ("1961", 200, 312),
        ("Role", 50, 324),
        ("Chief", 200, 324),
    ];
    assert_eq!(
        passages(vec![page(&cells)]),
        [
            "[p. 1] Name; Ada",
            "[p. 1] Born; 1961",
            "[p. 1] Role; Chief"
        ]
    );
}

#[test]
fn pictures_beside_the_text_are_reported() {
    let notes = |lines: &[(&str, u16, u16)], objects: &str| {
        let pages = vec![
            page(&[("The bridge opened in the autumn.", 50, 300)]),
            page(lines),
        ];
        read_with(
            &PdfPages(pages),
            "a.pdf",
            format!("%PDF-1 {objects} %%EOF").as_bytes(),
        )
        .unwrap()
        .notes
    };
    let image = |number: u8, keys: &str| {
        format!("{number} 0 obj\n<</Subtype /Image {keys}>>\nstream\nendobj\n")
    };
    let photo = image(4, "/Width 800/Height 600/SMask 5 0 R") + &image(5, "/Width 800/Height 600");
    let (icon, prose) = (
        image(6, "/Width 16 /Height 16"),
        [("Figure 2 shows the tolls of each year.", 50, 300)],
    );
    assert_eq!(notes(&prose, &icon), [""; 0]);
    assert!(
        notes(&prose, &(photo.clone() + &icon))[0]
            .starts_with("Not read: 1 picture beside the text.")
    );
    assert_eq!(
        notes(&[], &photo),
        [""; 0],
        "a scanned page is reported when its transcription is looked for"
    );
}

#[test]
fn code_keeps_its_lines_and_indentation_unless_all_is_typewritten() {
    let read = |prose_font: u32| {
        let mut page = page(&[
            (
                "The function below gives the toll for a lorry or a car.",
                50,
                200,
            ),
            ("def toll(axles):", 60, 224),
            ("if axles > 2:", 84, 236),
            ("return 90", 108, 248),
            ("return 30", 84, 260),
            ("It is called once for each vehicle that crosses.", 50, 290),
        ]);
        for (at, item) in page.items.iter_mut().enumerate() {
            let font = if (1..5).contains(&at) { 1 } else { prose_font };
            if font == 1 {
                (item.3, item.6) = (6.0 * item.0.len() as f32, font);
            }
        }
        let pages = vec![page];
        let blocks = document(
            PdfText {
                pages,
                ..PdfText::default()
            },
            b"",
        )
        .blocks;
        blocks
            .into_iter()
            .filter(|block| block.kind == crate::BlockKind::Code)
            .map(|block| block.text)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        read(0),
        ["def toll(axles):\n    if axles > 2:\n        return 90\n    return 30"]
    );
    assert_eq!(read(1), [""; 0]);
}
