//! The kinds of agent, evaluator and rule that can be asked for by name.

use engine::Rules;

use super::blueprint::Blueprint;
use super::common_settings::CommonSettings;
use crate::agents;
use crate::agents::mcts::{self, Backup, Chance, Root, Selection};
use crate::contract::params::{Kinds, ParamError, Parameter, Params, Spec, suggest};
use crate::contract::recipe::{AgentRecipe, EvaluatorRecipe};
use crate::values;

type Result<T> = std::result::Result<T, ParamError>;

/// Agents, evaluators and the rules of MCTS, by name. `Registry::default()` holds the built-in
/// ones. A kind that is added takes the place of any of the same name.
pub struct Registry(Kinds);

impl Default for Registry {
    fn default() -> Self {
        let mut kinds = Kinds::default();
        agents::register(&mut kinds);
        values::register(&mut kinds);
        Self(kinds)
    }
}

impl Registry {
    /// Adds a kind of agent.
    #[must_use]
    pub fn with_agent(
        mut self,
        name: &'static str,
        help: &'static str,
        configure: impl Fn(&mut Params) -> Result<AgentRecipe> + Send + Sync + 'static,
    ) -> Self {
        self.0.add(name, help, configure);
        self
    }

    /// Adds a kind of evaluator.
    #[must_use]
    pub fn with_evaluator(
        mut self,
        name: &'static str,
        help: &'static str,
        configure: impl Fn(&mut Params) -> Result<EvaluatorRecipe> + Send + Sync + 'static,
    ) -> Self {
        self.0.add(name, help, configure);
        self
    }

    /// Adds a selection rule for `mcts`.
    #[must_use]
    pub fn with_selection<R: Selection + Clone + Sync + 'static>(
        mut self,
        name: &'static str,
        help: &'static str,
        configure: impl Fn(&mut Params) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        self.0.add(name, help, move |params| configure(params).map(mcts::Prototype::selection));
        self
    }

    /// Adds a root rule for `mcts`.
    #[must_use]
    pub fn with_root<R: Root + Clone + Sync + 'static>(
        mut self,
        name: &'static str,
        help: &'static str,
        configure: impl Fn(&mut Params) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        self.0.add(name, help, move |params| configure(params).map(mcts::Prototype::root));
        self
    }

    /// Adds a backup rule for `mcts`.
    #[must_use]
    pub fn with_backup<R: Backup + Clone + Sync + 'static>(
        mut self,
        name: &'static str,
        help: &'static str,
        configure: impl Fn(&mut Params) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        self.0.add(name, help, move |params| configure(params).map(mcts::Prototype::backup));
        self
    }

    /// Adds a chance rule for `mcts`.
    #[must_use]
    pub fn with_chance<R: Chance + Clone + Sync + 'static>(
        mut self,
        name: &'static str,
        help: &'static str,
        configure: impl Fn(&mut Params) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        self.0.add(name, help, move |params| configure(params).map(mcts::Prototype::chance));
        self
    }

    /// The name and help of each kind of agent.
    pub fn agents(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.of::<AgentRecipe>().map(|kind| (kind.name, kind.help))
    }

    /// The name and help of each kind of evaluator.
    pub fn evaluators(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.of::<EvaluatorRecipe>().map(|kind| (kind.name, kind.help))
    }

    /// For each rule of `mcts`: the parameter that chooses it, its name and its help.
    pub fn rules(&self) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
        mcts::list_rules(&self.0).into_iter()
    }

    /// Checks an agent's parameters and fills in the defaults. Nothing is loaded or allocated.
    pub fn configure(&self, spec: &Spec, game: impl Into<Rules>) -> Result<Blueprint> {
        let game = game.into();
        let mut params = Params::new(&self.0, spec, game);
        let (recipe, common) = self.read(&mut params, spec)?;
        let others = Vec::from_iter(self.agents().map(|(name, _)| name));
        params.finish(&others, &|spec| self.describe(spec, game).unwrap_or_default())?;
        Ok(Blueprint::new(recipe, params, common))
    }

    /// The parameters that an agent declares, for help. It need not be complete enough to build:
    /// the list then ends where it was refused.
    pub fn describe(&self, spec: &Spec, game: impl Into<Rules>) -> Result<Vec<Parameter>> {
        let mut params = Params::new(&self.0, spec, game.into());
        params.is_listing = true;
        match self.read(&mut params, spec) {
            Err(refusal) if self.agents().all(|(name, _)| name != spec.kind()) => Err(refusal),
            _ => Ok(params.declared),
        }
    }

    fn read(&self, params: &mut Params, spec: &Spec) -> Result<(AgentRecipe, CommonSettings)> {
        let name = spec.kind();
        let kind = self.0.of::<AgentRecipe>().find(|kind| kind.name == name).ok_or_else(|| {
            let advice = suggest(name, self.agents().map(|(name, _)| name));
            ParamError::new("kind", format!("unknown kind of agent `{name}`; {advice}"))
        })?;
        params.read_model()?;
        let read = (kind.configure)(params).and_then(|it| Ok((it, CommonSettings::read(params)?)));
        // The model is listed last, with the other settings that any agent takes.
        params.declared.rotate_left(1);
        read
    }
}
