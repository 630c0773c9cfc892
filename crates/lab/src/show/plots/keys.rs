//! Reading `[figures.NAME]` tables, and what can be checked of them without any games.

use search::suggest;

use super::draw::{Color, POINTS_AN_INCH, Paper, Scale};
use super::picks;
use super::quantity::{COSTS, Quantity};
use super::spec::{FigureSpec, X, Y};
use crate::base::error::Result;
use crate::base::grouping::grouped;
use crate::base::text::{FileNames, escape};
use crate::experiment::config::{Item, Node, Plan};
use crate::experiment::folder::Manifest;

#[rustfmt::skip]
const KEYS: [&str; 15] = [
    "x", "y", "agents", "where", "colors", "references", "title", "caption",
    "x_label", "y_label", "x_scale", "y_scale", "width", "height", "font_size",
];
/// A narrower figure has no room for its axes. It is counted in the size of its text.
const MIN_WIDTH_EMS: f64 = 16.0;
const UNITS: [(&str, f64); 4] = [
    ("in", POINTS_AN_INCH),
    ("cm", POINTS_AN_INCH / 2.54),
    ("mm", POINTS_AN_INCH / 25.4),
    ("pt", 1.0),
];

impl FigureSpec {
    /// From a config's `figures` table, if it has one.
    pub(crate) fn read_all(figures: Option<&Node>) -> Result<Vec<Self>> {
        let Some(figures) = figures else { return Ok(Vec::new()) };
        let mut names = FileNames::default();
        let read = |(name, table): &(String, Node)| {
            table.allow_only(&format!("figures.{name}"), &KEYS)?;
            read(names.claim(name), table)
        };
        figures.table("figures")?.iter().map(read).collect()
    }

    /// A plan's figures, refused if its games could not give them.
    pub(crate) fn of_plan(plan: &Plan) -> Result<Vec<Self>> {
        let specs = Self::read_all(plan.figures.as_ref())?;
        // The trainings of an agent are drawn as one.
        let agents = grouped(&plan.variants, |variant| variant.agent());
        for spec in &specs {
            picks::choose(spec, &agents, |(name, all)| {
                (name, &all[0].table, all[0].swept_by_agent())
            })?;
            let column = if let Y::Quantity(y) = &spec.y { y.column } else { "max_tile" };
            let problem = match (column, plan.reference.is_some()) {
                ("score" | "max_tile", true) => {
                    "a study has no scores or tiles; `y` may be regret, agreement, bias or error"
                }
                ("value" | "agrees", false) => "agreement, bias and error need a `study`",
                ("success", _) if plan.goal.is_none() => "success needs a `goal`",
                ("regret", _) if !plan.has_regret() => {
                    "regret needs a `size` that is small enough to solve"
                }
                _ => continue,
            };
            return Err(spec.refuse("y", problem));
        }
        Ok(specs)
    }

    /// The figures of the config that a run kept.
    pub(crate) fn of_manifest(manifest: &Manifest) -> Result<Vec<Self>> {
        Self::read_all(manifest.source().figures_with(&manifest.overrides)?.as_ref())
    }
}

fn read(name: String, table: &Node) -> Result<FigureSpec> {
    let text = |key| table.optional(key, |node| Ok(node.text(key)?.to_owned()));
    let scale = |key| table.optional(key, |node| scale(node, key));
    let x = |x| COSTS.iter().find(|cost| cost.name == x).map_or(X::Param(x), X::Cost);
    let mut spec = FigureSpec {
        name,
        x: text("x")?.map_or(X::None, x),
        agents: table.optional("agents", labels)?.unwrap_or_default(),
        conditions: entries(table, "where", |node, path| Ok(node.value(path)?.to_string()))?,
        colors: entries(table, "colors", color)?,
        references: table.optional("references", references)?.flatten(),
        title: text("title")?,
        caption: text("caption")?,
        x_label: text("x_label")?,
        y_label: text("y_label")?,
        x_scale: scale("x_scale")?,
        y_scale: scale("y_scale")?,
        paper: Some(paper(table)?),
        table: Some(table.clone()),
        ..FigureSpec::default()
    };
    let y = &text("y")?.unwrap_or("score".into());
    let idle: &[&str];
    (spec.y, idle) = match (y.as_str(), Quantity::named(y)) {
        (_, Some(y)) if table.get("x").is_some() => (Y::Quantity(y), &[][..]),
        (_, Some(y)) => (Y::Quantity(y), &["x_label", "x_scale"][..]),
        ("reach", _) => (Y::Tiles, &["x", "x_scale", "y_scale"][..]),
        ("survival", _) => (Y::Survival, &["x", "y_scale"][..]),
        _ => {
            let advice = suggest(y, Quantity::NAMES.into_iter().chain(["reach", "survival"]));
            return Err(spec.refuse("y", format!("`y` cannot be {}; {advice}", escape::quoted(y))));
        }
    };
    if let Some(key) = idle.iter().find(|key| table.get(key).is_some()) {
        let reason = if idle[0] == "x" { format!("with y = {y:?}") } else { "without `x`".into() };
        return Err(spec.refuse(key, format!("`{key}` has no effect {reason}")));
    }
    if spec.references.is_some() && (y != "score" || text("x")?.is_some_and(|x| x != "time")) {
        let error = spec.refuse("references", "references have only a score and a time");
        return Err(error.with_help("use y = \"score\", with x = \"time\" or with no `x`"));
    }
    Ok(spec)
}

