//! HTML and XML as a tree. html5gum tokenises; this closes what authors leave open. Any input gives a tree, in linear
//! time and to a bounded depth, and no entity or document type is ever loaded.

use std::borrow::Cow;

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::has_word;
use html5gum::{DefaultEmitter, State, Token, Tokenizer, naive_next_state};

use crate::limits::{MARKUP_NODES, too_large};

/// Readers recurse. Deeper elements keep their text and lose their nesting.
const MAX_DEPTH: usize = 120;
const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
pub const BLOCKS: &str = "p div li ul ol h1 h2 h3 h4 h5 h6 table section article address aside blockquote center dd \
    details dl dt fieldset figcaption figure footer form header hgroup hr main nav pre summary";

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Html,
    /// Names come in lower case, with their prefixes.
    Xml,
}

/// Nodes in document order, so that an element with all it holds is a slice.
pub struct Tree(Vec<Entry>);

struct Entry {
    /// An element's name, or the text itself.
    value: Box<str>,
    is_text: bool,
    attributes: Box<[(Box<str>, Box<str>)]>,
    /// Itself and its descendants.
    size: usize,
    index: usize,
}

#[derive(Clone, Copy)]
pub struct Node<'a>(&'a [Entry]);

impl Tree {
    pub fn parse(text: &str, syntax: Syntax) -> Result<Self> {
        let text = if syntax == Syntax::Xml {
            without_cdata(text)
        } else {
            text.into()
        };
        let mut builder = Builder {
            entries: Vec::new(),
            open: Vec::new(),
        };
        builder.push("".into(), false, Box::default());
        let mut tokens = Tokenizer::new_with_emitter(&*text, DefaultEmitter::default());
        let string = |bytes: &[u8]| Box::<str>::from(String::from_utf8_lossy(bytes));
        while let Some(Ok(token)) = tokens.next() {
            match token {
                Token::StartTag(tag) => {
                    let name = string(&tag.name);
                    let is_empty =
                        tag.self_closing || (syntax == Syntax::Html && has_word(VOID, &name));
                    if syntax == Syntax::Html {
                        builder.close_implied(&name);
                        let state = if &*name == "noscript" {
                            None
                        } else {
                            naive_next_state(&tag.name)
                        };
                        tokens.set_state(state.filter(|_| !is_empty).unwrap_or(State::Data));
                    }
                    let attributes = tag
                        .attributes
                        .iter()
                        .map(|(key, value)| (string(key), string(value)))
                        .collect();
                    let index = builder.push(name, false, attributes);
                    if !is_empty && builder.open.len() < MAX_DEPTH {
                        builder.open.push(index);
                    }
                }
                // Browsers keep what follows these in the body.
                Token::EndTag(tag)
                    if matches!(&tag.name[..], b"body" | b"html") && syntax == Syntax::Html => {}
                Token::EndTag(tag) => builder.close(&string(&tag.name), ""),
                Token::String(words) => drop(builder.push(string(&words), true, Box::default())),
                _ => {}
            }
            if builder.entries.len() > MARKUP_NODES {
                return Err(too_large(
                    "has over two million elements. Split it into smaller files.",
                ));
            }
        }
        builder.close_from(0);
        builder.entries[0].size = builder.entries.len();
        Ok(Self(builder.entries))
    }

    pub fn root(&self) -> Node<'_> {
        Node(&self.0)
    }
}

struct Builder {
    entries: Vec<Entry>,
    open: Vec<usize>,
}

impl Builder {
    fn push(
        &mut self,
        value: Box<str>,
        is_text: bool,
        attributes: Box<[(Box<str>, Box<str>)]>,
    ) -> usize {
        let index = self.entries.len();
        self.entries.push(Entry {
            value,
            is_text,
            attributes,
            size: 1,
            index,
        });
        index
    }

    /// Closes the innermost of `names`, unless one of `barriers` is inside it.
    fn close(&mut self, names: &str, barriers: &str) {
        let name = |index: &usize| &*self.entries[*index].value;
        let found = self
            .open
            .iter()
            .rposition(|index| has_word(names, name(index)) || has_word(barriers, name(index)));
        if let Some(depth) = found.filter(|depth| has_word(names, name(&self.open[*depth]))) {
            self.close_from(depth);
        }
    }

    fn close_from(&mut self, depth: usize) {
        for index in self.open.drain(depth..) {
            self.entries[index].size = self.entries.len() - index;
        }
    }

    fn close_implied(&mut self, name: &str) {
        match name {
            "li" => self.close("li", "ul ol table"),
            "dt" | "dd" => self.close("dt dd", "dl table"),
            "td" | "th" => self.close("td th", "table"),
            "tr" => self.close("tr", "table"),
            "tbody" | "tfoot" => self.close("thead tbody", "table"),
            "a" => self.close("a", "div td th li"),
            "body" => self.close("head", ""),
            _ => {}
        }
        if has_word(BLOCKS, name) {
            self.close("p head", "td th button");
        }
    }
}

/// An HTML tokeniser would take `<![CDATA[` for a comment.
fn without_cdata(xml: &str) -> Cow<'_, str> {
    let mut sections = xml.split("<![CDATA[");
    let mut text = Cow::from(sections.next().unwrap_or_default());
    for section in sections {
        let (data, rest) = section.split_once("]]>").unwrap_or((section, ""));
        text.to_mut()
            .extend([&data.replace('&', "&amp;").replace('<', "&lt;"), rest]);
    }
    text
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
        self.0[0]
            .attributes
            .iter()
            .find(|(key, _)| &**key == name)
            .map(|(_, value)| &**value)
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
