//! Holding a decision against a study's reference.

use std::collections::HashMap;

use engine::Game;
use search::{AgentError, Decision, Meaning, Setup, Unit};
use serde::{Deserialize, Serialize};

use crate::experiment::config::Variant;
use crate::experiment::folder::{Judgement, Regret, StudyEntry};

/// Searches compute in `f32`, so values that differ by this share of their size are equal.
const ROUNDING: f64 = 1e-6;

/// What the reference says of one position. Numbers are kept as their bits, so that they come back
/// from the cache exactly.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Answer {
    value: u64,
    /// The value of the move that it chose.
    chosen: u64,
    /// That of each legal move, in numbered order.
    moves: [Option<u64>; 4],
}

impl Answer {
    /// An error unless the decision values every legal move.
    pub(super) fn of(decision: &Decision, position: &Game) -> Result<Self, AgentError> {
        let mut moves = [None; 4];
        for slide in position.board().slides(position.size()) {
            let direction = slide.direction;
            let value = decision.estimates[direction as usize].map(|estimate| estimate.value);
            let value = value.filter(|value| value.is_finite()).ok_or_else(|| {
                format!("it gave no value to {direction}, and a reference must value every move")
            })?;
            moves[direction as usize] = Some(value.to_bits());
        }
        let chosen = moves[decision.direction as usize].ok_or("its move is illegal")?;
        Ok(Self { value: decision.value().map_or(chosen, f64::to_bits), chosen, moves })
    }
}

/// A reference, and its answer for every position of a book.
pub(crate) struct Judge {
    pub(super) reference: Variant,
    pub(super) meaning: Meaning,
    /// By the text of the board.
    pub(super) answers: HashMap<String, Answer>,
    pub(crate) entry: StudyEntry,
}

impl Judge {
    pub(super) fn judge(
        &self,
        agent: &Variant,
        decision: &Decision,
        position: &Game,
        setup: &Setup,
    ) -> Result<(Judgement, Regret), AgentError> {
        let answer = self.answers[&position.true_board().to_string()];
        let move_values = answer.moves.map(|bits| bits.map(f64::from_bits));
        let [reference_value, chosen] = [answer.value, answer.chosen].map(f64::from_bits);
        let rounding = ROUNDING * reference_value.abs().max(1.0);

        let loss =
            chosen - move_values[decision.direction as usize].ok_or("its move is illegal")?;
        let agrees = loss <= rounding;
        let regret =
            Regret { total: if agrees { 0.0 } else { loss }, optimal_share: f64::from(agrees) };

        let is_comparable = self.shares_unit(agent, agent.blueprint.meaning(setup)?, position);
        let value = decision.value().filter(|value| is_comparable && value.is_finite());
        let settled =
            |it: f64| if (it - reference_value).abs() <= rounding { reference_value } else { it };
        Ok((Judgement { value: value.map(settled), reference_value, move_values }, regret))
    }

    /// Whether the agent's value of this position may be subtracted from the reference's.
    fn shares_unit(&self, agent: &Variant, meaning: Meaning, position: &Game) -> bool {
        let scale = |of: &Variant, it: Meaning| {
            let board = it.view(position.board());
            (it.unit, it.lost, it.point_reward, it.move_reward, of.blueprint.discount(), board)
        };
        // Points are the same for everyone. Any other unit is one evaluator's own.
        let is_evaluator = |(path, _): &(&str, _)| path.starts_with("evaluator.");
        let [own, other] = [agent, &self.reference].map(|it| it.parameters().filter(is_evaluator));
        scale(agent, meaning) == scale(&self.reference, self.meaning)
            && (meaning.unit == Unit::Score || own.eq(other))
    }
}
