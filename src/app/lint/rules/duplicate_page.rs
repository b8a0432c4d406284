//! Two pages about one subject.

use std::collections::BTreeSet;

use catena_notes::front_matter::FrontMatter;
use catena_notes::message;
use catena_notes::paths::parent;
use catena_notes::vault::title;
use catena_page::names::{name_key, spelling_key};

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::hashing::{Hashed, chained, hash};
use crate::lint::names::is_subject;
use crate::lint::report::Severity;
use crate::lint::rule::{Action, Check, Report, Rule};
use crate::lint::sketch;
use crate::pages::merge;

pub const RULE: Rule = Rule {
    name: "duplicate-page",
    title: "Duplicate pages",
    severity: Severity::Warning,
    why: "Two pages have the same name or nearly the same text, so what is known about the subject is split \
        between them.",
    details: "Names are compared without case, accents, punctuation, plurals and \"Ltd\" for \"Limited\", and an \
        alias counts as a name. Texts of 40 words or more are alike when about 80% of their runs of three \
        words are shared. Translations in separate wiki folders, and untyped notes in different folders, are \
        not compared by name. Merging them is a guess.",
    check: Check::Wiki(check),
};

const LEAST_LIKENESS: f32 = 0.8;

fn check(context: &Context, facts: &Facts, report: &mut Report) {
    let (pages, layout) = (&context.wiki.catalog.pages, &context.wiki.schema.layout);
    let subjects = || pages.iter().filter(|(path, page)| is_subject(path, page));
    let key = |path: &str, name: &str| {
        Some(spelling_key(name))
            .filter(|key| !key.is_empty())
            .map(|key| chained(hash(layout.folder_of(path)), hash(&key)))
    };
    let front = |path: &str| FrontMatter::parse(&context.vault.text(path).unwrap_or_default()).0;
    // A book and the event that it is about can share a slug, and then their titles tell them apart.
    let are_peers = |one: &str, other: &str| {
        let fronts = [front(one), front(other)];
        let [own, theirs] = fronts
            .each_ref()
            .map(|front| front.text("title").map(|title| spelling_key(&title)));
        parent(parent(one)) == parent(parent(other))
            && fronts
                .iter()
                .all(|front| front.has(&context.wiki.schema.type_property))
            && own.zip(theirs).is_none_or(|(own, theirs)| own == theirs)
    };
    let mut pairs: Vec<(&str, &str, String)> = Vec::new();
    let mut titles = Hashed::<Vec<&str>>::default();
    for (path, page) in subjects() {
        let Some(same) = key(path, &page.title).map(|key| titles.entry(key).or_default()) else {
            continue;
        };
        // "Mercury (concept)" is set apart from "Mercury" on purpose.
        let is_peer = |other: &&&str| {
            spelling_key(title(other)) == spelling_key(title(path))
                && (parent(other) == parent(path) || are_peers(other, path))
        };
        pairs.extend(same.iter().rev().take(8).find(is_peer).map(|other| {
            (
                path.as_str(),
                *other,
                likeness(&page.title, &pages[*other].title).into(),
            )
        }));
        same.push(path);
    }
    for (path, page) in subjects().filter(|(path, _)| !title(path).ends_with(')')) {
        for alias in &page.aliases {
            let named = key(path, alias)
                .and_then(|key| titles.get(&key))
                .filter(|named| !named.contains(&path.as_str()));
            pairs.extend(
                named
                    .and_then(|named| named.first())
                    .map(|other| (path.as_str(), *other, format!("is also called “{alias}”"))),
            );
        }
    }
    let alike = sketch::alike(
        facts.sketches.iter().map(|(_, sketch)| sketch),
        LEAST_LIKENESS,
    )
    .into_iter();
    pairs.extend(alike.map(|(one, other)| {
        (
            facts.sketches[one].0.as_str(),
            facts.sketches[other].0.as_str(),
            "has nearly the same text".into(),
        )
    }));

    let mut seen = BTreeSet::new();
    for (one, other, why) in pairs
        .into_iter()
        .filter(|(one, other, _)| seen.insert((*one.min(other), *one.max(other))))
    {
        // The page that more notes link to stays.
        let weight = |path: &str| {
            (
                context.vault.linking_to_name(title(path)).len(),
                std::cmp::Reverse(path.len()),
            )
        };
        let (from, into) = if weight(one) > weight(other) {
            (other, one)
        } else {
            (one, other)
        };
        let label = message!(fix_merge, "Merge {from} into {into}", from, into);
        let (from, into) = (from.to_owned(), into.to_owned());
        let stage = Action::Stage(Box::new(move |editor| {
            Ok(merge::stage(editor, &from, &into)?.1)
        }));
        report
            .add(one, 0, other, format!("{other} {why}."))
            .fix(false, label, stage);
    }
}

fn likeness(one: &str, other: &str) -> &'static str {
    if name_key(one) == name_key(other) {
        "has the same name"
    } else {
        "has nearly the same name"
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_plurals_accents_company_forms_and_aliases() {
        check(
            &RULE,
            "=== Acme Limited.md
=== Acme Ltd.md
«»
=== Cafe.md
=== Cafés.md
«»
=== Sencha.md
«»---
aliases: [green-tea]
---
=== Green tea.md",
        );
    }

    #[test]
    fn flags_a_copy_under_another_name_and_merges_it() {
        let text: String = (0..200).map(|number| format!("word{number} ")).collect();
        let other: String = (100..300).map(|number| format!("word{number} ")).collect();
        let vault = check(
            &RULE,
            &format!("=== A.md\n{text}\n=== Bb.md\n«»{text} and more\n=== C.md\n{other} [[A]]"),
        );
        assert!(vault.accepted(RULE.name, "A.md").contains("and more"));
        assert_eq!(vault.host.get("Bb.md"), None);
    }

    #[test]
    fn one_name_in_two_folders_is_a_duplicate_unless_the_titles_differ() {
        let note = |path: &str, title: &str| {
            format!("=== wiki/{path}.md\n---\ntype: any\ntitle: {title}\n---\n")
        };
        check(
            &RULE,
            &(note("books/war", "War") + &note("events/war", "War").replacen("---", "«»---", 1)),
        );
        check(
            &RULE,
            &(note("books/war", "War, the book") + &note("events/war", "War of 1812")),
        );
    }

    #[test]
    fn is_quiet_for_translations_and_names_that_only_look_alike() {
        check(
            &RULE,
            "=== wiki-en/Tea.md\n=== wiki-ru/Tea.md\n=== wiki-en/HTTP.md\n=== wiki-en/HTTPS.md\n=== wiki-en/Python 3.11.md\n=== wiki-en/Python 3.1.1.md\n=== wiki-en/C.md\n=== wiki-en/C++.md\n=== wiki-en/2023/Notes.md\n=== wiki-en/2024/Notes.md",
        );
    }
}
