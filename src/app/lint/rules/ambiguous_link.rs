//! A link that several files answer to.

use catena_notes::message;
use catena_notes::paths::{is_inside, parent};
use catena_notes::vault::file_name;
use catena_page::citation::link_target;

use crate::lint::context::Context;
use crate::lint::note::{Note, Outlink};
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "ambiguous-link",
    title: "Ambiguous links",
    severity: Severity::Warning,
    why: "Several files answer to the link, and Obsidian picks one by its path, which may not be the one that \
        was meant.",
    details: "It is quiet for a full path, and where just one of the files is in the note's own folder. The fix is a \
        guess: the file of the same wiki folder, or else the one that the link reaches now.",
    check: Check::Link(check),
};

fn check(context: &Context, note: &Note, out: &Outlink, report: &mut Report) {
    let link = out.link;
    let Some(target) = out
        .target
        .filter(|_| !link.target.is_empty() && !link.target.starts_with(['.', '/']))
    else {
        return;
    };
    if link_target(target) == link_target(&link.target) {
        return;
    }
    let ending = format!("/{}", link_target(&link.target).to_lowercase());
    let mut files = context.vault.named(file_name(target));
    files.retain(|file| format!("/{}", link_target(file).to_lowercase()).ends_with(&ending));
    let is_settled = files
        .iter()
        .filter(|file| is_inside(file, parent(note.path)))
        .count()
        == 1;
    if files.len() < 2 || is_settled || link_target(target).to_lowercase() == ending[1..] {
        return;
    }
    let layout = &context.wiki.schema.layout;
    let is_near =
        |file: &str| layout.holds(file) && layout.folder_of(file) == layout.folder_of(note.path);
    let meant = files
        .iter()
        .copied()
        .max_by_key(|file| (*file != note.path, is_near(file), *file == target))
        .unwrap_or(target);
    let other = files
        .iter()
        .find(|file| **file != target)
        .unwrap_or(&target);
    let message = message!(
        link_ambiguous,
        "“{link}” leads to {target}, but could mean {other}.",
        target,
        other,
        link = link.target
    );
    let found = report.add(note.path, link.range.start, &link.target, message);
    found.edit(
        false,
        message!(fix_link_to, "Link to {page}", page = link_target(meant)),
        note.retarget(link, meant, link.subpath.as_deref()),
    );
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_a_name_that_two_notes_share() {
        let vault = check(
            &RULE,
            "=== planets/Mercury.md
=== planets/Venus.md
[[Mercury]]
=== metals/Mercury.md
=== days/Monday.md
«[[Mercury]]» [[planets/Mercury]] [[Venus]]",
        );
        assert!(
            vault
                .accepted(RULE.name, "days/Monday.md")
                .starts_with("[[metals/Mercury|Mercury]]")
        );
    }
}
