//! Lays a comparison out as text: tables for people, and records for programs.

mod cells;
mod content;
mod latex;
mod markdown;
mod pick;
mod records;
mod study;
mod table;
mod terminal;

pub(crate) use content::tables;
pub(crate) use table::{Cell, TextTable};

use std::str::FromStr;

use crate::analysis::comparison::Comparison;
use crate::base::error::{Error, Result};
use crate::base::text::escape;

/// How a comparison is written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Tables for a terminal 100 columns wide.
    Table,
    /// A row for each agent, as in `summary.csv`.
    Csv,
    /// The same rows, with the findings and notes.
    Json,
    /// Tables in Markdown.
    Markdown,
    /// Tables in LaTeX.
    Latex,
    /// What a run ends with: the findings, one table of results with its tests, and a line on time.
    Brief,
}

impl Format {
    /// Each with its name, and a line of help.
    pub(crate) const ALL: [(Self, &str, &str); 6] = [
        (Self::Brief, "brief", "The findings, one table of results, and a line on time"),
        (Self::Table, "table", "Every table, for a terminal 100 columns wide"),
        (Self::Csv, "csv", "A row for each agent, as in summary.csv"),
        (Self::Json, "json", "The same rows, with the findings and notes"),
        (Self::Markdown, "markdown", "Tables for a web page or a notebook"),
        (Self::Latex, "latex", "Needs the booktabs package, and longtable beyond 20 agents"),
    ];
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.iter().find(|known| known.1 == text).map(|known| known.0).ok_or_else(|| {
            Error::input(format!("no format is named {}", escape::quoted(text)))
                .with_help(format!("use {}", Self::ALL.map(|known| known.1).join(", ")))
        })
    }
}

pub(crate) fn render(comparison: &Comparison, format: Format) -> String {
    match format {
        Format::Brief => terminal::brief(comparison),
        Format::Table => terminal::render(comparison),
        Format::Csv => records::csv(comparison),
        Format::Json => records::json(comparison),
        Format::Markdown => markdown::render(comparison),
        Format::Latex => latex::render(comparison),
    }
}

/// Only the `table` of this name, or else the first, with only these `columns` unless there are
/// none. In LaTeX it fits one column of a two-column page.
pub(crate) fn render_one(
    comparison: &Comparison,
    format: Format,
    table: Option<&str>,
    columns: &[String],
) -> Result<String> {
    let layout = match format {
        Format::Brief | Format::Table => terminal::titled,
        Format::Markdown => markdown::titled,
        Format::Latex => latex::for_column,
        Format::Csv | Format::Json => {
            return Err(Error::input("CSV and JSON hold every figure, and no tables to pick from")
                .with_help("--table and --columns go with --format table, markdown or latex"));
        }
    };
    Ok(layout(&pick::pick(comparison, table, columns)?))
}
