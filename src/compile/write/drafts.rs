//! The pages that one source touches, and which passages each of them gets.

use std::collections::BTreeSet;
use std::rc::Rc;

use catena_formats::Source;

use catena_page::Page;
use catena_page::names::{file_stem, holds_name, name_key};
use catena_page::record::Record;
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::title_of;

use super::draft::Draft;
use crate::context::CompileContext;
use crate::evidence::check::Warnings;
use crate::evidence::quote::Quote;
use crate::plan::{Plan, Subject};
use crate::select::task::SourceTask;

/// A page of one sentence helps nobody.
pub const MIN_SENTENCES: usize = 2;
/// What one source may send to one page. The source's page lists the rest, which fill holes later.
const MAX_PASSAGES: usize = 80;
const MAX_EARLIER_SOURCES: usize = 3;
const MAX_EARLIER_PASSAGES: usize = 4;

#[derive(Default)]
pub struct Drafts {
    pub all: Vec<Draft>,
    pub warnings: Warnings,
    /// By page that is missing, the passages that it would have got.
    pub missed: std::collections::BTreeMap<String, BTreeSet<catena_notes::hash::PassageId>>,
}

impl Drafts {
    /// The draft of an existing page, or `None` with a warning if it cannot be written.
    pub fn open(&mut self, wiki: &Wiki, path: &str) -> Option<&mut Draft> {
        if let Some(at) = self.all.iter().position(|draft| draft.path == path) {
            return self.all.get_mut(at);
        }
        let text = wiki.text(path)?;
        let mut page = wiki.parse_page(path, &text);
        if wiki.catalog.interleaved.contains(path) {
            page.drop_repeats();
        }
        if let Some(reason) = page.read_only {
            self.warnings
                .warn(format!("{path} was left alone, because {reason}."));
            return None;
        }
        let kind = match wiki.catalog.pages.get(path) {
            Some(info) => &info.kind,
            None if path == wiki.schema.layout.overview => OVERVIEW,
            None => SOURCE,
        };
        self.all.push(Draft::new(
            path,
            title_of(path, &wiki.schema),
            kind,
            Some(text),
            page,
        ));
        self.all.last_mut()
    }

    /// Sends each subject's passages to its page, and returns those that a read-only page could not take.
    pub async fn route(
        &mut self,
        context: &CompileContext<'_>,
        task: &SourceTask,
        source: &Source,
        plan: &Plan,
    ) -> BTreeSet<usize> {
        let mut blocked = BTreeSet::new();
        let most = (context.model.context() / 100).clamp(30, MAX_PASSAGES);
        for subject in &plan.subjects {
            let existing =
                existing_page(context.wiki, subject).or_else(|| self.planned_page(subject));
            let path = match existing {
                Some(path) => path,
                None if context.wiki.catalog.was_removed(&subject.name) => {
                    let page = context
                        .wiki
                        .catalog
                        .missing_page(&subject.name)
                        .unwrap_or_default();
                    let ids = subject.passages.iter().map(|at| source.passages[*at].id);
                    self.missed.entry(page.into()).or_default().extend(ids);
                    self.warnings.warn(catena_notes::message!(
                        page_is_missing,
                        "The passages about {subject} were not written, because {page} is missing. They go in if it comes back, or if you make an empty note there.",
                        subject = subject.name,
                        page
                    ));
                    continue;
                }
                None => match self.start_page(context, task, source, subject).await {
                    Some(path) => path,
                    None => {
                        self.warnings.wanted.push(subject.name.clone());
                        continue;
                    }
                },
            };
            let Some(draft) = self.open(context.wiki, &path) else {
                blocked.extend(&subject.passages);
                continue;
            };
            let passages: Vec<usize> = subject.passages.iter().copied().collect();
            draft
                .sent
                .extend(passages.iter().map(|index| source.passages[*index].id));
            draft.offer(Quote::best_of(context.wiki, source, &passages, most));
        }
        blocked
    }

    /// A page that this same source has started under another of its names.
    fn planned_page(&self, subject: &Subject) -> Option<String> {
        let key = name_key(&subject.name);
        let is_named = |draft: &&Draft| {
            name_key(&draft.title) == key
                || draft
                    .page
                    .front
                    .list("aliases")
                    .iter()
                    .any(|alias| name_key(alias) == key)
        };
        self.all
            .iter()
            .filter(|draft| draft.base.is_none() && draft.kind != SOURCE)
            .find(is_named)
            .map(|draft| draft.path.clone())
    }

