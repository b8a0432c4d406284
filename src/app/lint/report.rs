//! What lint is asked, and what it says. All text here is plain text.

use catena_notes::error::Error;
use catena_notes::message::Message;
use catena_store::change::report::Changed;
use catena_store::host::proposal::Evidence;
use catena_store::model::usage::Usage;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct LintRequest {
    /// Runs only these rules.
    pub rules: Vec<String>,
    /// Leaves out the rules that matter less than this.
    pub severity: Option<Severity>,
    /// Applies every safe fix.
    pub fix: bool,
    /// Applies the fixes of the findings with these ids or rules, guesses too.
    pub accept: Vec<String>,
    /// Has a model read what changed since it last did.
    pub deep: bool,
    /// Adds what a model found earlier and still holds, at no cost.
    pub remembered: bool,
    /// Nobody is watching, so a model runs only under a spending cap.
    pub scheduled: bool,
    /// Leaves the findings themselves out of the report. A large wiki may have tens of thousands.
    pub counts_only: bool,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct LintReport {
    /// By path and line. After fixes, those that remain.
    pub findings: Vec<Finding>,
    pub dismissed: Vec<Finding>,
    /// How many findings there are of each severity, without the dismissed.
    pub counts: SeverityCounts,
    /// The rules that have findings, the gravest first.
    pub rules: Vec<RuleInfo>,
    pub pages: usize,
    /// Whether the wiki was set up or adopted.
    pub has_schema: bool,
    /// How many findings were fixed.
    pub fixed: usize,
    pub usage: Usage,
    pub warnings: Vec<Message>,
    /// Why a deep lint stopped early. What it found until then is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "CoreError", optional)]
    pub error: Option<Error>,
    #[serde(flatten)]
    pub changes: Changed,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct SeverityCounts {
    pub error: usize,
    pub warning: usize,
    pub info: usize,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Finding {
    /// The same from run to run, wherever the line moves.
    pub id: String,
    #[tsify(type = "string")]
    pub rule: &'static str,
    pub severity: Severity,
    pub path: String,
    pub line: usize,
    pub message: Message,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<NextStep>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub quotes: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Fix {
    /// It keeps the meaning, so it is applied in bulk. Any other is a guess, which a person has to accept.
    pub safe: bool,
    pub label: Message,
}

/// Another operation that would settle a finding.
#[derive(Clone, Debug, Serialize, Tsify, Deserialize)]
pub struct NextStep {
    pub action: NextAction,
    /// A path, or for `create` a name.
    pub subject: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NextAction {
    Compile,
    Retract,
    Create,
    Split,
    Resolve,
    Revise,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RuleInfo {
    #[tsify(type = "string")]
    pub name: &'static str,
    #[tsify(type = "string")]
    pub title: &'static str,
    #[tsify(type = "string")]
    pub why: &'static str,
    pub severity: Severity,
}
