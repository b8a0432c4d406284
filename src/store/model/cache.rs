//! Replies that were paid for and have not landed yet. Losing one costs a call and nothing else, so no failure here counts.

use catena_notes::error::Result;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use crate::host::{Host, ModelReply, ModelRequest};

const FOLDER: &str = "replies";
/// Only dry runs and rejected proposals leave replies behind.
const MAX_KEPT: usize = 5000;

pub fn key(request: &ModelRequest) -> String {
    let ModelRequest {
        model,
        system,
        prompt,
        picture,
        ..
    } = request;
    let picture = picture.as_ref().map_or("", |picture| &picture.base64);
    let mut identity = format!(
        "{:?}\0{}\0{system}\0{prompt}{picture}",
        model.provider, model.name
    );
    for message in &request.messages {
        identity.extend(["\0", message.text()]);
    }
    format!("{FOLDER}/{:032x}.json", xxh3_128(identity.as_bytes()))
}

pub async fn read(host: &dyn Host, key: &str) -> Option<Value> {
    serde_json::from_slice(&host.read_state(key).await.ok()??).ok()
}

pub async fn write(host: &dyn Host, key: &str, reply: &Value) {
    let _ = host
        .write_state(key, Some(reply.to_string().as_bytes()))
        .await;
}

pub async fn remove(host: &dyn Host, key: &str) {
    let _ = host.write_state(key, None).await;
}

/// The reply that a dry run left for this request, or else that of `ask`. A real run uses a reply up.
pub async fn once(
    host: &dyn Host,
    request: &ModelRequest,
    is_dry_run: bool,
    ask: impl Future<Output = Result<ModelReply>>,
) -> Result<ModelReply> {
    let key = key(request);
    let kept = read(host, &key)
        .await
        .and_then(|value| serde_json::from_value(value).ok());
    if let Some(reply) = kept {
        if !is_dry_run {
            remove(host, &key).await;
        }
        return Ok(reply);
    }
    let reply = ask.await?;
    if is_dry_run {
        write(
            host,
            &key,
            &serde_json::to_value(&reply).unwrap_or_default(),
        )
        .await;
    }
    Ok(reply)
}

/// Empties the cache if it has grown large, or with `all` in any case.
pub async fn prune(host: &dyn Host, all: bool) {
    let names = host.list_state(FOLDER).await.unwrap_or_default();
    if all || names.len() > MAX_KEPT {
        for name in names {
            remove(host, &format!("{FOLDER}/{name}")).await;
        }
    }
}
