//! What a set of tables holds.

use engine::FourChance;

use super::course::Course;
use super::guide::Guide;
use super::layer::Layer;
use crate::values::solver::SolveError;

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
        for (layer, outline) in course.outlines() {
            guides[course.guide_of(layer)].favour(outline);
        }
        let layers = (0..last + 2).map(layer).collect();
        Ok(Self { course, budget, four_chance, passes_done: 0, layers, guides, caution: 1.0 })
    }

    /// About the most memory and disk that building such tables takes.
    pub(super) fn bytes_for(course: &Course, budget: u64) -> (u64, u64) {
        let guides = 4 * Guide::length_for(budget) * (course.guide_of(usize::MAX) as u64 + 1);
        let widest = WIDEST * budget;
        // A sixteenth more is for the layers under way. A checkpoint is written beside the last.
        (Layer::BYTES_AN_ENTRY * (widest + widest / 16) + guides, 2 * (16 * widest + guides))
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
