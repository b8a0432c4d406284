//! Before a batch is read, a model that reads images transcribes its pictures and scanned pages. Each transcription is
//! kept as a note, so it is paid for once and a person can correct it.

pub mod picture;
pub mod transcript;

use catena_formats::format::Format;
use catena_formats::transcription::Scan;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault::file_name;
use catena_store::host::{Host, Progress, Step};
use catena_store::model::prompt::Prompt;
use catena_store::model::usage::Usage;
use catena_store::model::{self, Model};
use catena_store::sources::Sources;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;
use futures_util::future::join_all;

use crate::select::{self, Item, Selection};

/// Pages that are drawn, transcribed and saved together.
const PAGES_AT_ONCE: usize = 12;
/// A model that fails this often, and has read no picture, cannot read any.
const MAX_FIRST_FAILURES: usize = 2;
/// A full page, for the estimate.
const REPLY_TOKENS: usize = 700;

/// Returns what to warn of. A picture that fails is reported with its source, as any that has no transcription is.
pub async fn run(
    editor: &mut Editor<'_>,
    sources: &Sources<'_>,
    model: &Model<'_>,
    selection: &Selection,
) -> Result<Vec<Message>> {
    let mut transcriber = Transcriber {
        host: editor.host,
        model: model.fork(),
        warnings: Vec::new(),
        has_read: false,
    };
    for (done, item) in selection
        .items
        .iter()
        .enumerate()
        .filter(|_| !model.is_builtin())
    {
        let scans = waiting(editor, sources, item, selection.upgrade).await;
        for group in scans
            .chunk_by(|one, other| one.hash == other.hash)
            .flat_map(|file| file.chunks(PAGES_AT_ONCE))
        {
            if transcriber.is_blind() {
                break;
            }
            let message = group[0].page.map_or_else(
                || "Transcribing a picture".into(),
                |page| format!("Transcribing page {page}"),
            );
            let (path, total) = (Some(item.path.clone()), selection.items.len());
            editor.host.progress(&Progress {
                step: Step::Transcribe,
                path,
                message: message.into(),
                done,
                total,
            });
            transcriber.transcribe(editor, group).await?;
        }
        if !scans.is_empty() {
            sources.forget(&item.path);
        }
    }
    Ok(transcriber.warnings)
}

/// The pictures that a compile of this source would transcribe. Those of a source that is compiled and unchanged wait
/// until it is named or upgraded, so that a model without eyes is not asked at every run.
pub async fn waiting(
    wiki: &Wiki<'_>,
    sources: &Sources<'_>,
    item: &Item,
    upgrade: bool,
) -> Vec<Scan> {
    let may_have_some = match Format::of(&item.path) {
        Ok(Format::Markdown) => wiki
            .vault()
            .links(&item.path)
            .into_iter()
            .any(|path| Format::of(path) == Ok(Format::Image)),
        format => matches!(format, Ok(Format::Pdf | Format::Image)),
    };
    if !may_have_some || select::refusal(wiki, &item.path).is_some() {
        return Vec::new();
    }
    let Ok(source) = sources.get_untranscribed(&item.path).await else {
        return Vec::new();
    };
    let record = wiki.catalog.record_of(&item.path);
    if record.is_some_and(|record| {
        !record.is_active()
            || (record.file.standing != catena_page::source_file::Standing::Confirmed
                && !item.is_named)
            || (record.hash == source.hash && !item.is_named && !upgrade)
    }) {
        return Vec::new();
    }
    source
        .scans
        .iter()
        .filter(|scan| !scan.is_transcribed)
        .cloned()
        .collect()
}

/// Transcribing these, and then planning and writing a page of text from each.
pub fn estimate(model: &Model, scans: usize) -> Usage {
    let (input, output) = (
        model::PICTURE_TOKENS as usize + 300 + 3 * REPLY_TOKENS,
        2 * REPLY_TOKENS,
    );
    model.estimate(scans + 2 * scans.div_ceil(8), scans * input, scans * output)
}

struct Transcriber<'a> {
    host: &'a dyn Host,
    model: Model<'a>,
    warnings: Vec<Message>,
    has_read: bool,
}

impl Transcriber<'_> {
    fn is_blind(&self) -> bool {
        !self.has_read && self.warnings.len() >= MAX_FIRST_FAILURES
    }

    /// `scans` are of one file.
    async fn transcribe(&mut self, editor: &mut Editor<'_>, scans: &[Scan]) -> Result<()> {
        let file = &scans[0].file;
        let Some(bytes) = self.host.read_one(file).await? else {
            return Ok(());
        };
        let pages: Vec<u32> = scans.iter().filter_map(|scan| scan.page).collect();
        let pictures = match if pages.is_empty() {
            Ok(vec![Some(bytes)])
        } else {
            self.host.pdf_pictures(&bytes, &pages).await
        } {
            Ok(pictures) => pictures,
            Err(error) if error.code == ErrorCode::Unreadable => {
                self.warnings.push(message!(
                    about_file,
                    "{name} {fault}",
                    name = file,
                    fault = error
                ));
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let prompt = picture::prompt(&editor.schema);
        let mut texts: Vec<(&Scan, String)> = Vec::new();
        let all: Vec<(&Scan, &Option<Vec<u8>>)> = scans.iter().zip(&pictures).collect();
        for wave in all.chunks(self.model.concurrency) {
            if self.is_blind() {
                break;
            }
            let replies = join_all(
                wave.iter()
                    .map(|(_, picture)| self.read(&prompt, picture.as_deref())),
            )
            .await;
            for ((scan, picture), reply) in wave.iter().zip(replies) {
                match reply {
                    Ok(text) => {
                        self.has_read |= picture.is_some();
                        texts.push((scan, text));
                    }
                    Err(error)
                        if model::is_bad_reply(&error) || error.code == ErrorCode::Provider =>
                    {
                        self.warnings.push(match scan.page {
                            Some(page) => message!(
                                page_not_transcribed,
                                "{file}, page {page}, was not transcribed: {error}",
                                file,
                                page,
                                error
                            ),
                            None => message!(
                                not_transcribed,
                                "{file} was not transcribed: {error}",
                                file,
                                error
                            ),
                        });
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        if !texts.is_empty() {
            editor.changes.set_title(message!(
                title_transcribe,
                "Transcribe {name}",
                name = file_name(file)
            ));
            let stage = |editor: &mut Editor| {
                crate::transcribe::transcript::stage(editor, &texts, &self.model);
                Ok(())
            };
            editor.apply(stage).await?;
        }
        if !editor.changes.is_dry_run() {
            self.model.forget().await;
        }
        self.model = self.model.fork();
        Ok(())
    }

    /// Inert Markdown. A page with nothing on it needs no model.
    async fn read(&self, prompt: &Prompt, picture: Option<&[u8]>) -> Result<String> {
        let Some(picture) = picture else {
            return Ok(String::new());
        };
        let reply = self.model.look(prompt, picture).await?;
        picture::markdown(&reply, prompt).map_err(|fault| {
            let message = message!(
                cannot_see,
                "{model} {fault}. Choose a model that reads images.",
                model = self.model.name(),
                fault
            );
            Error::new(ErrorCode::BadReply, message)
        })
    }
}
