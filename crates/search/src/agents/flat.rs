//! Flat Monte Carlo: rollouts from each legal move, and the best mean wins.

use engine::{Afterstate, Rng, Size, Slide};
use rand::SeedableRng;

use super::halving;
use crate::contract::agent::{Agent, Decision};
use crate::contract::budget::Budget;
use crate::contract::error::AgentError;
use crate::contract::error::Stopped;
use crate::contract::evaluator::Order;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::params::{ParamError, Params, Value};
use crate::contract::recipe::AgentRecipe;
use crate::contract::turn::Turn;
use crate::values::rollout::cut_if_hurried;

/// The most samples of a move in one batch, which keeps its results in the cache.
const MAX_SAMPLES: u64 = 2048;
/// The same when batches overlap: enough to fill the lanes while the last one's longest game ends.
const MAX_OVERLAPPING_SAMPLES: u64 = 128;
/// Under a time budget they are fewer, to leave little unfinished at the deadline.
const MAX_TIMED_SAMPLES: u64 = 64;

pub(super) fn configure(params: &mut Params) -> Result<AgentRecipe, ParamError> {
    params.budget(Budget::simulations(1600))?;
    cut_if_hurried(params);
    if params.size() == Size::STANDARD {
        params.defaults.add("evaluator.kind=rollout", "overlap=true");
    }
    let evaluator = params.evaluator("rollout")?;
    let halving = params.flag("halving", true, "Drop the worse half of the moves at half time")?;
    let common_random_numbers =
        params.flag("common_random_numbers", false, "Give every move the same random draws")?;
    let overlap = params.flag("overlap", false, "Start each batch while the last one ends")?;
    params.when_absent("overlap", Value::Flag(false));
    params.only_if(!common_random_numbers, "overlap", "`common_random_numbers = false`")?;
    let is_random = evaluator.is_random();
    for name in ["halving", "common_random_numbers", "overlap"] {
        params.only_if(is_random, name, "a random evaluator, such as rollouts")?;
    }
    Ok(AgentRecipe::new(move |setup| {
        let evaluator = evaluator.build(setup)?;
        let (arms, announced) = Default::default();
        Ok(Flat { evaluator, is_random, halving, common_random_numbers, overlap, arms, announced })
    }))
}

struct Flat {
    evaluator: Box<dyn Evaluator>,
    is_random: bool,
    halving: bool,
    common_random_numbers: bool,
    overlap: bool,
    arms: Vec<Arm>,
    /// What the evaluator expects to be asked next.
    announced: Request,
}

/// One legal move and its samples so far.
#[derive(Clone, Copy)]
struct Arm {
    slide: Slide,
    reward: f32,
    total: f64,
    samples: u64,
}

impl Arm {
    fn value(&self) -> f64 {
        f64::from(self.reward) + self.total / self.samples.max(1) as f64
    }
}

/// Puts the best `count` arms first, in an order that does not depend on their values.
fn promote_best(arms: &mut [Arm], count: usize) {
    arms.sort_by(|a, b| b.value().total_cmp(&a.value()));
    arms[..count].sort_by_key(|arm| arm.slide.direction as u8);
}

/// The same number of samples from each of some arms.
#[derive(Clone, Copy, Default, PartialEq)]
struct Request {
    afterstates: [Afterstate; 4],
    count: usize,
    samples: u32,
}

impl Request {
    fn new(arms: &[Arm], samples: u32) -> Self {
        let after = |index| arms.get(index).map(|arm: &Arm| arm.slide.after).unwrap_or_default();
        Self { afterstates: std::array::from_fn(after), count: arms.len(), samples }
    }

    fn order(&self) -> Order<'_> {
        let count = if self.samples > 0 { self.count } else { 0 };
        Order { afterstates: &self.afterstates[..count], samples: self.samples }
    }
}

impl Agent for Flat {
    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        if let Some(direction) = turn.forced_move() {
            return Ok(Decision::new(direction));
        }
        if !self.is_random {
            // Asking again would give the same values.
            return super::greedy::choose(&mut *self.evaluator, turn);
        }
        self.arms.clear();
        let arm = |slide| Arm { slide, reward: turn.reward(slide), total: 0.0, samples: 0 };
        self.arms.extend(turn.slides().map(arm));
        self.announced = Request::default();
        let (mut contenders, halving) = (self.arms.len(), self.halving);
        let all_along = (contenders, 1.0);
        let mut rounds = halving::rounds(contenders)
            .map(|round| if halving { round } else { all_along })
            .peekable();
        while let Some((survivors, share)) = rounds.next() {
            if survivors < contenders {
                promote_best(&mut self.arms, survivors);
                contenders = survivors;
            }
            let outcome = if self.overlap && !self.common_random_numbers {
                self.spend_overlapping(turn, contenders, share, rounds.peek().copied())
            } else {
                self.spend(turn, contenders, share)
            };
            if outcome.is_err() {
                break;
            }
        }
        let estimate = |arm: &Arm| (arm.slide.direction, arm.value(), arm.samples);
        let direction = Decision::best_of(self.arms[..contenders].iter().map(estimate))?.direction;
        Ok(Decision { direction, ..Decision::best_of(self.arms.iter().map(estimate))? })
    }
}

