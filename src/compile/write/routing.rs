//! Sends each plan's passages to the drafts of their pages, and starts the pages that are new.

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_formats::Source;
use catena_notes::front_matter::FrontMatter;
use catena_notes::{message, sentences, vault};
use catena_page::names::{file_stem, holds_name, lost_signs, name_key, subject_key};
use catena_page::record::Record;
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::title_of;

use super::draft::Draft;
use super::drafts::Drafts;
use crate::context::CompileContext;
use crate::evidence::quote::Quote;
use crate::plan::Subject;
use crate::select::task::SourceTask;

/// A page of one sentence helps nobody.
pub const MIN_SENTENCES: usize = 2;
/// The property that links a page to the note that its owner keeps on the same subject.
const OWN_NOTE: &str = "own-note";
const MAX_ALIASES: usize = 5;
const MAX_EARLIER_SOURCES: usize = 4;
const MAX_EARLIER_PASSAGES: usize = 8;

/// What became of one source's passages, beside those that reached a draft.
#[derive(Default)]
pub struct Routed {
    /// Positions that a read-only page could not take.
    pub blocked: BTreeSet<usize>,
    /// Pages that are missing, each with the positions that were meant for it.
    pub missing: Vec<(String, BTreeSet<usize>)>,
}

/// Sends one subject's passages to its page.
pub async fn route(
    context: &CompileContext<'_>,
    drafts: &mut Drafts,
    task: &SourceTask,
    source: &Source,
    subject: &Subject,
    routed: &mut Routed,
) {
    let wiki = context.wiki;
    let path = match subject
        .existing_page(wiki)
        .or_else(|| started_page(drafts, &subject.name))
    {
        Some(path) => path,
        None => {
            if let Some(path) = wiki.catalog.missing_page(&subject.name) {
                drafts.warnings.warn(message!(
                    page_is_missing,
                    "The passages about {subject} were not written, because {page} is missing. They go in if it comes back, or if you make an empty note there.",
                    subject = subject.name,
                    page = path
                ));
                routed.missing.push((path.into(), subject.passages.clone()));
                return;
            }
            start_page(context, drafts, task, source, subject).await
        }
    };
    let Some(draft) = drafts.open(wiki, &path) else {
        routed.blocked.extend(&subject.passages);
        return;
    };
    let ids = subject.passages.iter().map(|at| source.passages[*at].id);
    draft
        .sent
        .entry(source.path.clone())
        .or_default()
        .extend(ids);
    let removed = wiki.removed_passages(&source.path);
    let allowed = subject
        .passages
        .iter()
        .filter(|at| !removed.contains(&source.passages[**at].id));
    draft.offer(allowed.map(|at| Quote::from_source(wiki, source, *at)));
    for (notes, note) in [
        (&mut draft.briefs, &subject.brief),
        (&mut draft.gists, &subject.gist),
    ] {
        if !note.is_empty() && !notes.contains(note) {
            notes.push(note.clone());
        }
    }
}

/// A page that this window has started under that name or alias.
fn started_page(drafts: &Drafts, name: &str) -> Option<String> {
    let key = subject_key(name);
    let is_same = |own: &String| subject_key(own) == key;
    let is_named = |draft: &&Draft| {
        is_same(&draft.title) || draft.page.front.list("aliases").iter().any(is_same)
    };
    let mut new = drafts
        .all
        .iter()
        .filter(|draft| draft.base.is_none() && ![SOURCE, OVERVIEW].contains(&draft.kind.as_str()));
    new.find(is_named).map(|draft| draft.path.clone())
}

/// Links each new page to the page that the plan makes it a part of.
pub fn set_parent(wiki: &Wiki, drafts: &mut Drafts, subject: &Subject) {
    let existing = wiki
        .catalog
        .with_key(&name_key(&subject.parent))
        .first()
        .map(|path| String::from(*path));
    let parent = existing.or_else(|| started_page(drafts, &subject.parent));
    if let (Some(parent), Some(child)) = (parent, started_page(drafts, &subject.name))
        && let Some(draft) = drafts
            .all
            .iter_mut()
            .find(|draft| draft.path == child && child != parent)
    {
        draft.set_parent(&parent);
    }
}

