use catena_notes::error::{Error, ErrorCode};
use serde_json::{Value, json};

use super::questions::read;
use super::report::{EvalQuestion, QuestionFile};
use crate::testing::Fixture;
use crate::testing::models::{faithful, says};

const QUESTIONS: &str = "question,answer,evidence\nWhen did the Bridge open?,2020,Report\nWhich fish is protected?,salmon,\nWho is the mayor?,,";

fn vault() -> Fixture {
    let report = "The Bridge spans the Tana near the village. The Bridge opened to traffic in September 2020.";
    let vault = Fixture::new(
        &format!(
            "=== raw/Report.md\n{report}\n\nAll piers stand on land, so salmon are protected."
        ),
        &["Bridge"],
    );
    vault.compile(&[]);
    vault.model(|request| {
        let word = match (request.task.as_str(), request.input["question"].as_str()) {
            ("questions", _) => return says(json!({"question": "In which year did traffic start?", "answer": "2020", "passages": [1]})),
            ("ask", Some("Which fish is protected?")) => "salmon",
            ("ask", Some("Who is the mayor?")) => return says("NOT FOUND"),
            ("ask", _) => "opened",
            _ => return says(faithful(request, &[])),
        };
        match scripted_model::passages(&request.input).iter().find(|(_, text)| text.contains(word)) {
            Some((number, text)) => says(format!("{text}[{number}] It is red.[77]")),
            None => says("NOT FOUND"),
        }
    });
    vault
}

fn evaluate(vault: &Fixture, file: &str) -> Value {
    vault
        .call(
            "evaluate",
            json!({"file": {"name": "q.csv", "bytes": file.as_bytes()}}),
        )
        .unwrap()
}

#[test]
fn the_arms_are_scored_on_the_same_questions_and_reported_in_a_note() {
    let vault = vault();
    let compiled = vault.calls().len();
    let evaluation = evaluate(&vault, QUESTIONS);
    let shares = |measure: &str| {
        [0, 1, 2]
            .map(|arm| (evaluation["arms"][arm][measure]["value"].as_f64().unwrap() * 100.0) as u32)
    };
    assert_eq!(
        (shares("correct"), shares("evidence")),
        ([66, 100, 100], [50, 100, 100])
    );
    assert_eq!(
        (shares("abstained"), shares("unsupported")),
        ([66, 33, 33], [50, 50, 50])
    );
    assert_eq!(
        evaluation["comparisons"][0],
        json!({"arm": "wiki", "wins": 0, "losses": 1, "p": 1.0})
    );
    assert_eq!(evaluation["compile"]["input_tokens"], compiled * 100);

    let note = vault.text(evaluation["note"].as_str().unwrap());
    assert!(
        note.contains("| Correct | 67% (21–94) | 100% (44–100) |")
            && note.contains("bar [67, 50, 100, 100, 100, 100]"),
        "{note}"
    );
    // The note holds the answers, so it must not help the next run; and it gives the same questions back.
    assert_eq!(evaluate(&vault, &note)["trials"], evaluation["trials"]);
    assert!(!vault.text("wiki/index.md").contains("Evaluation"));
}

#[test]
fn written_questions_are_labelled_and_kept_only_if_their_passage_answers_them() {
    let vault = vault();
    let evaluation = vault
        .call("evaluate", json!({"count": 5, "dry_run": true}))
        .unwrap();
    assert_eq!(
        (&evaluation["origin"], &evaluation["note"]),
        (
            &json!("model-written by compatible:scripted from the sources"),
            &Value::Null
        )
    );
    assert_eq!(evaluation["trials"].as_array().unwrap().len(), 1);
    assert_eq!(
        evaluation["trials"][0]["evidence"],
        json!(["The Bridge opened to traffic in September 2020."])
    );

    vault.configure(json!({"model": {"provider": "builtin"}}));
    let evaluation = vault.call("evaluate", json!({"count": 3})).unwrap();
    assert_eq!(evaluation["arms"][1]["correct"]["value"], 1.0);
}

#[test]
fn questions_on_several_sources_or_on_all_are_judged_in_both_orders() {
    let files: String = ["Ash", "Elm", "Oak", "Yew"].map(|tree| format!("=== raw/{tree}.md\nThe {tree} grows slowly beside the old Bridge on the river.\n\nFew people now remember who planted the {tree} there.\n")).concat();
    let vault = Fixture::new(&files, &["Bridge"]);
    vault.compile(&[]);
    let run = |favours_first: bool| {
        vault.model(move |request| match (request.task.as_str(), request.input["kind"].as_str()) {
            ("questions", Some("fact")) => says(json!({"question": "", "answer": "", "passages": []})),
            ("questions", Some(kind)) => {
                let all = Vec::from_iter(scripted_model::passages(&request.input).into_keys());
                says(json!({"question": format!("What grows by the Bridge ({kind})?"), "answer": "", "passages": all}))
            }
            ("ask", _) if !request.prompt.contains("<page ") => says("NOT FOUND"),
            ("prefer", _) if favours_first => says(json!({"reason": "", "better": "first"})),
            _ => says(faithful(request, &[])),
        });
        let evaluation = vault
            .call("evaluate", json!({"count": 2, "arms": ["raw", "both"]}))
            .unwrap();
        let group = |at: usize| {
            (
                evaluation["groups"][at]["needs"].clone(),
                evaluation["groups"][at]["comparisons"][0]["wins"].clone(),
            )
        };
        (
            [group(0), group(1)],
            vault.text(evaluation["note"].as_str().unwrap()),
        )
    };
    let (groups, note) = run(false);
    assert_eq!(
        groups,
        [
            (json!("several"), json!(1)),
            (json!("collection"), json!(1))
        ]
    );
    assert!(
        note.contains("| 3+ | 1 | none | none | won 1, lost 0 |"),
        "{note}"
    );
    let again = read(&QuestionFile {
        name: "note.md".into(),
        bytes: note.into_bytes(),
    })
    .unwrap();
    assert!(again[1].is_judged && again[1].needs == super::report::Needs::Collection);
    assert_eq!(run(true).0.map(|(_, wins)| wins), [0, 0]);
}

