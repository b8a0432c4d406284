//! Checks a text's figures against its evidence. It rejects only what provably is not there.

mod arithmetic;
mod dates;
pub mod figure;
mod units;
mod words;

use catena_notes::search::terms;
use catena_notes::sentences::{has_word, words};

use self::arithmetic::is_equal;
use self::figure::{Figure, Hedge, Reading, Spelling};
use super::candidate::{Candidate, Role, Verdict};
use super::text::{Evidence, Text};

/// Words that can stand for a minus sign.
const DECREASES: &str = "below negative down drop drops dropped fall falls fell loss losses lost decline declined \
    decrease decreased reduction reduces reduced less lower fewer shrank deficit";
const CHINESE_NUMERALS: &str = "〇零二两三四五六七八九十百千万萬亿億";
/// The most things that a text is taken to have counted for itself.
const MAX_COUNTED: f64 = 12.0;

struct Check<'a> {
    candidate: &'a Candidate,
    text: &'a Text,
    evidence: &'a Evidence<'a>,
}

/// `text` is the candidate's.
pub fn check(candidate: &Candidate, text: &Text, evidence: &Evidence) -> Verdict {
    let check = Check {
        candidate,
        text,
        evidence,
    };
    let is_required =
        |figure: &&Figure| figure.spelling != Spelling::Implied && !is_day_or_month(figure, text);
    let stated = text.figures().iter().filter(is_required);
    dates::check(text, evidence).or_worse(Verdict::worst(stated.map(|figure| check.figure(figure))))
}

