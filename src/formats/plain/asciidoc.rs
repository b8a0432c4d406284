//! AsciiDoc. Comments stay private.

use std::collections::HashMap;

use super::{Writer, replace_spans, without_marks};
use crate::document::Document;
use crate::marks::STRIKE;
use crate::parts::Part;
use crate::scripts::{self, LOWERED, RAISED};

pub fn read(text: &str) -> Document {
    let mut writer = Writer::new(inline);
    let mut attributes: HashMap<&str, &str> = HashMap::new();
    // What stands in brackets above a block, such as `source,python`.
    let mut style = "";
    let mut numbers: Vec<u32> = Vec::new();
    let mut lines = text.lines().map(str::trim_end).peekable();
    while let Some(line) = lines.next() {
        let above = std::mem::take(&mut style);
        let (marker, rest) = line.split_once(' ').unwrap_or((line, ""));
        let is_run_of = |mark: char| !marker.is_empty() && marker.chars().all(|c| c == mark);
        let is_fence =
            |marks: &str| rest.is_empty() && line.len() >= 4 && marks.chars().any(is_run_of);
        if is_fence("-./+") {
            let body: Vec<&str> = lines.by_ref().take_while(|inner| *inner != line).collect();
            match (above, is_run_of('/')) {
                (_, true) => {}
                ("stem" | "latexmath", _) => writer.push(Part::tex(&body.join("\n"))),
                _ => writer.code(above.split(',').nth(1).unwrap_or_default().trim(), &body),
            }
        } else if line.starts_with("|===") {
            let body: Vec<&str> = lines
                .by_ref()
                .take_while(|inner| !inner.starts_with("|==="))
                .collect();
            table(&mut writer, &body, above);
        } else if is_fence("=*_") || matches!(line, "+" | "--" | "'''" | "<<<") {
            writer.flush();
        } else if is_run_of('=') && !rest.is_empty() {
            writer.heading(marker.len(), &filled_in(rest, &attributes));
            let is_author = |next: &&str| {
                next.starts_with(char::is_alphabetic)
                    && !next.ends_with('.')
                    && next.split(' ').count() <= 6
                    && !next.contains("::")
            };
            if let Some(author) = lines.next_if(|next| marker.len() == 1 && is_author(next)) {
                writer.property("author", author.split('<').next().unwrap_or_default());
            }
        } else if let Some(name) = marker
            .strip_prefix(':')
            .and_then(|name| name.strip_suffix(':'))
        {
            attributes.insert(name, rest);
            writer.property(name, rest);
        } else if let Some(inner) = line
            .strip_prefix('[')
            .and_then(|inner| inner.strip_suffix(']'))
        {
            writer.flush();
            style = inner;
        } else if let Some((name, target, text)) = block_macro(line) {
            match name {
                "image" => writer.push(Part::Image {
                    address: target.into(),
                    alt: text.split(',').next().unwrap_or_default().into(),
                }),
                "include" => writer.included(target),
                _ => {}
            }
        } else if (is_run_of('*') || is_run_of('.')) && !rest.is_empty() {
            numbers.resize(marker.len(), 0);
            numbers[marker.len() - 1] += 1;
            let number = is_run_of('.').then(|| numbers[marker.len() - 1]);
            writer.item(marker.len(), number, &filled_in(rest, &attributes));
        } else if let Some(title) = line
            .strip_prefix('.')
            .filter(|title| title.starts_with(char::is_alphanumeric))
        {
            writer.push(Part::paragraph(&inline(title)));
            style = above;
        } else if !line.starts_with("//") {
            if !line.is_empty() && writer.text.is_empty() {
                numbers.clear();
            }
            writer.line(&filled_in(line.trim_end_matches(" +"), &attributes));
        }
    }
    writer.finish()
}

/// The parts of `image::weir.png[The weir]`.
fn block_macro(line: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = line
        .strip_suffix(']')?
        .split_once("::")
        .filter(|(name, _)| name.bytes().all(|byte| byte.is_ascii_lowercase()))?;
    let (target, text) = rest
        .split_once('[')
        .filter(|(target, _)| !target.starts_with(' '))?;
    Some((name, target, text))
}

fn filled_in(text: &str, attributes: &HashMap<&str, &str>) -> String {
    const MAX_VALUE_BYTES: usize = 300;
    replace_spans(text, "{", "}", &|name| match attributes
        .get(name)
        .filter(|value| value.len() <= MAX_VALUE_BYTES)
    {
        Some(value) => (*value).into(),
        None => format!("{{{name}}}"),
    })
}

/// Cells may each have a line, so the `cols` attribute or the first line says how many make a row.
fn table(writer: &mut Writer, lines: &[&str], style: &str) {
    let stated = style
        .split_once("cols=")
        .map(|(_, rest)| match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next().unwrap_or_default(),
            None => rest.split(',').next().unwrap_or_default(),
        });
    let repeats = |column: &str| {
        column
            .split_once('*')
            .and_then(|(times, _)| times.trim().parse().ok())
            .unwrap_or(1_usize)
            .min(100)
    };
    let stated = stated.map(|columns| {
        columns
            .parse()
            .unwrap_or_else(|_| columns.split([',', ';']).map(repeats).sum())
    });
    let first = lines
        .iter()
        .find(|line| line.contains('|'))
        .map_or(1, |line| line.matches('|').count());
    let cells: Vec<String> = lines
        .join(" ")
        .split('|')
        .skip(1)
        .map(String::from)
        .collect();
    let width = stated.unwrap_or(first).max(1);
    // A merged cell shifts those after it, so no header can be trusted.
    let is_regular =
        cells.len().is_multiple_of(width) && !lines.iter().any(|line| line.contains("+|"));
    let has_header = (style.contains("header") && !style.contains("noheader"))
        || (first == width && lines.get(1) == Some(&""));
    writer.table(
        cells.chunks(width).map(<[_]>::to_vec).collect(),
        has_header && is_regular,
    );
}

fn inline(text: &str) -> String {
    let mut text = replace_spans(text, "[.line-through]#", "#", &|struck| {
        format!("\u{1}{struck}\u{1}")
    });
    for name in ["stem:[", "latexmath:["] {
        text = replace_spans(&text, name, "]", &|tex| format!("${tex}$"));
    }
    text = replace_spans(&text, "footnote:[", "]", &|note| format!(" ({note})"));
    text = replace_spans(&text, "<<", ">>", &|link| {
        link.rsplit(',').next().unwrap_or(link).trim().into()
    });
    for start in ["link:", "xref:", "https://", "http://"] {
        text = replace_spans(&text, start, "]", &|link| match link.split_once('[') {
            Some((target, "")) if !target.contains(' ') => target.into(),
            Some((target, words)) if !target.contains(' ') => words.trim_end_matches('^').into(),
            _ => format!("{start}{link}]"),
        });
    }
    let words: Vec<String> = text.split(' ').map(with_scripts).collect();
    scripts::resolved(&without_marks(
        &words.join(" "),
        &["`", "**", "*", "__", "_", "#"],
    ))
    .replace('\u{1}', STRIKE)
}

/// `10^6^` and `H~2~O`.
fn with_scripts(word: &str) -> String {
    for (mark, level) in [('^', RAISED), ('~', LOWERED)] {
        if let [before, script, after] = word.split(mark).collect::<Vec<_>>()[..]
            && !script.is_empty()
            && !word.contains('$')
        {
            return [before, &scripts::marked(level, script), after].concat();
        }
    }
    word.into()
}
