//! Powers, fractions and struck-out text keep their meaning, and read alike in every format.

use super::documents::{run, word};
use super::located;
use crate::pdf::{PdfItem, PdfPage, PdfText, document};

/// Runs with `|` between them, where `^` raises one and `_` lowers it.
const SCRIPTS: [(&str, &str); 12] = [
    ("It holds 10|^6| litres", "It holds 10^6 litres"),
    (
        "It is 10|^−|^3| or 10|^2.5| s|^-1",
        "It is 10^−3 or 10^2.5 s^-1",
    ),
    (
        "It grows as 2|^n+1| or (a+b)|^2",
        "It grows as 2^(n+1) or (a+b)^2",
    ),
    ("Add 1|^1|/|_2| cups, or |^3|/|_4", "Add 1 1/2 cups, or 3/4"),
    ("Pour H|_2|O on 40 m|^2", "Pour H2O on 40 m^2"),
    ("Both 1010|_2| and log|_2|8", "Both 1010_2 and log_2 8"),
    ("On the 21|^st| of May", "On the 21st of May"),
    ("The peak is V|_max", "The peak is V_max"),
    ("The toll ended.|^2", "The toll ended."),
    ("It ended in 2020.|^2", "It ended in 2020.[2]"),
    ("^1|12 people came", "1 12 people came"),
    ("Dated by |^14|C", "Dated by 14C"),
];

fn runs(line: &str) -> impl Iterator<Item = (usize, &str)> {
    line.split('|').map(|run| {
        (
            run.find('^').map_or(0, |_| 1) + run.find('_').map_or(0, |_| 2),
            run.trim_matches(['^', '_']),
        )
    })
}

/// Each run's text, its rise, and how far it steps back.
fn printed(runs: impl Iterator<Item = (String, f32, f32)>) -> String {
    let mut x = 50.0;
    let item = |(text, rise, back): (String, f32, f32)| {
        let size = if rise == 0.0 { 10.0 } else { 8.0 };
        let length = size / 2.0 * text.chars().count() as f32;
        x += length - back;
        PdfItem(text, x - length, 300.0 - rise, length, size, 0.0, 0)
    };
    let pages = vec![PdfPage {
        width: 600.0,
        height: 800.0,
        items: runs.map(item).collect(),
        ..PdfPage::default()
    }];
    document(
        PdfText {
            pages,
            ..PdfText::default()
        },
        b"",
    )
    .blocks
    .into_iter()
    .map(|block| block.text)
    .collect()
}

#[test]
fn raised_and_lowered_text_reads_alike_in_every_format() {
    for (line, expected) in SCRIPTS {
        let tagged = |(level, text): (usize, &str)| match ["", "sup", "sub"][level] {
            "" => text.to_owned(),
            tag => format!("<{tag}>{text}</{tag}>"),
        };
        let html: String = runs(line).map(tagged).collect();
        assert_eq!(located("a.html", &html), [expected]);
        assert_eq!(located("a.md", &html), [expected]);
        let aligned = |(level, text): (usize, &str)| {
            run(
                &format!(
                    "<w:vertAlign w:val='{}'/>",
                    ["baseline", "superscript", "subscript"][level]
                ),
                text,
            )
        };
        assert_eq!(
            word(&format!(
                "<w:p>{}</w:p>",
                runs(line).map(aligned).collect::<String>()
            )),
            [expected]
        );
        assert_eq!(
            printed(runs(line).map(|(level, text)| (text.into(), [0.0, 5.0, -5.0][level], 0.0))),
            expected
        );
    }
}

#[test]
fn figures_on_two_lines_stay_two() {
    assert_eq!(located("a.html", "Sold<br>12<br>\n345"), ["Sold 12, 345"]);
    let cell = format!(
        "<w:tc><w:p>{}</w:p><w:p>{}</w:p></w:tc>",
        run("", "12"),
        run("", "345")
    );
    assert_eq!(
        word(&format!("<w:tbl><w:tr>{cell}{cell}</w:tr></w:tbl>")),
        ["12, 345; 12, 345"]
    );
}

#[test]
fn a_word_style_can_raise_text() {
    assert_eq!(
        word(&format!(
            "<w:p>{}{}</w:p>",
            run("", "10"),
            run("<w:rStyle w:val='Power'/>", "6")
        )),
        ["10^6"]
    );
}

#[test]
fn a_printed_fraction_is_no_power() {
    let stacked = |base: &str| {
        let runs = [
            (base, 0.0, 0.0),
            ("1", 4.0, 0.0),
            ("2", -3.5, 4.0),
            (" a day", 0.0, 0.0),
        ];
        printed(
            runs.into_iter()
                .map(|(text, rise, back)| (text.into(), rise, back)),
        )
    };
    assert_eq!(
        ["Give ", "Give 1"].map(stacked),
        ["Give 1/2 a day", "Give 1 1/2 a day"]
    );
}

