//! What an evaluation takes and gives.

use catena_notes::error::Error;
use catena_notes::message::Message;
use catena_store::change::report::Changed;
use catena_store::model::usage::Usage;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::statistics::Interval;
use crate::ask::report::{AnswerKind, Arm};

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct EvalRequest {
    /// A file of questions. Without one, the model writes some from the sources.
    pub file: Option<QuestionFile>,
    /// How many to write, or to take from the start of the file.
    pub count: Option<usize>,
    /// By default all three.
    pub arms: Vec<Arm>,
    pub budget: Option<usize>,
    pub rounds: Option<usize>,
    /// Writes no note.
    pub dry_run: bool,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct QuestionFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct EvalQuestion {
    pub question: String,
    /// Any of them is right. With none, the right reply is that the vault does not say.
    pub answers: Vec<String>,
    /// Sources, by path or title, or their words. All have to be found.
    pub evidence: Vec<String>,
    pub needs: Needs,
    /// It has no short answer, so each arm's is compared with Raw's by a model.
    pub is_judged: bool,
}

/// How many sources a question needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Needs {
    One,
    Two,
    /// Three or more.
    Several,
    Collection,
    #[default]
    Unknown,
}

impl Needs {
    pub const ALL: [Self; 5] = [
        Self::One,
        Self::Two,
        Self::Several,
        Self::Collection,
        Self::Unknown,
    ];

    pub fn of(sources: usize) -> Self {
        match sources {
            0 => Self::Unknown,
            1 => Self::One,
            2 => Self::Two,
            _ => Self::Several,
        }
    }

    /// As a table of questions gives it.
    pub fn label(self) -> &'static str {
        match self {
            Self::One => "1",
            Self::Two => "2",
            Self::Several => "3+",
            Self::Collection => "all",
            Self::Unknown => "",
        }
    }
}

/// How an answer fared against Raw's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Preference {
    Win,
    Loss,
    Tie,
}

/// The results on the questions that need the same number of sources.
#[derive(Debug, Serialize, Tsify)]
pub struct EvalGroup {
    pub needs: Needs,
    pub questions: usize,
    /// For each arm in turn, of the questions that have a short answer.
    pub correct: Vec<Interval>,
    pub comparisons: Vec<ArmComparison>,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Evaluation {
    pub model: String,
    /// Where the questions came from.
    pub origin: String,
    /// Tokens of pages and passages in a prompt, and calls for a question, at most. `builtin` gives five quotes instead.
    pub budget: Option<usize>,
    pub rounds: Option<usize>,
    pub arms: Vec<ArmScore>,
    /// Each other arm against raw retrieval, question by question.
    pub comparisons: Vec<ArmComparison>,
    pub groups: Vec<EvalGroup>,
    pub trials: Vec<Trial>,
    /// What the log says that compiling has spent, on how many sources, and how many of those are `builtin` drafts.
    pub compile: Usage,
    pub sources: usize,
    pub drafts: usize,
    /// What this evaluation spent.
    pub usage: Usage,
    pub note: Option<String>,
    #[serde(flatten)]
    pub changes: Changed,
    pub warnings: Vec<Message>,
    /// Why it stopped early. The questions that every arm had answered by then are reported.
    #[tsify(type = "CoreError | null")]
    pub error: Option<Error>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ArmScore {
    pub arm: Arm,
    /// Of the questions that are not judged in pairs.
    pub correct: Interval,
    /// Of the questions that have an answer.
    pub evidence: Interval,
    /// Of the sentences that the model wrote.
    pub unsupported: Interval,
    pub abstained: Interval,
    /// In and out, for a question.
    pub tokens: Interval,
    pub usage: Usage,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ArmComparison {
    pub arm: Arm,
    /// Questions that only this arm got right or on which it was preferred, and the same for Raw.
    pub wins: usize,
    pub losses: usize,
    /// The chance of so uneven a split between equal arms.
    pub p: f64,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Trial {
    #[serde(flatten)]
    pub question: EvalQuestion,
    /// In the order of the arms.
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Attempt {
    pub arm: Arm,
    pub kind: AnswerKind,
    /// Plain text.
    pub text: String,
    pub correct: bool,
    pub evidence: bool,
    pub abstained: bool,
    /// `None` for Raw itself, and where Raw did not run.
    pub against_raw: Option<Preference>,
    pub sentences: usize,
    pub unsupported: usize,
    pub usage: Usage,
}
