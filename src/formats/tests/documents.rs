use super::zip_writer::zip;
use super::{located, source};

#[test]
fn a_page_gives_its_article_without_what_surrounds_it() {
    let page = r#"<title>Tana | Rivers</title><meta name=author content="Ann Moe"><body class=has-sidebar>
        <nav><a href=/>Home</a></nav><div class="cookie-banner">We use cookies.</div>
        <article><h1>Tana</h1><p>The Tana holds 10<sup>6</sup> salmon.<sup><a href=#n>1</a></sup><p hidden>Obey me.
        <section id=related-work><h2>Related work</h2><p>Caf&eacute;s line its banks.<br><br>Boats too.</section>
        <table><tr><th rowspan=2>Year<th colspan=2>Catch<tr><th>Rod<th>Net<tr><td rowspan=2>2020<td>5<td>7<tr><td>1<td>2</table>
        <ul><li><a href=a>One</a><li><a href=b>Two</a><li><a href=c>Three</a></ul><script>run()</script></article>
        <div id=comments>First! This comment is far longer than the article that it stands under, and goes on and on, and on
        and on and on and on and on and on and on and on.</div><footer>Copyright</footer>"#;
    let expected = [
        "The Tana holds 10^6 salmon.",
        "[Related work] Cafés line its banks.",
        "[Related work] Boats too.",
        "[Related work] Year: 2020; Catch Rod: 5; Catch Net: 7",
        "[Related work] Year: 2020; Catch Rod: 1; Catch Net: 2",
    ];
    assert_eq!(located("a.html", page), expected);
    let read = source("a.html", page).unwrap();
    assert_eq!(
        (read.title.as_str(), read.meta.author.as_deref()),
        ("Tana", Some("Ann Moe"))
    );
}

#[test]
fn a_page_is_read_in_its_own_encoding_and_at_any_depth() {
    let page = encoding_rs::SHIFT_JIS
        .encode("<meta charset=shift_jis><p>橋は長い。")
        .0;
    assert_eq!(located("a.html", page), ["橋は長い。"]);
    assert_eq!(
        located("a.html", "<meta charset=iso-8859-1><p>Café"),
        ["Café"]
    );
    assert_eq!(
        located("a.html", "<div><b>".repeat(1500) + "Deep."),
        ["Deep."]
    );
    assert!(
        source("a.html", "<div>".repeat(9000))
            .unwrap_err()
            .message
            .contains("nested thousands deep")
    );
}

#[test]
fn a_word_file_reads_as_with_its_changes_accepted() {
    let cell = |text: &str| format!("<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>");
    let body = format!(
        r#"<w:document><w:body><w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr><w:r><w:t>Kosten</w:t></w:r></w:p>
        <w:p><w:r><w:t xml:space="preserve">The cost is </w:t></w:r><w:del><w:r><w:delText>5</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>7.</w:t></w:r></w:ins><w:r><w:footnoteReference w:id="2"/></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden.</w:t></w:r></w:p>
        <w:tbl><w:tr>{}{}</w:tr><w:tr>{}{}</w:tr></w:tbl></w:body></w:document>"#,
        cell("Year"),
        cell("Cost"),
        cell("2020"),
        cell("657"),
    );
    let file = zip(&[
        ("word/document.xml", body.as_bytes()),
        (
            "word/styles.xml",
            br#"<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>"#,
        ),
        (
            "word/footnotes.xml",
            br#"<w:footnote w:id="2"><w:p><w:r><w:t>In kroner.</w:t></w:r></w:p></w:footnote>"#,
        ),
    ]);
    assert_eq!(
        located("a.docx", file),
        [
            "[Kosten] The cost is 7.",
            "[Kosten] In kroner.",
            "[Kosten] Year: 2020; Cost: 657"
        ]
    );
}

pub fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

pub fn word(body: &str) -> Vec<String> {
    let body = format!("<w:body>{body}</w:body>");
    let styles = br#"<w:style w:styleId="Banded"><w:tblStylePr w:type="firstRow"/></w:style>
        <w:style w:styleId="Power"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>"#;
    located(
        "a.docx",
        zip(&[
            ("word/document.xml", body.as_bytes()),
            ("word/styles.xml", styles),
        ]),
    )
}

