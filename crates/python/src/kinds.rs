//! Registering the evaluators, agents and rules that were written in Python.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use search::{AgentRecipe, Meaning, Need, ParamError, Params, Registry, Value};

use crate::callbacks::{Argument, Callback, Chooser};
use crate::host::Caller;
use crate::network::Network;
use crate::rules::{Rule, Traits};

const HELP: &str = "Passed to the Python code";

/// What a decorator in `extensions.py` has recorded.
#[derive(FromPyObject)]
pub(crate) struct Kind {
    role: String,
    name: String,
    help: String,
    /// `None` if Python cannot find it, as for code that was typed at a prompt.
    source: Option<String>,
    defaults: Vec<(String, Argument)>,
    traits: Traits,
    stated: Stated,
    start: Py<PyAny>,
}

/// What an evaluator says of its values.
#[derive(FromPyObject)]
struct Stated {
    lost: f32,
    move_reward: f32,
    point_reward: f32,
    downgrade: Option<u32>,
    /// The network whose values they are, which says all of that itself.
    network: Option<Py<Network>>,
}

impl Stated {
    fn meaning(&self) -> Meaning {
        let mut meaning = Meaning::default();
        (meaning.lost, meaning.downgrade) = (self.lost, self.downgrade);
        (meaning.move_reward, meaning.point_reward) = (self.move_reward, self.point_reward);
        self.network.as_ref().map_or(meaning, |network| network.get().0.recipe().meaning())
    }
}

/// The built-in kinds together with `kinds`, whose Python code is run through `caller`.
pub(crate) fn registry(kinds: Vec<Kind>, caller: &Caller) -> Registry {
    kinds.into_iter().fold(Registry::default(), |registry, kind| {
        let Kind { role, name, help, source, defaults, traits, stated, start } = kind;
        let (is_network, stated) = (stated.network.is_some(), stated.meaning());
        let source = source.map(|text| Need::Source { name: format!("{role} {name}"), text });
        let (name, help, start, caller) = (keep(name), keep(help), Arc::new(start), caller.clone());
        let configure = move |params: &mut Params| -> Result<Callback, ParamError> {
            source.iter().for_each(|source| params.need(source.clone()));
            let arguments = defaults.iter().map(|(name, default)| read(params, name, default));
            let arguments = arguments.collect::<Result<_, _>>()?;
            Ok(Callback::new(caller.clone(), start.clone(), arguments, params.size()))
        };
        match role.as_str() {
            "evaluator" => registry.with_evaluator(name, help, move |params| {
                let callback = configure(params)?;
                let recipe = params.shared_evaluator(move |_| Ok(callback.clone()))?;
                let recipe = if is_network { recipe.like_ntuple() } else { recipe };
                Ok(recipe.with_meaning(params.meaning(stated)?))
            }),
            "policy_value" => registry.with_evaluator(name, help, move |params| {
                let callback = configure(params)?;
                let recipe = params.policy_value(move |_| Ok(callback.clone()))?;
                Ok(recipe.with_meaning(params.meaning(stated)?))
            }),
            "agent" => registry.with_agent(name, help, move |params| {
                let is_tile = |value: &Value| value.to_string().parse::<u32>().is_ok();
                let is_downgraded = params.given("downgrade").is_some_and(is_tile);
                let chooser = Chooser { callback: configure(params)?, is_downgraded };
                Ok(AgentRecipe::new(move |_| Ok(chooser.clone())))
            }),
            role => {
                let rule = move |params: &mut Params| {
                    configure(params).and_then(|callback| Rule::new(params, callback, traits))
                };
                match role {
                    "selection" => registry.with_selection(name, help, rule),
                    "backup" => registry.with_backup(name, help, rule),
                    _ => registry.with_chance(name, help, rule),
                }
            }
        }
    })
}

fn read(p: &mut Params, name: &str, default: &Argument) -> Result<(String, Argument), ParamError> {
    let value = match default {
        &Argument::Flag(flag) => Argument::Flag(p.flag(name, flag, HELP)?),
        &Argument::Integer(whole) => {
            Argument::Integer(p.integer(name, whole, 0..=u32::MAX, HELP)?)
        }
        &Argument::Number(number) => {
            Argument::Number(p.number(name, number, f64::NEG_INFINITY..=f64::INFINITY, HELP)?)
        }
        Argument::Text(text) => Argument::Text(p.text(name, HELP)?.unwrap_or(text.clone())),
    };
    Ok((name.to_owned(), value))
}

/// The names that are taken in a role.
#[pyfunction]
pub(crate) fn built_in_names(role: &str) -> Vec<&'static str> {
    let registry = Registry::default();
    let names: Vec<_> = match role {
        "evaluator" => {
            registry.evaluators().map(|it| it.0).chain(["external_policy_value"]).collect()
        }
        "agent" => registry.agents().map(|(name, _)| name).collect(),
        _ => return registry.rules().filter(|rule| rule.0 == role).map(|rule| rule.1).collect(),
    };
    [names, vec!["external"]].concat()
}

/// A registry wants text that lives for ever, so each distinct text is kept once.
fn keep(text: String) -> &'static str {
    static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.get(text.as_str()).copied().unwrap_or_else(|| {
        let text = &*text.leak();
        kept.insert(text);
        text
    })
}
