//! The `mcts` agent: what happens before and after each search.

use std::sync::Arc;

use engine::{Move, Rng, Symmetry};
use rand::RngExt;
use rand_distr::Gamma;

use super::defaults::{self, Tabled};
use super::moves::Context;
use super::scaling::Bounds;
use super::search::{Flights, Search};
use super::settings::{FinalChoice, Prototypes, Settings};
use super::tree::{ROOT, Tree};
use super::view;
use crate::agents::four_moves::{draw, exp2, larger, largest, log2, normalised, sum};
use crate::contract::agent::TreeStats;
use crate::contract::agent::{Agent, Decision, Estimate, GameStart};
use crate::contract::error::AgentError;
use crate::contract::evaluator::Evaluator;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::AgentRecipe;
use crate::contract::tree_view::TreeNode;
use crate::contract::turn::Turn;
use crate::values::rollout::cut_if_hurried;

pub(crate) fn configure(params: &mut Params) -> Result<AgentRecipe, ParamError> {
    let budget = params.budget(defaults::BUDGET)?;
    defaults::apply(params);
    cut_if_hurried(params);
    let evaluator = Tabled(params).evaluator()?;
    let ((settings, prototypes), size) = (Settings::read(params, &evaluator)?, params.size());
    params.reserve_memory(settings.memory_bytes(budget));
    let prototypes = Arc::new(prototypes);
    Ok(AgentRecipe::new(move |setup| {
        Ok(Mcts::new(settings, prototypes.clone(), size, evaluator.build(setup)?))
    }))
}

pub(super) struct Mcts {
    pub(super) search: Search,
    flights: Flights,
    prototypes: Arc<Prototypes>,
    /// That in which the tree's values were found.
    orientation: Symmetry,
}

impl Agent for Mcts {
    fn start_game(&mut self, _: &GameStart) -> Result<(), AgentError> {
        self.search.tree.clear();
        self.search.rules = self.prototypes.fresh();
        Ok(())
    }

    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        let search = &mut self.search;
        let is_turned =
            std::mem::replace(&mut self.orientation, turn.orientation) != turn.orientation;
        if is_turned || !search.settings.reuse {
            search.tree.clear();
        }
        search.context.meaning = turn.meaning;
        search.tree.set_root(turn.board(), &turn.meaning);
        if let Some(direction) = turn.forced_move() {
            return Ok(Decision::new(direction));
        }
        if search.context.noise_share > 0.0 {
            self.search.context.noise = self.root_noise(turn.rng)?;
        }
        // A rule that fails leaves its descents unfinished.
        self.search.run(turn, &mut self.flights).inspect_err(|_| self.search.tree.clear())?;
        Ok(self.decision(turn.rng))
    }

    fn tree(&self, max_nodes: usize) -> Option<TreeNode> {
        view::view(&self.search.tree, &self.search.context.meaning, max_nodes)
    }
}

impl Mcts {
    pub(super) fn new(
        settings: Settings,
        prototypes: Arc<Prototypes>,
        size: engine::Size,
        evaluator: Box<dyn Evaluator>,
    ) -> Self {
        let tree = Tree::new(size, settings.max_nodes as usize, settings.sharing);
        let Settings { temperature, root_noise, .. } = settings;
        let context = Context { temperature, noise_share: root_noise, ..Context::default() };
        let (rules, fan, bounds) = (prototypes.fresh(), Box::default(), Bounds::EMPTY);
        let search = Search { settings, rules, evaluator, tree, fan, context, bounds, depth: 0 };
        Self { search, flights: Flights::default(), prototypes, orientation: Symmetry::IDENTITY }
    }

    /// A draw from the Dirichlet distribution over the root's moves.
    fn root_noise(&self, rng: &mut Rng) -> Result<[f32; 4], AgentError> {
        let gamma =
            Gamma::new(self.search.settings.noise_alpha, 1.0).map_err(|cause| cause.to_string())?;
        let mut weights = [0.0; 4];
        // At a small alpha, every draw can round to 0.
        while sum(weights) == 0.0 {
            for direction in self.search.tree.nodes.sets[ROOT].legal {
                weights[direction as usize] = rng.sample(gamma);
            }
        }
        Ok(normalised(weights))
    }

    fn decision(&self, rng: &mut Rng) -> Decision {
        let Search { tree, context, depth, .. } = &self.search;
        let mut decision = Decision::new(self.final_move(rng));
        for candidate in tree.moves(ROOT, 0, context).iter() {
            let visits = tree.nodes.sets[ROOT].visits[candidate.direction() as usize].into();
            let estimate = |worth: f32| Estimate { value: worth.into(), visits };
            decision.estimates[candidate.direction() as usize] = candidate.worth().map(estimate);
        }
        let (depth, nodes) = (*depth as u32, tree.node_count() as u64);
        Decision { tree: Some(TreeStats { depth, nodes, capped: tree.capped }), ..decision }
    }

    fn final_move(&self, rng: &mut Rng) -> Move {
        let Search { tree, context, settings, rules, .. } = &self.search;
        let moves = tree.moves(ROOT, 0, context);
        let most = largest(moves.visits());
        if settings.final_temperature > 0.0 && most > 0.0 {
            let weight = |visits: f32| {
                visits.min(1.0) * exp2(log2(visits / most) / settings.final_temperature)
            };
            return Move::ALL[draw(moves.visits().map(weight).into_iter(), rng)];
        }
        let is_finalist = Move::ALL.map(|direction| rules.root.is_finalist(&moves, direction));
        let counted = |direction: Move| match settings.final_choice {
            _ if !is_finalist[direction as usize] => -1.0,
            FinalChoice::Visits => moves.visits()[direction as usize],
            FinalChoice::Value => 0.0,
        };
        let most = moves.iter().map(|it| counted(it.direction())).fold(-1.0, larger);
        moves.best_by(|it| match it.worth() {
            _ if counted(it.direction()) < most => f32::NEG_INFINITY,
            worth => worth.unwrap_or(f32::MIN),
        })
    }
}
