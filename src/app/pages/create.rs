//! Writes a wanted page from the sources that the wiki has taken in already.

use catena_compile::context::CompileContext;
use catena_compile::evidence::quote::Quote;
use catena_compile::write::draft::Draft;
use catena_compile::write::routing::MIN_SENTENCES;
use catena_compile::write::{staging, write};
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::Link;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::vault::file_name;
use catena_page::Page;
use catena_page::names::{file_stem, holds_name, holds_spelling, name_key};
use catena_store::host::Host;
use catena_store::model::{self, Model};
use catena_store::session::Session;
use catena_store::sources::Sources;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::{Wiki, linker, provenance};
use serde::Deserialize;
use tsify::Tsify;

use super::relink::aimed;
use super::{PageReport, check_name, declared, finish, sources_about};

const MAX_SOURCES: usize = 8;
const MAX_PASSAGES: usize = 8;
const MAX_LINKED_PAGES: usize = 30;

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct CreateRequest {
    pub name: String,
    /// One of the schema's types; by default its first.
    #[serde(default)]
    pub kind: Option<String>,
    #[serde(default)]
    pub dry_run: bool,
}

pub async fn create(
    session: &Session,
    host: &dyn Host,
    request: CreateRequest,
) -> Result<PageReport> {
    let settings = session.settings.borrow().clone();
    check_name(&request.name)?;
    let model = Model::new(host, &settings, settings.model.as_ref()).await?;
    let name = one_line(&request.name);
    let mut editor = declared(
        session,
        host,
        message!(title_create, "Create {name}", name),
        request.dry_run,
    )
    .await?;
    let is_namesake = |path: &&&str| {
        let page = editor.catalog.pages.get(path);
        page.is_none_or(|page| page.is_called(&name))
    };
    if let Some(page) = editor
        .catalog
        .with_key(&name_key(&name))
        .iter()
        .find(is_namesake)
    {
        return Err(Error::new(
            ErrorCode::Conflict,
            message!(
                page_exists,
                "{name} has a page already: {page}.",
                name,
                page = *page
            ),
        ));
    }
    let kind = editor
        .schema
        .subject_type(request.kind.as_deref().unwrap_or_default())
        .clone();
    if request
        .kind
        .is_some_and(|asked| name_key(&asked) != name_key(&kind.name))
    {
        let known: Vec<&str> = editor
            .schema
            .subject_types()
            .map(|kind| kind.name.as_str())
            .collect();
        return Err(Error::new(
            ErrorCode::Usage,
            message!(
                no_such_type,
                "The schema has no such type. It has: {types}.",
                types = known.join(", ")
            ),
        ));
    }

    catena_compile::documents::index_compiled(&editor, host).await?;
    let sources = Sources::new(session, host);
    let path = editor.free_path(&editor.schema.folder_for(&kind, ""), &name, &kind.name);
    let mut page = Page::new(&kind.name, &host.now().date);
    page.set_aliases(&Vec::from_iter(
        (file_stem(&name) != name).then(|| name.clone()),
    ));
    let mut drafts = vec![Draft::new(&path, &name, &kind.name, None, page)];
    drafts[0].offer(passages(&editor, &sources, &name).await);
    let judge = model::judge_of(&settings);
    let context = CompileContext {
        wiki: &editor,
        host,
        sources: &sources,
        model: &model,
        judge,
        path: &path,
        count: (0, 1),
        notes: &[],
    };
    write(&context, &mut drafts, |_| true).await?;
    if drafts[0].claim_count() < MIN_SENTENCES {
        model.forget().await;
        let message = message!(
            too_little_for_page,
            "The wiki's sources say too little about {name} for a page. Compile a source about it.",
            name
        );
        return Err(Error::new(ErrorCode::NotFound, message));
    }

    staging::put_pages(&mut editor, &drafts);
    for draft in &drafts {
        provenance::create_records(&mut editor, &sources, &draft.page).await?;
        provenance::record_citations(&mut editor, &draft.path, None);
    }
    link_to_it(&mut editor, &name, &path);
    editor.log("create", &name, &[model.log_line()]);
    finish(editor, path, drafts.swap_remove(0).warnings, Some(&model)).await
}

async fn passages(wiki: &Wiki<'_>, sources: &Sources<'_>, name: &str) -> Vec<Quote> {
    let mut found: Vec<Vec<Quote>> = Vec::new();
    for path in sources_about(wiki, name).iter().take(MAX_SOURCES * 3) {
        let Some(source) = sources
            .get(path)
            .await
            .ok()
            .filter(|_| found.len() < MAX_SOURCES)
        else {
            continue;
        };
        let is_about = |index: &usize| {
            let passage = &source.passages[*index];
            holds_spelling(&passage.text, name)
                || passage
                    .place
                    .headings
                    .rsplit(" > ")
                    .next()
                    .is_some_and(|heading| name_key(heading) == name_key(name))
        };
        let about: Vec<usize> = provenance::usable_passages(wiki, &source)
            .into_iter()
            .filter(is_about)
            .take(60)
            .collect();
        found.extend(
            (!about.is_empty()).then(|| Quote::best_of(wiki, &source, &about, MAX_PASSAGES)),
        );
    }
    found.concat()
}

/// Points the links that wanted the page at it, and links the compiler's first mentions of it.
fn link_to_it(editor: &mut Editor, name: &str, path: &str) {
    let key = name_key(name);
    let is_wanting = |target: &str, from: &str| {
        name_key(file_name(target).trim_end_matches(".md")) == key
            && editor.vault().resolve(target, from).is_none()
    };
    let mut changed: Vec<(String, String)> = Vec::new();
    for from in editor.citing_files().into_iter().filter(|from| {
        editor
            .vault()
            .links(from)
            .iter()
            .any(|link| is_wanting(link, from))
    }) {
        let aim = |link: &Link| {
            is_wanting(&link.target, &from).then(|| (path.into(), link.subpath.clone()))
        };
        let (text, _) = aimed(editor, &editor.text(&from).unwrap_or_default(), &from, &aim);
        changed.extend(
            editor
                .page(&from)
                .is_some_and(|page| page.read_only.is_none())
                .then_some((from, text)),
        );
    }
    changed
        .into_iter()
        .for_each(|(from, text)| editor.put(&from, Some(text)));

    for other in editor
        .related(name.into(), "", MAX_LINKED_PAGES)
        .iter()
        .filter(|other| *other != path)
    {
        let Some(mut page) = editor.page(other).filter(|_| editor.can_cite(other)) else {
            continue;
        };
        if page
            .own_claims()
            .any(|sentence| holds_name(&sentence.plain(), name))
        {
            linker::link(&mut page, other, &editor.catalog, &editor.vault());
            editor.put_page(other, &page);
        }
    }
}
