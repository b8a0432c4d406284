//! Checks a sentence's numbers and dates against its evidence. It rejects only what provably is not there.

use std::ops::Range;

use catena_notes::dates;
use catena_notes::sentences::has_word;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Found,
    /// Possibly right, but in words, other numerals, or worked out.
    Unsure(String),
    Absent(String),
}

/// The words for 1 to 20, then for 30 to 90, in English, German, Spanish, French and Portuguese.
const NUMBER_WORDS: [&str; 27] = [
    "one first once single eins ein eine uno una un une um uma",
    "two second twice both double doubled zwei dos deux dois duas",
    "three third triple tripled drei tres trois três",
    "four fourth vier cuatro quatre quatro",
    "five fifth fünf cinco cinq",
    "six sixth sechs seis",
    "seven seventh sieben siete sept sete",
    "eight eighth acht ocho huit oito",
    "nine ninth neun nueve neuf nove",
    "ten tenth decade zehn diez dix dez",
    "eleven eleventh elf onze",
    "twelve twelfth dozen zwölf doce douze doze",
    "thirteen thirteenth dreizehn trece treize treze",
    "fourteen fourteenth vierzehn catorce quatorze catorze",
    "fifteen fifteenth fünfzehn quince quinze",
    "sixteen sixteenth sechzehn dieciséis dezesseis",
    "seventeen seventeenth siebzehn diecisiete dezessete",
    "eighteen eighteenth achtzehn dieciocho dezoito",
    "nineteen nineteenth neunzehn diecinueve dezenove",
    "twenty twentieth zwanzig veinte vingt vinte",
    "thirty dreißig treinta trente trinta",
    "forty vierzig cuarenta quarante quarenta",
    "fifty half fünfzig cincuenta cinquante cinquenta",
    "sixty sechzig sesenta soixante sessenta",
    "seventy siebzig setenta",
    "eighty achtzig ochenta oitenta",
    "ninety neunzig noventa",
];
const SCALES: &str = "hundred thousand million millions billion billions trillion bn mn k lakh crore hundert tausend \
    millionen milliarden mio mrd cien mil millón millones mille milliard milliards milhão milhões millioner milliarder";
const HEDGES: &str = "about around roughly approximately nearly almost over under than some rund etwa fast über unos \
    casi más environ près cerca quase";
/// A passage with one of these is English, the one language whose number words are all known here.
const ENGLISH_WORDS: &str =
    "the of and is are were has have had it its that this with from by at which";
const CHINESE_NUMERALS: &str = "〇零一二两三四五六七八九十百千万萬亿億";

/// `passages` are the cited words with their neighbours; `frame` is what else is known, such as titles and dates.
pub fn check(sentence: &str, passages: &str, frame: &str) -> Verdict {
    let sentence = &ascii_digits(sentence);
    let passages = &ascii_digits(passages);
    let evidence = &format!("{passages}\n{frame}");
    let known: Vec<f64> = figures(evidence)
        .into_iter()
        .flat_map(|figure| [figure.readings, figure.parts].concat())
        .collect();
    let mut verdict = Verdict::Found;

    let (claimed, known_dates) = (dates::find(sentence), dates::find(evidence));
    let mut settled: Vec<Range<usize>> = Vec::new();
    for date in claimed
        .iter()
        .filter(|date| date.day.or(date.year).is_some())
    {
        let has =
            |number: Option<u32>| number.is_none_or(|number| known.contains(&f64::from(number)));
        let mut readings = claimed.iter().filter(|other| other.range == date.range);
        let words = sentence[date.range.clone()].to_owned();
        if readings.any(|reading| {
            has(reading.year)
                && has(reading.day)
                && known_dates.iter().any(|known| known.agrees_with(reading))
        }) {
            settled.push(date.range.clone());
        } else if dates::find(passages)
            .iter()
            .any(|known| known.day.or(known.year).is_some())
        {
            return Verdict::Absent(words);
        } else {
            // The source's language may have month names that we do not know.
            verdict = Verdict::Unsure(words);
        }
    }

    let spelled = number_words(evidence);
    for figure in figures(sentence).iter().filter(|figure| {
        !settled
            .iter()
            .any(|date| date.contains(&figure.range.start))
    }) {
        let has_parts =
            figure.readings.is_empty() && figure.parts.iter().all(|part| known.contains(part));
        if has_parts
            || figure
                .readings
                .iter()
                .any(|reading| known.contains(reading))
        {
            continue;
        }
        let words = sentence[figure.range.clone()].to_owned();
        if !figure
            .readings
            .iter()
            .any(|value| could_be(*value, figure, sentence, passages, &spelled))
        {
            return Verdict::Absent(words);
        }
        verdict = Verdict::Unsure(words);
    }
    let unmatched = number_words(sentence)
        .into_iter()
        .find(|value| *value > 3.0 && !known.contains(value) && !spelled.contains(value));
    match unmatched {
        Some(value) if verdict == Verdict::Found => Verdict::Unsure(value.to_string()),
        _ => verdict,
    }
}

