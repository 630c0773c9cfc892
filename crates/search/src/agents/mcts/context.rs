//! What holds for a whole batch of descents.

use crate::contract::meaning::Meaning;

#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    /// One over the scale of values.
    pub(super) unit: f32,
    /// The same by the evaluator's values alone, on which no backup can feed.
    pub(super) steady_unit: f32,
    /// Whether each board has a scale of its own instead.
    pub(super) scales_by_siblings: bool,
    /// Whether a move without a worth counts as the best, or else as the bottom of the scale.
    pub(super) is_hopeful: bool,
    /// Of the softmax that turns scaled values into priors, or 0 if they are not.
    pub(super) temperature: f32,
    /// The share of the root's priors that is noise, and that noise.
    pub(super) noise_share: f32,
    pub(super) noise: [f32; 4],
    /// It gives the rewards, for values that count from a lost game.
    pub(super) meaning: Meaning,
    /// The weight of an afterstate's value in its move's worth, and one over that, or else 0.
    pub(super) discount: f32,
    pub(super) undiscount: f32,
    /// The chances of a 2 and of a 4, and how many times likelier the 2 is.
    pub(super) tile_chances: [f32; 2],
    pub(super) odds_of_two: f32,
    /// Reorders the cells where their spawns tie, so that trees without random draws still differ.
    pub(super) tie_break: u8,
}
