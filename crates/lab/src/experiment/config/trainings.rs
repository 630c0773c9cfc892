//! An agent whose recipe sweeps its `seed` plays as one variant for each training.

use std::collections::HashSet;

use engine::Rules;
use search::{Need, NetworkSource, Registry, Value};

use super::networks::{Recipes, trainings_of};
use super::variant::Variant;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::matching::{TRAINING, without_game, without_training};
use crate::base::text::human;

impl Variant {
    /// Its name without its training, which is how tables, figures and `stop` know it.
    pub(crate) fn agent(&self) -> String {
        without_training(&self.name, &self.swept)
    }

    /// The same without its arena.
    pub(crate) fn agent_in_any_game(&self) -> String {
        if self.arena.is_empty() { self.agent() } else { without_game(&self.agent()) }
    }

    /// The swept values that all trainings of its agent share.
    pub(crate) fn swept_by_agent(&self) -> &[(String, String)] {
        &self.swept[..self.swept.partition_point(|(path, _)| path != TRAINING)]
    }

    /// What a user may call it: its own name, or one that it shares with its other trainings, with
    /// itself in other games, or with its table.
    pub(super) fn names(&self) -> [String; 4] {
        [self.name.clone(), self.agent(), self.agent_in_any_game(), self.table.clone()]
    }

    /// A variant for each seed of its recipe, such as `uct[network.seed=2]`. If that sweeps none,
    /// just this one.
    pub(crate) fn trainings(
        &self,
        recipes: &Recipes,
        rules: Rules,
        registry: &Registry,
    ) -> Result<Vec<Self>> {
        let swept = HashSet::<_>::from_iter(self.blueprint.needs().iter().filter_map(|need| {
            let Need::Network(NetworkSource::Recipe(name)) = need else { return None };
            Some(name).filter(|name| !recipes.contains_key(*name))
        }));
        let Some(&table) = swept.iter().next() else { return Ok(vec![self.clone()]) };
        if swept.len() > 1 {
            let problem = format!("`{}` names two recipes that sweep their seeds", self.name);
            return Err(Error::input(problem));
        }
        let naming = self
            .spec
            .values()
            .filter(|(path, value)| path.ends_with(".network") && value.to_string() == *table);
        let paths = Vec::from_iter(naming.map(|(path, _)| path));
        let start = match self.name.strip_suffix(']').filter(|_| !self.swept.is_empty()) {
            Some(open) => format!("{open},"),
            None => format!("{}[", self.name),
        };
        let trainings = trainings_of(recipes, table).map(|(name, network)| {
            let mut spec = self.spec.clone();
            paths.iter().for_each(|path| spec.set(path, Value::Text(name.clone())));
            let mut variant = self.with_spec(spec, rules, registry)?;
            let seed = network.recipe.get("seed").unwrap_or_default();
            variant.name = format!("{start}{TRAINING}={seed}]");
            variant.swept.push((TRAINING.into(), seed.into()));
            Ok(variant)
        });
        trainings.collect()
    }
}

/// The trainings of all `agents`, in order, unless they and their `games` pass a limit.
pub(crate) fn expand(
    agents: &[Variant],
    games: u64,
    recipes: &Recipes,
    rules: Rules,
    registry: &Registry,
) -> Result<Vec<Variant>> {
    let mut all = Vec::new();
    for agent in agents {
        all.extend(agent.trainings(recipes, rules, registry)?);
        if all.len() > limits::VARIANTS || all.len() as u64 * games > limits::GAMES {
            let [variants, games] = [limits::VARIANTS as u64, limits::GAMES].map(human::count);
            return Err(Error::input(format!(
                "the trainings of `{}` take the experiment past {variants} variants or {games} games",
                agent.name
            )));
        }
    }
    let mut names = HashSet::new();
    match all.iter().find(|variant| !names.insert(variant.name.clone())) {
        Some(twin) => Err(Error::input(format!("two agents are named `{}`", twin.name))),
        None => Ok(all),
    }
}
