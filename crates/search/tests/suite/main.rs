//! Tests of the agents, evaluators, solver and trainer through the public interface.

mod agents;
mod budgets;
mod endgame;
mod evaluators;
mod exact;
mod expectimax;
mod learning;
mod mcts;
mod mctx;
mod own_evaluators;
mod params;
mod presets;
mod rules;
mod signature;
mod solver;

use std::sync::Arc;

use engine::{Board, Game, Size};
use search::solver::{Solution, solve};
use search::{Decision, Player, Registry, Setup, Work};

/// A crowded position in which all four moves are legal.
const MIDGAME: &str = "128 64 32 8/4 16 8 ./2 . 4 2/. 2 . .";

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn size(text: &str) -> Size {
    text.parse().unwrap()
}

fn solution(of: &str) -> Arc<Solution> {
    Arc::new(solve(size(of), &|_| true).unwrap())
}

fn player_with(registry: &Registry, spec: &str, size: Size, setup: &Setup) -> Player {
    let blueprint = registry.configure(&spec.parse().unwrap(), size);
    let mut player =
        blueprint.unwrap_or_else(|error| panic!("{spec}: {error}")).player(setup).unwrap();
    player.start_game(1, 0).unwrap();
    player
}

fn player(spec: &str, size: Size) -> Player {
    player_with(&Registry::default(), spec, size, &Setup::default())
}

fn analyze(spec: &str, position: &str) -> (Decision, Work) {
    player(spec, Size::STANDARD).analyze(board(position)).unwrap()
}

fn values(decision: &Decision) -> [Option<f64>; 4] {
    decision.estimates.map(|estimate| Some(estimate?.value))
}

fn visits(decision: &Decision) -> [u64; 4] {
    decision.estimates.map(|estimate| estimate.map_or(0, |estimate| estimate.visits))
}

/// Plays a game, and shows each position and decision to `watch`.
fn play(
    player: &mut Player,
    size: Size,
    number: u64,
    mut watch: impl FnMut(Board, &Decision),
) -> Game {
    let mut game = Game::new(size, 1, number);
    player.start_game(1, number).unwrap();
    while !game.is_over() {
        let (decision, _) = player.choose(game.board()).unwrap();
        watch(game.board(), &decision);
        game.play(decision.direction).unwrap();
    }
    game
}

fn mean_score(player: &mut Player, games: u64) -> f64 {
    let scores = (0..games).map(|number| play(player, Size::STANDARD, number, |_, _| ()).score());
    scores.sum::<u64>() as f64 / games as f64
}
