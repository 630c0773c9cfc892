//! A table as plain text, and the ways to make it narrower.

use std::collections::HashSet;

use crate::analysis::comparison::Summary;
use crate::base::stats::{PlusMinus, Proportion};
use crate::base::text::human;

/// Plain, unescaped text. The first column names the agent.
pub(crate) struct TextTable {
    pub(crate) title: String,
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

/// A heading, and the cell for an agent to which it applies.
pub(super) type Column<'a> = (&'a str, &'a dyn Fn(&Summary) -> Option<Cell>);

impl TextTable {
    /// Leaves out the columns and the rows that would be empty, or the whole table.
    pub(super) fn new(title: &str, agents: &[&Summary], columns: &[Column]) -> Option<Self> {
        let is_used = |(_, cell): &&Column| agents.iter().any(|agent| cell(agent).is_some());
        let columns: Vec<_> = columns.iter().filter(is_used).collect();
        let row = |agent: &&Summary| {
            let cells: Vec<_> = columns.iter().map(|(_, cell)| cell(agent)).collect();
            cells.iter().any(Option::is_some).then(|| {
                let cells = cells.into_iter().map(Option::unwrap_or_default);
                [Cell::words(agent.name())].into_iter().chain(cells).collect()
            })
        };
        let headings = ["agent"].into_iter().chain(columns.iter().map(|column| column.0));
        (!columns.is_empty()).then(|| Self {
            title: title.into(),
            header: headings.map(str::to_owned).collect(),
            rows: agents.iter().filter_map(row).collect(),
        })
    }
}

#[derive(Clone, Default)]
pub(crate) struct Cell {
    pub(crate) text: String,
    /// The number that the text rounds, to sort by.
    pub(crate) value: Option<f64>,
}

impl Cell {
    pub(super) fn words(text: &str) -> Self {
        Self { text: text.into(), value: None }
    }

    pub(super) fn number(value: f64, format: impl Fn(f64) -> String) -> Self {
        Self { text: format(value), value: Some(value) }
    }

    pub(super) fn count(count: u64) -> Self {
        Self { text: human::count(count), value: Some(count as f64) }
    }

    pub(super) fn estimate(estimate: PlusMinus) -> Self {
        Self { text: human::estimate(estimate), value: Some(estimate.value) }
    }

    pub(super) fn rate(games: Proportion) -> Self {
        Self { text: human::rate(games), value: Some(games.rate()) }
    }
}

impl AsRef<str> for Cell {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// Splits the columns after the first into blocks that fit `room`, so that each can be set below
/// the last. `widths` has that of every column. Where names repeat, the second column tells their
/// rows apart, so every block has it.
pub(super) fn blocks(table: &TextTable, widths: &[f64], room: f64) -> Vec<Vec<usize>> {
    let names = HashSet::<_>::from_iter(table.rows.iter().map(|row| &row[0].text));
    let has_key = names.len() < table.rows.len() && widths.len() > 2;
    let keys = if has_key { vec![1] } else { Vec::new() };
    let mut blocks: Vec<Vec<usize>> = Vec::new();
    for column in 1 + keys.len()..widths.len() {
        match blocks.last_mut() {
            Some(block) if pick(widths, block).sum::<f64>() + widths[column] <= room => {
                block.push(column)
            }
            _ => blocks.push([&keys[..], &[column]].concat()),
        }
    }
    blocks
}

/// The entries of a `row` in the given `columns`.
pub(super) fn pick<'a, T>(row: &'a [T], columns: &[usize]) -> impl Iterator<Item = &'a T> {
    columns.iter().map(|&column| &row[column])
}

/// Breaks a heading at the space nearest its middle.
pub(super) fn on_two_lines(heading: &str) -> String {
    let spaces = heading.match_indices(' ').map(|(place, _)| place);
    match spaces.min_by_key(|place| place.abs_diff(heading.len() / 2)) {
        Some(place) => format!("{}\n{}", &heading[..place], &heading[place + 1..]),
        None => heading.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_has_the_column_that_tells_equal_names_apart() {
        let split = |names: [&str; 2]| {
            let rows = names.map(|name| vec![Cell::words(name)]).into();
            let table = TextTable { title: String::new(), header: Vec::new(), rows };
            blocks(&table, &[9.0, 1.0, 4.0, 4.0], 6.0)
        };
        assert_eq!(split(["a", "b"]), [vec![1, 2], vec![3]]);
        assert_eq!(split(["a", "a"]), [vec![1, 2], vec![1, 3]]);
    }
}
