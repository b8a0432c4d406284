//! Sentences that their quotes do not support. It asks what the judge asks during a compile.

use catena_compile::evidence::judge;
use catena_compile::evidence::quote::Quote;
use catena_compile::review::evidence;
use catena_notes::folding::fold;
use catena_notes::message;
use catena_notes::vault::title;
use catena_notes::wording::truncate;
use catena_page::Citation;
use catena_store::host::Host;
use catena_store::model::prompt::Shape;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::words_hash;
use catena_store::wiki::editor::Editor;

use super::statements::{self, Pages, Statement};
use super::{Case, Task, Verdict};
use crate::lint::hashing::{chained, hash};
use crate::lint::report::Severity;
use crate::lint::rule::{Action, Check, Report, Rule};

pub const UNSUPPORTED: Rule = Rule {
    name: "unsupported-sentence",
    title: "Unsupported sentences",
    severity: Severity::Warning,
    why: "The sentence says more than its quotes do.",
    details: "A sentence that is its quote, word for word, is not sent to the model. Removing the sentence is a guess.",
    check: Check::Deep,
};

pub(super) const TASK: Task = Task {
    name: "judge",
    template: judge::SYSTEM,
    rules: &[&UNSUPPORTED],
    noun: "sentence",
    list: "unsupported",
    fields: || vec![("reason", Shape::Text)],
    read: |_, item, about| Some(about.with(&UNSUPPORTED, &item["reason"])),
};

pub(super) async fn cases(wiki: &Wiki<'_>, host: &dyn Host, pages: &Pages) -> Vec<Case> {
    let (mut cases, sources) = (Vec::new(), Sources::new(wiki.session, host));
    for (path, statement) in pages
        .iter()
        .flat_map(|(path, found)| found.iter().map(move |statement| (path, statement)))
    {
        let (citations, words) = (&statement.sentence.citations, fold(&statement.words));
        if citations.is_empty()
            || citations
                .iter()
                .any(|citation| fold(&citation.quote) == words)
        {
            continue;
        }
        let mut quotes = String::new();
        for citation in citations {
            quotes += &judge::quote_line(&in_its_place(wiki, &sources, citation).await);
        }
        let key = key(path, statement);
        let about = Verdict {
            path: path.clone(),
            words: statement.words.clone(),
            case: Some(key),
            ..Verdict::default()
        };
        cases.push(Case {
            key,
            text: format!("(page: {}) {}{quotes}", title(path), statement.words),
            about,
        });
    }
    cases
}

/// A quote under all of its headings, as the writer saw it. Its footnote has only the last.
async fn in_its_place(wiki: &Wiki<'_>, sources: &Sources<'_>, citation: &Citation) -> Quote {
    let mut quote = Quote::from_page(wiki, citation);
    // A file that has changed may hold text that nobody has let in.
    if let Some(record) = wiki.catalog.record_of(&citation.source)
        && let Ok(source) = sources.get(&citation.source).await
        && words_hash(&source.hash) == words_hash(&record.hash)
        && let Some(passage) = source
            .passages
            .iter()
            .find(|passage| citation.passages().any(|id| id == passage.id))
    {
        quote.headings.clone_from(&passage.place.headings);
    }
    quote
}

fn key(path: &str, statement: &Statement) -> u64 {
    let start = chained(hash(path), hash(&statement.words));
    statement
        .sentence
        .citations
        .iter()
        .fold(start, |key, citation| {
            chained(key, hash(citation.id.as_str()))
        })
}

pub(super) fn recall(wiki: &Wiki, verdict: &Verdict, report: &mut Report) -> Option<()> {
    let statement = verdict
        .statement(wiki)
        .filter(|statement| Some(key(&verdict.path, statement)) == verdict.case)?;
    let message = message!(
        lint_unsupported,
        "“{claim}” does not follow from its quotes. {remark}",
        claim = truncate(&verdict.words, 160),
        remark = verdict.remark
    );
    let found = report.add(&verdict.path, statement.offset, &verdict.words, message);
    found.finding.quotes = statement
        .sentence
        .citations
        .iter()
        .map(|citation| evidence(wiki, citation))
        .collect();
    let Verdict { path, words, .. } = verdict.clone();
    let remove =
        move |editor: &mut Editor| statements::stage(editor, &path, &words, |_| Vec::new());
    found.fix(
        false,
        message!(fix_remove_sentence, "Remove the sentence"),
        Action::Stage(Box::new(remove)),
    );
    Some(())
}
