//! A solved game.

use engine::{Afterstate, Board, Move, Rules};

use super::layer::{self, Layer};

/// Values closer than this are a tie that rounding broke.
const TIE: f64 = 1e-9;

/// The expected future score of every reachable position under perfect play.
///
/// A position counts as reachable if some mix of 2s and 4s leads to it, whatever the chance of a 4.
#[derive(Debug, PartialEq)]
pub struct Solution {
    pub(super) rules: Rules,
    pub(super) layers: Vec<Layer>,
    pub(super) states: u64,
    pub(super) optimal_score: f64,
    /// The chance that perfect play ends with each exponent as its largest.
    pub(super) endings: [f64; 16],
}

impl Solution {
    /// The game that was solved. Its largest tile is the usual one, and no small board nears that.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whether this is the solution of a game with these rules.
    pub fn solves(&self, rules: Rules) -> bool {
        (self.rules.size, self.rules.four_chance) == (rules.size, rules.four_chance)
    }

    /// The number of reachable boards up to symmetry, finished ones included.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// The expected score of a whole game under perfect play.
    pub fn optimal_score(&self) -> f64 {
        self.optimal_score
    }

    /// Each tile from 4 up that perfect play can reach, and the chance that it does.
    pub fn tile_rates(&self) -> Vec<(u32, f64)> {
        let rate = |exponent: usize| {
            (1 << exponent, self.endings[exponent..].iter().sum::<f64>().min(1.0))
        };
        (2..16).map(rate).take_while(|&(_, rate)| rate > 0.0).collect()
    }

    /// The expected future score of an afterstate, or `None` if no game reaches it.
    pub fn value(&self, after: Afterstate) -> Option<f64> {
        let (size, board) = (self.rules.size, after.as_board());
        let layer = self.layers.get(layer::number_of(board))?;
        let place = layer.keys.binary_search(&layer::key(size, board)).ok()?;
        Some(layer.values[place])
    }

    /// Each move's reward plus the exact value of its afterstate, with `None` for an illegal move.
    /// The whole is `None` if the solution does not cover the board, since no game reaches it.
    pub fn move_values(&self, board: Board) -> Option<[Option<f64>; 4]> {
        let mut values = [None; 4];
        for slide in board.slides(self.rules.size) {
            let value = self.value(slide.after)?;
            values[slide.direction as usize] = Some(f64::from(slide.reward) + value);
        }
        Some(values)
    }

    /// The expected score that a move gives away: exactly 0 for an optimal one.
    /// `None` if the move is illegal or the board is not covered.
    pub fn regret(&self, board: Board, direction: Move) -> Option<f64> {
        let values = self.move_values(board)?;
        let best = values.into_iter().flatten().fold(0.0, f64::max);
        let regret = best - values[direction as usize]?;
        Some(if regret < TIE { 0.0 } else { regret })
    }
}
