//! reStructuredText, Org and AsciiDoc read like any other document, and so does a notebook.

use serde_json::json;

use super::{located, source};
use crate::Verbatim;

const RST: &str = "====\nWeir\n====\n\n:Author: Ann Moe\n\n.. Private\n   still.\n\nHistory\n-------\n
The **weir** was `built <https://example.org>`_ in ``1820``.\n\n- Gates\n\n  - Oak\n
.. code-block:: python\n   :linenos:\n\n   if a[0]:\n       b()\n\n====  ====\nYear  Cost\n====  ====\n2020  657\n====  ====\n";
const ORG: &str = "#+TITLE: Weir\n#+AUTHOR: Ann Moe\n# Private\n\n* History :old:\n:PROPERTIES:\n:ID: 7\n:END:
The *weir* was [[https://example.org][built]] in =1820=.\n\n- Gates\n  - Oak\n
#+BEGIN_SRC python\n  if a[0]:\n      b()\n#+END_SRC\n\n| Year | Cost |\n|------+------|\n| 2020 | 657 |\n";
const ASCIIDOC: &str =
    "= Weir\nAnn Moe <ann@example.org>\n:year: 1820\n\n// Private\n\n== History\n
The *weir* was https://example.org[built] in `{year}`.\n\n* Gates\n** Oak\n
[source,python]\n----\nif a[0]:\n    b()\n----\n\n|===\n|Year |Cost\n\n|2020\n|657\n|===\n";

#[test]
fn each_markup_language_gives_headings_lists_code_and_tables() {
    for (name, text) in [("a.rst", RST), ("a.org", ORG), ("a.adoc", ASCIIDOC)] {
        let expected = [
            "The weir was built in 1820.",
            "Gates",
            "Oak",
            "if a[0]: b()",
            "Year: 2020; Cost: 657",
        ];
        assert_eq!(
            located(name, text),
            expected.map(|text| format!("[History] {text}")),
            "{name}"
        );
        let read = source(name, text).unwrap();
        assert_eq!(
            (read.byline().as_str(), read.parents(2)),
            ("Weir, by Ann Moe", vec![1]),
            "{name}"
        );
        assert_eq!(
            read.excerpts[0].content,
            Verbatim::code("python", "if a[0]:\n    b()"),
            "{name}"
        );
    }
}

#[test]
fn each_keeps_the_marks_that_carry_meaning() {
    let cases = [
        (
            "a.rst",
            "It is 10\\ :sup:`6` by :math:`a_1`, or 2*3*4.",
            "It is 10^6 by $a_1$, or 2*3*4.",
        ),
        (
            "a.org",
            "- [ ] Pay +40+ 55 to /usr/bin/x",
            "☐ Pay ~~40~~ 55 to /usr/bin/x",
        ),
        ("a.org", "* TODO Sign it", "[TODO Sign it] TODO Sign it"),
        (
            "a.adoc",
            "* [x] Pay [.line-through]#40# 10^6^ for snake_case_name",
            "☑ Pay ~~40~~ 10^6 for snake_case_name",
        ),
        ("a.txt", "- [ ] Sign it", "☐ Sign it"),
    ];
    for (name, text, expected) in cases {
        assert_eq!(located(name, text), [expected]);
    }
}

#[test]
fn a_notebook_gives_its_text_code_and_results() {
    let log: Vec<String> = (0..100).map(|step| format!("step {step}\n")).collect();
    let notebook = json!({
        "metadata": {"language_info": {"name": "python"}},
        "cells": [
            {"cell_type": "markdown", "source": ["# Tolls\n", "We count."]},
            {"cell_type": "markdown", "source": "## Result"},
            {"cell_type": "code", "source": ["df[0]\n"], "outputs": [
                {"output_type": "execute_result", "data": {"text/plain": "x", "text/html": "<table><tr><th>Town<th>Toll<tr><td>Tana<td>4</table>"}},
                {"output_type": "display_data", "data": {"image/png": "AAAA", "text/plain": "<Figure>"}},
                {"output_type": "error", "ename": "KeyError", "evalue": "7", "traceback": []},
                {"output_type": "stream", "text": log},
            ]},
        ],
    })
    .to_string();
    let expected = [
        "[cell 1] We count.",
        "[cell 3] df[0]",
        "[cell 3, output] Town: Tana; Toll: 4",
        "[cell 3, output] KeyError: 7",
    ];
    assert_eq!(located("a.ipynb", &notebook)[..4], expected);
    let read = source("a.ipynb", notebook).unwrap();
    assert_eq!(
        (
            read.title.as_str(),
            read.passages[1].place.headings.as_str()
        ),
        ("Tolls", "Result")
    );
    assert!(
        read.notes[0].contains("1 picture") && read.notes[1].contains("40 lines"),
        "{:?}",
        read.notes
    );
}
