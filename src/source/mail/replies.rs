//! Finds where a sender's own words end. Answers between quoted lines stay, and so does a forwarded message, which
//! the mailbox holds nowhere else.

use crate::source::document::Block;
use crate::source::markup::Node;
use crate::source::sentences::has_word;

const WROTE: [&str; 10] =
    ["wrote", "writes", "schrieb", "a écrit", "escribió", "escreveu", "ha scritto", "schreef", "skrev", "写道"];
const FROM: &str = "from von de van fra från da от 发件人";
const NEXT_HEADER: &str = "sent date to subject gesendet datum an betreff envoyé à objet enviado para verzonden sendt \
    skickat inviato отправлено 发送时间";
const FAREWELLS: &str = "thanks|thank you|many thanks|thanks in advance|regards|best regards|kind regards|warm regards|\
    best|best wishes|all the best|cheers|sincerely|yours sincerely|viele grüße|mit freundlichen grüßen|cordialement|\
    saludos|un saludo|med vennlig hilsen|mvh";
const DEVICES: [&str; 4] = ["sent from my ", "get outlook for ", "von meinem iphone", "envoyé de mon "];

pub fn is_forward(subject: &str) -> bool {
    subject.split_once(':').is_some_and(|(prefix, _)| has_word("fwd fw wg tr rv enc", &prefix.to_lowercase()))
}

pub fn own_words(body: &str, sender: &str, is_forward: bool) -> String {
    // A mailbox escapes a line that starts with "From " as if it were quoted.
    let lines = body.lines().map(|line| if line.starts_with(">From ") { &line[1..] } else { line });
    let lines: Vec<&str> =
        lines.map(|line| if is_forward { line.trim_start_matches(['>', ' ']) } else { line }).collect();
    let kept = kept(&lines, sender, is_forward);
    lines.iter().zip(kept).map(|(line, keep)| if keep { *line } else { "" }).collect::<Vec<_>>().join("\n")
}

pub fn own_blocks(blocks: Vec<Block>, sender: &str, is_forward: bool) -> Vec<Block> {
    let kept = kept(&blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>(), sender, is_forward);
    blocks.into_iter().zip(kept).filter_map(|(block, keep)| keep.then_some(block)).collect()
}

/// Picks the elements in which mail programs put quotations and signatures.
pub fn html_filter(body: Node, is_forward: bool) -> impl Fn(Node) -> bool + use<> {
    // Outlook does not wrap the earlier message, which is everything from its header on.
    let header = body.descendants().find(|node| node.attribute("id").is_some_and(|id| id.ends_with("divRplyFwdMsg")));
    let end = header.filter(|_| !is_forward).map_or(usize::MAX, |header| header.span().start);
    move |node| {
        let names = [node.attribute("class"), node.attribute("id")];
        let is = |kinds| names.iter().flatten().flat_map(|all| all.split(' ')).any(|name| has_word(kinds, name));
        let is_quote = is("gmail_quote yahoo_quoted moz-cite-prefix") || node.attribute("type") == Some("cite");
        node.span().start >= end || is("gmail_signature moz-signature Signature") || (is_quote && !is_forward)
    }
}

fn kept(lines: &[&str], sender: &str, is_forward: bool) -> Vec<bool> {
    let lines: Vec<String> = lines.iter().map(|line| line.trim().to_lowercase()).collect();
    let mut kept: Vec<bool> = lines.iter().map(|line| !line.starts_with('>')).collect();
    let mut in_signature = false;
    for (at, line) in lines.iter().enumerate() {
        let after = &lines[at + 1..];
        if line.starts_with('>') {
            continue;
        }
        if !is_forward && starts_earlier_message(line, after) {
            kept[at..].fill(false);
            break;
        }
        if is_attribution(line) {
            // A long one is wrapped.
            if at > 0
                && !line.starts_with("on ")
                && lines[at - 1].starts_with("on ")
                && lines[at - 1].contains(char::is_numeric)
            {
                kept[at - 1] = false;
            }
            kept[at] = false;
        }
        in_signature = line == "--" || (in_signature && !line.contains("forwarded message"));
        kept[at] &= !in_signature && !DEVICES.iter().any(|device| line.starts_with(device) && line.len() < 50);
    }

    let last: Vec<usize> = (0..lines.len()).rev().filter(|at| kept[*at] && !lines[*at].is_empty()).take(7).collect();
    let sender = sender.to_lowercase();
    let is_sign_off = |line: &str| {
        let words = line.trim_matches([',', '.', '!', '-', ' ']);
        let is_name = |words: &str| {
            !words.is_empty() && words.split(' ').all(|word| sender.split([' ', ',']).any(|name| name == word))
        };
        let (farewell, name) = words.split_once(", ").unwrap_or((words, ""));
        is_name(words) || (FAREWELLS.split('|').any(|known| known == farewell) && (name.is_empty() || is_name(name)))
    };
    // Under a farewell stand a name, a title and a number. A sentence there is a postscript.
    let is_detail = |line: &str| line.len() < 70 && !(line.ends_with(['.', '?', '!']) && line.split(' ').count() > 3);
    let details = last.iter().take_while(|at| is_detail(&lines[**at]));
    let has_words_above = |at: &&usize| (0..**at).any(|above| kept[above] && !lines[above].is_empty());
    if let Some(start) = details.filter(|at| is_sign_off(&lines[**at])).filter(has_words_above).last() {
        kept[*start..].fill(false);
    }
    kept
}

fn is_attribution(line: &str) -> bool {
    line.len() < 300
        && line.ends_with([':', '：'])
        && WROTE.iter().any(|verb| line.contains(verb))
        && (line.contains(|c: char| c.is_numeric() || c == '@') || line.len() < 8)
}

/// Outlook and Yahoo put the earlier message below its headers, with no mark on its lines.
fn starts_earlier_message(line: &str, after: &[String]) -> bool {
    let is_header = |line: &str, names| {
        line.split_once([':', '：']).is_some_and(|(name, _)| has_word(names, name.trim_matches(['*', ' '])))
    };
    let is_rule =
        line.starts_with("---") && ["original", "ursprüngliche", "origine"].iter().any(|word| line.contains(word));
    let has_more = after.iter().take(3).any(|next| is_header(next, NEXT_HEADER)) || line.contains(" subject: ");
    // "From: Oslo, To: Bergen" is a journey.
    let has_address_or_date = line.contains('@')
        || after.iter().take(4).any(|next| is_header(next, "sent subject gesendet betreff envoyé objet"));
    is_rule || (is_header(line, FROM) && has_more && has_address_or_date)
}
