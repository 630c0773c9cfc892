//! Spending a budget where the danger is.
//!
//! Tiles of different values cannot merge, so each value on the board takes a cell out of play.

use engine::{Size, WideBoard};

use crate::contract::budget::Budget;
use crate::contract::params::{ParamError, Params, Value};

/// A board gets the whole budget once its different values leave no more cells than this.
const CELLS_IN_DANGER: u32 = 4;

/// What each further cell divides the budget by.
#[derive(Clone, Copy)]
pub(super) struct Thrift(f64);

impl Thrift {
    const NONE: Self = Self(1.0);

    pub(super) fn read(params: &mut Params) -> Result<Self, ParamError> {
        // An agent may have a setting of its own under this name.
        let is_taken = params.declared.iter().any(|it| it.path == "thrift");
        if is_taken || params.demands.budget == Budget::UNLIMITED {
            return Ok(Self::NONE);
        }
        let help =
            "Saves the budget for crowded boards: each different tile fewer divides it by this";
        let factor = params.number("thrift", Self::NONE.0, 1.0..=10.0, help)?;
        params.when_absent("thrift", Value::Number(Self::NONE.0));
        Ok(Self(factor))
    }

    /// The share of the budget for a move on this board.
    #[inline]
    pub(super) fn share(self, board: WideBoard, size: Size) -> f64 {
        if self.0 == Self::NONE.0 {
            return 1.0;
        }
        let present = board.exponents().as_flattened().iter().fold(0_u32, |set, it| set | 1 << it);
        let cells = (size.width() * size.height()) as u32 - (present >> 1).count_ones();
        (CELLS_IN_DANGER..cells).fold(1.0, |share, _| share / self.0)
    }
}
