//! Takes out of a page whatever rested on quotes that no longer hold. Deleting the footnote is not enough: a sentence
//! with two citations usually still makes the lost one's claim, so the whole sentence goes.

use catena_notes::markdown::pieces::{Piece, pieces};
use catena_notes::sentences;

use crate::citation::Citation;
use crate::content::{Content, Sentence};
use crate::fingerprint::fingerprint;
use crate::names::name_key;
use crate::page::{Block, Page};

#[derive(Clone, Debug, Default)]
pub struct Stripped {
    /// The sentences that went.
    pub sentences: Vec<Sentence>,
    /// Their other quotes, which still hold, and from which they can be written again.
    pub orphans: Vec<Citation>,
    /// The paragraphs that have a gap now.
    pub gaps: Vec<usize>,
}

type IsLost<'a> = &'a dyn Fn(&Citation) -> bool;

impl Page {
    /// Changes only the compiler's blocks and properties. For a person's, see [`Page::corrected`].
    pub fn strip(&mut self, is_lost: IsLost) -> Stripped {
        self.strip_also(is_lost, &|_| false)
    }

    /// Like `strip`, but the sentences that `is_outdated` picks go too, though their quotes hold.
    pub fn strip_also(
        &mut self,
        is_lost: IsLost,
        is_outdated: &dyn Fn(&Sentence) -> bool,
    ) -> Stripped {
        let mut stripped = Stripped::default();
        // In a saved answer a sentence is struck for what its page says, and not for the next one.
        let is_answer = self.front.has("question");
        let is_hit =
            |sentence: &Sentence| sentence.citations.iter().any(is_lost) || is_outdated(sentence);
        let hit = self
            .contents()
            .filter(|(_, content)| content.sentences().into_iter().any(is_hit));
        for (id, content) in hit
            .map(|(id, content)| (id, content.clone()))
            .collect::<Vec<_>>()
        {
            // A merge brought it back, beside whatever was left of it the first time.
            if self
                .block(id)
                .is_some_and(|block| self.withdrawn.contains(&fingerprint(&block.text)))
            {
                self.set(id, None);
                self.remove_empty_sections();
                continue;
            }
            let rest = match content {
                Content::Paragraph(sentences) => {
                    let mut kept: Vec<Sentence> = Vec::new();
                    let mut follows_kept = false;
                    for sentence in sentences {
                        let goes = is_hit(&sentence);
                        // What it superseded stands again, unless something newer still follows.
                        if let Some(before) = kept
                            .last_mut()
                            .filter(|_| goes && follows_kept && !sentence.struck)
                        {
                            before.struck &= is_answer;
                        }
                        follows_kept = !goes || (follows_kept && sentence.struck);
                        if goes {
                            &mut stripped.sentences
                        } else {
                            &mut kept
                        }
                        .push(sentence);
                    }
                    stripped.gaps.extend((!kept.is_empty()).then_some(id));
                    (!kept.is_empty()).then_some(Content::Paragraph(kept))
                }
                Content::Dispute(mut dispute) => {
                    let (gone, kept) = dispute
                        .sides
                        .into_iter()
                        .partition(|side| side.sentences.iter().any(is_hit));
                    dispute.sides = kept;
                    let mut gone: Vec<_> = gone;
                    if dispute.sides.len() < 2 {
                        gone.append(&mut dispute.sides);
                    }
                    // The side that a person chose is gone, so the question is open again.
                    if dispute
                        .sides
                        .iter()
                        .flat_map(|side| &side.sentences)
                        .all(|sentence| sentence.struck)
                    {
                        dispute.resolved = false;
                        dispute
                            .sides
                            .iter_mut()
                            .flat_map(|side| &mut side.sentences)
                            .for_each(|kept| kept.struck = false);
                    }
                    stripped
                        .sentences
                        .extend(gone.into_iter().flat_map(|side| side.sentences));
                    (!dispute.sides.is_empty()).then_some(Content::Dispute(dispute))
                }
                Content::Listing(mut listing) => {
                    for cell in listing.rows.iter_mut().flat_map(|row| &mut row.cells) {
                        stripped
                            .sentences
                            .extend(cell.extract_if(.., |sentence| is_hit(sentence)));
                    }
                    listing.tidied().map(Content::Listing)
                }
                Content::Heading(_) => continue,
            };
            self.set(id, rest);
        }
        for citation in stripped
            .sentences
            .iter()
            .flat_map(|sentence| &sentence.citations)
        {
            if !is_lost(citation)
                && !stripped
                    .orphans
                    .iter()
                    .any(|orphan| orphan.is_same(citation))
            {
                stripped.orphans.push(citation.clone());
            }
        }
        if !stripped.sentences.is_empty() {
            self.remove_empty_sections();
            self.set_description("");
            let held = self
                .citations()
                .filter(|citation| !is_lost(citation))
                .chain(&stripped.orphans);
            let quotes: String = held.map(|citation| name_key(&citation.quote)).collect();
            let mut aliases = self.front.list("aliases");
            aliases.retain(|alias| quotes.contains(&name_key(alias)));
            self.set_aliases(&aliases);
        }
        stripped
    }

    /// A person's block without the sentences that cite a lost quote; `None` if it has none.
    pub fn corrected(&self, block: &Block, is_lost: IsLost) -> Option<String> {
        if block.content.is_some() || !self.citations_in(block).into_iter().any(is_lost) {
            return None;
        }
        let mut text = String::new();
        let (mut words, mut markers, mut goes) = (String::new(), String::new(), false);
        for (piece, raw) in pieces(&block.text).into_iter().chain([(Piece::Text, "")]) {
            if let Piece::Marker(label) = piece {
                goes |= self.citation(label).is_some_and(is_lost);
                markers.push_str(raw);
                continue;
            }
            if !markers.is_empty() {
                // A marker covers the last sentence before it; an uncited one before that is the person's own.
                let line = words.rsplit('\n').next().unwrap_or_default();
                let last = sentences::whole(line)
                    .pop()
                    .map_or(0, |sentence| line.rfind(sentence).unwrap_or(0));
                let kept = if goes {
                    words[..words.len() - line.len() + last].trim_end()
                } else {
                    &words
                };
                text.extend([kept, if goes { "" } else { &markers }]);
                (words, markers, goes) = Default::default();
            }
            words.push_str(raw);
        }
        Some((text + &words).trim_start().into())
    }
}
