mod figures;

use super::{Candidate, Cited, Role, Shown, Verdict, check, looping};

const SUPPORTED: &str = "supported";
const UNSURE: &str = "unsure";
const REJECTED: &str = "rejected";

fn cited(text: &str) -> Cited {
    Cited {
        origin: "Harbour report, by Ingrid Dahl, 2021-05-01".into(),
        ..text.into()
    }
}

fn kind(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Supported => SUPPORTED,
        Verdict::Unsure(_) => UNSURE,
        Verdict::Rejected(_) => REJECTED,
    }
}

/// Checks each `(text, passages)`, where `|` parts the passages, and lists every case with another verdict.
#[track_caller]
fn assert_all(role: Role, expected: &str, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (text, passages) in cases {
        let passages: Vec<Cited> = passages.split('|').map(cited).collect();
        let verdict = check(
            &Candidate::new(role, text).citing(passages.clone()),
            &Shown::new(passages),
        );
        if kind(&verdict) != expected {
            wrong.push(format!("{text} {verdict:?}"));
        }
    }
    assert!(wrong.is_empty(), "not {expected}: {wrong:#?}");
}

#[track_caller]
fn assert_uncited(role: Role, expected: &str, texts: &[&str]) {
    let passages = [
        "Alfa has a school and a church.",
        "The Tana Bridge Company (TBC) came to the town in 1961.",
    ];
    let shown = Shown::new(passages.map(cited)).given("Bravo\nCharlie Falls");
    let verdicts = texts
        .iter()
        .map(|text| (text, check(&Candidate::new(role, text), &shown)));
    let wrong: Vec<_> = verdicts
        .filter(|(_, verdict)| kind(verdict) != expected)
        .collect();
    assert!(wrong.is_empty(), "not {expected}: {wrong:#?}");
}

#[test]
fn what_cannot_be_proved_either_way_is_sent_on() {
    assert_all(
        Role::Statement,
        UNSURE,
        &[
            (
                "It has a hundred piers.",
                "A ponte tem cem pilares e uma torre.",
            ),
            ("It has 25 piers.", "Sie hat fünfundzwanzig Pfeiler."),
            ("It cost 657,000,000.", "Он стоил 657 млн."),
            ("It cost 657 million.", "耗资6.57亿。"),
            (
                "It cost 2 trillion euros.",
                "Es kostete die Stadt 2 Billionen Euro.",
            ),
            (
                "Hal Finney got the first coins.",
                "Хэл Финни получил первые монеты.",
            ),
            (
                "It cost 53 million more.",
                "It cost 710 million, not 657 million.",
            ),
            ("It cost 700 million.", "It cost 710 million."),
            ("Sales fell 5%.", "Sales changed by -5%."),
            ("It took fewer than 300 cars.", "It took over 300 cars."),
            (
                "Alfa has two schools.",
                "Alfa has three schools and two churches.",
            ),
            ("The dose is 20 g.", "The dose is 20."),
            ("The pier is safe.", "The pier isn’t safe."),
            ("The pier is not safe.", "The pier is safe, and not old."),
            (
                "The ferry is slower than the bus.",
                "The ferry is faster than the bus.",
            ),
            ("Moberg built the pier.", "Strand built the pier."),
            ("It runs on an H100.", "It runs on an A100."),
            (
                "Set `use_rslora` to train it.",
                "Set `use_dora` to train it.",
            ),
            (
                "The town is known for smuggling and fraud.",
                "The town has a school.",
            ),
            ("这座桥由莫贝建造。", "这座桥由李明建造。"),
        ],
    );
}

#[test]
fn an_invented_name_is_rejected_and_another_form_of_a_name_passes() {
    assert_all(
        Role::Statement,
        REJECTED,
        &[
            (
                "Mayor Hans Moberg was convicted of embezzlement in Oslo.",
                "Alfa has a school.",
            ),
            (
                "The pier was built by Olga Strand.",
                "The pier was built by Per Lund.",
            ),
        ],
    );
    assert_all(
        Role::Statement,
        SUPPORTED,
        &[
            (
                "The ferry sails to the United States.",
                "The ferry sails to the U.S. daily.",
            ),
            (
                "The TBC owns the pier.",
                "The Tana Bridge Company owns the pier.",
            ),
            ("The ferry is Russian.", "The ferry is from Russia."),
            (
                "However, Lund’s pier stands.",
                "The pier of Per Lund stands.",
            ),
        ],
    );
}

