//! The names that a note defines for its own use: footnote labels, the labels of reference links, and block ids. When
//! text moves to another note they go with it, under another name if theirs is taken.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use catena_notes::front_matter::FrontMatter;
use catena_notes::generated::TRAILER;
use catena_notes::markdown::{self, Link};
use catena_page::ranges::{Edit, edited};
use catena_page::region::line_end;
use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag};

/// A note's footnotes and reference links. A label is in lower case, and a footnote's starts with `^`.
#[derive(Default)]
struct Labels {
    definitions: BTreeMap<String, Range<usize>>,
    /// With the labels that nothing defines.
    uses: Vec<Use>,
}

struct Use {
    label: String,
    /// The brackets that hold the label. For `[words]`, which is its own label, the empty range after it.
    brackets: Range<usize>,
}

impl Labels {
    fn of(text: &str) -> Self {
        let body = FrontMatter::parse(text).1;
        let offset = text.len() - body.len();
        let shifted = |range: Range<usize>| offset + range.start..offset + range.end;
        let options = Options::ENABLE_FOOTNOTES
            | Options::ENABLE_TABLES
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_WIKILINKS
            | Options::ENABLE_MATH;
        let undefined = |_: BrokenLink| Some(("".into(), "".into()));
        let parser = Parser::new_with_broken_link_callback(body, options, Some(undefined));
        let mut labels = Self::default();
        for (label, definition) in parser.reference_definitions().iter() {
            labels
                .definitions
                .insert(label.to_lowercase(), shifted(definition.span.clone()));
        }
        for (event, range) in parser.into_offset_iter() {
            let range = shifted(range);
            let (label, brackets) = match event {
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    let end = range.start + text[range.clone()].trim_end().len();
                    labels
                        .definitions
                        .entry(format!("^{}", label.to_lowercase()))
                        .or_insert(range.start..end);
                    continue;
                }
                Event::Start(
                    Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. },
                ) => {
                    let written = text[range.clone()].trim_end_matches("[]");
                    let end = range.start + written.len();
                    let brackets = match link_type {
                        LinkType::Reference | LinkType::ReferenceUnknown => {
                            range.start + written.rfind('[').unwrap_or(0)..end
                        }
                        LinkType::Collapsed | LinkType::CollapsedUnknown => end..end + "[]".len(),
                        LinkType::Shortcut | LinkType::ShortcutUnknown => end..end,
                        _ => continue,
                    };
                    (id.to_lowercase(), brackets)
                }
                _ => continue,
            };
            if !label.starts_with('^') {
                labels.uses.push(Use { label, brackets });
            }
        }
        labels.uses.extend(footnote_markers(text));
        labels
    }

    fn is_used(&self, label: &str) -> bool {
        self.uses.iter().any(|used| used.label == label)
    }
}

/// The definitions of reference links that lead into the vault. The range of each is its destination alone.
pub fn defined_links(text: &str) -> Vec<Link> {
    let link = |(label, range): (String, Range<usize>)| {
        let definition = Some(&text[range.clone()]).filter(|_| !label.starts_with('^'))?;
        let after = definition.split_once("]:")?.1.trim_start();
        let (rest, end) = match after.strip_prefix('<') {
            Some(rest) => (rest, rest.find('>')),
            None => (after, after.find(char::is_whitespace)),
        };
        let (start, destination) = (range.end - rest.len(), &rest[..end.unwrap_or(rest.len())]);
        Some(Link {
            range: start..start + destination.len(),
            ..Link::inline(destination, "")?
        })
    };
    Labels::of(text)
        .definitions
        .into_iter()
        .filter_map(link)
        .collect()
}

/// The parser knows a marker only while it has a definition.
fn footnote_markers(text: &str) -> Vec<Use> {
    let literal = markdown::parse(text).literal;
    let marker = |(start, _): (usize, &str)| {
        let (label, after) = text[start + 1..].split_once(']')?;
        let is_definition = after.starts_with(':') && (start == 0 || text[..start].ends_with('\n'));
        let is_text =
            text[..start].ends_with('\\') || literal.iter().any(|range| range.contains(&start));
        let is_marker = !is_definition && !is_text && !label.contains(char::is_whitespace);
        is_marker.then(|| Use {
            label: label.to_lowercase(),
            brackets: start..text.len() - after.len(),
        })
    };
    text.match_indices("[^").filter_map(marker).collect()
}

