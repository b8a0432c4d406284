//! Zip archives, read in memory. An archive is refused whole if it names a path outside itself, or expands too far.

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::wording::truncate;
use catena_notes::{charset, order};
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rawzip::{CompressionMethod, ZipArchive};
use unicode_normalization::UnicodeNormalization;

use crate::limits::{
    ARCHIVE_FILES, EXPANDED_BYTES, FILE_BYTES, damaged, encrypted, too_large, unreadable,
};
use crate::markup::{Syntax, Tree};

pub struct Archive<'a> {
    /// Sorted by path.
    pub members: Vec<Member<'a>>,
    /// What may still be expanded. Nested archives, and files read twice, draw on the same allowance.
    allowance: &'a Allowance,
}

pub struct Member<'a> {
    pub path: String,
    pub size: usize,
    data: &'a [u8],
    method: CompressionMethod,
    checksum: u32,
}

#[derive(Default)]
pub struct Allowance {
    spent: std::cell::Cell<usize>,
}

impl Allowance {
    fn spend(&self, bytes: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        if self.spent.get() > EXPANDED_BYTES || bytes > FILE_BYTES {
            let (all, one) = (EXPANDED_BYTES / 1_000_000, FILE_BYTES / 1_000_000);
            return Err(too_large(message!(
                archive_expands,
                "expands past the limit of {all} MB, or {one} MB for one file. Unpack it, and keep the files that you need.",
                all,
                one
            )));
        }
        Ok(())
    }

    pub fn is_spent(&self) -> bool {
        self.spent.get() > EXPANDED_BYTES
    }
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8], allowance: &'a Allowance) -> Result<Self> {
        let archive = ZipArchive::from_slice(bytes).map_err(|_| damaged())?;
        let mut entries = archive.entries();
        let mut members = Vec::new();
        while let Some(entry) = entries.next_entry().map_err(|_| damaged())? {
            let path = charset::decode(entry.file_path().as_ref(), None).map_err(|_| damaged())?;
            let path = path.replace('\\', "/");
            if path.starts_with('/')
                || path.get(1..3) == Some(":/")
                || path.split('/').any(|name| name == "..")
            {
                let path = truncate(&one_line(&path), 80);
                return Err(unreadable(message!(
                    archive_path_outside,
                    "names a path outside its own folder ({path}). Pack it again without.",
                    path = path.to_string()
                )));
            }
            if entry.flags().is_encrypted() {
                return Err(encrypted());
            }
            if members.len() == ARCHIVE_FILES {
                return Err(too_large(message!(
                    archive_too_many_files,
                    "holds over {most} files. Split it into smaller archives.",
                    most = ARCHIVE_FILES
                )));
            }
            if entry.is_dir() || path.starts_with("__MACOSX/") {
                continue;
            }
            let (start, end) = archive
                .get_entry(entry.wayfinder())
                .map_err(|_| damaged())?
                .compressed_data_range();
            members.push(Member {
                path: path.trim_start_matches("./").into(),
                size: entry
                    .uncompressed_size_hint()
                    .try_into()
                    .unwrap_or(usize::MAX),
                data: bytes
                    .get(start as usize..end as usize)
                    .ok_or_else(damaged)?,
                method: entry.compression_method(),
                checksum: entry.crc32(),
            });
        }
        order::by_text(&mut members, |member| member.path.clone());
        Ok(Self { members, allowance })
    }

    /// Fails before anything is expanded if these members are too much together.
    pub fn check_fits(&self, wanted: &dyn Fn(&Member) -> bool) -> Result<()> {
        let trial = Allowance {
            spent: self.allowance.spent.clone(),
        };
        self.members
            .iter()
            .filter(|member| wanted(member))
            .try_for_each(|member| trial.spend(member.size))
    }

    pub fn find(&self, path: &str) -> Option<&Member<'a>> {
        self.members
            .binary_search_by(|member| member.path.as_str().cmp(path))
            .ok()
            .map(|at| &self.members[at])
    }

    /// The size that a member states is all it gets, so one that lies fails as damaged.
    pub fn expand(&self, member: &Member) -> Result<Vec<u8>> {
        self.allowance.spend(member.size)?;
        let bytes = match member.method {
            CompressionMethod::STORE => member.data.to_vec(),
            CompressionMethod::DEFLATE => {
                decompress_to_vec_with_limit(member.data, member.size + 1).map_err(|_| damaged())?
            }
            _ => {
                return Err(unreadable(message!(
                    archive_compression,
                    "uses an unusual compression. Pack it again as an ordinary zip file."
                )));
            }
        };
        if bytes.len() == member.size && rawzip::crc32(&bytes) == member.checksum {
            Ok(bytes)
        } else {
            Err(damaged())
        }
    }

    pub(crate) fn markup(&self, path: &str, syntax: Syntax) -> Result<Option<Tree>> {
        let Some(member) = self.find(path) else {
            return Ok(None);
        };
        let bytes = self.expand(member)?;
        Tree::parse(
            &charset::decode(&bytes, charset::declared_in(&bytes).as_deref())?,
            syntax,
        )
        .map(Some)
    }
}

/// The member that a relative address in the member `from` leads to.
pub fn resolve(from: &str, address: &str) -> String {
    let address = address.split('#').next().unwrap_or_default();
    let address: String = percent_encoding::percent_decode_str(address)
        .decode_utf8_lossy()
        .nfc()
        .collect();
    let mut path: Vec<&str> = if address.starts_with('/') {
        Vec::new()
    } else {
        from.split('/').collect()
    };
    path.pop();
    for name in address.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." {
            path.pop();
        } else {
            path.push(name);
        }
    }
    path.join("/")
}

/// The names in an archive's directory, as far as that can be read.
pub(crate) fn names(bytes: &[u8]) -> Vec<Vec<u8>> {
    let Ok(archive) = ZipArchive::from_slice(bytes) else {
        return Vec::new();
    };
    let mut entries = archive.entries();
    let mut names = Vec::new();
    while let Ok(Some(entry)) = entries.next_entry()
        && names.len() < ARCHIVE_FILES
    {
        names.push(entry.file_path().as_ref().to_vec());
    }
    names
}
