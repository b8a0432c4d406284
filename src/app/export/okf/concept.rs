//! One note as a concept. Its keys all stay; the format's own are added, or put right where they would be misread.

use std::collections::BTreeSet;

use catena_formats::okf;
use catena_notes::markdown::Link;
use catena_notes::markdown::escape::one_line;
use catena_notes::markdown::properties::{self, Properties, Value};
use catena_notes::message;
use catena_notes::paths::parent;
use catena_page::Page;
use catena_page::record::{Record, RecordStatus};

use super::Writer;
use super::listings::Entry;
use super::yaml::{self, Entries};
use crate::export::portable::encoded;
use crate::graph::scope;

impl Writer<'_> {
    /// The file's text, and its line in an index.
    pub fn concept(&mut self, from: &str, place: &str) -> (String, Entry) {
        let wiki = self.wiki;
        let text = self.text(from);
        let Properties {
            mut entries,
            problem,
        } = Properties::parse(&text);
        if problem.is_some() {
            yaml::set(
                &mut entries,
                "x-catena-unreadable",
                yaml::text(properties::split(&text).0.unwrap_or_default()),
            );
            self.notes.push(message!(
                export_bad_yaml,
                "The properties of {from} are not valid YAML. They went into x-catena-unreadable.",
                from
            ));
        }
        let info = wiki.catalog.pages.get(from);
        let title = scope::names(wiki, from, &text).0;
        let is_native =
            yaml::get(&entries, "type").is_some() && okf::root_of(self.vault, from).is_some();
        if yaml::get(&entries, "type").is_none() {
            let known = info
                .map(|info| info.kind.as_str())
                .filter(|kind| *kind != "other");
            let kind = known.unwrap_or(if self.contents.has_page(from) {
                "note"
            } else {
                "source text"
            });
            set_aside(&mut entries, "type");
            yaml::set(&mut entries, "type", yaml::text(kind));
        }
        if yaml::get(&entries, "title").is_none() && !is_native {
            set_aside(&mut entries, "title");
            yaml::set(&mut entries, "title", yaml::text(&title));
        }
        self.repoint_fields(&mut entries, from, place);
        entries
            .iter_mut()
            .for_each(|(_, value)| self.unlink(value, from));
        if let Some(record) = wiki.catalog.records.get(from) {
            self.describe_source(&mut entries, record);
        }
        let page = wiki.page(from).unwrap_or_default();
        self.add_sources(&mut entries, from, &page);
        add_provenance(&mut entries, &page);

        let description =
            yaml::get(&entries, "description").or(info.map(|info| info.description.as_str()));
        let entry = Entry {
            place: place.into(),
            kind: one_line(yaml::get(&entries, "type").unwrap_or_default()),
            description: one_line(description.unwrap_or_default()),
            title,
        };
        (
            format!(
                "{}\n{}",
                yaml::front_matter(&text, &entries),
                self.body(from, place, &text)
            ),
            entry,
        )
    }

    /// Makes each path field reach the same file by the rule of version 0.3.
    fn repoint_fields(&mut self, entries: &mut Entries, from: &str, place: &str) {
        let vault = self.vault;
        let Some(root) = okf::root_of(vault, from) else {
            return;
        };
        okf::each_path_field(entries, &mut |field| {
            let target = okf::field_target(vault, root, field, from);
            let Some(to) = target.and_then(|target| self.place_of(target, from, false)) else {
                return;
            };
            let (written, fragment) = field.split_at(field.find('#').unwrap_or(field.len()));
            if okf::follow(
                parent(place),
                &catena_notes::markdown::pieces::percent_decoded(written),
            )
            .as_ref()
                != Some(&to)
            {
                *field = format!("/{}{fragment}", encoded(&to));
            }
        });
    }

    /// A wikilink in a property becomes a path in the bundle, or else its words.
    fn unlink(&mut self, value: &mut Value, from: &str) {
        match value {
            Value::Scalar { text, .. } => {
                let Some(link) = Link::wikilink(text).filter(|link| link.range.end == text.len())
                else {
                    return;
                };
                let place = self
                    .vault
                    .resolve(&link.target, from)
                    .and_then(|path| self.place_of(path, from, false));
                *value = yaml::text(
                    &place.map_or_else(|| link.shown(), |place| format!("/{}", encoded(&place))),
                );
            }
            Value::List(items) => items.iter_mut().for_each(|item| self.unlink(item, from)),
            Value::Map(entries) => entries
                .iter_mut()
                .for_each(|(_, value)| self.unlink(value, from)),
            Value::Null => {}
        }
    }

    /// To the format, a status that it does not know means "not current".
    fn describe_source(&self, entries: &mut Entries, record: &Record) {
        let status = match record.status {
            RecordStatus::Compiled | RecordStatus::Partial => "stable",
            RecordStatus::Draft => "draft",
            RecordStatus::Retracted => "deprecated",
        };
        yaml::set(entries, "x-catena-status", yaml::text(record.status.name()));
        yaml::set(entries, "status", yaml::text(status));
        let copy = self
            .places
            .get(&record.source)
            .map(|place| format!("/{}", encoded(place)));
        if let Some(resource) = record
            .meta
            .url
            .clone()
            .or(copy)
            .filter(|_| yaml::get(entries, "resource").is_none())
        {
            yaml::set(entries, "resource", yaml::text(&resource));
        }
    }

    /// A footnote is a citation when its label is the id of an entry in `sources`, so each quote gets one.
    fn add_sources(&mut self, entries: &mut Entries, from: &str, page: &Page) {
        let old = entries
            .iter()
            .find(|(key, _)| key == "sources")
            .map(|(_, value)| value.clone());
        let mut sources = match old.clone() {
            Some(Value::List(items)) => items,
            None | Some(Value::Null) => Vec::new(),
            Some(single) => vec![single],
        };
        let mut is_changed = false;
        for item in &mut sources {
            if let Value::Scalar { text, .. } = item {
                (*item, is_changed) = (yaml::map(&[("resource", Some(text))]), true);
            }
        }
        let id_of = |item: &Value| match item {
            Value::Map(known) => yaml::get(known, "id").map(String::from),
            _ => None,
        };
        let mut ids: BTreeSet<String> = sources.iter().filter_map(id_of).collect();
        for footnote in &page.footnotes {
            // As written, since other readers compare labels by case.
            let id = footnote.text[2..].split(']').next();
            if !ids.insert(id.unwrap_or_default().into()) {
                continue;
            }
            let citation = &footnote.citation;
            let record = self.wiki.catalog.record_of(&citation.source);
            let copy = self
                .vault
                .contains(&citation.source)
                .then(|| self.place_of(&citation.source, from, true))
                .flatten();
            let place = self
                .contents
                .source_page(self.wiki, &citation.source)
                .map(|page| self.places[page].clone());
            let resource = place.or(copy).map_or(citation.link.label.clone(), |place| {
                format!("/{}", encoded(&place))
            });
            sources.push(yaml::map(&[
                ("id", id),
                ("resource", Some(&resource)),
                (
                    "title",
                    Some(record.map_or(&citation.link.label, |record| &record.title)),
                ),
                (
                    "last_modified",
                    record
                        .and_then(|record| record.meta.published.as_deref())
                        .filter(|date| date.len() == 10),
                ),
                ("x-catena-location", citation.link.anchor.as_deref()),
            ]));
            is_changed = true;
        }
        if is_changed {
            yaml::set(entries, "sources", Value::List(sources));
        }
    }
}

