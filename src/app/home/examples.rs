//! Five short sources about an invented island, for trying the plugin in an empty vault.

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::paths::join;
use catena_store::change::Role;
use catena_store::change::report::{Changed, WriteRequest};
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::editor::Editor;

macro_rules! examples {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../examples/vault/raw/", $name)))),*] };
}

const EXAMPLES: [(&str, &str); 5] = examples![
    "1 Project brief.md",
    "2 Audit report.md",
    "3 Seal study.md",
    "4 Energía de las corrientes.md",
    "5 Island news.md"
];

/// Puts them in the folder of the sources, but for any whose name is taken. It sets up no wiki.
pub async fn add_examples(
    session: &Session,
    host: &dyn Host,
    request: WriteRequest,
) -> Result<Changed> {
    let mut editor = Editor::open(
        session,
        host,
        message!(title_add_examples, "Add the example sources"),
        request.dry_run,
    )
    .await?;
    editor.skip_bookkeeping = true;
    for (name, text) in EXAMPLES {
        let path = join(&editor.schema.layout.raw, name);
        if !editor.vault().contains(&path) {
            editor.changes.put(&path, Some(text.into()), Role::Page);
        }
    }
    editor.commit().await?;
    Ok(editor.finish())
}
