//! The file is the same, and a later reader makes other passages of it.

use super::*;
use crate::testing::MemoryHost;

const PAGE: &str = "wiki/sources/A (source).md";
const EARLIER: &str = "The Bridge opened in 2020. The Bridge cost 657 million. The Bridge weighs 106 tonnes.\n\n\
    The Bridge is old. It is grey.\n\nThe Bridge has a cookie banner. A Wanderer passed by.";
const TODAY: &str = "The Bridge opened in 2020. The Bridge cost 657 million (!). The Bridge weighs 10^6 tonnes.\n\n\
    The Bridge is old.\n\nIt is grey. A wanderer passed by. The Bridge has a caption.";

/// A wiki that was compiled from `EARLIER`, with a settled dispute and a deletion. No second reader can be had in one
/// build, so the file then gets the text that one would give, and its record the stamp of that file.
fn reread(stamp_for: impl Fn(&str) -> String) -> Fixture {
    let vault = Fixture::new(&format!("=== raw/A.md\n{EARLIER}"), &["Bridge"]);
    vault.compile(&[]);
    dispute_the_cost(&vault);
    resolve(&vault, BRIDGE, 2);
    be_faithful(&vault);
    let text = vault.text(BRIDGE);
    let start = text
        .rfind("\nThe Bridge is old.")
        .or(text.find(" The Bridge is old."))
        .unwrap()
        + 1;
    let end = start + text[start..].find("grey.").unwrap();
    vault.replace(
        BRIDGE,
        &text[start..=end + text[end..].find(']').unwrap()],
        "",
    );

    let today = Fixture::new(&format!("=== raw/A.md\n{TODAY}"), &[]);
    today.compile(&[]);
    let hash = |vault: &Fixture| {
        let text = vault.text(PAGE);
        let line = text
            .lines()
            .find_map(|line| line.strip_prefix("hash: "))
            .unwrap()
            .trim_matches('"');
        let (read, file) = line.split_at(line.match_indices('-').nth(1).unwrap().0);
        (read.to_owned(), file.to_owned())
    };
    vault.host.put("raw/A.md", today.text("raw/A.md"));
    let (read, file) = hash(&vault);
    vault.replace(
        PAGE,
        &format!("{read}{file}"),
        &format!("{read}{}", stamp_for(&hash(&today).1)),
    );
    vault.calls();
    vault
}

fn dispute_the_cost(vault: &Fixture) {
    vault.host.put("raw/Audit.md", HIGHER);
    vault.model(writing("«old»\n\n> [!dispute] Total cost\n> - The Bridge cost 657 million.«657»\n> - The Bridge cost 710 million.«710»"));
    vault.compile(&["raw/Audit.md"]);
}

#[test]
fn nothing_is_paid_again_or_lost() {
    let vault = reread(str::to_owned);
    let before = vault.status();
    assert_eq!(
        (statuses(&before), &before["stale"]),
        (vec!["compiled"; 2], &json!([]))
    );
    assert_eq!(vault.run("estimate", json!({}))["sources"], json!([]));
    assert_eq!(
        vault.findings(&["stale-quote", "changed-source"]),
        Vec::<Value>::new()
    );

    vault.compile(&[]);
    assert_eq!(vault.compile(&["raw/A.md"])["changed"], json!([]));
    assert!(vault.calls().is_empty());
    let (page, status) = (vault.text(BRIDGE), vault.status());
    assert!(
        page.contains("“The Bridge weighs 10\\^6 tonnes.”")
            && page.contains("weighs 106 tonnes.[^"),
        "{page}"
    );
    assert!(
        page.contains("~~The Bridge cost 657 million.~~") && page.contains("657 million (!).”"),
        "{page}"
    );
    assert!(
        page.contains("cookie banner.[^"),
        "a quote that today's reader lacks still holds:\n{page}"
    );
    assert_eq!(
        (statuses(&status), &status["stale"]),
        (vec!["compiled"; 2], &json!([]))
    );
    assert!(
        status["sources"][0]["detail"]
            .as_str()
            .unwrap()
            .contains("No model has seen 2 passages"),
        "{status}"
    );

    // Only an edit costs again, and only for itself.
    vault
        .host
        .put("raw/A.md", format!("{TODAY}\n\nThe Bridge has a toll.\n"));
    vault.compile(&[]);
    assert_eq!(
        vault.calls()[0].prompt.matches("The Bridge has a").count(),
        1
    );
    vault.retract("raw/Audit.md");
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("toll") && page.contains("weighs 106") && !page.contains("grey"),
        "{page}"
    );
    check(&vault);
}

