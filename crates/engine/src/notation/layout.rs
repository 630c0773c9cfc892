//! Finding the rows and cells in a board as some program printed it.

use crate::error::ParseError;

const BARS: [char; 4] = ['|', '│', '┃', '║'];
const BRACKETS: [(char, char); 3] = [('[', ']'), ('{', '}'), ('(', ')')];

/// The text of each cell, row by row. A flat list comes as one row.
pub(super) fn rows(text: &str, width: usize) -> Result<Vec<Vec<&str>>, ParseError> {
    let pieces: Vec<&str> = match BRACKETS.into_iter().find(|&(open, _)| text.contains(open)) {
        Some((open, close)) => bracketed(text, open, close)?.split([close, ';']).collect(),
        None if text.contains(['/', '\n', '\r']) => text.split(['/', '\n', '\r']).collect(),
        None => text.split([';', '|']).collect(),
    };
    let rows = pieces.into_iter().filter(|piece| !is_rule(piece)).map(|row| cells(row, width));
    let rows: Vec<_> = rows.filter(|cells| !cells.is_empty()).collect();
    let is_one_column = rows.len() > 4 && rows.iter().all(|cells| cells.len() == 1);
    Ok(if is_one_column { vec![rows.concat()] } else { rows })
}

/// The part from the first bracket to the last, without a call such as `array(…, dtype=int)`.
fn bracketed(text: &str, open: char, close: char) -> Result<&str, ParseError> {
    let is_paired = text.matches(open).count() == text.matches(close).count();
    let ends = text.find(open).zip(text.rfind(close));
    let Some((first, last)) = ends.filter(|(first, last)| is_paired && first < last) else {
        return Err(ParseError::found(text, "has brackets that do not pair up"));
    };
    let (before, after) = (text[..first].trim(), text[last + 1..].trim_end_matches([',', ';']));
    let is_call = before.ends_with('(') && after.ends_with(')');
    if is_call || before.is_empty() && after.trim().is_empty() {
        Ok(&text[first..last])
    } else {
        Err(ParseError::found(text, "has text outside its brackets"))
    }
}

/// Whether a line is part of a frame, such as `+---+---+`.
fn is_rule(line: &str) -> bool {
    let has_stroke = ["--", "+-", "==", "─", "━", "═"].iter().any(|stroke| line.contains(stroke));
    has_stroke && !line.contains(char::is_alphanumeric)
}

fn cells(row: &str, width: usize) -> Vec<&str> {
    // Between bars, a cell may be blank.
    let framed = row.trim().strip_prefix(BARS).and_then(|row| row.strip_suffix(BARS));
    if let Some(row) = framed.filter(|row| row.split(BARS).count() == width) {
        return row.split(BARS).map(str::trim).collect();
    }
    let separates = |c: char| c.is_whitespace() || BARS.contains(&c) || ",;[{)".contains(c);
    // What stands before a parenthesis is a type, as in `np.int64(8)`.
    let is_name = |text: &str| text.chars().next().is_none_or(|c| c == '(' || c.is_alphabetic());
    let words = row.split(separates).map(|word| match word.rsplit_once('(') {
        Some((name, value)) if is_name(name) => value,
        _ => word,
    });
    words.filter(|word| !word.is_empty()).collect()
}
