//! Which messages of a mailbox are spam or deleted. Gmail's export says so by labels, in its owner's language.

use std::collections::BTreeSet;

use catena_notes::error::{Error, Result};
use catena_notes::message;
use catena_notes::wording::first_of;
use mailparse::{MailHeader, MailHeaderMap};

use crate::limits::unreadable;

/// Stands in a mailbox whose owner has said which labels to leave out.
pub(super) const CHECKED: &str = "X-Catena-Labels";

/// For each language: labels that show a mailbox to be in it, and its labels for deleted mail and spam.
const LANGUAGES: [(&str, &str); 21] = [
    (
        "inbox|sent|archived|opened|unread|starred|drafts",
        "trash|bin|spam",
    ),
    (
        "recibidos|enviado|enviados|archivado|abierto|no leídos",
        "papelera",
    ),
    (
        "caixa de entrada|arquivado|aberto|não lidas",
        "lixeira|lixo|caixote do lixo",
    ),
    (
        "posteingang|gesendet|archiviert|geöffnet|ungelesen",
        "papierkorb",
    ),
    (
        "boîte de réception|messages envoyés|archivé|ouvert|non lus",
        "corbeille|pourriel",
    ),
    ("posta in arrivo|posta inviata|inviati", "cestino"),
    ("verzonden|gearchiveerd|geopend", "prullenbak"),
    ("inkorgen|skickat", "papperskorgen|papperskorg|skräppost"),
    ("indbakke|innboks", "papirkurv|papirkurven|søppelpost"),
    ("postilaatikko", "roskakori|roskaposti"),
    ("odebrane|wysłane", "kosz"),
    ("doručená pošta|doručené", "koš|kôš"),
    ("входящие|отправленные", "корзина|спам"),
    ("вхідні|надіслані", "кошик"),
    ("gelen kutusu", "çöp kutusu"),
    ("kotak masuk", "sampah"),
    ("hộp thư đến", "thùng rác|thư rác"),
    ("受信トレイ|送信済み", "ゴミ箱|迷惑メール"),
    ("收件箱|已发邮件", "已删除邮件|垃圾邮件|回收站"),
    ("收件匣|寄件備份", "垃圾桶|垃圾郵件"),
    ("받은편지함|보낸편지함", "휴지통|스팸함|스팸"),
];

fn is_listed(list: &str, label: &str) -> bool {
    let label = label.to_lowercase();
    list.split('|').any(|listed| listed == label)
}

pub(super) fn of(headers: &[MailHeader]) -> Vec<String> {
    let all = headers
        .get_first_value("X-Gmail-Labels")
        .unwrap_or_default();
    let labels = all.split(',').map(|label| label.trim().trim_matches('"'));
    labels
        .filter(|label| !label.is_empty())
        .map(String::from)
        .collect()
}

pub(super) fn is_binned(headers: &[MailHeader]) -> bool {
    // Thunderbird and IMAP servers only flag a deleted message until its folder is compacted.
    let flags = headers
        .get_first_value("X-Mozilla-Status")
        .and_then(|flags| u16::from_str_radix(flags.trim(), 16).ok());
    flags.is_some_and(|flags| flags & 8 != 0)
        || headers
            .get_first_value("X-Status")
            .is_some_and(|flags| flags.contains('D'))
        || of(headers)
            .iter()
            .any(|label| LANGUAGES.iter().any(|(_, binned)| is_listed(binned, label)))
}

/// Fails with a question where the labels are in a language whose words for spam and trash are not known.
pub(super) fn check(messages: &[&[u8]]) -> Result<()> {
    let (mut seen, mut known, mut unknown) = (BTreeSet::new(), 0, 0);
    for (headers, _) in messages
        .iter()
        .filter_map(|message| mailparse::parse_headers(message).ok())
    {
        if headers.get_first_header(CHECKED).is_some() {
            return Ok(());
        }
        let mut labels = of(&headers);
        // Many languages say "Spam" too.
        labels.retain(|label| !label.eq_ignore_ascii_case("spam"));
        let is_known = |label: &String| {
            LANGUAGES
                .iter()
                .any(|(usual, binned)| is_listed(usual, label) || is_listed(binned, label))
        };
        if labels.iter().any(is_known) {
            known += 1;
        } else if !labels.is_empty() {
            unknown += 1;
            seen.extend(labels);
        }
    }
    // A few messages may have been imported with the labels of another program.
    if unknown <= 2 * known {
        Ok(())
    } else {
        Err(question(&Vec::from_iter(seen)))
    }
}

fn question(labels: &[String]) -> Error {
    unreadable(message!(
        mail_labels_unknown,
        "has Gmail labels whose meaning is not known: {labels}. Which stand for spam or trash? Name them, or \"none\", \
        under \"Mail labels to leave out\" in \"Add source\", or with add --skip-labels.",
        labels = first_of(labels, 30)
    ))
}