/// Who wrote the page, and what it disputes. A page that the compiler never touched says what it said before.
fn add_provenance(entries: &mut Entries, page: &Page) {
    if !page.has_own_text() {
        return;
    }
    let day = yaml::get(entries, "updated")
        .and_then(catena_notes::dates::iso)
        .filter(|date| date.len() == 10);
    // The end of the day, so that a review from before the rewrite does not vouch for it.
    let at = day.map(|day| format!("{day}T23:59:59Z"));
    set_aside(entries, "generated");
    let producer = format!("catena-wiki/{}", catena_store::VERSION);
    yaml::set(
        entries,
        "generated",
        yaml::map(&[("by", Some(&producer)), ("at", at.as_deref())]),
    );
    if page
        .blocks
        .iter()
        .any(|block| block.has_persons_text() && !block.is_ledger())
    {
        yaml::set(
            entries,
            "x-catena-other-authors",
            Value::Scalar {
                text: "true".into(),
                quoted: false,
                line: 0,
            },
        );
    }
    let open = page
        .disputes()
        .into_iter()
        .filter(|dispute| !dispute.is_resolved());
    let open: Vec<Value> = open
        .map(|dispute| yaml::text(&dispute.title.plain()))
        .collect();
    if !open.is_empty() {
        yaml::set(entries, "x-catena-disputes", Value::List(open));
    }
}

/// Keeps a value that is about to be replaced.
fn set_aside(entries: &mut Entries, key: &str) {
    let old = entries
        .iter()
        .find(|(name, value)| name == key && *value != Value::Null);
    if let Some((_, value)) = old.cloned() {
        yaml::set(entries, &format!("x-catena-previous-{key}"), value);
    }
}
