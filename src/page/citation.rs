//! The citation line: a link to a source, then its words in curly quotes. It is recognised by that shape alone,
//! because formatters renumber footnotes, straighten quotes and re-wrap lines.

use std::collections::BTreeSet;

use catena_notes::hash::PassageId;
use catena_notes::markdown::escape::{escape, link_label, one_line, unescape};
use catena_notes::markdown::pieces::leading_link;
use catena_notes::sentences::gap_after;

#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    /// The source's path, or the link's target where no file answers to it.
    pub source: String,
    pub link: SourceLink,
    /// Plain text.
    pub quote: String,
    pub id: PassageId,
    /// The passages that a joined quote is made of. Empty for a single one.
    pub parts: Vec<PassageId>,
    /// What the quote leaned on: the headings above it, and the passage that it points back to. Empty if unknown.
    pub context: Vec<PassageId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SourceLink {
    pub target: String,
    pub anchor: Option<String>,
    pub label: String,
}

impl SourceLink {
    pub fn render(&self) -> String {
        let anchor = self
            .anchor
            .as_ref()
            .map(|anchor| format!("#{anchor}"))
            .unwrap_or_default();
        format!("[[{}{anchor}|{}]]", self.target, self.label)
    }
}

impl Citation {
    pub fn new(source: &str, link: SourceLink, quote: &str) -> Self {
        Self {
            source: source.into(),
            link,
            quote: quote.into(),
            id: PassageId::of(quote),
            parts: Vec::new(),
            context: Vec::new(),
        }
    }

    /// One citation for passages that follow each other in a source. `None` if there are none.
    pub fn joined(run: &[Self]) -> Option<Self> {
        let (first, rest) = run.split_first()?;
        if rest.is_empty() {
            return Some(first.clone());
        }
        let mut quote = first.quote.clone();
        for next in rest {
            quote.extend([gap_after(&quote), &next.quote]);
        }
        let parts = run.iter().flat_map(Self::passages).collect();
        Some(Self {
            id: PassageId::of(&quote),
            quote,
            parts,
            ..first.clone()
        })
    }

    /// The passages that it quotes.
    pub fn passages(&self) -> impl Iterator<Item = PassageId> + use<'_> {
        let whole = self.parts.is_empty().then_some(self.id);
        self.parts.iter().copied().chain(whole)
    }

    /// Whether both quote one of the same passages of the same source.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.source == other.source
            && self
                .passages()
                .any(|own| other.passages().any(|theirs| own == theirs))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.id == other.id && self.source == other.source
    }
}

/// A footnote's definition that has the shape of a citation.
#[derive(Clone, Debug)]
pub struct Footnote {
    /// In lower case, as Obsidian compares it.
    pub label: String,
    pub citation: Citation,
    /// As it stands in the page.
    pub text: String,
    /// A person added words after the quote.
    pub annotated: bool,
}

impl Footnote {
    pub fn new(label: String, citation: Citation) -> Self {
        let text = format!(
            "[^{label}]: {}: “{}”",
            citation.link.render(),
            escape(&citation.quote)
        );
        Self {
            label,
            citation,
            text,
            annotated: false,
        }
    }

    /// `source_of` turns a link's target into a source's path.
    pub fn parse(text: &str, source_of: &dyn Fn(&str) -> String) -> Option<Self> {
        let (label, rest) = text.strip_prefix("[^")?.split_once("]:")?;
        let (link, rest) = leading_link(rest.trim_start())?;
        let quoted = rest
            .strip_prefix(':')?
            .trim_start()
            .strip_prefix(['“', '"'])?;
        let (quote, remark) = quoted.rsplit_once(['”', '"'])?;
        let quote = one_line(&unescape(quote));
        let citation = Citation {
            source: source_of(&link.target),
            id: PassageId::of(&quote),
            link: SourceLink {
                label: link.shown().into(),
                target: link.target,
                anchor: link.anchor,
            },
            quote,
            parts: Vec::new(),
            context: Vec::new(),
        };
        Some(Self {
            label: label.to_lowercase(),
            citation,
            text: text.into(),
            annotated: !remark.trim().is_empty(),
        })
    }

