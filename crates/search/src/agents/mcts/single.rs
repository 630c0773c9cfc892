//! One tree through a game: what happens before and after each search.

use std::sync::Arc;

use engine::{Rng, Symmetry};
use rand::RngExt;
use rand_distr::Gamma;

use super::context::Context;
use super::scaling::{Bounds, Scaling};
use super::search::Flights;
use super::settings::{Expansion, Prototypes, Settings};
use super::state::Search;
use super::tree::{ROOT, Tree};
use super::verdict::Verdict;
use crate::agents::four_moves::{normalised, sum};
use crate::contract::agent::TreeStats;
use crate::contract::error::AgentError;
use crate::contract::recipe::Valuer;
use crate::contract::turn::Turn;

pub(super) struct Mcts {
    pub(super) state: Search,
    flights: Flights,
    prototypes: Arc<Prototypes>,
    /// That in which the tree's values were found.
    orientation: Symmetry,
}

impl Mcts {
    /// The tree with this `number` among its agent's.
    pub(super) fn new(
        settings: Settings,
        prototypes: Arc<Prototypes>,
        valuer: Valuer,
        number: usize,
    ) -> Self {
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
            tie_break: ((number / 2) ^ (number % 2 * 15)) as u8,
            ..Context::default()
        };
        let tree =
            Tree::new(settings.model.size, settings.max_nodes as usize, settings.sharing, context);
        let (rules, fan, bounds) = (prototypes.fresh(), Box::default(), Bounds::EMPTY);
        let search = Search { settings, rules, valuer, tree, fan, bounds, depth: 0 };
        Self {
            state: search,
            flights: Flights::default(),
            prototypes,
            orientation: Symmetry::IDENTITY,
        }
    }

    pub(super) fn start_game(&mut self) {
        self.state.tree.clear();
        self.state.rules = self.prototypes.fresh();
    }

    /// `None` if the move is forced, and so was not searched.
    pub(super) fn search(&mut self, turn: &mut Turn) -> Result<Option<Verdict>, AgentError> {
        let search = &mut self.state;
        let is_turned =
            std::mem::replace(&mut self.orientation, turn.orientation()) != turn.orientation();
        if is_turned || !search.settings.reuse {
            search.tree.clear();
        }
        let context = &mut search.tree.context;
        context.meaning = turn.question.meaning;
        // Values count from a lost game, whose own worth is discounted too.
        context.meaning.move_reward -= (1.0 - context.discount) * turn.question.meaning.lost;
        search.tree.set_root(turn.board());
        if turn.forced_move().is_some() {
            return Ok(None);
        }
        if search.settings.root_noise > 0.0 {
            self.state.tree.context.noise = self.root_noise(turn.rng)?;
        }
        // A rule that fails leaves its descents unfinished.
        self.state.run(turn, &mut self.flights).inspect_err(|_| self.state.tree.clear())?;
        Ok(Some(self.verdict(turn)))
    }

    /// A draw from the Dirichlet distribution over the root's moves.
    fn root_noise(&self, rng: &mut Rng) -> Result<[f32; 4], AgentError> {
        let gamma =
            Gamma::new(self.state.settings.noise_alpha, 1.0).map_err(|cause| cause.to_string())?;
        let mut weights = [0.0; 4];
        // At a small alpha, every draw can round to 0.
        while sum(weights) == 0.0 {
            for direction in self.state.tree.nodes.sets[ROOT].legal {
                weights[direction as usize] = rng.sample(gamma);
            }
        }
        Ok(normalised(weights))
    }

    fn verdict(&self, turn: &Turn) -> Verdict {
        let Search { tree, depth, rules, .. } = &self.state;
        let (moves, set) = (tree.moves(ROOT, 0, turn.company), &tree.nodes.sets[ROOT]);
        let finalists = set.legal.filter(|&it| rules.root.is_finalist(&moves, it));
        let finalists: u8 = finalists.map(|direction| 1 << direction as u8).sum();
        let (depth, nodes) = (*depth as u32, tree.node_count() as u64);
        Verdict {
            visits: set.visits.map(u64::from),
            worths: set.worth,
            finalists: if finalists == 0 { set.legal.0 } else { finalists },
            policy: rules.root.policy(&moves),
            value: tree.nodes.boards[ROOT].value,
            tree: TreeStats { depth, nodes, capped: tree.capped },
        }
    }
}
