//! Tells a page's article from its menus, banners and comments. When in doubt, text stays.

use catena_notes::sentences::has_word;

use super::fields::is_answered_form;
use crate::markup::Node;

/// No article is shorter.
const MIN_LETTERS: usize = 100;
const ROLES: &str =
    "navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar";
/// Words in a class or an id that only ever name a page's furniture.
const FURNITURE: &str = "nav navbar navbox breadcrumb breadcrumbs sidebar footer masthead signup disqus pagination \
    pager toc popup catlinks printfooter hatnote sitesub sistersitebox nocontent";
/// These name subjects too: "market-share", "social-security".
const AMBIGUOUS: &str = "navigation menu cookie cookies consent gdpr newsletter subscribe share sharing social \
    related recommended promo advert advertisement ad ads sponsored comments comment feedback bio modal skip";
const LAYOUT: &str = "site page main top bottom left right primary secondary global mobile header post posts article \
    articles stories content box bar banner notice wrap wrapper container area block section widget panel list link \
    links button buttons icons media form slot unit div gpt js to";

/// Marks what the page's own names call furniture, and returns the element that it calls its article.
pub fn remove<'a>(page: Node<'a>, left_out: &mut [bool]) -> Option<Node<'a>> {
    let unseen = left_out.to_vec();
    let seen = Weights::of(page, left_out);
    // A wrapper of the whole article may well be called "has-sidebar".
    let is_minor = |node: Node| seen.prose(node) * 2 < seen.prose(page);
    // A site may open its article in a "modal" over a longer list of teasers.
    let mut headed = page.all("article").filter(|article| {
        article.all("h1").next().is_some() && seen.prose(*article) >= 10 * MIN_LETTERS
    });
    let only = headed.next().filter(|_| headed.next().is_none());
    let holds_article = |node: Node| {
        only.is_some_and(|only| node.span().contains(&only.span().start))
            && is_named(node, "modal popup")
    };
    mark(page, left_out, &|node| match says_it_is_clutter(node) {
        true if holds_article(node) => false,
        true if is_minor(node) => true,
        // Comments and teasers can outweigh their article, but do not hold the page's main heading.
        true => is_named(node, "comments related recommended") && node.all("h1").next().is_none(),
        false => false,
    });
    let mut kept = Weights::of(page, left_out);
    // If next to nothing is left, the names meant something else.
    if kept.prose(page) < MIN_LETTERS && kept.prose(page) * 8 < seen.prose(page) {
        left_out.copy_from_slice(&unseen);
        kept = seen;
    }

    let holds_most = |node: &Node| {
        kept.prose(*node) * 10 >= kept.prose(page) * 6 && !left_out[node.span().start]
    };
    let article = page
        .descendants()
        .filter(|node| says_it_is_article(*node))
        .filter(holds_most)
        .last()
        .or(only.filter(|only| !left_out[only.span().start]));
    let is_beside = |node: Node| {
        let is_apart = |article: Node| {
            node.span().end <= article.span().start || node.span().start >= article.span().end
        };
        article.is_some_and(|article| article.name() == "article" && is_apart(article))
            && !node.descendants().chain([node]).any(is_note)
    };
    mark(page, left_out, &|node| {
        is_menu(node, &kept) || is_beside(node)
    });
    article
}

/// Whether an element is a table of contents, or links to other pages with hardly a word between them.
fn is_menu(node: Node, weights: &Weights) -> bool {
    if !has_word("ul ol div section", node.name())
        || weights.prose(node) * 8 >= weights.linked(node)
    {
        return false;
    }
    let links: Vec<&str> = node
        .all("a")
        .filter_map(|link| link.attribute("href"))
        .collect();
    let is_local = links.iter().all(|link| link.starts_with('#'));
    // A list of long titles is a bibliography or a list of changes, unless they are the headings of teasers.
    let is_brief = weights.linked(node) < 25 * links.len();
    links.len() >= 3
        && (is_local
            || is_brief
            || node
                .descendants()
                .any(|inner| has_word("h2 h3 h4", inner.name())))
}

fn mark(parent: Node, left_out: &mut [bool], is_clutter: &dyn Fn(Node) -> bool) {
    for node in parent.children().filter(|node| node.as_text().is_none()) {
        if left_out[node.span().start] || is_clutter(node) {
            left_out[node.span()].fill(true);
        } else if !has_word("pre code", node.name()) && !is_note(node) {
            mark(node, left_out, is_clutter);
        }
    }
}

