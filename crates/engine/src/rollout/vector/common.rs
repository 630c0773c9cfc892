//! SSE2, SSE4.2, AVX2, NEON and plain scalar code, each at its own width.

use fearless_simd::prelude::*;

use super::isa::{Isa, Stored};

#[derive(Clone, Copy)]
pub(in crate::rollout) struct Common<S: Simd>(pub(in crate::rollout) S);

impl<S: Simd> Common<S> {
    #[inline(always)]
    fn words(a: S::i8s) -> S::u16s {
        a.bitcast()
    }
}

impl<S: Simd> Isa for Common<S> {
    const WIDTH: usize = S::i8s::LEN;
    type Raw = S::i8s;
    type Mask = S::mask8s;

    #[inline(always)]
    fn store(self, a: Self::Raw, to: &mut Stored) {
        a.store_slice(&mut to.0[..Self::WIDTH]);
    }

    inlined! {
        load(self, from: &Stored) -> Self::Raw = S::i8s::from_slice(self.0, &from.0[..Self::WIDTH]);
        splat(self, byte: i8) -> Self::Raw = S::i8s::splat(self.0, byte);
        splat_word(self, word: u16) -> Self::Raw = S::u16s::splat(self.0, word).bitcast();
        and(self, a: Self::Raw, b: Self::Raw) -> Self::Raw = a & b;
        or(self, a: Self::Raw, b: Self::Raw) -> Self::Raw = a | b;
        xor(self, a: Self::Raw, b: Self::Raw) -> Self::Raw = a ^ b;

        add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw = a + b;
        sub(self, a: Self::Raw, b: Self::Raw) -> Self::Raw = a - b;
        saturating_add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw = a.saturating_add(b);
        surplus(self, a: Self::Raw, b: Self::Raw) -> Self::Raw =
            a.bitcast::<S::u8s>().saturating_sub(b.bitcast::<S::u8s>()).bitcast();
        max(self, a: Self::Raw, b: Self::Raw) -> Self::Raw = a.max(b);
        equals(self, a: Self::Raw, b: Self::Raw) -> Self::Mask = a.simd_eq(b);
        exceeds(self, a: Self::Raw, b: Self::Raw) -> Self::Mask = a.simd_gt(b);

        select(self, mask: Self::Mask, a: Self::Raw, b: Self::Raw) -> Self::Raw = mask.select(a, b);
        plus_one(self, a: Self::Raw, mask: Self::Mask) -> Self::Raw = self.sub(a, mask.to_vector());
        minus_one(self, a: Self::Raw, mask: Self::Mask) -> Self::Raw =
            self.saturating_add(a, mask.to_vector());
        to_bits(self, mask: Self::Mask) -> u64 = mask.to_bitmask();
        to_mask(self, bits: u64) -> Self::Mask = S::mask8s::from_bitmask(self.0, bits);

        add_words(self, a: Self::Raw, b: Self::Raw) -> Self::Raw =
            (Self::words(a) + Self::words(b)).bitcast();
        words_exceed(self, a: Self::Raw, b: Self::Raw) -> Self::Raw =
            a.bitcast::<S::i16s>().simd_gt(b.bitcast::<S::i16s>()).to_vector().bitcast();
        shift_words_left(self, a: Self::Raw, count: u32) -> Self::Raw =
            (Self::words(a) << count).bitcast();
        shift_words_right(self, a: Self::Raw, count: u32) -> Self::Raw =
            (Self::words(a) >> count).bitcast();
    }

    #[inline(always)]
    fn mean(self, mut a: Self::Raw, b: Self::Raw) -> Self::Raw {
        // The compiler makes one instruction of this loop.
        for (a, &b) in a.as_mut_slice().iter_mut().zip(b.as_slice()) {
            *a = ((u16::from(*a as u8) + u16::from(b as u8) + 1) >> 1) as i8;
        }
        a
    }

    #[inline(always)]
    fn multiply_words(self, a: Self::Raw, b: Self::Raw) -> [Self::Raw; 2] {
        let (a, b) = (Self::words(a), Self::words(b));
        // The compiler makes one instruction of this loop.
        let mut high = a;
        for (a, &b) in high.as_mut_slice().iter_mut().zip(b.as_slice()) {
            *a = ((u32::from(*a) * u32::from(b)) >> 16) as u16;
        }
        [(a * b).bitcast(), high.bitcast()]
    }
}
