//! Lint as a whole: what it leaves alone, severities, dismissals, and undoing its fixes.

use catena_notes::error::ErrorCode;
use serde_json::json;

use super::testing::{SCHEMA, is_all_compiled, page};
use crate::testing::Fixture;

const NOTES: &str =
    "=== drinks/Tea.md\nSee [[old/Cup]] and [[Gone]].\n=== things/Cup.md\nFor [[Tea]].";

#[test]
fn without_a_fix_it_writes_nothing_at_all() {
    for files in [
        NOTES.into(),
        format!(
            "{SCHEMA}=== wiki/Big.md\n{}",
            "[[Gone]] words. ".repeat(40_000)
        ),
    ] {
        let vault = Fixture::with(&files);
        assert!(!vault.findings(&["dead-link"]).is_empty());
        assert_eq!(vault.host.writes.get(), 0);
    }
}

#[test]
fn findings_can_be_counted_without_being_listed() {
    let request = json!({"rules": ["dead-link"], "counts_only": true});
    let report = Fixture::with(NOTES).run("lint", request);
    assert_eq!(
        report["counts"],
        json!({"error": 2, "warning": 0, "info": 0})
    );
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn a_fix_in_plain_notes_adds_no_file_and_can_be_previewed_and_undone() {
    let vault = Fixture::with(NOTES);
    let before = vault.host.files();
    let preview = vault.run("lint", json!({"fix": true, "dry_run": true}));
    assert!(
        preview["files"][0]["diff"]
            .as_str()
            .unwrap()
            .contains("+See [[things/Cup]]")
    );
    assert_eq!(vault.host.files(), before);

    assert_eq!(
        vault.run("lint", json!({"fix": true}))["changed"],
        json!(["drinks/Tea.md"])
    );
    assert_eq!(vault.host.files().len(), before.len());
    vault.run("undo", json!({}));
    assert_eq!(vault.host.files(), before);
}

#[test]
fn a_compiled_wiki_has_no_errors_even_after_a_formatter_or_a_deleted_page() {
    let vault = Fixture::compiled();
    assert!(vault.errors().is_empty(), "{:#?}", vault.errors());
    let pages: Vec<String> = vault
        .host
        .files()
        .into_keys()
        .filter(|path| path.matches('/').count() == 2)
        .collect();
    pages.iter().for_each(|path| {
        vault
            .host
            .put(path, crate::testing::format(&vault.text(path)))
    });
    assert!(vault.errors().is_empty(), "{:#?}", vault.errors());
}

#[test]
fn one_finding_is_accepted_by_its_id_and_logged() {
    let text = page(&[("Tea is hot.", "raw/Tea")]);
    let vault = Fixture::with(&format!(
        "{SCHEMA}=== raw/Tea.md\nTea is hot. [[Gone]]\n=== wiki/A.md\n{text}=== wiki/B.md\n[[Gone]] [[Lost]]"
    ));
    let id = vault.findings(&["dead-link"])[1]["id"].clone();
    vault.run("lint", json!({"accept": [id]}));
    assert_eq!(vault.text("wiki/B.md"), "[[Gone]] Lost\n");
    assert!(
        vault.text("wiki/log.md").contains("lint | Fixed 1 finding")
            && is_all_compiled(&vault.text("wiki/A.md"))
    );
    assert_eq!(vault.text("raw/Tea.md"), "Tea is hot. [[Gone]]\n");
    assert_eq!(
        vault
            .call("lint", json!({"accept": [id]}))
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
}

#[test]
fn a_page_of_a_newer_version_is_reported_and_not_edited() {
    let vault = Fixture::with("=== a/Tea.md\n=== B.md\n[[old/Tea]]\n\n<!-- catena 3\n-->");
    assert_eq!(vault.findings(&["dead-link"])[0].get("fix"), None);
}

#[test]
fn the_schema_sets_severities_and_a_slip_in_it_is_named() {
    let vault = Fixture::with(&format!(
        "{SCHEMA}## Lint\n- dead-link: info\n- `orphan`: off\n=== wiki/A.md\n[[Gone]]\n=== wiki/B.md\nText."
    ));
    assert_eq!(
        vault
            .findings(&["dead-link", "orphan"])
            .iter()
            .map(|found| &found["severity"])
            .collect::<Vec<_>>(),
        ["info"]
    );
    vault.replace_all("wiki/schema.md", "`orphan`", "orphans");
    let error = vault.call("lint", json!({})).unwrap_err();
    assert!(
        error.code == ErrorCode::Settings && error.message.contains("Did you mean orphan?"),
        "{error}"
    );
}

#[test]
fn a_dismissal_follows_its_notes_however_they_are_renamed() {
    let files =
        "=== drinks/Tea.md\nSee [[Gone]] and [[Cup#Rim]].\n=== things/Cup.md\nFor [[Lost]].";
    let rename = |vault: &Fixture, page: &str, name: &str| {
        vault.run("rename_page", json!({"page": page, "name": name}));
    };
    let renames: [&dyn Fn(&Fixture); 4] = [
        &|vault| rename(vault, "Tea", "Chai"),
        &|vault| rename(vault, "Cup", "Mug"),
        &|vault| vault.rename("drinks/Tea.md", "things/Tea.md"),
        // As Obsidian does it.
        &|vault| {
            vault.rename("drinks/Tea.md", "drinks/Chai.md");
            vault.replace_all("catena-dismissed.md", "[[drinks/Tea|", "[[Chai|");
        },
    ];
    let rules = ["dead-link", "dead-heading"];
    for rename in renames {
        let vault = Fixture::with(files);
        let found = vault.findings(&rules);
        vault.run("dismiss", json!({"ids": [found[0]["id"], found[1]["id"]]}));
        rename(&vault);
        let report = vault.run("lint", json!({"rules": rules}));
        let dismissed = report["dismissed"].as_array().unwrap();
        assert_eq!(
            (dismissed.len(), &report["counts"]["error"]),
            (2, &json!(1)),
            "{report:#}"
        );
        vault.run(
            "dismiss",
            json!({"ids": [dismissed[0]["id"]], "restore": true}),
        );
        assert_eq!(vault.findings(&rules).len(), 2);
    }

    let vault = Fixture::with(files);
    let id = vault.findings(&rules)[0]["id"].as_str().unwrap().to_owned();
    let first_release = format!("- {id} dead-link in drinks/Tea.md: It leads nowhere.\n");
    vault.host.put("catena-dismissed.md", first_release);
    rename(&vault, "Tea", "Chai");
    assert_eq!(vault.findings(&rules).len(), 2);
}

#[test]
fn a_dismissal_outlives_the_caches_and_a_moved_line_and_holds_back_the_fix() {
    let vault = Fixture::with(NOTES);
    let id = vault.findings(&["dead-link"])[0]["id"].clone();
    vault.run("dismiss", json!({"ids": [id]}));
    vault.host.disk.borrow_mut().state.clear();
    vault.replace_all("drinks/Tea.md", "See", "New line.\nSee");
    let report = vault.run("lint", json!({"fix": true}));
    assert_eq!(
        (
            &report["dismissed"][0]["id"],
            &report["changed"],
            &report["pages"]
        ),
        (&id, &json!([]), &json!(2))
    );
    vault.run("dismiss", json!({"ids": [id], "restore": true}));
    assert_eq!(
        (
            vault.findings(&["dead-link"]).len(),
            vault.host.files().len()
        ),
        (2, 2)
    );
}

#[test]
fn safe_fixes_converge_on_any_jumble_of_markup() {
    let parts = [
        "[[",
        "]]",
        "old/",
        "Tea",
        "en/Tea",
        "#Top",
        "#^b",
        "|",
        "\\",
        "\n",
        "\r\n",
        "---\n",
        "a: b: c\n",
        "[^1]",
        ":",
        "“",
        "”",
        "![",
        "](",
        ")",
        "`",
        "```\n",
        "茶",
        "🍵",
        " ",
        "<%",
        "<img ",
        "## ",
        "Green tea",
        "> [!dispute]",
        "<!-- catena 1\n",
        "-->",
        "[[old/Tea]]",
        "[[en/Tea#top]]",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..25 {
        let vault = Fixture::with(
            "=== wiki-en/Tea.md\n# Top\n=== wiki-en/Green tea.md\n=== wiki-en/index.md\n- [[Tea]]",
        );
        for name in ["A", "B", "C"] {
            vault.host.put(
                &format!("wiki-en/{name}.md"),
                (0..40)
                    .map(|_| parts[random.usize(..parts.len())])
                    .collect::<String>(),
            );
        }
        vault.run("lint", json!({"fix": true}));
        assert_eq!(
            vault.run("lint", json!({"fix": true}))["changed"],
            json!([])
        );
        vault.run(
            "lint",
            json!({"accept": super::rules::ALL.iter().map(|rule| rule.name).collect::<Vec<_>>()}),
        );
    }
}

#[test]
fn what_is_reported_after_a_fix_is_what_the_next_run_finds() {
    let vault = Fixture::compiled();
    vault.host.put("wiki/concepts/Cup.md", "A cup.\n");
    vault.host.put("wiki/concepts/Cups.md", "Some cups.\n");
    vault.run("rebuild_index", json!({}));
    assert_eq!(
        vault.run("lint", json!({"accept": ["duplicate-page"]}))["findings"],
        json!(vault.findings(&[]))
    );
}

#[test]
fn a_page_in_an_older_encoding_is_found_and_keeps_its_words_through_a_fix() {
    let vault = Fixture::with(
        "=== wiki/index.md\n[[Мост]] [[River]]\n=== wiki/concepts/River.md\nWater. [[Мост]]",
    );
    let text = "Мост через реку был построен в прошлом году. См. [[cepts/River]].\n";
    vault.host.put(
        "wiki/concepts/Мост.md",
        encoding_rs::WINDOWS_1251.encode(text).0,
    );
    assert_eq!(
        vault.run("search", json!({"queries": ["построен"]}))["results"][0]["hits"][0]["line"],
        1
    );
    let fixed = vault.accepted("wrong-folder", "wiki/concepts/Мост.md");
    assert!(
        fixed.starts_with("Мост через реку") && fixed.contains("concepts/River"),
        "{fixed}"
    );
    vault.run("undo", json!({}));
    assert_eq!(vault.text("wiki/concepts/Мост.md"), text);
}
