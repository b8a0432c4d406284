//! MathML and Word's equations on one line: `(a+b)/2`, `10^6`, `x_1`, `√2`. The text holds [`GAP`]s.

use catena_notes::sentences::has_word;

use crate::markup::Node;
use crate::scripts::{GAP, grouped};

pub fn linear(node: Node) -> String {
    let name = node.local_name();
    if has_word("t mi mn mo mtext ms", name) {
        let text = node.raw_text();
        // MathML has invisible signs for "times" and "applied to".
        let text = if name == "t" || name == "mtext" {
            &text
        } else {
            text.trim()
        };
        return text
            .chars()
            .map(|c| {
                if ('\u{2061}'..='\u{2064}').contains(&c) {
                    GAP
                } else {
                    c
                }
            })
            .collect();
    }
    // Without Word's properties, both languages give a construct's parts in the same order.
    let is_part = |child: &Node| match child.as_text() {
        Some(text) => !text.trim().is_empty(),
        None => {
            !child.name().ends_with("pr")
                && !has_word(
                    "annotation annotation-xml mphantom del movefrom",
                    child.local_name(),
                )
        }
    };
    let text = |child: Node| child.as_text().map_or_else(|| linear(child), String::from);
    let parts: Vec<String> = node.children().filter(is_part).map(text).collect();
    let part = |at: usize| parts.get(at).map_or("", String::as_str);
    let properties = node.children().find(|child| child.name().ends_with("pr"));
    let property = |name: &str| properties?.child(name)?.attribute("m:val");
    let named = |name: &str| {
        let at = node
            .children()
            .filter(is_part)
            .position(|child| child.name() == name);
        at.map_or("", part)
    };
    match name {
        "f" | "mfrac" => {
            let thickness = node
                .attribute("linethickness")
                .map(|size| size.trim_end_matches(char::is_alphabetic));
            if property("m:type") == Some("noBar") || thickness == Some("0") {
                return parts.join("; ");
            }
            format!("{GAP}{}/{}{GAP}", grouped(part(0)), grouped(part(1)))
        }
        "ssup" | "msup" | "limupp" | "mover" => scripted(part(0), "", part(1)),
        "ssub" | "msub" | "limlow" | "munder" | "ssubsup" | "msubsup" | "munderover" => {
            scripted(part(0), part(1), part(2))
        }
        "spre" => scripted(" ", named("m:sub"), named("m:sup")) + named("m:e"),
        "mmultiscripts" => {
            let split = node
                .children()
                .filter(is_part)
                .position(|child| child.local_name() == "mprescripts");
            let before = split
                .map(|at| scripted(" ", part(at + 1), part(at + 2)))
                .unwrap_or_default();
            before
                + &if split == Some(1) {
                    part(0).into()
                } else {
                    scripted(part(0), part(1), part(2))
                }
        }
        "nary" => {
            scripted(
                property("m:chr").unwrap_or("∫"),
                named("m:sub"),
                named("m:sup"),
            ) + named("m:e")
        }
        "rad" => root(named("m:e"), named("m:deg")),
        "mroot" => root(part(0), part(1)),
        "msqrt" => root(&parts.concat(), ""),
        "acc" => grouped(part(0)) + property("m:chr").unwrap_or("\u{302}"),
        "bar" => grouped(part(0)) + "‾",
        "d" | "mfenced" => {
            let sign = |word, attribute, usual| {
                property(word)
                    .or(node.attribute(attribute))
                    .unwrap_or(usual)
            };
            let between = sign(
                "m:sepchr",
                "separators",
                if name == "d" { "|" } else { "," },
            );
            let inner = parts.join(if between.is_empty() { " " } else { between });
            [
                sign("m:begchr", "open", "("),
                &inner,
                sign("m:endchr", "close", ")"),
            ]
            .concat()
        }
        "m" | "eqarr" | "mtable" => parts.join("; "),
        "mr" | "mtr" | "mlabeledtr" => parts.join(", "),
        "mspace" | "br" => " ".into(),
        "omath" | "math" | "fname" => format!("{GAP}{}{GAP}", parts.concat()),
        _ => parts.concat(),
    }
}

fn scripted(base: &str, below: &str, above: &str) -> String {
    // Only a fraction, a root or another script ends in a gap.
    let mut text = if base.ends_with(GAP) {
        format!("{GAP}{}", grouped(base))
    } else {
        base.into()
    };
    for (sign, script) in [("_", below), ("^", above)] {
        if script.contains(|c: char| c.is_alphanumeric() || c == '∞') {
            text.extend([sign, &grouped(script)]);
        } else {
            text.push_str(script.trim());
        }
    }
    text.push(GAP);
    text
}

fn root(of: &str, degree: &str) -> String {
    match degree.trim() {
        "" => format!("√{}{GAP}", grouped(of)),
        degree => format!(
            "{GAP}({})^(1/{}){GAP}",
            of.trim_matches(GAP),
            grouped(degree)
        ),
    }
}
