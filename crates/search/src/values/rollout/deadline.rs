//! Ending a batch in time, without favouring short games.

use std::time::Duration;

use crate::contract::budget::Meter;

/// The steps by which the margin moves. They balance when one move in twenty overruns.
const GROWTH: f64 = 1.2;
const DECAY: f64 = 0.99;
const LEAST_MARGIN: Duration = Duration::from_nanos(500);

/// Keeping whatever has finished at a deadline would keep the short games. So an afterstate is
/// taken up or not by the time at which the one before it was done, which its own games have no
/// part in, and then it is waited for. A margin before the deadline leaves time for that wait.
#[derive(Default)]
pub(super) struct Deadline {
    margin: Duration,
}

impl Deadline {
    pub(super) fn allows_another(&mut self, meter: &Meter) -> bool {
        let is_late = meter.time_left().is_some_and(|left| left <= self.margin);
        if is_late {
            self.margin = self.margin.mul_f64(DECAY);
        }
        !is_late
    }

    /// A wait went past the deadline, and was given up.
    pub(super) fn overran(&mut self, meter: &Meter) {
        let most = meter.budget().time.unwrap_or_default() / 4;
        self.margin = self.margin.mul_f64(GROWTH).max(LEAST_MARGIN).min(most);
    }
}
