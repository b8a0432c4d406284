//! A Notion export, in Markdown or HTML: a note for each page and a table for each database, without Notion's ids in
//! their names, and with the links between them kept. It fetches nothing.

use std::collections::{BTreeMap, HashMap, HashSet};

use catena_formats::bundle::{notion_id, notion_redundancy, without_notion_id};
use catena_formats::format::{Format, extension};
use catena_formats::html;
use catena_formats::parts::Part;
use catena_formats::zip::{Allowance, Archive, resolve};
use catena_notes::charset;
use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::message::counted;
use catena_notes::meta::Meta;
use catena_notes::sentences::has_word;
use catena_notes::vault::file_name;
use catena_page::citation::link_to;
use pulldown_cmark::{Event, Parser, Tag};

use super::Adding;
use super::note::Targets;

const FOLDER: &str = "Notion";
/// Folders below this are left out of a path, which Windows limits.
const MAX_DEPTH: usize = 4;

/// A large export comes as archives inside an archive.
pub fn is_part(path: &str) -> bool {
    path.ends_with(".zip") && path.contains("-Part-") && path.contains("Export")
}

pub async fn add(
    adding: &mut Adding<'_>,
    archive: &Archive<'_>,
    allowance: &Allowance,
) -> Result<()> {
    let mut files: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    let mut left_out = unpack(archive, &mut files)?;
    for part in archive
        .members
        .iter()
        .filter(|member| is_part(&member.path))
    {
        left_out += unpack(
            &Archive::open(&archive.expand(part)?, allowance)?,
            &mut files,
        )?;
    }
    let paths: Vec<&str> = files.keys().map(String::as_str).collect();
    let is_redundant = notion_redundancy(&paths);

    let tables: HashSet<String> = paths
        .iter()
        .filter_map(|path| path.strip_suffix(".csv"))
        .map(database_path)
        .collect();

    // Every file gets its place first, since pages link to those that come later.
    let mut places: HashMap<String, String> = HashMap::new();
    let mut pages: Vec<Page> = Vec::new();
    for (member, bytes) in files.iter().filter(|(member, _)| !is_redundant(member)) {
        let name = without_notion_id(file_name(member));
        let title = name
            .rsplit_once('.')
            .map_or(name.as_str(), |(title, _)| title);
        let mut folders: Vec<String> = member
            .split('/')
            .filter(|name| !name.starts_with("Export-"))
            .map(without_notion_id)
            .collect();
        folders.pop();
        folders.truncate(MAX_DEPTH);
        folders.insert(0, FOLDER.into());
        let inside: Vec<&str> = folders.iter().map(String::as_str).collect();
        let place = match Format::of(member)? {
            Format::Image => adding.shelf.save_picture(bytes).await?,
            Format::Markdown | Format::Html => {
                let earlier = adding.shelf.note_from(&origin(member)).cloned();
                if earlier.is_none() && is_bare_row(member, bytes, &tables) {
                    continue;
                }
                let is_known = earlier.is_some();
                let place = earlier.unwrap_or_else(|| adding.shelf.reserve(&inside, title, "md"));
                pages.push(Page {
                    member,
                    name: title.into(),
                    folders,
                    is_known,
                });
                Some(place)
            }
            _ if adding.shelf.has_file(bytes).await? => None,
            _ => {
                let path = adding.shelf.reserve(
                    &inside,
                    title,
                    &extension(member).unwrap_or_else(|| "txt".into()),
                );
                adding
                    .shelf
                    .save_file_at(path.clone(), &origin(member), bytes)
                    .await?;
                Some(path)
            }
        };
        // A page links to a database's view, and only its full copy is kept.
        places.extend(place.map(|place| (member.replace("_all.csv", ".csv"), place)));
    }

    let mut new_pages = Vec::new();
    for page in pages {
        if page.is_known {
            let origin = origin(page.member);
            let (_, body) = page.note(&files[page.member], &places)?;
            if let Some(holder) = adding.shelf.holder_of(&origin, &body) {
                places.insert(page.member.clone(), holder);
                continue;
            }
            let inside: Vec<&str> = page.folders.iter().map(String::as_str).collect();
            let place = adding.shelf.reserve_version(&inside, &page.name, &origin);
            places.insert(page.member.clone(), place);
        }
        new_pages.push(page);
    }
    for page in new_pages {
        let (meta, body) = page.note(&files[page.member], &places)?;
        let place = places[page.member].clone();
        adding.shelf.save_note_at(place, &meta, &body);
    }
    if left_out > 0 {
        adding.shelf.warn(message!(
            attachments_left,
            "{attachments} of a kind that cannot be compiled stayed in the export.",
            attachments = counted(left_out, "attachment")
        ));
    }
    Ok(())
}

struct Page<'a> {
    member: &'a String,
    name: String,
    folders: Vec<String>,
    /// An earlier export had it too.
    is_known: bool,
}

