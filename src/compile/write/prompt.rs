//! Puts one call's pages and passages into words. What is the same for every call comes first, for providers' caches.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use catena_formats::Source;
use catena_notes::wording::truncate;
use catena_notes::{order, sentences};
use catena_page::schema::{ANSWER, OVERVIEW, SOURCE};
use catena_page::{Basis, Citation, Claim, Kind, REPLY_SYNTAX, claims};
use catena_store::model::Model;
use catena_store::model::prompt::{Prompt, instructions};
use catena_store::wiki::Wiki;
use serde_json::{Value, json};

use super::assignment::Assignment;
use super::digest::Statement;
use super::draft::Draft;
use super::properties;
use crate::context::CompileContext;
use crate::evidence::passages::{as_ranges, show_source, without_markers};
use crate::evidence::quote::{Numbered, Quote};
use crate::plan::candidates::{MAX_LISTED, PageList, list_tokens, related_pages};

/// A model with less context gets short instructions, which leave room for the page and suit small models better.
const FULL_INSTRUCTIONS_CONTEXT: usize = 12_000;
/// Beyond this, a page is told to give sections to child pages.
const COMFORTABLE_WORDS: usize = 1200;

pub fn system(wiki: &Wiki, model: &Model, is_overview: bool) -> String {
    let template = if is_overview {
        include_str!("../prompts/overview.md")
    } else if model.context() < FULL_INSTRUCTIONS_CONTEXT {
        include_str!("../prompts/write-short.md")
    } else {
        include_str!("../prompts/write.md")
    };
    // The syntax has double braces of its own, so it goes in after the slots are filled.
    let parts: Vec<String> = template
        .split("{{syntax}}")
        .map(|part| instructions(part, &wiki.schema))
        .collect();
    parts.join(&format!("\n{}", REPLY_SYNTAX.trim_end()))
}

/// The passages of one call, and the sources that the new ones stand in.
pub struct Passages {
    pub numbered: Numbered,
    pub sources: BTreeMap<String, Rc<Source>>,
}

impl Passages {
    pub async fn gather(
        context: &CompileContext<'_>,
        drafts: &[Draft],
        assignments: &[Assignment],
    ) -> Self {
        let mut quotes: Vec<Quote> = assignments
            .iter()
            .flat_map(|page| page.incoming.iter().cloned())
            .collect();
        let mut sources = BTreeMap::new();
        // The file of a quote that was read off a page may hold other text by now, which nobody has let in.
        let mut paths: BTreeSet<String> = quotes
            .iter()
            .filter(|quote| quote.position.is_some())
            .map(|quote| quote.citation.source.clone())
            .collect();
        // A source of this window has no record yet to give its author and date.
        let related = assignments
            .iter()
            .flat_map(|page| &drafts[page.draft].related);
        let cited = related.flat_map(|statement| &statement.claim.citations);
        paths.extend(
            cited
                .map(|citation| citation.source.clone())
                .filter(|path| context.wiki.catalog.record_of(path).is_none()),
        );
        for path in paths {
            if let Ok(source) = context.sources.get(&path).await {
                sources.insert(path, source);
            }
        }
        for assignment in assignments {
            let draft = &drafts[assignment.draft];
            let mut shown: Vec<&Claim> = draft.related[..assignment.related]
                .iter()
                .map(|statement| &statement.claim)
                .collect();
            if assignment.shows_text {
                let fixed = draft.page.fixed_claims(assignment.range.clone());
                let old = claims(&draft.page.blocks[assignment.range.clone()]);
                shown.extend(old.into_iter().filter(|claim| !fixed.contains(claim)));
            }
            for claim in shown.into_iter().filter(|claim| !claim.is_persons()) {
                for citation in &claim.citations {
                    let mut quote = Quote::from_page(context.wiki, citation);
                    if let Some(source) = sources.get(&citation.source) {
                        quote.describe_as(source);
                    }
                    // A rewrite may keep a name or figure from beside the quote, since that passed the check once.
                    quote
                        .surroundings
                        .extend(["\nas checked earlier: ", &claim.plain()]);
                    quotes.push(quote);
                }
            }
        }
        Self {
            numbered: Numbered::new(quotes),
            sources,
        }
    }

    pub fn number(&self, citation: &Citation) -> usize {
        self.numbered.number_of(citation).unwrap_or(0)
    }

    /// The source that holds a quote, and the quote's position there. One that was read off a page has none.
    pub fn place(&self, quote: &Quote) -> Option<(&Source, usize)> {
        let (source, (at, _)) = (self.sources.get(&quote.citation.source)?, quote.position?);
        (source.passages.get(at)?.id == quote.citation.id).then_some((source, at))
    }

