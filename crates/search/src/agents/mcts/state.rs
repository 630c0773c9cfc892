//! All that one tree search holds.

use engine::Fan;

use super::scaling::Bounds;
use super::settings::{RuleSet, Settings};
use super::tree::Tree;
use crate::contract::recipe::Valuer;

pub(super) struct Search {
    pub(super) settings: Settings,
    pub(super) rules: RuleSet,
    pub(super) valuer: Valuer,
    pub(super) tree: Tree,
    /// The room in which `expand = "spawns"` makes its leaves.
    pub(super) fan: Box<Fan>,
    pub(super) bounds: Bounds,
    /// The longest path of this move's search.
    pub(super) depth: usize,
}
