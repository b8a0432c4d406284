//! Puts what the core could not decide to a model, in one batched question.

use std::collections::BTreeSet;

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::order;
use catena_notes::search::terms;
use catena_notes::wording::truncate;
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self, Model, reply, tokens};
use catena_store::settings::ModelChoice;
use serde_json::json;

use super::candidate::{Candidate, Cited, Role, Shown, Verdict};
use super::names;
use super::quote::Quote;
use super::support::check;
use super::text::Text;
use super::wording::weighty_terms;

pub const SYSTEM: &str = include_str!("../prompts/judge.md");
/// Models judge a long list less well, whatever their context.
const MAX_CALL_TOKENS: usize = 16_000;
/// The uncited passages that are shown with a label, and the lines of context that are shown with a statement.
const MAX_RELATED: usize = 3;
const MAX_CONTEXT_LINES: usize = 2;
/// The characters that are kept of a person's question, of what a fragment stands under, and of the judge's reason.
const MAX_QUESTION: usize = 500;
const MAX_LEAD: usize = 400;
const MAX_REASON: usize = 400;

/// A longer title, author and date are given once.
const SHORT_ORIGIN: usize = 30;

/// One candidate as the judge sees it.
struct Question<'a> {
    position: usize,
    candidate: &'a Candidate,
    doubt: Option<String>,
    quotes: Vec<&'a Cited>,
    context: Vec<&'a str>,
}

/// Checks each candidate, and asks about the unsure ones: `judge` if the person chose one, or else `model`. A chosen
/// judge also sees the cited claims that passed.
///
/// Gives each candidate's fault, if it has one, as a sentence for a repair prompt or a report. What the model fails to
/// give a verdict on does not pass.
pub async fn verify(
    candidates: &[Candidate],
    shown: &Shown,
    model: &Model<'_>,
    judge: Option<&ModelChoice>,
) -> Result<Vec<Option<String>>> {
    let mut faults = vec![None; candidates.len()];
    let mut questions = Vec::new();
    for (position, candidate) in candidates.iter().enumerate() {
        let is_claim = matches!(candidate.role, Role::Statement | Role::Inference)
            && !candidate.passages.is_empty();
        match check(candidate, shown) {
            Verdict::Rejected(reason) => faults[position] = Some(candidate.fault(&reason)),
            Verdict::Unsure(doubt) => {
                questions.push(Question::new(position, candidate, Some(doubt), shown))
            }
            Verdict::Supported if judge.is_some() && is_claim => {
                questions.push(Question::new(position, candidate, None, shown));
            }
            Verdict::Supported => {}
        }
    }
    let judge = model.with(judge.unwrap_or(&model.choice));
    // `builtin` cannot judge, and only copies.
    if judge.is_builtin() {
        return Ok(faults);
    }
    for batch in tokens::batches(
        &questions,
        judge.room(SYSTEM).min(MAX_CALL_TOKENS),
        Question::tokens,
    ) {
        for (question, reason) in ask(&judge, batch, shown).await? {
            faults[question.position] = Some(question.candidate.fault(&reason));
        }
    }
    Ok(faults)
}

/// The questions that fail, each with the reason.
async fn ask<'q, 'a>(
    judge: &Model<'_>,
    batch: &'q [Question<'a>],
    shown: &Shown,
) -> Result<Vec<(&'q Question<'a>, String)>> {
    let mut listed = Vec::new();
    let asked = shown.question.as_ref().map(|asked| {
        format!(
            "The sentences answer this, and may use what it gives: {}\n",
            truncate(&one_line(&asked.raw), MAX_QUESTION)
        )
    });
    let sentences = (1..)
        .zip(batch)
        .map(|(number, question)| question.render(number, &mut listed));
    let text = asked.into_iter().chain(sentences).collect();
    let verdict = Shape::Object(vec![("sentence", Shape::Number), ("reason", Shape::Text)]);
    let shape = Shape::Object(vec![("unsupported", verdict.list(batch.len()))]);
    let prompt = Prompt {
        task: "judge",
        system: SYSTEM.trim_end().into(),
        text,
        shape: Some(shape),
        input: json!({"sentences": Vec::from_iter(batch.iter().map(|question| &question.candidate.text))}),
    };
    let reply = match judge.json(&prompt).await {
        Ok(reply) => reply,
        Err(error) if model::is_bad_reply(&error) => {
            let unanswered = |question: &Question| match &question.doubt {
                Some(doubt) => format!("{doubt}, and the model did not confirm it"),
                None => "got no verdict from the judge".into(),
            };
            return Ok(batch
                .iter()
                .map(|question| (question, unanswered(question)))
                .collect());
        }
        Err(error) => return Err(error),
    };
    let mut failed = Vec::new();
    for verdict in reply::items(&reply["unsupported"])
        .iter()
        .filter(|item| !reply::is_example(item))
    {
        let Some(question) = reply::numbered(&verdict["sentence"], batch) else {
            continue;
        };
        let what = match question.candidate.role {
            Role::Kept => "is no longer said",
            _ => "does not follow from its passages",
        };
        failed.push((
            question,
            format!(
                "{what}: {}",
                truncate(&reply::text(&verdict["reason"]), MAX_REASON)
            ),
        ));
    }
    Ok(failed)
}

