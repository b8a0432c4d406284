//! Test support: a vault in which `«` and `»` mark the lines that a rule must report.

use std::collections::BTreeSet;

use catena_page::Block;
use catena_page::Claim;

use catena_page::Page;
use catena_page::citation::{Citation, SourceLink};
use serde_json::{Value, json};

use super::rule::Rule;
use crate::testing::{Fixture, MemoryHost};

/// Makes a fixture a wiki of ours.
pub const SCHEMA: &str = "=== wiki/schema.md\n---\nlanguage: English\n---\n";

pub const TEA: &str = "# Green tea\n\nGreen Tea is steeped at 80 degrees. Green Tea comes from the Camellia plant. \
    Green Tea was first drunk in China.\n";

impl Fixture {
    /// `raw/Tea.md`, compiled by `builtin`.
    pub fn compiled() -> Self {
        let fixture = Self::with(&format!("=== raw/Tea.md\n{TEA}"));
        fixture.run("configure", json!({"model": {"provider": "builtin"}}));
        fixture.run("compile", json!({}));
        fixture
    }

    pub fn findings(&self, rules: &[&str]) -> Vec<Value> {
        self.run("lint", json!({"rules": rules}))["findings"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub fn errors(&self) -> Vec<Value> {
        self.findings(&[])
            .into_iter()
            .filter(|finding| finding["severity"] == "error")
            .collect()
    }

    /// Applies a rule's fixes, guesses too, and returns a note's text.
    pub fn accepted(&self, rule: &str, path: &str) -> String {
        self.run("lint", json!({"accept": [rule], "remembered": true}));
        self.text(path)
    }

    /// Applies the safe fixes, and confirms that they converge and add no finding.
    pub fn fix(&self) {
        let ids = |findings: Vec<Value>| {
            findings
                .iter()
                .map(|found| format!("{} {}", found["rule"], found["id"]))
                .collect::<BTreeSet<_>>()
        };
        let before = ids(self.findings(&[]));
        self.run("lint", json!({"fix": true}));
        let after = self.findings(&[]);
        assert!(
            after.iter().all(|finding| finding["fix"]["safe"] != true),
            "not converged: {after:#?}"
        );
        assert!(
            ids(after.clone()).is_subset(&before),
            "new findings: {after:#?}"
        );
        assert_eq!(self.run("lint", json!({"fix": true}))["changed"], json!([]));
    }
}

/// Confirms that the rule reports the marked lines and no others, with either line end, and applies the safe fixes.
pub(super) fn check(rule: &Rule, marked: &str) -> Fixture {
    let mut expected = Vec::new();
    for (path, text) in MemoryHost::with(marked).files() {
        expected.extend(
            (1..)
                .zip(text.lines())
                .flat_map(|(line, words)| words.matches('«').map(move |_| line))
                .map(|line| (path.clone(), line)),
        );
    }
    let [_, fixture] = ["\r\n", "\n"].map(|line_end| {
        let fixture = Fixture::with(&marked.replace(['«', '»'], ""));
        fixture
            .host
            .files()
            .iter()
            .for_each(|(path, text)| fixture.host.put(path, text.replace('\n', line_end)));
        let findings = fixture.findings(&[rule.name]);
        let place = |found: &Value| {
            (
                found["path"].as_str().unwrap().to_owned(),
                found["line"].as_u64().unwrap(),
            )
        };
        assert_eq!(
            findings.iter().map(place).collect::<Vec<_>>(),
            expected,
            "{findings:#?}"
        );
        fixture.fix();
        fixture
    });
    fixture
}

/// A page of the compiler's, with a paragraph for each sentence and source. A sentence quotes itself.
pub fn page(sentences: &[(&str, &str)]) -> String {
    let mut page = Page::new("entity", "2026-03-01");
    for (words, source) in sentences {
        if let Some(heading) = words.strip_prefix("## ") {
            page.blocks.push(Block::heading(2, heading));
            continue;
        }
        let link = SourceLink {
            target: (*source).into(),
            anchor: None,
            label: catena_notes::vault::file_name(source).into(),
        };
        let citation = Citation::new(&format!("{source}.md"), link, words);
        page.blocks
            .push(Block::paragraph(Claim::sentences(words, &[citation])));
    }
    page.render()
}

/// Whether every block of a page is still the compiler's.
pub fn is_all_compiled(text: &str) -> bool {
    Page::parse(text, &catena_page::AsWritten)
        .blocks
        .iter()
        .all(|block| !block.has_persons_text())
}
