//! What the rollouts from an afterstate are worth.

/// A move adds 2.2 to the tile sum, and building 1024s scores about 9 points for each unit of it.
/// This puts survival on the scale of the rewards that the search adds to it.
const POINTS_A_MOVE: f64 = 20.0;
/// About what good play still scores from a safe board, far beyond where a rollout ends.
const POINTS_OF_SAFETY: f32 = 20_000.0;
/// A board is half safe when its rollouts last this many moves.
const HALF_SAFE_MOVES: f32 = 10.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Objective {
    Score,
    Survival,
    /// The score, plus a bonus that levels off with the mean length of the rollouts. A search
    /// outlives any rollout unless it is trapped, so 5 moves against 10 matter, and 50 against 55
    /// do not. It takes a tree to gain by this, where spawns average the bonuses of their boards.
    Safety,
}

impl Objective {
    pub(super) const NAMES: &[(&str, Self)] =
        &[("score", Self::Score), ("survival", Self::Survival), ("safety", Self::Safety)];

    /// The worth of `samples` rollouts with this total score and this total of moves.
    pub(super) fn value(self, score: f64, moves: f64, samples: u32) -> f32 {
        let mean = |total: f64| total as f32 / samples as f32;
        match self {
            Self::Score => mean(score),
            Self::Survival => mean(moves * POINTS_A_MOVE),
            Self::Safety => {
                mean(score) + POINTS_OF_SAFETY * mean(moves) / (mean(moves) + HALF_SAFE_MOVES)
            }
        }
    }
}
