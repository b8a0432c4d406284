//! The pages that an operation has parsed lately. Compiling a source looks at each page that it feeds several times.

use std::collections::VecDeque;
use std::rc::Rc;

use catena_notes::memo::reads::{self, Answers, Reads, mix};
use catena_page::Page;
use xxhash_rust::xxh3::xxh3_64;

use super::{PageLinks, Wiki};

/// The length of their texts. A parsed page takes about ten times as much.
const MAX_BYTES: usize = 2 << 20;
const MAX_PAGES: usize = 200;

/// The latest first.
#[derive(Default)]
pub(super) struct ParsedPages(VecDeque<Parsed>);

struct Parsed {
    /// A hash of the path, and one of the text.
    key: (u64, u64),
    bytes: usize,
    /// What its links were resolved by.
    reads: Reads,
    print: u64,
    page: Rc<Page>,
}

impl Wiki<'_> {
    pub(super) fn parsed(&self, path: &str, text: &str) -> Rc<Page> {
        let key = (xxh3_64(path.as_bytes()), xxh3_64(text.as_bytes()));
        let vault = self.vault();
        let answers = Answers([Some(vault.states()), Some(&self.catalog.states), None]);
        let print = |reads: &Reads| answers.print(mix(key.0, key.1), reads);
        let pages = &mut self.parsed_pages.borrow_mut().0;
        let old = pages
            .iter()
            .position(|old| old.key.0 == key.0)
            .and_then(|at| pages.remove(at));
        let parsed = match old.filter(|old| old.print == print(&old.reads)) {
            Some(parsed) => {
                parsed.reads.repeat();
                parsed
            }
            None => {
                let links = PageLinks {
                    wiki: self,
                    from: path,
                };
                let (page, reads) = reads::during(|| Rc::new(Page::parse(text, &links)));
                Parsed {
                    key,
                    bytes: text.len(),
                    print: print(&reads),
                    reads,
                    page,
                }
            }
        };
        let page = Rc::clone(&parsed.page);
        pages.push_front(parsed);
        let mut bytes = 0;
        let fitting = pages.iter().take(MAX_PAGES).take_while(|parsed| {
            bytes += parsed.bytes;
            bytes <= MAX_BYTES
        });
        let count = fitting.count();
        pages.truncate(count);
        page
    }
}
