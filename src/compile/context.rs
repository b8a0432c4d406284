//! What every step of one source's compile has at hand.

use catena_notes::wording::truncate;
use catena_store::host::{Host, Progress, Step};
use catena_store::memory::{self, Memory};
use catena_store::model::Model;
use catena_store::settings::ModelChoice;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

pub struct CompileContext<'a> {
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

impl CompileContext<'_> {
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
            .map(|note| format!("\n- {}", truncate(note, 600)))
            .collect();
        let memory = Memory::of(self.wiki);
        let subject = self
            .wiki
            .text(self.path)
            .filter(|_| !memory.entries.is_empty())
            .unwrap_or_default();
        let remembered = memory::steering(&memory.relevant(&format!(
            "{}\n{subject}",
            catena_notes::vault::title(self.path)
        )));
        if notes.is_empty() {
            remembered
        } else {
            format!("{remembered}\n\n# The owner sent an earlier try back, and asks{notes}")
        }
    }
}