    /// Renders the passages with these numbers, under their sources.
    pub fn render(&self, numbers: &BTreeSet<usize>) -> String {
        let listed: Vec<(usize, &Quote)> = numbers
            .iter()
            .filter_map(|number| Some((*number, self.numbered.get(*number)?)))
            .collect();
        let mut parts = Vec::new();
        for group in
            listed.chunk_by(|(_, one), (_, next)| one.citation.source == next.citation.source)
        {
            let mut text = format!("# Source: {}", group[0].1.byline());
            let mut in_place: BTreeMap<usize, usize> = BTreeMap::new();
            for (number, quote) in group {
                match self.place(quote) {
                    Some((_, at)) => _ = in_place.insert(at, *number),
                    None => {
                        text += &format!("\n[{number}] {}", without_markers(&quote.citation.quote))
                    }
                }
            }
            if let Some(source) = self
                .sources
                .get(&group[0].1.citation.source)
                .filter(|_| !in_place.is_empty())
            {
                let positions: Vec<usize> = in_place.keys().copied().collect();
                text += &format!(
                    "\n\n{}",
                    show_source(source, &positions, &|at| in_place[&at]).trim_end()
                );
            }
            parts.push(text);
        }
        parts.join("\n\n")
    }

    pub fn as_input(&self) -> Value {
        let numbered = (1..).zip(self.numbered.all());
        numbered.map(|(number, quote): (usize, _)| json!({"number": number, "text": quote.citation.quote, "source": quote.citation.source})).collect()
    }
}

pub fn build(
    context: &CompileContext,
    system: &str,
    drafts: &[Draft],
    assignments: &[Assignment],
    passages: &Passages,
) -> Prompt {
    let all_passages = passages.render(&(1..=passages.numbered.all().len()).collect());
    let mut text = format!(
        "# The wiki's pages\n{}\n\n{all_passages}",
        page_list(context, system, drafts, assignments)
    );
    let mut inputs = Vec::new();
    let mut explained = BTreeSet::new();
    for assignment in assignments {
        let draft = &drafts[assignment.draft];
        let old = if assignment.shows_text {
            draft
                .page
                .for_writing(assignment.range.clone(), &mut |citation| {
                    passages.number(citation)
                })
        } else {
            String::new()
        };
        let new: BTreeSet<usize> = assignment
            .incoming
            .iter()
            .map(|quote| passages.number(&quote.citation))
            .collect();
        let related = &draft.related[..assignment.related];

        let mut lines = vec![format!("# Page to write: {}", draft.title)];
        lines.extend(guidance(context.wiki, draft, &mut explained));
        if !new.is_empty() {
            lines.push(format!("New passages for it: {}", as_ranges(&new)));
        }
        if !related.is_empty() {
            lines.push(format!(
                "What other pages say:{}",
                render_statements(related, passages)
            ));
        }
        lines.push(present_text(draft, assignment, &old));
        if let Some(fault) = &assignment.attempts.fault {
            lines.push(format!(
                "Your last reply for this page was refused. {fault}"
            ));
        }
        text += &format!("\n\n{}", lines.join("\n"));

        let related: Vec<String> = related
            .iter()
            .map(|statement| with_markers(&statement.claim, passages))
            .collect();
        inputs.push(json!({"title": draft.title, "type": draft.kind, "is_derived": draft.is_derived(), "text": old, "new": new, "related": related}));
    }
    if passages
        .sources
        .values()
        .any(|source| source.code.is_some())
    {
        text += concat!("\n\n", include_str!("../prompts/code.md")).trim_end();
    }
    text += &context.steering(&all_passages);
    let task = if drafts[assignments[0].draft].kind == OVERVIEW {
        "overview"
    } else {
        "write"
    };
    let input = json!({"passages": passages.as_input(), "pages": inputs});
    Prompt {
        task,
        system: system.into(),
        text,
        shape: None,
        input,
    }
}

