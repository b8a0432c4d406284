//! What each file is to the wiki, for menus that cannot wait for an answer. No source is read.

use catena_notes::error::Result;
use catena_page::layout::ROOT_SCHEMA;
use catena_page::record::Record;
use catena_page::starter;
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Serialize, Tsify)]
pub struct FileRoles {
    /// The folder of the sources, which in an adopted wiki is not what the settings say.
    pub raw: String,
    /// The files whose change would give a compile work.
    pub source_files: Vec<String>,
    pub index: String,
    /// The Bases file, which a person may have removed.
    pub base: String,
    pub pages: Vec<String>,
    /// The wiki's other files and its folders. None of them can be compiled.
    pub own: Vec<String>,
    /// The sources that are in the wiki now.
    pub sources: Vec<FedPages>,
    /// A change to one of these files may change all the rest. Every operation writes to one.
    pub watched: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct FedPages {
    pub source: String,
    /// The source's own page.
    pub page: String,
    pub pages: Vec<String>,
}

pub async fn file_roles(session: &Session, host: &dyn Host, _: NoRequest) -> Result<FileRoles> {
    let wiki = Wiki::open(session, host).await?;
    let (layout, vault) = (&wiki.schema.layout, wiki.vault());
    let fed = |record: &Record| FedPages {
        source: record.source.clone(),
        page: record.page.clone(),
        pages: record
            .sent
            .keys()
            .filter(|page| vault.contains(page))
            .cloned()
            .collect(),
    };
    let mut own = std::collections::BTreeSet::new();
    for path in vault.paths().filter(|path| wiki.holds(path)) {
        let folders = path
            .match_indices('/')
            .map(|(at, _)| &path[..=at])
            .filter(|folder| wiki.holds(folder));
        own.extend(folders.map(|folder| folder.trim_end_matches('/')));
        own.extend(Some(path).filter(|path| !wiki.catalog.pages.contains_key(*path)));
    }
    Ok(FileRoles {
        raw: layout.raw.clone(),
        source_files: catena_compile::select::watched_files(&wiki, &[]),
        index: layout.index.clone(),
        base: starter::base_path(layout),
        pages: wiki.catalog.pages.keys().cloned().collect(),
        own: own.into_iter().map(String::from).collect(),
        sources: wiki
            .catalog
            .records
            .values()
            .filter(|record| record.is_active())
            .map(|record| fed(record))
            .collect(),
        watched: vec![
            layout.schema.clone(),
            layout.log.clone(),
            ROOT_SCHEMA.into(),
        ],
    })
}
