//! Puts the words of sources that are not notes, such as PDFs, into the index. Reading them is slow, so no refresh does
//! it: the operations that search do. Their words stay, in the cache too, until the file changes.

use std::collections::BTreeSet;

use crate::api::NoRequest;
use crate::compile::selection::known_sources;
use crate::error::{ErrorCode, Result};
use crate::host::{Host, Progress, Step};
use crate::markdown::MAX_NOTE_BYTES;
use crate::session::Session;
use crate::source::format::Format;
use crate::source::{Block, Sources};
use crate::vault::{PAGE_BREAK, Vault, is_note, refresh};
use crate::wiki::Wiki;

/// For a host that watches the vault, whose searches do not wait for this.
pub async fn index_documents(
    session: &Session,
    host: &dyn Host,
    _request: NoRequest,
) -> Result<()> {
    refresh::unless_watched(session, host).await?;
    catch_up(session, host).await
}

/// Takes a vault that is fresh. A folder without a wiki has no sources, and is left without a trace.
pub async fn catch_up(session: &Session, host: &dyn Host) -> Result<()> {
    let is_any_due = {
        let vault = session.vault.borrow();
        vault.paths().any(|path| is_due(&vault, path))
    };
    if !is_any_due {
        return Ok(());
    }
    // A schema that cannot be read stops no search.
    let Ok(wiki) = Wiki::in_memory(session) else {
        return Ok(());
    };
    if wiki.is_declared() || session.freshness.keeps_cache.get() {
        index(session, host, &known_sources(&wiki)).await?;
    }
    Ok(())
}

/// Only those that the wiki rests on, for an operation that looks for passages to cite.
pub async fn index_compiled(wiki: &Wiki<'_>, host: &dyn Host) -> Result<()> {
    index(
        wiki.session,
        host,
        &wiki
            .catalog
            .records
            .values()
            .map(|record| record.source.clone())
            .collect(),
    )
    .await
}

pub async fn index(session: &Session, host: &dyn Host, sources: &BTreeSet<String>) -> Result<()> {
    let due: Vec<&String> = sources
        .iter()
        .filter(|path| is_due(&session.vault.borrow(), path))
        .collect();
    for (done, path) in due.iter().enumerate() {
        let message = "Indexing sources".into();
        host.progress(&Progress {
            step: Step::Index,
            path: None,
            message,
            done,
            total: due.len(),
        });
        host.checkpoint().await?;
        let stat = session.vault.borrow().stat(path);
        let words = match Sources::new(session, host).document(path).await {
            Ok(document) => words(&document.blocks),
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            // It may be there next time.
            Err(error) if error.code == ErrorCode::Io => continue,
            // The status tells why. Here it is found by its name.
            Err(_) => String::new(),
        };
        session.vault.borrow_mut().describe(path, stat, words);
    }
    if !due.is_empty() {
        refresh::keep(session, host).await;
    }
    Ok(())
}

fn is_due(vault: &Vault, path: &str) -> bool {
    !is_note(path)
        && vault.contains(path)
        && vault.note(path).is_none()
        && Format::of(path).is_ok_and(|format| format != Format::Image)
}

/// A paragraph for each block, under its headings, with a break before each page.
fn words(blocks: &[Block]) -> String {
    let (mut text, mut page, mut headings) = (String::new(), 0, "");
    for Block {
        text: block, place, ..
    } in blocks
    {
        let here = place.page_number().unwrap_or(page).max(page);
        text.extend((page..here).map(|_| PAGE_BREAK));
        page = here;
        if std::mem::replace(&mut headings, &place.headings) != place.headings {
            text.extend([headings.rsplit(" > ").next().unwrap_or_default(), "\n\n"]);
        }
        text.extend([&block.replace(PAGE_BREAK, " "), "\n\n"]);
    }
    text.truncate(text.floor_char_boundary(MAX_NOTE_BYTES));
    text
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::source::pdf::{PdfItem, PdfPage};
    use crate::testing::Fixture;

    fn hits(vault: &Fixture, query: &str) -> Value {
        vault
            .call("search", json!({"queries": [query], "follow_links": false}))
            .unwrap()["results"][0]["hits"]
            .clone()
    }

    #[test]
    fn a_source_of_any_format_is_found_by_its_words_for_as_long_as_it_has_them() {
        let vault = Fixture::new(
            "=== raw/Mill.html\n<nav>Zeppelin menu</nav><article><h2>Visits</h2><p>A zeppelin came by.</article>\n\
             === Attachments/Other.html\n<p>Another zeppelin.\n=== raw/Broken.docx\nno archive",
            &[],
        );
        assert_eq!(
            (hits(&vault, "zeppelin"), vault.host.writes.get()),
            (json!([]), 0)
        );
        vault.call("init", json!({})).unwrap();
        let found = hits(&vault, "zeppelins");
        assert_eq!(found.as_array().unwrap().len(), 1);
        assert_eq!(
            (&found[0]["path"], &found[0]["line"]),
            (&json!("raw/Mill.html"), &json!(0))
        );
        assert_eq!(found[0]["snippet"], "A zeppelin came by.");
        assert_eq!(hits(&vault, "broken")[0]["path"], "raw/Broken.docx");
        assert!(
            !vault
                .call("links", json!({}))
                .unwrap()
                .to_string()
                .contains("Mill.html")
        );

        vault.replace("raw/Mill.html", "A zeppelin", "A balloon");
        assert_eq!(hits(&vault, "zeppelin"), json!([]));
        assert_eq!(hits(&vault, "balloon")[0]["path"], "raw/Mill.html");
    }

    #[test]
    fn a_hit_in_a_pdf_has_its_page_and_ask_finds_it_among_many() {
        let vault = Fixture::new("", &[]);
        let page = |words: &str| PdfPage {
            width: 600.0,
            height: 800.0,
            items: vec![PdfItem(words.into(), 50.0, 300.0, 220.0, 10.0, 0.0)],
        };
        vault.host.pdf.borrow_mut().pages = vec![
            page("The bridge has no toll."),
            page("Salmon leap in June."),
        ];
        vault.host.put("raw/Survey.pdf", b"%PDF-1 %%EOF");
        (0..50).for_each(|number| {
            vault.host.put(
                &format!("raw/Clip {number}.html"),
                format!("<p>Tea no. {number}."),
            )
        });
        vault.configure(json!({"ask_model": {"provider": "builtin"}}));
        let answer = vault
            .call("ask", json!({"question": "When do salmon leap?"}))
            .unwrap();
        assert_eq!(
            (&answer["citations"][0]["quote"], &answer["warnings"]),
            (&json!("Salmon leap in June."), &json!([]))
        );
        assert_eq!(hits(&vault, "salmon")[0]["page"], 2);
        assert_eq!(vault.host.pdfs_opened.get(), 1);
    }
}
