//! What a figure shows, and how.

use std::fmt::Display;

use super::draw::{Color, Paper, Scale};
use super::quantity::{Cost, Quantity};
use crate::base::error::Error;
use crate::experiment::config::Node;

#[derive(Clone, Default)]
pub(super) enum X {
    /// Each agent has a row, or the `y` brings its own axis.
    #[default]
    None,
    Cost(&'static Cost),
    Param(String),
    /// Two parameters, with the `y` as a colour.
    Grid([String; 2]),
}

#[derive(Clone, Default)]
pub(super) enum Y {
    Quantity(Quantity),
    #[default]
    Distribution,
    Tiles,
    Survival,
    Latency,
}

/// A `[figures.NAME]` table, or a standard plot.
#[derive(Clone, Default)]
pub(crate) struct FigureSpec {
    /// Safe as the name of a file.
    pub(crate) name: String,
    pub(super) x: X,
    pub(super) y: Y,
    /// Tables or variants, each with its label. An empty list stands for all.
    pub(super) agents: Vec<(String, String)>,
    /// The paths and values of `where`.
    pub(super) conditions: Vec<(String, String)>,
    /// Whether all variants of a table share one line. Against a cost it joins the best of them,
    /// and against parameters it averages over those that it does not show.
    pub(super) joins_variants: bool,
    pub(super) colors: Vec<(String, Color)>,
    /// The labels of some rows of `references.csv`. An empty list stands for all.
    pub(super) references: Option<Vec<String>>,
    pub(super) title: Option<String>,
    pub(super) caption: Option<String>,
    /// Sentences for the end of the usual caption.
    pub(super) remarks: Vec<String>,
    pub(super) x_label: Option<String>,
    pub(super) y_label: Option<String>,
    pub(super) x_scale: Option<Scale>,
    pub(super) y_scale: Option<Scale>,
    pub(super) paper: Option<Paper>,
    /// Where a user wrote it, kept for the places of its keys.
    pub(super) table: Option<Node>,
}

impl FigureSpec {
    /// A standard plot leaves out the agents that it cannot show, where a user's figure is refused.
    pub(super) fn is_standard(&self) -> bool {
        self.table.is_none()
    }

    /// An error at the place of `key`, or of the whole table if it lacks that key.
    pub(super) fn refuse(&self, key: &str, message: impl Display) -> Error {
        match &self.table {
            Some(table) => table.get(key).unwrap_or(table).place.refuse(message),
            None => Error::input(message),
        }
    }
}
