//! From what one tree or several found at the root, to the move that is played.

use engine::{Move, Rng};

use super::settings::{FinalChoice, Settings};
use crate::agents::four_moves::{draw, each, exp2, larger, largest, log2, places_of_largest};
use crate::contract::agent::{Decision, Estimate, TreeStats};

/// What a search found at its root, by direction.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub(super) visits: [u64; 4],
    /// NaN for a move that is illegal or has none.
    pub(super) worths: [f32; 4],
    /// A bit for each move that may be played.
    pub(super) finalists: u8,
    pub(super) policy: [f32; 4],
    pub(super) value: f32,
    pub(super) tree: TreeStats,
}

impl Verdict {
    /// Adds the visits of another tree, and averages its findings in by them.
    pub(super) fn joined(self, other: Self) -> Self {
        let mean = |ours: f32, theirs: f32, [n, m]: [u64; 2]| match (ours.is_nan(), theirs.is_nan())
        {
            (false, false) => ours + (theirs - ours) * m as f32 / (n + m).max(1) as f32,
            _ => ours.max(theirs),
        };
        let totals = [self, other].map(|it| it.visits.iter().sum());
        let visits = |it: usize| [self.visits[it], other.visits[it]];
        Self {
            visits: std::array::from_fn(|it| self.visits[it] + other.visits[it]),
            worths: each(|it| mean(self.worths[it], other.worths[it], visits(it))),
            finalists: self.finalists | other.finalists,
            policy: each(|it| mean(self.policy[it], other.policy[it], totals)),
            value: mean(self.value, other.value, totals),
            tree: TreeStats {
                depth: self.tree.depth.max(other.tree.depth),
                nodes: self.tree.nodes + other.tree.nodes,
                capped: self.tree.capped || other.tree.capped,
            },
        }
    }

    pub(super) fn decision(&self, settings: &Settings, rng: &mut Rng) -> Decision {
        let known = |value: f32| Some(f64::from(value)).filter(|value| !value.is_nan());
        let estimate =
            |it: usize| Some(Estimate { value: known(self.worths[it])?, visits: self.visits[it] });
        Decision {
            direction: self.final_move(settings, rng),
            estimates: std::array::from_fn(estimate),
            tree: Some(self.tree),
            board_value: known(self.value),
            policy: Some(self.policy),
        }
    }

    fn final_move(&self, settings: &Settings, rng: &mut Rng) -> Move {
        let visits = self.visits.map(|count| count as f32);
        let most = largest(visits);
        if settings.final_temperature > 0.0 && most > 0.0 {
            let weight = |visits: f32| {
                visits.min(1.0) * exp2(log2(visits / most) / settings.final_temperature)
            };
            return Move::ALL[draw(visits.map(weight).into_iter(), rng)];
        }
        let leaders = match settings.final_choice {
            FinalChoice::Visits => places_of_largest(visits, self.finalists),
            FinalChoice::Value => self.finalists,
        };
        let best = places_of_largest(self.worths.map(|worth| larger(f32::MIN, worth)), leaders);
        Move::ALL[best.trailing_zeros() as usize % 4]
    }
}
