//! Edits by byte range. They leave every other byte alone, and a claim that was the compiler's stays the compiler's.

use std::ops::Range;

use catena_notes::generated::TRAILER;
use catena_notes::markdown::Link;
use catena_notes::markdown::escape::link_label;
use catena_notes::order;
use catena_notes::paths::parent;
use serde::{Deserialize, Serialize};

use crate::citation::{is_linkable, link_target};

use crate::page::file::restamping::restamped;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    /// Points a link in the note `from` at `path`, in the link's own syntax. A reader sees the same words, unless they
    /// were the old path with the same name. `None` where the link cannot be written so.
    pub fn retarget(
        text: &str,
        from: &str,
        link: &Link,
        path: &str,
        subpath: Option<&str>,
    ) -> Option<Self> {
        let (start, written) = (link.range.start, &text[link.range.clone()]);
        let anchor = subpath
            .map(|subpath| format!("#{subpath}"))
            .unwrap_or_default();
        let is_own = link.target.is_empty() && path == from;
        if link.markdown {
            let open = written.strip_suffix(')')?.rfind("](")? + 2;
            let end = written[open..]
                .find(" \"")
                .map_or(written.len() - 1, |title| open + title);
            return Some(Self::new(
                start + open..start + end,
                destination(from, link, path, subpath),
            ));
        }
        let inner = written
            .trim_start_matches('!')
            .strip_prefix("[[")?
            .strip_suffix("]]")?;
        let old = inner
            .split_once('|')
            .map_or(inner, |(target, _)| target.trim_end_matches('\\'));
        let mut new = format!("{}{anchor}", if is_own { "" } else { link_target(path) });
        let spells_path = link.target.contains('/')
            && catena_notes::vault::file_name(link_target(path))
                == catena_notes::vault::file_name(link_target(&link.target));
        if link.display.is_none()
            && !link.embed
            && !is_own
            && !spells_path
            && link.property.is_none()
            && new != old
        {
            let line = &text[text[..start].rfind('\n').map_or(0, |at| at + 1)..start];
            let pipe = if line.trim_start_matches(['>', ' ']).starts_with('|') {
                "\\|"
            } else {
                "|"
            };
            new.extend([pipe, &link_label(&link.shown())]);
        }
        let breaks_yaml = link.property.is_some() && new.contains(['"', '\'']);
        let at = link.range.end - 2 - inner.len();
        ((is_own || is_linkable(path)) && !breaks_yaml).then(|| Self::new(at..at + old.len(), new))
    }
}

/// What a Markdown link in the note `from` must have in its brackets to lead to this place.
pub fn destination(from: &str, link: &Link, path: &str, subpath: Option<&str>) -> String {
    let mut place = match link.target.is_empty() && path == from {
        true => String::new(),
        false => relative(from, path),
    };
    place.extend(subpath.into_iter().flat_map(|subpath| ["#", subpath]));
    let encoded = place.replace('%', "%25").replace(' ', "%20");
    encoded.replace('(', "%28").replace(')', "%29")
}

/// A path that other Markdown readers resolve too.
fn relative(from: &str, to: &str) -> String {
    let mut folder = parent(from);
    let mut ups = String::new();
    while !folder.is_empty() && !catena_notes::paths::is_inside(to, folder) {
        folder = parent(folder);
        ups.push_str("../");
    }
    format!(
        "{}{}",
        if ups.is_empty() { "./" } else { &ups },
        to[folder.len()..].trim_start_matches('/')
    )
}

/// The edits must not overlap.
pub fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    order::sort_by_key(&mut edits, |edit| edit.range.end);
    order::sort_by_key(&mut edits, |edit| edit.range.start);
    let new = spliced(text, 0..text.len(), &edits);
    if text.contains(TRAILER) {
        restamped(text, new)
    } else {
        new
    }
}

fn spliced(text: &str, within: Range<usize>, edits: &[Edit]) -> String {
    let (mut new, mut done) = (String::new(), within.start);
    for edit in edits
        .iter()
        .filter(|edit| within.start <= edit.range.start && edit.range.end <= within.end)
    {
        new.extend([&text[done..edit.range.start], &edit.text]);
        done = edit.range.end;
    }
    new + &text[done..within.end]
}
