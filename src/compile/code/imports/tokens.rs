//! Just enough of five languages' lexical rules to tell code from comments and strings.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// A string's content, as written.
    Text(&'a str),
    /// In Python, also a line's end.
    Mark(u8),
}

pub fn of<'a>(text: &'a str, language: &str) -> Vec<Token<'a>> {
    let (is_rust, is_python, is_script) = (
        language == "rust",
        language == "python",
        language.ends_with("script"),
    );
    let bytes = text.as_bytes();
    let mut tokens: Vec<Token> = Vec::new();
    // For each open brace, whether it is a template's `${`.
    let mut braces: Vec<bool> = Vec::new();
    let mut at = 0;
    let is_word = |byte: &u8| {
        byte.is_ascii_alphanumeric()
            || *byte == b'_'
            || *byte >= 0x80
            || (is_script && *byte == b'$')
    };
    let find = |from: usize, mark: &[u8]| {
        memchr::memmem::find(&bytes[from.min(bytes.len())..], mark)
            .map_or(bytes.len(), |found| from + found)
    };
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        at = match byte {
            b'#' if is_python => find(at, b"\n"),
            b'\\' if is_python => at + 1 + usize::from(rest.get(1) == Some(&b'\n')),
            b'/' if !is_python && rest.starts_with(b"//") => find(at, b"\n"),
            b'/' if !is_python && rest.starts_with(b"/*") => comment_end(bytes, at, is_rust),
            b'/' if is_script && can_start_pattern(tokens.last()) => {
                pattern_end(bytes, at).unwrap_or(at + 1)
            }
            b'`' | b'}' if is_script && (byte == b'`' || braces.last() == Some(&true)) => {
                braces.truncate(braces.len() - usize::from(byte == b'}'));
                let end = closing(bytes, at + 1, &[b"`", b"${"], true);
                let opens = bytes.get(end) == Some(&b'$');
                braces.extend(opens.then_some(true));
                tokens.push(if opens {
                    Token::Mark(b'(')
                } else {
                    Token::Text(if byte == b'`' { &text[at + 1..end] } else { "" })
                });
                end + 1 + usize::from(opens)
            }
            b'`' => {
                let end = find(at + 1, b"`");
                tokens.push(Token::Text(&text[at + 1..end]));
                end + 1
            }
            // A lifetime, as against a character.
            b'\''
                if is_rust
                    && rest.get(1) != Some(&b'\\')
                    && text[at + 1..].chars().nth(1) != Some('\'') =>
            {
                at + 1
            }
            b'"' | b'\'' => {
                let quote = &rest[..if is_python && rest.starts_with(&[byte; 3]) {
                    3
                } else {
                    1
                }];
                let spans_lines = is_rust || quote.len() == 3;
                let end = closing(bytes, at + quote.len(), &[quote], spans_lines);
                tokens.push(Token::Text(&text[at + quote.len()..end]));
                end + if bytes.get(end) == Some(&b'\n') {
                    0
                } else {
                    quote.len()
                }
            }
            _ if is_word(&byte) => {
                let end = at + rest.iter().take_while(|byte| is_word(byte)).count();
                let hashes = bytes[end..]
                    .iter()
                    .take_while(|byte| **byte == b'#')
                    .count();
                if is_rust
                    && matches!(&text[at..end], "r" | "br" | "cr")
                    && bytes.get(end + hashes) == Some(&b'"')
                {
                    find(
                        end + hashes + 1,
                        &[b"\"", &bytes[end..end + hashes]].concat(),
                    ) + 1
                        + hashes
                } else {
                    tokens.push(Token::Word(&text[at..end]));
                    end
                }
            }
            _ => {
                match byte {
                    b'{' => braces.push(false),
                    b'}' => drop(braces.pop()),
                    _ => {}
                }
                tokens.extend(
                    (!byte.is_ascii_whitespace() || (is_python && byte == b'\n'))
                        .then_some(Token::Mark(byte)),
                );
                at + 1
            }
        };
    }
    tokens
}

/// Where the first of `marks` stands that is not escaped.
fn closing(bytes: &[u8], mut at: usize, marks: &[&[u8]], spans_lines: bool) -> usize {
    while at < bytes.len()
        && !marks.iter().any(|mark| bytes[at..].starts_with(mark))
        && (spans_lines || bytes[at] != b'\n')
    {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

fn comment_end(bytes: &[u8], start: usize, nests: bool) -> usize {
    let (mut at, mut depth) = (start + 2, 1);
    while at < bytes.len() && depth > 0 {
        (depth, at) = match bytes[at..] {
            [b'*', b'/', ..] => (depth - 1, at + 2),
            [b'/', b'*', ..] if nests => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// A slash divides after a value, and otherwise starts a regular expression.
fn can_start_pattern(before: Option<&Token>) -> bool {
    match before {
        Some(Token::Word(word)) => matches!(*word, "return" | "case" | "of" | "in" | "typeof"),
        Some(Token::Text(_)) => false,
        Some(Token::Mark(mark)) => !b")]}<".contains(mark),
        None => true,
    }
}

fn pattern_end(bytes: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut in_class) = (start + 1, false);
    loop {
        match *bytes.get(at)? {
            b'\n' => return None,
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}
