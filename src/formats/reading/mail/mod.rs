//! Mail: what each sender wrote, without what they quoted or signed, and the attachments that can be read.

mod labels;
mod replies;

use std::collections::HashSet;
use std::rc::Rc;

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::meta::Meta;
use catena_notes::wording::{count, truncate};
use catena_notes::{charset, dates};
use mailparse::{DispositionType, MailHeaderMap, ParsedMail, parse_mail};

use crate::document::{Block, Document, Place};
use crate::limits::{damaged, encrypted, unreadable};
use crate::markup::{Node, Syntax, Tree};
use crate::mbox::split;
use crate::parts::{Outline, Part};
use crate::reading::Reading;
use crate::{html, plain};

const QUOTES_NOTE: &str = "Not read: quoted replies and signatures.";
/// Fewer are a farewell and a name.
const NOTED_WORDS: usize = 6;

pub(crate) async fn read(reading: Reading<'_>, bytes: &[u8]) -> Result<Document> {
    // A file that passed through a text editor may have been given a byte order mark, or other line ends.
    let is_resaved = encoding_rs::Encoding::for_bom(bytes).is_some();
    let resaved = (is_resaved || !bytes.contains(&b'\n'))
        .then(|| charset::decode(bytes, None))
        .transpose()?;
    let messages = split(
        resaved
            .as_ref()
            .map_or(bytes, |text| text.as_bytes())
            .trim_ascii_start(),
    );
    let is_alone = messages.len() == 1;
    // A single message was saved on purpose, wherever it was filed.
    let is_mailbox = !is_alone || bytes.trim_ascii_start().starts_with(b"From ");
    if is_mailbox {
        labels::check(&messages)?;
    }
    let mut document = Document::default();
    let (mut seen, mut binned, mut failure) = (HashSet::new(), 0, None);
    for (at, bytes) in messages.into_iter().enumerate() {
        let mail = parse_mail(bytes).ok().filter(|mail| {
            ["From", "Subject", "Date"]
                .iter()
                .any(|key| header(mail, key).is_some())
        });
        let message = match &mail {
            Some(mail) if header(mail, "Message-ID").is_some_and(|id| !seen.insert(id)) => continue,
            Some(mail) if is_mailbox && labels::is_binned(&mail.headers) => {
                binned += 1;
                continue;
            }
            Some(mail) => message(reading, mail, (!is_alone).then_some(at + 1)).await,
            None => Err(unreadable(message!(
                not_mail,
                "has no mail headers. Export it again, or give it its real extension."
            ))),
        };
        match message {
            Ok(message) if is_alone => return Ok(message),
            Ok(mut message) => {
                message
                    .notes
                    .retain(|note| note != QUOTES_NOTE || !document.notes.contains(note));
                document.absorb("", message);
            }
            Err(error) => {
                document
                    .notes
                    .push(format!("Not read: message {} {}", at + 1, error.message));
                failure = Some(error);
            }
        }
        reading.services.checkpoint().await?;
    }
    if binned > 0 {
        document.notes.push(format!(
            "Not read: {} in Spam or Trash.",
            count(binned, "message")
        ));
    }
    failure
        .filter(|_| document.blocks.is_empty())
        .map_or(Ok(document), Err)
}

/// A mailbox without the messages that have one of these labels. It is marked, so that its labels raise no question.
pub fn without_labels(mailbox: &[u8], unwanted: &[String]) -> Result<Vec<u8>> {
    let mut kept = Vec::new();
    let mut is_used = vec![false; unwanted.len()];
    for message in split(mailbox.trim_ascii_start()) {
        let own = mailparse::parse_headers(message)
            .map(|(headers, _)| labels::of(&headers))
            .unwrap_or_default();
        let mut is_wanted = true;
        for (label, is_used) in unwanted.iter().zip(&mut is_used) {
            if own
                .iter()
                .any(|own| own.to_lowercase() == label.trim().to_lowercase())
            {
                (is_wanted, *is_used) = (false, true);
            }
        }
        if is_wanted {
            kept.extend(
                format!(
                    "From - Thu Jan 01 00:00:00 1970\n{}: checked\n",
                    labels::CHECKED
                )
                .bytes(),
            );
            kept.extend(message);
        }
    }
    match unwanted
        .iter()
        .zip(is_used)
        .find(|(label, is_used)| !is_used && !label.trim().eq_ignore_ascii_case("none"))
    {
        Some((label, _)) => Err(unreadable(message!(
            mail_label_absent,
            "has no message with the label {label}. Check its spelling.",
            label = label.to_string()
        ))),
        None => Ok(kept),
    }
}

fn header(mail: &ParsedMail, key: &str) -> Option<String> {
    mail.headers
        .get_first_value(key)
        .map(|value| one_line(&value))
        .filter(|value| !value.is_empty())
}

