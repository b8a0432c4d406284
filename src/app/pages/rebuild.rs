//! Rebuilds an adopted page with citations. A sentence that its sources support gets their quotes, and one that they
//! do not stays as it is. A paragraph that is cited throughout becomes the compiler's.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use catena_compile::evidence::quote::{Numbered, Quote, relevance};
use catena_compile::evidence::{Candidate, Role, Shown, verify};
use catena_compile::report::Warnings;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::list_marker_length;
use catena_notes::message;
use catena_notes::order;
use catena_notes::search::terms;
use catena_notes::vault::title;
use catena_page::citation::Citation;
use catena_page::prose::{readable, sentence_ranges};
use catena_page::{Block, Claim, Page};
use catena_store::host::{Host, Progress, Step};
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::{self, Model, reply, tokens};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::provenance;
use serde::Deserialize;
use serde_json::json;
use tsify::Tsify;

use super::{PageReport, declared, find, finish, sources_about};

/// The most passages that one sentence may cite.
const MAX_QUOTES: usize = 8;
/// Sentences that one call sees.
const GROUP: usize = 40;
const MAX_CALL_TOKENS: usize = 12_000;

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct RebuildRequest {
    pub page: String,
    #[serde(default)]
    pub dry_run: bool,
}

/// One of a person's sentences.
struct Line {
    block: usize,
    range: Range<usize>,
    words: String,
    /// Other words for it, where its source says otherwise.
    corrected: Option<String>,
    citations: Vec<Citation>,
}

pub async fn rebuild(
    session: &Session,
    host: &dyn Host,
    request: RebuildRequest,
) -> Result<PageReport> {
    let settings = session.settings.borrow().clone();
    let model = Model::language_model(
        host,
        &settings,
        message!(work_rebuilding, "Rebuilding a page"),
    )
    .await?;
    let mut editor = declared(
        session,
        host,
        message!(title_rebuild, "Rebuild {name}", name = title(&request.page)),
        request.dry_run,
    )
    .await?;
    let (path, mut page) = find(&editor, &request.page)?;
    let mut lines: Vec<Line> = page
        .blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| block.is_persons())
        .flat_map(uncited)
        .collect();
    if lines.is_empty() {
        return Ok(PageReport {
            page: path,
            ..PageReport::default()
        });
    }
    catena_compile::documents::index_compiled(&editor, host).await?;
    let sources = Sources::new(session, host);
    let quotes = passages(&editor, &sources, &path, &page).await;
    if quotes.is_empty() {
        let message = message!(
            no_source_for_page,
            "No source of the wiki is about {name}. Link its sources from the page, or compile them.",
            name = title(&path)
        );
        return Err(Error::new(ErrorCode::NotFound, message));
    }

    let mut warnings = Warnings::default();
    let total = lines.len().div_ceil(GROUP);
    for (done, group) in lines.chunks_mut(GROUP).enumerate() {
        host.progress(&Progress {
            step: Step::Write,
            path: Some(path.clone()),
            message: message!(finding_quotes, "Finding quotes"),
            done,
            total,
        });
        cite(&editor, &model, title(&path), group, &quotes, &mut warnings).await?;
    }
    let cited = lines
        .iter()
        .filter(|line| !line.citations.is_empty())
        .count();
    if cited < lines.len() {
        warnings.warn(message!(
            sentences_uncited,
            "No quote was found for {missed} of {all} sentences. They stay as they were.",
            missed = lines.len() - cited,
            all = lines.len()
        ));
    }
    if cited > 0 {
        write(&mut page, &lines);
        stage(&mut editor, &sources, &path, &page, cited, &model).await?;
    }
    finish(editor, path, warnings.warnings, Some(&model)).await
}

async fn stage(
    editor: &mut Editor<'_>,
    sources: &Sources<'_>,
    path: &str,
    page: &Page,
    cited: usize,
    model: &Model<'_>,
) -> Result<()> {
    editor.put_page(path, page);
    provenance::create_records(editor, sources, page).await?;
    provenance::record_citations(editor, path, None);
    editor.log(
        "rebuild",
        title(path),
        &[format!("Cited {cited} sentences"), model.log_line()],
    );
    Ok(())
}

/// A block's sentences that have no footnote.
fn uncited((at, block): (usize, &Block)) -> Vec<Line> {
    let ranges = sentence_ranges(block.as_read())
        .into_iter()
        .filter(|range| !block.as_read()[range.clone()].contains("[^"));
    ranges
        .map(|range| Line {
            block: at,
            words: readable(&block.as_read()[range.clone()]),
            range,
            corrected: None,
            citations: Vec::new(),
        })
        .collect()
}

