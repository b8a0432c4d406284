//! Finds the pages and sources for a query, and ranks their sentences. Both go through the same ranking.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use catena_compile::documents;
use catena_formats::Source;
use catena_formats::transcription::is_transcription;
use catena_notes::error::{ErrorCode, Result};
use catena_notes::search::{Hit, Query, TermSet, TextScorer, is_within};
use catena_notes::{message, order, vault};
use catena_page::placed;

use super::report::Arm;
use super::scope::Scope;
use crate::search::hybrid;

/// The files of each kind whose sentences are compared, and the sentences that are kept.
const FILES: usize = 10;
const SENTENCES: usize = 80;
const CACHED_FILES: usize = 300;
/// What a sentence gets from its file's score, from its better neighbour, and for opening its file.
const FILE_WEIGHT: f32 = 1.5;
const NEIGHBOUR_WEIGHT: f32 = 0.15;
const OPENING_WEIGHT: f32 = 0.1;
/// This many of a file's sentences count in full, and the rest less and less, so that a long file does not crowd out
/// the one good sentence of another.
const IN_FULL: usize = 6;
const FADE: f32 = 0.06;

pub struct Retriever<'a> {
    pub scope: &'a Scope<'a>,
    files: RefCell<HashMap<String, Rc<FileTerms>>>,
}

/// What a search found, best first.
#[derive(Default)]
pub struct Found {
    pub pages: Vec<String>,
    /// Claims of those pages.
    pub claims: Vec<Ranked>,
    /// Passages of sources.
    pub passages: Vec<Ranked>,
}

/// A page's claim or a source's passage.
#[derive(Clone)]
pub struct Ranked {
    file: Rc<FileTerms>,
    /// Its position among the file's claims or passages.
    pub index: usize,
    score: f32,
}

struct FileTerms {
    path: String,
    sentences: Vec<SentenceTerms>,
}

struct SentenceTerms {
    words: TermSet,
    /// The title and the headings above it.
    headings: TermSet,
    block: usize,
}

impl Ranked {
    pub fn path(&self) -> &str {
        &self.file.path
    }

    /// The position of the block that holds it.
    pub fn block(&self) -> usize {
        self.file.sentences[self.index].block
    }

    /// How many of these terms it has, with its title and headings.
    pub fn coverage(&self, wanted: &TermSet) -> usize {
        let SentenceTerms {
            words, headings, ..
        } = &self.file.sentences[self.index];
        wanted.shared_with_any(&[words, headings])
    }
}

impl<'a> Retriever<'a> {
    pub fn new(scope: &'a Scope<'a>) -> Self {
        Self {
            scope,
            files: RefCell::default(),
        }
    }

    /// `text` may hold the operators of a search.
    pub async fn find(&self, text: &str, folder: Option<&str>) -> Result<Found> {
        let (pages, sources) = self.search(text, folder).await?;
        let words = Query {
            text: text.into(),
            ..Query::default()
        }
        .words();
        Ok(Found {
            claims: self.rank(&words, &pages).await,
            passages: self.rank(&words, &sources).await,
            pages: pages.into_iter().map(|hit| hit.path).collect(),
        })
    }

    /// The best pages, and the best sources.
    async fn search(&self, text: &str, folder: Option<&str>) -> Result<(Vec<Hit>, Vec<Hit>)> {
        let (scope, layout) = (self.scope, &self.scope.wiki.schema.layout);
        if scope.arm != Arm::Wiki {
            documents::index(scope.wiki.session, scope.host, &scope.known).await?;
        }
        // Each kind is looked for in its own folder where it has one, so that the other cannot crowd it out.
        let depth = if scope.limit().is_some() {
            5000
        } else {
            FILES * 20
        };
        let query = |own: Option<&str>, limit: usize| Query {
            text: text.into(),
            folder: folder.or(own).map(String::from),
            limit: if own.is_some() && scope.limit().is_none() {
                limit
            } else {
                depth
            },
            snippets: false,
            ..Query::default()
        };
        let has_own_folder = layout.others.is_empty() && !layout.wiki.is_empty();
        let mut queries = vec![
            query(has_own_folder.then_some(&layout.wiki), FILES * 3),
            query(Some(&layout.raw), FILES * 2),
        ];
        if scope.reaches_past_source_folder() && folder.is_none() {
            queries.push(query(None, depth));
        }
        let mut results = match hybrid::search(scope.wiki.session, scope.host, &queries).await {
            Ok(results) => results.into_iter(),
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            Err(error) => {
                scope.warn(message!(
                    asked_by_words_only,
                    "Searched by words only. {error}",
                    error
                ));
                queries
                    .iter()
                    .map(|query| scope.wiki.vault().search(query))
                    .collect::<Vec<_>>()
                    .into_iter()
            }
        };
        let (mut pages, mut sources) = (
            results.next().unwrap_or_default(),
            results.next().unwrap_or_default(),
        );
        sources.extend(
            results
                .flatten()
                .filter(|hit| !is_within(&hit.path, &layout.raw)),
        );
        for hit in pages.iter().filter(|hit| is_transcription(&hit.path)) {
            sources.extend(self.transcribed_in(&hit.path).into_iter().map(|path| Hit {
                path,
                ..hit.clone()
            }));
        }
        order::sort_descending(&mut sources, |hit| hit.score.into());
        let mut seen = std::collections::BTreeSet::new();
        sources.retain(|hit| scope.has_source(&hit.path) && seen.insert(hit.path.clone()));
        sources.truncate(FILES);
        pages.retain(|hit| scope.has_page(&hit.path));
        pages.truncate(FILES);
        Ok((pages, sources))
    }

