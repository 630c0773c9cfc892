//! The top of a search tree as a file: JSON, DOT or an SVG picture.

mod dot;
mod json;
mod svg;

use std::path::{Path, PathBuf};

use engine::{Game, Size};
use search::{TreeNode, TreeStep, Unit};

use super::meaning_of_values;
use crate::base::error::{Error, Result};
use crate::base::files::{FileKind, check_replaceable, replace};
use crate::base::text::human;
use crate::base::watch::Watch;
use crate::experiment::advisor::Advisor;

type Render = fn(&Tree) -> String;

pub(crate) struct Tree {
    root: TreeNode,
    size: Size,
    agent: String,
    unit: Unit,
    is_downgraded: bool,
}

impl Tree {
    /// The top of the tree behind the agent's last answer, which was about `position`.
    pub(crate) fn of(advisor: &Advisor, position: &Game, max_nodes: usize) -> Option<Self> {
        let (root, size) = (advisor.tree(max_nodes)?, position.size());
        let is_downgraded = position.true_board() != root.board.into();
        Some(Self { root, size, agent: advisor.name.clone(), unit: advisor.unit(), is_downgraded })
    }

    /// The sentences under a picture's title.
    fn legend(&self) -> Vec<String> {
        let mut lines = vec![
            "Solid: a board to move in. Dashed: an afterstate, before its spawn. \
             Thicker edges had more visits."
                .to_owned(),
            format!("A value is {}.", meaning_of_values(self.unit)),
            "It leaves out the reward on the way into its node.".to_owned(),
        ];
        if self.is_downgraded {
            lines.push("The boards are as the agent saw them, with large tiles halved.".to_owned());
        }
        lines
    }
}

/// A path that has been checked, and the format that its extension asks for.
pub(crate) struct TreeFile {
    path: PathBuf,
    render: Render,
}

impl TreeFile {
    pub(crate) fn new(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (render, begins): (Render, fn(&str) -> bool) = match extension.to_str() {
            Some("json") => (json::render, json::begins),
            Some("dot" | "gv") => (dot::render, dot::begins),
            Some("svg") => (svg::render, svg::begins),
            _ => {
                let cause = "a tree's file name ends in .json, .dot or .svg";
                return Err(Error::input(format!("cannot write {}: {cause}", path.display())));
            }
        };
        check_replaceable(path, FileKind { name: "a search tree of lab", begins }, inputs)?;
        Ok(Self { path: path.to_owned(), render })
    }

    pub(crate) fn write(&self, tree: &Tree, watch: &Watch) -> Result<()> {
        replace(&self.path, watch, (self.render)(tree))
    }
}

/// The lines that go with a node's board in a picture.
fn caption(node: &TreeNode) -> Vec<String> {
    let step = match node.step {
        TreeStep::Move { direction, reward, .. } => format!("{direction}, +{reward}"),
        TreeStep::Spawn { probability, .. } => format!("spawn, {}", human::percent(probability)),
        _ => "root".to_owned(),
    };
    let value = format!("value {}", human::number(node.value));
    let mut lines = vec![step, value, human::counted(node.visits, "visit")];
    if node.hidden_children > 0 {
        lines.push(format!("{} not shown", node.hidden_children));
    }
    lines
}

fn is_afterstate(node: &TreeNode) -> bool {
    matches!(node.step, TreeStep::Move { .. })
}

/// From 1 to 7, by the node's share of all visits.
fn edge_width(node: &TreeNode, tree: &Tree) -> f64 {
    1.0 + 6.0 * (node.visits as f64 / tree.root.visits.max(1) as f64).min(1.0)
}
