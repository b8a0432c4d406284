//! Reads an answer's Markdown with the parser of pages, and writes what only answers have: the mark of an unsupported
//! sentence, and the part that is not from the vault.

use catena_notes::markdown::escape::{escape, one_line};
use catena_notes::search::TermSet;
use catena_notes::wording::truncate;
use catena_page::citation::Citation;
use catena_page::{
    Block, Claim, Page, References, Role, claims_mut, numbered, parse_reply, placed,
};

use super::checking::is_remark;
use super::code::take_out_code;
use super::columns::spread_marks;
use super::evidence::{Evidence, Statement, marker, number_of};
use super::report::Turn;
use super::scope::Scope;

pub const UNSUPPORTED: &str = "unsupported";
pub const GENERAL_TITLE: &str = "Not from the vault";
const OWN_CODE: &str = "Written by the model, not copied from the vault";
/// Starts the line below an excerpt, which names its source.
const CAPTION: &str = "\n\n— ";

/// An answer as a model wrote it, not yet checked. Its claims cite markers.
#[derive(Default)]
pub struct Draft {
    pub blocks: Vec<Block>,
    /// Advice and general knowledge, which cite nothing.
    pub general: Vec<Block>,
    /// What would tell, if the model says that the vault does not.
    pub not_found: Option<String>,
}

impl Draft {
    pub fn parse(reply: &str, scope: &Scope, evidence: &Evidence) -> Self {
        let (mut cited, mut general) = (String::new(), None::<String>);
        let (mut not_found, mut is_fenced) = (None, false);
        for line in reply.lines() {
            is_fenced ^= line.trim_start().starts_with("```");
            let mut line = line;
            if !is_fenced && let Some(wanted) = after_keyword(line, "NOT FOUND") {
                not_found = Some(truncate(
                    &one_line(wanted.split('[').next().unwrap_or_default()),
                    300,
                ));
                line = "";
            } else if !is_fenced && let Some(rest) = after_keyword(line, "NOT FROM THE VAULT") {
                general.get_or_insert_default();
                line = rest;
            }
            general.as_mut().unwrap_or(&mut cited).extend([line, "\n"]);
        }
        let mut general = parse(&general.unwrap_or_default(), scope, evidence, &|number| {
            number
        });
        for claim in claims_mut(&mut general) {
            claim.citations.clear();
            claim.basis = Default::default();
            claim
                .text
                .truncate(claim.text.rfind(CAPTION).unwrap_or(claim.text.len()));
        }
        Self {
            blocks: parse(&cited, scope, evidence, &|number| number),
            general,
            not_found,
        }
    }
}

/// The cited part of an answer that the core wrote, or an agent did. `numbers` gives each of its citations' number in
/// `evidence`. An unsupported sentence comes back citing a number that stands for nothing.
pub fn parse_turn(
    turn: &Turn,
    scope: &Scope,
    evidence: &Evidence,
    numbers: &[usize],
) -> Vec<Block> {
    let (cited, _) = split_general(&turn.answer);
    let cited: Vec<&str> = cited
        .lines()
        .filter(|line| !line.starts_with(LOOK_FOR))
        .collect();
    let cited = cited.join("\n").replace(
        &format!(" *({UNSUPPORTED})*"),
        &format!("[{}]", numbers.len() + 1),
    );
    let renumber = |number: usize| {
        number
            .checked_sub(1)
            .and_then(|at| numbers.get(at))
            .copied()
            .unwrap_or(0)
    };
    parse(&cited, scope, evidence, &renumber)
}

/// Starts the line that says what is missing.
pub const LOOK_FOR: &str = "To look for: ";

/// An answer's Markdown before the part that is not from the vault, and from there on.
pub fn split_general(answer: &str) -> (&str, &str) {
    answer.split_at(answer.rfind(&general_head()).unwrap_or(answer.len()))
}

fn general_head() -> String {
    format!("> [!info] {GENERAL_TITLE}")
}

pub fn general_markdown(blocks: &[Block]) -> String {
    let text = numbered(blocks, &mut |_| 0);
    if text.trim().is_empty() {
        return String::new();
    }
    text.lines().fold(general_head() + "\n>", |all, line| {
        all + format!("\n> {line}").trim_end()
    })
}

/// Takes a claim's citations away, and says so after its words.
pub fn mark_unsupported(claim: &mut Claim) {
    claim.citations.clear();
    claim.basis = Default::default();
    claim.text += &format!(" *({UNSUPPORTED})*");
}

/// Says below code that the model wrote or adapted it.
pub fn mark_own_code(excerpt: &mut Claim) {
    excerpt.citations.clear();
    if let Some(caption) = excerpt.text.rfind(CAPTION) {
        excerpt.text.truncate(caption);
    }
    excerpt.text += &format!("{CAPTION}*{OWN_CODE}*");
}

/// Whether a claim bears a mark that says that no source stands behind it.
pub fn is_unsupported(claim: &Claim) -> bool {
    claim.text.ends_with(&format!(" *({UNSUPPORTED})*"))
        || !claim.is_cited() && claim.text.ends_with(&format!("{CAPTION}*{OWN_CODE}*"))
}

/// Has an excerpt's caption name the sources that it cites by now.
pub fn name_source(excerpt: &mut Claim) {
    if let Some(caption) = excerpt.text.rfind(CAPTION).filter(|_| excerpt.is_cited()) {
        let mut titles = Vec::from_iter(
            excerpt
                .citations
                .iter()
                .map(|citation| escape(&citation.link.label)),
        );
        titles.dedup();
        excerpt.text.truncate(caption + CAPTION.len());
        excerpt.text += &format!("*{}*", titles.join("; "));
    }
}

