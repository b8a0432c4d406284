//! Adopting a wiki that another tool or a person started. Adoption writes one file, a schema that describes what is
//! there, and changes none.

mod conventions;
mod coverage;
mod describe;
mod detect;
mod vocabulary;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_page::layout::Layout;
use catena_page::schema::Schema;
use catena_page::schema::outsiders;
use catena_store::change::Role;
use catena_store::change::report::Changed;
use catena_store::host::Host;
use catena_store::session::{Session, file_stamps};
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use coverage::named_by;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct AdoptRequest {
    /// The folder of the pages, where it is not the one that would be found. Empty for the vault's root.
    pub wiki_folder: Option<String>,
    pub raw_folder: Option<String>,
    /// Counts every source as covered, also those that no page or log entry names.
    pub cover_all: bool,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct AdoptReport {
    /// The vault had a schema of ours already, and nothing was done.
    pub already: bool,
    /// The tool whose layout this is, if it is a known one.
    pub tool: Option<String>,
    pub schema: String,
    /// The folders of pages. The first gets new pages, and is empty for the vault's root.
    pub folders: Vec<String>,
    pub raw_folder: String,
    pub index: Option<String>,
    pub log: Option<String>,
    pub language: String,
    pub types: Vec<String>,
    pub pages: usize,
    /// How many sources the wiki has taken in already.
    pub covered: usize,
    /// The sources that the next compile would take.
    pub uncovered: Vec<String>,
    pub warnings: Vec<Message>,
    #[serde(flatten)]
    pub changes: Changed,
}

pub async fn adopt(
    session: &Session,
    host: &dyn Host,
    request: AdoptRequest,
) -> Result<AdoptReport> {
    let mut editor = Editor::open(
        session,
        host,
        message!(title_adopt, "Adopt the wiki"),
        request.dry_run,
    )
    .await?;
    let mut warnings: Vec<Message> = rival_plugin(host).await.into_iter().collect();
    if editor.is_declared() {
        return Ok(AdoptReport {
            already: true,
            warnings,
            ..report(&editor)
        });
    }
    let mut found = detect::layout(&editor.vault(), &editor.schema.layout, &request)?;
    let describe = |found: &detect::Found| {
        let (vault, today) = (session.vault.borrow(), host.now().date);
        describe::schema(
            &vault,
            found,
            request.cover_all,
            &today,
            &session.file_stamps,
        )
    };
    // A first draft shows which files have to be read, and which pages only a list can tell from other notes.
    let draft = Schema::parse(&describe(&found), found.layout.clone())?;
    file_stamps::update(session, host, &draft).await?;
    found.layout.included = outsiders::find(&draft, &editor.vault());
    let (text, path) = (describe(&found), found.layout.schema.clone());
    let mut schema = Schema::parse(&text, found.layout)?;
    session.file_stamps.cover(&editor.vault(), &mut schema);
    editor.visit(schema);
    if editor.catalog.pages.is_empty() {
        let message = message!(
            nothing_to_adopt,
            "There are no pages to adopt. Name the wiki's folder, or set up a new wiki instead."
        );
        return Err(Error::new(ErrorCode::NotFound, message));
    }
    if editor.vault().contains(&path) {
        let message = message!(
            schema_in_the_way,
            "{path} exists and does not describe a wiki. Rename or delete it, and adopt again.",
            path
        );
        return Err(Error::new(ErrorCode::Conflict, message));
    }
    editor.changes.put(&path, Some(text), Role::Page);
    editor.commit().await?;
    warnings.extend(found.warnings);
    let report = AdoptReport {
        tool: found.tool.map(String::from),
        warnings,
        ..report(&editor)
    };
    Ok(AdoptReport {
        changes: editor.finish(),
        ..report
    })
}

/// Any folder of Markdown as a wiki: through its schema, or else through the one that adopting it would write.
pub async fn view<'a>(session: &'a Session, host: &dyn Host) -> Result<Wiki<'a>> {
    let wiki = Wiki::open(session, host).await?;
    Ok(presumed_schema(&wiki).map_or(wiki, |schema| Wiki::under(session, schema)))
}

/// Like [`view`], for an operation that writes. It leaves no file of ours in a folder that has no schema.
pub async fn editor<'a>(
    session: &'a Session,
    host: &'a dyn Host,
    title: impl Into<Message>,
    dry_run: bool,
) -> Result<Editor<'a>> {
    let mut editor = Editor::open(session, host, title, dry_run).await?;
    if let Some(schema) = presumed_schema(&editor) {
        editor.visit(schema);
    }
    Ok(editor)
}

fn presumed_schema(wiki: &Wiki) -> Option<Schema> {
    if wiki.is_declared() {
        return None;
    }
    let vault = wiki.vault();
    let found = detect::layout(&vault, &wiki.schema.layout, &AdoptRequest::default()).ok()?;
    // A wiki that is not adopted can still have a `## Lint` section in its own schema.
    let text = describe::schema(&vault, &found, false, "no", &Default::default());
    let schema = Schema::parse(&text, found.layout).ok()?;
    Some(Schema {
        severities: wiki.schema.severities.clone(),
        ..schema
    })
}

fn report(wiki: &Wiki) -> AdoptReport {
    let Layout {
        schema,
        raw,
        index,
        log,
        ..
    } = &wiki.schema.layout;
    let vault = wiki.vault();
    let present = |path: &String| vault.contains(path).then(|| path.clone());
    let is_new = |path: &&str| {
        wiki.catalog.record_of(path).is_none() && !wiki.schema.covered.contains(&vault, path)
    };
    AdoptReport {
        schema: schema.clone(),
        folders: wiki.schema.layout.folders().cloned().collect(),
        raw_folder: raw.clone(),
        index: present(index),
        log: present(log),
        language: wiki.schema.language.clone(),
        types: wiki
            .schema
            .types
            .iter()
            .map(|kind| kind.name.clone())
            .collect(),
        pages: wiki.catalog.pages.len(),
        covered: wiki.schema.covered.paths.len(),
        uncovered: vault
            .paths_under(raw)
            .filter(is_new)
            .map(String::from)
            .collect(),
        ..AdoptReport::default()
    }
}

async fn rival_plugin(host: &dyn Host) -> Option<Message> {
    let bytes = host
        .read(&[".obsidian/community-plugins.json".into()])
        .await
        .ok()?
        .pop()??;
    let enabled: Vec<String> =
        serde_json::from_str(&catena_notes::charset::decode(&bytes, None).ok()?).ok()?;
    let warning = message!(
        rival_plugin,
        "The plugin llm-wiki is on. It deletes pages that it did not write under wiki/entities, wiki/concepts \
        and wiki/sources. Turn it off before you compile."
    );
    enabled.iter().any(|id| id == "llm-wiki").then_some(warning)
}

#[cfg(test)]
mod tests;
