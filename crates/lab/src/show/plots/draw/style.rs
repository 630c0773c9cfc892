//! Colours and markers. Series differ in both, so that neither has to be relied on.

use std::f64::consts::TAU;

use super::color::Color;
use super::page::Page;

/// How far a marker reaches in each of some evenly spaced directions, and the first of those in
/// turns from the top.
type Marker = (&'static [f64], f64);

/// A circle, a square, a triangle, a diamond, a triangle on its tip, a star and a pentagon, which
/// look equally heavy. Seven, so that with ten colours the first seventy styles all differ.
const MARKERS: [Marker; 7] = [
    (&[3.8], 0.0),
    (&[4.8; 4], 0.125),
    (&[5.2; 3], 0.0),
    (&[4.7; 4], 0.0),
    (&[5.2; 3], 0.5),
    (&[5.8, 2.5, 5.8, 2.5, 5.8, 2.5, 5.8, 2.5, 5.8, 2.5], 0.0),
    (&[4.3; 5], 0.0),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    pub(crate) color: Color,
    marker: Marker,
    size: f64,
    is_hollow: bool,
}

impl Style {
    pub(crate) fn nth(index: usize) -> Self {
        let color = Color::hex(Color::PALETTE[index % Color::PALETTE.len()]);
        Self { color, marker: MARKERS[index % MARKERS.len()], size: 1.0, is_hollow: false }
    }

    /// The same hue for the `index`th of `count` related series, from light to dark.
    pub(crate) fn shade(self, index: usize, count: usize) -> Self {
        if count == 1 {
            return self;
        }
        let reach = (0.12 * count as f64).min(0.5);
        let amount = reach * (1.0 - 2.0 * index as f64 / (count - 1) as f64);
        Self { color: self.color.lightened(amount), ..Self::nth(index) }
    }

    /// Large and black, as no agent is.
    pub(crate) fn outsider(index: usize, is_hollow: bool) -> Self {
        let color = if index < MARKERS.len() { Color::INK } else { Color::MUTED };
        Self { color, size: 1.25, is_hollow, ..Self::nth(index) }
    }

    /// For points in the background.
    pub(crate) fn faint(self) -> Self {
        Self { color: self.color.lightened(0.55), size: 0.55, ..self }
    }

    pub(super) fn mark(self, page: &mut Page, (x, y): (f64, f64)) {
        let (reaches, turn) = self.marker;
        let hole = self.is_hollow.then_some((Color::PAPER, self.size * 0.62));
        for (color, size) in [(self.color, self.size)].into_iter().chain(hole) {
            let corner = |(index, reach): (usize, &f64)| {
                let angle = TAU * (turn + index as f64 / reaches.len() as f64);
                (x + size * reach * angle.sin(), y - size * reach * angle.cos())
            };
            match reaches {
                [radius] => page.disc((x, y), size * radius, color),
                _ => page.polygon(reaches.iter().enumerate().map(corner), color, 1.0),
            }
        }
    }
}
