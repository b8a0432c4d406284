//! What model calls cost.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::settings::ModelChoice;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename = "Usage")]
pub struct Usage {
    pub calls: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
    /// Money, where the user has entered prices.
    pub cost: Option<f64>,
}

impl Usage {
    /// One call.
    pub fn of(model: &ModelChoice, input_tokens: u32, output_tokens: u32) -> Self {
        let price = |tokens: u32, per_million: Option<f64>| {
            f64::from(tokens) * per_million.unwrap_or(0.0) / 1e6
        };
        let cost =
            price(input_tokens, model.input_price) + price(output_tokens, model.output_price);
        Self {
            calls: 1,
            input_tokens,
            output_tokens,
            cost: model.input_price.or(model.output_price).map(|_| cost),
        }
    }
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            calls: self.calls.saturating_add(other.calls),
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            cost: [self.cost, other.cost]
                .into_iter()
                .flatten()
                .reduce(|one, other| one + other),
        }
    }
}

impl std::fmt::Display for Usage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let calls = if self.calls == 1 { "call" } else { "calls" };
        write!(
            formatter,
            "{} {calls}, {} tokens in and {} out",
            self.calls, self.input_tokens, self.output_tokens
        )?;
        self.cost
            .map_or(Ok(()), |cost| write!(formatter, ", costing {cost:.4}"))
    }
}
