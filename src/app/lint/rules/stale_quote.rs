//! A citation whose words are not in its source.

use catena_compile::review::evidence;
use catena_compile::select::status::SourceState;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::wording::truncate;
use catena_page::Block;
use catena_page::citation::Citation;
use catena_store::wiki::editor::Editor;

use crate::lint::context::Context;
use crate::lint::facts::{Facts, Lost};
use crate::lint::report::{NextAction, Severity};
use crate::lint::rule::{Action, Check, Report, Rule};

pub const RULE: Rule = Rule {
    name: "stale-quote",
    title: "Quotes that their source no longer holds",
    severity: Severity::Error,
    why: "The source does not hold these words, so the sentence that cites them has lost its ground.",
    details: "Spacing and the style of quotes and dashes do not count. Where the source has changed, compiling it \
        mends the page. Otherwise, removing the sentences that cite the words is a guess.",
    check: Check::Sources(check),
};

fn check(context: &Context, facts: &Facts, report: &mut Report) {
    for Lost {
        page,
        citation,
        label,
        state,
    } in &facts.lost
    {
        let message = match state {
            None | Some(SourceState::Missing) => continue,
            Some(SourceState::Retracted) => {
                message!(
                    quote_retracted,
                    "“{quote}” is from {source}, which was retracted.",
                    quote = truncate(&citation.quote, 100),
                    source = citation.source
                )
            }
            _ => message!(
                quote_not_in_source,
                "{source} does not say “{quote}”.",
                source = citation.source,
                quote = truncate(&citation.quote, 100)
            ),
        };
        let offset = context
            .vault
            .text(page)
            .and_then(|text| text.find(&format!("[^{label}]")))
            .unwrap_or(0);
        let found = report.add(page, offset, citation.id.as_str(), message);
        found.finding.quotes.push(evidence(context.wiki, citation));
        if *state == Some(SourceState::Changed) {
            found.next(NextAction::Compile, &citation.source);
        } else {
            let (path, lost) = (page.to_string(), citation.clone());
            found.fix(
                false,
                message!(fix_remove_citing, "Remove the sentences that cite it"),
                Action::Stage(Box::new(move |editor| Ok(remove(editor, &path, &lost)))),
            );
        }
    }
}

fn remove(editor: &mut Editor, path: &str, lost: &Citation) -> Vec<Message> {
    let mut page = editor.page(path).unwrap_or_default();
    let before = page.clone();
    let is_lost = |citation: &Citation| citation.is_same(lost);
    let corrected = |block: &Block| {
        before
            .corrected(block, &is_lost)
            .unwrap_or_else(|| vec![block.clone()])
    };
    page.blocks = before.blocks.iter().flat_map(corrected).collect();
    page.strip(&|claim| claim.citations.iter().any(is_lost));
    page.strip_properties(&is_lost);
    catena_compile::evidence::headings::follow(editor, path, &mut page, &before, "", "");
    page.footnotes
        .retain(|footnote| !is_lost(&footnote.citation) || footnote.annotated);
    editor.put_page(path, &page);
    page.read_only
        .map(|reason| {
            message!(
                page_left_alone,
                "{path} was left alone, because {reason}.",
                path,
                reason
            )
        })
        .into_iter()
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::testing::{SCHEMA, check, page};
    use crate::testing::Fixture;

    #[test]
    fn flags_only_the_quote_that_went() {
        let text = page(&[
            ("Tea is hot.", "Book"),
            ("Tea is blue.", "Book"),
            ("It’s green.", "Book"),
        ]);
        let vault = check(
            &RULE,
            &format!(
                "{SCHEMA}=== Book.md\nTea  is\nhot. It's green.\n=== wiki/A.md\n{}",
                text.replacen("Tea is blue", "«»Tea is blue", 1)
            ),
        );
        let text = vault.accepted(RULE.name, "wiki/A.md");
        assert!(
            text.contains("Tea is hot") && !text.contains("blue"),
            "{text}"
        );
    }

    #[test]
    fn a_changed_source_is_to_be_compiled() {
        let vault = Fixture::compiled();
        assert!(vault.findings(&[RULE.name]).is_empty());
        vault.replace_all("raw/Tea.md", "80", "70");
        assert_eq!(
            vault.findings(&[RULE.name])[0]["next"],
            json!({"action": "compile", "subject": "raw/Tea.md"})
        );
    }
}
