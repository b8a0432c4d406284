//! The commands that rewrite or move a page's text. None of them loses a fact.

use catena_store::host::proposal::Decision;

use super::*;

impl Walk {
    /// Runs an operation on a wiki with nothing left to do, after which every fact is still on some page.
    pub(super) fn run_keeping_facts(&mut self, operation: &str, request: Value) -> Value {
        let before = self.quoted_facts();
        let (report, _) = self.run(operation, request);
        let lost = &before - &self.quoted_facts();
        assert!(
            lost.is_empty(),
            "{operation} lost {lost:?}: {report}\n{:#?}",
            self.pages()
        );
        report
    }

    pub(super) fn revise(&mut self) {
        self.settle();
        if let Some(page) = self.pick("wiki/entities/") {
            self.run_keeping_facts("revise", json!({"page": page}));
        }
    }

    pub(super) fn compare(&mut self) {
        let pages = [self.pick("wiki/entities/"), self.pick("wiki/entities/")];
        self.run_keeping_facts("compare", json!({"pages": pages}));
    }

    pub(super) fn merge_pages(&mut self) {
        let (Some(page), Some(into)) = (self.pick("wiki/entities/"), self.pick("wiki/entities/"))
        else {
            return;
        };
        if self.run_keeping_facts("merge_pages", json!({"page": page, "into": into}))["page"]
            .is_string()
        {
            self.follow_page(&page, &into);
            let quoted = quoted(&self.vault.text(&into));
            self.deleted
                .retain(|(path, fact)| *path != into || !quoted.contains(fact));
        }
    }

    pub(super) fn split_page(&mut self) {
        let Some(page) = self.pick("wiki/entities/") else {
            return;
        };
        let text = self.vault.text(&page);
        let heading = self.random.choice(Vec::from_iter(
            text.lines().filter_map(|line| line.strip_prefix("## ")),
        ));
        let name = format!("Part {}", self.number());
        // The heading stays behind, and a page that is moved unseen can no longer find it.
        self.headed.retain(|(path, _)| *path != page);
        self.run_keeping_facts(
            "split_page",
            json!({"page": page, "heading": heading, "name": name}),
        );
    }

    pub(super) fn rename_page(&mut self) {
        let Some(page) = self.pick("wiki/entities/") else {
            return;
        };
        let name = format!("Renamed {}", self.number());
        if let Some(new) = self
            .run_keeping_facts("rename_page", json!({"page": page, "name": name}))["page"]
            .as_str()
        {
            self.follow_page(&page, new);
        }
    }

    /// Declines some of a new source's changes. What every page's change was declined for stands nowhere.
    pub(super) fn review(&mut self) {
        self.settle();
        let (path, text) = self.new_source();
        self.vault.host.put(&path, &text);
        let verdicts = Rc::new(RefCell::new(BTreeMap::<String, bool>::new()));
        let (seen, mut random) = (Rc::clone(&verdicts), self.random.fork());
        self.vault
            .host
            .reviewer
            .replace(Some(Box::new(move |proposal| {
                let (mut groups, mut declined) = (BTreeMap::new(), Vec::new());
                for change in proposal.pages.iter().flat_map(|page| &page.changes) {
                    let is_declined = *groups.entry(&change.group).or_insert_with(|| random.bool());
                    declined.extend(is_declined.then(|| change.id.clone()));
                    for fact in change
                        .evidence
                        .iter()
                        .flat_map(|evidence| facts(&evidence.quote))
                    {
                        *seen.borrow_mut().entry(fact.into()).or_insert(true) &= is_declined;
                    }
                }
                Decision::Accept { declined }
            })));
        self.run_keeping_facts("compile", json!({"paths": [path], "review": true}));
        self.settle();
        let is_declined = |fact: &&str| verdicts.borrow().get(*fact) == Some(&true);
        let declined: Vec<&str> = facts(&text).filter(is_declined).collect();
        self.assert_unquoted(&|cited| facts(&cited.quote).any(|fact| declined.contains(&fact)));
    }
}
