//! Reading the learning curve that training writes.

use std::path::Path;

use super::sheet::{Range, Schema, Sheet};
use crate::base::error::{Error, Result};
use crate::base::stats::Moments;

const SCHEMA: Schema = Schema::new(
    &["episodes", "mean_score"],
    &[
        ("episodes", Range::Count),
        ("games", Range::Count),
        ("mean_score", Range::Any),
        ("score_sd", Range::NotNegative),
    ],
);

pub(crate) struct LearningCurve {
    pub(crate) name: String,
    /// For each block of training games, in order: the episodes played by its end, and its scores.
    pub(crate) blocks: Vec<(f64, Moments)>,
}

impl LearningCurve {
    /// Whether `path` is a file with the columns of a learning curve.
    pub(crate) fn is_at(path: &Path) -> Result<bool> {
        Ok(path.is_file() && Sheet::fits(path, &SCHEMA)?)
    }

    pub(crate) fn read_all(paths: &[&Path]) -> Result<Vec<Self>> {
        let names = super::names::labels(paths);
        paths.iter().zip(names).map(|(path, name)| Self::read(path, name)).collect()
    }

    fn read(path: &Path, name: String) -> Result<Self> {
        let mut sheet = Sheet::open(path, &SCHEMA)?;
        let (games, mut blocks) = (sheet.required_column("games")?, Vec::new());
        while sheet.advance()? {
            let (count, sd) = match sheet.required_number(games)? as u64 {
                0 => return Err(sheet.cell_error(games, "is not above 0")),
                1 => (1, 0.0),
                count => (count, sheet.value("score_sd")?),
            };
            blocks.push((
                sheet.value("episodes")?,
                Moments::new(count, sheet.value("mean_score")?, sd),
            ));
        }
        if blocks.is_empty() {
            return Err(Error::input("the learning curve has no rows").at(path.display()));
        }
        blocks.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self { name, blocks })
    }
}
