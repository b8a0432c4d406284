//! A stand-in for formatter plugins.

/// Renumbers footnotes, straightens quotes, changes bullets and emphasis, and wraps long lines.
pub fn format(page: &str) -> String {
    let (_, body_start) = catena_notes::markdown::properties::split(page);
    let mut body = straightened(&page[body_start..])
        .replace("> - *", "> * _")
        .replace(":* ", ":_ ");
    let mut labels: Vec<String> = Vec::new();
    for (at, _) in body.match_indices("[^") {
        let label = &body[at..=at + body[at..].find(']').unwrap()];
        if !labels.iter().any(|known| known == label) && !body[..at].ends_with('\\') {
            labels.push(label.into());
        }
    }
    for (number, label) in (1..).zip(labels) {
        body = body.replace(&label, &format!("[\u{1}{number}]"));
    }
    let mut in_comment = false;
    let line = |line: &str| {
        in_comment = (in_comment || line.starts_with("<!--")) && !line.contains("-->");
        if in_comment {
            format!("{line}\n")
        } else {
            wrapped(line) + "\n"
        }
    };
    let body: String = body.replace('\u{1}', "^").lines().map(line).collect();
    format!("{}{body}", &page[..body_start])
}

/// A link's target keeps its quotation marks, since they are part of a file's name.
fn straightened(text: &str) -> String {
    let (mut result, mut in_target) = (String::new(), false);
    for c in text.chars() {
        in_target = (in_target || result.ends_with("[[")) && !"|]\n".contains(c);
        result.push(match c {
            '“' | '”' if !in_target => '"',
            '’' if !in_target => '\'',
            _ => c,
        });
    }
    result
}

/// Breaks a line once, before a word and outside any link.
fn wrapped(line: &str) -> String {
    let is_break = |at: &usize| {
        *at > 12
            && line[at + 1..].starts_with(char::is_lowercase)
            && line[..*at].matches("[[").count() == line[..*at].matches("]]").count()
    };
    let indent = match line.chars().next() {
        Some('[') if line.starts_with("[^") => "    ",
        Some('>') if line.starts_with("> *") => ">   ",
        Some(first) if first.is_alphabetic() => "",
        _ => return line.into(),
    };
    match line.match_indices(' ').map(|(at, _)| at).find(is_break) {
        Some(at) => format!("{}\n{indent}{}", &line[..at], &line[at + 1..]),
        None => line.into(),
    }
}
