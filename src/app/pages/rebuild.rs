//! Rebuilds an adopted page with citations. A sentence that its sources support gets their quotes, and one that they
//! do not stays as it is. A paragraph that is cited throughout becomes the compiler's.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use catena_compile::evidence::check::{Claim, Warnings};
use catena_compile::evidence::quote::{Numbered, Quote, relevance};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::list_marker_length;
use catena_notes::order;
use catena_notes::search::terms;
use catena_notes::vault::title;
use catena_page::citation::Citation;
use catena_page::prose::{readable, sentence_ranges};
use catena_page::{Block, Page};
use catena_store::host::{Host, Progress, Step};
use catena_store::model::prompt::{Prompt, Shape, instructions};
use catena_store::model::{self, Model, reply, tokens};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use serde::Deserialize;
use tsify::Tsify;

use super::{PageReport, declared, find, finish, sources_about};

const MAX_SOURCES: usize = 12;
/// Sentences that one call sees, and the calls that they get before they count as unsupported.
const GROUP: usize = 40;
const MAX_ROUNDS: usize = 3;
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
    let model = Model::language_model(host, &settings, "Rebuilding a page").await?;
    let mut editor = declared(
        session,
        host,
        &format!("Rebuild {}", title(&request.page)),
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
        let message = format!(
            "No source of the wiki is about {}. Link its sources from the page, or compile them.",
            title(&path)
        );
        return Err(Error::new(ErrorCode::NotFound, message));
    }

    let mut warnings = Warnings::default();
    let total = lines.len().div_ceil(GROUP);
    for (done, group) in lines.chunks_mut(GROUP).enumerate() {
        host.progress(&Progress {
            step: Step::Write,
            path: Some(path.clone()),
            message: "Finding quotes".into(),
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
        warnings.warn(format!(
            "No quote was found for {} of {} sentences. They stay as they were.",
            lines.len() - cited,
            lines.len()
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
    catena_store::wiki::provenance::create_records(editor, sources, page).await?;
    catena_store::wiki::provenance::record_citations(editor, path, None);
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
    paths.retain(|source| catena_store::wiki::provenance::is_citable(wiki, source));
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
    for path in paths.iter().take(MAX_SOURCES) {
        if let Ok(source) = sources.get(path).await {
            quotes.extend(
                (0..source.passages.len()).map(|index| Quote::from_source(wiki, &source, index)),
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
    for batch in tokens::batches(&ranked, room, |(_, quote)| quote.tokens())
        .into_iter()
        .take(MAX_ROUNDS)
    {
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
        let reply = match model
            .json(&Prompt {
                task: "rebuild",
                input: serde_json::Value::Null,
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
        for entry in reply::items(&reply["cited"]) {
            let number = reply::text(&entry["sentence"])
                .trim_start_matches('S')
                .parse::<usize>()
                .ok();
            let Some(line) = number.and_then(|number| open.get_mut(number.checked_sub(1)?)) else {
                continue;
            };
            let correction = Some(reply::text(&entry["correction"]))
                .filter(|text| !text.is_empty() && *text != line.words);
            let mut claim = Claim::from_text(correction.as_deref().unwrap_or(&line.words));
            claim.passages = reply::numbers(&entry["passages"]);
            match claim.check(&shown, subject, warnings) {
                _ if claim.passages.is_empty() => {}
                Ok(checked)
                    if correction.is_some()
                        && !is_correction(&claim.text, &line.words, &checked[0].citations) => {}
                Ok(checked) => {
                    line.citations.clone_from(&checked[0].citations);
                    if correction.is_some() {
                        warnings.warn(format!("Corrected “{}” to “{}”", line.words, claim.text));
                        line.corrected = Some(
                            checked
                                .iter()
                                .map(|sentence| sentence.text.as_str())
                                .collect::<Vec<_>>()
                                .join(" "),
                        );
                    }
                }
                Err(fault) => warnings.warn(format!("Not cited: {fault}")),
            }
        }
    }
    Ok(())
}

/// A correction changes a detail to what the quotes say. Anything more would put a model's words in a person's mouth.
fn is_correction(new: &str, old: &str, citations: &[Citation]) -> bool {
    let known: Vec<String> = citations
        .iter()
        .map(|citation| citation.quote.as_str())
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
