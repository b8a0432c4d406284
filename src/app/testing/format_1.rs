//! Loads the vaults that release 040b3bd stored. `tests/fixtures/format-1/README.md` says what they hold.

use std::path::{Path, PathBuf};

use catena_formats::pdf::{PdfItem, PdfPage, PdfText};

use super::MemoryHost;

const STATE: &str = ".obsidian/plugins/catena-wiki/";

impl MemoryHost {
    /// `name` is `vault` or `adopted`. The wiki's files are clearly newer than the sources, as they were.
    pub fn format_1(name: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../tests/fixtures/format-1")
            .join(name);
        let mut files: Vec<(String, Vec<u8>)> = Vec::new();
        for file in files_under(&root) {
            let path = file
                .strip_prefix(&root)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/");
            files.push((path, std::fs::read(file).unwrap()));
        }
        let host = Self::default();
        for is_wiki in [false, true] {
            for (path, bytes) in files
                .iter()
                .filter(|(path, _)| path.starts_with("wiki/") == is_wiki)
            {
                match path.strip_prefix(STATE) {
                    Some(name) => drop(
                        host.disk
                            .borrow_mut()
                            .state
                            .insert(name.into(), bytes.clone()),
                    ),
                    None => host.put(path, bytes),
                }
            }
            host.disk.borrow_mut().ticks += 3_600_000;
        }
        host.pdf.replace(audit());
        host
    }
}

/// What PDF.js finds in `raw/Audit.pdf`.
fn audit() -> PdfText {
    let page = |lines: [(&str, f32); 2]| {
        let item = |((text, length), y): ((&str, f32), f32)| {
            PdfItem(text.into(), 50.0, y, length, 10.0, 0.0, 0)
        };
        PdfPage {
            width: 600.0,
            height: 800.0,
            items: lines.into_iter().zip([100.0, 112.0]).map(item).collect(),
            ..PdfPage::default()
        }
    };
    let pages = vec![
        page([
            (
                "The county audited the Orsa Funicular in March 2022. The restoration of the",
                337.0,
            ),
            ("Orsa Funicular cost 5.1 million crowns in all.", 193.0),
        ]),
        page([
            (
                "The Tarn Head Trust kept its accounts in good order. The Tarn Head Trust",
                333.0,
            ),
            ("still owes the county 300,000 crowns.", 163.0),
        ]),
    ];
    PdfText {
        page_count: 2,
        pages,
        ..PdfText::default()
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path))
        } else {
            files.push(path)
        }
    }
    files
}
