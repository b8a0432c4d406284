//! Tests of parsing. `vault::recordings` compares them with the app.

use super::properties::{MAX_DEPTH, Properties, split};
use super::{MAX_NOTE_BYTES, ProblemKind, parse};

fn links(text: &str) -> Vec<String> {
    parse(text).links.iter().map(|link| link.text()).collect()
}

fn tags(text: &str) -> Vec<String> {
    parse(text).tags.into_iter().map(|tag| tag.name).collect()
}

#[test]
fn splits_a_wikilink_as_obsidian_does() {
    let text = "😀 ![[ Cafe\u{301}\u{A0}noir#A#B | x|y ]]\n\n| a |\n|---|\n| [[Note\\|cell]] |";
    let [embed, cell] = &parse(text).links[..] else {
        panic!("two links")
    };
    assert_eq!(
        (embed.target.as_str(), embed.subpath.as_deref()),
        ("Café noir", Some("A#B"))
    );
    assert_eq!(
        (embed.display.as_deref(), embed.embed, embed.range.start),
        (Some("x|y"), true, 5)
    );
    assert_eq!(
        (cell.target.as_str(), &text[cell.range.clone()]),
        ("Note", "[[Note\\|cell]]")
    );
    assert_eq!(
        links("[[a [[b]] [[]] [[c\nd]] [[e]](aside) [[[f]]] [[a*b]] [[c*d]]"),
        ["b", "e", "[f", "a*b", "c*d"]
    );
}

#[test]
fn reads_markdown_links_that_stay_in_the_vault() {
    let text = "[a](My%20Note.md#A%20B) [b](<My Note.md>) [c](www.x.com) ![d](./a:b.png) [e](a%26b) [![f](g.png)](h)";
    assert_eq!(
        links(text),
        [
            "My Note.md#A B",
            "My Note.md",
            "www.x.com",
            "./a:b.png",
            "a%26b",
            "h",
            "g.png"
        ]
    );
    assert!(
        links(
            "[a](https://x.com/[[b]]) [b](50%) [c]() [d][label] <https://x.com>\n\n[label]: Note.md"
        )
        .is_empty()
    );
}

#[test]
fn links_count_everywhere_but_in_code_math_and_html() {
    for text in [
        "# [[x]]",
        "> [!note] [[x]]",
        "%% [[x]] %%",
        "%%\n[[x]]\n%%",
        "a[^1]\n\n[^1]: [[x]]",
        "a ^[see [[x]]]",
        "$5 for [[x]] or US$6",
        "<!-- a --> [[x]]",
        "a <b>[[x]]</b>",
        "- a\n\t- b\n\t\t- [[x]]",
    ] {
        assert_eq!(links(text), ["x"], "{text}");
    }
    for text in [
        "`[[x]]`",
        "```\n[[x]]\n```",
        "    [[x]]",
        "> ```\n> [[x]]\n> ```",
        "$[[x]]$",
        "$$\na\n\n[[x]] [a](x)\n$$",
        "a <!-- [[x]] -->",
        "<div>\n[[x]]\n</div>",
        "\\[[x]]",
    ] {
        assert!(links(text).is_empty(), "{text}");
    }
}

#[test]
fn a_property_links_only_as_a_whole() {
    let text = "---\na: \"[[A]]\"\nb: [\"[[B|b]]\", '[[B|b]]']\nc:\n  d: \"[c](C.md)\"\ne: see [[E]]\nf: [[F]]\n---\n";
    let parsed = parse(text);
    let found: Vec<_> = parsed
        .links
        .iter()
        .map(|link| (link.property.as_deref().unwrap(), &text[link.range.clone()]))
        .collect();
    assert_eq!(
        found,
        [
            ("a", "[[A]]"),
            ("b", "[[B|b]]"),
            ("b", "[[B|b]]"),
            ("c", "[c](C.md)")
        ]
    );
    assert_ne!(parsed.links[1].range, parsed.links[2].range);
}

#[test]
fn finds_tags() {
    assert_eq!(
        tags("#a/b-c_d, #1a #日本語 **#bold** #😀\n> #quoted"),
        ["a/b-c_d", "1a", "日本語", "bold", "😀", "quoted"]
    );
    assert!(tags("#123 a#b `#c` \\#d [[e #f]] https://x.com/#g # h &#35;").is_empty());
    assert_eq!(
        Properties::parse("---\nTags: [a, '#b', c d]\n---").tags(),
        ["a", "b"]
    );
}

