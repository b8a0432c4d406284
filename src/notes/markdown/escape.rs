//! Makes foreign text inert: in Obsidian it reads as it was given, and cannot link, tag, run or load anything.
//! `docs/dev/format.md` specifies the escaping.

use std::borrow::Cow;

use super::pieces::{Piece, pieces};

/// Invisible, and enough to keep Templater, which reads rendered text, from seeing `<%`.
const JOINER: char = '\u{2060}';

/// The TeX commands that prose may use. Others, such as `\href` and `\style`, can link or load.
const MATH_COMMANDS: &str = "alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi \
    rho sigma tau phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega frac sqrt sum prod int \
    lim log ln exp sin cos tan min max cdot cdots ldots dots times div pm mp le leq ge geq ne neq approx sim equiv \
    propto infty partial nabla in notin subset subseteq cup cap to rightarrow leftarrow Rightarrow mapsto forall \
    exists hat bar vec tilde dot overline left right langle rangle mid top circ ell hbar text mathrm mathbf mathbb \
    mathcal operatorname binom quad";

/// One line of text, without control characters and the invisible ones that reorder or hide text.
pub fn one_line(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && !text.contains("  ") {
        return text.trim().into();
    }
    let hidden = |c: char| {
        matches!(c, JOINER | '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || ('\u{e0000}'..='\u{e007f}').contains(&c)
    };
    let text = without_colour_codes(text);
    let mut line = String::with_capacity(text.len());
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()) {
        let mut visible = word.chars().filter(|c| !hidden(*c)).peekable();
        if visible.peek().is_some() && !line.is_empty() {
            line.push(' ');
        }
        line.extend(visible);
    }
    line
}

/// Text saved from a terminal holds codes such as `ESC[32m`, whose tail would otherwise read as words.
fn without_colour_codes(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once("\u{1b}[") else {
        return text.into();
    };
    let tails = rest.split("\u{1b}[").map(|part| {
        let end = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        end.strip_prefix(['m', 'K']).unwrap_or(part)
    });
    [first].into_iter().chain(tails).collect()
}

/// Markdown that shows exactly `one_line(text)`. [`unescape`] reverses it.
pub fn escape(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len() + 8);
    push_escaped(&mut markdown, &one_line(text));
    markdown
}

/// Like [`escape`], but harmless inline code and math keep their formatting.
pub fn escape_prose(text: &str) -> String {
    let line = one_line(text);
    let mut markdown = String::with_capacity(line.len() + 8);
    let (mut done, mut at) = (0, 0);
    while let Some(start) = line[at..].find(['`', '$']).map(|offset| at + offset) {
        at = start + 1;
        if let Some(length) = allowed_span(&line[start..]) {
            push_escaped(&mut markdown, &line[done..start]);
            markdown.push_str(&line[start..start + length]);
            at = start + length;
            done = at;
        }
    }
    push_escaped(&mut markdown, &line[done..]);
    markdown
}

/// The length of the code or math span at the start of `text`, if it is one that prose may hold.
fn allowed_span(text: &str) -> Option<usize> {
    let fence = text.chars().next()?;
    let (inner, after) = text[1..].split_once(fence)?;
    let harmless = !inner.is_empty()
        && inner.trim() == inner
        && !after.starts_with(['`', '$'])
        && !["<%", "%%", "[[", "[^", "](", "://", "`", "$", "|"]
            .iter()
            .any(|active| inner.contains(active))
        && !inner
            .match_indices('<')
            .any(|(at, _)| inner[at + 1..].starts_with(|c: char| c != ' ' && c != '='));
    let allowed = if fence == '`' {
        // Plugins claim code by its start: `= query`, `$= script`, `dice: 1d6`, `INPUT[text]`.
        let claimed = inner.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
        inner.starts_with(|c: char| c.is_alphanumeric() || "-._/@".contains(c))
            && !claimed.starts_with('[')
            && (!claimed.starts_with(':') || claimed.starts_with("::"))
    } else {
        let known = |rest: &str| {
            let name = rest
                .split(|c: char| !c.is_ascii_alphabetic())
                .next()
                .unwrap_or_default();
            MATH_COMMANDS.split(' ').any(|command| command == name)
                || rest.starts_with(['{', '}', ',', ' '])
        };
        (inner.contains(['\\', '^', '_', '=']) || inner.chars().all(char::is_alphabetic))
            && !after.starts_with(|c: char| c.is_ascii_digit())
            && inner.split('\\').skip(1).all(known)
    };
    (harmless && allowed).then_some(inner.len() + 2)
}

