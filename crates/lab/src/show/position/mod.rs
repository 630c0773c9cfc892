//! Looking at one position: what each move does, what an agent makes of it, and the tree behind that.

mod assessment;
mod meaning;
mod tile_colours;
pub(crate) mod tree;

pub(crate) use assessment::Assessment;
pub(super) use meaning::true_slide;
pub(crate) use tile_colours::TileColours;
