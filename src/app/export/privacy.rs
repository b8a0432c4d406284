//! Keeps what is marked `publish: false` out of every export. The exporters never see it: they are given a copy of the
//! vault without those notes, and without each claim and quote that rests on such a source.

use std::collections::{BTreeMap, BTreeSet};

use catena_compile::evidence::headings;
use catena_compile::evidence::quote::Quote;
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::{self, escape::plain};
use catena_notes::vault::{self, FileStat, Vault};
use catena_page::names::holds_name;
use catena_page::{Block, Citation, Claim, Page, canvas, retain};
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::title_of;

use super::other_markdown;

/// The part of a vault that may be exported.
pub struct Public {
    pub session: Session,
    /// How many notes were left out, and how many lost claims.
    pub withheld: usize,
    pub shortened: usize,
}

/// `None` if nothing is marked private.
pub async fn public_part(wiki: &Wiki<'_>, host: &dyn Host) -> Option<Public> {
    let mut private = marked_private(wiki, host).await;
    if private.is_empty() {
        return None;
    }
    let mut changed: BTreeMap<String, String> = BTreeMap::new();
    for path in citing_notes(wiki, &private) {
        let old = wiki.page(&path).unwrap_or_default();
        let page = without_sources(wiki, &path, &old, &private);
        let is_empty = page.as_ref().is_some_and(|page| {
            page.own_claims().next().is_none() && !page.blocks.iter().any(Block::has_persons_text)
        });
        let text = page.map(|page| page.render_bare());
        let left = text
            .clone()
            .or_else(|| wiki.text(&path))
            .unwrap_or_default();
        if (is_empty && !wiki.catalog.records.contains_key(&path))
            || cites_any(wiki, &path, &left, &private)
        {
            private.insert(path);
        } else if let Some(text) = text {
            changed.insert(path, text);
        }
    }
    let withheld = private.len();
    // An answer's canvas names its sections and its sources.
    let canvases = private
        .iter()
        .chain(changed.keys())
        .filter_map(|path| canvas::path_of(&wiki.page(path)?, path, &wiki.vault()));
    private.extend(canvases.collect::<Vec<_>>());

    let mut public = copy_without(&wiki.vault(), &private);
    let shortened = changed.len();
    for (path, text) in changed {
        public.put(&path, text);
    }
    let session = Session {
        settings: wiki.session.settings.clone(),
        vault: public.into(),
        ..Session::default()
    };
    unlist(wiki, &session, &private);
    Some(Public {
        session,
        withheld,
        shortened,
    })
}

/// The notes that say `publish: false`. A source and its page go together, so either may say it for both.
async fn marked_private(wiki: &Wiki<'_>, host: &dyn Host) -> BTreeSet<String> {
    let mut private = BTreeSet::new();
    let paths = Vec::from_iter(wiki.vault().paths().map(String::from));
    for path in paths {
        let text = match wiki.text(&path) {
            None => other_markdown(host, &path).await,
            text => text,
        };
        let value = text.and_then(|text| FrontMatter::parse(&text).0.text("publish"));
        if value
            .is_some_and(|value| ["false", "no", "off"].contains(&value.to_lowercase().as_str()))
        {
            private.insert(path);
        }
    }
    // A source that has moved since the last compile is still on record under its old path.
    let missing = wiki.catalog.missing(&wiki.vault());
    let sources = Sources::new(wiki.session, host);
    for path in private.clone().iter().filter(|_| !missing.is_empty()) {
        let ids = sources
            .get(path)
            .await
            .map(|source| source.ids())
            .unwrap_or_default();
        for record in &missing {
            if vault::file_name(&record.source) == vault::file_name(path)
                || record.read.intersection(&ids).count() * 2 > record.read.len()
            {
                private.insert(record.source.clone());
            }
        }
    }
    for record in wiki.catalog.records.values() {
        if private.contains(&record.page) || private.contains(&record.source) {
            private.extend([record.page.clone(), record.source.clone()]);
        }
    }
    private
}

/// The public notes that link to a name of a private one.
fn citing_notes(wiki: &Wiki, private: &BTreeSet<String>) -> BTreeSet<String> {
    let vault = wiki.vault();
    let renamed = private
        .iter()
        .filter_map(|path| wiki.catalog.records.get(path)?.file.link.as_ref());
    private
        .iter()
        .chain(renamed)
        .flat_map(|name| vault.linking_to_name(name))
        .filter(|path| vault::is_markdown(path) && !private.contains(*path))
        .map(String::from)
        .collect()
}

