//! Merges the pages of git's wrong merges again by claim.

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::vault;

use super::history::WrongMerge;
use crate::wiki::editor::Editor;

impl Editor<'_> {
    /// Commits the pages of the wrong merges, merged again, and returns what the person should know of that.
    pub async fn commit_merges(&mut self) -> Result<Vec<Message>> {
        let merges = self.wrong_merges(self.host).await;
        let mut warnings = Vec::new();
        if !merges.is_empty() {
            let stage = |editor: &mut Editor| {
                editor
                    .changes
                    .set_title(message!(title_redo_merge, "Mend a merge"));
                warnings = editor.redo_merges(&merges);
                Ok(())
            };
            self.apply(stage).await?;
        }
        Ok(warnings)
    }

    pub fn redo_merges(&mut self, merges: &[WrongMerge]) -> Vec<Message> {
        let (mut warnings, mut reopened) = (Vec::new(), Vec::new());
        for WrongMerge { path, merge } in merges {
            let Some(mut page) = self.page(path).filter(|page| page.read_only.is_none()) else {
                continue;
            };
            let passages = page.clone().reopen_contradicted();
            reopened.extend((!passages.is_empty()).then_some((path, passages)));
            let gone = page.redo_merge(merge);
            for (sub_page, mut part) in self.sub_pages(path) {
                let gone = page.redo_merge_in(&mut part, merge);
                warnings.extend(
                    gone.iter()
                        .map(|claim| brought_back(&claim.plain(), &sub_page)),
                );
                self.put_page(&sub_page, &part);
            }
            self.note_dropped(path, &page, &page);
            self.put_page(path, &page);
            self.log(
                "tidy",
                vault::title(path),
                &["Merged two devices' versions by claim".into()],
            );
            warnings.extend(gone.iter().map(|claim| brought_back(&claim.plain(), path)));
            if merge.has_clash() {
                warnings.push(message!(
                    merge_clash,
                    "One sentence of {path} was changed on both devices. Both versions were kept.",
                    path
                ));
            }
        }
        for (path, passages) in reopened {
            self.follow_reopening(path, passages);
        }
        if !merges.is_empty() {
            self.renew_rulings();
        }
        warnings
    }
}

pub fn brought_back(text: &str, path: &str) -> Message {
    message!(
        merge_brought_back,
        "A merge brought “{text}” back to {path}. It was taken out, since one device had edited or deleted it.",
        text,
        path
    )
}
