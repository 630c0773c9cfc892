//! The rectangle of a page that holds the data, and the axes along it.

use super::axis::Axis;
use super::color::Color;
use super::page::{LINE, Lettering, MARGIN, Page};
use super::text::{shortened, width_of, wrapped};

const TICK_LENGTH: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

impl Frame {
    /// Below what is on the page, and as far left as the labels of a vertical axis allow.
    pub(super) fn beside(y: &Axis, page: &Page, (width, height): (f64, f64)) -> Self {
        let label = wrapped(&y.label, height + LINE).len() as f64 * LINE;
        let left = MARGIN + label + width_of(y.tick_labels().map(|tick| y_tick(page, tick))) + 14.0;
        Self { left, top: page.height + 8.0, width, height }
    }

    pub(super) fn right(self) -> f64 {
        self.left + self.width
    }

    pub(super) fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub(super) fn x(self, axis: &Axis, value: f64) -> f64 {
        self.left + axis.share(value) * self.width
    }

    pub(super) fn y(self, axis: &Axis, value: f64) -> f64 {
        self.bottom() - axis.share(value) * self.height
    }

    /// With grid lines. Where labels would touch, names take further rows and numbers are left out.
    pub(super) fn draw_x_axis(self, page: &mut Page, axis: &Axis) {
        let (bottom, edge) = (self.bottom(), page.edge.unwrap_or(f64::INFINITY));
        let mut free_until = vec![f64::INFINITY; axis.label_rows];
        // From the right, so that the largest value always has its label.
        let mut shown = Vec::new();
        for (value, label) in axis.ticks.iter().rev() {
            let label = shortened(label, (edge / 9.0) as usize);
            let (x, half_width) = (self.x(axis, *value), width_of([&label]) / 2.0);
            let middle = x.min(edge - half_width).max(half_width);
            if let Some(row) = free_until.iter().position(|&end| middle + half_width <= end) {
                free_until[row] = middle - half_width - 6.0;
                shown.push((x, (middle, bottom + 14.0 + row as f64 * LINE), label));
            }
        }
        page.line(&[(self.left, bottom), (self.right(), bottom)], Color::INK, 1.0);
        let mut lowest = bottom;
        for (x, at, label) in shown.into_iter().rev() {
            page.line(&[(x, self.top), (x, bottom)], Color::GRID, 0.8);
            page.line(&[(x, bottom), (x, bottom + TICK_LENGTH)], Color::INK, 1.0);
            page.text(at, &label, Lettering::CENTRED);
            lowest = lowest.max(at.1);
        }
        let label = wrapped(&axis.label, self.width + LINE);
        page.lines((self.left + self.width / 2.0, lowest + 20.0), &label, Lettering::CENTRED);
    }

    pub(super) fn draw_y_axis(self, page: &mut Page, axis: &Axis) {
        let mut free_below = f64::INFINITY;
        for (value, label) in &axis.ticks {
            let y = self.y(axis, *value);
            if y <= free_below {
                free_below = y - LINE;
                page.line(&[(self.left, y), (self.right(), y)], Color::GRID, 0.8);
                page.line(&[(self.left - TICK_LENGTH, y), (self.left, y)], Color::INK, 1.0);
                page.text((self.left - 7.0, y), &y_tick(page, label), Lettering::RIGHT);
            }
        }
        page.line(&[(self.left, self.top), (self.left, self.bottom())], Color::INK, 1.0);
        self.draw_upright_label(page, MARGIN, &axis.label);
    }

    /// Reads upward, to the right of `left`.
    pub(super) fn draw_upright_label(self, page: &mut Page, left: f64, label: &str) {
        let lines = wrapped(label, self.height + LINE);
        page.lines((left + 6.0, self.top + self.height / 2.0), &lines, Lettering::UPRIGHT);
    }
}

/// On paper, it may take about a third of the width.
fn y_tick(page: &Page, label: &str) -> String {
    shortened(label, page.edge.map_or(usize::MAX, |edge| (edge / 24.0) as usize).max(11))
}
