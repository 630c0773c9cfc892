//! The plain root, and [sequential halving](crate::agents::halving) by worth.

use engine::{Move, Rng};

use crate::agents::four_moves::larger;
use crate::agents::halving::rounds;
use crate::agents::mcts::moves::Moves;
use crate::agents::mcts::rule::Root;
use crate::contract::params::{ParamError, Params, Value};

#[derive(Clone)]
pub(super) struct AsElsewhere;

impl Root for AsElsewhere {
    fn select(&mut self, _: &Moves<'_>, _: f32, _: &mut Rng) -> Option<Move> {
        None
    }
}

/// The moves that are still in the running.
#[derive(Clone, Default)]
pub(super) struct Halving {
    /// Best first, as of the last cut.
    contenders: Vec<Move>,
    /// The rounds still to come, the next one last: its moves, and the progress at its end.
    rounds: Vec<(usize, f64)>,
    round_end: f32,
}

pub(super) fn configure(params: &mut Params) -> Result<Halving, ParamError> {
    if params.value("final") == Some(&Value::Text("visits".into())) {
        let reason =
            "cannot be `visits` under sequential halving, whose finalists have equal visits";
        return Err(params.refuse("final", reason));
    }
    Ok(Halving::default())
}

impl Root for Halving {
    fn start(&mut self, moves: &Moves<'_>, _: &mut Rng) {
        self.contenders.clear();
        self.contenders.extend(moves.iter().map(|it| it.direction()));
        self.rounds.clear();
        self.rounds.extend(rounds(self.contenders.len()));
        self.rounds.reverse();
        self.round_end = 0.0;
    }

    /// The least visited contender, after any cut that is due.
    fn select(&mut self, moves: &Moves<'_>, progress: f32, _: &mut Rng) -> Option<Move> {
        while progress >= self.round_end
            && let Some((survivors, end)) = self.rounds.pop()
        {
            let worths = moves.worths().map(|worth| larger(f32::NEG_INFINITY, worth));
            self.contenders.sort_by(|&a, &b| worths[b as usize].total_cmp(&worths[a as usize]));
            self.contenders.truncate(survivors);
            self.round_end = end as f32;
        }
        let (visits, contenders) = (moves.visits(), self.contenders.iter().copied());
        contenders.min_by(|&a, &b| visits[a as usize].total_cmp(&visits[b as usize]))
    }

    fn needs_results(&self, progress: f32) -> bool {
        let is_cut = |&(survivors, _): &(usize, f64)| survivors < self.contenders.len();
        progress >= self.round_end && self.rounds.last().is_some_and(is_cut)
    }

    fn is_finalist(&self, _: &Moves<'_>, direction: Move) -> bool {
        self.contenders.contains(&direction)
    }
}
