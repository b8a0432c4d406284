//! Numbers that are written in words.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The words for 0 to 20, then for 30 to 90, in English, German, Spanish, French, Portuguese and Russian.
const CARDINALS: [&str; 28] = [
    "zero",
    "one eins uno один одна",
    "two zwei dos deux dois duas два две",
    "three drei tres trois três три",
    "four vier cuatro quatre quatro четыре",
    "five fünf cinco cinq пять",
    "six sechs seis шесть",
    "seven sieben siete sete семь",
    "eight acht ocho huit oito восемь",
    "nine neun nueve neuf nove девять",
    "ten zehn diez dix dez десять",
    "eleven onze одиннадцать",
    "twelve zwölf doce douze doze двенадцать",
    "thirteen dreizehn trece treize treze",
    "fourteen vierzehn catorce quatorze catorze",
    "fifteen fünfzehn quinze пятнадцать",
    "sixteen sechzehn dieciséis dezesseis",
    "seventeen siebzehn diecisiete dezessete",
    "eighteen achtzehn dieciocho dezoito",
    "nineteen neunzehn diecinueve dezenove",
    "twenty zwanzig veinte vingt vinte двадцать",
    "thirty dreißig treinta trente trinta тридцать",
    "forty vierzig cuarenta quarante quarenta сорок",
    "fifty fünfzig cincuenta cinquante cinquenta пятьдесят",
    "sixty sechzig sesenta soixante sessenta",
    "seventy siebzig setenta",
    "eighty achtzig ochenta oitenta",
    "ninety neunzig noventa",
];
/// From the first to the twentieth.
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth \
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const SCALES: [(f64, &str); 8] = [
    (12.0, "dozen"),
    (1e2, "hundred hundert cien cem"),
    (1e3, "thousand tausend mil mille тыс тысяч тысячи"),
    (1e5, "lakh"),
    (
        1e6,
        "million mn mln millionen mio millón millones milhão milhões millioner млн миллион миллиона миллионов",
    ),
    (1e7, "crore"),
    (
        1e9,
        "billion bn milliarde milliarden mrd milliard milliards milliarder млрд миллиарда миллиардов",
    ),
    (1e12, "trillion tn трлн"),
];
const MULTIPLES: [(f64, &str); 4] = [
    (0.5, "half halve halves halved"),
    (2.0, "twice double doubles doubled"),
    (3.0, "thrice triple triples tripled"),
    (4.0, "quadruple quadruples quadrupled"),
];
const IMPLIED: [(f64, &str); 3] = [
    (1.0, "single once sole ein eine un une una um uma"),
    (2.0, "both pair couple duo twin"),
    (3.0, "trio"),
];

/// What a word says about a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberWord {
    Cardinal(f64),
    Ordinal(f64),
    Scale(f64),
    /// "Twice" or "half".
    Multiple(f64),
    /// "Both" bears out "two", and needs no proof itself.
    Implied(f64),
}

static WORDS: LazyLock<BTreeMap<&str, NumberWord>> = LazyLock::new(|| {
    let mut words = BTreeMap::new();
    let mut add = |names: &'static str, meaning: NumberWord| {
        words.extend(names.split(' ').map(|name| (name, meaning)))
    };
    for (position, names) in (0_u32..).zip(CARDINALS) {
        let value = if position <= 20 {
            position
        } else {
            (position - 18) * 10
        };
        add(names, NumberWord::Cardinal(f64::from(value)));
    }
    for (value, name) in (1_u32..).zip(ORDINALS.split(' ')) {
        add(name, NumberWord::Ordinal(f64::from(value)));
    }
    for (value, names) in SCALES {
        add(names, NumberWord::Scale(value));
    }
    for (value, names) in MULTIPLES {
        add(names, NumberWord::Multiple(value));
    }
    for (value, names) in IMPLIED {
        add(names, NumberWord::Implied(value));
    }
    words
});

/// The number word that `text` starts with, and what follows it.
pub fn leading(text: &str) -> Option<(NumberWord, &str)> {
    let end = text
        .find(|c: char| !c.is_alphabetic())
        .unwrap_or(text.len());
    Some((
        *WORDS.get(text[..end].to_lowercase().as_str())?,
        &text[end..],
    ))
}

/// The number word that follows a space or a hyphen.
pub fn next(text: &str) -> Option<(NumberWord, &str)> {
    leading(text.strip_prefix([' ', '-'])?)
}

/// The number that the words at the start of `text` make, such as "two hundred and six", and what follows. A last
/// scale word above a hundred is left to follow, as it is after digits.
pub fn number(text: &str) -> Option<(NumberWord, &str)> {
    let (first, mut rest) = leading(text)?;
    let mut value = match first {
        NumberWord::Cardinal(value) | NumberWord::Scale(value) => value,
        NumberWord::Multiple(value) if value < 1.0 => {
            let scaled = rest
                .strip_prefix(" a")
                .filter(|rest| matches!(next(rest), Some((NumberWord::Scale(_), _))));
            return Some(scaled.map_or((first, rest), |rest| (NumberWord::Cardinal(value), rest)));
        }
        _ => return Some((first, rest)),
    };
    let mut thousands = 0.0;
    loop {
        if let Some(after) = rest.strip_prefix(" and a half") {
            return Some((NumberWord::Cardinal(thousands + value + 0.5), after));
        }
        let is_round = value % 100.0 == 0.0 && thousands + value > 0.0;
        let joined = if is_round {
            rest.strip_prefix(" and").unwrap_or(rest)
        } else {
            rest
        };
        let can_add =
            |more: f64| is_round || (value % 100.0 >= 20.0 && value % 10.0 == 0.0 && more < 10.0);
        match next(joined) {
            Some((NumberWord::Cardinal(more), after)) if can_add(more) => {
                (value, rest) = (value + more, after)
            }
            Some((NumberWord::Ordinal(more), after)) if can_add(more) && rest.starts_with('-') => {
                return Some((NumberWord::Ordinal(thousands + value + more), after));
            }
            Some((NumberWord::Scale(scale), after)) if scale <= 100.0 && value < 100.0 => {
                (value, rest) = (value * scale, after);
            }
            Some((NumberWord::Scale(scale), after))
                if matches!(next(after), Some((NumberWord::Cardinal(_), _))) =>
            {
                (thousands, value, rest) = (thousands + value * scale, 0.0, after);
            }
            _ => return Some((NumberWord::Cardinal(thousands + value), rest)),
        }
    }
}
