//! Compares parsing and resolution with what the Obsidian app recorded for the Tasks project's demo vault.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::Vault;
use crate::markdown::{self, Link, properties};

fn recordings() -> PathBuf {
    let data = std::env::var("CATENA_DATA")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data").into());
    let folder = PathBuf::from(data).join("obsidian-recordings");
    assert!(
        folder.exists(),
        "{} is absent. Set CATENA_DATA.",
        folder.display()
    );
    folder
}

fn read_json(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn vault(folder: &std::path::Path) -> Vault {
    let mut vault = Vault::default();
    for path in fs::read_to_string(folder.join("FILES.txt"))
        .unwrap()
        .lines()
    {
        if !path.split('/').any(|segment| segment.starts_with('.')) {
            vault.put(
                path,
                fs::read_to_string(folder.join("vault").join(path)).unwrap_or_default(),
            );
        }
    }
    vault
}

fn as_json(value: &properties::Value) -> Value {
    match value {
        properties::Value::Null => Value::Null,
        properties::Value::Scalar {
            text,
            quoted: false,
            ..
        } => serde_json::from_str(text).unwrap_or(json!(text)),
        properties::Value::Scalar { text, .. } => json!(text),
        properties::Value::List(items) => items.iter().map(as_json).collect(),
        properties::Value::Map(entries) => entries
            .iter()
            .map(|(key, value)| (key.clone(), as_json(value)))
            .collect(),
    }
}

/// The named fields of each recorded item, with a position as its two offsets.
fn recorded(items: &Value, fields: &[&str]) -> Vec<Value> {
    let items: Vec<&Value> = match items {
        Value::Object(map) => map.values().collect(),
        _ => items.as_array().into_iter().flatten().collect(),
    };
    let field = |item: &Value, name: &str| match name {
        "position" => json!([item[name]["start"]["offset"], item[name]["end"]["offset"]]),
        _ => item[name].clone(),
    };
    items
        .into_iter()
        .map(|item| fields.iter().map(|name| field(item, name)).collect())
        .collect()
}

#[test]
#[ignore = "needs the public data"]
fn parses_the_public_data_as_obsidian_did() {
    let folder = recordings();
    let vault = vault(&folder);
    let mut count = 0;
    for entry in fs::read_dir(folder.join("cachedMetadata")).unwrap() {
        let recording = read_json(entry.unwrap().path());
        let (path, text) = (
            recording["filePath"].as_str().unwrap(),
            recording["fileContents"].as_str().unwrap(),
        );
        let (cache, parsed) = (&recording["cachedMetadata"], markdown::parse(text));
        let at = |range: &Range<usize>| {
            [range.start, range.end].map(|end| text[..end].encode_utf16().count())
        };
        let check = |kind: &str, fields: &[&str], mut ours: Vec<Value>| {
            let mut theirs = recorded(&cache[kind], fields);
            // The recording sorts properties by name, and lists footnotes' links last.
            [&mut ours, &mut theirs]
                .into_iter()
                .for_each(|items| items.sort_by_key(Value::to_string));
            assert_eq!(ours, theirs, "{kind} of {path}");
        };

        let (in_properties, in_body): (Vec<&Link>, Vec<&Link>) = parsed
            .links
            .iter()
            .partition(|link| link.property.is_some());
        for (kind, embed) in [("links", false), ("embeds", true)] {
            let links = in_body.iter().filter(|link| link.embed == embed);
            let ours = links
                .map(|link| json!([link.text(), link.shown(), at(&link.range)]))
                .collect();
            check(kind, &["link", "displayText", "position"], ours);
        }
        let ours = in_properties
            .iter()
            .map(|link| json!([link.text(), link.shown(), text[link.range.clone()]]));
        check(
            "frontmatterLinks",
            &["link", "displayText", "original"],
            ours.collect(),
        );
        let ours = parsed
            .headings
            .iter()
            .map(|heading| json!([heading.text, heading.level, at(&heading.range)]));
        check(
            "headings",
            &["heading", "level", "position"],
            ours.collect(),
        );
        let ours = parsed
            .tags
            .iter()
            .map(|tag| json!([format!("#{}", tag.name), at(&tag.range)]));
        check("tags", &["tag", "position"], ours.collect());
        check(
            "blocks",
            &["id", "position"],
            parsed
                .blocks
                .iter()
                .map(|block| json!([block.id, at(&block.range)]))
                .collect(),
        );

        let ours = as_json(&properties::Value::Map(parsed.properties.entries.clone()));
        assert_eq!(
            &ours,
            cache.get("frontmatter").unwrap_or(&json!({})),
            "properties of {path}"
        );
        let ours: Vec<Value> = parsed
            .properties
            .tags()
            .iter()
            .map(|tag| json!(format!("#{tag}")))
            .collect();
        assert_eq!(
            ours,
            recording["parseFrontMatterTags"]
                .as_array()
                .cloned()
                .unwrap_or_default(),
            "tags of {path}"
        );
        for (link, target) in recording["resolveLinkToPath"].as_object().unwrap() {
            assert_eq!(
                vault.resolve(link.split('#').next().unwrap(), path),
                target.as_str(),
                "{link} in {path}"
            );
        }
        count += 1;
    }
    assert_eq!(count, 89);
}

#[test]
#[ignore = "needs the public data"]
fn resolves_the_public_data_as_obsidian_did() {
    let folder = recordings();
    let vault = vault(&folder);
    let resolved = read_json(folder.join("resolvedLinks.json"));
    let unresolved = read_json(folder.join("unresolvedLinks.json"));
    assert_eq!(resolved.as_object().unwrap().len(), 202);
    // The recording lists one canvas too, but the data does not hold its contents.
    for path in resolved
        .as_object()
        .unwrap()
        .keys()
        .filter(|path| !path.ends_with(".canvas"))
    {
        let (mut found, mut missing) = (BTreeMap::new(), BTreeMap::new());
        for link in vault.links(path) {
            match vault.resolve(link, path) {
                Some(target) => *found.entry(target).or_insert(0) += 1,
                None => {
                    *missing
                        .entry(link.strip_suffix(".md").unwrap_or(link))
                        .or_insert(0) += 1
                }
            }
        }
        assert_eq!(
            (json!(found), json!(missing)),
            (resolved[path].clone(), unresolved[path].clone()),
            "{path}"
        );
        assert!(
            found
                .keys()
                .all(|target| target == path || vault.backlinks(target).contains(&path.as_str()))
        );
    }
}
