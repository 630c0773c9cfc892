//! Other programs' results, as black markers: filled if measured, and hollow if only reported.

use search::suggest;

use super::draw::{Link, Point, Series, Style};
use super::spec::FigureSpec;
use crate::analysis::comparison::Comparison;
use crate::analysis::reading::{Evidence, Reference};
use crate::base::error::Result;
use crate::base::grouping::grouped;
use crate::base::text::{escape, human};

/// Score against time per move. Rows with the same label and source make one series.
pub(super) fn series(comparison: &Comparison, spec: &FigureSpec) -> Result<Vec<Series>> {
    let (all, Some(labels)) = (&comparison.references, &spec.references) else {
        return Ok(Vec::new());
    };
    if all.is_empty() {
        return Err(
            spec.refuse("references", "there is no references.csv with any rows beside games.csv")
        );
    }
    if let Some(label) = labels.iter().find(|&label| all.iter().all(|row| row.label != *label)) {
        let advice = suggest(label, all.iter().map(|row| row.label.as_str()));
        let message = format!("references.csv has no row {}; {advice}", escape::quoted(label));
        return Err(spec.refuse("references", message));
    }
    let mut references =
        Vec::from_iter(all.iter().filter(|it| labels.is_empty() || labels.contains(&it.label)));
    references.sort_by_key(|row| labels.iter().position(|label| *label == row.label));
    let groups = grouped(references, |row| (&row.label, row.source == Evidence::Reported));
    let series = |(index, ((label, is_reported), rows)): (_, (_, Vec<&Reference>))| {
        let source = if is_reported { "as reported" } else { "measured here" };
        let counts: Option<Vec<_>> = rows.iter().map(|row| row.games).collect();
        let games = counts.map(|counts| format!(", {}", human::span(counts, "game")));
        Series {
            label: Some(format!("{label} ({source}{})", games.unwrap_or_default())),
            style: Style::outsider(index, is_reported),
            link: Link::None,
            points: rows.iter().map(|row| Point::new(row.time_ns, row.score)).collect(),
        }
    };
    Ok(groups.into_iter().enumerate().map(series).collect())
}
