//! Tells a page's article from its menus, banners and comments. When in doubt, text stays.

use catena_notes::sentences::has_word;

use crate::markup::Node;

const UNSEEN: &str = "head title script style template svg iframe object button select textarea nav dialog canvas \
    audio video rt rp annotation annotation-xml del s strike";
/// Classes that hide an element, or mark a control or an ornament inside the text.
const UNSEEN_CLASSES: &str = "sr-only visually-hidden screen-reader-text mw-editsection mw-cite-backlink noprint \
    headerlink katex-html lineno linenos line-numbers-rows footnote-backref pagenum x-ebookmaker-pageno pg-boilerplate";
const ROLES: &str =
    "navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar";
/// Words in a class or an id that only ever name a page's furniture.
const FURNITURE: &str = "nav navbar navbox breadcrumb breadcrumbs sidebar footer masthead signup disqus pagination \
    pager toc popup catlinks printfooter hatnote sitesub sistersitebox";
/// These name subjects too: "market-share", "social-security".
const AMBIGUOUS: &str = "navigation menu cookie cookies consent gdpr newsletter subscribe share sharing social \
    related recommended promo advert advertisement ad ads sponsored comments modal skip";
const LAYOUT: &str = "site page main top bottom left right primary secondary global mobile header post posts article \
    articles stories content box bar banner notice wrap wrapper container area block section widget panel list link \
    links button buttons icons media form slot unit div gpt js to";

pub fn is_unseen(node: Node) -> bool {
    let style = node
        .attribute("style")
        .unwrap_or_default()
        .replace(' ', "")
        .to_ascii_lowercase();
    // Encyclopedias hide a formula's markup and show a picture of it.
    let is_hidden = (style.contains("display:none") || style.contains("visibility:hidden"))
        && node.child("math").is_none();
    // Encyclopedias draw a fraction, and spell out its signs for screen readers only.
    let is_sign = || node.span().len() == 2 && matches!(node.raw_text().as_str(), "+" | "/");
    let has_unseen_class = |all: &str| {
        all.split_whitespace()
            .any(|one| has_word(UNSEEN_CLASSES, one))
    };
    has_word(UNSEEN, node.name())
        || is_hidden
        || style.contains("line-through")
        || node
            .attribute("hidden")
            .is_some_and(|value| value != "until-found")
        || node.attribute("aria-hidden") == Some("true")
        || (node.attribute("class").is_some_and(has_unseen_class) && !is_sign())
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
    let holds_most =
        |node: &Node| kept.prose(*node) * 10 >= kept.prose(page) * 6 && !clutter[node.span().start];
    let article = page
        .descendants()
        .filter(|node| says_it_is_article(*node))
        .filter(holds_most)
        .last();
    mark(page, &mut clutter, &|node| {
        let is_menu = has_word("ul ol div section", node.name())
            && kept.links(node) >= 3
            && kept.prose(node) * 8 < kept.linked(node);
        is_menu
            || (article.is_none()
                && node.name() == "header"
                && node.all("h1").next().is_none()
                && is_minor(node))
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
            node.descendants()
                .filter(|inner| is_unseen(*inner))
                .for_each(|inner| clutter[inner.span()].fill(true));
        }
    }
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
    let is_remark = node.name() == "aside" && is_named(node, "note tip warning caution important");
    if is_remark || is_named(node, "footnote footnotes sidenote callout admonition") {
        return false;
    }
    has_word("aside footer form", node.name())
        || node
            .attribute("role")
            .is_some_and(|role| has_word(ROLES, role))
        || (has_word("div section ul ol table header p", node.name())
            && (has_clutter_class(node) || has_clutter_id(node)))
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
struct Weights(Vec<[usize; 3]>);

impl Weights {
    fn of(page: Node, clutter: &[bool]) -> Self {
        let mut totals = vec![[0; 3]; 2];
        let (mut total, mut link_end) = ([0; 3], 0);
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
