//! Keeps what is marked `publish: false` out of every export. The exporters never see it: they are given a copy of the
//! vault without those notes, and without each claim and quote that rests on such a source.

use std::collections::BTreeSet;

use catena_compile::evidence::headings;
use catena_compile::evidence::quote::Quote;
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown::escape::plain;
use catena_notes::vault::{self, FileStat, Vault};
use catena_page::names::holds_name;
use catena_page::{Block, Citation, Claim, Page, retain};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::title_of;

/// The part of a vault that may be exported.
pub struct Public {
    pub session: Session,
    /// How many notes were left out, and how many lost claims.
    pub withheld: usize,
    pub shortened: usize,
}

/// `None` if nothing is marked private.
pub fn public_part(wiki: &Wiki) -> Option<Public> {
    let mut private = marked_private(wiki);
    if private.is_empty() {
        return None;
    }
    let mut changed: Vec<(String, Page)> = Vec::new();
    for path in citing_notes(wiki, &private) {
        let Some(page) = wiki
            .page(&path)
            .and_then(|page| without_sources(wiki, &path, &page, &private))
        else {
            continue;
        };
        let is_empty =
            page.own_claims().next().is_none() && !page.blocks.iter().any(Block::has_persons_text);
        if is_empty && !wiki.catalog.records.contains_key(&path) {
            private.insert(path);
        } else {
            changed.push((path, page));
        }
    }

    let mut public = copy_without(&wiki.vault(), &private);
    for (path, page) in &changed {
        public.put(path, page.render_bare());
    }
    let session = Session {
        settings: wiki.session.settings.clone(),
        vault: public.into(),
        ..Session::default()
    };
    unlist(wiki, &session, &private);
    Some(Public {
        session,
        withheld: private.len(),
        shortened: changed.len(),
    })
}

/// The notes that say `publish: false`. A source and its page go together, so either may say it for both.
fn marked_private(wiki: &Wiki) -> BTreeSet<String> {
    let vault = wiki.vault();
    let is_marked = |path: &&str| {
        let value = vault
            .text(path)
            .and_then(|text| FrontMatter::parse(&text).0.text("publish"));
        value.is_some_and(|value| ["false", "no", "off"].contains(&value.to_lowercase().as_str()))
    };
    let mut private: BTreeSet<String> = vault.paths().filter(is_marked).map(String::from).collect();
    for record in wiki.catalog.records.values() {
        if private.contains(&record.page) || private.contains(&record.source) {
            private.extend([record.page.clone(), record.source.clone()]);
        }
    }
    private
}

/// The public notes that may hold a citation.
fn citing_notes(wiki: &Wiki, private: &BTreeSet<String>) -> Vec<String> {
    let vault = wiki.vault();
    let may_cite = |path: &&str| {
        vault::is_markdown(path)
            && !private.contains(*path)
            && vault.text(path).is_some_and(|text| text.contains("[^"))
    };
    vault.paths().filter(may_cite).map(String::from).collect()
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
    headings::follow(wiki, path, &mut page, old, "");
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
