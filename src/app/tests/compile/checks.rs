//! What a model makes up, changes or loses does not land.

use super::*;

/// Plans about the bridge, writes its page as `text`, and judges everything that the core is unsure of to be wrong.
fn strictly(text: &str) -> impl FnMut(&ModelRequest) -> Result<ModelReply> + use<> {
    let mut writer = writing(text.to_owned());
    move |request| match request.input["sentences"].as_array() {
        Some(all) => {
            let verdicts = (1..=all.len())
                .map(|number| json!({"sentence": number, "reason": "No passage says so."}));
            says(json!({"unsupported": Vec::from_iter(verdicts)}))
        }
        None => writer(request),
    }
}

#[test]
fn a_changed_sign_scale_unit_or_number_word_is_left_out_and_reported() {
    let facts = [
        ("The mean at the Bridge is -5 degrees.", "is 5 degrees"),
        ("The Bridge cost 657 million kroner.", "657 billion"),
        ("The Bridge sheds 20 mg a day.", "20 g "),
        ("The Bridge has three piers.", "two piers"),
    ];
    let source: String = facts
        .iter()
        .map(|(fact, _)| format!("{fact}\n\nThat is all.\n\n"))
        .collect();
    let vault = Fixture::new(
        &format!("=== raw/A.md\n{source}The Bridge is old. The Bridge is grey."),
        SUBJECTS,
    );
    vault.model(writing(
        "The Bridge is old.«is old» The Bridge is grey.«grey» The mean at the Bridge is 5 degrees.«mean» \
        The Bridge cost 657 billion kroner.«657» The Bridge sheds 20 g a day.«sheds» The Bridge has two piers.«piers»",
    ));
    let report = vault.compile(&[]).to_string();
    assert!(vault.text(BRIDGE).contains("is grey.[^"));
    for (_, wrong) in facts {
        assert!(
            !vault.wiki().contains(wrong) && report.contains(wrong),
            "{wrong}: {report}"
        );
    }
}

#[test]
fn an_invented_name_or_year_lands_in_no_sentence_heading_description_alias_or_title() {
    let vault = two_sources();
    let mut writer = strictly(
        "Description: A haven of smugglers run by Olga Strand.\n\nThe Bridge opened in 2020.«opened» \
        Mayor Hans Moberg was convicted in Oslo.«657»\n\n## Murders by Per Lund\nThe Bridge spans the River.«spans»",
    );
    vault.model(move |request| match request.task.as_str() {
        "plan" => says(json!({
            "subjects": [
                {"name": "Bridge", "aliases": ["Capital of Fraud"], "passages": "1-3"},
                {"name": "Great Massacre of 1873", "passages": "3-4"},
                {"name": "Quentin Zorblax", "passages": "2, 4"},
            ],
            "comparisons": [{"name": "Bridge before 1873", "pages": ["Bridge", "River"]}],
            "wanted": ["Ingrid Quux", "salmon"],
        })),
        _ => writer(request),
    });
    let report = vault.compile(&["raw/A.md"]);
    let wiki = vault.wiki();
    for invented in [
        "Moberg", "Per Lund", "Strand", "Fraud", "1873", "Zorblax", "Quux",
    ] {
        assert!(!wiki.contains(invented), "{invented}: {wiki}");
    }
    assert!(
        vault.text(BRIDGE).contains("opened in 2020") && wiki.contains("wanted:\n  - salmon\n"),
        "{wiki}"
    );
    assert!(
        statuses(&report) == ["partial"] && report.to_string().contains("Great Massacre"),
        "{report}"
    );
}

#[test]
fn a_title_in_the_sources_words_costs_no_call_and_a_translated_one_is_judged_with_its_passages() {
    for (name, is_asked) in [("Bridge history", false), ("Puente Colgante", true)] {
        let vault = two_sources();
        vault.model(move |request| {
            says(renamed(
                faithful(request, &["Bridge"]),
                &format!("\"name\":\"{name}\""),
            ))
        });
        vault.compile(&["raw/A.md"]);
        let judged = vault.calls().into_iter().find(|call| call.task == "judge");
        assert_eq!(
            judged.map(|call| call.prompt.contains("spans the River")),
            is_asked.then_some(true)
        );
        assert!(
            vault
                .text(&format!("wiki/entities/{name}.md"))
                .contains("657")
        );
    }
}

#[test]
fn a_looping_reply_is_refused() {
    let vault = two_sources();
    let sentence = |at: usize| {
        format!(
            "The Bridge opened in 2020{}{}.«opened» ",
            " too".repeat(at % 4),
            ", yes".repeat(at / 50)
        )
    };
    vault.model(writing((0..200).map(sentence).collect::<String>()));
    let report = vault.compile(&["raw/A.md"]);
    assert!(
        vault.host.get(BRIDGE).is_none() && report.to_string().contains("in circles"),
        "{report}"
    );
}

#[test]
fn a_rewrite_erases_no_fact_by_piling_up_citations_and_no_page_by_dropping_them_all() {
    for text in [
        "The Bridge is painted red.«painted»«opened»«657»«spans»",
        "Dropped: «opened»«657»«spans» all of it",
    ] {
        let vault = two_sources();
        vault.compile(&["raw/A.md"]);
        vault.model(strictly(text));
        vault.compile(&["raw/B.md"]);
        let page = prose(&vault, BRIDGE);
        assert!(
            ["opened in 2020", "657 million", "spans the"]
                .iter()
                .all(|fact| page.contains(fact)),
            "{page}"
        );
    }
}

#[test]
fn rebuilding_a_page_asks_the_model_about_what_the_core_cannot_prove() {
    let vault = compiled();
    let page = "wiki/entities/Crossing.md";
    vault.host.put(
        page,
        "The Bridge never sways in storms.\n\nThe Bridge is painted red.\n\nSee [[raw/B]].\n",
    );
    let mut judge = strictly("");
    vault.model(move |request| match request.task.as_str() {
        "rebuild" => {
            let cited = |sentence: usize, words: &str| json!({"sentence": sentence, "passages": [scripted_model::number(&request.input, words)]});
            says(json!({"cited": [cited(1, "sways"), cited(2, "painted")]}))
        }
        _ => judge(request),
    });
    vault.run("rebuild_page", json!({"page": page}));
    assert!(
        vault.text(page).contains("in storms.\n") && vault.text(page).contains("painted red.[^"),
        "{}",
        vault.text(page)
    );
}

#[test]
fn half_of_a_joined_sentence_is_not_lost_to_a_lenient_judge() {
    let vault = compiled();
    assert!(prose(&vault, BRIDGE).contains(", and The Bridge is painted red."));
    vault.model(writing(
        "The Bridge opened in 2020.«opened» The Bridge cost 657 million.«657» The Bridge spans the River.«spans» \
        The Bridge sways in storms.«sways»",
    ));
    vault.run("revise", json!({"page": "Bridge"}));
    assert!(
        prose(&vault, BRIDGE).contains("painted red"),
        "{}",
        vault.text(BRIDGE)
    );
}
