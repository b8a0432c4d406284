//! A faithful writer that uses its freedom: it names headings after facts, reorders, makes lists, forgets placeholders,
//! and gives sections to child pages.

use super::*;

/// The same request always gets the same reply.
pub(super) fn restless(request: &ModelRequest) -> Value {
    if request.task == "judge" {
        return lost_statements(&request.prompt);
    }
    let reply = faithful(request, NAMES);
    let (Some(pages), "write") = (request.input["pages"].as_array(), request.task.as_str()) else {
        return reply;
    };
    let mut random = fastrand::Rng::with_seed(request.prompt.len() as u64);
    let page = |page: &Value| {
        let (title, text) = (
            page["title"].as_str().unwrap(),
            scripted_model::write::page_text(&request.input, page),
        );
        let is_subject = page["type"] == "entity";
        let text = if is_subject {
            restructured(title, &with_headings(&text), &mut random)
        } else {
            text
        };
        format!("=== {title}\n{text}\n\n")
    };
    pages.iter().map(page).collect::<String>().into()
}

/// A judge that lets every new sentence pass, and notices only an old one whose fact is in none of its successors. Here
/// all sentences are worded alike, so the core cannot always tell.
fn lost_statements(prompt: &str) -> Value {
    let (mut quotes, mut lost) = (BTreeMap::new(), Vec::new());
    for (number, question) in (1..).zip(prompt.split("\nSentence ")) {
        let mut successors = String::new();
        for line in question.lines() {
            if let Some(quote) = line.strip_prefix("  Quote ") {
                let label = quote.split([':', ',', ' ']).next();
                successors += *quotes.entry(label).or_insert(quote);
            }
        }
        let old = question
            .lines()
            .next()
            .and_then(|line| line.split_once(" (old): "));
        if old.is_some_and(|(_, text)| facts(text).any(|fact| !successors.contains(fact))) {
            lost.push(json!({"sentence": number, "reason": "Its fact is gone."}));
        }
    }
    json!({"unsupported": lost})
}

/// Names a new section after its first fact.
fn with_headings(text: &str) -> String {
    match text.split_once("## Facts") {
        Some((lead, section)) => format!(
            "{lead}## {}{section}",
            facts(section).next().unwrap_or("Facts")
        ),
        None => text.into(),
    }
}

fn restructured(title: &str, text: &str, random: &mut fastrand::Rng) -> String {
    let mut sections: Vec<&str> = text.split("\n## ").collect();
    let (lead, mut child) = (sections.remove(0).to_owned(), String::new());
    let lead = match random.usize(..8) {
        0 => {
            sections.reverse();
            lead
        }
        1 if !sections.is_empty() => {
            child = format!(
                "\n\n=== {title} annex\nParent: {title}\n\n## {}",
                sections.remove(0)
            );
            lead
        }
        2 if lead.starts_with("The ") && !lead.contains('{') => {
            format!("- {}", lead.replace("] The ", "]\n- The "))
        }
        3 => lead
            .lines()
            .filter(|line| !line.starts_with("{{keep") || line.contains("}} "))
            .collect::<Vec<_>>()
            .join("\n"),
        _ => lead,
    };
    sections
        .iter()
        .fold(lead, |text, section| format!("{text}\n\n## {section}"))
        + &child
}