#[test]
fn swapped_figures_or_names_and_a_dropped_doubt_are_sent_on() {
    let (berths, sale) = (
        "It had 12 berths in 1921 and 30 berths in 1950.",
        "Anna Berg sold the harbour to Karl Moe.",
    );
    let changed = [
        ("It had 30 berths in 1921 and 12 berths in 1950.", berths),
        ("Karl Moe sold the harbour to Anna Berg.", sale),
        (
            "The harbour will close in 2030.",
            "The harbour may close in 2030.",
        ),
    ];
    assert_all(Role::Statement, UNSURE, &changed);
    let reworded = [
        ("It had 30 berths in 1950 and 12 berths in 1921.", berths),
        ("The harbour was sold to Karl Moe by Anna Berg.", sale),
        (
            "The harbour belongs to Karl Moe and Anna Berg today.",
            "The harbour belongs to Anna Berg and Karl Moe today.",
        ),
        (
            "The harbour could close in 2030.",
            "The harbour may close in 2030.",
        ),
    ];
    assert_all(Role::Statement, SUPPORTED, &reworded);
    let passages = [cited("The fee is $20 per day.")];
    let hourly =
        Candidate::new(Role::Statement, "The fee is $20 per hour.").citing(passages.clone());
    let reason = "gives $20 per hour, where its passages have $20 per day";
    assert_eq!(
        check(&hourly, &Shown::new(passages)),
        Verdict::Rejected(reason.into())
    );
}

#[test]
fn a_name_from_elsewhere_in_the_source_is_sent_on() {
    let passages = [
        "Petiver amassed the largest collection.",
        "His letters were read by Murphy.",
    ]
    .map(cited);
    let shown = Shown::new(passages.clone());
    let verdict = |text| {
        kind(&check(
            &Candidate::new(Role::Statement, text).citing([passages[0].clone()]),
            &shown,
        ))
    };
    assert_eq!(
        verdict("The collection that Murphy amassed was the largest."),
        UNSURE
    );
    assert_eq!(
        verdict("The collection that Petiver amassed was the largest."),
        SUPPORTED
    );
}

#[test]
fn an_inference_may_compute_from_its_premises() {
    let premises = "LoRA needs 17.9 GB of memory.|QLoRA needs 14.2 GB of memory.";
    let texts = [
        "LoRA needs 3.7 GB more memory than QLoRA.",
        "LoRA needs 3,700 MB more memory than QLoRA.",
        "Together they need 32.1 GB of memory.",
        "LoRA needs 1.26 times the memory of QLoRA.",
        "QLoRA needs about 20% less memory than LoRA.",
    ];
    assert_all(
        Role::Inference,
        SUPPORTED,
        &texts.map(|text| (text, premises)),
    );
    let texts = [
        "LoRA needs 3.9 GB more memory than QLoRA.",
        "LoRA needs 3.7 MB more memory than QLoRA.",
    ];
    assert_all(
        Role::Inference,
        REJECTED,
        &texts.map(|text| (text, premises)),
    );
    assert_all(
        Role::Inference,
        SUPPORTED,
        &[(
            "It closed 59 years after it opened.",
            "It opened in 1961.|It closed in 2020.",
        )],
    );
    assert_uncited(Role::Inference, REJECTED, &["Alfa is a town."]);
}

#[test]
fn a_questions_own_number_counts_as_shown() {
    let passage = "QLoRA needs 14.2 GB of memory.";
    let answer = Candidate::new(
        Role::Inference,
        "QLoRA needs 14.2 GB of memory, so 24 GB will do.",
    )
    .citing([passage]);
    assert_eq!(kind(&check(&answer, &Shown::new([passage]))), REJECTED);
    assert_eq!(
        check(
            &answer,
            &Shown::new([passage]).given("Does it fit in 24 GB?")
        ),
        Verdict::Supported
    );
}

#[test]
fn a_cell_is_read_with_its_headers() {
    let row = "Method: QLoRA; Memory: 14.2 GB; Merges: yes";
    let verdict = |text: &str, lead: &str| {
        kind(&check(
            &Candidate::new(Role::Statement, text)
                .under(lead)
                .citing([row]),
            &Shown::new([row]),
        ))
    };
    assert_eq!(verdict("14.2", "QLoRA, Memory (GB)"), SUPPORTED);
    assert_eq!(verdict("Yes", "QLoRA, Merges"), SUPPORTED);
    assert_eq!(verdict("14.2", "QLoRA, Memory (MB)"), UNSURE);
    assert_eq!(verdict("No", "QLoRA, Merges"), UNSURE);
    assert_eq!(verdict("14.2 GB", "GaLore, Speed"), UNSURE);
    assert_eq!(verdict("17.9 GB", "QLoRA, Memory"), REJECTED);
}

