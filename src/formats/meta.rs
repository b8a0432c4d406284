//! What a note's properties, or a file's name, say about it: its title, address, author and date.

use catena_notes::dates;
use catena_notes::markdown::properties::{self, Properties, Value};
use catena_notes::meta::Meta;
use catena_notes::sentences::has_word;
use catena_notes::wording::first_of;

/// That, and the rest of the note.
pub fn split(text: &str) -> (Meta, &str) {
    let (yaml, body_start) = properties::split(text);
    let (extracted, body) =
        extractor_meta(&text[body_start..]).unwrap_or((Meta::default(), &text[body_start..]));
    let mut properties = Properties::parse(text);
    if properties.problem.is_some() {
        properties.entries = yaml.unwrap_or_default().lines().filter_map(entry).collect();
    }
    let mut meta = if yaml.is_some() {
        meta(&properties)
    } else {
        extracted
    };
    crate::okf::describe(&properties, &mut meta);
    (meta, body)
}

/// Names the properties that say something about a note's subject. They are not sent to a model.
pub(crate) fn unread_properties(text: &str) -> Option<String> {
    const BOOKKEEPING: &str = "title source url link author authors published date created updated modified timestamp \
        tags aliases description cssclasses type resource publish permalink id";
    let properties = Properties::parse(text);
    let names = properties.entries.iter().map(|(name, _)| name.clone());
    let names: Vec<String> = names
        .filter(|name| !has_word(BOOKKEEPING, &name.to_lowercase()))
        .filter(|name| properties.list(name).iter().any(|value| !value.is_empty()))
        .collect();
    (!names.is_empty()).then(|| format!("Not read: its properties ({}).", first_of(&names, 8)))
}

/// A line of properties that are not valid YAML. An unquoted colon in the title is common, and need not cost the source
/// its date.
fn entry(line: &str) -> Option<(String, Value)> {
    let (key, value) = line.split_once(':')?;
    Some((
        key.into(),
        Value::Scalar {
            text: value.trim().trim_matches(['"', '\'']).into(),
            quoted: true,
            line: 0,
        },
    ))
}

/// The Web Clipper's extractor, used alone, puts a page's properties in a block of JSON before its text.
fn extractor_meta(body: &str) -> Option<(Meta, &str)> {
    let (json, rest) = body.strip_prefix("```json\n")?.split_once("\n```")?;
    let fields: serde_json::Value = serde_json::from_str(json).ok()?;
    let field = |key: &str| Some(fields.get(key)?.as_str()?.to_owned());
    let published = dates::iso(&field("published")?);
    let title = Some(field("title")?).filter(|title| !title.is_empty());
    Some((
        Meta {
            title,
            url: None,
            author: Some(field("author")?),
            published,
        },
        rest,
    ))
}

/// The Web Clipper's properties, and the usual other names for them.
fn meta(properties: &Properties) -> Meta {
    let values = |key: &str| -> Vec<String> {
        let values = properties
            .list(key)
            .into_iter()
            .map(|value| value.replace("[[", "").replace("]]", ""));
        values.filter(|value| !value.trim().is_empty()).collect()
    };
    let all = |keys: &[&str]| keys.iter().flat_map(|key| values(key)).collect::<Vec<_>>();
    Meta {
        title: values("title").into_iter().next(),
        url: all(&["source", "url", "link"])
            .into_iter()
            .find(|url| url.starts_with("http")),
        author: Some(all(&["author", "authors"]).join(", ")),
        published: all(&["published", "date"])
            .iter()
            .find_map(|value| dates::iso(value)),
    }
}

/// The one day that a file's name gives beyond doubt, as in `2026-12-21 sync` or `Sync_20261221`.
pub fn date_in_name(stem: &str) -> Option<String> {
    let stem = stem.replace('_', "-");
    if let [date] = dates::find(&stem).as_slice() {
        return dates::iso(&stem[date.range.clone()]).filter(|day| dates::is_iso_day(day));
    }
    let is_compact =
        |digits: &&str| matches!(digits.len(), 8 | 12 | 14) && digits.starts_with("20");
    let digits = stem.split(|c: char| !c.is_ascii_digit()).find(is_compact)?;
    let day = format!("{}-{}-{}", &digits[..4], &digits[4..6], &digits[6..8]);
    dates::is_iso_day(&day).then_some(day)
}
