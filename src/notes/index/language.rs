//! Tells a text's language from its commonest words, and stems in it.

use std::borrow::Cow;
use std::sync::LazyLock;

use frostem::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::tokens::{Token, visit_tokens};

/// Each stemmer with its language's function words, folded. The cache stores positions in this list.
const LANGUAGES: [(Algorithm, &str); 19] = [
    (
        Algorithm::English,
        "the of and to in is was that for with are this by from it as be on at an a or which were has have had not \
         what who whom when where how why did does do their they its been than there these those into",
    ),
    (
        Algorithm::Spanish,
        "el la los las de del que y en un una es por con para se su al como mas fue son lo cual quien cuando donde \
         cuales quienes cuanto cuantos cuantas era fueron ha sus",
    ),
    (
        Algorithm::German,
        "der die das und ist von den dem des mit nicht ein eine einer zu im in auf fur sich auch wurde wird sind wie \
         was wer wann welche als an welcher welches welchen welchem wo warum wen wem war waren wurden werden \
         hat hatte haben es einen einem eines bei aus nach zum zur vom oder",
    ),
    (
        Algorithm::French,
        "le la les de des du et est un une dans que qui pour pas sur au aux avec ce il en sont par ne quel quelle",
    ),
    (
        Algorithm::Italian,
        "il di che e la per un una del della non sono con gli le nel dei alla da si in delle anche",
    ),
    (
        Algorithm::Portuguese,
        "o os de que e do da dos das em um uma para com nao no na por ao foi sao mais se como",
    ),
    (
        Algorithm::Dutch,
        "de het een van en is dat op te zijn voor met niet aan ook wordt werd bij naar die in er",
    ),
    (
        Algorithm::Swedish,
        "och att det som en ar av for pa med till den har inte om ett fran jag ocksa",
    ),
    (
        Algorithm::Danish,
        "og at det som en er af for pa med til den har ikke om et fra blev jeg efter hvad",
    ),
    (
        Algorithm::Norwegian,
        "og at det som en er av for pa med til den har ikke om et fra ble jeg etter hva",
    ),
    (
        Algorithm::Finnish,
        "ja on ei etta oli se han mutta ovat myos kun tai joka kuin sen ole tama mukaan",
    ),
    (
        Algorithm::Hungarian,
        "az es hogy nem egy is volt meg van csak mint vagy ez azt mar szerint",
    ),
    (
        Algorithm::Romanian,
        "si de la in cu este pe un din care nu pentru sunt fost mai sau ca",
    ),
    (
        Algorithm::Turkish,
        "ve bir bu icin ile olarak daha cok olan gibi kadar sonra ancak veya degil",
    ),
    (
        Algorithm::Polish,
        "w na sie z nie do jest ze przez oraz dla od jak ktory jako po sa",
    ),
    (
        Algorithm::Czech,
        "v na se je ze pro jako ale jsou byl ktery take nebo jeho podle ve",
    ),
    (
        Algorithm::Indonesian,
        "yang dan di dengan untuk dari ini itu pada adalah tidak dalam akan ke oleh juga",
    ),
    (
        Algorithm::Russian,
        "и в не на что с как это по из для от к он был или его но",
    ),
    (
        Algorithm::Ukrainian,
        "і в не на що з як це та для від до він був або його але є",
    ),
];

/// Chinese has no stemmer to choose, so these count in a note of any language.
const CHINESE_FUNCTION_WORDS: [&str; 8] = ["的", "了", "是", "在", "多少", "如何", "为何", "為何"];
/// So do these, and every pair that holds one: such a pair is rare in notes only because notes seldom ask.
const CHINESE_QUESTION_CHARACTERS: [char; 8] = ['吗', '嗎', '谁', '誰', '哪', '什', '么', '麼'];

/// A text is read in steps until one language leads by enough function words, or until the sample is used up.
const STEP_BYTES: usize = 100;
const DECISIVE_LEAD: u32 = 5;
const SAMPLE_BYTES: usize = 2000;

