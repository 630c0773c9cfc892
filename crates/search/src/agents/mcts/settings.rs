//! The parameters of MCTS.

use super::defaults::{self, Tabled};
use super::rule::{BulkBackup, Chance, Prototype, Root, Selection};
use super::scaling::Scaling;
use crate::contract::budget::Budget;
use crate::contract::params::{ParamError, Params, Value};
use crate::contract::recipe::EvaluatorRecipe;

/// A node, its copy while the tree is reused, and the room that the arenas keep to grow.
const BYTES_A_NODE: u64 = 128;
/// Far more nodes than one simulation leaves in the tree, with those that are reused.
const NODES_A_SIMULATION: u64 = 256;

/// How much a descent adds to the tree. More at once suits an evaluator that is cheap beside a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expansion {
    /// One untried move, as in textbook UCT.
    Move,
    /// Every move of a new board, as far as the budget goes.
    Board,
    /// Every move after every spawn of an afterstate, so that its value has no sampling error.
    Spawns,
}

impl Expansion {
    pub(super) const NAMES: &[(&str, Self)] =
        &[("move", Self::Move), ("board", Self::Board), ("spawns", Self::Spawns)];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FinalChoice {
    /// The most visited move, and the most valuable among equals.
    Visits,
    /// The most valuable move.
    Value,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub(super) scaling: Scaling,
    pub(super) uses_priors: bool,
    pub(super) temperature: f32,
    pub(super) root_noise: f32,
    pub(super) noise_alpha: f32,
    pub(super) final_choice: FinalChoice,
    pub(super) final_temperature: f32,
    pub(super) expansion: Expansion,
    pub(super) reuse: bool,
    pub(super) sharing: bool,
    pub(super) leaves: u32,
    pub(super) siblings: bool,
    pub(super) rollouts: u32,
    pub(super) overlap: bool,
    pub(super) max_nodes: u32,
}

/// The rules of one game.
pub(super) struct RuleSet {
    pub(super) selection: Box<dyn Selection>,
    pub(super) root: Box<dyn Root>,
    pub(super) backup: Box<dyn BulkBackup>,
    pub(super) chance: Box<dyn Chance>,
}

/// The rules as they were configured.
pub(super) struct Prototypes {
    selection: Prototype<dyn Selection>,
    root: Prototype<dyn Root>,
    backup: Prototype<dyn BulkBackup>,
    chance: Prototype<dyn Chance>,
}

impl Prototypes {
    fn read(p: &mut Tabled) -> Result<Self, ParamError> {
        Ok(Self {
            selection: p.rule("selection", "Which move a descent follows")?,
            root: p.rule("root", "How the root shares the budget")?,
            backup: p.rule("backup", "How a board is valued by its moves")?,
            chance: p.rule("chance", "Which spawn a descent follows")?,
        })
    }

