//! One agent of an experiment, checked and named.

use std::sync::{Arc, LazyLock};

use engine::Rules;
use search::{Blueprint, ParamError, Registry, Spec, Value, suggest};

use super::document::{Item, Node, Place};
use super::sweep::{Choice, Sweep, Values, is_inside, keys};
use crate::base::error::{Error, Result};

/// Each setting that is left out costs one more configuration, so their number is limited.
const MOST_IDLE: usize = 32;

/// An agent's table, or one combination of its sweep.
#[derive(Clone)]
pub(crate) struct Variant {
    /// Such as `uct[exploration=0.3,budget.time=1ms]`.
    pub(crate) name: String,
    /// The `NAME` of its `[agents.NAME]`.
    pub(crate) table: String,
    /// The [game](super::Plan::arena) that it plays.
    pub(crate) arena: String,
    /// Each swept path that has an effect here, with this variant's value as text.
    pub(crate) swept: Vec<(String, String)>,
    pub(crate) spec: Spec,
    pub(crate) blueprint: Arc<Blueprint>,
}

/// A path, and the place where it is written.
pub(super) type Setting = (String, Place);

/// A variant, and what became of its table's settings.
pub(super) struct Configured {
    pub(super) variant: Variant,
    /// The table that it was configured from.
    pub(super) agent: Node,
    pub(super) effective: Vec<Setting>,
    /// The settings that were left out, each with its refusal in case no variant has a use for it.
    pub(super) idle: Vec<(Setting, Error)>,
    /// Whether another combination may give the same variant through no fault of the user's.
    pub(super) may_repeat: bool,
}

impl Variant {
    /// The agent of a `KIND[:path=value,...]`, named by that text.
    pub(crate) fn of_spec(
        text: &str,
        rules: Rules,
        registry: &Registry,
    ) -> Result<Self, ParamError> {
        let spec: Spec = text.parse()?;
        let blueprint = registry.configure(&spec, rules)?.into();
        let (name, table) = (text.into(), text.into());
        Ok(Self { name, table, arena: String::new(), swept: Vec::new(), spec, blueprint })
    }

    /// This variant under its own name, with other settings.
    pub(crate) fn with_spec(&self, spec: Spec, rules: Rules, registry: &Registry) -> Result<Self> {
        let refusal = |cause| Error::input(cause).at(format_args!("agent `{}`", self.name));
        let blueprint = registry.configure(&spec, rules).map_err(refusal)?.into();
        Ok(Self { spec, blueprint, ..self.clone() })
    }

    pub(super) fn read(
        sweep: &Sweep,
        mut choices: Vec<Choice>,
        rules: Rules,
        registry: &Registry,
    ) -> Result<Configured> {
        let table = &sweep.name;
        let mut agent = sweep.agent(&choices)?;
        let setting = |path: &str, value: &Node| {
            let axis = sweep.axes.iter().find(|axis| axis.path == path);
            (path.to_owned(), axis.map_or(&value.place, |axis| &axis.place).clone())
        };
        let mut may_repeat = choices.iter().any(|it| matches!(it.axis.values, Values::Range(_)));
        let mut idle = Vec::new();
        let (spec, blueprint) = loop {
            let spec = read_spec(table, &agent, registry)?;
            let cause = match registry.configure(&spec, rules) {
                Ok(blueprint) => break (spec, blueprint.into()),
                Err(cause) => cause,
            };
            let path = cause.path();
            let closest = path.split('.').fold(&agent, |node, key| node.get(key).unwrap_or(node));
            let refusal = closest.place.refuse(&cause);
            let is_in_swept_table = choices.iter().any(|it| is_inside(path, &it.axis.path));
            let may_leave_out = !is_in_swept_table && idle.len() < MOST_IDLE;
            if may_leave_out && is_idle(&cause, &spec, rules, registry) {
                idle.push((setting(path, closest), refusal));
                may_repeat |= choices.iter().any(|choice| choice.axis.path == path);
                choices.retain(|choice| choice.axis.path != path);
                agent.remove(&keys(path));
            } else if let Some(whole) = choices.iter_mut().find_map(|choice| round(choice, path)) {
                *agent.entry(&keys(path), &whole.place)? = whole.clone();
            } else {
                return Err(refusal);
            }
        };

        let (name, table) = (table.clone(), table.clone());
        let mut variant =
            Self { name, table, arena: String::new(), swept: Vec::new(), spec, blueprint };
        for Choice { axis, value } in &choices {
            variant.swept.push((axis.path.clone(), variant.label(&axis.path, value)?));
        }
        variant.name_by_sweep();
        let effective = agent.leaves().iter().map(|(path, value)| setting(path, value)).collect();
        Ok(Configured { variant, agent, effective, idle, may_repeat })
    }

