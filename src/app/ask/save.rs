//! Keeps an answer as a page. The model may have read only a page's prose, so every claim is checked again, against
//! its quotes as the sources have them today.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{escape, one_line};
use catena_notes::message;
use catena_notes::wording::truncate;
use catena_page::citation::link_to;
use catena_page::schema::ANSWER;
use catena_page::{Block, Kind, Page, Role, canvas, claims, claims_mut, placed, retain};
use catena_store::host::Host;
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self, Model, judge_of, reply};
use catena_store::session::Session;
use catena_store::settings::ModelChoice;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, linker};
use serde::Deserialize;
use serde_json::json;
use tsify::Tsify;

use super::answer::resolve;
use super::checking::Checker;
use super::evidence::{Evidence, Statement};
use super::forms::{self, Form};
use super::markdown::parse_turn;
use super::report::{Arm, SavedReport, Turn};
use super::scope::{QuoteStatus, Scope};

const STANDALONE: &str = include_str!("../prompts/standalone.md");
/// Marp shows the footnotes as a paragraph under the last slide's list, where five of them would fill it.
const SMALL_QUOTES: &str = "\"ul + p { font-size: 13px }\"";

/// An [`Answer`](super::report::Answer) is such a request as it stands.
#[derive(Debug, Deserialize, Tsify)]
pub struct SaveAnswerRequest {
    #[serde(flatten)]
    pub turn: Turn,
    /// By default the question.
    #[serde(default)]
    pub title: Option<String>,
    #[serde(default)]
    pub form: Form,
    #[serde(default)]
    pub dry_run: bool,
}

/// What checks the claims that are about to be saved.
pub(super) struct Verifier<'a> {
    pub scope: &'a Scope<'a>,
    pub evidence: &'a Evidence,
    pub model: &'a Model<'a>,
    judge: Option<&'a ModelChoice>,
    question: &'a str,
    /// Names and numbers that need no source.
    given: String,
}

pub async fn save_answer(
    session: &Session,
    host: &dyn Host,
    request: SaveAnswerRequest,
) -> Result<SavedReport> {
    let SaveAnswerRequest {
        turn,
        title,
        form,
        dry_run,
    } = request;
    let settings = session.settings.borrow().clone();
    let model = Model::for_questions(host, &settings).await?;
    // Pages that another tool wrote get no schema of ours. Without pages, this is the start of a new wiki.
    let has_pages = !Wiki::open(session, host).await?.catalog.pages.is_empty();
    let mut editor = if has_pages {
        crate::adopt::editor(session, host, "", dry_run).await?
    } else {
        Editor::open(session, host, "", dry_run).await?
    };
    let scope = Scope::new(&editor, host, Arm::Both);

    let (mut blocks, evidence) = reread(&scope, &turn).await;
    let titles = editor
        .catalog
        .pages
        .values()
        .take(2000)
        .map(|page| &page.title);
    let given = turn
        .follows
        .iter()
        .chain(titles)
        .flat_map(|text| [text, "\n"])
        .collect();
    let verifier = Verifier {
        scope: &scope,
        evidence: &evidence,
        model: &model,
        judge: judge_of(&settings),
        question: &turn.question,
        given,
    };
    verifier.keep_supported(&mut blocks).await?;
    if !claims(&blocks).iter().any(|claim| claim.is_cited()) {
        let why = message!(
            nothing_to_save,
            "The answer has no sentence that a source bears out, so nothing was saved. Ask again."
        );
        return Err(Error::new(ErrorCode::NotFound, why));
    }
    let question = standalone_question(&model, &turn).await?;
    let title = title
        .as_deref()
        .filter(|title| !title.trim().is_empty())
        .unwrap_or(&question);
    let title = truncate(&one_line(title), 100);

    let by_model = forms::by_model(form, &question, &blocks, &verifier).await?;
    let is_laid_out = by_model.is_some();
    let mut blocks = by_model.unwrap_or(blocks);
    resolve(&mut blocks, &evidence);
    for claim in claims_mut(&mut blocks)
        .into_iter()
        .filter(|claim| claim.is_cited())
    {
        claim.superseded = claim
            .citations
            .iter()
            .all(|citation| scope.is_set_aside(citation));
    }
    let description = description(&blocks);
    let disputes = disputes(&scope, &blocks).await;
    if !is_laid_out {
        blocks = forms::by_rule(form, &title, blocks, &scope);
    }
    // The last slide has to stay the one with the sources.
    let end = blocks.len() - if form == Form::Slides { 2 } else { 0 };
    let heading = (matches!(form, Form::Slides | Form::Canvas) && !disputes.is_empty())
        .then(|| Block::heading(2, "In dispute"));
    blocks.splice(end..end, heading.into_iter().chain(disputes));
    let warnings = scope.warnings.take();

    let mut page = Page::new(ANSWER, &host.now().date);
    page.set_shared("question", |page| {
        page.front.set_text("question", &question)
    });
    page.set_description(&description);
    page.blocks = blocks;
    editor.changes.set_title(message!(
        title_save_answer,
        "Save the answer {title}",
        title
    ));
    let mut path = String::new();
    editor
        .apply(|editor| {
            path = stage(editor, page.clone(), &title, &question, form);
            Ok(())
        })
        .await?;
    if !dry_run {
        model.forget().await;
    }
    Ok(SavedReport {
        page: path,
        changes: editor.finish(),
        warnings,
        usage: model.usage(),
    })
}