    pub(super) fn fresh(&self) -> RuleSet {
        RuleSet {
            selection: self.selection.fresh(),
            root: self.root.fresh(),
            backup: self.backup.fresh(),
            chance: self.chance.fresh(),
        }
    }
}

/// Reads the `exploration` parameter for a rule, with the default that suits the evaluator and the
/// scaling. It weighs a bonus against [scaled worths](super::Candidate::scaled_worth).
pub fn exploration(params: &mut Params) -> Result<f32, ParamError> {
    let help = "The weight of the selection rule's bonus; the default follows `scaling`";
    Tabled(params).number("exploration", 0.0..=1e9, help)
}

impl Settings {
    #[rustfmt::skip]
    pub(super) fn read(params: &mut Params, evaluator: &EvaluatorRecipe) -> Result<(Self, Prototypes), ParamError> {
        let p = &mut Tabled(params);
        let scaling = p.choice("scaling", Scaling::NAMES, "What values are divided by in selection")?;
        let finals = [("visits", FinalChoice::Visits), ("value", FinalChoice::Value)];
        let final_choice = p.choice("final", &finals, "Which move is played")?;
        let prototypes = Prototypes::read(p)?;
        let rules = prototypes.fresh();
        let uses_priors = rules.selection.uses_priors() || rules.root.uses_priors();
        p.0.defaults.note("priors", uses_priors);
        p.0.defaults.note("unseen_spawns", !rules.chance.sees_every_spawn());
        defaults::share_nodes(p.0);
        let mut settings = Self {
            scaling,
            uses_priors,
            temperature: p.number("temperature", 1e-6..=1e9,
                "The softness of priors that are derived from scaled values")?,
            root_noise: p.number("root_noise", 0.0..=1.0,
                "The share of the root's priors that is Dirichlet noise, for self-play")?,
            noise_alpha: p.number("noise_alpha", 0.01..=1000.0,
                "The concentration of that noise, 0.25 unless given; less favours one move more")?,
            final_choice,
            final_temperature: p.number("final_temperature", 0.0..=1000.0,
                "Above 0, the move is drawn in proportion to visits^(1/this), for self-play")?,
            expansion: p.choice("expand", Expansion::NAMES,
                "What one descent evaluates")?,
            reuse: p.flag("reuse",
                "Keep the subtree of the move and spawn that happened")?,
            sharing: p.flag("sharing",
                "Let equal afterstates share one subtree")?,
            leaves: p.integer("leaves", 1..=1024,
                "The most descents from the root that are evaluated as one batch")?,
            siblings: p.flag("siblings",
                "Follow a descent that opens a board with one for each closed 2-spawn beside it")?,
            rollouts: p.integer("rollouts", 1..=4096,
                "The rollouts that value each leaf")?,
            overlap: p.flag("overlap",
                "Choose the next batch early, so that idle lanes can start on it")?,
            max_nodes: p.integer("max_nodes", 16..=1 << 30,
                "The most nodes in the tree; each takes up to 128 bytes")?,
        };
        // Priors give new boards their moves on the way up, which a later flight could not take back.
        let can_overlap = !uses_priors || settings.expansion != Expansion::Spawns;
        params.only_if(can_overlap, "overlap", "rules without priors, or another `expand` than `spawns`")?;
        settings.overlap &= can_overlap;
        params.when_absent("root_noise", Value::Number(0.0));
        params.when_absent("final_temperature", Value::Number(0.0));
        params.when_absent("siblings", Value::Flag(false));
        params.when_absent("overlap", Value::Flag(false));
        settings.refuse_senseless(params, evaluator, &rules)?;
        Ok((settings, prototypes))
    }

    /// About the most memory that the tree takes.
    pub(super) fn memory_bytes(&self, budget: Budget) -> u64 {
        let simulations = budget.simulations.into_iter().chain(budget.steps).min();
        let reachable = simulations.map_or(u64::MAX, |count| count * NODES_A_SIMULATION);
        BYTES_A_NODE * reachable.min(self.max_nodes.into())
    }

    fn refuse_senseless(
        &self,
        p: &mut Params,
        evaluator: &EvaluatorRecipe,
        rules: &RuleSet,
    ) -> Result<(), ParamError> {
        for name in ["temperature", "root_noise"] {
            p.only_if(
                self.uses_priors,
                name,
                "a rule with priors, such as `selection = \"puct\"`",
            )?;
        }
        p.only_if(self.root_noise > 0.0, "noise_alpha", "a `root_noise` above 0")?;
        p.only_if(self.final_temperature == 0.0, "final", "a `final_temperature` of 0")?;
        for name in ["rollouts", "overlap"] {
            p.only_if(evaluator.is_random(), name, "a random evaluator, such as rollouts")?;
        }
        if self.uses_priors && self.expansion == Expansion::Move {
            let reason =
                "cannot be `move` here: priors need all moves of a board evaluated at once";
            return Err(p.refuse("expand", reason));
        }
        if !rules.chance.sees_every_spawn() && self.expansion == Expansion::Spawns {
            let reason = "cannot be `spawns` under a rule like widening, which leaves spawns unseen on purpose";
            return Err(p.refuse("expand", reason));
        }
        Ok(())
    }
}
