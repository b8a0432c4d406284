//! A link that resolves only because its folder is the end of another's name.

use catena_notes::message;
use catena_page::citation::link_target;

use crate::lint::context::Context;
use crate::lint::note::{Note, Outlink};
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "wrong-folder",
    title: "Links that name a folder wrongly",
    severity: Severity::Warning,
    why: "The link names a folder that does not exist. Obsidian finds the note only because a real folder's name \
        ends the same way, and other tools do not find it.",
    details: "`[[en/Tea]]` reaches `wiki-en/Tea.md` in this way. A path that leaves out whole folders at its start \
        is fine. The fix is safe: it spells out the path of the same note.",
    check: Check::Link(check),
};

fn check(_: &Context, note: &Note, out: &Outlink, report: &mut Report) {
    let link = out.link;
    let Some(target) = out
        .target
        .filter(|_| link.target.contains('/') && !link.target.starts_with(['.', '/']))
    else {
        return;
    };
    let mut pairs = link.target.rsplit('/').zip(target.rsplit('/')).skip(1);
    let is_same = |written: &str, real: &str| {
        written == real || written.to_lowercase() == real.to_lowercase()
    };
    if let Some((written, real)) = pairs.find(|(written, real)| !is_same(written, real)) {
        let message = message!(
            wrong_folder,
            "“{link}” names the folder {written}, which is really {real}.",
            written,
            real,
            link = link.target
        );
        let found = report.add(note.path, link.range.start, &link.target, message);
        found.edit(
            true,
            message!(fix_link_to, "Link to {page}", page = link_target(target)),
            note.retarget(link, target, link.subpath.as_deref()),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn spells_out_the_folder_and_keeps_the_rest() {
        let vault = check(
            &RULE,
            "=== wiki-en/drinks/Tea.md
## Heat
=== wiki-en/Monday.md
«[[en/drinks/Tea#Heat|hot]]» [[drinks/Tea]] [[Wiki-EN/drinks/tea]] [[./drinks/Tea]]",
        );
        assert!(
            vault
                .text("wiki-en/Monday.md")
                .starts_with("[[wiki-en/drinks/Tea#Heat|hot]] [[drinks/Tea]]")
        );
    }
}
