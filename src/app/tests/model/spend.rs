//! Caps, and the record of what was paid for.

use catena_store::host::proposal::Decision;

use super::*;

#[test]
fn a_cap_holds_with_many_calls_in_flight() {
    let vault = vault();
    vault.model(|request| {
        Ok(ModelReply {
            output_tokens: request.max_output_tokens,
            ..says("Tea.")?
        })
    });
    let model = open(
        &vault,
        json!({"model": {"provider": "openai", "name": "m"}, "max_tokens": 100_000}),
    );
    let question = prompt("Tea?");
    let results = block_on(join_all((0..16).map(|_| model.text(&question))));
    let spent = model.total_usage();
    assert!(
        (99_000..=100_000).contains(&(spent.input_tokens + spent.output_tokens)),
        "{spent}"
    );
    assert_eq!(spent.calls, 7);
    assert!((4..=6).contains(&vault.host.most_in_flight.get()));
    assert_eq!(
        results.last().unwrap().as_ref().unwrap_err().code,
        ErrorCode::Budget
    );
}

fn recorded_calls(vault: &Fixture) -> usize {
    vault.run("spend", json!({}))["total"]["calls"]
        .as_u64()
        .unwrap() as usize
}

#[test]
fn spend_counts_questions_deep_lint_and_failed_sources() {
    let vault = vault();
    vault.compile(&[]);
    let (compiled, wiki) = (calls(&vault).len(), vault.host.files());
    vault.model(|_| says("garbage"));
    let _ = vault.call("ask", json!({"question": "What is Alfa?"}));
    assert!(calls(&vault).len() > compiled);
    assert_eq!(vault.host.files(), wiki);
    let _ = vault.call("lint", json!({"deep": true}));
    vault
        .host
        .put("raw/b.md", "Alfa has a school. Alfa has a church.");
    vault.model(|request| match request.task.as_str() {
        "plan" => says(faithful(request, &["Alfa"])),
        _ => says("{"),
    });
    let _ = vault.call("compile", json!({}));
    assert_eq!(recorded_calls(&vault), calls(&vault).len());

    // Without the state folder, what the log says is left.
    vault.host.disk.borrow_mut().state.clear();
    assert!((compiled..calls(&vault).len()).contains(&recorded_calls(&vault)));
}

#[test]
fn spend_counts_a_review_that_was_rejected() {
    let vault = vault();
    vault
        .host
        .reviewer
        .replace(Some(Box::new(|_| Decision::Reject)));
    let report = vault.run("compile", json!({"review": true}));
    assert_eq!(report["sources"][0]["status"], "rejected");
    assert!(recorded_calls(&vault) > 0 && recorded_calls(&vault) == calls(&vault).len());
}

#[test]
fn spend_counts_lost_attempts_and_abandoned_calls_but_no_rejection() {
    let vault = vault();
    let model = open(&vault, choosing("openai"));
    vault.model(|_| Err(Error::new(ErrorCode::Auth, "No.")));
    block_on(model.text(&prompt("Tea?"))).unwrap_err();
    assert_eq!(recorded_calls(&vault), 0);

    let lost = ModelEvent::Lost {
        input_tokens: 50,
        output_tokens: 5,
    };
    vault.host.events.replace(vec![lost.clone(), lost]);
    block_on(model.text(&prompt("Tea?"))).unwrap_err();
    assert_eq!(vault.run("spend", json!({}))["total"]["input_tokens"], 100);

    let question = prompt("Tea?");
    let mut call = Box::pin(model.text(&question));
    while vault.host.in_flight.get() == 0 {
        assert!(futures_util::FutureExt::now_or_never(&mut call).is_none());
    }
    drop(call);
    assert_eq!(recorded_calls(&vault), 3);
}

#[test]
fn the_files_of_past_days_are_joined_and_a_copy_counts_once() {
    let vault = vault();
    for number in 0..60 {
        let usage = json!({"calls": 1, "input_tokens": 9, "output_tokens": 1});
        let entry = json!([{"operation": (number % 55).to_string(), "date": "2026-02-01", "model": "m", "usage": usage}]);
        vault
            .host
            .disk
            .borrow_mut()
            .state
            .insert(format!("spend/{number}.json"), entry.to_string().into());
    }
    assert_eq!([recorded_calls(&vault), recorded_calls(&vault)], [55, 55]);
    let disk = vault.host.disk.borrow();
    assert_eq!(
        disk.state
            .keys()
            .filter(|name| name.starts_with("spend/"))
            .count(),
        1
    );
}
