//! What a figure shows, and how.

use std::fmt::Display;

use super::draw::{Color, Paper, Scale};
use super::quantity::{Cost, Quantity};
use crate::analysis::comparison::Summary;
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

    pub(super) fn title(&self) -> String {
        self.title.clone().unwrap_or_else(|| match (&self.y, &self.x) {
            (Y::Quantity(y), X::Cost(cost)) => format!("{} against {}", y.heading(), cost.phrase),
            (Y::Quantity(y), X::Param(path)) => format!("{} against {path}", y.heading()),
            (Y::Quantity(y), _) => y.heading(),
            (Y::Distribution, _) => "Distribution of scores".into(),
            (Y::Tiles, _) => "Tiles reached".into(),
            (Y::Survival, _) => "Survival against tile sum".into(),
            (Y::Latency, _) => "Time per move by percentile".into(),
        })
    }

    /// The column or file that the agent would need for the `y`, if it lacks that.
    pub(super) fn lacks(&self, agent: &Summary) -> Option<&'static str> {
        match &self.y {
            Y::Quantity(y) => y.of(agent).is_none().then_some(y.column),
            Y::Distribution => None,
            Y::Tiles => agent.reached(2).is_none().then_some("max_tile"),
            Y::Survival => agent.final_tile_sums.is_none().then_some("final_board"),
            Y::Latency => agent.latency_ns(0.0).is_none().then_some("latency.csv"),
        }
    }

    pub(super) fn has_place(&self, agent: &Summary) -> bool {
        let has_y = match (&self.y, self.y_scale) {
            (Y::Quantity(y), Some(Scale::Log)) => y.of(agent).is_some_and(|point| point.y > 0.0),
            _ => self.lacks(agent).is_none(),
        };
        match &self.x {
            X::None => has_y,
            X::Cost(cost) => has_y && cost.of(agent).is_some(),
            X::Param(path) => has_y && agent.agent.param(path).is_some(),
            X::Grid(paths) => has_y && paths.iter().all(|path| agent.agent.param(path).is_some()),
        }
    }

    /// An error at the place of `key`, or of the whole table if it lacks that key.
    pub(super) fn refuse(&self, key: &str, message: impl Display) -> Error {
        match &self.table {
            Some(table) => table.get(key).unwrap_or(table).place.refuse(message),
            None => Error::input(message),
        }
    }
}