/// The passages of the sources that the page names, or else of those that a search for it finds.
async fn passages(wiki: &Wiki<'_>, sources: &Sources<'_>, path: &str, page: &Page) -> Vec<Quote> {
    let mut paths: Vec<String> = {
        let vault = wiki.vault();
        // A page often names a source's summary, which names the source.
        let linked = vault
            .links(path)
            .into_iter()
            .filter_map(|link| vault.resolve(link, path));
        let summaries = linked
            .filter(|other| catena_notes::paths::is_inside(other, &wiki.schema.layout.sources));
        let mut pages = vec![(path, page.front.clone())];
        pages.extend(summaries.filter_map(|other| Some((other, wiki.page(other)?.front))));
        crate::adopt::named_by(&vault, &wiki.schema.layout, &pages)
            .into_iter()
            .map(String::from)
            .collect()
    };
    paths.retain(|source| provenance::is_citable(wiki, source));
    if paths.is_empty() {
        paths = sources_about(
            wiki,
            &page
                .front
                .text("title")
                .unwrap_or_else(|| title(path).into()),
        );
    }
    let mut quotes = Vec::new();
    for path in &paths {
        if let Ok(source) = sources.get(path).await {
            quotes.extend(
                provenance::usable_passages(wiki, &source)
                    .into_iter()
                    .map(|index| Quote::from_source(wiki, &source, index)),
            );
        }
    }
    quotes
}

/// Shows the likeliest passages first, and further ones while sentences are left. Across languages no passage is
/// likelier than another, and the sources are read in order.
async fn cite(
    wiki: &Wiki<'_>,
    model: &Model<'_>,
    subject: &str,
    lines: &mut [Line],
    quotes: &[Quote],
    warnings: &mut Warnings,
) -> Result<()> {
    let system = instructions(include_str!("../prompts/rebuild.md"), &wiki.schema);
    let wanted: BTreeSet<String> = lines.iter().flat_map(|line| terms(&line.words)).collect();
    let mut ranked: Vec<(f32, &Quote)> = quotes
        .iter()
        .map(|quote| (relevance(&quote.citation.quote, &wanted), quote))
        .collect();
    order::sort_descending(&mut ranked, |(score, ..)| f64::from(*score));
    let own: usize = lines
        .iter()
        .map(|line| tokens::estimate(&line.words) + 4)
        .sum();
    let room = model
        .room(&system)
        .min(MAX_CALL_TOKENS)
        .saturating_sub(own)
        .max(300)
        * 4
        / 5;
    for batch in tokens::batches(&ranked, room, |(_, quote)| quote.tokens()) {
        let mut open: Vec<&mut Line> = lines
            .iter_mut()
            .filter(|line| line.citations.is_empty())
            .collect();
        if open.is_empty() {
            break;
        }
        let shown = Numbered::new(batch.iter().map(|(_, quote)| (*quote).clone()));
        let listed: String = (1..)
            .zip(&open)
            .map(|(number, line)| format!("\nS{number}: {}", line.words))
            .collect();
        let text = format!(
            "# Passages\n{}\n\n# Sentences of the page: {subject}{listed}",
            shown.render()
        );
        let entry = Shape::Object(vec![
            ("sentence", Shape::Number),
            ("passages", Shape::Number.list(4)),
            ("correction", Shape::Text),
        ]);
        let shape = Some(Shape::Object(vec![("cited", entry.list(open.len()))]));
        let numbered = (1..).zip(shown.all());
        let input = json!({
            "passages": Vec::from_iter(numbered.map(|(number, quote)| json!({"number": number, "text": quote.citation.quote}))),
            "sentences": Vec::from_iter(open.iter().map(|line| &line.words)),
        });
        let reply = match model
            .json(&Prompt {
                task: "rebuild",
                input,
                system: system.clone(),
                text,
                shape,
            })
            .await
        {
            Err(error) if model::is_bad_reply(&error) => {
                warnings.warn(error.message);
                continue;
            }
            reply => reply?,
        };
        let entries = reply::items(&reply["cited"]).iter();
        let found: Vec<Found> = entries
            .filter_map(|entry| Found::read(entry, &open, &shown))
            .collect();
        let candidate = |found: &Found| {
            let text = found.correction.as_ref().unwrap_or(&open[found.line].words);
            Candidate::new(Role::Statement, text)
                .citing(found.quotes.iter().copied())
                .under(subject)
        };
        let candidates: Vec<Candidate> = found.iter().map(candidate).collect();
        let judge = model::judge_of(&wiki.session.settings.borrow()).cloned();
        let faults = verify(
            &candidates,
            &Shown::new(shown.all()).given(subject),
            model,
            judge.as_ref(),
        )
        .await?;
        for (found, fault) in found.into_iter().zip(faults) {
            if let Some(fault) = fault {
                warnings.warn(message!(not_cited, "Not cited: {fault}", fault));
                continue;
            }
            let line = &mut open[found.line];
            line.citations = found
                .quotes
                .iter()
                .map(|quote| quote.citation.clone())
                .collect();
            if let Some(new) = found.correction {
                line.corrected = Some(Claim::label(&new).text);
                warnings.warn(message!(
                    sentence_corrected,
                    "Corrected “{old}” to “{new}”",
                    old = line.words.clone(),
                    new
                ));
            }
        }
    }
    Ok(())
}

