//! The `mcts` agent: what happens before and after each search.

use std::sync::Arc;

use engine::{Move, Rng, Symmetry};
use rand::RngExt;
use rand_distr::Gamma;

use super::context::Context;
use super::moves::Moves;
use super::scaling::{Bounds, Scaling};
use super::search::Flights;
use super::settings::{Expansion, FinalChoice, Prototypes, Settings};
use super::state::Search;
use super::tree::{ROOT, Tree};
use super::view;
use crate::agents::four_moves::{draw, exp2, larger, largest, log2, normalised, sum};
use crate::contract::agent::{Agent, Decision, Estimate, GameStart, TreeStats};
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::{AgentRecipe, Valuer};
use crate::contract::tree_view::TreeNode;
use crate::contract::turn::Turn;

pub(crate) fn configure(params: &mut Params) -> Result<AgentRecipe, ParamError> {
    let (settings, prototypes, evaluator) = Settings::read(params)?;
    let prototypes = Arc::new(prototypes);
    Ok(AgentRecipe::new(move |setup| {
        Ok(Mcts::new(settings, prototypes.clone(), evaluator.valuer(setup)?))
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
        let context = &mut search.tree.context;
        context.meaning = turn.meaning;
        // Values count from a lost game, whose own worth is discounted too.
        context.meaning.move_reward -= (1.0 - context.discount) * turn.meaning.lost;
        search.tree.set_root(turn.board());
        if let Some(direction) = turn.forced_move() {
            let policy = Move::ALL.map(|it| f32::from(it == direction));
            return Ok(Decision { policy: Some(policy), ..Decision::new(direction) });
        }
        if search.settings.root_noise > 0.0 {
            self.search.tree.context.noise = self.root_noise(turn.rng)?;
        }
        // A rule that fails leaves its descents unfinished.
        self.search.run(turn, &mut self.flights).inspect_err(|_| self.search.tree.clear())?;
        Ok(self.decision(turn))
    }

    fn tree(&self, max_nodes: usize) -> Option<TreeNode> {
        view::view(&self.search, max_nodes)
    }
}

impl Mcts {
    pub(super) fn new(settings: Settings, prototypes: Arc<Prototypes>, valuer: Valuer) -> Self {
        let (discount, [of_two, of_four]) =
            (settings.discount, settings.model.four_chance.of_tiles());
        let context = Context {
            scales_by_siblings: settings.scaling == Scaling::Siblings,
            is_hopeful: settings.is_hopeful,
            temperature: if settings.expansion == Expansion::Move {
                0.0
            } else {
                settings.temperature
            },
            noise_share: settings.root_noise,
            discount,
            undiscount: if discount > 0.0 { discount.recip() } else { 0.0 },
            tile_chances: [of_two as f32, of_four as f32],
            odds_of_two: (of_two / of_four) as f32,
            ..Context::default()
        };
        let tree =
            Tree::new(settings.model.size, settings.max_nodes as usize, settings.sharing, context);
        let (rules, fan, bounds) = (prototypes.fresh(), Box::default(), Bounds::EMPTY);
        let search = Search { settings, rules, valuer, tree, fan, bounds, depth: 0 };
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

    fn decision(&self, turn: &mut Turn) -> Decision {
        let Search { tree, depth, rules, .. } = &self.search;
        let moves = tree.moves(ROOT, 0, turn.company);
        let mut decision = Decision::new(self.final_move(&moves, turn.rng));
        for candidate in moves.iter() {
            let visits = tree.nodes.sets[ROOT].visits[candidate.direction() as usize].into();
            let estimate = |worth: f32| Estimate { value: worth.into(), visits };
            decision.estimates[candidate.direction() as usize] = candidate.worth().map(estimate);
        }
        let (depth, nodes) = (*depth as u32, tree.node_count() as u64);
        Decision {
            tree: Some(TreeStats { depth, nodes, capped: tree.capped }),
            board_value: Some(tree.nodes.boards[ROOT].value.into()).filter(|it: &f64| !it.is_nan()),
            policy: Some(rules.root.policy(&moves)),
            ..decision
        }
    }

    fn final_move(&self, moves: &Moves<'_>, rng: &mut Rng) -> Move {
        let Search { settings, rules, .. } = &self.search;
        let most = largest(moves.visits());
        if settings.final_temperature > 0.0 && most > 0.0 {
            let weight = |visits: f32| {
                visits.min(1.0) * exp2(log2(visits / most) / settings.final_temperature)
            };
            return Move::ALL[draw(moves.visits().map(weight).into_iter(), rng)];
        }
        let is_finalist = Move::ALL.map(|direction| rules.root.is_finalist(moves, direction));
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
