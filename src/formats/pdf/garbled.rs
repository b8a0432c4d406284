//! Fonts whose map to Unicode is missing or wrong. The page looks right, and its text is gibberish.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::glyphs::is_unmapped;
use super::{PdfItem, PdfPage};
use crate::document::Doubt;

/// Too little text cannot be told from abbreviations.
const MIN_WORDS: usize = 25;
const MIN_SYLLABLES: usize = 30;

/// Takes out what such fonts drew, and says of each page whether it had any. A page that is mostly theirs is emptied.
pub fn remove(pages: &mut [PdfPage]) -> Vec<Option<Doubt>> {
    let mut fonts: HashMap<u32, Counts> = HashMap::new();
    for item in pages.iter().flat_map(|page| &page.items) {
        fonts.entry(item.6).or_default().add(&item.0);
    }
    let is_garbled = |item: &PdfItem| {
        // A font may be mapped wrongly in only a part of its range.
        let is_odd = |c: &char| ('가'..='힣').contains(c) && !is_common_syllable(*c);
        fonts[&item.6].is_gibberish() || item.0.chars().filter(is_odd).nth(1).is_some()
    };
    let clean = |page: &mut PdfPage| {
        let (mut all, mut lost) = (0, 0);
        for item in &page.items {
            let length = item.0.chars().count();
            all += length;
            lost += if is_garbled(item) {
                length
            } else {
                item.0.matches(is_unmapped).count()
            };
        }
        if lost * 3 > all {
            page.items.clear();
            return Some(Doubt::Garbled);
        }
        let mut doubt = None;
        for item in page.items.iter_mut().filter(|item| is_garbled(item)) {
            item.0 = char::REPLACEMENT_CHARACTER.into();
            doubt = Some(Doubt::Garbled);
        }
        doubt
    };
    pages.iter_mut().map(clean).collect()
}

/// What tells language from gibberish in one font's text.
#[derive(Default)]
struct Counts {
    /// Words of three characters or more, of which most are letters.
    words: usize,
    /// Those with a letter three times over, or with letters of unrelated scripts.
    odd_words: usize,
    latin_words: usize,
    latin_letters: usize,
    vowels: usize,
    syllables: usize,
    /// Those that Korean never uses.
    odd_syllables: usize,
    /// In runs that are longer than a bullet or a sign.
    characters: usize,
    unmapped: usize,
}

impl Counts {
    fn add(&mut self, text: &str) {
        if text.chars().nth(3).is_some() {
            self.characters += text.chars().count();
            self.unmapped += text.matches(is_unmapped).count();
        }
        // A formula, a ticker or a gene stands alone or nearly so. Only running text is judged by its vowels.
        let is_running = text.split(' ').nth(3).is_some();
        for word in text.split(' ') {
            let letters: Vec<char> = word.chars().filter(|c| c.is_alphabetic()).collect();
            for syllable in letters.iter().filter(|c| ('가'..='힣').contains(*c)) {
                self.syllables += 1;
                self.odd_syllables += usize::from(!is_common_syllable(*syllable));
            }
            if letters.len() < 3 || letters.len() * 2 <= word.chars().count() {
                continue;
            }
            self.words += 1;
            self.odd_words += usize::from(is_odd(&letters));
            if is_running && letters.iter().all(|c| *c < '\u{250}') {
                self.latin_words += 1;
                self.latin_letters += letters.len();
                self.vowels += letters
                    .iter()
                    .filter(|c| !c.is_ascii() || "aeiouyAEIOUY".contains(**c))
                    .count();
            }
        }
    }

    /// Czech, the poorest in vowels, has them in over a third of its letters.
    fn is_gibberish(&self) -> bool {
        (self.latin_words >= MIN_WORDS && self.vowels * 100 < self.latin_letters * 24)
            || (self.words >= MIN_WORDS && self.odd_words * 8 > self.words)
            || (self.characters >= MIN_WORDS && self.unmapped * 3 > self.characters)
            || (self.syllables >= MIN_SYLLABLES && self.odd_syllables * 10 > self.syllables)
    }
}

fn is_odd(letters: &[char]) -> bool {
    // Arabic stretches its words with a letter of its own.
    let is_tripled = letters.windows(3).any(|three| {
        three[0] == three[1] && three[1] == three[2] && !three[0].is_ascii() && three[0] != 'ـ'
    });
    let is_capital_soup = letters
        .windows(2)
        .filter(|pair| pair[0].is_lowercase() && pair[1].is_uppercase())
        .count()
        * 3
        > letters.len();
    // Between Arabic and Chinese, Unicode has a script in each row or two.
    let rare_rows = letters
        .iter()
        .map(|c| u32::from(*c) >> 7)
        .filter(|row| (0x0e..0x3a).contains(row));
    let has_rare_scripts = rare_rows
        .clone()
        .max()
        .zip(rare_rows.min())
        .is_some_and(|(last, first)| last > first + 3);
    is_tripled || is_capital_soup || has_rare_scripts
}

/// The national standard holds those in use, in their order, in 25 rows of 94. Encoding one would add to the wasm's size.
fn is_common_syllable(syllable: char) -> bool {
    static COMMON: LazyLock<Vec<char>> = LazyLock::new(|| {
        let codes = (0xb0..=0xc8).flat_map(|row| (0xa1..=0xfe).flat_map(move |cell| [row, cell]));
        let codes: Vec<u8> = codes.collect();
        encoding_rs::EUC_KR.decode(&codes).0.chars().collect()
    });
    COMMON.binary_search(&syllable).is_ok()
}
