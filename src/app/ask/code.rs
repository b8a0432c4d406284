//! Finds the code and formulas that a model typed in what it was shown. Code is then the source's, not the model's.

use catena_notes::folding::fold;
use catena_notes::markdown::escape::one_line;
use catena_page::{Block, Excerpt};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::evidence::{Evidence, Statement, marker};

/// Lines that only say that some were left out.
const ELISIONS: [&str; 5] = ["...", "…", "# ...", "# …", "// ..."];

/// The lines of the fenced code that some Markdown starts with.
pub fn code_of(markdown: &str) -> Option<String> {
    let mut events = Parser::new(markdown);
    let Some(Event::Start(Tag::CodeBlock(_))) = events.next() else {
        return None;
    };
    let lines = events.map_while(|event| {
        if let Event::Text(text) = event {
            Some(text.replace('\u{2060}', ""))
        } else {
            None
        }
    });
    Some(lines.collect())
}

/// Puts a placeholder where the model typed a code block, and returns those blocks, each citing what it copies. A
/// displayed formula becomes a sentence, since it may be the model's own working.
pub fn take_out_code(markdown: &str, evidence: &Evidence) -> (String, Vec<Block>) {
    // Markers on the line of a closing fence would keep it from closing.
    let line_of = |line: &str| match line.trim_start().strip_prefix("```") {
        Some(rest) if rest.trim_start().starts_with('[') => {
            line[..line.len() - rest.len()].to_owned() + "\n"
        }
        _ => line.to_owned() + "\n",
    };
    let mut is_fenced = false;
    let with_dollars = |line: &str| {
        is_fenced ^= line.trim_start().starts_with("```");
        match line.trim() {
            "\\[" if !is_fenced => line.replace("\\[", "$$") + "\n",
            text if text.starts_with("\\]") && !is_fenced => line.replacen("\\]", "$$", 1) + "\n",
            _ => line_of(line),
        }
    };
    let markdown: String = markdown.lines().map(with_dollars).collect();
    let (mut text, mut blocks, mut done) = (String::new(), Vec::new(), 0);
    let mut events = Parser::new_ext(&markdown, Options::ENABLE_MATH).into_offset_iter();
    while let Some((event, range)) = events.next() {
        if range.start < done {
            continue;
        }
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let mut typed = String::new();
                while let Some((Event::Text(lines), _)) = events.next() {
                    typed.push_str(&lines);
                }
                let (numbers, code) = copied_code(&typed, evidence).unwrap_or((vec![0], typed));
                let language = language
                    .split_whitespace()
                    .next()
                    .unwrap_or_default()
                    .into();
                text.push_str(&markdown[done..range.start]);
                if let Some(block) = Block::excerpt(
                    &Excerpt::Code { language, code },
                    numbers.into_iter().map(marker).collect(),
                ) {
                    blocks.push(block);
                    text += &format!("{{{{excerpt {}}}}}", blocks.len());
                }
                done = range.end + attribution_length(&markdown[range.end..]);
            }
            Event::DisplayMath(tex) => {
                let after = &markdown[range.end..];
                text.extend([&markdown[done..range.start], "$", &one_line(&tex), "$"]);
                done = range.end;
                let wanted = fold(&tex);
                if attribution_length(after) > 0 {
                    done += after.len() - after.trim_start().len();
                } else if let Some(at) = evidence
                    .all()
                    .iter()
                    .position(|statement| fold(&statement.text).contains(&wanted))
                {
                    text += &format!("[{}]", at + 1);
                }
            }
            _ => {}
        }
    }
    (text + &markdown[done..], blocks)
}

/// The length of the line of markers, or the caption, that follows a block.
fn attribution_length(after: &str) -> usize {
    let line = after.trim_start().lines().next().unwrap_or_default();
    let is_markers = line.starts_with('[')
        && line
            .chars()
            .all(|c| c.is_ascii_digit() || "[], -".contains(c));
    if is_markers || line.starts_with("— *") || line.starts_with("—[") {
        after.len() - after.trim_start().len() + line.len()
    } else {
        0
    }
}

/// The numbers of the statements that have every line of some typed code, and those lines as they have them. Code may
/// be put together from several, but only where a line starts anew at the margin.
fn copied_code(typed: &str, evidence: &Evidence) -> Option<(Vec<usize>, String)> {
    let typed = typed.replace('\u{2060}', "");
    let lines: Vec<&str> = typed
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let (mut numbers, mut copies, mut rest) = (Vec::new(), Vec::new(), &lines[..]);
    while !rest.is_empty() {
        let runs = (1..)
            .zip(evidence.all())
            .filter_map(|(number, statement)| Some((number, copied_run(rest, statement)?)));
        let (number, (count, copy)) = runs.min_by_key(|(_, (count, _))| usize::MAX - count)?;
        if !numbers.contains(&number) {
            numbers.push(number);
        }
        copies.push(copy);
        rest = &rest[count..];
    }
    Some((numbers, copies.join("\n")))
}

/// How many of the first of these lines a statement has in this order, and its copy of them.
fn copied_run(lines: &[&str], statement: &Statement) -> Option<(usize, String)> {
    let may_end = |count: usize| {
        lines.get(count).is_none_or(|next| {
            next.starts_with(char::is_alphanumeric) || next.starts_with(['#', '$', '@', '.', '/'])
        })
    };
    let Some(code) = &statement.code else {
        // A short command often stands inside a sentence.
        let is_held = |count: &usize| {
            let words = Vec::from_iter(lines[..*count].iter().map(|line| line.trim())).join(" ");
            may_end(*count) && statement.text.contains(&words)
        };
        return [lines.len(), 1]
            .into_iter()
            .find(is_held)
            .map(|count| (count, lines[..count].join("\n")));
    };
    let own: Vec<&str> = code.lines().collect();
    let (mut copy, mut at, mut run) = (Vec::new(), 0, None);
    for (count, line) in (1..).zip(lines) {
        match own[at..]
            .iter()
            .position(|other| other.trim() == line.trim())
        {
            Some(skipped) => {
                let has_gap = own[at..at + skipped]
                    .iter()
                    .any(|other| other.trim().is_empty());
                copy.extend((has_gap && !copy.is_empty()).then_some(""));
                copy.push(own[at + skipped]);
                at += skipped + 1;
            }
            None if at > 0 && ELISIONS.contains(&line.trim()) => copy.push(line),
            None => break,
        }
        if may_end(count) {
            run = Some((count, copy.len()));
        }
    }
    run.map(|(count, length)| (count, copy[..length].join("\n")))
}
