//! Cuts a line of a wiki page into the few inline things that the compiler writes, in the forms that
//! formatters and Obsidian's renames leave them in. The pieces, joined, are the line.

#[derive(Clone, Debug, PartialEq)]
pub enum Piece<'a> {
    Text,
    /// Inline code or math.
    Verbatim,
    Link(InlineLink<'a>),
    /// A footnote marker, with its label.
    Marker(&'a str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct InlineLink<'a> {
    pub target: String,
    /// What follows the first `#`.
    pub anchor: Option<String>,
    pub display: Option<&'a str>,
}

impl InlineLink<'_> {
    pub fn shown(&self) -> &str {
        self.display
            .unwrap_or_else(|| self.target.rsplit('/').next().unwrap_or_default())
    }
}

/// Each piece, with its Markdown.
pub fn pieces(markdown: &str) -> Vec<(Piece<'_>, &str)> {
    let mut found = Vec::new();
    let (mut done, mut at) = (0, 0);
    while at < markdown.len() {
        let piece = match markdown.as_bytes()[at] {
            b'\\' => {
                at += 1;
                None
            }
            b'`' => {
                let fence = markdown[at..]
                    .bytes()
                    .take_while(|byte| *byte == b'`')
                    .count();
                let span = code_span(&markdown[at..], fence);
                // A fence that never closes is text, all of it.
                at += if span.is_some() { 0 } else { fence - 1 };
                span.map(|length| (Piece::Verbatim, length))
            }
            b'$' => math_span(&markdown[at..]).map(|length| (Piece::Verbatim, length)),
            b'[' => bracketed(&markdown[at..]),
            _ => None,
        };
        let Some((piece, length)) = piece else {
            at += 1;
            continue;
        };
        if done < at {
            found.push((Piece::Text, &markdown[done..at]));
        }
        found.push((piece, &markdown[at..at + length]));
        at += length;
        done = at;
    }
    if done < markdown.len() {
        found.push((Piece::Text, &markdown[done..]));
    }
    found
}

/// The length of the code span that `text` opens with this many backticks.
fn code_span(text: &str, fence: usize) -> Option<usize> {
    let mut at = fence;
    loop {
        at += text[at..].find('`')?;
        let run = text[at..].bytes().take_while(|byte| *byte == b'`').count();
        at += run;
        if run == fence {
            return Some(at);
        }
    }
}

/// The length of the inline math with which `text` starts. Two amounts of money make none.
fn math_span(text: &str) -> Option<usize> {
    let (end, _) = text
        .match_indices('$')
        .skip(1)
        .find(|(at, _)| !text[..*at].ends_with('\\'))?;
    let (inner, after) = (&text[1..end], &text[end + 1..]);
    let is_math = !inner.is_empty()
        && inner.trim() == inner
        && !after.starts_with(|c: char| c.is_ascii_digit())
        && !["[^", "[[", "\n"].iter().any(|other| inner.contains(other));
    is_math.then_some(end + 1)
}

/// The link at the very start of `markdown`, and what follows it.
pub fn leading_link(markdown: &str) -> Option<(InlineLink<'_>, &str)> {
    match bracketed(markdown)? {
        (Piece::Link(link), length) => Some((link, &markdown[length..])),
        _ => None,
    }
}

fn bracketed(text: &str) -> Option<(Piece<'_>, usize)> {
    if let Some(rest) = text.strip_prefix("[[") {
        let inner = until_bracket(rest, "]]")?;
        let (target, display) = inner
            .split_once('|')
            .map_or((inner, None), |(to, shown)| (to, Some(shown.trim())));
        return Some((
            link(target.trim_end_matches('\\'), display),
            inner.len() + 4,
        ));
    }
    if let Some(rest) = text.strip_prefix("[^") {
        let label =
            until_bracket(rest, "]").filter(|label| !label.is_empty() && !label.contains(' '))?;
        return Some((Piece::Marker(label), label.len() + 3));
    }
    let rest = text.strip_prefix('[')?;
    let display = until_bracket(rest, "](")?;
    let rest = &rest[display.len() + 2..];
    let mut depth = 0;
    let end = rest.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0 || c == '\n'
    })?;
    let target = rest[..end].trim_start_matches('<').trim_end_matches('>');
    let is_internal = rest[end..].starts_with(')') && !target.contains(':');
    is_internal.then(|| {
        (
            link(&percent_decoded(target), Some(display)),
            display.len() + end + 4,
        )
    })
}

/// The text before the next bracket, if `closer` stands there.
fn until_bracket<'a>(text: &'a str, closer: &str) -> Option<&'a str> {
    let end = text.find(['[', ']'])?;
    text[end..].starts_with(closer).then_some(&text[..end])
}

fn link<'a>(target: &str, display: Option<&'a str>) -> Piece<'a> {
    let (target, anchor) = target
        .split_once('#')
        .map_or((target, None), |(path, anchor)| (path, Some(anchor)));
    Piece::Link(InlineLink {
        target: target.trim().into(),
        anchor: anchor.map(|anchor| anchor.trim().into()),
        display,
    })
}

pub fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_link_styles_give_the_same_link() {
        let wikilink = leading_link("[[raw/Café (old)#A b|the café]]: x").unwrap();
        assert_eq!(
            wikilink,
            leading_link("[the café](raw/Caf%C3%A9%20(old)#A%20b): x").unwrap()
        );
        assert_eq!(
            (wikilink.0.target.as_str(), wikilink.1),
            ("raw/Café (old)", ": x")
        );
    }

    #[test]
    fn escaped_brackets_are_text() {
        let line = "a \\[\\[b\\]\\] \\é[^1]";
        assert_eq!(
            pieces(line),
            [
                (Piece::Text, "a \\[\\[b\\]\\] \\é"),
                (Piece::Marker("1"), "[^1]")
            ]
        );
    }
}
