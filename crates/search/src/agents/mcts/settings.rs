//! The parameters of MCTS.

use engine::Rules;

use super::defaults::{self, NODES_A_DESCENT, Tabled, most_descents};
use super::rule::{BulkBackup, Chance, Prototype, Root, Selection};
use super::scaling::Scaling;
use crate::contract::budget::Budget;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::EvaluatorRecipe;

/// A node, its copy while the tree is reused, and the room that the arenas keep to grow.
const BYTES_A_NODE: u64 = 128;
/// Far more nodes than one simulation leaves in the tree, with those that are reused.
const NODES_A_SIMULATION: u64 = 256;

/// How much a descent adds to the tree. More at once suits an evaluator that is cheap beside a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expansion {
    /// One evaluation, as in the papers: of an untried move, or of a new board.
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
    pub(super) model: Rules,
    pub(super) values_boards: bool,
    /// Whether other games may run while this one waits.
    pub(super) has_company: bool,
    pub(super) discount: f32,
    /// A path goes on below its move only while it has fewer moves than this before it.
    pub(super) inner_depth: usize,
    pub(super) root_first: bool,
    pub(super) is_hopeful: bool,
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
    pub(super) trees: usize,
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
    pub(super) fn read(params: &mut Params) -> Result<(Self, Prototypes, EvaluatorRecipe), ParamError> {
        let budget = params.budget(defaults::BUDGET)?;
        let is_preset = defaults::apply(params)?;
        let p = &mut Tabled(params);
        let discount = p.number("discount", 0.0..=1.0, "The weight of each later move")?;
        let horizon = p.integer("horizon", 0..=100_000, "The greatest depth of the tree, in moves; 0 is none")?;
        p.0.defaults.note("horizon", horizon > 0);
        p.0.demands.discount = discount;
        let evaluator = p.evaluator()?;
        let scaling = p.choice("scaling", Scaling::NAMES, "What values are divided by in selection")?;
        let finals = [("visits", FinalChoice::Visits), ("value", FinalChoice::Value)];
        let final_choice = p.choice("final", &finals, "Which move is played")?;
        let prototypes = Prototypes::read(p)?;
        let rules = prototypes.fresh();
        let uses_priors = rules.selection.uses_priors() || rules.root.uses_priors();
        p.0.defaults.note("priors", uses_priors);
        p.0.defaults.note("unseen_spawns", !rules.chance.sees_every_spawn());
        defaults::size_tree(p.0, is_preset);
        let mut settings = Self {
            model: p.0.rules(),
            values_boards: evaluator.values_boards(),
            has_company: false,
            discount,
            inner_depth: (horizon as usize).checked_sub(1).unwrap_or(usize::MAX),
            scaling,
            uses_priors,
            is_hopeful: p.choice("untried", &[("best", true), ("worst", false)],
                "What a move without a value counts as, for rules that do not try each first")?,
            root_first: p.flag("root_first",
                "Evaluate every move of the root before the first descent")?,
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
            trees: p.integer("trees", 1..=256,
                "Trees that search side by side, each on a thread and with the whole budget")? as usize,
        };
        // Priors give new boards their moves on the way up, which a later flight could not take back.
        let can_overlap = !uses_priors || settings.expansion != Expansion::Spawns;
        params.only_if(can_overlap, "overlap", "rules without priors, or another `expand` than `spawns`")?;
        settings.overlap &= can_overlap;
        settings.root_first |= settings.expansion != Expansion::Move;
        let is_single = (settings.leaves, settings.rollouts, settings.expansion) == (1, 1, Expansion::Move);
        if is_single && params.demands.has_lanes && budget.time.is_none() && settings.trees == 1 {
            defaults::share_lanes(params, settings.memory_bytes(budget));
            params.games()?;
        }
        settings.has_company = params.demands.games_in_flight > 1;
        defaults::recall_earlier(params);
        settings.refuse_senseless(params, &evaluator, &rules)?;
        params.reserve_memory(settings.trees as u64 * settings.memory_bytes(budget));
        params.demands.threads = settings.trees;
        if settings.trees > 1 {
            // Each game in flight would have threads of its own.
            params.demands.games_in_flight = 1;
        }
        Ok((settings, prototypes, evaluator))
    }

    /// About the most memory that the tree takes.
    fn memory_bytes(&self, budget: Budget) -> u64 {
        let each = if self.reuse { NODES_A_SIMULATION } else { NODES_A_DESCENT };
        let reachable = most_descents(budget).map_or(u64::MAX, |count| (count + 1) * each);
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
        let derives = self.expansion != Expansion::Move;
        p.only_if(
            derives,
            "temperature",
            "another `expand` than `move`, under which none are derived",
        )?;
        let condition = r#"`expand = "move"` and an evaluator of afterstates"#;
        p.only_if(!derives && !self.values_boards, "root_first", condition)?;
        if self.values_boards && self.expansion != Expansion::Move {
            let reason = "must be `move` with an evaluator of boards, which values one new board";
            return Err(p.refuse("expand", reason));
        }
        if self.sharing && self.inner_depth < usize::MAX {
            let reason =
                "cannot go with a `horizon`, since equal afterstates lie at unequal depths";
            return Err(p.refuse("sharing", reason));
        }
        if !rules.chance.sees_every_spawn() && self.expansion == Expansion::Spawns {
            let reason = "cannot be `spawns` under a rule like widening, which leaves spawns unseen on purpose";
            return Err(p.refuse("expand", reason));
        }
        Ok(())
    }
}
