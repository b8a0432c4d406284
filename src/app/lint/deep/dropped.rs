//! Important facts that compiling left out. The model sees a source's uncited passages that the pages echo least.

use std::collections::BTreeSet;

use catena_compile::evidence::quote::most_informative;
use catena_notes::error::Result;
use catena_notes::hash::PassageId;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::search::terms;
use catena_notes::vault::title;
use catena_notes::wording::truncate;
use catena_page::Block;
use catena_page::Claim;
use catena_page::Page;
use catena_page::citation::{Citation, Footnote};
use catena_store::host::Host;
use catena_store::host::proposal::Evidence;
use catena_store::model::prompt::Shape;
use catena_store::sources::Sources;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, provenance};

use super::statements::Pages;
use super::{Case, Task, Verdict};
use crate::lint::hashing::{chained, hash};
use crate::lint::report::Severity;
use crate::lint::rule::{Action, Check, Report, Rule};
use crate::pages;

pub const DROPPED: Rule = Rule {
    name: "dropped-fact",
    title: "Dropped facts",
    severity: Severity::Info,
    why: "A source says something important that no page has.",
    details: "Up to 12 uncited passages of each compiled source are judged, and never one that a person removed. Adding \
        the passage to the page, word for word, is a guess.",
    check: Check::Deep,
};

pub(super) const TASK: Task = Task {
    name: "dropped",
    template: include_str!("../../prompts/dropped.md"),
    rules: &[&DROPPED],
    noun: "passage",
    list: "important",
    fields: || vec![("reason", Shape::Text)],
    read: |_, item, about| Some(about.with(&DROPPED, &item["reason"])),
};

const MAX_PASSAGES: usize = 12;
/// A passage with this share of its words in one sentence is said already.
const ECHO: f32 = 0.75;

pub(super) async fn cases(wiki: &Wiki<'_>, host: &dyn Host, pages: &Pages) -> Result<Vec<Case>> {
    let sources = Sources::new(wiki.session, host);
    let words = |text: &str| terms(text).into_iter().collect::<BTreeSet<String>>();
    let mut cases = Vec::new();
    for record in wiki
        .catalog
        .records
        .values()
        .filter(|record| record.is_active())
    {
        host.checkpoint().await?;
        let fed: Vec<&String> = record
            .sent
            .keys()
            .filter(|path| pages.contains_key(*path))
            .collect();
        let Some(source) = sources
            .get(&record.source)
            .await
            .ok()
            .filter(|_| !fed.is_empty())
        else {
            continue;
        };
        let mut settled: BTreeSet<PassageId> = record
            .sent
            .iter()
            .filter(|(path, _)| !wiki.vault().contains(path))
            .flat_map(|(_, ids)| ids)
            .copied()
            .collect();
        for page in fed.iter().filter_map(|path| wiki.page(path)) {
            settled.extend(page.citations().flat_map(Citation::passages));
        }
        settled.extend(wiki.removed_passages(&record.source));
        let said: Vec<_> = fed
            .iter()
            .flat_map(|path| {
                pages[*path]
                    .iter()
                    .map(move |own| (*path, own, words(&own.words)))
            })
            .collect();
        let open = source
            .passages
            .iter()
            .filter(|passage| record.read.contains(&passage.id) && !settled.contains(&passage.id));
        let open: Vec<_> = open.collect();
        let texts: Vec<&str> = open.iter().map(|passage| passage.text.as_str()).collect();
        for passage in most_informative(&texts, MAX_PASSAGES)
            .into_iter()
            .map(|at| open[at])
        {
            let own = words(&passage.text);
            let was_sent = |path: &str| record.sent[path].contains(&passage.id);
            let shared = |terms: &BTreeSet<String>| own.intersection(terms).count();
            let nearest = said
                .iter()
                .max_by_key(|(path, _, terms)| (was_sent(path), shared(terms)));
            let is_said = said
                .iter()
                .any(|(.., terms)| shared(terms) as f32 >= ECHO * own.len() as f32);
            let Some((path, statement, _)) = nearest.filter(|_| !is_said) else {
                continue;
            };
            let key = chained(hash(&record.source), hash(passage.id.as_str()));
            let (origin, closest) = (record.origin(), truncate(&statement.words, 300));
            let text = format!(
                "({origin}) {}\n  Closest in the wiki (page: {}): {closest}",
                passage.text,
                title(path)
            );
            let footnote = Footnote::new("c".into(), wiki.cite(&source, passage)).text;
            cases.push(Case {
                key,
                text,
                about: Verdict {
                    path: (*path).clone(),
                    words: footnote,
                    case: Some(key),
                    ..Verdict::default()
                },
            });
        }
    }
    Ok(cases)
}

pub(super) fn recall(wiki: &Wiki, verdict: &Verdict, report: &mut Report) -> Option<()> {
    let citation = Footnote::parse(&verdict.words, &|target| {
        wiki.source_of(target, &verdict.path)
    })?
    .citation;
    let is_held = wiki
        .catalog
        .record_of(&citation.source)
        .filter(|record| record.is_active())?
        .read
        .contains(&citation.id);
    let lacks = |page: &Page| {
        !page.citations().any(|own| own.is_same(&citation))
            && !wiki
                .removed_passages(&citation.source)
                .contains(&citation.id)
    };
    wiki.page(&verdict.path)
        .filter(|page| is_held && lacks(page))?;
    let quote: Evidence = catena_compile::review::evidence(wiki, &citation);
    let message = message!(
        lint_dropped,
        "No page says “{quote}” {remark}",
        quote = truncate(&citation.quote, 200),
        remark = verdict.remark
    );
    let found = report.add(&verdict.path, 0, citation.id.as_str(), message);
    found.finding.quotes.push(quote);
    let path = verdict.path.clone();
    found.fix(
        false,
        message!(fix_add_passage, "Add the passage to the page"),
        Action::Stage(Box::new(move |editor| add(editor, &path, &citation))),
    );
    Some(())
}

fn add(editor: &mut Editor, path: &str, citation: &Citation) -> Result<Vec<Message>> {
    let (_, mut page) = pages::find(editor, path)?;
    page.append("", &[], Block::paragraph(Claim::quoting(citation)));
    editor.put_page(path, &page);
    provenance::record_citations(editor, path, None);
    Ok(Vec::new())
}
