//! The figures that a config asks for in `[figures.NAME]` tables, at a size for print.

mod drawing;
mod keys;
mod picks;
mod spec;

pub(crate) use spec::FigureSpec;

use self::drawing::{Drawing, Line};
use self::picks::Member;
use super::Figure;
use super::cast::Cast;
use super::draw::POINTS_AN_INCH;
use crate::analysis::comparison::{Comparison, Summary};
use crate::base::error::Result;

/// The figure that `spec` describes. It is an error if the games lack what it shows.
pub(crate) fn custom(comparison: &Comparison, spec: &FigureSpec) -> Result<Figure> {
    let figure = Drawing { comparison, spec, lines: lines(comparison, spec)? }.draw()?;
    match spec
        .paper
        .height
        .map(|height| (figure.page(figure.paper).height * spec.paper.unit(), height))
    {
        Some((needed, height)) if needed > height + 0.01 => {
            let needed = (needed / POINTS_AN_INCH * 10.0).ceil() / 10.0;
            Err(spec.refuse("height", format!("the figure needs a `height` of about {needed}in")))
        }
        _ => Ok(figure),
    }
}

/// The agents, labels and styles that `spec` chooses.
fn lines<'a>(comparison: &'a Comparison, spec: &FigureSpec) -> Result<Vec<Line<'a>>> {
    let (cast, all) = (Cast::new(comparison), &comparison.agents);
    let member = |Summary { agent, .. }: &'a Summary| Member {
        name: &agent.name,
        table: &agent.table,
        params: &agent.params,
    };
    let mut lines = Vec::new();
    for pick in picks::choose(spec, &Vec::from_iter(all.iter().map(member)))? {
        let family = cast.families.iter().find(|family| family.name == pick.name);
        let usual = family.map_or(cast.style(&all[pick.lines[0].1[0]]), |family| family.style);
        let color = spec.colors.iter().find(|color| color.0 == pick.name);
        let (style, count) =
            (color.map_or(usual, |color| usual.colored(color.1)), pick.lines.len());
        for (index, (label, positions)) in pick.lines.into_iter().enumerate() {
            let agents = positions.iter().map(|&at| &all[at]).collect();
            lines.push(Line { label, style: style.shade(index, count), agents });
        }
    }
    Ok(lines)
}
