//! [`Policy::Guided`](crate::Policy::Guided) in the lanes.

use super::grid::{Grid, Moves, exponents};
use crate::rollout::vector::{Isa, Vector};
use crate::size::Size;

/// The moves to draw from. There is one wherever a move is legal.
#[inline(always)]
pub(super) fn candidates<I: Isa>(grid: &Grid<I>, size: Size) -> Moves<I> {
    let (mut across, mut along) = (grid.splat(0), grid.splat(0));
    for (index, &row) in grid.rows.iter().enumerate() {
        let [a, b, c, d] = &grid.rows;
        across = across.saturating_add(pair_worth(row));
        along = along.saturating_add(pair_worth([a[index], b[index], c[index], d[index]]));
    }
    // An axis with a pair is legal both ways.
    let legal = grid.legal_moves(size, [across, along]);
    let (not_across, not_along) = (along.exceeds(across), across.exceeds(along));
    Moves {
        up: legal.up & !not_along,
        right: legal.right & !not_across,
        down: legal.down & !(legal.up | legal.right | legal.left),
        left: legal.left & !not_across,
    }
}

/// The sum of the exponents of the tiles that equal the next tile in the line.
#[inline(always)]
fn pair_worth<I: Isa>([a, b, c, d]: [Vector<I>; 4]) -> Vector<I> {
    let after_b = c.replaced(c.is_negative(), d);
    let after_a = b.replaced(b.is_negative(), after_b);
    worth(a, after_a) + worth(b, after_b) + worth(c, d)
}

#[inline(always)]
fn worth<I: Isa>(tile: Vector<I>, next: Vector<I>) -> Vector<I> {
    exponents(tile).only(tile.equals(next))
}
