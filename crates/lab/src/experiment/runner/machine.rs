//! How to use this machine. None of it changes a counted game.

use engine::Backend;
use search::{Need, Setup};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::human;
use crate::base::threads;
use crate::base::watch::Watch;
use crate::experiment::config::{Plan, Variant};
use crate::experiment::resources::{Resources, available_memory};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Machine {
    /// `None` for one a core.
    pub(crate) threads: Option<usize>,
    pub(crate) backend: Backend,
}

impl Machine {
    pub(crate) fn threads(&self) -> usize {
        self.threads.unwrap_or_else(threads::available)
    }

    /// Refuses a number of threads that no command line would have let through.
    pub(crate) fn check_threads(&self) -> Result<()> {
        match self.threads() {
            1..=limits::THREADS => Ok(()),
            n => {
                Err(Error::input(format!("threads must be from 1 to {}, not {n}", limits::THREADS)))
            }
        }
    }

    /// Loads, trains or solves whatever the plan needs.
    pub(crate) fn prepare(&self, plan: &Plan, watch: &Watch) -> Result<Setup> {
        let setup = self.provide(plan, &plan.needs(), watch)?;
        // Only now is it known how much room the networks and tables have left.
        self.check_memory(plan)?;
        Ok(setup)
    }

    /// Meets only these `needs` of the plan.
    pub(crate) fn provide(&self, plan: &Plan, needs: &[Need], watch: &Watch) -> Result<Setup> {
        let resources = Resources {
            rules: plan.rules,
            directory: plan.source.directory(),
            recipes: &plan.networks,
            threads: self.threads(),
            backend: self.backend,
            watch,
        };
        resources.setup(needs)
    }

    /// Refuses a plan whose players could outgrow the memory that is left. A thread holds the large
    /// players of one agent at a time, so the largest agent decides.
    pub(crate) fn check_memory(&self, plan: &Plan) -> Result<()> {
        let (threads, available) = (self.threads(), available_memory());
        let players =
            |variant: &Variant| (variant.blueprint.games_in_flight(threads) * threads) as u64;
        let bytes =
            |variant: &Variant| variant.blueprint.memory_bytes().saturating_mul(players(variant));
        let Some(largest) = plan.variants.iter().max_by_key(|variant| bytes(variant)) else {
            return Ok(());
        };
        if bytes(largest) <= available {
            return Ok(());
        }
        let (name, games) = (&largest.name, human::counted(players(largest), "game"));
        let [own, room] = [bytes(largest), available].map(human::bytes);
        let need = format!("`{name}` may take {own} to play {games} at once");
        Err(Error::input(format!("{need}, but {room} of memory is available")).with_help(
            "lower --threads, or the agent's size; `lab list agents` shows its parameters",
        ))
    }
}
