//! What has been found for one question, and the part of it that fits a prompt.

use std::collections::{BTreeMap, BTreeSet};

use catena_compile::evidence::quote::{Numbered, Quote};
use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::wording::truncate;
use catena_page::Callout;
use catena_page::citation::Citation;
use catena_page::names::name_key;
use catena_store::model::tokens;

use super::library::{Finding, LEADS, Library};
use super::rank::{self, Lead};
use super::report::Arm;
use super::standing::Standing;

/// The index gets this part of the budget at most.
const INDEX_SHARE: usize = 10;
const AGREEMENT: f32 = 0.2;
/// A passage that scores under this share of the best is not worth its tokens.
const FLOOR: f32 = 0.15;

pub struct Reading<'a> {
    pub library: &'a Library<'a>,
    pub arm: Arm,
    rankings: Vec<(f32, Vec<Lead>)>,
    /// For the index, the most promising first.
    listed: Vec<String>,
    pub opened: Vec<String>,
    pub searches: Vec<String>,
    /// By page, the sources that no longer bear it out.
    pub stale: BTreeMap<String, BTreeSet<String>>,
}

/// What one prompt shows.
#[derive(Default)]
pub struct Shown {
    /// Best first.
    pub picks: Vec<Pick>,
    pub numbered: Numbered,
    pub disputes: Vec<(String, Callout)>,
    index: Vec<String>,
    /// Passages whose sentence is struck through on its page.
    set_aside: Vec<Citation>,
}

pub struct Pick {
    pub quote: Quote,
    /// The page that led to it, or else one that holds it.
    pub page: Option<String>,
}

impl<'a> Reading<'a> {
    pub fn new(library: &'a Library<'a>, arm: Arm) -> Self {
        let (rankings, listed, opened, searches, stale) = Default::default();
        Self {
            library,
            arm,
            rankings,
            listed,
            opened,
            searches,
            stale,
        }
    }

    pub async fn find(&mut self, text: &str) -> Result<()> {
        let Finding { leads, pages } = self.library.find(text, self.arm).await?;
        self.rankings.push((1.0, leads));
        self.listed.splice(0..0, pages);
        Ok(())
    }

    /// Says whether it was a new search.
    pub async fn search(&mut self, words: &str) -> Result<bool> {
        let words = truncate(words, 200);
        if self.searches.contains(&words) {
            return Ok(false);
        }
        self.find(&words).await?;
        self.searches.push(words);
        Ok(true)
    }

    /// Reads a page, and lists those that it links to. A title that names no page is searched for.
    pub async fn open(&mut self, title: &str, question: &str) -> Result<bool> {
        let wiki = self.library.wiki;
        let by_name = |name: &str| {
            wiki.catalog
                .with_key(&name_key(name))
                .first()
                .map(|path| (*path).to_owned())
        };
        let named = by_name(title).or_else(|| by_name(title.split_once(": ")?.0));
        let Some(path) = named.filter(|_| self.arm != Arm::Raw) else {
            return self.search(title).await;
        };
        if self.opened.contains(&path) {
            return Ok(false);
        }
        self.rankings
            .push((1.05, self.library.open(&path, question).await));
        let vault = wiki.vault();
        let linked = vault
            .links(&path)
            .into_iter()
            .filter_map(|link| vault.resolve(link, &path));
        self.listed
            .splice(0..0, linked.chain(vault.backlinks(&path)).map(String::from));
        self.opened.push(path);
        Ok(true)
    }

    /// The best passages that still hold, within `budget` tokens and `most` passages, with the other sides of their
    /// disputes.
    pub async fn show(&mut self, budget: usize, most: usize) -> Shown {
        let mut shown = Shown {
            index: self.index(budget / INDEX_SHARE),
            ..Shown::default()
        };
        let mut used: usize = shown
            .index
            .iter()
            .map(|line| tokens::estimate(line) + 1)
            .sum();
        let leads = rank::merge(&self.rankings, AGREEMENT, LEADS);
        for lead in leads.iter().filter(|lead| lead.score >= FLOOR) {
            if shown.picks.len() >= most || used + 15 > budget {
                break;
            }
            let holders = if self.arm == Arm::Raw {
                Vec::new()
            } else {
                self.library.holders(lead.citation())
            };
            let Some(first) = self
                .pick(lead.citation(), lead.page().or(holders.first()), &shown)
                .await
            else {
                continue;
            };
            let (disputes, set_aside) = self.context(lead.citation(), &holders);
            let mut group = vec![first];
            for (page, dispute) in &disputes {
                let sides = dispute
                    .sides()
                    .into_iter()
                    .filter_map(|side| side.into_iter().next()?.citations.first());
                for citation in sides.filter(|citation| !citation.is_same(lead.citation())) {
                    group.extend(self.pick(citation, Some(page), &shown).await);
                }
            }
            let needed = group
                .iter()
                .map(|pick| shown.cost(&pick.quote))
                .sum::<usize>()
                + 25 * disputes.len();
            if used + needed <= budget || shown.picks.is_empty() {
                used += needed;
                shown.picks.extend(group);
                shown.set_aside.extend(set_aside);
                let new: Vec<_> = disputes
                    .into_iter()
                    .filter(|dispute| !shown.disputes.contains(dispute))
                    .collect();
                shown.disputes.extend(new);
            }
        }
        shown.numbered = Numbered::new(shown.picks.iter().map(|pick| pick.quote.clone()));
        shown
    }

