//! The operations that keep the index current and list links.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::vault::{Vault, is_text};
use catena_store::host::{FileStat, Host};
use catena_store::session::{Session, refresh};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct IndexRequest {
    /// The host will report every change through `update_index`, so a search need not list the files.
    pub watch: bool,
    /// Keeps a cache even where the vault has no wiki yet.
    pub keep_cache: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Indexed {
    pub notes: usize,
    pub problems: Vec<NoteProblem>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct NoteProblem {
    pub path: String,
    pub message: String,
}

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct IndexChanges {
    pub changed: Vec<FileStat>,
    pub removed: Vec<String>,
}

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct LinksRequest {
    /// Notes or folders; none means the whole vault.
    pub paths: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct NoteLinks {
    pub path: String,
    pub links: Vec<ResolvedLink>,
    /// What kept the note from being read in full.
    pub problems: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ResolvedLink {
    /// Where the link points, as written: `Note#Heading` for `[[Note#Heading|label]]`.
    pub text: String,
    pub target: Option<String>,
    /// The whole link.
    pub original: String,
    pub embed: bool,
    pub line: usize,
}

pub async fn index(session: &Session, host: &dyn Host, request: IndexRequest) -> Result<Indexed> {
    session.freshness.watched.set(request.watch);
    session
        .freshness
        .keeps_cache
        .set(session.freshness.keeps_cache.get() || request.keep_cache);
    session.refresh(host).await?;
    let vault = session.vault.borrow();
    let problems = vault.problems().map(|(path, message)| NoteProblem {
        path: path.into(),
        message: message.into(),
    });
    Ok(Indexed {
        notes: vault.note_count(),
        problems: problems.collect(),
    })
}

pub async fn update_index(session: &Session, host: &dyn Host, changes: IndexChanges) -> Result<()> {
    refresh::changes(session, host, changes.changed, &changes.removed).await
}

pub async fn links(
    session: &Session,
    host: &dyn Host,
    request: LinksRequest,
) -> Result<Vec<NoteLinks>> {
    session.refresh(host).await?;
    let vault = session.vault.borrow();
    let mut paths: Vec<&str> = if request.paths.is_empty() {
        vault.paths().collect()
    } else {
        Vec::new()
    };
    for path in &request.paths {
        let before = paths.len();
        paths.extend(
            vault
                .contains(path)
                .then_some(path.as_str())
                .into_iter()
                .chain(vault.paths_under(path)),
        );
        if paths.len() == before {
            let message = message!(
                no_note_or_folder,
                "The vault has no note or folder called {path}. Give a path from the vault's root.",
                path
            );
            return Err(Error::new(ErrorCode::NotFound, message));
        }
    }
    paths.sort_unstable();
    paths.dedup();
    Ok(paths
        .into_iter()
        .filter_map(|path| links_of(&vault, path))
        .collect())
}

fn links_of(vault: &Vault, path: &str) -> Option<NoteLinks> {
    let note = vault.note(path).filter(|_| {
        catena_notes::vault::is_markdown(path)
            || (catena_notes::vault::is_note(path) && !is_text(path))
    })?;
    let (text, parsed) = vault.read(path)?;
    let (mut line, mut counted) = (1, 0);
    let links = parsed.links.into_iter().map(|link| {
        line += text[counted..link.range.start].matches('\n').count();
        counted = link.range.start;
        ResolvedLink {
            text: link.text(),
            target: vault.resolve(&link.target, path).map(String::from),
            original: text
                [link.range.start..text.floor_char_boundary(link.range.end.min(counted + 4096))]
                .into(),
            embed: link.embed,
            line,
        }
    });
    let problems = note
        .problems
        .iter()
        .map(|problem| problem.to_string())
        .collect();
    Some(NoteLinks {
        path: path.into(),
        links: links.collect(),
        problems,
    })
}
