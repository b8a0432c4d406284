//! An evaluation as a note. Its last table can be given back as a file of questions. It holds the right answers, so it
//! is marked as generated: no page, no source, and never read by a question.

use catena_notes::generated::GENERATED;
use catena_notes::markdown::escape::escape;

use super::questions::{JUDGED, SEPARATOR};
use super::report::{ArmComparison, ArmScore, Attempt, Evaluation, Needs, Preference};
use super::statistics::Interval;
use crate::ask::report::Arm;

const SIGNIFICANT: f64 = 0.05;

pub fn render(evaluation: &Evaluation, date: &str) -> String {
    let Evaluation {
        model,
        origin,
        arms,
        trials,
        compile,
        sources,
        drafts,
        ..
    } = evaluation;
    let limits = match evaluation.budget.zip(evaluation.rounds) {
        Some((budget, rounds)) => {
            format!(
                "at most {budget} tokens of passages a call, and {rounds} of those calls a question"
            )
        }
        None => "five quotes a question".into(),
    };
    let mut parts = vec![
        format!(
            "---\ncreated: {date}\n---\n{GENERATED}evaluation -->\n\nQuestions: {}, {}.",
            trials.len(),
            escape(origin)
        ) + &format!(" Every arm had {} and {limits}.", escape(model)),
    ];
    parts.extend(
        evaluation
            .warnings
            .iter()
            .map(|warning| format!("> [!warning]\n> {}", escape(warning))),
    );

    let measure = |name: &str, cell: &dyn Fn(&ArmScore) -> String| {
        row([name.into()].into_iter().chain(arms.iter().map(cell)))
    };
    let tokens = |Interval {
                      value, low, high, ..
                  }: Interval| format!("{value:.0} ({low:.0}–{high:.0})");
    let table = [
        measure("With 95% intervals", &|score| name(score.arm).into()),
        row(vec!["---".into(); arms.len() + 1]),
        measure("Correct", &|score| percent(score.correct)),
        measure("Evidence found", &|score| percent(score.evidence)),
        measure("Unsupported sentences", &|score| percent(score.unsupported)),
        measure("Abstained", &|score| percent(score.abstained)),
        measure("Tokens a question", &|score| tokens(score.tokens)),
    ];
    parts.push(format!("## Results\n\n{}", table.join("\n")));
    parts.extend(evaluation.comparisons.iter().map(verdict));
    parts.push(by_sources_needed(evaluation));

    let mut bars = Vec::new();
    for score in arms {
        let shares = [
            ("correct", score.correct),
            ("evidence found", score.evidence),
        ];
        bars.extend(shares.map(|(what, share)| {
            (
                format!("{}, {what}", name(score.arm)),
                (share.value * 100.0).round(),
            )
        }));
    }
    parts.push(format!(
        "In percent of the questions:\n\n```mermaid\n{}\n```",
        catena_notes::mermaid::bars(&bars, 100.0)
    ));
    parts.push(format!(
        "## Cost\n\n- Compiling, by the log: {compile}. Sources: {sources}, of which builtin drafted {drafts}.\n- This evaluation: {}.",
        evaluation.usage
    ));
    parts.push(
        "## How to read it\n\nAn answer counts as correct if it holds the expected words, even if it is wrong, or if a model finds \
         that it says the same in other words. Where the answer is `*`, a model compared each arm with Raw in both \
         orders, and only a verdict that survived the swap counts. A sentence is unsupported if it failed the check of its citations; \
         one that passed may still not follow from its quotes. Questions that are written from a passage share its words, \
         which favours raw retrieval."
            .into(),
    );

    let headers = ["Question", "Answer", "Evidence", "Needs"]
        .into_iter()
        .chain(arms.iter().map(|score| name(score.arm)));
    let mut lines = vec![
        row(headers.map(String::from)),
        row(vec!["---".into(); arms.len() + 4]),
    ];
    for trial in trials {
        let cells = [
            trial.question.question.clone(),
            if trial.question.is_judged {
                JUDGED.into()
            } else {
                trial.question.answers.join(SEPARATOR)
            },
            trial.question.evidence.join(SEPARATOR),
            trial.question.needs.label().into(),
        ];
        lines.push(row(cells.iter().map(|cell| escape(cell)).chain(
            trial
                .attempts
                .iter()
                .map(|attempt| outcome(attempt, trial.question.is_judged)),
        )));
    }
    parts.push(format!("## Questions\n\n{}\n", lines.join("\n")));
    parts.join("\n\n")
}

fn verdict(
    ArmComparison {
        arm,
        wins,
        losses,
        p,
    }: &ArmComparison,
) -> String {
    let meaning = match (*p < SIGNIFICANT, wins > losses) {
        (false, _) => "Chance could explain that",
        (true, true) => "It is better on these questions",
        (true, false) => "It is worse on these questions",
    };
    format!(
        "**{} against Raw:** it won {wins} and lost {losses}. {meaning} (sign test, p = {p:.3}).",
        name(*arm)
    )
}

fn by_sources_needed(
    Evaluation {
        arms,
        comparisons,
        groups,
        ..
    }: &Evaluation,
) -> String {
    let correct = arms
        .iter()
        .map(|score| format!("{}, correct", name(score.arm)));
    let against = comparisons
        .iter()
        .map(|one| format!("{} against Raw", name(one.arm)));
    let header: Vec<String> = ["Sources needed".into(), "Questions".into()]
        .into_iter()
        .chain(correct)
        .chain(against)
        .collect();
    let mut lines = vec![row(header.clone()), row(vec!["---".into(); header.len()])];
    for group in groups {
        let label = if group.needs == Needs::Unknown {
            "not known"
        } else {
            group.needs.label()
        };
        let correct = group.correct.iter().copied().map(percent);
        let against = group
            .comparisons
            .iter()
            .map(|one| format!("won {}, lost {}", one.wins, one.losses));
        lines.push(row([label.into(), group.questions.to_string()]
            .into_iter()
            .chain(correct)
            .chain(against)));
    }
    lines.join("\n")
}

fn outcome(attempt: &Attempt, is_judged: bool) -> String {
    let word = match attempt.against_raw {
        Some(Preference::Win) if is_judged => "preferred",
        Some(Preference::Loss) if is_judged => "Raw preferred",
        Some(Preference::Tie) if is_judged => "tie",
        _ if attempt.correct => "right",
        _ if attempt.abstained => "abstained",
        _ if is_judged => "answered",
        _ => "wrong",
    };
    word.into()
}

fn name(arm: Arm) -> &'static str {
    match arm {
        Arm::Wiki => "Wiki",
        Arm::Raw => "Raw",
        Arm::Both => "Both",
    }
}

fn percent(
    Interval {
        value,
        low,
        high,
        count,
    }: Interval,
) -> String {
    if count == 0 {
        "none".into()
    } else {
        format!(
            "{:.0}% ({:.0}–{:.0})",
            value * 100.0,
            low * 100.0,
            high * 100.0
        )
    }
}

fn row(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "))
}
