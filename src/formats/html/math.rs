//! The many ways in which a page holds a formula: MathML, KaTeX, MathJax, and pictures of TeX.

use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::has_word;

use crate::markup::Node;
use crate::{formula, scripts};

const WRAPPERS: &str = "katex katex-display mwe-math-element";
const DRAWINGS: &str =
    "MathJax MathJax_Display MathJax_SVG MathJax_SVG_Display MathJax_CHTML MJXc-display mjx-chtml";
const TEX_ATTRIBUTES: [&str; 4] = ["data-math", "data-latex", "data-tex", "alttext"];

/// A formula on a page.
pub struct Formula {
    /// As it is quoted.
    pub text: String,
    pub tex: String,
    /// It stands on a line of its own.
    pub is_display: bool,
}

pub fn is_formula(node: Node) -> bool {
    node.local_name() == "math"
        || node.name() == "mjx-container"
        || node.has_class(WRAPPERS)
        || TEX_ATTRIBUTES[..3]
            .iter()
            .any(|name| node.attribute(name).is_some_and(|tex| !tex.is_empty()))
        || is_tex_script(node)
        || is_tex_picture(node)
        || (node.has_class(DRAWINGS) && node.all("math").next().is_some())
}

/// Whether `node` is what MathJax 2 drew from the script that follows it.
pub fn is_drawing_of(node: Node, next: Node) -> bool {
    is_tex_script(next) && node.has_class(DRAWINGS)
}

pub fn read(node: Node) -> Formula {
    let all = || std::iter::once(node).chain(node.descendants());
    let is_display = all().take(8).any(|inner| {
        inner
            .attribute("display")
            .is_some_and(|display| has_word("block true", display))
            || inner
                .attribute("type")
                .is_some_and(|kind| kind.contains("mode=display"))
            || inner.has_class("katex-display math-block math-display MathJax_Display")
    });
    if let Some(tex) = all().find_map(stated_tex) {
        let tex = tex.trim().trim_matches('$').trim();
        return Formula {
            text: format!("${}$", one_line(tex)),
            tex: tex.into(),
            is_display,
        };
    }
    let markup = all().find(|inner| inner.local_name() == "math");
    match markup.or_else(|| all().find(|inner| has_word("mjx-math svg", inner.name()))) {
        Some(markup) => Formula {
            text: formula::linear(markup),
            tex: formula::tex(markup),
            is_display,
        },
        // KaTeX's drawing alone has no order that could be trusted: it puts a denominator first.
        None if all().any(|inner| inner.has_class("vlist")) => Formula {
            text: "[formula]".into(),
            tex: String::new(),
            is_display: false,
        },
        None => Formula {
            text: scripts::resolved(&node.raw_text()),
            tex: String::new(),
            is_display: false,
        },
    }
}

fn stated_tex(node: Node) -> Option<String> {
    let tex = if is_tex_script(node) || node.attribute("encoding") == Some("application/x-tex") {
        node.raw_text()
    } else if is_tex_picture(node) {
        node.attribute("alt")?.into()
    } else {
        TEX_ATTRIBUTES
            .iter()
            .find_map(|name| node.attribute(name))?
            .into()
    };
    (!tex.trim().is_empty()).then_some(tex)
}

fn is_tex_script(node: Node) -> bool {
    node.name() == "script"
        && node
            .attribute("type")
            .is_some_and(|kind| kind.starts_with("math/tex"))
}

fn is_tex_picture(node: Node) -> bool {
    let Some(alt) = node
        .attribute("alt")
        .filter(|alt| node.name() == "img" && !alt.trim().is_empty())
    else {
        return false;
    };
    let address = node.attribute("src").unwrap_or_default();
    let has_command = alt
        .split('\\')
        .skip(1)
        .any(|rest| rest.starts_with(char::is_lowercase))
        && alt.contains('{');
    has_command
        || node.has_class("latex tex math equation ql-img-inline-formula ql-img-displayed-equation")
        || [
            "latex.php",
            "latex.codecogs.",
            "cht=tx",
            "/math/render/",
            "mimetex",
            "equation?tex=",
        ]
        .iter()
        .any(|service| address.contains(service))
}
