//! Word's numbers and forms, slides, and spreadsheets.

use super::documents::{run, word};
use super::zip_writer::zip;
use super::{located, source};
use crate::Verbatim;

pub fn files(parts: &[(&str, &str)]) -> Vec<u8> {
    zip(&parts
        .iter()
        .map(|(name, text)| (*name, text.as_bytes()))
        .collect::<Vec<_>>())
}

/// Each is its id, its kind and its target.
pub fn relations(all: &[(&str, &str, &str)]) -> String {
    let one = |(id, kind, target): &(&str, &str, &str)| {
        format!(
            "<Relationship Id='{id}' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}' Target='{target}'/>"
        )
    };
    format!(
        "<Relationships>{}</Relationships>",
        all.iter().map(one).collect::<String>()
    )
}

#[test]
fn words_automatic_numbers_are_counted() {
    let level = |at: u8, format: &str, text: &str| {
        format!(
            "<w:lvl w:ilvl='{at}'><w:start w:val='1'/><w:numFmt w:val='{format}'/><w:lvlText w:val='{text}'/></w:lvl>"
        )
    };
    let numbering = format!(
        "<w:abstractNum w:abstractNumId='0'>{}{}{}{}</w:abstractNum><w:num w:numId='1'><w:abstractNumId w:val='0'/></w:num>\
        <w:num w:numId='2'><w:abstractNumId w:val='0'/><w:lvlOverride w:ilvl='0'><w:startOverride w:val='7'/></w:lvlOverride></w:num>",
        level(0, "decimal", "%1."),
        level(1, "decimal", "%1.%2"),
        level(2, "lowerRoman", "(%3)"),
        level(3, "bullet", "o"),
    );
    let items = [(1, 0), (1, 1), (1, 1), (1, 2), (1, 2), (1, 3), (1, 0), (1, 1), (2, 0)].map(|(list, level)| {
        format!("<w:p><w:pPr><w:numPr><w:ilvl w:val='{level}'/><w:numId w:val='{list}'/></w:numPr></w:pPr>{}</w:p>", run("", "Rent"))
    });
    let body = format!("<w:body>{}</w:body>", items.concat());
    let read = source(
        "a.docx",
        files(&[
            ("word/document.xml", &body),
            ("word/numbering.xml", &numbering),
        ]),
    )
    .unwrap();
    let labels: Vec<&str> = read
        .passages
        .iter()
        .map(|passage| passage.text.trim_end_matches("Rent").trim())
        .collect();
    assert_eq!(
        labels,
        ["1.", "1.1", "1.2", "(i)", "(ii)", "", "2.", "2.1", "7."]
    );
    assert_eq!(read.parents(4), [0, 2]);
}

#[test]
fn a_word_form_keeps_its_answers() {
    let field =
        |data: &str| format!("<w:r><w:fldChar><w:ffData>{data}</w:ffData></w:fldChar></w:r>");
    let lines = [
        field("<w:checkBox><w:default w:val='1'/><w:checked w:val='0'/></w:checkBox>")
            + &run("", "Asbestos."),
        field("<w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox>") + &run("", "Alarm."),
        format!(
            "<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val='1'/></w14:checkbox></w:sdtPr>{}</w:sdt>{}",
            run("", "☒"),
            run("", "Roof.")
        ),
        run("", "Risk: ")
            + &field(
                "<w:ddList><w:result w:val='1'/><w:listEntry w:val='Low'/><w:listEntry w:val='Severe'/></w:ddList>",
            ),
    ];
    let body = lines.map(|line| format!("<w:p>{line}</w:p>")).concat();
    assert_eq!(
        word(&body),
        ["☐ Asbestos.", "☑ Alarm.", "☑ Roof.", "Risk: Severe"]
    );
}

#[test]
fn a_word_file_is_read_under_any_prefix_and_refused_if_cut_off() {
    let body = "<x:document xmlns:x='http://schemas.openxmlformats.org/wordprocessingml/2006/main'><x:body><x:p><x:r>\
        <x:t>Tolls &amp; fees &#8364;4</x:t></x:r></x:p></x:body></x:document>";
    assert_eq!(
        located("a.docx", files(&[("word/document.xml", body)])),
        ["Tolls & fees €4"]
    );
    let cut = source(
        "a.docx",
        files(&[("word/document.xml", &body[..body.len() - 22])]),
    )
    .unwrap_err();
    assert!(cut.message.contains("damaged or cut off"));
}

