//! What models were paid for. The ledger has every call that was made with this state folder; the log has the
//! compiles of all devices and of earlier releases. For each day and model, the fuller of the two counts.

use std::collections::BTreeMap;

use catena_notes::error::Result;
use catena_notes::markdown::escape::plain;
use catena_store::host::{Host, NoRequest};
use catena_store::model::ledger;
use catena_store::model::usage::Usage;
use catena_store::session::Session;
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Spend {
    pub total: Usage,
    /// In the current calendar month.
    pub month: Usage,
    /// In the order of their first day.
    pub models: Vec<ModelSpend>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ModelSpend {
    pub model: String,
    pub usage: Usage,
}

/// Usage by date and model.
type Days = BTreeMap<(String, String), Usage>;

pub async fn spend(session: &Session, host: &dyn Host, _: NoRequest) -> Result<Spend> {
    session.refresh(host).await?;
    let mut days = Days::new();
    for entry in ledger::entries(host).await {
        add(&mut days, entry.date, entry.model, entry.usage);
    }
    let vault = session.vault.borrow();
    let log = vault
        .text(&session.schema()?.layout.log)
        .unwrap_or_default();
    for (key, logged) in days_in(&log) {
        let recorded = days.entry(key).or_default();
        if logged.exceeds(recorded) {
            *recorded = logged;
        }
    }
    Ok(Spend::of(days, &host.now().date))
}

impl Spend {
    /// What the log alone says.
    pub fn in_log(log: &str, today: &str) -> Self {
        Self::of(days_in(log), today)
    }

    fn of(days: Days, today: &str) -> Self {
        let month = today.rsplit_once('-').map_or(today, |(month, _)| month);
        let mut spend = Self::default();
        for ((date, model), usage) in days {
            spend.total = spend.total + usage;
            if date.starts_with(month) {
                spend.month = spend.month + usage;
            }
            match spend.models.iter_mut().find(|known| known.model == model) {
                Some(known) => known.usage = known.usage + usage,
                None => spend.models.push(ModelSpend { model, usage }),
            }
        }
        spend
    }
}

fn add(days: &mut Days, date: String, model: String, usage: Usage) {
    let sum = days.entry((date, model)).or_default();
    *sum = *sum + usage;
}

/// Sums lines such as `- Model: ollama:x, 2 calls, 900 tokens in and 80 out, costing 0.01`.
fn days_in(log: &str) -> Days {
    let (mut days, mut date) = (Days::new(), String::new());
    for line in log.lines() {
        if let Some(heading) = line.strip_prefix("## ") {
            date = heading.trim_start_matches('[').chars().take(10).collect();
        }
        if let Some((model, usage)) = read_line(line).filter(|(_, usage)| usage.calls > 0) {
            add(&mut days, date.clone(), model, usage);
        }
    }
    days
}

fn read_line(line: &str) -> Option<(String, Usage)> {
    let (before, after) = line
        .strip_prefix("- Model: ")?
        .rsplit_once(" tokens in and ")?;
    let mut parts = before.rsplitn(3, ", ");
    let number = |part: &str| part.split(' ').next()?.parse().ok();
    let (input_tokens, calls) = (number(parts.next()?)?, number(parts.next()?)?);
    let cost = after
        .split_once("costing ")
        .and_then(|(_, cost)| cost.trim().parse().ok());
    let cost = cost.filter(|cost: &f64| cost.is_finite() && *cost >= 0.0);
    Some((
        plain(parts.next()?),
        Usage {
            calls,
            input_tokens,
            output_tokens: number(after)?,
            cost,
        },
    ))
}
