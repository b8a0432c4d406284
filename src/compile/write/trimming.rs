//! Cuts a source's code down to the lines that a writer typed. The lines that land are the source's, never the writer's.

/// Stands for lines that were left out between two that were kept.
const GAP: &str = "…";

/// The lines of `code` that `typed` repeats, in order. `None` if it has a line that `code` does not.
pub fn trimmed(code: &str, typed: &str) -> Option<String> {
    let lines: Vec<&str> = code.lines().collect();
    let mut kept: Vec<String> = Vec::new();
    let mut next = 0;
    for wanted in typed.lines().map(squeezed).filter(|line| !line.is_empty()) {
        let Some(at) = (next..lines.len()).find(|at| squeezed(lines[*at]) == wanted) else {
            if is_ellipsis(&wanted) {
                continue;
            }
            return None;
        };
        if !kept.is_empty() && at > next {
            let is_blank = lines[next..at].iter().all(|line| line.trim().is_empty());
            let indent = &lines[at][..lines[at].len() - lines[at].trim_start().len()];
            kept.push(if is_blank {
                String::new()
            } else {
                format!("{indent}{GAP}")
            });
        }
        kept.push(lines[at].into());
        next = at + 1;
    }
    (!kept.is_empty()).then(|| kept.join("\n"))
}

pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Whether a line only marks a gap, perhaps as a comment or a continued line.
fn is_ellipsis(line: &str) -> bool {
    ["...", GAP].contains(&line.trim_matches(['#', '/', '\\', ',']))
}

#[cfg(test)]
mod tests {
    use super::trimmed;

    const CODE: &str =
        "import mill\n\nwheel = mill.Wheel(\n    paddles=12,\n    width=2,\n)\n\nwheel.turn()";

    #[test]
    fn keeps_the_sources_own_lines_and_marks_a_gap_between_them() {
        let typed = "wheel = mill.Wheel(\n  # ...\n  width = 2,\n)\nwheel.turn()";
        let kept = "wheel = mill.Wheel(\n    …\n    width=2,\n)\n\nwheel.turn()";
        assert_eq!(trimmed(CODE, typed).unwrap(), kept);
    }

    #[test]
    fn a_changed_added_or_moved_line_is_not_the_sources() {
        for typed in [
            "paddles=13,",
            "import mill\nimport os",
            "wheel.turn()\nimport mill",
            "...",
        ] {
            assert_eq!(trimmed(CODE, typed), None, "{typed}");
        }
    }
}
