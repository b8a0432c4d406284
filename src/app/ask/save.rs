//! Keeps an answer as a page. Its quotes are looked up in their sources again, so what is saved holds today.

use catena_compile::evidence::check::Warnings;
use catena_compile::evidence::quote::Quote;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{escape, escape_prose, one_line};
use catena_notes::wording::truncate;
use catena_page::Block;
use catena_page::Claim;
use catena_page::Page;
use catena_page::canvas;
use catena_page::citation::{Citation, link_to};
use catena_page::schema::ANSWER;
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::linker;
use serde::Deserialize;
use tsify::Tsify;

use super::answer::Paragraphs;
use super::forms::{Form, Material};
use super::library::Library;
use super::reply::{is_fair_label, setting};
use super::report::{AnswerCitation, AnswerParagraph, SavedReport};
use super::standing::Standing;

/// Marp shows the footnotes as a paragraph under the last slide's list, where five of them would fill it.
const SMALL_QUOTES: &str = "\"ul + p { font-size: 13px }\"";

/// An [`Answer`](super::report::Answer) is such a request as it stands.
#[derive(Debug, Deserialize, Tsify)]
pub struct SaveAnswerRequest {
    pub question: String,
    pub paragraphs: Vec<AnswerParagraph>,
    pub citations: Vec<AnswerCitation>,
    /// By default the question.
    #[serde(default)]
    pub title: Option<String>,
    #[serde(default)]
    pub form: Form,
    #[serde(default)]
    pub dry_run: bool,
}

pub async fn save_answer(
    session: &Session,
    host: &dyn Host,
    request: SaveAnswerRequest,
) -> Result<SavedReport> {
    let settings = session.settings.borrow().clone();
    let model = super::model(host, &settings).await?;
    let title = request
        .title
        .as_deref()
        .filter(|title| !title.trim().is_empty())
        .unwrap_or(&request.question);
    let title = truncate(&one_line(title), 100);
    let mut editor = Editor::open(
        session,
        host,
        &format!("Save the answer {title}"),
        request.dry_run,
    )
    .await?;
    let mut warnings = Warnings::default();

    let library = Library::new(&editor, host, false);
    let (paragraphs, quotes) = verified(&library, &request, &mut warnings).await;
    if paragraphs.is_empty() {
        let message =
            "The answer has no sentence that a source bears out, so nothing was saved. Ask again.";
        return Err(Error::new(ErrorCode::NotFound, message));
    }
    let disputes = disputes(&library, &quotes).await;
    let material = Material {
        wiki: &editor,
        question: &request.question,
        title: &title,
        paragraphs,
        quotes,
    };
    let mut contents = material
        .contents(request.form, &model, &mut warnings)
        .await?;
    // The last slide has to stay the one with the sources.
    let at = contents.len() - if request.form == Form::Slides { 2 } else { 0 };
    let heading = matches!(request.form, Form::Slides | Form::Canvas) && !disputes.is_empty();
    contents.splice(
        at..at,
        heading
            .then(|| Block::heading(2, "In dispute"))
            .into_iter()
            .chain(disputes),
    );

    let mut path = String::new();
    let stage = |editor: &mut Editor| {
        path = stage(editor, &request, &title, &contents);
        Ok(())
    };
    editor.apply(stage).await?;
    if !request.dry_run {
        model.forget().await;
    }
    Ok(SavedReport {
        page: path,
        changes: editor.finish(),
        warnings: warnings.warnings,
        usage: model.usage(),
    })
}

/// The sentences whose quotes all hold, and those quotes.
async fn verified(
    library: &Library<'_>,
    request: &SaveAnswerRequest,
    warnings: &mut Warnings,
) -> (Paragraphs, Vec<Quote>) {
    let mut found: Vec<Option<Quote>> = Vec::new();
    for AnswerCitation { source, quote, .. } in &request.citations {
        let read = if library.wiki.holds(source) {
            None
        } else {
            library.sources.get(source).await.ok()
        };
        found.push(read.and_then(|source| library.quote(&source, quote)));
    }
    let (mut paragraphs, mut used) = (Paragraphs::new(), Vec::<Quote>::new());
    for paragraph in &request.paragraphs {
        let mut sentences = Vec::new();
        for sentence in &paragraph.sentences {
            let quotes = sentence
                .citations
                .iter()
                .map(|number| found.get(number.checked_sub(1)?)?.as_ref());
            let Some(quotes) = quotes
                .collect::<Option<Vec<&Quote>>>()
                .filter(|quotes| !quotes.is_empty())
            else {
                let why = "rests on a wiki page, or on words that its source no longer has";
                warnings.warn(format!(
                    "Left out: “{}” {why}.",
                    truncate(&one_line(&sentence.text), 120)
                ));
                continue;
            };
            let citations = quotes.iter().map(|quote| quote.citation.clone()).collect();
            let struck = quotes
                .iter()
                .all(|quote| is_set_aside(library, &quote.citation));
            sentences.push(Claim {
                text: escape_prose(&sentence.text),
                citations,
                superseded: struck,
                ..Claim::default()
            });
            for quote in quotes {
                if !used
                    .iter()
                    .any(|known| known.citation.is_same(&quote.citation))
                {
                    used.push(quote.clone());
                }
            }
        }
        paragraphs.extend((!sentences.is_empty()).then(|| (paragraph.heading.clone(), sentences)));
    }
    let evidence: String = used.iter().map(setting).collect();
    for (heading, _) in &mut paragraphs {
        heading.take_if(|heading| !is_fair_label(heading, &evidence));
    }
    (paragraphs, used)
}