/// Whether a value that the passages do not give in digits may still come from them.
fn could_be(value: f64, figure: &Figure, sentence: &str, passages: &str, spelled: &[f64]) -> bool {
    let in_digits: Vec<f64> = figures(passages)
        .into_iter()
        .flat_map(|figure| figure.readings)
        .collect();
    let own = [&in_digits, spelled].concat();
    let is_close = |one: f64, other: f64| (one - other).abs() <= other.abs() * 1e-9;
    let has_scale = |text: &str| {
        lower_words(text).any(|word| has_word(SCALES, &word))
            || text.contains(['万', '萬', '亿', '億', '%'])
    };
    let is_english = lower_words(passages).any(|word| has_word(ENGLISH_WORDS, &word));
    let rescaled = (has_scale(sentence) || has_scale(passages) || !is_english)
        && own.iter().any(|known| {
            (2..=12).any(|power| {
                is_close(value, known * 10_f64.powi(power))
                    || is_close(value * 10_f64.powi(power), *known)
            })
        });
    let is_hedged = lower_words(&sentence[..figure.range.start])
        .last()
        .is_some_and(|word| has_word(HEDGES, &word));
    let rounded = is_hedged && own.iter().any(|known| (value - known).abs() <= known * 0.1);
    let decade = sentence[figure.range.end..].starts_with('s')
        && own
            .iter()
            .any(|known| (0.0..10.0).contains(&(known - value)));
    // 2019–20
    let short_year = own.iter().any(|known| {
        (value > 1000.0) != (*known > 1000.0)
            && value % 100.0 == known % 100.0
            && value.min(*known) < 100.0
            && value.max(*known) < 2200.0
    }) && [sentence, passages]
        .iter()
        .any(|text| text.contains(['–', '/', '’']));
    let is_share = sentence[figure.range.end..]
        .trim_start()
        .starts_with(['%', 'p']);
    let derives = |(one, other): (&f64, &f64)| {
        let share = |part: f64| is_share && (value - part / other * 100.0).abs() < 0.6;
        one != other
            && (is_close(value, one + other)
                || is_close(value, one - other)
                || share(*one)
                || share((one - other).abs()))
    };
    let derived = own.len() <= 16
        && own
            .iter()
            .flat_map(|one| own.iter().map(move |other| (one, other)))
            .any(derives);
    let is_roman = |word: &str| word.len() > 1 && word.chars().all(|c| "IVXLCDM".contains(c));
    let other_numerals = passages.contains(|c| CHINESE_NUMERALS.contains(c) && c != '一')
        || (value < 3000.0 && passages.split(|c: char| !c.is_alphabetic()).any(is_roman));
    // Words can give a short number, such as 25 or 2.5 million. Digits of its size are what the passage says instead.
    let is_short = format!("{value}").replace('.', "").trim_matches('0').len() <= 2;
    let has_rival = in_digits
        .iter()
        .map(|known| known / value)
        .any(|ratio| ratio > 0.1 && ratio < 10.0);
    let words: Vec<&str> = passages.split_whitespace().collect();
    let has_bare_scale = words.windows(2).any(|pair| {
        !pair[0].ends_with(|c: char| c.is_ascii_digit())
            && lower_words(pair[1]).any(|word| has_word(SCALES, &word))
    });
    let in_words =
        spelled.contains(&value) || (is_short && (!is_english || has_bare_scale) && !has_rival);
    in_words || rescaled || rounded || decade || short_year || derived || other_numerals
}

struct Figure {
    range: Range<usize>,
    /// Its value in each locale in which it is one number.
    readings: Vec<f64>,
    /// Its groups of digits, if it may be several numbers, as a version or a date is.
    parts: Vec<f64>,
}

fn figures(text: &str) -> Vec<Figure> {
    let bytes = text.as_bytes();
    let digits_at = |at: usize| {
        bytes.get(at..).map_or(0, |rest| {
            rest.iter().take_while(|byte| byte.is_ascii_digit()).count()
        })
    };
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(start) = (at..bytes.len()).find(|at| bytes[*at].is_ascii_digit()) {
        let lead = digits_at(start);
        at = start + lead;
        while let Some(mark) = bytes.get(at) {
            match (mark, digits_at(at + 1)) {
                (b'.' | b',', length @ 1..) => at += 1 + length,
                (b' ' | b'\'', 3) if lead <= 3 => at += 4,
                _ => break,
            }
        }
        let written = &text[start..at];
        let reading = |point: char| {
            let (whole, fraction) = written.split_once(point).unwrap_or((written, "0"));
            let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
            // India groups by twos before the last three.
            let is_grouped = groups.len() == 1
                || (groups[1..]
                    .iter()
                    .all(|group| (2..=3).contains(&group.len()))
                    && groups[groups.len() - 1].len() == 3);
            format!("{}.{fraction}", groups.concat())
                .parse::<f64>()
                .ok()
                .filter(|_| is_grouped)
        };
        let readings: Vec<f64> = ['.', ','].into_iter().filter_map(reading).collect();
        let groups = written
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|group| group.parse().ok());
        let parts = if readings.is_empty() || written.contains(' ') {
            groups.collect()
        } else {
            Vec::new()
        };
        found.push(Figure {
            range: start..at,
            readings,
            parts,
        });
    }
    found
}

