//! What the tables prove of one position, for people to read.

use engine::{Afterstate, Board, Move, Rules, Size, WideBoard};

use super::course::Tiles;
use super::keys::{key, masked_from};
use super::tables::Tables;

/// From an afterstate that is not kept, it looks so many moves ahead for a way back.
const DEPTH: u32 = 3;

/// Proven lower bounds on the chance of making the next large tile, after each move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chances {
    /// By move number, with `None` for an illegal move. One that leaves the tables for good has 0.
    pub moves: [Option<f64>; 4],
    /// The tile to be made.
    pub tile: u32,
}

impl Chances {
    /// The move with the highest bound. The tables' [advice](Tables::advice) may be another, since
    /// it also weighs the stretches to come.
    pub fn best(&self) -> Move {
        let bound = |direction: &Move| self.moves[*direction as usize].unwrap_or(-1.0);
        Move::ALL.into_iter().rev().max_by(|a, b| bound(a).total_cmp(&bound(b))).unwrap_or(Move::Up)
    }

    /// That bound.
    pub fn of_best(&self) -> f64 {
        self.moves[self.best() as usize].unwrap_or(0.0)
    }
}

impl Tables {
    /// The chances on a 4x4 board, or `None` if the tables prove nothing there.
    pub fn chances(&self, board: impl Into<WideBoard>) -> Option<Chances> {
        let (board, layer) = self.course.masked(&Tiles::on(board.into()), self.course.goal)?;
        let bound =
            |it| Some(self.bound(board, board.slide(Size::STANDARD, it)?.after, layer, DEPTH));
        let chances = Chances { moves: Move::ALL.map(bound), tile: 1 << self.course.step() };
        (chances.of_best() > 0.0).then_some(chances)
    }

    /// For an afterstate of this layer, which a move on `board` gave.
    fn bound(&self, board: Board, after: Afterstate, layer: usize, depth: u32) -> f64 {
        if self.course.ends_stretch(board.bits(), after.bits()) {
            return 1.0;
        }
        let key = key(masked_from(after.bits(), self.course.goal));
        if let Some(entry) = self.layers.get(layer).and_then(|layer| layer.find(key)) {
            return entry.bound.into();
        }
        let Some(depth) = depth.checked_sub(1) else { return 0.0 };
        let outcomes =
            Afterstate::from_bits(key).outcomes(Rules::STANDARD.with_four_chance(self.four_chance));
        let share = |(outcome, next): (engine::Outcome, usize)| {
            let slides = outcome.board.slides(Size::STANDARD);
            let bounds = slides.map(|slide| self.bound(outcome.board, slide.after, next, depth));
            outcome.probability * bounds.fold(0.0, f64::max)
        };
        outcomes.zip([layer + 1, layer + 2].into_iter().cycle()).map(share).sum::<f64>().min(1.0)
    }
}
