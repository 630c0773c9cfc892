//! Which columns a file of games has, and which of the optional ones can be used.

use std::collections::HashSet;

use engine::WideBoard;
use xxhash_rust::xxh3::xxh3_64;

use super::measures::{Games, Measure};
use super::sheet::{LARGEST_EXPONENT, Sheet, column_name};
use crate::base::error::{Error, Result};
use crate::base::text::{escape, human};

const MAX_PARAMS: usize = 1000;
const SETTINGS: [&str; 3] = ["table", "kind", "size"];

/// Checks what `--column` says, and spells the names as a sheet does.
pub(super) fn renamings(given: &[(String, String)]) -> Result<Vec<(String, String)>> {
    let measures = Measure::COLUMNS.map(|column| column.1);
    let known = [&["agent"], &measures[..], &SETTINGS].concat();
    let mut renamings: Vec<(String, String)> = Vec::new();
    for (ours, theirs) in given {
        let (ours, theirs) = (column_name(ours), column_name(theirs));
        if !known.contains(&ours.as_str()) && !ours.starts_with("param.") {
            let problem = format!("--column: the lab reads no column {}", escape::quoted(&ours));
            let help = format!("before the `=` comes one of {}, or param.NAME", known.join(", "));
            return Err(Error::input(problem).with_help(help));
        }
        if renamings.iter().any(|earlier| earlier.1 == theirs && !theirs.is_empty()) {
            return Err(Error::input(format!(
                "--column: {} is named twice",
                escape::quoted(&theirs)
            )));
        }
        renamings.push((ours, theirs));
    }
    Ok(renamings)
}

pub(super) struct Columns {
    pub(super) agent: Option<usize>,
    /// Where the user names several, each holds the games of another agent.
    pub(super) scores: Vec<usize>,
    /// Those that describe the agent, and so are the same in all of its rows.
    pub(super) settings: Vec<usize>,
    optional: Vec<(Measure, usize)>,
    /// Each optional column that cannot be read, with the first reason why.
    unusable: Vec<(Measure, Error)>,
    /// The first `max_tile` that can only be an exponent.
    exponent: Option<Error>,
}

impl Columns {
    pub(super) fn find(sheet: &Sheet) -> Result<Self> {
        let (mut optional, mut unusable) = (Vec::new(), Vec::new());
        let names = sheet.column_names();
        let scores = Vec::from_iter((0..names.len()).filter(|&at| names[at] == "score"));
        let headings =
            HashSet::<_>::from_iter(scores.iter().map(|&at| column_name(&sheet.header()[at])));
        if headings.len() < scores.len() {
            return Err(sheet.header_error("two columns are named `score`"));
        }
        // Of the other columns, only those that tell rows apart can be true of several agents.
        let is_common =
            |measure| matches!(measure, Measure::Seed | Measure::Start | Measure::Number);
        // Outside a study, a column named `value` may mean anything.
        let is_study = names.iter().any(|name| name == Measure::ReferenceValue.name());
        let is_read = |measure| {
            (scores.len() == 1 || is_common(measure))
                && (is_study || !matches!(measure, Measure::Value | Measure::Agrees))
        };
        for &(measure, name, _) in Measure::COLUMNS[1..].iter().filter(|it| is_read(it.0)) {
            match sheet.column(name) {
                Ok(column) => optional.extend(column.map(|column| (measure, column))),
                Err(error) => unusable.push((measure, error)),
            }
        }
        let params = sheet.column_names().iter().filter(|name| name.starts_with("param."));
        if params.clone().count() > MAX_PARAMS {
            let limit = human::count(MAX_PARAMS as u64);
            return Err(sheet.header_error(format!("more than {limit} `param.` columns")));
        }
        let names = params.map(String::as_str).chain(SETTINGS);
        let settings = names.filter_map(|name| sheet.column(name).transpose());
        Ok(Self {
            agent: sheet.column("agent")?,
            scores,
            settings: settings.collect::<Result<_>>()?,
            optional,
            unusable,
            exponent: None,
        })
    }

    /// Reads the optional cells of the sheet's row, as the game at `position`.
    pub(super) fn read(&mut self, sheet: &Sheet, games: &mut Games, position: usize) {
        self.optional.retain(|&(measure, column)| match cell(sheet, measure, column) {
            Ok(None) => true,
            Ok(Some(value)) => {
                if measure == Measure::MaxTile && !is_tile(value) && self.exponent.is_none() {
                    self.exponent = Some(sheet.cell_error(column, "is not a tile, such as 2048"));
                }
                games.set(position, measure, value);
                true
            }
            Err(error) => {
                self.unusable.push((measure, error));
                false
            }
        });
    }

    /// Drops the columns that cannot be used, and turns exponents into tiles. Says what it did.
    pub(super) fn settle(mut self, mut agents: Vec<&mut Games>) -> Vec<String> {
        let mut notes = Vec::new();
        let pairs =
            || agents.iter().flat_map(|games| games.pairs(Measure::MaxTile, Measure::Score));
        // Sixteen such tiles, made from 2s, are worth fewer points than this.
        let outscores_tile = |(tile, score): (f64, f64)| score > 16.0 * tile * tile.log2();
        if pairs().any(|(tile, _)| tile > LARGEST_EXPONENT) {
            self.unusable.extend(self.exponent.map(|error| (Measure::MaxTile, error)));
        } else if self.unusable.iter().all(|column| column.0 != Measure::MaxTile)
            && (self.exponent.is_some() || pairs().any(outscores_tile))
        {
            agents.iter_mut().for_each(|games| games.change(Measure::MaxTile, f64::exp2));
            notes.push("The column max_tile is read as exponents, so that 11 is 2048.".into());
        }
        for (measure, error) in self.unusable {
            agents.iter_mut().for_each(|games| games.clear(measure));
            notes.push(format!("The column {} is left out, because of {error}.", measure.name()));
        }
        notes
    }
}

fn cell(sheet: &Sheet, measure: Measure, column: usize) -> Result<Option<f64>> {
    let Some(text) = sheet.optional_text(column) else { return Ok(None) };
    Ok(Some(match measure {
        Measure::Seed => seed_key(text.as_bytes()),
        Measure::TileSum => match text.parse::<WideBoard>() {
            Ok(board) => board.tile_sum().into(),
            Err(_) => return Err(sheet.cell_error(column, "is not a board")),
        },
        Measure::Success if text.eq_ignore_ascii_case("true") => 1.0,
        Measure::Success if text.eq_ignore_ascii_case("false") => 0.0,
        _ => return sheet.number(column),
    }))
}

/// A whole number that stands for a seed, which may be a word or too long for a float.
pub(super) fn seed_key(seed: &[u8]) -> f64 {
    (xxh3_64(seed) >> 12) as f64
}

fn is_tile(value: f64) -> bool {
    value >= 2.0 && (value as u64).is_power_of_two()
}