/// The hash of each function word, with a bit for each language that has it.
static FUNCTION_WORDS: LazyLock<FxHashMap<u64, u32>> = LazyLock::new(|| {
    let mut words = FxHashMap::default();
    for (position, (_, list)) in LANGUAGES.iter().enumerate() {
        for word in list.split(' ').map(|word| Token::new(word).hash) {
            *words.entry(word).or_insert(0) |= 1 << position;
        }
    }
    words
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Language(pub u8);

impl Language {
    pub const COUNT: usize = LANGUAGES.len();

    /// English unless the words say otherwise.
    pub fn of<'a>(stretches: impl Iterator<Item = &'a str>) -> Self {
        // One foreign name, such as "Los Angeles", must not decide.
        let mut votes = [0_u32; Self::COUNT];
        votes[0] = 1;
        let (mut left, mut is_decided) = (SAMPLE_BYTES, false);
        for mut stretch in stretches {
            while !stretch.is_empty() && left > 0 && !is_decided {
                let piece;
                let step = stretch.ceil_char_boundary(STEP_BYTES);
                let rest = &stretch[step..stretch.floor_char_boundary(step + STEP_BYTES)];
                (piece, stretch) = stretch.split_at(step + rest.find(' ').unwrap_or(0));
                visit_tokens(piece, &mut |token, _| {
                    let mut languages = languages_of(token);
                    while languages != 0 {
                        votes[languages.trailing_zeros() as usize] += 1;
                        languages &= languages - 1;
                    }
                });
                left = left.saturating_sub(piece.len());
                let most = votes.iter().max().copied().unwrap_or(0);
                is_decided = votes
                    .iter()
                    .filter(|&&count| count + DECISIVE_LEAD > most)
                    .count()
                    == 1;
            }
        }
        Self(
            (0..Self::COUNT)
                .rev()
                .max_by_key(|&position| votes[position])
                .unwrap_or(0) as u8,
        )
    }

    /// A word in another script is stemmed as that script's language, so notes can mix them.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        let own = LANGUAGES
            .get(usize::from(self.0))
            .map_or(Algorithm::English, |(algorithm, _)| *algorithm);
        let is_cyrillic = matches!(own, Algorithm::Russian | Algorithm::Ukrainian);
        let algorithm = match word.chars().next_back() {
            Some('a'..='z') if is_cyrillic => Algorithm::English,
            Some('a'..='z') => own,
            Some('\u{400}'..='\u{4FF}') if is_cyrillic => own,
            Some('\u{400}'..='\u{4FF}') => Algorithm::Russian,
            Some('\u{370}'..='\u{3FF}') => Algorithm::Greek,
            Some('\u{600}'..='\u{6FF}') => Algorithm::Arabic,
            Some('\u{900}'..='\u{97F}') => Algorithm::Hindi,
            _ => return word.into(),
        };
        Some(Stemmer::new(algorithm).stem(word))
            .filter(|stem| !stem.is_empty())
            .unwrap_or(word.into())
    }

    pub fn has_compounds(self) -> bool {
        use Algorithm::{Danish, Dutch, Finnish, German, Hungarian, Norwegian, Swedish};
        matches!(
            LANGUAGES[usize::from(self.0)].0,
            German | Dutch | Swedish | Danish | Norwegian | Finnish | Hungarian
        )
    }

    pub fn is_function_word(self, word: &str) -> bool {
        languages_of(Token::new(word)) >> self.0 & 1 == 1
            || CHINESE_FUNCTION_WORDS.contains(&word)
            || word.contains(CHINESE_QUESTION_CHARACTERS)
    }
}

/// What [`language_of`] gives for English.
pub const ENGLISH: u8 = 0;

/// A number for a text's language, unless it has no function word to tell by.
pub fn language_of(text: &str) -> Option<u8> {
    let Language(position) = Language::of([text].into_iter());
    let mut is_known = false;
    visit_tokens(
        &text[..text.floor_char_boundary(SAMPLE_BYTES)],
        &mut |token, _| {
            is_known |= languages_of(token) >> position & 1 == 1;
        },
    );
    is_known.then_some(position)
}

fn languages_of(token: Token) -> u32 {
    FUNCTION_WORDS.get(&token.hash).copied().unwrap_or(0)
}