impl Check<'_> {
    fn figure(&self, figure: &Figure) -> Verdict {
        let Evidence {
            cited, near, shown, ..
        } = self.evidence;
        let is_in = |text: &Text| {
            text.figures()
                .iter()
                .any(|known| is_same(figure, known) && !is_day_or_month(known, text))
        };
        if is_in(cited) {
            return self.found(figure, cited);
        }
        let is_inferred = self.candidate.role == Role::Inference;
        if cited
            .figures()
            .iter()
            .any(|known| arithmetic::restates(figure, known) || shortens(figure, known, self.text))
            || (is_inferred && arithmetic::is_computed(figure, cited.figures()))
        {
            return Verdict::Supported;
        }
        let altered = cited
            .figures()
            .iter()
            .filter(|known| !is_day_or_month(known, cited))
            .find(|known| has_same_number(figure, known) && is_stated(known));
        if let Some(nearby) = [near, &shown.given].into_iter().find(|text| is_in(text)) {
            return match altered.or_else(|| self.rival(figure)) {
                Some(rival) => Verdict::Unsure(self.contrast(figure, rival)),
                None => self.found(figure, nearby),
            };
        }
        if self.candidate.passages.is_empty() && is_in(&shown.all) {
            return Verdict::Supported;
        }
        match altered {
            Some(known) => self.altered(figure, known),
            None => self.absent(figure),
        }
    }

    /// The verdict on a figure whose value `source` has. It may still be that of something else.
    fn found(&self, figure: &Figure, source: &Text) -> Verdict {
        let same: Vec<&Figure> = source
            .figures()
            .iter()
            .filter(|known| is_same(figure, known))
            .collect();
        let words = self.words(figure);
        let opposes = |known: &&Figure| {
            let hedges = (figure.hedge, known.hedge);
            matches!(
                hedges,
                (Some(Hedge::Above), Some(Hedge::Below)) | (Some(Hedge::Below), Some(Hedge::Above))
            )
        };
        if same.iter().all(opposes) {
            return Verdict::Unsure(format!(
                "bounds {words} from the other side than its passages"
            ));
        }
        // A table's cell has its unit in the header.
        let header = self
            .candidate
            .lead
            .rsplit_once('(')
            .and_then(|(_, rest)| units::leading(rest));
        let mut own: Vec<_> = figure.units().collect();
        if let (true, Some((units, _))) = (words == self.text.raw && own.is_empty(), header) {
            own = units;
        } else if figure.readings.iter().any(|reading| reading.unit.is_none()) {
            own.clear();
        }
        let is_named = |unit: &units::Unit| {
            self.evidence
                .at_hand()
                .iter()
                .any(|text| units::is_named_in(&text.raw, *unit))
        };
        let has_unit = |known: &&Figure| match known.units().next() {
            Some(_) => known.units().any(|unit| own.contains(&unit)),
            None => own.iter().any(is_named),
        };
        if !own.is_empty() && !same.iter().any(has_unit) {
            return Verdict::Unsure(format!("gives {words} in a unit that its passages do not"));
        }
        // "Season 4" is "the fourth season".
        let is_numbered = |known: &Figure| {
            terms(
                source.raw[..known.range.start]
                    .rsplit(' ')
                    .nth(1)
                    .unwrap_or(""),
            )
            .pop()
                == figure.noun
        };
        let has_noun = same
            .iter()
            .any(|known| known.noun == figure.noun || is_numbered(known));
        match self.rival(figure) {
            Some(rival) if !has_noun && figure.noun.is_some() && rival.noun == figure.noun => {
                Verdict::Unsure(self.contrast(figure, rival))
            }
            _ => Verdict::Supported,
        }
    }

    /// The verdict on a figure that has the number of `known`, with another sign, scale or unit.
    fn altered(&self, figure: &Figure, known: &Figure) -> Verdict {
        let says_decrease =
            |text: &str| words(text).any(|(_, word)| has_word(DECREASES, &word.to_lowercase()));
        let is_scaled =
            |figure: &Figure| figure.readings.iter().any(|reading| reading.scale != 1.0);
        let could_be_right = if figure.is_negative != known.is_negative {
            let unsigned = if figure.is_negative {
                &self.evidence.cited.raw
            } else {
                &self.text.raw
            };
            says_decrease(unsigned) || says_decrease(&self.candidate.lead)
        } else {
            // A header may hold the scale.
            is_scaled(figure) != is_scaled(known)
        };
        let reason = self.contrast(figure, known);
        let is_chance = self.candidate.role == Role::Inference && self.could_be_right(figure);
        if could_be_right || is_chance || self.evidence.is_foreign || !is_stated(figure) {
            Verdict::Unsure(reason)
        } else {
            Verdict::Rejected(reason)
        }
    }

    fn absent(&self, figure: &Figure) -> Verdict {
        let rival = self.rival(figure);
        // "One of them" and "at first" count nothing.
        let is_one = figure
            .readings
            .iter()
            .all(|reading| reading.value() == 1.0 && reading.unit.is_none());
        if is_one
            && matches!(figure.spelling, Spelling::Words | Spelling::Ordinal)
            && rival.is_none()
        {
            return Verdict::Supported;
        }
        let words = self.words(figure);
        let reason = match rival {
            _ if self.candidate.role == Role::Inference => {
                format!(
                    "gives {words}, which is neither in its premises nor their sum, difference or ratio"
                )
            }
            Some(rival) => self.contrast(figure, rival),
            None => format!("gives {words}, which is not in its passages"),
        };
        let is_provable = match figure.spelling {
            Spelling::Digits => true,
            Spelling::Words => rival.is_some() && !is_one,
            _ => false,
        };
        if is_provable && !self.could_be_right(figure) {
            Verdict::Rejected(reason)
        } else {
            Verdict::Unsure(reason)
        }
    }

    /// Whether a figure that the passages lack may still come from them.
    fn could_be_right(&self, figure: &Figure) -> bool {
        let Evidence {
            cited,
            shown,
            is_foreign,
            ..
        } = self.evidence;
        let known = cited.figures();
        let has_rival = self.rival(figure).is_some();
        let is_shown = shown
            .all
            .figures()
            .iter()
            .any(|known| is_same(figure, known));
        if let Some(year) = figure.year() {
            return is_shown || self.could_be_year(figure, year);
        }
        if (is_shown && !has_rival) || arithmetic::is_computed(figure, known) {
            return true;
        }
        let is_small = figure
            .readings
            .iter()
            .any(|own| own.value() <= MAX_COUNTED && own.step == 1.0);
        if self.candidate.role == Role::Inference {
            let is_count = is_small && figure.units().next().is_none();
            // With three like figures, a sum may have several steps.
            let like = known
                .iter()
                .filter(|known| is_stated(known) && known.units().eq(figure.units()));
            // An answer may estimate, or scale its premises by what the question gives.
            let is_worked = shown.question.as_ref().is_some_and(|question| {
                let is_operand = |given: &Figure| {
                    is_stated(given)
                        && given.year().is_none()
                        && !known.iter().any(|other| is_same(given, other))
                };
                figure.hedge.is_some() || question.figures().iter().any(is_operand)
            });
            if is_count || is_worked || like.count() > 2 || arithmetic::is_product(figure, known) {
                return true;
            }
        }
        let is_rescaled =
            |known: &Figure| *is_foreign && significant_digits(known) == significant_digits(figure);
        if known
            .iter()
            .any(|known| arithmetic::is_roughly(figure, known) || is_rescaled(known))
        {
            return true;
        }
        // The passage may list what the figure counts, or have it in words that are not known here.
        let is_short = significant_digits(figure).len() <= 2;
        (!has_rival && (is_small || (*is_foreign && is_short))) || has_other_numerals(&cited.raw)
    }

    /// Whether a year that was never shown may follow from one that was.
    fn could_be_year(&self, figure: &Figure, year: f64) -> bool {
        let Evidence { cited, near, .. } = self.evidence;
        let known: Vec<f64> = cited
            .figures()
            .iter()
            .chain(near.figures())
            .filter_map(Figure::year)
            .collect();
        let is_decade = self.text.raw[figure.range.end..].starts_with('s');
        // "In June" leaves the year to the reader.
        let is_month_alone = self.text.dates().iter().any(|date| {
            date.range.contains(&figure.range.start)
                && cited
                    .dates()
                    .iter()
                    .any(|known| known.month == date.month && known.year.is_none())
        });
        is_decade
            || (!known.is_empty() && (is_month_alone || dates::is_relative(self.evidence)))
            || (figure.hedge.is_some() && known.iter().any(|known| (known - year).abs() <= 10.0))
            || cited
                .figures()
                .iter()
                .any(|known| shortens(known, figure, cited))
            || arithmetic::is_computed(figure, cited.figures())
            || has_other_numerals(&cited.raw)
    }

    /// A cited figure of the same kind that the text does not use, which is what the passages say instead.
    fn rival(&self, figure: &Figure) -> Option<&Figure> {
        self.evidence.cited.figures().iter().find(|known| {
            let is_like = (figure.noun.is_some() && known.noun == figure.noun)
                || figure
                    .units()
                    .any(|unit| known.units().any(|theirs| theirs == unit))
                || (figure.year().is_some() && known.year().is_some());
            is_like
                && known.spelling != Spelling::Implied
                && !self.text.figures().iter().any(|own| is_same(own, known))
        })
    }

    fn words(&self, figure: &Figure) -> &str {
        &self.text.raw[figure.range.clone()]
    }

    fn contrast(&self, figure: &Figure, cited: &Figure) -> String {
        // The "per day" of "$20 per day" is not part of the figure.
        let has_other_rate = figure
            .per
            .zip(cited.per)
            .is_some_and(|(own, theirs)| own != theirs);
        let with_rate = |figure: &Figure, text: &Text| {
            let rest = &text.raw[figure.range.end..];
            let last = words(rest)
                .nth(usize::from(!rest.starts_with('/')))
                .filter(|_| has_other_rate);
            let end = figure.range.end + last.map_or(0, |(at, word)| at + word.len());
            text.raw[figure.range.start..end].to_owned()
        };
        format!(
            "gives {}, where its passages have {}",
            with_rate(figure, self.text),
            with_rate(cited, &self.evidence.cited)
        )
    }
}

