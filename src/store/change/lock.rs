//! Keeps the plugin and the command line from committing at once.
//!
//! Obsidian cannot create a file exclusively, so each contender writes a file of its own and then lists the folder.
//! Whoever finds only their own holds the lock; of two that see each other, the later name steps back.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;

use crate::host::Host;

const FOLDER: &str = "locks";
const WAIT_MILLISECONDS: u32 = 50;
const ATTEMPTS: usize = 600;
/// A commit takes seconds. After this, a holder that seems alive is a new process with a dead one's id.
const MAX_AGE_MILLISECONDS: f64 = 600_000.0;

pub async fn take(host: &dyn Host) -> Result<()> {
    let taken = contend(host).await;
    if taken.is_err() {
        release(host).await;
    }
    taken
}

async fn contend(host: &dyn Host) -> Result<()> {
    let me = host.holder();
    let mine = format!("{FOLDER}/{me}");
    for attempt in 0..ATTEMPTS {
        host.write_state(
            &mine,
            Some((host.now().milliseconds as u64).to_string().as_bytes()),
        )
        .await?;
        let mut rivals = Vec::new();
        for holder in host
            .list_state(FOLDER)
            .await?
            .into_iter()
            .filter(|holder| *holder != me)
        {
            let name = format!("{FOLDER}/{holder}");
            let since = host
                .read_state(&name)
                .await?
                .and_then(|bytes| String::from_utf8(bytes).ok()?.parse::<u64>().ok());
            let is_old = since
                .is_some_and(|since| host.now().milliseconds - since as f64 > MAX_AGE_MILLISECONDS);
            if is_old || !host.is_alive(&holder).await {
                host.write_state(&name, None).await?;
            } else {
                rivals.push(holder);
            }
        }
        if rivals.is_empty() {
            return Ok(());
        }
        let steps_back = rivals.iter().any(|rival| *rival < me);
        if steps_back {
            host.write_state(&mine, None).await?;
        }
        host.sleep(if steps_back {
            WAIT_MILLISECONDS * 2 + attempt as u32 % 7
        } else {
            WAIT_MILLISECONDS
        })
        .await;
    }
    Err(Error::new(
        ErrorCode::Busy,
        message!(
            lock_held,
            "Another program has been writing to this wiki for a while. Try again when it is done."
        ),
    ))
}

/// A lock that cannot be removed is taken over once its holder is gone.
pub async fn release(host: &dyn Host) {
    let _ = host
        .write_state(&format!("{FOLDER}/{}", host.holder()), None)
        .await;
}
