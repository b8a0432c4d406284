//! The embeddings of the vault's passages. They cost money, so they outlive the index's cache and a note's edits:
//! only a passage whose text is new goes to the provider.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::search::{Hit, Query, Vector, is_within};
use catena_notes::vault::{Vault, sealed};
use futures_util::lock::Mutex;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_64;

use crate::host::{EmbedRequest, Host, Progress, Step};
use crate::model::cap::Cap;
use crate::model::ledger::Ledger;
use crate::model::usage::Usage;
use crate::model::{name_of, tokens};
use crate::session::Session;
use crate::settings::ModelChoice;

/// Notes are spread over this many files, so that an edit rewrites one of them.
const SHARDS: u64 = 32;
const BATCH_TEXTS: usize = 64;
/// A long run saves after this many notes, so that an interruption loses little.
const SAVE_EVERY: usize = 1000;
const MAX_DIMENSIONS: usize = 16_384;

#[derive(Default)]
pub struct Embeddings {
    store: RefCell<Store>,
    turn: Mutex<()>,
    /// One for the whole session, since every search is a call.
    ledger: OnceCell<Ledger>,
}

#[derive(Default)]
struct Store {
    /// Names the model, and seeds the files' checksums: another model's vectors do not open.
    format: String,
    notes: BTreeMap<String, Embedded>,
    unsaved: BTreeSet<u64>,
}

#[derive(Serialize, Deserialize)]
struct Embedded {
    version: u64,
    /// By a hash of the text.
    chunks: Vec<(u64, Vector)>,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct EmbedReport {
    /// Notes that were brought up to date.
    pub notes: usize,
    /// Passages that went to the provider.
    pub passages: usize,
}

impl Embeddings {
    /// A note's similarity to the query is that of its nearest passage.
    pub fn search(&self, vault: &Vault, query: &Query, meaning: &Vector) -> Vec<Hit> {
        let store = self.store.borrow();
        let mut similarities = store.notes.iter().map(|(path, embedded)| {
            let vectors = embedded
                .chunks
                .iter()
                .filter(|(_, vector)| vector.width() == meaning.width());
            (
                path.as_str(),
                vectors
                    .map(|(_, vector)| vector.cosine(meaning))
                    .fold(0.0, f32::max),
            )
        });
        vault.search_with(query, &mut similarities)
    }

    pub async fn load(&self, host: &dyn Host, model: &ModelChoice) {
        let format = format!("embeddings 1 {:?} {}", model.provider, model.name);
        if self.store.borrow().format == format {
            return;
        }
        let _turn = self.turn.lock().await;
        let mut notes = BTreeMap::new();
        for shard in 0..SHARDS {
            let bytes = host
                .read_state(&shard_name(shard))
                .await
                .ok()
                .flatten()
                .unwrap_or_default();
            notes.extend(
                sealed::open::<Vec<(String, Embedded)>>(&format, &bytes).unwrap_or_default(),
            );
        }
        if self.store.borrow().format != format {
            self.store.replace(Store {
                format,
                notes,
                unsaved: BTreeSet::new(),
            });
        }
    }

