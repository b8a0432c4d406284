//! Tables of the pages' names: to find them in prose, and to guess what a dead link meant. A look-up costs the same in
//! a wiki of any size.

use catena_notes::memo::reads::{Owner, States, Topic, mix};
use catena_notes::vault::{self, file_name};
use catena_page::citation::link_target;
use catena_page::names::{is_conflicted_copy, name_key, spelling_key, words};
use catena_page::schema::{ANSWER, SOURCE};
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::PageInfo;

use super::hashing::{Hashed, chained, hash, word_hash};
use super::note::Word;

/// Whether a page is about a subject, as a saved answer, a source's summary or a map of code is not.
pub fn is_subject(path: &str, page: &PageInfo) -> bool {
    ![ANSWER, SOURCE, catena_compile::code::MAP].contains(&page.kind.as_str())
        && !vault::title(path).eq_ignore_ascii_case("readme")
}

/// Every name and every start of one, by the hash of its words and of its folder of pages.
pub struct Mentions {
    names: Hashed<Named>,
    pub states: States,
}

const MENTION: Topic = Topic(Owner::Operation, 0);

#[derive(Default)]
struct Named {
    /// Empty for what is only the start of a name.
    pages: Vec<String>,
    /// The page spells it with a capital.
    is_proper: bool,
}

impl Mentions {
    pub fn of(wiki: &Wiki) -> Self {
        let mut table = Hashed::<Named>::default();
        for (path, page) in wiki
            .catalog
            .pages
            .iter()
            .filter(|(path, page)| is_subject(path, page))
        {
            for name in page.aliases.iter().chain([&page.title]) {
                let mut key = hash(wiki.schema.layout.folder_of(path));
                for (_, word) in words(name) {
                    key = chained(key, word_hash(word));
                    table.entry(key).or_default();
                }
                let named = table.entry(key).or_default();
                named.is_proper |= name.contains(char::is_uppercase);
                if named.pages.len() < 2 && !named.pages.contains(path) {
                    named.pages.push(path.clone());
                }
            }
        }
        let mut states = States::default();
        for (key, named) in &table {
            let pages = named.pages.iter().map(|page| hash(page));
            states.set(
                MENTION.about_hash(*key),
                pages.fold(named.is_proper.into(), mix),
                true,
            );
        }
        Self {
            names: table,
            states,
        }
    }

    /// The longest name that `words` start with: its length, its page if it has just one, and whether it is proper.
    pub fn longest(
        &self,
        folder: u64,
        words: &[Word],
        text: &str,
    ) -> Option<(usize, Option<&str>, bool)> {
        let (mut key, mut found) = (folder, None);
        for (at, word) in words.iter().enumerate() {
            key = chained(key, word.hash);
            MENTION.about_hash(key).ask();
            let Some(named) = self.names.get(&key) else {
                break;
            };
            if at > 0
                && !matches!(
                    &text[words[at - 1].range.end..word.range.start],
                    "" | " " | "\u{a0}" | "-" | "’" | "'" | ". " | " & "
                )
            {
                break;
            }
            if let Some(first) = named.pages.first() {
                found = Some((
                    at + 1,
                    (named.pages.len() == 1).then_some(first.as_str()),
                    named.is_proper,
                ));
            }
        }
        found
    }
}

pub struct Guess {
    pub path: String,
    /// No other file could be meant.
    pub is_sure: bool,
}

/// Pages by their names: as spelled but for case and hyphens, by [`spelling_key`], and by that less any one letter.
/// "Flow Meter (FM)" also has the spelling keys of its two parts.
pub struct Spellings {
    paths: Vec<String>,
    tiers: [Hashed<Vec<u32>>; 3],
}

impl Spellings {
    pub fn of(wiki: &Wiki) -> Self {
        let mut tiers: [Hashed<Vec<u32>>; 3] = Default::default();
        for (number, page) in (0..).zip(wiki.catalog.pages.values()) {
            for name in page.aliases.iter().chain([&page.title]) {
                for (tier, keys) in tiers.iter_mut().zip(keys(name)) {
                    for key in keys {
                        let pages = tier.entry(key).or_default();
                        pages.extend((pages.last() != Some(&number)).then_some(number));
                    }
                }
                let parts = name
                    .strip_suffix(')')
                    .and_then(|name| name.rsplit_once(" ("));
                for part in parts.into_iter().flat_map(|(long, short)| [long, short]) {
                    // The "planet" of "Mercury (planet)" is no name for it.
                    if name.starts_with(part) || part.contains(char::is_uppercase) {
                        tiers[1]
                            .entry(hash(&spelling_key(part)))
                            .or_default()
                            .push(number);
                    }
                }
            }
        }
        Self {
            paths: wiki.catalog.pages.keys().cloned().collect(),
            tiers,
        }
    }

    pub fn guess(&self, wiki: &Wiki, target: &str, from: &str) -> Option<Guess> {
        let (vault, layout) = (wiki.vault(), &wiki.schema.layout);
        let name = file_name(link_target(target));
        let mut same_name = vault.named(&format!("{name}.md"));
        same_name.extend(vault.named(file_name(target)));
        let pages = |(tier, keys): (&Hashed<Vec<u32>>, Vec<u64>)| -> Vec<&str> {
            let numbers = keys
                .iter()
                .filter_map(|key| tier.get(key))
                .flatten()
                .take(20);
            numbers
                .map(|number| self.paths[*number as usize].as_str())
                .collect()
        };
        let tiers = [same_name]
            .into_iter()
            .chain(self.tiers.iter().zip(keys(name)).map(pages));
        let (tier, mut paths) = tiers.enumerate().find(|(_, paths)| !paths.is_empty())?;
        paths.retain(|path| *path != from && !is_conflicted_copy(path));
        // The most folders in common with the link come first, then the wiki's own files, then the nearest.
        let folders: Vec<String> = target.rsplit('/').skip(1).map(str::to_lowercase).collect();
        let fit = |path: &&str| {
            let shared = path
                .rsplit('/')
                .skip(1)
                .flat_map(|folder| folder.split('-').chain([folder]))
                .filter(|own| folders.contains(&own.to_lowercase()));
            (
                shared.collect::<std::collections::BTreeSet<_>>().len(),
                layout.holds(path),
                layout.folder_of(path) == layout.folder_of(from),
            )
        };
        let best = paths.iter().map(fit).max()?;
        let (shared, is_own, is_near) = best;
        paths.retain(|path| fit(path) == best);
        paths.dedup();
        let is_at_hand =
            (is_own && is_near) || shared == folders.len().max(1) || !vault::is_markdown(paths[0]);
        Some(Guess {
            path: paths[0].into(),
            is_sure: tier <= 1 && paths.len() == 1 && is_at_hand,
        })
    }
}

/// A name's keys in each tier. Two names a slip of the finger apart share one in the last.
fn keys(name: &str) -> [Vec<u64>; 3] {
    let spelled = name_key(&name.replace(['-', '_'], " "));
    if spelled.is_empty() {
        return Default::default();
    }
    let key = spelling_key(name);
    // In a short name or a number, one character makes another subject.
    let letters = key
        .char_indices()
        .filter(|(_, c)| c.is_alphabetic() && !catena_notes::sentences::is_cjk(*c));
    let slips = letters.map(|(at, c)| hash(&[&key[..at], &key[at + c.len_utf8()..]].concat()));
    let near = if (6..60).contains(&key.chars().count()) {
        slips.chain([hash(&key)]).collect()
    } else {
        Vec::new()
    };
    [vec![hash(&spelled)], vec![hash(&key)], near]
}
