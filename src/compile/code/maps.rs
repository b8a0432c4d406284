//! The two pages that the core writes for a repository without a model: its dependencies and its files. They hold no
//! counts or dates, so they change only when an import or a file does.

use std::collections::{BTreeMap, BTreeSet};

use catena_formats::markdown::anchor_of;
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::escape::{escape, link_label};
use catena_notes::paths::parent;
use catena_notes::vault::file_name;
use catena_page::citation::{link_target, link_to};
use catena_page::names::{file_stem, name_key};
use catena_page::region::line_end;
use catena_page::report;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;

use super::modules::title;
use super::{COPY, Repository, STRUCTURE, is_compiled, is_copy, is_gone, pages_folder};

/// The type of these pages.
pub const MAP: &str = "code-map";
const START: &str = "<!-- catena-map -->";
const END: &str = "<!-- /catena-map -->";
const NAMES: [&str; 2] = ["dependencies", "files"];
/// Mermaid refuses a diagram with over 500.
const MAX_ARROWS: usize = 400;
/// Up to this many, one diagram can be followed.
const READABLE_ARROWS: usize = 30;
const MAX_OTHER_FILES: usize = 500;

fn path(wiki: &Wiki, repository: &str, name: &str) -> String {
    format!(
        "{}/{}.md",
        pages_folder(wiki, repository),
        file_stem(&title(repository, name))
    )
}

pub fn stage_maps(editor: &mut Editor, repository: &Repository) {
    if !is_compiled(editor, &repository.copy) {
        return;
    }
    let name = &repository.name;
    let descriptions = [
        format!("Which modules of {name} import which, as a diagram."),
        format!("Every file of {name}, by module."),
    ];
    let bodies = [dependencies(editor, repository), files(editor, repository)];
    for ((kind, description), body) in NAMES.into_iter().zip(descriptions).zip(bodies) {
        let path = path(editor, name, kind);
        let old = editor.text(&path).unwrap_or_else(|| {
            let mut front = FrontMatter::default();
            front.set_trusted("type", MAP);
            front.set_text("description", &description);
            format!("{}{START}\n{END}\n", front.render("\n"))
        });
        // Without its marks, the page is a person's.
        if let Some([before, inside, after]) = parts(&old) {
            let text = format!(
                "{START}\n\n{}{END}{}",
                report::with_hashes(&body),
                report::moved_below(inside)
            );
            let text = text.replace('\n', line_end(&old));
            editor.put(&path, Some(format!("{before}{text}{after}")));
        }
    }
}

/// What stands before the marks, between them, and after them.
fn parts(text: &str) -> Option<[&str; 3]> {
    let (before, rest) = text.split_once(START)?;
    let (inside, after) = rest.split_once(END)?;
    Some([before, inside, after])
}

/// A module that is gone leaves no record, so that it is compiled again if it comes back. Retracting the last
/// note takes the generated pages along.
pub fn retract(editor: &mut Editor, source: &str, source_page: &str) {
    if is_gone(editor, source) {
        editor.delete_page(source_page);
    } else if is_copy(editor, source) && !is_compiled(editor, parent(source)) {
        for name in NAMES {
            let path = path(
                editor,
                file_name(parent(source)).trim_end_matches(COPY),
                name,
            );
            let Some(text) = editor.text(&path) else {
                continue;
            };
            let Some([before, inside, after]) = parts(&text) else {
                continue;
            };
            let after = report::moved_below(inside) + after;
            let is_bare = FrontMatter::parse(before).1.trim().is_empty() && after.trim().is_empty();
            editor.put(
                &path,
                (!is_bare).then(|| format!("{before}{START}\n{END}{after}")),
            );
        }
    }
}

/// A link to the page with this title, if a model found enough to write one.
fn page_link(wiki: &Wiki, title: &str, words: &str) -> String {
    wiki.catalog
        .with_key(&name_key(title))
        .first()
        .map_or_else(|| escape(words), |page| link_to(page, words))
}

fn introduction(wiki: &Wiki, repository: &Repository, other: &str) -> String {
    let name = &repository.name;
    let architecture = page_link(wiki, &title(name, STRUCTURE), "architecture");
    format!(
        "See also the {architecture} and the {} of {}.\n\n",
        link_to(&path(wiki, name, other), other),
        escape(name)
    )
}

fn dependencies(wiki: &Wiki, repository: &Repository) -> String {
    let Repository {
        modules, imports, ..
    } = repository;
    let mut text = introduction(wiki, repository, "files");
    text += "An arrow leads from a module to one that it imports. It is computed from the code in Rust, TypeScript, JavaScript, Python and Go.\n\n";
    let labels: Vec<&str> = modules.iter().map(|module| module.label()).collect();
    if imports.len() > READABLE_ARROWS && labels.iter().any(|label| label.contains('/')) {
        let tops: Vec<&str> = labels
            .iter()
            .map(|label| label.split('/').next().unwrap_or(label))
            .collect();
        text += &format!("## Top folders\n\n{}\n\n", diagram(&tops, imports));
    }
    if imports.len() <= MAX_ARROWS {
        text += &format!("## Modules\n\n{}\n\n", diagram(&labels, imports));
    }
    text += "## Imports\n\n";
    let link = |at: usize| page_link(wiki, &modules[at].title, labels[at]);
    for at in 0..modules.len() {
        let imported: Vec<String> = imports
            .range((at, 0)..(at + 1, 0))
            .map(|(_, to)| link(*to))
            .collect();
        text += &format!(
            "- {} imports {}\n",
            link(at),
            if imported.is_empty() {
                "no other module".into()
            } else {
                imported.join(", ")
            }
        );
    }
    text
}

/// Modules with the same label are one box. A box is named by its label's hash, so a new one renames no other.
fn diagram(labels: &[&str], imports: &BTreeSet<(usize, usize)>) -> String {
    let ids: BTreeMap<&str, String> = labels
        .iter()
        .map(|label| {
            (
                *label,
                format!("m{}", catena_notes::hash::short_hash(label)),
            )
        })
        .collect();
    let boxes = ids
        .iter()
        .map(|(label, id)| format!("  {id}[{}]\n", catena_notes::mermaid::label(label)));
    let arrows: BTreeSet<(&str, &str)> = imports
        .iter()
        .map(|(from, to)| (labels[*from], labels[*to]))
        .collect();
    let arrows = arrows
        .iter()
        .filter(|(from, to)| from != to)
        .map(|(from, to)| format!("  {} --> {}\n", ids[from], ids[to]));
    format!(
        "```mermaid\nflowchart LR\n{}```",
        boxes.chain(arrows).collect::<String>()
    )
}

fn files(wiki: &Wiki, repository: &Repository) -> String {
    let mut text = introduction(wiki, repository, "dependencies");
    for module in &repository.modules {
        let note = module.note(&repository.copy);
        text += &format!(
            "## {}\n\nPage: {}\n\n",
            escape(module.label()),
            page_link(wiki, &module.title, module.label())
        );
        for file in &module.files {
            let anchor = anchor_of(file);
            text += &format!(
                "- [[{}#{anchor}|{}]]\n",
                link_target(&note),
                link_label(file)
            );
        }
        text += "\n";
    }
    if !repository.others.is_empty() {
        text += "## Other files\n\n";
        text.extend(
            repository
                .others
                .iter()
                .take(MAX_OTHER_FILES)
                .map(|file| format!("- {}\n", escape(file))),
        );
        text += if repository.others.len() > MAX_OTHER_FILES {
            "- and more\n"
        } else {
            ""
        };
    }
    text
}
