//! One formation, solved: the chance of making its goal from each afterstate.

use std::io::{self, Read, Write};

use engine::{Afterstate, Board, Move, Outcome, Size};
use rayon::prelude::*;

use super::formation::{Formation, Tiles};
use super::numbering::{Blocks, Numbering};
use crate::values::solver::SolveError;
use crate::values::solver::checksummed::{Reader, Writer};

/// The stored form of a chance of 1.
const CERTAIN: f32 = u16::MAX as f32;

pub(super) struct Table {
    pub(super) formation: Formation,
    numbering: Numbering,
    layers: Vec<Vec<u16>>,
}

impl Table {
    /// Values the layers from the last to the first, and calls `step` before each.
    pub(super) fn solve(
        formation: Formation,
        mut step: impl FnMut() -> Result<(), SolveError>,
    ) -> Result<Self, SolveError> {
        let blocks = Blocks::new(&formation);
        let numbering = Numbering::new(&formation, &blocks);
        let mut table = Self { formation, numbering, layers: vec![Vec::new(); formation.layers()] };
        // The two layers that spawns lead to stay unrounded, so that rounding does not add up.
        let mut above = [Vec::new(), Vec::new()];
        for (number, layer) in blocks.layers.iter().enumerate().rev() {
            step()?;
            let afterstates = layer.par_iter().flat_map_iter(|block| blocks.afterstates(block));
            let chances: Vec<_> =
                afterstates.map(|after| table.over_spawns(after, &above)).collect();
            let round = |chance: &f32| (chance * CERTAIN + 0.5) as u16;
            table.layers[number] = chances.iter().map(round).collect();
            above.swap(0, 1);
            above[0] = chances;
        }
        Ok(table)
    }

    /// The mean over the spawns of the best move's chance. `above` holds the next two layers.
    #[inline]
    fn over_spawns(&self, after: Afterstate, above: &[Vec<f32>; 2]) -> f32 {
        let share = |(outcome, layer): (Outcome, &Vec<f32>)| {
            let slides = outcome.board.slides(Size::STANDARD);
            let chances = slides.map(|slide| self.chance(slide.after, layer, 1.0));
            outcome.probability as f32 * chances.fold(0.0, f32::max)
        };
        after.outcomes(Size::STANDARD).zip(above.iter().cycle()).map(share).sum()
    }

    #[inline(always)]
    fn chance<T: Copy + Default>(&self, after: Afterstate, layer: &[T], certain: T) -> T {
        if !self.formation.holds(after) {
            T::default()
        } else if self.formation.is_won(after) {
            certain
        } else {
            layer.get(self.numbering.number(after)).copied().unwrap_or_default()
        }
    }

    /// The chance after each legal move, on a board with its large tiles in the locked cells.
    pub(super) fn chances(&self, board: Board) -> [Option<f64>; 4] {
        let board = Board::from_bits(board.bits() | self.formation.locked);
        let layer = self.layers.get(Tiles::of(board.bits()).layer()).map_or(&[][..], Vec::as_slice);
        let slides = board.slides(Size::STANDARD);
        Move::ALL.map(|direction| {
            let chance = self.chance(slides.get(direction)?.after, layer, u16::MAX);
            Some(f64::from(chance) / f64::from(CERTAIN))
        })
    }

    pub(super) fn positions(&self) -> u64 {
        self.layers.iter().map(|layer| layer.len() as u64).sum()
    }

    pub(super) fn write(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
        output.word(self.formation.limits.bits())?;
        self.layers.iter().try_for_each(|layer| {
            output.word(layer.len() as u64)?;
            output.numbers(layer, u16::to_le_bytes)
        })
    }

    pub(super) fn read(
        formation: Formation,
        input: &mut Reader<impl Read>,
    ) -> Result<Self, SolveError> {
        let expect = |input: &mut Reader<_>, word| match input.word()? == word {
            true => Ok(()),
            false => Err(SolveError::Damaged("it holds other tables than were asked for")),
        };
        expect(input, formation.limits.bits())?;
        let numbering = Numbering::new(&formation, &Blocks::new(&formation));
        let layers = numbering.lengths.iter().map(|&length| {
            expect(input, length as u64)?;
            input.numbers(length, u16::from_le_bytes)
        });
        let layers = layers.collect::<Result<_, _>>()?;
        Ok(Self { formation, numbering, layers })
    }
}
