//! Headings with nothing of the article under them. Most stay behind when teasers or comments are left out.

use catena_notes::sentences::has_word;

use crate::markup::Node;
use crate::parts::is_statement;

enum Sight<'a> {
    Heading(Node<'a>, usize),
    Kept,
    LeftOut,
}

/// Leaves them out, unless one says something and had nothing under it on the page either.
pub fn remove_bare(page: Node, left_out: &mut [bool]) {
    let mut sights = Vec::new();
    gather(page, left_out, &mut sights);
    // The level of the heading that follows, which is 0 at the end and none before text.
    let (mut below, mut had_text) = (Some(0), false);
    for sight in sights.into_iter().rev() {
        match sight {
            Sight::Kept => below = None,
            Sight::LeftOut => had_text = true,
            Sight::Heading(heading, level) => {
                let is_bare = below.is_some_and(|below| below <= level);
                let stands_alone = !had_text
                    && level > 1
                    && heading.all("a").all(is_local)
                    && heading.text().is_some_and(|text| is_statement(&text));
                if is_bare && !stands_alone {
                    left_out[heading.span()].fill(true);
                } else {
                    (below, had_text) = (Some(level), false);
                }
            }
        }
    }
}

fn is_local(link: Node) -> bool {
    link.attribute("href").is_none_or(|to| to.starts_with('#'))
}

fn gather<'a>(parent: Node<'a>, left_out: &[bool], sights: &mut Vec<Sight<'a>>) {
    for node in parent.children() {
        let is_content = node.as_text().is_some_and(|text| !text.trim().is_empty());
        if left_out[node.span().start] {
            sights.extend(node.text().map(|_| Sight::LeftOut));
        } else if has_word("h1 h2 h3 h4 h5 h6", node.name()) {
            let level = node.name().as_bytes()[1] - b'0';
            sights.push(Sight::Heading(node, level.into()));
        } else if is_content || has_word("img input select", node.name()) {
            sights.push(Sight::Kept);
        } else {
            gather(node, left_out, sights);
        }
    }
}
