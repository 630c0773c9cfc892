//! The three kinds of chart, and their parts, drawn as SVG. Knows nothing of agents or games.

mod axis;
mod color;
mod frame;
mod heat_map;
mod lines;
mod page;
mod rows;
mod style;
mod text;

pub(super) use axis::{Axis, Scale};
pub(super) use color::Color;
pub(super) use heat_map::HeatMap;
pub(super) use lines::{LineChart, Link, Point, Series, points};
pub(super) use page::{Chart, POINTS_AN_INCH, Page, Paper, SVG_MARK};
pub(super) use rows::{Glyph, Row, RowChart};
pub(super) use style::Style;
pub(super) use text::is_bundled;
