//! The top of a search tree, and what every picture of it says.

use std::sync::Arc;

use engine::{Game, Size};
use search::solver::Solution;
use search::{Meaning, TreeNode, TreeStep, Unit};

use crate::base::text::human;
use crate::experiment::advisor::Advisor;
use crate::show::position::meaning::meaning_of_values;

pub(crate) struct Tree {
    pub(super) root: TreeNode,
    pub(super) size: Size,
    pub(super) agent: String,
    meaning: Meaning,
    discount: f32,
    pub(super) is_downgraded: bool,
    /// The exact values of the game, where they are known.
    pub(crate) solution: Option<Arc<Solution>>,
}

impl Tree {
    /// The top of the tree behind the agent's last answer, which was about `position`.
    pub(crate) fn of(advisor: &Advisor, position: &Game, max_nodes: usize) -> Option<Self> {
        let (root, size) = (advisor.tree(max_nodes)?, position.size());
        let is_downgraded = position.true_board() != root.board.into();
        Some(Self {
            root,
            size,
            agent: advisor.name.clone(),
            meaning: advisor.meaning(),
            discount: advisor.blueprint.discount(),
            is_downgraded,
            solution: None,
        })
    }

    /// Whether its values are plain points, as exact values are.
    pub(super) fn is_in_points(&self) -> bool {
        let Meaning { unit, lost, point_reward, move_reward, .. } = self.meaning;
        unit == Unit::Score
            && [lost, move_reward] == [0.0; 2]
            && [point_reward, self.discount] == [1.0; 2]
    }

    /// The sentences under a picture's title, with one on how it shows `visits`.
    pub(super) fn legend(&self, visits: &str) -> Vec<String> {
        let mut lines = vec![
            format!("Solid: a board to move in. Dashed: an afterstate, before its spawn. {visits}"),
            format!("A value is {}.", meaning_of_values(self.meaning.unit)),
            "It leaves out the reward on the way into its node.".to_owned(),
        ];
        if self.discount != 1.0 {
            lines.push(format!("It is discounted by {} for each move.", self.discount));
        }
        if self.is_downgraded {
            lines.push("The boards are as the agent saw them, with large tiles halved.".to_owned());
        }
        lines
    }
}

pub(super) const THICK_EDGES: &str = "Thicker edges had more visits.";

/// What led to a node.
pub(super) fn step(node: &TreeNode) -> String {
    match node.step {
        TreeStep::Move { direction, reward, .. } => {
            format!("{direction}, +{}", human::number(reward))
        }
        TreeStep::Spawn { probability, .. } => format!("spawn, {}", human::percent(probability)),
        _ => "root".to_owned(),
    }
}

/// The lines that go with a node's board in a picture.
pub(super) fn caption(node: &TreeNode) -> Vec<String> {
    let value = format!("value {}", human::number(node.value));
    let mut lines = vec![step(node), value, human::counted(node.visits, "visit")];
    if node.hidden_children > 0 {
        lines.push(format!("{} not shown", node.hidden_children));
    }
    lines
}

pub(super) fn is_afterstate(node: &TreeNode) -> bool {
    matches!(node.step, TreeStep::Move { .. })
}

/// From 1 to 7, by the node's share of all visits.
pub(super) fn edge_width(node: &TreeNode, tree: &Tree) -> f64 {
    1.0 + 6.0 * (node.visits as f64 / tree.root.visits.max(1) as f64).min(1.0)
}
