//! Tests that look inside the tree.

mod formulas;
mod invariants;

use engine::{Board, Move, Size};

use super::Moves;
use super::context::Context;
use super::node::MoveSet;

/// What a test says of one move.
#[derive(Clone, Copy, Default)]
pub(super) struct Sibling {
    pub(super) worth: f32,
    pub(super) own_worth: f32,
    pub(super) visits: u32,
    pub(super) variance: f32,
    pub(super) prior: f32,
}

/// Shows `look` a board whose first moves are these, and whose others are illegal.
pub(super) fn with_moves<T>(
    siblings: &[Sibling],
    scale: f32,
    look: impl FnOnce(&Moves<'_>) -> T,
) -> T {
    let mut set =
        MoveSet::new(Board::from_bits(0x10_0000).slides(Size::STANDARD), &Default::default());
    assert!(set.legal.eq(Move::ALL));
    set.legal = set.legal.first(siblings.len());
    for (index, it) in siblings.iter().enumerate() {
        let own_worth = if it.worth.is_nan() { f32::NAN } else { it.own_worth };
        (set.worth[index], set.own_worth[index]) = (it.worth, own_worth);
        (set.visits[index], set.variance[index], set.prior[index]) =
            (it.visits, it.variance, it.prior);
    }
    let context = Context {
        unit: scale.recip(),
        steady_unit: scale.recip(),
        is_hopeful: true,
        temperature: 1.0,
        ..Context::default()
    };
    look(&Moves::new(&set, None, 1, &context, &Default::default()))
}
