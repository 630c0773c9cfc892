//! Arithmetic on the four moves of a board at once, with a vector lane for each. It takes no
//! branches, and gives the same bits on every platform, which the system's functions do not.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use engine::Rng;
use rand::RngExt;
use wide::{f32x4, i32x4};

/// Passes over a NaN in `other`. Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub(crate) fn larger(value: f32, other: f32) -> f32 {
    if other > value { other } else { value }
}

/// The same in each lane.
#[inline(always)]
pub(crate) fn larger_each(values: f32x4, others: f32x4) -> f32x4 {
    // Only on x86 is the plain instruction sure to give its second operand beside a NaN.
    if cfg!(target_feature = "sse2") { others.fast_max(values) } else { others.max(values) }
}

/// The largest in every lane.
#[inline(always)]
fn largest_each(values: [f32; 4]) -> f32x4 {
    let values = larger_each(f32x4::splat(f32::NEG_INFINITY), f32x4::from(values));
    let [a, b, c, d] = values.to_array();
    let pairs = values.fast_max(f32x4::from([c, d, a, b]));
    let [a, b, c, d] = pairs.to_array();
    pairs.fast_max(f32x4::from([b, a, d, c]))
}

/// Passes over NaNs, and is minus infinity if there is nothing else.
#[inline(always)]
pub(crate) fn largest(values: [f32; 4]) -> f32 {
    largest_each(values).to_array()[0]
}

/// A bit for each lane `among` some that holds the largest value of these.
#[inline(always)]
pub(crate) fn places_of_largest(values: [f32; 4], among: u8) -> u8 {
    let is_out = (i32x4::splat(among.into()) & i32x4::from([1, 2, 4, 8])).simd_eq(i32x4::splat(0));
    // All bits set make a NaN.
    let values = f32x4::from(values) | f32x4::from_bits(is_out.cast_unsigned());
    values.simd_eq(largest_each(values.to_array())).to_bitmask() as u8
}

/// Storing all four lanes, and not only the one, spares the next vector load a long wait.
#[inline(always)]
pub(crate) fn with_lane(values: [f32; 4], lane: usize, value: f32) -> [f32; 4] {
    let is_chosen = i32x4::splat(lane as i32).simd_eq(i32x4::from([0, 1, 2, 3]));
    f32x4::from_bits(is_chosen.cast_unsigned()).select(f32x4::splat(value), values.into()).into()
}

/// A bit for each lane that is not NaN.
#[inline(always)]
pub(crate) fn known(values: [f32; 4]) -> u8 {
    !f32x4::from(values).is_nan().to_bitmask() as u8 & 15
}

#[inline(always)]
pub(crate) fn sum([a, b, c, d]: [f32; 4]) -> f32 {
    (a + c) + (b + d)
}

#[inline(always)]
pub(crate) fn each(of: impl FnMut(usize) -> f32) -> [f32; 4] {
    std::array::from_fn(of)
}

/// The logarithms of numbers above 0. That of anything else is -126.
#[inline(always)]
pub(crate) fn log2_each(numbers: f32x4) -> f32x4 {
    let bits = larger_each(f32x4::splat(f32::MIN_POSITIVE), numbers).to_bits().cast_signed();
    // Splits off a power of two that leaves a factor between √½ and √2.
    let exponent = (bits - FRAC_1_SQRT_2.to_bits().cast_signed()) >> 23_i32;
    let factor = f32x4::from_bits((bits - (exponent << 23_i32)).cast_unsigned());
    let s = (factor - 1.0) / (factor + 1.0);
    let square = s * s;
    exponent.round_float() + s * (2.0 * LOG2_E + square * (0.961_588 + square * 0.595_76))
}

#[inline(always)]
pub(crate) fn log2(number: f32) -> f32 {
    log2_each(f32x4::splat(number)).to_array()[0]
}

#[inline(always)]
pub(crate) fn ln(number: f32) -> f32 {
    LN_2 * log2(number)
}

/// Two to powers of at most 127. A NaN, or anything below -64, gives next to nothing.
#[inline(always)]
pub(crate) fn exp2_each(powers: f32x4) -> f32x4 {
    /// Adding this rounds to a whole number, and leaves that in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let powers = larger_each(f32x4::splat(-64.0), powers);
    let shifted = powers + ROUNDER;
    let x = powers - (shifted - ROUNDER);
    let high = 0.055_503_27 + x * (0.009_671_5 + x * 0.001_340_04);
    let factor = 1.0 + x * (LN_2 + x * (0.240_222_3 + x * high));
    f32x4::from_bits(factor.to_bits() + (shifted.to_bits() << 23_i32))
}

#[inline(always)]
pub(crate) fn exp2(power: f32) -> f32 {
    exp2_each(f32x4::splat(power)).to_array()[0]
}

/// `e^(x - max x)` for each, and 0 for a NaN.
#[inline(always)]
pub(crate) fn exponentials(logits: [f32; 4]) -> [f32; 4] {
    let gaps = f32x4::from(logits) - largest_each(logits);
    (!f32x4::from(logits).is_nan() & exp2_each(LOG2_E * gaps)).to_array()
}

/// Shares in proportion to the [`exponentials`].
#[inline(always)]
pub(crate) fn softmax(logits: [f32; 4]) -> [f32; 4] {
    normalised(exponentials(logits))
}

#[inline(always)]
pub(crate) fn normalised(weights: [f32; 4]) -> [f32; 4] {
    let total = sum(weights);
    weights.map(|weight| weight / total)
}

/// The index of a weight, drawn in proportion to it. Some weight must be above 0.
#[inline]
pub(crate) fn draw(weights: impl Iterator<Item = f32> + Clone, rng: &mut Rng) -> usize {
    let (mut left, mut drawn) = (rng.random::<f32>() * weights.clone().sum::<f32>(), 0);
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        (drawn, left) = (index, left - weight);
        if left < 0.0 {
            break;
        }
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_and_powers_match_the_standard_ones() {
        for step in -6000..6000 {
            let power = step as f32 / 100.3;
            let exact = f64::from(power).exp2();
            assert!((f64::from(exp2(power)) / exact - 1.0).abs() < 1e-6, "2^{power}");
            let (number, exact) = (exact as f32, f64::from(exact as f32).log2());
            let error = (f64::from(log2(number)) - exact).abs();
            assert!(error <= 1e-6 * exact.abs(), "log2({number}) is off by {error}");
        }
        assert_eq!((exp2(0.0), log2(1.0)), (1.0, 0.0));
    }
}