/// The support that a model names for a sentence.
struct Found<'a> {
    /// Its position among the sentences that were shown.
    line: usize,
    quotes: Vec<&'a Quote>,
    correction: Option<String>,
}

impl<'a> Found<'a> {
    fn read(entry: &serde_json::Value, lines: &[&mut Line], shown: &'a Numbered) -> Option<Self> {
        let number: usize = reply::text(&entry["sentence"])
            .trim_start_matches('S')
            .parse()
            .ok()?;
        let line = number.checked_sub(1)?;
        let words = &lines.get(line)?.words;
        let numbers = BTreeSet::from_iter(reply::numbers(&entry["passages"]));
        let quotes: Vec<&Quote> = numbers
            .into_iter()
            .map(|number| shown.get(number))
            .collect::<Option<_>>()?;
        let correction = Some(reply::text(&entry["correction"]))
            .filter(|text| !text.is_empty() && text != words);
        let is_usable = (1..=MAX_QUOTES).contains(&quotes.len())
            && correction
                .as_ref()
                .is_none_or(|new| is_correction(new, words, &quotes));
        is_usable.then_some(Self {
            line,
            quotes,
            correction,
        })
    }
}

/// A correction changes a detail to what the quotes say. Anything more would put a model's words in a person's mouth.
fn is_correction(new: &str, old: &str, quotes: &[&Quote]) -> bool {
    let known: Vec<String> = quotes
        .iter()
        .map(|quote| quote.citation.quote.as_str())
        .chain([old])
        .flat_map(terms)
        .collect();
    strsim::sorensen_dice(new, old) >= 0.6 && terms(new).iter().all(|term| known.contains(term))
}

/// A sentence's Markdown with its correction, which keeps its links and emphasis if it changes just one word.
fn worded(markdown: &str, line: &Line) -> String {
    let Some(corrected) = &line.corrected else {
        return markdown.into();
    };
    let (old, new): (Vec<&str>, Vec<&str>) = (
        line.words.split(' ').collect(),
        corrected.split(' ').collect(),
    );
    let changes: Vec<_> = old
        .iter()
        .zip(&new)
        .filter(|(old, new)| old != new)
        .collect();
    let in_place = match changes[..] {
        [(was, is)] if old.len() == new.len() && markdown.matches(was).count() == 1 => {
            markdown.replace(was, is)
        }
        _ => String::new(),
    };
    // Inside a link, the word could be the link's target.
    let has_same_links = || {
        in_place
            .split("[[")
            .skip(1)
            .zip(markdown.split("[[").skip(1))
            .all(|(one, other)| one.split("]]").next() == other.split("]]").next())
    };
    if readable(&in_place) == readable(corrected) && has_same_links() {
        in_place
    } else {
        corrected.clone()
    }
}

fn write(page: &mut Page, lines: &[Line]) {
    let mut blocks: BTreeMap<usize, Vec<&Line>> = BTreeMap::new();
    lines
        .iter()
        .for_each(|line| blocks.entry(line.block).or_default().push(line));
    for (id, lines) in blocks.into_iter().rev() {
        let old = page.blocks[id].as_read().to_owned();
        let (mut text, mut done, mut is_whole) = (String::new(), 0, list_marker_length(&old) == 0);
        for line in lines.into_iter().filter(|line| !line.citations.is_empty()) {
            let gap = &old[done..line.range.start];
            is_whole &= gap.trim().is_empty();
            text.extend([gap, &worded(&old[line.range.clone()], line)]);
            text.extend(line.citations.iter().map(|citation| page.marker(citation)));
            done = line.range.end;
        }
        page.accept_text(id, &(text + &old[done..]));
        if is_whole && old[done..].trim().is_empty() {
            page.take_over(id);
        }
    }
}