/// An answer's cited part, and the quotes that still hold. A claim that rests on any other cites a number that stands
/// for nothing.
pub(super) async fn reread(scope: &Scope<'_>, turn: &Turn) -> (Vec<Block>, Evidence) {
    let (mut evidence, mut numbers) = (Evidence::default(), Vec::new());
    for cited in &turn.citations {
        numbers.push(match scope.find_again(cited).await {
            Some((quote, source)) => evidence.add(Statement::quoting(quote, source.as_deref())),
            None => 0,
        });
    }
    (parse_turn(turn, scope, &evidence, &numbers), evidence)
}

impl Verifier<'_> {
    /// Takes out, with a warning each, the claims that their quotes do not bear out.
    pub async fn keep_supported(&self, blocks: &mut Vec<Block>) -> Result<()> {
        let faults = Checker::new(self.evidence, self.question, &self.given)
            .faults(blocks, &|_| true, self.model, self.judge)
            .await?;
        let mut keeps = Vec::new();
        for (at, place) in placed(blocks).iter().enumerate() {
            let has_quotes = self.evidence.behind(place.claim).is_some()
                && (place.claim.is_cited() || place.asserts_nothing());
            let is_kept = place.claim.text.is_empty() || (has_quotes && !faults.contains_key(&at));
            match faults.get(&at) {
                _ if is_kept => {}
                Some(fault) if has_quotes => {
                    self.scope
                        .warn(message!(left_out_of_answer, "Left out: {fault}", fault))
                }
                _ => self.scope.warn(message!(
                    left_out_without_quote,
                    "Left out: “{text}” rests on no words that a source has now.",
                    text = truncate(&place.claim.plain(), 120)
                )),
            }
            keeps.push(is_kept);
        }
        let mut keeps = keeps.into_iter();
        retain(blocks, &mut |_| keeps.next() == Some(true));
        Ok(())
    }
}

/// The question as someone who has not read the conversation needs it.
async fn standalone_question(model: &Model<'_>, turn: &Turn) -> Result<String> {
    let question = one_line(&turn.question);
    let Some(previous) = turn.follows.last() else {
        return Ok(question);
    };
    if !model.is_builtin() {
        let thread = turn.follows[turn.follows.len().saturating_sub(5)..]
            .iter()
            .chain([&question]);
        let text = thread
            .map(|question| format!("- {}\n", truncate(&one_line(question), 500)))
            .collect();
        let shape = Some(Shape::Object(vec![("question", Shape::Text)]));
        let input = json!({"question": question, "follows": turn.follows});
        match model
            .json(&Prompt {
                task: "standalone",
                system: STANDALONE.trim_end().into(),
                text,
                shape,
                input,
            })
            .await
        {
            Ok(written) if !reply::text(&written["question"]).is_empty() => {
                return Ok(truncate(&reply::text(&written["question"]), 500));
            }
            Err(error) if !model::is_bad_reply(&error) => return Err(error),
            _ => {}
        }
    }
    Ok(format!("{} {question}", one_line(previous)))
}

