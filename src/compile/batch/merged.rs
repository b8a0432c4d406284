//! Has the writer join what a merge of two devices' rewrites says twice, where no claim can simply be taken out.

use catena_notes::error::Result;
use catena_notes::message;
use catena_store::model;
use catena_store::wiki::editor::Editor;
use catena_store::wiki::merges::redoing::brought_back;

use super::Batch;
use crate::revise;
use crate::write::draft::Draft;

impl Batch<'_> {
    /// Where git's history did not have a merge, nothing tells which line of a paragraph is the person's.
    pub(super) fn warn_of_merged_edits(&mut self, merged: &[String]) {
        for path in merged {
            let page = self.editor.page(path).unwrap_or_default();
            if page.has_unclear_versions() {
                self.report.warnings.push(message!(
                    merge_two_versions,
                    "{path} had two versions of a paragraph, as a merge leaves them. What only one says was kept. Check that nothing is back that you had changed or deleted.",
                    path
                ));
            }
            let gone = page.merged_out.iter();
            self.report
                .warnings
                .extend(gone.map(|claim| brought_back(&claim.plain(), path)));
        }
    }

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
                && !self.editor.catalog.interleaved.contains(path)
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
