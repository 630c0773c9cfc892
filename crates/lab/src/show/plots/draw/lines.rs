//! Series of points with intervals, on two axes, with a legend beside or below them.

use super::axis::Axis;
use super::frame::Frame;
use super::page::{Chart, LINE, Lettering, MARGIN, Page};
use super::style::Style;
use super::text::{MAX_LINE_CHARS, shortened, width_of, wrapped};
use crate::base::stats::PlusMinus;

/// The frame where there is room for it.
const SIZE: (f64, f64) = (500.0, 330.0);
const MAX_WIDTH: f64 = 1000.0;
const MIN_HEIGHT: f64 = 60.0;
/// On paper, the legend goes beside the chart if that leaves it this much.
const WIDTH_BESIDE_LEGEND: f64 = 380.0;
/// The room for a legend's line and marker.
const SWATCH: f64 = 27.0;

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) interval: Option<(f64, f64)>,
}

impl Point {
    pub(crate) fn new(x: f64, y: PlusMinus) -> Self {
        Self { x, y: y.value, interval: y.interval() }
    }
}

/// How a series shows its points.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Link {
    /// Markers with error bars.
    None,
    /// The same, joined in order.
    Line,
    /// A line within a band, for more points than markers would suit.
    Band,
}

pub(crate) struct Series {
    /// Its entry in the legend.
    pub(crate) label: Option<String>,
    pub(crate) style: Style,
    pub(crate) link: Link,
    pub(crate) points: Vec<Point>,
}

pub(crate) fn points(series: &[Series]) -> impl Iterator<Item = Point> {
    series.iter().flat_map(|series| series.points.iter().copied())
}

pub(crate) struct LineChart {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) series: Vec<Series>,
}

impl Chart for LineChart {
    fn draw(&self, page: &mut Page) {
        let labels = self.series.iter().filter_map(|series| series.label.as_ref());
        let entries = labels.clone().count();
        let legend_width = if entries > 0 { SWATCH + width_of(labels) + 16.0 } else { 0.0 };
        let is_beside = page.edge.is_none_or(|edge| edge - legend_width >= WIDTH_BESIDE_LEGEND);
        let frame = self.frame(page, if is_beside { legend_width } else { 0.0 });
        frame.draw_y_axis(page, &self.y);
        frame.draw_x_axis(page, &self.x);

        // Bands lie below all lines, and are fainter where there are many.
        let banded = self.series.iter().filter(|series| series.link == Link::Band);
        let opacity = (0.75 / banded.clone().count() as f64).min(0.25);
        banded.for_each(|series| page.band(&self.bars(frame, series), series.style.color, opacity));
        let count = self.series.len() as f64;
        // Series that share their x values move a little apart, so that their error bars show.
        let step = if self.x.is_discrete { (frame.width / 30.0 / count).min(4.0) } else { 0.0 };
        for (index, series) in self.series.iter().enumerate() {
            let shift = (index as f64 - (count - 1.0) / 2.0) * step;
            let shift = if series.link == Link::Band { 0.0 } else { shift };
            self.draw_series(page, Frame { left: frame.left + shift, ..frame }, series);
        }
        match page.edge.filter(|_| !is_beside) {
            None => self.draw_legend(page, (frame.right() + 16.0, frame.top + 6.0), 1, MAX_WIDTH),
            Some(edge) => {
                let width = legend_width.min(edge - MARGIN);
                let columns = (((edge - MARGIN) / width) as usize).min(entries);
                let left = frame.left.min(edge - width * columns as f64);
                self.draw_legend(page, (left, page.height + LINE), columns, width);
            }
        }
    }
}

impl LineChart {
    /// The sentences that say how to read it.
    pub(crate) fn key(&self) -> String {
        let has = |is: fn(&Series) -> bool| self.series.iter().any(is);
        let intervals = match (has(|it| it.link != Link::Band), has(|it| it.link == Link::Band)) {
            _ if points(&self.series).all(|point| point.interval.is_none()) => {
                return String::new();
            }
            (true, true) => "Bars and bands",
            (true, false) => "Bars",
            (false, _) => "Bands",
        };
        format!("{intervals} are 95% intervals.")
    }

    fn frame(&self, page: &Page, legend_width: f64) -> Frame {
        let tick_width = width_of(self.x.tick_labels());
        let Some(edge) = page.edge else {
            let for_ticks = (tick_width + 9.0) * self.x.ticks.len() as f64;
            let width = if for_ticks <= MAX_WIDTH { for_ticks.max(SIZE.0) } else { SIZE.0 };
            return Frame::beside(&self.y, page, (width, SIZE.1));
        };
        let height = (((edge - legend_width) * 0.55).min(SIZE.1) + page.stretch).max(MIN_HEIGHT);
        let frame = Frame::beside(&self.y, page, (0.0, height));
        // The last tick's label may stand out on the right.
        let right = edge - legend_width.max(tick_width.min(48.0) / 2.0);
        Frame { width: (right - frame.left).max(MIN_HEIGHT), ..frame }
    }

    /// The place and the two ends of each interval.
    fn bars(&self, frame: Frame, series: &Series) -> Vec<(f64, f64, f64)> {
        let y = |value| frame.y(&self.y, value);
        let bar =
            |at: &Point| at.interval.map(|ends| (frame.x(&self.x, at.x), y(ends.0), y(ends.1)));
        series.points.iter().filter_map(bar).collect()
    }

    fn draw_series(&self, page: &mut Page, frame: Frame, series: &Series) {
        let place = |at: &Point| (frame.x(&self.x, at.x), frame.y(&self.y, at.y));
        let (centres, color) =
            (Vec::from_iter(series.points.iter().map(place)), series.style.color);
        if series.link != Link::None {
            page.line(&centres, color, 1.6);
        }
        if series.link != Link::Band || centres.len() == 1 {
            for (x, low, high) in self.bars(frame, series) {
                page.line(&[(x, low), (x, high)], color, 1.1);
            }
            centres.iter().for_each(|&centre| series.style.mark(page, centre));
        }
    }

    fn draw_legend(&self, page: &mut Page, (left, mut y): (f64, f64), columns: usize, width: f64) {
        let entries = self.series.iter().filter_map(|each| Some((each, each.label.as_ref()?)));
        for row in Vec::from_iter(entries).chunks(columns.max(1)) {
            let mut most_lines = 1;
            for (column, (series, label)) in row.iter().enumerate() {
                let x = left + column as f64 * width;
                if series.link != Link::None {
                    page.line(&[(x, y), (x + 22.0, y)], series.style.color, 1.6);
                }
                if series.link != Link::Band {
                    series.style.mark(page, (x + 11.0, y));
                }
                let lines = wrapped(&shortened(label, MAX_LINE_CHARS), width - SWATCH);
                page.lines((x + SWATCH, y), &lines, Lettering::BODY);
                most_lines = most_lines.max(lines.len());
            }
            y += most_lines as f64 * LINE + 3.0;
        }
    }
}
