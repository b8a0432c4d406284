//! What must hold of a wiki after any operation, checked on the files with Obsidian's view of them.

use catena_notes::folding::fold;
use catena_notes::markdown;

use catena_store::sources::Sources;
use catena_store::wiki::Wiki;

use super::{Fixture, block_on};

/// Every quote is in its source or reported stale, every sentence of ours is cited, no link of ours is dead, nothing
/// is active, and every page is in the index. `may_be_dead` excuses a link whose target a person removed.
pub fn assert_promises(fixture: &Fixture, may_be_dead: &dyn Fn(&str) -> bool) {
    let status = fixture.status();
    let wiki = block_on(Wiki::open(&fixture.session, &fixture.host)).unwrap();
    let sources = Sources::new(&fixture.session, &fixture.host);
    for (path, text) in fixture
        .host
        .files()
        .iter()
        .filter(|(path, _)| wiki.holds(path) && path.ends_with(".md"))
    {
        let parsed = markdown::parse(text);
        let body = text[markdown::properties::split(text).1..]
            .replace("\\`", "")
            .replace("\\[", "");
        // Nothing in a span of code is active, once the guard before it keeps plugins away.
        let mut spans = body.split("`\u{2060}");
        let before = spans.next().unwrap_or_default().to_owned();
        let body = spans.fold(before, |text, rest| {
            text + rest.split_once('`').map_or(rest, |(_, after)| after)
        });
        let active = ["<%", "<img", "![", "://", "```", "`$=", "%%", "\npublish:"];
        assert!(
            !active
                .iter()
                .any(|active| body.replace("\\://", "").contains(active)),
            "{path} is active:\n{text}"
        );
        assert!(
            !text.contains("<%") && parsed.tags.is_empty() && parsed.problems.is_empty(),
            "{path}:\n{text}"
        );
        for link in &parsed.links {
            let is_alive = wiki.vault().resolve(&link.target, path).is_some();
            assert!(
                !link.embed && (is_alive || may_be_dead(&link.target)),
                "{path} links to {}:\n{text}",
                link.target
            );
        }

        let Some(page) = wiki.page(path).filter(|_| wiki.can_cite(path)) else {
            continue;
        };
        assert_eq!(page.read_only, None, "{path}:\n{text}");
        for at in catena_page::placed(&page.blocks)
            .iter()
            .filter(|at| !at.claim.is_persons())
        {
            assert!(
                at.claim.is_cited() || at.asserts_nothing(),
                "{path} has an uncited sentence:\n{}",
                at.claim.text
            );
        }
        let is_stale = status["stale"]
            .as_array()
            .unwrap()
            .iter()
            .any(|stale| stale["path"] == **path);
        for citation in page.citations().filter(|_| !is_stale) {
            let is_renamed = status["sources"]
                .as_array()
                .unwrap()
                .iter()
                .any(|source| source["status"] == "renamed");
            let Ok(source) = block_on(sources.get(&citation.source)) else {
                assert!(
                    is_renamed,
                    "{path} cites {}, which is missing, and is not stale",
                    citation.source
                );
                continue;
            };
            let words: String = source
                .passages
                .iter()
                .map(|passage| fold(&passage.text))
                .collect();
            assert!(
                is_renamed || words.contains(&fold(&citation.quote)),
                "{path} misquotes {}: {}",
                citation.source,
                citation.quote
            );
        }
    }
    let vault = wiki.vault();
    for path in wiki.catalog.pages.keys().chain(wiki.catalog.records.keys()) {
        let is_index =
            |from: &&str| catena_store::wiki::index::is_index(&vault.text(from).unwrap());
        assert!(
            vault.backlinks(path).iter().any(is_index),
            "{path} is in no index"
        );
    }
}