/// Blocks that cite markers, as a model reads them.
pub fn prose(blocks: &[Block]) -> String {
    // A page leaves out a heading that has nothing under it.
    if blocks.iter().all(|block| block.heading_level().is_some()) {
        return numbered(blocks, &mut number_of);
    }
    let mut page = Page::default();
    page.blocks = blocks.to_vec();
    page.for_reading(&mut number_of).trim().into()
}

/// As much of a reply that is still arriving as consists of finished blocks.
pub fn finished_part(reply: &str) -> &str {
    let (mut end, mut at, mut is_open) = (0, 0, false);
    for line in reply.split_inclusive('\n') {
        at += line.len();
        is_open ^= is_fence(line);
        if !is_open && line.trim().is_empty() && line.ends_with('\n') {
            end = at;
        }
    }
    &reply[..end]
}

/// As much of a reply that is still arriving as consists of finished lines, and of sentences that have their markers.
pub fn cited_part(reply: &str) -> &str {
    let (mut end, mut at, mut is_open) = (0, 0, false);
    for line in reply.split_inclusive('\n') {
        is_open ^= is_fence(line);
        let is_marker = |close: &usize| {
            line[..*close].ends_with(|c: char| c.is_ascii_digit())
                || line[..*close].ends_with("[inference")
        };
        let last_marker = line
            .rmatch_indices("] ")
            .map(|(close, _)| close)
            .find(is_marker);
        match last_marker {
            _ if is_open => {}
            _ if line.ends_with('\n') => end = at + line.len(),
            Some(close) => end = at + close + 1,
            None => {}
        }
        at += line.len();
    }
    &reply[..end]
}

/// Whether a line opens or closes code or a displayed formula.
fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || ["$$", "\\[", "\\]"].contains(&line.trim())
}

/// What follows a keyword that opens a line, with or without Markdown around it.
fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let line = line.trim_start_matches(['*', '`', '#', '-', '>', ' ']);
    let (start, rest) = line.split_at_checked(keyword.len())?;
    let rest = rest.trim_start_matches(['*', '`']);
    // "Not found in Norway, it grows here" is prose.
    let is_keyword = !start.contains(char::is_lowercase)
        || rest.starts_with([':', '：'])
        || rest.trim_matches(['.', ' ']).is_empty();
    (start.replace('_', " ").eq_ignore_ascii_case(keyword) && is_keyword)
        .then(|| rest.trim_start_matches([':', '：', '.', ',', '-', '–', '—', '*', ' ']))
}

/// Blocks that cite markers. `renumber` turns a number in the text into one of `evidence`.
pub fn parse(
    markdown: &str,
    scope: &Scope,
    evidence: &Evidence,
    renumber: &dyn Fn(usize) -> usize,
) -> Vec<Block> {
    let (text, code) = take_out_code(markdown, evidence);
    let mut blocks = parse_reply(
        &text,
        &Numbers {
            scope,
            renumber,
            code,
        },
    )
    .blocks;
    // Only a page has text of the person's for a placeholder to stand for.
    for claim in claims_mut(&mut blocks)
        .into_iter()
        .filter(|claim| claim.is_persons())
    {
        *claim = Claim::default();
    }
    lend_markers(&mut blocks, evidence);
    spread_marks(&mut blocks);
    blocks
}

/// "One sentence. Another.[3]" cites the statement for both, unless the first has little to do with it.
fn lend_markers(blocks: &mut [Block], evidence: &Evidence) {
    let paragraphs =
        Vec::from_iter(placed(blocks).iter().map(|place| {
            matches!(place.role, Role::Sentence | Role::Item).then_some(place.container)
        }));
    let mut lender: Option<(usize, Claim)> = None;
    for (claim, paragraph) in claims_mut(blocks).into_iter().zip(paragraphs).rev() {
        let (Some(paragraph), text) = (paragraph, claim.plain()) else {
            continue;
        };
        if claim.is_cited() {
            lender = Some((paragraph, claim.clone()));
        } else if let Some((_, next)) = lender
            .as_ref()
            .filter(|(other, _)| *other == paragraph && !text.ends_with(['?', '？']))
        {
            let theirs = evidence
                .behind(next)
                .unwrap_or_default()
                .into_iter()
                .flat_map(Statement::cited);
            let theirs = TermSet::of(
                &theirs
                    .map(|cited| cited.text + "\n" + &cited.around + "\n")
                    .collect::<String>(),
            );
            let own = TermSet::content_of(&text);
            let is_about_it =
                !is_remark(&text) && own.shared_with_any(&[&theirs]) * 3 >= own.size();
            // "Yes." and "It did not." lean on what follows.
            if is_about_it || own.size() <= 1 {
                (claim.citations, claim.basis) = (next.citations.clone(), next.basis);
            }
        }
    }
}

struct Numbers<'a> {
    scope: &'a Scope<'a>,
    renumber: &'a dyn Fn(usize) -> usize,
    code: Vec<Block>,
}

impl References for Numbers<'_> {
    fn citations(&self, number: usize) -> Vec<Citation> {
        vec![marker((self.renumber)(number))]
    }

    fn lends_numbers(&self) -> bool {
        false
    }

    fn link(&self, name: &str) -> Option<String> {
        self.scope
            .find(name)
            .filter(|path| self.scope.has_page(path))
    }

    fn excerpt(&self, number: usize) -> Option<Block> {
        self.code.get(number.checked_sub(1)?).cloned()
    }
}
