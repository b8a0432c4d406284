//! What Word, PowerPoint and Excel files share: parts that refer to each other, properties, and drawings.

pub mod drawings;
pub mod numbers;
pub mod symbols;

use std::collections::HashMap;

use catena_notes::dates;
use catena_notes::error::Result;
use catena_notes::meta::Meta;
use catena_notes::vault::file_name;
use catena_notes::wording::count;

use crate::markup::{Node, Syntax};
use crate::zip::{self, Archive};

/// The parts that one part of a file refers to.
#[derive(Default)]
pub struct Relations {
    /// In the file's order: the last word of its type, such as `chart`, and its path.
    all: Vec<(String, String)>,
    by_id: HashMap<String, usize>,
}

impl Relations {
    /// Those of the file itself if `part` is empty.
    pub fn of(archive: &Archive, part: &str) -> Result<Self> {
        let name = file_name(part);
        let list = format!("{}_rels/{name}.rels", &part[..part.len() - name.len()]);
        let mut relations = Self::default();
        let Some(list) = archive.markup(&list, Syntax::Xml)? else {
            return Ok(relations);
        };
        for relation in list.root().all("relationship") {
            let attribute = |name| relation.attribute(name).unwrap_or_default();
            relations
                .by_id
                .insert(attribute("id").into(), relations.all.len());
            relations.all.push((
                file_name(attribute("type")).into(),
                zip::resolve(part, attribute("target")),
            ));
        }
        Ok(relations)
    }

    pub fn path(&self, id: &str) -> Option<&str> {
        Some(&self.all[*self.by_id.get(id)?].1)
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.all
            .iter()
            .filter(move |(own, _)| own == kind)
            .map(|(_, path)| path.as_str())
    }
}

/// The path of the document, presentation or workbook itself.
pub fn main_part(archive: &Archive, usual: &str) -> Result<String> {
    Ok(Relations::of(archive, "")?
        .of_kind("officeDocument")
        .next()
        .unwrap_or(usual)
        .into())
}

/// The title, author and date in a file's properties.
pub fn meta(archive: &Archive) -> Result<Meta> {
    let properties = archive.markup("docProps/core.xml", Syntax::Xml)?;
    let property = |name: &str| {
        properties
            .as_ref()?
            .root()
            .all(name)
            .next()
            .and_then(Node::text)
    };
    let author = property("creator");
    // Libraries sign their templates, which also have a date of their own.
    if author
        .as_deref()
        .is_some_and(|name| matches!(name, "python-docx" | "openpyxl" | "Steve Canny"))
    {
        return Ok(Meta::default());
    }
    Ok(Meta {
        title: property("title").filter(|title| title != "PowerPoint Presentation"),
        url: None,
        author,
        published: property("modified")
            .or_else(|| property("created"))
            .as_deref()
            .and_then(dates::iso),
    })
}

/// Names the comments in a file's margin. They are remarks among its authors, and are never sent to a model.
pub fn comments_note(comments: usize) -> Option<String> {
    (comments > 0).then(|| format!("Not read: {} in the margin.", count(comments, "comment")))
}

/// Names the files that are embedded in another, such as a workbook or an old equation.
pub fn objects_note(objects: usize) -> Option<String> {
    (objects > 0).then(|| {
        format!(
            "Not read: {}. Save each as a file of its own.",
            count(objects, "embedded object")
        )
    })
}
