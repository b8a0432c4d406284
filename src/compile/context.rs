//! What every step of a compile has at hand.

use catena_notes::message::Message;
use catena_store::host::{Host, Progress, Step};
use catena_store::memory::{self, Memory};
use catena_store::model::Model;
use catena_store::settings::ModelChoice;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

#[derive(Clone, Copy)]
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
    /// What a person asks for: a focus, an instruction, or a note with which they sent a proposal back.
    pub notes: &'a [String],
}

impl CompileContext<'_> {
    pub fn report(&self, step: Step, message: impl Into<Message>) {
        let (done, total) = self.count;
        self.host.progress(&Progress {
            step,
            path: Some(self.path.into()),
            message: message.into(),
            done,
            total,
        });
    }

    /// The end of a prompt's text: what the wiki's owner asked for, now or about this `subject`.
    pub fn steering(&self, subject: &str) -> String {
        let title = catena_notes::vault::title(self.path);
        let mut text =
            memory::steering(&Memory::of(self.wiki).relevant(&format!("{title}\n{subject}")));
        if !self.notes.is_empty() {
            text += &format!("\n\n# The owner asks\n- {}", self.notes.join("\n- "));
        }
        text
    }
}
