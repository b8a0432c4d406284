//! A source keeps its structure: in its excerpts, and in what a model is shown.

use super::{source, texts};
use crate::table::Table;
use crate::{Source, Verbatim};

const NOTE: &str = "# Tuning

Set it up. Then train.

3. Install it
   - With `pip`
     - On Linux only
   - With conda
4. Run it

```python title=a.py
for p in params:
    opt[p].step()

done()
```

$$
W = W_0 + BA. \\quad r \\ll d
$$

| Method | Memory |
|-|-|
| LoRA | 16 GB |
| QLoRA | $2^3$ GB |
";

fn shown(source: &Source, indices: &[usize]) -> String {
    source.show(indices, &|index| format!("[{index}]"))
}

#[test]
fn a_model_is_shown_lists_code_math_and_tables_as_they_are() {
    let source = source("a.md", NOTE).unwrap();
    let expected = "## Tuning

[0] Set it up. [1] Then train.

3. [2] Install it
  - [3] With pip
    - [4] On Linux only
  - [5] With conda
4. [6] Run it

[7]
```python
for p in params:
    opt[p].step()

done()
```

[8]
$$
W = W_0 + BA. \\quad r \\ll d
$$

| Method | Memory |
|-|-|
[9] | LoRA | 16 GB |
[10] | QLoRA | $2^3$ GB |";
    assert_eq!(
        shown(&source, &Vec::from_iter(0..source.passages.len())),
        expected
    );
}

#[test]
fn a_passage_shown_alone_keeps_its_parents_and_its_header() {
    let source = source("a.md", NOTE).unwrap();
    assert_eq!(
        shown(&source, &[4, 10]),
        "## Tuning\n\n3. Install it\n  - With pip\n    - [4] On Linux only\n\n\
        | Method | Memory |\n|-|-|\n[10] | QLoRA | $2^3$ GB |"
    );
    assert!(source.surroundings(5).contains("Install it"));
}

#[test]
fn code_math_and_tables_can_be_copied_exactly() {
    let source = source("a.md", NOTE).unwrap();
    let cells = |cells: [&str; 2]| cells.map(String::from).to_vec();
    let expected = [
        (
            7..8,
            Verbatim::code("python", "for p in params:\n    opt[p].step()\n\ndone()"),
        ),
        (
            8..9,
            Verbatim::Math {
                tex: "W = W_0 + BA. \\quad r \\ll d".into(),
            },
        ),
        (
            9..11,
            Verbatim::Table(Table {
                headers: cells(["Method", "Memory"]),
                rows: vec![cells(["LoRA", "16 GB"]), cells(["QLoRA", "$2^3$ GB"])],
            }),
        ),
    ];
    let excerpts: Vec<_> = source
        .excerpts
        .into_iter()
        .map(|one| (one.passages, one.content))
        .collect();
    assert_eq!(excerpts, expected);
}

#[test]
fn long_code_is_one_excerpt_and_each_passage_shows_its_own_lines() {
    let lines: Vec<String> = (0..60)
        .map(|n| format!("  value[{n}] = compute({n})"))
        .collect();
    let source = source("a.md", format!("```\n{}\n```", lines.join("\n"))).unwrap();
    assert!(source.passages.len() > 2);
    assert_eq!(source.excerpts[0].passages, 0..source.passages.len());
    let pieces: Vec<String> = (0..source.passages.len())
        .map(|index| shown(&source, &[index]))
        .collect();
    let code: Vec<&str> = pieces
        .iter()
        .flat_map(|piece| piece.lines())
        .filter(|line| line.contains('='))
        .collect();
    assert_eq!(code, lines);
}

#[test]
fn a_date_in_the_name_stands_in_for_a_missing_one() {
    let date = |name: &str, text: &str| source(name, text).unwrap().meta.published;
    for name in [
        "2026-12-21 sync.md",
        "sync_2026_12_21.txt",
        "20261221-sync.md",
        "Sync, 21 December 2026.md",
    ] {
        assert_eq!(date(name, "Text.").as_deref(), Some("2026-12-21"), "{name}");
    }
    for name in [
        "Plan 2026.md",
        "03-04-2026.md",
        "Invoice 20269999.md",
        "2026-01-01 to 2026-02-01.md",
    ] {
        assert_eq!(date(name, "Text."), None, "{name}");
    }
    assert_eq!(
        date("2026-12-21.md", "---\ndate: 2020-01-02\n---\nText.").as_deref(),
        Some("2020-01-02")
    );
    let dated = source("2026-12-21 sync.md", "---\nauthor: Ann\n---\nText.").unwrap();
    assert_eq!(dated.byline(), "2026-12-21 sync, by Ann, 2026-12-21");
    assert_eq!(
        dated.hash,
        source("sync.md", "---\nauthor: Ann\n---\nText.")
            .unwrap()
            .hash
    );
}

#[test]
fn a_sentence_from_the_middle_of_a_turn_is_shown_with_its_speaker() {
    let talk = "ADA: Hello.\n\nBO LI: Tolls rose. Ferries ended.\n\nRoads came.\n\nADA: Why?\n\nBO LI: Money.";
    let source = source("a.txt", talk).unwrap();
    assert_eq!(
        shown(&source, &[0, 3]),
        "[0] ADA: Hello.\n\n(BO LI:) [3] Roads came."
    );
}

#[test]
fn a_task_keeps_its_state_in_every_passage() {
    let note = "- [ ] Sign it.\n- [x] Read it.\n- [-] Burn it.";
    assert_eq!(texts(note), ["☐ Sign it.", "☑ Read it.", "☒ Burn it."]);
    let long = texts(&format!(
        "- [ ] {}",
        "The mill contains asbestos. ".repeat(40)
    ));
    assert!(long.len() > 1 && long.iter().all(|text| text.starts_with("☐ The mill")));
}

#[test]
fn a_note_keeps_the_marks_that_change_its_meaning() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "We took 2*3*4 and 2**8-2**4, *not* **this**.",
            &["We took 2*3*4 and 2**8-2**4, not this."],
        ),
        (
            "It is 10<span style=\"vertical-align: super\">6</span> acres.",
            &["It is 10^6 acres."],
        ),
        (
            "~~Tolls end. Roads close. Go home.~~",
            &["~~Tolls end.~~", "~~Roads close.~~", "~~Go home.~~"],
        ),
        (
            "Take $n! \\approx x$ here. Pay $5. Then $6.",
            &["Take $n! \\approx x$ here.", "Pay $5.", "Then $6."],
        ),
        (
            "Sum\n$$\nx + y\n$$\nto get z.",
            &["Sum", "$x + y$", "to get z."],
        ),
    ];
    for (note, expected) in cases {
        assert_eq!(texts(note), expected);
    }
}

#[test]
fn a_picture_is_cited_by_its_caption() {
    let note = "The gate ![The old gate|300](img/gate.png) is shut.\n\n![[plan.png|400]] ![[Other note]]\n\n\
        [![Build status](https://example.org/b.svg)](https://example.org)\n\n\
        <div><img src=\"weir.jpg\" alt=\"The weir\"></div>";
    assert_eq!(
        texts(note),
        ["The gate is shut.", "The old gate", "The weir"]
    );
    let picture = Verbatim::Picture {
        target: "img/gate.png".into(),
        caption: "The old gate".into(),
    };
    assert_eq!(
        source("a.md", note).unwrap().excerpt_at(1).unwrap().content,
        picture
    );
}
