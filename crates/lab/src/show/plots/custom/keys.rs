//! Reading the value of each key of a `[figures.NAME]` table.

use search::suggest;

use super::spec::{References, Subject};
use crate::base::error::Result;
use crate::base::metric::Metric;
use crate::base::text::escape;
use crate::experiment::config::{Item, Node};
use crate::show::plots::cost::Cost;
use crate::show::plots::draw::POINTS_AN_INCH;
use crate::show::plots::draw::{Color, Paper, Scale};
use crate::show::plots::quantity::Quantity;

/// A narrower figure has no room for its axes. It is counted in the size of its text.
const MIN_WIDTH_EMS: f64 = 16.0;
const UNITS: [(&str, f64); 4] = [
    ("in", POINTS_AN_INCH),
    ("cm", POINTS_AN_INCH / 2.54),
    ("mm", POINTS_AN_INCH / 25.4),
    ("pt", 1.0),
];

pub(super) fn subject(table: &Node) -> Result<Subject> {
    const NAMES: [&str; 6] = ["score", "regret", "success", "reach_2048", "reach", "survival"];
    let y = match table.get("y").map_or(Ok("score"), |node| node.text("y"))? {
        "score" => Quantity::Mean(Metric::Score),
        "regret" => Quantity::Mean(Metric::Regret),
        "success" => Quantity::Mean(Metric::Success),
        "survival" => return Ok(Subject::Survival),
        "reach" => return Ok(Subject::TileRates),
        other => match other.strip_prefix("reach_").and_then(|tile| tile.parse::<u64>().ok()) {
            Some(tile) if tile > 1 && tile.is_power_of_two() => Quantity::Reach(tile),
            _ => {
                let (shown, advice) = (escape::quoted(other), suggest(other, NAMES));
                let place = &table.get("y").unwrap_or(table).place;
                return Err(place.refuse(format!("`y` cannot be {shown}; {advice}")));
            }
        },
    };
    Ok(match table.get("x").map(|node| node.text("x")).transpose()? {
        None => Subject::Rows(y),
        Some("time") => Subject::AgainstCost(y, Cost::Time),
        Some("simulations") => Subject::AgainstCost(y, Cost::Simulations),
        Some("steps") => Subject::AgainstCost(y, Cost::Steps),
        Some(path) => Subject::AgainstParam(y, path.into()),
    })
}

/// A table of labels, or a list of names that are their own labels.
pub(super) fn labels(agents: &Node) -> Result<Vec<(String, String)>> {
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

pub(super) fn references(node: &Node) -> Result<References> {
    match node.item {
        Item::Flag(true) => Ok(References::All),
        Item::Flag(false) => Ok(References::None),
        _ => texts(node, "references").map(References::Labelled),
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
pub(super) fn entries<T>(table: &Node, key: &str, read: Reader<T>) -> Result<Vec<(String, T)>> {
    let Some(node) = table.get(key) else { return Ok(Vec::new()) };
    node.table(key)?;
    values(node, read)
}

fn values<T>(table: &Node, read: Reader<T>) -> Result<Vec<(String, T)>> {
    let entry = |(name, node): (String, _)| read(node, &name).map(|value| (name, value));
    table.leaves().into_iter().map(entry).collect()
}

pub(super) fn setting(node: &Node, path: &str) -> Result<String> {
    Ok(node.value(path)?.to_string())
}

pub(super) fn color(node: &Node, name: &str) -> Result<Color> {
    let wanted = "a colour such as \"#0072b2\" or \"black\"";
    Color::parse(node.text(name)?).ok_or_else(|| node.must_be(name, wanted))
}

pub(super) fn scale(node: &Node, key: &str) -> Result<Scale> {
    match node.text(key)? {
        "linear" => Ok(Scale::Linear),
        "log" => Ok(Scale::Log),
        _ => Err(node.must_be(key, "\"linear\" or \"log\"")),
    }
}

pub(super) fn paper(table: &Node) -> Result<Paper> {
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
