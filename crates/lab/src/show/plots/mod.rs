//! Plots. A config's figures and the standard plots are both descriptions (`spec`), which choose
//! their agents (`picks`) and become charts (`drawing`) on one path.

mod draw;
mod drawing;
mod figure;
mod image;
mod keys;
mod learning;
mod param;
mod picks;
mod profiles;
mod quantity;
mod references;
mod spec;
mod standard;

pub(crate) use drawing::draw;
pub(crate) use figure::Figure;
pub use image::ImageFormat;
pub(crate) use learning::learning_curve;
pub(crate) use spec::FigureSpec;
pub(crate) use standard::{USUAL_COUNT, of_comparison, with_standard};
