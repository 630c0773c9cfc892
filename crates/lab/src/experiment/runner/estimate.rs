//! Forecasting the time of a run from a moment's play.

use std::cell::Cell;
use std::time::{Duration, Instant};

use engine::{Backend, Size};
use search::{Need, Setup, play_together};

use super::game::{Conditions, Tally};
use super::patience;
use crate::experiment::book::Book;
use crate::experiment::config::{BookSource, Goal, Moment, Plan, Variant};

/// The time spent on all samples together, and on one at most.
const SAMPLING: Duration = Duration::from_secs(3);
const LONGEST_SAMPLE: Duration = Duration::from_millis(500);
/// Beyond this many variants, each sample also stands for the variants that follow it.
const MOST_SAMPLES: usize = 300;
const ENOUGH_GAMES: u64 = 1000;

/// The least and the most seconds that a game is expected to take.
pub(crate) type Seconds = [f64; 2];

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) seconds: Seconds,
    /// The descents and the simulations of a move, if this very variant has played.
    pub(crate) effort: Option<[f64; 2]>,
}

/// What each variant takes, or `None` where only training, solving or starting a program
/// would tell.
pub(crate) fn estimate(plan: &Plan, backend: Backend) -> Vec<Option<Sample>> {
    let stride = plan.variants.len().div_ceil(MOST_SAMPLES);
    let slice = (SAMPLING / plan.variants.len().div_ceil(stride) as u32).min(LONGEST_SAMPLE);
    plan.parts().iter().flat_map(|part| estimate_part(part, backend, stride, slice)).collect()
}

/// Samples every so many variants of one arena, each for a `slice` of time.
fn estimate_part(
    plan: &Plan,
    backend: Backend,
    stride: usize,
    slice: Duration,
) -> Vec<Option<Sample>> {
    let most_moves = moves_to_goal(plan);
    let plan = &Plan { goal: Some(Goal::Moves(most_moves)), ..plan.clone() };
    let (mut setup, mut estimates) = (Setup::default(), Vec::new());
    setup.backend = backend;
    let is_source = |need: &Need| matches!(need, Need::Source { .. });
    for table in plan.variants.chunk_by(|a, b| a.table == b.table) {
        for group in table.chunks(stride) {
            let variant = &group[estimates.len() / stride % group.len()];
            let can_play = variant.blueprint.needs().iter().all(is_source);
            let sample = |setup: &Setup| sample(plan, most_moves, variant, setup);
            let measured = can_play.then(|| patience::within(slice, &setup, sample)).flatten();
            let timed = variant.blueprint.budget().time;
            let budgeted =
                timed.map(|time| whole_game(plan.rules.size, most_moves, time.as_secs_f64()));
            let seconds = measured.map(|it| it.seconds).or(budgeted);
            estimates.extend(group.iter().map(|member| {
                let effort =
                    measured.filter(|_| member.name == variant.name).and_then(|it| it.effort);
                Some(Sample { seconds: seconds?, effort })
            }));
        }
    }
    estimates
}

/// Plays the plan's games until the `setup` is cancelled.
fn sample(plan: &Plan, most_moves: u64, variant: &Variant, setup: &Setup) -> Option<Sample> {
    let (mut players, estimate) = ([variant.blueprint.player(setup).ok()?], Cell::new(None));
    let (conditions, budget) =
        (Conditions { plan, book: None, setup, judge: None }, variant.blueprint.budget());
    let played = play_together(&mut players, |seat| {
        let (start, mut tally, mut games) = (Instant::now(), Tally::default(), 0);
        while games < ENOUGH_GAMES
            && let Ok(Some(_)) = conditions.play(variant, seat, games, &mut tally)
        {
            games += 1;
            let seconds = [start.elapsed().as_secs_f64() / games as f64; 2];
            let effort = tally.effort(tally.move_times_ns.len() as f64);
            estimate.set(Some(Sample { seconds, effort }));
        }
        let moves = tally.moves_worth(budget);
        if games == 0 && moves > 0.0 {
            let seconds = start.elapsed().as_secs_f64() / moves;
            let seconds = whole_game(plan.rules.size, most_moves, seconds);
            estimate.set(Some(Sample { seconds, effort: tally.effort(moves) }));
        }
    });
    played.ok().and(estimate.get())
}

/// A game's length depends on how well it is played, so this spans a modest and a strong player.
fn whole_game(size: Size, most_moves: u64, seconds_a_move: f64) -> Seconds {
    let moves: [f64; 2] = match size.width() * size.height() {
        16 => [1000.0, 8000.0],
        12 => [300.0, 2000.0],
        8 | 9 => [80.0, 400.0],
        _ => [10.0, 60.0],
    };
    moves.map(|moves| moves.min(most_moves as f64) * seconds_a_move)
}

/// About how long a game that reaches the goal is. Samples start at the opening and end after as
/// many moves, since a book may take long to build.
fn moves_to_goal(plan: &Plan) -> u64 {
    let mean_spawn = 2.0 + 2.0 * plan.rules.four_chance.get();
    let start = match &plan.book {
        Some(BookSource::Recipe(recipe)) => match recipe.moment {
            Moment::TileSum(sum) => sum,
            Moment::Any | Moment::BeforeLoss(_) => 0,
        },
        Some(BookSource::File(file)) => {
            Book::read(file, plan).map_or(0, |book| book.start(0).1.tile_sum().into())
        }
        None => 0,
    };
    match plan.goal {
        Some(Goal::Moves(moves)) => moves,
        Some(Goal::TileSum(sum) | Goal::Tile(sum)) => {
            (sum.saturating_sub(start) as f64 / mean_spawn).max(1.0) as u64
        }
        None if plan.reference.is_some() => 1,
        None => u64::MAX,
    }
}
