//! Time budgets, on a clock that advances by a microsecond each time that it is read. The lanes
//! read it at regular steps, so it measures their work, and the results repeat.

use std::cell::Cell;
use std::time::Duration;

use engine::{Backend, Board, Move, Size};

use super::SpareTime;
use crate::contract::agent::{Agent, Decision, Estimate};
use crate::contract::budget::Budget;
use crate::contract::budget::Work;
use crate::contract::error::AgentError;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::recipe::AgentRecipe;
use crate::contract::setup::Setup;
use crate::contract::turn::Turn;
use crate::play::player::Player;
use crate::play::registry::Registry;

/// Rollouts from here vary widely in length.
const CROWDED: &str = "512 256 128 64/4 8 16 32/16 64 4 2/4 . 2 .";

thread_local! {
    static MICROSECONDS: Cell<Option<u64>> = const { Cell::new(None) };
}

pub(super) fn tick() -> Option<Duration> {
    MICROSECONDS.set(MICROSECONDS.get().map(|time| time + 1));
    MICROSECONDS.get().map(Duration::from_micros)
}

/// Asks for many small samples of "left", as a tree does, and averages those that it gets in time.
struct Sampler(Box<dyn Evaluator>);

impl Agent for Sampler {
    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        let left = turn.slides().get(Move::Left).ok_or("illegal")?;
        let (afterstates, mut values) = ([left.after; 100], [0.0; 100]);
        turn.finishing_first(|_| ());
        let outcome = turn.evaluate_batch(&mut *self.0, Batch::new(&afterstates, 2, &mut values));
        let kept = &values[..outcome.expect_err("the time is too short for all")];
        let (total, visits) = (f64::from(kept.iter().sum::<f32>()), kept.len() as u64);
        let mut decision = Decision::new(Move::Left);
        decision.estimates[Move::Left as usize] =
            (visits > 0).then(|| Estimate { value: total / visits as f64, visits });
        Ok(decision)
    }
}

/// On the portable backend, which has 16 lanes on every machine.
fn player(spec: &str) -> Player {
    let registry = Registry::default().with_agent("sampler", "", |params| {
        params.budget(Budget::UNLIMITED)?;
        let evaluator = params.evaluator("rollout")?;
        Ok(AgentRecipe::new(move |setup| Ok(Sampler(evaluator.build(setup)?))))
    });
    let setup = Setup { backend: Backend::Portable, ..Setup::default() };
    let blueprint = registry.configure(&spec.parse().unwrap(), Size::STANDARD).unwrap();
    let mut player = blueprint.player(&setup).unwrap();
    player.start_game(1, 0).unwrap();
    player
}

fn choose(player: &mut Player, board: Board) -> (Decision, Work) {
    MICROSECONDS.set(Some(0));
    player.choose(board).unwrap()
}

/// The mean length of the rollouts after "left" that searches have kept, `count` of them or more.
fn mean_length(spec: &str, count: u64) -> f64 {
    let (mut player, mut total, mut visits) = (player(spec), 0.0, 0);
    let mut simulations = 0;
    while simulations < count {
        let (decision, work) = choose(&mut player, CROWDED.parse().unwrap());
        if let Some(estimate) = decision.estimates[Move::Left as usize] {
            total += estimate.value * estimate.visits as f64;
            visits += estimate.visits;
        }
        simulations += work.simulations;
    }
    total / visits as f64 / 20.0
}

#[test]
fn what_a_deadline_leaves_does_not_favour_short_games() {
    for (policy, time) in [("uniform", "40us"), ("guided", "120us")] {
        let rollouts = format!("evaluator.objective=survival,evaluator.policy={policy}");
        let flat = format!("flat:halving=false,evaluator.depth=0,{rollouts}");
        let truth = mean_length(&format!("{flat},budget.simulations=200000"), 1);
        for (spec, count) in [(flat, 200_000), (format!("sampler:{rollouts}"), 60_000)] {
            let ratio = mean_length(&format!("{spec},budget.time={time}"), count) / truth;
            assert!((ratio - 1.0).abs() < 0.03, "{spec}: {ratio}");
        }
    }
}

#[test]
fn a_search_that_inherits_its_moves_keeps_to_its_time() {
    let mut player = player("mcts:budget.time=200us,rollouts=12,leaves=100");
    let mut game = engine::Game::new(Size::STANDARD, 1, 0);
    for _ in 0..50 {
        let (decision, work) = choose(&mut player, game.board());
        assert!(work.time <= Duration::from_micros(200), "{work:?}");
        game.play(decision.direction).unwrap();
    }
}

#[test]
fn spare_time_grows_until_few_moves_are_late_and_shrinks_again() {
    let micros = Duration::from_micros;
    let mut spare = SpareTime::new(micros(100));
    // One move in 50 is held up, by 10 to 39 µs.
    let stall = |number: u64| if number.is_multiple_of(50) { 10 + number / 50 * 7 % 30 } else { 0 };
    let mut late = 0;
    for number in 0..30_000 {
        let time = spare.deadline() + micros(stall(number));
        late += u32::from(time > micros(110));
        spare.learn(time);
    }
    assert!((100..200).contains(&late), "{late}");
    (0..100).for_each(|_| spare.learn(micros(500)));
    assert_eq!(spare.deadline(), micros(75));
    (0..2000).for_each(|_| spare.learn(micros(100)));
    assert_eq!(spare.deadline(), micros(92));
}
