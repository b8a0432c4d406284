//! What a merge with another device's work brings back. `tests/compile/git-merge.test.mts` has git do the merging.

use super::*;

fn body(page: &str) -> &str {
    &page[page.find("\n---\n").unwrap() + 5..page.find("\n[^").unwrap()]
}

fn footnotes(page: &str) -> String {
    page.split_inclusive('\n')
        .filter(|line| line.starts_with("[^"))
        .collect()
}

#[test]
fn the_next_compile_takes_out_retracted_text_that_came_back() {
    for (has_fingerprints, has_footnotes, has_file) in [
        (true, true, true),
        (true, true, false),
        (false, true, true),
        (false, false, true),
        (true, false, true),
    ] {
        let vault = compiled();
        let old = vault.text(BRIDGE);
        vault.retract("raw/B.md");
        let new = vault.text(BRIDGE);
        let marks = if has_fingerprints {
            old.split_once("<!-- catena 2\n").unwrap().1
        } else {
            "-->\n"
        };
        let returned = format!(
            "{}\n{}\n{}",
            body(&new),
            body(&old),
            if has_footnotes {
                footnotes(&old)
            } else {
                String::new()
            }
        );
        vault.host.put(
            BRIDGE,
            new.replace(body(&new), &returned).replace("-->\n", marks),
        );
        if !has_file {
            vault.host.remove("raw/B.md");
        }
        vault.compile(&[]);
        let page = vault.text(BRIDGE);
        assert!(
            !page.contains("painted") && !page.contains("sways"),
            "{has_fingerprints} {has_footnotes}\n{page}"
        );
        assert_eq!(body(&page).matches("657").count(), 1, "{page}");
        assert_eq!(vault.compile(&[])["changed"], json!([]));
        check(&vault);
    }
}

#[test]
fn the_next_compile_takes_out_a_changed_sources_old_words() {
    let vault = compiled();
    let old = vault.text(BRIDGE);
    vault.replace("raw/B.md", " The Bridge sways in storms.", "");
    vault.compile(&[]);
    let new = vault.text(BRIDGE);
    vault.host.put(
        BRIDGE,
        [
            &old[..old.find("<!--").unwrap()],
            &new[new.find("<!--").unwrap()..],
        ]
        .concat(),
    );
    vault.compile(&[]);
    assert_eq!(vault.text(BRIDGE), new);
}
