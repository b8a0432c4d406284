//! What counts as the same word.

use super::*;

fn by_words_alone(vault: &Vault, text: &str) -> String {
    run(
        vault,
        Query {
            follow_links: false,
            ..query(text)
        },
    )
}

#[test]
fn finds_words_in_any_inflection_accent_and_script() {
    let notes = [
        (
            "en",
            "The bridges were connected to the cafe\u{301} and the o\u{FB03}ce.",
            "connecting|CAFÉ|office",
        ),
        (
            "es",
            "Las canciones de los niños son para la escuela y el pueblo.",
            "canción|nino",
        ),
        (
            "de",
            "Die Häuser an der Straße sind mit dem Zug nicht zu erreichen.",
            "Haus|strasse",
        ),
        (
            "fr",
            "Les chevaux sont dans le pré avec une jument et des poulains.",
            "cheval",
        ),
        (
            "ru",
            "Это книги о больших ёлках и Bitcoin.",
            "книга|елка|bitcoin",
        ),
        ("el", "Οι άνθρωποι διαβάζουν στους δρόμους.", "ΔΡΟΜΟΣ"),
        ("ar", "ذهب الطالبُ إلى المَدرسة", "مدرسة"),
        ("he", "שָׁלוֹם עולם", "שלום"),
        ("hi", "लड़कियों ने किताबें पढ़ीं", "किताब"),
        ("zh", "北京大学的猫很有名", "大学|猫"),
        ("ja", "東京でコーヒーをのみました", "コーヒー|ｺｰﾋｰ|東京"),
        (
            "ko",
            "서울에서 책을 읽었다",
            "서울|책|\u{1109}\u{1165}\u{110B}\u{116E}\u{11AF}",
        ),
        ("th", "ฉันชอบกินข้าวผัดมาก", "ข้าวผัด|ชอบ"),
    ];
    let vault = vault(
        &notes
            .map(|(name, text, _)| format!("=== {name}.md\n{text}\n"))
            .concat(),
    );
    for (name, _, words) in notes {
        for word in words.split('|') {
            let hits = vault.search(&Query {
                plain: true,
                ..query(word)
            });
            assert_eq!(
                hits.first().map(|hit| hit.path.clone()),
                Some(format!("{name}.md")),
                "{word}"
            );
            assert!(!hits[0].highlights.is_empty(), "{word}");
        }
    }
    assert_eq!(
        terms("Running CAFÉS 北京"),
        ["run", "cafe", "北", "北京", "京"]
    );
}

#[test]
fn a_letter_with_a_sign_is_a_name_of_its_own() {
    let vault = vault(
        "=== P.md\nWritten in C, with Notepad++ at hand.\n=== Q.md\nIt needs C++20 or a later standard.\n=== R.md\n用C#写\n=== F＃.md\nSee [[P]].\n=== S.md\nAt x#top of the page, or near it.",
    );
    let found = |text| by_words_alone(&vault, text);
    assert_eq!(
        ["c", "C++", "C＋＋", "c#", "F#", "notepad", "x"].map(found),
        ["P", "Q", "Q", "R", "F＃", "P", "S"]
    );
    assert_eq!(
        marked(&vault.search(&query("c++"))[0]),
        "It needs «C++»20 or a later standard."
    );
}

#[test]
fn an_escaped_sign_counts_and_one_that_starts_a_heading_or_adds_one_does_not() {
    let words = |text| {
        terms(&format!("{text}, and then some more"))
            .join(" ")
            .replace(" and then some more", "")
    };
    for (text, expected) in [
        ("C\\# or C\\+\\+", "c# or c++"),
        ("[[Vitamin C#2024]]", "vitamin c 2024"),
        ("[[C#Über|it]] [[C#^a1]] [[C#作]]", "c uber it c a1 c 作"),
        ("[[C#]] C#10 [[F＃]]", "c# c# 10 f#"),
        ("x++; Plan B#2", "x plan b 2"),
    ] {
        assert_eq!(words(text), expected);
    }
}

#[test]
fn the_asking_part_of_a_chinese_question_finds_nothing() {
    let vault = vault("=== Cat.md\n猫吃鱼。\n=== Other.md\n他不知道那是什么。");
    assert_eq!(found(&vault, "猫是什么"), "Cat");
    assert_eq!(found(&vault, "是什么"), "Other");
}

#[test]
fn a_compound_and_its_parts_find_each_other() {
    let vault = vault(
        "=== X.md\nDie Hängebrücke ist nicht mit dem Zug zu erreichen.\n=== Y.md\nDas ist die Brücke, und sie ist aus Stahl.",
    );
    assert_eq!(
        [found(&vault, "Brücken"), found(&vault, "Stahlwerk")],
        ["Y X", "Y"]
    );
}

#[test]
fn function_words_find_notes_only_by_themselves() {
    let vault = vault("=== X.md\nThe Who played.\n=== Y.md\nA band.\n=== Z.md\nSilence.");
    assert_eq!(
        [
            found(&vault, "the who"),
            found(&vault, "the band"),
            found(&vault, "the zebra")
        ],
        ["X", "Y", ""]
    );
}

#[test]
fn finds_parts_of_names_symbols_and_arabic_typed_in_persian() {
    let vault = vault(
        "=== Code.md\nFirst line.\n\nCall refreshDashboards, then HTMLParser.\n=== Book.md\nهذا الكتاب جيد جدا\n\
         === 🦆.md\nThey nest.\n=== Pond.md\nA duck 🦆 swims, as LoRA does.",
    );
    let found = |text| by_words_alone(&vault, text);
    assert_eq!(
        ["dashboard", "parser", "html", "refreshDashboards"].map(found),
        ["Code"; 4]
    );
    assert_eq!(
        ["\u{6A9}تاب", "ج\u{6CC}د", "🦆", "\"duck swims\"", "ra"].map(found),
        ["Book", "Book", "🦆 Pond", "Pond", ""]
    );
    let hit = &vault.search(&query("dashboards"))[0];
    assert_eq!(hit.line, 3);
}
