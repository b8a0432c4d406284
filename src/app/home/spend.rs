//! What the log says that models were paid for. Questions and deep lint write no entry, so they are not in it.

use catena_notes::error::Result;
use catena_notes::markdown::escape::plain;
use catena_store::host::{Host, NoRequest};
use catena_store::model::usage::Usage;
use catena_store::session::Session;
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Spend {
    pub total: Usage,
    /// In the current calendar month.
    pub month: Usage,
    /// In the order of the log.
    pub models: Vec<ModelSpend>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ModelSpend {
    pub model: String,
    pub usage: Usage,
}

pub async fn spend(session: &Session, host: &dyn Host, _: NoRequest) -> Result<Spend> {
    session.refresh(host).await?;
    let vault = session.vault.borrow();
    let log = vault
        .text(&session.schema()?.layout.log)
        .unwrap_or_default();
    Ok(Spend::in_log(&log, &host.now().date))
}

impl Spend {
    /// Sums lines such as `- Model: ollama:x, 2 calls, 900 tokens in and 80 out, costing 0.01`.
    pub fn in_log(log: &str, today: &str) -> Self {
        let month = today.rsplit_once('-').map_or(today, |(month, _)| month);
        let (mut spend, mut is_this_month) = (Self::default(), false);
        for line in log.lines() {
            if let Some(heading) = line.strip_prefix("## ") {
                is_this_month = heading.trim_start_matches('[').starts_with(month);
            }
            let Some((model, usage)) = read_line(line).filter(|(_, usage)| usage.calls > 0) else {
                continue;
            };
            spend.total = spend.total + usage;
            if is_this_month {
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
