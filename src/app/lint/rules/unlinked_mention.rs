//! A page that names another without ever linking to it.

use std::ops::Range;

use catena_notes::markdown::escape::link_label;
use catena_notes::message;
use catena_notes::sentences::is_cjk;
use catena_page::citation::{is_linkable, link_target, link_to};
use catena_page::ranges::Edit;

use crate::lint::context::Context;
use crate::lint::hashing::hash;
use crate::lint::note::Note;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "unlinked-mention",
    title: "Unlinked mentions",
    severity: Severity::Info,
    why: "The page names another page and never links to it.",
    details: "Only the first mention counts, outside headings, quotations, code and links. A name of one word must \
        be capitalised in mid-sentence, and not be part of a longer name. Linking it is a guess, since the \
        same words can mean something else.",
    check: Check::Note(check),
};

/// More in one page would bury the rest.
const MOST: usize = 10;

fn check(context: &Context, note: &Note, report: &mut Report) {
    let (mentions, folder) = (
        context.mentions(),
        hash(context.wiki.schema.layout.folder_of(note.path)),
    );
    let mut linked: Vec<String> = Vec::new();
    let (mut at, mut count) = (0, 0);
    while at < note.words.len() && count < MOST {
        let Some((length, page, is_proper)) =
            mentions.longest(folder, &note.words[at..], note.text)
        else {
            at += 1;
            continue;
        };
        let range = note.words[at].range.start..note.words[at + length - 1].range.end;
        at += length;
        let is_new = |page: &&str| {
            *page != note.path
                && !linked.iter().any(|known| known == page)
                && !note.links().any(|out| out.target == Some(page))
        };
        let Some(page) = page
            .filter(is_new)
            .filter(|_| is_prose(note, &range) && is_name(note, &range, length, is_proper))
        else {
            continue;
        };
        linked.push(page.into());
        // A dead link that means the page has its own finding.
        if note.outlinks().any(|out| {
            out.target.is_none()
                && context
                    .guess(out.link, note.path)
                    .is_some_and(|guess| guess.path == page)
        }) {
            continue;
        }
        count += 1;
        let words = &note.text[range.clone()];
        let found = report.add(
            note.path,
            range.start,
            page,
            message!(
                unlinked_mention,
                "“{words}” has a page, which this one never links to.",
                words
            ),
        );
        let in_table = note.text[note.line_at(range.start)]
            .trim_start()
            .starts_with('|');
        let link = link_to(page, words).replace('|', if in_table { "\\|" } else { "|" });
        let edit =
            (is_linkable(page) && link_label(words) == words).then(|| Edit::new(range, link));
        found.edit(
            false,
            message!(fix_link_to, "Link to {page}", page = link_target(page)),
            edit,
        );
    }
}

/// Not a heading, a quotation, an excerpt's caption, a link's words, a tag, an address or part of a compound.
fn is_prose(note: &Note, range: &Range<usize>) -> bool {
    let line = note.line_at(range.start);
    let (before, after) = (
        &note.text[line.start..range.start],
        &note.text[range.end..line.end.max(range.end)],
    );
    let is_open = |opener: char, closer: char| before.rfind(opener) > before.rfind(closer);
    let is_joined = before.ends_with(['/', '#', '.', '-', '_', '@', '!', '\\', '&', '='])
        || after.starts_with(['/', '_', '-', '@'])
        || after
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    !before.trim_start().starts_with(['#', '>', '—'])
        && !is_open('[', ']')
        && !is_open('“', '”')
        && !is_open('«', '»')
        && !is_joined
}

/// Whether the words are the name itself, and neither an ordinary word nor part of a longer name.
fn is_name(note: &Note, range: &Range<usize>, length: usize, is_proper: bool) -> bool {
    let words = &note.text[range.clone()];
    if words.starts_with(is_cjk) || !words.contains(char::is_alphabetic) {
        return length > 1 && words.starts_with(is_cjk);
    }
    let line = note.line_at(range.start);
    let before = note.text[line.start..range.start].trim_end_matches(['*', '_']);
    let previous = before
        .strip_suffix(' ')
        .and_then(|before| before.rsplit(' ').next())
        .unwrap_or_default();
    let is_first = before.trim_start_matches(['-', '*', ' ']).trim_end() == previous;
    let is_word = previous.ends_with(char::is_alphabetic);
    let follows_capital = is_word
        && previous
            .trim_start_matches(['*', '(', '"'])
            .starts_with(char::is_uppercase)
        && !(is_first && previous.len() < 4);
    let precedes_capital = note.text[range.end..]
        .strip_prefix(' ')
        .is_some_and(|after| after.starts_with(char::is_uppercase));
    let is_capitalised = words.starts_with(char::is_uppercase);
    let is_acronym = words.chars().filter(|c| c.is_uppercase()).count() > 1;
    let stands_out = length > 1
        || (is_proper && (is_acronym || (is_capitalised && (is_word || previous.ends_with(',')))));
    stands_out && !(is_capitalised && (follows_capital || precedes_capital))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::{check, is_all_compiled, page};
    use crate::testing::Fixture;

    const PAGES: &str = "=== Green tea.md\n=== Apple.md\n=== 绿茶.md\n";

    #[test]
    fn flags_the_first_mention_of_each_page() {
        let vault = check(
            &RULE,
            &format!(
                "{PAGES}=== Monday.md\nI drank «green tea» at «Apple».\nMore green tea. 我喝«绿茶»。"
            ),
        );
        assert!(
            vault.accepted(RULE.name, "Monday.md").starts_with(
                "I drank [[Green tea|green tea]] at [[Apple|Apple]].\nMore green tea."
            )
        );
    }

    #[test]
    fn a_no_break_space_hides_no_name() {
        check(
            &RULE,
            &format!("{PAGES}=== Monday.md\nI drank «green\u{a0}tea»."),
        );
    }

    #[test]
    fn is_quiet_for_ordinary_words_longer_names_and_markup() {
        check(
            &RULE,
            &format!(
                "{PAGES}=== Monday.md
# Green tea
Apple pie has an apple, says the Big Apple. It is `green tea`, [green tea](https://example.org/Apple) or green, tea.
=== Tuesday.md
Some green tea, and later [[Green tea]]."
            ),
        );
    }

    #[test]
    fn a_linked_paragraph_stays_the_compilers() {
        let vault = Fixture::with(&format!(
            "{PAGES}=== Cup.md\n{}",
            page(&[("A cup holds green tea.", "raw/Tea")])
        ));
        let text = vault.accepted(RULE.name, "Cup.md");
        assert!(
            text.contains("[[Green tea|green tea]].") && is_all_compiled(&text),
            "{text}"
        );
    }
}