    /// Puts it in an `arena`, whose swept `rules` then begin its name.
    pub(super) fn enter(&mut self, arena: &str, rules: &[(String, String)]) -> Result<()> {
        let is_rule = |path: &&String| rules.iter().any(|(key, _)| key == *path);
        if let Some(path) = self.swept.iter().map(|(path, _)| path).find(is_rule) {
            let problem = format!("`{path}` is swept both by the game and by `{}`", self.table);
            return Err(Error::input(problem));
        }
        self.arena = arena.into();
        self.swept = [rules, &self.swept].concat();
        self.name_by_sweep();
        Ok(())
    }

    fn name_by_sweep(&mut self) {
        if !self.swept.is_empty() {
            let settings = self.swept.iter().map(|(path, value)| format!("{path}={value}"));
            self.name = format!("{}[{}]", self.table, Vec::from_iter(settings).join(","));
        }
    }

    /// Every parameter that applies, with the value that it took.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = (&str, &Value)> {
        let parameters = self.blueprint.parameters().iter();
        parameters.filter_map(|known| Some((known.path.as_str(), known.value.as_ref()?)))
    }

    /// A limit that only some of their kinds have, such as a depth, is compared among those.
    pub(crate) fn budgets_differ(variants: &[Self]) -> bool {
        let parameters = variants.iter().flat_map(Self::parameters);
        let mut limits = parameters.filter(|(path, _)| is_inside(path, "budget"));
        let mut first = std::collections::HashMap::new();
        variants.iter().any(|it| it.blueprint.budget() != variants[0].blueprint.budget())
            || limits.any(|(path, value)| *first.entry(path).or_insert(value) != value)
    }

    /// Text that is equal for two variants just if they are the same agent, however spelled.
    pub(crate) fn identity(&self) -> String {
        format!("{:?}", (self.spec.kind(), Vec::from_iter(self.parameters())))
    }

    /// Whether all of its code is the lab's own.
    pub(crate) fn is_built_in(&self, rules: Rules) -> bool {
        static BUILT_IN: LazyLock<Registry> = LazyLock::new(Registry::default);
        BUILT_IN.configure(&self.spec, rules).is_ok()
    }

    pub(super) fn parameter(&self, path: &str) -> Option<&Value> {
        self.parameters().find(|(known, _)| *known == path).map(|(_, value)| value)
    }

    /// A swept value as text. A time takes its one spelling, and a table is `kind(key=value)`.
    fn label(&self, path: &str, value: &Node) -> Result<String> {
        Ok(match (&value.item, self.parameter(path)) {
            (Item::Table(_), _) => {
                let (mut kind, mut settings) = (String::new(), Vec::new());
                for (key, leaf) in value.leaves() {
                    let label = self.label(&format!("{path}.{key}"), leaf)?;
                    if key == "kind" {
                        kind = label
                    } else {
                        settings.push(format!("{key}={label}"))
                    }
                }
                match settings.is_empty() && !kind.is_empty() {
                    true => kind,
                    false => format!("{kind}({})", settings.join(",")),
                }
            }
            (Item::Text(_), Some(settled)) => settled.to_string(),
            (Item::Number(_), _) => value.item.to_string(),
            _ => value.value(path)?.to_string(),
        })
    }
}

/// Whether the refused parameter was given, and means nothing beside the other settings.
fn is_idle(cause: &ParamError, spec: &Spec, rules: Rules, registry: &Registry) -> bool {
    let is_unknown = || {
        let declared = registry.describe(spec, rules).unwrap_or_default();
        declared.iter().all(|parameter| parameter.path != cause.path())
    };
    spec.get(cause.path()).is_some() && (cause.has_no_effect() || is_unknown())
}

/// Rounds a value from a range after `path` has refused it, since it may take only whole numbers.
fn round(choice: &mut Choice, path: &str) -> Option<Node> {
    let (Values::Range(range), Item::Number(number)) = (&choice.axis.values, &choice.value.item)
    else {
        return None;
    };
    (choice.axis.path == path && range.has_whole_ends()).then_some(())?;
    choice.value.item = Item::Integer(number.round() as i128);
    Some(choice.value.clone())
}

fn read_spec(table: &str, agent: &Node, registry: &Registry) -> Result<Spec> {
    let Some(kind) = agent.get("kind") else {
        let advice = suggest(table, registry.agents().map(|(kind, _)| kind));
        return Err(agent.place.refuse(format!("agent `{table}` has no `kind`; {advice}")));
    };
    let mut spec = Spec::new(kind.text("kind")?);
    for (path, node) in agent.leaves().into_iter().filter(|(path, _)| path != "kind") {
        spec.set(&path, node.value(&path)?);
    }
    Ok(spec)
}
