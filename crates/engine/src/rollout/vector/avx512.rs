//! AVX-512, with only the instructions that Skylake has. `fearless_simd` asks for Ice Lake's.

use std::arch::x86_64::__m512i;

use pulp::cast;
use pulp::x86::V4;

use super::isa::{Isa, Stored};

impl Isa for V4 {
    const WIDTH: usize = 64;
    type Raw = __m512i;
    type Mask = u64;

    #[inline(always)]
    fn store(self, a: __m512i, to: &mut Stored) {
        to.0 = cast(a);
    }

    inlined! {
        load(self, from: &Stored) -> __m512i = cast(from.0);
        splat(self, byte: i8) -> __m512i = self.avx512f._mm512_set1_epi8(byte);
        splat_word(self, word: u16) -> __m512i = self.avx512f._mm512_set1_epi16(word as i16);
        and(self, a: __m512i, b: __m512i) -> __m512i = self.avx512f._mm512_and_si512(a, b);
        or(self, a: __m512i, b: __m512i) -> __m512i = self.avx512f._mm512_or_si512(a, b);
        xor(self, a: __m512i, b: __m512i) -> __m512i = self.avx512f._mm512_xor_si512(a, b);

        add(self, a: __m512i, b: __m512i) -> __m512i = self.avx512bw._mm512_add_epi8(a, b);
        sub(self, a: __m512i, b: __m512i) -> __m512i = self.avx512bw._mm512_sub_epi8(a, b);
        saturating_add(self, a: __m512i, b: __m512i) -> __m512i =
            self.avx512bw._mm512_adds_epi8(a, b);
        surplus(self, a: __m512i, b: __m512i) -> __m512i = self.avx512bw._mm512_subs_epu8(a, b);
        mean(self, a: __m512i, b: __m512i) -> __m512i = self.avx512bw._mm512_avg_epu8(a, b);
        max(self, a: __m512i, b: __m512i) -> __m512i = self.avx512bw._mm512_max_epi8(a, b);
        equals(self, a: __m512i, b: __m512i) -> u64 = self.avx512bw._mm512_cmpeq_epi8_mask(a, b);
        exceeds(self, a: __m512i, b: __m512i) -> u64 = self.avx512bw._mm512_cmpgt_epi8_mask(a, b);

        select(self, mask: u64, a: __m512i, b: __m512i) -> __m512i =
            self.avx512bw._mm512_mask_blend_epi8(mask, b, a);
        plus_one(self, a: __m512i, mask: u64) -> __m512i =
            self.select(mask, self.sub(a, self.splat(-1)), a);
        minus_one(self, a: __m512i, mask: u64) -> __m512i =
            self.select(mask, self.saturating_add(a, self.splat(-1)), a);
        to_bits(self, mask: u64) -> u64 = mask;
        to_mask(self, bits: u64) -> u64 = bits;

        add_words(self, a: __m512i, b: __m512i) -> __m512i = self.avx512bw._mm512_add_epi16(a, b);
        words_exceed(self, a: __m512i, b: __m512i) -> __m512i =
            self.avx512bw._mm512_movm_epi16(self.avx512bw._mm512_cmpgt_epi16_mask(a, b));
        shift_words_left(self, a: __m512i, count: u32) -> __m512i =
            self.avx512bw._mm512_sllv_epi16(a, self.splat_word(count as u16));
        shift_words_right(self, a: __m512i, count: u32) -> __m512i =
            self.avx512bw._mm512_srlv_epi16(a, self.splat_word(count as u16));
        multiply_words(self, a: __m512i, b: __m512i) -> [__m512i; 2] =
            [self.avx512bw._mm512_mullo_epi16(a, b), self.avx512bw._mm512_mulhi_epu16(a, b)];
    }
}
