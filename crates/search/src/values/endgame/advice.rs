//! Where the tables know better than a search.

use engine::{Board, Move, Size, WideBoard};
use fearless_simd::{Level, dispatch};

use super::appraisal::Appraisal;
use super::course::Tiles;
use super::tables::Tables;

/// The tables play if they prove this share of what a position of its value usually has proven.
const TRUSTED: f32 = 0.9;
/// A kept move of this value is made without a guess at the others.
const SURE: f32 = 0.97;

impl Tables {
    /// The tables' move, unless they prove so little that a search should do better.
    pub fn advice(&self, board: impl Into<WideBoard>) -> Option<Move> {
        let tiles = Tiles::on(board.into());
        self.course.views(&tiles).find_map(|(board, layer)| self.advice_at(board, layer))
    }

    /// Whether a bound is high enough to go by its value, which is in the unit of this layer.
    #[inline]
    pub(super) fn trusts(&self, value: f32, bound: f32, layer: usize) -> bool {
        bound > 0.0 && bound >= TRUSTED * value.min(1.0) * self.layers[layer].unit_bound
    }

    fn advice_at(&self, board: Board, layer: usize) -> Option<Move> {
        let (slides, mut found) = (board.slides(Size::STANDARD), Appraisal::default());
        found.keys.extend(slides.map(|slide| slide.after.bits()));
        dispatch!(Level::new(), _ => {
            found.look_up(self, layer, self.layers[layer].log_unit);
            if found.worths.iter().all(|worth| worth.value < SURE) {
                found.wanted.fill(true);
            }
            found.guess(self);
        });
        let all = slides.zip(&found.worths);
        let (slide, worth) = all.reduce(|a, b| if b.1.value > a.1.value { b } else { a })?;
        let ends_stretch = self.course.ends_stretch(board.bits(), slide.after.bits());
        (ends_stretch || self.trusts(worth.value, worth.bound, layer)).then_some(slide.direction)
    }
}
