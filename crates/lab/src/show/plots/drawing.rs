//! From a figure's description to its chart.

use std::collections::HashMap;

use super::draw::{
    Axis, Chart, Glyph, HeatMap, LineChart, Link, POINTS_AN_INCH, Point, Row, RowChart, Scale,
    Series, points,
};
use super::figure::Figure;
use super::param::Param;
use super::picks::{self, Line};
use super::quantity::{Quantity, WIDE_RANGE};
use super::spec::{FigureSpec, X, Y};
use super::{profiles, references};
use crate::analysis::comparison::{Comparison, Summary, Unit};
use crate::base::error::Result;
use crate::base::grouping::grouped;
use crate::base::matching::is_budget;
use crate::base::text::{escape, human};

/// Beyond this many in a table, the variants off its line would only make the file large.
const MAX_FAINT_POINTS: usize = 200;
const FAINT_POINTS: &str = " Lines join the best variants, and faint points are the others.";

struct Drawing<'a> {
    comparison: &'a Comparison,
    spec: &'a FigureSpec,
    lines: Vec<Line<&'a Summary>>,
    /// How many of its agents a standard plot cannot show.
    left_out: usize,
}

/// The figure that `spec` describes. It is an error if the games lack what it shows.
pub(crate) fn draw(comparison: &Comparison, spec: &FigureSpec) -> Result<Figure> {
    let mut lines = picks::choose(spec, &comparison.agents, |Summary { agent, .. }| {
        (&agent.name, &agent.table, &agent.params)
    })?;
    let mut left_out = 0;
    for line in lines.iter_mut().filter(|_| spec.is_standard()) {
        left_out += line.agents.extract_if(.., |agent| !spec.has_place(agent)).count();
    }
    lines.retain(|line| !line.agents.is_empty());
    let figure = Drawing { comparison, spec, lines, left_out }.draw()?;
    if let Some(paper) = spec.paper
        && let needed = figure.page(spec.paper).height * paper.unit()
        && paper.height.is_some_and(|height| needed > height + 0.01)
    {
        let needed = (needed / POINTS_AN_INCH * 10.0).ceil() / 10.0;
        let message = format!("the figure needs a `height` of about {needed}in");
        return Err(spec.refuse("height", message));
    }
    Ok(figure)
}

impl<'a> Drawing<'a> {
    fn draw(&self) -> Result<Figure> {
        let Self { comparison, spec, lines, .. } = self;
        if let Some((agent, column)) = self.agents().find_map(|it| Some((it, spec.lacks(it)?))) {
            let name = escape::quoted(agent.name());
            return Err(spec.refuse("y", format!("the games of {name} have no `{column}`")));
        }
        let params = Param::all(&Vec::from_iter(self.agents()));
        let missing = || spec.refuse("x", "the games of the figure's agents do not give this `x`");
        let param = |path: &String| params.iter().find(|it| it.path == path).ok_or_else(missing);
        match (&spec.y, &spec.x) {
            _ if lines.is_empty() => Err(missing()),
            (Y::Distribution, _) => Ok(self.figure(profiles::distributions(lines), profiles::KEY)),
            (Y::Tiles, _) => Ok(self.line_figure(profiles::tiles(comparison.tiles(), lines), "")),
            (Y::Survival, _) => Ok(self.line_figure(profiles::survival(lines, spec.x_scale), "")),
            (Y::Latency, _) => Ok(self.line_figure(profiles::latency(lines), "")),
            (Y::Quantity(y), X::None) => self.rows(y),
            (Y::Quantity(y), X::Grid([a, b])) => Ok(self.heat_map(y, [param(a)?, param(b)?])),
            (Y::Quantity(y), X::Cost(cost)) => {
                let series = self.series(y, Link::Line, |agent| cost.of(agent))?;
                let costs = Vec::from_iter(points(&series).map(|at| at.x).filter(|x| !x.is_nan()));
                costs.first().ok_or_else(missing)?;
                self.curves(y, cost.axis(spec.x_scale, costs), series)
            }
            (Y::Quantity(y), X::Param(path)) => {
                let param = param(path)?;
                if spec.x_scale.is_some() && param.link() == Link::None {
                    return Err(spec.refuse("x_scale", "`x_scale` needs values that are numbers"));
                }
                let place = |agent: &Summary| Some(param.place(param.position(agent)?));
                self.curves(y, param.axis(spec.x_scale), self.series(y, param.link(), place)?)
            }
        }
    }

