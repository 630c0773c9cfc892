//! A random generator in each lane, so that a rollout is the same game in any lane of any width.

use crate::rollout::draws::Fours;
use crate::rollout::vector::{Isa, Stored, Vector};

/// The generators between rounds: four words each, for the even lanes and for the odd ones.
#[derive(Clone, Debug, Default)]
pub(super) struct Generators([[Stored; 4]; 2]);

impl Generators {
    #[inline(always)]
    pub(super) fn seed(&mut self, lane: usize, seed: u64) {
        for (index, Stored(words)) in self.0[lane & 1].iter_mut().enumerate() {
            let word = ((seed >> (16 * index)) as u16).to_ne_bytes();
            words[lane & !1..][..2].copy_from_slice(&word.map(u8::cast_signed));
        }
    }
}

/// [`Sfc16`](crate::rollout::draws::Sfc16) in each lane.
pub(super) struct LaneRng<I: Isa>([[Vector<I>; 4]; 2]);

impl<I: Isa> LaneRng<I> {
    #[inline(always)]
    pub(super) fn load(isa: I, from: &Generators) -> Self {
        let mut state = [[Vector::splat(isa, 0); 4]; 2];
        for (word, stored) in state.as_flattened_mut().iter_mut().zip(from.0.as_flattened()) {
            *word = Vector::load(isa, stored);
        }
        Self(state)
    }

    #[inline(always)]
    pub(super) fn store(&self, to: &mut Generators) {
        for (word, stored) in self.0.as_flattened().iter().zip(to.0.as_flattened_mut()) {
            word.store(stored);
        }
    }

    /// In each lane, a uniform number below `count`, and a byte that is -1 for the draws that
    /// `fours` counts, and otherwise 0. A word cannot count all draws, and then counts none.
    #[inline(always)]
    pub(super) fn below(&mut self, count: Vector<I>, fours: Fours) -> (Vector<I>, Vector<I>) {
        let [even_rest, even] = self.next(0).multiply_words(low_bytes(count));
        let (odd_draw, high) = (self.next(1), Vector::splat_word(count.isa, 0xFF00));
        let [odd_rest, _] = odd_draw.multiply_words(count.shift_words_right(8));
        let [_, odd] = odd_draw.multiply_words(count & high);
        // The low half of each product is uniform too, whatever the high half is.
        let bound = Vector::splat_word(count.isa, fours.0 as u16 ^ 0x8000);
        let (even_rare, odd_rare) = (bound.words_exceed(even_rest), bound.words_exceed(odd_rest));
        (even | odd & high, low_bytes(even_rare) | odd_rare & high)
    }

    /// Two random bytes in each lane.
    #[inline(always)]
    pub(super) fn bytes(&mut self) -> [Vector<I>; 2] {
        let (even, odd) = (self.next(0), self.next(1));
        let high = interleave(even.shift_words_right(8), odd.shift_words_right(8));
        [interleave(low_bytes(even), odd), high]
    }

    #[inline(always)]
    fn next(&mut self, parity: usize) -> Vector<I> {
        let [a, b, c, counter] = self.0[parity];
        let draw = a.add_words(b).add_words(counter);
        self.0[parity] = [
            b ^ b.shift_words_right(5),
            c.add_words(c.shift_words_left(3)),
            (c.shift_words_left(6) | c.shift_words_right(10)).add_words(draw),
            counter.add_words(Vector::splat_word(a.isa, 1)),
        ];
        draw
    }
}

#[inline(always)]
fn low_bytes<I: Isa>(words: Vector<I>) -> Vector<I> {
    words & Vector::splat_word(words.isa, 0xFF)
}

/// Bytes for all lanes, from the words of the even lanes and of the odd ones.
#[inline(always)]
fn interleave<I: Isa>(even: Vector<I>, odd: Vector<I>) -> Vector<I> {
    even | odd.shift_words_left(8)
}
