//! What a move and a value mean in the real game.

use engine::{Game, Move, WideBoard};
use search::Unit;

/// The true tiles after a legal move and before its spawn, and the move's reward.
pub(crate) fn true_slide(game: &Game, direction: Move) -> Option<(WideBoard, u32)> {
    game.true_board().slide(game.rules(), direction)
}

/// Continues `A value is`.
pub(super) fn meaning_of_values(unit: Unit) -> &'static str {
    match unit {
        Unit::Score => "the score that the rest of the game is expected to bring",
        Unit::Lifetime => "a measure of how long the game should last, not in points",
        _ => "a rating on the agent's own scale, not in points: more is better",
    }
}
