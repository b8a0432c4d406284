//! The typed properties and tags that a page's type declares. Each is filled from cited passages, and goes with them.

use catena_notes::dates;
use catena_page::names::name_key;
use catena_page::schema::{PageType, PropertyKind};
use catena_page::{Claim, Page, PropertyValue, claims, parse_reply};

use super::references::CallReferences;
use super::reply::PageReply;

const TAGS: &str = "tags";

pub struct ProposedProperty {
    pub name: String,
    /// `None` once it has failed the check.
    pub value: Option<PropertyValue>,
    /// The value as it was written, with its citations.
    pub claim: Claim,
    /// A tag or a yes is the writer's verdict on its passages, and not their words.
    pub needs_evidence: bool,
}

/// The lines that ask a writer for a page's properties.
pub fn guidance(kind: &PageType, page: &Page) -> Vec<String> {
    let mut lines = Vec::new();
    let mut ask = |name: &str, form: String| {
        let now = page.front.list(name).join(", ");
        let state = if now.is_empty() {
            String::new()
        } else {
            format!("; now {now}, so give it only if that is wrong")
        };
        if page.owns(name) {
            lines.push(format!("Property {name}: {form}{state}"));
        }
    };
    for property in &kind.properties {
        let form = match property.kind {
            PropertyKind::Text => "a few words",
            PropertyKind::Number => "a bare number, with a point for decimals and no separators",
            PropertyKind::Date => "a date as YYYY-MM-DD",
            PropertyKind::Checkbox => "true or false",
            PropertyKind::List => "names, separated by semicolons",
        };
        let gap = if property.description.is_empty() {
            ""
        } else {
            ", as "
        };
        ask(
            &property.name,
            format!("{}{gap}{form}", property.description.trim_end_matches('.')),
        );
    }
    if !kind.tags.is_empty() {
        ask(
            TAGS,
            format!("those that apply of {}", kind.tags.join("; ")),
        );
    }
    lines
}

/// The reply's cited values for the properties that the type declares.
pub fn read(
    kind: &PageType,
    reply: &PageReply,
    references: &CallReferences,
) -> Vec<ProposedProperty> {
    let read_one = |(name, written): &(String, String)| {
        let blocks = parse_reply(written, references).blocks;
        let claim = claims(&blocks)
            .into_iter()
            .find(|claim| claim.is_cited())?
            .clone();
        let text = claim.plain();
        if name == TAGS {
            let is_named = |tag: &&String| {
                text.split([';', ',']).any(|named| {
                    named
                        .trim_matches([' ', '#', '.'])
                        .eq_ignore_ascii_case(tag)
                })
            };
            let value = PropertyValue::List(kind.tags.iter().filter(is_named).cloned().collect());
            return Some(ProposedProperty {
                name: TAGS.into(),
                value: Some(value),
                claim,
                needs_evidence: false,
            });
        }
        let property = kind
            .properties
            .iter()
            .find(|property| name_key(&property.name) == name_key(name))?;
        let value = Some(typed(property.kind, text.trim_end_matches('.'))?);
        Some(ProposedProperty {
            name: property.name.clone(),
            value,
            claim,
            needs_evidence: property.kind != PropertyKind::Checkbox,
        })
    };
    reply.properties.iter().filter_map(read_one).collect()
}

fn typed(kind: PropertyKind, text: &str) -> Option<PropertyValue> {
    match kind {
        PropertyKind::Text => Some(PropertyValue::Text(text.into())),
        PropertyKind::Number => text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(PropertyValue::Number),
        PropertyKind::Date => dates::iso(text).map(PropertyValue::Text),
        PropertyKind::Checkbox => text.to_lowercase().parse().ok().map(PropertyValue::Switch),
        PropertyKind::List => {
            let items = text
                .split(';')
                .map(str::trim)
                .filter(|item| !item.is_empty());
            Some(PropertyValue::List(items.map(String::from).collect()))
        }
    }
}

pub fn set(page: &mut Page, properties: &[ProposedProperty]) {
    for property in properties {
        if let Some(value) = &property.value {
            page.set_property(&property.name, value, &property.claim.citations);
        }
    }
}
