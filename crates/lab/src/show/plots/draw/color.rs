//! Colours.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Color(pub(super) [u8; 3]);

impl Color {
    pub(super) const INK: Self = Self::hex(0x222222);
    pub(super) const MUTED: Self = Self::hex(0x666666);
    pub(super) const GRID: Self = Self::hex(0xe4e4e4);
    pub(super) const PAPER: Self = Self::hex(0xffffff);

    /// Six of Okabe and Ito's colours and four of Paul Tol's, all made for colour-blind readers.
    pub(super) const PALETTE: [u32; 10] = [
        0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x999933, 0x882255,
        0x999999,
    ];

    pub(super) const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red, green, blue])
    }

    /// From `#0072b2`, `#07b` or a common name.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        // The parts of an `rgb(…)` would be clamped.
        let color: svgtypes::Color = text.parse().ok().filter(|_| !text.contains('('))?;
        (color.alpha == u8::MAX).then_some(Self([color.red, color.green, color.blue]))
    }

    /// Toward white for an `amount` up to 1, and toward black for one down to -1.
    pub(super) fn lightened(self, amount: f64) -> Self {
        let target = if amount > 0.0 { 255.0 } else { 0.0 };
        Self(self.0.map(f64::from).map(|part| (part + (target - part) * amount.abs()) as u8))
    }

    /// A colour for text on this one.
    pub(super) fn contrasting(self) -> Self {
        let [red, green, blue] = self.0.map(f64::from);
        if 0.3 * red + 0.59 * green + 0.11 * blue > 125.0 { Self::INK } else { Self::PAPER }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
