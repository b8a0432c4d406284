//! Random sequences of what people, formatters, other devices and a sometimes hostile model do, with the promises checked
//! after each step. `CATENA_SEEDS=500..900` walks other seeds than the usual few, and `CATENA_TRACE=1` prints each
//! reply and each change to a file.

mod commands;
mod devices;
mod pages;
mod sources;
mod trace;
mod writer;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use catena_page::{AsWritten, Page};
use catena_store::host::Host;

use super::*;
use crate::testing::CacheMode;
use crate::testing::models::{hostile, says};
use trace::Trace;
use writer::restless;

const NAMES: &[&str] = &["Bridge", "River", "Ferry", "Town"];
const SEEDS: &str = "0..4";
const STEPS: usize = 20;
/// Each lasts for five steps.
const CACHE_MODES: [CacheMode; 4] = [
    CacheMode::Running,
    CacheMode::Present,
    CacheMode::Stale,
    CacheMode::Deleted,
];
/// Stands in every note that is no source.
const PRIVATE: &str = "PRIVATE";

type Action = fn(&mut Walk);

const ACTIONS: &[(&str, Action)] = &[
    ("add a source", Walk::add_source),
    ("add a source", Walk::add_source),
    ("edit a source", Walk::edit_source),
    (
        "change a character of a source",
        Walk::change_source_character,
    ),
    ("move a source", Walk::move_source),
    ("swap two sources", Walk::swap_sources),
    ("take a source's name", Walk::take_source_name),
    ("retract", Walk::retract),
    ("edit a page", Walk::edit_page),
    ("change a character of a page", Walk::change_page_character),
    ("move a page", Walk::move_page),
    ("format", Walk::format),
    ("undo", Walk::undo),
    ("overwrite a page", Walk::overwrite_page),
    ("bring a page late", Walk::bring_page_late),
    ("merge", Walk::merge),
    ("merge a hand edit", Walk::merge_hand_edit),
    ("revise", Walk::revise),
    ("compare", Walk::compare),
    ("merge pages", Walk::merge_pages),
    ("split a page", Walk::split_page),
    ("rename a page", Walk::rename_page),
    ("review", Walk::review),
];

struct Walk {
    vault: Fixture,
    random: fastrand::Rng,
    /// Whether the model may misbehave.
    is_moody: Rc<Cell<bool>>,
    /// The host's clock, which moves only when a file does, when the wiki last had nothing left to do.
    settled_at: f64,
    /// Makes every fact and remark unique.
    count: usize,
    /// What a person wrote in the pages.
    theirs: Vec<String>,
    /// By page, the facts that a person deleted there.
    deleted: Vec<(String, String)>,
    /// The text of each source that was retracted.
    retracted: String,
    /// Link targets that a person took away.
    gone: Vec<String>,
    /// Facts that a page has had both in a heading and below one.
    headed: Vec<(String, String)>,
    trace: Trace,
}

#[test]
fn the_promises_hold_after_every_step() {
    let seeds = std::env::var("CATENA_SEEDS").unwrap_or_else(|_| SEEDS.into());
    let (first, end) = seeds.split_once("..").expect("a range, such as 0..100");
    let mut failures = Vec::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut taken = Vec::new();
        let walk = AssertUnwindSafe(|| {
            let mut walk = Walk::new(seed);
            // That costs several times as much, so only the first walks of each hundred do it.
            let tries_caches = seed % 100 < 4;
            for step in 0..STEPS {
                let (name, action) = ACTIONS[if step < 2 {
                    0
                } else {
                    walk.random.usize(..ACTIONS.len())
                }];
                taken.push(name);
                if tries_caches {
                    let mode = CACHE_MODES[(seed as usize + step / 5) % CACHE_MODES.len()];
                    walk.vault.host.caches.mode.set(mode);
                }
                action(&mut walk);
                walk.trace
                    .changes(&walk.vault, &format_args!("end of: {name}"));
                if tries_caches {
                    walk.vault.assert_caches_change_nothing();
                }
                walk.check();
            }
            walk.settle();
        });
        match catch_unwind(walk) {
            Ok(()) => println!("seed {seed} held for {STEPS} steps"),
            Err(_) => {
                println!("seed {seed} failed after: {}", taken.join(", "));
                failures.push(seed);
            }
        }
    }
    assert_eq!(failures, [0_u64; 0]);
}

/// The facts that a page's claims quote.
fn quoted(page: &str) -> BTreeSet<String> {
    let page = Page::parse(page, &AsWritten);
    page.citations()
        .flat_map(|citation| facts(&citation.quote))
        .map(String::from)
        .collect()
}

fn facts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.starts_with("fact"))
}