#[test]
fn equations_read_alike_in_word_and_on_the_web() {
    let cases = [
        (
            "1<mfrac><mn>1</mn><mn>2</mn></mfrac>",
            "[1]<m:f><m:fPr/><m:num>[1]</m:num><m:den>[2]</m:den></m:f>",
            "1 1/2",
        ),
        (
            "<mfrac><mrow><mi>a</mi> <mo>+</mo> <mi>b</mi></mrow><mrow><mn>2</mn><mi>c</mi></mrow></mfrac>",
            "<m:f><m:num>[a+b]</m:num><m:den>[2c]</m:den></m:f>",
            "(a+b)/(2c)",
        ),
        (
            "<msup><mn>10</mn><mn>6</mn></msup>",
            "<m:sSup><m:e>[10]</m:e><m:sup>[6]</m:sup></m:sSup>",
            "10^6",
        ),
        (
            "<msub><mi>log</mi><mn>2</mn></msub><mn>8</mn>",
            "<m:sSub><m:e>[log]</m:e><m:sub>[2]</m:sub></m:sSub>[8]",
            "log_2 8",
        ),
        (
            "<msqrt><mn>2</mn></msqrt>",
            "<m:rad><m:deg/><m:e>[2]</m:e></m:rad>",
            "√2",
        ),
        (
            "<mroot><mn>27</mn><mn>3</mn></mroot>",
            "<m:rad><m:deg>[3]</m:deg><m:e>[27]</m:e></m:rad>",
            "(27)^(1/3)",
        ),
        (
            "<munderover><mo>∑</mo><mi>i=1</mi><mn>10</mn></munderover><mi>i</mi>",
            "<m:nary><m:naryPr><m:chr m:val='∑'/></m:naryPr><m:sub>[i=1]</m:sub><m:sup>[10]</m:sup><m:e>[i]</m:e></m:nary>",
            "∑_(i=1)^10 i",
        ),
        (
            "<mfenced><mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd></mtr></mtable></mfenced>",
            "<m:d><m:e><m:m><m:mr><m:e>[1]</m:e><m:e>[2]</m:e></m:mr><m:mr><m:e>[3]</m:e></m:mr></m:m></m:e></m:d>",
            "(1, 2; 3)",
        ),
    ];
    for (mathml, office, expected) in cases {
        assert_eq!(
            located("a.html", format!("<math>{mathml}</math>")),
            [expected]
        );
        let office = office
            .replace('[', "<m:r><m:t>")
            .replace(']', "</m:t></m:r>");
        assert_eq!(
            word(&format!("<w:p><m:oMath>{office}</m:oMath></w:p>")),
            [expected]
        );
    }
}

#[test]
fn a_page_has_more_ways_to_write_them() {
    let cases = [
        (
            "<a href=x>10<sup>6</sup></a> or <a href=x>10</a><sup>7</sup><a href=#n><sup>1</sup></a>",
            "10^6 or 10^7",
        ),
        ("10<span style='vertical-align: super'>6</span>", "10^6"),
        (
            "1<span class=sr-only>+</span><span>1</span><span class=sr-only>/</span><span>2</span>",
            "1+1/2",
        ),
    ];
    for (html, expected) in cases {
        assert_eq!(located("a.html", html), [expected]);
    }
}

#[test]
fn struck_out_text_is_marked_alike_in_every_format() {
    let expected = ["Pay ~~40 or 45~~ 55."];
    let html = "Pay <del>40</del><s> or </s><span style='text-decoration: line-through'>45</span> <ins>55</ins>.";
    assert_eq!(located("a.html", html), expected);
    let runs = [
        run("", "Pay "),
        run("<w:strike/>", "40 o"),
        run("<w:dstrike/>", "r 45 "),
        run("<w:strike w:val='0'/>", "55."),
    ];
    assert_eq!(word(&format!("<w:p>{}</w:p>", runs.concat())), expected);
    assert_eq!(located("a.md", "Pay <del>40 or 45</del> 55."), expected);
}

#[test]
fn a_symbol_font_gives_the_characters_that_it_shows() {
    let symbol =
        |font: &str, code: &str| format!("<w:r><w:sym w:font='{font}' w:char='{code}'/></w:r>");
    let runs = [
        symbol("Wingdings", "F0FE"),
        symbol("Symbol", "F0B3"),
        run("", "5 "),
        symbol("Symbol", "F06D"),
        run("", "g or 6 "),
        run("<w:rFonts w:ascii='Symbol'/>", "m"),
        run("", "g"),
        symbol("Symbol", "F0E5"),
    ];
    assert_eq!(
        word(&format!("<w:p>{}</w:p>", runs.concat())),
        ["☑≥5 μg or 6 μg∑"]
    );
}