#[test]
fn what_only_the_new_reader_gives_is_sent_on_request() {
    let vault = reread(str::to_owned);
    vault.run("compile", json!({"paths": ["raw/A.md"], "upgrade": true}));
    let page = vault.text(BRIDGE);
    assert!(
        page.contains("has a caption") && page.contains("cookie banner") && !page.contains("grey"),
        "{page}"
    );
    assert_eq!(vault.status()["sources"][0]["detail"], Value::Null);
}

#[test]
fn in_format_1_a_file_that_is_newer_than_its_page_or_lacks_a_quote_was_edited() {
    for is_touched in [false, true] {
        let vault = reread(|_| String::new());
        // Without the banner's quote, all that the wiki cites is found again.
        if is_touched {
            vault.host.put(
                "raw/A.md",
                format!("{TODAY} The Bridge has a cookie banner."),
            );
        }
        assert_eq!(statuses(&vault.status()), ["changed", "compiled"]);
    }
    let vault = reread(|_| String::new());
    vault.host.put(
        "raw/A.md",
        format!("{TODAY} The Bridge has a cookie banner."),
    );
    vault.host.put(PAGE, vault.text(PAGE));
    vault.compile(&[]);
    assert!(vault.calls().is_empty() && vault.text(BRIDGE).contains("10\\^6"));
    assert_eq!(statuses(&vault.status()), ["compiled"; 2]);
    check(&vault);
}

#[test]
fn a_changed_sign_is_never_taken_for_another_reading() {
    let vault = Fixture::on(MemoryHost::format_1("vault"));
    vault.replace("raw/Engineering brief.md", "-15", "15");
    // As a checkout leaves them, the page is the newer file.
    let page = "wiki/sources/Engineering brief (source).md";
    vault.host.put(
        page,
        vault
            .text(page)
            .replace("created: 2026-12-30", "created: 2020-01-01"),
    );
    let status = vault.status();
    let mut sources = status["sources"].as_array().unwrap().iter();
    assert_eq!(
        sources.find(|source| source["page"] == page).unwrap()["status"],
        "changed"
    );
}

#[test]
fn the_stored_vault_is_as_it_was_compiled() {
    let vault = Fixture::on(MemoryHost::format_1("vault"));
    let status = vault.status();
    let compiled = statuses(&status)
        .into_iter()
        .filter(|status| *status == "compiled");
    assert_eq!(
        (compiled.count(), &status["stale"]),
        (13, &json!([])),
        "{status}"
    );
    assert_eq!(
        vault.run("estimate", json!({}))["sources"],
        json!(["raw/Bell.md", "raw/Trout.md"])
    );
}

#[test]
fn a_rewrite_reports_the_old_text_of_what_format_1_stored() {
    let vault = Fixture::on(MemoryHost::format_1("vault"));
    let (overview, line) = ("wiki/overview.md", "wiki/entities/Orsa Funicular.md");
    let first = catena_page::Page::parse(&vault.text(overview), &catena_page::AsWritten)
        .own_claims()
        .next()
        .unwrap()
        .plain();
    vault
        .host
        .put("raw/Mill.md", "The Mill grinds rye. The Mill has a wheel.");
    vault.model(|request| match request.task.as_str() {
        "overview" => says(format!(
            "The Mill grinds rye.[{}]",
            scripted_model::number(&request.input, "rye")
        )),
        _ => says(faithful(request, &["Mill"])),
    });
    let report = vault.compile(&["raw/Mill.md"]);
    assert!(
        !vault.text(overview).contains(&first) && report["warnings"].to_string().contains(&first),
        "{report}"
    );

    // The person made -15 into +15, which format 1's fingerprint missed.
    assert!(vault.text(line).contains("+15 °C"));
    assert!(
        vault
            .retract("raw/Engineering brief.md")
            .to_string()
            .contains("+15 °C")
    );
}
