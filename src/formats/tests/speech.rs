use super::{located, source};

#[test]
fn cues_join_into_sentences_with_their_speakers() {
    let vtt = "WEBVTT\n\nNOTE not said\n\none\n00:01.000 --> 00:02.000\n<v Ann Moe>The bridge opened\n\n\
        00:02.000 --> 00:03.000\n<v\u{a0}Bo>Yes.\n\n00:03.000 --> 00:04.000\n<v Ann Moe>in <i>2020</i>. Tolls &amp; fees fell.\n\n\
        01:00:05.000 --> 01:00:06.000\n[music]\nBo Li: Good.\n";
    let expected = [
        "[0:01] Ann Moe: The bridge opened in 2020.",
        "[0:02] Bo: Yes.",
        "[0:03] Ann Moe: Tolls & fees fell.",
        "[1:00:05] Bo Li: Good.",
    ];
    assert_eq!(located("a.vtt", vtt), expected);
}

#[test]
fn a_meetings_speakers_may_have_any_name() {
    let said = |cues: &[&str]| {
        let cue =
            |(at, text): (usize, &&str)| format!("00:0{at}.000 --> 00:0{}.000\n{text}\n\n", at + 1);
        located(
            "a.vtt",
            cues.iter().enumerate().map(cue).collect::<String>(),
        )
    };
    assert_eq!(
        said(&[
            "Ada (she/her): it is",
            "Ada (she/her): too high",
            "María de la Cruz: I say",
            "john smith: it is fine."
        ]),
        [
            "[0:00] Ada (she/her): it is too high",
            "[0:02] María de la Cruz: I say",
            "[0:03] john smith: it is fine."
        ]
    );
    assert_eq!(
        said(&["We have", "one rule: pay", "the toll."]),
        ["[0:00] We have one rule: pay the toll."]
    );
}

#[test]
fn rolling_captions_are_said_once_and_a_real_repeat_twice() {
    let cues = [
        "the bridge",
        "the bridge\nopened in",
        "opened in",
        "opened in\nthe autumn",
    ];
    let cue = |(at, text): (usize, &&str)| {
        format!(
            "{at}\n00:00:0{at},000 --> 00:00:0{},000\n{text}\n\n",
            at + 1
        )
    };
    let srt = cues.iter().enumerate().map(cue).collect::<String>()
        + "5\n00:00:20,000 --> 00:00:21,000\nthe autumn\n";
    assert_eq!(
        located("a.srt", srt),
        [
            "[0:00] the bridge opened in the autumn",
            "[0:20] the autumn"
        ]
    );
}

fn message(subject: &str, more: &str, body: &str) -> String {
    format!(
        "From: Ann Moe <ann@example.org>\nSubject: {subject}\nDate: Mon, 1 Jun 2009 09:56:31 +0200\n{more}\n{body}\n"
    )
}

#[test]
fn a_message_keeps_only_its_senders_words() {
    let bodies = [
        "Tolls end.\n\nOn Mon, 1 Jun 2009, Bo Li\n<bo@example.org> wrote:\n> When?",
        "> When?\n\nTolls end.\n\n-- \nAnn Moe, who signs at length.",
        "Tolls end.\n\nBest regards,\nAnn Moe\nRoad agency\n+47 123\n\nSent from my phone",
        "Tolls end.\n\n________\nFrom: Bo Li\nSent: Monday\nTo: Ann\n\nWhen?",
        "Tolls end.\n\nAm 1. Juni 2009 schrieb Bo Li:\n> Wann?",
        "Tolls end.\n\nпн, 2 мар. 2026 г. в 10:00, Иван <ivan@example.org>:\n> Когда?",
        "Tolls end.\n\nEl lun, 2 mar 2026 a las 10:00, Juan (<juan@example.org>)\nescribió:\n\n> ¿Cuándo?",
        "Tolls end.\nAm Mo., 2. März 2026 um 10:00 Uhr schrieb Hans <\nhans@example.org>:\n\n> Wann?",
        "Tolls end.\n\n-----Original Message-----\nWhen?",
        "Tolls end.\n\n--\nAnn Moe\nThe road agency builds the roads.",
        "Tolls end.\n\n--\nRoad agency\nwww.example.org",
    ];
    for body in bodies {
        assert_eq!(
            located("a.eml", message("Re: Tolls", "", body)),
            ["Tolls end."],
            "{body}"
        );
    }
    let html = "<div>Tolls end.</div><div class=gmail_signature>Ann</div><div class=gmail_quote>When?</div>";
    assert_eq!(
        located(
            "a.eml",
            message("Re: Tolls", "Content-Type: text/html\n", html)
        ),
        ["Tolls end."]
    );
    assert_eq!(
        located(
            "a.eml",
            message("Fwd: Tolls", "", "See this.\n\n> Tolls end.")
        ),
        ["See this.", "Tolls end."]
    );
}

