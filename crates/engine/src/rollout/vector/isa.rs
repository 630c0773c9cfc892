//! What an instruction set must offer.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// The bytes in the widest vector.
pub(in crate::rollout) const MAX_WIDTH: usize = 64;

/// A vector in memory. Narrower instruction sets use its first bytes.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(in crate::rollout) struct Stored(pub(in crate::rollout) [i8; MAX_WIDTH]);

impl Default for Stored {
    fn default() -> Self {
        Self([0; MAX_WIDTH])
    }
}

/// An instruction set. A value of it is proof that the CPU has it. Bytes are signed, 16-bit words
/// are unsigned, and arithmetic wraps.
pub(in crate::rollout) trait Isa: Copy {
    /// The bytes in a vector.
    const WIDTH: usize;
    type Raw: Copy;
    /// A flag for each byte.
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + BitXor<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    fn load(self, from: &Stored) -> Self::Raw;
    fn store(self, a: Self::Raw, to: &mut Stored);
    fn splat(self, byte: i8) -> Self::Raw;
    fn splat_word(self, word: u16) -> Self::Raw;
    fn and(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn or(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn xor(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;

    fn add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn sub(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn saturating_add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// `a - b` or 0, with the bytes taken as unsigned.
    fn surplus(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// The mean, rounded up, with the bytes taken as unsigned.
    fn mean(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn max(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn equals(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    fn exceeds(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;

    /// `a` where the mask is set, and `b` elsewhere.
    fn select(self, mask: Self::Mask, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// `a + 1` where the mask is set, and `a` elsewhere.
    fn plus_one(self, a: Self::Raw, mask: Self::Mask) -> Self::Raw;
    /// `a - 1` where the mask is set, and `a` elsewhere. It stays at -128.
    fn minus_one(self, a: Self::Raw, mask: Self::Mask) -> Self::Raw;
    fn to_bits(self, mask: Self::Mask) -> u64;
    fn to_mask(self, bits: u64) -> Self::Mask;

    fn add_words(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// -1 in the words where `a` is above `b`, both taken as signed, and 0 elsewhere.
    fn words_exceed(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn shift_words_left(self, a: Self::Raw, count: u32) -> Self::Raw;
    fn shift_words_right(self, a: Self::Raw, count: u32) -> Self::Raw;
    /// The low and the high word of each product.
    fn multiply_words(self, a: Self::Raw, b: Self::Raw) -> [Self::Raw; 2];
}