/// Whether an element is a footnote, a side note or a callout.
pub fn is_note(node: Node) -> bool {
    // A hidden one that is still here is a note that a click reveals.
    let is_remark = || {
        is_named(node, "note tip warning caution important")
            || node
                .child("ol")
                .is_some_and(|list| list.attribute("start").is_some())
            || node.style("display").as_deref() == Some("none")
    };
    (node.name() == "aside" && is_remark())
        || is_named(
            node,
            "footnote footnotes endnotes sidenote callout admonition",
        )
        || node
            .attribute("role")
            .is_some_and(|role| has_word("doc-footnote doc-endnotes", role))
}

/// Whether an element is the line over a post that says who wrote it. Without it, a thread would have one voice.
pub fn is_byline(node: Node, weights: &Weights, classes: &str) -> bool {
    weights.prose(node) + weights.linked(node) < MIN_LETTERS
        && node.descendants().any(|inner| is_named(inner, classes))
}

fn says_it_is_article(node: Node) -> bool {
    has_word("article main", node.name())
        || node.attribute("role") == Some("main")
        || node.attribute("itemprop") == Some("articleBody")
        || node
            .attribute("id")
            .is_some_and(|id| has_word("content main main-content mw-content-text", id))
}

fn says_it_is_clutter(node: Node) -> bool {
    if is_note(node) || is_answered_form(node) {
        return false;
    }
    has_word("aside footer form", node.name())
        || node.attribute("aria-hidden") == Some("true")
        || node
            .attribute("role")
            .is_some_and(|role| has_word(ROLES, role))
        || (has_word("div section ul ol table header p", node.name())
            && (has_clutter_class(node) || has_clutter_id(node)))
        || node.has_class("about-author author-box author-info")
        || (node.name() == "sup" && is_named(node, "reference"))
}

fn words(node: Node, attribute: &str) -> Vec<String> {
    let words = node
        .attribute(attribute)
        .unwrap_or_default()
        .split([' ', '-', '_']);
    words
        .filter(|word| word.contains(char::is_alphabetic))
        .map(str::to_ascii_lowercase)
        .collect()
}

fn has_any(words: &[String], names: &str) -> bool {
    words.iter().any(|word| has_word(names, word))
}

fn is_named(node: Node, names: &str) -> bool {
    has_any(&words(node, "class"), names) || has_any(&words(node, "id"), names)
}

fn has_clutter_class(node: Node) -> bool {
    let class = words(node, "class");
    // A table's or a paragraph's class may name what it says: "share-price".
    let is_subject = || {
        has_word("table p", node.name())
            && !class.iter().all(|word| is_layout(word))
            && node.all("a").next().is_none()
    };
    has_any(&class, FURNITURE) || (has_any(&class, AMBIGUOUS) && !is_subject())
}

fn is_layout(word: &str) -> bool {
    has_word(AMBIGUOUS, word) || has_word(LAYOUT, word)
}

/// An id is as often made from a heading or a caption, so it counts only if it can mean nothing else.
fn has_clutter_id(node: Node) -> bool {
    let id = words(node, "id");
    if !(has_any(&id, FURNITURE)
        || (has_any(&id, AMBIGUOUS) && id.iter().all(|word| is_layout(word))))
    {
        return false;
    }
    let first = node
        .children()
        .find(|child| child.as_text().is_none() && child.span().len() > 1);
    let Some(heading) = first.filter(|first| has_word("h1 h2 h3 h4 h5 h6", first.name())) else {
        return true;
    };
    // Manuals mark their sections, of which one may well be about comments.
    let is_in_manual = has_any(&words(node, "class"), "section")
        || heading.all("a").any(|link| {
            link.attribute("href").and_then(|to| to.strip_prefix('#')) == node.attribute("id")
        });
    !(is_in_manual || (node.name() == "section" && id != ["comments"]))
}

/// Running totals in document order, so that any element's share is a subtraction.
pub struct Weights(Vec<[usize; 2]>);

impl Weights {
    pub fn of(page: Node, clutter: &[bool]) -> Self {
        let mut totals = vec![[0; 2]; 2];
        let (mut total, mut link_end) = ([0; 2], 0);
        for node in page.descendants() {
            let at = node.span().start;
            match node.as_text() {
                _ if clutter[at] => {}
                Some(text) => {
                    total[usize::from(at < link_end)] +=
                        text.chars().filter(|c| c.is_alphanumeric()).count()
                }
                None if node.name() == "a" && node.attribute("href").is_some() => {
                    link_end = node.span().end;
                }
                None => {}
            }
            totals.push(total);
        }
        Self(totals)
    }

    fn within(&self, node: Node, kind: usize) -> usize {
        self.0[node.span().end][kind] - self.0[node.span().start][kind]
    }

    /// Letters outside links.
    pub fn prose(&self, node: Node) -> usize {
        self.within(node, 0)
    }

    pub fn linked(&self, node: Node) -> usize {
        self.within(node, 1)
    }
}
