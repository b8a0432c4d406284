//! What a model's Markdown becomes.

use super::*;
use crate::{Basis, ProblemKind, numbered};

fn shown(markdown: &str) -> String {
    numbered(&reply(markdown).blocks, &mut number_of)
}

#[test]
fn a_rich_page_reads_well_as_plain_markdown() {
    let expected = "\
The bridge crosses the [[wiki/Tana|Tana]].[1] It is **657 m** long at -5 degrees.[2][50] Both sources trust the builder. *(inference)*[1][50]

## Building it

The steps were:

1. Sink the piers.[3]
   - North first.[51]

2. Run the model.[4]

   ```python
   for p in opt[p]:

       step(p)  # [^1]
   ```

   — *B*[90]

$$
W = W_0 + \\frac{\\alpha}{r} BA
$$

— *B*[91]

### Spans

| Span | Length | Builder |
| --- | --- | --- |
| North | 300 m[5] | [[wiki/Ada Quill\\|Ada]][52] |
| South | 357 m[53] |  |

> [!dispute] What did it cost?
> - *A:* It cost 657.[6]
> - *B:* It cost 710.[54]

> [!note] Tolls
> ~~The toll is 40.~~[7] The toll is 50.[55]";
    assert_eq!(shown(BRIDGE), expected);
}

#[test]
fn markers_count_wherever_models_put_them() {
    for markdown in [
        "It opened.[1] It is long.[2][3]",
        "It opened [1]. It is long [2, 3].",
        "It opened. [^1] It[2] is long.【3】",
        "```markdown\n# Title\nIt opened.[1]\nIt is long.[2-3]\n```",
    ] {
        assert_eq!(
            shown(markdown),
            "It opened.[1] It is long.[2][3]",
            "{markdown}"
        );
    }
    assert_eq!(
        shown("Yes. It opened.[4] Why? So it is"),
        "Yes.[4] It opened.[4] Why? So it is"
    );
    assert_eq!(
        shown("**Memory.** It needs `a[1]`, x[0] and \\[2\\].[1]"),
        "**Memory.** It needs `a[1]`, x\\[0\\] and \\[2\\].[1]"
    );
    assert_eq!(
        shown("桥很长。[1]它是红色的[2]。"),
        "桥很长。[1]它是红色的。[2]"
    );
    assert!(shown("| a | b | c |\n|-|-|-|\n| x | 5 | 6 [1] |").ends_with("| x | 5[1] | 6[1] |"));
}

#[test]
fn further_support_and_inference_are_on_record() {
    let page = parse(&written(
        "It opened.[1][+2][+50] So it is old (inference).[1]",
    ));
    let claims = page.claims();
    assert_eq!(
        (
            claims[0].citations.len(),
            claims[0].support.len(),
            claims[1].basis
        ),
        (1, 2, Basis::Inferred)
    );
}

#[test]
fn an_inference_is_marked_in_the_wikis_language() {
    let mut page = Page {
        language: "Español".into(),
        blocks: reply("Es viejo.[1][inference]").blocks,
        ..Page::default()
    };
    assert!(page.render().starts_with("Es viejo. *(inferencia)*[^"));
    page = parse(&page.render());
    assert_eq!(
        (page.claims()[0].basis, persons(&page).len()),
        (Basis::Inferred, 0)
    );
}

#[test]
fn ordinary_math_is_never_escaped() {
    for tex in [
        "x^2",
        "\\mathbb{R}^{d \\times k}",
        "r \\ll \\min(d, k)",
        "\\|W\\|_F",
        "p(y|x)",
        "O(n \\log n)",
        "2n",
        "\\boldsymbol{\\theta}'",
        "a_{ij}^*",
    ] {
        assert_eq!(
            shown(&format!("It is ${tex}$.[1]")),
            format!("It is ${tex}$.[1]")
        );
    }
    assert_eq!(
        shown("Where $a<b$ and \\(c_1\\).[1]"),
        "Where $a< b$ and $c_1$.[1]"
    );
    assert_eq!(shown("From $5 to $6.[1]"), "From \\$5 to \\$6.[1]");
}

#[test]
fn what_has_no_node_cannot_get_through() {
    let hostile = "<script>x()</script>\n\nSee [this](https://x.test) ![a](https://x.test/a.png) ![[Diary]] [[Diary]] <img src=x> \
        `$= run()` `<% x %>` $\\href{a}{b}$ #tag %%c%%.[1][400]\n\n```dataviewjs\nrun()\n```\n\n{{excerpt 94}}\n\n{{excerpt 3}}\n\n> [!dataview]\n> Text.[2]";
    let text = written(hostile);
    let before_trailer = &text[..text.rfind("<!-- catena").unwrap()];
    for active in [
        "<script",
        "x.test",
        "![",
        "[[Diary",
        "<img",
        "`$=",
        "\n$=",
        "<%",
        "%%",
        " #tag",
        "dataview",
        "<!-- catena",
        " $\\href",
    ] {
        assert!(!before_trailer.contains(active), "{active} in {text}");
    }
    assert_eq!(persons(&parse(&text)), [""; 0]);
    let kinds: Vec<ProblemKind> = reply(hostile)
        .problems
        .iter()
        .map(|problem| problem.kind)
        .collect();
    use ProblemKind::*;
    assert_eq!(
        kinds,
        [
            Html,
            ForeignLink,
            Picture,
            Picture,
            UnknownNumber(400),
            TypedCode,
            UnknownExcerpt(3)
        ]
    );
}

#[test]
fn only_what_asserts_nothing_stands_uncited() {
    let mut page = Page::default();
    let blocks = reply(
        "It opened.[1] It fell down.\n\nSee also:\n\n- [[Tana]]\n- Who paid?\n- Nobody paid.",
    )
    .blocks;
    let refused = page.replace(0..0, blocks).refused;
    assert_eq!(
        refused
            .iter()
            .map(|problem| problem.text.as_str())
            .collect::<Vec<_>>(),
        ["It fell down.", "Nobody paid."]
    );
    assert_eq!(
        body(&page),
        "It opened.[1]\n\nSee also:\n\n- [[wiki/Tana|Tana]]\n- Who paid?"
    );
}

#[test]
fn a_model_can_neither_settle_a_dispute_nor_open_one_with_one_side() {
    assert_eq!(
        shown("> [!resolved] Cost?\n> - *Me:* ~~Low.~~[1]\n> - High.[50]"),
        "> [!dispute] Cost?\n> - *A:* Low.[1]\n> - *B:* High.[50]"
    );
    assert_eq!(shown("> [!dispute] Cost?\n> - Low.[1]"), "- Low.[1]");
}

#[test]
fn a_chart_is_drawn_from_its_items_and_reads_back() {
    let text =
        shown("> [!chart] Sizes\n> - **North = 3:** It is 3.[1]\n> - **South = 4:** It is 4.[50]");
    assert!(
        text.contains("> bar [3, 4]\n> ```\n> - **North = 3:** It is 3.[1]"),
        "{text}"
    );
    assert_eq!(shown(&text), text);
    let mut page = parse(&written(&text));
    page.strip(&|claim| claim.cites(&cite(50)));
    assert!(page.render().contains("bar [3]") && !page.render().contains("South"));
}
