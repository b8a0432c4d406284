//! What model calls cost.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename = "Usage")]
pub struct Usage {
    pub calls: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
    /// Money, where the prices are known.
    pub cost: Option<f64>,
}

impl Usage {
    /// Whether this is the fuller of two accounts of the same calls.
    pub fn exceeds(&self, other: &Self) -> bool {
        (self.calls, self.output_tokens) > (other.calls, other.output_tokens)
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