/// Whether a footnote leads to a private note. What rests on one that could not be taken out is not known.
fn cites_any(wiki: &Wiki, path: &str, text: &str, private: &BTreeSet<String>) -> bool {
    let is_in_footnote = |link: &&markdown::Link| {
        let line = text[..link.range.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        link.citation || (line.starts_with("[^") && line.contains("]:"))
    };
    markdown::parse(text)
        .links
        .iter()
        .filter(is_in_footnote)
        .any(|link| private.contains(&wiki.source_of(&link.target, path)))
}

/// A page without what rests on these sources, the person's sentences included. `None` if it quotes none of them.
fn without_sources(
    wiki: &Wiki,
    path: &str,
    old: &Page,
    private: &BTreeSet<String>,
) -> Option<Page> {
    let is_private = |citation: &Citation| private.contains(&citation.source);
    if !old
        .footnotes
        .iter()
        .any(|footnote| is_private(&footnote.citation))
    {
        return None;
    }
    let mut page = old.clone();
    let corrected = |block: &Block| {
        old.corrected(block, &is_private)
            .unwrap_or_else(|| vec![block.clone()])
    };
    page.blocks = old.blocks.iter().flat_map(corrected).collect();
    page.strip(&|claim| claim.citations.iter().any(is_private));
    page.strip_properties(&is_private);
    page.footnotes
        .retain(|footnote| !is_private(&footnote.citation));

    // What a private source superseded or won against is still not true, and an open question may come from one.
    let struck: Vec<&Claim> = old
        .claims()
        .into_iter()
        .filter(|claim| claim.superseded)
        .collect();
    let is_revived =
        |claim: &Claim| !claim.superseded && struck.iter().any(|old| old.text == claim.text);
    let is_question = |claim: &Claim| !claim.is_cited() && claim.plain().ends_with(['?', '？']);
    let titles: Vec<Claim> = page
        .disputes()
        .iter()
        .map(|dispute| dispute.title.clone())
        .collect();
    retain(&mut page.blocks, &mut |claim| {
        !is_revived(claim) && (!is_question(claim) || titles.contains(claim))
    });
    for dispute in page.blocks.iter_mut().filter_map(Block::as_dispute_mut) {
        dispute.name_sides(&|citation| Quote::from_page(wiki, citation).origin());
    }
    headings::follow(wiki, path, &mut page, old, "", "");
    page.set_description("");
    page.describe();
    Some(page)
}

fn copy_without(vault: &Vault, private: &BTreeSet<String>) -> Vault {
    let mut copy = Vault::default();
    for path in vault.paths().filter(|path| !private.contains(*path)) {
        let (modified, size) = vault.stat(path).unwrap_or_default();
        let text = vault.exact_text(path).map(|text| Ok(text.into()));
        copy.store(
            &FileStat {
                path: path.into(),
                modified,
                size,
            },
            text,
            false,
        );
    }
    copy
}

/// Takes the names of private notes out of the sources' lists of pages, and out of the log.
fn unlist(wiki: &Wiki, session: &Session, private: &BTreeSet<String>) {
    let public = Wiki::under(session, wiki.schema.clone());
    for (path, old) in &public.catalog.records {
        let mut record = (**old).clone();
        record.sent.retain(|page, _| !private.contains(page));
        if let Some(mut page) = public.page(path).filter(|_| record != **old) {
            record.write(Some(old), &mut page, &public.vault());
            session.vault.borrow_mut().put(path, page.render());
        }
    }
    let titles = private
        .iter()
        .filter_map(|path| Some(wiki.catalog.records.get(path)?.title.as_str()));
    let names: Vec<&str> = private
        .iter()
        .map(|path| title_of(path, &wiki.schema))
        .chain(titles)
        .collect();
    if let Some(log) = wiki.text(&wiki.schema.layout.log) {
        let is_public = |entry: &&str| !names.iter().any(|name| holds_name(&plain(entry), name));
        let log = log
            .split("\n## ")
            .filter(is_public)
            .collect::<Vec<_>>()
            .join("\n## ");
        session.vault.borrow_mut().put(&wiki.schema.layout.log, log);
    }
}
