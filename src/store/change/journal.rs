//! Makes a commit all or nothing. The journal is written first and removed last; while it exists, the commit has
//! not happened, and whoever holds the lock puts every file back.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use serde::{Deserialize, Serialize};

use super::report::FileChange;
use crate::host::Host;
use crate::host::proposal::ChangeKind;

const NAME: &str = "journal.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    files: Vec<File>,
    /// The history's files and the notes of strays, with what they held.
    state: Vec<(String, Option<Bytes>)>,
}

#[derive(Serialize, Deserialize)]
struct File {
    path: String,
    before: Option<Bytes>,
    after: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Bytes {
    Text(String),
    Other(Vec<u8>),
}

impl Bytes {
    fn new(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Other(error.into_bytes()), Self::Text)
    }

    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Other(bytes) => bytes,
        }
    }
}

impl File {
    fn sides(&self) -> (Option<&[u8]>, Option<&[u8]>) {
        (
            self.before.as_ref().map(Bytes::as_slice),
            self.after.as_deref().map(str::as_bytes),
        )
    }
}

pub fn conflict(path: &str) -> Error {
    Error::new(
        ErrorCode::Conflict,
        message!(
            changed_meanwhile,
            "{path} changed while this ran, so nothing was written. Try again.",
            path
        ),
    )
}

impl Journal {
    pub fn file(&mut self, path: &str, before: Option<Vec<u8>>, after: Option<String>) {
        self.files.push(File {
            path: path.into(),
            before: before.map(Bytes::new),
            after,
        });
    }

    pub async fn exists(host: &dyn Host) -> Result<bool> {
        Ok(host.read_state(NAME).await?.is_some())
    }

    /// Writes the files, then `state`. On any failure the vault is put back, now or at the next start.
    pub async fn apply(
        mut self,
        host: &dyn Host,
        state: Vec<(String, Option<Vec<u8>>)>,
    ) -> Result<()> {
        for (name, _) in &state {
            self.state
                .push((name.clone(), host.read_state(name).await?.map(Bytes::new)));
        }
        let Err(error) = self.write(host, &state).await else {
            return Ok(());
        };
        let outcome = match self.roll_back(host).await {
            Ok(_) => message!(wiki_as_it_was, "The wiki is as it was"),
            Err(_) => message!(
                wiki_put_back_later,
                "The wiki will be put back as it was at the next start"
            ),
        };
        if error.code != ErrorCode::Io {
            return Err(error);
        }
        let cause = error.message.trim_end_matches('.');
        Err(Error::new(
            ErrorCode::Io,
            message!(
                write_failed,
                "The changes could not be written: {cause}. {outcome}.",
                cause,
                outcome
            ),
        ))
    }

    async fn write(&mut self, host: &dyn Host, state: &[(String, Option<Vec<u8>>)]) -> Result<()> {
        host.write_state(NAME, Some(&serde_json::to_vec(self).unwrap_or_default()))
            .await?;
        for (at, file) in self.files.iter().enumerate() {
            let (before, after) = file.sides();
            if !host.write(&file.path, before, after).await? {
                let error = conflict(&file.path);
                // A person who cut off its end would otherwise be taken for a full disk.
                self.files.truncate(at);
                return Err(error);
            }
        }
        for (name, bytes) in state {
            host.write_state(name, bytes.as_deref()).await?;
        }
        host.write_state(NAME, None).await
    }

    /// Call this with the lock held. It returns the files that it put back.
    pub async fn recover(host: &dyn Host) -> Result<Vec<FileChange>> {
        let Some(bytes) = host.read_state(NAME).await? else {
            return Ok(Vec::new());
        };
        // A journal that is cut short was the first write, so there is nothing else to put back.
        serde_json::from_slice::<Self>(&bytes)
            .unwrap_or_default()
            .roll_back(host)
            .await
    }

    async fn roll_back(&self, host: &dyn Host) -> Result<Vec<FileChange>> {
        let mut restored = Vec::new();
        for file in self.files.iter().rev() {
            let (before, after) = file.sides();
            let found = host.read_one(&file.path).await?;
            let found = found.as_deref();
            // A full disk leaves the start of a file. Anything else is a person's later edit, which stays.
            let is_torn = |whole: Option<&[u8]>| {
                found
                    .zip(whole)
                    .is_some_and(|(part, whole)| whole.starts_with(part))
            };
            if found != before
                && (found == after || is_torn(after) || is_torn(before))
                && host.write(&file.path, found, before).await?
            {
                let kind = ChangeKind::of(found.is_some(), before.is_some());
                restored.push(FileChange {
                    path: file.path.clone(),
                    kind,
                    diff: None,
                });
            }
        }
        for (name, before) in &self.state {
            let before = before.as_ref().map(Bytes::as_slice);
            if host.read_state(name).await?.as_deref() != before {
                host.write_state(name, before).await?;
            }
        }
        host.write_state(NAME, None).await?;
        Ok(restored)
    }
}
