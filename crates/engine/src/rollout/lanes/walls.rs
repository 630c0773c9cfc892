//! A small board is a corner of the 4x4 grid. The other cells stay empty, and walls keep them so.

use crate::rollout::vector::{Isa, Vector};
use crate::size::Size;

/// Where each lane's board lies, now that it has been turned. On 4x4 all of this is constant, and
/// the compiler drops it.
#[derive(Clone, Copy)]
pub(super) struct Walls<I: Isa> {
    /// For the first three columns, the lanes in which they are not left of the board.
    pub(super) is_open: [I::Mask; 3],
    /// For each row, how many of its cells are off the board.
    pub(super) spare_cells: [Vector<I>; 4],
    /// How many columns are right of the board.
    pub(super) right: Vector<I>,
}

impl<I: Isa> Walls<I> {
    /// A board that `is_far` lies in the bottom-right corner, and any other in the top-left one.
    #[inline(always)]
    pub(super) fn new(isa: I, size: Size, is_transposed: I::Mask, is_far: I::Mask) -> Self {
        let splat = |count: u32| Vector::splat(isa, count as i8);
        let spare = [splat(size.spare_columns()), splat(size.spare_rows())];
        let columns = spare[0].replaced(is_transposed, spare[1]);
        let rows = spare[1].replaced(is_transposed, spare[0]);
        let (left, above) = (columns.only(is_far), rows.only(is_far));
        let spare_cells = |beside: Vector<I>, distance| {
            columns.replaced(beside.exceeds(splat(distance)), splat(4))
        };
        Self {
            is_open: [splat(1).exceeds(left), splat(2).exceeds(left), splat(1).is_positive()],
            spare_cells: [
                spare_cells(above, 0),
                spare_cells(above, 1),
                spare_cells(rows - above, 1),
                spare_cells(rows - above, 0),
            ],
            right: columns - left,
        }
    }
}
