//! What the model is shown, and what it is not.

use catena_notes::error::ErrorCode;
use catena_store::model::tokens;

use super::*;

/// The result of one call of a tool, for a question that finds nothing by itself.
fn result(vault: &Fixture, call: &str, mut request: Value) -> String {
    replying(vault, &[call, "NOT FOUND"]);
    request["question"] = "Warum?".into();
    vault.call("ask", request).unwrap();
    asks(vault)[1].messages[1].text().into()
}

fn with_long_sources() -> Fixture {
    let vault = compiled();
    let sentence = |number: usize| {
        format!(
            "The Bridge had inspection {number}, which found 桥梁 rust on bolt {}. ",
            number * 7
        )
    };
    for file in 0..12 {
        vault.host.put(
            &format!("raw/Log {file}.md"),
            (file * 99..file * 99 + 99)
                .map(sentence)
                .collect::<String>(),
        );
    }
    vault
}

#[test]
fn the_model_reads_on_and_nothing_is_pushed_out() {
    let vault = compiled();
    let calls = [
        "@read_page {\"page\": \"Bridge\"}\n@list_links {\"page\": \"[[Bridge]]\"}",
        "@search {\"query\": \"salmon\"}",
    ];
    replying(
        &vault,
        &[
            calls[0],
            calls[1],
            "To protect the salmon.«salmon» It spans the Tana.«spans»",
        ],
    );
    let answer = ask(&vault, "Warum?");
    assert_eq!(
        (
            answer["citations"].as_array().unwrap().len(),
            &answer["read"]["searches"]
        ),
        (2, &json!(["salmon"]))
    );
    let requests = asks(&vault);
    assert!(
        requests
            .windows(2)
            .all(|pair| sent(&pair[1]).starts_with(&sent(&pair[0])))
    );
    assert!(
        sent(&requests[2]).contains("It links to:")
            && sent(&requests[2]).contains("- Source raw/Audit.md")
    );
}

#[test]
fn rounds_are_bounded_and_a_bad_call_is_answered() {
    let vault = compiled();
    replying(&vault, &["@search {\"words\": 1}\n@delete {}"]);
    let answer = vault
        .call("ask", json!({"question": "Warum?", "rounds": 3}))
        .unwrap();
    let requests = asks(&vault);
    assert_eq!(
        (&answer["kind"], requests.len(), requests[2].must_answer),
        (&json!("not_found"), 3, true)
    );
    assert!(
        sent(&requests[1]).contains("missing field `query`")
            && sent(&requests[1]).contains("delete cannot be called")
    );
}

#[test]
fn a_source_opens_around_a_place_and_goes_on() {
    let vault = with_long_sources();
    let text = result(
        &vault,
        r#"@read_source {"source": "Log 1", "around": "inspection 150"}"#,
        json!({"budget": 1500}),
    );
    assert!(
        text.contains("inspection 150,")
            && !text.contains("inspection 100,")
            && text.contains("goes on at offset="),
        "{text}"
    );
    let end = result(
        &vault,
        r#"@read_source {"source": "raw/Log 1.md", "offset": 98}"#,
        json!({}),
    );
    assert!(
        end.contains("inspection 197,") && end.contains("to its end"),
        "{end}"
    );
}

#[test]
fn a_model_without_tool_calling_reads_through_json() {
    let vault = compiled();
    vault.configure(json!({"ask_model": {"provider": "claude-code", "name": "scripted"}}));
    let call = r#"{"calls": [{"name": "search", "arguments": {"query": "salmon"}}]}"#;
    replying(&vault, &[call, "To protect the salmon.«salmon»"]);
    assert_eq!(ask(&vault, "Warum?")["answer"], "To protect the salmon.[1]");
    assert!(asks(&vault).iter().all(|request| request.tools.is_empty()));
}

#[test]
fn a_stop_between_two_rounds_ends_the_question_and_keeps_nothing() {
    let vault = compiled();
    let stop = std::rc::Rc::clone(&vault.host.cancelled);
    vault.model(move |_| {
        stop.set(true);
        let call = ToolCall {
            id: "1".into(),
            name: "status".into(),
            arguments: json!({}),
        };
        Ok(ModelReply {
            calls: vec![call],
            ..says("")?
        })
    });
    let stopped = vault.call("ask", json!({"question": "Warum?", "keep": true}));
    assert_eq!(
        (stopped.unwrap_err().code, vault.calls().len()),
        (ErrorCode::Cancelled, 1)
    );
    assert_eq!(vault.run("conversations", json!({})), json!([]));
}

