//! What a person can ask for and the compiler never does: moving blocks between pages, and citing their own text.
//! Whoever wrote a block stays its writer.

use std::ops::Range;

use catena_notes::folding::fold;
use catena_notes::generated::TRAILER;

use crate::citation::Citation;
use crate::content::{Content, heading};
use crate::fingerprint::fingerprint;
use crate::names::name_key;
use crate::page::{Block, Page};

impl Page {
    /// Takes in another page's blocks, each under its heading. No label may mean different things on the two pages.
    pub fn absorb(&mut self, other: &Self) {
        self.take_block_marks(other);
        self.take_footnotes(other, &|_| true);
        let mut position = self.section(0, 6).end;
        for block in &other.blocks {
            if let Some((level, title)) = heading(&block.text).filter(|(level, _)| *level > 1) {
                let is_same = |own: &Block| {
                    heading(&own.text)
                        .is_some_and(|own| own.0 == level && name_key(&own.1) == name_key(&title))
                };
                let parent = (0..position)
                    .rev()
                    .find(|at| heading(&self.blocks[*at].text).is_some_and(|(own, _)| own < level));
                let scope = parent
                    .filter(|_| level > 2)
                    .map_or(0..self.blocks.len(), |at| self.section(at + 1, level - 1));
                if let Some(at) = scope.clone().find(|at| is_same(&self.blocks[*at])) {
                    position = self.section(at + 1, 6).end;
                    continue;
                }
                position = scope.end;
            }
            let content = block
                .content
                .clone()
                .map(|content| self.without_repeats(content));
            match content {
                Some(Content::Paragraph(sentences)) if sentences.is_empty() => continue,
                None if self.blocks.iter().any(|own| own.text == block.text) => continue,
                Some(content) => self.insert(position, content),
                None => self.insert_text(
                    position,
                    block
                        .text
                        .replace("\r\n", "\n")
                        .replace('\n', self.line_end()),
                    None,
                ),
            };
            position += 1;
        }
    }

    /// A sentence that the page has already gives that one its citations.
    fn without_repeats(&mut self, content: Content) -> Content {
        let Content::Paragraph(mut sentences) = content else {
            return content;
        };
        let own: Vec<(usize, Content)> = self
            .contents()
            .map(|(id, content)| (id, content.clone()))
            .collect();
        for (id, mut content) in own {
            for known in content.sentences_mut() {
                let words = fold(&known.plain());
                for repeat in sentences.extract_if(.., |new| {
                    new.struck == known.struck && fold(&new.plain()) == words
                }) {
                    let more: Vec<Citation> = repeat
                        .citations
                        .into_iter()
                        .filter(|new| !known.cites(new))
                        .collect();
                    known.citations.extend(more);
                }
            }
            self.set(id, Some(content));
        }
        Content::Paragraph(sentences)
    }

    /// The blocks from `start` up to the next heading of this level or a higher one. A title does not count.
    pub fn section(&self, start: usize, level: usize) -> Range<usize> {
        let ends = |at: &usize| {
            heading(&self.blocks[*at].text)
                .is_some_and(|(own, _)| own <= level && (own > 1 || *at > 0))
        };
        start
            ..(start..self.blocks.len())
                .find(ends)
                .unwrap_or(self.blocks.len())
    }

    /// Moves blocks to the end of another page, with the footnotes that they use.
    pub fn move_blocks(&mut self, range: Range<usize>, to: &mut Self) {
        let (notes, moved): (Vec<Block>, Vec<Block>) = self.blocks[range]
            .iter()
            .cloned()
            .partition(|block| defined_label(block).is_some());
        let labels: Vec<String> = moved.iter().flat_map(Block::labels).collect();
        to.take_footnotes(self, &|label| labels.iter().any(|used| used == label));
        to.take_block_marks(self);
        let used = self
            .blocks
            .iter()
            .filter(|block| defined_label(block).is_some_and(|label| labels.contains(&label)));
        for block in moved.iter().chain(used) {
            to.insert_text(
                to.blocks.len(),
                block.text.replace("\r\n", "\n"),
                block.content.clone(),
            );
        }
        self.blocks.retain(|block| !moved.contains(block));
        let prose = self
            .blocks
            .iter()
            .filter(|block| defined_label(block).is_none() && !notes.contains(block));
        let still: Vec<String> = prose.flat_map(Block::labels).collect();
        let stays = |label: &String| still.contains(label) || !labels.contains(label);
        self.blocks
            .retain(|block| defined_label(block).is_none_or(|label| stays(&label)));
        self.footnotes.retain(|footnote| stays(&footnote.label));
    }

    /// So that what a person removed from the other page stays out of this one.
    fn take_block_marks(&mut self, other: &Self) {
        let of_blocks = other
            .marks
            .iter()
            .filter(|(_, words)| !words.iter().any(|word| other.front.has(word)));
        self.marks
            .extend(of_blocks.map(|(mark, words)| (mark.clone(), words.clone())));
    }

    fn take_footnotes(&mut self, other: &Self, is_wanted: &dyn Fn(&str) -> bool) {
        self.written.extend(&other.written);
        for footnote in other
            .footnotes
            .iter()
            .filter(|footnote| is_wanted(&footnote.label))
        {
            match self
                .footnotes
                .iter_mut()
                .find(|own| own.label == footnote.label)
            {
                Some(own) if footnote.annotated && !own.annotated => own.clone_from(footnote),
                Some(_) => {}
                None => self.footnotes.push(footnote.clone()),
            }
        }
    }

    /// Inserts a block that counts as a person's.
    pub fn insert_personal(&mut self, position: usize, text: String) {
        self.insert_text(position, text, None);
    }

    /// The footnote marker of a citation, whose footnote is added if the page lacks it.
    pub fn marker(&mut self, citation: &Citation) -> String {
        format!("[^{}]", self.label_of(citation))
    }

    /// Makes a person's paragraph the compiler's, if each of its sentences is cited.
    pub fn take_over(&mut self, id: usize) {
        let Some(at) = self.position(id) else { return };
        let content = Content::parse(&self.blocks[at].text, &|label| {
            self.citation(label).cloned()
        });
        self.blocks[at].content =
            content.filter(|content| matches!(content, Content::Paragraph(_)));
    }

    /// Whether a block that now counts as a person's is the compiler's but for its citations.
    pub fn lost_citations(&self, block: &Block) -> bool {
        let with_more =
            |count: usize| fingerprint(&format!("{}{}", block.text, "[^x]".repeat(count)));
        let has_passages = |mark: String| {
            self.marks
                .get(&mark)
                .is_some_and(|passages| !passages.is_empty())
        };
        let most = self
            .marks
            .values()
            .map(|passages| passages.len())
            .max()
            .unwrap_or(0);
        block.content.is_none()
            && most > 0
            && (0..=(most * 2).min(24)).map(with_more).any(has_passages)
    }

    /// Like `render`, but a page with nothing of the compiler's gets no comment at its end.
    pub fn render_bare(&self) -> String {
        let text = self.render();
        let empty = format!("{0}{TRAILER}1{0}-->{0}", self.line_end());
        text.strip_suffix(&empty)
            .map_or_else(|| text.clone(), String::from)
    }
}

/// The label of a footnote that is no citation.
fn defined_label(block: &Block) -> Option<String> {
    Some(
        block
            .text
            .strip_prefix("[^")?
            .split_once("]:")?
            .0
            .to_lowercase(),
    )
}
