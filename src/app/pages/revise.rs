//! The operations that have a model write pages again, or compare them.

use catena_compile::batch::estimate;
use catena_compile::context::CompileContext;
use catena_compile::report::Estimate;
use catena_compile::select::tidy_path;
use catena_compile::select::waiting::{Reviewed, WaitingReview};
use catena_compile::write::draft::Draft;
use catena_compile::{review, revise};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::Message;
use catena_page::names::name_key;
use catena_page::schema::ANSWER;
use catena_store::host::Host;
use catena_store::host::proposal::{Decision, Proposal};
use catena_store::model::{self, Model};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::catalog::title_of;
use catena_store::wiki::editor::Editor;
use serde::Deserialize;
use tsify::Tsify;

use super::{PageReport, check_name, declared, find, finish};

/// Pages that are written and committed together, so that an interruption loses little.
const GROUP: usize = 24;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct ReviseRequest {
    /// A page's path or name.
    pub page: Option<String>,
    /// Revises every subject page, and then the overview.
    pub all: bool,
    /// What should change. Without it, a page is brought into line with the schema.
    pub instruction: Option<String>,
    /// Those of a review that is shown again.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// Asks the host for a decision on each page.
    pub review: bool,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct CompareRequest {
    /// Paths or names, two or more.
    pub pages: Vec<String>,
    /// The new page's name; by default made of its subjects'.
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub dry_run: bool,
}

pub async fn revise(
    session: &Session,
    host: &dyn Host,
    request: ReviseRequest,
) -> Result<PageReport> {
    let settings = session.settings.borrow().clone();
    let model = Model::language_model(host, &settings, message!(work_revising, "Revising")).await?;
    let mut editor = declared(
        session,
        host,
        message!(title_revise_all, "Revise the pages"),
        request.dry_run,
    )
    .await?;
    let groups = groups(&editor, &request)?;
    let first = groups
        .first()
        .and_then(|group| group.first())
        .cloned()
        .unwrap_or_default();
    if !request.all {
        editor.changes.set_title(message!(
            title_revise,
            "Revise {name}",
            name = title_of(&first, &editor.schema)
        ));
    }
    let sources = Sources::new(session, host);
    let (mut warnings, mut done) = (Vec::new(), 0);
    let total = groups.iter().map(Vec::len).sum();
    for paths in groups {
        let context = CompileContext {
            wiki: &editor,
            host,
            sources: &sources,
            model: &model,
            judge: model::judge_of(&settings),
            path: &paths[0],
            count: (done, total),
            notes: &[],
        };
        done += paths.len();
        let mut drafts = match write_group(context, &paths, &request).await {
            Ok(drafts) => drafts,
            Err(error) if model::is_bad_reply(&error) => {
                model.forget().await;
                if !request.all {
                    return Err(error);
                }
                warnings.push(message!(
                    pages_not_revised,
                    "Not revised: {pages}. {error}",
                    pages = paths.join(", "),
                    error
                ));
                continue;
            }
            Err(error) => return Err(error),
        };
        for draft in &mut drafts {
            warnings.append(&mut draft.warnings);
            if !request.review {
                warnings.extend(draft.migration_warnings());
            }
        }
        drafts.retain(Draft::is_changed);
        if drafts.is_empty() {
            continue;
        }
        let stage = |editor: &mut Editor| {
            revise::stage(editor, &drafts)?;
            let titles: Vec<&str> = drafts.iter().map(|draft| draft.title.as_str()).collect();
            editor.log("revise", &titles.join(", "), &[model.log_line()]);
            Ok(())
        };
        editor.apply(stage).await?;
    }
    finish(editor, first, warnings, Some(&model)).await
}

/// No drafts if a person rejects them.
async fn write_group(
    context: CompileContext<'_>,
    paths: &[String],
    request: &ReviseRequest,
) -> Result<Vec<Draft>> {
    let mut notes: Vec<String> = request
        .instruction
        .iter()
        .chain(&request.notes)
        .map(|text| one_line(text))
        .filter(|text| !text.is_empty())
        .collect();
    loop {
        let mut drafts = revise::revise(
            &CompileContext {
                notes: &notes,
                ..context
            },
            paths,
        )
        .await?;
        if !request.review || !drafts.iter().any(Draft::is_changed) {
            return Ok(drafts);
        }
        let warnings: Vec<Message> = drafts
            .iter()
            .flat_map(|draft| draft.warnings.clone())
            .collect();
        let pages = review::page_proposals(&drafts, &|citation| {
            review::evidence(context.wiki, citation)
        });
        let proposal = Proposal {
            source: paths[0].clone(),
            title: drafts[0].title.clone(),
            takeaways: Vec::new(),
            pages,
            warnings,
        };
        let waiting = WaitingReview {
            path: paths[0].clone(),
            operation: Reviewed::Revise,
            notes: notes.clone(),
            topic: None,
            upgrade: false,
        };
        match waiting
            .decide(context.host, &proposal, request.dry_run)
            .await?
        {
            Decision::Accept { declined } => {
                review::decline_in(&mut drafts, &declined);
                return Ok(drafts);
            }
            Decision::Reject => return Ok(Vec::new()),
            Decision::Retry { note } => notes.push(one_line(&note)),
        }
    }
}

pub async fn estimate_revision(
    session: &Session,
    host: &dyn Host,
    request: ReviseRequest,
) -> Result<Estimate> {
    let settings = session.settings.borrow().clone();
    let model = Model::language_model(host, &settings, message!(work_revising, "Revising")).await?;
    let wiki = Wiki::open(session, host).await?;
    let pages = groups(&wiki, &request)?.concat();
    Ok(Estimate {
        usage: estimate::revision(&wiki, &model, &pages),
        sources: pages,
    })
}

/// The pages that a request means. Comparisons and the overview are drawn from the others, and so come after them.
fn groups(wiki: &Wiki, request: &ReviseRequest) -> Result<Vec<Vec<String>>> {
    let is_revisable = |path: &String| {
        wiki.page(path)
            .is_some_and(|page| page.read_only.is_none() && page.own_claims().next().is_some())
    };
    match (&request.page, request.all) {
        (Some(name), false) => {
            let path = tidy_path(wiki, name);
            let path = if wiki.can_cite(&path) && wiki.vault().contains(&path) {
                path
            } else {
                find(wiki, name)?.0
            };
            wiki.page(&path).unwrap_or_default().writable(&path)?;
            if !is_revisable(&path) && path != wiki.schema.layout.overview {
                let message = message!(
                    nothing_to_revise,
                    "{path} has no cited text of the compiler's, and yours is never rewritten. Rebuild it with citations first.",
                    path
                );
                return Err(Error::new(ErrorCode::Usage, message));
            }
            Ok(vec![vec![path]])
        }
        (None, true) => {
            let pages = |is_comparison: bool| {
                let such =
                    wiki.catalog.pages.iter().filter(|(_, page)| {
                        page.kind != ANSWER && page.is_comparison == is_comparison
                    });
                such.map(|(path, _)| path.clone())
                    .filter(is_revisable)
                    .collect::<Vec<String>>()
            };
            let overview = [wiki.schema.layout.overview.clone()]
                .into_iter()
                .filter(is_revisable)
                .collect();
            let size = if request.review { 1 } else { GROUP };
            Ok([pages(false), pages(true), overview]
                .iter()
                .flat_map(|paths| paths.chunks(size))
                .map(<[String]>::to_vec)
                .collect())
        }
        _ => Err(Error::new(
            ErrorCode::Usage,
            message!(
                revise_needs_page,
                "Name one page to revise, or ask for all."
            ),
        )),
    }
}

pub async fn compare(
    session: &Session,
    host: &dyn Host,
    request: CompareRequest,
) -> Result<PageReport> {
    let settings = session.settings.borrow().clone();
    let model =
        Model::language_model(host, &settings, message!(work_comparing, "Comparing")).await?;
    let mut editor = declared(
        session,
        host,
        message!(title_compare, "Compare pages"),
        request.dry_run,
    )
    .await?;
    let mut subjects: Vec<String> = Vec::new();
    for name in &request.pages {
        let (path, page) = find(&editor, name)?;
        if page.own_claims().next().is_none() {
            let message = message!(
                nothing_to_compare,
                "{path} has no cited text to compare. Rebuild it with citations first.",
                path
            );
            return Err(Error::new(ErrorCode::Usage, message));
        }
        if !subjects.contains(&path) {
            subjects.push(path);
        }
    }
    if subjects.len() < 2 {
        return Err(Error::new(
            ErrorCode::Usage,
            message!(
                compare_needs_pages,
                "Name two or more different pages to compare."
            ),
        ));
    }
    let titles: Vec<&str> = subjects
        .iter()
        .map(|path| title_of(path, &editor.schema))
        .collect();
    let name = request
        .name
        .map_or_else(|| titles.join(" vs "), |name| one_line(&name));
    check_name(&name)?;
    if let Some(page) = editor.catalog.with_key(&name_key(&name)).first() {
        let message = message!(
            comparison_exists,
            "{name} has a page already: {page}. Revise it, or give another name.",
            name,
            page = *page
        );
        return Err(Error::new(ErrorCode::Conflict, message));
    }

    let sources = Sources::new(session, host);
    let context = CompileContext {
        wiki: &editor,
        host,
        sources: &sources,
        model: &model,
        judge: model::judge_of(&settings),
        path: &subjects[0],
        count: (0, 1),
        notes: &[],
    };
    let written = revise::compare(&context, &name, &subjects).await.and_then(|drafts| {
        if drafts[0].claim_count() > 0 {
            return Ok(drafts);
        }
        Err(Error::new(ErrorCode::BadReply, message!(comparison_empty, "The model wrote nothing that the pages' quotes support. Try again, or pick a stronger model.")))
    });
    if written.as_ref().is_err_and(model::is_bad_reply) {
        model.forget().await;
    }
    let mut drafts = written?;
    editor
        .changes
        .set_title(message!(title_create, "Create {name}", name));
    let stage = |editor: &mut Editor| {
        revise::stage(editor, &drafts)?;
        editor.log("create", &name, &[model.log_line()]);
        Ok(())
    };
    editor.apply(stage).await?;
    let draft = drafts.swap_remove(0);
    finish(editor, draft.path, draft.warnings, Some(&model)).await
}
