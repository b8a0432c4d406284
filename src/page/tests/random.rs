//! Seeded random replies and edits.

use super::*;

const FRAGMENTS: &str = "word|Name|It is.|桥。|5|é|[1]|[2]|[50]|[+3]|[inference]|[[Tana]]|[[Ada Quill|her]]|[[X]]|**|*|_|~~|~|`|``|$|$$|\\|\\|\\[|\
    x^2|<%|%>|%%|==|<b>|![|](|)|(|https://x.test|[^1]|#|^id|:|?|.|!|&amp;|—|“|{{excerpt 90}}|{{excerpt 91}}|{{excerpt 93}}|\n|\n\n|\n- |\n  - |\n1. |\n> |\
    \n\n> [!note] |\n\n> [!dispute] Why?\n> - |\n> - |\n## |\n```\n|\n---\n";

fn random_text(random: &mut fastrand::Rng, most: usize) -> String {
    let fragments: Vec<&str> = FRAGMENTS
        .split('|')
        .chain(["|", "\n\n| a | b |\n|-|-|\n| ", " | "])
        .collect();
    let fragment = |_| {
        format!(
            "{}{}",
            random.choice(&fragments).unwrap(),
            if random.bool() { " " } else { "" }
        )
    };
    (0..most).map(fragment).collect()
}

/// Fails with the shortest few of the cases that went wrong.
fn assert_none(mut failures: Vec<String>) {
    failures.sort_by_key(String::len);
    let shortest = failures[..failures.len().min(12)].join("\n=====\n");
    assert!(
        failures.is_empty(),
        "{} failed:\n{shortest}",
        failures.len()
    );
}

fn fault_of_reply(markdown: &str) -> Option<String> {
    let mut page = Page::default();
    page.replace(0..0, reply(markdown).blocks);
    let text = page.render();
    let (read, parsed) = (parse(&text), catena_notes::markdown::parse(&text));
    let is_ours = |target: &str| ["A", "B", "wiki/Tana", "wiki/Ada Quill"].contains(&target);
    let fault =
        if read.has_personal_touch() || read.own_claims().count() != page.own_claims().count() {
            "is not all the compiler's"
        } else if read.render() != text {
            "changes when it is read"
        } else if text.contains("<%")
            || !parsed.tags.is_empty()
            || parsed
                .links
                .iter()
                .any(|link| link.embed || !is_ours(&link.target))
        {
            "is active"
        } else {
            return None;
        };
    Some(format!("{markdown:?} {fault}: {:?}", page.block_texts()))
}

#[test]
fn any_reply_is_inert_and_reads_back_as_the_compilers() {
    let mut random = fastrand::Rng::with_seed(1);
    let fault = |round: usize| fault_of_reply(&(random_text(&mut random, 2 + round % 24) + "[4]"));
    assert_none((0..3000).filter_map(fault).collect());
}

#[test]
fn whatever_a_person_types_survives_a_rewrite_and_a_retraction() {
    let mut random = fastrand::Rng::with_seed(2);
    let text = written(BRIDGE);
    let places = text.find("The bridge").unwrap()..text.find("\n\n[^c-").unwrap();
    let fault = |round: usize| {
        let at = text.floor_char_boundary(random.usize(places.clone()));
        let typed = format!(
            "{}Zq{}",
            random_text(&mut random, round % 3),
            random_text(&mut random, round % 5 / 3)
        );
        let mut page = parse(&format!("{}{typed}{}", &text[..at], &text[at..]));
        if round.is_multiple_of(2) {
            page.replace(page.all(), reply("All new.[1][2][3][5]").blocks);
        } else {
            page.strip(&|claim| claim.is_cited());
        }
        let before = text[..at].rsplit('\n').next().unwrap_or_default();
        (page.render().matches("Zq").count() != 1)
            .then(|| format!("{typed:?} after {before:?} in round {round}"))
    };
    assert_none((0..600).filter_map(fault).collect());
}
