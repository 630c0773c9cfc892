//! The settings among which tuning may choose.

use std::collections::HashSet;

use engine::Rules;
use search::{Registry, Spec};

use super::Variant;
use super::sweep::{Choice, Sweep, is_inside};
use crate::base::error::Result;

/// One combination of a table's lists, with the continuous ranges that have an effect beside it.
pub(crate) struct Space<'a> {
    sweep: &'a Sweep,
    /// Each range stands at its middle.
    choices: Vec<Choice<'a>>,
    rules: Rules,
    registry: &'a Registry,
}

impl<'a> Space<'a> {
    /// One or more.
    pub(crate) fn all_of(
        sweep: &'a Sweep,
        rules: Rules,
        registry: &'a Registry,
    ) -> Result<Vec<Self>> {
        let (mut spaces, mut seen) = (Vec::new(), HashSet::new());
        for index in 0..sweep.count() {
            let mut choices = sweep.combination(index);
            let middle = Variant::read(sweep, choices.clone(), rules, registry)?.variant;
            choices.retain(|choice| middle.swept.iter().any(|(path, _)| *path == choice.axis.path));
            if seen.insert(middle.identity()) {
                spaces.push(Self { sweep, choices, rules, registry });
            }
        }
        Ok(spaces)
    }

    pub(crate) fn table(&self) -> &'a str {
        &self.sweep.name
    }

    pub(crate) fn has_ranges(&self) -> bool {
        self.choices.iter().any(|choice| choice.axis.continuous().is_some())
    }

    /// The variant at a share of the way along each range.
    pub(crate) fn variant(&self, shares: &[f64]) -> Result<Variant> {
        let (mut choices, mut shares) = (self.choices.clone(), shares.iter());
        for choice in &mut choices {
            if let Some(range) = choice.axis.continuous() {
                choice.value = range.at(*shares.next().expect("a share for each range"));
            }
        }
        self.read(choices)
    }

    /// The shares of the table's own values, or their defaults. One outside its range gives the middle.
    pub(crate) fn start(&self) -> Vec<f64> {
        let own = self.read(self.listed()).ok();
        let share = |Choice { axis, .. }: &Choice| {
            let (range, value) =
                (axis.continuous()?, own.as_ref().and_then(|it| it.parameter(&axis.path)));
            Some(value.and_then(|value| range.share_of(value)).unwrap_or(0.5))
        };
        self.choices.iter().filter_map(share).collect()
    }

    /// The variants with every range at its start, and at its end.
    pub(crate) fn corners(&self) -> Result<Vec<Variant>> {
        let ends: &[f64] = if self.has_ranges() { &[0.0, 1.0] } else { &[0.0] };
        ends.iter().map(|&end| self.variant(&vec![end; self.choices.len()])).collect()
    }

    /// The table without its sweep, at the budget of the `winner`. A table that is not complete
    /// without its sweep takes this space's choices, and then the middle of each range.
    pub(crate) fn starting_settings(&self, winner: &Variant) -> Result<Variant> {
        let mut start = self
            .read(Vec::new())
            .or_else(|_| self.read(self.listed()))
            .or_else(|_| self.read(self.choices.clone()))?;
        let mut spec = Spec::new(start.spec.kind());
        let own = start.spec.values().filter(|(path, _)| !is_inside(path, "budget"));
        let budget = winner.spec.values().filter(|(path, _)| is_inside(path, "budget"));
        budget.chain(own).for_each(|(path, value)| spec.set(path, value.clone()));
        // Another kind of agent may not know the winner's limits, and then keeps its own.
        if let Ok(blueprint) = self.registry.configure(&spec, self.rules) {
            (start.spec, start.blueprint) = (spec, blueprint.into());
        }
        start.name = format!("starting settings ({})", start.spec);
        Ok(start)
    }

    fn listed(&self) -> Vec<Choice<'a>> {
        self.choices.iter().filter(|choice| choice.axis.continuous().is_none()).cloned().collect()
    }

    fn read(&self, choices: Vec<Choice>) -> Result<Variant> {
        Ok(Variant::read(self.sweep, choices, self.rules, self.registry)?.variant)
    }
}
