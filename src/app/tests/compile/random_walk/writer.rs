//! A faithful writer that uses its freedom: it names headings after facts, reorders, makes lists, forgets placeholders,
//! and gives sections to child pages.

use super::*;

/// The same request always gets the same reply.
pub(super) fn restless(request: &ModelRequest) -> Value {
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
