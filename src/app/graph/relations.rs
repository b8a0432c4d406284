//! Reads a relation out of a sentence of the shape "subject, cue, object". It prefers saying nothing to guessing.
//!
//! Each line of `relations.txt` is a relation and its cues. A cue with `<` runs backwards: "founded by".

use std::ops::Range;

use catena_notes::sentences::{has_word, is_cjk, is_negation};
use catena_notes::vault::OpenNote;

use super::statement::{Statement, words};

const ARTICLES: &str = "the a an der die das dem den el la los las le les";
/// All that may stand between a subject and its cue. "Not", "may" and "if" are not among them.
const FILLERS: &str = "is was are were has have had been a an the also now still later then currently first originally \
    which who ist war ein eine es está fue un una est fait forma";
const PRONOUNS: &str = "it he she they er sie él ella il elle он она оно 它 他 她";
/// A sentence with one of these, or a negation, before its object reports a claim, a wish or a condition.
const HEDGES: &str = "if whether unless denied denies claim claims claimed alleged rumour rumor rumours rumors false \
    falsely myth doubt doubts ob si если";

struct Cue {
    words: &'static str,
    name: &'static str,
    is_backwards: bool,
}

pub struct Cues(Vec<Cue>);

/// A page that a note links to or names. A link's range ends where it starts.
#[derive(Clone)]
pub struct Naming {
    pub range: Range<usize>,
    pub node: u32,
    pub is_link: bool,
}

pub struct Stated {
    pub subject: u32,
    pub name: &'static str,
    pub object: u32,
    pub labels: Vec<String>,
}

impl Cues {
    pub fn new() -> Self {
        let lines = include_str!("relations.txt")
            .lines()
            .filter_map(|line| line.split_once(": "));
        let cues = lines.flat_map(|(name, cues)| {
            cues.split(", ").map(move |cue| Cue {
                words: cue.trim_start_matches('<'),
                name,
                is_backwards: cue.starts_with('<'),
            })
        });
        Self(cues.collect())
    }

    /// The relation whose object is the last of `namings`, which are in order, in the note of the page `own`.
    pub fn read(&self, note: &OpenNote, own: u32, namings: &[Naming]) -> Option<Stated> {
        let (object, earlier) = namings.split_last()?;
        let text = &*note.text;
        let start = object.range.start;
        // Most names follow no cue, which is quick to see.
        self.ending(
            &text[text.floor_char_boundary(start.saturating_sub(48))..start].replace('\n', " "),
        )?;
        let statement = Statement::at(note, start);
        // In "works at Orbis's rival", Orbis is not the object.
        if statement.is_doubted || text[end_of(text, object)..].starts_with(['\'', '’', '-', '的'])
        {
            return None;
        }
        let lead = words(note, statement.range.start..start).to_lowercase();
        if lead
            .split([' ', ','])
            .any(|word| has_word(HEDGES, word) || is_negation(word))
            || statement.text.ends_with(['?', '？'])
        {
            return None;
        }
        let subject = earlier
            .last()
            .filter(|naming| naming.range.start >= statement.range.start);
        let between = subject.map_or(lead.clone(), |it| {
            words(note, end_of(text, it).min(start)..start).to_lowercase()
        });
        let (before, cue) = self.ending(&between)?;
        let mut before = before.split([' ', ',']).filter(|word| !word.is_empty());
        let subject = match subject {
            // In "the director of Orbis founded Tessel", Orbis is not the subject, but it is in "Orbis, which founded".
            Some(naming) => {
                let opening = words(note, statement.range.start..naming.range.start).to_lowercase();
                let opening = opening.rsplit(',').next().unwrap_or_default().trim();
                let is_relative = between.starts_with(", wh");
                (opening.is_empty() || has_word(ARTICLES, opening) || is_relative)
                    .then_some(naming.node)?
            }
            None => before
                .next()
                .filter(|word| {
                    has_word(PRONOUNS, word) && Self::is_about(own, earlier, text, &statement)
                })
                .map(|_| own)?,
        };
        let before: Vec<&str> = before.collect();
        // "Was founded" is passive, so what follows it is no object.
        let is_passive = cue.words.ends_with("ed")
            && before
                .iter()
                .any(|word| has_word("is was are were been", word));
        if is_passive
            || !before.iter().all(|word| has_word(FILLERS, word))
            || subject == object.node
        {
            return None;
        }
        let (subject, object) = if cue.is_backwards {
            (object.node, subject)
        } else {
            (subject, object.node)
        };
        Some(Stated {
            subject,
            name: cue.name,
            object,
            labels: statement.labels,
        })
    }

    /// A pronoun stands for the page's own subject only if that is the first page that its paragraph names.
    fn is_about(own: u32, earlier: &[Naming], text: &str, statement: &Statement) -> bool {
        let paragraph = text[..statement.range.start].rfind('\n').unwrap_or(0);
        earlier
            .iter()
            .find(|naming| naming.range.start >= paragraph)
            .is_none_or(|first| first.node == own)
    }

    /// The longest cue that `text` ends with, an article aside, and what stands before it.
    fn ending<'a>(&self, text: &'a str) -> Option<(&'a str, &Cue)> {
        let text = text.trim_end();
        let is_article = |(_, last): &(&str, &str)| has_word(ARTICLES, &last.to_lowercase());
        let text = text
            .rsplit_once(' ')
            .filter(is_article)
            .map_or(text, |(rest, _)| rest);
        let fitting = self
            .0
            .iter()
            .filter_map(|cue| Some((text.strip_suffix(cue.words)?, cue)));
        fitting
            .filter(|(before, cue)| {
                before.is_empty() || before.ends_with(' ') || cue.words.starts_with(is_cjk)
            })
            .min_by_key(|(before, _)| before.len())
    }
}

fn end_of(text: &str, naming: &Naming) -> usize {
    let rest = &text[naming.range.start..];
    let after = catena_notes::markdown::pieces::leading_link(rest).filter(|_| naming.is_link);
    after.map_or(naming.range.end, |(_, after)| text.len() - after.len())
}
