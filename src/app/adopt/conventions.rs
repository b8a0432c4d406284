//! How an existing wiki is written: the house rules in another tool's instructions, and the sections that its pages share.

use std::collections::BTreeMap;

use catena_notes::markdown;
use catena_notes::markdown::escape::{escape, plain};
use catena_notes::order;
use catena_notes::paths::join;
use catena_notes::sentences::{has_word, words};
use catena_notes::vault::Vault;
use catena_page::layout::Layout;

const INSTRUCTION_FILES: [&str; 5] = [
    "SCHEMA.md",
    "schema.md",
    "schema/config.md",
    "CLAUDE.md",
    "AGENTS.md",
];
/// A heading with one of these words stands over rules for writing.
const RULE_HEADINGS: &str =
    "rules conventions style writing guidelines tone normas reglas regras estilo правила стиль";
/// A rule with one of these words is about files and bookkeeping, which the core does and a writer cannot.
const BOOKKEEPING: &str = "file files filename filenames folder folders directory frontmatter yaml index log wikilink \
    wikilinks slug git commit raw md lint run";
/// Sections that only list links or sources.
const LISTINGS: &str = "related see sources source references links backlinks footnotes mentions";
const MAX_RULES: usize = 15;
const MAX_SAMPLED_PAGES: usize = 60;

/// The rules for writing in the first file of instructions that has any, each as inert Markdown.
pub fn house_rules(vault: &Vault, layout: &Layout) -> Vec<String> {
    let paths = INSTRUCTION_FILES
        .iter()
        .flat_map(|name| [join(&layout.wiki, name), (*name).into()]);
    let mut found = paths.filter_map(|path| Some(rules_in(&vault.text(&path)?)));
    found.find(|rules| !rules.is_empty()).unwrap_or_default()
}

fn rules_in(text: &str) -> Vec<String> {
    let mut rules: Vec<String> = Vec::new();
    let (mut is_rule_section, mut is_fenced, mut is_in_item) = (false, false, false);
    for line in text.lines() {
        is_fenced ^= line.trim_start().starts_with("```");
        let item = line.strip_prefix(['-', '*', '+']).or_else(|| {
            line.trim_start_matches(|c: char| c.is_ascii_digit())
                .strip_prefix('.')
        });
        match (item.filter(|item| item.starts_with(' ')), rules.last_mut()) {
            _ if is_fenced => {}
            _ if line.starts_with('#') => {
                (is_rule_section, is_in_item) = (has_any(RULE_HEADINGS, line), false)
            }
            (Some(item), _) if is_rule_section => {
                rules.push(item.into());
                is_in_item = true;
            }
            (None, Some(rule)) if is_in_item && line.starts_with(' ') => rule.push_str(line),
            _ => is_in_item = false,
        }
    }
    let for_writers = rules
        .iter()
        .filter(|rule| !has_any(BOOKKEEPING, rule) && !rule.contains("[["));
    for_writers
        .map(|rule| escape(&plain(rule)))
        .take(MAX_RULES)
        .collect()
}

/// The second-level headings that at least half of these pages have, in their usual order.
pub fn usual_sections(vault: &Vault, paths: &[&str]) -> Vec<String> {
    let sample = &paths[..paths.len().min(MAX_SAMPLED_PAGES)];
    let mut positions: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for text in sample.iter().filter_map(|path| vault.text(path)) {
        let headings = markdown::parse(&text).headings;
        for (position, heading) in headings
            .iter()
            .filter(|heading| heading.level == 2)
            .enumerate()
        {
            positions
                .entry(plain(&heading.text))
                .or_default()
                .push(position);
        }
    }
    let is_usual = |(name, found): &(String, Vec<usize>)| {
        found.len() >= 3
            && found.len() * 2 >= sample.len()
            && !has_any(LISTINGS, name)
            && !name.contains([',', ';'])
    };
    let mut usual: Vec<(String, Vec<usize>)> = positions.into_iter().filter(is_usual).collect();
    order::sort_by_key(&mut usual, |(_, found)| {
        100 * found.iter().sum::<usize>() / found.len()
    });
    usual.into_iter().map(|(name, _)| escape(&name)).collect()
}

fn has_any(list: &str, text: &str) -> bool {
    words(text).any(|(_, word)| has_word(list, &word.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::Fixture;

    #[test]
    fn adopting_carries_over_the_rules_for_writing_and_the_usual_sections() {
        let page = |name: &str| {
            format!(
                "=== wiki/concepts/{name}.md\n## Definition\nA.\n## {name} lore\nB.\n## Uses\nC.\n## Related pages\n"
            )
        };
        let instructions = "=== CLAUDE.md\n## Ingest\n- Read it twice.\n## Writing style\n- Use British\n  spelling.\n- Update index.md each time.\n";
        let vault = Fixture::with(&format!(
            "{instructions}{}",
            ["Tea", "Malt", "Hops"].map(page).concat()
        ));
        vault.run("adopt", json!({}));
        let schema = vault.text("wiki/schema.md");
        assert!(
            schema.contains("## House rules\n- Use British spelling.\n\n"),
            "{schema}"
        );
        assert!(
            schema.contains("- Sections: Definition, Uses\n"),
            "{schema}"
        );
    }
}
