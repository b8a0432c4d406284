//! Prints a walk as it goes, if `CATENA_TRACE` is set.

use std::fmt::Display;
use std::sync::LazyLock;

use similar::TextDiff;

use super::*;

static IS_ON: LazyLock<bool> = LazyLock::new(|| std::env::var_os("CATENA_TRACE").is_some());

/// The files as they were last printed.
#[derive(Default)]
pub(super) struct Trace(RefCell<BTreeMap<String, String>>);

impl Trace {
    pub fn changes(&self, vault: &Fixture, cause: &dyn Display) {
        if !*IS_ON {
            return;
        }
        println!("##### {cause}");
        let new = vault.host.files();
        let old = self.0.replace(new.clone());
        for path in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let [old, new] = [&old, &new].map(|files| files.get(path).map_or("", String::as_str));
            if old != new {
                let diff = TextDiff::from_lines(old, new);
                print!("#### {path}\n{}", diff.unified_diff());
            }
        }
    }
}

pub(super) fn reply(request: &ModelRequest, reply: &Result<ModelReply>) {
    if *IS_ON {
        let text = reply.as_ref().map_or("(an error)", |reply| &reply.text);
        println!(
            "#### {}\n{}\n#### reply\n{text}",
            request.task, request.prompt
        );
    }
}
