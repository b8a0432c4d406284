//! MathML, MathJax's drawings of it and Word's equations: on one line for a quote, or as TeX for a page.

use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::has_word;
use unicode_normalization::UnicodeNormalization;

use crate::markup::Node;
use crate::scripts::{GAP, grouped};

const FUNCTIONS: &str = "sin cos tan cot sinh cosh tanh log ln exp lim min max det sup inf";

/// As `(a+b)/2`, `10^6`, `x_1` or `√2`. The text holds [`GAP`]s.
pub fn linear(node: Node) -> String {
    Notation::Linear.write(node)
}

pub fn tex(node: Node) -> String {
    one_line(&Notation::Tex.write(node).replace(GAP, " "))
}

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Linear,
    Tex,
}

impl Notation {
    fn write(self, node: Node) -> String {
        let name = node.attribute("data-mml-node").unwrap_or(node.local_name());
        let name = name.strip_prefix("mjx-").unwrap_or(name);
        if has_word("t mi mn mo mtext ms", name) {
            return self.token(name, node);
        }
        // Without Word's properties, both languages give a construct's parts in the same order.
        let nodes = parts_of(node);
        let text = |child: &Node| {
            child
                .as_text()
                .map_or_else(|| self.write(*child), String::from)
        };
        let parts: Vec<String> = nodes.iter().map(text).collect();
        let part = |at: usize| parts.get(at).map_or("", String::as_str);
        let properties = node.children().find(|child| child.name().ends_with("pr"));
        let property = |name: &str| properties?.child(name)?.attribute("m:val");
        let named = |name: &str| {
            nodes
                .iter()
                .position(|child| child.name() == name)
                .map_or("", part)
        };
        match name {
            "f" | "mfrac" => {
                let thickness = node
                    .attribute("linethickness")
                    .map(|size| size.trim_end_matches(char::is_alphabetic));
                if property("m:type") == Some("noBar") || thickness == Some("0") {
                    return self.rows(&parts);
                }
                self.fraction(part(0), part(1))
            }
            "mover" if is_accent(part(1)) && self == Self::Tex => self.accent(part(0), part(1)),
            "ssup" | "msup" | "limupp" | "mover" => self.scripted(part(0), "", part(1)),
            "ssub" | "msub" | "limlow" | "munder" | "ssubsup" | "msubsup" | "munderover" => {
                self.scripted(part(0), part(1), part(2))
            }
            "spre" => self.scripted(" ", named("m:sub"), named("m:sup")) + named("m:e"),
            "mmultiscripts" => {
                let split = nodes
                    .iter()
                    .position(|child| child.local_name() == "mprescripts");
                let before = split
                    .map(|at| self.scripted(" ", part(at + 1), part(at + 2)))
                    .unwrap_or_default();
                before
                    + &if split == Some(1) {
                        part(0).into()
                    } else {
                        self.scripted(part(0), part(1), part(2))
                    }
            }
            "nary" => {
                self.scripted(
                    property("m:chr").unwrap_or("∫"),
                    named("m:sub"),
                    named("m:sup"),
                ) + named("m:e")
            }
            "rad" => self.root(named("m:e"), named("m:deg")),
            "mroot" => self.root(part(0), part(1)),
            "msqrt" => self.root(&parts.concat(), ""),
            "acc" => self.accent(part(0), property("m:chr").unwrap_or("\u{302}")),
            "bar" => self.accent(part(0), "‾"),
            "d" | "mfenced" => {
                let sign = |word, attribute, usual| {
                    self.signs(
                        property(word)
                            .or(node.attribute(attribute))
                            .unwrap_or(usual),
                    )
                };
                let between = sign(
                    "m:sepchr",
                    "separators",
                    if name == "d" { "|" } else { "," },
                );
                let inner = parts.join(if between.is_empty() { " " } else { &between });
                [
                    sign("m:begchr", "open", "("),
                    inner,
                    sign("m:endchr", "close", ")"),
                ]
                .concat()
            }
            "m" | "eqarr" | "mtable" => self.rows(&parts),
            "mr" | "mtr" | "mlabeledtr" => parts.join(if self == Self::Tex { " & " } else { ", " }),
            "mspace" | "br" => " ".into(),
            "omath" | "math" | "fname" => format!("{GAP}{}{GAP}", parts.concat()),
            _ => parts.concat(),
        }
    }

    fn token(self, name: &str, node: Node) -> String {
        let text = drawn_characters(node).unwrap_or_else(|| node.raw_text());
        let text = if name == "t" || name == "mtext" {
            &text
        } else {
            text.trim()
        };
        // MathML has invisible signs for "times" and "applied to".
        let text =
            self.signs(&text.replace(|c| ('\u{2061}'..='\u{2064}').contains(&c), &GAP.to_string()));
        match self {
            Self::Tex if has_word(FUNCTIONS, &text) => format!("\\{text} "),
            Self::Tex if name == "mtext" && !text.contains('\\') => format!("\\text{{{text}}}"),
            _ => text,
        }
    }

    /// Characters that stand for themselves.
    fn signs(self, text: &str) -> String {
        let mut signs = String::new();
        for c in text.chars() {
            match c {
                _ if self == Self::Linear => signs.push(c),
                '{' | '}' | '%' | '#' | '&' | '$' | '_' => signs.extend(['\\', c]),
                '\\' => signs.push_str("\\backslash "),
                _ => signs.push(c),
            }
        }
        signs
    }

