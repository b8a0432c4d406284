//! Properties that link one page to others.

use catena_notes::markdown::pieces::leading_link;
use catena_page::Page;

use super::Wiki;

/// The property in which a child page names the page that it came from.
pub const PARENT: &str = "parent";

/// The files that a property of the page at `path` links to.
pub fn linked_pages(wiki: &Wiki, page: &Page, key: &str, path: &str) -> Vec<String> {
    let resolve = |value: &String| {
        Some(
            wiki.vault()
                .resolve(&leading_link(value)?.0.target, path)?
                .into(),
        )
    };
    page.front.exact(key).iter().filter_map(resolve).collect()
}