impl<'a> Question<'a> {
    fn new(
        position: usize,
        candidate: &'a Candidate,
        doubt: Option<String>,
        shown: &'a Shown,
    ) -> Self {
        let (quotes, context) = match candidate.role {
            Role::Kept => (candidate.passages.iter().collect(), Vec::new()),
            _ if candidate.passages.is_empty() => (related(candidate, shown), Vec::new()),
            _ => (
                candidate.passages.iter().collect(),
                context(candidate, shown),
            ),
        };
        Self {
            position,
            candidate,
            doubt,
            quotes,
            context,
        }
    }

    fn tokens(&self) -> usize {
        tokens::estimate(&self.render(0, &mut Vec::new()))
    }

    /// `listed` are the quotes that the prompt has given already.
    fn render(&self, number: usize, listed: &mut Vec<&'a Cited>) -> String {
        let Candidate {
            text,
            role,
            lead,
            passages,
        } = self.candidate;
        let kind = match role {
            Role::Statement if passages.is_empty() => " (uncited)",
            Role::Remark => " (uncited)",
            Role::Statement => "",
            Role::Inference => " (inference)",
            Role::Label => " (label)",
            Role::Alias => " (alias)",
            Role::Kept => " (old)",
        };
        let mut lines = vec![format!("Sentence {number}{kind}: {text}")];
        if !lead.is_empty() {
            lines.push(format!("Stands under: {}", truncate(lead, MAX_LEAD)));
        }
        for quote in &self.quotes {
            if let Some(at) = listed.iter().position(|known| known == quote) {
                lines.push(format!("Quote {}, as above", at + 1));
                continue;
            }
            let same_source = listed.iter().position(|known| known.origin == quote.origin);
            listed.push(quote);
            let origin = if quote.origin.is_empty() {
                String::new()
            } else if let Some(at) = same_source.filter(|_| quote.origin.len() > SHORT_ORIGIN) {
                format!(" (source of {})", at + 1)
            } else {
                format!(" ({})", quote.origin)
            };
            lines.push(format!("Quote {}{origin}: {}", listed.len(), quote.text));
        }
        lines.extend(
            self.context
                .iter()
                .map(|line| format!("Context: {}", truncate(line, 300))),
        );
        if let (Some(doubt), false) = (&self.doubt, *role == Role::Kept) {
            lines.push(format!("To check: it {doubt}"));
        }
        // No text can pass itself off as another line.
        let lines: Vec<String> = lines
            .iter()
            .map(|line| line.replace(['\n', '\r'], " "))
            .collect();
        lines.join("\n  ") + "\n"
    }
}

/// The shown passages that have most of an uncited candidate's words.
fn related<'a>(candidate: &Candidate, shown: &'a Shown) -> Vec<&'a Cited> {
    let own: BTreeSet<String> = weighty_terms(&candidate.text).into_iter().collect();
    let shared = |passage: &Cited| {
        own.intersection(&terms(&passage.text).into_iter().collect())
            .count() as f64
    };
    let ranked = order::ranked(shown.passages.iter().map(shared).collect());
    ranked
        .into_iter()
        .take(MAX_RELATED)
        .map(|at| &shown.passages[at])
        .collect()
}

/// Lines that have what a candidate says and its quotes do not: any word from around them, a name from further away.
fn context<'a>(candidate: &'a Candidate, shown: &'a Shown) -> Vec<&'a str> {
    let mut missing: BTreeSet<String> = weighty_terms(&candidate.text).into_iter().collect();
    for passage in &candidate.passages {
        for term in terms(&passage.text)
            .into_iter()
            .chain(terms(&passage.origin))
        {
            missing.remove(&term);
        }
    }
    let mut chosen = Vec::new();
    let around = candidate
        .passages
        .iter()
        .flat_map(|passage| passage.around.lines());
    take_lines(around.collect(), &mut missing, &mut chosen);

    let names = names::terms_in(&Text::new(&candidate.text));
    missing.retain(|term| names.contains(term) && (shown.all.has(term) || shown.given.has(term)));
    let is_same_source = |other: &&Cited| {
        candidate
            .passages
            .iter()
            .any(|passage| passage.origin == other.origin)
    };
    let further = shown
        .passages
        .iter()
        .filter(is_same_source)
        .map(|passage| passage.text.as_str());
    take_lines(
        shown.given.raw.lines().chain(further).collect(),
        &mut missing,
        &mut chosen,
    );
    chosen
}

/// Moves the first lines that have a missing term to `chosen`.
fn take_lines<'a>(lines: Vec<&'a str>, missing: &mut BTreeSet<String>, chosen: &mut Vec<&'a str>) {
    let most = chosen.len() + MAX_CONTEXT_LINES;
    for line in lines {
        if missing.is_empty() || chosen.len() == most {
            return;
        }
        if terms(line)
            .iter()
            .filter(|term| missing.remove(*term))
            .count()
            > 0
        {
            chosen.push(line);
        }
    }
}

/// A quote as the judge sees it, below its sentence.
pub fn quote_line(quote: &Quote) -> String {
    let gap = if quote.headings.is_empty() { "" } else { "; " };
    format!(
        "\n  Quote ({}{gap}{}): {}",
        quote.byline(),
        quote.headings,
        quote.citation.quote
    )
}
