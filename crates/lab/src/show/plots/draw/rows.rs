//! Named rows that share a horizontal axis.

use super::axis::Axis;
use super::color::Color;
use super::frame::Frame;
use super::lines::Point;
use super::page::{Chart, LINE, Lettering, MARGIN, Page};
use super::style::Style;
use super::text::{MAX_LINE_CHARS, shortened, width_of, wrapped};
use crate::base::stats::Sample;

/// The frame's width where there is room for it.
const WIDTH: f64 = 440.0;
/// On paper, remarks are left out unless the frame keeps this width.
const WIDTH_BESIDE_REMARKS: f64 = 260.0;
const MOST_BINS: f64 = 110.0;

pub(crate) enum Glyph {
    /// A marker at the point's `y`, with an error bar.
    Interval(Point),
    /// A histogram above a box plot.
    Distribution {
        /// Of bins that divide the axis equally, from 0 to 1.
        heights: Vec<f64>,
        /// The 5th, 25th, 50th, 75th and 95th.
        percentiles: [f64; 5],
    },
}

impl Glyph {
    pub(crate) fn distribution(sample: &Sample, axis: &Axis) -> Self {
        // More games can fill finer bins.
        let bins = (6.0 * (sample.values().len() as f64).sqrt()).clamp(30.0, MOST_BINS).floor();
        let mut counts = vec![0.0; bins as usize];
        for &value in sample.values() {
            counts[(axis.share(value) * bins).min(bins - 1.0) as usize] += 1.0;
        }
        let tallest = counts.iter().copied().fold(0.0, f64::max);
        Self::Distribution {
            heights: counts.iter().map(|count| count / tallest).collect(),
            percentiles: [0.05, 0.25, 0.5, 0.75, 0.95].map(|level| sample.quantile(level)),
        }
    }
}

pub(crate) struct Row {
    pub(crate) label: String,
    pub(crate) style: Style,
    pub(crate) glyph: Glyph,
    /// Shown to the right.
    pub(crate) remark: String,
}

pub(crate) struct RowChart {
    pub(crate) axis: Axis,
    pub(crate) rows: Vec<Row>,
    /// A value to mark with a line through all the rows.
    pub(crate) rule: Option<f64>,
}

impl Chart for RowChart {
    fn draw(&self, page: &mut Page) {
        let label_room = page.edge.map_or(f64::INFINITY, |edge| 0.45 * edge);
        let label = |row: &Row| wrapped(&shortened(&row.label, MAX_LINE_CHARS), label_room);
        let labels: Vec<_> = self.rows.iter().map(label).collect();
        let left = MARGIN + width_of(labels.iter().flatten()) + 10.0;
        let remarks = width_of(self.rows.iter().map(|row| &row.remark)) + 10.0;
        let (width, has_remarks) = match page.edge.map(|edge| edge - left) {
            None => (WIDTH, true),
            Some(room) if room - remarks >= WIDTH_BESIDE_REMARKS => (room - remarks, true),
            Some(room) => (room - width_of(self.axis.tick_labels()) / 2.0, false),
        };
        let is_slim = self.rows.iter().all(|row| matches!(row.glyph, Glyph::Interval(_)));
        let spacing = if is_slim { 7.0 } else { 23.0 } + page.stretch / self.rows.len() as f64;
        let height = |lines: &Vec<String>| lines.len().max(1) as f64 * LINE + spacing.max(0.0);
        let (top, all_rows) = (page.height + 8.0, labels.iter().map(height).sum::<f64>());
        let frame = Frame { left, top, width, height: all_rows + 4.0 };
        frame.draw_x_axis(page, &self.axis);
        if let Some(x) = self.rule.map(|value| frame.x(&self.axis, value)) {
            page.line(&[(x, top), (x, frame.bottom())], Color::MUTED, 1.0);
        }

        let mut strip = Frame { height: 0.0, ..frame };
        for (row, label) in self.rows.iter().zip(&labels) {
            strip = Frame { top: strip.bottom(), height: height(label), ..frame };
            let middle = strip.top + strip.height * if is_slim { 0.5 } else { 0.65 };
            let first_line = middle - (label.len() as f64 - 1.0) * LINE / 2.0;
            page.lines((left - 10.0, first_line), label, Lettering::RIGHT);
            if has_remarks {
                page.text((frame.right() + 10.0, middle), &row.remark, Lettering::MUTED);
            }
            self.draw_glyph(page, strip, row);
        }
    }
}

impl RowChart {
    fn draw_glyph(&self, page: &mut Page, strip: Frame, Row { glyph, style, .. }: &Row) {
        let x = |value| strip.x(&self.axis, value);
        match glyph {
            Glyph::Interval(point) => {
                let y = strip.top + strip.height / 2.0;
                page.line(&[(strip.left, y), (strip.right(), y)], Color::GRID, 0.5);
                if let Some((low, high)) = point.interval {
                    page.line(&[(x(low), y), (x(high), y)], style.color, 1.6);
                }
                style.mark(page, (x(point.y), y));
            }
            Glyph::Distribution { heights, percentiles } => {
                let (floor, bin_width) =
                    (strip.bottom() - 10.0, strip.width / heights.len() as f64);
                let bin = |(index, height): (usize, &f64)| {
                    let top = floor - height * (strip.height - 14.0);
                    [index, index + 1]
                        .map(|edge| (strip.left + edge as f64 * bin_width, floor, top))
                };
                let outline = Vec::from_iter(heights.iter().enumerate().flat_map(bin));
                page.band(&outline, style.color, 0.55);
                let ([p5, p25, p50, p75, p95], y) = (percentiles.map(x), floor + 5.0);
                page.line(&[(p5, y), (p95, y)], style.color, 1.2);
                page.rectangle((p25, y - 2.5), (p75 - p25, 5.0), style.color);
                page.rectangle((p50 - 0.8, y - 4.0), (1.6, 8.0), Color::INK);
            }
        }
    }
}
