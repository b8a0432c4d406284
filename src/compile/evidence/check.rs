//! The core's check of one sentence that a model proposes. Only what passes here can reach a page.

use std::collections::BTreeSet;

use catena_notes::markdown::escape::one_line;
use catena_notes::message::Message;
use catena_notes::search::terms;
use catena_notes::sentences::{is_cjk, length};
use catena_notes::wording::truncate;
use catena_page::Claim as Sentence;
use catena_store::model::reply;
use serde_json::Value;

use super::numbers::{self, Verdict};
use super::quote::{Numbered, Quote};

pub const MAX_SOURCES: usize = 3;
const MAX_PASSAGES: usize = 8;
const MAX_LENGTH: usize = 1200;

/// What deserves a person's look, though it stopped nothing.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    pub warnings: Vec<Message>,
    /// Names that the model linked or asked a page for.
    pub wanted: Vec<String>,
}

impl Warnings {
    pub fn warn(&mut self, warning: impl Into<Message>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn add(&mut self, other: Self) {
        other
            .warnings
            .into_iter()
            .for_each(|warning| self.warn(warning));
        self.wanted.extend(other.wanted);
    }
}

/// A sentence as the model gave it, less its markup.
#[derive(Clone, Debug)]
pub struct Claim {
    pub text: String,
    pub passages: Vec<usize>,
    links: Vec<String>,
}

impl Claim {
    pub fn read(value: &Value) -> Self {
        let mut claim = Self::from_text(&reply::text(if value.is_object() {
            &value["text"]
        } else {
            value
        }));
        let named = reply::numbers(&value["passages"]);
        // Small models put the numbers in the text, with or without the list.
        if !named.is_empty() {
            claim.passages = named;
        }
        claim
    }

    /// Takes `[1]` and `[2, 3]` for passage numbers, and `[[links]]` for wanted pages.
    pub fn from_text(text: &str) -> Self {
        let mut claim = Self {
            text: String::new(),
            passages: Vec::new(),
            links: Vec::new(),
        };
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('[') {
            claim.text.push_str(before);
            let numbers = |inner: &str| {
                inner
                    .trim_start_matches('^')
                    .split(',')
                    .map(|part| part.trim().parse().ok())
                    .collect::<Option<Vec<usize>>>()
            };
            let in_code = claim.text.matches('`').count() % 2 == 1;
            if let Some((link, beyond)) = after
                .strip_prefix('[')
                .and_then(|link| link.split_once("]]"))
                .filter(|_| !in_code)
            {
                let (target, shown) = link.split_once('|').unwrap_or((link, link));
                claim.links.push(target.into());
                claim.text.push_str(shown);
                rest = beyond;
            } else if let Some((passages, beyond)) = after
                .split_once(']')
                .filter(|_| !in_code)
                .and_then(|(inner, beyond)| Some((numbers(inner)?, beyond)))
            {
                claim.passages.extend(passages);
                claim.text.truncate(claim.text.trim_end().len());
                rest = beyond;
            } else {
                claim.text.push('[');
                rest = after;
            }
        }
        claim.text = one_line(&(claim.text + rest).replace("**", ""));
        claim
    }

    /// The quotes that it names, or why they cannot be cited.
    pub fn quotes<'a>(&self, shown: &'a Numbered) -> Result<Vec<&'a Quote>, String> {
        let numbers: BTreeSet<usize> = self.passages.iter().copied().collect();
        let quotes = numbers
            .iter()
            .map(|number| shown.get(*number))
            .collect::<Option<Vec<_>>>();
        match quotes {
            None => Err(self.fault("names a passage that does not exist")),
            Some(quotes) if quotes.is_empty() => Err(self.fault("names no passage")),
            Some(quotes) if quotes.len() > MAX_PASSAGES => {
                Err(self.fault("names too many passages; split it"))
            }
            Some(quotes)
                if quotes
                    .iter()
                    .map(|quote| &quote.citation.source)
                    .collect::<BTreeSet<_>>()
                    .len()
                    > MAX_SOURCES =>
            {
                Err(self.fault("rests on more than three sources"))
            }
            Some(quotes) => Ok(quotes),
        }
    }

    /// The cited, inert sentences, or a fault that a model and a person can read. `subject` is the page's title.
    pub fn check(
        &self,
        shown: &Numbered,
        subject: &str,
        warnings: &mut Warnings,
    ) -> Result<Vec<Sentence>, String> {
        let quotes = self.repointed(self.quotes(shown)?, shown);
        if !self.text.contains(char::is_alphabetic) || self.text == "One sentence." {
            return Err(self.fault("says nothing"));
        }
        if length(&self.text) > MAX_LENGTH {
            return Err(self.fault("is too long"));
        }
        let passages: Vec<&str> = quotes
            .iter()
            .map(|quote| quote.surroundings.as_str())
            .collect();
        let frame: Vec<String> = quotes
            .iter()
            .map(|quote| quote.origin())
            .chain([subject.into()])
            .collect();
        match numbers::check(&self.text, &passages.join("\n"), &frame.join("\n")) {
            Verdict::Absent(figure) => {
                return Err(self.fault(&format!("gives {figure}, which is not in its passages")));
            }
            Verdict::Unsure(figure) => warnings.warn(self.fault(&format!(
                "gives {figure}, which its quotes do not spell so. Check it"
            ))),
            Verdict::Found => {}
        }
        warnings.wanted.extend(self.links.iter().cloned());
        let stop = match self.text.chars().next_back() {
            Some(last) if is_cjk(last) && last.is_alphanumeric() => "。",
            // Thai ends a sentence with a space.
            Some(last) if last.is_alphanumeric() && !('\u{e00}'..='\u{eff}').contains(&last) => ".",
            _ => "",
        };
        let citations: Vec<_> = quotes.iter().map(|quote| quote.citation.clone()).collect();
        Ok(Sentence::sentences(
            &format!("{}{stop}", self.text),
            &citations,
        ))
    }

    /// Small models miscount. A sentence that has little of its passages' wording, and most of one other's, came from that one.
    fn repointed<'a>(&self, named: Vec<&'a Quote>, shown: &'a Numbered) -> Vec<&'a Quote> {
        let is_weighty =
            |term: &String| term.len() > 3 || term.starts_with(|c: char| c.is_ascii_digit());
        let own: BTreeSet<String> = terms(&self.text).into_iter().filter(is_weighty).collect();
        let shared = |quotes: &[&Quote]| {
            let theirs: BTreeSet<String> = quotes
                .iter()
                .flat_map(|quote| terms(&quote.citation.quote))
                .collect();
            own.intersection(&theirs).count()
        };
        if own.len() < 4 || shared(&named) * 3 > own.len() {
            return named;
        }
        // A translation shares no words with its passage, and may share many with another source's.
        let same_source = shown.all().iter().filter(|quote| {
            named
                .iter()
                .any(|named| named.citation.source == quote.citation.source)
        });
        let best = same_source.rev().max_by_key(|quote| shared(&[quote]));
        best.filter(|best| shared(&[best]) * 3 >= own.len() * 2)
            .map_or(named, |best| vec![best])
    }

    pub fn fault(&self, what: &str) -> String {
        format!("“{}” {what}.", truncate(&self.text, 120))
    }
}
