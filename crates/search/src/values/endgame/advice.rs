//! Where the tables know better than a search.

use engine::{Board, Move, Size, WideBoard};
use fearless_simd::{Level, dispatch};

use super::appraisal::Appraisal;
use super::course::Tiles;
use super::tables::Tables;

/// A kept move of this value is made without a guess at the others.
const SURE: f32 = 0.97;

impl Tables {
    /// The tables' move, unless they prove nothing of it.
    pub fn advice(&self, board: impl Into<WideBoard>) -> Option<Move> {
        let tiles = Tiles::on(board.into());
        self.course.views(&tiles).find_map(|(board, layer)| self.advice_at(board, layer))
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
        (ends_stretch || worth.bound > 0.0).then_some(slide.direction)
    }
}
