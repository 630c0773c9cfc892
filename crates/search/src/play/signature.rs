//! A hash of how the built-in agents play, so that no change of play goes unnoticed.

use std::sync::Arc;

use engine::{Backend, Game, Size};
use xxhash_rust::xxh3::Xxh3;

use super::registry::Registry;
use crate::contract::error::AgentError;
use crate::contract::setup::{Need, NetworkSource, Setup};
use crate::values::learning::{Recipe, Trainer};
use crate::values::solver;

const MOVES: u64 = 40;
const EVALUATORS: [&str; 4] = ["rollout", "heuristic", "ntuple,evaluator.network=n", "zero"];

/// Settings that no default and no rule would reach.
const SETTINGS: &[&str] = &[
    "flat:budget.steps=20000,evaluator.policy=guided,evaluator.objective=survival",
    "flat:budget.simulations=40,halving=false,common_random_numbers=true",
    "flat:budget.simulations=40,evaluator.depth=8,evaluator.finish.kind=heuristic",
    "mcts:budget.steps=20000,evaluator.objective=score",
    "mcts:budget.simulations=40,evaluator.objective=score,leaves=1,rollouts=1,final=visits",
    "mcts:budget.simulations=300,evaluator.kind=heuristic,expand=move,scaling=min_max",
    "mcts:budget.simulations=300,evaluator.kind=heuristic,expand=board,scaling=none",
    "mcts:budget.simulations=300,evaluator.kind=heuristic,reuse=false,sharing=false",
    "mcts:budget.simulations=900,evaluator.kind=heuristic,max_nodes=200,leaves=4",
    "mcts:budget.simulations=300,selection=puct,root_noise=0.25,final_temperature=1",
    "mcts:budget.descents=20,discount=0.9,horizon=3,model.four_chance=0.5",
    "mcts:budget.descents=10,evaluator.kind=heuristic,trees=3",
    "mcts:budget.descents=30,preset=uct",
    "mcts:budget.descents=30,preset=power_uct",
    "mcts:budget.descents=30,preset=ments",
    "mcts:budget.descents=30,preset=alphazero",
    "mcts:budget.descents=30,preset=gumbel",
    "expectimax:budget.simulations=500",
    "expectimax:budget.depth=2,width=4,four_reduction=0,cutoff=0.01,table=0",
    "best:budget.simulations=2000",
    "random",
];

/// Plays a few moves with every built-in agent, evaluator and rule under counted budgets, and
/// hashes the moves, values, visits and work. It is the same on every machine and backend.
pub fn signature(backend: Backend) -> Result<u64, AgentError> {
    let (registry, small) = (Registry::default(), "3x2".parse::<Size>()?);
    let recipe = Recipe::new([("patterns", "0123 0145"), ("moves", "20000")])?;
    let mut trainer = Trainer::new(recipe, u64::MAX)?;
    while !trainer.train_block(1, &Default::default())?.is_empty() {}
    let mut setup = Setup { backend, ..Setup::default() };
    let network = Need::Network(NetworkSource::Recipe("n".into()));
    setup.provide(network, Arc::new(trainer.into_network()));
    setup.provide(Need::Solution, Arc::new(solver::solve(small, &|_| true)?));

    let mut specs = Vec::from_iter(SETTINGS.iter().map(|&spec| (spec.to_owned(), Size::STANDARD)));
    let mut searches = Vec::from_iter(
        ["greedy:", "flat:budget.simulations=100,", "expectimax:budget.depth=2,"].map(String::from),
    );
    let rules = registry.rules().map(|(key, name, _)| format!("{key}={name}"));
    searches.extend(rules.map(|rule| format!("mcts:budget.simulations=400,{rule},")));
    for search in &searches {
        let with = |evaluator| (format!("{search}evaluator.kind={evaluator}"), Size::STANDARD);
        specs.extend(EVALUATORS.map(with));
    }
    let on_small = [
        "mcts:evaluator.kind=exact,evaluator.noise=9",
        "optimal",
        "best",
        "flat:budget.simulations=40",
        "mcts",
        "expectimax",
    ];
    specs.extend(on_small.map(|spec| (spec.to_owned(), small)));

    let mut hash = Xxh3::new();
    for (spec, size) in specs {
        let mut player = registry.configure(&spec.parse()?, size)?.player(&setup)?;
        let mut game = Game::new(size, 1, 0);
        player.start_game(1, 0)?;
        while !game.is_over() && game.moves() < MOVES {
            let (decision, work) = player.choose(&game)?;
            let estimates = decision.estimates.iter().flatten();
            let numbers = estimates.flat_map(|it| [it.value.to_bits(), it.visits]);
            for number in numbers.chain([decision.direction as u64, work.simulations, work.steps]) {
                hash.update(&number.to_le_bytes());
            }
            game.play(decision.direction)?;
        }
    }
    Ok(hash.digest())
}
