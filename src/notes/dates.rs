//! Dates as people write them, in the languages that most sources come in.

use std::ops::Range;

use crate::sentences::has_word;

const MONTHS: [&str; 12] = [
    "january jan januar janvier enero janeiro gennaio januari января",
    "february feb februar février febrero fevereiro febbraio februari февраля",
    "march mar märz mars marzo março maart марта",
    "april apr avril abril aprile апреля",
    "may mai mayo maio maggio mei maj мая",
    "june jun juni juin junio junho giugno июня",
    "july jul juli juillet julio julho luglio июля",
    "august aug août agosto augustus augusti августа",
    "september sep sept septembre septiembre setembro settembre сентября",
    "october oct oktober octobre octubre outubro ottobre октября",
    "november nov novembre noviembre novembro ноября",
    "december dec dezember décembre diciembre dezembro dicembre desember декабря",
];

/// A month, with its day or year where the text gives them.
#[derive(Clone, Debug, PartialEq)]
pub struct Date {
    pub year: Option<u32>,
    pub month: u32,
    pub day: Option<u32>,
    /// Where it stands. `03/04/2020` gives two dates with the same range.
    pub range: Range<usize>,
}

impl Date {
    /// Whether both could be the same date.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let agree = |a: Option<u32>, b: Option<u32>| a.is_none() || b.is_none() || a == b;
        self.month == other.month && agree(self.year, other.year) && agree(self.day, other.day)
    }
}

/// The one date in `text` as `2026-03-09`, or as much of that as is certain.
pub fn iso(text: &str) -> Option<String> {
    match find(text).as_slice() {
        [
            Date {
                year: Some(year),
                month,
                day: Some(day),
                ..
            },
        ] => Some(format!("{year}-{month:02}-{day:02}")),
        [
            Date {
                year: Some(year),
                month,
                ..
            },
        ] => Some(format!("{year}-{month:02}")),
        _ => words(text)
            .iter()
            .find_map(Word::year)
            .map(|year| year.to_string()),
    }
}

/// Whether `text` is a day in the form `2026-03-09`, and nothing else.
pub fn is_iso_day(text: &str) -> bool {
    text.len() == 10 && iso(text).as_deref() == Some(text)
}

/// Of two dates as [`iso`] gives them. "2020" is neither before nor after "2020-05-01".
pub fn is_before(date: &str, other: &str) -> bool {
    date < other && !other.starts_with(date)
}

/// The day in UTC, in the form `2026-03-09`, of a time in milliseconds since 1970.
pub fn day_of(milliseconds: f64) -> String {
    let is_leap = |year: u32| {
        year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))
    };
    let (mut year, mut month, mut days) = (
        1970,
        1,
        (milliseconds / 86_400_000.0).clamp(0.0, 1e6) as u32,
    );
    loop {
        let length = match month {
            2 => 28 + u32::from(is_leap(year)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if days < length {
            return format!("{year}-{month:02}-{:02}", days + 1);
        }
        days -= length;
        (year, month) = (year + month / 12, month % 12 + 1);
    }
}

pub fn find(text: &str) -> Vec<Date> {
    let words = words(text);
    let mut dates = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let readings = read(text, &words[at..]);
        let length = readings.first().map_or(1, |reading| reading.3);
        let range = words[at].range.start..words[at + length - 1].range.end;
        let possible = readings
            .into_iter()
            .filter(|(_, month, ..)| (1..=12).contains(month));
        dates.extend(possible.map(|(year, month, day, _)| Date {
            year,
            month,
            day,
            range: range.clone(),
        }));
        at += length;
    }
    dates.dedup();
    dates
}

