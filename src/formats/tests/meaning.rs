//! What a person sees is read with its meaning, or named in a note.

use super::documents::{run, word};
use super::office::{files, relations};
use super::pages::{PROSE, after_prose};
use super::pdf_page::page;
use super::zip_writer::zip;
use super::{located, source, texts};
use crate::pdf::{PdfItem, PdfPage, PdfText, document};
use crate::{Doubt, Picture};

fn notes(path: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    source(path, bytes).unwrap().notes
}

#[test]
fn a_speakers_name_starts_a_turn_on_any_line() {
    let forms = [
        ("a.txt", "ADA VENN: ", "BO LI:  "),
        ("a.txt", "[10:02] Ada: ", "[10:03] bo li: "),
        ("a.txt", "3/9/26, 1:02 PM - Ada: ", "3/9/26, 1:03 PM - Bo: "),
        ("a.txt", "Ada Venn 0:08\n", "Bo Li 0:09\n"),
        ("a.md", "**Ada:** ", "**Bo (guest)**: "),
    ];
    for (path, ada, bo) in forms {
        let talk = format!("{ada}we should\n{bo}Not at all.\nRoads matter.\n").repeat(3);
        let read = source(path, talk).unwrap();
        assert!(read.passages[0].text.ends_with("we should"), "{ada}");
        assert_eq!(read.passages[2].text, "Roads matter.");
        let initial = |at| read.speaker(at).unwrap()[..1].to_uppercase();
        assert_eq!([0, 1, 2, 3].map(initial), ["A", "B", "B", "A"], "{ada}");
    }
    let wrapped = "She wrote to the\nMinister: the road is shut.";
    assert_eq!(located("a.txt", wrapped).len(), 1);
}

#[test]
fn each_voice_of_a_cue_keeps_its_name_in_every_passage() {
    let cue = |text: &str| located("a.vtt", format!("00:01.000 --> 00:02.000\n{text}"));
    assert_eq!(
        cue("<v Ada>We close it.</v> <v Bo>No.</v>"),
        ["[0:01] Ada: We close it.", "[0:01] Bo: No."]
    );
    let long = cue(&format!("<v Ada>{}", "and then we wait ".repeat(60)));
    assert!(long.len() > 1 && long.iter().all(|text| text.contains("Ada: ")));
}

#[test]
fn a_class_can_raise_or_strike_text() {
    let css = ".a,span.b{color:red;vertical-align:super} @media print{.c{vertical-align:sub}} .d{text-decoration:line-through}";
    let line = "<p>It holds 10<span class='b'>6</span> at 1<span class='c'>2</span>, not <span class='d'>40</span> degrees.</p>";
    let expected = ["It holds 10^6 at 12, not ~~40~~ degrees."];
    assert_eq!(
        after_prose(&format!("<style>{css}</style>{line}")),
        expected
    );
    let book = files(&[
        ("META-INF/container.xml", "<rootfile full-path='p.opf'/>"),
        ("p.opf", "<item id='a' href='a.xhtml'/><itemref idref='a'/>"),
        ("a.xhtml", &format!("<link href='s.css'/>{line}")),
        ("s.css", css),
    ]);
    assert_eq!(located("a.epub", book), expected);
}