#[test]
fn a_word_files_other_parts_are_read_or_named() {
    let body = format!(
        "<w:body><w:p><m:oMathPara><m:oMath><m:rad><m:deg/><m:e><m:t>2</m:t></m:e></m:rad></m:oMath></m:oMathPara></w:p>\
        <w:p>{}<w:r><c:chart r:id='c'/><w:object/></w:r></w:p><w:altChunk r:id='h'/></w:body>",
        run("", "See below."),
    );
    let chart = "<c:ser><c:tx><c:v>Share</c:v></c:tx><c:cat><c:pt idx='0'><c:v>Tana</c:v></c:pt></c:cat>\
        <c:val><c:formatCode>0%</c:formatCode><c:pt idx='0'><c:v>0.15</c:v></c:pt></c:val></c:ser>";
    let file = files(&[
        ("word/document.xml", &body),
        (
            "word/_rels/document.xml.rels",
            &relations(&[("c", "chart", "chart.xml"), ("h", "aFChunk", "part.html")]),
        ),
        ("word/chart.xml", chart),
        ("word/part.html", "<p>Pasted."),
        (
            "word/comments.xml",
            "<w:comment><w:t>Private.</w:t></w:comment>",
        ),
    ]);
    assert_eq!(
        located("a.docx", &file),
        ["√2", "See below.", "Tana; Share: 15%", "Pasted."]
    );
    let read = source("a.docx", file).unwrap();
    assert_eq!(
        read.excerpts[0].content,
        Verbatim::Math {
            tex: "\\sqrt{2}".into()
        }
    );
    assert_eq!(
        read.notes,
        [
            "Not read: 1 comment in the margin.",
            "Not read: 1 embedded object. Save each as a file of its own."
        ]
    );
}

#[test]
fn slides_are_read_in_their_order_with_their_notes() {
    let shape = |role: &str, paragraphs: &str| {
        format!("<p:sp><p:ph type='{role}'/><p:txBody>{paragraphs}</p:txBody></p:sp>")
    };
    let text = |words: &str| format!("<a:p><a:r><a:t>{words}</a:t></a:r></a:p>");
    let slide = |shown: u8, shapes: &str| {
        format!("<p:sld show='{shown}'><p:spTree>{shapes}</p:spTree></p:sld>")
    };
    let points = text("Tolls")
        + "<a:p><a:pPr lvl='1'/><a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline='30000'/><a:t>6</a:t></a:r>\
        <a:r><a:rPr strike='sngStrike'/><a:t> a day</a:t></a:r></a:p>";
    let first = slide(
        1,
        &(shape("body", &points) + &shape("title", &text("Income")) + &shape("sldNum", &text("1"))),
    );
    let file = files(&[
        (
            "ppt/presentation.xml",
            "<p:presentation><p:sldId r:id='b'/><p:sldId r:id='a'/></p:presentation>",
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            &relations(&[("a", "slide", "1.xml"), ("b", "slide", "2.xml")]),
        ),
        (
            "ppt/1.xml",
            &slide(0, &shape("body", &text("Dropped idea"))),
        ),
        ("ppt/2.xml", &first),
        (
            "ppt/_rels/2.xml.rels",
            &relations(&[("n", "notesSlide", "n.xml")]),
        ),
        ("ppt/n.xml", &shape("body", &text("Say it slowly."))),
    ]);
    let expected = [
        "[slide 1] Income",
        "[slide 1] Tolls",
        "[slide 1] 10^6 ~~a day~~",
        "[slide 1, notes] Say it slowly.",
    ];
    assert_eq!(located("a.pptx", &file), expected);
    let read = source("a.pptx", file).unwrap();
    assert_eq!((read.title.as_str(), read.parents(2)), ("Income", vec![1]));
    assert_eq!(read.notes, ["Not read: 1 hidden slide (2)."]);
}

