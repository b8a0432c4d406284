//! What a column holds: its range or its commonest values. Values are quoted as the file writes them.

use std::collections::BTreeMap;

use catena_notes::order;
use catena_notes::sentences::has_word;
use catena_notes::wording::{count, truncate};

const MAX_DISTINCT: usize = 200;

#[derive(Default)]
pub struct Column {
    filled: usize,
    /// Each value is read both ways, and the reading that fits more of them wins: decimal point, decimal comma.
    numbers: [Range; 2],
    /// Year first, day first, month first.
    dates: [Range; 3],
    values: BTreeMap<String, usize>,
}

#[derive(Default)]
struct Range {
    count: usize,
    least: (f64, String),
    most: (f64, String),
}

impl Range {
    fn push(&mut self, value: Option<f64>, text: &str) {
        let Some(value) = value else { return };
        if self.count == 0 || value < self.least.0 {
            self.least = (value, text.into());
        }
        if self.count == 0 || value > self.most.0 {
            self.most = (value, text.into());
        }
        self.count += 1;
    }

    fn words(&self) -> String {
        format!("from {} to {}", self.least.1, self.most.1)
    }
}

impl Column {
    pub fn push(&mut self, cell: &str) {
        if is_missing(cell) {
            return;
        }
        self.filled += 1;
        self.numbers[0].push(number(cell, '.'), cell);
        self.numbers[1].push(number(cell, ','), cell);
        for (range, value) in self.dates.iter_mut().zip(date(cell)) {
            range.push(value, cell);
        }
        let key = &cell[..cell.floor_char_boundary(200)];
        if let Some(times) = self.values.get_mut(key) {
            *times += 1;
        } else if self.values.len() <= MAX_DISTINCT {
            self.values.insert(key.into(), 1);
        }
    }

    /// Whether its numbers have a decimal comma, if they can be read in only one way.
    pub fn has_decimal_comma(&self) -> Option<bool> {
        let [point, comma] = self.numbers.each_ref().map(|range| range.count);
        (point.max(comma) == self.filled && point.min(comma) * 2 < self.filled)
            .then_some(comma > point)
    }

    /// `is_settled` where the table's other columns show which decimal mark it uses.
    pub fn describe(&self, rows: usize, prefers_decimal_comma: bool, is_settled: bool) -> String {
        if self.filled == 0 {
            return "is empty".into();
        }
        let [point, comma] = &self.numbers;
        let [year, day, month] = &self.dates;
        let numbers = if prefers_decimal_comma {
            [(comma, "decimal comma"), (point, "decimal point")]
        } else {
            [(point, "decimal point"), (comma, "decimal comma")]
        };
        let is_settled = is_settled && numbers[0].0.count >= numbers[1].0.count;
        let numbers = &numbers[..if is_settled { 1 } else { 2 }];
        let dates = [
            (year, "year first"),
            (day, "day first"),
            (month, "month first"),
        ];
        let held = (self
            .range("date", &dates)
            .or_else(|| self.range("number", numbers)))
        .unwrap_or_else(|| self.commonest());
        let empty = if rows > self.filled {
            format!(", and is empty in {}", count(rows - self.filled, "row"))
        } else {
            String::new()
        };
        format!("holds {held}{empty}")
    }

    /// Where two readings fit equally and disagree, it gives both.
    fn range(&self, noun: &str, readings: &[(&Range, &str)]) -> Option<String> {
        let most = readings
            .iter()
            .map(|(range, _)| range.count)
            .max()
            .filter(|most| most * 10 >= self.filled * 9)?;
        let mut fitting = readings.iter().filter(|(range, _)| range.count == most);
        let (range, way) = fitting.next()?;
        let doubt = fitting.find(|(other, _)| other.words() != range.words());
        let doubt =
            doubt.map(|(other, other_way)| format!(" ({way}) or {} ({other_way})", other.words()));
        let others = if self.filled > most {
            format!(" and {}", count(self.filled - most, "other value"))
        } else {
            String::new()
        };
        Some(format!(
            "{} {}{}{others}",
            count(most, noun),
            range.words(),
            doubt.unwrap_or_default()
        ))
    }

    fn commonest(&self) -> String {
        let mut values: Vec<(&String, &usize)> = self.values.iter().collect();
        order::sort_descending(&mut values, |(_, times)| **times as f64);
        let is_complete = values.len() <= MAX_DISTINCT;
        let shown = values.iter().take(5).map(|(value, times)| {
            format!(
                "\"{}\"{}",
                truncate(value, 40),
                if is_complete {
                    format!(" ({})", count(**times, "row"))
                } else {
                    String::new()
                }
            )
        });
        let shown = shown.collect::<Vec<_>>().join(", ");
        if is_complete {
            format!(
                "{}, most often {shown}",
                count(values.len(), "different value")
            )
        } else {
            format!("over {MAX_DISTINCT} different values, such as {shown}")
        }
    }
}

pub fn is_missing(cell: &str) -> bool {
    cell.is_empty()
        || (cell.len() < 8
            && has_word(
                "na n/a #n/a null nan none unknown missing tbd ? . - –",
                &cell.to_lowercase(),
            ))
}

/// A number as a spreadsheet shows it: `1.234,5`, `$1,234.50`, `(12)`, `7 %`.
pub fn number(cell: &str, decimal: char) -> Option<f64> {
    let is_sign = |c: char| "-−(".contains(c);
    let digits = cell.trim_matches(|c: char| is_sign(c) || "+)%$€£¥₹ ".contains(c));
    if !digits.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’']).collect();
    let is_grouped = match groups.as_slice() {
        [first, middle @ .., last] => {
            // India groups by twos above the thousands.
            (1..=3).contains(&first.len())
                && *first != "0"
                && last.len() == 3
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
        }
        _ => true,
    };
    let plain = if fraction.is_empty() {
        groups.concat()
    } else {
        format!("{}.{fraction}", groups.concat())
    };
    let value: f64 = plain.parse().ok().filter(|_| is_grouped)?;
    let is_negative = cell[..cell.find(digits)?].contains(is_sign) || cell.ends_with('-');
    Some(if is_negative { -value } else { value })
}

/// A sortable value for each way to read a date: year first, day first, month first.
fn date(cell: &str) -> [Option<f64>; 3] {
    let value = |year: u32, month: u32, day: u32| {
        ((1..=12).contains(&month) && (1..=31).contains(&day) && (1000..2200).contains(&year))
            .then(|| f64::from(year * 10_000 + month * 100 + day))
    };
    let head = cell.split([' ', 'T']).next().unwrap_or_default();
    let mut fields = head
        .split(['-', '/', '.'])
        .map(|field| field.parse::<u32>().ok());
    match [fields.next(), fields.next(), fields.next(), fields.next()] {
        [Some(Some(a)), Some(Some(b)), Some(Some(c)), None] => [
            value(a, b, c),
            value(c, b, a),
            value(c, a, b).filter(|_| !head.contains('.')),
        ],
        _ if (8..24).contains(&cell.len())
            && cell.contains(char::is_alphabetic)
            && cell.contains(char::is_numeric) =>
        {
            let whole = catena_notes::dates::find(cell)
                .into_iter()
                .find(|date| date.range.len() == cell.len());
            [
                whole.and_then(|date| value(date.year?, date.month, date.day.unwrap_or(1))),
                None,
                None,
            ]
        }
        _ => [None; 3],
    }
}
