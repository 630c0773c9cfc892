//! Parameters that are tables of their own, and those that name a registered kind.

use super::duration::format_duration;
use super::error::ParamError;
use super::reader::{Kinds, Params};
use super::value::Value;
use crate::contract::batching::{Batched, Kinship};
use crate::contract::budget::Budget;
use crate::contract::error::AgentError;
use crate::contract::recipe::EvaluatorRecipe;

type Result<T> = std::result::Result<T, ParamError>;
type Configure<R> = dyn Fn(&mut Params) -> Result<R> + Send + Sync;

const MAX_COUNT: u64 = 1_000_000_000_000;
/// An evaluator may be finished by another, but not without end.
const MAX_NESTING: usize = 3;

/// Something that can be asked for by name. What it is configured into, `R`, is its role.
pub(crate) struct Kind<R> {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) configure: Box<Configure<R>>,
}

impl Kinds {
    /// Takes the place of any kind with the same name and role.
    pub(crate) fn add<R: 'static>(
        &mut self,
        name: &'static str,
        help: &'static str,
        configure: impl Fn(&mut Params) -> Result<R> + Send + Sync + 'static,
    ) {
        self.0.retain(|kind| kind.downcast_ref::<Kind<R>>().is_none_or(|it| it.name != name));
        self.0.push(Box::new(Kind { name, help, configure: Box::new(configure) }));
    }

    pub(crate) fn of<R: 'static>(&self) -> impl Iterator<Item = &Kind<R>> {
        self.0.iter().filter_map(|kind| kind.downcast_ref())
    }
}

impl<'a> Params<'a> {
    /// The `budget` table, which [`Turn`](crate::Turn) then meters. `default` applies when no
    /// limit is given. With several limits, the first one reached ends the search.
    pub fn budget(&mut self, default: Budget) -> Result<Budget> {
        let mut count = |name, help| self.optional_integer(name, 1..=MAX_COUNT, help);
        let mut budget = Budget {
            descents: count(
                "budget.descents",
                "Walks from the root a move, which papers call simulations or iterations",
            )?,
            simulations: count("budget.simulations", "Rollouts or other leaf evaluations a move")?,
            steps: count("budget.steps", "Simulated moves a move")?,
            time: self.optional_duration("budget.time", "Thinking time a move")?,
        };
        if budget == Budget::UNLIMITED {
            budget = default;
            let integer = |count: u64| Value::Integer(count as i64);
            self.revise("budget.descents", default.descents.map(integer));
            self.revise("budget.simulations", default.simulations.map(integer));
            self.revise("budget.steps", default.steps.map(integer));
            self.revise("budget.time", default.time.map(format_duration).map(Value::Text));
        }
        self.demands.budget = budget;
        Ok(budget)
    }

    /// The `evaluator` table: any registered evaluator, and by default the named kind. The agent's
    /// boards, rewards and values then follow the evaluator's [`Meaning`](crate::Meaning).
    pub fn evaluator(&mut self, default_kind: &str) -> Result<EvaluatorRecipe> {
        let recipe = self.evaluator_in("evaluator", default_kind, "What values a position")?;
        self.defaults.note("random", recipe.is_random());
        self.defaults.note("boards", recipe.values_boards());
        self.defaults.note("ntuple", recipe.is_like_ntuple);
        Ok(self.demands.evaluator.insert(recipe).clone())
    }

    pub(crate) fn evaluator_in(
        &mut self,
        table: &str,
        default_kind: &str,
        help: &'static str,
    ) -> Result<EvaluatorRecipe> {
        if self.prefix.matches('.').count() >= MAX_NESTING {
            return Err(self.refuse(table, "nests evaluators too deeply"));
        }
        let kind = self.kind(&format!("{table}.kind"), default_kind, help)?;
        let outer = self.prefix.len();
        self.prefix = self.path(&format!("{table}."));
        let recipe = (kind.configure)(self);
        self.prefix.truncate(outer);
        match recipe {
            Err(_) if self.is_listing => Ok(EvaluatorRecipe::unbuildable()),
            recipe => recipe,
        }
    }

    /// Lets a rule put its questions to a costly function, and declares the `games` parameter. The
    /// function adds one answer for each question, and its calls serve all the games in flight.
    pub fn batched<Q: Clone + 'static, A: Clone + 'static>(
        &mut self,
        function: impl FnMut(&[Q], &mut Vec<A>) -> std::result::Result<(), AgentError> + Send + 'static,
    ) -> Result<Batched<Q, A>> {
        self.games().map(|()| Batched::new(&Kinship::default(), function))
    }

    /// Declares the `games` of something that serves many games in one call.
    pub(crate) fn games(&mut self) -> Result<()> {
        let help = "Games that a thread plays at once, so that one call serves them all";
        let games = self.integer("games", 256, 1..=1024, help)?;
        self.demands.games_in_flight = self.demands.games_in_flight.max(games as usize);
        Ok(())
    }

    /// Reads a parameter that may also have been [passed on](Self::rest). A value that `read` refuses
    /// is then the program's alone, since stored configs may have a setting of the same name.
    pub(crate) fn unless_passed_on<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self, &str) -> Result<T>,
    ) -> Result<Option<T>> {
        let path = self.path(name);
        let passed_on = self.declared.iter().find(|it| it.path == path && it.is_passed_on).cloned();
        read(self, name).map(Some).or_else(|refusal| {
            let passed_on = passed_on.ok_or(refusal)?;
            self.declared.retain(|it| it.path != path);
            self.declared.push(passed_on);
            Ok(None)
        })
    }

    /// The registered kind that a parameter names, among those of one role.
    pub(crate) fn kind<R: 'static>(
        &mut self,
        name: &str,
        default: &str,
        help: &'static str,
    ) -> Result<&'a Kind<R>> {
        let kinds = Vec::from_iter(self.kinds.of().map(|kind| (kind.name, kind)));
        self.choice(name, default, &kinds, help)
    }
}
