//! Turns first mentions of other pages into links, and takes out links to pages that are gone.

use std::collections::BTreeSet;
use std::ops::Range;

use catena_notes::markdown::escape::{escape, link_label};
use catena_notes::markdown::pieces::{Piece, leading_link, pieces};
use catena_notes::sentences::is_cjk;
use catena_notes::vault::Vault;
use catena_page::citation::{is_linkable, link_to};
use catena_page::names::{continues_number, name_key, words};
use catena_page::{Claim, Page, Placed, Role, claims_mut, placed, retain};

use super::catalog::Catalog;

/// The longest name that is looked for, in words or Chinese characters.
const MAX_WORDS: usize = 10;

/// Where `text` names a page, longest names first and without overlap. It costs the same in a wiki of any size.
pub fn mentions<'a>(text: &str, catalog: &'a Catalog) -> Vec<(Range<usize>, Vec<&'a str>)> {
    let found: Vec<(usize, &str)> = words(text).collect();
    let end_of = |at: usize| found[at].0 + found[at].1.len();
    let joins_next = |at: &usize| {
        let gap = found
            .get(at + 1)
            .map(|(start, _)| &text[end_of(*at)..*start]);
        gap.is_some_and(|gap| matches!(gap, "" | " " | "-" | "’" | "'" | "." | " & " | "·" | "/"))
    };
    let mut mentions = Vec::new();
    let mut at = 0;
    while at < found.len() {
        if !catalog.may_start_name(found[at].1) {
            at += 1;
            continue;
        }
        let longest = 1 + (at..).take(MAX_WORDS - 1).take_while(joins_next).count();
        let mut named = (1..=longest).rev().map(|length| {
            let name = &text[found[at].0..end_of(at + length - 1)];
            (length, catalog.with_key(&name_key(name)))
        });
        // "Tana" in "the Tana Bridge" is the start of another name.
        let is_capital =
            |at: usize| found[at].1.starts_with(char::is_uppercase) && found[at].1.len() > 1;
        let runs_on = |at: usize| {
            let Some((start, next)) = found.get(at + 1) else {
                return false;
            };
            match &text[end_of(at)..*start] {
                " " => is_capital(at) && is_capital(at + 1),
                // LoRA-FA and GPT-4
                "-" => !next.starts_with(char::is_lowercase),
                _ => continues_number(&text[end_of(at)..]),
            }
        };
        match named.find(|(length, pages)| !pages.is_empty() && !runs_on(at + length - 1)) {
            Some((length, pages)) => {
                mentions.push((found[at].0..end_of(at + length - 1), pages));
                at += length;
            }
            None => at += 1,
        }
    }
    mentions
}

/// Links each other page once, in the compiler's paragraphs.
pub fn link(page: &mut Page, path: &str, catalog: &Catalog, vault: &Vault) {
    let mut linked: BTreeSet<String> = [path.to_owned()].into();
    for (piece, _) in page
        .claims()
        .into_iter()
        .flat_map(|claim| pieces(&claim.text))
    {
        if let Piece::Link(link) = piece {
            linked.extend(vault.resolve(&link.target, path).map(String::from));
        }
    }
    rewrite(page, &mut |claim, piece, raw| {
        // A label in italics names the source of a side of a dispute.
        if *piece != Piece::Text || (!claim.is_cited() && claim.text.starts_with(['*', '_'])) {
            return raw.into();
        }
        let (mut text, mut done) = (String::new(), 0);
        for (range, pages) in mentions(raw, catalog) {
            let (before, words) = (&raw[..range.start], &raw[range.clone()]);
            let [target] = pages[..] else { continue };
            let info = &catalog.pages[target];
            // "apple" is not the company, and neither the "amp" of `&amp;` nor the "Orb" of `\text{Orb}` is a word.
            let is_common_word = info.kind == "entity"
                && !words.contains([' '])
                && words == words.to_lowercase()
                && !words.starts_with(is_cjk)
                && words.starts_with(char::is_lowercase)
                && !info.title.starts_with(char::is_lowercase);
            let is_safe = !before.ends_with(['&', '!', '\\', '{'])
                && !is_in_longer_name(before, &raw[range.end..])
                && link_label(words) == words
                && is_linkable(target);
            if is_safe
                && !is_common_word
                && words.chars().count() > 1
                && linked.insert(target.into())
            {
                text.extend([&raw[done..range.start], &link_to(target, words)]);
                done = range.end;
            }
        }
        text + &raw[done..]
    });
}

