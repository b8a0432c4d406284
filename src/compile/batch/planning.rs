//! Plans a window's sources side by side, and the next window's while this one is written.

use std::cell::OnceCell;
use std::rc::Rc;

use catena_formats::Source;
use catena_notes::error::{Error, Result};
use catena_store::model::Model;
use futures_util::{StreamExt, stream};

use super::window::{Member, is_own_failure};
use super::{Batch, estimate};
use crate::plan::reconcile::reconcile;
use crate::plan::titles::check_titles;
use crate::plan::{self, Plan};

/// A plan that was made before its source's turn, with what it was made from.
pub(super) struct EarlyPlan<'a> {
    source: Rc<Source>,
    fresh: Vec<usize>,
    plan: Result<Plan>,
    model: Model<'a>,
}

impl<'a> Batch<'a> {
    /// Gives each source its plan. One that fails leaves the window.
    pub(super) async fn plan_window(
        &mut self,
        mut window: Vec<Member<'a>>,
        notes: &[String],
    ) -> Result<Vec<Member<'a>>> {
        let mut early = Vec::new();
        for member in &mut window {
            let is_of_this = |early: &EarlyPlan| {
                let source = member.task.source.as_ref();
                source.is_some_and(|source| source.hash == early.source.hash)
                    && member.task.fresh == early.fresh
            };
            let found = self
                .early_plans
                .remove(&member.item.path)
                .filter(is_of_this);
            early.push(found.map(|early| {
                member.model = early.model;
                early.plan
            }));
        }
        let plans = self
            .plan_all(&mut window, early, self.model.concurrency, notes)
            .await;
        let mut errors = plans.iter().filter_map(|plan| plan.as_ref().err());
        if let Some(error) = errors.find(|error| !is_own_failure(error)) {
            return Err(error.clone());
        }
        let mut planned = Vec::new();
        for (member, plan) in window.into_iter().zip(plans) {
            match plan {
                Ok(plan) => {
                    self.provider_failures = 0;
                    planned.push(Member { plan, ..member });
                }
                Err(error) => self.fail(&member, error).await?,
            }
        }
        Ok(planned)
    }

    /// The sources that will make up the window after this one, if they are to be planned early.
    pub(super) async fn following(&self, current: &[Member<'a>]) -> Vec<Member<'a>> {
        let mut next: Vec<Member> = Vec::new();
        if self.review || self.retracts || !estimate::is_wide(&self.model) {
            return next;
        }
        let size = estimate::window_size(&self.model, self.queue.len() - current.len());
        for item in self.queue.iter().skip(current.len()).take(size) {
            let Ok(task) = self.task(item).await else {
                continue;
            };
            // A copy of a source in this window will turn out to need no plan.
            if current.iter().any(|member| member.task.overlaps(&task))
                || !self.has_room(current, &next, &task)
            {
                break;
            }
            if !self.early_plans.contains_key(&item.path) {
                next.push(Member::new(item.clone(), task, &self.model));
            }
        }
        next
    }

    /// It leaves one call free, so that the window that is being written need not wait.
    pub(super) async fn plan_early(
        &self,
        mut next: Vec<Member<'a>>,
        notes: &[String],
    ) -> Vec<(String, EarlyPlan<'a>)> {
        let at_a_time = (self.model.concurrency - 1).max(1);
        let plans = self.plan_all(&mut next, Vec::new(), at_a_time, notes).await;
        let early = |(member, plan): (Member<'a>, _)| {
            let early = EarlyPlan {
                source: member.task.source?,
                fresh: member.task.fresh,
                plan,
                model: member.model,
            };
            Some((member.item.path, early))
        };
        next.into_iter().zip(plans).filter_map(early).collect()
    }

    /// `made` has the plans that there are already. After a failure that would meet them all, no other is started.
    async fn plan_all(
        &self,
        window: &mut [Member<'a>],
        made: Vec<Option<Result<Plan>>>,
        at_a_time: usize,
        notes: &[String],
    ) -> Vec<Result<Plan>> {
        let each = (at_a_time / window.len().max(1)).max(1);
        window
            .iter_mut()
            .for_each(|member| member.model.concurrency = each);
        let titles: Vec<&str> = window.iter().map(|member| member.task.title()).collect();
        let fatal = OnceCell::<Error>::new();
        let plan_one = async |at: usize| {
            let plan = match (made.get(at), fatal.get()) {
                (Some(Some(plan)), _) => plan.clone(),
                (_, Some(error)) => Err(error.clone()),
                _ => {
                    let others = [&titles[..at], &titles[at + 1..]].concat();
                    self.plan(&window[at], &others, notes).await
                }
            };
            if let Err(error) = &plan
                && !is_own_failure(error)
            {
                fatal.get_or_init(|| error.clone());
            }
            plan
        };
        stream::iter(0..window.len())
            .map(&plan_one)
            .buffered(at_a_time)
            .collect()
            .await
    }

    pub(super) async fn plan(
        &self,
        member: &Member<'_>,
        others: &[&str],
        notes: &[String],
    ) -> Result<Plan> {
        let Some(source) = &member.task.source else {
            return Ok(Plan::default());
        };
        plan::plan(
            &self.context(&member.model, &member.item.path, notes),
            source,
            &member.task.fresh,
            others,
        )
        .await
    }

    pub(super) async fn reconcile(
        &self,
        members: &mut [Member<'_>],
        notes: &[String],
    ) -> Result<()> {
        let Some(first) = members.first() else {
            return Ok(());
        };
        let (model, path) = (
            first.model.with(&first.model.choice),
            first.item.path.clone(),
        );
        let with_source = members
            .iter_mut()
            .filter_map(|member| Some((&**member.task.source.as_ref()?, &mut member.plan)));
        let mut plans: Vec<(&Source, &mut Plan)> = with_source.collect();
        let context = self.context(&model, &path, notes);
        reconcile(&context, &mut plans).await?;
        check_titles(&context, &mut plans).await
    }
}
