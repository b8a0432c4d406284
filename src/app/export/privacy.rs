//! Keeps what is marked `publish: false` out of every export. The exporters never see it: they are given a copy of the
//! vault without those notes, and without each claim and quote that rests on such a source.

use std::collections::{BTreeMap, BTreeSet};

use catena_compile::evidence::headings;
use catena_compile::evidence::quote::Quote;
use catena_compile::select::lost_quotes;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::front_matter::FrontMatter;
use catena_notes::markdown;
use catena_notes::markdown::escape::{plain, unescape};
use catena_notes::message;
use catena_notes::vault::{self, FileStat, Vault};
use catena_page::citation::{Footnote, loose_labels};
use catena_page::names::holds_name;
use catena_page::{Block, Citation, Claim, PUBLISH, Page, REVISION, canvas, is_private, retain};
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
pub async fn public_part(wiki: &Wiki<'_>, host: &dyn Host) -> Result<Option<Public>> {
    let mut private = marked_private(wiki, host).await?;
    if private.is_empty() {
        return Ok(None);
    }
    let mut changed: BTreeMap<String, String> = BTreeMap::new();
    let (citing, pasted) = (
        citing_notes(wiki, &private),
        &wiki.catalog.with_loose_markers,
    );
    // A sentence that was pasted on another page has only its marker there.
    let quoting = citing.iter().chain(&private).filter(|_| !pasted.is_empty());
    let quoting = quoting.filter_map(|path| wiki.page(path));
    let mut footnotes: Vec<Footnote> = quoting.flat_map(|page| page.footnotes).collect();
    footnotes.retain(|footnote| private.contains(&footnote.citation.source));
    for path in &citing | &(pasted - &private) {
        let mut old = wiki.page(&path).unwrap_or_default();
        if footnotes
            .iter()
            .filter(|footnote| old.take_footnote(footnote))
            .count()
            > 0
        {
            old = wiki.parse_page(&path, &old.render());
        }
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
            || loose_labels(&left)
                .iter()
                .any(|label| !has_footnote(wiki, label))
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
    Ok(Some(Public {
        session,
        withheld,
        shortened,
    }))
}

/// The notes that say `publish: false`. A source and its page go together, so either may say it for both.
async fn marked_private(wiki: &Wiki<'_>, host: &dyn Host) -> Result<BTreeSet<String>> {
    let mut private = BTreeSet::new();
    let paths = Vec::from_iter(wiki.vault().paths().map(String::from));
    for path in paths {
        let text = match wiki.text(&path) {
            Some(text) => Some(text),
            // Only a source's words can leave the vault without the file itself.
            None if !wiki.is_source(&path) => other_markdown(host, &path).await.unwrap_or_default(),
            None if vault::is_markdown(&path)
                && wiki
                    .catalog
                    .record_of(&path)
                    .is_some_and(|record| record.is_active()) =>
            {
                let message = message!(
                    export_source_unreadable,
                    "{path} cannot be read, so it may be marked private. Mend it or retract it, and export again.",
                    path
                );
                return Err(Error::new(ErrorCode::Unreadable, message));
            }
            None => other_markdown(host, &path).await?,
        };
        if text.is_some_and(|text| is_private(&FrontMatter::parse(&text).0)) {
            private.insert(path);
        }
    }
    // Nothing tells whether an answer's source was private, once it is gone without ever having had a page.
    private.extend(lost_quotes(wiki).into_keys());
    // The same holds for a source whose page is gone or late, since that may have said so.
    let texts = wiki
        .citing_files()
        .into_iter()
        .filter_map(|path| wiki.text(&path));
    let taken = texts.flat_map(|text| Page::taken_in(&text));
    private.extend(
        taken
            .map(|taken| taken.source)
            .filter(|source| source != REVISION && !wiki.catalog.has_record_of(source)),
    );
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
    private.extend(newer_versions(wiki, &private));
    for record in wiki.catalog.records.values() {
        if private.contains(&record.page) || private.contains(&record.source) {
            private.extend([record.page.clone(), record.source.clone()]);
        }
    }
    Ok(private)
}

/// The files that were fetched from the address of a private one after it. They have no properties, so the log tells.
fn newer_versions(wiki: &Wiki, private: &BTreeSet<String>) -> Vec<String> {
    let log = wiki
        .text(&wiki.schema.layout.log)
        .filter(|_| !private.is_empty())
        .unwrap_or_default();
    let mut added = Vec::from_iter(
        log.lines()
            .filter_map(|line| line.strip_prefix("- ")?.rsplit_once(" from http")),
    );
    if wiki.schema.layout.log_is_newest_first {
        added.reverse();
    }
    let (mut addresses, mut newer) = (Vec::new(), Vec::new());
    for (path, address) in added {
        let path = unescape(path);
        let page = wiki.catalog.record_of(&path).map(|record| &record.page);
        let has_own_say =
            |page: &String| wiki.page(page).is_some_and(|page| page.front.has(PUBLISH));
        if private.contains(&path) || page.is_some_and(|page| private.contains(page)) {
            addresses.push(address);
        } else if addresses.contains(&address)
            && !vault::is_markdown(&path)
            && !page.is_some_and(has_own_say)
        {
            newer.push(path);
        }
    }
    newer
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

/// Whether any page tells what a marker stands for. If none does, it may stand for a private source.
fn has_footnote(wiki: &Wiki, label: &str) -> bool {
    let (start, mut pages) = (format!("\n[^{label}]:"), wiki.citing_files().into_iter());
    pages.any(|path| wiki.text(&path).is_some_and(|text| text.contains(&start)))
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
