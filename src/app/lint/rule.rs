//! What a rule is, and how it reports a finding and its fix.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::Message;
use catena_page::ranges::Edit;
use catena_page::schema::Schema;
use catena_store::wiki::editor::Editor;
use xxhash_rust::xxh3::xxh3_64;

use super::context::Context;
use super::facts::Facts;
use super::note::{Note, Outlink};
use super::report::{Finding, Fix, LintRequest, NextAction, NextStep, Severity};
use super::rules;

/// `docs/reference/rules.md` is made from these fields.
pub struct Rule {
    pub name: &'static str,
    pub title: &'static str,
    pub severity: Severity,
    pub why: &'static str,
    /// When it stays quiet, and what its fix does.
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "only the reference page shows it")
    )]
    pub details: &'static str,
    pub check: Check,
}

pub enum Check {
    /// Sees each note of the wiki.
    Note(fn(&Context, &Note, &mut Report)),
    /// Sees each link, other than those of citations and of the log.
    Link(fn(&Context, &Note, &Outlink, &mut Report)),
    /// Runs once, after every note was read.
    Wiki(fn(&Context, &Facts, &mut Report)),
    /// Like `Wiki`, but the sources have to be read first.
    Sources(fn(&Context, &Facts, &mut Report)),
    /// A model decides.
    Deep,
}

pub type Stage = Box<dyn Fn(&mut Editor) -> Result<Vec<Message>>>;

pub enum Action {
    /// Changes the finding's note.
    Edit(Vec<Edit>),
    /// Adds the finding's page to the index, or with `None` only writes a generated index again.
    Index(Option<String>),
    /// Stages any other change, and returns warnings. It runs after the edits, so it must not rely on offsets.
    Stage(Stage),
}

/// A finding, with what the core needs to fix it.
pub struct Found {
    pub finding: Finding,
    /// What tells it from its rule's other findings in the note.
    pub subject: Box<str>,
    pub offset: usize,
    pub action: Option<Action>,
    pub is_dismissed: bool,
}

pub struct Report {
    pub rule: (&'static str, Severity),
    pub found: Vec<Found>,
}

impl Report {
    /// `subject` tells the finding from the rule's others in the note, and must not depend on its position.
    pub fn add(
        &mut self,
        path: &str,
        offset: usize,
        subject: &str,
        message: impl Into<Message>,
    ) -> &mut Found {
        let (rule, severity) = self.rule;
        let finding = Finding {
            id: finding_id(rule, path, subject),
            rule,
            severity,
            path: path.into(),
            line: 1,
            message: message.into(),
            fix: None,
            next: None,
            quotes: Vec::new(),
        };
        self.found.push_mut(Found {
            finding,
            subject: subject.into(),
            offset,
            action: None,
            is_dismissed: false,
        })
    }
}

pub fn finding_id(rule: &str, path: &str, subject: &str) -> String {
    let hash = xxh3_64(format!("{rule}\0{path}\0{subject}").as_bytes());
    format!("{:010x}", hash >> 24)
}

impl Found {
    pub fn fix(&mut self, safe: bool, label: impl Into<Message>, action: Action) -> &mut Self {
        self.finding.fix = Some(Fix {
            safe,
            label: label.into(),
        });
        self.action = Some(action);
        self
    }

    pub fn edit(&mut self, safe: bool, label: impl Into<Message>, edit: Option<Edit>) {
        if let Some(edit) = edit {
            self.fix(safe, label, Action::Edit(vec![edit]));
        }
    }

    pub fn next(&mut self, action: NextAction, subject: &str) -> &mut Self {
        self.finding.next = Some(NextStep {
            action,
            subject: subject.into(),
        });
        self
    }
}

/// The rules that run, each with its severity.
pub struct Levels(pub Vec<(&'static Rule, Severity)>);

impl Levels {
    pub fn of(schema: &Schema, request: &LintRequest) -> Result<Self> {
        let unknown = |name: &str| {
            let distance = |rule: &&&Rule| strsim::levenshtein(rule.name, name);
            let nearest = rules::ALL
                .iter()
                .min_by_key(distance)
                .map_or("", |rule| rule.name);
            message!(
                no_such_rule,
                "no lint rule called {name}. Did you mean {nearest}?",
                name = one_line(name),
                nearest
            )
        };
        if let Some(name) = request.rules.iter().find(|name| !rules::exists(name)) {
            return Err(Error::new(
                ErrorCode::Usage,
                message!(there_is, "There is {what}", what = unknown(name)),
            ));
        }
        let mut levels: Vec<(&Rule, Option<Severity>)> = rules::ALL
            .iter()
            .map(|rule| (*rule, Some(rule.severity)))
            .collect();
        for (name, word) in &schema.severities {
            let refuse = |what: Message| {
                Err(Error::new(
                    ErrorCode::Settings,
                    message!(
                        in_schema_there_is,
                        "In {schema}, there is {what}",
                        schema = schema.layout.schema,
                        what
                    ),
                ))
            };
            let level = match word.as_str() {
                "error" => Some(Severity::Error),
                "warning" | "warn" => Some(Severity::Warning),
                "info" => Some(Severity::Info),
                "off" => None,
                _ if rules::exists(name) => {
                    return refuse(message!(
                        no_such_level,
                        "no level {word} for {name}. Use error, warning, info or off.",
                        word,
                        name
                    ));
                }
                // Another tool's schema can have a section of this name, with its own notes in it.
                _ => continue,
            };
            match levels
                .iter_mut()
                .find(|(rule, _)| rule.name == name.replace([' ', '_'], "-"))
            {
                Some((_, own)) => *own = level,
                None => return refuse(unknown(name)),
            }
        }
        let is_asked = |(rule, severity): &(&Rule, Severity)| {
            (request.rules.is_empty() || request.rules.iter().any(|name| name == rule.name))
                && request.severity.is_none_or(|least| *severity <= least)
        };
        Ok(Self(
            levels
                .into_iter()
                .filter_map(|(rule, level)| Some((rule, level?)))
                .filter(is_asked)
                .collect(),
        ))
    }

    pub fn of_rule(&self, rule: &Rule) -> Option<Severity> {
        self.0
            .iter()
            .find(|(own, _)| own.name == rule.name)
            .map(|(_, severity)| *severity)
    }
}
