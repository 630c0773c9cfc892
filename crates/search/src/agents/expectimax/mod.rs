//! Expectimax: the best move's value at each board, and the mean over all spawns between them.

mod search;
mod table;

use engine::Slide;

use crate::contract::agent::TreeStats;
use crate::contract::agent::{Agent, Decision, GameStart};
use crate::contract::budget::Budget;
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::AgentRecipe;
use crate::contract::turn::Turn;
use search::{Search, Settings};

const MAX_DEPTH: u32 = 64;
const DEFAULT_DEPTH: u32 = 3;

pub(super) fn configure(params: &mut Params) -> Result<AgentRecipe, ParamError> {
    let is_metered = params.budget(Budget::UNLIMITED)? != Budget::UNLIMITED;
    let default_depth = if is_metered { MAX_DEPTH } else { DEFAULT_DEPTH };
    let help = "Moves to look ahead; 1 is greedy. Under another budget the default is 64";
    let max_depth = params.integer("budget.depth", default_depth, 1..=MAX_DEPTH, help)?;
    let evaluator = params.evaluator("heuristic")?;
    let settings = Settings {
        cutoff: params.number("cutoff", 0.0, 0.0..=1.0, "Paths less likely than this end early")?
            as f32,
        four_reduction: params.integer(
            "four_reduction",
            // It pays only while 4s are rare.
            u32::from(params.rules().four_chance.get() < 0.25),
            0..=8,
            "Depth saved after a 4 spawns",
        )?,
        width: params.integer("width", 2, 1..=4, "Moves searched on at an inner board")? as usize,
        rollouts: params.integer("rollouts", 1, 1..=4096, "Rollouts a leaf")?,
        table_entries: params.integer(
            "table",
            1 << 15,
            0..=1 << 24,
            "Transposition entries; 0 is none",
        )? as usize,
    };
    params.only_if(evaluator.is_random(), "rollouts", "a random evaluator, such as rollouts")?;
    params.reserve_memory(table::bytes(settings.table_entries));
    Ok(AgentRecipe::new(move |setup| {
        let search = Search::new(settings, evaluator.build(setup)?);
        Ok(Expectimax { search, max_depth, is_metered, moves: Vec::new() })
    }))
}

struct Expectimax {
    search: Search,
    max_depth: u32,
    is_metered: bool,
    moves: Vec<RootMove>,
}

struct RootMove {
    slide: Slide,
    value: f32,
    /// The depth that `value` is from.
    depth: u32,
    simulations: u64,
}

impl Agent for Expectimax {
    fn start_game(&mut self, _: &GameStart) -> Result<(), AgentError> {
        self.search.forget();
        Ok(())
    }

    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        if let Some(direction) = turn.forced_move() {
            return Ok(Decision::new(direction));
        }
        let unsearched = |slide| RootMove { slide, value: 0.0, depth: 0, simulations: 0 };
        self.moves.clear();
        self.moves.extend(turn.slides().map(unsearched));
        let first_depth = if self.is_metered { 1 } else { self.max_depth };
        for depth in first_depth..=self.max_depth {
            let is_complete = turn.finishing_first(|turn| self.deepen(turn, depth));
            // The best move goes first, so an unfinished pass still compares its rivals with it.
            self.moves.sort_by(|a, b| b.depth.cmp(&a.depth).then(b.value.total_cmp(&a.value)));
            if !is_complete {
                break;
            }
        }
        let estimate = |m: &RootMove| (m.slide.direction, f64::from(m.value), m.simulations);
        let best = &self.moves[0];
        let tree = TreeStats { depth: best.depth, nodes: turn.meter.steps, capped: false };
        let decision = Decision::best_of(self.moves.iter().map(estimate))?;
        Ok(Decision { direction: best.slide.direction, tree: Some(tree), ..decision })
    }
}

impl Expectimax {
    /// Searches each move to `depth`. False if the budget ran out first.
    fn deepen(&mut self, turn: &mut Turn, depth: u32) -> bool {
        self.moves.iter_mut().all(|root| {
            let before = turn.meter.simulations;
            let value = self.search.value(turn, root.slide.after, depth - 1);
            root.simulations += turn.meter.simulations - before;
            value
                .map(|value| (root.value, root.depth) = (turn.reward(root.slide) + value, depth))
                .is_ok()
        })
    }
}
