//! Text that runs or loads something when the note is opened.

use std::ops::Range;

use catena_notes::message;
use catena_notes::message::Message;
use catena_page::ranges::Edit;

use crate::lint::context::Context;
use crate::lint::note::Note;
use crate::lint::report::Severity;
use crate::lint::rule::{Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "active-content",
    title: "Active content",
    severity: Severity::Warning,
    why: "This runs code or contacts a server when the note is opened. In text that a model wrote from a web \
        page, it can leak the vault.",
    details: "It finds remote images, frames, scripts, Dataview queries and scripts, Templater commands, and links \
        that start an app. Dismiss what you wrote yourself. Making it inert is a guess.",
    check: Check::Note(check),
};

const TAGS: [&str; 9] = [
    "script", "iframe", "object", "embed", "img", "video", "audio", "source", "link",
];

/// What it is, and the edit that would make it inert.
type Active = (Message, Range<usize>, &'static str);

fn check(_: &Context, note: &Note, report: &mut Report) {
    let body = note.parsed.body;
    let marks =
        memchr::memchr3_iter(b'<', b'(', b'!', &note.text.as_bytes()[body..]).map(|at| body + at);
    let code = note
        .parsed
        .literal
        .iter()
        .filter_map(|range| in_code(note, range));
    let active = |at| {
        html(note, at)
            .or_else(|| destination(note, at))
            .or_else(|| referenced_image(note, at))
    };
    for (what, range, inert) in marks.filter_map(active).chain(code) {
        let line = note.text[note.line_at(range.start)].trim();
        let found = report.add(
            note.path,
            range.start,
            line,
            message!(lint_active, "This line has {what}.", what),
        );
        found.edit(
            false,
            message!(fix_make_inert, "Make it inert"),
            Some(Edit::new(range, inert)),
        );
    }
}

fn html(note: &Note, at: usize) -> Option<Active> {
    let rest = note.text[at..].strip_prefix('<')?;
    let literal = note.literal_at(at).map(str::trim_start);
    let is_code =
        literal.is_some_and(|literal| !literal.starts_with('<') || literal.starts_with("<!--"));
    // Templater reads rendered text, so code formatting does not stop its dynamic commands.
    if rest.starts_with('%')
        && rest.contains("%>")
        && (!is_code || rest[1..].starts_with(['+', '*']))
    {
        return Some((
            message!(active_templater, "a Templater command"),
            at..at + 1,
            "<\u{2060}",
        ));
    }
    let name = rest
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()?
        .to_ascii_lowercase();
    let order = TAGS.iter().position(|tag| *tag == name);
    let tag = rest
        .split('>')
        .next()
        .filter(|_| literal.is_some() && !is_code && !name.is_empty())?
        .to_lowercase();
    let is_loading = tag.contains("//") && (order.is_some() || tag.contains("url("));
    let has_handler = |word: &str| word.starts_with("on") && word.contains('=');
    let runs = tag.contains("javascript:") || tag.split_whitespace().any(has_handler);
    (order.is_some_and(|order| order < 4) || is_loading || runs).then_some((
        message!(active_html, "HTML that runs or loads something"),
        at..at + 1,
        "&lt;",
    ))
}

fn destination(note: &Note, at: usize) -> Option<Active> {
    let label = note.text[..at]
        .strip_suffix(']')
        .filter(|_| note.text[at..].starts_with('('))?;
    let (scheme, rest) = note.text[at + 1..note.line_at(at).end]
        .trim_start_matches('<')
        .split_once(':')?;
    let open = label
        .rfind('[')
        .filter(|open| note.literal_at(at).is_none() && !note.is_escaped(*open))?;
    match scheme.to_ascii_lowercase().as_str() {
        "http" | "https" if label[..open].ends_with('!') && !note.is_escaped(open - 1) => {
            Some((message!(active_image, "a remote image"), open - 1..open, ""))
        }
        "obsidian" if rest.starts_with("//show-plugin?") => None,
        "javascript" | "obsidian" | "file" => Some((
            message!(active_link, "a link that starts an app or a script"),
            open..open + 1,
            "\\[",
        )),
        _ => None,
    }
}

/// `![text][label]` or `![label]`, where the label's definition is an address.
fn referenced_image(note: &Note, at: usize) -> Option<Active> {
    let rest = note.text[at..note.line_at(at).end]
        .strip_prefix("![")
        .filter(|rest| !rest.starts_with('['))?;
    let (text, after) = rest
        .split_once(']')
        .filter(|(_, after)| !after.starts_with('('))?;
    let label = after
        .strip_prefix('[')
        .and_then(|after| after.split_once(']'))
        .map_or("", |(label, _)| label);
    let defines = |line: &str| {
        line.trim_start()
            .strip_prefix('[')
            .and_then(|line| line.split_once("]:"))
            .is_some_and(|(name, address)| {
                name.eq_ignore_ascii_case(if label.is_empty() { text } else { label })
                    && address.contains("://")
            })
    };
    let is_shown = note.literal_at(at).is_none() && !note.is_escaped(at);
    (is_shown && note.text.lines().any(defines)).then_some((
        message!(active_image, "a remote image"),
        at..at + 1,
        "",
    ))
}

fn in_code(note: &Note, range: &Range<usize>) -> Option<Active> {
    let code = note.text[range.clone()].trim_start();
    let inner = code.trim_start_matches(['`', '~']);
    let (fence, at) = (code.len() - inner.len(), range.end - inner.len());
    let language = inner
        .split_whitespace()
        .next()
        .filter(|word| fence >= 3 && inner.starts_with(word));
    match language {
        Some("dataviewjs" | "js-engine" | "datacorejs" | "datacorejsx") => {
            Some((message!(active_script_block, "a script"), at..at, "text "))
        }
        Some("dataview") => Some((message!(active_query, "a Dataview query"), at..at, "text ")),
        _ if fence == 1 && inner.starts_with("$=") => Some((
            message!(active_script, "a Dataview script"),
            at..at,
            "\u{2060}",
        )),
        _ if fence == 1
            && inner.strip_prefix('=').is_some_and(|rest| {
                rest.trim_start()
                    .starts_with(|c: char| c.is_alphabetic() || "[\"".contains(c))
            }) =>
        {
            Some((
                message!(active_query, "a Dataview query"),
                at..at,
                "\u{2060}",
            ))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::lint::testing::check;

    #[test]
    fn flags_what_runs_or_loads_and_can_disarm_it() {
        let vault = check(
            &RULE,
            "=== A.md
«![x](https://example.org/x.png)» «[open](obsidian://new?name=x)»

«<iframe src=\"https://example.org\">»</iframe>

Text «<img src=\"https://example.org/x.png\">» «`$= dv.pages()`» «`= this.file`» «<% tp.file.title %>»

«![chart][Far]» «<a href=\"javascript:run()\">» «<b style=\"background:url(https://example.org/x)\">» «<i onclick=run()>»

[far]: https://example.org/x.png

«```dataviewjs»
dv.pages()
```",
        );
        vault.accepted(RULE.name, "A.md");
        assert_eq!(vault.findings(&[RULE.name]), [] as [serde_json::Value; 0]);
    }

    #[test]
    fn is_quiet_for_links_local_images_samples_and_escaped_text() {
        let escaped = catena_notes::markdown::escape::escape(
            "![x](https://example.org/x.png) <script> <%+ run %> `$= x`",
        );
        check(
            &RULE,
            &format!(
                "=== A.md
[site](https://example.org) ![cup](cup.png) <img src=\"cup.png\"> `<script>` `==` 3 < 5
<a href=\"https://example.org\">site</a> ![cup][near] [site][far]

[near]: cup.png
[far]: https://example.org

```html
<iframe src=\"https://example.org\"></iframe>
```

{escaped}"
            ),
        );
    }
}
