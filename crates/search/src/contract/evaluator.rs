//! The trait that every way of valuing an afterstate implements, and how a search calls it.

use engine::Afterstate;

use super::error::Stopped;
use super::turn::Turn;

/// Estimates the expected future score of afterstates. Every searching agent takes any evaluator.
///
/// Values must be finite, and at least what its [`Meaning`](crate::Meaning) says that a lost game
/// is worth, which is 0 by default.
pub trait Evaluator: Send {
    /// Fills `batch.values`. Draw random numbers from `turn`, and count simulated moves there.
    ///
    /// # Errors
    /// A slow evaluator may give up once [`Turn::is_spent`]. One that cannot go on returns what
    /// [`Turn::fail`] gives it, which ends the run with its message.
    fn evaluate(&mut self, batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped>;
}

/// Afterstates to value, and the place for their values.
#[non_exhaustive]
pub struct Batch<'a> {
    /// What to value.
    pub afterstates: &'a [Afterstate],
    /// One value for each afterstate.
    pub values: &'a mut [f32],
    /// How many samples a random evaluator should average for each.
    pub samples: u32,
    /// Empty, unless the search has a use for priors. An evaluator that has a policy then gives
    /// each afterstate a weight of at least 0, and the search divides those of one board's moves by
    /// their sum. If they are left as they are, it derives priors from the values.
    pub priors: &'a mut [f32],
    /// What will be asked next, so that idle lanes can start on it.
    pub(crate) upcoming: Order<'a>,
    /// Whether this batch was the `upcoming` of the last one. If not, that will never be asked.
    pub(crate) is_announced: bool,
}

/// Afterstates, and the samples that are wanted of each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Order<'a> {
    pub(crate) afterstates: &'a [Afterstate],
    pub(crate) samples: u32,
}

impl<'a> Batch<'a> {
    /// A batch that stands alone, and wants no priors.
    #[inline]
    pub(crate) fn new(afterstates: &'a [Afterstate], samples: u32, values: &'a mut [f32]) -> Self {
        let (priors, upcoming) = (&mut [], Order::default());
        Self { afterstates, values, samples, priors, upcoming, is_announced: false }
    }

    /// Values the afterstates one by one.
    #[inline(always)]
    pub fn fill(self, mut value_of: impl FnMut(Afterstate) -> f32) {
        for (value, &after) in self.values.iter_mut().zip(self.afterstates) {
            *value = value_of(after);
        }
    }

    /// The same batch, for a shorter while.
    #[inline]
    pub(crate) fn reborrow(&mut self) -> Batch<'_> {
        Batch { values: self.values, priors: self.priors, ..*self }
    }
}

impl Turn<'_> {
    /// Sets each of `values` to the mean of `samples` evaluations of its afterstate.
    ///
    /// # Errors
    /// If time ran out, the run was cancelled or the evaluator failed. The values are then not to
    /// be used.
    ///
    /// # Panics
    /// If the slices differ in length, or `samples` is 0.
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        evaluator: &mut dyn Evaluator,
        afterstates: &[Afterstate],
        samples: u32,
        values: &mut [f32],
    ) -> Result<(), Stopped> {
        assert!(afterstates.len() == values.len() && samples > 0, "one value for each afterstate");
        self.evaluate_batch(evaluator, Batch::new(afterstates, samples, values))
            .map_err(|_| Stopped)
    }

    /// Evaluates, checks and counts a batch. If it is stopped, the error tells how many of its
    /// first afterstates have their values all the same.
    #[inline(always)]
    pub(crate) fn evaluate_batch(
        &mut self,
        evaluator: &mut dyn Evaluator,
        mut batch: Batch<'_>,
    ) -> Result<(), usize> {
        self.salvaged = None;
        let outcome = evaluator
            .evaluate(batch.reborrow(), self)
            .map_err(|Stopped| self.salvaged.unwrap_or(0));
        if outcome.is_err() && !self.meter.is_timed() && !self.is_spent() && self.salvaged.is_none()
        {
            self.fail("the evaluator stopped, though the budget was not spent");
        }
        let count = outcome.err().unwrap_or(batch.afterstates.len());
        self.check(&batch, count).map_err(|Stopped| 0_usize)?;
        self.count(count as u64 * u64::from(batch.samples), 0);
        outcome
    }

    /// Fails unless the first `count` values, and any priors given with them, make sense.
    #[inline(always)]
    pub(crate) fn check(&mut self, batch: &Batch<'_>, count: usize) -> Result<(), Stopped> {
        // Without an early exit, these scans take a few vector instructions.
        let least = if self.question.meaning.has_floor { 0.0 } else { f32::MIN };
        let is_sound = |value: f32| (least..=f32::MAX).contains(&value);
        let are_sound = batch.values[..count].iter().fold(true, |all, &it| all & is_sound(it));
        if are_sound && !batch.priors.iter().take(count).any(is_unsound_prior) {
            return Ok(());
        }
        Err(self.refuse(batch, batch.values[..count].iter().position(|&it| !is_sound(it))))
    }

    #[cold]
    fn refuse(&mut self, batch: &Batch<'_>, unsound_value_at: Option<usize>) -> Stopped {
        let gave = |index: usize| {
            format!("the evaluator gave the afterstate {}", batch.afterstates[index].as_board())
        };
        let Some(index) = unsound_value_at else {
            let index = batch.priors.iter().position(is_unsound_prior).unwrap_or(0);
            let (gave, prior) = (gave(index), batch.priors[index]);
            return self
                .fail(format!("{gave} the prior {prior}, not a finite weight of at least 0"));
        };
        let lost = self.question.meaning.lost;
        self.fail(format!("{} {}", gave(index), unsound_value(batch.values[index] + lost, lost)))
    }
}

/// Continues a sentence about what an evaluator gave.
pub(crate) fn unsound_value(value: f32, lost: f32) -> String {
    if !value.is_finite() {
        return format!("the value {value}, not a finite number");
    }
    format!(
        "the value {value}, which is less than the {lost} that a lost game is worth, so the search \
         would seek to lose. Set the evaluator's `lost` at or below the least value that it gives"
    )
}

#[inline]
fn is_unsound_prior(prior: &f32) -> bool {
    *prior < 0.0 || prior.is_infinite()
}
