//! Measuring text, and making it fit.

use std::sync::LazyLock;

use ttf_parser::Face;
use unicode_width::UnicodeWidthChar;

use crate::base::text::escape;

/// The size of all text but the title, which is larger.
pub(super) const TEXT_SIZE: f64 = 12.0;
/// A line of more characters loses its middle.
pub(super) const MAX_LINE_CHARS: usize = 110;
/// So does text that wraps, beyond this many.
const MAX_PARAGRAPH_CHARS: usize = 1000;

static FONT: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("DejaVu Sans is a font"));

/// Whether the font that is built in has the character.
pub(crate) fn is_bundled(character: char) -> bool {
    FONT.glyph_index(character).is_some()
}

fn advance(character: char) -> f64 {
    let units = FONT.glyph_index(character).and_then(|glyph| FONT.glyph_hor_advance(glyph));
    let in_another_font = || [0.0, 0.7, 1.0][character.width().unwrap_or(1).min(2)];
    let ems = |units| f64::from(units) / f64::from(FONT.units_per_em());
    TEXT_SIZE * units.map_or_else(in_another_font, ems)
}

/// The width of the widest of `texts`, each on one line.
pub(super) fn width_of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    let width = |text: &str| shortened(text, MAX_LINE_CHARS).chars().map(advance).sum();
    texts.into_iter().map(|text| width(text.as_ref())).fold(0.0, f64::max)
}

/// `text` in lines of at most `width`. Empty text has none.
pub(super) fn wrapped(text: &str, width: f64) -> Vec<String> {
    let text = shortened(text, MAX_PARAGRAPH_CHARS);
    let (mut rest, mut lines) = (text.trim(), Vec::new());
    while !rest.is_empty() {
        let mut used = 0.0;
        let overflow = rest.char_indices().enumerate().find(|&(count, (_, character))| {
            used += advance(character);
            count > 0 && used > width || count == MAX_LINE_CHARS
        });
        let end = overflow.map_or(rest.len(), |(_, (end, character))| {
            let space = rest[..end + character.len_utf8()].rfind(' ');
            // A name such as `uct[a=1,b=2]` has no spaces to break at.
            space.or(rest[..end].rfind([',', '[']).map(|at| at + 1)).unwrap_or(end)
        });
        lines.push(rest[..end].into());
        rest = rest[end..].trim_start();
    }
    lines
}

/// With control characters spelled out, and without its middle if it then has more than `most`.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let mut chars: Vec<char> = escape::terminal(text).chars().collect();
    if chars.len() > most {
        chars.splice(most / 2 - 1..chars.len() - most / 2, ['…']);
    }
    chars.into_iter().collect()
}
