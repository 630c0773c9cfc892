//! Cells of CSV, which no spreadsheet may run as a formula.

use std::borrow::Cow;
use std::fmt::{self, Display};

/// Users' text as neighbouring cells of a row.
pub(crate) fn cells(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let guarded = texts.into_iter().map(|text| guard_cell(text.as_ref()).into_owned());
    writer.write_record(guarded).expect("a vector takes any write");
    let mut row = writer.into_inner().expect("a vector takes any write");
    row.pop();
    String::from_utf8_lossy(&row).into_owned()
}

/// The cell of a number that may be missing.
pub(crate) fn or_empty(number: Option<impl Display>) -> impl Display {
    fmt::from_fn(move |f| number.as_ref().map_or(Ok(()), |number| number.fmt(f)))
}

/// Puts an apostrophe before text that a spreadsheet would evaluate. Numbers stay as they are.
fn guard_cell(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guard_cell`].
pub(crate) fn unguard_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

fn needs_guard(text: &str) -> bool {
    // Text that only looks guarded is guarded too, or reading it back would lose its apostrophe.
    let bare = text.trim_start_matches('\'').trim_start_matches(' ');
    bare.starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'])
        && !bare.parse().is_ok_and(f64::is_finite)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_guarded_and_numbers_are_not() {
        for formula in ["=1+1", "+a", "-inf", "@SUM(A1)", " =1", "\t1", "'=1"] {
            assert_eq!(guard_cell(formula), format!("'{formula}"));
        }
        for plain in ["uct[a=1]", "-0.5", "'quoted'", ""] {
            assert_eq!(guard_cell(plain), plain);
        }
    }

    proptest::proptest! {
        #[test]
        fn the_guard_is_reversible(text in "['=+\\- 1a]{0,5}") {
            assert_eq!(unguard_cell(&guard_cell(&text)), text);
        }
    }
}