impl Walk {
    fn new(seed: u64) -> Self {
        let vault = Fixture::new(&format!("=== Diary.md\nThe Town is {PRIVATE}."), NAMES);
        let is_moody = Rc::new(Cell::new(true));
        let (moods, may_misbehave) = (
            RefCell::new(fastrand::Rng::with_seed(!seed)),
            Rc::clone(&is_moody),
        );
        vault.model(move |request| {
            let (reply, mut random) = (restless(request), moods.borrow_mut());
            let reply = if may_misbehave.get() && random.usize(..4) == 0 {
                hostile(reply, &mut random)
            } else {
                says(reply)
            };
            trace::reply(request, &reply);
            reply
        });
        vault.configure(json!({"concurrency": 1 + seed % 3}));
        Self {
            vault,
            random: fastrand::Rng::with_seed(seed),
            is_moody,
            settled_at: 0.0,
            count: 0,
            theirs: Vec::new(),
            deleted: Vec::new(),
            retracted: String::new(),
            gone: Vec::new(),
            headed: Vec::new(),
            trace: Trace::default(),
        }
    }

    /// Runs an operation, which must leave everything outside the wiki alone and send only sources to the model.
    fn run(&self, operation: &str, request: Value) -> (Value, Vec<ModelRequest>) {
        let outside = || {
            let disk = self.vault.host.disk.borrow();
            let files = disk
                .files
                .iter()
                .filter(|(path, _)| !path.starts_with("wiki/"));
            Vec::from_iter(files.map(|(path, (_, written))| (path.clone(), *written)))
        };
        let before = outside();
        self.trace.changes(&self.vault, &"by hand");
        let result = self.vault.call(operation, request.clone());
        let outcome = format_args!("{operation} {request}: {result:?}");
        self.trace.changes(&self.vault, &outcome);
        assert_eq!(outside(), before);
        let calls = self.vault.calls();
        assert!(
            calls.iter().all(|call| !call.prompt.contains(PRIVATE)),
            "a private note was sent"
        );
        (result.unwrap_or_default(), calls)
    }

    fn compile(&self) -> Vec<ModelRequest> {
        self.run("compile", json!({})).1
    }

    /// Compiles with a model that behaves. Nothing is then left to do, so the next compile costs and changes nothing.
    fn settle(&mut self) {
        if self.settled_at == self.vault.host.now().milliseconds {
            return;
        }
        self.is_moody.set(false);
        self.compile();
        let status = self.vault.status();
        let is_waiting = |state: &&str| ["new", "changed", "renamed", "incomplete"].contains(state);
        assert!(
            !statuses(&status).iter().any(is_waiting),
            "work is left: {}\n{}",
            status["sources"],
            self.vault.wiki()
        );
        let (report, calls) = self.run("compile", json!({}));
        assert!(
            calls.is_empty() && report["changed"] == json!([]),
            "unchanged input cost something: {report}"
        );
        self.is_moody.set(true);
        self.settled_at = self.vault.host.now().milliseconds;
    }

    fn pick(&mut self, folder: &str) -> Option<String> {
        let disk = self.vault.host.disk.borrow();
        let paths = disk.files.keys().filter(|path| path.starts_with(folder));
        self.random.choice(Vec::from_iter(paths)).cloned()
    }

    fn number(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn pages(&self) -> BTreeMap<String, String> {
        let disk = self.vault.host.disk.borrow();
        let pages = disk
            .files
            .keys()
            .filter(|path| path.starts_with("wiki/entities/"));
        pages
            .map(|path| (path.clone(), self.vault.text(path)))
            .collect()
    }

    /// The facts that any subject page quotes.
    fn quoted_facts(&self) -> BTreeSet<String> {
        self.pages()
            .values()
            .flat_map(|text| quoted(text))
            .collect()
    }

    /// Takes note that a page's text is now at another path.
    fn follow_page(&mut self, old: &str, new: &str) {
        for (path, _) in self.deleted.iter_mut().filter(|(path, _)| path == old) {
            new.clone_into(path);
        }
    }

    fn check(&mut self) {
        assert_promises(&self.vault, &|target| {
            self.gone.iter().any(|gone| gone == target)
        });
        let pages = self.pages();
        for text in &self.theirs {
            assert!(
                pages.values().any(|page| page.contains(text)),
                "{text} is lost:\n{pages:#?}"
            );
        }
        for (path, text) in &pages {
            let (headings, rest): (Vec<&str>, Vec<&str>) =
                text.lines().partition(|line| line.starts_with("## "));
            let is_ours = |line: &&&str| self.theirs.iter().all(|theirs| !line.contains(theirs));
            for fact in headings.iter().filter(is_ours).flat_map(|line| facts(line)) {
                let headed = (path.clone(), fact.to_owned());
                if rest.concat().contains(fact) {
                    self.headed.push(headed);
                } else if self.deleted.iter().all(|(_, deleted)| deleted != fact)
                    && !self.quoted_facts().contains(fact)
                {
                    assert!(
                        !self.headed.contains(&headed),
                        "a heading of {path} outlived {fact}:\n{text}"
                    );
                }
            }
        }
        for (path, fact) in &self.deleted {
            // An undo may have taken back the page's new name.
            let is_back = pages
                .get(path)
                .is_some_and(|page| quoted(page).contains(fact));
            assert!(!is_back, "{fact} came back to {path}:\n{}", pages[path]);
        }
    }
}
