//! Reading `references.csv`: the results of other programs, to plot beside the lab's.

use std::path::Path;

use super::sheet::{Range, Schema, Sheet};
use crate::base::error::Result;
use crate::base::stats::PlusMinus;

const SCHEMA: Schema = Schema::new(
    &["label", "source", "time_ns", "score"],
    &[
        ("time_ns", Range::Positive),
        ("score", Range::Any),
        ("ci95", Range::NotNegative),
        ("games", Range::Label),
    ],
);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reference {
    pub(crate) label: String,
    pub(crate) source: Evidence,
    /// The mean time a move.
    pub(crate) time_ns: f64,
    pub(crate) score: PlusMinus,
    pub(crate) games: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evidence {
    /// Run on the same machine as the games.
    Measured,
    /// As published by its authors.
    Reported,
}

/// Adds those of the file that are not among the `known` ones.
pub(super) fn add(path: &Path, known: &mut Vec<Reference>) -> Result<()> {
    let mut sheet = Sheet::open(path, &SCHEMA)?;
    let (source, earlier) = (sheet.required_column("source")?, known.len());
    while sheet.advance()? {
        let reference = Reference {
            label: sheet.required_text(sheet.required_column("label")?)?.into(),
            source: match sheet.text(source).to_lowercase().as_str() {
                "measured" => Evidence::Measured,
                "reported" => Evidence::Reported,
                _ => return Err(sheet.cell_error(source, "is neither `measured` nor `reported`")),
            },
            time_ns: sheet.value("time_ns")?,
            score: PlusMinus {
                value: sheet.value("score")?,
                margin: sheet.optional_value("ci95")?,
            },
            games: sheet.optional_value("games")?.map(|games| games as u64),
        };
        if !known[..earlier].contains(&reference) {
            known.push(reference);
        }
    }
    Ok(())
}