#[test]
fn a_senders_words_stay_though_they_look_like_a_quotation_or_a_signature() {
    let bodies = [
        (
            "Two items.\n\n--\n\nThe ferry closes in June.\n\nBye for now.",
            "The ferry closes in June.",
        ),
        (
            "Both plans.\n\n--- Original plan ---\n\nIt cost 500.",
            "It cost 500.",
        ),
        (
            "In 2022 the auditor wrote:\n\nIt cost 710.",
            "In 2022 the auditor wrote:",
        ),
        (
            "It is 40, and not what you wrote:\n> It is 30.",
            "It is 40, and not what you wrote:",
        ),
        ("We voted.\n\n>50% agreed.", ">50% agreed."),
        ("Hello Bo,\n\nThanks!\n\nNew toll: 40", "New toll: 40"),
        ("Tolls end.\n\n-- \nAnn\n\nPS: in May", "PS: in May"),
    ];
    for (body, words) in bodies {
        assert!(
            located("a.eml", message("Re: Tolls", "", body)).contains(&words.into()),
            "{body}"
        );
    }
}

#[test]
fn a_mailbox_is_known_by_its_content() {
    for separator in ["From - Mon Mar 02 10:00:00 2026", "From "] {
        let mbox = ["One.\n> Quoted.", "Two."]
            .map(|body| format!("{separator}\n{}\n", message("Hi", "", body)))
            .concat();
        for path in ["Inbox", "2026-March.txt"] {
            assert_eq!(
                located(path, &mbox),
                [
                    "[message 1, Ann Moe, 2009-06-01] One.",
                    "[message 2, Ann Moe, 2009-06-01] Two."
                ]
            );
        }
    }
    assert_eq!(
        located("Hours", "From 9:00 on\nMonday: open"),
        ["From 9:00 on Monday: open"]
    );
}

#[test]
fn a_mailbox_cites_each_message_and_leaves_spam_out() {
    let encoded = "Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable \n";
    let messages = [
        message("One", "", "Tolls end.\n\nFrom 9:00 on, all is free."),
        message("Win", "X-Gmail-Labels: Spam,Unread\n", "Buy."),
        message("Two", encoded, "The caf=E9 is op=\nen."),
    ];
    let mbox: String = messages
        .iter()
        .map(|text| format!("From 1@xxx Mon Jun 01 04:28:28 +0000 2009\n{text}\n"))
        .collect();
    let expected = [
        "[message 1, Ann Moe, 2009-06-01] Tolls end.",
        "[message 1, Ann Moe, 2009-06-01] From 9:00 on, all is free.",
        "[message 3, Ann Moe, 2009-06-01] The café is open.",
    ];
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(located("a.mbox", mbox.replace('\n', line_end)), expected);
    }
    assert_eq!(
        source("a.mbox", mbox).unwrap().notes,
        ["Not read: 1 message in Spam or Trash."]
    );
}
