//! What counts as a right answer and as evidence found, and each arm's totals.

use catena_notes::sentences::has_word;
use catena_notes::vault;
use catena_page::citation::{Citation, link_target};
use catena_page::names::{fold_word, words};
use catena_store::model::Model;
use catena_store::model::usage::Usage;

use super::report::{ArmComparison, ArmScore, Attempt, EvalQuestion, Evaluation};
use super::statistics::{Interval, sign_test};
use crate::ask::report::{Answer, AnswerKind, Arm};

pub fn attempt(
    question: &EvalQuestion,
    arm: Arm,
    answer: &Answer,
    shown: &[Citation],
    model: &Model,
) -> Attempt {
    // The quotes that stand in for a model's failed answer are not that model's answer.
    let abstained = answer.kind
        != if model.is_builtin() {
            AnswerKind::Quotes
        } else {
            AnswerKind::Written
        };
    let sentences = answer
        .paragraphs
        .iter()
        .filter(|_| !abstained)
        .flat_map(|paragraph| &paragraph.sentences);
    let sentences: Vec<&str> = sentences.map(|sentence| sentence.text.as_str()).collect();
    let text = sentences.join(" ");
    let quotes = shown
        .iter()
        .map(|citation| citation.quote.as_str())
        .collect::<Vec<_>>()
        .join(" ");
    let is_source = |wanted: &str, citation: &Citation| {
        let path = citation.source.as_str();
        [
            path,
            link_target(path),
            vault::file_name(path),
            vault::title(path),
            &citation.link.label,
        ]
        .contains(&wanted)
    };
    let is_found = |wanted: &String| {
        shown.iter().any(|citation| is_source(wanted, citation))
            || (words(wanted).count() > 5 && holds(&quotes, wanted))
    };
    let has_answer = |text: &str| question.answers.iter().any(|wanted| holds(text, wanted));
    Attempt {
        arm,
        kind: answer.kind,
        correct: if question.answers.is_empty() {
            abstained
        } else {
            has_answer(&text)
        },
        evidence: if question.evidence.is_empty() {
            has_answer(&quotes)
        } else {
            question.evidence.iter().all(is_found)
        },
        abstained,
        sentences: sentences.len() + answer.left_out.len(),
        unsupported: answer.left_out.len(),
        usage: model.usage(),
        text,
    }
}

/// Whether `text` has the words of `wanted` in a row, whatever their case, accents, punctuation and English articles.
pub fn holds(text: &str, wanted: &str) -> bool {
    let spaced = |text: &str| {
        let kept = words(text)
            .map(|(_, word)| fold_word(word))
            .filter(|word| !has_word("a an the", word));
        kept.fold(String::from(" "), |all, word| all + &word + " ")
    };
    Some(spaced(wanted)).is_some_and(|wanted| wanted.len() > 1 && spaced(text).contains(&wanted))
}

pub fn score(evaluation: &mut Evaluation, arms: &[Arm]) {
    let trials = &evaluation.trials;
    let raw = arms.iter().position(|arm| *arm == Arm::Raw);
    for (at, &arm) in arms.iter().enumerate() {
        let attempts = || trials.iter().map(|trial| &trial.attempts[at]);
        let sum = |of: fn(&Attempt) -> usize| attempts().map(of).sum::<usize>();
        let answerable = || {
            trials
                .iter()
                .filter(|trial| !trial.question.answers.is_empty())
        };
        let tokens: Vec<f64> = attempts()
            .map(|one| f64::from(one.usage.input_tokens + one.usage.output_tokens))
            .collect();
        evaluation.arms.push(ArmScore {
            arm,
            correct: Interval::share(sum(|one| one.correct.into()), trials.len()),
            evidence: Interval::share(
                answerable()
                    .filter(|trial| trial.attempts[at].evidence)
                    .count(),
                answerable().count(),
            ),
            unsupported: Interval::share(sum(|one| one.unsupported), sum(|one| one.sentences)),
            abstained: Interval::share(sum(|one| one.abstained.into()), trials.len()),
            tokens: Interval::mean(&tokens),
            usage: attempts().fold(Usage::default(), |all, one| all + one.usage),
        });
        if let Some(raw) = raw.filter(|raw| *raw != at) {
            let only = |one: usize, other: usize| {
                trials
                    .iter()
                    .filter(|trial| trial.attempts[one].correct && !trial.attempts[other].correct)
                    .count()
            };
            let (wins, losses) = (only(at, raw), only(raw, at));
            evaluation.comparisons.push(ArmComparison {
                arm,
                wins,
                losses,
                p: sign_test(wins, losses),
            });
        }
    }
}
