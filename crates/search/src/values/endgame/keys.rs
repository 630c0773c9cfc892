//! Afterstates as a table knows them: with the large tiles masked, and turned one way of the eight.

use engine::{Board, Size};

/// The exponent that stands for any large tile. Two of these slide, but never merge.
pub(super) const LARGE: u32 = Board::MAX_EXPONENT as u32;
/// The lowest bit of every cell.
const CELLS: u64 = u64::MAX / 0xF;

/// The lowest bit of each cell whose exponent is at least `least`, which is from 1 to 15.
#[inline(always)]
pub(super) const fn cells_from(bits: u64, least: u32) -> u64 {
    // The three low bits of a cell carry into its fourth if they are large enough.
    let carried = (bits & (7 * CELLS)) + CELLS * ((16 - least as u64) % 8);
    (if least > 8 { carried & bits } else { carried | bits }) >> 3 & CELLS
}

/// Only the tiles whose exponent is at least `least`.
#[inline(always)]
pub(super) const fn tiles_from(bits: u64, least: u32) -> u64 {
    bits & (cells_from(bits, least) * 0xF)
}

/// With [`LARGE`] in place of each tile whose exponent is at least `least`.
#[inline(always)]
pub(super) const fn masked_from(bits: u64, least: u32) -> u64 {
    bits | (cells_from(bits, least) * 0xF)
}

/// One key for the eight images of an afterstate. The larger tiles choose among the images before
/// the smaller ones do, so a formation keeps facing one way, and the guide learns it only once.
#[inline(always)]
pub(super) fn key(bits: u64) -> u64 {
    type Rank = (u64, u64, u64);
    #[inline(always)]
    fn rank(image: Board) -> Rank {
        (cells_from(image.bits(), LARGE), cells_from(image.bits(), 8), image.bits())
    }
    // Without branches, many keys are found at once in vector lanes.
    #[inline(always)]
    fn lesser(a: Rank, b: Rank) -> Rank {
        let is_less = (b.0 < a.0) | (b.0 == a.0) & ((b.1 < a.1) | (b.1 == a.1) & (b.2 < a.2));
        let pick = |a, b| if is_less { b } else { a };
        (pick(a.0, b.0), pick(a.1, b.1), pick(a.2, b.2))
    }
    let [a, b, c, d, e, f, g, h] = Board::from_bits(bits).symmetries(Size::STANDARD);
    let upright = lesser(lesser(rank(a), rank(b)), lesser(rank(c), rank(d)));
    lesser(upright, lesser(lesser(rank(e), rank(f)), lesser(rank(g), rank(h)))).2
}

/// Half the sum of the tiles that are not masked.
pub(super) fn small_layer(bits: u64) -> usize {
    Board::from_bits(bits ^ tiles_from(bits, LARGE)).tile_sum() as usize / 2
}

pub(super) const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// A hash whose upper bits are good.
#[inline(always)]
pub(super) const fn scrambled(bits: u64) -> u64 {
    (bits ^ bits >> 29).wrapping_mul(GOLDEN)
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn cells_are_found_as_by_a_loop(bits: u64, least in 1..=15_u32) {
            let mark = |cell: u64| u64::from(bits >> (4 * cell) & 0xF >= u64::from(least)) << (4 * cell);
            assert_eq!(cells_from(bits, least), (0..16_u64).map(mark).sum::<u64>());
        }

        #[test]
        fn all_images_have_one_of_them_as_their_key(bits: u64) {
            let images = Board::from_bits(bits).symmetries(Size::STANDARD).map(Board::bits);
            assert!(images.contains(&key(bits)));
            assert_eq!(images.map(key), [key(bits); 8]);
        }
    }
}