#[test]
fn a_single_fact_in_a_large_wiki_takes_one_call_of_at_most_24_000_characters() {
    let vault = with_long_sources();
    for number in 0..150 {
        let text = format!(
            "The Bridge had rust on a bolt beside pier {number}, as its keeper wrote down. "
        )
        .repeat(9);
        let page = format!(
            "---\ntype: entity\ndescription: {}\n---\n{text}",
            &text[..70]
        );
        vault
            .host
            .put(&format!("wiki/entities/Pier {number}.md"), page);
    }
    for provider in ["anthropic", "claude-code"] {
        vault.configure(
            json!({"model": {"provider": provider, "name": "scripted", "context": 1_000_000}}),
        );
        replying(
            &vault,
            &["Inspection 150 found rust on bolt 1050.«inspection 150,»"],
        );
        let answer = ask(
            &vault,
            "Which bolt of the Bridge had rust at inspection 150?",
        );
        let calls = asks(&vault);
        assert_eq!(
            (calls.len(), &answer["citations"][0]["source"]),
            (1, &json!("raw/Log 1.md"))
        );
        let size = [
            &calls[0].system,
            &calls[0].prompt,
            &json!(calls[0].tools).to_string(),
        ]
        .map(|text| text.chars().count());
        assert!(
            (18_000..=24_000).contains(&size.iter().sum::<usize>()),
            "{size:?}"
        );
        assert!(
            calls[0].prompt.matches("\n- [[").count() > 100,
            "{}",
            calls[0].prompt
        );
    }
}

#[test]
fn no_tool_reaches_a_note_that_is_no_source_or_a_retracted_one() {
    let vault = compiled();
    vault.replace("Diary.md", "Okonkwo.", "Okonkwo, near the [[Bridge]].");
    vault
        .call("remember", json!({"text": "Zebulon is my cat"}))
        .unwrap();
    vault.retract("raw/Audit.md");
    vault.host.put("raw/Copy.md", vault.text("raw/Audit.md"));
    vault.calls();
    for name in [
        "Diary",
        "../Diary.md",
        "raw/Audit.md",
        "Audit (source)",
        "Copy",
        "wiki/memory.md",
    ] {
        for (tool, field) in [("read_page", "page"), ("read_source", "source")] {
            let text = result(
                &vault,
                &format!("@{tool} {}", json!({field: name})),
                json!({}),
            );
            assert!(
                text.starts_with("Nothing called") || text.starts_with("There is no source"),
                "{name}: {text}"
            );
        }
    }
    for call in [
        r#"@search {"query": "dentist million Zebulon"}"#,
        r#"@list_links {"page": "Bridge"}"#,
        "@status {}",
        "@read_index {}",
    ] {
        let text = result(&vault, call, json!({}));
        assert!(
            !["Okonkwo", "Diary", "710", "Zebulon"]
                .iter()
                .any(|private| text.contains(private)),
            "{text}"
        );
    }
    assert_eq!(
        ask(&vault, "Who is my dentist?")["elsewhere"],
        json!(["Diary.md"])
    );
    vault.calls();
    assert!(
        result(
            &vault,
            r#"@read_page {"page": "Diary"}"#,
            json!({"all_notes": true})
        )
        .contains("Okonkwo")
    );
}

#[test]
fn each_arm_has_only_its_own_material_and_tools() {
    let vault = compiled();
    replying(&vault, &["NOT FOUND"]);
    for (arm, absent, tool) in [
        ("raw", "<page ", "read_page"),
        ("wiki", "<source ", "read_source"),
    ] {
        vault
            .call(
                "ask",
                json!({"question": "What is the Bridge?", "arm": arm}),
            )
            .unwrap();
        let request = &asks(&vault)[0];
        assert!(
            request.prompt.contains("spans the Tana") && !request.prompt.contains(absent),
            "{}",
            request.prompt
        );
        assert!(request.tools.iter().all(|known| known.name != tool));
    }
}

