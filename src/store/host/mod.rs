//! What the core asks of a host: files, a model, a clock, progress and cancellation. A host decides nothing.
//!
//! Paths are relative to the vault, use `/` and are NFC.

mod model;
mod network;
pub mod proposal;

use async_trait::async_trait;
use catena_formats::pdf::PdfText;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::host::proposal::{Decision, Proposal};
use crate::settings::ModelChoice;
pub use catena_notes::vault::FileStat;
pub use model::{
    ChatMessage, ModelEvent, ModelLimits, ModelPicture, ModelReply, ModelRequest, Tool, ToolCall,
};
pub use network::{
    ApiCall, Checkout, CloneRequest, FetchReply, FetchRequest, MailFolder, MailListing, ServiceKey,
};

/// One host serves one operation, so progress and cancellation need no id.
#[async_trait(?Send)]
pub trait Host {
    /// Every file of the vault, without dot-files and dot-folders.
    async fn list(&self) -> Result<Vec<FileStat>>;
    /// The bytes of each file, or `None` where there is none. An open note comes from its editor.
    async fn read(&self, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>>;
    /// Replaces a file only if it still holds `expected` (`None`: it does not exist), and says whether it did.
    /// A `text` of `None` deletes it. Missing folders are created.
    async fn write(&self, path: &str, expected: Option<&[u8]>, text: Option<&[u8]>)
    -> Result<bool>;

    /// Whether it is the permissions of this file, or of its folder, that keep it from being written.
    async fn is_read_only(&self, path: &str) -> bool;
    /// Takes the next piece of a file of an export. The pieces of one file follow each other.
    fn export_piece(&self, path: &str, text: &str) -> Result<()>;

    /// State lives in the plugin's folder, under names such as `history/12.json`.
    async fn read_state(&self, name: &str) -> Result<Option<Vec<u8>>>;
    /// `None` deletes it, and is no error where there is nothing to delete. Missing folders are created.
    async fn write_state(&self, name: &str, bytes: Option<&[u8]>) -> Result<()>;
    /// The file names in one state folder; none if it is missing.
    async fn list_state(&self, folder: &str) -> Result<Vec<String>>;

    /// Names this running core among all that could open the vault. Letters, digits and dashes.
    fn holder(&self) -> String;
    /// Whether the core with that name still runs on this machine.
    async fn is_alive(&self, holder: &str) -> bool;

    async fn complete(
        &self,
        request: &ModelRequest,
        on_event: &dyn Fn(ModelEvent),
    ) -> Result<ModelReply>;
    /// What a model's server lists about it; `None` if it cannot be asked. It fails only for a server that must not be used.
    async fn describe_model(&self, choice: &ModelChoice) -> Result<Option<ModelLimits>>;
    /// One vector for each text.
    async fn embed(&self, _request: &EmbedRequest) -> Result<Vec<Vec<f32>>> {
        Err(Error::new(
            ErrorCode::Settings,
            message!(
                host_cannot_embed,
                "This host cannot reach an embedding model."
            ),
        ))
    }

    fn now(&self) -> Now;
    async fn sleep(&self, milliseconds: u32);
    fn progress(&self, progress: &Progress);
    /// Waits while the operation is paused, and fails with `Cancelled` once it is cancelled.
    async fn checkpoint(&self) -> Result<()>;
    /// Shows a person what would change, and waits for their decision.
    async fn review(&self, proposal: &Proposal) -> Result<Decision>;

    /// The runs of text that PDF.js finds. A message about the file starts with its verb: "is encrypted."
    async fn pdf_text(&self, bytes: &[u8], max_pages: usize) -> Result<PdfText>;
    /// Pages as PNG or JPEG files, or `None` where a page has nothing to show. The first page is 1.
    async fn pdf_pictures(&self, bytes: &[u8], pages: &[u32]) -> Result<Vec<Option<Vec<u8>>>>;

    /// The IP addresses of a host name; none where the platform cannot tell.
    async fn look_up(&self, name: &str) -> Result<Vec<String>>;
    /// One request, without cookies, that follows no redirect. It gives the reply's head and its body.
    async fn fetch(&self, request: &FetchRequest) -> Result<(FetchReply, Vec<u8>)>;
    /// `None` if the latest commit is the known one. A message about the repository starts with its verb.
    async fn check_out(&self, request: &CloneRequest) -> Result<Option<Checkout>>;
    async fn delete_checkout(&self, folder: &str);
    /// A message about the folder starts with its verb.
    async fn list_mail(&self, folder: &MailFolder) -> Result<MailListing>;
    /// The first `max_bytes` of each message, or `None` for one that is gone.
    async fn read_mail(
        &self,
        folder: &MailFolder,
        uids: &[u32],
        max_bytes: usize,
    ) -> Result<Vec<Option<Vec<u8>>>>;

    /// The latest merges in the vault's git history first, without the `known` ones. Their files are those in `folder`.
    /// None where the history cannot be read.
    async fn merges(&self, folder: &str, known: &[String]) -> Vec<MergeCommit>;

    /// What a folder that a person named holds, with dot-files and without symbolic links; `None` if it is no folder.
    /// The path is the vault's, or one that only this host understands, such as an absolute one.
    async fn browse(&self, folder: &str) -> Result<Option<Vec<FolderEntry>>>;
    /// A file by such a path. It fails with `TooLarge`, without reading it, if it has over `max_bytes`.
    async fn load(&self, path: &str, max_bytes: usize) -> Result<Option<Vec<u8>>>;
}

impl dyn Host + '_ {
    pub async fn read_one(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.read(&[path.into()]).await?.pop().flatten())
    }
}

/// A merge commit, or a whole rebase.
#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct MergeCommit {
    pub id: String,
    /// The text that the folder's `.gitattributes` had then.
    pub attributes: String,
    pub files: Vec<MergedFile>,
    /// The ids of the merges that led to the base, to ours and to theirs, the latest first.
    pub earlier: [Vec<String>; 3],
}

/// A note that both sides of a merge changed.
#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct MergedFile {
    pub path: String,
    /// Its text before the two sides parted. Empty if both added it.
    pub base: String,
    pub ours: String,
    pub theirs: String,
    pub merged: String,
    /// The lines that it had in any of the commits that a rebase replayed.
    pub between: String,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct FolderEntry {
    pub name: String,
    pub is_folder: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct Now {
    /// Milliseconds since 1970.
    pub milliseconds: f64,
    /// The local date, as `2026-03-09`.
    pub date: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct EmbedRequest {
    pub model: ModelChoice,
    pub texts: Vec<String>,
    /// The texts are queries, which some models embed differently from passages.
    pub query: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct Progress {
    pub step: Step,
    /// The source or page at hand.
    pub path: Option<String>,
    /// A line for people, such as "Planning part 2 of 3".
    pub message: Message,
    /// Sources or notes finished, out of `total`.
    pub done: usize,
    pub total: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Index,
    Read,
    Transcribe,
    Plan,
    Write,
    Check,
    Review,
    Apply,
    Overview,
    Graph,
    /// The message is the part of an answer that has passed the check so far, as inert Markdown.
    Answer,
    /// The source at `path` is finished, well or not.
    Done,
}

/// The request of an operation that takes nothing.
#[derive(Debug, Default, Deserialize, Tsify)]
#[tsify(type = "Record<string, never>")]
pub struct NoRequest {}
