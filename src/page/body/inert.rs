//! Writes runs as inline Markdown that cannot run, load or link to anything but what the core put there.

use catena_notes::markdown::escape::{escape, link_label, one_line};
use catena_notes::sentences::has_word;

use super::runs::{Run, RunKind, Style, plain_text, push_run, runs};

/// Invisible, and enough to keep a plugin from recognising its syntax.
const JOINER: char = '\u{2060}';

/// The TeX commands that link, load, style, or define others that could.
const ACTIVE_COMMANDS: &str = "href url style class cssId data require unicode bbox mmlToken includegraphics input \
    include def gdef edef xdef let futurelet csname newcommand renewcommand providecommand newenvironment \
    renewenvironment DeclareMathOperator setOptions htmlClass htmlId htmlStyle htmlData toggle mathtip texttip";

/// Inert Markdown for these runs. HTML, embeds and foreign links become text.
pub(crate) fn markdown_of(runs: &[Run]) -> String {
    let styled = write(runs, true);
    let is_styled = runs.iter().any(|run| run.style != Style::default());
    // Emphasis that CommonMark would not read there, as between a mark and a letter, would show its asterisks.
    if is_styled {
        let bare = write(runs, false);
        if plain_text(&styled) != plain_text(&bare) {
            return bare;
        }
    }
    styled
}

fn write(runs: &[Run], has_styles: bool) -> String {
    let mut tidy = Vec::new();
    for run in runs {
        let style = if has_styles {
            run.style
        } else {
            Style {
                struck: run.style.struck,
                ..Style::default()
            }
        };
        push_run(
            &mut tidy,
            Run {
                style,
                ..harmless(run)
            },
        );
    }
    let mut markdown = String::new();
    let mut open: Vec<&str> = Vec::new();
    let mut needs_space = false;
    for run in &tidy {
        let is_text = run.kind == RunKind::Text;
        needs_space |= is_text && run.text.starts_with(char::is_whitespace);
        let body = body_of(run);
        if body.is_empty() {
            continue;
        }
        let wanted = delimiters(run.style);
        while !open.iter().all(|delimiter| wanted.contains(delimiter)) {
            markdown.extend(open.pop());
        }
        // Two spans in a row would share their delimiters.
        let would_join = markdown.ends_with(['`', '$']) && body.starts_with(['`', '$']);
        if !markdown.is_empty() && (needs_space || would_join) {
            markdown.push(' ');
        }
        for delimiter in wanted {
            if !open.contains(&delimiter) {
                markdown.push_str(delimiter);
                open.push(delimiter);
            }
        }
        // Other readers would take `]](address)` for a link.
        if markdown.ends_with(']') && body.starts_with('(') {
            markdown.push('\\');
        }
        let follows_span = markdown.ends_with([']', '`', '$']) || markdown.ends_with("] ");
        markdown.push_str(if follows_span && body.starts_with("\\-") {
            &body[1..]
        } else {
            &body
        });
        needs_space = is_text && run.text.ends_with(char::is_whitespace);
    }
    markdown.extend(open.into_iter().rev());
    markdown
}

/// The run as one of the kinds that a page may hold.
fn harmless(run: &Run) -> Run {
    let (kind, text) = match &run.kind {
        RunKind::Math | RunKind::DisplayMath => match inert_math(&run.text) {
            Some(tex) => (RunKind::Math, tex),
            None => (RunKind::Text, run.plain()),
        },
        RunKind::Code => (RunKind::Code, one_line(&run.text)),
        RunKind::Link { .. } if !link_label(&run.text).is_empty() => {
            (run.kind.clone(), run.text.clone())
        }
        _ => (RunKind::Text, run.plain()),
    };
    Run {
        kind,
        text,
        style: run.style,
    }
}

fn body_of(run: &Run) -> String {
    match &run.kind {
        RunKind::Code if run.text.is_empty() => String::new(),
        RunKind::Code => code_span(&run.text),
        RunKind::Math => format!("${}$", run.text),
        RunKind::Link {
            target,
            anchor: None,
        } => format!("[[{target}|{}]]", link_label(&run.text)),
        RunKind::Link {
            target,
            anchor: Some(anchor),
        } => format!("[[{target}#{anchor}|{}]]", link_label(&run.text)),
        _ => escape(&run.text),
    }
}