async fn start_page(
    context: &CompileContext<'_>,
    drafts: &mut Drafts,
    task: &SourceTask,
    source: &Source,
    subject: &Subject,
) -> String {
    let wiki = context.wiki;
    let kind = wiki.schema.subject_type(&subject.kind);
    let topic = task
        .topic
        .as_ref()
        .map(|topic| file_stem(topic))
        .unwrap_or_default();
    let (folder, kind) = match &source.code {
        Some(home) => (crate::code::pages_folder(wiki, &home.repository), home.kind),
        None => (wiki.schema.folder_for(kind, &topic), kind.name.as_str()),
    };
    let mut path = wiki.free_path(&folder, &subject.name, kind);
    for number in 2.. {
        let is_others = |draft: &Draft| {
            draft.path.to_lowercase() == path.to_lowercase()
                && lost_signs(&draft.title) != lost_signs(&subject.name)
        };
        if !drafts.all.iter().any(is_others) {
            break;
        }
        path = wiki.free_path(&folder, &format!("{} {number}", subject.name), kind);
    }
    if let Some(same) = drafts
        .all
        .iter()
        .find(|draft| draft.path.to_lowercase() == path.to_lowercase())
    {
        return same.path.clone();
    }
    let mut draft = Draft::start(context, &path, &subject.name, kind);
    draft
        .page
        .set_aliases(&aliases(wiki, source, subject, &path));
    if source.code.is_none() {
        draft.offer(earlier_passages(context, task, subject).await);
        if let Some(note) = own_note(wiki, &subject.name) {
            draft.page.set_links(OWN_NOTE, &[note]);
        }
    }
    drafts.all.push(draft);
    path
}

/// The other names that the source really uses, and the subject's own where no file can have it.
fn aliases(wiki: &Wiki, source: &Source, subject: &Subject, path: &str) -> Vec<String> {
    let mut seen = BTreeSet::from([name_key(&subject.name)]);
    let is_used = |alias: &&String| {
        source
            .passages
            .iter()
            .any(|passage| holds_name(&passage.text, alias))
    };
    let is_free = |alias: &&String| {
        wiki.catalog.with_key(&name_key(alias)).is_empty() && seen.insert(name_key(alias))
    };
    let mut aliases: Vec<String> = subject
        .aliases
        .iter()
        .filter(is_used)
        .filter(is_free)
        .take(MAX_ALIASES)
        .cloned()
        .collect();
    if title_of(path, &wiki.schema) != subject.name {
        aliases.push(subject.name.clone());
    }
    aliases
}

/// A note outside the wiki and its sources that has this name or alias. Its text never reaches a model.
fn own_note(wiki: &Wiki, name: &str) -> Option<String> {
    let key = name_key(name);
    let is_named = |path: &String| {
        let aliases = FrontMatter::parse(&wiki.text(path).unwrap_or_default())
            .0
            .list("aliases");
        name_key(vault::title(path)) == key || aliases.iter().any(|alias| name_key(alias) == key)
    };
    let mut paths: Vec<String> = wiki
        .vault()
        .named(&format!("{name}.md"))
        .into_iter()
        .map(String::from)
        .collect();
    paths.extend(wiki.related(name.into(), "", 12));
    paths
        .into_iter()
        .filter(|path| path.ends_with(".md") && !wiki.holds(path) && !wiki.is_source(path))
        .find(is_named)
}

/// The best few passages in which compiled sources name a subject that has had no page until now.
async fn earlier_passages(
    context: &CompileContext<'_>,
    task: &SourceTask,
    subject: &Subject,
) -> Vec<Quote> {
    let (wiki, name) = (context.wiki, &subject.name);
    // The sources may know it only by its name in their own language.
    let names: Vec<&str> = [name]
        .into_iter()
        .chain(&subject.aliases)
        .map(String::as_str)
        .collect();
    let related = wiki.related(names.join(" "), "", 30);
    let found = related.iter().filter_map(|path| {
        wiki.catalog
            .record_of(path)
            .or(wiki.catalog.records.get(path))
    });
    let mut records: Vec<&Rc<Record>> = Vec::new();
    for record in wiki.catalog.records_wanting(name).chain(found) {
        if record.is_active()
            && record.source != task.path
            && records.len() < MAX_EARLIER_SOURCES
            && !records.contains(&record)
        {
            records.push(record);
        }
    }
    let mut quotes = Vec::new();
    for record in records {
        let Ok(source) = context.sources.get(&record.source).await else {
            continue;
        };
        if !wiki.may_send(&source) {
            continue;
        }
        let is_about = |at: &usize| {
            let passage = &source.passages[*at];
            record.read.contains(&passage.id)
                && names.iter().any(|name| holds_name(&passage.text, name))
        };
        let mut about: Vec<usize> = (0..source.passages.len()).filter(is_about).collect();
        let ids: Vec<_> = about.iter().map(|at| source.passages[*at].id).collect();
        let removed = wiki.removed_among(&record.source, &ids);
        about.retain(|at| !removed.contains(&source.passages[*at].id));
        about.truncate(40);
        quotes.extend(Quote::best_of(wiki, &source, &about, MAX_EARLIER_PASSAGES));
    }
    quotes
}

/// Whether a new page has been sent enough for two sentences, by all of its sources together.
pub fn has_enough_passages(draft: &Draft) -> bool {
    let counts = draft
        .incoming
        .iter()
        .take(MIN_SENTENCES)
        .map(|quote| sentences::whole(&quote.citation.quote).len());
    counts.sum::<usize>() >= MIN_SENTENCES
}
