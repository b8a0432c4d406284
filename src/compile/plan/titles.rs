//! Checks the titles that a plan gives to new pages. Their names and years must come from the sources.

use std::collections::BTreeSet;

use catena_formats::Source;
use catena_notes::error::Result;
use catena_notes::message;
use catena_page::names::holds_name;

use super::Plan;
use crate::context::CompileContext;
use crate::evidence::quote::Quote;
use crate::evidence::{Candidate, Cited, Role, Shown, Verdict, check, verify};

/// The passages of a subject that a judge is shown with its title.
const MAX_PASSAGES: usize = 5;

/// Takes out the subjects and comparisons whose titles fail. A subject's passages stay unread, to be planned again.
pub async fn check_titles(
    context: &CompileContext<'_>,
    plans: &mut [(&Source, &mut Plan)],
) -> Result<()> {
    let sources: Vec<&Source> = plans.iter().map(|(source, _)| *source).collect();
    let is_shown = |name: &str| {
        let mut texts = sources.iter().flat_map(|source| {
            source
                .passages
                .iter()
                .map(|passage| &passage.text)
                .chain([&source.title])
        });
        texts.any(|text| holds_name(text, name))
    };
    let (mut candidates, mut given, mut has_wanted) = (Vec::new(), context.notes.to_vec(), false);
    for (source, plan) in plans.iter().filter(|(_, plan)| plan.chunks > 0) {
        for subject in &plan.subjects {
            if subject.existing_page(context.wiki).is_some() || is_shown(&subject.name) {
                given.push(subject.name.clone());
            } else if candidates
                .iter()
                .all(|known: &Candidate| known.text != subject.name)
            {
                let positions = Vec::from_iter(subject.passages.iter().copied());
                let quotes = Quote::best_of(context.wiki, source, &positions, MAX_PASSAGES);
                candidates.push(Candidate::new(Role::Label, &subject.name).citing(&quotes));
            }
        }
        for comparison in &plan.comparisons {
            given.extend(
                comparison
                    .pages
                    .iter()
                    .filter(|name| is_page(context, name))
                    .cloned(),
            );
            candidates.push(Candidate::new(Role::Label, &comparison.name));
        }
        has_wanted |= plan.warnings.wanted.iter().any(|name| !is_shown(name));
    }
    if candidates.is_empty() && !has_wanted {
        return Ok(());
    }
    let shown =
        Shown::new(sources.iter().flat_map(|source| passages_of(source))).given(&given.join("\n"));
    let faults = verify(&candidates, &shown, context.model, context.judge).await?;
    let fault_of = |name: &str| {
        let at = candidates
            .iter()
            .position(|candidate| candidate.text == name)?;
        faults[at].clone()
    };
    for (_, plan) in plans.iter_mut().filter(|(_, plan)| plan.chunks > 0) {
        let names = plan
            .subjects
            .iter()
            .map(|subject| &subject.name)
            .chain(plan.comparisons.iter().map(|comparison| &comparison.name));
        for fault in Vec::from_iter(names.filter_map(|name| fault_of(name))) {
            plan.warnings.warn(message!(
                title_refused,
                "A page was not made, because its title failed the check: {fault}",
                fault
            ));
        }
        let refused = plan
            .subjects
            .extract_if(.., |subject| fault_of(&subject.name).is_some());
        let passages: BTreeSet<usize> = refused.flat_map(|subject| subject.passages).collect();
        plan.unread.extend(passages);
        plan.comparisons
            .retain(|comparison| fault_of(&comparison.name).is_none());
        plan.warnings
            .wanted
            .retain(|name| check(&Candidate::new(Role::Label, name), &shown) == Verdict::Supported);
    }
    Ok(())
}

fn is_page(context: &CompileContext, name: &str) -> bool {
    !context
        .wiki
        .catalog
        .with_key(&catena_page::names::name_key(name))
        .is_empty()
}

fn passages_of(source: &Source) -> impl Iterator<Item = Cited> {
    let origin = source.byline();
    source.passages.iter().map(move |passage| Cited {
        text: passage.text.clone(),
        around: passage.place.headings.clone(),
        origin: origin.clone(),
    })
}