/// `text` with other labels where `other` means something else by them.
pub fn without_clashes(text: &str, other: &str) -> String {
    let (own, theirs) = (Labels::of(text), Labels::of(other));
    let meaning = |note: &str, labels: &Labels, label: &str| {
        let definition = &note[labels.definitions.get(label)?.clone()];
        Some(
            definition
                .split_once("]:")?
                .1
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let both = format!("{text}{other}").to_lowercase();
    let markers = own
        .uses
        .iter()
        .map(|used| &used.label)
        .filter(|label| label.starts_with('^'));
    let mut edits = Vec::new();
    for label in own
        .definitions
        .keys()
        .chain(markers)
        .collect::<BTreeSet<_>>()
    {
        let is_theirs = theirs.definitions.contains_key(label) || theirs.is_used(label);
        if !is_theirs || meaning(text, &own, label) == meaning(other, &theirs, label) {
            continue;
        }
        let new = format!("[{}]", free_name(label, &both));
        let defined = own
            .definitions
            .get(label)
            .and_then(|range| Some(range.start..range.start + text[range.clone()].find("]:")? + 1));
        let used = own
            .uses
            .iter()
            .filter(|used| used.label == *label)
            .map(|used| used.brackets.clone());
        edits.extend(used.chain(defined).map(|range| Edit::new(range, &new)));
    }
    edited(text, edits)
}

/// `text` with other block ids where `other` has the same, and the new subpath for each old one in lower case.
pub fn without_shared_block_ids(text: &str, other: &str) -> (String, BTreeMap<String, String>) {
    let (theirs, both) = (
        markdown::parse(other),
        format!("{text}{other}").to_lowercase(),
    );
    let (mut edits, mut renamed) = (Vec::new(), BTreeMap::new());
    for block in markdown::parse(text).blocks {
        let old = format!("^{}", block.id);
        if theirs.locate(&old).is_none() {
            continue;
        }
        // An id ends its block, or stands on a line after it.
        let ends_line = |at: &usize| {
            text[at + old.len()..]
                .lines()
                .next()
                .is_none_or(|rest| rest.trim().is_empty())
        };
        let mut places = text[block.range.start..]
            .match_indices(&old)
            .map(|(at, _)| block.range.start + at);
        if let Some(at) = places.find(ends_line) {
            let new = free_name(&old.to_lowercase(), &both);
            edits.push(Edit::new(at..at + old.len(), &new));
            renamed.insert(old.to_lowercase(), new);
        }
    }
    (edited(text, edits), renamed)
}

fn free_name(name: &str, texts: &str) -> String {
    (2..)
        .map(|number| format!("{name}-{number}"))
        .find(|new| !texts.contains(new))
        .unwrap_or_default()
}

/// `text`, which holds some of `original`, with the definitions that it needs from there.
pub fn with_missing_definitions(text: &str, original: &str) -> String {
    let mut known = Labels::of(original).definitions;
    let mut text = text.to_owned();
    // A footnote may use another.
    loop {
        let own = Labels::of(&text);
        let undefined = own
            .uses
            .iter()
            .filter(|used| !own.definitions.contains_key(&used.label));
        let missing: Vec<Range<usize>> = undefined
            .filter_map(|used| known.remove(&used.label))
            .collect();
        if missing.is_empty() {
            return text;
        }
        for range in missing {
            text = with_definition(&text, &original[range]);
        }
    }
}

/// `text` without the definitions that only `other` needs and has.
pub fn without_spare_definitions(text: &str, other: &str) -> String {
    let theirs = Labels::of(other);
    let mut text = text.to_owned();
    loop {
        let own = Labels::of(&text);
        // The page itself decides when a citation's footnote goes.
        let is_spare = |label: &str| {
            theirs.is_used(label)
                && theirs.definitions.contains_key(label)
                && !own.is_used(label)
                && !label.starts_with("^c-")
        };
        match own.definitions.iter().find(|(label, _)| is_spare(label)) {
            Some((_, range)) => text = without_lines(&text, range.clone()),
            None => return text,
        }
    }
}

fn with_definition(text: &str, definition: &str) -> String {
    let at = text
        .rfind(&format!("\n{TRAILER}"))
        .map_or(text.len(), |at| at + 1);
    let (before, trailer) = (text[..at].trim_end_matches(['\r', '\n']), &text[at..]);
    let end = line_end(text);
    let definition = definition
        .trim_end()
        .replace("\r\n", "\n")
        .replace('\n', end);
    let gap = if trailer.is_empty() { "" } else { end };
    format!("{before}{end}{end}{definition}{end}{gap}{trailer}")
}

/// `text` without a range of whole lines, and without the blank line that this would leave over.
fn without_lines(text: &str, range: Range<usize>) -> String {
    let (before, after, end) = (&text[..range.start], &text[range.end..], line_end(text));
    let after = after.strip_prefix(end).unwrap_or(after);
    let is_blank_after = after.is_empty() || after.starts_with(end);
    match before.strip_suffix(end) {
        Some(shorter) if shorter.ends_with(end) && is_blank_after => format!("{shorter}{after}"),
        _ => format!("{before}{after}"),
    }
}
