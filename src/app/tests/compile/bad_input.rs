//! Bad sources and bad replies: each is named, and the vault stays whole.

use catena_notes::error::{Error, ErrorCode};

use super::*;
use crate::testing::models::{ACTIVE, passages};

#[test]
fn what_is_no_source_is_refused_without_a_call() {
    let vault = compiled();
    vault.host.put("raw/Empty.md", "---\ntitle: Soon\n---\n\n");
    vault.host.put("raw/Copy.md", vault.text(BRIDGE));
    vault.host.put(
        "raw/A (Conflicted copy phone 202603091200).md",
        "The Bridge fell.",
    );
    let before = vault.host.files();
    let cases = [
        ("raw/Empty.md", "empty_source"),
        (BRIDGE, "not_a_source"),
        ("wiki", "not_a_source"),
        ("raw/Copy.md", "not_a_source"),
        (
            "raw/A (Conflicted copy phone 202603091200).md",
            "not_a_source",
        ),
        ("raw/None.md", "not_found"),
    ];
    for (path, code) in cases {
        let error = &vault.compile(&[path])["sources"][0]["error"];
        assert!(
            error["code"] == code && error["message"].as_str().unwrap().contains(path),
            "{path}: {error}"
        );
    }
    assert_eq!(statuses(&vault.compile(&[])), ["skipped", "skipped"]);
    assert!(vault.calls().is_empty() && vault.host.files() == before);
}

#[test]
fn a_reply_that_cannot_be_used_writes_nothing_and_is_not_remembered() {
    let cases: [(Result<ModelReply>, &str); 3] = [
        (says("Here is a poem."), "bad_reply"),
        (
            says("{\"summary\": [").map(|reply| ModelReply {
                cut_off: true,
                ..reply
            }),
            "cut_off",
        ),
        (
            Err(Error::new(ErrorCode::Refusal, "It refused.")),
            "refusal",
        ),
    ];
    for ((bad, code), task) in cases
        .into_iter()
        .flat_map(|case| [(case.clone(), "plan"), (case, "write")])
    {
        let vault = two_sources();
        let before = vault.host.files();
        vault.model(move |request| {
            if request.task == task {
                bad.clone()
            } else {
                says(faithful(request, SUBJECTS))
            }
        });
        assert_eq!(
            vault.compile(&["raw/A.md"])["sources"][0]["error"]["code"],
            code
        );
        assert!(vault.calls().len() <= 16 && vault.host.files() == before);
        vault.model(|request| {
            says(format!(
                "<think>Hm {{}}</think>```json\n{}\n```",
                says(faithful(request, SUBJECTS))?.text
            ))
        });
        assert_eq!(
            (statuses(&vault.compile(&["raw/A.md"])), vault.calls().len()),
            (vec!["compiled"], 2)
        );
    }
}

#[test]
fn a_prompt_that_overflows_is_halved() {
    let vault = two_sources();
    vault.model(|request| match passages(&request.prompt).len() {
        3.. if request.task == "plan" => Err(Error::new(ErrorCode::ContextOverflow, "Too long.")),
        _ if request.prompt.matches("# Page to write:").count() > 1 => {
            says("{").map(|reply| ModelReply {
                cut_off: true,
                ..reply
            })
        }
        _ => says(faithful(request, SUBJECTS)),
    });
    assert_eq!(statuses(&vault.compile(&["raw/A.md"])), ["compiled"]);
    assert!(vault.text(BRIDGE).contains("657") && vault.text(RIVER).contains("salmon"));
}

#[test]
fn passages_that_do_not_exist_are_never_cited() {
    let vault = two_sources();
    vault.model(writing("Invented.[99]\n\nUncited."));
    let report = vault.compile(&["raw/A.md"]);
    assert!(
        statuses(&report) == ["partial"] && report.to_string().contains("Bridge was not written")
    );
    assert!(
        !vault.wiki().contains("Invented")
            && !vault.wiki().contains("Uncited")
            && vault.host.get(BRIDGE).is_none()
    );
}

#[test]
fn any_title_gives_a_page_inside_the_wiki() {
    for (name, stem) in [
        ("../../evil", "evil"),
        ("A: b", "A - b"),
        ("NUL", "NUL_"),
        ("大桥", "大桥"),
        (".hidden", "hidden"),
    ] {
        let vault = two_sources();
        vault.replace(
            "raw/A.md",
            "published:",
            &format!("title: \"{name}\"\npublished:"),
        );
        vault.model(move |request| {
            says(renamed(
                faithful(request, &["Bridge"]),
                &format!("\"name\":\"{name}\""),
            ))
        });
        vault.compile(&[]);
        assert!(
            vault
                .text(&format!("wiki/entities/{stem}.md"))
                .contains("painted red"),
            "{name}"
        );
        assert!(
            vault
                .host
                .get(&format!("wiki/sources/{stem} (source).md"))
                .is_some(),
            "{name}"
        );
        check(&vault);
    }
}

#[test]
fn active_content_in_a_source_or_a_reply_stays_text() {
    for active in ACTIVE {
        let line = active.replace('\n', " ");
        let literal: String = line
            .chars()
            .flat_map(|c| {
                c.is_ascii_punctuation()
                    .then_some('\\')
                    .into_iter()
                    .chain([c])
            })
            .collect();
        let quoted = json!(line);
        let note = format!(
            "=== raw/A.md\n---\ntitle: {quoted}\nauthor: {quoted}\n---\n## {literal}\nThe Bridge says {literal}\n\nThe Bridge is long."
        );
        let vault = Fixture::new(&note, SUBJECTS);
        vault.model(move |request| {
            let Some(pages) = request.input["pages"].as_array().filter(|_| request.task == "write") else {
                let subject = json!({"name": format!("Bridge {active}"), "aliases": [active], "gist": active, "passages": "1-2"});
                return says(json!({"subjects": [subject], "about": active, "key": "1", "wanted": [active], "unsupported": [], "fixes": []}));
            };
            let body = format!("Description: {active}\n\nThe Bridge says so.[1] It is long.[2]\n\n## {active}\n- So {active}[1]\n");
            says(pages.iter().map(|page| format!("=== {}\n{body}", page["title"].as_str().unwrap())).collect::<String>())
        });
        vault.compile(&[]);
        assert!(
            vault.wiki().contains("The Bridge says") || active.contains('9'),
            "{}",
            vault.wiki()
        );
        check(&vault);
    }
}

#[test]
fn folders_that_leave_the_wiki_are_refused_by_name() {
    let vault = Fixture::new(
        &format!("=== wiki/schema.md\n## Page types\n### entity\nFolder: ../notes\n{SOURCES}"),
        SUBJECTS,
    );
    let error = vault.call("compile", json!({})).unwrap_err();
    assert!(
        error.code == ErrorCode::Settings && error.message.contains("wiki/schema.md"),
        "{error}"
    );
    for folder in ["../wiki", "raw/wiki"] {
        assert_eq!(
            vault
                .call("configure", json!({"wiki_folder": folder}))
                .unwrap_err()
                .code,
            ErrorCode::Settings
        );
    }
}

#[test]
fn a_page_of_a_newer_format_is_left_alone_and_its_passages_wait() {
    let vault = two_sources();
    vault.compile(&["raw/A.md"]);
    vault.replace(BRIDGE, "<!-- catena 2", "<!-- catena 3");
    let before = vault.text(BRIDGE);
    let report = vault.compile(&["raw/B.md"]);
    assert!(statuses(&report) == ["partial"] && report.to_string().contains("newer version"));
    assert_eq!(vault.text(BRIDGE), before);
}
