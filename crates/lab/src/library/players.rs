//! Building an agent that is typed, or named in a plan, or recorded in a run.

use std::path::Path;
use std::sync::Arc;

use engine::Rules;
use search::{Blueprint, Log, NetworkSource, ParamError, Player, Spec};

use super::config::Plan;
use super::lab::Lab;
use crate::base::error::{Error, Result};
use crate::base::text::escape;
use crate::experiment::advisor::Advisor;
use crate::experiment::config::{NetworkRecipe, Recipes};
use crate::experiment::folder::{AgentEntry, ArenaEntry, Manifest};
use crate::experiment::resources::Resources;

impl Lab {
    /// The agent of a `KIND[:path=value,...]`.
    pub fn advisor(&self, spec: &str, rules: impl Into<Rules>) -> Result<Advisor> {
        self.typed(spec, rules.into(), &Recipes::new())
    }

    /// One of a plan's [agents](Plan::agents).
    pub fn advisor_of(&self, plan: &Plan, name: &str) -> Result<Advisor> {
        let plan = plan.checked.only(&[name.to_owned()])?;
        if let [first, _, ..] = &plan.variants[..] {
            let help = format!("name one of them, such as `{}`", first.name);
            return Err(Error::input(format!("`{name}` has several variants")).with_help(help));
        }
        let plan = plan.parts().remove(0);
        let blueprint = plan.variants[0].blueprint.clone();
        self.build(name, blueprint, plan.rules, &plan.networks, plan.source.directory())
    }

    /// Like [`Lab::advisor`], for playing whole games. Call [`Player::start_game`] before each.
    ///
    /// There is one copy, unless its evaluator gathers the leaves of many games. Then there are as
    /// many as should [play together](search::play_together).
    pub fn players(&self, spec: &str, rules: impl Into<Rules>) -> Result<Vec<Player>> {
        self.advisor(spec, rules).and_then(all_copies)
    }

    /// Like [`Lab::players`], for one of a plan's agents.
    pub fn players_of(&self, plan: &Plan, name: &str) -> Result<Vec<Player>> {
        self.advisor_of(plan, name).and_then(all_copies)
    }

    /// The agent of a `KIND[:path=value,...]`, which may name these network `recipes`.
    pub(super) fn typed(&self, spec: &str, rules: Rules, recipes: &Recipes) -> Result<Advisor> {
        let blueprint = self.configure(spec, spec.parse(), rules);
        let blueprint =
            blueprint.map_err(|it| it.with_help("`lab list agents` lists the parameters"));
        self.build(spec, blueprint?, rules, recipes, "".as_ref())
    }

    /// One of a run's agents, with the parameters and the networks that it played with.
    pub(super) fn recorded(&self, agent: &AgentEntry, run: &Manifest) -> Result<Advisor> {
        let rules = run.rules_of(agent)?;
        let arena = run.arena_of(agent);
        let blueprint =
            self.configure(&agent.name, Ok(agent.spec(&self.registry, rules)?), rules)?;
        let directory = run.directory.as_deref().unwrap_or(Path::new(""));
        let advisor = self.build(&agent.name, blueprint, rules, &recipes(arena), directory)?;
        for (source, network) in advisor.setup.networks() {
            let (NetworkSource::File(name) | NetworkSource::Recipe(name)) = source else {
                continue;
            };
            let recorded = arena.networks.get(name).and_then(|facts| facts.get("hash"));
            if recorded.is_some_and(|hash| *hash != network.hash()) {
                let message =
                    format!("the network `{name}` is not the one that the run played with");
                return Err(Error::input(message).at(format!("agent `{}`", agent.name)));
            }
        }
        Ok(advisor)
    }

    fn configure(
        &self,
        name: &str,
        spec: Result<Spec, ParamError>,
        rules: Rules,
    ) -> Result<Arc<Blueprint>> {
        let refusal = |cause| Error::input(escape::terminal(&format!("agent `{name}`: {cause}")));
        spec.and_then(|spec| self.registry.configure(&spec, rules)).map(Arc::new).map_err(refusal)
    }

    fn build(
        &self,
        name: &str,
        blueprint: Arc<Blueprint>,
        rules: Rules,
        recipes: &Recipes,
        directory: &Path,
    ) -> Result<Advisor> {
        let (threads, backend) = (self.machine.threads(), self.machine.backend);
        let watch = self.armed_watch()?;
        let resources = Resources { rules, directory, recipes, threads, backend, watch };
        let (mut setup, listener) = (resources.setup(blueprint.needs())?, watch.clone());
        setup.idle_threads = if self.lends_threads { threads - 1 } else { 0 };
        setup.log = Log::new(move |_program, line| listener.note(line));
        Advisor::new(name, blueprint, setup, watch)
    }
}

fn all_copies(mut advisor: Advisor) -> Result<Vec<Player>> {
    advisor.multiply(usize::MAX).map(|()| advisor.copies)
}

/// A run's recipes as they were trained, whatever `--set` or today's defaults say.
pub(super) fn recipes(arena: &ArenaEntry) -> Recipes {
    let recipe =
        |(name, facts): (&String, _)| Some((name.clone(), NetworkRecipe::from_facts(facts)?));
    arena.networks.iter().filter_map(recipe).collect()
}
