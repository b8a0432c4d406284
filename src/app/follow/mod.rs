//! Sources that keep arriving. A note lists the addresses, and a refresh saves what is new or changed there as
//! ordinary sources. It compiles nothing, and calls no model.

mod address;
mod keeper;
mod list;
mod mail;
mod notion;
mod repository;
#[cfg(test)]
mod tests;
mod web;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_store::change::report::Changed;
use catena_store::host::proposal::ChangeKind;
use catena_store::host::{Host, NoRequest, Progress, Step};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::add::AddReport;
use crate::add::source_folder::SourceFolder;
use crate::add::web::{NamedBy, Web};
use address::{Address, FollowedKind, Target};
use keeper::Keeper;
use list::{Line, List};

#[derive(Debug, Serialize, Tsify)]
pub struct Following {
    /// The note that holds the list, whether or not it exists yet.
    pub path: String,
    pub entries: Vec<Followed>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Followed {
    pub address: String,
    pub title: String,
    /// `None` for a line that names nothing that can be followed.
    pub kind: Option<FollowedKind>,
    pub full: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct RefreshOptions {
    /// The most entries, threads or messages to start with. By default 20.
    pub limit: Option<usize>,
    /// What this host cannot reach.
    pub unavailable: Vec<FollowedKind>,
    /// In place of the services' own addresses.
    pub hn_api: Option<String>,
    pub notion_api: Option<String>,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct FollowRequest {
    pub addresses: Vec<String>,
    /// Saves each feed entry from its page, for feeds that carry only summaries.
    pub full: bool,
    pub options: RefreshOptions,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct RefreshRequest {
    /// Addresses or titles from the list; by default all.
    pub names: Vec<String>,
    pub options: RefreshOptions,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct UnfollowRequest {
    /// Addresses or titles from the list.
    pub names: Vec<String>,
    pub dry_run: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct RefreshReport {
    /// The addresses that were refreshed to the end.
    pub refreshed: Vec<String>,
    /// The sources that were replaced by a newer version.
    pub updated: Vec<String>,
    /// The notes of modules that a repository no longer has.
    pub removed: Vec<String>,
    #[serde(flatten)]
    pub saved: AddReport,
}

pub async fn following(session: &Session, host: &dyn Host, _: NoRequest) -> Result<Following> {
    let wiki = Wiki::open(session, host).await?;
    let followed = |line: Line| Followed {
        kind: line.address().ok().map(|address| address.kind()),
        address: line.written,
        title: line.title,
        full: line.full,
    };
    Ok(Following {
        path: list::path(&wiki),
        entries: List::of(&wiki).entries().map(followed).collect(),
    })
}

/// Refreshes each address, and lists it unless that failed before anything was seen.
pub async fn follow(
    session: &Session,
    host: &dyn Host,
    request: FollowRequest,
) -> Result<RefreshReport> {
    let title = message!(title_follow, "Follow");
    let editor = Editor::open(session, host, title, request.options.dry_run).await?;
    let list = List::of(&editor);
    let mut lines = Vec::new();
    for written in request.addresses {
        let address = Address::parse(&written)?;
        if request.options.unavailable.contains(&address.kind()) {
            return Err(Error::new(ErrorCode::Usage, unavailable(&address)));
        }
        let full = request.full
            || list
                .entries()
                .any(|line| line.full && line.is_for(&address));
        lines.push(Line {
            written,
            title: String::new(),
            full,
        });
    }
    refresh_lines(editor, &lines, &request.options, true).await
}

pub async fn refresh(
    session: &Session,
    host: &dyn Host,
    request: RefreshRequest,
) -> Result<RefreshReport> {
    let title = message!(title_refresh, "Refresh followed sources");
    let editor = Editor::open(session, host, title, request.options.dry_run).await?;
    let list = List::of(&editor);
    check_listed(&list, &request.names)?;
    let is_meant = |line: &Line| {
        request.names.is_empty() || request.names.iter().any(|name| line.is_called(name))
    };
    let lines: Vec<Line> = list.entries().filter(is_meant).collect();
    refresh_lines(editor, &lines, &request.options, false).await
}

/// Takes lines off the list. What was saved from them stays.
pub async fn unfollow(
    session: &Session,
    host: &dyn Host,
    request: UnfollowRequest,
) -> Result<Changed> {
    let title = message!(title_unfollow, "Unfollow");
    let mut editor = Editor::open(session, host, title, request.dry_run).await?;
    let stage = |editor: &mut Editor| {
        let mut list = List::of(editor);
        check_listed(&list, &request.names)?;
        list.remove(&|line| request.names.iter().any(|name| line.is_called(name)));
        list.stage(editor);
        Ok(())
    };
    editor.apply(stage).await?;
    Ok(editor.finish())
}

fn check_listed(list: &List, names: &[String]) -> Result<()> {
    let Some(name) = names
        .iter()
        .find(|name| !list.entries().any(|line| line.is_called(name)))
    else {
        return Ok(());
    };
    let message = message!(
        not_followed,
        "“{name}” is not followed. Give an address or a title from the list.",
        name
    );
    Err(Error::new(ErrorCode::NotFound, message))
}

fn unavailable(address: &Address) -> Message {
    let (kind, address) = (address.kind(), &address.text);
    if kind == FollowedKind::Mail {
        message!(
            followed_needs_terminal,
            "{address} is mail, which only the command line can refresh.",
            address
        )
    } else {
        message!(
            followed_needs_computer,
            "{address} can be refreshed only on a computer.",
            address
        )
    }
}

/// One that fails does not stop the others.
async fn refresh_lines(
    editor: Editor<'_>,
    lines: &[Line],
    options: &RefreshOptions,
    is_new: bool,
) -> Result<RefreshReport> {
    let host = editor.host;
    let web = Web {
        host,
        named_by: NamedBy::Person,
    };
    let mut keeper = Keeper::new(web, options, SourceFolder::new(editor));
    let (mut refreshed, mut first_error) = (Vec::new(), None);
    for (done, line) in lines.iter().enumerate() {
        let name = if line.title.is_empty() {
            &line.written
        } else {
            &line.title
        };
        let message = message!(progress_refreshing, "Refreshing {name}", name);
        host.progress(&Progress {
            step: Step::Read,
            path: None,
            message,
            done,
            total: lines.len(),
        });
        let outcome = match line.address() {
            Ok(address) if options.unavailable.contains(&address.kind()) => {
                keeper.shelf.warn(unavailable(&address));
                continue;
            }
            Ok(address) => refresh_one(&mut keeper, &address, line.full, is_new)
                .await
                .map(|()| address.text),
            Err(error) => Err(error),
        };
        match outcome {
            Ok(address) => refreshed.push(address),
            Err(error) => {
                let is_cancelled = error.code == ErrorCode::Cancelled;
                match first_error {
                    None => first_error = Some(error),
                    Some(_) => keeper.shelf.warn(error.message),
                }
                if is_cancelled {
                    break;
                }
            }
        }
    }

    let layout = keeper.shelf.editor.schema.layout.clone();
    let saved = AddReport {
        error: first_error,
        ..keeper.shelf.finish().await?
    };
    let sources = |kind: ChangeKind| {
        let files = saved
            .changes
            .files
            .iter()
            .filter(|file| file.kind == kind && !layout.holds(&file.path));
        files.map(|file| file.path.clone()).collect()
    };
    Ok(RefreshReport {
        refreshed,
        updated: sources(ChangeKind::Updated),
        removed: sources(ChangeKind::Deleted),
        saved,
    })
}

/// The sources and the record of them land together, and what came before a failure is kept.
async fn refresh_one(
    keeper: &mut Keeper<'_>,
    address: &Address,
    full: bool,
    is_new: bool,
) -> Result<()> {
    let list = List::of(&keeper.shelf.editor);
    let before = list.record(address);
    keeper.saved = list.saved().collect();
    (keeper.record, keeper.title) = (before.clone(), String::new());
    let fetched = match &address.target {
        Target::Web(url) => web::refresh(keeper, url, full).await,
        Target::HackerNews(wanted) => web::refresh_hacker_news(keeper, wanted).await,
        Target::Repository { location, branch } => {
            repository::refresh(keeper, &address.text, location, branch.as_deref()).await
        }
        Target::Notion(id) => notion::refresh(keeper, id).await,
        Target::Mail(folder) => mail::refresh(keeper, folder).await,
    };
    let (record, title) = (&keeper.record, &keeper.title);
    let has_moved_on = *record != before;
    let stage_list = |editor: &mut Editor| {
        let mut list = List::of(editor);
        if is_new {
            list.add(address, title, full && address.kind() == FollowedKind::Web);
        }
        list.set_record(address, record.clone());
        list.stage(editor);
    };
    if has_moved_on || (is_new && fetched.is_ok()) {
        let verb = if is_new { "follow" } else { "refresh" };
        keeper.shelf.commit_with(verb, title, &stage_list).await?;
    }
    fetched
}
