//! The rules of a style sheet that change what text means. Google Docs and many books raise or strike text by a class.

use std::collections::HashMap;

use super::Tree;

impl Tree {
    /// Gives each element the raising, lowering and striking that `sheets`, or its own `<style>`s, give its classes.
    pub fn apply_styles(&mut self, sheets: &str) {
        let mut css = String::from(sheets);
        css.extend(self.root().all("style").map(|style| style.raw_text()));
        let rules = rules(&css);
        for entry in self.0.iter_mut().filter(|_| !rules.is_empty()) {
            let attribute = |name: &str| {
                let found = entry.attributes.iter().find(|(key, _)| **key == *name);
                found.map_or("", |(_, value)| &**value)
            };
            let given: String = attribute("class")
                .split_whitespace()
                .filter_map(|class| rules.get(class))
                .flatten()
                .filter(|(element, _)| element.is_empty() || **element == *entry.value)
                .map(|(_, declaration)| *declaration)
                .collect();
            if !given.is_empty() {
                let style = ("style".into(), (given + attribute("style")).into());
                let others = std::mem::take(&mut entry.attributes);
                entry.attributes = [style].into_iter().chain(others).collect();
            }
        }
    }
}

/// By class, the element that a rule is limited to, and its declaration. Rules under a condition are left out.
fn rules(css: &str) -> HashMap<&str, Vec<(&str, &'static str)>> {
    let mut rules: HashMap<&str, Vec<_>> = HashMap::new();
    let mut depth = 0_usize;
    for rule in css.split('}') {
        depth += rule.matches('{').count();
        if let Some((selectors, body)) = rule.split_once('{').filter(|_| depth == 1) {
            let selectors = selectors.rsplit([';', '/']).next().unwrap_or_default();
            for declaration in body.split(';').filter_map(meaning) {
                for (element, class) in selectors.split(',').filter_map(|one| one.split_once('.')) {
                    let all = rules.entry(class.trim()).or_default();
                    if !all.contains(&(element.trim_start(), declaration)) {
                        all.push((element.trim_start(), declaration));
                    }
                }
            }
        }
        depth = depth.saturating_sub(1);
    }
    rules
}

fn meaning(declaration: &str) -> Option<&'static str> {
    let (property, value) = declaration.split_once(':')?;
    match (property.trim(), value.split_whitespace().next()?) {
        ("vertical-align", "super") => Some("vertical-align:super;"),
        ("vertical-align", "sub") => Some("vertical-align:sub;"),
        ("text-decoration" | "text-decoration-line", _) if value.contains("line-through") => {
            Some("text-decoration:line-through;")
        }
        _ => None,
    }
}
