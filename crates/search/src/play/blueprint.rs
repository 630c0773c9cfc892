//! A checked agent, from which players are built.

use std::sync::Arc;

use engine::{Rules, agent_rng};

use super::common_settings::CommonSettings;
use super::player::Player;
use super::together::{MOST_STACKS, STACK_BYTES};
use crate::contract::budget::{Budget, Meter};
use crate::contract::error::AgentError;
use crate::contract::meaning::Meaning;
use crate::contract::params::{Demands, Parameter, Params};
use crate::contract::recipe::AgentRecipe;
use crate::contract::setup::{Need, Setup};
use crate::values::endgame::{Probe, Tables};

/// The most that the players of one thread take, unless a single one does.
const BYTES_IN_FLIGHT: u64 = 3 << 29;

/// A checked agent with all of its parameters settled. Share it, and build a [`Player`] a thread.
pub struct Blueprint {
    recipe: AgentRecipe,
    model: Rules,
    parameters: Vec<Parameter>,
    demands: Demands,
    common: CommonSettings,
}

impl Blueprint {
    pub(super) fn new(recipe: AgentRecipe, params: Params, common: CommonSettings) -> Self {
        let (model, Params { declared: parameters, demands, .. }) = (params.rules(), params);
        Self { recipe, model, parameters, demands, common }
    }

    /// Every parameter, with the value that it took.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The limits for each move.
    pub fn budget(&self) -> Budget {
        self.demands.budget
    }

    /// The weight that its values give to each later move.
    pub fn discount(&self) -> f32 {
        self.demands.discount
    }

    /// What the [`Setup`] must hold.
    pub fn needs(&self) -> &[Need] {
        &self.demands.needs
    }

    /// About the most memory that one player takes, apart from what it [needs](Self::needs).
    pub fn memory_bytes(&self) -> u64 {
        let stack = if self.demands.games_in_flight > 1 { STACK_BYTES as u64 } else { 0 };
        self.demands.memory_bytes.saturating_add(stack)
    }

    /// How many threads one player searches on, if it [may](Setup::threads_a_player).
    pub fn threads(&self) -> usize {
        self.demands.threads
    }

    /// How many games each of so many threads should [play together](crate::play_together). It is
    /// 1 unless one call can serve many games. The games are the same for any number.
    pub fn games_in_flight(&self, threads: usize) -> usize {
        let that_fit = (BYTES_IN_FLIGHT / self.memory_bytes().max(1)) as usize;
        self.demands.games_in_flight.min(MOST_STACKS / threads.max(1)).min(that_fit).max(1)
    }

    /// How the values in its decisions are to be read.
    pub fn meaning(&self, setup: &Setup) -> Result<Meaning, AgentError> {
        let of_evaluator = self.demands.evaluator.as_ref().map(|it| it.meaning(setup));
        let mut meaning = of_evaluator.transpose()?.unwrap_or_default();
        // A formation depends on where merges end. A network must still see what it was trained on.
        meaning.keeps_gap |= self.common.endgame.is_some() && meaning.downgrade.is_none();
        meaning.downgrade = self.common.downgrade.or(meaning.downgrade);
        Ok(meaning)
    }

    /// Builds the agent. Call [`Player::start_game`] before asking it for moves.
    pub fn player(&self, setup: &Setup) -> Result<Player, AgentError> {
        let tables = self.common.endgame.map(|set| setup.get(&Need::Endgame(set.name())));
        let tables: Option<Arc<Tables>> = tables.transpose()?;
        let mut setup = setup.clone();
        if let Some(tables) = tables.clone() {
            setup.lens = Some(Arc::new(move |it| Box::new(Probe::new(it, tables.clone()))));
        }
        let setup = &setup;
        Ok(Player {
            agent: (self.recipe.0)(setup)?,
            tables,
            model: self.model,
            rng: agent_rng(0, 0),
            meter: Meter::new(self.budget(), setup.cancel.clone()),
            thrift: self.common.thrift,
            meaning: self.meaning(setup)?,
            orientation: None,
        })
    }
}
