//! UCT as a textbook has it, on one page. It explains the loop of the `mcts` agent, which adds
//! batches, arenas and replaceable rules. A test holds `mcts:preset=uct` to it.
//!
//! ```text
//! cargo run --release -p search --example plain_mcts
//! ```

use std::collections::HashMap;

use engine::{Board, Game, Size, Slide};
use rand::RngExt;
use search::{Agent, AgentError, AgentRecipe, Budget, Decision, Evaluator, Registry, Setup, Turn};

/// A legal move, and what the descents through it have found.
struct Edge {
    slide: Slide,
    visits: f32,
    total_return: f32,
    /// The moves of each board that a spawn has led to.
    boards: HashMap<Board, Vec<Edge>>,
}

fn edges(board: Board, size: Size) -> Vec<Edge> {
    let untried = |slide| Edge { slide, visits: 0.0, total_return: 0.0, boards: HashMap::new() };
    board.slides(size).map(untried).collect()
}

struct Uct {
    exploration: f32,
    discount: f32,
    evaluator: Box<dyn Evaluator>,
}

impl Uct {
    /// Walks down from a board to an untried move, and returns what the walk was worth.
    fn descend(&mut self, moves: &mut [Edge], turn: &mut Turn) -> Result<f32, AgentError> {
        // Select: an untried move, or else the one with the highest upper confidence bound.
        let total: f32 = moves.iter().map(|edge| edge.visits).sum();
        let bound = |edge: &Edge| match edge.visits {
            0.0 => f32::INFINITY,
            n => edge.total_return / n + self.exploration * (total.ln() / n).sqrt(),
        };
        let Some(edge) = moves.iter_mut().rev().max_by(|a, b| bound(a).total_cmp(&bound(b))) else {
            return Ok(0.0); // The game is lost.
        };

        let mut future = [0.0];
        if edge.visits == 0.0 {
            // Evaluate: by default, one game of random moves.
            turn.evaluate(&mut *self.evaluator, &[edge.slide.after], 1, &mut future)?;
        } else {
            // Chance: draw a spawn as the game does, and expand its board if it is new.
            let (outcomes, mut left) =
                (edge.slide.after.outcomes(turn.rules()), turn.rng().random::<f32>());
            let mut spawned = edge.slide.after.as_board();
            for outcome in outcomes {
                if left >= 0.0 {
                    (spawned, left) = (outcome.board, left - outcome.probability as f32);
                }
            }
            let moves = edge.boards.entry(spawned).or_insert_with(|| edges(spawned, turn.size()));
            future = [self.descend(moves, turn)?];
        }

        // Back up: the move's worth is the mean of its returns.
        let outcome = turn.reward(edge.slide) + self.discount * future[0];
        (edge.visits, edge.total_return) = (edge.visits + 1.0, edge.total_return + outcome);
        Ok(outcome)
    }
}

impl Agent for Uct {
    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        let mut root = edges(turn.board(), turn.size());
        for _ in 0..turn.budget().descents.ok_or("give it a budget of descents")? {
            self.descend(&mut root, turn)?;
        }
        root.retain(|edge| edge.visits > 0.0);
        let worth = |edge: &Edge| f64::from(edge.total_return / edge.visits);
        let estimates = root.iter().map(|it| (it.slide.direction, worth(it), it.visits as u64));
        let mut decision = Decision::best_of(estimates)?;
        // Play the most visited move, and the best among equals.
        let rank = |a: &&Edge, b: &&Edge| {
            a.visits.total_cmp(&b.visits).then(worth(a).total_cmp(&worth(b)))
        };
        decision.direction = root.iter().rev().max_by(rank).ok_or("no move")?.slide.direction;
        Ok(decision)
    }
}

/// The built-in kinds, and this one as `plain`.
pub(crate) fn registry() -> Registry {
    Registry::default().with_agent("plain", "UCT as a textbook has it", |params| {
        params.budget(Budget::UNLIMITED)?;
        let exploration = params.number("exploration", 300.0, 0.0..=1e9, "In points")? as f32;
        let discount = params.number("discount", 1.0, 0.0..=1.0, "Of each later move")? as f32;
        let evaluator = params.evaluator("rollout")?;
        Ok(AgentRecipe::new(move |setup| {
            Ok(Uct { exploration, discount, evaluator: evaluator.build(setup)? })
        }))
    })
}

#[cfg_attr(test, allow(dead_code, reason = "the tests use only the agent"))]
fn main() -> Result<(), AgentError> {
    let blueprint = registry().configure(&"plain:budget.descents=200".parse()?, Size::STANDARD)?;
    let (mut player, mut game) =
        (blueprint.player(&Setup::default())?, Game::new(Size::STANDARD, 1, 0));
    player.start_game(1, 0)?;
    while !game.is_over() {
        game.play(player.choose(&game)?.0.direction)?;
    }
    println!("{} points in {} moves", game.score(), game.moves());
    Ok(())
}
