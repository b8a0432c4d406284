//! Remembering and forgetting. The log and the history's titles never hold an entry's words, so forgetting is complete.

pub mod request;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::search::content_terms;
use catena_notes::sentences::{has_word, is_negation};
use catena_page::names::{spelling_key, words};
use catena_store::change::history;
use catena_store::change::report::Changed;
use catena_store::host::{Host, NoRequest};
use catena_store::memory::{Memory, MemoryEntry};
use catena_store::model::prompt::{Prompt, Shape};
use catena_store::model::{self, Model, reply, tokens};
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const SYSTEM: &str = include_str!("../prompts/remember.md");
const MAX_CHARACTERS: usize = 500;
/// The most entries that one new entry may replace, whatever a model says.
const MAX_REPLACED: usize = 3;
/// Without a model, these words mark a wish about how to write.
const STYLE_WORDS: &str = "always never prefer answer answers reply write spell spelling use units language brief briefly \
    short concise tone immer nie antworte schreibe siempre nunca responde toujours jamais";
/// Words that, like a negation, turn a wish on or off.
const SWITCHES: &str = "always don do longer stop";

#[derive(Debug, Default, Deserialize, Tsify)]
pub struct MemoryRequest {
    /// What to remember, or words of the entry to forget.
    pub text: String,
    /// Where the request was made, such as "command line".
    #[serde(default)]
    pub origin: Option<String>,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct MemoryReport {
    pub added: Option<MemoryEntry>,
    /// Replaced, or forgotten.
    pub removed: Vec<MemoryEntry>,
    #[serde(flatten)]
    pub changes: Changed,
    pub warnings: Vec<Message>,
}

pub async fn memories(
    session: &Session,
    host: &dyn Host,
    _request: NoRequest,
) -> Result<Vec<MemoryEntry>> {
    Ok(Memory::of(&Wiki::open(session, host).await?).entries)
}

pub async fn remember(
    session: &Session,
    host: &dyn Host,
    request: MemoryRequest,
) -> Result<MemoryReport> {
    let text = one_line(&request.text);
    if !text.contains(char::is_alphanumeric) || text.chars().count() > MAX_CHARACTERS {
        let message = message!(
            memory_too_long,
            "Say what to remember, in 500 characters at most. Longer text belongs in a source or the schema."
        );
        return Err(Error::new(ErrorCode::Usage, message));
    }
    let settings = session.settings.borrow().clone();
    let model = Model::for_questions(host, &settings).await?;
    let mut editor = Editor::open(
        session,
        host,
        message!(title_remember, "Remember"),
        request.dry_run,
    )
    .await?;
    let (path, old) = (
        editor.schema.layout.memory.clone(),
        Memory::of(&editor).entries,
    );
    let mut warnings: Vec<Message> = Vec::new();
    let mut verdict = None;
    if !model.is_builtin() {
        match weigh(&model, &old, &text).await {
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            Err(error) => warnings.push(message!(
                memory_by_words,
                "It was compared with the other entries by its words only. {error}",
                error
            )),
            Ok(weighed) => verdict = Some(weighed),
        }
    }
    let (mut removed, always) = verdict.unwrap_or_else(|| {
        let always = words(&text).any(|(_, word)| has_word(STYLE_WORDS, &word.to_lowercase()));
        let those = |wanted: Likeness| {
            old.iter()
                .filter(|entry| likeness(&entry.text, &text) == wanted)
                .take(MAX_REPLACED)
                .cloned()
                .collect()
        };
        let kept: Vec<MemoryEntry> = those(Likeness::Resembles);
        warnings.extend(kept.iter().map(|entry| {
            message!(
                memory_stays,
                "“{entry}” stays. Forget it if it no longer holds.",
                entry = entry.text
            )
        }));
        (those(Likeness::Clashes), always)
    });
    let same = old
        .iter()
        .find(|entry| spelling_key(&entry.text) == spelling_key(&text) && !removed.contains(entry));
    removed.extend(same.cloned());

    let origin = Some(request.origin.as_deref().map_or("request".into(), one_line));
    let added = MemoryEntry {
        text,
        date: Some(host.now().date),
        origin,
        always,
        range: 0..0,
    };
    let stage = |editor: &mut Editor| {
        editor.put(
            &path,
            Some(Memory::of(editor).without(&removed).with(&added)),
        );
        Ok(())
    };
    editor.apply(stage).await?;
    warnings.extend(Memory::of(&editor).overflow());
    if !request.dry_run {
        model.forget().await;
    }
    Ok(MemoryReport {
        added: Some(added),
        removed,
        changes: editor.finish(),
        warnings,
    })
}

/// Removes the entry, and every copy that the plugin keeps. So it cannot be undone.
pub async fn forget(
    session: &Session,
    host: &dyn Host,
    request: MemoryRequest,
) -> Result<MemoryReport> {
    let mut editor = Editor::open(
        session,
        host,
        message!(title_forget, "Forget"),
        request.dry_run,
    )
    .await?;
    let path = editor.schema.layout.memory.clone();
    let removed = matching(&Memory::of(&editor).entries, &request.text)?;
    let stage = |editor: &mut Editor| {
        editor.put(&path, Some(Memory::of(editor).without(&removed).text));
        Ok(())
    };
    editor.apply(stage).await?;
    if !request.dry_run {
        history::purge(host, &path).await?;
        model::prune_cache(host, true).await;
        catena_store::session::refresh::start_over(session, host).await?;
    }
    Ok(MemoryReport {
        added: None,
        removed,
        changes: editor.finish(),
        warnings: Vec::new(),
    })
}

/// The entry with exactly this text, or the only one that has all of its words.
fn matching(entries: &[MemoryEntry], text: &str) -> Result<Vec<MemoryEntry>> {
    let wanted = content_terms(text);
    let has_words = |entry: &&MemoryEntry| {
        let own = content_terms(&entry.text);
        !wanted.is_empty() && wanted.iter().all(|term| own.contains(term))
    };
    let exact: Vec<_> = entries
        .iter()
        .filter(|entry| entry.text == one_line(text))
        .cloned()
        .collect();
    let found: Vec<_> = entries.iter().filter(has_words).cloned().collect();
    let text = catena_notes::wording::truncate(&one_line(text), 100);
    match found.len() {
        _ if !exact.is_empty() => Ok(exact),
        1 => Ok(found),
        0 => Err(Error::new(
            ErrorCode::NotFound,
            message!(
                memory_not_found,
                "Nothing that is remembered has the words “{text}”. Use the entry's own.",
                text
            ),
        )),
        _ => {
            let all: Vec<String> = found
                .iter()
                .take(5)
                .map(|entry| format!("“{}”", entry.text))
                .collect();
            Err(Error::new(
                ErrorCode::Usage,
                message!(
                    memory_ambiguous,
                    "Several entries match: {entries}. Give the words of one.",
                    entries = all.join(", ")
                ),
            ))
        }
    }
}

/// The entries that the new one replaces, and whether it always applies.
async fn weigh(
    model: &Model<'_>,
    old: &[MemoryEntry],
    text: &str,
) -> Result<(Vec<MemoryEntry>, bool)> {
    let new = content_terms(text);
    let is_near = |entry: &&MemoryEntry| {
        content_terms(&entry.text)
            .iter()
            .any(|term| new.contains(term))
    };
    let (mut shown, others): (Vec<_>, Vec<_>) = old.iter().rev().partition(is_near);
    shown.extend(others);
    let room = model
        .room(SYSTEM)
        .saturating_sub(tokens::estimate(text))
        .min(3000);
    let shown = tokens::batches(&shown, room, |entry| tokens::estimate(&entry.text) + 4)
        .first()
        .copied()
        .unwrap_or_default();
    let lines: String = (1..)
        .zip(shown)
        .map(|(number, entry)| {
            format!(
                "\n{number}. {}",
                catena_notes::wording::truncate(&entry.text, MAX_CHARACTERS)
            )
        })
        .collect();
    let applies = Shape::Choice(vec!["always".into(), "topic".into()]);
    let shape = Shape::Object(vec![
        ("replaces", Shape::Number.list(MAX_REPLACED)),
        ("applies", applies),
    ]);
    let text = format!(
        "# Old entries{}\n\n# New entry\n{text}",
        if lines.is_empty() { "\nNone." } else { &lines }
    );
    let verdict = model
        .json(&Prompt {
            task: "remember",
            input: serde_json::Value::Null,
            system: SYSTEM.trim_end().into(),
            text,
            shape: Some(shape),
        })
        .await?;
    let numbers: BTreeSet<usize> = reply::numbers(&verdict["replaces"]).into_iter().collect();
    let replaced = numbers
        .into_iter()
        .filter_map(|number| shown.get(number.checked_sub(1)?).copied());
    Ok((
        replaced.take(MAX_REPLACED).cloned().collect(),
        verdict["applies"] == "always",
    ))
}

#[derive(PartialEq)]
enum Likeness {
    Clashes,
    /// "Project Alpha uses Postgres" and "Project Beta uses Postgres" may both hold.
    Resembles,
    Differs,
}

/// Without a model, two entries clash if they differ only in a negation, or in a last word of the same sort: both
/// names, both numbers or both neither.
fn likeness(old: &str, new: &str) -> Likeness {
    let core = |text| {
        words(text)
            .map(|(_, word)| word)
            .filter(|word| !has_word(SWITCHES, &word.to_lowercase()))
            .filter(|word| !is_negation(&word.to_lowercase()))
    };
    let (old, new): (Vec<&str>, Vec<&str>) = (core(old).collect(), core(new).collect());
    let differing: Vec<usize> = (0..old.len().min(new.len()))
        .filter(|&at| old[at].to_lowercase() != new[at].to_lowercase())
        .collect();
    let sort = |word: &str| {
        (
            word.starts_with(char::is_uppercase),
            word.starts_with(char::is_numeric),
        )
    };
    match differing[..] {
        _ if old.len() != new.len() => Likeness::Differs,
        [] => Likeness::Clashes,
        [at] if at >= 2 && at + 1 == old.len() && sort(old[at]) == sort(new[at]) => {
            Likeness::Clashes
        }
        [at] if at > 0 && old.len() >= 3 => Likeness::Resembles,
        _ => Likeness::Differs,
    }
}