/// `number` is its place in a mailbox.
async fn message(
    reading: Reading<'_>,
    mail: &ParsedMail<'_>,
    number: Option<usize>,
) -> Result<Document> {
    let sender = header(mail, "From").map(|from| match from.split_once('<') {
        Some((name, _)) if !name.trim().is_empty() => name.trim().trim_matches('"').into(),
        _ => from.trim_matches(['<', '>']).to_owned(),
    });
    let meta = Meta {
        title: header(mail, "Subject"),
        url: None,
        author: sender,
        published: header(mail, "Date").as_deref().and_then(dates::iso),
    };
    let who_and_when = [&meta.author, &meta.published]
        .into_iter()
        .flatten()
        .map(|text| truncate(text, 60));
    let who_and_when = who_and_when.collect::<Vec<_>>().join(", ");
    let label = number.map(|number| {
        format!("message {number}, {who_and_when}")
            .trim_end_matches([',', ' '])
            .into()
    });
    let headings = format!(
        "{} ({who_and_when})",
        truncate(meta.title.as_deref().unwrap_or("No subject"), 100)
    );
    let place = Rc::new(Place {
        anchor: None,
        label,
        headings,
    });

    let (mut bodies, mut attachments) = (Vec::new(), Vec::new());
    sort_parts(mail, &mut bodies, &mut attachments)?;
    let is_forward = meta.title.as_deref().is_some_and(replies::is_forward);
    let mut document = Document::default();
    for body in bodies {
        let sender = meta.author.as_deref().unwrap_or_default();
        let (blocks, all) = body_blocks(body, sender, is_forward)?;
        if word_count(&all) >= word_count(&blocks) + NOTED_WORDS {
            document.notes = vec![QUOTES_NOTE.into()];
        }
        document
            .blocks
            .extend(blocks.into_iter().map(|block| Block {
                place: Rc::clone(&place),
                ..block
            }));
    }
    for (name, part) in attachments {
        let label = number.map_or_else(
            || name.clone(),
            |number| format!("message {number}, {name}"),
        );
        let bytes = decoded(part)?;
        reading
            .include(&mut document, &label, &name, &bytes)
            .await?;
    }
    Ok(Document { meta, ..document })
}

type Parts<'a> = Vec<&'a ParsedMail<'a>>;

fn sort_parts<'a>(
    part: &'a ParsedMail<'a>,
    bodies: &mut Parts<'a>,
    attachments: &mut Vec<(String, &'a ParsedMail<'a>)>,
) -> Result<()> {
    let kind = part.ctype.mimetype.as_str();
    let disposition = part.get_content_disposition();
    let name = disposition
        .params
        .get("filename")
        .or(part.ctype.params.get("name"))
        .map(|name| truncate(&one_line(name), 200));
    match kind {
        "multipart/encrypted" | "application/pkcs7-mime" | "application/x-pkcs7-mime" => {
            return Err(encrypted());
        }
        "multipart/alternative" => {
            // HTML keeps its tables' headers, powers and strikes; otherwise the plain version marks quotations more reliably.
            let says_more = |part: &&ParsedMail| {
                let marks = [
                    "</th>",
                    "</sup>",
                    "</sub>",
                    "</s>",
                    "</strike>",
                    "</del>",
                    "line-through",
                ];
                let mut bodies = part.parts().filter_map(|inner| inner.get_body().ok());
                bodies.any(|body| marks.iter().any(|mark| body.contains(mark)))
            };
            let plain = part.subparts.iter().find(|part| {
                part.ctype.mimetype == "text/plain"
                    && part.get_body().is_ok_and(|body| !body.trim().is_empty())
            });
            let rich = part.subparts.iter().rfind(|part| {
                part.parts()
                    .any(|inner| inner.ctype.mimetype == "text/html")
            });
            if let Some(chosen) = rich.filter(says_more).or(plain).or(rich) {
                sort_parts(chosen, bodies, attachments)?;
            }
        }
        _ if kind.starts_with("multipart/") && part.subparts.is_empty() => return Err(damaged()),
        _ if kind.starts_with("multipart/") => {
            part.subparts
                .iter()
                .try_for_each(|inner| sort_parts(inner, bodies, attachments))?;
        }
        "text/plain" | "text/html"
            if name.is_none() && disposition.disposition != DispositionType::Attachment =>
        {
            bodies.push(part);
        }
        _ if kind.ends_with("-signature") => {}
        "message/rfc822" => attachments.push(("attached message.eml".into(), part)),
        _ => attachments.push((name.unwrap_or_else(|| "attachment".into()), part)),
    }
    Ok(())
}

fn decoded(part: &ParsedMail) -> Result<Vec<u8>> {
    let body = part.get_body_raw().map_err(|_| damaged())?;
    // The parser takes "base64 " for no encoding at all.
    match part
        .headers
        .get_first_value("Content-Transfer-Encoding")
        .filter(|name| name.trim() != name)
    {
        Some(name) => {
            let again = [
                format!("Content-Transfer-Encoding: {}\n\n", name.trim()).as_bytes(),
                &body,
            ]
            .concat();
            parse_mail(&again)
                .and_then(|part| part.get_body_raw())
                .map_err(|_| damaged())
        }
        None => Ok(body),
    }
}

fn word_count(blocks: &[Block]) -> usize {
    blocks
        .iter()
        .map(|block| block.text.split_whitespace().count())
        .sum()
}

/// The sender's own words, and all of the body.
fn body_blocks(
    part: &ParsedMail,
    sender: &str,
    is_forward: bool,
) -> Result<(Vec<Block>, Vec<Block>)> {
    let declared = part.ctype.params.get("charset").map(String::as_str);
    let body = charset::decode(&decoded(part)?, declared)?;
    if body.trim_start().starts_with("-----BEGIN PGP MESSAGE") {
        return Err(encrypted());
    }
    if part.ctype.mimetype == "text/plain" {
        let own = replies::own_words(&body, sender, is_forward);
        return Ok((plain::read(&own).blocks, plain::read(&body).blocks));
    }
    let tree = Tree::parse(&body, Syntax::Html)?;
    let blocks = |is_left_out: &dyn Fn(Node) -> bool| {
        let mut parts = html::parts(tree.root(), is_left_out);
        // A message's pictures are mostly logos, and those that it carries are reported as attachments.
        parts.retain(|part| !matches!(part, Part::Image { .. }));
        Outline::of(None, parts).blocks
    };
    let own = blocks(&replies::html_filter(tree.root(), is_forward));
    Ok((
        replies::own_blocks(own, sender, is_forward),
        blocks(&|_| false),
    ))
}
