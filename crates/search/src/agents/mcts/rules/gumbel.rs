//! The root and interior rules of Gumbel MuZero (Danihelka and others, 2022), as DeepMind's mctx
//! states them. The tests hold the arithmetic to numbers that mctx computed.

use engine::{Move, Rng};
use rand::RngExt;
use rand::distr::Open01;

use super::halving::Halving;
use crate::agents::four_moves::{each, larger, largest, ln, softmax, sum};
use crate::agents::mcts::defaults::Tabled;
use crate::agents::mcts::moves::Moves;
use crate::agents::mcts::rule::{Root, Selection};
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};

/// `σ(Q) = value_scale · (visit_offset + max n) · Q`, with the completed `Q` scaled from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    value_scale: f32,
    visit_offset: f32,
}

impl Transform {
    fn read(params: &mut Params) -> Result<Self, ParamError> {
        let help = "How much Gumbel search weighs values against priors, for each visit";
        let value_scale = Tabled(params).number("value_scale", 0.0..=1e6, help)?;
        let help = "The visits that Gumbel search adds to the most visited move's for that weight";
        Ok(Self {
            value_scale,
            visit_offset: Tabled(params).number("visit_offset", 0.0..=1e9, help)?,
        })
    }

    /// `logit + σ` for each legal move, and NaN for the others.
    fn improved_logits(self, moves: &Moves<'_>) -> [f32; 4] {
        let priors = moves.priors().map(|prior| prior.max(f32::MIN_POSITIVE));
        let worths = completed_worths(moves, priors);
        let lowest = -largest(worths.map(|worth| -worth));
        let range = larger(1e-8, largest(worths) - lowest);
        let weight = self.value_scale * (self.visit_offset + largest(moves.visits())) / range;
        each(|index| ln(priors[index]) + weight * (worths[index] - lowest))
    }
}

/// A move that has no worth gets `(v + N · Σ π Q / Σ π) / (1 + N)`, with the sums over those that
/// have. The board's own value `v` is the evaluator's worth of its best move.
fn completed_worths(moves: &Moves<'_>, priors: [f32; 4]) -> [f32; 4] {
    let mut worths = moves.worths();
    let of_known = |terms: [f32; 4]| {
        sum(each(|index| if worths[index].is_nan() { 0.0 } else { terms[index] }))
    };
    let own_value = moves.iter().filter_map(|it| it.own_worth()).reduce(larger);
    let mixed = own_value.map_or(0.0, |own_value| {
        let mean = of_known(each(|index| priors[index] * worths[index])) / of_known(priors);
        let visits = of_known(moves.visits());
        (own_value + visits * mean) / (1.0 + visits)
    });
    moves.iter().for_each(|it| worths[it.direction() as usize] = it.worth().unwrap_or(mixed));
    worths
}

pub(super) fn selection(params: &mut Params) -> Result<Transform, ParamError> {
    Transform::read(params)
}

/// Takes the largest `softmax(logit + σ) − n / (1 + N)`.
impl Selection for Transform {
    fn select(&mut self, moves: &Moves<'_>, _: &mut Rng) -> Result<Move, AgentError> {
        let (policy, total) = (softmax(self.improved_logits(moves)), moves.total_visits());
        Ok(moves.best_by(|it| policy[it.direction() as usize] - it.visits() / (1.0 + total)))
    }

    fn uses_priors(&self) -> bool {
        true
    }
}

/// Halves on `g + logit + σ`, with Gumbel noise `g` drawn once for each search, and plays the best.
#[derive(Clone)]
pub(super) struct GumbelRoot {
    transform: Transform,
    noise_scale: f32,
    noise: [f32; 4],
    halving: Halving,
}

pub(super) fn root(params: &mut Params) -> Result<GumbelRoot, ParamError> {
    params.only_if(false, "final", "a root other than `gumbel`, which plays its own winner")?;
    let transform = Transform::read(params)?;
    let help = "The scale of the Gumbel noise at the root; 0 suits play that is not for training";
    let noise_scale = Tabled(params).number("gumbel_noise", 0.0..=1e3, help)?;
    Ok(GumbelRoot { transform, noise_scale, noise: [0.0; 4], halving: Halving::default() })
}

fn scores(transform: Transform, noise: [f32; 4], moves: &Moves<'_>) -> [f32; 4] {
    let logits = transform.improved_logits(moves);
    each(|index| noise[index] + logits[index])
}

impl Root for GumbelRoot {
    fn start(&mut self, moves: &Moves<'_>, rng: &mut Rng) {
        self.noise = each(|_| -self.noise_scale * ln(-ln(rng.sample(Open01))));
        self.halving.start(moves, rng);
    }

    fn select(&mut self, moves: &Moves<'_>, progress: f32, _: &mut Rng) -> Option<Move> {
        self.halving.next(moves, progress, || scores(self.transform, self.noise, moves))
    }

    fn needs_results(&self, progress: f32) -> bool {
        self.halving.needs_results(progress)
    }

    fn is_finalist(&self, moves: &Moves<'_>, direction: Move) -> bool {
        let (scores, contenders) =
            (scores(self.transform, self.noise, moves), self.halving.contenders());
        let is_beaten_by = |&other: &Move| scores[other as usize] > scores[direction as usize];
        contenders.contains(&direction) && !contenders.iter().any(is_beaten_by)
    }

    fn uses_priors(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value as Json;

    use super::*;
    use crate::agents::mcts::tests::{Sibling, with_moves};

    #[test]
    fn the_arithmetic_is_that_of_mctx() {
        let cases: Vec<Json> =
            serde_json::from_str(include_str!("../../../../tests/fixtures/gumbel.json")).unwrap();
        assert!(cases.len() >= 50);
        let mut transform = Transform { value_scale: 0.1, visit_offset: 50.0 };
        for case in cases {
            let of = |key: &str| {
                Vec::from_iter(
                    case[key].as_array().unwrap().iter().map(|n| n.as_f64().unwrap() as f32),
                )
            };
            let [worths, visits, priors, noise] = ["q", "visits", "priors", "gumbel"].map(of);
            let siblings = Vec::from_iter((0..worths.len()).map(|index| Sibling {
                worth: if visits[index] > 0.0 { worths[index] } else { f32::NAN },
                own_worth: case["value"].as_f64().unwrap() as f32,
                visits: visits[index] as u32,
                prior: priors[index],
                ..Sibling::default()
            }));
            with_moves(&siblings, 1.0, |moves| {
                let noise = each(|index| noise.get(index).copied().unwrap_or(0.0));
                let policy = softmax(transform.improved_logits(moves));
                let root = softmax(scores(transform, noise, moves));
                for (ours, theirs) in [(policy, of("policy")), (root, of("root_policy"))] {
                    let errors = ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs());
                    assert!(errors.clone().all(|error| error < 1e-4), "{ours:?} in {case}");
                }
                let selected = transform.select(moves, &mut engine::agent_rng(1, 0)).unwrap();
                assert_eq!(case["selected"], selected as usize, "{case}");
            });
        }
    }
}