#[test]
fn a_page_keeps_what_it_shows_without_words() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "<form><p><input type=checkbox> Has asbestos.<p>Uses: <select multiple><option selected>Mill<option>Inn<option selected>Shop</select></form>",
            &["☐ Has asbestos.", "Uses: Mill, Shop"],
        ),
        (
            "<p><span role=checkbox aria-checked=false></span> The lease is signed.",
            &["☐ The lease is signed."],
        ),
        (
            "<table><tr><th>Plan<th>Boats<tr><td>Free<td><i class='fa fa-times' aria-hidden=true></i><tr><td>Paid<td><svg aria-label=Included></svg></table>",
            &["Plan: Free; Boats: ✗", "Plan: Paid; Boats: Included"],
        ),
        (
            "<dl><dt>Depth<dd>6 m<dt>Width:<dd>9 m</dl>",
            &["Depth: 6 m", "Width: 9 m"],
        ),
        (
            "<ol type=a start=2><li>Pay rent.<li><p>Keep it clean.</ol>",
            &["(b) Pay rent.", "(c) Keep it clean."],
        ),
        (
            "<p>He called it <q>safe</q> then.",
            &["He called it “safe” then."],
        ),
        (
            "<p>Seats are <span style='display:block'>12</span>345 now.",
            &["Seats are 12, 345 now."],
        ),
    ];
    for (html, expected) in cases {
        assert_eq!(after_prose(html), expected, "{html}");
    }
    let countdown = source("a.html", "<ol reversed><li>Alta<li>Tana</ol>").unwrap();
    let numbers = countdown.passages.iter().map(|one| one.item?.number);
    assert_eq!(Vec::from_iter(numbers), [Some(2), Some(1)]);
}

#[test]
fn what_is_embedded_or_set_aside_is_named() {
    let page = format!(
        "<article>{PROSE}<iframe src=x></iframe><aside>The weir is closed until the end of May.</aside>{PROSE}</article>"
    );
    let note = notes("a.html", page).concat();
    assert!(
        note.contains("outside its article") && note.contains("1 embedded part"),
        "{note}"
    );
    assert_eq!(
        notes(
            "a.md",
            "---\ntitle: A\ntags: [b]\nrating: 5\nstatus:\n---\nSee ![[Minutes]] and ![[Plan.pdf]]."
        ),
        [
            "Not read: its properties (rating).",
            "Not read: 2 embedded files. Add each as a source of its own."
        ]
    );
    let with_footer = |text: &str| {
        let file = files(&[
            (
                "word/document.xml",
                &format!("<w:body><w:p>{}</w:p></w:body>", run("", "Rent.")),
            ),
            (
                "word/_rels/document.xml.rels",
                &relations(&[("f", "footer", "f.xml")]),
            ),
            ("word/f.xml", &run("", text)),
        ]);
        notes("a.docx", file)
    };
    assert_eq!(
        with_footer("Draft, not yet approved"),
        ["Not read: the headers and footers of its pages."]
    );
    assert!(with_footer("Page 1 of 3").is_empty());
}

#[test]
fn a_heading_that_is_the_place_of_nothing_is_quoted() {
    let long =
        "The county will pay for the weir, but only if the trust agrees to keep the towpath open";
    let note = format!(
        "# Weir\n## Closed on Mondays\n## Notes\n## {long}\nSo it said.\n## Fees rose again"
    );
    assert_eq!(
        texts(&note),
        ["Closed on Mondays", long, "So it said.", "Fees rose again"]
    );
    assert_eq!(
        after_prose(
            "<h2>Closed on Mondays</h2><h2>Fees</h2><p>Fees rose in the spring.</p><h2>More from this site</h2><nav>Home</nav>"
        ),
        [
            "[Closed on Mondays] Closed on Mondays",
            "[Fees] Fees rose in the spring."
        ]
    );
    let heading = format!(
        "<w:p><w:pPr><w:outlineLvl w:val='0'/></w:pPr>{}</w:p>",
        run("", "Closed")
    );
    assert_eq!(word(&heading), ["[Closed] Closed"]);
}

