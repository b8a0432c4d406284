//! Org files. Comments and drawers stay private.

use catena_notes::sentences::has_word;

use super::{Writer, indent, replace_spans, without_marks};
use crate::document::Document;
use crate::marks::STRIKE;
use crate::parts::Part;

pub fn read(text: &str) -> Document {
    let mut writer = Writer::new(inline);
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let words = line.trim();
        let lower = words.to_ascii_lowercase();
        let stars = line.len() - line.trim_start_matches('*').len();
        if let Some(heading) = line[stars..].strip_prefix(' ').filter(|_| stars > 0) {
            // The title is level 1.
            writer.heading(stars + 1, without_tags(heading));
            // A task's state is a fact of its own.
            if heading.starts_with("TODO ") || heading.starts_with("DONE ") {
                writer.push(Part::paragraph(&inline(without_tags(heading))));
            }
        } else if let Some(block) = lower.strip_prefix("#+begin_") {
            let (kind, options) = block.split_once(' ').unwrap_or((block, ""));
            if has_word("src example comment export", kind) {
                let body: Vec<&str> = lines
                    .by_ref()
                    .take_while(|line| !line.trim().to_ascii_lowercase().starts_with("#+end_"))
                    .collect();
                if kind != "comment" {
                    writer.code(options, &body);
                }
            }
            writer.flush();
        } else if let Some(keyword) = words.strip_prefix("#+") {
            writer.flush();
            match keyword.split_once(':') {
                Some((name, caption)) if name.eq_ignore_ascii_case("caption") => {
                    writer.push(Part::paragraph(&inline(caption)))
                }
                Some((name, file)) if name.eq_ignore_ascii_case("include") => writer.included(file),
                Some((name, value)) => drop(writer.property(name, value)),
                None => {}
            }
        } else if has_word(":properties: :logbook:", &lower) {
            while lines
                .next_if(|line| !line.starts_with('*'))
                .is_some_and(|line| !line.trim().eq_ignore_ascii_case(":end:"))
            {}
        } else if words.starts_with('|') {
            let mut rows = vec![words];
            rows.extend(std::iter::from_fn(|| {
                lines
                    .next_if(|line| line.trim().starts_with('|'))
                    .map(str::trim)
            }));
            let is_rule = |row: &&str| row.starts_with("|-");
            let has_header = rows
                .iter()
                .skip_while(|row| is_rule(row))
                .nth(1)
                .is_some_and(is_rule);
            let cells = |row: &&str| {
                row[1..]
                    .trim_end_matches('|')
                    .split('|')
                    .map(String::from)
                    .collect()
            };
            writer.table(
                rows.iter().filter(|row| !is_rule(row)).map(cells).collect(),
                has_header,
            );
        } else if let Some(first) = words.strip_prefix(": ") {
            let mut body = vec![first];
            body.extend(std::iter::from_fn(|| {
                lines
                    .next_if(|line| line.trim().starts_with(": "))
                    .map(|line| &line.trim()[2..])
            }));
            writer.code("", &body);
        } else if let Some(item) = words.strip_prefix("+ ") {
            writer.item(indent(line), None, item);
        } else if words != "#" && !words.starts_with("# ") {
            writer.line(line);
        }
    }
    writer.finish()
}

fn without_tags(heading: &str) -> &str {
    match heading.trim_end().rsplit_once(' ') {
        Some((words, tags)) if tags.len() > 2 && tags.starts_with(':') && tags.ends_with(':') => {
            words.trim_end()
        }
        _ => heading,
    }
}

fn inline(text: &str) -> String {
    let text = replace_spans(text, "[[", "]]", &|link| {
        link.rsplit("][").next().unwrap_or(link).into()
    });
    let text = replace_spans(&text, "\\(", "\\)", &|tex| format!("${}$", tex.trim()));
    let text = without_marks(&text, &["=", "~", "*", "/", "_"]);
    replace_spans(&text, "+", "+", &|struck| {
        format!("{STRIKE}{struck}{STRIKE}")
    })
}
