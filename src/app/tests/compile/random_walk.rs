//! Random sequences of what people, formatters and a sometimes hostile model do, with the promises checked after each step.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::*;
use crate::testing::format;
use crate::testing::models::hostile;

const NAMES: &[&str] = &["Bridge", "River", "Ferry", "Town"];
const SEEDS: u64 = 24;
const STEPS: usize = 16;

struct Walk {
    vault: Fixture,
    random: fastrand::Rng,
    /// Makes every fact and remark unique.
    count: usize,
    /// What a person wrote, by page.
    theirs: Vec<(String, String)>,
    /// Paragraphs and pages that a person deleted.
    deleted: Vec<(String, String)>,
    /// Link targets that a person took away.
    gone: Vec<String>,
    /// Facts that a page has had both in a heading and below one.
    headed: Vec<(String, String)>,
}

#[test]
fn the_promises_hold_after_every_step() {
    let seeds = std::env::var("CATENA_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let vault = Fixture::new("=== Diary.md\nMine.", NAMES);
        let moods = Rc::new(RefCell::new(fastrand::Rng::with_seed(seed + 1000)));
        vault.model(move |request| {
            let (reply, mut random) = (with_headings(request), moods.borrow_mut());
            if random.usize(..4) == 0 {
                hostile(reply, &mut random)
            } else {
                says(reply)
            }
        });
        vault.configure(json!({"concurrency": 1 + seed % 3}));
        let mut walk = Walk {
            vault,
            random: fastrand::Rng::with_seed(seed),
            count: 0,
            theirs: Vec::new(),
            deleted: Vec::new(),
            gone: Vec::new(),
            headed: Vec::new(),
        };
        for step in 0..STEPS {
            let action = if step < 2 { 0 } else { walk.random.usize(..11) };
            println!("seed {seed}, step {step}, action {action}");
            walk.step(action);
            walk.check();
        }
    }
}

/// A faithful reply whose headings make claims: it writes under the page's last one, or names a new one after a fact.
fn with_headings(request: &ModelRequest) -> Value {
    let mut reply = faithful(request, NAMES);
    let pages = reply
        .get_mut("pages")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for (page, sheet) in pages.zip(request.prompt.split("\n# Page: ").skip(1)) {
        let edit = page["edits"].as_array_mut().unwrap().last_mut().unwrap();
        let words = edit["sentences"][0]["text"].as_str().unwrap_or_default();
        let fact = words
            .split_whitespace()
            .find(|word| word.starts_with("fact"));
        let last = sheet
            .lines()
            .filter_map(|line| line.strip_prefix("## "))
            .rfind(|last| last.starts_with("fact"));
        edit["heading"] = last.or(fact).unwrap_or_default().to_owned().into();
    }
    reply
}

impl Walk {
    fn step(&mut self, action: usize) {
        let (source, page) = (self.pick("raw/"), self.pick("wiki/entities/"));
        match (action, source, page) {
            (2, Some(source), _) => {
                let text = self.vault.text(&source);
                let old = self
                    .random
                    .choice(text.split_inclusive('.').collect::<Vec<_>>())
                    .unwrap()
                    .trim()
                    .to_owned();
                let new = self.fact();
                self.vault.replace(&source, &old, &new);
                self.check();
                self.run("compile", json!({}));
            }
            (3, Some(source), _) => {
                self.count += 1;
                self.vault
                    .rename(&source, &format!("raw/Moved{}.md", self.count));
                self.gone.push(source.replace(".md", ""));
                self.run("compile", json!({}));
            }
            (4, Some(source), _) => {
                let report = self.run("retract", json!({"paths": [source]}));
                if report["sources"][0]["status"] == "retracted" {
                    self.assert_withdrawn(&source);
                }
            }
            (5 | 6, _, Some(page)) => self.edit_by_hand(&page),
            (7, ..) => {
                for (path, text) in self
                    .vault
                    .host
                    .files()
                    .into_iter()
                    .filter(|(path, _)| path.starts_with("wiki/") && path.ends_with(".md"))
                {
                    self.vault.host.put(&path, format(&text));
                }
            }
            (8, ..) => drop(self.run("undo", json!({}))),
            (9, ..) => {
                let id = self.random.usize(1..6).to_string();
                self.run("undo", json!({"id": id}));
            }
            _ => {
                let text: Vec<String> = (0..self.random.usize(3..7)).map(|_| self.fact()).collect();
                self.vault
                    .host
                    .put(&format!("raw/S{}.md", self.count), text.join(" "));
                self.run("compile", json!({}));
            }
        }
    }