#[test]
fn figures_keep_their_rows_and_their_years() {
    assert_eq!(
        located(
            "a.txt",
            "Tolls by year\nYear    Cost\n2020    657\n2021\t700\nThey end in\n2030. Or later."
        ),
        [
            "Tolls by year",
            "Year; Cost",
            "2020; 657",
            "2021; 700",
            "They end in 2030.",
            "Or later."
        ]
    );
    assert_eq!(
        texts("1990. Built\n2019. Rebuilt"),
        ["1990: Built", "2019: Rebuilt"]
    );
    assert_eq!(
        after_prose(
            "<table><tr><th><th colspan=2>Toll<tr><td><td>Car<td>Bus<tr><td>Tana<td>5<td>9</table>"
        ),
        ["Tana; Toll Car: 5; Toll Bus: 9"]
    );
    let cell = |inner: &str| format!("<w:tc>{inner}</w:tc>");
    let text = |words: &str| cell(&format!("<w:p>{}</w:p>", run("", words)));
    let row = |cells: [String; 2]| format!("<w:tr>{}</w:tr>", cells.concat());
    let inner = row([text("Car"), text("5")]) + &row([text("Bus"), text("9")]);
    let outer = row([text("Tolls:"), cell(&format!("<w:tbl>{inner}</w:tbl>"))]);
    assert_eq!(
        word(&format!("<w:tbl>{outer}</w:tbl>")),
        ["Tolls: (Car; 5) (Bus; 9)"]
    );
}

#[test]
fn a_part_of_a_cell_can_be_raised_or_struck() {
    let strings = "<sst><si><t>106</t></si><si><r><t>10</t></r><r><rPr><vertAlign val='superscript'/></rPr><t>6</t></r></si></sst>";
    let sheet = "<worksheet><sheetData><row r='1'><c r='A1' t='s'><v>0</v></c><c r='B1' t='s'><v>1</v></c><c r='C1' t='inlineStr'>\
        <is><r><rPr><strike/></rPr><t>40</t></r><r><t xml:space='preserve'> 30</t></r></is></c></row></sheetData></worksheet>";
    let parts = relations(&[
        ("a", "worksheet", "worksheets/1.xml"),
        ("s", "sharedStrings", "sharedStrings.xml"),
    ]);
    let workbook = files(&[
        (
            "_rels/.rels",
            &relations(&[("w", "officeDocument", "xl/workbook.xml")]),
        ),
        (
            "xl/workbook.xml",
            "<workbook><sheets><sheet name='A' r:id='a'/></sheets></workbook>",
        ),
        ("xl/_rels/workbook.xml.rels", &parts),
        ("xl/worksheets/1.xml", sheet),
        ("xl/sharedStrings.xml", strings),
    ]);
    assert_eq!(
        located("a.xlsx", workbook),
        ["[A, row 1] 106; 10^6; ~~40~~ 30"]
    );
    let folded = "<office:spreadsheet><table:table><table:table-row table:visibility='collapse'/></table:table></office:spreadsheet>";
    assert!(notes("a.ods", files(&[("content.xml", folded)]))[0].contains("hidden rows"));
    let content = "<style:style style:name='T'><p style:text-position='super 58%'/></style:style><office:spreadsheet>\
        <table:table table:name='A'><table:table-row><table:table-cell><text:p>10<text:span text:style-name='T'>6</text:span>\
        </text:p></table:table-cell></table:table-row></table:table></office:spreadsheet>";
    assert_eq!(
        located("a.ods", files(&[("content.xml", content)])),
        ["[A, row 1] 10^6"]
    );
}

#[test]
fn word_and_slides_keep_their_other_marks() {
    let moved = run("", "It holds 10") + &run("<w:position w:val='7'/>", "6");
    assert_eq!(word(&format!("<w:p>{moved}</w:p>")), ["It holds 10^6"]);
    let shapes = "<p:sld><p:spTree><p:sp><p:txBody>\
        <a:p><a:pPr><a:buFont typeface='Wingdings'/><a:buChar char='û'/></a:pPr><a:r><a:t>Signed</a:t></a:r></a:p>\
        <a:p><a:pPr><a:buAutoNum type='alphaLcParenR'/></a:pPr><a:r><a:rPr><a:sym typeface='Symbol'/></a:rPr><a:t>5 \u{f06d}g</a:t></a:r></a:p>\
        </p:txBody></p:sp></p:spTree></p:sld>";
    let slides = files(&[
        (
            "ppt/presentation.xml",
            "<p:presentation><p:sldId r:id='a'/></p:presentation>",
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            &relations(&[("a", "slide", "1.xml")]),
        ),
        ("ppt/1.xml", shapes),
    ]);
    assert_eq!(
        located("a.pptx", slides),
        ["[slide 1] ✗ Signed", "[slide 1] (a) 5 μg"]
    );
}

