//! Properties whose YAML cannot be read.

use catena_notes::markdown::Link;
use catena_notes::markdown::properties::{self, Properties};
use catena_notes::message;
use catena_page::ranges::Edit;

use crate::lint::context::Context;
use crate::lint::note::Note;
use crate::lint::report::Severity;
use crate::lint::rule::{Action, Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "invalid-properties",
    title: "Invalid properties",
    severity: Severity::Error,
    why: "The YAML at the top cannot be read, so Obsidian ignores every property of the note.",
    details: "Quoting a value that holds a colon or starts with a symbol is safe, and so is dropping a line that \
        repeats an earlier one. It is a guess where it would bring a link to life, since that link may be \
        dead.",
    check: Check::Note(check),
};

fn check(context: &Context, note: &Note, report: &mut Report) {
    let Some(problem) = &note.parsed.properties.problem else {
        return;
    };
    let offset = note
        .repair
        .as_ref()
        .map_or(0, |(edits, _)| edits[0].range.start);
    let found = report.add(note.path, offset, "", problem.clone());
    if let Some((edits, _)) = &note.repair {
        let head = &note.text[..note.parsed.body];
        let targets = note.text[..note.parsed.body]
            .match_indices("[[")
            .filter_map(|(at, _)| Link::wikilink(&head[at..]));
        let is_plain = |link: Link| {
            link.subpath.is_none()
                && !link.target.contains('/')
                && context.vault.named(&format!("{}.md", link.target)).len() == 1
        };
        let is_exact = |link: &Link| {
            link.subpath.is_none() && context.vault.contains(&format!("{}.md", link.target))
        };
        let is_safe = !head.contains("](")
            && targets
                .into_iter()
                .all(|link| is_exact(&link) || is_plain(link));
        found.fix(
            is_safe,
            message!(fix_quote_values, "Quote the values"),
            Action::Edit(edits.clone()),
        );
    }
}

/// The edits that make a note's properties valid, and the properties then.
pub fn mended(text: &str) -> Option<(Vec<Edit>, Properties)> {
    let yaml = properties::split(text).0?;
    let mut at = text.find(yaml)?;
    let (mut edits, mut new) = (Vec::new(), String::new());
    let lines: Vec<&str> = yaml.split_inclusive('\n').collect();
    for (number, line) in lines.iter().enumerate() {
        let stands_alone = lines
            .get(number + 1)
            .is_none_or(|next| !next.starts_with([' ', '\t', '-']));
        let is_top = !line.starts_with([' ', '\t', '-', '#']);
        let pair = line
            .trim_end()
            .split_once(": ")
            .filter(|_| is_top && stands_alone);
        let item = line
            .trim_end()
            .split_once("- ")
            .filter(|(indent, _)| indent.trim().is_empty());
        let is_invalid = |(_, value): &(&str, &str)| {
            Properties::from_yaml(&format!("key: {value}"))
                .problem
                .is_some()
        };
        let starts_oddly =
            |(_, value): &(&str, &str)| value.starts_with(['@', '`', '%', '*', '"', '\'']);
        let mended = match pair.or(item.filter(starts_oddly)).filter(is_invalid) {
            _ if pair.is_some() && lines[..number].contains(line) => String::new(),
            Some((_, value)) => {
                let start = line.trim_end().len() - value.len();
                format!(
                    "{}{}{}",
                    &line[..start],
                    quoted(value.trim()),
                    &line[line.trim_end().len()..]
                )
            }
            None => (*line).into(),
        };
        new.push_str(&mended);
        edits.extend((mended != *line).then(|| Edit::new(at..at + line.len(), mended)));
        at += line.len();
    }
    let properties = Properties::from_yaml(&new);
    (properties.problem.is_none() && !edits.is_empty()).then_some((edits, properties))
}

/// Links with commas between them were meant as a list.
fn quoted(value: &str) -> String {
    let items: Vec<&str> = value.split(',').map(str::trim).collect();
    if items
        .iter()
        .all(|item| item.starts_with("[[") && item.ends_with("]]"))
    {
        return serde_json::Value::from(items).to_string();
    }
    // A list that does not close cannot be told from text, and quoting would make it text.
    if value.starts_with(['[', '{']) && !value.contains([']', '}']) {
        value.into()
    } else {
        serde_json::Value::from(value).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn quotes_a_title_with_a_colon_and_drops_a_repeated_line() {
        let vault = check(
            &RULE,
            "=== A.md
---
type: entity
«»title: Tea: a \"short\" history
related: [[B]], [[B]]
type: entity
---
=== B.md
---
title: \"Fine: quoted\"
---",
        );
        assert_eq!(
            vault.text("A.md"),
            "---\ntype: entity\ntitle: \"Tea: a \\\"short\\\" history\"\nrelated: [\"[[B]]\",\"[[B]]\"]\n---\n"
        );
    }

    #[test]
    fn leaves_alone_what_it_cannot_be_sure_of() {
        let vault = check(
            &RULE,
            "=== A.md\n«»---\ntags: [tea, cup\n---\n=== B.md\n---\n«»see: [[Gone]], [[A]]\n---",
        );
        assert_eq!(vault.findings(&[RULE.name]).len(), 2);
    }
}
