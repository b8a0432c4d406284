//! An X archive: the account's own posts, as a note for each month with a heading for each thread. Messages, likes and
//! reposts are never opened or taken. It fetches nothing.

use std::collections::{BTreeMap, HashMap, HashSet};

use catena_formats::bundle::is_posts_file;
use catena_formats::limits::{FILE_BYTES, damaged};
use catena_formats::zip::Archive;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::escape;
use catena_notes::message;
use catena_notes::meta::Meta;
use catena_notes::vault::file_name;
use catena_notes::{charset, dates};
use serde_json::Value;
use url::Url;

use super::Adding;
use super::note::web_link;

const FOLDER: &str = "X";

fn is_wanted(path: &str) -> bool {
    is_posts_file(path) || path.ends_with("data/account.js") || path.ends_with("data/note-tweet.js")
}

pub fn add_archive(adding: &mut Adding, archive: &Archive) -> Result<()> {
    archive.check_fits(&|member| is_wanted(&member.path))?;
    let mut records = Vec::new();
    for member in archive
        .members
        .iter()
        .filter(|member| is_wanted(&member.path))
    {
        records.extend(parse(&archive.expand(member)?)?);
    }
    save(adding, &records)
}

/// With its videos, an archive is often too large to open whole.
pub async fn add_folder(adding: &mut Adding<'_>, folder: &str) -> Result<()> {
    let data = if file_name(folder) == "data" {
        folder.into()
    } else {
        format!("{folder}/data")
    };
    let names = adding.host.browse(&data).await?.unwrap_or_default();
    let mut paths: Vec<String> = names
        .iter()
        .map(|entry| format!("{data}/{}", entry.name))
        .filter(|path| is_wanted(path))
        .collect();
    if !paths.iter().any(|path| is_posts_file(path)) {
        return Err(Error::new(
            ErrorCode::Usage,
            message!(
                folder_no_archive,
                "{folder} is a folder, and no X archive. Move other folders into the source folder, or give a repository to the code command.",
                folder
            ),
        ));
    }
    paths.sort_unstable();
    let mut records = Vec::new();
    for path in paths {
        records.extend(parse(
            &adding
                .host
                .load(&path, FILE_BYTES)
                .await?
                .unwrap_or_default(),
        )?);
    }
    save(adding, &records)
}

/// Each file assigns a JSON list to a variable. It is parsed, never run.
fn parse(bytes: &[u8]) -> Result<Vec<Value>> {
    let text = charset::decode(bytes, None)?;
    let list = text
        .split_once('=')
        .map_or("", |(_, list)| list.trim().trim_end_matches(';'));
    serde_json::from_str(list).map_err(|_| damaged())
}

struct Post {
    parent: Option<u64>,
    answers: Option<String>,
    date: String,
    text: String,
}

