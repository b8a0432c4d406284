//! What counts as a right answer and as evidence found, and each arm's totals.

use catena_notes::markdown::escape::plain;
use catena_notes::sentences::has_word;
use catena_notes::vault;
use catena_page::citation::{Citation, link_target};
use catena_page::names::{fold_word, words};
use catena_store::model::Model;
use catena_store::model::usage::Usage;

use super::report::{
    ArmComparison, ArmScore, Attempt, EvalGroup, EvalQuestion, Evaluation, Needs, Preference, Trial,
};
use super::statistics::{Interval, sign_test};
use crate::ask::report::{Answer, AnswerKind, AnswerParagraph, Arm};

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
    let paragraphs = if abstained {
        &[]
    } else {
        &answer.paragraphs[..]
    };
    let sentences = paragraphs.iter().flat_map(|paragraph| &paragraph.sentences);
    let cited = sentences
        .filter(|sentence| !sentence.citations.is_empty())
        .count();
    let text = if question.is_judged && !abstained {
        without_citations(&answer.answer)
    } else {
        plain_text(paragraphs)
    };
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
            // An answer may say that the vault does not tell, and go on to what comes closest.
            (abstained || answer.suggestion.is_some()) && !question.is_judged
        } else {
            has_answer(&text)
        },
        evidence: if question.evidence.is_empty() {
            has_answer(&quotes)
        } else {
            question.evidence.iter().all(is_found)
        },
        abstained,
        against_raw: None,
        sentences: cited + answer.left_out.len(),
        unsupported: answer.left_out.len(),
        usage: model.usage(),
        text,
    }
}

fn plain_text(paragraphs: &[AnswerParagraph]) -> String {
    let sentences = paragraphs.iter().flat_map(|paragraph| &paragraph.sentences);
    sentences
        .map(|sentence| sentence.text.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

/// An answer's lines, with its lists and tables, but without markers and with links as their words.
fn without_citations(markdown: &str) -> String {
    let mut parts = markdown.split('[');
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        match part
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .strip_prefix(']')
        {
            Some(rest) if !part.starts_with(']') => text.push_str(rest),
            _ => text.extend(["[", part]),
        }
    }
    text.lines().map(plain).collect::<Vec<_>>().join("\n")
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
    let trials: Vec<&Trial> = evaluation.trials.iter().collect();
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
            correct: correct(&trials, at),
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
    }
    evaluation.comparisons = comparisons(&trials, arms);
    for needs in Needs::ALL {
        let group: Vec<&Trial> = trials
            .iter()
            .copied()
            .filter(|trial| trial.question.needs == needs)
            .collect();
        if !group.is_empty() {
            evaluation.groups.push(EvalGroup {
                needs,
                questions: group.len(),
                correct: (0..arms.len()).map(|at| correct(&group, at)).collect(),
                comparisons: comparisons(&group, arms),
            });
        }
    }
}

fn correct(trials: &[&Trial], arm: usize) -> Interval {
    let matched = || trials.iter().filter(|trial| !trial.question.is_judged);
    Interval::share(
        matched()
            .filter(|trial| trial.attempts[arm].correct)
            .count(),
        matched().count(),
    )
}

fn comparisons(trials: &[&Trial], arms: &[Arm]) -> Vec<ArmComparison> {
    let mut all = Vec::new();
    for (at, &arm) in arms.iter().enumerate() {
        if arm == Arm::Raw || !arms.contains(&Arm::Raw) {
            continue;
        }
        let count = |wanted| {
            trials
                .iter()
                .filter(|trial| trial.attempts[at].against_raw == Some(wanted))
                .count()
        };
        let (wins, losses) = (count(Preference::Win), count(Preference::Loss));
        all.push(ArmComparison {
            arm,
            wins,
            losses,
            p: sign_test(wins, losses),
        });
    }
    all
}
