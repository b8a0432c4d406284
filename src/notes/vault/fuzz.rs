//! Seeded fuzzing of the decoder, the parsers, the index and the query syntax.
//!
//! `CATENA_FUZZ=200000 cargo test --release fuzz` runs more rounds, and `CATENA_SEED` other ones.

use fastrand::Rng;

use super::Vault;
use crate::charset::as_written;
use crate::markdown::parse;
use crate::search::Query;

const PIECES: [&str; 85] = [
    "[[",
    "]]",
    "![[",
    "[",
    "]",
    "](",
    ")",
    "(",
    "!",
    "|",
    "\\",
    "#",
    "# ",
    "#tag",
    "^",
    " ^id",
    "[^",
    "[^1]",
    "[^1]: ",
    "]]: “",
    "”",
    "\"",
    "'",
    "`",
    "```",
    "~~~",
    "$",
    "$$",
    "%%",
    "%",
    "%20",
    "<",
    ">",
    "<!--",
    "-->",
    "<div>",
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    " ",
    " ",
    "\t",
    "    ",
    "- ",
    "1. ",
    "> ",
    "---\n",
    "===",
    "|---|",
    "*",
    "==",
    ": ",
    "a: ",
    "aliases: ",
    "&a ",
    "&lt;",
    "*a",
    "{",
    "}",
    ",",
    ". ",
    "?",
    "tag:",
    "-",
    "n1",
    "n2",
    "../",
    "salmon",
    "Bridges",
    "the",
    "extraordinarily",
    "é",
    "e\u{301}",
    "😀",
    "北京",
    "かな",
    "ข้า",
    "книги",
    "\u{FEFF}",
    "\u{A0}",
    "\0",
    "ﷺ",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name)
        .ok()
        .and_then(|value| value.parse().ok())
        .unwrap_or(default)
}

fn rounds() -> impl Iterator<Item = Rng> {
    (0..setting("CATENA_FUZZ", 2000))
        .map(|round| Rng::with_seed(setting("CATENA_SEED", 0) << 32 | round))
}

fn text(random: &mut Rng, most: usize) -> String {
    // A few pieces at a time meet each other far more often than all at once.
    let palette: Vec<&str> = (0..random.usize(3..30))
        .map(|_| PIECES[random.usize(..PIECES.len())])
        .collect();
    (0..random.usize(..most))
        .map(|_| palette[random.usize(..palette.len())])
        .collect()
}

fn note(random: &mut Rng) -> String {
    let properties = if random.bool() {
        format!("---\na: {}\n---\n", text(random, 10))
    } else {
        String::new()
    };
    properties + &text(random, 60)
}

#[test]
fn any_bytes_decode_or_are_refused() {
    for mut random in rounds() {
        let mut bytes = note(&mut random).into_bytes();
        for _ in 0..random.usize(..4) {
            bytes.insert(random.usize(..=bytes.len()), random.u8(..));
        }
        assert!(
            as_written(&bytes, None).is_err()
                || as_written(&bytes, None).is_ok_and(|text| text.len() <= 3 * bytes.len())
        );
    }
}

#[test]
fn any_text_parses_into_ranges_that_it_has() {
    for mut random in rounds() {
        let text = note(&mut random);
        let parsed =
            std::panic::catch_unwind(|| parse(&text)).unwrap_or_else(|_| panic!("{text:?}"));
        let ranges = (parsed.links.iter().map(|link| &link.range))
            .chain(parsed.headings.iter().map(|heading| &heading.range))
            .chain(parsed.blocks.iter().map(|block| &block.range))
            .chain(parsed.hidden.iter().chain(&parsed.literal));
        ranges
            .for_each(|range| assert!(text.get(range.clone()).is_some(), "{range:?} in {text:?}"));
        assert!(
            parsed
                .tags
                .iter()
                .all(|tag| text[tag.range.clone()] == format!("#{}", tag.name)),
            "{text:?}"
        );
        assert!(
            parsed
                .hidden
                .is_sorted_by(|left, right| left.end < right.start),
            "{text:?}"
        );
        assert!(
            parsed
                .headings
                .is_sorted_by(|left, right| left.range.end <= right.range.start),
            "{text:?}"
        );
    }
}

#[test]
fn an_edited_vault_answers_as_a_new_one_does() {
    for mut random in rounds().step_by(10) {
        let mut edited = Vault::default();
        for _ in 0..12 {
            let path = format!("{}n{}.md", ["", "a/"][random.usize(..2)], random.usize(..3));
            if random.usize(..4) == 0 {
                edited.remove(&path)
            } else {
                edited.put(&path, note(&mut random))
            }
        }
        let mut fresh = Vault::default();
        edited
            .paths()
            .for_each(|path| fresh.put(path, edited.text(path).unwrap().into()));
        assert!(
            edited
                .paths()
                .all(|path| edited.backlinks(path) == fresh.backlinks(path))
        );
        for _ in 0..4 {
            let typed = Query {
                text: text(&mut random, 8),
                as_you_type: random.bool(),
                ..Query::default()
            };
            for hit in edited.search(&typed) {
                let length = hit.snippet.encode_utf16().count() as u32;
                assert!(
                    hit.score.is_finite() && !hit.snippet.contains(char::is_control),
                    "{hit:?}"
                );
                assert!(
                    hit.highlights
                        .iter()
                        .all(|&(start, end)| start < end && end <= length),
                    "{hit:?}"
                );
            }
            let plain = Query {
                plain: true,
                ..typed
            };
            assert_eq!(edited.search(&plain), fresh.search(&plain), "{plain:?}");
        }
    }
}

/// Looks for quadratic time, so it is not for CI: `cargo test --release fuzz -- --ignored`.
#[test]
#[ignore = "timed"]
fn repetition_takes_linear_time() {
    let time = |unit: &str, bytes: usize| {
        let (text, start) = (unit.repeat(bytes / unit.len()), std::time::Instant::now());
        let mut vault = Vault::default();
        vault.put("n1.md", text);
        vault.search(&Query {
            text: format!("n1 salmon {unit}"),
            ..Query::default()
        });
        start.elapsed().as_secs_f64()
    };
    let units = rounds()
        .map(|mut random| text(&mut random, 7))
        .filter(|unit| !unit.is_empty());
    let is_slow = |unit: &String| {
        time(unit, 20_000) > 0.008 && time(unit, 160_000) > 30.0 * time(unit, 20_000)
    };
    assert_eq!(units.filter(is_slow).take(30).collect::<Vec<_>>(), [""; 0]);
}
