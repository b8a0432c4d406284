//! What every rule can look up. Whatever it is asked is noted, for the memo of the note at hand.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use catena_notes::markdown::{self, Link, Parsed};
use catena_notes::vault::{self, Vault};
use catena_store::wiki::Wiki;

use super::hashing::{Hashed, hash};
use super::names::{Guess, Mentions, Spellings};

pub struct Context<'a> {
    pub wiki: &'a Wiki<'a>,
    pub vault: &'a Vault,
    pub tables: &'a Tables,
}

pub struct Tables {
    /// Whether the schema is the vault's own, and not one presumed for this run.
    pub has_schema: bool,
    pub has_several_pages: bool,
    pub mentions: Mentions,
    spellings: OnceCell<Spellings>,
    outlines: RefCell<Hashed<Rc<Parsed>>>,
}

impl Tables {
    pub fn of(wiki: &Wiki) -> Self {
        Self {
            has_schema: wiki.is_declared(),
            has_several_pages: wiki.catalog.pages.len() > 1,
            mentions: Mentions::of(wiki),
            spellings: OnceCell::new(),
            outlines: RefCell::default(),
        }
    }
}

impl Context<'_> {
    pub fn mentions(&self) -> &Mentions {
        &self.tables.mentions
    }

    /// The file that a dead link most likely means. It is never the note itself.
    pub fn guess(&self, link: &Link, from: &str) -> Option<Guess> {
        self.wiki.catalog.pages.ask_all();
        let spellings = self
            .tables
            .spellings
            .get_or_init(|| Spellings::of(self.wiki));
        let mut guess = spellings.guess(self.wiki, &link.target, from)?;
        // A fix that trades a dead link for a dead heading is no safe one.
        guess.is_sure &= link.subpath.as_ref().is_none_or(|place| {
            self.outline(&guess.path)
                .is_none_or(|outline| outline.locate(place).is_some())
        });
        Some(guess)
    }

    /// A note's headings and blocks; `None` for any other file.
    pub fn outline(&self, path: &str) -> Option<Rc<Parsed>> {
        let text = self.vault.text(path).filter(|_| vault::is_markdown(path))?;
        let read = || {
            let Parsed {
                headings, blocks, ..
            } = markdown::parse(&text);
            Rc::new(Parsed {
                headings,
                blocks,
                ..Parsed::default()
            })
        };
        Some(Rc::clone(
            self.tables
                .outlines
                .borrow_mut()
                .entry(hash(path))
                .or_insert_with(read),
        ))
    }
}
