//! A surface that grows to hold whatever is drawn on it, unless its paper has a size.

use super::color::Color;
use super::text::{MAX_LINE_CHARS, TEXT_SIZE, shortened, width_of, wrapped};
use crate::base::text::escape;

pub(crate) const POINTS_AN_INCH: f64 = 72.0;
pub(crate) const SVG_MARK: &str = "<!-- Drawn by 2048-lab -->";
/// From one line of text to the next.
pub(super) const LINE: f64 = 15.0;
pub(super) const MARGIN: f64 = 6.0;

pub(crate) trait Chart: Send + Sync {
    /// Draws below what is on the page already.
    fn draw(&self, page: &mut Page);
}

/// The size of a figure in print. All three are in points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paper {
    pub(crate) width: f64,
    pub(crate) height: Option<f64>,
    pub(crate) font_size: f64,
}

impl Paper {
    /// One column of a two-column page.
    pub(crate) const COLUMN: Self =
        Self { width: 3.3 * POINTS_AN_INCH, height: None, font_size: 8.0 };

    /// The points in one unit of a page.
    pub(crate) fn unit(self) -> f64 {
        self.font_size / TEXT_SIZE
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lettering {
    pub(super) size: f64,
    pub(super) color: Color,
    /// Its name in SVG, and the share of the text that lies after the point.
    pub(super) anchor: (&'static str, f64),
    pub(super) is_upright: bool,
}

impl Lettering {
    pub(super) const BODY: Self =
        Self { size: TEXT_SIZE, color: Color::INK, anchor: ("start", 1.0), is_upright: false };
    pub(super) const CENTRED: Self = Self { anchor: ("middle", 0.5), ..Self::BODY };
    pub(super) const RIGHT: Self = Self { anchor: ("end", 0.0), ..Self::BODY };
    pub(super) const UPRIGHT: Self = Self { is_upright: true, ..Self::CENTRED };
    pub(super) const MUTED: Self = Self { color: Color::MUTED, ..Self::BODY };
    const TITLE: Self = Self { size: 14.0, ..Self::BODY };
}

#[derive(Default)]
pub(crate) struct Page {
    elements: String,
    /// With the height, the size of what has been drawn so far.
    pub(crate) width: f64,
    pub(crate) height: f64,
    /// How far to the right anything may reach, on paper of a given width.
    pub(super) edge: Option<f64>,
    /// What a chart adds to its usual height, to fill paper of a given height.
    pub(super) stretch: f64,
}

impl Page {
    /// A title, the chart, and a caption below it. It is higher than `paper` only if it must be.
    pub(crate) fn compose(
        paper: Option<Paper>,
        title: &str,
        chart: &dyn Chart,
        caption: &str,
    ) -> Self {
        let width = paper.map(|paper| paper.width / paper.unit());
        let draw = |stretch| {
            let edge = width.map(|width| width - MARGIN);
            let mut page = Self { edge, stretch, ..Self::default() };
            page.paragraph(title, edge.unwrap_or(900.0), Lettering::TITLE);
            page.height += if title.is_empty() { 0.0 } else { MARGIN };
            chart.draw(&mut page);
            page.paragraph(caption, edge.unwrap_or(page.width.max(400.0)), Lettering::MUTED);
            let width = width.unwrap_or((page.width + MARGIN).ceil());
            Self { width, height: (page.height + MARGIN).ceil(), ..page }
        };
        let usual = draw(0.0);
        let Some(height) = paper.and_then(|paper| Some(paper.height? / paper.unit())) else {
            return usual;
        };
        let page = draw((height - usual.height).floor());
        Self { height: page.height.max(height), ..page }
    }

    /// A whole `<svg>` element, on which one unit of the page measures `scale` of `unit`. It has
    /// no ids and no styles, so a web page can hold several.
    pub(crate) fn svg(&self, scale: f64, unit: &str) -> String {
        let [width, height] = [self.width, self.height].map(|length| (length * scale) as f32);
        format!(
            "<svg viewBox=\"0 0 {} {}\" xmlns=\"http://www.w3.org/2000/svg\" \
             width=\"{width}{unit}\" height=\"{height}{unit}\" \
             font-family=\"DejaVu Sans, Verdana, Helvetica, sans-serif\">{SVG_MARK}\
             <rect width=\"100%\" height=\"100%\" fill=\"white\"/>{}</svg>",
            self.width as f32, self.height as f32, self.elements
        )
    }

    fn paragraph(&mut self, text: &str, edge: f64, lettering: Lettering) {
        let width = (edge - MARGIN) * TEXT_SIZE / lettering.size;
        self.lines((MARGIN, self.height + LINE), &wrapped(text, width), lettering);
    }

    /// Lines of text, of which the first is placed as by [`Self::text`].
    pub(super) fn lines(&mut self, (x, y): (f64, f64), lines: &[String], lettering: Lettering) {
        for (index, line) in (0..).zip(lines) {
            let step = f64::from(index) * lettering.size / TEXT_SIZE * LINE;
            self.text(
                if lettering.is_upright { (x + step, y) } else { (x, y + step) },
                line,
                lettering,
            );
        }
    }

    /// One line, whose middle is at the height `y`, or at `x` if it is upright.
    pub(super) fn text(&mut self, (x, y): (f64, f64), text: &str, lettering: Lettering) {
        let Lettering { size, color, anchor: (anchor, share), is_upright } = lettering;
        let reach = if is_upright { 0.5 } else { share * width_of([text]) / TEXT_SIZE };
        self.cover((x + reach * size, y + size / 2.0));
        let (x, y) = if is_upright { (x + 0.35 * size, y) } else { (x, y + 0.35 * size) };
        let turn = is_upright.then(|| format!(r#" transform="rotate(-90 {x:.2} {y:.2})""#));
        self.elements += &format!(
            r#"<text x="{x:.2}" y="{y:.2}" font-size="{size}" text-anchor="{anchor}" fill="{color}"{}>{}</text>"#,
            turn.unwrap_or_default(),
            escape::xml(&shortened(text, MAX_LINE_CHARS)),
        );
    }

    pub(super) fn line(&mut self, points: &[(f64, f64)], color: Color, width: f64) {
        points.iter().for_each(|&point| self.cover(point));
        let paint = format!(r#"fill="none" stroke="{color}" stroke-width="{width}""#);
        self.path(points.iter().copied(), "", &paint);
    }

    pub(super) fn polygon(
        &mut self,
        corners: impl IntoIterator<Item = (f64, f64)>,
        color: Color,
        opacity: f64,
    ) {
        let opacity = (opacity < 1.0).then(|| format!(r#" fill-opacity="{opacity:.2}""#));
        self.path(corners, " Z", &format!(r#"fill="{color}"{}"#, opacity.unwrap_or_default()));
    }

    /// Fills the space between two heights at each of several `x`: `(x, one, other)`.
    pub(super) fn band(&mut self, spans: &[(f64, f64, f64)], color: Color, opacity: f64) {
        let back = spans.iter().rev().map(|span| (span.0, span.2));
        self.polygon(spans.iter().map(|span| (span.0, span.1)).chain(back), color, opacity);
    }

    pub(super) fn rectangle(&mut self, (x, y): (f64, f64), size: (f64, f64), color: Color) {
        self.band(&[(x, y, y + size.1), (x + size.0, y, y + size.1)], color, 1.0);
    }

    pub(super) fn disc(&mut self, (x, y): (f64, f64), radius: f64, color: Color) {
        self.elements +=
            &format!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" fill="{color}"/>"#);
    }

    fn path(&mut self, points: impl IntoIterator<Item = (f64, f64)>, end: &str, paint: &str) {
        let points = Vec::from_iter(points.into_iter().map(|(x, y)| format!("{x:.2} {y:.2}")));
        if points.len() > 1 {
            self.elements += &format!(r#"<path d="M {}{end}" {paint}/>"#, points.join(" L "));
        }
    }

    fn cover(&mut self, (x, y): (f64, f64)) {
        (self.width, self.height) = (self.width.max(x), self.height.max(y));
    }
}
