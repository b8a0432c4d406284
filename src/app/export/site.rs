//! The wiki as one HTML file that works offline. A page's own HTML stays text, no image is fetched, and the file's
//! content security policy allows its one script and nothing else.

use std::collections::BTreeMap;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{escape, one_line};
use catena_notes::markdown::properties::Properties;
use catena_notes::message;
use catena_notes::vault;
use catena_page::names::capitalised;
use catena_store::host::Host;
use catena_store::wiki::Wiki;
use serde::Serialize;
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_64;

use super::portable::{self, Fate, encoded};
use super::{Contents, Export, markup_escaped, pictures, text_of};
use crate::graph::build::Graph;
use crate::graph::communities::Partition;
use crate::graph::scope::{self, Scope};
use crate::graph::types::{GraphMap, GraphRequest};

/// What the site's script is given.
#[derive(Serialize, Tsify)]
pub struct SiteData {
    pub title: String,
    /// The overview's path.
    pub home: Option<String>,
    pub pages: Vec<SitePage>,
    pub map: GraphMap,
    /// Their labels.
    pub communities: Vec<String>,
    /// `data:` addresses, by the paths that pages name.
    #[tsify(type = "Record<string, string>")]
    pub pictures: BTreeMap<String, String>,
}

#[derive(Serialize, Tsify)]
pub struct SitePage {
    pub path: String,
    pub title: String,
    pub aliases: Vec<String>,
    pub kind: String,
    pub description: String,
    pub updated: String,
    /// Safe to insert: every tag in it is one that Markdown makes.
    pub html: String,
}

pub async fn export(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    contents: &Contents,
    script: Option<&str>,
) -> Result<Export> {
    let script = script.ok_or_else(|| {
        Error::new(
            ErrorCode::Usage,
            message!(
                site_lacks_script,
                "The request for a site lacks its script."
            ),
        )
    })?;
    let (pictures, notes) = pictures::inlined(wiki, host, pictures::shown(wiki, contents)).await?;
    let mut paths = contents.pages.clone();
    let mut pages = Vec::new();
    while let Some(path) = paths.get(pages.len()).cloned() {
        pages.push(page(wiki, contents, &pictures, &path, &mut paths));
    }
    let graph = Graph::build(wiki, &Scope::only(&contents.pages), true);
    let partition = Partition::new(&graph, GraphRequest::default().seed);
    let overview = &wiki.schema.layout.overview;
    let data = SiteData {
        title: capitalised(
            Some(vault::file_name(&contents.scope.root))
                .filter(|name| !name.is_empty())
                .unwrap_or("wiki"),
        ),
        home: contents.has_page(overview).then(|| overview.clone()),
        map: crate::graph::map(&graph, &partition),
        communities: (0..partition.members.len())
            .map(|at| partition.label(&graph, at))
            .collect(),
        pages,
        pictures,
    };
    let json = serde_json::to_string(&data)
        .unwrap_or_default()
        .replace('<', "\\u003c");
    let nonce = format!("{:016x}", xxh3_64(json.as_bytes()));
    let html = format!(
        include_str!("site.html"),
        title = markup_escaped(&data.title),
        nonce = nonce,
        style = include_str!("site.css"),
        json = json,
        script = script
            .replace("</script", "<\\/script")
            .replace("<!--", "\\x3C!--"),
    );
    Ok(Export {
        notes,
        ..Export::single(format!("{}.html", data.title), html, data.pages.len())
    })
}

/// `paths` gains the sources that the page takes along.
fn page(
    wiki: &Wiki,
    contents: &Contents,
    pictures: &BTreeMap<String, String>,
    path: &str,
    paths: &mut Vec<String>,
) -> SitePage {
    let vault = wiki.vault();
    let text = text_of(&vault, path);
    let is_page = contents.has_page(path);
    let markdown = if vault::is_markdown(path) {
        text.clone()
    } else {
        text.lines().map(|line| escape(line) + "\n").collect()
    };
    let mut markdown = portable::body(&vault, path, &markdown, &mut |link, target| {
        let Some(target) = target else {
            return Fate::Words;
        };
        if link.embed && pictures.contains_key(target) {
            return Fate::Leads(format!("{}{}", super::html::PICTURE, encoded(target)));
        }
        let mut is_there = contents.has_page(target)
            || paths[contents.pages.len()..]
                .iter()
                .any(|taken| taken == target);
        if !is_there
            && is_page
            && vault::is_text(target)
            && contents.takes(wiki, target, link.citation)
        {
            paths.push(target.into());
            is_there = true;
        }
        match (is_there, portable::fragment(link, target)) {
            (true, Some(heading)) => Fate::Leads(format!("#/page/{}?{heading}", encoded(target))),
            (true, None) => Fate::Leads(format!("#/page/{}", encoded(target))),
            _ => contents
                .source_page(wiki, target)
                .map_or(Fate::Words, |page| {
                    Fate::Leads(format!("#/page/{}", encoded(page)))
                }),
        }
    });
    let record = wiki.catalog.records.get(path);
    if let Some(url) = record.and_then(|record| record.meta.url.as_ref()) {
        markdown = format!("<{}>\n\n{markdown}", url.replace('>', "%3E"));
    }
    let properties = Properties::parse(&text);
    let property = |keys: &[&str]| {
        keys.iter()
            .find_map(|key| properties.text(key))
            .map(one_line)
            .unwrap_or_default()
    };
    let (title, aliases) = scope::names(wiki, path, &text);
    let kind = if is_page {
        property(&["type", &wiki.schema.type_property])
    } else {
        "source text".into()
    };
    SitePage {
        path: path.into(),
        kind: if kind.is_empty() { "note".into() } else { kind },
        description: property(&["description", &wiki.schema.description_property]),
        updated: property(&["updated", "published", "created"]),
        html: super::html::render(&markdown),
        title,
        aliases,
    }
}