    fn fraction(self, above: &str, below: &str) -> String {
        match self {
            Self::Linear => format!("{GAP}{}/{}{GAP}", grouped(above), grouped(below)),
            Self::Tex => format!("\\frac{{{above}}}{{{below}}}"),
        }
    }

    fn rows(self, rows: &[String]) -> String {
        match self {
            Self::Linear => rows.join("; "),
            Self::Tex if rows.len() == 1 && !rows[0].contains(" & ") => rows.concat(),
            Self::Tex => format!("\\begin{{matrix}} {} \\end{{matrix}}", rows.join(" \\\\ ")),
        }
    }

    fn scripted(self, base: &str, below: &str, above: &str) -> String {
        let mut text = match self {
            Self::Tex if base.chars().count() != 1 => format!("{{{base}}}"),
            // Only a fraction, a root or another script ends in a gap.
            Self::Linear if base.ends_with(GAP) => format!("{GAP}{}", grouped(base)),
            _ => base.into(),
        };
        for (sign, script) in [("_", below), ("^", above)] {
            if self == Self::Tex && !script.trim().is_empty() {
                text.extend([sign, "{", script, "}"]);
            } else if script.contains(|c: char| c.is_alphanumeric() || c == '∞') {
                text.extend([sign, &grouped(script)]);
            } else {
                text.push_str(script.trim());
            }
        }
        text.push(GAP);
        text
    }

    fn root(self, of: &str, degree: &str) -> String {
        match (self, degree.trim()) {
            (Self::Linear, "") => format!("√{}{GAP}", grouped(of)),
            (Self::Linear, degree) => format!(
                "{GAP}({})^(1/{}){GAP}",
                of.trim_matches(GAP),
                grouped(degree)
            ),
            (Self::Tex, "") => format!("\\sqrt{{{of}}}"),
            (Self::Tex, degree) => format!("\\sqrt[{degree}]{{{of}}}"),
        }
    }

    fn accent(self, base: &str, accent: &str) -> String {
        match (self, accent_command(accent)) {
            (Self::Linear, _) => grouped(base) + accent,
            (Self::Tex, Some(command)) => format!("\\{command}{{{base}}}"),
            (Self::Tex, None) => format!("\\overset{{{accent}}}{{{base}}}"),
        }
    }
}

fn is_accent(sign: &str) -> bool {
    accent_command(sign).is_some()
}

fn accent_command(sign: &str) -> Option<&'static str> {
    match sign {
        "^" | "ˆ" | "\u{302}" => Some("hat"),
        "‾" | "¯" | "\u{304}" | "\u{305}" => Some("overline"),
        "~" | "˜" | "\u{303}" => Some("tilde"),
        "→" | "\u{20d7}" => Some("vec"),
        "˙" | "\u{307}" => Some("dot"),
        _ => None,
    }
}

/// A construct's parts in MathML's order. MathJax wraps them in boxes, and puts the upper one first.
fn parts_of(node: Node) -> Vec<Node> {
    let is_part = |child: &Node| match child.as_text() {
        Some(text) => !text.trim().is_empty(),
        None => {
            !child.name().ends_with("pr")
                && !has_word(
                    "annotation annotation-xml mphantom del movefrom defs rect mjx-spacer",
                    child.local_name(),
                )
        }
    };
    let boxes = |names: &[&str]| {
        names
            .iter()
            .filter_map(|name| drawn_box(node, name))
            .collect()
    };
    let mut parts: Vec<Node> = node.children().filter(is_part).collect();
    match (node.name(), node.attribute("data-mml-node")) {
        ("mjx-mfrac", _) => return boxes(&["mjx-num", "mjx-den"]),
        ("mjx-munder" | "mjx-mover" | "mjx-munderover", _) => {
            return boxes(&["mjx-base", "mjx-under", "mjx-over"]);
        }
        ("mjx-msqrt", _) => return boxes(&["mjx-box"]),
        ("mjx-mroot", _) => return boxes(&["mjx-box", "mjx-root"]),
        ("mjx-mtable", _) => return node.all("mjx-mtr").collect(),
        ("mjx-msubsup", _) => {
            let scripts = parts
                .pop()
                .into_iter()
                .flat_map(Node::children)
                .filter(is_part);
            parts.extend(scripts.collect::<Vec<_>>().into_iter().rev());
        }
        (_, Some("msubsup")) if parts.len() == 3 => parts.swap(1, 2),
        (_, Some("msqrt")) => parts.truncate(1),
        _ => {}
    }
    parts
}

/// The box of this name that belongs to a construct, and not to one inside it.
fn drawn_box<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    node.children().find_map(|child| {
        if child.name() == name {
            return Some(child);
        }
        let is_wrapper = has_word(
            "mjx-frac mjx-dbox mjx-dtable mjx-row mjx-sqrt mjx-box",
            child.name(),
        ) || (node.name() == "mjx-box" && child.name() == "mjx-munder");
        if is_wrapper {
            drawn_box(child, name)
        } else {
            None
        }
    })
}

/// MathJax names each character that it draws by its code, and in its italic form.
fn drawn_characters(token: Node) -> Option<String> {
    let code = |node: Node| {
        let class = || {
            node.attribute("class")?
                .split(' ')
                .next()?
                .strip_prefix("mjx-c")
        };
        char::from_u32(u32::from_str_radix(node.attribute("data-c").or_else(class)?, 16).ok()?)
    };
    let text: String = token.descendants().filter_map(code).nfkc().collect();
    (!text.is_empty()).then_some(text)
}