impl Page<'_> {
    /// `places` has the path in the vault of each member that a link may lead to.
    fn note(&self, bytes: &[u8], places: &HashMap<String, String>) -> Result<(Meta, String)> {
        let place_of = |address: &str| {
            places
                .get(&resolve(self.member, address))
                .filter(|_| !address.starts_with('#'))
        };
        let text = charset::decode(bytes, None)?;
        let (title, body) = if Format::of(self.member)? == Format::Html {
            let article = html::whole(&text)?;
            let files = addresses(&article.parts)
                .filter_map(|address| Some((address.clone(), place_of(address)?.clone())));
            let targets = Targets {
                base: None,
                files: files.collect(),
            };
            (article.meta.title, targets.markdown(&article.parts))
        } else {
            let title = text.lines().next().and_then(|line| line.strip_prefix("# "));
            (title.map(String::from), relinked(&text, &place_of))
        };
        let meta = Meta {
            title: title.or(Some(self.name.clone())),
            url: Some(origin(self.member)),
            ..Meta::default()
        };
        Ok((meta, body))
    }
}

/// Returns how many files are of no use.
fn unpack(archive: &Archive, files: &mut BTreeMap<String, Vec<u8>>) -> Result<usize> {
    let is_wanted = |path: &str| Format::of(path).is_ok_and(|format| format != Format::Zip);
    archive.check_fits(&|member| is_wanted(&member.path) || is_part(&member.path))?;
    for member in archive
        .members
        .iter()
        .filter(|member| is_wanted(&member.path) && !file_name(&member.path).starts_with('.'))
    {
        files.insert(member.path.clone(), archive.expand(member)?);
    }
    Ok(archive
        .members
        .iter()
        .filter(|member| !is_wanted(&member.path) && !is_part(&member.path))
        .count())
}

fn origin(member: &str) -> String {
    match notion_id(file_name(member)) {
        Some(id) => format!("https://www.notion.so/{id}"),
        None => format!(
            "Notion export, {}",
            member
                .split('/')
                .filter(|name| !name.starts_with("Export-"))
                .collect::<Vec<_>>()
                .join("/")
        ),
    }
}

/// What a database's table and its folder of rows share. In newer exports a folder has no id, or only the ends of one.
fn database_path(path: &str) -> String {
    let is_short_id = |word: &str| {
        word.len() == 9
            && word
                .split('-')
                .all(|half| half.len() == 4 && half.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let name = |name: &str| match name.rsplit_once(' ') {
        Some((title, last)) if is_short_id(last) => title.into(),
        _ => without_notion_id(name),
    };
    path.split('/').map(name).collect::<Vec<_>>().join("/")
}

/// A database's row that has only its title and properties, which the table holds too.
fn is_bare_row(member: &str, bytes: &[u8], tables: &HashSet<String>) -> bool {
    let folder = catena_notes::paths::parent(member);
    let text = charset::decode(bytes, None).unwrap_or_default();
    let mut rest = text.trim().split("\n\n").skip(1);
    member.ends_with(".md")
        && tables.contains(&database_path(folder))
        && rest
            .next()
            .is_none_or(|properties| properties.lines().all(|line| line.contains(": ")))
        && rest.next().is_none()
}

fn addresses(parts: &[Part]) -> impl Iterator<Item = &String> {
    parts.iter().flat_map(|part| match part {
        Part::Image { address, .. } => vec![address],
        Part::Paragraph { line, .. } | Part::Item { line, .. } => {
            line.0.iter().filter_map(|(_, to)| to.as_ref()).collect()
        }
        _ => Vec::new(),
    })
}

/// The page is a person's own and stays as written, but for its links and whatever could load or run. A picture on
/// the web becomes a link to it.
fn relinked<'a>(text: &str, place_of: &dyn Fn(&str) -> Option<&'a String>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (event, range) in Parser::new(text).into_offset_iter() {
        if matches!(event, Event::Html(_) | Event::InlineHtml(_)) && range.start >= done {
            result.extend([
                &text[done..range.start],
                &without_active_tags(&text[range.clone()]),
            ]);
            done = range.end;
        }
        let (Event::Start(Tag::Link { dest_url, .. }) | Event::Start(Tag::Image { dest_url, .. })) =
            event
        else {
            continue;
        };
        let raw = &text[range.clone()];
        let words = raw
            .trim_start_matches(['!', '['])
            .split("](")
            .next()
            .unwrap_or_default();
        let new = match place_of(&dest_url) {
            _ if range.start < done => continue,
            Some(path) if raw.starts_with('!') => format!("![[{path}]]"),
            Some(path) => link_to(path, words),
            None if !dest_url.contains(':') && !dest_url.starts_with('#') => words.into(),
            None if raw.starts_with('!') => raw[1..].into(),
            None => continue,
        };
        result.extend([&text[done..range.start], &new]);
        done = range.end;
    }
    (result + &text[done..]).replace("<%", "<\u{2060}%")
}

/// Notion writes a callout as `<aside>`, with its icon as a picture on the web. That goes, and any other tag that is
/// more than layout becomes text.
fn without_active_tags(html: &str) -> String {
    let mut parts = html.split('<');
    let mut kept = String::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_once('>') {
            Some((tag, _))
                if has_word("aside br details summary u", tag.trim_matches(['/', ' '])) =>
            {
                kept.extend(["<", part])
            }
            Some((tag, rest)) if tag.starts_with("img ") && tag.contains("notion.so/icons/") => {
                kept.push_str(rest)
            }
            _ => kept.extend(["&lt;", part]),
        }
    }
    kept
}
