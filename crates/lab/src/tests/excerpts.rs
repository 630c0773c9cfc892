//! The pieces of Rust that the manual shows without a program around them.

use engine::{Game, Move, Rng, Size};
use search::mcts::{Moves, Selection, Visit};
use search::{AgentError, Registry};

#[derive(Clone)]
struct LeastVisited;

impl Selection for LeastVisited {
    fn select(&mut self, moves: &Moves, _: &mut Rng) -> Result<Move, AgentError> {
        Ok(moves.best_by(|candidate| -candidate.visits()))
    }
}

#[derive(Clone)]
struct Hopeful;

impl Selection for Hopeful {
    fn select(&mut self, moves: &Moves, _: &mut Rng) -> Result<Move, AgentError> {
        Ok(moves.best_by(|candidate| candidate.notes()[0]))
    }

    fn observe(&mut self, mut visit: Visit) -> Result<(), AgentError> {
        let outcome = visit.outcome;
        let [best_outcome, ..] = visit.notes();
        *best_outcome = best_outcome.max(outcome);
        Ok(())
    }
}

#[test]
fn each_rule_steers_the_search() {
    let registry = Registry::default().with_selection("even", "", |_| Ok(LeastVisited));
    let lab = crate::Lab::new(registry.with_selection("hopeful", "", |_| Ok(Hopeful)));
    let [even, hopeful] = ["even", "hopeful"].map(|rule| {
        let spec = format!("mcts:selection={rule},evaluator.kind=heuristic");
        let mut advisor = lab.advisor(&spec, Size::STANDARD).unwrap();
        let answer = advisor.analyze(&[Game::new(Size::STANDARD, 1, 0)], 1).unwrap()[0];
        answer.unwrap().0.estimates.into_iter().flatten().map(|it| it.visits).max()
    });
    assert!(even < hopeful, "{even:?} {hopeful:?}");
}
