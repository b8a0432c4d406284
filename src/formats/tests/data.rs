use super::{located, source};

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = ["Town: Tana; Toll: 1,5", "Town: Alta, west; Toll: 2,25"];
    let variants = [
        "Town;Toll\nTana;1,5\nAlta, west;2,25\n",
        "Town,Toll\r\nTana,\"1,5\"\r\n\"Alta, west\",\"2,25\"",
        "\u{feff}Town\tToll\t\nTana\t1,5\t\n\t\t\nAlta, west\t2,25\t\n\n",
        "sep=|\nTown|Toll\nTana|1,5\nAlta, west|2,25\n",
        ";Town;Toll\n;Tana;1,5\n;Town;Toll\n;\"Alta,\nwest\";2,25\n",
        "Town, Toll\nTana, \"1,5\"\n\"Alta, west\", \"2,25\"\n",
    ];
    for text in variants {
        let texts: Vec<String> = source("a.csv", text)
            .unwrap()
            .passages
            .into_iter()
            .map(|passage| passage.text)
            .collect();
        assert_eq!(texts, expected, "{text}");
    }
}

#[test]
fn rows_have_a_spreadsheets_numbers_and_titles_are_no_headers() {
    assert_eq!(
        located("a.csv", "Tolls;\n\nTown;2020\nTana;5\n"),
        ["[row 1] Tolls", "[row 4] Town: Tana; 2020: 5"]
    );
    assert_eq!(
        located("a.csv", "Tana,5\nAlta,7\n"),
        ["[row 1] Tana; 5", "[row 2] Alta; 7"]
    );
    assert_eq!(
        located("a.csv", "Toll\n1,5\n2,5\n"),
        ["[row 2] Toll: 1,5", "[row 3] Toll: 2,5"]
    );
}

#[test]
fn older_encodings_are_recognised() {
    let cases = [
        (encoding_rs::WINDOWS_1251, "Город", "Москва стоит на реке"),
        (encoding_rs::SHIFT_JIS, "都市", "東京は日本の首都です"),
        (
            encoding_rs::WINDOWS_1252,
            "Größe",
            "Café für Bäcker à Genève",
        ),
    ];
    for (encoding, header, cell) in cases {
        let text = format!("{header};n\n{cell};1\n");
        assert_eq!(
            located("a.csv", encoding.encode(&text).0),
            [format!("[row 2] {header}: {cell}; n: 1")]
        );
    }
}

#[test]
fn a_large_table_is_profiled_and_says_so() {
    let row = |n: usize| {
        format!(
            "{};{}.{:03},5;{:02}.03.2020;0{}/0{}/2020\n",
            ["Tana", "Alta", ""][n % 3],
            n / 100 + 1,
            n,
            n % 28 + 1,
            n % 2 + 1,
            2 - n % 2
        )
    };
    let read = source(
        "a.csv",
        "Town;Toll;Day;Unclear\n".to_owned() + &(0..900).map(row).collect::<String>(),
    )
    .unwrap();
    let texts: Vec<&str> = read
        .passages
        .iter()
        .map(|passage| passage.text.as_str())
        .collect();
    let expected = [
        "The table has 900 rows and 4 columns.",
        "Column \"Town\" holds 2 different values, most often \"Alta\" (300 rows), \"Tana\" (300 rows), and is empty in 300 rows.",
        "Column \"Toll\" holds 900 numbers from 1.000,5 to 9.899,5.",
        "Column \"Day\" holds 900 dates from 01.03.2020 to 28.03.2020.",
        "Column \"Unclear\" holds 900 dates from 02/01/2020 to 01/02/2020 (day first) or from 01/02/2020 to 02/01/2020 (month first).",
    ];
    assert_eq!(texts[..5], expected);
    assert_eq!(
        read.notes,
        ["Profiled, not read in full: 900 rows, given as column ranges and 15 sample rows."]
    );
}

#[test]
fn json_records_are_rows() {
    let expected = [
        "[row 1] town: Tana; at.lat: 70.2; tags: a, b",
        "[row 2] town: Alta",
    ];
    assert_eq!(
        located(
            "a.json",
            r#"[{"town":"Tana","at":{"lat":70.2},"tags":["a","b"]},{"town":"Alta","at":null}]"#
        ),
        expected
    );
    assert_eq!(
        located(
            "a.jsonl",
            "{\"town\":\"Tana\",\"at\":{\"lat\":70.2},\"tags\":[\"a\",\"b\"]}\n{\"town\":\"Alta\"}\n"
        ),
        expected
    );
    assert_eq!(
        located("a.json", r#"{"name":"Tolls","rows":[{"n":1}]}"#),
        ["[name] name: Tolls", "[rows, row 1] n: 1"]
    );
}

#[test]
fn what_people_put_around_data_is_not_data() {
    let rows = [
        "[row 3] Town: Tana; Toll kr: 5",
        "[row 4] Town: Alta; Toll kr: 7",
    ];
    assert_eq!(
        located("a.csv", "```csv\nTown,Toll\n,kr\nTana,5\nAlta,7\n```\n"),
        rows
    );
    assert_eq!(
        located("a.csv", "Town,Toll\nBø,n/a\nTana,5\nAlta,7\n")[0],
        "[row 2] Town: Bø; Toll: n/a"
    );
    let large = located(
        "a.csv",
        format!("Town,Toll\n{}Total,1500\n", "Tana,5\n".repeat(300)),
    );
    assert_eq!(
        large[2],
        "[profile] Column \"Toll\" holds 300 numbers from 5 to 5."
    );
    assert_eq!(large.last().unwrap(), "[row 302] Town: Total; Toll: 1500");
    let json = "// Tolls\n[{\"a\": -Infinity, \"b\": \"\\\" // ,]\",},]";
    assert_eq!(
        located("a.json", json),
        ["[row 1] a: -Infinity; b: \" // ,]"]
    );
}

#[test]
fn numbered_columns_are_a_header() {
    assert_eq!(
        located("a.csv", "Station,1,2,3\nOslo,-4.3,-4.0,0\n"),
        ["[row 2] Station: Oslo; 1: -4.3; 2: -4.0; 3: 0"]
    );
    assert_eq!(
        located("a.csv", "1,2,3\n4,5,6\n"),
        ["[row 1] 1; 2; 3", "[row 2] 4; 5; 6"]
    );
}

#[test]
fn json_numbers_keep_their_own_digits() {
    let json = r#"[{"id":12345678901234567890123,"price":1.10,"more":[-1E3,0],"ok":true}]"#;
    assert_eq!(
        located("a.json", json),
        ["[row 1] id: 12345678901234567890123; price: 1.10; more: -1E3, 0; ok: true"]
    );
    assert!(
        source("a.json", "[1,2,x]")
            .unwrap_err()
            .message
            .contains("column 6")
    );
}
