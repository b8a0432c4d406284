//! The changes that the compiler may make to a [`Page`]. None touches a person's block or brings back what they removed.

use std::collections::BTreeSet;

use catena_notes::folding::fold;
use catena_notes::hash::{PassageId, short_hash};
use catena_notes::markdown::escape::one_line;
use catena_notes::wording::truncate;

use crate::content::Content;
use crate::fingerprint::fingerprint;
use crate::names::name_key;
use crate::page::{Block, Page};

/// The properties that the compiler sets and a person may take over.
const SHARED_PROPERTIES: [&str; 2] = ["description", "aliases"];

impl Page {
    pub fn new(kind: &str, today: &str) -> Self {
        let mut page = Self::default();
        page.front.set_text("type", kind);
        page.front.set_trusted("created", today);
        page.front.set_trusted("updated", today);
        page
    }

    /// Inserts a block at a position among the blocks, and returns its id.
    pub fn insert(&mut self, position: usize, content: Content) -> usize {
        let text = self.text_of(&content);
        self.insert_text(position, text, Some(content))
    }

    pub(super) fn insert_text(
        &mut self,
        position: usize,
        text: String,
        content: Option<Content>,
    ) -> usize {
        let blank_line = self.line_end().repeat(2);
        if let Some(before) = position.checked_sub(1).map(|at| &mut self.blocks[at])
            && before.gap.matches('\n').count() < 2
        {
            before.gap.clone_from(&blank_line);
        }
        let id = self.new_id();
        self.blocks.insert(
            position,
            Block {
                id,
                text,
                content,
                gap: blank_line,
            },
        );
        id
    }

    /// Replaces one of the compiler's blocks, or with `None` removes it.
    pub fn set(&mut self, id: usize, content: Option<Content>) {
        let Some(at) = self
            .blocks
            .iter()
            .position(|block| block.id == id && block.content.is_some())
        else {
            return;
        };
        match content {
            Some(content) if self.blocks[at].content.as_ref() == Some(&content) => {}
            Some(content) => {
                self.blocks[at].text = self.text_of(&content);
                self.blocks[at].content = Some(content);
            }
            None => self.remove_at(at),
        }
    }

    pub(super) fn remove_at(&mut self, at: usize) {
        let removed = self.blocks.remove(at);
        if let Some(before) = at.checked_sub(1).map(|at| &mut self.blocks[at])
            && before.gap.len() < removed.gap.len()
        {
            before.gap = removed.gap;
        }
    }

    /// Gives a person's block the text that they accepted. Empty text removes it.
    pub fn accept_correction(&mut self, id: usize, text: &str) {
        match self.position(id) {
            Some(at) if text.trim().is_empty() => self.remove_at(at),
            Some(at) => self.blocks[at].text = text.into(),
            None => {}
        }
    }

    fn text_of(&mut self, content: &Content) -> String {
        let text = content
            .render(&mut |citation| self.label_of(citation))
            .replace('\n', self.line_end());
        if !self.withdrawn.is_empty() {
            self.withdrawn.remove(&fingerprint(&text));
        }
        text
    }

    pub fn position(&self, id: usize) -> Option<usize> {
        self.blocks.iter().position(|block| block.id == id)
    }

    /// The heading above a block.
    pub fn section_of(&self, id: usize) -> Option<String> {
        self.blocks[..self.position(id)?]
            .iter()
            .rev()
            .find_map(Block::section)
    }

    /// Adds a block at the end of a section, or of the lead if `section` is empty. A missing section is added where
    /// `order`, the page type's sections, puts it.
    pub fn append(&mut self, section: &str, order: &[String], content: Content) -> usize {
        let find = |name: &str| {
            let key = name_key(name);
            self.blocks
                .iter()
                .position(|block| block.section().is_some_and(|text| name_key(&text) == key))
        };
        let end_from = |start: usize| {
            let next = self.blocks[start..]
                .iter()
                .position(|block| block.section().is_some());
            next.map_or(self.blocks.len(), |offset| start + offset)
        };
        let heading = Content::Heading(section.into());
        let position = if section.is_empty() {
            end_from(0)
        } else if let Some(at) = find(section) {
            end_from(at + 1)
        } else if self.was_removed(&heading) {
            self.blocks.len()
        } else {
            let later = order
                .iter()
                .skip_while(|name| name_key(name) != name_key(section));
            let at = later
                .filter_map(|name| find(name))
                .min()
                .unwrap_or(self.blocks.len());
            self.insert(at, heading);
            at + 1
        };
        self.insert(position, content)
    }

