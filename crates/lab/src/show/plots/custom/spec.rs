//! A `[figures.NAME]` table, and what can be checked of it without any games.

use std::fmt::Display;

use engine::Size;

use super::keys;
use super::picks::{self, Member};
use crate::base::error::{Error, Result};
use crate::base::metric::Metric;
use crate::base::text::FileNames;
use crate::experiment::config::{Node, Plan};
use crate::experiment::folder::Manifest;
use crate::show::plots::cost::Cost;
use crate::show::plots::draw::{Color, Paper, Scale};
use crate::show::plots::quantity::Quantity;

#[rustfmt::skip]
const KEYS: [&str; 15] = [
    "x", "y", "agents", "where", "colors", "references", "title", "caption",
    "x_label", "y_label", "x_scale", "y_scale", "width", "height", "font_size",
];

/// What a figure shows.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Subject {
    /// A row for each agent.
    Rows(Quantity),
    AgainstCost(Quantity, Cost),
    AgainstParam(Quantity, String),
    TileRates,
    Survival,
}

/// Which rows of `references.csv` a figure shows.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum References {
    None,
    All,
    Labelled(Vec<String>),
}

/// One `[figures.NAME]` table.
#[derive(Clone, Debug)]
pub(crate) struct FigureSpec {
    /// Safe as the name of a file.
    pub(crate) name: String,
    pub(super) subject: Subject,
    /// Tables or variants, each with its label. An empty list stands for all.
    pub(super) agents: Vec<(String, String)>,
    /// The paths and values of `where`.
    pub(super) conditions: Vec<(String, String)>,
    pub(super) colors: Vec<(String, Color)>,
    pub(super) references: References,
    pub(super) title: Option<String>,
    pub(super) caption: Option<String>,
    pub(super) x_label: Option<String>,
    pub(super) y_label: Option<String>,
    pub(super) x_scale: Option<Scale>,
    pub(super) y_scale: Option<Scale>,
    pub(super) paper: Paper,
    /// Kept for the places of its keys.
    table: Node,
}

impl FigureSpec {
    /// From a config's `figures` table, if it has one.
    pub(crate) fn read_all(figures: Option<&Node>) -> Result<Vec<Self>> {
        let Some(figures) = figures else { return Ok(Vec::new()) };
        let mut names = FileNames::default();
        let read = |(name, table): &(String, Node)| {
            table.allow_only(&format!("figures.{name}"), &KEYS)?;
            Self::read(names.claim(name), table)
        };
        figures.table("figures")?.iter().map(read).collect()
    }

    /// A plan's figures, refused if its games could not give them.
    pub(crate) fn of_plan(plan: &Plan) -> Result<Vec<Self>> {
        let specs = Self::read_all(plan.figures.as_ref())?;
        let members = plan.variants.iter();
        let members: Vec<_> = members
            .map(|each| Member { name: &each.name, table: &each.table, params: &each.swept })
            .collect();
        for spec in &specs {
            picks::choose(spec, &members)?;
            spec.check_measured(plan.size, plan.goal.is_some())?;
        }
        Ok(specs)
    }

    /// The figures of the config and the command that a run kept.
    pub(crate) fn of_manifest(manifest: &Manifest) -> Result<Vec<Self>> {
        Self::read_all(manifest.source().figures_with(&manifest.overrides)?.as_ref())
    }

    /// An error at the place of `key`, or of the whole table if it lacks that key.
    pub(super) fn refuse(&self, key: &str, message: impl Display) -> Error {
        self.table.get(key).unwrap_or(&self.table).place.refuse(message)
    }

    fn read(name: String, table: &Node) -> Result<Self> {
        let text = |key| table.optional(key, |node| Ok(node.text(key)?.to_owned()));
        let scale = |key| table.optional(key, |node| keys::scale(node, key));
        let spec = Self {
            name,
            subject: keys::subject(table)?,
            agents: table.get("agents").map_or(Ok(Vec::new()), keys::labels)?,
            conditions: keys::entries(table, "where", keys::setting)?,
            colors: keys::entries(table, "colors", keys::color)?,
            references: table.get("references").map_or(Ok(References::None), keys::references)?,
            title: text("title")?,
            caption: text("caption")?,
            x_label: text("x_label")?,
            y_label: text("y_label")?,
            x_scale: scale("x_scale")?,
            y_scale: scale("y_scale")?,
            paper: keys::paper(table)?,
            table: table.clone(),
        };
        spec.check_keys_apply()?;
        Ok(spec)
    }

    fn check_keys_apply(&self) -> Result<()> {
        const SCORE: Quantity = Quantity::Mean(Metric::Score);
        let (idle, reason): (&[&str], _) = match self.subject {
            Subject::Rows(_) => (&["x_label", "x_scale"], "without `x`"),
            Subject::TileRates => (&["x", "x_scale", "y_scale"], "with y = \"reach\""),
            Subject::Survival => (&["x", "y_scale"], "with y = \"survival\""),
            _ => (&[], ""),
        };
        if let Some(key) = idle.iter().find(|key| self.table.get(key).is_some()) {
            return Err(self.refuse(key, format!("`{key}` has no effect {reason}")));
        }
        match self.subject {
            Subject::Rows(SCORE) | Subject::AgainstCost(SCORE, Cost::Time) => Ok(()),
            _ if self.references == References::None => Ok(()),
            _ => Err(self
                .refuse("references", "references have only a score and a time")
                .with_help("use y = \"score\", with x = \"time\" or with no `x`")),
        }
    }

    fn check_measured(&self, size: Size, has_goal: bool) -> Result<()> {
        let problem = match self.subject.quantity() {
            Some(Quantity::Mean(Metric::Success)) if !has_goal => "success needs a `goal`",
            Some(Quantity::Mean(Metric::Regret))
                if search::solver::check_solvable(size).is_err() =>
            {
                "regret needs a `size` that is small enough to solve"
            }
            _ => return Ok(()),
        };
        Err(self.refuse("y", problem))
    }
}

impl Subject {
    fn quantity(&self) -> Option<Quantity> {
        match *self {
            Self::Rows(y) | Self::AgainstCost(y, _) | Self::AgainstParam(y, _) => Some(y),
            Self::TileRates | Self::Survival => None,
        }
    }
}
