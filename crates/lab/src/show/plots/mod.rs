//! The plots of a comparison and of learning curves, and the figures that a config asks for.

mod agents;
mod cast;
mod cost;
mod custom;
mod draw;
mod figure;
mod image;
mod learning;
mod param;
mod quantity;
mod references;
mod sweep;

pub(crate) use custom::{FigureSpec, custom};
pub(crate) use figure::Figure;
pub use image::ImageFormat;
pub(crate) use learning::learning_curve;

use std::collections::HashSet;

use self::cast::Cast;
use self::cost::Cost;
use crate::analysis::comparison::Comparison;
use crate::base::metric::Metric;
use crate::base::text::FileNames;
use crate::base::watch::Watch;
use crate::experiment::folder::Manifest;

/// Every standard plot that the data allows, the most telling first.
pub(crate) fn figures(comparison: &Comparison) -> Vec<Figure> {
    let cast = Cast::new(comparison);
    let mut metrics = vec![Metric::Success, Metric::Regret, Metric::Score];
    metrics.retain(|&metric| comparison.agents.iter().all(|agent| agent.has(metric)));
    let mut figures = Vec::new();
    for metric in metrics {
        figures.push(agents::means(&cast, metric));
        figures.extend(cost::against(&cast, metric, Cost::Time));
        figures.extend(cost::against(&cast, metric, Cost::Simulations));
        figures.extend(cast.families.iter().flat_map(|family| sweep::figures(family, metric)));
    }
    figures.push(agents::score_distributions(&cast));
    figures.extend(agents::tile_rates(&cast));
    figures.extend(agents::survival(&cast));
    figures.extend(agents::latency(&cast));

    let mut names = FileNames::default();
    for figure in &mut figures {
        figure.name = names.claim(&figure.name);
        if comparison.is_partial() {
            figure.title += " (partial run)";
        }
    }
    figures
}

/// The standard plots. A single run also gives the figures of its own config.
pub(crate) fn usual(comparison: &Comparison, watch: &Watch) -> Vec<Figure> {
    let manifest = comparison.only_folder().and_then(|folder| Manifest::read(folder).ok());
    let warn = |error: &_| watch.warn(format!("the run's own figures are not drawn: {error}"));
    let specs = manifest.and_then(|run| FigureSpec::of_manifest(&run).inspect_err(warn).ok());
    with_custom(comparison, &specs.unwrap_or_default(), watch)
}

/// The figures of `specs`, and then the standard plots whose names they have not taken. A figure
/// that these games cannot give is left out with a warning.
pub(crate) fn with_custom(
    comparison: &Comparison,
    specs: &[FigureSpec],
    watch: &Watch,
) -> Vec<Figure> {
    let warn =
        |error: &_| watch.warn(format!("a figure is not drawn: {error}").replace("\n ", ";"));
    let drawn = specs.iter().filter_map(|spec| custom(comparison, spec).inspect_err(warn).ok());
    let mut names = HashSet::new();
    let all = drawn.chain(figures(comparison));
    all.filter(|figure| names.insert(figure.name.to_lowercase())).collect()
}