/// Whether `figure`, which stands in `text`, is checked as part of a date.
fn is_day_or_month(figure: &Figure, text: &Text) -> bool {
    figure.year().is_none()
        && text
            .dates()
            .iter()
            .any(|date| date.range.contains(&figure.range.start))
}

fn is_stated(figure: &Figure) -> bool {
    matches!(figure.spelling, Spelling::Digits | Spelling::Words)
}

/// Whether two figures have one value and sign, and no units that differ.
fn is_same(figure: &Figure, known: &Figure) -> bool {
    if figure.readings.is_empty() || known.readings.is_empty() {
        // Version 3.1.1 is also version 3.1.
        return known
            .digits
            .strip_prefix(&figure.digits)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    }
    let agree = |own: &Reading, theirs: &Reading| {
        is_equal(own.value(), theirs.value())
            && own
                .unit
                .zip(theirs.unit)
                .is_none_or(|(own, theirs)| own == theirs)
    };
    figure.is_negative == known.is_negative
        && figure
            .per
            .zip(known.per)
            .is_none_or(|(own, theirs)| own == theirs)
        && figure
            .readings
            .iter()
            .any(|own| known.readings.iter().any(|theirs| agree(own, theirs)))
}

fn has_same_number(figure: &Figure, known: &Figure) -> bool {
    figure.readings.iter().any(|own| {
        known
            .readings
            .iter()
            .any(|theirs| is_equal(own.number, theirs.number))
    })
}

fn significant_digits(figure: &Figure) -> String {
    figure
        .digits
        .replace(['.', ',', ' '], "")
        .trim_matches('0')
        .into()
}

/// Whether `figure`, which stands in `text`, gives the year `known` as a decade or by its last two digits.
fn shortens(figure: &Figure, known: &Figure, text: &Text) -> bool {
    let (Some(year), Some(own)) = (known.year(), figure.readings.first()) else {
        return false;
    };
    let year = if figure.digits.len() == 2 {
        year % 100.0
    } else {
        year
    };
    if text.raw[figure.range.end..].starts_with('s') && own.number % 10.0 == 0.0 {
        return (0.0..10.0).contains(&(year - own.number));
    }
    is_equal(year, own.number)
        && text.raw[..figure.range.start].ends_with(['–', '-', '/', '’', '\''])
}

fn has_other_numerals(text: &str) -> bool {
    let is_roman = |word: &str| word.len() > 1 && word.chars().all(|c| "IVX".contains(c));
    text.contains(|c| CHINESE_NUMERALS.contains(c)) || words(text).any(|(_, word)| is_roman(word))
}
