//! Merges that git made by line, redone by claim.

mod compiled;
mod own_text;

use std::rc::Rc;

use super::*;
use crate::Merge;
use crate::page::merging::lines::union;

const PLAIN: &str =
    "One is first.[1] Two is second.[2] Three is third.[3]\n\n## More\n\nFour is fourth.[4]";

/// Changes the text as a person would. `[1]` stands for that passage's marker.
fn by_hand(text: &str, changes: &[(&str, &str)]) -> String {
    let marked = |words: &str| {
        (1..100).fold(words.to_owned(), |words, number| {
            words.replace(
                &format!("[{number}]"),
                &Page::default().marker(&cite(number)),
            )
        })
    };
    let change = |text: String, (old, new): &(&str, &str)| edit(&text, &marked(old), &marked(new));
    changes.iter().fold(text.into(), change)
}

fn rewritten(text: &str, markdown: &str) -> String {
    let mut page = parse(text);
    page.replace(page.all(), reply(markdown).blocks);
    page.render()
}

fn merge_of(versions: [&str; 3], earlier: &[Vec<Rc<Merge>>; 3]) -> Option<Merge> {
    Merge::of(versions, &union(versions), earlier, "\n", &AsWritten)
}

fn redone(versions: [&str; 3], later: &[(&str, &str)]) -> Page {
    let mut page = parse(&by_hand(&(union(versions) + "\n"), later));
    if let Some(merge) = merge_of(versions, &Default::default()) {
        page.redo_merge(&merge);
    }
    parse(&page.render())
}

/// The body of the merge, which is the same whichever device made it.
fn merged(base: &str, ours: &str, theirs: &str) -> String {
    let [one, other] =
        [[base, ours, theirs], [base, theirs, ours]].map(|versions| shown(&redone(versions, &[])));
    assert_eq!(one, other);
    one
}

/// With the person's markers as numbers too.
fn shown(page: &Page) -> String {
    let text = page.block_texts().join("\n\n");
    page.footnotes.iter().fold(text, |text, footnote| {
        let number = number_of(&footnote.citation);
        text.replace(&format!("[^{}]", footnote.label), &format!("[{number}]"))
    })
}
