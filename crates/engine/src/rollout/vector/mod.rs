//! The few vector operations that the lanes need, over any instruction set.

/// Writes methods that are one expression each, and always inlined.
macro_rules! inlined {
    ($($name:ident $arguments:tt -> $output:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name $arguments -> $output {
            $body
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx512;
mod common;
mod isa;

use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

pub(super) use common::Common;
pub(super) use isa::{Isa, MAX_WIDTH, Stored};

/// A byte for each lane, with the operations of [`Isa`] as operators and methods.
#[derive(Clone, Copy)]
pub(super) struct Vector<I: Isa> {
    pub(super) isa: I,
    raw: I::Raw,
}

/// Methods that hand two vectors to the method of the same name in [`Isa`].
macro_rules! pairwise {
    ($($name:ident),*) => {$(
        #[inline(always)]
        pub(super) fn $name(self, other: Self) -> Self {
            self.with(self.isa.$name(self.raw, other.raw))
        }
    )*};
}

macro_rules! operators {
    ($($operator:ident::$method:ident => $name:ident),*) => {$(
        impl<I: Isa> $operator for Vector<I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(self.isa.$name(self.raw, other.raw))
            }
        }
    )*};
}

operators!(Add::add => add, Sub::sub => sub);
operators!(BitAnd::bitand => and, BitOr::bitor => or, BitXor::bitxor => xor);

impl<I: Isa> Vector<I> {
    pairwise!(saturating_add, surplus, mean, max, add_words, words_exceed);

    #[inline(always)]
    pub(super) fn splat(isa: I, byte: i8) -> Self {
        Self { isa, raw: isa.splat(byte) }
    }

    #[inline(always)]
    pub(super) fn splat_word(isa: I, word: u16) -> Self {
        Self { isa, raw: isa.splat_word(word) }
    }

    #[inline(always)]
    pub(super) fn load(isa: I, from: &Stored) -> Self {
        Self { isa, raw: isa.load(from) }
    }

    #[inline(always)]
    pub(super) fn store(self, to: &mut Stored) {
        self.isa.store(self.raw, to);
    }

    #[inline(always)]
    pub(super) fn equals(self, other: Self) -> I::Mask {
        self.isa.equals(self.raw, other.raw)
    }

    #[inline(always)]
    pub(super) fn exceeds(self, other: Self) -> I::Mask {
        self.isa.exceeds(self.raw, other.raw)
    }

    #[inline(always)]
    pub(super) fn is_zero(self) -> I::Mask {
        self.equals(Self::splat(self.isa, 0))
    }

    #[inline(always)]
    pub(super) fn is_positive(self) -> I::Mask {
        self.exceeds(Self::splat(self.isa, 0))
    }

    #[inline(always)]
    pub(super) fn is_negative(self) -> I::Mask {
        Self::splat(self.isa, 0).exceeds(self)
    }

    /// This vector, but `other` in the given lanes.
    #[inline(always)]
    pub(super) fn replaced(self, lanes: I::Mask, other: Self) -> Self {
        self.with(self.isa.select(lanes, other.raw, self.raw))
    }

    /// This vector in the given lanes, and 0 elsewhere.
    #[inline(always)]
    pub(super) fn only(self, lanes: I::Mask) -> Self {
        Self::splat(self.isa, 0).replaced(lanes, self)
    }

    #[inline(always)]
    pub(super) fn plus_one(self, lanes: I::Mask) -> Self {
        self.with(self.isa.plus_one(self.raw, lanes))
    }

    #[inline(always)]
    pub(super) fn minus_one(self, lanes: I::Mask) -> Self {
        self.with(self.isa.minus_one(self.raw, lanes))
    }

    #[inline(always)]
    pub(super) fn shift_words_left(self, count: u32) -> Self {
        self.with(self.isa.shift_words_left(self.raw, count))
    }

    #[inline(always)]
    pub(super) fn shift_words_right(self, count: u32) -> Self {
        self.with(self.isa.shift_words_right(self.raw, count))
    }

    #[inline(always)]
    pub(super) fn multiply_words(self, other: Self) -> [Self; 2] {
        let [low, high] = self.isa.multiply_words(self.raw, other.raw);
        [self.with(low), self.with(high)]
    }

    #[inline(always)]
    fn with(self, raw: I::Raw) -> Self {
        Self { raw, ..self }
    }
}
