//! 95% confidence intervals, and the sign test.

use serde::Serialize;
use tsify::Tsify;

const Z: f64 = 1.96;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// How many cases it rests on. With none, it says nothing.
    pub count: usize,
}

impl Interval {
    /// Wilson's interval, which stays honest for few cases and for shares near 0 or 1.
    pub fn share(hits: usize, count: usize) -> Self {
        if count == 0 {
            return Self {
                high: 1.0,
                ..Self::default()
            };
        }
        let (n, value) = (count as f64, hits as f64 / count as f64);
        let centre = (value + Z * Z / (2.0 * n)) / (1.0 + Z * Z / n);
        let half =
            Z * (value * (1.0 - value) / n + Z * Z / (4.0 * n * n)).sqrt() / (1.0 + Z * Z / n);
        Self {
            value,
            low: (centre - half).max(0.0),
            high: (centre + half).min(1.0),
            count,
        }
    }

    /// Student's interval of a mean that cannot be negative.
    pub fn mean(values: &[f64]) -> Self {
        let n = values.len().max(1) as f64;
        let value = values.iter().sum::<f64>() / n;
        let freedom = (n - 1.0).max(1.0);
        let variance = values
            .iter()
            .map(|one| (one - value) * (one - value))
            .sum::<f64>()
            / freedom;
        // From three degrees of freedom on, this series is within 1% of the table.
        let series = Z + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3);
        let t = [12.706, 4.303]
            .get(freedom as usize - 1)
            .copied()
            .unwrap_or(series);
        let half = t * (variance / n).sqrt();
        Self {
            value,
            low: (value - half).max(0.0),
            high: value + half,
            count: values.len(),
        }
    }
}

/// The exact two-sided chance that a fair coin splits at least so unevenly.
pub fn sign_test(wins: usize, losses: usize) -> f64 {
    let n = (wins + losses) as f64;
    // In logarithms, since a half to the power of a thousand is too small for a float.
    let (mut chance, mut tail) = (-n * std::f64::consts::LN_2, 0.0);
    for k in 0..=wins.min(losses) {
        tail += chance.exp();
        chance += ((n - k as f64) / (k as f64 + 1.0)).ln();
    }
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_tables() {
        let near =
            |one: f64, other: f64| assert!((one - other).abs() < 0.002, "{one} is not {other}");
        let (half, none) = (Interval::share(10, 20), Interval::share(0, 20));
        near(half.low, 0.299);
        near(half.high, 0.701);
        near(none.high, 0.161);
        near(
            Interval::mean(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0]).high,
            7.666,
        );
        near(sign_test(9, 1), 0.0215);
        near(sign_test(0, 0), 1.0);
    }
}
