//! The most visited part of the tree, copied out for display.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use std::ops::Range;

use engine::{Afterstate, Board, Move};

use super::moves::Moves;
use super::node::{MoveSet, UNOPENED};
use super::state::Search;
use super::tree::ROOT;
use crate::contract::batching::Company;
use crate::contract::tree_view::{TreeNode, TreeStep};

/// A node that may be shown, still without children.
struct Candidate {
    node: TreeNode,
    /// Among the tree's boards: a board's own place, or the places of a move's spawns.
    boards: Range<usize>,
    parent: usize,
}

/// Grows the view from the root, always by the most visited node that is left. The root's moves
/// come first. A shared subtree is shown under each of its parents.
pub(super) fn view(search: &Search, max_nodes: usize) -> Option<TreeNode> {
    let tree = &search.tree;
    let root = tree.nodes.boards.get(ROOT)?;
    let visits = tree.nodes.sets[ROOT].visits.into_iter().map(u64::from).sum();
    let node = childless(TreeStep::Root, tree.root_board, root.value, visits);
    let mut candidates = vec![Candidate { node, boards: ROOT..ROOT + 1, parent: 0 }];
    let (mut queue, mut shown) = (BinaryHeap::from([(0, Reverse(0))]), Vec::new());
    while shown.len() < max_nodes.max(1)
        && let Some((_, Reverse(next))) = queue.pop()
    {
        shown.push(next);
        let children = children(search, &candidates[next]);
        candidates[next].node.hidden_children = children.len();
        for (node, boards) in children {
            queue.push((if next == 0 { u64::MAX } else { node.visits }, Reverse(candidates.len())));
            candidates.push(Candidate { node, boards, parent: next });
        }
    }
    // Children come after their parents, so folding from the end finishes them first.
    shown.sort_unstable();
    for &place in shown[1..].iter().rev() {
        let Candidate { node, parent, .. } = candidates.drain(place..).next()?;
        candidates[parent].node.children.insert(0, node);
        candidates[parent].node.hidden_children -= 1;
    }
    Some(candidates.swap_remove(0).node)
}

/// The evaluated children of a node, each with its `boards`.
fn children(search: &Search, parent: &Candidate) -> Vec<(TreeNode, Range<usize>)> {
    let (tree, context) = (&search.tree, &search.tree.context);
    let mut children: Vec<_> = if matches!(parent.node.step, TreeStep::Move { .. }) {
        let spawn = |(outcome, index): (engine::Outcome, usize)| {
            let (node, step) =
                (tree.nodes.boards[index], TreeStep::Spawn { probability: outcome.probability });
            (childless(step, outcome.board, node.value, node.visits.into()), index..index + 1)
        };
        let outcomes =
            Afterstate::from_bits(parent.node.board.bits()).outcomes(search.settings.model);
        outcomes.zip(parent.boards.clone()).map(spawn).collect()
    } else {
        let board = &tree.nodes.boards[parent.boards.start];
        let set = match board.moves {
            UNOPENED => MoveSet::new(parent.node.board.slides(tree.size), &context.meaning)
                .with_glances(board),
            set => tree.nodes.sets[set as usize],
        };
        let (company, depth) = (Company::default(), u32::from(parent.node.step != TreeStep::Root));
        let priors = Moves::new(&set, None, depth, context, &company).priors();
        let slide = |direction: Move| {
            let index = direction as usize;
            let reward = set.reward[index] + (1.0 - context.discount) * context.meaning.lost;
            let prior = search.settings.uses_priors.then(|| priors[index].into());
            let step = TreeStep::Move { direction, reward: reward.into(), prior };
            let (after, value) = (
                set.after[index].as_board(),
                (set.worth[index] - set.reward[index]) * context.undiscount,
            );
            (childless(step, after, value, set.visits[index].into()), set.spawns(direction))
        };
        set.legal.map(slide).collect()
    };
    children.retain(|(node, _)| !node.value.is_nan());
    children
}

fn childless(step: TreeStep, board: Board, value: f32, visits: u64) -> TreeNode {
    TreeNode { step, board, value: value.into(), visits, children: Vec::new(), hidden_children: 0 }
}