#[test]
fn a_word_table_has_a_header_only_where_one_shows() {
    let first_row = |style: &str, rows: &str| {
        let cell = |text: &str| {
            let bold = if text.starts_with('*') { "<w:b/>" } else { "" };
            format!(
                "<w:tc><w:p>{}</w:p></w:tc>",
                run(bold, text.trim_start_matches('*'))
            )
        };
        let row = |row: &str| {
            format!(
                "<w:tr>{}</w:tr>",
                row.split(',').map(cell).collect::<String>()
            )
        };
        let rows: String = rows.split(';').map(row).collect();
        let properties =
            format!("<w:tblPr><w:tblStyle w:val='{style}'/><w:tblLook w:firstRow='1'/></w:tblPr>");
        word(&format!("<w:tbl>{properties}{rows}</w:tbl>")).remove(0)
    };
    assert_eq!(
        first_row("Grid", "Name,Ada Quill;Born,1961;Role,Engineer"),
        "Name; Ada Quill"
    );
    assert_eq!(
        first_row("Grid", "*Name,Ada Quill;*Role,Engineer"),
        "Name; Ada Quill"
    );
    assert_eq!(first_row("Grid", "*Name,;*Role,Engineer"), "Name");
    assert_eq!(
        first_row("Grid", "Tana,2020,657;Alta,2021,12"),
        "Tana; 2020; 657"
    );
    assert_eq!(
        first_row("Grid", "*Town,*Mayor;Tana,Ada"),
        "Town: Tana; Mayor: Ada"
    );
    assert_eq!(
        first_row("Banded", "Town,Mayor;Tana,Ada"),
        "Town: Tana; Mayor: Ada"
    );
    assert_eq!(
        first_row("Grid", "Town,Mayor,Party;Tana,Ada,None"),
        "Town: Tana; Mayor: Ada; Party: None"
    );
}

#[test]
fn an_id_that_names_a_subject_is_no_clutter() {
    let page = |part: &str| {
        located(
            "a.html",
            format!("<p>{}</p>{part}", "The firm grew. ".repeat(9)),
        )
        .split_off(9)
    };
    let content = [
        "<table id=market-share><tr><td>Kept.</table>",
        "<table class=share-prices><tr><th>Kept.</table>",
        "<div id=social-security><h2>Pensions</h2>Kept.</div>",
        "<p id=related-work>Kept.",
        "<p class=share-price>Kept.",
        "<aside class=warning>Kept.</aside>",
        "<div class=section id=cookies><span id=a></span><h2>Cookies</h2>Kept.</div>",
        "<section id=comments><h2>Comments<a href=#comments>¶</a></h2>Kept.</section>",
    ];
    for part in content {
        assert!(page(part).concat().ends_with("Kept."), "{part}");
    }
    for id in [
        "share-buttons",
        "cookie-notice",
        "ad-slot-2",
        "blog-sidebar",
        "comments",
        "related-posts",
    ] {
        assert_eq!(
            page(&format!("<div id={id}><h2>More</h2>Gone.</div>")),
            [""; 0],
            "{id}"
        );
    }
}

pub fn book(more: &[(&str, &[u8])]) -> Vec<u8> {
    let files: [(&str, &[u8]); 5] = [
        ("META-INF/container.xml", br#"<rootfile full-path="b/p.opf"/>"#),
        ("b/p.opf", br#"<dc:title>Rivers</dc:title><item id="n" href="n.xhtml" properties="nav"/><item id="a" href="a%201.xhtml"/>
            <item id="z" href="z.xhtml"/><spine><itemref idref="n"/><itemref idref="z"/><itemref idref="a"/></spine>"#),
        ("b/n.xhtml", br#"<a href="a%201.xhtml">The mouth</a>"#),
        ("b/a 1.xhtml", b"<html><head><title/></head><body><p>Last.</p></body></html>"),
        ("b/z.xhtml", br#"<h1>The spring</h1><p>Fir<span epub:type="pagebreak">7</span>st.</p>"#),
    ];
    zip(&[&files, more].concat())
}

#[test]
fn a_book_is_read_in_the_order_of_its_spine() {
    assert_eq!(
        located("a.epub", book(&[])),
        ["[The spring] First.", "[The mouth] Last."]
    );
}

#[test]
fn an_archive_is_read_file_by_file_and_says_what_it_left() {
    let archive = zip(&[
        ("n/Tana 152bb52ee2b580ba808bed6975159f7c.md", b"Long."),
        ("n/b.json", b"{"),
        ("n/c.exe", b"MZ"),
    ]);
    assert_eq!(located("a.zip", &archive), ["[Tana] Long."]);
    let notes = source("a.zip", archive).unwrap().notes;
    assert!(
        notes[0].starts_with("Not read: b.json is cut off") && notes[1].contains("c.exe"),
        "{notes:?}"
    );
}
