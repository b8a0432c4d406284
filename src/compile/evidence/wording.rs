//! Compares a text's words with its passages': how many they share, and whether one denies what the other says.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use catena_notes::folding::fold;
use catena_notes::search::{content_terms, terms};
use catena_notes::sentences::{has_word, is_negation, words};

use super::candidate::{Candidate, Verdict};
use super::text::{Evidence, Text};

/// The share of a statement's words that its passages and their surroundings must have, and that they alone must have.
const MIN_SHARED: f64 = 0.35;
const MIN_CITED: f64 = 0.25;
/// This many new words in a row are a clause that the passages may not have.
const NEW_CLAUSE_WORDS: usize = 6;
/// A text with no more words than this is a fragment.
const FRAGMENT_WORDS: usize = 2;
/// Shorter words in quotation marks are as often a title or a term.
const MIN_QUOTED_WORDS: usize = 5;

/// English words that say little about what a text is about, and that are no names when they open one.
const COMMON: &str = "a about above according across after again against all along already also although always among an \
    and another any are around as at be because been before being below besides between both but by can could despite \
    did do does during each earlier either even ever every few finally for from further furthermore had has have \
    having he hence her here hers him his how however i if in including instead into is it its just last later like \
    many may me meanwhile might more moreover most much must my neither nevertheless next no none nor not now of often \
    on once one only onto or other others otherwise our out over overall own per prior rather same several shall she \
    should since so some sometimes soon still such than that the their them then there therefore these they this \
    those though through throughout thus to today together too toward towards under unless unlike until up upon use \
    very via was we were what when where whereas whether which while who whom whose why will with within without would \
    yes yet you your";
/// Words that leave the next one in doubt, and others by which a text may keep that doubt.
const DOUBTS: &str = "may might allegedly reportedly possibly perhaps probably supposedly";
const HEDGES: &str = "can could would should likely possible possibility risk expected expects plans planned said says \
    suggests according reported alleged seems appears sometimes optional optionally if";
/// Pairs of opposites, each with its forms.
const OPPOSITES: [[&str; 2]; 14] = [
    [
        "more higher greater larger bigger",
        "less fewer lower smaller",
    ],
    [
        "most highest largest biggest maximum",
        "least fewest lowest smallest minimum",
    ],
    [
        "increase increases increased rise rises rose raises raised",
        "decrease decreases decreased fall falls fell reduces reduced",
    ],
    ["faster fastest", "slower slowest"],
    ["better best", "worse worst"],
    ["longer longest", "shorter shortest"],
    ["older oldest", "younger youngest newer newest"],
    ["before", "after"],
    ["won wins", "lost loses"],
    ["accepted approved", "rejected declined"],
    ["enabled enables", "disabled disables"],
    [
        "safe possible likely legal",
        "unsafe impossible unlikely illegal",
    ],
    ["north northern", "south southern"],
    ["east eastern", "west western"],
];

/// Whether a word, in lower case, is too common to tell what a text is about.
pub fn is_common(word: &str) -> bool {
    static WORDS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| COMMON.split(' ').collect());
    WORDS.contains(word)
}

/// The stems of the words that say what a text is about, in its order.
pub fn weighty_terms(text: &str) -> Vec<String> {
    let mut kept = String::new();
    let mut done = 0;
    for (start, word) in
        words(text).filter(|(_, word)| is_common(&word.to_lowercase()) || *word == "s")
    {
        kept.push_str(&text[done..start]);
        done = start + word.len();
    }
    content_terms(&(kept + &text[done..]))
}

/// The share of `own` that `has` finds, or 1 if there are none.
pub fn share(own: &[String], has: impl Fn(&str) -> bool) -> f64 {
    if own.is_empty() {
        return 1.0;
    }
    own.iter().filter(|term| has(term)).count() as f64 / own.len() as f64
}

/// Checks that a statement or an inference is made of its passages' words. `text` is the candidate's.
pub fn check_overlap(candidate: &Candidate, text: &Text, evidence: &Evidence) -> Verdict {
    let Evidence {
        cited, near, shown, ..
    } = evidence;
    let is_near = |term: &str| cited.has(term) || near.has(term);
    // Figures have a check of their own, and the page's subject is often only "it" in a passage.
    let mut own = weighty_terms(&without_figures(text));
    own.retain(|term| is_near(term) || !shown.given.has(term));
    let lead = weighty_terms(&candidate.lead);
    let leans_on_nothing = own.len() <= FRAGMENT_WORDS && share(&lead, is_near) == 0.0;
    let is_bare = own.is_empty()
        && text.figures().is_empty()
        && !terms(&text.raw).iter().all(|term| cited.has(term));
    let has_new_clause = own
        .windows(NEW_CLAUSE_WORDS)
        .any(|run| !run.iter().any(|term| is_near(term)));
    // A translation shares its names, which says nothing about the rest.
    let least = if evidence.is_foreign { 1.0 } else { MIN_SHARED };
    if share(&own, is_near) < least
        || share(&own, |term| cited.has(term)) < MIN_CITED
        || leans_on_nothing
        || is_bare
    {
        return Verdict::Unsure("shares little wording with its passages".into());
    }
    if has_new_clause {
        return Verdict::Unsure("has a clause whose words are not in its passages".into());
    }
    Verdict::Supported
}

