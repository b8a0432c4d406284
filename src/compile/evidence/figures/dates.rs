//! Checks a text's dates against its evidence.

use catena_notes::dates::Date;
use catena_notes::sentences::{has_word, words};

use crate::evidence::candidate::Verdict;
use crate::evidence::text::{Evidence, Text};

/// Words by which a passage dates something from the day on which it was written.
const RELATIVE: &str = "today tonight yesterday tomorrow ago last next later earlier following previous monday tuesday \
    wednesday thursday friday saturday sunday";

/// Checks the month and the day of each date. Its year is checked as a figure.
pub fn check(text: &Text, evidence: &Evidence) -> Verdict {
    Verdict::worst(text.dates().iter().map(|date| {
        let is_in = |known: &Text| {
            let mut readings = text
                .dates()
                .iter()
                .filter(|reading| reading.range == date.range);
            readings.any(|reading| known.dates().iter().any(|known| bears_out(known, reading)))
        };
        let cites_nothing = evidence.cited.raw.is_empty();
        if evidence.at_hand().into_iter().any(is_in)
            || (cites_nothing && is_in(&evidence.shown.all))
        {
            return Verdict::Supported;
        }
        let words = &text.raw[date.range.clone()];
        let rival = evidence
            .cited
            .dates()
            .iter()
            .find(|known| known.day.is_some() == date.day.is_some());
        let is_date = date.day.or(date.year).is_some();
        match rival {
            Some(rival)
                if is_date
                    && !is_in(&evidence.shown.all)
                    && !is_relative(evidence)
                    && !evidence.is_foreign =>
            {
                let theirs = &evidence.cited.raw[rival.range.clone()];
                Verdict::Rejected(format!("gives {words}, where its passages have {theirs}"))
            }
            _ => Verdict::Unsure(format!("gives {words}, which its passages do not spell so")),
        }
    }))
}

fn bears_out(known: &Date, date: &Date) -> bool {
    known.agrees_with(date) && (date.day.is_none() || known.day.is_some())
}

/// Whether the cited passages count from another date, as "last year" does.
pub fn is_relative(evidence: &Evidence) -> bool {
    words(&evidence.cited.raw).any(|(_, word)| has_word(RELATIVE, &word.to_lowercase()))
}
