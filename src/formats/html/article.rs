//! Settles which parts of a page are its article. The extractor finds the prose. What it drops from among that prose,
//! such as code, tables, lists and notes, is put back, and no sentence loses a word to it.

use catena_notes::sentences::{has_word, is_stop};
use catena_notes::wording::count;

use super::clutter::{self, Weights};
use super::{extractor, fields, headings, math, tables, visibility};
use crate::markup::{BLOCKS, Node};

/// So much prose beside an article is worth a note.
const SENTENCE_LETTERS: usize = 20;

/// Where a page's article is.
pub struct Found {
    /// For each node of the page.
    pub left_out: Vec<bool>,
    pub byline: Option<String>,
    pub note: Option<String>,
}

pub fn find(page: Node) -> Found {
    let mut left_out = visibility::unseen(page);
    let seen = Weights::of(page, &left_out).prose(page);
    let stated = clutter::remove(page, &mut left_out);
    let mut byline = None;
    if let Some(choice) = extractor::choose(page, &left_out) {
        let mut totals = vec![0];
        for is_chosen in &choice.chosen {
            totals.push(totals[totals.len() - 1] + usize::from(*is_chosen));
        }
        let weights = Weights::of(page, &left_out);
        let others: Vec<bool> = choice.chosen.iter().map(|is_chosen| !is_chosen).collect();
        let chosen_prose = Weights::of(page, &others).prose(page);
        // A page in many sections, none of which it calls its article, may leave the extractor with only one.
        let is_scattered = stated.is_none() && chosen_prose * 5 < weights.prose(page) * 2;
        let stated = if is_scattered { Some(page) } else { stated };
        let mut chooser = Chooser {
            totals,
            weights,
            stated,
            left_out: &mut left_out,
        };
        if chooser.chosen(page) > 0 {
            chooser.children(page, false);
        }
        byline = choice.byline;
    }
    let beside = seen - Weights::of(page, &left_out).prose(page);
    headings::remove_bare(page, &mut left_out);
    let mut notes = Vec::new();
    if beside >= SENTENCE_LETTERS {
        let share = (beside * 100).div_ceil(seen);
        notes.push(format!(
            "{share}% of the page's text, which stands outside its article, as comments and notices do"
        ));
    }
    let embedded = embedded(page, &left_out);
    if embedded > 0 {
        let parts = count(embedded, "embedded part");
        notes.push(format!("{parts}, such as a video, a frame or a chart"));
    }
    let note = (!notes.is_empty()).then(|| format!("Not read: {}.", notes.join("; and ")));
    Found {
        left_out,
        byline,
        note,
    }
}

/// How many players, frames and labelled drawings stand amid the article's text.
fn embedded(page: Node, left_out: &[bool]) -> usize {
    let is_kept = |node: &Node| !left_out[node.span().start];
    let mut texts = page
        .descendants()
        .filter(|node| is_kept(node) && node.as_text().is_some_and(|text| !text.trim().is_empty()))
        .map(|node| node.span().start);
    let amid = texts.next().unwrap_or(0)..texts.last().unwrap_or(0);
    let is_embedded = |node: &Node| {
        let is_hidden = node.style("display").as_deref() == Some("none")
            || matches!(node.attribute("height"), Some("0" | "1"));
        let is_chart = node.name() == "svg" && node.all("text").next().is_some();
        (has_word("iframe video audio object canvas", node.name()) || is_chart) && !is_hidden
    };
    page.descendants()
        .filter(|parent| is_kept(parent) && !math::is_formula(*parent))
        .flat_map(Node::children)
        .filter(|node| amid.contains(&node.span().start) && is_embedded(node))
        .count()
}

struct Chooser<'a> {
    /// How many nodes the extractor chose before each position.
    totals: Vec<usize>,
    weights: Weights,
    /// The element that the page itself calls its article.
    stated: Option<Node<'a>>,
    left_out: &'a mut [bool],
}

impl Chooser<'_> {
    fn chosen(&self, node: Node) -> usize {
        self.totals[node.span().end] - self.totals[node.span().start]
    }

    /// `parent` holds something that was chosen.
    fn children(&mut self, parent: Node, in_article: bool) {
        let children: Vec<Node> = parent.children().collect();
        let in_article = in_article
            || self
                .stated
                .is_some_and(|stated| stated.span() == parent.span() && !stated.name().is_empty())
            || children
                .iter()
                .filter(|child| self.chosen(**child) > 0)
                .count()
                > 1;
        for run in children.chunk_by(|one, next| !is_block(*one) && !is_block(*next)) {
            let is_chosen = run.iter().any(|node| self.chosen(*node) > 0);
            match run {
                [node] if is_chosen && is_block(*node) && !is_whole(*node) => {
                    self.children(*node, in_article)
                }
                _ if is_chosen => {}
                _ => run.iter().for_each(|node| self.judge(*node, in_article)),
            }
        }
    }

    /// Leaves out what the extractor dropped, unless it belongs to the article after all.
    fn judge(&mut self, node: Node, in_article: bool) {
        if self.left_out[node.span().start] || self.belongs(node, in_article) {
            return;
        }
        if is_block(node) && node.children().any(is_block) {
            node.children()
                .for_each(|child| self.judge(child, in_article));
        } else {
            self.left_out[node.span()].fill(true);
        }
    }

    fn belongs(&self, node: Node, in_article: bool) -> bool {
        let is_amid = self.totals[node.span().start] > 0
            && self.totals[node.span().end] < self.totals[self.totals.len() - 1];
        let is_stated = self
            .stated
            .is_some_and(|stated| stated.span().contains(&node.span().start));
        let is_prose = self.weights.prose(node) > 2 * self.weights.linked(node);
        let is_text = has_word("p ul ol dl blockquote figcaption", node.name());
        // After the text, an "author" is the article's own, and a user starts a reply.
        let names_author = || {
            (is_amid && clutter::is_byline(node, &self.weights, "author"))
                || ((is_amid || is_stated)
                    && clutter::is_byline(node, &self.weights, "username hnuser commenter"))
        };
        let ends_sentence = || {
            let text = node.text().unwrap_or_default();
            text.trim_end_matches(['"', '”', '’', ')'])
                .ends_with(|c| is_stop(c) || c == ':')
        };
        if clutter::is_note(node) || names_author() {
            true
        } else if fields::is_answered_form(node) {
            is_stated || is_amid
        } else if is_whole(node) || has_word("h1 h2 h3 h4 h5 h6 input", node.name()) {
            in_article || is_stated
        } else if node.name() == "figure" || node.name() == "img" {
            in_article && is_stated && (is_amid || node.name() == "figure")
        } else if is_text {
            is_stated && is_prose && (is_amid || ends_sentence())
        } else {
            is_stated && is_prose && is_amid && !node.children().any(is_block) && ends_sentence()
        }
    }
}

fn is_block(node: Node) -> bool {
    let is_named_block = |node: Node| has_word(BLOCKS, node.name());
    is_named_block(node) || (!math::is_formula(node) && node.descendants().any(is_named_block))
}

/// Whether a block means something only with all of its parts.
fn is_whole(node: Node) -> bool {
    node.name() == "pre"
        || math::is_formula(node)
        || (node.name() == "table" && tables::is_data(node) && node.all("tr").nth(1).is_some())
}
