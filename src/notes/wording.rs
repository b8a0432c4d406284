//! Small pieces of messages and names.

/// `1 page`, `3 pages`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `most` of `items`, and how many more there are: `a, b and 3 more`.
pub fn first_of(items: &[String], most: usize) -> String {
    let shown = items[..items.len().min(most)].join(", ");
    if items.len() > most {
        format!("{shown} and {} more", items.len() - most)
    } else {
        shown
    }
}

/// Names to try until one is free: `Report`, `Report 2`, `Report 3`.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    std::iter::once(name.into()).chain((2_usize..).map(move |number| format!("{name} {number}")))
}

/// At most about `characters` of `text`, cut between words and marked with an ellipsis.
pub fn truncate(text: &str, characters: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(characters) else {
        return text.into();
    };
    let end = text[..end]
        .rfind(' ')
        .filter(|space| *space > end / 2)
        .unwrap_or(end);
    format!("{}…", text[..end].trim_end_matches([',', ';', ':', ' ']))
}
