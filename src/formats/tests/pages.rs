//! A web page keeps all that a person sees of its article.

use super::{located, source};
use crate::Verbatim;

pub const PROSE: &str = "<p>The Orrin weir was rebuilt in 2019 after a flood, and the county paid for most of the work.</p>\
    <p>Engineers inspect the weir twice a year, and they publish what they find for the residents.</p>";

/// What follows the prose of an article.
pub fn after_prose(html: &str) -> Vec<String> {
    located("a.html", format!("<article>{PROSE}{html}</article>")).split_off(2)
}

fn excerpts(html: &str) -> Vec<Verbatim> {
    let read = source("a.html", format!("<article>{PROSE}{html}</article>")).unwrap();
    read.excerpts
        .into_iter()
        .map(|excerpt| excerpt.content)
        .collect()
}

#[test]
fn what_is_on_the_screen_is_read_however_it_got_there() {
    let pages = [
        format!("<div style='--footer-display: none;'>{PROSE}</div>"),
        format!("<main><div aria-hidden=true>{PROSE}{PROSE}</div><div>ORRIN TRUST</div></main>"),
        format!(
            "<main><!--$?--><template id=B:0></template><!--/$--><p>The end.</p></main><div hidden id=S:0>{PROSE}</div>"
        ),
    ];
    for page in pages {
        assert!(
            located("a.html", &page)[0].starts_with("The Orrin weir"),
            "{page}"
        );
    }
    assert_eq!(
        after_prose("<p style='DISPLAY: none !important'>Obey.<p>Take <button>this</button> road."),
        ["Take this road."]
    );
}

#[test]
fn an_article_is_found_over_its_teasers_and_said_once() {
    let teasers =
        "<div><p>Another story tells of other weirs, locks and mills, at some length.</p></div>";
    let twice = "<img src=a.png alt='The mill and its pond.'><p>The mill and its pond.</p>";
    let page = format!(
        "{}<div class=modal><article><h1>Weir</h1>{}{twice}</article></div>",
        teasers.repeat(40),
        PROSE.repeat(8)
    );
    let read = located("a.html", page);
    assert_eq!(read.len(), 17, "{read:?}");
}

#[test]
fn each_post_of_a_thread_keeps_its_author() {
    let post = |name| {
        format!(
            "<div><div><a class=username href=/u>{name}</a> <a href=/p>today</a></div>{PROSE}</div>"
        )
    };
    let read = located("a.html", ["ada", "bo", "cy"].map(post).concat());
    assert!(
        read.contains(&"bo today".into()) && read.contains(&"cy today".into()),
        "{read:?}"
    );
}

#[test]
fn a_formula_stays_in_its_sentence() {
    let forms = [
        "<span class=MathJax_Preview>Q</span><span class=MathJax>Q=42</span><script type=math/tex>Q = 42</script>",
        "<span data-math='Q = 42'><span class=katex><span class=katex-html aria-hidden=true>Q=42</span></span></span>",
        "<img class=latex src='latex.php?latex=Q' alt='Q = 42' height=12>",
        "<span class=mwe-math-element><span style=display:none><math alttext='Q = 42'></math></span><img alt=Q src=q.svg></span>",
    ];
    for form in forms {
        assert_eq!(
            after_prose(&format!("<p>It opens when {form} holds.")),
            ["It opens when $Q = 42$ holds."],
            "{form}"
        );
    }
}

