//! The four kinds of rule.

use engine::{Move, Rng};

use super::context::Context;
use super::flight::Leaves;
use super::moves::{Moves, Visit};
use super::node::{BoardNode, MoveSet};
use super::spawns::Spawns;
use crate::agents::fan_values::{Glances, worths};
use crate::agents::four_moves::normalised;
use crate::contract::batching::Company;
use crate::contract::error::AgentError;
use crate::contract::params::Kinds;

/// Chooses the move that a descent follows at a board.
pub trait Selection: Send {
    /// One of `moves`, of which there is at least one. Nothing forces an untried move first: a rule
    /// that wants that asks [`Moves::untried`]. Draw all random numbers from `rng`.
    ///
    /// # Errors
    /// An error ends the run.
    fn select(&mut self, moves: &Moves<'_>, rng: &mut Rng) -> Result<Move, AgentError>;

    /// Hears how a descent turned out, for each of its moves from the deepest up to the root.
    ///
    /// # Errors
    /// An error ends the run.
    fn observe(&mut self, _visit: Visit<'_>) -> Result<(), AgentError> {
        Ok(())
    }

    /// Whether it reads priors. The search then asks the evaluator for them, and by default
    /// evaluates all moves of a board at once.
    fn uses_priors(&self) -> bool {
        false
    }
}

/// Shares the budget among the moves of the root.
pub trait Root: Send {
    /// A search begins. Under `root_first`, every one of `moves` has been evaluated.
    fn start(&mut self, _moves: &Moves<'_>, _rng: &mut Rng) {}

    /// The move that the next descent starts with, or `None` to leave that to the [`Selection`].
    /// `progress` is the share of the budget that is used or under way, from 0 to about 1.
    fn select(&mut self, moves: &Moves<'_>, progress: f32, rng: &mut Rng) -> Option<Move>;

    /// Whether `select` would settle something for good at this `progress`, such as dropping a
    /// move. The search then first waits for the descents that are under way.
    fn needs_results(&self, _progress: f32) -> bool {
        false
    }

    /// Whether a move may be played, once the budget is spent. The `final` setting chooses among
    /// those that may.
    fn is_finalist(&self, _moves: &Moves<'_>, _direction: Move) -> bool {
        true
    }

    /// The target for training a policy, once the budget is spent: a share for each direction.
    fn policy(&self, moves: &Moves<'_>) -> [f32; 4] {
        normalised(moves.visits())
    }

    /// See [`Selection::uses_priors`].
    fn uses_priors(&self) -> bool {
        false
    }
}

/// Values a board by its moves.
pub trait Backup: Send {
    /// The board's value, finite and not scaled. At least one of `moves` has a worth.
    fn value(&self, moves: &Moves<'_>) -> f32;
}

/// Chooses the spawn that a descent follows after a move, and averages the spawns.
pub trait Chance: Send {
    /// The index of one of `spawns`. Draw all random numbers from `rng`.
    fn pick(&mut self, spawns: &Spawns<'_>, rng: &mut Rng) -> usize;

    /// The afterstate's value, or `None` while nothing is known of it. Under `expand = "spawns"`
    /// this is not asked, since the exact [`Spawns::mean_by_probability`] is at hand.
    fn value(&self, spawns: &Spawns<'_>) -> Option<f32> {
        spawns.mean_by_visits()
    }

    /// False if it leaves spawns unseen on purpose, which `expand = "spawns"` would undo.
    fn sees_every_spawn(&self) -> bool {
        true
    }
}

/// A configured rule, of which every game gets a fresh copy.
pub(crate) struct Prototype<R: ?Sized>(Box<dyn Fn() -> Box<R> + Send + Sync>);

impl<R: ?Sized> Prototype<R> {
    pub(super) fn fresh(&self) -> Box<R> {
        self.0()
    }
}

impl Prototype<dyn Selection> {
    pub(crate) fn selection(rule: impl Selection + Clone + Sync + 'static) -> Self {
        Self(Box::new(move || Box::new(rule.clone())))
    }
}

impl Prototype<dyn Root> {
    pub(crate) fn root(rule: impl Root + Clone + Sync + 'static) -> Self {
        Self(Box::new(move || Box::new(rule.clone())))
    }
}

impl Prototype<dyn BulkBackup> {
    pub(crate) fn backup(rule: impl Backup + Clone + Sync + 'static) -> Self {
        Self(Box::new(move || Box::new(rule.clone())))
    }
}

impl Prototype<dyn Chance> {
    pub(crate) fn chance(rule: impl Chance + Clone + Sync + 'static) -> Self {
        Self(Box::new(move || Box::new(rule.clone())))
    }
}

/// For each registered rule: the parameter that chooses it, its name and its help.
pub(crate) fn list_rules(kinds: &Kinds) -> Vec<(&'static str, &'static str, &'static str)> {
    let mut rules = Vec::new();
    rules.extend(kinds.of::<Prototype<dyn Selection>>().map(|it| ("selection", it.name, it.help)));
    rules.extend(kinds.of::<Prototype<dyn Root>>().map(|it| ("root", it.name, it.help)));
    rules.extend(kinds.of::<Prototype<dyn BulkBackup>>().map(|it| ("backup", it.name, it.help)));
    rules.extend(kinds.of::<Prototype<dyn Chance>>().map(|it| ("chance", it.name, it.help)));
    rules
}

/// A backup with the loop over a whole run of new boards compiled for it, so that the hottest part
/// of the search costs one indirect call and builds only what the rule reads.
pub(crate) trait BulkBackup: Backup {
    /// Completes the glances of `boards` from the leaves at `first` on, and values the boards.
    fn value_spawns(
        &self,
        boards: &mut [BoardNode],
        leaves: &Leaves,
        first: usize,
        depth: u32,
        context: &Context,
        company: &Company<'_>,
    );
}

impl<R: Backup> BulkBackup for R {
    fn value_spawns(
        &self,
        boards: &mut [BoardNode],
        leaves: &Leaves,
        first: usize,
        depth: u32,
        context: &Context,
        company: &Company<'_>,
    ) {
        let mut glances = Glances::from(first);
        let (afters, values) = (&leaves.afters[..], &leaves.values[..]);
        for board in boards {
            let places = glances.places(board.glances);
            board.glances =
                worths(board.glances, places.among(values).map(|it| context.discount * it));
            let set = MoveSet::of_glances(board, places.among(afters));
            let moves = Moves::new(&set, None, depth, context, company);
            board.value = if set.is_any_known() { self.value(&moves) } else { 0.0 };
        }
    }
}
