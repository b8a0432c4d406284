//! Tells whether a figure can be worked out from others: rounded, converted, or as a sum, a difference or a ratio.

use super::figure::{Figure, Hedge, Reading, Spelling};

/// With more figures than this to choose from, some pair gives almost any result.
const MAX_OPERANDS: usize = 24;

pub fn is_equal(one: f64, other: f64) -> bool {
    (one - other).abs() <= other.abs() * 1e-9
}

/// Whether `figure` is `known` in another unit, or rounded as its hedge says.
pub fn restates(figure: &Figure, known: &Figure) -> bool {
    if figure.is_negative != known.is_negative || figure.year().is_some() || known.year().is_some()
    {
        return false;
    }
    figure.readings.iter().any(|own| {
        known.readings.iter().any(|theirs| {
            let is_converted =
                own.unit.is_some() && theirs.unit.is_some() && own.unit != theirs.unit;
            let may_round = figure.hedge.is_some() || is_converted;
            may_round
                && like_value(own, theirs).is_some_and(|exact| rounds_to(exact, own, figure.hedge))
        })
    })
}

/// Whether `figure` is within a tenth of `known`, and hedged or rounder.
pub fn is_roughly(figure: &Figure, known: &Figure) -> bool {
    figure.readings.iter().any(|own| {
        known.readings.iter().any(|theirs| {
            let is_rounder = figure.hedge.is_some()
                || known.hedge.is_some()
                || round_step(own) > round_step(theirs);
            is_rounder
                && in_unit_of(own, theirs)
                    .is_some_and(|exact| (own.value() - exact).abs() <= exact * 0.1)
        })
    })
}

/// Whether `figure` is a sum, a difference, a ratio or a percentage of like figures among `known`.
pub fn is_computed(figure: &Figure, known: &[Figure]) -> bool {
    let operands = operands(known);
    figure.readings.iter().any(|own| {
        let gives = |result: f64| rounds_to(result.abs(), own, figure.hedge);
        let dimension = own.unit.map(|unit| unit.dimension);
        let is_ratio = dimension == Some("times") || figure.spelling == Spelling::Multiple;
        operands.iter().any(|(position, one)| {
            let others = operands.iter().filter(|(other, _)| other != position);
            let like: Vec<f64> = others
                .filter_map(|(_, other)| like_value(one, other))
                .collect();
            let in_own_unit = |number: f64| {
                let result = Reading {
                    number,
                    scale: 1.0,
                    ..*one
                };
                in_unit_of(own, &result)
                    .or((dimension == Some("points")).then_some(number))
                    .is_some_and(gives)
            };
            let (first, total) = (one.value(), one.value() + like.iter().sum::<f64>());
            let of_pair = |second: &f64| match dimension {
                _ if is_ratio => gives(first / second),
                Some("share")
                    if gives(first / second * 100.0)
                        || gives((first - second) / second * 100.0) =>
                {
                    true
                }
                _ => in_own_unit(first + second) || in_own_unit(first - second),
            };
            like.iter().any(of_pair) || (!is_ratio && !like.is_empty() && in_own_unit(total))
        })
    })
}

/// Whether `figure` is a product, a quotient or the mean of any two of `known`, which may well be chance.
pub fn is_product(figure: &Figure, known: &[Figure]) -> bool {
    let operands = operands(known);
    operands.iter().any(|(position, one)| {
        operands
            .iter()
            .filter(|(other, _)| other != position)
            .any(|(_, other)| {
                let (one, other) = (one.value(), other.value());
                let results = [
                    one * other,
                    one / other,
                    one * other / 100.0,
                    (one + other) / 2.0,
                ];
                figure.readings.iter().any(|own| {
                    results
                        .iter()
                        .any(|result| rounds_to(*result, own, figure.hedge))
                })
            })
    })
}

/// Each reading of the known figures, with its sign and its figure's position.
fn operands(known: &[Figure]) -> Vec<(usize, Reading)> {
    let mut operands = Vec::new();
    let stated = known
        .iter()
        .filter(|figure| matches!(figure.spelling, Spelling::Digits | Spelling::Words));
    for (position, figure) in stated.take(MAX_OPERANDS).enumerate() {
        let sign = if figure.is_negative { -1.0 } else { 1.0 };
        operands.extend(figure.readings.iter().map(|own| {
            (
                position,
                Reading {
                    number: own.number * sign,
                    ..*own
                },
            )
        }));
    }
    operands
}

/// `other` in the unit of `own`, if both measure the same thing or neither has a unit.
fn like_value(own: &Reading, other: &Reading) -> Option<f64> {
    if own.unit.is_some() == other.unit.is_some() {
        in_unit_of(own, other)
    } else {
        None
    }
}

/// `other` in the unit of `own`. A figure without a unit is taken to have the other's.
fn in_unit_of(own: &Reading, other: &Reading) -> Option<f64> {
    let (Some(to), Some(from)) = (own.unit, other.unit) else {
        return Some(other.value());
    };
    match (from.dimension, to.dimension) {
        ("celsius", "fahrenheit") => Some(other.value() * 1.8 + 32.0),
        ("fahrenheit", "celsius") => Some((other.value() - 32.0) / 1.8),
        _ if from.dimension == to.dimension => Some(other.value() * from.size / to.size),
        _ => None,
    }
}

/// Whether `exact` may be written as `own`. Only a hedged figure may be rounded to tens or hundreds.
fn rounds_to(exact: f64, own: &Reading, hedge: Option<Hedge>) -> bool {
    let excess = exact - own.value();
    let is_near = excess.abs() <= exact.abs() * if hedge.is_some() { 0.2 } else { 0.05 };
    is_near
        && match hedge {
            None => excess.abs() <= own.step * own.scale * 0.5001,
            Some(Hedge::About) => excess.abs() <= round_step(own) * 0.5001,
            Some(Hedge::Above) => (0.0..round_step(own)).contains(&excess),
            Some(Hedge::Below) => (0.0..round_step(own)).contains(&-excess),
        }
}

/// The value of a figure's last digit that is not a trailing zero.
fn round_step(reading: &Reading) -> f64 {
    let mut step = reading.step;
    while step >= 1.0 && reading.number >= step * 10.0 && reading.number % (step * 10.0) == 0.0 {
        step *= 10.0;
    }
    step * reading.scale
}
