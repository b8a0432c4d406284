//! Finds where a sender's own words end. Answers between quoted lines stay, and so does a forwarded message, which
//! the mailbox holds nowhere else.

use catena_notes::sentences::has_word;

use crate::document::Block;
use crate::markup::Node;

const WROTE: &str = "wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał|пишет|писал|写道";
const ORIGINAL: &str = "original message|original appointment|ursprüngliche nachricht|original-nachricht|\
    originalnachricht|message d'origine|message original|mensaje original|mensagem original|messaggio originale|\
    oorspronkelijk bericht|исходное сообщение|原始邮件";
const FROM: &str = "from von de van fra från da от 发件人";
const NEXT_HEADER: &str = "sent date to subject gesendet datum an betreff envoyé à objet enviado para verzonden sendt \
    skickat inviato отправлено 发送时间";
const FAREWELLS: &str = "thanks|thank you|many thanks|thanks in advance|regards|best regards|kind regards|warm regards|\
    best|best wishes|all the best|cheers|sincerely|yours sincerely|viele grüße|mit freundlichen grüßen|cordialement|\
    saludos|un saludo|med vennlig hilsen|mvh|с уважением";
const DEVICES: [&str; 4] = [
    "sent from my ",
    "get outlook for ",
    "von meinem iphone",
    "envoyé de mon ",
];

pub fn is_forward(subject: &str) -> bool {
    subject
        .split_once(':')
        .is_some_and(|(prefix, _)| has_word("fwd fw wg tr rv enc", &prefix.to_lowercase()))
}