fn delimiters(style: Style) -> Vec<&'static str> {
    let all = [
        (style.struck, "~~"),
        (style.bold, "**"),
        (style.italic, "*"),
    ];
    all.into_iter()
        .filter(|(is_on, _)| *is_on)
        .map(|(_, delimiter)| delimiter)
        .collect()
}

fn code_span(code: &str) -> String {
    // Plugins claim code by its start: `= query`, `$= script`, `dice: 1d6`, `INPUT[text]`.
    let after_word = code.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
    let word = &code[..code.len() - after_word.len()];
    let is_claimed = code.starts_with('=')
        || code.starts_with("$=")
        || (after_word.starts_with(':')
            && !after_word.starts_with("::")
            && !after_word.starts_with("://"))
        || (after_word.starts_with('[') && word.len() > 1 && word == word.to_uppercase());
    let mut inner = code_text(code)
        .replace("%%", "%\u{2060}%")
        .replace("<!--", "<\u{2060}!--");
    if is_claimed {
        inner.insert(0, JOINER);
    }
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let pad = if fence.len() > 1 { " " } else { "" };
    // Three backticks at the start of a line would open a fence.
    let lead = if fence.len() > 2 { "\u{2060}" } else { "" };
    format!("{lead}{fence}{pad}{inner}{pad}{fence}")
}

/// Code without the characters that hide or reorder text, and in which Templater finds no command.
pub(crate) fn code_text(code: &str) -> String {
    let is_shown = |c: &char| {
        matches!(c, ' ' | '\t') || c.is_ascii_graphic() || !one_line(&c.to_string()).is_empty()
    };
    let spaced = code.chars().map(|c| {
        if c.is_whitespace() && c != '\t' {
            ' '
        } else {
            c
        }
    });
    spaced
        .filter(is_shown)
        .collect::<String>()
        .replace("<%", "<\u{2060}%")
}

/// TeX on one line that means the same and is inert, also for a reader that does not know math. `None` if it has a
/// command that can link or load.
pub(crate) fn inert_math(tex: &str) -> Option<String> {
    let mut tex = one_line(tex);
    let is_active = |rest: &str| {
        let name = rest
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        !name.is_empty() && has_word(ACTIVE_COMMANDS, name)
    };
    let unescaped = tex
        .replace("\\\\", "")
        .replace("\\$", "")
        .replace("\\{", "")
        .replace("\\}", "");
    let is_balanced = unescaped.matches('{').count() == unescaped.matches('}').count();
    let would_end_early = unescaped.contains(['$', '`']) || tex.ends_with('\\');
    if tex.is_empty() || would_end_early || !is_balanced || tex.split('\\').skip(1).any(is_active) {
        return None;
    }
    // TeX ignores these spaces.
    for pair in ["[[", "](", "[^", "![", "%%", ":/", "==", "~~", "::"] {
        while tex.contains(pair) {
            tex = tex.replace(pair, &format!("{} {}", &pair[..1], &pair[1..]));
        }
    }
    Some(one_line(&tex.replace('<', "< ")))
}

/// A claim's text with the bars in its math spelt as commands, which a table's cell can hold.
pub(crate) fn math_for_cells(markdown: &str) -> String {
    if !markdown.contains('$') {
        return markdown.into();
    }
    let mut runs = runs(markdown);
    for run in runs.iter_mut().filter(|run| run.kind == RunKind::Math) {
        run.text = bars_as_commands(&run.text);
    }
    markdown_of(&runs)
}

/// Markdown on one line with a backslash before each bar, which would otherwise end a table's cell.
pub(crate) fn in_cell(markdown: &str) -> String {
    markdown
        .replace("\\|", "|")
        .replace('|', "\\|")
        .replace('\n', " ")
}

/// TeX that means the same without any bar.
pub(crate) fn bars_as_commands(tex: &str) -> String {
    tex.replace("\\|", "\\Vert ")
        .replace('|', "\\vert ")
        .replace("ert $", "ert$")
}
