//! Refreshes the copy of a git repository from its latest commit.

use catena_compile::code::Repository;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::hash::short_hash;
use catena_notes::message;
use catena_page::citation::is_linkable;
use catena_store::host::CloneRequest;

use super::keeper::Keeper;

/// `origin` is its address as the list has it.
pub async fn refresh(
    keeper: &mut Keeper<'_>,
    origin: &str,
    location: &str,
    branch: Option<&str>,
) -> Result<()> {
    let about = |error: Error| match error.code {
        ErrorCode::Cancelled | ErrorCode::Settings | ErrorCode::Io => error,
        code => Error::new(
            code,
            message!(about_file, "{name} {fault}", name = location, fault = error),
        ),
    };
    let last = location
        .trim_end_matches(".git")
        .trim_end_matches('/')
        .rsplit(['/', '\\', ':'])
        .next();
    keeper.title = last.unwrap_or_default().into();
    let request = CloneRequest {
        address: location.into(),
        branch: branch.map(String::from),
        known: Some(keeper.record.mark.clone()).filter(|commit| !commit.is_empty()),
    };
    let host = keeper.host;
    let Some(checkout) = host.check_out(&request).await.map_err(about)? else {
        return Ok(());
    };
    let read = Repository::of_checkout(
        &keeper.shelf.editor,
        host,
        &checkout.folder,
        origin,
        &keeper.title,
    )
    .await;
    host.delete_checkout(&checkout.folder).await;
    let repository = read.map_err(about)?;

    for (path, text) in repository
        .notes
        .iter()
        .filter(|(path, _)| is_linkable(path))
    {
        if let Some(slot) = keeper.slot(path, &short_hash(text), Some(path.clone())) {
            keeper.save_text(slot, path.clone(), origin, text.to_string());
        }
    }
    keeper.keep_only(&repository.notes.keys().collect::<Vec<_>>(), origin);
    for warning in repository.warnings {
        keeper.shelf.warn(warning);
    }
    keeper.record.mark = checkout.commit;
    Ok(())
}