pub fn own_words(body: &str, sender: &str, is_forward: bool) -> String {
    // A mailbox escapes a line that starts with "From " as if it were quoted.
    let lines = body.lines().map(|line| {
        if line.starts_with(">From ") {
            &line[1..]
        } else {
            line
        }
    });
    let lines: Vec<&str> = lines
        .map(|line| {
            if is_forward {
                line.trim_start_matches(['>', ' '])
            } else {
                line
            }
        })
        .collect();
    let kept = kept(&lines, sender, is_forward);
    lines
        .iter()
        .zip(kept)
        .map(|(line, keep)| if keep { *line } else { "" })
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn own_blocks(blocks: Vec<Block>, sender: &str, is_forward: bool) -> Vec<Block> {
    let kept = kept(
        &blocks
            .iter()
            .map(|block| block.text.as_str())
            .collect::<Vec<_>>(),
        sender,
        is_forward,
    );
    blocks
        .into_iter()
        .zip(kept)
        .filter_map(|(block, keep)| keep.then_some(block))
        .collect()
}

/// Picks the elements in which mail programs put quotations and signatures.
pub fn html_filter(body: Node, is_forward: bool) -> impl Fn(Node) -> bool + use<> {
    // Outlook does not wrap the earlier message, which is everything from its header on.
    let header = body.descendants().find(|node| {
        node.attribute("id")
            .is_some_and(|id| id.ends_with("divRplyFwdMsg"))
    });
    let end = header
        .filter(|_| !is_forward)
        .map_or(usize::MAX, |header| header.span().start);
    move |node| {
        let names = [node.attribute("class"), node.attribute("id")];
        let is = |kinds| {
            names
                .iter()
                .flatten()
                .flat_map(|all| all.split(' '))
                .any(|name| has_word(kinds, name))
        };
        let is_quote = is("gmail_quote yahoo_quoted moz-cite-prefix")
            || node.attribute("type") == Some("cite");
        node.span().start >= end
            || is("gmail_signature moz-signature Signature")
            || (is_quote && !is_forward)
    }
}

fn kept(written: &[&str], sender: &str, is_forward: bool) -> Vec<bool> {
    let lines: Vec<String> = written
        .iter()
        .map(|line| line.trim().to_lowercase())
        .collect();
    let sender = sender.to_lowercase();
    let mut kept: Vec<bool> = (0..lines.len()).map(|at| !is_quoted(&lines, at)).collect();
    let mut in_signature = false;
    for (at, line) in lines.iter().enumerate() {
        let after = &lines[at + 1..];
        if !kept[at] {
            in_signature = false;
            continue;
        }
        if !is_forward && starts_earlier_message(line, after) {
            kept[at..].fill(false);
            break;
        }
        if let Some(start) = attribution(&lines, at) {
            kept[start..=at].fill(false);
        }
        // The standard mark ends in a space. Without it, two dashes may only divide the text.
        let is_mark =
            line == "--" && (written[at].starts_with("-- ") || is_signature(after, &sender));
        in_signature = is_mark
            || (in_signature && !line.contains("forwarded message") && !is_postscript(line));
        kept[at] &= !in_signature
            && !DEVICES
                .iter()
                .any(|device| line.starts_with(device) && line.len() < 50);
    }
    if let Some(start) = sign_off(&lines, &kept, &sender) {
        kept[start..].fill(false);
    }
    kept
}

/// ">50% agreed" on its own is no quotation.
fn is_quoted(lines: &[String], at: usize) -> bool {
    let is_marked = |at: usize| lines.get(at).is_some_and(|line| line.starts_with('>'));
    let is_comparison = || lines[at][1..].starts_with(|c: char| c.is_numeric() || c == '=');
    is_marked(at) && (!is_comparison() || is_marked(at + 1) || is_marked(at.wrapping_sub(1)))
}

fn is_postscript(line: &str) -> bool {
    ["ps ", "ps:", "ps.", "p.s"]
        .iter()
        .any(|start| line.starts_with(start))
}

/// A name, a title or a number, and no sentence.
fn is_detail(line: &str) -> bool {
    line.len() < 70
        && !(line.ends_with(['.', '?', '!']) && line.split(' ').count() > 3)
        && !is_postscript(line)
}

/// Whether these lines start with the sender's name, or with details that say how to reach someone.
fn is_signature(lines: &[String], sender: &str) -> bool {
    let mut lines = lines
        .iter()
        .take(12)
        .filter(|line| !line.is_empty())
        .peekable();
    let has_name = |line: &str| {
        sender
            .split([' ', ','])
            .any(|name| name.len() > 1 && has_word(line, name))
    };
    lines
        .peek()
        .is_some_and(|first| !sender.is_empty() && first.starts_with(sender))
        || (lines.take_while(|line| is_detail(line) && !line.starts_with('>'))).any(|line| {
            has_name(line)
                || ["@", "www.", "tel:", "phone:"]
                    .iter()
                    .any(|sign| line.contains(sign))
        })
}

/// Where the closing farewell or name stands.
fn sign_off(lines: &[String], kept: &[bool], sender: &str) -> Option<usize> {
    let last: Vec<usize> = (0..lines.len())
        .rev()
        .filter(|at| kept[*at] && !lines[*at].is_empty())
        .take(7)
        .collect();
    let is_sign_off = |line: &str| {
        let words = line.trim_matches([',', '.', '!', '-', ' ']);
        let is_name = |words: &str| {
            !words.is_empty()
                && words
                    .split(' ')
                    .all(|word| sender.split([' ', ',']).any(|name| name == word))
        };
        let (farewell, name) = words.split_once(", ").unwrap_or((words, ""));
        is_name(words)
            || (FAREWELLS.split('|').any(|known| known == farewell)
                && (name.is_empty() || is_name(name)))
    };
    // A name follows a farewell, and a figure follows a mere "Thanks!".
    let is_before_figure = |at: usize| {
        lines[at].ends_with(['!', '.'])
            && last
                .iter()
                .rfind(|below| **below > at)
                .is_some_and(|below| lines[*below].contains(char::is_numeric))
    };
    let details = last.iter().copied().take_while(|at| is_detail(&lines[*at]));
    let has_words_above =
        |at: &usize| (0..*at).any(|above| kept[above] && !lines[above].is_empty());
    details
        .filter(|at| is_sign_off(&lines[*at]) && !is_before_figure(*at))
        .filter(has_words_above)
        .last()
}

/// Where "On Monday, Bo wrote:" starts, if it ends in line `end`. It goes only with the quotation below it, since
/// above words that stay it says whose they are.
fn attribution(lines: &[String], end: usize) -> Option<usize> {
    if !lines[end].ends_with([':', '：']) {
        return None;
    }
    let next = (end + 1..lines.len()).find(|at| !lines[*at].is_empty());
    // In HTML, the quotation is gone already.
    if next.is_some_and(|at| !lines[at].starts_with('>') && lines[at] != "--") {
        return None;
    }
    let is_dated = |line: &str| {
        let has_year = line
            .split(|c: char| !c.is_ascii_digit())
            .any(|digits| digits.len() == 4);
        let has_time = line
            .as_bytes()
            .windows(3)
            .any(|three| matches!(three, [b'0'..=b'9', b':', b'0'..=b'9']));
        (has_year && has_time) || (line.starts_with("on ") && line.contains(char::is_numeric))
    };
    // A long one is wrapped.
    let is_unfinished =
        |at: &usize| lines[*at].ends_with(|c| !".!?".contains(c)) && !lines[*at].starts_with('>');
    let start = (end.saturating_sub(2)..=end)
        .rev()
        .take_while(is_unfinished)
        .find(|at| is_dated(&lines[*at]));
    let text = lines[start.unwrap_or(end)..=end].join(" ");
    let has_verb = WROTE.split('|').any(|verb| text.contains(verb));
    let is_brief = text.split(' ').count() <= 4;
    let has_date = text
        .split(' ')
        .any(|word| word.matches(char::is_numeric).count() >= 4);
    let signs = [
        has_verb,
        text.contains('@'),
        start.is_some() || (has_verb && (is_brief || has_date)),
    ];
    (text.len() < 300 && signs.iter().filter(|sign| **sign).count() >= 2)
        .then_some(start.unwrap_or(end))
}

/// Outlook and Yahoo put the earlier message below its headers, with no mark on its lines.
fn starts_earlier_message(line: &str, after: &[String]) -> bool {
    let is_header = |line: &str, names| {
        line.split_once([':', '：'])
            .is_some_and(|(name, _)| has_word(names, name.trim_matches(['*', ' '])))
    };
    let title = line
        .strip_prefix("---")
        .and_then(|rule| rule.trim_start_matches('-').split("--").next());
    let is_rule = title.is_some_and(|title| ORIGINAL.split('|').any(|known| known == title.trim()));
    let has_more = after
        .iter()
        .take(3)
        .any(|next| is_header(next, NEXT_HEADER))
        || line.contains(" subject: ");
    // "From: Oslo, To: Bergen" is a journey.
    let has_address_or_date = line.contains('@')
        || after
            .iter()
            .take(4)
            .any(|next| is_header(next, "sent subject gesendet betreff envoyé objet"));
    is_rule || (is_header(line, FROM) && has_more && has_address_or_date)
}