    fn rows(&self, y: &Quantity) -> Result<Figure> {
        let Self { comparison, spec, .. } = self;
        let row = |line: &Line<_>| (line.label.clone(), line.style, y.average(&line.agents));
        let (mut rows, mut rule) = (Vec::from_iter(self.lines.iter().map(row)), None);
        if spec.agents.is_empty() || spec.is_standard() {
            rows.sort_by(|a, b| (b.2.y * y.sign).total_cmp(&(a.2.y * y.sign)));
            let baseline = self.agents().find(|it| it.name() == comparison.baseline().name());
            rule = baseline.and_then(|agent| y.of(agent)).map(|point| point.y);
        }
        for Series { label, style, points, .. } in references::series(comparison, spec)? {
            rows.extend(points.iter().map(|&at| (label.clone().unwrap_or_default(), style, at)));
        }
        let axis = self.y_axis(y, rows.iter().map(|row| row.2).collect())?;
        let row = |(label, style, at)| Row {
            label,
            style,
            glyph: Glyph::Interval(at),
            remark: y.spell(at),
        };
        let chart = RowChart { axis, rows: rows.into_iter().map(row).collect(), rule };
        let line = if rule.is_some() { ", and the line is the baseline's" } else { "" };
        Ok(self.figure(chart, &format!("Bars are 95% intervals{line}.")))
    }

    /// The lines, and the references. A line with no place on the x axis has one point, at NaN.
    fn series(
        &self,
        y: &Quantity,
        link: Link,
        place: impl Fn(&Summary) -> Option<f64>,
    ) -> Result<Vec<Series>> {
        let (mut faint, mut series) = (Vec::new(), Vec::new());
        for Line { label, style, agents } in &self.lines {
            let x = |agent: &Summary| place(agent).unwrap_or(f64::NAN);
            if agents.len() > 1 && agents.iter().any(|agent| x(agent).is_nan()) {
                let message =
                    format!("the games of {} do not give this `x`", escape::quoted(label));
                return Err(self.spec.refuse("x", message));
            }
            let mut agents = agents.clone();
            agents.sort_by(|a, b| x(a).total_cmp(&x(b)));
            let point = |group: &[&Summary]| Point { x: x(group[0]), ..y.average(group) };
            let is_cost = matches!(self.spec.x, X::Cost(_));
            if self.spec.joins_variants && is_cost {
                let others = take_outdone(&mut agents, y);
                let others = others.chunks(1).step_by(others.len() / MAX_FAINT_POINTS + 1);
                let points = others.map(|it| Point { interval: None, ..point(it) }).collect();
                faint.push(Series { label: None, style: style.faint(), link: Link::None, points });
            }
            let averages = self.spec.joins_variants && !is_cost;
            let points =
                Vec::from_iter(agents.chunk_by(|a, b| averages && x(a) == x(b)).map(point));
            let link = if points.len() > 1 { link } else { Link::None };
            series.push(Series { label: Some(label.clone()), style: *style, link, points });
        }
        faint.retain(|series| !series.points.is_empty());
        series.extend(references::series(self.comparison, self.spec)?);
        Ok(faint.into_iter().chain(series).collect())
    }

    fn curves(&self, y: &Quantity, x: Axis, mut series: Vec<Series>) -> Result<Figure> {
        self.check_log("x_scale", self.spec.x_scale, points(&series).map(|point| point.x))?;
        let mut remark = if series[0].label.is_none() { FAINT_POINTS } else { "" };
        for level in series.iter_mut().filter(|series| series.points[0].x.is_nan()) {
            let ends = [0.0, 1.0].map(|share| Point { x: x.value_at(share), ..level.points[0] });
            (level.link, level.points) = (Link::Band, ends.into());
            remark = " A level line is an agent with no place on this axis.";
        }
        let y = self.y_axis(y, points(&series).collect())?;
        Ok(self.line_figure(LineChart { x, y, series }, remark))
    }