fn push_escaped(markdown: &mut String, text: &str) {
    let starts_line = markdown.is_empty();
    let mut previous = markdown.chars().next_back().unwrap_or(' ');
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let next = rest.chars().next().unwrap_or(' ');
        let needs_backslash = match c {
            '\\' | '*' | '`' | '[' | ']' | '$' | '|' | '~' | '^' => true,
            '_' => !(previous.is_alphanumeric() && next.is_alphanumeric()),
            '#' => !previous.is_alphanumeric(),
            '=' | '%' => previous == c || next == c,
            ':' => previous == ':' || rest.starts_with("//"),
            '>' | '-' | '+' => starts_line && at == 0,
            // A final `!` would turn a link or a footnote that follows it into an embed.
            '!' => rest.is_empty(),
            '.' | ')' => {
                starts_line
                    && at > 0
                    && next == ' '
                    && text[..at].bytes().all(|byte| byte.is_ascii_digit())
            }
            _ => false,
        };
        match c {
            '<' if next == '%' => markdown.push_str("&lt;\u{2060}"),
            '<' => markdown.push_str("&lt;"),
            '&' if starts_entity(rest) => markdown.push_str("&amp;"),
            _ if needs_backslash => markdown.extend(['\\', c]),
            _ => markdown.push(c),
        }
        previous = c;
    }
}

fn starts_entity(rest: &str) -> bool {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
    after.len() < rest.len() && after.starts_with(';')
}

pub fn unescape(markdown: &str) -> String {
    if markdown.is_ascii() && memchr::memchr2(b'\\', b'&', markdown.as_bytes()).is_none() {
        return markdown.into();
    }
    let mut text = String::with_capacity(markdown.len());
    let mut rest = markdown;
    while let Some(c) = rest.chars().next() {
        let (shown, length) = match c {
            '\\' if rest[1..].starts_with(|next: char| next.is_ascii_punctuation()) => {
                (rest.as_bytes()[1] as char, 2)
            }
            '&' if rest.starts_with("&lt;") => ('<', 4),
            '&' if rest.starts_with("&amp;") => ('&', 5),
            _ => (c, c.len_utf8()),
        };
        if shown != JOINER {
            text.push(shown);
        }
        rest = &rest[length..];
    }
    text
}

/// What a reader sees of a line of our Markdown: links as their words, and no footnote markers.
pub fn plain(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    for (piece, raw) in pieces(markdown) {
        match piece {
            Piece::Text => text.push_str(&unescape(raw)),
            Piece::Verbatim => text.push_str(raw),
            Piece::Link(link) => text.push_str(link.shown()),
            Piece::Marker(_) => {}
        }
    }
    one_line(&text)
}

/// Text for a property. Obsidian shows it as it is, but a whole-value link counts, and Dataview renders it.
pub fn property(text: &str) -> String {
    let line = one_line(text);
    let mut value = String::with_capacity(line.len());
    let mut previous = ' ';
    for c in line.chars() {
        if matches!(
            (previous, c),
            ('<' | '`', _) | ('[' | '!', '[') | (']', '(') | (':', '/') | ('%', '%')
        ) {
            value.push(JOINER);
        }
        value.push(c);
        previous = c;
    }
    value
}

