//! One table, with the columns that a user picks.

use std::collections::{HashMap, HashSet};

use super::content::{named, results, telling_tiles};
use super::table::{Cell, TextTable};
use crate::analysis::comparison::Comparison;
use crate::base::error::{Error, Result};
use crate::base::text::escape;

/// The table of this `name`, or else the first. With no `columns`, it has its usual ones.
/// `TABLE.COLUMN` takes a column from another table.
pub(super) fn pick(
    comparison: &Comparison,
    name: Option<&str>,
    columns: &[String],
) -> Result<TextTable> {
    let tiles = if columns.is_empty() { telling_tiles(comparison) } else { comparison.tiles() };
    let mut tables = named(comparison, &tiles);
    tables.push(("results", results(comparison)));
    let name = name.unwrap_or(tables[0].0);
    let Some(place) = tables.iter().position(|table| table.0 == name) else {
        let names = Vec::from_iter(tables.iter().map(|table| table.0)).join(", ");
        let problem = format!("--table: these files give no table named {}", escape::quoted(name));
        return Err(Error::input(problem).with_help(format!("they give {names}")));
    };
    if columns.is_empty() {
        return Ok(tables.swap_remove(place).1);
    }

    let own = &tables[place].1;
    let mut header = own.header[..1].to_vec();
    let mut rows = Vec::from_iter(own.rows.iter().map(|row| row[..1].to_vec()));
    for wanted in columns.iter().map(|wanted| wanted.trim()).filter(|&wanted| wanted != "agent") {
        let borrowed = tables.iter().find_map(|(name, table)| {
            Some((*name, table, wanted.strip_prefix(name)?.strip_prefix('.')?))
        });
        let (source, table, wanted) = borrowed.unwrap_or((name, own, wanted));
        let column =
            position(table, wanted).map_err(|error| error.at(format!("--columns: {source}")))?;
        let heading = &table.header[column];
        header.push(match source {
            "tiles" if source != name => format!("reach {heading}"),
            "time" if source != name => format!("time {heading}"),
            "score" if source != name && heading != "games" => format!("{heading} score"),
            "tests" if source != name && heading == "difference" => {
                format!("{} minus {}", comparison.metric.name(), comparison.baselines())
            }
            "by-tests" if source != name => format!("difference at {heading}"),
            _ => heading.clone(),
        });
        let theirs = matching_rows(own, table).ok_or_else(|| {
            Error::input(format!("--columns: the tables {name} and {source} have different rows"))
                .with_help("pick columns of one of them")
        })?;
        for (row, theirs) in rows.iter_mut().zip(theirs) {
            row.push(theirs.map_or_else(Cell::default, |cells| cells[column].clone()));
        }
    }
    if header.len() == 1 {
        return Err(Error::input("--columns: name a column besides `agent`"));
    }
    Ok(TextTable { title: own.title.clone(), header, rows })
}

/// For each row of `own`, the row of `other` that has its name. `None` if the two share no name,
/// or if one of them has a row for each budget of a name.
fn matching_rows<'a>(own: &TextTable, other: &'a TextTable) -> Option<Vec<Option<&'a Vec<Cell>>>> {
    if std::ptr::eq(own, other) {
        return Some(other.rows.iter().map(Some).collect());
    }
    let names = HashSet::<_>::from_iter(own.rows.iter().map(|row| &row[0].text));
    let theirs = HashMap::<_, _>::from_iter(other.rows.iter().map(|row| (&row[0].text, row)));
    let rows = Vec::from_iter(own.rows.iter().map(|row| theirs.get(&row[0].text).copied()));
    let are_unique = names.len() == own.rows.len() && theirs.len() == other.rows.len();
    (are_unique && rows.iter().any(Option::is_some)).then_some(rows)
}

fn position(table: &TextTable, wanted: &str) -> Result<usize> {
    let keys = Vec::from_iter(table.header.iter().map(|heading| key(heading)));
    let exact = table.header.iter().position(|heading| heading == wanted);
    exact.or_else(|| keys.iter().position(|known| *known == key(wanted))).ok_or_else(|| {
        let known = escape::terminal(&keys[1..].join(", "));
        Error::input(format!("the table has no column {}", escape::quoted(wanted)))
            .with_help(format!("it has {known}; TABLE.COLUMN takes one from another table"))
    })
}

/// `p-holm` for `p (Holm)`.
fn key(heading: &str) -> String {
    let words =
        heading.split(|c: char| !c.is_alphanumeric() && c != '.').filter(|it| !it.is_empty());
    Vec::from_iter(words).join("-").to_lowercase()
}
