//! A source that says the same in other words brings no new evidence. So the new passage takes the standing of the old
//! one on each page: a side of a dispute, superseded, superseding, or deleted by a person.

use catena_formats::Source;
use catena_notes::hash::PassageId;
use catena_page::citation::Citation;
use catena_page::content::{Content, Sentence};
use catena_page::likeness::Likeness;
use catena_store::wiki::Wiki;

use crate::evidence::quote::Quote;
use crate::plan::builtin::verbatim;
use crate::select::task::SourceTask;
use crate::write::draft::Draft;

struct Rewording<'a> {
    wiki: &'a Wiki<'a>,
    task: &'a SourceTask,
    source: &'a Source,
    /// The new passages that took an old one's place.
    carried: Vec<PassageId>,
}

/// Says whether any passage took another's standing.
pub fn carry(wiki: &Wiki, task: &SourceTask, source: &Source, draft: &mut Draft) -> bool {
    let Some(old) = task
        .old
        .as_ref()
        .filter(|_| !task.starts_over && !task.fresh.is_empty())
    else {
        return false;
    };
    let mut rewording = Rewording {
        wiki,
        task,
        source,
        carried: Vec::new(),
    };
    let page = &mut draft.page;
    for (id, mut content) in page
        .contents()
        .map(|(id, content)| (id, content.clone()))
        .collect::<Vec<_>>()
    {
        match &mut content {
            Content::Dispute(dispute) => {
                dispute
                    .sides
                    .iter_mut()
                    .for_each(|side| rewording.restate(&mut side.sentences, true));
            }
            Content::Paragraph(sentences) => rewording.restate(sentences, false),
            _ => {}
        }
        page.set(id, Some(content));
    }
    if !rewording.carried.is_empty() {
        page.set_description("");
    }
    for (id, likeness) in page.deleted_passages() {
        let is_lost =
            old.read.contains(&id) && source.passages.iter().all(|passage| passage.id != id);
        if let Some(new) = is_lost.then(|| rewording.successor(&likeness)).flatten() {
            page.keep_out(id, &new.citation);
            rewording.carried.push(new.citation.id);
        }
    }
    if old.sent.contains_key(&draft.path) {
        draft.sent.extend(&rewording.carried);
    }
    !rewording.carried.is_empty()
}

impl Rewording<'_> {
    /// The new quotes stand in as they are, since nobody has checked that the old sentence follows from them.
    fn restate(&mut self, sentences: &mut Vec<Sentence>, is_side: bool) {
        let mut follows_struck = false;
        for sentence in std::mem::take(sentences) {
            let has_standing = is_side || sentence.struck || follows_struck;
            follows_struck = sentence.struck;
            let Some(quotes) = has_standing.then(|| self.quotes(&sentence)).flatten() else {
                sentences.push(sentence);
                continue;
            };
            let new = quotes
                .iter()
                .filter(|quote| !sentence.cites(&quote.citation));
            self.carried.extend(new.map(|quote| quote.citation.id));
            for new in quotes.iter().flat_map(verbatim).map(|new| Sentence {
                struck: sentence.struck,
                ..new
            }) {
                sentences.extend((!sentences.contains(&new)).then_some(new));
            }
        }
    }

    /// The sentence's quotes as they now read, if it lost some and each of those was reworded.
    fn quotes(&self, sentence: &Sentence) -> Option<Vec<Quote>> {
        sentence
            .citations
            .iter()
            .find(|citation| self.task.loses(citation))?;
        let quote = |citation: &Citation| match self.task.loses(citation) {
            true => self.successor(&Likeness::of(&citation.quote)),
            false => Some(Quote::from_page(self.wiki, citation)),
        };
        sentence.citations.iter().map(quote).collect()
    }

    fn successor(&self, old: &Likeness) -> Option<Quote> {
        let closeness = |at: &usize| {
            Some((
                old.closeness(&Likeness::of(&self.source.passages[*at].text))?,
                *at,
            ))
        };
        let (_, at) = self
            .task
            .fresh
            .iter()
            .filter_map(closeness)
            .max_by(|one, other| one.0.total_cmp(&other.0))?;
        Some(Quote::from_source(self.wiki, self.source, at))
    }
}
