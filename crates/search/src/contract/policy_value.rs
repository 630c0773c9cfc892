//! Evaluators of boards, such as the networks of AlphaZero and PPO.

use engine::{Board, Size};

use super::batching::Batched;
use super::error::{AgentError, Stopped};
use super::evaluator::{Batch, Evaluator, unsound_value};
use super::turn::Turn;

/// Values boards to move in, and gives each a policy over its four moves. Make its recipe with
/// [`Params::policy_value`](crate::Params::policy_value).
///
/// One call may hold the boards of many games, so what it says of a board must not depend on the
/// others in the call, or on earlier calls.
pub trait PolicyValue: Send {
    /// Fills `request.values` and `request.policies`.
    ///
    /// # Errors
    /// An error ends every game that waits for this call.
    fn evaluate(&mut self, request: BoardRequest<'_>) -> Result<(), AgentError>;
}

/// The boards that are waiting for a [`PolicyValue`].
#[non_exhaustive]
pub struct BoardRequest<'a> {
    /// Their size.
    pub size: Size,
    /// There is at least one, and each has a legal move.
    pub boards: &'a [Board],
    /// For each board, what the rest of the game is worth, the next move's reward included.
    pub values: &'a mut [f32],
    /// For each board, a weight of at least 0 for each move, in numbered order. The search drops
    /// the illegal ones, and divides the others by their sum. They start out equal.
    pub policies: &'a mut [[f32; 4]],
}

/// A board's value and policy.
pub(crate) type Appraisal = (f32, [f32; 4]);

/// Stands in for a [`PolicyValue`] within one agent, and checks what it says.
pub(crate) struct BoardValuer {
    batched: Batched<Board, Appraisal>,
    lost: f32,
    open_boards: Vec<Board>,
    answers: Vec<Appraisal>,
}

impl BoardValuer {
    pub(crate) fn new(batched: Batched<Board, Appraisal>, lost: f32) -> Self {
        Self { batched, lost, open_boards: Vec::new(), answers: Vec::new() }
    }

    /// Replaces `appraisals` with those of `boards`. Their values count from a lost game, and their
    /// policies have weight on some legal move, and on no other. A finished game is not asked about.
    pub(crate) fn appraise(
        &mut self,
        boards: &[Board],
        appraisals: &mut Vec<Appraisal>,
        turn: &mut Turn,
    ) -> Result<(), Stopped> {
        let size = turn.size();
        self.open_boards.clear();
        self.open_boards.extend(boards.iter().filter(|board| !board.is_game_over(size)));
        turn.ask(&self.batched, &self.open_boards, &mut self.answers)?;
        let mut answers = self.answers.iter();
        appraisals.clear();
        for &board in boards {
            let legal = board.legal_mask(size);
            let Some(&(value, policy)) = (legal != 0).then(|| answers.next()).flatten() else {
                appraisals.push((0.0, [0.0; 4]));
                continue;
            };
            let if_legal = |weights: [f32; 4]| -> [f32; 4] {
                std::array::from_fn(|it| if legal >> it & 1 == 1 { weights[it] } else { 0.0 })
            };
            let fault = if !is_sound(value - self.lost) {
                unsound_value(value, self.lost)
            } else if !if_legal(policy).into_iter().all(is_sound) {
                format!(
                    "the policy {policy:?}, not finite weights of at least 0. Logits need a softmax"
                )
            } else {
                let policy = Some(if_legal(policy)).filter(|it| *it != [0.0; 4]);
                appraisals.push((value - self.lost, policy.unwrap_or(if_legal([1.0; 4]))));
                continue;
            };
            return Err(turn.fail(format!("the evaluator gave the board {board} {fault}")));
        }
        Ok(())
    }
}

/// For the agents that value afterstates: the mean over the boards of all spawns.
impl Evaluator for BoardValuer {
    fn evaluate(&mut self, batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        let rules = turn.rules();
        let outcomes = |after: engine::Afterstate| {
            after.outcomes(rules).filter(|outcome| outcome.probability > 0.0)
        };
        let boards = batch.afterstates.iter().flat_map(|&after| outcomes(after));
        let (boards, mut appraisals) = (Vec::from_iter(boards.map(|it| it.board)), Vec::new());
        self.appraise(&boards, &mut appraisals, turn)?;
        // The search counts one simulation for each afterstate.
        turn.count((boards.len() - batch.afterstates.len()) as u64, 0);
        let mut values = appraisals.into_iter().map(|(value, _)| f64::from(value));
        batch.fill(|after| {
            let terms = outcomes(after).zip(values.by_ref());
            terms.map(|(outcome, value)| outcome.probability * value).sum::<f64>() as f32
        });
        Ok(())
    }
}

fn is_sound(number: f32) -> bool {
    (0.0..=f32::MAX).contains(&number)
}
