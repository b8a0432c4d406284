//! The note in which a file's transcription is kept. One that a person has corrected is never deleted.

use catena_formats::format::Format;
use catena_formats::transcription::{self, Scan};
use catena_notes::front_matter::FrontMatter;
use catena_notes::hash::short_hash;
use catena_notes::markdown::escape::escape;
use catena_notes::vault::file_name;
use catena_page::citation::{is_linkable, link_to};
use catena_store::model::Model;
use catena_store::wiki::editor::Editor;

const SIGNS: &str = "+-−±.,:/%‰<>≤≥=$€£¥°^";

/// `texts` are inert, and of one file.
pub fn stage(editor: &mut Editor, texts: &[(&Scan, String)], model: &Model) {
    let scan = texts[0].0;
    let folder = catena_store::sources::pictures::transcription_folder(&editor.schema.layout);
    let kept = scan
        .transcription(&editor.vault())
        .filter(|path| editor.holds(path));
    let path = kept.unwrap_or_else(|| format!("{folder}/{}", scan.transcription_name()));
    let old = editor.text(&path);
    let is_corrected = old.as_deref().is_some_and(|text| !is_untouched(text));
    let (mut front, body) = FrontMatter::parse(old.as_deref().unwrap_or_default());
    let mut body = body.trim_end().to_owned();
    if old.is_none() {
        remove_for(editor, &scan.file);
        front.set_trusted("type", "transcription");
        front.set_text("title", file_name(&scan.file));
        if is_linkable(&scan.file) {
            front.set_trusted("file", &format!("[[{}]]", scan.file));
        }
        let name = if is_linkable(&scan.file) {
            link_to(&scan.file, file_name(&scan.file))
        } else {
            escape(&scan.file)
        };
        body = format!(
            "A model transcribed {name}, and may have misread it. Correct it below, and compile again."
        );
    }
    body.extend(
        texts
            .iter()
            .map(|(scan, text)| format!("\n\n{}\n\n{text}", scan.heading())),
    );
    front.set_text("model", &model.name());
    if !is_corrected {
        front.set_trusted("written", &checksum(&body));
    }
    editor.put(
        &path,
        Some(format!("{}{}\n", front.render("\n"), body.trim_end())),
    );
    editor.log(
        "transcribe",
        file_name(&scan.file),
        &[format!("Kept as {}", escape(&path)), model.log_line()],
    );
}

/// Covers the letters and digits, the signs beside a digit, and whatever was added below the opening line. So it is blind
/// to what a formatter changes, and to the opening's link following a rename.
fn checksum(body: &str) -> String {
    let above = body.trim_start().split("\n## ").next().unwrap_or_default();
    let added = above.split_once("\n\n").unwrap_or_default().1.to_owned();
    let text: String = transcription::sections(body)
        .into_values()
        .chain([added])
        .collect();
    let text: Vec<char> = text.chars().filter(|c| !"\\*_".contains(*c)).collect();
    let counts = |at: &usize| {
        let around = &text[at.saturating_sub(1)..text.len().min(at + 2)];
        text[*at].is_alphanumeric()
            || (SIGNS.contains(text[*at]) && around.iter().any(char::is_ascii_digit))
    };
    let counted = String::from_iter((0..text.len()).filter(counts).map(|at| text[at]));
    format!("v2-{}", short_hash(&counted))
}

/// The checksum in a note of format 1, which covers only the letters and digits.
fn first_checksum(body: &str) -> String {
    let mut text: String = transcription::sections(body).into_values().collect();
    text.retain(char::is_alphanumeric);
    short_hash(&text)
}

fn is_untouched(text: &str) -> bool {
    let (front, body) = FrontMatter::parse(text);
    let is_ours = |key: &str| ["type", "title", "file", "model", "written"].contains(&key);
    let written = front.text("written").unwrap_or_default();
    [checksum(body), first_checksum(body)].contains(&written) && front.keys().all(is_ours)
}

/// Deletes the transcriptions of a file, unless a person has corrected them.
fn remove_for(editor: &mut Editor, file: &str) {
    let folder = catena_store::sources::pictures::transcription_folder(&editor.schema.layout);
    let is_ours = |path: &&str| {
        catena_notes::paths::is_inside(path, &folder)
            && editor.text(path).is_some_and(|text| is_untouched(&text))
    };
    let paths: Vec<String> = editor
        .vault()
        .backlinks(file)
        .into_iter()
        .filter(is_ours)
        .map(String::from)
        .collect();
    paths.iter().for_each(|path| editor.put(path, None));
}

/// A retracted source takes along the transcriptions that no other source reads.
pub fn retract(editor: &mut Editor, source: &str) {
    let vault = editor.vault();
    let is_read = |path: &str| {
        path != source
            && editor
                .catalog
                .record_of(path)
                .is_some_and(|record| record.is_active())
    };
    let embedded = vault
        .links(source)
        .into_iter()
        .filter_map(|link| vault.resolve(link, source))
        .filter(|file| Format::of(file) == Ok(Format::Image));
    let files = embedded
        .chain([source])
        .filter(|file| !is_read(file) && !vault.backlinks(file).into_iter().any(is_read));
    let files: Vec<String> = files.map(String::from).collect();
    drop(vault);
    files.iter().for_each(|file| remove_for(editor, file));
}

#[cfg(test)]
mod tests {
    use super::checksum;

    #[test]
    fn a_sign_or_a_remark_is_a_correction_and_a_formatters_work_is_none() {
        let body = "A model transcribed [[a.png]].\n\n## Image\n\n- It fell by *15* in May\n";
        for (old, new, is_correction) in [
            ("15", "1.5", true),
            ("15", "-15", true),
            ("15", "15%", true),
            ("\n## Image", "\nI checked it.\n\n## Image", true),
            ("- It fell by *15* in", "* It fell by _15_\n  in", false),
            ("a.png", "b.png", false),
        ] {
            let edited = checksum(&body.replace(old, new));
            assert_eq!(edited != checksum(body), is_correction, "{new}");
        }
    }
}