    /// A subject earns a page with two sentences' worth of passages, those of earlier sources included.
    async fn start_page(
        &mut self,
        context: &CompileContext<'_>,
        task: &SourceTask,
        source: &Source,
        subject: &Subject,
    ) -> Option<String> {
        let wiki = context.wiki;
        let mut aliases: Vec<String> = Vec::new();
        for alias in subject.aliases.iter().chain([&subject.name]) {
            let is_used = *alias == subject.name
                || source
                    .passages
                    .iter()
                    .any(|passage| holds_name(&passage.text, alias));
            let is_new = *alias != file_stem(&subject.name)
                && !aliases
                    .iter()
                    .any(|known| name_key(known) == name_key(alias));
            let is_other = *alias == subject.name || name_key(alias) != name_key(&subject.name);
            if is_used
                && is_new
                && is_other
                && aliases.len() < 5
                && wiki.catalog.with_key(&name_key(alias)).is_empty()
            {
                aliases.push(alias.clone());
            }
        }
        let earlier = if source.code.is_some() {
            Vec::new()
        } else {
            earlier_passages(context, task, &subject.name).await
        };
        let own = subject
            .passages
            .iter()
            .map(|index| catena_notes::sentences::whole(&source.passages[*index].text).len());
        if own.sum::<usize>() + earlier.len() < MIN_SENTENCES {
            return None;
        }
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
        let path = wiki.free_path(&folder, &subject.name, kind);
        if let Some(same) = self
            .all
            .iter()
            .find(|draft| draft.path.to_lowercase() == path.to_lowercase())
        {
            return Some(same.path.clone());
        }
        let mut page = Page::new(kind, &context.host.now().date);
        page.set_aliases(&aliases);
        let mut draft = Draft::new(&path, &subject.name, kind, None, page);
        draft.offer(earlier);
        self.all.push(draft);
        Some(path)
    }
}

/// The page that a subject already has, by its name or, failing that, by an alias that is a page's title.
pub fn existing_page(wiki: &Wiki, subject: &Subject) -> Option<String> {
    let catalog = &wiki.catalog;
    let named = [name_key(&subject.name), name_key(&file_stem(&subject.name))]
        .into_iter()
        .flat_map(|key| catalog.with_key(&key));
    // "Mercury (element)" is set apart on purpose, and its alias "Mercury" must not undo that.
    let aliases = subject
        .aliases
        .iter()
        .filter(|_| !subject.name.ends_with(')'))
        .map(|alias| name_key(alias));
    let by_alias = aliases.flat_map(|key| {
        catalog
            .with_key(&key)
            .into_iter()
            .filter(move |path| name_key(&catalog.pages[*path].title) == key)
    });
    let is_same_kind = |path: &&str| catalog.pages[*path].kind == subject.kind;
    named
        .min_by_key(|path| !is_same_kind(path))
        .or_else(|| by_alias.into_iter().find(is_same_kind))
        .map(String::from)
}

/// The best few passages in which compiled sources name a subject that has had no page until now.
async fn earlier_passages(
    context: &CompileContext<'_>,
    task: &SourceTask,
    name: &str,
) -> Vec<Quote> {
    let catalog = &context.wiki.catalog;
    let related = context.wiki.related(name.into(), "", 30);
    let found = related.iter().filter_map(|path| catalog.record_of(path));
    let mut records: Vec<&Rc<Record>> = Vec::new();
    for record in catalog.records_wanting(name).chain(found) {
        let is_other = task.old.as_ref().is_none_or(|old| old.page != record.page);
        if record.is_active()
            && is_other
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
        let is_about = |index: &usize| {
            record.read.contains(&source.passages[*index].id)
                && holds_name(&source.passages[*index].text, name)
        };
        let about: Vec<usize> = (0..source.passages.len())
            .filter(is_about)
            .take(40)
            .collect();
        quotes.extend(Quote::best_of(
            context.wiki,
            &source,
            &about,
            MAX_EARLIER_PASSAGES,
        ));
    }
    quotes
}