#[test]
fn locates_headings_and_blocks() {
    let text = "# A: one? #\nSetext\n---\n> # Quoted\n\n%%\n# Hidden\n%%\n\ntext ^Para\n\n- item ^li\n- next\n\n^list\n\nx^2";
    let parsed = parse(text);
    let at = |subpath: &str| parsed.locate(subpath).map(|range| &text[range]);
    assert_eq!(at("a one"), Some("# A: one? #"));
    assert_eq!(at("A one#setext"), Some("Setext\n---"));
    assert_eq!(
        [
            at("Setext#A one"),
            at("Quoted"),
            at("Hidden"),
            at("a-one"),
            at("^2")
        ],
        [None; 5]
    );
    assert_eq!(
        [at("^para"), at("^li"), at("^list")],
        ["text ^Para", "- item ^li", "- item ^li\n- next"].map(Some)
    );
}

#[test]
fn knows_a_citation_by_its_shape() {
    let text = "A.[^1][^2][^3]\n\n[^1]: [[S#H|S]]: “Quote.”\n[^2]: [S](S.md):\n    \"Wrapped.\"\n[^3]: See [[Other]].\n";
    let cited: Vec<bool> = parse(text).links.iter().map(|link| link.citation).collect();
    assert_eq!(cited, [true, true, false]);
}

#[test]
fn reads_properties_as_written() {
    let properties = Properties::parse(
        "---\r\nid: 007\r\nok: yes\r\nnone:\r\nlist:\r\n  - 1.10\r\n  - b\r\n--- \r\nBody",
    );
    assert_eq!(
        ["id", "ok", "none", "list"].map(|key| properties.text(key)),
        [Some("007"), Some("yes"), None, Some("1.10")]
    );
    assert_eq!(
        (properties.list("id"), properties.list("list")),
        (vec!["007"], vec!["1.10", "b"])
    );
    assert_eq!(split("---\n---\nBody"), (Some(""), 8));
    assert_eq!(
        [
            split("---\nnever closed"),
            split("\n---\na: b\n---"),
            split("----\n---")
        ],
        [(None, 0); 3]
    );
}

#[test]
fn bad_properties_name_their_cause_and_spare_the_body() {
    let laughs: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    for (yaml, cause) in [
        ("a: 1\nb: c: d".into(), "on line 3"),
        ("a: 1\na: 2".into(), "\"a\" appears a second time on line 3"),
        ("just text".into(), "not a list of names and values"),
        (
            format!("a: {}{}", "[".repeat(MAX_DEPTH), "]".repeat(MAX_DEPTH)),
            "64 levels",
        ),
        (format!("a0: &a0 x\n{laughs}"), "anchors expand"),
        (format!("a: {}", "x".repeat(1 << 20)), "larger than 1 MB"),
    ] {
        let parsed = parse(&format!("---\n{yaml}\n---\n[[x]]"));
        assert!(
            parsed.problems[0].message.contains(cause),
            "{:?} lacks {cause}",
            parsed.problems
        );
        assert_eq!(
            (parsed.properties.entries.len(), parsed.links.len()),
            (0, 1)
        );
    }
}

#[test]
fn reports_an_unclosed_fence_and_an_oversized_note() {
    let parsed = parse("[[a]]\n````\n[[b]]\n```\n");
    assert_eq!(
        (
            parsed.problems[0].kind,
            parsed.problems[0].offset,
            parsed.links.len()
        ),
        (ProblemKind::UnclosedFence, 6, 1)
    );
    assert!(parse("```js\r\na\r\n```\r\n~~~\n~~~").problems.is_empty());
    assert_eq!(
        parse(&"a".repeat(MAX_NOTE_BYTES + 1)).problems[0].kind,
        ProblemKind::TooLarge
    );
}

#[test]
fn line_ends_change_nothing() {
    let text = "---\ntags: [a]\nup: \"[[U]]\"\n---\n# H\n\ntext #b ^id\n\n```\n[[no]]\n```\n\n    [[no]]\n\n[[yes]]\n";
    for end in ["\n", "\r\n", "\r"] {
        let text = text.replace('\n', end);
        let parsed = parse(&text);
        assert_eq!(
            (links(&text), tags(&text)),
            (vec!["U".into(), "yes".into()], vec!["b".into()]),
            "{end:?}"
        );
        assert_eq!(
            (
                parsed.headings[0].text.as_str(),
                parsed.blocks.len(),
                parsed.problems.len()
            ),
            ("H", 1, 0)
        );
    }
}
