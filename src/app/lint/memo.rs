//! What lint finds in one note, as a memo keeps it, so that only the notes that a change bears on are checked again.

use catena_notes::message::Message;
use catena_page::ranges::Edit;
use catena_store::host::proposal::Evidence;
use serde::{Deserialize, Serialize};

use super::facts::NoteFacts;
use super::report::{Finding, Fix, NextStep};
use super::rule::{Action, Found, Levels, finding_id};

#[derive(Serialize, Deserialize)]
pub struct NoteMemo {
    pub facts: NoteFacts,
    findings: Vec<KeptFinding>,
}

#[derive(Serialize, Deserialize)]
struct KeptFinding {
    subject: String,
    /// Its place among the rules that run.
    rule: usize,
    offset: usize,
    message: KeptMessage,
    fix: Option<(bool, KeptMessage)>,
    next: Option<NextStep>,
    quotes: Vec<Evidence>,
    edits: Option<Vec<Edit>>,
    index: Option<Option<String>>,
}

/// Its English, and its code and arguments as JSON.
type KeptMessage = (String, String);

impl NoteMemo {
    /// `None` if a finding cannot be kept, since its fix is a function or it is about another note.
    pub fn of(path: &str, facts: &NoteFacts, found: &[Found], levels: &Levels) -> Option<Self> {
        let keep = |Found {
                        finding,
                        subject,
                        offset,
                        action,
                        ..
                    }: &Found| {
            let (edits, index) = match action {
                _ if finding.path != path => return None,
                Some(Action::Stage(_)) => return None,
                Some(Action::Edit(edits)) => (Some(edits.clone()), None),
                Some(Action::Index(page)) => (None, Some(page.clone())),
                None => (None, None),
            };
            let is_its = |(rule, severity): &(&super::rule::Rule, _)| {
                (rule.name, *severity) == (finding.rule, finding.severity)
            };
            Some(KeptFinding {
                subject: subject.to_string(),
                rule: levels.0.iter().position(is_its)?,
                offset: *offset,
                message: finding.message.stored(),
                fix: finding
                    .fix
                    .as_ref()
                    .map(|fix| (fix.safe, fix.label.stored())),
                next: finding.next.clone(),
                quotes: finding.quotes.clone(),
                edits,
                index,
            })
        };
        Some(Self {
            facts: facts.clone(),
            findings: found.iter().map(keep).collect::<Option<_>>()?,
        })
    }

    /// Adds its findings to `found`, and gives the rest.
    pub fn restore(self, path: &str, levels: &Levels, found: &mut Vec<Found>) -> NoteFacts {
        for kept in self.findings {
            let (rule, severity) = levels.0[kept.rule];
            let fix = |(safe, label): (bool, KeptMessage)| Fix {
                safe,
                label: Message::restored(label),
            };
            found.push(Found {
                finding: Finding {
                    id: finding_id(rule.name, path, &kept.subject),
                    rule: rule.name,
                    severity,
                    path: path.into(),
                    line: 1,
                    message: Message::restored(kept.message),
                    fix: kept.fix.map(fix),
                    next: kept.next,
                    quotes: kept.quotes,
                },
                subject: kept.subject.into(),
                offset: kept.offset,
                action: kept
                    .edits
                    .map(Action::Edit)
                    .or(kept.index.map(Action::Index)),
                is_dismissed: false,
            });
        }
        self.facts
    }
}