    /// A person's remark may end in a quotation mark too. The quote is then the shorter one that the page knows.
    pub fn recognise(&mut self, known: &BTreeSet<PassageId>) {
        let whole = &self.citation.quote;
        if known.contains(&self.citation.id) {
            return;
        }
        let mut shorter = whole
            .match_indices(['”', '"'])
            .map(|(end, _)| &whole[..end]);
        if let Some(quote) = shorter
            .find(|quote| known.contains(&PassageId::of(quote)))
            .map(String::from)
        {
            (self.citation.id, self.citation.quote, self.annotated) =
                (PassageId::of(&quote), quote, true);
        }
    }

    /// Puts other words between the quotation marks, and leaves the rest of the line alone.
    pub(crate) fn requote(&mut self, quote: &str) {
        let Some((label, rest)) = self.text.split_once("]:") else {
            return;
        };
        let Some((_, after)) = leading_link(rest.trim_start()) else {
            return;
        };
        let link = &rest[..rest.len() - after.len()];
        // A remark of the person's may hold quotation marks too.
        let ends = after
            .match_indices(['”', '"'])
            .map(|(at, mark)| (&after[..at], &after[at + mark.len()..]));
        let is_quote = |(quoted, _): &(&str, &str)| {
            let words = quoted.split_once(['“', '"']).map_or("", |(_, words)| words);
            PassageId::of(&one_line(&unescape(words))) == self.citation.id
        };
        let remark = ends
            .into_iter()
            .find(is_quote)
            .map_or("", |(_, remark)| remark);
        self.text = format!("{label}]:{link}: “{}”{remark}", escape(quote));
    }

    /// Points the line at a new place, and leaves the rest of it alone.
    pub fn relink(&mut self, link: SourceLink) {
        let Some((label, rest)) = self.text.split_once("]:") else {
            return;
        };
        let Some((_, after)) = leading_link(rest.trim_start()) else {
            return;
        };
        self.text = format!("{label}]: {}{after}", link.render());
        self.citation.link = link;
    }
}

/// A link by full path, which no new note can capture.
pub fn link_to(path: &str, words: &str) -> String {
    format!("[[{}|{}]]", link_target(path), link_label(words))
}

pub fn link_target(path: &str) -> &str {
    path.strip_suffix(".md").unwrap_or(path)
}

/// Whether a wikilink can name this file, and stay inert.
pub fn is_linkable(path: &str) -> bool {
    let name = catena_notes::vault::file_name(path);
    name.contains('.')
        && !path.contains(['#', '|', '^', '[', ']', '<', '`', '\\'])
        && !path.contains("%%")
        && one_line(link_target(path)) == link_target(path)
}

/// The name of the note that a link's target stands for, without its folders.
pub(crate) fn link_name(target: &str) -> &str {
    catena_notes::vault::file_name(link_target(target))
}

/// The labels of the compiler's markers that have no footnote in a page's text, as after a sentence was pasted there.
pub fn loose_labels(text: &str) -> Vec<String> {
    let (defined, mut used) = labels_in(text);
    used.retain(|label| !defined.contains(label));
    used.iter().map(|label| format!("c-{label}")).collect()
}

/// Whether a page's text has a footnote of the compiler's to which no marker leads, as after a sentence was deleted.
pub fn has_unused_footnote(text: &str) -> bool {
    let (mut defined, used) = labels_in(text);
    for label in used {
        defined.remove(label);
    }
    !defined.is_empty()
}

/// Those of the compiler's footnotes, and of its markers, after the `c-`.
fn labels_in(text: &str) -> (std::collections::BTreeSet<&str>, Vec<&str>) {
    let labels = text
        .split("[^c-")
        .skip(1)
        .filter_map(|rest| rest.split_once(']'));
    let (defined, used): (Vec<_>, Vec<_>) = labels.partition(|(_, rest)| rest.starts_with(':'));
    let label = |(label, _)| label;
    (
        defined.into_iter().map(label).collect(),
        used.into_iter().map(label).collect(),
    )
}
