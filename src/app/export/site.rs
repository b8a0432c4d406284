//! The wiki as a site that works offline: one HTML file, or for a large wiki a folder from which each page is loaded
//! when it is opened. A page's own HTML stays text, no image is fetched, and the content security policy allows the
//! site's own scripts and nothing else.
//!
//! Either way it is made of parts, which are JSON under a name: a page, a picture, the words to search, the map.

use std::collections::{BTreeMap, BTreeSet};

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::{escape, one_line};
use catena_notes::markdown::properties::Properties;
use catena_notes::memo::reads::mix;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault;
use catena_page::names::capitalised;
use catena_store::host::Host;
use catena_store::wiki::Wiki;
use serde::Serialize;
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_64;

use super::portable::{self, Fate, encoded};
use super::{Contents, Export, ExportRequest, Output, html, markup_escaped, pictures, text_of};
use crate::graph::build::Graph;
use crate::graph::communities::Partition;
use crate::graph::scope::{self, Scope};
use crate::graph::types::{GraphMap, GraphRequest};

/// With more pages, or more bytes of pictures, one file no longer opens at once.
const LARGE_PAGES: usize = 500;
const LARGE_PICTURE_BYTES: f64 = 10_000_000.0;
/// A browser must hold one file whole.
const MAX_PICTURE_BYTES_IN_ONE_FILE: f64 = 40_000_000.0;
const WORDS_PART_BYTES: usize = 1 << 20;

/// What the site's script starts with.
#[derive(Serialize, Tsify)]
pub struct SiteData {
    pub title: String,
    /// The overview's path.
    pub home: Option<String>,
    pub pages: Vec<SitePage>,
    /// The part with each picture's `data:` address, by the path that pages name.
    #[tsify(type = "Record<string, string>")]
    pub pictures: BTreeMap<String, String>,
    /// The parts that list the words of each page in turn.
    pub words: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct SitePage {
    pub path: String,
    pub title: String,
    pub aliases: Vec<String>,
    pub kind: String,
    pub description: String,
    pub updated: String,
    /// The part with its HTML, which is safe to insert: every tag in it is one that Markdown makes.
    pub part: String,
    /// The positions of the pages that it links to.
    pub links: Vec<usize>,
    /// Its links on the map, if it is there.
    pub degree: Option<usize>,
}

/// The part called `map`.
#[derive(Serialize, Tsify)]
pub struct SiteMap {
    pub map: GraphMap,
    /// Their labels.
    pub communities: Vec<String>,
}

struct Site<'a, 'o> {
    wiki: &'a Wiki<'a>,
    contents: &'a Contents,
    out: &'a mut Output<'o>,
    is_folder: bool,
    data: SiteData,
    /// The sources that pages take along. They follow the pages.
    taken: Vec<String>,
    taken_at: BTreeMap<String, usize>,
}

pub async fn export(
    wiki: &Wiki<'_>,
    host: &dyn Host,
    contents: &Contents,
    request: &ExportRequest,
    out: &mut Output<'_>,
) -> Result<Export> {
    let Some(script) = &request.script else {
        let message = message!(
            site_lacks_script,
            "The request for a site lacks its script."
        );
        return Err(Error::new(ErrorCode::Usage, message));
    };
    let pictures = pictures::shown(wiki, contents);
    let picture_bytes: f64 = pictures.iter().map(|path| size_of(wiki, path)).sum();
    let is_large = contents.pages.len() > LARGE_PAGES || picture_bytes > LARGE_PICTURE_BYTES;
    let folder = Some(vault::file_name(&contents.scope.root)).filter(|name| !name.is_empty());
    let overview = &wiki.schema.layout.overview;
    let data = SiteData {
        title: capitalised(folder.unwrap_or("wiki")),
        home: contents.has_page(overview).then(|| overview.clone()),
        pages: Vec::new(),
        pictures: BTreeMap::new(),
        words: Vec::new(),
    };
    let versions = contents
        .pages
        .iter()
        .filter_map(|path| wiki.vault().version(path));
    let nonce = format!("{:016x}", versions.fold(xxh3_64(script.as_bytes()), mix));
    let head = format!(
        include_str!("site.html"),
        title = markup_escaped(&data.title),
        nonce = nonce,
        style = include_str!("site.css"),
    );
    let mut site = Site {
        wiki,
        contents,
        out,
        is_folder: is_large && !request.one_file,
        data,
        taken: Vec::new(),
        taken_at: BTreeMap::new(),
    };
    if !site.is_folder {
        site.out.file(&format!("{}.html", site.data.title), &head)?;
    }
    let mut notes = site.add_pictures(host, pictures).await?;
    site.add_pages()?;
    site.add_map()?;
    if site.is_folder {
        site.out.file("index.html", &head)?;
    } else if is_large {
        notes.push(message!(
            site_large,
            "This site is large for one file. Exported to a folder, it opens faster."
        ));
    }
    site.out.append(&inline("site", &json(&site.data)))?;
    let script = script
        .replace("</script", "<\\/script")
        .replace("<!--", "\\x3C!--");
    site.out.append(&format!(
        "<script nonce=\"{nonce}\">{script}</script>\n</body>\n</html>\n"
    ))?;
    Ok(Export {
        is_folder: site.is_folder,
        ..Export::of(site.data.pages.len(), notes)
    })
}

impl Site<'_, '_> {
    /// A browser lets a page on a disk load a script, though not a file of JSON.
    fn add_part(&mut self, name: &str, json: &str) -> Result<()> {
        if self.is_folder {
            self.out.file(
                &format!("{name}.js"),
                &format!("catenaPart(\"{name}\", {json});\n"),
            )
        } else {
            self.out.append(&inline(name, json))
        }
    }