#[test]
fn a_message_is_read_in_the_form_that_keeps_its_marks() {
    let mail = "From: Ada\nContent-Type: multipart/alternative; boundary=b\n\n--b\nContent-Type: text/plain\n\nThe fee is 40 30.\n\
        --b\nContent-Type: text/html\n\n<p>The fee is <strike>40</strike> 30.\n--b--\n";
    assert_eq!(located("a.eml", mail), ["The fee is ~~40~~ 30."]);
    let mailbox = ["Sent", "Pósthólf", "Pósthólf", "Rusl"]
        .map(|label| format!("From - \nFrom: Ada\nX-Gmail-Labels: {label}\n\nText.\n\n"))
        .concat();
    let question = source("a.zip", zip(&[("a.mbox", mailbox.as_bytes())])).unwrap();
    assert!(question.passages.is_empty() && question.notes[0].contains("Pósthólf, Rusl"));
}

#[test]
fn sideways_text_and_drawn_boxes_await_a_look() {
    let doubt = |change: &dyn Fn(&mut PdfPage)| {
        let mut pages = vec![page(&[(
            "The mill contains asbestos in its roof.",
            70,
            300,
        )])];
        change(&mut pages[0]);
        let read = document(
            PdfText {
                pages,
                ..PdfText::default()
            },
            b"",
        );
        let doubt = read.pictures.first().and_then(Picture::page);
        (
            read.blocks[0].text.starts_with("� The"),
            doubt.map(|(_, doubt)| doubt),
        )
    };
    let turned = |text: &str| PdfItem(text.into(), 300.0, 200.0, 20.0, 10.0, -90.0, 0);
    assert_eq!(
        doubt(&|page| page.items.push(turned("DRAFT"))),
        (false, None)
    );
    let bars = (1..6_u8).map(|bar| {
        (
            40.0 * f32::from(bar),
            400.0,
            40.0 * f32::from(bar) + 20.0,
            500.0,
        )
    });
    assert_eq!(
        doubt(&|page| page.shapes.extend(bars.clone())),
        (false, Some(Doubt::Figure))
    );
    assert_eq!(
        doubt(&|page| page.is_vertical = true),
        (false, Some(Doubt::Turned))
    );
    let headers = ["Car", "Bus", "Van"].map(turned);
    assert_eq!(
        doubt(&|page| page.items.extend(headers.clone())),
        (false, Some(Doubt::Turned))
    );
    assert_eq!(
        doubt(&|page| page.shapes.push((55.0, 292.0, 64.0, 301.0))),
        (true, Some(Doubt::Glyphs))
    );
    assert_eq!(
        doubt(&|page| page.shapes.push((55.0, 392.0, 64.0, 401.0))),
        (false, None)
    );
}

#[test]
fn a_table_keeps_rows_that_are_alike_and_one_reading_of_its_thousands() {
    let same = located(
        "a.csv",
        format!("1,2,3\n{}", "weir,lock,race,pond\n".repeat(3)),
    );
    assert_eq!(same.iter().filter(|row| row.contains("weir")).count(), 3);
    let row = |at: u32| {
        format!(
            "Weir {at},{}.25,\"{},{:03}\"\n",
            5 + at,
            1 + at / 100,
            at % 100
        )
    };
    let works = format!(
        "name,length,cost\n900,1.5,900\n{}",
        (0..230).map(row).collect::<String>()
    );
    let range = "[profile] Column \"cost\" holds 231 numbers from 900 to 3,029.";
    assert!(located("a.csv", works).contains(&range.into()));
}
