//! A query's condition on a property: `year:2023`, `year:>=2020` or `family:"low rank"`.

use std::cmp::Ordering;

use super::syntax::tokens;
use crate::file::{lowercase, property_key};
use crate::markdown::properties::Properties;

/// The longer signs come first, since the shorter ones start them.
const COMPARISONS: [(&str, &[Ordering]); 4] = [
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
];

/// Whether the property with this [`property_key`], or an item of it, meets the condition.
pub fn meets(properties: &Properties, key: u32, condition: &str) -> bool {
    let names = properties.entries.iter().map(|(name, _)| name);
    names
        .filter(|name| property_key(name) == key)
        .flat_map(|name| properties.list(name))
        .any(|value| value_meets(&lowercase(value), condition))
}

fn value_meets(value: &str, condition: &str) -> bool {
    for (sign, orders) in COMPARISONS {
        if let Some(bound) = condition.strip_prefix(sign) {
            return compare(value, bound).is_some_and(|order| orders.contains(&order));
        }
    }
    if let Some(order) = compare(value, condition) {
        return order.is_eq();
    }
    let (words, wanted) = (tokens(value), tokens(condition));
    value == condition
        || (!wanted.is_empty() && words.windows(wanted.len()).any(|run| run == wanted))
}

/// Compares numbers by size, and a date with a year, a month or a day. Anything else has no order.
fn compare(value: &str, bound: &str) -> Option<Ordering> {
    if let (Ok(value), Ok(bound)) = (value.parse::<f64>(), bound.parse::<f64>()) {
        return value.partial_cmp(&bound);
    }
    let is_date = |text: &str| {
        let year = text.split('-').next().unwrap_or_default();
        year.len() == 4 && year.bytes().all(|byte| byte.is_ascii_digit())
    };
    let start = value.get(..bound.len()).unwrap_or(value);
    (is_date(value) && is_date(bound)).then(|| start.cmp(bound))
}
