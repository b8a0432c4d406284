//! HTML and XML as one kind of tree, which the readers walk. html5ever parses the one, and quick-xml the other.

mod html;
mod styles;
mod xml;

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;

use crate::limits::{MARKUP_NODES, too_large};

/// Readers recurse. Deeper elements keep their text and lose their nesting.
const MAX_DEPTH: usize = 120;
pub const BLOCKS: &str = "p div li ul ol h1 h2 h3 h4 h5 h6 table section article address aside blockquote center dd \
    details dl dt fieldset figcaption figure footer form header hgroup hr main nav pre summary legend body tr td th \
    caption thead tbody tfoot";

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Html,
    /// Names come in lower case, with their usual prefixes. No entity or document type is ever loaded.
    Xml,
}

/// Nodes in document order, so that an element with all it holds is a slice.
pub struct Tree(Vec<Entry>);

type Attributes = Box<[(Box<str>, Box<str>)]>;

struct Entry {
    /// An element's name, or the text itself.
    value: Box<str>,
    is_text: bool,
    attributes: Attributes,
    /// Itself and its descendants.
    size: usize,
    index: usize,
}

/// An element or a run of text.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a [Entry]);

impl Tree {
    pub fn parse(text: &str, syntax: Syntax) -> Result<Self> {
        let mut builder = Builder::default();
        builder.open("", Attributes::default())?;
        match syntax {
            Syntax::Html => html::parse(text, &mut builder)?,
            Syntax::Xml => xml::parse(text, &mut builder)?,
        }
        builder.close();
        let mut tree = Self(builder.entries);
        if syntax == Syntax::Html {
            tree.apply_styles("");
        }
        Ok(tree)
    }

    pub fn root(&self) -> Node<'_> {
        Node(&self.0)
    }
}

#[derive(Default)]
struct Builder {
    entries: Vec<Entry>,
    open: Vec<usize>,
}

impl Builder {
    fn push(&mut self, value: &str, is_text: bool, attributes: Attributes) -> Result<()> {
        let index = self.entries.len();
        if index > MARKUP_NODES {
            return Err(too_many_nodes());
        }
        self.entries.push(Entry {
            value: value.into(),
            is_text,
            attributes,
            size: 1,
            index,
        });
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<()> {
        self.push(text, true, Attributes::default())
    }

    fn open(&mut self, name: &str, attributes: Attributes) -> Result<()> {
        self.open.push(self.entries.len());
        self.push(name, false, attributes)
    }

    fn close(&mut self) {
        if let Some(index) = self.open.pop()
            && self.open.len() < MAX_DEPTH
        {
            self.entries[index].size = self.entries.len() - index;
        }
    }
}

fn too_many_nodes() -> catena_notes::error::Error {
    too_large(message!(
        markup_too_large,
        "has over two million elements. Split it into smaller files."
    ))
}

impl<'a> Node<'a> {
    /// Empty for text.
    pub fn name(self) -> &'a str {
        if self.0[0].is_text {
            ""
        } else {
            &self.0[0].value
        }
    }

    /// The name without its prefix.
    pub fn local_name(self) -> &'a str {
        self.name().rsplit(':').next().unwrap_or_default()
    }

    pub fn as_text(self) -> Option<&'a str> {
        self.0[0].is_text.then_some(&*self.0[0].value)
    }

    /// Its position in the tree, and that of the first node after it.
    pub fn span(self) -> std::ops::Range<usize> {
        self.0[0].index..self.0[0].index + self.0.len()
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.attributes()
            .find(|(key, _)| *key == name)
            .map(|(_, value)| value)
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0[0]
            .attributes
            .iter()
            .map(|(key, value)| (&**key, &**value))
    }

    /// Whether it has one of these classes, which have spaces between them.
    pub fn has_class(self, classes: &str) -> bool {
        let mut own = self
            .attribute("class")
            .unwrap_or_default()
            .split_whitespace();
        own.any(|class| catena_notes::sentences::has_word(classes, class))
    }

    /// The value that its `style` attribute gives a property.
    pub fn style(self, property: &str) -> Option<String> {
        let mut declarations = self
            .attribute("style")?
            .split(';')
            .filter_map(|one| one.split_once(':'));
        let (_, value) =
            declarations.rfind(|(name, _)| name.trim().eq_ignore_ascii_case(property))?;
        Some(
            value
                .split('!')
                .next()
                .unwrap_or_default()
                .trim()
                .to_ascii_lowercase(),
        )
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let (child, after) = rest.split_at(rest.first()?.size);
            rest = after;
            Some(Node(child))
        })
    }

    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        (1..self.0.len()).map(move |at| Node(&self.0[at..at + self.0[at].size]))
    }

    pub fn child(self, name: &str) -> Option<Node<'a>> {
        self.children().find(|child| child.name() == name)
    }

    /// The descendants with this name, whatever their prefix.
    pub fn all(self, local_name: &str) -> impl Iterator<Item = Node<'a>> {
        self.descendants()
            .filter(move |node| node.local_name() == local_name)
    }

    pub fn raw_text(self) -> String {
        self.0
            .iter()
            .filter(|entry| entry.is_text)
            .map(|entry| &*entry.value)
            .collect()
    }

    /// Its words on one line; `None` if there are none.
    pub fn text(self) -> Option<String> {
        Some(one_line(&self.raw_text())).filter(|text| !text.is_empty())
    }
}
