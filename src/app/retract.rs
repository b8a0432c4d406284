//! The `retract` operation: the compiler's, and then what the other operations have kept of the source.

use catena_compile::report::{CompileReport, RetractRequest};
use catena_notes::error::Result;
use catena_store::host::Host;
use catena_store::session::Session;

use crate::ask::conversations;
use crate::lint::deep::Memory;

pub async fn retract(
    session: &Session,
    host: &dyn Host,
    mut request: RetractRequest,
) -> Result<CompileReport> {
    let is_dry_run = request.dry_run;
    request.quoted = conversations::quoted_files(host).await?;
    let report = catena_compile::retract(session, host, request).await?;
    if !is_dry_run {
        Memory::forget(
            host,
            &report.changes.changed.iter().map(String::as_str).collect(),
        )
        .await?;
        conversations::follow_retractions(session, host).await?;
    }
    Ok(report)
}