    /// Removes the compiler's headings that have nothing under them.
    pub fn remove_empty_sections(&mut self) {
        let ends_section = |block: &Block| {
            crate::content::heading(&block.text).is_some_and(|(level, _)| level <= 2)
        };
        for at in (0..self.blocks.len()).rev() {
            if matches!(self.blocks[at].content, Some(Content::Heading(_)))
                && self.blocks.get(at + 1).is_none_or(ends_section)
            {
                self.remove_at(at);
            }
        }
    }

    /// Removes the second copy of a block of the compiler's, which a merge leaves when it keeps both sides.
    pub fn drop_repeats(&mut self) {
        let mut seen = BTreeSet::new();
        let cited = self
            .blocks
            .iter()
            .filter(|block| block.content.is_some() && block.section().is_none());
        let repeats: Vec<usize> = cited
            .filter(|block| !seen.insert(&block.text))
            .map(|block| block.id)
            .collect();
        for id in repeats {
            self.set(id, None);
            self.remove_empty_sections();
        }
    }

    fn was_removed(&self, content: &Content) -> bool {
        self.marks
            .contains_key(&fingerprint(&content.render(&mut |_| "x".into())))
    }

    /// The passages of blocks that a person removed, edited or declined. They are not sent to this page again.
    pub fn removed_passages(&self) -> BTreeSet<PassageId> {
        let mut removed: BTreeSet<_> = self
            .marks
            .values()
            .flatten()
            .filter_map(|word| PassageId::parse(word))
            .collect();
        for citation in self.own_citations() {
            removed.remove(&citation.id);
        }
        removed
    }

    /// Remembers that a person declined a block.
    pub fn decline(&mut self, block: &Block) {
        let passages = block
            .content
            .iter()
            .flat_map(Content::citations)
            .map(|citation| citation.id.as_str().into());
        self.marks
            .entry(short_hash(&block.text))
            .or_default()
            .extend(passages);
    }

    /// Whether a shared property is still as the compiler left it, or was never set by anyone.
    pub fn owns(&self, key: &str) -> bool {
        if self.front.has(key) {
            self.marks.contains_key(&self.property_mark(key))
        } else {
            !self.marks.values().any(|words| words.contains(key))
        }
    }

    pub fn set_description(&mut self, description: &str) {
        self.set_shared("description", |page| {
            page.front.set_text("description", &one_line(description))
        });
    }

    /// Gives a page without a description its first sentence.
    pub fn describe(&mut self) {
        if let Some(lead) = self.lead().filter(|_| !self.front.has("description")) {
            self.set_description(&lead);
        }
    }

    /// A description that repeats the first sentence of `old` follows the first sentence of this page, so that it does
    /// not go on saying what was disputed, superseded or removed.
    pub fn follow_lead(&mut self, old: &Self) {
        let words = |text: Option<String>| text.map(|text| name_key(&text));
        if old.lead().is_some() && words(old.lead()) == words(self.front.text("description")) {
            self.set_description(&self.lead().unwrap_or_default());
        }
    }

    fn lead(&self) -> Option<String> {
        let paragraphs = self
            .contents()
            .filter(|(_, content)| matches!(content, Content::Paragraph(_)));
        let first = paragraphs
            .flat_map(|(_, content)| content.sentences())
            .find(|sentence| !sentence.struck)?;
        Some(truncate(&first.plain(), 160))
    }

    pub fn set_aliases(&mut self, aliases: &[String]) {
        self.set_shared("aliases", |page| page.front.set_list("aliases", aliases));
    }

    /// Puts a new page's type under the name that the wiki's other pages use.
    pub fn rename_type(&mut self, key: &str) {
        let is_name = key
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        if let Some(kind) = self
            .front
            .text("type")
            .filter(|_| is_name && !self.front.has(key))
        {
            self.front.set_text("type", "");
            self.set_shared(key, |page| page.front.set_text(key, &kind));
        }
    }

