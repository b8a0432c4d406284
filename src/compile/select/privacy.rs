//! Repeats a source's `publish: false` on its page, so that it holds where the file is deleted, late or left out of git.

use catena_formats::format::Format;
use catena_notes::error::Result;
use catena_notes::front_matter::FrontMatter;
use catena_notes::message;
use catena_page::is_private;
use catena_store::sources::Sources;
use catena_store::wiki::editor::Editor;

/// A source whose properties alone have changed is not compiled again, so each is looked at here.
pub async fn commit_privacy(editor: &mut Editor<'_>, sources: &Sources<'_>) -> Result<()> {
    let mut due: Vec<(String, bool)> = Vec::new();
    for record in editor.catalog.clone().records.values() {
        let is_marked = |path: &str| {
            let vault = editor.vault();
            let text = vault.text(path)?;
            Some(text.contains(catena_page::PUBLISH) && is_private(&FrontMatter::parse(&text).0))
        };
        let mut marked = is_marked(&record.source);
        if marked.is_none() && Format::of(&record.source) == Ok(Format::Markdown) {
            marked = sources
                .get(&record.source)
                .await
                .ok()
                .map(|source| source.is_private);
        }
        if let Some(marked) = marked.filter(|_| record.is_active())
            && Some(marked) != is_marked(&record.page)
        {
            due.push((record.page.clone(), marked));
        }
    }
    let stage = |editor: &mut Editor| {
        for (path, is_private) in &due {
            if let Some(mut page) = editor.page(path) {
                page.set_private(*is_private);
                editor.put_page(path, &page);
            }
        }
        if !editor.changes.is_empty() {
            editor
                .changes
                .set_title(message!(follow_sources, "Follow the sources"));
        }
        Ok(())
    };
    editor.apply(stage).await
}
