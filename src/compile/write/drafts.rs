//! The drafts of the pages that a window touches.

use catena_notes::message;
use catena_store::wiki::Wiki;

use super::draft::Draft;
use crate::report::Warnings;

#[derive(Default)]
pub struct Drafts {
    pub all: Vec<Draft>,
    /// Warnings for the source at hand.
    pub warnings: Warnings,
}

impl Drafts {
    /// The draft of a page, or `None` with a warning if it cannot be written.
    pub fn open(&mut self, wiki: &Wiki, path: &str) -> Option<&mut Draft> {
        if let Some(at) = self.all.iter().position(|draft| draft.path == path) {
            return self.all.get_mut(at);
        }
        let mut page = wiki.parse_page(path, &wiki.text(path)?);
        if wiki.catalog.interleaved.contains(path) {
            page.drop_repeats();
        }
        if let Some(reason) = page.read_only {
            self.warnings.warn(message!(
                page_left_alone,
                "{path} was left alone, because {reason}.",
                path,
                reason
            ));
            return None;
        }
        self.all.push(Draft::of_page(wiki, path, page));
        self.all.last_mut()
    }
}
