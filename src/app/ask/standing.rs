//! Whether a passage may still be quoted, and which pages quote it.

use catena_compile::evidence::quote::Quote;
use catena_formats::Source;
use catena_notes::error::ErrorCode;
use catena_page::citation::Citation;

use super::library::Library;

/// How a quote stands with its source today.
pub enum Standing {
    Holds(Quote),
    /// The source is missing or unreadable, which sync may yet mend.
    Unverified(Quote),
    Lost,
}

impl Library<'_> {
    pub async fn standing(&self, citation: &Citation) -> Standing {
        if self.wiki.holds(&citation.source) {
            return Standing::Holds(Quote::from_page(self.wiki, citation));
        }
        if self.is_retracted(&citation.source) {
            return Standing::Lost;
        }
        match self.sources.get(&citation.source).await {
            Ok(source) => self
                .quote(&source, &citation.quote)
                .map_or(Standing::Lost, Standing::Holds),
            Err(error) if error.code == ErrorCode::EmptySource => Standing::Lost,
            Err(_) => Standing::Unverified(Quote::from_page(self.wiki, citation)),
        }
    }

    /// These words of a source, if it has them and is not retracted.
    pub fn quote(&self, source: &Source, words: &str) -> Option<Quote> {
        let passage = source.find(words).filter(|_| !self.is_withdrawn(source))?;
        let index = source
            .passages
            .iter()
            .position(|other| std::ptr::eq(other, passage))?;
        let mut quote = Quote::from_source(self.wiki, source, index);
        // An edit beside a quote can change where its passage ends.
        if catena_notes::hash::PassageId::of(words) != passage.id {
            (quote.citation.quote, quote.citation.id) =
                (words.into(), catena_notes::hash::PassageId::of(words));
            quote.surroundings.extend(["\n", words]);
        }
        Some(quote)
    }

    /// The pages that cite a passage, subject pages first. Saved answers and the overview do not count.
    pub fn holders(&self, citation: &Citation) -> Vec<String> {
        let Some(record) = self.wiki.catalog.record_of(&citation.source) else {
            return Vec::new();
        };
        let sent = record
            .sent
            .iter()
            .filter(|(_, ids)| ids.contains(&citation.id))
            .map(|(path, _)| path);
        let cites = |path: &&String| {
            self.wiki
                .text(path)
                .is_some_and(|text| text.contains(citation.id.as_str()))
                && self
                    .wiki
                    .page(path)
                    .is_some_and(|page| page.citations().any(|other| other.is_same(citation)))
        };
        sent.chain([&record.page])
            .filter(|path| !self.wiki.is_answer(path))
            .filter(cites)
            .cloned()
            .collect()
    }

    pub fn is_retracted(&self, path: &str) -> bool {
        self.wiki
            .catalog
            .record_of(path)
            .is_some_and(|record| !record.is_active())
    }

    /// A copy of a retracted source, under whatever name, is retracted too.
    pub fn is_withdrawn(&self, source: &Source) -> bool {
        match self.wiki.catalog.record_of(&source.path) {
            Some(_) => !self.wiki.may_send(source),
            None => self
                .wiki
                .catalog
                .records_with_words(&source.hash)
                .any(|record| !record.is_active()),
        }
    }
}
