//! A subject that several pages or sources ask for.

use std::collections::BTreeMap;

use catena_notes::message;
use catena_page::names::{name_key, spelling_key};

use crate::lint::context::Context;
use crate::lint::facts::Facts;
use crate::lint::report::{NextAction, Severity};
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "wanted-page",
    title: "Wanted pages",
    severity: Severity::Info,
    why: "Several pages link to this name, or several sources mention it, and it has no page.",
    details: "It is reported once, at the first place that wants it. `catena create NAME` writes the page from the \
        sources.",
    check: Check::Wiki(check),
};

/// What one page or source wants is a dead link or a passing mention.
const LEAST: usize = 2;

fn check(context: &Context, facts: &Facts, report: &mut Report) {
    let catalog = &context.wiki.catalog;
    let mut wanted: BTreeMap<String, Vec<(&str, &str, usize)>> = BTreeMap::new();
    for (key, wishes) in &facts.wanted {
        wanted.insert(
            key.clone(),
            wishes
                .iter()
                .map(|wish| (wish.name.as_str(), wish.path.as_str(), wish.offset))
                .collect(),
        );
    }
    for record in catalog.records.values() {
        record.wanted.iter().for_each(|name| {
            wanted
                .entry(spelling_key(name))
                .or_default()
                .push((name, &record.page, 0))
        });
    }
    for (key, mut wishes) in wanted {
        wishes.dedup_by_key(|(_, path, _)| *path);
        let (name, path, offset) = wishes[0];
        if wishes.len() >= LEAST
            && !key.is_empty()
            && catalog.with_key(&name_key(name)).is_empty()
            && !catalog.was_removed(name)
        {
            report
                .add(
                    path,
                    offset,
                    &key,
                    message!(
                        page_wanted,
                        "“{name}” has no page, and {pages} pages want one.",
                        name,
                        pages = wishes.len()
                    ),
                )
                .next(NextAction::Create, name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_a_name_that_two_pages_want_once() {
        check(
            &RULE,
            "=== Cup.md\n«[[Kettle]]» [[Spoon]] [[Spoon]] [[old/Tea]]\n=== Pot.md\n[[kettles]] [[old/Tea]]\n=== Tea.md",
        );
    }
}
