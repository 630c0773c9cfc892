//! A board's value from the worth `Q` and the visits `n` of its evaluated moves.

use wide::f32x4;

use crate::agents::four_moves::{exp2, exp2_each, larger_each, log2, log2_each, sum};
use crate::agents::mcts::defaults::Tabled;
use crate::agents::mcts::moves::Moves;
use crate::agents::mcts::rule::Backup;
use crate::contract::params::{ParamError, Params};

/// `Σ n Q / Σ n`, the mean of all returns, as in UCT.
#[derive(Clone)]
pub(super) struct Mean;

impl Backup for Mean {
    #[inline]
    fn value(&self, moves: &Moves<'_>) -> f32 {
        moves.mean_return()
    }
}

/// `max Q`.
#[derive(Clone)]
pub(super) struct Max;

impl Backup for Max {
    #[inline]
    fn value(&self, moves: &Moves<'_>) -> f32 {
        moves.best_worth()
    }
}

/// `(Σ n Qᵖ / Σ n)^(1/p)`: the mean at a power of 1, and the maximum as the power grows.
#[derive(Clone)]
pub(super) struct PowerMean {
    power: f32,
    /// For a power of two: how often to square, which is far quicker than logarithms.
    squarings: Option<u32>,
    /// A smaller share of the best worth adds nothing, and its power would be slow to compute.
    least_share: f32,
}

pub(super) fn power_mean(params: &mut Params) -> Result<PowerMean, ParamError> {
    let power = Tabled(params).number("power", 1.0..=1e6, "The exponent of the power mean")?;
    let squarings = (0..=12).find(|count| power == (1 << count) as f32);
    Ok(PowerMean { power, squarings, least_share: exp2(-64.0 / power) })
}

impl Backup for PowerMean {
    #[inline]
    fn value(&self, moves: &Moves<'_>) -> f32 {
        // Dividing by the best keeps the powers within range.
        let best = moves.best_worth();
        let shares = larger_each(self.least_share.into(), f32x4::from(moves.worths()) / best);
        let powers = match self.squarings {
            Some(count) => (0..count).fold(shares, |it, _| it * it),
            None => exp2_each(self.power * log2_each(shares)),
        };
        let share = match self.squarings {
            Some(count @ ..=3) => (0..count).fold(mean(moves, powers), |it, _| it.sqrt()),
            _ => exp2(log2(mean(moves, powers)) * self.power.recip()),
        };
        if best > 0.0 { best * share } else { best }
    }
}

/// The mean of `values` over the evaluated moves, weighted by their visits.
#[inline(always)]
fn mean(moves: &Moves<'_>, values: f32x4) -> f32 {
    let (is_known, visits) = (!f32x4::from(moves.worths()).is_nan(), f32x4::from(moves.visits()));
    sum((is_known & (visits * values)).to_array()) / sum((is_known & visits).to_array())
}
