//! What can be followed, told from its address.

use catena_compile::code::FOLLOWED;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::sentences::has_word;
use catena_store::host::MailFolder;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use url::Url;

use crate::add::hacker_news::Wanted;
use crate::add::web;

/// Sites on which `/OWNER/NAME` is a repository.
const FORGES: &str = "github.com gitlab.com codeberg.org bitbucket.org";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum FollowedKind {
    /// A feed, a page or a file.
    Web,
    HackerNews,
    Repository,
    Notion,
    Mail,
}

pub enum Target {
    Web(Url),
    HackerNews(Wanted),
    Repository {
        location: String,
        branch: Option<String>,
    },
    /// The 32 hex digits of a page or a database.
    Notion(String),
    Mail(MailFolder),
}

pub struct Address {
    /// As the list has it.
    pub text: String,
    pub target: Target,
}

impl Address {
    pub fn parse(input: &str) -> Result<Self> {
        // Neither may stand in the list's code span.
        let input = one_line(input).replace('`', "%60").replace('<', "%3C");
        let is_git_url = input.starts_with("git://");
        let named_git = input
            .strip_prefix(FOLLOWED)
            .filter(|_| !is_git_url)
            .map(str::trim);
        let found = |text: String, target| Ok(Self { text, target });

        if let Some(wanted) = Wanted::parse(&input) {
            let text = match &wanted {
                Wanted::Thread(id) => format!("hn:{id}"),
                Wanted::Search(words) => format!("hn:{words}"),
            };
            return found(text, Target::HackerNews(wanted));
        }
        if let Some(id) = input.strip_prefix("notion:") {
            return notion(id);
        }
        if named_git.is_some() || is_path(&input) || is_ssh_shorthand(&input) {
            return repository(named_git.unwrap_or(&input));
        }
        if !input.contains("://") && !input.starts_with("www.") {
            return Err(unknown(&input));
        }
        let mut url = web::parse(&input)?;
        check_no_password(&url)?;
        let host = url.host_str().unwrap_or_default().to_lowercase();
        let site = host.rsplitn(3, '.').take(2).collect::<Vec<_>>();
        match url.scheme() {
            "imap" | "imaps" => found(input, Target::Mail(mail_folder(&url, host)?)),
            "git" | "ssh" => repository(&input),
            "http" | "https" if is_repository(&url) => repository(url.as_str()),
            "http" | "https"
                if matches!(site[..], ["so" | "site", "notion"]) || host == "app.notion.com" =>
            {
                // A page that is open beside a database is named in the query.
                let peeked = url.query_pairs().find(|(key, _)| key == "p");
                notion(peeked.as_ref().map_or(url.path(), |(_, id)| id))
            }
            "http" | "https" => {
                url.set_fragment(None);
                found(url.to_string(), Target::Web(url))
            }
            _ => Err(unknown(&input)),
        }
    }

    pub fn kind(&self) -> FollowedKind {
        match self.target {
            Target::Web(_) => FollowedKind::Web,
            Target::HackerNews(_) => FollowedKind::HackerNews,
            Target::Repository { .. } => FollowedKind::Repository,
            Target::Notion(_) => FollowedKind::Notion,
            Target::Mail(_) => FollowedKind::Mail,
        }
    }

    /// The same for two spellings of one address.
    pub fn identity(&self) -> String {
        match &self.target {
            Target::Web(url) => web::identity(url.as_str()),
            Target::HackerNews(_) => self.text.to_lowercase(),
            Target::Repository { location, branch } => {
                format!(
                    "{}#{}",
                    location.trim_end_matches(".git"),
                    branch.as_deref().unwrap_or_default()
                )
            }
            Target::Notion(id) => id.clone(),
            Target::Mail(MailFolder {
                host, user, name, ..
            }) => format!("{user}@{host}/{name}"),
        }
    }
}

fn unknown(input: &str) -> Error {
    let message = message!(
        cannot_follow,
        "“{input}” cannot be followed. Give the address of a feed, a page, a git repository or a Notion page, or hn: and some words.",
        input
    );
    Error::new(ErrorCode::Usage, message)
}

/// The list is a note, which is synced and shared.
fn check_no_password(url: &Url) -> Result<()> {
    let has_token = url.scheme().starts_with("http") && !url.username().is_empty();
    if url.password().is_none() && !has_token {
        return Ok(());
    }
    let message = message!(
        followed_password,
        "The address holds a login, which would be written into the vault. Take it out."
    );
    Err(Error::new(ErrorCode::Usage, message))
}

fn notion(path: &str) -> Result<Address> {
    let digits = path.trim_end_matches('/').replace('-', "").to_lowercase();
    let id = digits
        .get(digits.len().saturating_sub(32)..)
        .unwrap_or_default();
    if id.len() != 32 || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let message = message!(
            notion_without_id,
            "That address names no Notion page. Use “Copy link” in the page's menu."
        );
        return Err(Error::new(ErrorCode::Usage, message));
    }
    Ok(Address {
        text: format!("notion:{id}"),
        target: Target::Notion(id.into()),
    })
}

fn is_path(text: &str) -> bool {
    text.starts_with('/')
        || matches!(text.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// As in `git@example.org:tools/timetable`.
fn is_ssh_shorthand(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let login = text
        .split_once(':')
        .and_then(|(login, _)| login.split_once('@'));
    login.is_some_and(|(user, host)| is_name(user) && is_name(host))
}

fn is_repository(url: &Url) -> bool {
    let path = url.path().trim_matches('/');
    let is_project = path.split_once('/').is_some_and(|(owner, name)| {
        !name.contains('/')
            && !name.ends_with(".atom")
            && !has_word("topics orgs features explore trending", owner)
    });
    path.ends_with(".git") || (is_project && has_word(FORGES, url.host_str().unwrap_or_default()))
}

fn repository(input: &str) -> Result<Address> {
    let (location, branch) = match input.rsplit_once('#') {
        // A forge's page links to its README so.
        Some((location, "" | "readme")) => (location, None),
        Some((location, branch)) => (location, Some(branch)),
        None => (input, None),
    };
    let mut location = location.trim_end_matches('/');
    if !is_path(location) && !is_ssh_shorthand(location) {
        let url = Url::parse(location)
            .ok()
            .filter(|url| has_word("http https ssh git", url.scheme()));
        check_no_password(&url.ok_or_else(|| unknown(input))?)?;
        location = location.split('?').next().unwrap_or(location);
    }
    Ok(Address {
        text: format!(
            "{FOLLOWED}{location}{}",
            branch.map(|name| format!("#{name}")).unwrap_or_default()
        ),
        target: Target::Repository {
            location: location.into(),
            branch: branch.map(String::from),
        },
    })
}

fn mail_folder(url: &Url, host: String) -> Result<MailFolder> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    // The password is kept under a name that is made from the host's, and no two hosts may share one.
    if url.username().is_empty() || host.is_empty() || host.contains(['_', '%']) {
        let message = message!(
            mail_without_user,
            "Give a mail folder as imaps://USER@SERVER/FOLDER."
        );
        return Err(Error::new(ErrorCode::Usage, message));
    }
    let (secure, name) = (
        url.scheme() == "imaps",
        decoded(url.path().trim_matches('/')),
    );
    Ok(MailFolder {
        host,
        port: url.port().unwrap_or(if secure { 993 } else { 143 }),
        secure,
        user: decoded(url.username()),
        name: if name.is_empty() {
            "INBOX".into()
        } else {
            name
        },
    })
}