    /// Runs an operation, which must leave everything outside the wiki alone.
    fn run(&self, operation: &str, request: Value) -> Value {
        let outside = || {
            self.vault
                .host
                .files()
                .into_iter()
                .filter(|(path, _)| !path.starts_with("wiki/"))
                .collect::<BTreeMap<_, _>>()
        };
        let before = outside();
        let result = self.vault.call(operation, request);
        assert_eq!(outside(), before);
        result.unwrap_or_default()
    }

    fn pick(&mut self, folder: &str) -> Option<String> {
        self.random.choice(
            self.vault
                .host
                .files()
                .into_keys()
                .filter(|path| path.starts_with(folder))
                .collect::<Vec<_>>(),
        )
    }

    fn fact(&mut self) -> String {
        self.count += 1;
        let (subject, object) = (
            self.random.choice(NAMES).unwrap(),
            self.random.choice(["it", "it", "the Town"]).unwrap(),
        );
        format!("The {subject} shows fact{}x to {object}.", self.count)
    }

    fn edit_by_hand(&mut self, path: &str) {
        self.count += 1;
        let text = self.vault.text(path);
        let remark = format!("REMARK  {}  *BY HAND*", self.count);
        let paragraphs: Vec<&str> = text[catena_notes::markdown::properties::split(&text).1..]
            .split("\n\n")
            .collect();
        let ours = paragraphs
            .into_iter()
            .filter(|block| block.starts_with("The ") && !block.contains("REMARK"));
        let paragraph = self.random.choice(ours.collect::<Vec<_>>());
        match (self.random.usize(..5), paragraph) {
            (0, Some(paragraph)) => {
                self.vault.replace(path, paragraph, "");
                let rest = self.vault.text(path);
                let facts = paragraph
                    .split_whitespace()
                    .filter(|word| word.starts_with("fact"));
                let prose = rest
                    .split("\n[^")
                    .next()
                    .unwrap_or_default()
                    .split_once("\n---\n")
                    .unwrap_or_default()
                    .1;
                let prose: String = prose
                    .lines()
                    .filter(|line| !line.starts_with("## "))
                    .collect();
                self.deleted.extend(
                    facts
                        .filter(|fact| !prose.contains(fact))
                        .map(|fact| (path.into(), fact.into())),
                );
                return;
            }
            (1, Some(paragraph)) => {
                self.vault
                    .replace(path, paragraph, &format!("{paragraph} {remark}"))
            }
            (2, Some(paragraph)) => {
                self.vault
                    .replace(path, paragraph, &format!("{paragraph}\n{remark}"))
            }
            (3, _) => self.vault.replace(
                path,
                "type:",
                &format!("mine{}: {remark}\ntype:", self.count),
            ),
            _ => self.vault.host.put(path, format!("{text}\n{remark}\n")),
        }
        self.theirs.push((path.into(), remark));
    }

    /// None of the source's facts is left in anything that the compiler wrote.
    fn assert_withdrawn(&self, source: &str) {
        let text = self.vault.text(source);
        for (path, file) in self
            .vault
            .host
            .files()
            .iter()
            .filter(|(path, _)| path.starts_with("wiki/"))
        {
            let page = catena_page::Page::parse(file, &catena_page::AsWritten);

            // A hostile model may put one source's words under another's passage, which no check of ours can know.
            let cited = page
                .own_citations()
                .map(|citation| citation.quote.as_str())
                .collect::<String>();
            assert!(
                !text
                    .split_whitespace()
                    .any(|word| word.starts_with("fact") && cited.contains(word)),
                "{path} still rests on {source}:\n{file}"
            );
        }
    }

    fn check(&mut self) {
        assert_promises(&self.vault, &|target| {
            self.gone.iter().any(|gone| gone == target)
        });
        for (path, remark) in &self.theirs {
            assert!(
                self.vault.text(path).contains(remark),
                "{path} lost {remark}"
            );
        }
        for (path, text) in self
            .vault
            .host
            .files()
            .iter()
            .filter(|(path, _)| path.starts_with("wiki/entities/"))
        {
            let (headings, rest): (Vec<&str>, Vec<&str>) =
                text.lines().partition(|line| line.starts_with("## "));
            for fact in headings
                .iter()
                .filter_map(|line| line.split_inclusive('x').next()?.strip_prefix("## fact"))
            {
                let headed = (path.clone(), format!("fact{fact}"));
                if rest.concat().contains(&headed.1) {
                    self.headed.push(headed);
                } else if !self.deleted.contains(&headed) {
                    assert!(
                        !self.headed.contains(&headed),
                        "a heading of {path} outlived {}:\n{text}",
                        headed.1
                    );
                }
            }
        }
        for (path, fact) in &self.deleted {
            let page = catena_page::Page::parse(&self.vault.text(path), &catena_page::AsWritten);
            assert!(
                !page
                    .citations()
                    .any(|citation| citation.quote.contains(fact)),
                "{fact} came back to {path}"
            );
        }
    }
}
