//! A source or a page, as the passages that it can lead to. A page only leads to its quotes, since the compiler's own
//! prose is never evidence.

use catena_formats::Source;
use catena_notes::markdown::escape::plain;
use catena_page::citation::Citation;
use catena_store::wiki::catalog::title_of;

use super::bag::Bag;
use super::library::Library;

/// A note's passages, or the quotes behind a page's sentences.
pub struct Shelf {
    /// The page, unless it is a source's shelf.
    pub page: Option<String>,
    pub items: Vec<Item>,
}

pub struct Item {
    pub citation: Citation,
    pub words: Bag,
    /// The title and the headings above it.
    pub frame: Bag,
    /// Neighbours share it.
    pub block: usize,
}

impl Item {
    fn new(citation: Citation, words: Bag, frame: &str, block: usize) -> Self {
        Self {
            citation,
            words,
            frame: Bag::of(frame),
            block,
        }
    }
}

impl Library<'_> {
    pub(super) async fn source_shelf(&self, path: &str) -> Shelf {
        let source = self
            .sources
            .get(path)
            .await
            .ok()
            .filter(|source| !self.is_withdrawn(source));
        Shelf {
            page: None,
            items: source.map(|source| self.items(&source)).unwrap_or_default(),
        }
    }

    fn items(&self, source: &Source) -> Vec<Item> {
        let item = |passage: &catena_formats::Passage| {
            let frame = format!("{} {}", source.title, passage.place.headings);
            Item::new(
                self.wiki.cite(source, passage),
                Bag::of(&passage.text),
                &frame,
                passage.block,
            )
        };
        source.passages.iter().map(item).collect()
    }

    pub(super) async fn page_shelf(&self, path: &str) -> Shelf {
        let mut shelf = Shelf {
            page: Some(path.into()),
            items: Vec::new(),
        };
        let Some(page) = self.wiki.page(path) else {
            return shelf;
        };
        let aliases = page.front.list("aliases").join(" ");
        let (mut frame, mut own_words) = (String::new(), String::new());
        for (at, block) in page.blocks.iter().enumerate() {
            if at == 0 || block.section().is_some() {
                frame = format!(
                    "{} {aliases} {}",
                    title_of(path, &self.wiki.schema),
                    block.section().unwrap_or_default()
                );
            }
            // A sentence lends its quotes the words that none of them has. One quote's words say nothing of another.
            let mut add = |prose: &str, citations: &[Citation]| {
                let quotes: String = citations
                    .iter()
                    .flat_map(|citation| [&citation.quote, "\n"])
                    .collect();
                let lent = if quotes.contains(prose) {
                    Bag::of("")
                } else {
                    Bag::of(prose).without(&Bag::of(&quotes))
                };
                let item = |cited: &Citation| {
                    Item::new(cited.clone(), Bag::of(&cited.quote).with(&lent), &frame, at)
                };
                shelf.items.extend(citations.iter().map(item));
            };
            match (block.is_persons(), page.citations_in(block)) {
                (true, cited) if cited.is_empty() => own_words.extend([block.as_read(), "\n\n"]),
                (true, cited) => add(
                    &plain(block.as_read()),
                    &Vec::from_iter(cited.into_iter().cloned()),
                ),
                (false, _) => {
                    for sentence in block.claims() {
                        add(&sentence.plain(), &sentence.citations);
                    }
                }
            }
        }
        // What a person wrote on a page is their word, and can be quoted as such.
        if self.wiki.catalog.pages.contains_key(path)
            && let Ok(source) = catena_store::sources::read(
                self.wiki.session,
                self.host,
                path,
                own_words.as_bytes(),
            )
            .await
        {
            shelf.items.extend(self.items(&source));
        }
        shelf
    }
}
