//! The operators of a typed query: `"a phrase"`, `-word`, `prefix*`, `tag:`, `#tag`, `type:`, `folder:`, and any
//! property that some note has, such as `year:`.
//!
//! No query is an error. What is not an operator is words.

use super::Query;
use crate::file::{Note, lowercase, property_key};
use crate::index::extra_tokens::is_symbol;
use crate::index::tokens::visit_tokens;

/// Text past this is ignored.
const MAX_QUERY_BYTES: usize = 64 << 10;
/// With this many words outside its quotes, a query is a sentence and the quotes are its punctuation.
const SENTENCE_WORDS: usize = 5;

#[derive(Default)]
pub struct Syntax {
    /// The tokens to rank by, in order, with those of phrases.
    pub tokens: Vec<Typed>,
    /// The same as it was typed.
    pub text: String,
    pub phrases: Vec<Vec<String>>,
    pub excluded: Vec<Vec<String>>,
    pub filters: Vec<Filter>,
}

pub struct Typed {
    pub text: String,
    pub matching: Matching,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Matching {
    Exact,
    /// If no note has the word, words that start with it or are spelled nearly like it will do.
    Forgiving,
    Prefix,
}

pub struct Filter {
    kind: Kind,
    value: String,
    wanted: bool,
}

impl Filter {
    fn is_alternative(&self) -> bool {
        self.wanted && self.kind != Kind::Tag && !self.value.starts_with(['<', '>'])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Tag,
    Type,
    Folder,
    /// By its key.
    Property(u32),
}

const OPERATORS: [(&str, Kind); 4] = [
    ("tag:", Kind::Tag),
    ("type:", Kind::Type),
    ("folder:", Kind::Folder),
    ("path:", Kind::Folder),
];
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

impl Syntax {
    /// `is_property` says whether some note has the property with that key.
    pub fn read(query: &Query, is_property: &dyn Fn(u32) -> bool) -> Self {
        let mut syntax = Self::default();
        let text = &query.text[..query.text.floor_char_boundary(MAX_QUERY_BYTES)];
        if query.plain {
            syntax.add_words(text, Matching::Exact);
        } else {
            syntax.read_operators(text, query.as_you_type, is_property);
        }
        syntax
    }

    fn read_operators(&mut self, text: &str, as_you_type: bool, is_property: &dyn Fn(u32) -> bool) {
        let mut rest = text.trim_start();
        let mut loose = 0;
        while !rest.is_empty() {
            let starts_operand = |after: &&str| {
                after.starts_with(|next: char| {
                    next.is_alphabetic() || next == '#' || QUOTES.contains(&next)
                })
            };
            let negated = rest.strip_prefix('-').filter(starts_operand);
            let (kind, operand) = operator(negated.unwrap_or(rest), is_property);
            let (value, quoted, after) = value(operand);
            if let Some(kind) = kind {
                let value = lowercase(value.trim_start_matches(['#', '/']).trim_end_matches('/'));
                self.filters.extend((!value.is_empty()).then_some(Filter {
                    kind,
                    value,
                    wanted: negated.is_none(),
                }));
            } else if negated.is_some() {
                self.excluded
                    .extend(Some(tokens(value)).filter(|tokens| !tokens.is_empty()));
            } else if quoted {
                self.phrases
                    .extend(Some(tokens(value)).filter(|tokens| !tokens.is_empty()));
                self.add_words(value, Matching::Exact);
            } else {
                let before = self.tokens.len();
                self.add_words(value, Matching::Forgiving);
                if let Some(last) = self.tokens[before..].last_mut() {
                    loose += 1;
                    let is_unfinished =
                        as_you_type && after.is_empty() && value.ends_with(char::is_alphanumeric);
                    if value.ends_with('*') || is_unfinished {
                        last.matching = Matching::Prefix;
                    }
                }
            }
            rest = after.trim_start();
        }
        if loose >= SENTENCE_WORDS || loose > 0 && text.trim_end().ends_with(['?', '？']) {
            self.phrases.clear();
        }
    }

    fn add_words(&mut self, text: &str, matching: Matching) {
        self.tokens.extend(
            tokens(text)
                .into_iter()
                .map(|text| Typed { text, matching }),
        );
        self.tokens
            .extend(text.matches(is_symbol).map(|symbol| Typed {
                text: symbol.into(),
                matching: Matching::Exact,
            }));
        self.text
            .extend([if self.text.is_empty() { "" } else { " " }, text]);
    }

    /// A note needs every wanted tag, but only one of the wanted types, folders, or values of a property. Bounds all
    /// hold. `meets` tests one of its properties against a condition.
    pub fn admits(&self, path: &str, note: &Note, meets: &dyn Fn(u32, &str) -> bool) -> bool {
        let holds = |filter: &Filter| match filter.kind {
            Kind::Tag => note.tags.iter().any(|tag| is_within(tag, &filter.value)),
            Kind::Type => note.kind.as_deref() == Some(&filter.value),
            Kind::Folder => is_within(&lowercase(path), &filter.value),
            Kind::Property(key) => note.properties.contains(&key) && meets(key, &filter.value),
        };
        let sibling_holds = |kind: Kind| {
            self.filters
                .iter()
                .any(|other| other.kind == kind && other.is_alternative() && holds(other))
        };
        self.filters.iter().all(|filter| {
            holds(filter) == filter.wanted || filter.is_alternative() && sibling_holds(filter.kind)
        })
    }
}

/// Whether `name` is `parent` or lies below it.
pub fn is_within(name: &str, parent: &str) -> bool {
    parent.is_empty()
        || name
            .strip_prefix(parent)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn operator<'a>(text: &'a str, is_property: &dyn Fn(u32) -> bool) -> (Option<Kind>, &'a str) {
    for (name, kind) in OPERATORS {
        if text
            .get(..name.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(name))
        {
            return (Some(kind), &text[name.len()..]);
        }
    }
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let (name, rest) = text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(0));
    if let Some(operand) = rest.strip_prefix(':')
        && operand.starts_with(|next: char| !next.is_whitespace() && !":/".contains(next))
        && is_property(property_key(name))
    {
        return (Some(Kind::Property(property_key(name))), operand);
    }
    match text.strip_prefix('#') {
        Some(name)
            if name
                .trim_start_matches(char::is_numeric)
                .starts_with(char::is_alphabetic) =>
        {
            (Some(Kind::Tag), name)
        }
        _ => (None, text),
    }
}

/// The quoted text or the word that `text` starts with, whether it was quoted, and what follows.
fn value(text: &str) -> (&str, bool, &str) {
    if let Some((inside, after)) = text
        .strip_prefix(QUOTES)
        .and_then(|inside| inside.split_once(QUOTES))
    {
        return (inside, true, after);
    }
    let (word, after) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, false, after)
}

pub fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    visit_tokens(text, &mut |token, _| tokens.push(token.text().into_owned()));
    tokens
}
