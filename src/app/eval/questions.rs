//! Reads a file of questions: JSON, JSON Lines, a Markdown table, CSV or TSV. Every table starts with its headers.

use catena_formats::data::records::{Record, records};
use catena_formats::data::{json, unfenced};
use catena_formats::limits::named;
use catena_notes::charset;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{one_line, plain};
use catena_notes::message;
use catena_store::model::reply;
use serde_json::Value;

use super::report::{EvalQuestion, Needs, QuestionFile};

/// Between the answers, or the pieces of evidence, in one cell of a table.
pub const SEPARATOR: &str = " ;; ";
/// In place of an answer, for a question whose answers are judged in pairs.
pub const JUDGED: &str = "*";

pub fn read(file: &QuestionFile) -> Result<Vec<EvalQuestion>> {
    let fault = |what: String| {
        Error::new(
            ErrorCode::Unreadable,
            message!(
                questions_unreadable,
                "{name} cannot be read as questions: {what}.",
                name = file.name,
                what
            ),
        )
    };
    let text = charset::decode(&file.bytes, None).map_err(|error| named(&file.name, error))?;
    let text = unfenced(&text).trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let questions = if text.starts_with(['[', '{', '/']) {
        from_json(text)
    } else {
        from_table(text)
    }
    .map_err(fault)?;
    if questions.is_empty() {
        return Err(fault(
            "it holds none. Add a row with a question and its answer".into(),
        ));
    }
    match questions
        .iter()
        .position(|one| !one.question.contains(char::is_alphanumeric))
    {
        Some(at) => Err(fault(format!(
            "entry {} has no question. Give it one, or take it out",
            at + 1
        ))),
        None => Ok(questions),
    }
}

fn from_json(text: &str) -> std::result::Result<Vec<EvalQuestion>, String> {
    let values = json::values(text).map_err(|cause| format!("{cause}. Correct the JSON there"))?;
    let entries = values
        .iter()
        .flat_map(|value| reply::items(value.get("questions").unwrap_or(value)));
    // SQuAD wraps an answer in an object, and HotpotQA pairs a title with a sentence's number.
    let text = |value: &Value| match value.get("text").or(value.get(0)).unwrap_or(value) {
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        other => reply::text(other),
    };
    let question = |(at, entry): (usize, &Value)| {
        let field = |role: Role| {
            entry
                .as_object()?
                .iter()
                .find(|(key, _)| Role::of(key) == Some(role))
                .map(|(_, value)| value)
        };
        let list = |value: &Value| {
            reply::items(value)
                .iter()
                .map(text)
                .filter(|text| !text.is_empty())
                .collect()
        };
        let missing = || {
            format!(
                "entry {} has no \"answer\". Give one, or null if the vault does not hold it",
                at + 1
            )
        };
        Ok(question_of(
            field(Role::Question).map(text).unwrap_or_default(),
            field(Role::Answer).map(list).ok_or_else(missing)?,
            field(Role::Evidence).map(list).unwrap_or_default(),
            &field(Role::Needs).map(text).unwrap_or_default(),
        ))
    };
    entries.enumerate().map(question).collect()
}

fn question_of(
    question: String,
    mut answers: Vec<String>,
    evidence: Vec<String>,
    needs: &str,
) -> EvalQuestion {
    let is_judged = answers == [JUDGED];
    if is_judged {
        answers.clear();
    }
    let needs = needs.trim().to_lowercase();
    let labelled = Needs::ALL.into_iter().find(|known| known.label() == needs);
    let needs = labelled.unwrap_or_else(|| Needs::of(needs.parse().unwrap_or(0)));
    EvalQuestion {
        question,
        answers,
        evidence,
        needs,
        is_judged,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Question,
    Answer,
    Evidence,
    Needs,
}

impl Role {
    fn of(name: &str) -> Option<Self> {
        match one_line(name).to_lowercase().trim_matches(['*', '"']) {
            "question" => Some(Self::Question),
            "answer" | "answers" => Some(Self::Answer),
            "evidence" | "source" | "sources" | "supporting_facts" => Some(Self::Evidence),
            "needs" => Some(Self::Needs),
            _ => None,
        }
    }
}

fn from_table(text: &str) -> std::result::Result<Vec<EvalQuestion>, String> {
    let mut rest = text;
    let delimiter = loop {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let has = |delimiter: char, role: Role| {
            line.split(delimiter)
                .any(|cell| Role::of(cell) == Some(role))
        };
        if let Some(found) = ['|', '\t', ',', ';']
            .into_iter()
            .find(|mark| has(*mark, Role::Question) && has(*mark, Role::Answer))
        {
            break found;
        }
        if after.is_empty() {
            return Err(
                "it is neither JSON nor a table with the headers Question and Answer. Add those"
                    .into(),
            );
        }
        rest = after;
    };
    let mut rows = if delimiter == '|' {
        markdown_rows(rest)
    } else {
        delimited_rows(rest, delimiter)?
    };
    rows.retain(|row| {
        row.iter()
            .any(|cell| !cell.trim_matches(['-', ':', ' ']).is_empty())
    });
    let headers = rows.remove(0);
    let question = |(at, row): (usize, &Vec<String>)| {
        let width = |row: &[String]| {
            row.iter()
                .rposition(|cell| !cell.trim().is_empty())
                .map_or(0, |last| last + 1)
        };
        // A spreadsheet writes every cell, so a short row was cut off, and would pass for one without an answer.
        let answer = headers
            .iter()
            .position(|header| Role::of(header) == Some(Role::Answer))
            .unwrap_or(0);
        if width(row) > headers.len() || row.len() <= answer {
            return Err(format!(
                "row {} does not have the headers' columns. Check its “{delimiter}” signs",
                at + 1
            ));
        }
        let cell = |role: Role| {
            headers
                .iter()
                .zip(row)
                .find(|(header, _)| Role::of(header) == Some(role))
                .map_or("", |(_, cell)| cell)
        };
        let list = |role: Role| {
            cell(role)
                .split(SEPARATOR.trim())
                .map(one_line)
                .filter(|item| !item.is_empty())
                .collect()
        };
        Ok(question_of(
            one_line(cell(Role::Question)),
            list(Role::Answer),
            list(Role::Evidence),
            cell(Role::Needs),
        ))
    };
    rows.iter().enumerate().map(question).collect()
}

fn markdown_rows(text: &str) -> Vec<Vec<String>> {
    let row = |line: &str| {
        let line = line.trim().replace("\\\\", "\u{1}").replace("\\|", "\u{2}");
        let cells = line.strip_prefix('|').unwrap_or(&line).split('|');
        cells
            .map(|cell| plain(&cell.replace('\u{1}', "\\\\").replace('\u{2}', "\\|")))
            .collect()
    };
    text.lines()
        .take_while(|line| line.contains('|'))
        .map(row)
        .collect()
}

fn delimited_rows(text: &str, delimiter: char) -> std::result::Result<Vec<Vec<String>>, String> {
    let row = |mut record: Record| {
        if record.is_open {
            return Err(format!(
                "a quote in row {} is never closed. Close it",
                record.number - 1
            ));
        }
        record.cells.resize(record.width, String::new());
        Ok(record.cells)
    };
    records(text, delimiter as u8).map(row).collect()
}
