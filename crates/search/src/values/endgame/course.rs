//! The part of a game that a set of tables covers.

use std::ops::Range;

use engine::{Afterstate, Board, WideBoard};

use super::keys::{LARGE, cells_from, masked_from, small_layer};

/// The exponent of 512. A stretch ends with the next such tile, unless the goal is smaller.
const LARGEST_STEP: u32 = 9;
/// The exponent of the least tile that stands in for a large one, earlier in a game.
pub(super) const LEAST_STAND_IN: u32 = 7;
/// How many layers the sum of the tiles may pass the last goal before that is made.
const SPARE_LAYERS: usize = 64;

/// Stretches that follow one another, each of which makes a 512 beside some large tiles.
///
/// A tile is large from the `goal` up. Large tiles slide but never merge, so one table serves
/// whatever they are, and each goal that is made becomes one more of them. Positions fall into
/// layers by half the sum of the other tiles and of those goals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    /// The number of large tiles at the start.
    pub large: u32,
    /// The exponent of the least large tile, from 3 to 14.
    pub goal: u32,
    /// The sum of the other tiles at the start, which is a whole number of stretches.
    pub from: u32,
    /// Each stretch's share of the positions. The last one must end with a goal.
    pub shares: &'static [u8],
    /// Cells, numbered row by row, in the order in which the tiles lie from the largest down. Play
    /// starts in it, and is free to leave it.
    pub formation: &'static [u8],
    /// One afterstate to start from instead, with a 32768 for each large tile.
    pub start: Option<Afterstate>,
}

impl Course {
    /// The exponent of the tile that ends a stretch.
    pub(super) fn step(&self) -> u32 {
        self.goal.min(LARGEST_STEP)
    }

    /// Whether such a tile has been made between these two positions.
    #[inline(always)]
    pub(super) fn ends_stretch(&self, before: u64, after: u64) -> bool {
        cells_from(after, self.step()).count_ones() > cells_from(before, self.step()).count_ones()
    }

    /// The layers from the start to the first in which the last goal can be made.
    pub(super) fn stretches(&self) -> Range<usize> {
        let first = self.from as usize / 2;
        first..first + (self.shares.len() << (self.step() - 1))
    }

    /// All layers that hold positions.
    pub(super) fn layers(&self) -> Range<usize> {
        self.stretches().start..self.stretches().end + SPARE_LAYERS
    }

    pub(super) fn stretch_of(&self, layer: usize) -> usize {
        let Range { start, end } = self.stretches();
        (layer.clamp(start, end - 1) - start) >> (self.step() - 1)
    }

    /// The stretches on both sides of a goal are equally crowded, so they learn in one guide.
    pub(super) fn guide_of(&self, layer: usize) -> usize {
        (self.stretch_of(layer) + 1 - (self.from >> self.step() & 1) as usize) / 2
    }

    /// The number of large tiles once the course is over.
    pub(super) fn large_at_end(&self) -> u32 {
        self.large + (self.stretches().end >> (self.goal - 1)) as u32
    }

    /// The layer of a key, which has at least as many large tiles as the start.
    pub(super) fn layer_of(&self, key: u64) -> usize {
        let goals = cells_from(key, LARGE).count_ones() - self.large;
        ((goals as usize) << (self.goal - 1)) + small_layer(key)
    }

    /// The board with the tiles from the exponent `least` up masked, and its layer. `None` if two
    /// of those tiles are equal, or the course does not pass through there.
    #[inline]
    pub(super) fn masked(&self, tiles: &Tiles, least: u32) -> Option<(Board, usize)> {
        let large = (tiles.present >> least).count_ones();
        if tiles.repeated >> least != 0 || !(self.large..self.large_at_end()).contains(&large) {
            return None;
        }
        let bits = masked_from(tiles.bits, least);
        let layer = self.layer_of(bits);
        self.layers().contains(&layer).then_some((Board::from_bits(bits), layer))
    }

    /// The ways in which a board lies on the course. Short of its large tiles, a board's largest
    /// ones crowd it in the same way for a while, so the stretch after the first goal serves too.
    #[inline]
    pub(super) fn views(&self, tiles: &Tiles) -> impl Iterator<Item = (Board, usize)> {
        let smaller = (0..self.large).fold(tiles.present, |set, _| set & !(1 << (set | 1).ilog2()));
        let next = (smaller | 1).ilog2();
        let early = (LEAST_STAND_IN..self.goal).contains(&next).then_some(next);
        [Some(self.goal), early].into_iter().filter_map(|least| self.masked(tiles, least?))
    }
}

/// A position's true tiles.
pub(super) struct Tiles {
    /// With a 32768 for anything larger.
    bits: u64,
    /// A bit for each exponent that occurs, and for each that occurs twice.
    present: u32,
    repeated: u32,
}

impl Tiles {
    #[inline]
    pub(super) fn on(board: WideBoard) -> Self {
        Self::of(|cell| board.exponent(cell / 4, cell % 4))
    }

    #[inline]
    pub(super) fn of(exponent_in: impl Fn(usize) -> u8) -> Self {
        (0..16).fold(Self { bits: 0, present: 0, repeated: 0 }, |tiles, cell| {
            let exponent = u32::from(exponent_in(cell));
            Self {
                bits: tiles.bits | u64::from(exponent.min(LARGE)) << (4 * cell),
                present: tiles.present | 1 << exponent,
                repeated: tiles.repeated | tiles.present & 1 << exponent,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_four_largest_tiles_stand_in_for_large_ones_if_they_differ_and_are_128_or_more() {
        let shares = &[1, 1, 1];
        let course = Course { large: 3, goal: 10, from: 512, shares, formation: &[], start: None };
        let views = |top: &str| {
            let board: Board = format!("{top}/8 4 . ./. . . ./. . . .").parse().unwrap();
            Vec::from_iter(course.views(&Tiles::on(board.into())))
        };
        let late = views("8192 4096 2048 1024");
        assert_eq!(late, [(Board::from_bits(0x0023_FFFF), 512 + 6)]);
        assert_eq!(views("2048 512 256 128"), late);
        assert_eq!(views("2048 512 256 64"), []);
        assert_eq!(views("2048 512 256 256"), []);
    }
}
