//! One agent in a manifest, and the way back from its recorded parameters to the same agent.

use std::collections::BTreeSet;

use engine::Rules;
use search::{Blueprint, Parameter, Registry, Spec, Value};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{Fingerprint, Valuation};
use crate::base::error::{Error, Result};
use crate::base::text::to_json;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AgentEntry {
    pub(crate) name: String,
    pub(crate) table: String,
    pub(crate) kind: String,
    /// Which of the manifest's `arenas` it played in, if the game was swept.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) arena: String,
    /// Each swept path, with its value as text.
    pub(crate) swept: Map<String, Json>,
    /// Every parameter by dotted path, defaults included.
    pub(crate) parameters: Map<String, Json>,
    /// The paths that the config set. The others took their defaults.
    pub(crate) given: BTreeSet<String>,
    /// Versions 1 and 2 have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) fingerprint: Option<Fingerprint>,
    /// Nor do they have this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) values: Option<Valuation>,
    /// Its number of games over all shards, where that is not the experiment's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) games: Option<u64>,
    /// Whether its games are from an earlier command, and the last did not ask for it.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) left_out: bool,
    /// Whether the last command's config lacks it, or has another agent of its name.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) dropped: bool,
    /// Whether it was left out before it had all of its games.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) partial: bool,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl AgentEntry {
    /// How the fingerprint of the `other` differs, if both have one.
    pub(super) fn other_fingerprint(&self, other: &Self) -> Option<String> {
        self.fingerprint.as_ref()?.difference(other.fingerprint.as_ref()?)
    }

    /// The agent that played, whatever the defaults have become since.
    pub(crate) fn spec(&self, registry: &Registry, rules: Rules) -> Result<Spec> {
        let mut recorded = self.parameters.clone();
        loop {
            let mut spec = Spec::new(&self.kind);
            recorded.iter().for_each(|(path, value)| spec.set(path, from_json(value)));
            let Err(cause) = registry.configure(&spec, rules) else {
                return Ok(self.restore(spec, registry, rules));
            };
            // A recorded default may no longer apply.
            if self.given.contains(cause.path()) || recorded.shift_remove(cause.path()).is_none() {
                return Err(Error::input(cause).at(format_args!("agent `{}`", self.name)));
            }
        }
    }

    /// Adds to `spec` the defaults that this agent had, where today's differ.
    ///
    /// A setting that has been taken out of the config is not put back, since the user changed it.
    pub(crate) fn restore(&self, mut spec: Spec, registry: &Registry, rules: Rules) -> Spec {
        // One at a time, since each may change which others apply, and their defaults.
        while let Ok(blueprint) = registry.configure(&spec, rules) {
            let with_old_value = |parameter: &Parameter| {
                let Parameter { path, value, .. } = parameter;
                let is_default = spec.get(path).is_none() && !self.given.contains(path);
                let old = self.value_of(parameter).filter(|old| is_default && !is(value, old))?;
                let mut restored = spec.clone();
                restored.set(path, old);
                registry.configure(&restored, rules).is_ok().then_some(restored)
            };
            match blueprint.parameters().iter().find_map(with_old_value) {
                Some(restored) => spec = restored,
                None => break,
            }
        }
        spec
    }

    /// Records, for each parameter that has been added since, the value that it had in effect.
    pub(super) fn add_absent(&mut self, blueprint: &Blueprint) {
        for parameter in blueprint.parameters() {
            if let Some(old) = self.value_of(parameter) {
                let today = parameter.value.as_ref().filter(|_| is(&parameter.value, &old));
                self.parameters.entry(&parameter.path).or_insert(to_json(today.unwrap_or(&old)));
            }
        }
    }

    fn value_of(&self, parameter: &Parameter) -> Option<Value> {
        let absent = || parameter.value.as_ref().and(parameter.absent.clone());
        self.parameters.get(&parameter.path).map(from_json).or_else(absent)
    }
}

/// Splits a list at the commas that are not a part of a name, as in `uct[a=1,b=2],flat`.
pub(crate) fn names_in(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let separates = |character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        character == ',' && depth == 0
    };
    list.split(separates).map(str::trim).collect()
}

/// Whether one of the `lists` names an agent, by its own name or its table's.
pub(crate) fn is_among(lists: &[String], name_and_table: [&str; 2]) -> bool {
    let mut names = lists.iter().flat_map(|list| names_in(list).into_iter().chain([list.as_str()]));
    names.any(|name| name_and_table.contains(&name))
}

fn from_json(value: &Json) -> Value {
    Value::guess(&value.to_string())
}

/// As text, in which the whole number 1 and the fraction 1.0 are the same.
fn is(value: &Option<Value>, other: &Value) -> bool {
    value.as_ref().is_some_and(|value| value.to_string() == other.to_string())
}
