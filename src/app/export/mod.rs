//! The wiki in forms that other tools read. An export is computed here and written by the host. It changes nothing in
//! the vault, and holds no source file unless `sources` asks for them.

mod github_wiki;
mod graphml;
mod html;
pub mod okf;
mod output;
mod pack;
mod pictures;
mod portable;
mod privacy;
mod site;
mod training;

use catena_formats::format::Format;
use catena_formats::limits::named;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message::{Message, counted};
use catena_notes::paths::is_within;
use catena_notes::vault::{self, Vault};
use catena_notes::{charset, message};
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use output::Output;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::graph::scope::{self, Scope};

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct ExportRequest {
    pub format: ExportFormat,
    /// By default the wiki, or every note where there is no wiki.
    #[serde(default)]
    pub folder: Option<String>,
    /// Where the host will write, if that is inside the vault.
    #[serde(default)]
    pub into: Option<String>,
    /// A bundle or a site takes the cited sources along, and a pack their quotes.
    #[serde(default)]
    pub sources: bool,
    /// What a pack is about.
    #[serde(default)]
    pub topic: Option<String>,
    /// A pack's budget.
    #[serde(default)]
    pub tokens: Option<usize>,
    /// The percentage of pages that a fine-tuning set holds out.
    #[serde(default)]
    pub held_out: Option<u32>,
    /// The script that a site runs.
    #[serde(default)]
    pub script: Option<String>,
    /// A site stays one file, however large it is.
    #[serde(default)]
    pub one_file: bool,
    /// For GraphML, as for the graph. By default true.
    #[serde(default)]
    pub inferred: Option<bool>,
    #[serde(default)]
    pub seed: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Okf,
    Site,
    Pack,
    Training,
    Graphml,
    GithubWiki,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Export {
    /// What the host was handed, relative to the export's folder. A format of one file suggests its name.
    pub files: Vec<String>,
    pub is_folder: bool,
    /// Files of the vault to take along as they are.
    pub copies: Vec<ExportCopy>,
    pub pages: usize,
    /// What a person should know, such as what was left out.
    pub notes: Vec<Message>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ExportCopy {
    pub path: String,
    pub from: String,
}

impl Export {
    fn of(pages: usize, notes: Vec<Message>) -> Self {
        Self {
            pages,
            notes,
            ..Self::default()
        }
    }

    fn in_folder(self) -> Self {
        Self {
            is_folder: true,
            ..self
        }
    }
}

pub async fn export(session: &Session, host: &dyn Host, request: ExportRequest) -> Result<Export> {
    let wiki = Wiki::open(session, host).await?;
    refuse_own_folders(&wiki, request.into.as_deref())?;
    let mut export = match privacy::public_part(&wiki, host).await? {
        None => in_format(&wiki, host, &request).await?,
        Some(public) => {
            let mut export = in_format(
                &Wiki::under(&public.session, wiki.schema.clone()),
                host,
                &request,
            )
            .await?;
            let (notes, pages) = (
                counted(public.withheld, "note"),
                counted(public.shortened, "page"),
            );
            export.notes.push(message!(
                export_private,
                "Left out for publish: false: {notes}, and claims on {pages}.",
                notes,
                pages
            ));
            export
        }
    };
    if request.format == ExportFormat::Graphml {
        return Ok(export);
    }
    let (vault, scope) = (wiki.vault(), Contents::scope(&wiki, &request)?);
    for path in scope
        .paths(&wiki, &vault)
        .into_iter()
        .filter(|path| vault::is_markdown(path) && !wiki.is_source(path))
    {
        if vault.version(path).is_none() {
            export.notes.push(message!(
                export_not_utf8,
                "{path} cannot be read, and was left out. Save it as UTF-8.",
                path
            ));
        }
    }
    Ok(export)
}

async fn in_format(wiki: &Wiki<'_>, host: &dyn Host, request: &ExportRequest) -> Result<Export> {
    let contents = || Contents::new(wiki, request);
    let mut output = Output::new(host);
    let out = &mut output;
    let export = match request.format {
        ExportFormat::Graphml => graphml::export(wiki, request, out)?,
        ExportFormat::GithubWiki => github_wiki::export(wiki, &contents()?, out)?.in_folder(),
        ExportFormat::Okf => okf::export(wiki, host, &contents()?, out)
            .await?
            .in_folder(),
        ExportFormat::Site => site::export(wiki, host, &contents()?, request, out).await?,
        ExportFormat::Pack => pack::export(wiki, &contents()?, request, &host.now().date, out)?,
        ExportFormat::Training => training::export(wiki, host, request, out)
            .await?
            .in_folder(),
    };
    output.finish(export)
}

/// The text of a `.markdown` or `.mdx` file. Obsidian takes neither for a note, so the vault does not hold it.
/// One that cannot be read stops the export, since it may be private.
async fn other_markdown(host: &dyn Host, path: &str) -> Result<Option<String>> {
    if vault::is_markdown(path) || Format::of(path) != Ok(Format::Markdown) {
        return Ok(None);
    }
    let bytes = host.read_one(path).await?;
    let text = bytes.map(charset::into_text).transpose();
    text.map_err(|error| named(path, error))
}

/// An export among the pages would become pages, and one among the sources would feed the wiki its own words.
fn refuse_own_folders(wiki: &Wiki, into: Option<&str>) -> Result<()> {
    let Some(into) = into else { return Ok(()) };
    let layout = &wiki.schema.layout;
    if into.is_empty()
        || into == layout.wiki
        || wiki.holds(into)
        || is_within(into, &layout.raw)
        || wiki.is_source(into)
    {
        let place = if into.is_empty() {
            message!(vault_folder, "The vault's own folder")
        } else {
            one_line(into).into()
        };
        let message = message!(
            export_into_wiki,
            "{place} is among the pages or the sources. Export to a folder outside the vault.",
            place
        );
        return Err(Error::new(ErrorCode::Usage, message));
    }
    Ok(())
}

/// What an export may hold.
struct Contents {
    scope: Scope,
    /// Every file in scope that may leave the vault, sorted.
    files: Vec<String>,
    /// Those that are notes with something to say, sorted.
    pages: Vec<String>,
    takes_sources: bool,
}

impl Contents {
    fn new(wiki: &Wiki, request: &ExportRequest) -> Result<Self> {
        let (scope, vault) = (Self::scope(wiki, request)?, wiki.vault());
        // Naming a folder of sources is asking for them.
        let are_asked_for = is_within(&scope.root, &wiki.schema.layout.raw);
        let may_leave = |path: &&str| {
            (are_asked_for || !wiki.is_source(path))
                && request
                    .into
                    .as_ref()
                    .is_none_or(|into| !is_within(path, into))
        };
        let files: Vec<String> = scope
            .paths(wiki, &vault)
            .into_iter()
            .filter(may_leave)
            .map(String::from)
            .collect();
        let is_page = |path: &&String| {
            scope::is_content(wiki, &vault, path)
                && !catena_formats::okf::is_reserved(&vault, path)
                && !is_blank_overview(wiki, path)
        };
        let pages: Vec<String> = files.iter().filter(is_page).cloned().collect();
        if pages.is_empty() {
            let message = message!(
                nothing_to_export,
                "There are no pages to export. Compile a source first, or name a folder of notes."
            );
            return Err(Error::new(ErrorCode::NotFound, message));
        }
        Ok(Self {
            scope,
            files,
            pages,
            takes_sources: request.sources,
        })
    }

    /// Unlike the graph, an export of a wiki without pages never falls back on the rest of the vault.
    fn scope(wiki: &Wiki, request: &ExportRequest) -> Result<Scope> {
        if request.folder.is_none() && (wiki.is_declared() || !wiki.catalog.pages.is_empty()) {
            return Ok(Scope::of_wiki(wiki));
        }
        Scope::new(wiki, request.folder.as_deref())
    }

    fn has_file(&self, path: &str) -> bool {
        self.files
            .binary_search_by(|file| file.as_str().cmp(path))
            .is_ok()
    }

    fn has_page(&self, path: &str) -> bool {
        self.pages
            .binary_search_by(|page| page.as_str().cmp(path))
            .is_ok()
    }

    /// Whether a linked file from outside comes along. A private note that a page merely links to never does, and
    /// neither does a retracted source.
    fn takes(&self, wiki: &Wiki, path: &str, is_cited: bool) -> bool {
        self.takes_sources
            && wiki
                .catalog
                .record_of(path)
                .is_none_or(|record| record.is_active())
            && !wiki.holds(path)
            && (is_cited || wiki.is_source(path) || !vault::is_text(path))
    }

    /// The exported page that stands for a source.
    fn source_page<'a>(&self, wiki: &'a Wiki, source: &str) -> Option<&'a str> {
        wiki.catalog
            .record_of(source)
            .map(|record| record.page.as_str())
            .filter(|page| self.has_page(page))
    }
}

fn is_blank_overview(wiki: &Wiki, path: &str) -> bool {
    path == wiki.schema.layout.overview
        && wiki.page(path).is_some_and(|page| page.blocks.is_empty())
}

/// A note's text with line feeds, and without a byte order mark.
fn text_of(vault: &Vault, path: &str) -> String {
    vault
        .text(path)
        .unwrap_or_default()
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// One line for HTML or XML, without the characters that XML forbids.
fn markup_escaped(text: &str) -> String {
    html::escaped(&one_line(text).replace(['\u{fffe}', '\u{ffff}'], ""))
}

#[cfg(test)]
mod sharing_tests;
#[cfg(test)]
mod tests;
