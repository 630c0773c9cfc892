//! Defaults that depend on other settings, stated as a table.

use std::borrow::Cow;

use super::value::Value;

/// Rows of conditions and the defaults that they bring. The last row that applies wins.
///
/// Both sides are lists with spaces between their items. A default is `path=value`. A condition is
/// the same, for a parameter that has been given or read, or else a fact that has been noted.
#[derive(Default)]
pub(crate) struct Defaults {
    rows: Vec<(&'static str, Cow<'static, str>)>,
    facts: Vec<&'static str>,
}

impl Defaults {
    pub(crate) fn add(&mut self, conditions: &'static str, defaults: impl Into<Cow<'static, str>>) {
        self.rows.push((conditions, defaults.into()));
    }

    /// Notes a fact for the conditions, if it `holds`.
    pub(crate) fn note(&mut self, fact: &'static str, holds: bool) {
        self.facts.extend(holds.then_some(fact));
    }

    /// The default of `path`, given the value that each parameter has `taken` so far.
    pub(super) fn get<'a>(
        &self,
        path: &str,
        taken: impl Fn(&str) -> Option<&'a Value>,
    ) -> Option<Value> {
        let holds = |condition: &str| match condition.split_once('=') {
            Some((path, wanted)) => taken(path).is_some_and(|taken| taken.to_string() == wanted),
            None => self.facts.contains(&condition),
        };
        self.rows.iter().rev().find_map(|(conditions, defaults)| {
            let mut defaults = defaults.split_whitespace();
            let default = defaults.find_map(|it| it.strip_prefix(path)?.strip_prefix('='))?;
            conditions.split_whitespace().all(holds).then(|| Value::guess(default))
        })
    }
}
