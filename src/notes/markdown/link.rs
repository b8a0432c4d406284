//! One link, in either syntax, split as Obsidian splits it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// The bytes of the whole link, with an embed's `!`.
    pub range: Range<usize>,
    /// The path part: decoded, trimmed and NFC. Empty for a link within the note.
    pub target: String,
    /// What follows the first `#`, such as `Heading`, `A#B`, `^block` or `page=3`.
    pub subpath: Option<String>,
    pub display: Option<String>,
    pub embed: bool,
    /// Written as `[text](target)`.
    pub markdown: bool,
    /// The property whose value it is.
    pub property: Option<String>,
    /// It stands in a citation's footnote, so it names evidence rather than a related page.
    pub citation: bool,
}

impl Link {
    /// Reads the wikilink or embed that `text` starts with. The range counts from the start of `text`.
    pub fn wikilink(text: &str) -> Option<Self> {
        let embed = text.starts_with('!');
        let rest = text[usize::from(embed)..].strip_prefix("[[")?;
        let bytes = rest.as_bytes();
        let ends = |&at: &usize| {
            matches!(
                bytes[at..],
                [b']', b']', ..] | [b'[', b'[', ..] | [b'\n' | b'\r', ..]
            )
        };
        let end = (0..bytes.len())
            .find(ends)
            .filter(|&end| bytes[end] == b']')?;
        let inner = rest[..end].trim();
        if inner.is_empty() {
            return None;
        }
        let (path, display) = match inner.split_once('|') {
            Some((path, display)) if !path.is_empty() => {
                (path.trim(), Some(display.trim().to_owned()))
            }
            _ => (inner, None),
        };
        // Inside a table the pipe is written `\|`.
        let path = path.strip_suffix('\\').unwrap_or(path);
        Some(Self {
            range: 0..usize::from(embed) + end + 4,
            display,
            embed,
            ..Self::to(path)
        })
    }

    /// The link that `[display](destination)` makes, unless it leads out of the vault.
    pub fn inline(destination: &str, display: &str) -> Option<Self> {
        let is_relative = destination.starts_with("./") || destination.starts_with("../");
        if destination.is_empty() || destination.contains(':') && !is_relative {
            return None;
        }
        Some(Self {
            display: Some(display.to_owned()),
            markdown: true,
            ..Self::to(&decode_uri(destination)?)
        })
    }

    fn to(text: &str) -> Self {
        let text = text.trim();
        let text: String = if text.is_ascii() {
            text.into()
        } else {
            text.replace('\u{A0}', " ").nfc().collect()
        };
        match text.split_once('#') {
            Some((path, subpath)) => Self {
                target: path.trim().into(),
                subpath: Some(subpath.into()),
                ..Self::default()
            },
            None => Self {
                target: text,
                ..Self::default()
            },
        }
    }

    /// Target and subpath together, which Obsidian calls the link text.
    pub fn text(&self) -> String {
        match &self.subpath {
            Some(subpath) => format!("{}#{subpath}", self.target),
            None => self.target.clone(),
        }
    }

    /// What a reader sees.
    pub fn shown(&self) -> String {
        let parts = || {
            self.text()
                .split('#')
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(" > ")
        };
        self.display.clone().unwrap_or_else(parts)
    }
}

/// JavaScript's `decodeURI`, which leaves reserved characters encoded and rejects a malformed escape.
fn decode_uri(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let digits = part
            .get(..2)
            .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        let byte = u8::from_str_radix(digits, 16).ok()?;
        if b";/?:@&=+$,#".contains(&byte) {
            bytes.push(b'%');
            bytes.extend(digits.bytes());
        } else {
            bytes.push(byte);
        }
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).ok()
}
