//! Ranked search over the vault's notes.

mod dictionary;
mod index;
mod language;
mod tokens;

use index::Field;
pub(crate) use index::Index;
use language::Language;

use crate::vault::Vault;

#[derive(Clone, Debug)]
pub struct Query {
    pub text: String,
    pub limit: usize,
    pub folder: Option<String>,
    pub follow_links: bool,
    pub snippets: bool,
    /// No operators, prefixes or typo matching: for text that no person typed.
    pub plain: bool,
}

impl Default for Query {
    fn default() -> Self {
        Self { text: String::new(), limit: 10, folder: None, follow_links: true, snippets: true, plain: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hit {
    pub path: String,
    pub score: f32,
    pub snippet: String,
}

/// Folded, stemmed tokens, with n-grams for unspaced scripts. Stems do not depend on the rest of the text, so the
/// terms of a short question and of a long passage can be compared.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    tokens::each_token(text, &mut |word, _| terms.push(Language::default().stem(word).into_owned()));
    terms
}

impl Vault {
    pub fn search(&self, query: &Query) -> Vec<Hit> {
        let index = &self.index;
        let count = index.note_count() as f32;
        let average = index.total_length as f32 / count;
        let mut scores = vec![0.0_f32; index.entries.len()];
        tokens::each_token(&query.text, &mut |word, _| {
            let lists = index.languages().filter_map(|language| index.dictionary.term(language, word));
            let lists: Vec<_> = lists.map(|term| &index.postings[term as usize]).collect();
            let found = lists.iter().map(|list| list.len()).sum::<usize>() as f32;
            let rarity = (1.0 + (count - found + 0.5) / (found + 0.5)).ln();
            for posting in lists.into_iter().flatten() {
                let (id, counts) = (posting.note() as usize, posting.counts());
                let uses =
                    f32::from(counts.get(Field::Body) + 2 * counts.get(Field::Heading) + 3 * counts.get(Field::Name));
                scores[id] += rarity * uses / (uses + 0.3 + 0.9 * index.entries[id].length as f32 / average);
            }
        });
        let folder = query.folder.as_ref().map(|folder| format!("{}/", folder.trim_matches('/')));
        let found =
            (0..).zip(scores).filter(|(_, score)| *score > 0.0).map(|(id, score)| (&*self.file(id).path, score));
        let mut found: Vec<_> =
            found.filter(|(path, _)| folder.as_ref().is_none_or(|folder| path.starts_with(folder))).collect();
        found.sort_by(|left, right| right.1.total_cmp(&left.1).then(left.0.cmp(right.0)));
        found
            .into_iter()
            .take(query.limit)
            .map(|(path, score)| Hit { path: path.into(), score, ..Hit::default() })
            .collect()
    }
}