    fn heat_map(&self, y: &Quantity, params: [&Param; 2]) -> Figure {
        let groups =
            grouped(self.agents(), |it| params.map(|param| param.position(it).unwrap_or(0)));
        let means = Vec::from_iter(groups.iter().map(|(_, group)| y.average(group)));
        let cell = |(([column, row], _), &mean): (&([usize; 2], _), &Point)| {
            (*column, *row, mean.y, y.spell(mean))
        };
        let bare = Vec::from_iter(means.iter().map(|&mean| Point { interval: None, ..mean }));
        let values = y.axis(y.scale(2.0 * WIDE_RANGE, &bare), &bare).labelled(&self.unit_label(y));
        // Small cells have no room for their own intervals.
        let widths = means.iter().filter_map(|&at| at.interval.map(|ends| (ends.1 - ends.0, at)));
        let widest = widths.max_by(|a, b| a.0.total_cmp(&b.0));
        let key = widest.map(|it| format!("The widest 95% interval is that of {}.", y.spell(it.1)));
        let (cells, [x, rows]) =
            (groups.iter().zip(&means).map(cell).collect(), params.map(Param::categories));
        self.figure(HeatMap { x, y: rows, values, cells }, &key.unwrap_or_default())
    }

    fn y_axis(&self, y: &Quantity, points: Vec<Point>) -> Result<Axis> {
        self.check_log("y_scale", self.spec.y_scale, points.iter().map(|point| point.y))?;
        let axis = y.axis(self.spec.y_scale.unwrap_or(y.scale(WIDE_RANGE, &points)), &points);
        Ok(axis.labelled(&self.unit_label(y)).labelled(&self.spec.y_label))
    }

    fn unit_label(&self, y: &Quantity) -> Option<String> {
        self.agents().find_map(|agent| y.label_in_unit_of(agent))
    }

    fn line_figure(&self, chart: LineChart, remark: &str) -> Figure {
        let key = chart.key() + remark;
        let (x, y) = (chart.x.labelled(&self.spec.x_label), chart.y.labelled(&self.spec.y_label));
        self.figure(LineChart { x, y, ..chart }, &key)
    }

    fn figure(&self, chart: impl Chart + 'static, key: &str) -> Figure {
        let FigureSpec { name, caption, remarks, paper, .. } = self.spec;
        let noun = if self.agents().any(Summary::is_study) { "decision" } else { "game" };
        let games = human::span(self.agents().map(Summary::games), noun);
        let unit = self.agents().map(|agent| agent.unit).find(|&unit| unit != Unit::Game);
        let unit = unit.map_or(String::new(), |unit| format!(", counted by {}", unit.noun()));
        let mut usual = [&[key.into(), format!("{games} per agent{unit}.")], &remarks[..]].concat();
        if self.left_out > 0 {
            let agents = human::counted(self.left_out as u64, "agent");
            usual.push(format!("Not shown: {agents} at zero, or with no value here."));
        }
        let is_partial = self.agents().any(|summary| summary.agent.partial);
        let warning = if is_partial { " The run is partial." } else { "" };
        let caption = caption.clone().unwrap_or(usual.join(" ")) + warning;
        let title = self.spec.title();
        Figure { name: name.clone(), title, caption, paper: *paper, chart: Box::new(chart) }
    }

    fn agents(&self) -> impl Iterator<Item = &'a Summary> {
        self.lines.iter().flat_map(|line| line.agents.iter().copied())
    }

    fn check_log(
        &self,
        key: &str,
        scale: Option<Scale>,
        mut values: impl Iterator<Item = f64>,
    ) -> Result<()> {
        match values.find(|&value| scale == Some(Scale::Log) && value <= 0.0) {
            Some(value) => Err(self.spec.refuse(key, format!("a log scale cannot show {value}"))),
            None => Ok(()),
        }
    }
}

/// Takes from `variants`, which come cheapest first, all but the best at each budget. Where no
/// budget is swept, it leaves each that beats all cheaper ones. Joining them all would zigzag.
fn take_outdone<'a>(variants: &mut Vec<&'a Summary>, y: &Quantity) -> Vec<&'a Summary> {
    let mut best = HashMap::new();
    let budget =
        |it: &'a Summary| Vec::from_iter(it.agent.params.iter().filter(|at| is_budget(&at.0)));
    let mut is_outdone = |agent: &'a Summary| {
        let merit = y.average(&[agent]).y * y.sign;
        merit < *best.entry(budget(agent)).and_modify(|it| *it = merit.max(*it)).or_insert(merit)
    };
    variants.iter().filter(|it| !budget(it).is_empty()).for_each(|it| _ = is_outdone(it));
    variants.extract_if(.., |agent| is_outdone(agent)).collect()
}
