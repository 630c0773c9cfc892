//! Small tables that learn beside the patterns, and are added into them when training ends.
//!
//! A line or a square of four cells is seen far more often than any pattern that holds it, so it
//! carries what was learned over to entries of that pattern which were seldom or never met
//! (Jaśkowski, 2018). As it lies within the pattern, adding it in changes no value, and leaves
//! nothing extra for a search to look up.

use engine::{Board, Size};

use super::patterns::{Pattern, Patterns, has_cell, marked};

/// The outer and the inner line, and the squares at a corner and on a side.
const SHAPES: [[u32; 4]; 4] = [[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 4, 5], [1, 2, 5, 6]];

impl Patterns {
    /// These patterns, and then each shape that lies within one of them in some orientation.
    pub(super) fn with_redundant(&self) -> Self {
        let mut all = self.clone();
        for shape in SHAPES.iter().filter(|it| it.iter().all(|&cell| has_cell(self.size, cell))) {
            let mut orientations = orientations(shape, self.size).into_iter();
            if let Some(cells) = orientations.find(|cells| self.holder_of(cells).is_some()) {
                all.push(cells);
            }
        }
        all
    }

    /// Adds the tables that `with_redundant` appended into those of the patterns that hold them.
    pub(super) fn absorb_redundant(&self, weights: &mut [f32]) {
        for part in self.with_redundant().iter().skip(self.len()) {
            let holder = self.holder_of(part.cells()).expect("it was chosen for having one");
            for (index, board) in holder.entries() {
                weights[index] += weights[part.index_of(board)];
            }
        }
    }

    fn holder_of(&self, cells: &[u32]) -> Option<&Pattern> {
        self.iter().find(|pattern| {
            pattern.cells().len() > cells.len()
                && cells.iter().all(|cell| pattern.cells().contains(cell))
        })
    }
}

fn orientations(shape: &[u32], size: Size) -> [Vec<u32>; 8] {
    let cells_of =
        |view: Board| (0..16).filter(|cell| view.bits() >> (4 * cell) & 1 == 1).collect();
    marked(shape).symmetries(size).map(cells_of)
}