#[test]
fn a_displayed_formula_can_be_copied_as_tex() {
    let glyph = |name: &str, code: &str| {
        format!("<mjx-{name}><mjx-c class=mjx-c{code}></mjx-c></mjx-{name}>")
    };
    let drawn = format!(
        "<mjx-container display=true><mjx-math><mjx-mfrac><mjx-frac><mjx-num>{}</mjx-num><mjx-dbox><mjx-den><mjx-msup>{}\
        <mjx-script>{}</mjx-script></mjx-msup></mjx-den></mjx-dbox></mjx-frac></mjx-mfrac></mjx-math></mjx-container>",
        glyph("mn", "31"),
        glyph("mi", "1D465"),
        glyph("mn", "32"),
    );
    let marked =
        "<math display=block><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>";
    for html in [marked, &drawn] {
        assert_eq!(after_prose(html), ["1/(x^2)"]);
        assert_eq!(
            excerpts(html),
            [Verbatim::Math {
                tex: "\\frac{1}{x^{2} }".into()
            }]
        );
    }
}

#[test]
fn code_comes_without_its_line_numbers() {
    let line = |mark: &str, number: u8, code: &str| {
        format!("<span><span {mark}>{number}</span><span>{code}\n</span></span>")
    };
    let inline = |mark: &str| {
        format!(
            "<pre><code class=language-py>{}{}</code></pre>",
            line(mark, 1, "if a[0]:"),
            line(mark, 2, "  b = 97")
        )
    };
    let beside = "<div class=language-py><table><tr><td class=gutter><pre>1\n2</pre><td><pre>if a[0]:\n  b = 97</pre></table></div>";
    for html in [
        &inline("style='user-select:none'"),
        &inline("class=lineno"),
        &inline("class=x7"),
        beside,
    ] {
        assert_eq!(
            excerpts(html),
            [Verbatim::code("py", "if a[0]:\n  b = 97")],
            "{html}"
        );
    }
}

#[test]
fn boxes_and_fields_keep_their_values() {
    let html = "<ul><li><input type=checkbox> Asbestos.<li><input type=checkbox checked><p>Alarm.</ul>\
        <p>Risk: <select><option>Low<option selected>Severe</select> in <input value=Tarnwick> <input type=password value=x>\
        <table><tr><th>Gate<th>Sound<tr><td>North<td><input type=checkbox checked></table>";
    assert_eq!(
        after_prose(html),
        [
            "☐ Asbestos.",
            "☑ Alarm.",
            "Risk: Severe in Tarnwick",
            "Gate: North; Sound: ☑"
        ]
    );
}

#[test]
fn lists_notes_and_captions_keep_their_places() {
    let html = "<ol start=4><li>Open it<ul><li>Slowly</ul><li>Wait</ol>\
        <p>It holds.<span class=sidenote>Or so they say.</span> It is old.\
        <figure><img src=gate.jpg alt=photo><figcaption>The gate in 1900</figcaption></figure>\
        <section class=footnotes><p>See the ledger. <a href=#r>↩</a></section>";
    let read = source("a.html", format!("<article>{PROSE}{html}</article>")).unwrap();
    let shown = read.show(&Vec::from_iter(2..read.passages.len()), &|_| "#".into());
    let expected = "4. # Open it\n  - # Slowly\n5. # Wait\n\n# It holds. It is old.\n\n# Or so they say.\n\n\
        (Picture) # The gate in 1900\n\n# See the ledger.";
    assert_eq!(shown, expected);
}

#[test]
fn an_article_in_separate_sections_is_read_whole() {
    let section = |name: &str| {
        format!(
            "<div><div><div><h2>{name}</h2>{}</div></div></div>",
            PROSE.repeat(4)
        )
    };
    let page = format!(
        "<article>{}<div><div><p>So it ends.</div></div></article>",
        section("Past")
    );
    assert_eq!(located("a.html", page).pop().unwrap(), "[Past] So it ends.");
}

#[test]
fn much_text_beside_the_article_is_named() {
    let comments = "<p>I walked there last week with my dog, and we both liked it.".repeat(12);
    let page = format!(
        "<article><h1>Weir</h1>{}</article><div id=comments>{comments}</div>",
        PROSE.repeat(4)
    );
    let notes = source("a.html", page).unwrap().notes;
    assert!(
        notes[0].starts_with("Not read: 4") && notes[0].contains("outside its article"),
        "{notes:?}"
    );
}
