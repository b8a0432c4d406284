//! A picture's words come from its transcription: a note that a compile had a model write, and that a person may
//! correct. It is found by the hash of the picture's file, so a rename keeps it. Nothing here calls a model.

use std::collections::BTreeMap;

use catena_notes::vault::{Vault, file_name};
use catena_notes::wording::{count, first_of};

/// An image file, or a page of a PDF.
#[derive(Clone, Debug, PartialEq)]
pub struct Scan {
    pub file: String,
    /// Of the file's bytes.
    pub hash: u64,
    pub page: Option<u32>,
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

/// Names the pictures that have no transcription.
pub fn missing(scans: &[Scan]) -> Option<String> {
    let missing: Vec<&Scan> = scans.iter().filter(|scan| !scan.is_transcribed).collect();
    let name = |scan: &&Scan| {
        scan.page
            .map_or_else(|| file_name(&scan.file).into(), |page| page.to_string())
    };
    let names: Vec<String> = missing.iter().map(name).collect();
    let what = if missing.first()?.page.is_some() {
        format!("{} without text", count(missing.len(), "page"))
    } else {
        count(missing.len(), "picture")
    };
    Some(format!("{what} ({})", first_of(&names, 8)))
}