#[test]
fn a_question_can_be_limited_to_a_folder_a_note_or_a_topic() {
    let vault = compiled();
    vault
        .host
        .put("raw/boats/Ferry.md", "The Ferry cost 12 million.");
    replying(&vault, &["@search {\"query\": \"million\"}", "NOT FOUND"]);
    let seen = |limit: Value| {
        replying(&vault, &["@search {\"query\": \"million\"}", "NOT FOUND"]);
        let mut request = limit;
        request["question"] = "Summarise this".into();
        vault.call("ask", request).unwrap();
        let text = sent(&asks(&vault)[1]);
        (text.contains("12 million"), text.contains("710 million"))
    };
    assert_eq!(seen(json!({"within": "raw/boats"})), (true, false));
    assert_eq!(seen(json!({"within": BRIDGE})), (false, true));
    assert_eq!(seen(json!({"topic": "Tana"})), (false, true));
    let refused = vault
        .call("ask", json!({"question": "Who?", "within": "Diary.md"}))
        .unwrap_err();
    assert_eq!(refused.code, ErrorCode::NotASource);
}

#[test]
fn every_request_fits_the_context_and_the_first_is_short() {
    let vault = with_long_sources();
    for context in [2048, 8000, 200_000] {
        vault.configure(
            json!({"ask_model": {"provider": "compatible", "name": "small", "context": context}}),
        );
        let reads = "@read_source {\"source\": \"Log 1\"}\n@read_source {\"source\": \"Log 2\"}\n@search {\"query\": \"rust\"}";
        replying(&vault, &[reads, reads, reads, "NOT FOUND"]);
        ask(&vault, "Which bolt of the Bridge had rust?");
        let first = &asks(&vault)[0];
        let tools = serde_json::to_string(&first.tools).unwrap();
        assert!(
            (first.system.clone() + &first.prompt + &tools)
                .chars()
                .count()
                <= 24_000
        );

        replying(&vault, &[reads, reads, reads, "NOT FOUND"]);
        let earlier =
            vec![json!({"question": "Rust? ".repeat(200), "answer": "Rust. ".repeat(900)}); 9];
        vault
            .call(
                "ask",
                json!({"question": "Which bolt had rust?", "earlier": earlier, "budget": 999_999}),
            )
            .unwrap();
        for request in asks(&vault) {
            let size = tokens::estimate(&request.system) + tokens::estimate(&sent(&request));
            assert!(
                size + context * 3 / 10 <= context && request.model.name == "small",
                "{size} of {context}"
            );
        }
    }
}

#[test]
fn a_budget_bounds_all_that_is_read() {
    let vault = with_long_sources();
    replying(
        &vault,
        &[
            "@read_source {\"source\": \"Log 1\"}",
            "@read_source {\"source\": \"Log 2\"}",
            "NOT FOUND",
        ],
    );
    vault
        .call(
            "ask",
            json!({"question": "Which bolt had rust?", "budget": 2000}),
        )
        .unwrap();
    let size = tokens::estimate(&sent(asks(&vault).last().unwrap()));
    assert!((1500..2100).contains(&size), "{size}");
}

#[test]
fn a_pages_sentence_whose_source_changed_is_not_shown() {
    let vault = compiled();
    vault.replace("raw/Audit.md", "710", "730");
    replying(&vault, &["It cost 730 million.«730»"]);
    let answer = ask(&vault, "What did the Bridge cost?");
    assert!(!vault.calls()[0].prompt.contains("710 million.["));
    assert!(answer["stale"].to_string().contains(BRIDGE));
}

#[test]
fn a_sources_bare_addresses_are_among_its_links() {
    let vault = Fixture::new(
        "=== raw/Notes.md\nThe paper is at https://example.test/a_b_c.",
        &[],
    );
    let links = result(&vault, r#"@list_links {"page": "raw/Notes.md"}"#, json!({}));
    assert!(
        links.contains("“The paper is at” to https://example.test/a_b_c["),
        "{links}"
    );
}

#[test]
fn the_model_learns_how_long_each_source_is_and_where_its_links_lead() {
    let vault = compiled();
    replying(
        &vault,
        &[
            r#"@list_links {"page": "raw/Agency.md"}"#,
            "The agency's page on the pier is `https://example.test/piers`.«example.test/piers»",
        ],
    );
    let answer = ask(&vault, "What should I read on the pier?");
    let text = answer["answer"].as_str().unwrap();
    assert!(text.contains("`https://example.test/piers`"), "{answer}");
    assert_eq!(answer["left_out"], json!([]));
    let first = sent(&asks(&vault)[0]);
    assert!(first.contains("] (1k tokens)\n") && first.contains("There is room to read about "));
}