/// A table of labels, or a list of names that are their own labels.
fn labels(agents: &Node) -> Result<Vec<(String, String)>> {
    let labels = match &agents.item {
        Item::List(_) => texts(agents, "agents")?.into_iter().map(|at| (at.clone(), at)).collect(),
        Item::Table(_) => values(agents, |node, name| Ok(node.text(name)?.to_owned()))?,
        _ => return Err(agents.must_be("agents", "a table of labels or a list of names")),
    };
    match labels.is_empty() {
        true => Err(agents.place.refuse("`agents` is empty; leave it out to show all of them")),
        false => Ok(labels),
    }
}

fn references(node: &Node) -> Result<Option<Vec<String>>> {
    match node.item {
        Item::Flag(shown) => Ok(shown.then(Vec::new)),
        _ => Ok(Some(texts(node, "references")?).filter(|labels| !labels.is_empty())),
    }
}

fn texts(node: &Node, key: &str) -> Result<Vec<String>> {
    let Item::List(items) = &node.item else {
        return Err(node.must_be(key, "true or a list of labels"));
    };
    items.iter().map(|item| Ok(item.text(key)?.to_owned())).collect()
}

type Reader<T> = fn(&Node, &str) -> Result<T>;

/// The entries of the table at `key`, if there is one.
fn entries<T>(table: &Node, key: &str, read: Reader<T>) -> Result<Vec<(String, T)>> {
    let Some(node) = table.get(key) else { return Ok(Vec::new()) };
    node.table(key)?;
    values(node, read)
}

fn values<T>(table: &Node, read: Reader<T>) -> Result<Vec<(String, T)>> {
    let entry = |(name, node): (String, _)| read(node, &name).map(|value| (name, value));
    table.leaves().into_iter().map(entry).collect()
}

fn color(node: &Node, name: &str) -> Result<Color> {
    let wanted = "a colour such as \"#0072b2\" or \"black\"";
    Color::parse(node.text(name)?).ok_or_else(|| node.must_be(name, wanted))
}

fn scale(node: &Node, key: &str) -> Result<Scale> {
    match node.text(key)? {
        "linear" => Ok(Scale::Linear),
        "log" => Ok(Scale::Log),
        _ => Err(node.must_be(key, "\"linear\" or \"log\"")),
    }
}

fn paper(table: &Node) -> Result<Paper> {
    let length = |key| table.optional(key, |node| length(node, key));
    let font_size = table.get("font_size").map_or(Ok(Paper::COLUMN.font_size), |node| {
        let size = Some(node.number("font_size")?).filter(|size| (7.0..=48.0).contains(size));
        size.ok_or_else(|| node.must_be("font_size", "from 7 to 48 points"))
    })?;
    let width = length("width")?.unwrap_or(Paper::COLUMN.width);
    if width < MIN_WIDTH_EMS * font_size {
        let least = (MIN_WIDTH_EMS * font_size / POINTS_AN_INCH * 10.0).ceil() / 10.0;
        let message = format!("text of {font_size} points needs a `width` of at least {least}in");
        return Err(table.get("width").unwrap_or(table).place.refuse(message));
    }
    Ok(Paper { width, height: length("height")?, font_size })
}

/// In points.
fn length(node: &Node, key: &str) -> Result<f64> {
    let text = node.text(key).unwrap_or_default();
    let in_points = |(unit, points): (&str, f64)| {
        Some(text.trim().strip_suffix(unit)?.trim().parse::<f64>().ok()? * points)
    };
    let points = UNITS.into_iter().find_map(in_points);
    points.filter(|points| (1.0..=50.0).contains(&(points / POINTS_AN_INCH))).ok_or_else(|| {
        node.must_be(key, "a length from 1 to 50 inches, such as \"3.3in\", \"84mm\" or \"240pt\"")
    })
}