/// Whether the text on either side makes a name part of a longer one: `LoRA-FA`, `Q-LoRA`, `Node.js`, `lora_alpha`.
fn is_in_longer_name(before: &str, after: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() && !is_cjk(c);
    let joiners = ['-', '‐', '‑', '_', '.', '@'];
    before
        .strip_suffix(joiners)
        .is_some_and(|rest| rest.ends_with(is_word))
        || after
            .strip_prefix(joiners)
            .is_some_and(|rest| rest.starts_with(is_word))
}

/// Takes out the compiler's links that lead nowhere. In a sentence their words stay, and in a list of links or a
/// property they go.
pub fn unlink_dead(page: &mut Page, path: &str, vault: &Vault) {
    for key in Vec::from_iter(page.front.keys().map(String::from)) {
        let target = |value: &String| {
            Some(
                leading_link(value)
                    .filter(|(_, rest)| rest.is_empty())?
                    .0
                    .target,
            )
        };
        let targets: Vec<String> = page
            .front
            .exact(&key)
            .iter()
            .map(target)
            .collect::<Option<_>>()
            .unwrap_or_default();
        let alive = targets
            .iter()
            .filter_map(|target| vault.resolve(target, path));
        let alive: Vec<String> = alive.map(String::from).collect();
        if alive.len() < targets.len() {
            page.set_links(&key, &alive);
        }
    }
    let is_dead = |piece: &Piece| matches!(piece, Piece::Link(link) if vault.resolve(&link.target, path).is_none());
    // The live links of a list of links that has a dead one.
    let left_of = |claim: &Claim| {
        let (links, rest): (Vec<_>, Vec<_>) = pieces(&claim.text)
            .into_iter()
            .partition(|(piece, _)| matches!(piece, Piece::Link(_)));
        let is_list = !claim.is_cited()
            && rest
                .iter()
                .all(|(_, raw)| !raw.contains(char::is_alphanumeric));
        let alive: Vec<&str> = links
            .iter()
            .filter(|(piece, _)| !is_dead(piece))
            .map(|(_, raw)| *raw)
            .collect();
        (is_list && alive.len() < links.len()).then(|| alive.join(", "))
    };
    let is_prose = |at: &Placed| matches!(at.role, Role::Sentence | Role::Item);
    let left: Vec<Option<String>> = placed(&page.blocks)
        .iter()
        .map(|at| left_of(at.claim).filter(|_| is_prose(at) && !at.claim.is_persons()))
        .collect();
    for (claim, left) in claims_mut(&mut page.blocks).into_iter().zip(&left) {
        if let Some(left) = left.as_ref().filter(|left| !left.is_empty()) {
            claim.text.clone_from(left);
        }
    }
    let mut left = left.iter();
    retain(
        &mut page.blocks,
        &mut |_| !matches!(left.next(), Some(Some(links)) if links.is_empty()),
    );
    rewrite(page, &mut |_, piece, raw| match piece {
        Piece::Link(link) if vault.resolve(&link.target, path).is_none() => escape(link.shown()),
        _ => raw.into(),
    });
}

fn rewrite(page: &mut Page, change: &mut dyn FnMut(&Claim, &Piece, &str) -> String) {
    page.rewrite_prose(&mut |claim| {
        pieces(&claim.text)
            .iter()
            .map(|(piece, raw)| change(claim, piece, raw))
            .collect()
    });
}
