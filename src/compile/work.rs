//! What every step of one source's compile has at hand.

use crate::host::{Host, Progress, Step};
use crate::memory::{self, Memory};
use crate::model::Model;
use crate::model::tokens::clipped;
use crate::settings::ModelChoice;
use crate::source::Sources;
use crate::wiki::Wiki;

pub struct Work<'a> {
    pub wiki: &'a Wiki<'a>,
    pub host: &'a dyn Host,
    pub sources: &'a Sources<'a>,
    pub model: &'a Model<'a>,
    pub judge: Option<&'a ModelChoice>,
    /// The source at hand.
    pub path: &'a str,
    /// Sources finished, and in all.
    pub count: (usize, usize),
    /// What a person said when they sent a proposal back.
    pub notes: &'a [String],
}

impl Work<'_> {
    pub fn report(&self, step: Step, message: &str) {
        let (done, total) = self.count;
        self.host.progress(&Progress {
            step,
            path: Some(self.path.into()),
            message: message.into(),
            done,
            total,
        });
    }

    /// The end of a prompt's text: what the wiki's owner asked for.
    pub fn steering(&self) -> String {
        let notes: String = self
            .notes
            .iter()
            .map(|note| format!("\n- {}", clipped(note, 600)))
            .collect();
        let memory = Memory::of(self.wiki);
        let subject = self
            .wiki
            .text(self.path)
            .filter(|_| !memory.entries.is_empty())
            .unwrap_or_default();
        let remembered = memory::steering(
            &memory.relevant(&format!("{}\n{subject}", crate::vault::title(self.path))),
        );
        if notes.is_empty() {
            remembered
        } else {
            format!("{remembered}\n\n# The owner sent an earlier try back, and asks{notes}")
        }
    }
}