#[test]
fn only_what_asserts_nothing_stands_uncited() {
    let harmless = [
        "The town has these buildings:",
        "Who built the school?",
        "—",
        "Not stated",
        "Bravo, Charlie Falls",
    ];
    assert_uncited(Role::Statement, SUPPORTED, &harmless);
    assert_uncited(
        Role::Statement,
        UNSURE,
        &[
            "The sources do not say who built it.",
            "Founded in 1961",
            "The school burned down:",
            "The church was closed for these reasons:",
        ],
    );
    let asserting = [
        "Alfa has a school.",
        "Alfa has no mill.",
        "As the mayor Hans Moberg put it:",
        "Why did it burn in 1873?",
    ];
    assert_uncited(Role::Statement, REJECTED, &asserting);
}

#[test]
fn a_labels_names_and_years_must_have_been_shown() {
    assert_uncited(
        Role::Label,
        SUPPORTED,
        &[
            "History",
            "Schools and churches",
            "Arrival of the TBC in 1961",
            "Bravo",
        ],
    );
    assert_uncited(Role::Label, UNSURE, &["Murders by Per Lund"]);
    assert_uncited(
        Role::Label,
        REJECTED,
        &[
            "Great Massacre of 1873",
            "A haven of smugglers run by Olga Strand.",
        ],
    );
    assert_uncited(Role::Alias, SUPPORTED, &["TBC", "Tana Bridge Company"]);
    assert_uncited(Role::Alias, REJECTED, &["Capital of Fraud", "Tana Company"]);
}

#[test]
fn a_rewrite_must_still_say_what_it_replaces() {
    assert_all(
        Role::Kept,
        SUPPORTED,
        &[
            (
                "Alfa has a harbour.",
                "Alfa has a school, a harbour and a mill.",
            ),
            (
                "It was founded in 1802 by fishermen.",
                "Fishermen founded it.|That was in 1802.",
            ),
            ("Alfa has i18n and a11y.", "Alfa has i18n, a11y and k8s."),
            ("Alfa has k8s and v2x.", "Alfa has i18n, k8s and v2x."),
        ],
    );
    assert_all(
        Role::Kept,
        UNSURE,
        &[
            ("Alfa has a harbour and a mill.", "Alfa has a harbour."),
            ("It is big.", "It is large."),
        ],
    );
    assert_all(
        Role::Kept,
        REJECTED,
        &[
            ("Alfa was founded by fishermen.", "Alfa has a school."),
            ("Alfa has a harbour and a mill.", "Alfa has a school."),
            (
                "It was founded in 1802 by fishermen.",
                "It was founded by fishermen.",
            ),
        ],
    );
    assert_uncited(Role::Kept, REJECTED, &["Alfa has a school and a church."]);
}

#[test]
fn a_loop_is_told_from_a_long_reply() {
    let claim =
        |text: String, passage: &str| Candidate::new(Role::Statement, &text).citing([passage]);
    let varied: Vec<_> = (0..200)
        .map(|at| claim(format!("Alfa has a w{at} school."), "Alfa has a school."))
        .collect();
    assert!(looping(&varied).is_some());
    let copies: Vec<_> = (0..5)
        .map(|at| claim("Alfa has a school.".into(), &format!("Passage {at}.")))
        .collect();
    assert!(looping(&copies).is_some());
    assert!(
        looping(&[claim(
            format!("It is {}old.", "very, very old and ".repeat(6)),
            "It is old."
        )])
        .is_some()
    );

    let facts: Vec<_> = (0..200)
        .map(|at| claim(format!("Pier {at} is old."), &format!("Pier {at} is old.")))
        .collect();
    let cells: Vec<_> = (0..9)
        .map(|_| claim("Yes".into(), "All of them merge."))
        .collect();
    assert_eq!((looping(&facts), looping(&cells)), (None, None));
}

#[test]
fn any_text_gets_a_verdict() {
    let pieces = [
        "1",
        "2020",
        ",",
        ".",
        " ",
        "-",
        "−",
        "$",
        "€",
        "°",
        "e",
        "m",
        "万",
        "桥",
        "é",
        "½",
        "two",
        "half",
        " and a half",
        "hundred",
        "May",
        "Alfa",
        "`",
        "“",
        "not",
        "\n",
        "s",
        "%",
        "１",
        "İ",
        "(",
        "²",
        "US",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut text = || -> String {
            (0..random.usize(..10))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect()
        };
        let (own, passage) = (text(), text());
        let shown = Shown::new([&passage]);
        for role in [
            Role::Statement,
            Role::Inference,
            Role::Label,
            Role::Alias,
            Role::Kept,
        ] {
            check(&Candidate::new(role, &own).citing([&passage]), &shown);
        }
        assert_eq!(
            check(
                &Candidate::new(Role::Statement, &passage).citing([&passage]),
                &shown
            ),
            Verdict::Supported
        );
    }
}