/// The first sentence that stands.
fn description(blocks: &[Block]) -> String {
    let is_sentence =
        |place: &catena_page::Placed| matches!(place.role, Role::Sentence | Role::Item);
    let mut sentences = placed(blocks)
        .into_iter()
        .filter(is_sentence)
        .map(|place| place.claim);
    let first = sentences.find(|claim| claim.is_cited() && !claim.superseded);
    truncate(&first.map(|claim| claim.plain()).unwrap_or_default(), 160)
}

/// The open disputes of which the answer cites only a part, and the resolved ones of which it cites a side that lost.
/// A saved answer must neither settle one by silence nor hide how it was settled.
async fn disputes(scope: &Scope<'_>, blocks: &[Block]) -> Vec<Block> {
    let own = claims(blocks);
    let is_cited = |side: &&catena_page::Claim| own.iter().any(|claim| claim.shares_evidence(side));
    let mut found: Vec<Block> = Vec::new();
    for (_, page) in blocks
        .iter()
        .flat_map(Block::citations)
        .flat_map(|citation| scope.citing_pages(citation))
    {
        for block in &page.blocks {
            let Kind::Callout(callout) = &block.kind else {
                continue;
            };
            let sides = if callout.is_dispute() {
                callout.sides()
            } else {
                continue;
            };
            let cited = sides
                .iter()
                .filter(|side| side.iter().any(is_cited))
                .count();
            let cites_loser = sides
                .iter()
                .flatten()
                .any(|claim| claim.superseded && is_cited(claim));
            let is_partial = !callout.is_resolved() && (1..sides.len()).contains(&cited);
            let mut copy = vec![Block::new(block.kind.clone())];
            // The person's words stay on their page, where alone they are theirs.
            for claim in claims_mut(&mut copy)
                .into_iter()
                .filter(|claim| claim.is_persons())
            {
                *claim = catena_page::Claim {
                    superseded: claim.superseded,
                    ..catena_page::Claim::new(&claim.plain(), claim.citations.clone())
                };
            }
            let mut is_wanted = (is_partial || cites_loser) && !found.contains(&copy[0]);
            for citation in block.citations() {
                is_wanted = is_wanted
                    && matches!(scope.quote_status(citation).await, QuoteStatus::Found(_));
            }
            if is_wanted {
                found.append(&mut copy);
            }
        }
    }
    found
}

fn stage(editor: &mut Editor, mut page: Page, title: &str, question: &str, form: Form) -> String {
    let folder = editor
        .schema
        .page_type(ANSWER)
        .map_or("answers", |kind| &kind.folder);
    let path = editor.free_path(&editor.schema.layout.join(folder), title, ANSWER);
    if form == Form::Slides {
        for (key, value) in [
            ("marp", "true"),
            ("headingDivider", "2"),
            ("style", SMALL_QUOTES),
        ] {
            page.set_shared(key, |page| page.front.set_literal(key, value));
        }
    } else {
        // Marp would show a link's brackets.
        linker::link(&mut page, &path, &editor.catalog, &editor.vault());
    }
    if form == Form::Canvas {
        let board = canvas::free_path(&path, &editor.vault());
        page.set_shared(canvas::PROPERTY, |page| {
            page.front
                .set_trusted(canvas::PROPERTY, &link_to(&board, "Canvas"))
        });
        editor.put(&board, Some(canvas::draw(&path, &page, question)));
    }
    editor.put_page(&path, &page);
    editor.log(
        "query",
        &truncate(question, 200),
        &[format!("Saved: {}", escape(&path))],
    );
    path
}