    async fn save(&self, host: &dyn Host) -> Result<()> {
        let unsaved = self.store.borrow().unsaved.clone();
        for shard in unsaved {
            let bytes = {
                let store = self.store.borrow();
                let notes: Vec<_> = store
                    .notes
                    .iter()
                    .filter(|(path, _)| shard_of(path) == shard)
                    .collect();
                (!notes.is_empty()).then(|| sealed::seal(&store.format, &notes))
            };
            host.write_state(&shard_name(shard), bytes.as_deref())
                .await?;
            self.store.borrow_mut().unsaved.remove(&shard);
        }
        Ok(())
    }
}

/// Embeds what is new, up to the spending cap. What was paid for before a failure is kept.
pub async fn update(
    session: &Session,
    host: &dyn Host,
    model: &ModelChoice,
) -> Result<EmbedReport> {
    let embeddings = &session.embeddings;
    embeddings.load(host, model).await;
    let _turn = embeddings.turn.lock().await;
    let mut report = EmbedReport::default();
    let stale = stale_notes(session);
    let mut outcome = Ok(());
    let (mut saved, cap) = (0, Cap::new(&session.settings.borrow()));
    while report.notes < stale.len() && outcome.is_ok() && !session.staged.get() {
        let message = message!(embedding_notes, "Embedding notes");
        host.progress(&Progress {
            step: Step::Index,
            path: None,
            message,
            done: report.notes,
            total: stale.len(),
        });
        outcome = embed_next(session, host, model, &cap, &stale, &mut report).await;
        if report.notes - saved >= SAVE_EVERY {
            saved = report.notes;
            embeddings.save(host).await?;
        }
    }
    embeddings.save(host).await?;
    outcome.map(|()| report)
}

/// Forgets the notes that are gone, and lists those that need embedding.
fn stale_notes(session: &Session) -> Vec<String> {
    if session.staged.get() {
        return Vec::new();
    }
    let (vault, settings) = (session.vault.borrow(), session.settings.borrow());
    let Store { notes, unsaved, .. } = &mut *session.embeddings.store.borrow_mut();
    let folders = &settings.embedding_folders;
    let is_wanted = |path: &str| {
        (folders.is_empty()
            || folders
                .iter()
                .any(|folder| is_within(path, folder.trim_matches('/'))))
            && vault.note(path).is_none_or(|note| !note.is_memory())
    };
    notes.retain(|path, _| {
        let stays = vault.contains(path) && is_wanted(path);
        unsaved.extend((!stays).then(|| shard_of(path)));
        stays
    });
    let is_stale = |path: &&str| {
        vault
            .version(path)
            .is_some_and(|now| notes.get(*path).is_none_or(|old| old.version != now))
    };
    vault
        .paths()
        .filter(|path| is_wanted(path))
        .filter(is_stale)
        .map(String::from)
        .collect()
}

/// Embeds as many notes as fill one request.
async fn embed_next(
    session: &Session,
    host: &dyn Host,
    model: &ModelChoice,
    cap: &Cap,
    stale: &[String],
    report: &mut EmbedReport,
) -> Result<()> {
    let store = &session.embeddings.store;
    let (mut batch, mut known, mut missing) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for path in &stale[report.notes..] {
        if missing.len() >= BATCH_TEXTS {
            break;
        }
        let vault = session.vault.borrow();
        let note = vault.note(path);
        known.extend(
            store
                .borrow()
                .notes
                .get(path)
                .into_iter()
                .flat_map(|old| old.chunks.clone()),
        );
        let (mut hashes, mut more) = (Vec::new(), missing.clone());
        for text in vault.chunks(path) {
            let hash = xxh3_64(text.as_bytes());
            hashes.push(hash);
            more.extend((!known.contains_key(&hash)).then_some((hash, text)));
        }
        match cap.allows(usage_of(model, &mut more.values())) {
            true => missing = more,
            false if batch.is_empty() => return Err(cap.reached()),
            false => break,
        }
        batch.push((path, note.map_or(0, |note| note.version), hashes));
    }
    let (hashes, texts): (Vec<u64>, Vec<String>) = missing.into_iter().unzip();
    known.extend(
        hashes
            .into_iter()
            .zip(embed(session, host, model, &texts, false).await?),
    );
    cap.spent
        .set(cap.spent.get() + usage_of(model, &mut texts.iter()));
    report.passages += texts.len();
    report.notes += batch.len();
    let mut store = store.borrow_mut();
    for (path, version, hashes) in batch {
        let chunks = hashes
            .into_iter()
            .filter_map(|hash| Some((hash, known.get(&hash)?.clone())))
            .collect();
        store
            .notes
            .insert(path.clone(), Embedded { version, chunks });
        store.unsaved.insert(shard_of(path));
    }
    Ok(())
}

pub async fn embed(
    session: &Session,
    host: &dyn Host,
    model: &ModelChoice,
    texts: &[String],
    query: bool,
) -> Result<Vec<Vector>> {
    let mut vectors = Vec::new();
    for texts in texts.chunks(BATCH_TEXTS) {
        host.checkpoint().await?;
        let reply = host
            .embed(&EmbedRequest {
                model: model.clone(),
                texts: texts.into(),
                query,
            })
            .await?;
        let usage = usage_of(model, &mut texts.iter());
        let ledger = session.embeddings.ledger.get_or_init(|| Ledger::new(host));
        ledger.open(host, name_of(model), usage).await;
        let is_sound = |values: &Vec<f32>| {
            values.len() == reply[0].len()
                && (1..=MAX_DIMENSIONS).contains(&values.len())
                && values.iter().all(|value| value.is_finite())
        };
        if reply.len() != texts.len() || !reply.iter().all(is_sound) {
            let message = message!(
                bad_embeddings,
                "{model} did not return one vector for each text. Choose an embedding model.",
                model = model.name
            );
            return Err(Error::new(ErrorCode::BadReply, message));
        }
        vectors.extend(reply.iter().map(|values| Vector::quantise(values)));
    }
    Ok(vectors)
}

/// No provider's count reaches here, so the tokens are estimated.
fn usage_of(model: &ModelChoice, texts: &mut dyn Iterator<Item = &String>) -> Usage {
    let input_tokens = texts.map(|text| tokens::estimate(text)).sum::<usize>() as u32;
    Usage {
        calls: 1,
        input_tokens,
        output_tokens: 0,
        cost: model
            .input_price
            .map(|price| price * f64::from(input_tokens) / 1e6),
    }
}

fn shard_of(path: &str) -> u64 {
    xxh3_64(path.as_bytes()) % SHARDS
}

fn shard_name(shard: u64) -> String {
    format!("embeddings/{shard}.bin")
}