/// What the neighbouring pages cover, those that are being written first.
fn page_list(
    context: &CompileContext,
    system: &str,
    drafts: &[Draft],
    assignments: &[Assignment],
) -> String {
    let mut list = PageList::new(list_tokens(context.model.room(system)));
    for draft in drafts
        .iter()
        .filter(|draft| ![OVERVIEW, SOURCE].contains(&draft.kind.as_str()))
        .take(MAX_LISTED)
    {
        let description = draft.page.front.text("description");
        let covers = description
            .as_ref()
            .or(draft.briefs.first())
            .or(draft.gists.first());
        let opening = covers.and_then(|text| sentences::whole(text).first().copied());
        list.add(&draft.title, &draft.kind, opening.unwrap_or_default());
    }
    let mut texts: Vec<&str> = Vec::new();
    for assignment in assignments {
        let draft = &drafts[assignment.draft];
        texts.push(&draft.title);
        texts.extend(
            draft
                .related
                .iter()
                .map(|statement| statement.page.as_str()),
        );
        texts.extend(
            assignment
                .incoming
                .iter()
                .map(|quote| quote.citation.quote.as_str()),
        );
    }
    list.add_existing(context.wiki, &related_pages(context.wiki, &texts));
    list.render()
}

/// What the schema and the planner say about a page. `explained` has the kinds of page that the prompt has explained.
fn guidance(wiki: &Wiki, draft: &Draft, explained: &mut BTreeSet<&'static str>) -> Vec<String> {
    let mut lines = Vec::new();
    let special = match draft.kind.as_str() {
        OVERVIEW => None,
        SOURCE => Some((
            include_str!("../prompts/source-page.md"),
            "This is the page about one source, as above.",
        )),
        _ if draft.is_derived() => Some((
            include_str!("../prompts/comparison.md"),
            "This page compares other pages, as above.",
        )),
        _ => None,
    };
    if let Some((full, short)) = special {
        lines.push(
            if explained.insert(short) {
                full.trim_end()
            } else {
                short
            }
            .into(),
        );
    }
    if draft.kind == ANSWER {
        lines.push(
            "This is a saved answer. Keep its form, and add only what the new passages say.".into(),
        );
    }
    if let Some(kind) = wiki.schema.page_type(&draft.kind) {
        if !kind.sections.is_empty() {
            lines.push(format!(
                "Use these headings, in this order, where there is something to say: {}",
                kind.sections.join("; ")
            ));
        }
        lines.extend(properties::guidance(kind, &draft.page));
    }
    lines.extend(draft.given.iter().cloned());
    let notes = if draft.briefs.is_empty() {
        &draft.gists
    } else {
        &draft.briefs
    };
    if !notes.is_empty() {
        lines.push(format!(
            "From the editor: {}",
            truncate(&notes.join(" "), 1500)
        ));
    }
    lines
}

fn present_text(draft: &Draft, assignment: &Assignment, old: &str) -> String {
    let page = &draft.page;
    if assignment.range != page.all() {
        let headings = |blocks: &[catena_page::Block]| {
            let texts = blocks.iter().filter_map(|block| match &block.kind {
                Kind::Heading { text, .. } => Some(text.plain()),
                _ => None,
            });
            truncate(&texts.collect::<Vec<_>>().join("; "), 300)
        };
        return format!(
            "The page is long, so you get one part of it. Write only that part again; the rest stays.\n\
            Headings before it: {}\nHeadings after it: {}\n<text>\n{}\n</text>",
            headings(&page.blocks[..assignment.range.start]),
            headings(&page.blocks[assignment.range.end..]),
            old.trim_end()
        );
    }
    if old.trim().is_empty() {
        return "It has no text yet.".into();
    }
    let words = page.word_count();
    let advice = if words > COMFORTABLE_WORDS && !draft.is_derived() {
        ", which is too long: give sections to child pages"
    } else {
        ""
    };
    format!(
        "Its text now, of {words} words{advice}:\n<text>\n{}\n</text>",
        old.trim_end()
    )
}

fn render_statements(statements: &[Statement], passages: &Passages) -> String {
    let mut ordered: Vec<&Statement> = statements.iter().collect();
    order::sort_by_key(&mut ordered, |statement| statement.position);
    order::sort_by_key(&mut ordered, |statement| {
        statements
            .iter()
            .take_while(|other| other.page != statement.page)
            .count()
    });
    let mut text = String::new();
    for (at, statement) in ordered.iter().enumerate() {
        if at == 0 || ordered[at - 1].page != statement.page {
            text += &format!("\n[[{}]]", statement.page);
        }
        let label = if statement.label.is_empty() {
            String::new()
        } else {
            format!("({}) ", statement.label)
        };
        text += &format!("\n- {label}{}", with_markers(&statement.claim, passages));
    }
    text
}

/// A claim's plain words, followed by the numbers of its passages.
pub fn with_markers(claim: &Claim, passages: &Passages) -> String {
    let mut text = without_markers(&claim.plain());
    text.extend(
        claim
            .citations
            .iter()
            .map(|citation| format!("[{}]", passages.number(citation))),
    );
    if claim.basis == Basis::Inferred {
        text += "[inference]";
    }
    text
}