    /// Sets a property that is the compiler's until a person changes it.
    pub fn set_shared(&mut self, key: &str, set: impl FnOnce(&mut Self)) {
        if !self.owns(key) {
            return;
        }
        self.marks.retain(|_, words| !words.contains(key));
        set(self);
        if self.front.has(key) {
            self.marks
                .insert(self.property_mark(key), [key.into()].into());
        }
    }

    fn property_mark(&self, key: &str) -> String {
        short_hash(&format!("{key} {}", fold(&self.front.list(key).join("|"))))
    }

    /// Whether a person wrote, changed or removed anything here.
    pub fn has_personal_touch(&self) -> bool {
        let is_ours = |key: &str| {
            ["type", "created", "updated"].contains(&key) || (!key.is_empty() && self.owns(key))
        };
        self.blocks.iter().any(|block| block.content.is_none())
            || !self.front.keys().all(is_ours)
            || !self.removed_passages().is_empty()
            || self
                .footnotes
                .iter()
                .any(|footnote| footnote.annotated || !self.written.contains(&footnote.citation.id))
    }

    /// Redoes on this page, which a person changed meanwhile, what turned `base` into `edited`. Their changes win.
    pub fn replay(&mut self, base: &Self, edited: &Self) {
        let find = |page: &Self, old: &Block| {
            let mark = fingerprint(&old.text);
            page.blocks
                .iter()
                .find(|block| fingerprint(&block.text) == mark)
                .cloned()
        };
        for old in base
            .blocks
            .iter()
            .filter(|old| old.content.is_some() && edited.block(old.id).is_none())
        {
            if let Some(block) = find(self, old) {
                self.set(block.id, None);
            }
        }
        let mut position = 0;
        for new in &edited.blocks {
            let old = base.block(new.id);
            let current = old.and_then(|old| find(self, old));
            if let Some(at) = current
                .as_ref()
                .and_then(|current| self.position(current.id))
            {
                position = at + 1;
            } else if old.is_some()
                && self
                    .blocks
                    .get(position)
                    .is_some_and(|block| block.content.is_none())
            {
                // Most likely the same block, edited.
                position += 1;
            }
            let Some(content) = new
                .content
                .clone()
                .filter(|_| old.is_none_or(|old| old.text != new.text))
            else {
                continue;
            };
            let addition = match (old, current) {
                (_, Some(current)) if current.content.is_some() => {
                    self.set(current.id, Some(content));
                    continue;
                }
                (None, _) => content,
                // The block is now theirs, so only what is wholly new is added.
                (Some(old), _) => {
                    let known = base.citations_in(old);
                    let sentences = content.sentences().into_iter();
                    Content::Paragraph(
                        sentences
                            .filter(|new| !known.iter().any(|old| new.cites(old)))
                            .cloned()
                            .collect(),
                    )
                }
            };
            if addition != Content::Paragraph(Vec::new()) {
                self.insert(position, addition);
                position += 1;
            }
        }
        for footnote in &mut self.footnotes {
            let same = edited
                .footnotes
                .iter()
                .find(|other| other.label == footnote.label);
            let was = base
                .citation(&footnote.label)
                .map(|citation| &citation.link);
            if let Some(same) =
                same.filter(|same| was.is_some_and(|was| *was != same.citation.link))
            {
                footnote.relink(same.citation.link.clone());
            }
        }
        for key in SHARED_PROPERTIES
            .into_iter()
            .filter(|key| base.front.list(key) != edited.front.list(key))
        {
            self.set_shared(key, |page| page.front.copy(key, &edited.front));
        }
        let declined = edited.marks.iter().filter(|(mark, words)| {
            base.marks.get(*mark) != Some(words)
                && words.iter().all(|word| PassageId::parse(word).is_some())
        });
        self.marks
            .extend(declined.map(|(mark, words)| (mark.clone(), words.clone())));
        self.likenesses.extend(edited.deleted_passages());
        self.withdrawn
            .extend(edited.withdrawn.difference(&base.withdrawn).cloned());
    }
}