/// A word such as "k8s" stays whole, since its pieces would match nothing.
pub fn without_figures(text: &Text) -> String {
    let mut is_in_word = false;
    let blanked = |(at, c): (usize, char)| {
        let stays = !text.is_in_figure(at) || (is_in_word && c.is_ascii_alphanumeric());
        is_in_word = stays && c.is_ascii_alphanumeric();
        if stays { c } else { ' ' }
    };
    text.raw.char_indices().map(blanked).collect()
}

/// Checks that neither a text nor its passages deny what the other says.
pub fn check_polarity(text: &Text, cited: &Text) -> Verdict {
    let (own, theirs) = (Denials::of(&text.raw), Denials::of(&cited.raw));
    let is_added = own.denied.iter().any(|term| theirs.affirmed.contains(term))
        && own.denied.is_disjoint(&theirs.denied);
    if is_added || (own.has_any && !theirs.has_any) {
        return Verdict::Unsure("denies something that its passages may not".into());
    }
    let is_dropped = |term: &String| own.affirmed.contains(term) && !theirs.affirmed.contains(term);
    if theirs.denied.iter().any(is_dropped) && own.denied.is_disjoint(&theirs.denied) {
        return Verdict::Unsure("states something that its passages may deny".into());
    }
    let lower = |text: &Text| -> Vec<String> {
        words(&text.raw)
            .map(|(_, word)| word.to_lowercase())
            .collect()
    };
    let (own, theirs) = (lower(text), lower(cited));
    let find =
        |words: &[String], forms: &str| words.iter().find(|word| has_word(forms, word)).cloned();
    for [one, other] in OPPOSITES
        .into_iter()
        .flat_map(|[one, other]| [[one, other], [other, one]])
    {
        if let (Some(word), None, None, Some(opposite)) = (
            find(&own, one),
            find(&own, other),
            find(&theirs, one),
            find(&theirs, other),
        ) {
            return Verdict::Unsure(format!("says “{word}” where its passages say “{opposite}”"));
        }
    }
    Verdict::Supported
}

/// Checks that a text does not state as a fact what its passages only hold possible.
pub fn check_certainty(text: &Text, cited: &Text) -> Verdict {
    let is_hedge = |word: &str| has_word(DOUBTS, word) || has_word(HEDGES, word);
    if words(&text.raw).any(|(_, word)| word != "May" && is_hedge(&word.to_lowercase())) {
        return Verdict::Supported;
    }
    let theirs: Vec<&str> = words(&cited.raw).map(|(_, word)| word).collect();
    for (at, doubt) in theirs
        .iter()
        .enumerate()
        .filter(|(_, word)| has_word(DOUBTS, word))
    {
        let next = theirs[at + 1..].iter().find(|word| !is_common(word));
        if next.is_some_and(|word| terms(word).iter().any(|term| text.has(term))) {
            return Verdict::Unsure(format!("is certain where its passages say “{doubt}”"));
        }
    }
    Verdict::Supported
}

/// Checks that code and quotations stand word for word in what was shown.
pub fn check_verbatim(text: &Text, evidence: &Evidence) -> Verdict {
    let code = text.raw.split('`').skip(1).step_by(2);
    let quoted = text.raw.split(['"', '“', '”']).skip(1).step_by(2);
    let plain = |text: &str| fold(text).to_lowercase().replace(['`', '\'', '"', ','], "");
    for span in code.chain(quoted.filter(|span| words(span).count() >= MIN_QUOTED_WORDS)) {
        let wanted = plain(span.trim_end_matches(['.', '(', ')']));
        if !evidence
            .at_hand()
            .into_iter()
            .chain([&evidence.shown.all])
            .any(|known| plain(&known.raw).contains(&wanted))
        {
            return Verdict::Unsure(format!(
                "quotes “{span}”, which its passages do not say word for word"
            ));
        }
    }
    Verdict::Supported
}

/// A text's words, by whether they closely follow a negation in their clause.
#[derive(Default)]
struct Denials {
    has_any: bool,
    denied: BTreeSet<String>,
    affirmed: BTreeSet<String>,
}

impl Denials {
    /// How many weighty words a negation is taken to reach.
    const REACH: usize = 2;

    fn of(text: &str) -> Self {
        let mut found = Self::default();
        for clause in text.split([',', ';', '.', ':', '\n', '，', '。']) {
            let mut reach = 0;
            for (start, word) in words(clause) {
                let lower = word.to_lowercase();
                let is_stress = clause[start + word.len()..].starts_with(" only");
                let is_letter = lower == "t" && !clause[..start].ends_with(['\'', '’']);
                if is_negation(&lower) && !is_stress && !is_letter {
                    (found.has_any, reach) = (true, Self::REACH);
                } else if !is_common(&lower) && reach > 0 {
                    found.denied.extend(terms(word));
                    reach -= 1;
                } else if !is_common(&lower) {
                    found.affirmed.extend(terms(word));
                }
            }
        }
        found
    }
}
