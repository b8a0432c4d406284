//! What the core cannot decide goes to a model, in one question.

use catena_compile::evidence::{Candidate, Role, Shown, verify};
use catena_store::model::Model;
use catena_store::settings::{ModelChoice, Settings};
use serde_json::json;

use crate::testing::models::says;
use crate::testing::{Fixture, block_on};

const PASSAGES: [&str; 2] = ["The pier is 40 m long.", "Хэл Финни получил первые монеты."];
/// One that passes, one that is rejected, and two that are unsure.
const CLAIMS: [(&str, usize); 4] = [
    ("The pier is 40 metres long.", 0),
    ("The pier is 40 km long.", 0),
    ("Hal Finney got the first coins.", 1),
    ("Hal Finney sold the first coins.", 1),
];

fn choice(name: &str) -> ModelChoice {
    serde_json::from_value(json!({"provider": "compatible", "name": name})).unwrap()
}

fn faults(
    vault: &Fixture,
    claims: &[(&str, usize)],
    judge: Option<&ModelChoice>,
) -> Vec<Option<String>> {
    let candidate =
        |(text, at): &(&str, usize)| Candidate::new(Role::Statement, text).citing([PASSAGES[*at]]);
    let candidates: Vec<Candidate> = claims.iter().map(candidate).collect();
    block_on(async {
        let model = Model::new(&vault.host, &Settings::default(), Some(&choice("writer")))
            .await
            .unwrap();
        verify(&candidates, &Shown::new(PASSAGES), &model, judge)
            .await
            .unwrap()
    })
}

#[test]
fn only_the_unsure_are_asked_about_and_each_quote_is_sent_once() {
    let vault = Fixture::with("");
    vault.model(|_| says(json!({"unsupported": [{"sentence": 2, "reason": "He received them."}]})));
    assert_eq!(
        faults(&vault, &CLAIMS[..2], None).iter().flatten().count(),
        1
    );
    assert!(vault.calls().is_empty());

    let found = faults(&vault, &CLAIMS, None);
    assert_eq!(
        found.iter().map(Option::as_deref).collect::<Vec<_>>(),
        [
            None,
            Some("“The pier is 40 km long.” gives 40 km, where its passages have 40 m."),
            None,
            Some(
                "“Hal Finney sold the first coins.” does not follow from its passages: He received them."
            ),
        ]
    );
    let [call] = &vault.calls()[..] else {
        panic!("not one call")
    };
    assert_eq!(call.model.name, "writer");
    assert!(!call.prompt.contains("pier"));
    assert_eq!(call.prompt.matches("Финни").count(), 1);
}

#[test]
fn a_chosen_judge_also_sees_what_passed() {
    let vault = Fixture::with("");
    vault.model(|_| says(json!({"unsupported": []})));
    faults(&vault, &CLAIMS, Some(&choice("judge")));
    let [call] = &vault.calls()[..] else {
        panic!("not one call")
    };
    assert_eq!(call.model.name, "judge");
    assert!(call.prompt.contains("40 metres") && !call.prompt.contains("40 km"));
}

#[test]
fn without_a_usable_verdict_nothing_unsure_passes() {
    let vault = Fixture::with("");
    vault.model(|_| says("They all look fine to me."));
    let passed: Vec<bool> = faults(&vault, &CLAIMS, None)
        .iter()
        .map(Option::is_none)
        .collect();
    assert_eq!(passed, [true, false, false, false]);
}
