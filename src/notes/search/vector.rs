//! Embeddings at a byte a dimension, and their cosine.

use serde::{Deserialize, Serialize};

const LANES: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vector {
    /// Padded with zeros to whole SIMD registers.
    values: Box<[i8]>,
    /// Brings `values` to length 1.
    scale: f32,
}

impl Vector {
    pub fn quantise(values: &[f32]) -> Self {
        let largest = values
            .iter()
            .fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        let mut bytes: Vec<i8> = values
            .iter()
            .map(|value| (value / largest * 127.0).round() as i8)
            .collect();
        bytes.resize(values.len().next_multiple_of(LANES), 0);
        Self {
            scale: 1.0 / (dot(&bytes, &bytes).max(1) as f32).sqrt(),
            values: bytes.into(),
        }
    }

    pub fn width(&self) -> usize {
        self.values.len()
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) as f32 * self.scale * other.scale
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
fn dot(left: &[i8], right: &[i8]) -> i32 {
    use std::arch::wasm32::*;
    let mut sums = i32x4_splat(0);
    for (left, right) in left.chunks_exact(LANES).zip(right.chunks_exact(LANES)) {
        // SAFETY: each chunk is 16 bytes, and wasm loads need no alignment.
        let (left, right) = unsafe {
            (
                v128_load(left.as_ptr().cast()),
                v128_load(right.as_ptr().cast()),
            )
        };
        // Two products of values within ±127 fit 16 bits.
        let products = i16x8_add(
            i16x8_extmul_low_i8x16(left, right),
            i16x8_extmul_high_i8x16(left, right),
        );
        sums = i32x4_add(sums, i32x4_extadd_pairwise_i16x8(products));
    }
    i32x4_extract_lane::<0>(sums)
        + i32x4_extract_lane::<1>(sums)
        + i32x4_extract_lane::<2>(sums)
        + i32x4_extract_lane::<3>(sums)
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
fn dot(left: &[i8], right: &[i8]) -> i32 {
    left.iter()
        .zip(right)
        .map(|(&left, &right)| i32::from(left) * i32::from(right))
        .sum()
}