/// The dates that can start at the first word: year, month, day, and the number of words.
fn read(text: &str, words: &[Word]) -> Vec<(Option<u32>, u32, Option<u32>, usize)> {
    let gap = |at: usize| {
        words
            .get(at + 1)
            .map_or("\n", |next| &text[words[at].range.end..next.range.start])
    };
    let is_near = |at: usize| {
        let mut between = gap(at)
            .split([' ', ',', '.', '-'])
            .filter(|part| !part.is_empty());
        between.all(|part| has_word("st nd rd th er of de del º", part))
    };
    let year = |at: usize| words.get(at).and_then(Word::year);
    let day = |at: usize| {
        words
            .get(at)
            .and_then(|word| word.number)
            .filter(|day| (1..=31).contains(day))
    };
    let month = |at: usize| words.get(at).and_then(|word| word.month);
    let precedes =
        |at: usize, marks: [char; 2]| text[words[at].range.end..].trim_start().starts_with(marks);

    if let (Some(year), Some(month)) = (year(0), day(1)) {
        let numeric = matches!(gap(0), "-" | "/" | ".") && gap(1) == gap(0);
        let east_asian = precedes(0, ['年', '년']) && precedes(1, ['月', '월']);
        match day(2).filter(|_| numeric || (east_asian && precedes(2, ['日', '일']))) {
            Some(day) => return vec![(Some(year), month, Some(day), 3)],
            // 2019-11 is a month, and 2011-12 a season.
            None if east_asian || (gap(0) == "-" && month != (year + 1) % 100) => {
                return vec![(Some(year), month, None, 2)];
            }
            None => {}
        }
    }
    if let (Some(first), Some(second), Some(year)) = (day(0), day(1), year(2))
        && matches!(gap(0), "-" | "/" | ".")
        && gap(1) == gap(0)
    {
        let day_first = (Some(year), second, Some(first), 3);
        return if gap(0) == "." {
            vec![day_first]
        } else {
            vec![day_first, (Some(year), first, Some(second), 3)]
        };
    }
    let (month, day, length) = match (day(0), month(0), month(1)) {
        (Some(day), _, Some(month)) if is_near(0) => (month, Some(day), 2),
        (_, Some(month), _) if day(1).is_some() && matches!(gap(0), " " | ". ") => {
            (month, day(1), 2)
        }
        (_, Some(month), _) => (month, None, 1),
        _ => return Vec::new(),
    };
    let year = year(length).filter(|_| is_near(length - 1));
    vec![(year, month, day, length + usize::from(year.is_some()))]
}

/// A number or a month's name.
struct Word {
    number: Option<u32>,
    month: Option<u32>,
    range: Range<usize>,
}

impl Word {
    fn year(&self) -> Option<u32> {
        self.number
            .filter(|year| self.range.len() == 4 && (1000..2200).contains(year))
    }
}

fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut at = 0;
    while let Some(start) = text[at..]
        .find(|c: char| c.is_ascii_digit() || c.is_alphabetic())
        .map(|found| at + found)
    {
        let is_number = text.as_bytes()[start].is_ascii_digit();
        let goes_on = |c: char| {
            if is_number {
                c.is_ascii_digit()
            } else {
                c.is_alphabetic()
            }
        };
        at = text[start..]
            .find(|c| !goes_on(c))
            .map_or(text.len(), |end| start + end);
        let word = &text[start..at];
        if is_number {
            words.push(Word {
                number: word.parse().ok(),
                month: None,
                range: start..at,
            });
        } else if !matches!(word, "may" | "march" | "mar") {
            let lower = word.to_lowercase();
            let month = (1..)
                .zip(MONTHS)
                .find(|(_, names)| has_word(names, &lower))
                .map(|(month, _)| month);
            words.extend(month.map(|_| Word {
                number: None,
                month,
                range: start..at,
            }));
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_date_however_it_is_written() {
        let written = [
            "2020-09-15T10:00:00Z",
            "15 September 2020",
            "Sept. 15th, 2020",
            "am 15. September 2020",
            "15 de septiembre de 2020",
            "15.09.2020",
            "9/15/2020",
            "2020年9月15日",
        ];
        for text in written {
            assert_eq!(iso(text).as_deref(), Some("2020-09-15"), "{text}");
        }
    }

    #[test]
    fn gives_only_what_is_certain() {
        assert_eq!(iso("03/04/2020").as_deref(), Some("2020"));
        assert_eq!(iso("March 2020").as_deref(), Some("2020-03"));
        assert_eq!(iso("It may rain."), None);
    }
}
