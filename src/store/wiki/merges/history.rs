//! Finds the merges in git's history that came out wrong, and that a page has yet to have redone.

use std::collections::BTreeMap;
use std::rc::Rc;

use catena_notes::generated::TRAILER;
use catena_notes::vault::{self, sealed};
use catena_page::names::name_key;
use catena_page::{Merge, Page, as_git_left_it};

use crate::host::{Host, MergeCommit, MergedFile};
use crate::wiki::{PageLinks, Wiki};

const FILE: &str = "index/merges.bin";
const FORMAT: &str = "merges 2";

/// A page, and a merge of it that has yet to be redone.
pub struct WrongMerge {
    pub path: String,
    pub merge: Rc<Merge>,
}

/// A commit that was looked at before: each page that it merged wrongly, and the id of that merge.
type Seen = (String, Vec<(String, String)>);

/// Works out each merge of a page once, after those that led to it.
struct Merges<'a> {
    wiki: &'a Wiki<'a>,
    commits: &'a [MergeCommit],
    /// By commit and path. `None` for one that is right.
    done: BTreeMap<String, Option<Rc<Merge>>>,
}

impl Wiki<'_> {
    /// The latest first, which is the order in which to redo them.
    pub async fn wrong_merges(&self, host: &dyn Host) -> Vec<WrongMerge> {
        let bytes = host.read_state(FILE).await.ok().flatten();
        let mut seen: Vec<Seen> =
            sealed::open(FORMAT, &bytes.unwrap_or_default()).unwrap_or_default();
        seen.retain(|(_, pages)| {
            pages
                .iter()
                .all(|(path, id)| self.awaiting(path, id).is_none())
        });
        let commits = self.read_merges(host, &mut seen).await;
        if commits.is_empty() {
            return Vec::new();
        }
        let mut merges = Merges {
            wiki: self,
            commits: &commits,
            done: BTreeMap::new(),
        };
        let mut found = Vec::new();
        for commit in &commits {
            let mut pages = Vec::new();
            for file in &commit.files {
                let id = Merge::id(versions(file));
                if let Some(path) = self.awaiting(&file.path, &id) {
                    let Some(merge) = merges.of(commit, file, &path) else {
                        continue;
                    };
                    found.push(WrongMerge { path, merge });
                }
                pages.push((file.path.clone(), id));
            }
            seen.push((commit.id.clone(), pages));
        }
        // A full or read-only disk costs only the next look's speed.
        let _ = host
            .write_state(FILE, Some(&sealed::seal(FORMAT, &seen)))
            .await;
        found
    }

    /// The commits that are not among `seen`, with their pages. After them come those whose wrong result a side of one of
    /// these still has, which are taken out of `seen`.
    async fn read_merges(&self, host: &dyn Host, seen: &mut Vec<Seen>) -> Vec<MergeCommit> {
        let mut commits: Vec<MergeCommit> = Vec::new();
        loop {
            let read = commits.iter().map(|commit| commit.id.clone());
            let known = Vec::from_iter(seen.iter().map(|(id, _)| id.clone()).chain(read));
            let count = seen.len();
            for mut commit in host.merges(&self.schema.layout.wiki, &known).await {
                // Otherwise git stopped at each conflict, and what stands there is what a person chose.
                let is_union = commit.attributes.contains("merge=union");
                commit.files.retain(|file| {
                    is_union && file.ours.contains(TRAILER) && file.theirs.contains(TRAILER)
                });
                seen.retain(|earlier| !builds_on(&commit, earlier));
                commits.push(commit);
            }
            if seen.len() == count {
                return commits;
            }
        }
    }

    /// Where the page that stood at `path` is now, unless it has this merge on record.
    fn awaiting(&self, path: &str, merge_id: &str) -> Option<String> {
        let path = match self.catalog.with_key(&name_key(vault::title(path)))[..] {
            _ if self.can_cite(path) => path,
            [renamed] => renamed,
            _ => return None,
        };
        (!Page::has_redone(&self.text(path)?, merge_id)).then(|| path.into())
    }
}

impl Merges<'_> {
    /// `path` is where the page is now.
    fn of(&mut self, commit: &MergeCommit, file: &MergedFile, path: &str) -> Option<Rc<Merge>> {
        let key = format!("{} {}", commit.id, file.path);
        if let Some(merge) = self.done.get(&key) {
            return merge.clone();
        }
        let (commits, texts) = (self.commits, versions(file));
        let earlier = [0, 1, 2].map(|at| {
            let pending = |id: &String| {
                let commit = commits.iter().find(|commit| commit.id == *id)?;
                let old = commit.files.iter().find(|old| old.path == file.path)?;
                let is_redone = Page::has_redone(texts[at], &Merge::id(versions(old)));
                (!is_redone).then(|| self.of(commit, old, path))?
            };
            commit.earlier[at].iter().filter_map(pending).collect()
        });
        let by_line = as_git_left_it(texts, &file.merged, &file.between);
        let line_end = self.wiki.page(path).unwrap_or_default().line_end();
        let links = PageLinks {
            wiki: self.wiki,
            from: path,
        };
        let merge = Merge::of(texts, &by_line, &earlier, line_end, &links).map(Rc::new);
        self.done.insert(key, merge.clone());
        merge
    }
}

fn versions(file: &MergedFile) -> [&str; 3] {
    [&file.base, &file.ours, &file.theirs]
}

/// Whether a version that `commit` merged came from the earlier merge, and had not been put right.
fn builds_on(commit: &MergeCommit, (earlier, pages): &Seen) -> bool {
    pages.iter().any(|(path, id)| {
        let file = commit.files.iter().find(|file| file.path == *path);
        let mut sides = file.into_iter().flat_map(versions).zip(&commit.earlier);
        sides.any(|(text, merges)| merges.contains(earlier) && !Page::has_redone(text, id))
    })
}
