//! The labels that runs' configs give their agents in `[figures]`.

use std::collections::HashMap;

use super::agent::Agent;
use super::names::Input;
use crate::base::grouping::grouped;
use crate::experiment::config::Node;

/// By the name of a table or a variant.
#[derive(Default)]
pub(crate) struct Labels(HashMap<String, String>);

impl Labels {
    /// A name takes its first label. One that would make two `agents` look alike is left out.
    pub(crate) fn read<'a>(inputs: &[Input], agents: impl Iterator<Item = &'a Agent>) -> Self {
        let runs = inputs.iter().filter_map(|input| input.manifest.as_ref());
        let figures = runs.filter_map(|run| run.source().figures_with(&run.overrides).ok()?);
        let mut labels = HashMap::new();
        for (name, label) in figures.flat_map(|figures| given_in(&figures)) {
            labels.entry(name).or_insert(label);
        }
        let names = agents.flat_map(|agent| [&agent.name, &agent.table]);
        let mut shown = HashMap::<_, _>::from_iter(names.map(|name| (name.clone(), name.clone())));
        labels.retain(|name, _| shown.contains_key(name));
        // A label may be neither another's label nor another's name.
        let is_other = |name: &String, label: &String| label != name && shown.contains_key(label);
        labels.retain(|name, label| !is_other(name, label));
        shown.extend(labels);
        let alike = grouped(shown, |(_, label)| label.clone()).into_iter().map(|it| it.1);
        Self(alike.filter(|it| it.len() == 1).flatten().filter(|it| it.0 != it.1).collect())
    }

    /// How a table shows an agent, or some variants of one: `UCT[leaves=4]` for `uct[leaves=4]`.
    pub(crate) fn of(&self, name: &str) -> String {
        let by_table = || {
            let (table, settings) = name.split_at(name.find('[')?);
            Some(format!("{}{settings}", self.0.get(table)?))
        };
        self.own(name).map(String::from).or_else(by_table).unwrap_or_else(|| name.into())
    }

    /// The label that was given to this very name.
    pub(crate) fn own(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }
}

/// What is wrong with a figure is for its drawing to report.
fn given_in(figures: &Node) -> Vec<(String, String)> {
    let figures = figures.table("figures").into_iter().flatten();
    let entries = figures.filter_map(|(_, figure)| figure.get("agents")).flat_map(Node::leaves);
    let labels = entries.filter_map(|(name, label)| Some((name, label.text("").ok()?.to_owned())));
    labels.filter(|(_, label)| !label.trim().is_empty()).collect()
}
