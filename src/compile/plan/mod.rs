//! Planning: a model reads each source and says which pages its passages should feed. It writes no text of a page.

pub mod builtin;
pub mod candidates;
pub mod reading;
pub mod reconcile;
pub mod titles;

use std::collections::BTreeSet;

use catena_formats::{BlockKind, Source};
use catena_notes::error::Result;
use catena_notes::sentences::unmarked;
use catena_page::names::{name_key, subject_key};
use catena_store::model::reply;
use catena_store::wiki::Wiki;
use serde_json::Value;

use crate::context::CompileContext;
use crate::report::Warnings;

/// Where one source's passages go. Passages are named by their positions in the source.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub subjects: Vec<Subject>,
    /// Who speaks, and what kind of evidence it is. It guides the writers, and is never evidence.
    pub about: String,
    /// The passages for the source's own page.
    pub key: BTreeSet<usize>,
    pub comparisons: Vec<Comparison>,
    /// Passages of chunks that failed.
    pub unread: BTreeSet<usize>,
    /// How many chunks a model read, each without seeing the others.
    pub chunks: usize,
    pub warnings: Warnings,
}

/// A page that a source feeds.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub name: String,
    pub kind: String,
    pub aliases: Vec<String>,
    /// What the source claims about it.
    pub gist: String,
    /// What the page should cover, and leave to others.
    pub brief: String,
    /// The name of the page that it is a part of.
    pub parent: String,
    /// Its place in the order of writing, in which related pages are neighbours.
    pub rank: usize,
    pub passages: BTreeSet<usize>,
}

/// A proposal for a page that sets other pages side by side.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub name: String,
    pub pages: Vec<String>,
    pub brief: String,
}

/// Plans the `fresh` passages of a source. `others` are the titles of the sources that are read beside it.
pub async fn plan(
    context: &CompileContext<'_>,
    source: &Source,
    fresh: &[usize],
    others: &[&str],
) -> Result<Plan> {
    if fresh.is_empty() {
        Ok(Plan::default())
    } else if let Some(home) = &source.code {
        Ok(for_code(context, source, home.kind, fresh))
    } else if context.model.is_builtin() {
        Ok(builtin::plan(context.wiki, source, fresh))
    } else {
        reading::read(context, source, fresh, others).await
    }
}

/// A repository's note feeds the page with its title, so no model need be asked.
fn for_code(context: &CompileContext, source: &Source, kind: &str, fresh: &[usize]) -> Plan {
    // `builtin` copies what it is given, and a remark reads better than a function.
    let is_prose = |at: &usize| source.passages[*at].kind != BlockKind::Code;
    let remarks: Vec<usize> = fresh.iter().copied().filter(is_prose).collect();
    let is_enough = remarks.len() > 1 || fresh.len() < source.ids().len();
    let offered = if context.model.is_builtin() && is_enough {
        &remarks
    } else {
        fresh
    };
    let mut plan = Plan {
        key: remarks.first().copied().into_iter().collect(),
        ..Plan::default()
    };
    plan.add(Subject {
        name: source.title.clone(),
        kind: kind.into(),
        passages: crate::code::chosen(source, offered),
        ..Subject::default()
    });
    plan
}

impl Plan {
    /// Adds a subject, or its passages to the one that has its name.
    pub fn add(&mut self, subject: Subject) {
        let key = subject_key(&subject.name);
        if !subject.name.contains(char::is_alphanumeric) || subject.passages.is_empty() {
            return;
        }
        match self
            .subjects
            .iter_mut()
            .find(|known| subject_key(&known.name) == key)
        {
            Some(known) => {
                known.passages.extend(subject.passages);
                known.aliases.extend(subject.aliases);
                if !known.gist.contains(&subject.gist) {
                    known.gist = format!("{} {}", known.gist, subject.gist);
                }
            }
            None => self.subjects.push(subject),
        }
    }
}

impl Subject {
    /// The page that it has already, by its name or, failing that, by an alias that is a page's title.
    pub fn existing_page(&self, wiki: &Wiki) -> Option<String> {
        self.page_by_name(wiki).or_else(|| self.page_by_alias(wiki))
    }

    fn page_by_name(&self, wiki: &Wiki) -> Option<String> {
        let catalog = &wiki.catalog;
        let named = catalog.called(&self.name).into_iter();
        named
            .min_by_key(|path| catalog.pages[*path].kind != self.kind)
            .map(String::from)
    }

    /// The page that only an alias leads to. A remake has the title of its original, so a model is asked about it.
    fn page_by_alias(&self, wiki: &Wiki) -> Option<String> {
        let catalog = &wiki.catalog;
        let is_same_kind = |path: &&str| catalog.pages[*path].kind == self.kind;
        // "Mercury (element)" is set apart on purpose, and its alias "Mercury" must not undo that.
        if self.name.ends_with(')') || self.page_by_name(wiki).is_some() {
            return None;
        }
        self.aliases.iter().find_map(|alias| {
            let key = name_key(alias);
            let is_title = |path: &&str| name_key(&catalog.pages[*path].title) == key;
            catalog
                .with_key(&key)
                .into_iter()
                .filter(is_title)
                .find(is_same_kind)
                .map(String::from)
        })
    }
}

impl Comparison {
    fn read_all(list: &Value, wiki: &Wiki) -> Vec<Self> {
        let read = |item: &Value| Self {
            name: read_name(&item["name"], wiki),
            pages: read_names(&item["pages"], 12, wiki),
            brief: reply::text(&item["brief"]),
        };
        let is_usable = |comparison: &Self| {
            comparison.name.contains(char::is_alphanumeric) && comparison.pages.len() > 1
        };
        reply::items(list)
            .iter()
            .map(read)
            .filter(is_usable)
            .take(3)
            .collect()
    }
}

/// A page's name in a reply, without the markup or the type that a model may copy along with it.
fn read_name(value: &Value, wiki: &Wiki) -> String {
    let text = reply::text(value);
    // The star of A* is part of its name; a pair of them is emphasis.
    let has_star = text.matches('*').count() == 1 && text.ends_with('*');
    let name = unmarked(&text, &['[', ']', '"', '*'][..if has_star { 3 } else { 4 }]);
    let bare = wiki
        .schema
        .types
        .iter()
        .find_map(|kind| name.strip_suffix(&format!(" ({})", kind.name)));
    bare.unwrap_or(name).chars().take(100).collect()
}

fn read_names(list: &Value, most: usize, wiki: &Wiki) -> Vec<String> {
    let names = reply::items(list).iter().map(|name| read_name(name, wiki));
    names.filter(|name| !name.is_empty()).take(most).collect()
}
