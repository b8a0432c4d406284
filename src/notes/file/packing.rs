//! Keeps notes in memory at about half their size, with FSST: a table of common fragments that unpacks a note in
//! microseconds.

use std::borrow::Cow;
use std::cell::OnceCell;

use fsst::{Compressor, Symbol};
use serde::{Deserialize, Serialize};

/// A table is learnt from this much text. The notes before that stay as they are.
const SAMPLE_BYTES: usize = 64 << 10;
/// A longer note stays as it is, since a snippet would have to unpack all of it.
const MAX_PACKED_BYTES: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
pub enum Packed {
    Plain(Box<str>),
    Coded { table: u8, codes: Codes },
}

/// One table for text that is mostly ASCII, and one for the rest.
#[derive(Default, Serialize, Deserialize)]
pub struct Packer([Table; 2]);

#[derive(Default, Serialize, Deserialize)]
struct Table {
    symbols: Vec<[u8; 8]>,
    lengths: Vec<u8>,
    #[serde(skip)]
    compressor: OnceCell<Compressor>,
    #[serde(skip)]
    sample: Vec<u8>,
}

/// Serialised in one piece, not byte by byte.
#[derive(Serialize, Deserialize)]
pub struct Codes(#[serde(with = "serde_bytes")] Box<[u8]>);

impl Packer {
    pub fn pack(&mut self, text: String) -> Packed {
        let bytes = text.as_bytes();
        let opening = &bytes[..bytes.len().min(512)];
        let number =
            u8::from(opening.iter().filter(|byte| !byte.is_ascii()).count() * 4 > opening.len());
        let table = &mut self.0[usize::from(number)];
        if table.symbols.is_empty() {
            table.learn(&bytes[..bytes.len().min(SAMPLE_BYTES / 8)]);
        } else if bytes.len() <= MAX_PACKED_BYTES {
            let codes = table.compressor().compress(bytes);
            if codes.len() < bytes.len() {
                // A copy, because shrinking in place would leave a hole beside every note.
                return Packed::Coded {
                    table: number,
                    codes: Codes(codes.as_slice().into()),
                };
            }
        }
        Packed::Plain(text.into())
    }

    pub fn unpack<'a>(&self, packed: &'a Packed) -> Cow<'a, str> {
        match packed {
            Packed::Plain(text) => Cow::Borrowed(text),
            Packed::Coded { table, codes } => {
                let bytes = self.0[usize::from(*table)]
                    .compressor()
                    .decompressor()
                    .decompress(&codes.0);
                String::from_utf8(bytes)
                    .expect("what was packed was text")
                    .into()
            }
        }
    }
}

impl Table {
    fn learn(&mut self, bytes: &[u8]) {
        self.sample.extend(bytes);
        if self.sample.len() >= SAMPLE_BYTES {
            let trained =
                Compressor::train(&std::mem::take(&mut self.sample).chunks(1024).collect());
            let symbols = trained.symbol_table().iter().take(trained.n_symbols());
            self.symbols = symbols
                .map(|symbol| symbol.to_u64().to_le_bytes())
                .collect();
            self.lengths = trained.symbol_lengths()[..self.symbols.len()].into();
        }
    }

    fn compressor(&self) -> &Compressor {
        let symbols = || {
            self.symbols
                .iter()
                .map(Symbol::from_slice)
                .collect::<Vec<_>>()
        };
        self.compressor
            .get_or_init(|| Compressor::rebuild_from(symbols(), &self.lengths))
    }
}
