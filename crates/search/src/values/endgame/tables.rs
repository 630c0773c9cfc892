//! What a set of tables holds.

use engine::FourChance;

use super::course::Course;
use super::guide::Guide;
use super::layer::{Entry, Layer};
use crate::values::solver::{Bytes, SolveError};

/// Each pass keeps so many times more afterstates than the last.
pub(super) const GROWTH: f64 = 1.45;
/// Passes grow to so many times the budget, since a wider table finds better play. The last pass
/// keeps only what that play needs.
pub(super) const WIDEST: u64 = 2;
/// Even play that never ends the course needs a value, so that it can improve.
const LOG_OF_A_FAILURE: f64 = -14.0;

/// The likely afterstates of a [`Course`], each with a proven lower bound on its chance.
pub struct Tables {
    pub(super) course: Course,
    pub(super) budget: u64,
    pub(super) four_chance: FourChance,
    pub(super) passes_done: usize,
    /// From 0, with two empty ones at the end for the spawns of the last.
    pub(super) layers: Vec<Layer>,
    pub(super) guides: Vec<Guide>,
    /// What a guessed regret is multiplied by.
    pub(super) caution: f32,
}

impl Tables {
    /// Tables that will keep at most `budget` afterstates, and have made no pass yet.
    ///
    /// # Errors
    /// If there is no memory for them.
    ///
    /// # Panics
    /// If the goal's exponent is not from 3 to 14, or the course does not end with a goal.
    pub fn new(course: Course, budget: u64, four_chance: FourChance) -> Result<Self, SolveError> {
        assert!((3..=14).contains(&course.goal), "the goal's exponent must be from 3 to 14");
        let (end, last) = (course.stretches().end, course.layers().end);
        assert!(end > 0 && end % (1 << (course.goal - 1)) == 0, "a course must end with a goal");
        let layer =
            |number| Layer::new(&[], if number < last { 0.0 } else { LOG_OF_A_FAILURE }, 1.0);
        let guides = (0..=course.guide_of(last)).map(|_| Guide::new(budget));
        let mut guides = guides.collect::<Result<Vec<_>, _>>().map_err(SolveError::Io)?;
        for station in course.stations() {
            guides[course.guide_of(station)].favour(course.outline(station));
        }
        let layers = (0..last + 2).map(layer).collect();
        Ok(Self { course, budget, four_chance, passes_done: 0, layers, guides, caution: 1.0 })
    }

    pub(super) fn bytes_for(course: &Course, budget: u64) -> Bytes {
        let guides = 4 * Guide::length_for(budget) * (course.guide_of(usize::MAX) as u64 + 1);
        let widest = WIDEST * budget;
        let last_checkpoint = (widest as f64 / GROWTH) as u64;
        Bytes {
            to_hold: Layer::BYTES_AN_ENTRY * budget + guides,
            // An eighth more is for the layers under way.
            to_solve: Layer::BYTES_AN_ENTRY * (widest + widest / 8) + guides,
            on_disk: size_of::<Entry>() as u64 * (last_checkpoint + budget) + 2 * guides,
        }
    }

    /// How many afterstates they keep.
    pub fn positions(&self) -> u64 {
        self.layers.iter().map(|layer| layer.kept().len() as u64).sum()
    }

    /// The logarithm of the best value that an afterstate of this layer is likely to lead to.
    #[inline(always)]
    pub(super) fn log_unit_after(&self, layer: usize) -> f64 {
        self.layers[layer + 1].log_unit.max(self.layers[layer + 2].log_unit)
    }
}
