//! Subjects whose names are spelled alike stay apart.

use serde_json::json;

use crate::testing::Fixture;
use crate::testing::models::{faithful, says};

#[test]
fn names_that_differ_by_a_plural_or_a_dot_get_pages_of_their_own() {
    let first = "HTTP sends clear text. HTTP uses port 80. Python 3.11 came out in 2022. Python 3.11 has exception \
        groups. Queen is a rock band. Queen was formed in 1970.";
    let second = "HTTPS encrypts with TLS. HTTPS uses port 443. Python 3.1.1 came out in 2009. Python 3.1.1 fixed \
        some bugs. Queens is a borough. Queens has two airports.";
    let vault = Fixture::new(
        &format!("=== raw/a.md\n{first}"),
        &["HTTP", "Python 3.11", "Queen"],
    );
    vault.compile(&[]);
    vault.host.put("raw/b.md", second);
    vault.model(|request| says(faithful(request, &["HTTPS", "Python 3.1.1", "Queens"])));
    vault.compile(&[]);
    for (old, new, fact) in [
        ("HTTP", "HTTPS", "443"),
        ("Python 3.11", "Python 3.1.1", "2009"),
        ("Queen", "Queens", "borough"),
    ] {
        let [old_page, new_page] =
            [old, new].map(|name| vault.text(&format!("wiki/entities/{name}.md")));
        assert!(
            new_page.contains(fact) && !old_page.contains(fact),
            "{old_page}\n{new_page}"
        );
        assert!(
            !new_page.contains(&format!("[[wiki/entities/{old}|")),
            "{new_page}"
        );
    }
}

#[test]
fn a_subject_whose_alias_is_a_pages_title_joins_it_only_if_the_model_says_so() {
    for (chosen, is_joined) in [("Night Ferry", true), ("Crossing", false)] {
        let vault = Fixture::new(
            "=== raw/a.md\nNight Ferry is a film of 1931. Night Ferry is silent.",
            &["Night Ferry"],
        );
        vault.compile(&[]);
        vault.host.put(
            "raw/b.md",
            "Crossing was sold abroad as Night Ferry. Crossing is in colour.",
        );
        vault.model(move |request| match request.task.as_str() {
            "plan" => says(json!({"subjects": [{"name": "Crossing", "type": "entity", "aliases": ["Night Ferry"], "passages": "1-2"}]})),
            "reconcile" => {
                assert!(request.prompt.contains("Night Ferry"));
                says(json!({"pages": [{"name": chosen, "type": "entity", "topics": [1]}]}))
            }
            _ => says(faithful(request, &[])),
        });
        vault.compile(&[]);
        let old = vault.text("wiki/entities/Night Ferry.md");
        assert_eq!(old.contains("in colour"), is_joined, "{old}");
        assert!(
            vault
                .text(&format!("wiki/entities/{chosen}.md"))
                .contains("in colour")
        );
    }
}

#[test]
fn names_that_differ_by_a_sign_which_no_file_name_holds_get_pages_of_their_own() {
    for names in [
        ["AC/DC", "AC DC"],
        ["NET", ".NET"],
        [".NET", "NET"],
        ["A*", "A"],
    ] {
        for is_batch in [false, true] {
            let vault = Fixture::new("", &[]);
            vault.model(move |request| match request.task.as_str() {
                "plan" => {
                    let name =
                        names[usize::from(request.input.to_string().contains("second kind"))];
                    says(json!({"subjects": [{"name": name, "type": "entity", "passages": "1-2"}]}))
                }
                _ => says(faithful(request, &[])),
            });
            for (file, name, kind) in [
                ("a", 0, "first"),
                ("b", 1, "second"),
                ("c", 0, "first"),
                ("d", 1, "second"),
            ] {
                let text = format!(
                    "{0} is of the {kind} kind. {0} has part {file}{file}{file}.",
                    names[name]
                );
                vault.host.put(
                    &format!("raw/{file}.md"),
                    text.replace("kind.", &format!("kind ({file}).")),
                );
                if !is_batch || name == 1 {
                    vault.compile(&[]);
                }
            }
            let status = vault.status();
            let [a, b, c, d] = [0, 1, 2, 3].map(|at| &status["sources"][at]["pages"]);
            assert!(c[0].is_string() && d[0].is_string());
            // A writer may repeat what a related page says, so the first source can feed both.
            let feeds = |pages: &serde_json::Value, page| pages.as_array().unwrap().contains(page);
            assert!(
                feeds(a, &c[0]) && feeds(b, &d[0]) && c != d,
                "{names:?}, {is_batch}: {status:#}"
            );
            assert_eq!(status["pages"], 2);
        }
    }
}