fn save(adding: &mut Adding, records: &[Value]) -> Result<()> {
    let user = records
        .iter()
        .find_map(|record| record["account"]["username"].as_str());
    let user: String = user
        .unwrap_or("i")
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '_')
        .collect();
    let long: Vec<&str> = records
        .iter()
        .filter_map(|record| record["noteTweet"]["core"]["text"].as_str())
        .collect();
    let posts: BTreeMap<u64, Post> = records
        .iter()
        .filter_map(|record| post(record.get("tweet").unwrap_or(record), &long))
        .collect();
    if posts.is_empty() {
        return Err(Error::new(
            ErrorCode::EmptySource,
            message!(
                x_no_posts,
                "holds no posts of the account's own. Check the archive."
            ),
        ));
    }

    // A later archive repeats the earlier one, so posts are known by their addresses in the notes.
    let mut known: HashSet<u64> = HashSet::new();
    let mut holders = Vec::new();
    let vault = adding.shelf.editor.vault();
    for path in vault
        .paths_under(&adding.shelf.editor.schema.layout.raw)
        .filter(|path| file_name(path).starts_with('@'))
    {
        let text = vault.text(path).unwrap_or_default();
        let ids = text
            .split("/status/")
            .skip(1)
            .filter_map(|rest| rest.split(')').next()?.parse::<u64>().ok());
        let before = known.len();
        known.extend(ids.filter(|id| posts.contains_key(id)));
        holders.extend((known.len() > before).then(|| path.to_owned()));
    }
    drop(vault);
    holders
        .into_iter()
        .for_each(|path| adding.shelf.duplicate(path));

    // Ids grow with time, so a post comes after the one that it continues.
    let mut first_of: HashMap<u64, u64> = HashMap::new();
    let mut months: BTreeMap<&str, BTreeMap<u64, Vec<u64>>> = BTreeMap::new();
    for (id, post) in posts.iter().filter(|(id, _)| !known.contains(id)) {
        let first = post
            .parent
            .and_then(|parent| first_of.get(&parent))
            .copied()
            .unwrap_or(*id);
        first_of.insert(*id, first);
        months
            .entry(&posts[&first].date[..7])
            .or_default()
            .entry(first)
            .or_default()
            .push(*id);
    }
    for (month, threads) in months {
        let mut blocks = Vec::new();
        for (number, (first, thread)) in threads.iter().enumerate() {
            let Post { date, answers, .. } = &posts[first];
            let answering = answers
                .as_ref()
                .map(|name| format!(", replying to @{name}"))
                .unwrap_or_default();
            blocks.push(format!(
                "## {}",
                escape(&format!("Post {} of {date}{answering}", number + 1))
            ));
            for id in thread {
                let link = Url::parse(&format!("https://x.com/{user}/status/{id}"))
                    .map(|url| web_link("↗", &url));
                let lines = posts[id]
                    .text
                    .lines()
                    .filter(|line| !line.trim().is_empty());
                blocks.extend(lines.map(escape).chain(link));
            }
        }
        let meta = Meta {
            title: Some(format!("@{user} on X, {month}")),
            url: Some(format!("https://x.com/{user}")),
            author: Some(format!("@{user}")),
            published: Some(month.into()),
        };
        adding
            .shelf
            .save_note(&[FOLDER], &meta, &blocks.join("\n\n"));
    }
    Ok(())
}

fn post(tweet: &Value, long: &[&str]) -> Option<(u64, Post)> {
    let field = |key: &str| tweet[key].as_str();
    let text = field("full_text")
        .or(field("text"))
        .filter(|text| !text.starts_with("RT @"))?;
    let mut text = text
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
    // A long post is cut short here, and stands whole in another file.
    if let Some((start, _)) = text.rsplit_once('…').filter(|(start, _)| start.len() > 100) {
        let opening = start
            .split(' ')
            .skip_while(|word| word.starts_with('@'))
            .take(12)
            .collect::<Vec<_>>()
            .join(" ");
        text = long
            .iter()
            .find(|whole| whole.contains(&opening))
            .map_or(text, |whole| (*whole).into());
    }
    for kind in ["urls", "media"] {
        for link in tweet["entities"][kind].as_array().into_iter().flatten() {
            let real = link["expanded_url"]
                .as_str()
                .filter(|_| kind == "urls")
                .unwrap_or_default();
            text = link["url"]
                .as_str()
                .filter(|short| !short.is_empty())
                .map_or(text.clone(), |short| text.replace(short, real));
        }
    }
    // "Wed Oct 10 20:19:24 +0000 2018"
    let time: Vec<&str> = field("created_at")?.split(' ').collect();
    let date = dates::iso(&match time[..] {
        [_, month, day, _, _, year] => format!("{day} {month} {year}"),
        _ => time.join(" "),
    });
    let post = Post {
        parent: field("in_reply_to_status_id_str").and_then(|id| id.parse().ok()),
        answers: field("in_reply_to_screen_name").map(String::from),
        date: date.filter(|date| date.len() == 10)?,
        text,
    };
    Some((field("id_str").or(field("id"))?.parse().ok()?, post))
        .filter(|(_, post)| !post.text.trim().is_empty())
}
