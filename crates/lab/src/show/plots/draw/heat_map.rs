//! A grid of estimates, coloured by value.

use super::axis::Axis;
use super::color::Color;
use super::frame::Frame;
use super::page::{Chart, LINE, Lettering, Page};
use super::text::width_of;

/// Large enough for a value above its margin.
const CELL: (f64, f64) = (68.0, 36.0);
const LEAST_SIZE: (f64, f64) = (320.0, 220.0);
const MOST_SIZE: (f64, f64) = (1200.0, 700.0);
const COLOR_BAR_STEPS: u8 = 64;

pub(crate) struct HeatMap {
    /// Both are axes of categories.
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    /// The axis of the colour bar.
    pub(crate) values: Axis,
    /// The column, the row, the value and the text of each cell that has a value.
    pub(crate) cells: Vec<(usize, usize, f64, String)>,
}

impl Chart for HeatMap {
    fn draw(&self, page: &mut Page) {
        let (columns, rows) = (self.x.ticks.len() as f64, self.y.ticks.len() as f64);
        let width = columns * CELL.0.max(width_of(self.x.tick_labels()) + 9.0);
        let size = (
            width.clamp(LEAST_SIZE.0, MOST_SIZE.0),
            (rows * CELL.1).clamp(LEAST_SIZE.1, MOST_SIZE.1),
        );
        let mut frame = Frame::beside(&self.y, page, size);
        if let Some(edge) = page.edge {
            let color_bar = width_of(self.values.tick_labels()) + 48.0 + 2.0 * LINE;
            frame.width = (edge - frame.left - color_bar).max(CELL.0);
        }
        frame.draw_y_axis(page, &self.y);
        frame.draw_x_axis(page, &self.x);

        let cell = (frame.width / columns, frame.height / rows);
        for (column, row, value, text) in &self.cells {
            let (x, y) = (frame.x(&self.x, *column as f64), frame.y(&self.y, *row as f64));
            let color = color_at(self.values.share(*value));
            page.rectangle((x - cell.0 / 2.0, y - cell.1 / 2.0), cell, color);
            if cell.0 >= CELL.0 && cell.1 >= CELL.1 {
                let lines = Vec::from_iter(text.splitn(2, ' ').map(String::from));
                let lettering = Lettering { color: color.contrasting(), ..Lettering::CENTRED };
                page.lines((x, y - 7.5 * (lines.len() - 1) as f64), &lines, lettering);
            }
        }
        self.draw_color_bar(page, Frame { left: frame.right() + 18.0, width: 14.0, ..frame });
    }
}

impl HeatMap {
    fn draw_color_bar(&self, page: &mut Page, bar: Frame) {
        for step in 0..COLOR_BAR_STEPS {
            // Each step reaches the bottom and is then covered in part, which leaves no seams.
            let share = 1.0 - f64::from(step) / f64::from(COLOR_BAR_STEPS);
            let height = bar.height * share;
            page.rectangle((bar.left, bar.bottom() - height), (bar.width, height), color_at(share));
        }
        for (value, label) in &self.values.ticks {
            let y = bar.y(&self.values, *value);
            page.line(&[(bar.right(), y), (bar.right() + 4.0, y)], Color::INK, 1.0);
            page.text((bar.right() + 8.0, y), label, Lettering::BODY);
        }
        let left = bar.right() + width_of(self.values.tick_labels()) + 16.0;
        bar.draw_upright_label(page, left, &self.values.label);
    }
}

fn color_at(share: f64) -> Color {
    Color(colorous::VIRIDIS.eval_continuous(share).into_array())
}