/// Whether a page has struck the passage through, as superseded or decided against.
fn is_set_aside(library: &Library, citation: &Citation) -> bool {
    let mut pages = library
        .holders(citation)
        .into_iter()
        .filter_map(|path| library.wiki.page(&path));
    pages.any(|page| page.set_aside().iter().any(|other| other.is_same(citation)))
}

/// The open disputes of which the answer cites only a part, and the resolved ones of which it cites a side that lost.
/// A saved answer must neither settle one by silence nor hide how it was settled.
async fn disputes(library: &Library<'_>, quotes: &[Quote]) -> Vec<Block> {
    let mut found: Vec<Block> = Vec::new();
    let is_cited = |sentence: &Claim| quotes.iter().any(|quote| sentence.cites(&quote.citation));
    let holders = quotes
        .iter()
        .flat_map(|quote| library.holders(&quote.citation));
    for page in holders.filter_map(|path| library.wiki.page(&path)) {
        for content in page.blocks.iter().filter(|block| !block.has_persons_text()) {
            let Some(dispute) = content.as_dispute() else {
                continue;
            };
            let cited = dispute
                .sides()
                .iter()
                .filter(|side| side.iter().copied().any(is_cited))
                .count();
            let cites_loser = content
                .claims()
                .into_iter()
                .any(|sentence| sentence.superseded && is_cited(sentence));
            let is_partial = !dispute.is_resolved() && (1..dispute.sides().len()).contains(&cited);
            let mut is_wanted = (is_partial || cites_loser) && !found.contains(content);
            for citation in content.citations() {
                is_wanted =
                    is_wanted && matches!(library.standing(citation).await, Standing::Holds(_));
            }
            found.extend(is_wanted.then(|| content.clone()));
        }
    }
    found
}

fn stage(
    editor: &mut Editor,
    request: &SaveAnswerRequest,
    title: &str,
    contents: &[Block],
) -> String {
    let folder = editor
        .schema
        .page_type(ANSWER)
        .map_or("answers", |kind| &kind.folder);
    let path = editor.free_path(&editor.schema.layout.join(folder), title, ANSWER);
    let mut page = Page::new(ANSWER, &editor.host.now().date);
    page.set_shared("question", |page| {
        page.front.set_text("question", &request.question)
    });
    let first = request
        .paragraphs
        .iter()
        .flat_map(|paragraph| &paragraph.sentences)
        .map(|sentence| one_line(&sentence.text));
    let mut kept = first.filter(|text| {
        contents
            .iter()
            .flat_map(Block::claims)
            .any(|kept| !kept.superseded && kept.plain() == *text)
    });
    page.set_description(&truncate(&kept.next().unwrap_or_default(), 160));
    if request.form == Form::Slides {
        for (key, value) in [
            ("marp", "true"),
            ("headingDivider", "2"),
            ("style", SMALL_QUOTES),
        ] {
            page.set_shared(key, |page| page.front.set_literal(key, value));
        }
    }
    for content in contents {
        page.blocks.push(content.clone());
    }
    // Marp would show a link's brackets.
    if request.form != Form::Slides {
        linker::link(&mut page, &path, &editor.catalog, &editor.vault());
    }
    if request.form == Form::Canvas {
        let board = canvas::free_path(&path, &editor.vault());
        page.set_shared(canvas::PROPERTY, |page| {
            page.front
                .set_trusted(canvas::PROPERTY, &link_to(&board, "Canvas"))
        });
        editor.put(&board, Some(canvas::draw(&path, &page, &request.question)));
    }
    editor.put_page(&path, &page);
    editor.log(
        "query",
        &truncate(&request.question, 200),
        &[format!("Saved: {}", escape(&path))],
    );
    path
}
