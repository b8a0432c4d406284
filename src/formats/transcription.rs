//! A picture's words come from its transcription: a note that a compile had a model write, and that a person may
//! correct. It is found by the hash of the picture's file, so a rename keeps it. Nothing here calls a model.

use std::collections::{BTreeMap, HashSet};

use catena_notes::folding::fold;
use catena_notes::sentences;
use catena_notes::vault::{Vault, file_name};
use catena_notes::wording::{count, first_of};

use crate::document::{Block, BlockKind, Doubt};

/// An image file, or a page of a PDF.
#[derive(Clone, Debug, PartialEq)]
pub struct Scan {
    pub file: String,
    /// Of the file's bytes.
    pub hash: u64,
    pub page: Option<u32>,
    /// For a page, what is wrong with its own text.
    pub doubt: Option<Doubt>,
    pub is_transcribed: bool,
}

impl Scan {
    /// The heading that its text stands under.
    pub fn heading(&self) -> String {
        self.page
            .map_or_else(|| "## Image".into(), |page| format!("## Page {page}"))
    }

    pub fn transcription_name(&self) -> String {
        format!("Transcription {:012x}.md", self.hash >> 16)
    }

    /// The path of its file's transcription, wherever a person has moved that.
    pub fn transcription(&self, vault: &Vault) -> Option<String> {
        vault
            .named(&self.transcription_name())
            .first()
            .map(|path| (*path).into())
    }
}

pub fn is_transcription(path: &str) -> bool {
    let hash = file_name(path)
        .strip_prefix("Transcription ")
        .and_then(|rest| rest.strip_suffix(".md"));
    hash.is_some_and(|hash| hash.len() == 12 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// A transcription's text under each of its headings.
pub fn sections(text: &str) -> BTreeMap<String, String> {
    let mut sections: Vec<(String, String)> = Vec::new();
    for line in text.lines() {
        if line.trim_end() == "## Image"
            || line
                .strip_prefix("## Page ")
                .is_some_and(|page| page.trim().parse::<u32>().is_ok())
        {
            sections.push((line.trim_end().into(), String::new()));
        } else if let Some((_, body)) = sections.last_mut() {
            body.extend([line, "\n"]);
        }
    }
    sections.into_iter().collect()
}

pub const NEEDS_VISION: &str = "Compile it with a model that reads images to have it transcribed.";

/// Names the pictures and pages that have no transcription, and what is missing of each.
pub fn missing(scans: &[Scan]) -> Option<String> {
    let kinds = [
        (None, "picture", ""),
        (Some(Doubt::NoText), "page", " without text"),
        (Some(Doubt::Garbled), "page", " with garbled text"),
        (
            Some(Doubt::Glyphs),
            "page",
            " with signs that are given as �",
        ),
        (
            Some(Doubt::Table),
            "page",
            " with a table whose header or columns are uncertain",
        ),
        (
            Some(Doubt::Formula),
            "page",
            " with a formula that is given as its bare signs",
        ),
        (Some(Doubt::Figure), "page", " with a figure"),
        (
            Some(Doubt::Turned),
            "page",
            " with text that stands sideways",
        ),
    ];
    let mut parts = Vec::new();
    for (doubt, noun, fault) in kinds {
        let waiting = scans
            .iter()
            .filter(|scan| !scan.is_transcribed && scan.doubt == doubt);
        let name = |scan: &Scan| {
            scan.page
                .map_or_else(|| file_name(&scan.file).into(), |page| page.to_string())
        };
        let names: Vec<String> = waiting.map(name).collect();
        if !names.is_empty() {
            parts.push(format!(
                "{}{fault} ({})",
                count(names.len(), noun),
                first_of(&names, 8)
            ));
        }
    }
    (!parts.is_empty()).then(|| parts.join(", and "))
}

/// The note for a source's page on what awaits a transcription.
pub fn note(scans: &[Scan]) -> Option<String> {
    let has_text =
        |scan: &Scan| !scan.is_transcribed && !matches!(scan.doubt, None | Some(Doubt::NoText));
    let extent = if scans.iter().any(has_text) {
        " in full"
    } else {
        ""
    };
    missing(scans).map(|what| format!("Not read{extent}: {what}. {NEEDS_VISION}"))
}

/// Settles what stands for a page that has both its own text and a transcription.
///
/// Its own sentences are exact, so they stay, and `transcribed` loses its copies of them. Its rows without a header and
/// its sentences with unknown signs go, if the transcription has their words.
pub fn reconcile(own: &mut Vec<Block>, page: u32, transcribed: &mut Vec<Block>) {
    let words = |text: &str| -> Vec<String> {
        sentences::words(text)
            .map(|(_, word)| word.to_lowercase())
            .collect()
    };
    let seen: HashSet<String> = transcribed
        .iter()
        .flat_map(|block| words(&block.text))
        .collect();
    let is_seen = |text: &str| {
        let words = words(text);
        words.iter().filter(|word| seen.contains(*word)).count() * 10 >= words.len() * 8
    };
    let has_table = transcribed.iter().any(|block| block.kind == BlockKind::Row);
    for block in own
        .iter_mut()
        .filter(|block| block.place.page_number() == Some(page))
    {
        let is_bare_row = block.kind == BlockKind::Row && has_table && !block.text.contains(": ");
        if is_bare_row || block.text.contains(char::REPLACEMENT_CHARACTER) {
            keep_sentences(block, &|sentence| {
                !((is_bare_row || sentence.contains(char::REPLACEMENT_CHARACTER))
                    && is_seen(sentence))
            });
        }
    }
    own.retain(|block| !block.text.is_empty());

    // A sentence that runs over the page's edge is kept with the page where it starts. Hyphens differ by line ends.
    let folded = |text: &str| fold(text).replace('-', "");
    let is_near = |block: &&Block| {
        block
            .place
            .page_number()
            .is_some_and(|number| number == page || number + 1 == page)
    };
    let known: String = own
        .iter()
        .filter(is_near)
        .map(|block| folded(&block.text))
        .collect();
    for block in transcribed.iter_mut() {
        keep_sentences(block, &|sentence| !known.contains(&folded(sentence)));
    }
    transcribed.retain(|block| !block.text.is_empty());
}

fn keep_sentences(block: &mut Block, is_kept: &dyn Fn(&str) -> bool) {
    let all = if block.kind == BlockKind::Prose {
        sentences::whole(&block.text)
    } else {
        vec![block.text.as_str()]
    };
    let kept: Vec<&str> = all
        .iter()
        .copied()
        .filter(|sentence| is_kept(sentence))
        .collect();
    if kept.len() < all.len() {
        block.text = kept.join(" ");
    }
}