/// Text for the inside of a wikilink, where backslashes do not escape: whatever could be active is left out.
pub fn link_label(text: &str) -> String {
    let safe = text.replace(
        ['[', ']', '|', '\\', '`', '$', '<', '>', '^', '*', '~'],
        " ",
    );
    one_line(
        &safe
            .replace("%%", " ")
            .replace("==", " ")
            .replace("::", " ")
            .replace("://", " ")
            .replace(" #", " "),
    )
}

/// A code block that shows `code` and that no plugin claims. `language` must be one that none runs.
pub fn fenced(code: &str, language: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    // Dataview runs a block that starts like a query, and Templater whatever is between its marks.
    let lead = if code.trim_start().starts_with(['=', '$']) {
        "\u{2060}"
    } else {
        ""
    };
    format!(
        "{fence}{language}\n{lead}{}\n{fence}",
        code.replace("<%", "<\u{2060}%")
    )
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    const FRAGMENTS: &str = "<% %> <%* ![ ]( ) [[ ]] [^1] ` $ $= == %% # #tag * _ ~~ \\ | &lt; &amp; & < > <img \
        https://x.test :: ^id 1. - + ! a b 7 é 桥 “ ” --- <!-- --> \\alpha x^2 =";

    fn random_text(random: &mut fastrand::Rng) -> String {
        let fragments: Vec<&str> = FRAGMENTS.split(' ').chain([" ", " ", "\n"]).collect();
        (0..random.usize(1..12))
            .map(|_| *random.choice(&fragments).unwrap())
            .collect()
    }

    #[test]
    fn any_text_renders_as_itself_and_comes_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let options =
            Options::ENABLE_MATH | Options::ENABLE_WIKILINKS | Options::ENABLE_STRIKETHROUGH;
        for _ in 0..5000 {
            let text = random_text(&mut random);
            let markdown = escape(&text);
            assert_eq!(unescape(&markdown), one_line(&text), "{markdown}");
            let mut shown = String::new();
            for event in Parser::new_ext(&markdown, options) {
                match event {
                    Event::Text(words) => shown.push_str(&words),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    active => panic!("{markdown} holds {active:?}"),
                }
            }
            assert!(
                !shown.contains("<%") && !markdown.contains("%%") && !markdown.contains("=="),
                "{markdown}"
            );
            assert_eq!(shown.replace(JOINER, ""), one_line(&text));
        }
    }

    #[test]
    fn any_prose_comes_back_and_holds_nothing_active() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let text = random_text(&mut random);
            let markdown = escape_prose(&text);
            assert_eq!(plain(&markdown), one_line(&text), "{markdown}");
            assert!(
                !["<%", "<img", "[[", "%%"]
                    .iter()
                    .any(|active| markdown.contains(active)),
                "{markdown}"
            );
        }
    }

    #[test]
    fn ordinary_prose_stays_as_it_is() {
        let text =
            "R&D costs rose 5% (see no. 4): C# and snake_case are well-known, and 2 + 2 = 4.";
        assert_eq!(escape(text), text);
    }

    #[test]
    fn prose_keeps_only_harmless_code_and_math() {
        assert_eq!(
            escape_prose("Call `io::read()` for $e^{i\\pi}$."),
            "Call `io::read()` for $e^{i\\pi}$."
        );
        assert_eq!(
            escape_prose("`= this.file` `dice: 1d6`"),
            "\\`= this.file\\` \\`dice: 1d6\\`"
        );
        assert_eq!(escape_prose("$\\href{a}{b}$"), "\\$\\\\href{a}{b}\\$");
        assert_eq!(escape_prose("From $5 to $6."), "From \\$5 to \\$6.");
    }

    #[test]
    fn a_property_is_never_a_link_or_a_template() {
        let value = property("[[Note]] <% x %> ![a](https://x.test)");
        assert!(
            !["[[", "<%", "![", "](", "://"]
                .iter()
                .any(|active| value.contains(active))
        );
        assert_eq!(one_line(&value), "[[Note]] <% x %> ![a](https://x.test)");
    }
}