    /// The picture or scan that a transcription is of, and the notes that embed it.
    fn transcribed_in(&self, transcription: &str) -> Vec<String> {
        let vault = self.scope.wiki.vault();
        let mut paths = Vec::new();
        for original in vault
            .links(transcription)
            .into_iter()
            .filter_map(|link| vault.resolve(link, transcription))
        {
            paths.push(original.to_owned());
            paths.extend(vault.backlinks(original).into_iter().map(String::from));
        }
        paths
    }

    async fn rank(&self, query: &str, hits: &[Hit]) -> Vec<Ranked> {
        let mut files = Vec::new();
        for hit in hits {
            files.push((self.terms_of(&hit.path).await, hit.score));
        }
        rank(query, &files)
    }

    async fn terms_of(&self, path: &str) -> Rc<FileTerms> {
        if let Some(file) = self.files.borrow().get(path) {
            return Rc::clone(file);
        }
        let sentences = if self.scope.has_page(path) {
            self.page_terms(path)
        } else {
            self.scope
                .source(path)
                .await
                .map(|source| source_terms(&source))
                .unwrap_or_default()
        };
        let file = Rc::new(FileTerms {
            path: path.into(),
            sentences,
        });
        let mut files = self.files.borrow_mut();
        if files.len() == CACHED_FILES {
            files.clear();
        }
        files.insert(path.into(), Rc::clone(&file));
        file
    }

    fn page_terms(&self, path: &str) -> Vec<SentenceTerms> {
        let Some(page) = self.scope.page(path) else {
            return Vec::new();
        };
        let names = format!(
            "{} {}",
            vault::title(path),
            page.front.list("aliases").join(" ")
        );
        let terms = |placed: catena_page::Placed| {
            let above = placed
                .section
                .into_iter()
                .chain(placed.labels)
                .map(|claim| claim.plain());
            SentenceTerms {
                words: TermSet::of(&placed.claim.plain()),
                headings: TermSet::of(&above.fold(names.clone(), |all, label| all + " " + &label)),
                block: placed.block,
            }
        };
        placed(&page.blocks).into_iter().map(terms).collect()
    }
}

/// The position of the passage that matches these words best, if any has one of them.
pub fn best_passage(source: &Source, words: &str) -> Option<usize> {
    let sentences = source_terms(source);
    let scorer = TextScorer::new(
        words,
        &sentences.iter().map(|one| &one.words).collect::<Vec<_>>(),
    );
    let scores: Vec<f64> = sentences
        .iter()
        .map(|one| scorer.score(&one.words, &one.headings).into())
        .collect();
    order::ranked(scores.clone())
        .first()
        .copied()
        .filter(|best| scores[*best] > 0.0)
}

/// A question as a query. Without its quotes, dashes and colons nothing in it is an operator.
pub fn without_operators(question: &str) -> String {
    let text = question.replace(['"', '“', '”', '„', '-', ':', '*'], " ");
    // A `#` starts a tag, but ends `C#`.
    text.split_whitespace()
        .map(|word| word.trim_start_matches('#'))
        .collect::<Vec<_>>()
        .join(" ")
}

fn source_terms(source: &Source) -> Vec<SentenceTerms> {
    let terms = |passage: &catena_formats::Passage| SentenceTerms {
        words: TermSet::of(&passage.text),
        headings: TermSet::of(&format!("{} {}", source.title, passage.place.headings)),
        block: passage.block,
    };
    source.passages.iter().map(terms).collect()
}

/// The best sentences of some files, each of which comes with its score in the search.
fn rank(query: &str, files: &[(Rc<FileTerms>, f32)]) -> Vec<Ranked> {
    let all: Vec<&TermSet> = files
        .iter()
        .flat_map(|(file, _)| &file.sentences)
        .map(|one| &one.words)
        .collect();
    let scorer = TextScorer::new(query, &all);
    let by_words = |file: &FileTerms| {
        file.sentences
            .iter()
            .map(|one| scorer.score(&one.words, &one.headings))
            .collect()
    };
    let scores: Vec<Vec<f32>> = files.iter().map(|(file, _)| by_words(file)).collect();
    let best_sentence = scores
        .iter()
        .flatten()
        .copied()
        .fold(f32::EPSILON, f32::max);
    let best_file = files
        .iter()
        .map(|(_, score)| *score)
        .fold(f32::EPSILON, f32::max);

    let mut ranked = Vec::new();
    for ((file, file_score), scores) in files.iter().zip(&scores) {
        let order = order::ranked(scores.iter().map(|&score| score.into()).collect());
        for (place, index) in (1_usize..).zip(order).take(SENTENCES) {
            let is_beside = |other: &usize| {
                file.sentences
                    .get(*other)
                    .is_some_and(|other| other.block == file.sentences[index].block)
            };
            let neighbour = [index.wrapping_sub(1), index + 1]
                .into_iter()
                .filter(is_beside);
            let neighbour = neighbour.map(|other| scores[other]).fold(0.0, f32::max);
            let file_weight = if index == 0 {
                FILE_WEIGHT + OPENING_WEIGHT
            } else {
                FILE_WEIGHT
            };
            let score = (scores[index] + NEIGHBOUR_WEIGHT * neighbour) / best_sentence
                + file_weight * file_score / best_file;
            let score = score / (1.0 + FADE * place.saturating_sub(IN_FULL) as f32);
            ranked.push(Ranked {
                file: Rc::clone(file),
                index,
                score,
            });
        }
    }
    order::sort_descending(&mut ranked, |one| one.score.into());
    ranked.truncate(SENTENCES);
    ranked
}