#[test]
fn saying_that_the_answer_is_missing_is_right_even_beside_what_comes_closest() {
    let vault = vault();
    vault.model(|request| {
        let number = scripted_model::number(&request.input, "spans");
        says(format!(
            "The Bridge spans the Tana.[{number}]\n\nNOT FOUND: the council's minutes"
        ))
    });
    let evaluation = evaluate(&vault, "question,answer\nWho is the mayor of Tana?,");
    assert_eq!(evaluation["arms"][1]["correct"]["value"], 1.0);
}

#[test]
fn the_model_marks_an_answer_whether_or_not_it_has_the_expected_words() {
    let vault = vault();
    vault.model(|request| match request.task.as_str() {
        "grade" => says(
            json!({"gives": if request.input["expected"][0] == "Тана" { "yes" } else { "no" }}),
        ),
        _ => says(format!(
            "The Bridge spans the Tana.[{}]",
            scripted_model::number(&request.input, "spans")
        )),
    });
    vault.calls();
    let questions =
        ["Bridge", "Тана", "Alta"].map(|river| format!("\nWhat does the Bridge span?,{river}"));
    let evaluation = evaluate(&vault, &format!("question,answer{}", questions.concat()));
    assert_eq!(
        [0, 1, 2].map(|at| evaluation["trials"][at]["attempts"][1]["correct"] == true),
        [false, true, false]
    );
}

#[test]
fn a_run_that_stops_reports_what_it_has() {
    let vault = vault();
    let mut calls = 0;
    vault.model(move |_| {
        calls += 1;
        if calls < 5 {
            says("NOT FOUND")
        } else {
            Err(Error::new(ErrorCode::Credit, "No credit."))
        }
    });
    let evaluation = evaluate(&vault, QUESTIONS);
    assert_eq!(
        (
            evaluation["trials"].as_array().unwrap().len(),
            &evaluation["error"]["code"]
        ),
        (1, &json!("credit"))
    );
    assert!(
        vault
            .text(evaluation["note"].as_str().unwrap())
            .contains("It stopped after 1 of 3 questions.")
    );
}

#[test]
fn every_format_gives_the_same_questions() {
    let file = |text: &str| {
        read(&QuestionFile {
            name: "q".into(),
            bytes: text.into(),
        })
    };
    let expected = [EvalQuestion {
        question: "Who, or \"what\"?".into(),
        answers: vec!["7".into(), "桥".into()],
        evidence: vec!["A".into()],
        ..EvalQuestion::default()
    }];
    for text in [
        r#"[{"question": "Who, or \"what\"?", "answers": [7, {"text": "桥"}], "supporting_facts": [["A", 0]]}]"#,
        "\u{feff}{\"Question\": \"Who, or \\\"what\\\"?\", \"answer\": [\"7\", \"桥\"], \"evidence\": \"A\"}\r\n\r\n",
        "```json\n// Mine\n[{\"question\": \"Who, or \\\"what\\\"?\", \"answer\": [7, \"桥\"], \"evidence\": \"A\",},]\n```",
        "```csv\nquestion;answer;evidence\nWho, or \"what\"?;\"7;;桥\";A\n```\n",
        "Source,Question,Answer\r\nA,\"Who,\r\nor \"\"what\"\"?\",7 ;; 桥\r\n,,\r\n",
        "sep=;\nquestion;answer;evidence\nWho, or \"what\"?;\"7;;桥\";A",
        "question\tanswer\tevidence\nWho, or \"what\"?\t7 ;; 桥\tA",
        "# Mine\n\n| Question | Answer | Source |\n|:--|---|--|\n| Who, or \"what\"? | 7 ;; 桥 | [[A]] |\n\nMore.",
    ] {
        assert_eq!(file(text).unwrap(), expected, "{text}");
    }
    for text in [
        "",
        "[]",
        "Just prose",
        "{\"question\": \"Why?\"}",
        "[{\"question\": ",
        "question,answer\nA, b,c",
        "question,answer\n\"A,b",
    ] {
        assert_eq!(
            file(text).unwrap_err().code,
            ErrorCode::Unreadable,
            "{text}"
        );
    }
}
