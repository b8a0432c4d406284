//! Takes out of the generated reports what they say on the strength of a retracted source.

use catena_notes::generated::{GENERATED, is_generated};
use catena_notes::hash::PassageId;
use catena_notes::markdown::escape::unescape;
use catena_notes::markdown::pieces::{Piece, pieces};
use catena_page::citation::link_target;
use catena_page::record::Record;
use catena_page::report::{self, NOTICE};
use catena_store::wiki::editor::Editor;

const END: &str = "<!-- /catena-generated";

/// `record` is the source's, from before its retraction. A line goes if it quotes or names the source, or speaks of a
/// page that the source fed. What a person wrote stays.
pub(super) fn withdraw(editor: &mut Editor, record: &Record) {
    let is_report = |path: &str| {
        editor
            .vault()
            .text(path)
            .is_some_and(|text| is_generated(&text))
    };
    for path in editor.files_where(&is_report) {
        let text = editor.text(&path).unwrap_or_default();
        let start = text.find(GENERATED).unwrap_or(0);
        let end = text[start..]
            .find(END)
            .map_or(text.len(), |end| start + end);
        let mut lines: Vec<&str> = text[start..end].split_inclusive('\n').collect();
        let before = lines.len();
        let own = report::persons_lines(&text[start..end]);
        lines.retain(|line| {
            own.contains(&line.trim_end_matches(['\r', '\n'])) || !rests_on(line, record)
        });
        if lines.len() < before {
            let notice = if text.contains(NOTICE) {
                String::new()
            } else {
                format!("{NOTICE}\n\n")
            };
            lines.insert(1.min(lines.len()), &notice);
            editor.put(
                &path,
                Some([&text[..start], &lines.concat(), &text[end..]].concat()),
            );
        }
    }
}

fn rests_on(line: &str, record: &Record) -> bool {
    let is_own = |target: &str| {
        let mut paths = record.sent.keys().chain([&record.source, &record.page]);
        paths.any(|path| link_target(path) == link_target(target.trim_end_matches('\\')))
    };
    let is_evidence = |cell: &str| {
        let words = unescape(cell.trim());
        words == record.source || record.knows(PassageId::of(&words))
    };
    let mut cells = line.split(" | ").flat_map(|cell| cell.split(" ;; "));
    pieces(line)
        .iter()
        .any(|(piece, _)| matches!(piece, Piece::Link(link) if is_own(&link.target)))
        || (line.starts_with('|') && cells.any(is_evidence))
}