    /// Gives a note for each that is left out.
    async fn add_pictures(
        &mut self,
        host: &dyn Host,
        paths: BTreeSet<String>,
    ) -> Result<Vec<Message>> {
        let (mut notes, mut used) = (Vec::new(), 0.0);
        for path in paths {
            let size = size_of(self.wiki, &path);
            if size + if self.is_folder { 0.0 } else { used } > MAX_PICTURE_BYTES_IN_ONE_FILE {
                notes.push(message!(
                    site_picture_too_large,
                    "{path} was left out, since a file of a site holds 40 MB of pictures.",
                    path
                ));
            } else if let Some(address) = pictures::inlined(host, &path).await {
                used += size;
                let name = part_name("pictures", &path);
                self.add_part(&name, &json(&address))?;
                self.data.pictures.insert(path, name);
            } else {
                notes.push(message!(
                    site_picture_unreadable,
                    "{path} cannot be read, and was left out.",
                    path
                ));
            }
        }
        Ok(notes)
    }

    fn add_pages(&mut self) -> Result<()> {
        let (mut words, mut bytes) = (Vec::new(), 0);
        while let Some(path) = self.path_at(self.data.pages.len()) {
            let (page, markdown) = self.page(&path);
            self.add_part(&page.part, &json(&html::render(&markdown)))?;
            self.data.pages.push(page);
            bytes += words.push_mut(html::words(&markdown)).len();
            if bytes >= WORDS_PART_BYTES || self.path_at(self.data.pages.len()).is_none() {
                let name = format!("words/{}", self.data.words.len());
                self.add_part(&name, &json(&std::mem::take(&mut words)))?;
                self.data.words.push(name);
                bytes = 0;
            }
        }
        Ok(())
    }

    fn add_map(&mut self) -> Result<()> {
        let graph = Graph::build(self.wiki, &Scope::only(&self.contents.pages), true);
        let partition = Partition::new(&graph, GraphRequest::default().seed);
        for page in &mut self.data.pages {
            page.degree = graph
                .find(&page.path)
                .map(|at| graph.links.degree(at as usize));
        }
        let map = SiteMap {
            map: crate::graph::map(&graph, &partition),
            communities: (0..partition.members.len())
                .map(|at| partition.label(&graph, at))
                .collect(),
        };
        self.add_part("map", &json(&map))
    }

    fn path_at(&self, position: usize) -> Option<String> {
        let pages = &self.contents.pages;
        pages
            .get(position)
            .or_else(|| self.taken.get(position - pages.len()))
            .cloned()
    }

    /// The position of the page that a link to `target` opens, and whether that is the file itself.
    fn destination(&mut self, from: &str, target: &str, is_cited: bool) -> Option<(usize, bool)> {
        let contents = self.contents;
        let position = |path: &str| {
            contents
                .pages
                .binary_search_by(|page| page.as_str().cmp(path))
                .ok()
        };
        if let Some(at) = position(target).or_else(|| self.taken_at.get(target).copied()) {
            return Some((at, true));
        }
        if contents.has_page(from)
            && vault::is_text(target)
            && contents.takes(self.wiki, target, is_cited)
        {
            let at = contents.pages.len() + self.taken.len();
            self.taken.push(target.into());
            self.taken_at.insert(target.into(), at);
            return Some((at, true));
        }
        Some((position(contents.source_page(self.wiki, target)?)?, false))
    }

    /// A page's entry in the list, and its text as CommonMark.
    fn page(&mut self, path: &str) -> (SitePage, String) {
        let wiki = self.wiki;
        let vault = wiki.vault();
        let text = text_of(&vault, path);
        let markdown = if vault::is_markdown(path) {
            text.clone()
        } else {
            text.lines().map(|line| escape(line) + "\n").collect()
        };
        let mut links = BTreeSet::new();
        let mut markdown = portable::body(&vault, path, &markdown, &mut |link, target| {
            let Some(target) = target else {
                return Fate::Words;
            };
            if link.embed && self.data.pictures.contains_key(target) {
                return Fate::Leads(format!("{}{}", html::PICTURE, encoded(target)));
            }
            let Some((at, is_itself)) = self.destination(path, target, link.citation) else {
                return Fate::Words;
            };
            links.insert(at);
            let heading = portable::fragment(link, target).filter(|_| is_itself);
            let heading = heading
                .map(|heading| format!("?{heading}"))
                .unwrap_or_default();
            Fate::Leads(format!(
                "#/page/{}{heading}",
                encoded(&self.path_at(at).unwrap_or_default())
            ))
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
        let kind = if self.contents.has_page(path) {
            property(&["type", &wiki.schema.type_property])
        } else {
            "source text".into()
        };
        let page = SitePage {
            path: path.into(),
            kind: if kind.is_empty() { "note".into() } else { kind },
            description: property(&["description", &wiki.schema.description_property]),
            updated: property(&["updated", "published", "created"]),
            part: part_name("pages", path),
            links: links.into_iter().collect(),
            degree: None,
            title,
            aliases,
        };
        (page, markdown)
    }
}

fn size_of(wiki: &Wiki, path: &str) -> f64 {
    wiki.vault().stat(path).map_or(0.0, |(_, size)| size)
}

/// It stays the same from one export to the next, so that only the files that changed are written again.
fn part_name(folder: &str, path: &str) -> String {
    format!("{folder}/{:016x}", xxh3_64(path.as_bytes()))
}

fn inline(name: &str, json: &str) -> String {
    format!("<script type=\"application/json\" id=\"part-{name}\">{json}</script>\n")
}

/// JSON that cannot end the script that holds it.
fn json(value: &dyn erased_serde::Serialize) -> String {
    serde_json::to_string(value)
        .unwrap_or_default()
        .replace('<', "\\u003c")
}
