//! Exports of conversations and of mail, as they really come.

use serde_json::{Value, json};

use super::zip_writer::zip;
use super::{located, source};
use crate::mail::without_labels;

fn chatgpt() -> Value {
    let node = |parent: &str, role: &str, text: &str| json!({"parent": parent, "message": {"author": {"role": role}, "recipient": "all", "content": {"parts": [text]}}});
    json!({"title": "Weirs", "create_time": 1_700_000_000.5, "current_node": "e", "mapping": {
        "a": node("", "system", "Be nice."),
        "b": node("a", "user", "When was it built?"),
        "c": node("b", "assistant", "A first try, which was replaced."),
        "d": node("b", "tool", "Search results."),
        "e": node("d", "assistant", "In **1820**.\u{e200}cite\u{e202}turn0\u{e201} Floods came later."),
    }})
}

#[test]
fn an_assistants_words_are_attributed_to_it() {
    let claude = json!({"name": "Weirs", "created_at": "2023-11-14T22:13:20Z", "chat_messages": [
        {"sender": "human", "text": "When was it built?", "content": []},
        {"sender": "assistant", "text": "Hmm. In 1820.", "content": [
            {"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "In 1820. Floods came later."}]},
    ]});
    for (name, json) in [("ChatGPT", chatgpt()), ("Claude", claude)] {
        let expected = [
            "[message 1, User] User: When was it built?".into(),
            format!("[message 2, {name}] {name}: In 1820."),
            format!("[message 2, {name}] {name}: Floods came later."),
        ];
        assert_eq!(located("a.json", json.to_string()), expected);
        let read = source("a.json", json.to_string()).unwrap();
        assert_eq!(
            read.byline(),
            format!("Weirs, by {name} (an AI assistant) and its user, 2023-11-14")
        );
        assert!(read.notes[0].starts_with("Not read: 1 part,"));
        assert!(read.find(&read.passages[2].text).is_some());
    }
}

#[test]
fn an_assistants_formulas_stay_whole() {
    let text = "So \\( a*b*c \\, x \\) holds, unlike `\\(a\\)`.";
    let chat = json!({"chat_messages": [{"sender": "assistant", "text": text}]});
    assert_eq!(
        located("a.json", chat.to_string()),
        ["[message 1, Claude] Claude: So $a*b*c \\, x$ holds, unlike \\(a\\)."]
    );
}

#[test]
fn a_chat_export_gives_its_conversations_and_not_its_account() {
    let all = json!([chatgpt()]).to_string();
    let export = zip(&[
        ("conversations.json", all.as_bytes()),
        ("user.json", br#"{"phone": "555"}"#),
        ("chat.html", b"Again."),
    ]);
    let passages = located("export.zip", export);
    assert_eq!(passages.len(), 3);
    assert_eq!(
        passages[1],
        "[conversations.json, Weirs, 2023-11-14, message 2, ChatGPT] ChatGPT: In 1820."
    );
}

fn mailbox(labels: &[&str]) -> String {
    let message = |(at, labels): (usize, &&str)| {
        format!(
            "From 1@xxx Mon Jun 01 04:28:28 2009\nX-Gmail-Labels: {labels}\nFrom: Ann\n\nText {at}.\n\n"
        )
    };
    labels.iter().enumerate().map(message).collect()
}

fn texts(mailbox: impl AsRef<[u8]>) -> Vec<String> {
    source("a.mbox", mailbox)
        .unwrap()
        .passages
        .into_iter()
        .map(|passage| passage.text)
        .collect()
}

#[test]
fn trash_and_spam_are_known_in_other_languages() {
    for binned in [
        "Papelera,Abierto",
        "Papierkorb",
        "=?UTF-8?B?0JrQvtGA0LfQuNC90LA=?=",
        "迷惑メール",
        "Bin",
    ] {
        assert_eq!(texts(mailbox(&["Obras", binned])), ["Text 0."], "{binned}");
    }
}

#[test]
fn labels_in_an_unknown_language_raise_a_question_that_can_be_answered() {
    let mailbox = mailbox(&["Pósthólf", "Rusl,Opnað", "Spam"]);
    let question = source("a.mbox", &mailbox).unwrap_err().message;
    assert!(
        question.contains("Opnað, Pósthólf") && question.contains("--skip-labels"),
        "{question}"
    );
    let answered = |label: &str| without_labels(mailbox.as_bytes(), &[label.into()]);
    assert_eq!(texts(answered("rusl").unwrap()), ["Text 0."]);
    assert_eq!(texts(answered("none").unwrap()), ["Text 0.", "Text 1."]);
    assert!(
        answered("Rsul")
            .unwrap_err()
            .message
            .contains("no message with the label Rsul")
    );
}

#[test]
fn no_sentence_is_made_of_two_turns() {
    let said = |cues: &[&str]| {
        let cue = |(at, text): (usize, &&str)| format!("00:0{at}.000 --> 00:0{at}.900\n{text}\n\n");
        let read = source(
            "a.vtt",
            cues.iter().enumerate().map(cue).collect::<String>(),
        )
        .unwrap();
        read.passages
            .into_iter()
            .map(|passage| passage.text)
            .collect::<Vec<_>>()
    };
    let turns = [
        "Ada: I think that we should",
        "Bo: keep the road open",
        "Ada: not at all",
        "Bo: then we close it",
    ];
    assert_eq!(said(&turns), turns);
    let turns = [
        "Ada: I think we should",
        "Bo: Close it?",
        "Ada: not at all.",
    ];
    assert_eq!(said(&turns), turns);
    assert_eq!(
        said(&[">> The road is safe.", ">> It is not."]),
        ["The road is safe.", "It is not."]
    );
}