#[test]
fn a_workbooks_values_read_as_their_cells_show_them() {
    // A cell is its style, then `'` before text or `=` before a formula.
    let rows = [
        "0'Tolls",
        "",
        "1'Town|1'Share|1'Opened|1'Cost",
        "0'Tana|20.15|343831|41234.5",
        "0'Alta|00.30000000000000004||0=A1",
        "",
        "1'Name|1'Role",
        "0'Ada|5'Chief",
    ];
    let mut sheet = String::new();
    for (number, row) in (1..).zip(rows) {
        sheet += &format!("<row r='{number}'>");
        for (column, cell) in ('A'..)
            .zip(row.split('|'))
            .filter(|(_, cell)| !cell.is_empty())
        {
            let (kind, content) = match cell[1..].split_at(1) {
                ("'", text) => ("inlineStr", format!("<is><t>{text}</t></is>")),
                ("=", formula) => ("n", format!("<f>{formula}</f>")),
                _ => ("n", format!("<v>{}</v>", &cell[1..])),
            };
            sheet += &format!(
                "<c r='{column}{number}' s='{}' t='{kind}'>{content}</c>",
                &cell[..1]
            );
        }
        sheet += "</row>";
    }
    let formats = [(0, 0), (0, 1), (9, 0), (14, 0), (164, 0), (0, 2)]
        .map(|(format, font)| format!("<xf numFmtId='{format}' fontId='{font}'></xf>"));
    let styles = format!(
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='\"€\"#,##0.00'/></numFmts><fonts><font></font>\
        <font><b/></font><font><strike/></font></fonts><cellXfs>{}</cellXfs></styleSheet>",
        formats.concat()
    );
    let file = files(&[
        (
            "_rels/.rels",
            &relations(&[("w", "officeDocument", "xl/workbook.xml")]),
        ),
        (
            "xl/workbook.xml",
            "<workbook><sheets><sheet name='Roads' r:id='a'/><sheet name='Pay' state='hidden' r:id='a'/></sheets></workbook>",
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &relations(&[
                ("a", "worksheet", "worksheets/1.xml"),
                ("s", "styles", "styles.xml"),
            ]),
        ),
        (
            "xl/worksheets/1.xml",
            &format!("<worksheet><sheetData>{sheet}</sheetData></worksheet>"),
        ),
        ("xl/styles.xml", &styles),
    ]);
    let expected = [
        "[Roads, row 1] Tolls",
        "[Roads, row 4] Town: Tana; Share: 15%; Opened: 2020-01-01; Cost: €1,234.50",
        "[Roads, row 5] Town: Alta; Share: 0.3",
        "[Roads, row 8] Name: Ada; Role: ~~Chief~~",
    ];
    assert_eq!(located("a.xlsx", &file), expected);
    let notes = source("a.xlsx", file).unwrap().notes;
    assert!(
        notes[0] == "Not read: 1 hidden sheet (Pay)."
            && notes[1].contains("1 formula without a saved result"),
        "{notes:?}"
    );
}

#[test]
fn an_opendocument_sheet_reads_alike() {
    let cell = |more: &str, text: &str| {
        format!("<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>")
    };
    let number = "office:value-type='percentage' office:value='0.15'";
    let rows = [
        cell("", "Town") + &cell("", "Share") + &cell("", "Goal"),
        cell("table:number-rows-spanned='2'", "Tana")
            + &cell(
                &format!("{number} table:number-columns-repeated='2'"),
                "15%",
            ),
        "<table:covered-table-cell/>".to_owned()
            + &cell(number, "9%")
            + "<table:table-cell table:number-columns-repeated='16000'/>",
    ];
    let content = format!(
        "<office:spreadsheet><table:table table:name='Roads'>{}<table:table-row table:number-rows-repeated='1000000'/></table:table></office:spreadsheet>",
        rows.map(|row| format!("<table:table-row>{row}</table:table-row>"))
            .concat()
    );
    assert_eq!(
        located("a.ods", files(&[("content.xml", &content)])),
        [
            "[Roads, row 2] Town: Tana; Share: 15%; Goal: 15%",
            "[Roads, row 3] Town: Tana; Share: 9%"
        ]
    );
}