fn lower_words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// The values of the number words, alone and as "twenty-five" or "two hundred" joins them.
fn number_words(text: &str) -> Vec<f64> {
    let mut values = Vec::new();
    let mut running = 0.0;
    for word in lower_words(text) {
        let position = (1..)
            .zip(NUMBER_WORDS)
            .find(|(_, names)| has_word(names, &word))
            .map(|(position, _)| position);
        match position.map(|position: u32| {
            f64::from(if position <= 20 {
                position
            } else {
                (position - 18) * 10
            })
        }) {
            Some(value) if running >= 20.0 => running += value,
            Some(value) => running = value,
            None if word == "hundred" => running = running.max(1.0) * 100.0,
            None if word == "and" && running >= 100.0 => continue,
            None => {
                values.extend((running > 0.0).then_some(std::mem::take(&mut running)));
            }
        }
    }
    values.extend((running > 0.0).then_some(running));
    values
}

/// Full-width, Arabic, Persian, Devanagari, Bengali and Thai digits as ASCII ones.
fn ascii_digits(text: &str) -> String {
    const ZEROS: [u32; 6] = [0xff10, 0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
    let digit = |c: char| {
        ZEROS
            .iter()
            .find_map(|zero| char::from_digit((c as u32).checked_sub(*zero)?, 10))
    };
    text.chars()
        .map(|c| {
            if c.is_ascii() {
                c
            } else {
                digit(c).unwrap_or(c)
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(sentence: &str, passage: &str) -> Verdict {
        check(sentence, passage, "Report, 2021-05-01")
    }

    #[test]
    fn finds_a_figure_across_locales() {
        let pairs = [
            ("It is 1,234.5 m long.", "Sie ist 1.234,5 m lang."),
            ("It took 12,000 cars.", "Il y a 12 000 voitures."),
            ("It has 25 piers.", "橋脚は２５本。"),
            ("It opened on 15 September 2020.", "Eröffnet am 15.09.2020."),
            (
                "It opened on September 15, 2021.",
                "It opened on 15 September.",
            ),
            ("Version 1.2.3 is out.", "We released 1.2.3."),
        ];
        for (sentence, passage) in pairs {
            assert_eq!(verdict(sentence, passage), Verdict::Found, "{sentence}");
        }
    }

    #[test]
    fn rejects_what_is_provably_absent() {
        let cases = [
            ("It cost 712 million.", "It cost 710 million.", "712"),
            ("It cost 65.7 million.", "It cost 657 million.", "65.7"),
            (
                "It opened on 3 May 2020.",
                "Work ended on 3 April 2020, and tests on 9 May 2020.",
                "3 May 2020",
            ),
            ("It opened in 2019.", "It opened in 2020.", "2019"),
            ("It has 25 piers.", "It has many piers.", "25"),
            ("It has 25 piers.", "Tiene 24 pilares.", "25"),
            ("It opened in 2019.", "Abrió hace poco.", "2019"),
        ];
        for (sentence, passage, figure) in cases {
            assert_eq!(
                verdict(sentence, passage),
                Verdict::Absent(figure.into()),
                "{sentence}"
            );
        }
    }

    #[test]
    fn only_warns_of_words_other_numerals_and_derived_figures() {
        let pairs = [
            ("It has 25 piers.", "It has twenty-five piers."),
            ("It has 25 piers.", "Desde 2020 tiene veinticinco pilares."),
            ("It has 25 piers.", "Sie hat fünfundzwanzig Pfeiler."),
            ("It has 12 piers.", "У моста двенадцать опор."),
            ("It took 1000 cars.", "It took a thousand cars."),
            ("It cost 2.5 million.", "It cost two and a half million."),
            ("It cost 657,000,000.", "Он стоил 657 млн."),
            ("It took 30,000 cars.", "차량 3만 대가 지나갔다."),
            ("It has seven piers.", "It has 6 piers."),
            ("It has 25 piers.", "它有二十五个桥墩。"),
            ("It cost 657 million.", "耗资6.57亿。"),
            (
                "It cost 53 million more.",
                "It cost 710 million, not 657 million.",
            ),
            ("It cost about 700 million.", "It cost 710 million."),
        ];
        for (sentence, passage) in pairs {
            assert!(
                matches!(verdict(sentence, passage), Verdict::Unsure(_)),
                "{sentence}"
            );
        }
    }
}
