//! Has the writer join what a merge of two devices' rewrites says twice, where no claim can simply be taken out.

use catena_notes::error::Result;
use catena_notes::message;
use catena_store::model;
use catena_store::wiki::editor::Editor;

use super::Batch;
use crate::revise;
use crate::write::draft::Draft;

impl Batch<'_> {
    /// `merged` are the pages that showed a merge when the batch began. Call it once the batch has landed.
    pub(super) async fn rewrite_merged(&mut self, mut merged: Vec<String>) -> Result<()> {
        merged.retain(|path| {
            let has_overlaps = || {
                self.editor
                    .page(path)
                    .is_some_and(|page| page.overlapping_claims() > 0)
            };
            self.editor.catalog.pages.contains_key(path)
                && !self.editor.is_answer(path)
                && has_overlaps()
        });
        if merged.is_empty() || self.retracts || self.review || self.model.is_builtin() {
            return Ok(());
        }
        let model = self.model.fork();
        let written = revise::revise(&self.context(&model, &merged[0], &[]), &merged).await;
        let mut drafts = match written {
            Ok(drafts) => drafts,
            Err(error) if model::is_bad_reply(&error) => {
                model.forget().await;
                let pages = merged.join(", ");
                self.report.warnings.push(message!(
                    merge_not_tidied,
                    "A merge left things said twice in {pages}. Revise them. {error}",
                    pages,
                    error
                ));
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        for draft in &mut drafts {
            self.report.warnings.append(&mut draft.warnings);
            self.report.warnings.extend(draft.migration_warnings());
        }
        drafts.retain(Draft::is_changed);
        let stage = |editor: &mut Editor| {
            revise::stage(editor, &drafts)?;
            for draft in &drafts {
                editor.log("tidy", &draft.title, &[]);
            }
            Ok(())
        };
        self.editor.apply(stage).await?;
        if !self.editor.changes.is_dry_run() {
            model.forget().await;
        }
        Ok(())
    }
}
