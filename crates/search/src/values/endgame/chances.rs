//! What the tables say of one position.

use engine::Move;

/// The chance of making the next large tile, after each move and perfect play from there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chances {
    /// By move number, with `None` for an illegal move. One that breaks the formation has 0.
    pub moves: [Option<f64>; 4],
    /// The tile to be made.
    pub tile: u32,
}

impl Chances {
    /// The move with the best chance, and of equals the first.
    pub fn best(&self) -> Move {
        let best = Some(self.of_best());
        Move::ALL[self.moves.iter().position(|&chance| chance == best).unwrap_or(0)]
    }

    /// The chance after the best move.
    pub fn of_best(&self) -> f64 {
        self.moves.into_iter().flatten().fold(0.0, f64::max)
    }
}
