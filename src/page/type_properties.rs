//! The typed properties that a page type declares in the schema, as in `- Property: year (number) When it came out`.

use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::has_word;

/// Properties that the core sets, or that change what Obsidian does with a note.
const RESERVED: &str = "type description aliases tags created updated title source hash status parent compares \
    own-note cssclasses publish permalink";

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct TypeProperty {
    pub name: String,
    pub kind: PropertyKind,
    /// What the model is told that it means.
    pub description: String,
}

/// The kinds of value that Obsidian's properties have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PropertyKind {
    Text,
    Number,
    Date,
    Checkbox,
    List,
}

impl TypeProperty {
    /// Reads what follows `Property:`. `None` if it lacks a known kind, or its name is reserved or no plain key.
    pub fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once('(')?;
        let (kind, description) = rest.split_once(')')?;
        let kind = match kind.trim().to_lowercase().as_str() {
            "text" => PropertyKind::Text,
            "number" => PropertyKind::Number,
            "date" => PropertyKind::Date,
            "checkbox" => PropertyKind::Checkbox,
            "list" => PropertyKind::List,
            _ => return None,
        };
        let name = one_line(name).to_lowercase().replace(' ', "-");
        let is_plain = name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        if !is_plain || has_word(RESERVED, &name) {
            return None;
        }
        Some(Self {
            name,
            kind,
            description: one_line(description.trim_start_matches([':', ' '])),
        })
    }
}

/// Reads what follows `Tags:`. `None` if one of them cannot be a tag.
pub fn parse_tags(text: &str) -> Option<Vec<String>> {
    let tags = text
        .split([',', ';'])
        .map(|tag| tag.trim().trim_start_matches('#'))
        .filter(|tag| !tag.is_empty());
    let is_tag = |tag: &str| {
        tag.contains(char::is_alphabetic)
            && tag
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '/'))
    };
    tags.map(|tag| is_tag(tag).then(|| tag.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_name_a_kind_and_a_description() {
        let property = TypeProperty::parse("Peak memory (Number): in GB (not GiB)").unwrap();
        assert_eq!(
            (&*property.name, property.kind, &*property.description),
            ("peak-memory", PropertyKind::Number, "in GB (not GiB)")
        );
        assert_eq!(
            parse_tags("#open, status/done"),
            Some(vec!["open".into(), "status/done".into()])
        );
    }

    #[test]
    fn refuses_what_it_could_not_write() {
        for text in [
            "year",
            "year (integer)",
            "publish (checkbox)",
            "a: b (text)",
        ] {
            assert_eq!(TypeProperty::parse(text), None, "{text}");
        }
        assert_eq!(parse_tags("two words"), None);
    }
}
