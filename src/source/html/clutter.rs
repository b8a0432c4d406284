//! Tells a page's article from its menus, banners and comments. When in doubt, text stays.

use crate::source::markup::Node;
use crate::source::sentences::has_word;

const UNSEEN: &str = "head title script style template svg iframe object button select textarea nav dialog canvas \
    audio video rt rp annotation annotation-xml";
/// Classes that hide an element, or mark a control or an ornament inside the text.
const UNSEEN_CLASSES: &str = "sr-only visually-hidden screen-reader-text mw-editsection mw-cite-backlink noprint \
    headerlink katex-html lineno linenos line-numbers-rows footnote-backref pagenum x-ebookmaker-pageno pg-boilerplate";
const ROLES: &str = "navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar";
/// Words in a class or an id.
const NAMES: &str = "nav navbar navbox navigation menu breadcrumb breadcrumbs sidebar footer masthead cookie cookies \
    consent gdpr newsletter subscribe signup share sharing social related recommended promo advert advertisement ad \
    ads sponsored comments disqus pagination pager toc popup modal skip catlinks printfooter hatnote sitesub \
    sistersitebox";

pub fn is_unseen(node: Node) -> bool {
    let style = node.attribute("style").unwrap_or_default().replace(' ', "").to_ascii_lowercase();
    // Encyclopedias hide a formula's markup and show a picture of it.
    let is_hidden =
        (style.contains("display:none") || style.contains("visibility:hidden")) && node.child("math").is_none();
    has_word(UNSEEN, node.name())
        || is_hidden
        || node.attribute("hidden").is_some_and(|value| value != "until-found")
        || node.attribute("aria-hidden") == Some("true")
        || node.attribute("class").is_some_and(|all| all.split_whitespace().any(|one| has_word(UNSEEN_CLASSES, one)))
}

/// The element that holds the article, and for each node of the page whether it is clutter.
pub fn find_article(page: Node) -> (Node, Vec<bool>) {
    let mut clutter = vec![false; page.span().end];
    mark(page, &mut clutter, &is_unseen);
    let seen = Weights::of(page, &clutter);
    // A wrapper of the whole article may well be called "has-sidebar".
    let is_minor = |node: Node| seen.prose(node) * 2 < seen.prose(page);
    mark(page, &mut clutter, &|node| match says_it_is_clutter(node) {
        true if is_minor(node) => true,
        // A long thread of comments can outweigh its article, but does not hold the page's main heading.
        true => is_named(node, "comments") && node.all("h1").next().is_none(),
        false => false,
    });

    let kept = Weights::of(page, &clutter);
    let holds_most = |node: &Node| kept.prose(*node) * 10 >= kept.prose(page) * 6 && !clutter[node.span().start];
    let article = page.descendants().filter(|node| says_it_is_article(*node)).filter(holds_most).last();
    mark(page, &mut clutter, &|node| {
        let is_menu = has_word("ul ol div section", node.name())
            && kept.links(node) >= 3
            && kept.prose(node) * 8 < kept.linked(node);
        is_menu || (article.is_none() && node.name() == "header" && node.all("h1").next().is_none() && is_minor(node))
    });
    (article.unwrap_or(page), clutter)
}

fn mark(parent: Node, clutter: &mut [bool], is_clutter: &dyn Fn(Node) -> bool) {
    for node in parent.children().filter(|node| node.as_text().is_none()) {
        if clutter[node.span().start] || is_clutter(node) {
            clutter[node.span()].fill(true);
        } else if !has_word("pre code", node.name()) {
            mark(node, clutter, is_clutter);
        } else {
            node.descendants().filter(|inner| is_unseen(*inner)).for_each(|inner| clutter[inner.span()].fill(true));
        }
    }
}

fn says_it_is_article(node: Node) -> bool {
    has_word("article main", node.name())
        || node.attribute("role") == Some("main")
        || node.attribute("itemprop") == Some("articleBody")
        || node.attribute("id").is_some_and(|id| has_word("content main main-content mw-content-text", id))
}

fn says_it_is_clutter(node: Node) -> bool {
    if is_named(node, "footnote footnotes sidenote callout admonition") {
        return false;
    }
    has_word("aside footer form", node.name())
        || node.attribute("role").is_some_and(|role| has_word(ROLES, role))
        || (has_word("div section ul ol table header p", node.name()) && is_named(node, NAMES))
        || (node.name() == "sup" && is_named(node, "reference"))
}

fn is_named(node: Node, names: &str) -> bool {
    // A section's id is made from its heading, such as "related-work".
    let starts_with_heading = || {
        let first = node.children().find(|child| child.as_text().is_none());
        node.name() == "section" && first.is_some_and(|first| has_word("h1 h2 h3 h4", first.name()))
    };
    let id = node.attribute("id").filter(|id| *id == "comments" || !starts_with_heading());
    let mut words = [node.attribute("class"), id].into_iter().flatten().flat_map(|all| all.split([' ', '-', '_']));
    words.any(|word| !word.is_empty() && has_word(names, &word.to_ascii_lowercase()))
}

/// Running totals in document order, so that any element's share is a subtraction.
struct Weights(Vec<[usize; 3]>);

impl Weights {
    fn of(page: Node, clutter: &[bool]) -> Self {
        let mut totals = vec![[0; 3]; 2];
        let (mut total, mut link_end) = ([0; 3], 0);
        for node in page.descendants() {
            let at = node.span().start;
            match node.as_text() {
                _ if clutter[at] => {}
                Some(text) => total[usize::from(at < link_end)] += text.chars().filter(|c| c.is_alphanumeric()).count(),
                None if node.name() == "a" && node.attribute("href").is_some() => {
                    link_end = node.span().end;
                    total[2] += 1;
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
    fn prose(&self, node: Node) -> usize {
        self.within(node, 0)
    }

    fn linked(&self, node: Node) -> usize {
        self.within(node, 1)
    }

    fn links(&self, node: Node) -> usize {
        self.within(node, 2)
    }
}