impl Flat {
    /// Samples the first `contenders` arms equally, until `share` of the budget is used.
    fn spend(&mut self, turn: &mut Turn, contenders: usize, share: f64) -> Result<(), Stopped> {
        loop {
            let least = u64::from(self.arms[0].samples == 0);
            let samples =
                (turn.meter.allowance(share) / contenders as u64).clamp(least, MAX_SAMPLES);
            match samples as u32 {
                0 => return Ok(()),
                samples if self.common_random_numbers => {
                    turn.finishing_first(|turn| self.sample_in_common(turn, contenders, samples))?;
                }
                samples => self.sample(turn, 0..contenders, samples, Request::default())?,
            }
        }
    }

    /// The same with the next batch always announced, for an evaluator that minds the deadline.
    fn spend_overlapping(
        &mut self,
        turn: &mut Turn,
        contenders: usize,
        share: f64,
        next_round: Option<(usize, f64)>,
    ) -> Result<(), Stopped> {
        let is_timed = turn.meter.is_timed();
        let most = if is_timed { MAX_TIMED_SAMPLES } else { MAX_OVERLAPPING_SAMPLES };
        // Batches do not shrink towards a deadline, since small ones leave lanes idle.
        let mut pace = 1;
        let mut plan = |turn: &Turn, (arms, share): (usize, f64), under_way: u64| {
            let (arms, allowance) = (arms as u64, turn.meter.allowance(share));
            pace = (allowance / arms / 2).clamp(pace, most);
            let counted = turn.meter.counted_allowance(share).saturating_sub(under_way) / arms;
            // A small remainder goes with this batch, for the same reason.
            let samples = if counted < pace + pace / 2 { counted } else { pace };
            if allowance > under_way { samples as u32 } else { 0 }
        };
        let round = (contenders, share);
        loop {
            let expected = self.announced.samples;
            let is_expected = self.announced == Request::new(&self.arms[..contenders], expected);
            let samples = match expected {
                1.. if is_expected => expected,
                _ => plan(turn, round, 0).max(u32::from(self.arms[0].samples == 0)),
            };
            if samples == 0 {
                return Ok(());
            }
            let under_way = u64::from(samples) * contenders as u64;
            let upcoming = Request::new(&self.arms[..contenders], plan(turn, round, under_way));
            let Some(next_round) = next_round.filter(|_| upcoming.samples == 0) else {
                self.sample(turn, 0..contenders, samples, upcoming)?;
                continue;
            };
            // The round's last batch seldom changes who goes on, so the lanes start on the leaders.
            let (mut leaders, survivors) = (self.arms.clone(), next_round.0);
            promote_best(&mut leaders, survivors);
            let guess = Request::new(&leaders[..survivors], plan(turn, next_round, under_way));
            return self.sample(turn, 0..contenders, samples, guess);
        }
    }

    /// Starts each move's rollouts from the same generator state.
    fn sample_in_common(
        &mut self,
        turn: &mut Turn,
        contenders: usize,
        samples: u32,
    ) -> Result<(), Stopped> {
        let common = Rng::from_rng(turn.rng());
        (0..contenders).try_for_each(|arm| {
            *turn.rng() = common.clone();
            self.sample(turn, arm..arm + 1, samples, Request::default())
        })
    }

    /// Adds `samples` to each of the arms, and announces what is `upcoming`.
    fn sample(
        &mut self,
        turn: &mut Turn,
        arms: std::ops::Range<usize>,
        samples: u32,
        upcoming: Request,
    ) -> Result<(), Stopped> {
        let (arms, mut values) = (&mut self.arms[arms], [0.0; 4]);
        let request = Request::new(arms, samples);
        let is_announced = std::mem::replace(&mut self.announced, upcoming) == request;
        let batch = Batch::new(request.order().afterstates, samples, &mut values[..arms.len()]);
        let upcoming = upcoming.order();
        let outcome =
            turn.evaluate_batch(&mut *self.evaluator, Batch { upcoming, is_announced, ..batch });
        for (arm, value) in arms.iter_mut().zip(values).take(outcome.err().unwrap_or(4)) {
            arm.total += f64::from(value) * f64::from(samples);
            arm.samples += u64::from(samples);
        }
        outcome.map_err(|_| Stopped)
    }
}
