//! Planning: each subject gets the passages that name it, and topics with one name share a page.

use serde_json::{Value, json};

use crate::passages;

pub fn plan(input: &Value, subjects: &[&str]) -> Value {
    let passages = passages(input);
    let subject = |name: &&str| {
        let named = passages.iter().filter(|(_, text)| text.contains(name));
        let numbers: Vec<String> = named.map(|(number, _)| number.to_string()).collect();
        json!({"name": name, "type": "entity", "aliases": [], "gist": "", "passages": numbers.join(", ")})
    };
    let subjects: Vec<Value> = subjects
        .iter()
        .map(subject)
        .filter(|subject| subject["passages"] != "")
        .collect();
    json!({"subjects": subjects, "about": "", "key": "1", "comparisons": [], "wanted": []})
}

pub fn reconcile(input: &Value) -> Value {
    let topics = input["topics"].as_array().expect("there are topics");
    let mut pages: Vec<Value> = Vec::new();
    for name in topics.iter().map(|topic| &topic["name"]) {
        if pages.iter().all(|page| page["name"] != *name) {
            let numbers: Vec<&Value> = topics
                .iter()
                .filter(|topic| topic["name"] == *name)
                .map(|topic| &topic["number"])
                .collect();
            pages.push(json!({"name": name, "type": "entity", "topics": numbers, "brief": "", "parent": ""}));
        }
    }
    json!({"pages": pages, "comparisons": []})
}