    async fn pick(
        &mut self,
        citation: &Citation,
        page: Option<&String>,
        shown: &Shown,
    ) -> Option<Pick> {
        if shown.find(citation).is_some() {
            return None;
        }
        let standing = self.library.standing(citation).await;
        if let Some(page) = page.filter(|_| !matches!(standing, Standing::Holds(_))) {
            for page in self
                .library
                .holders(citation)
                .into_iter()
                .chain([page.clone()])
            {
                self.stale
                    .entry(page)
                    .or_default()
                    .insert(citation.source.clone());
            }
        }
        match standing {
            Standing::Holds(quote) | Standing::Unverified(quote) => Some(Pick {
                quote,
                page: page.cloned(),
            }),
            Standing::Lost => None,
        }
    }

    /// The disputes in which a passage is a side, and what its pages have struck through.
    fn context(
        &self,
        citation: &Citation,
        holders: &[String],
    ) -> (Vec<(String, Callout)>, Vec<Citation>) {
        let (mut disputes, mut set_aside) = (Vec::new(), Vec::new());
        for (path, page) in holders
            .iter()
            .filter_map(|path| Some((path, self.library.wiki.page(path)?)))
        {
            let citing = page
                .blocks
                .iter()
                .filter(|content| content.citations().any(|other| other.is_same(citation)));
            for content in citing {
                let (struck, standing): (Vec<_>, Vec<_>) =
                    content.claims().into_iter().partition(|one| one.superseded);
                let only_struck = |citation: &&Citation| {
                    !standing.iter().any(|sentence| sentence.cites(citation))
                };
                set_aside.extend(
                    struck
                        .iter()
                        .flat_map(|sentence| &sentence.citations)
                        .filter(only_struck)
                        .cloned(),
                );
                if let Some(dispute) = content.as_dispute() {
                    disputes.push((path.clone(), dispute.clone()));
                }
            }
        }
        (disputes, set_aside)
    }

    /// The index's lines for the pages that were found, then for as many others as fit.
    fn index(&self, mut room: usize) -> Vec<String> {
        let catalog = &self.library.wiki.catalog;
        let mut seen = BTreeSet::new();
        let paths = self
            .listed
            .iter()
            .chain(catalog.pages.keys())
            .filter(|path| seen.insert(*path));
        let pages = paths
            .filter_map(|path| catalog.pages.get(path))
            .filter(|page| page.kind != catena_page::schema::ANSWER);
        let lines = pages.map(|page| {
            let line = format!("- {}: {}", page.title, truncate(&page.description, 90));
            one_line(line.trim_end_matches([':', ' ']))
                .replace('[', "(")
                .replace(']', ")")
        });
        let fits = |line: &String| {
            room.checked_sub(tokens::estimate(line) + 1)
                .map(|left| room = left)
                .is_some()
        };
        if self.arm == Arm::Raw {
            Vec::new()
        } else {
            lines.take_while(fits).collect()
        }
    }
}

impl Shown {
    pub fn find(&self, citation: &Citation) -> Option<&Pick> {
        self.picks
            .iter()
            .find(|pick| pick.quote.citation.is_same(citation))
    }

    pub fn is_set_aside(&self, citation: &Citation) -> bool {
        self.set_aside.iter().any(|other| other.is_same(citation))
    }

    /// A passage's tokens, with those of the lines above it that are not there yet.
    fn cost(&self, quote: &Quote) -> usize {
        let mut same = self
            .picks
            .iter()
            .filter(|pick| pick.quote.citation.source == quote.citation.source)
            .peekable();
        let source = if same.peek().is_some() {
            0
        } else {
            tokens::estimate(&quote.origin()) + 4
        };
        let has_headings =
            quote.headings == quote.title || same.any(|pick| pick.quote.headings == quote.headings);
        quote.tokens()
            + source
            + if has_headings {
                0
            } else {
                tokens::estimate(&quote.headings) + 3
            }
    }

    pub fn render(&self) -> String {
        let mut text = String::new();
        if !self.index.is_empty() {
            text += &format!("# Index\n{}\n\n", self.index.join("\n"));
        }
        text += &format!(
            "# Passages\n{}",
            if self.picks.is_empty() {
                "None matched.".into()
            } else {
                self.numbered.render()
            }
        );
        let marks = |citations: &mut dyn Iterator<Item = &Citation>| {
            let numbers: BTreeSet<usize> = citations
                .filter_map(|citation| self.numbered.number_of(citation))
                .collect();
            numbers
                .iter()
                .map(|number| format!("[{number}]"))
                .collect::<String>()
        };
        let mut notes = String::new();
        for (_, dispute) in &self.disputes {
            let sides = dispute
                .sides()
                .into_iter()
                .map(|side| marks(&mut side.iter().flat_map(|one| &one.citations)));
            let sides: Vec<String> = sides.filter(|side| !side.is_empty()).collect();
            if sides.len() > 1 {
                notes += &format!(
                    "\n- In dispute ({}): {}",
                    truncate(&dispute.title.plain(), 60),
                    sides.join(" against ")
                );
            }
        }
        let set_aside = marks(&mut self.set_aside.iter());
        if !set_aside.is_empty() {
            notes += &format!("\n- Outdated, or decided against by the owner: {set_aside}");
        }
        if notes.is_empty() {
            text
        } else {
            format!("{text}\n\n# What the wiki notes{notes}")
        }
    }
}
