//! Reading parameters one by one.

use std::any::Any;
use std::{fmt, ops::RangeInclusive, time::Duration};

use engine::{FourChance, Rules, Size};

use super::duration::{format_duration, parse_duration};
use super::error::{ParamError, suggest};
use super::spec::Spec;
use super::tabled::Defaults;
use super::value::Value;
use crate::contract::budget::Budget;
use crate::contract::recipe::EvaluatorRecipe;
use crate::contract::setup::Need;

type Result<T> = std::result::Result<T, ParamError>;

/// The registered kinds of agent, evaluator and rule.
#[derive(Default)]
pub(crate) struct Kinds(pub(super) Vec<Box<dyn Any + Send + Sync>>);

/// What an agent's parts have asked for while they read their parameters.
pub(crate) struct Demands {
    pub(crate) budget: Budget,
    pub(crate) evaluator: Option<EvaluatorRecipe>,
    pub(crate) needs: Vec<Need>,
    pub(crate) memory_bytes: u64,
    pub(crate) games_in_flight: usize,
    pub(crate) threads: usize,
    /// Whether the evaluator has lanes that games can share.
    pub(crate) has_lanes: bool,
    /// The weight of each later move, which rollouts follow.
    pub(crate) discount: f32,
}

/// A declared parameter and the value that it took.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its dotted path.
    pub path: String,
    /// The value given, or else the default. `None` if it is unset or does not apply.
    pub value: Option<Value>,
    /// The values allowed, in words.
    pub range: String,
    /// What it does.
    pub help: &'static str,
    /// The names that it may take, if it is a choice among some.
    pub choices: Vec<String>,
    /// The value that it had, in effect, before it was added. See [`Params::when_absent`].
    pub absent: Option<Value>,
    /// Whether it is only handed on to a program, by [`Params::rest`].
    pub(crate) is_passed_on: bool,
}

/// Reads an agent's or an evaluator's parameters.
///
/// Each call declares a parameter and returns its value. Checking, help, suggestions, sweeps and
/// the manifest all follow from these calls, and a given parameter that nothing reads is refused.
pub struct Params<'a> {
    pub(crate) kinds: &'a Kinds,
    pub(super) spec: &'a Spec,
    /// The true game, and the one that the agent believes in.
    pub(crate) game: Rules,
    model: Rules,
    /// The table that is being read, with its dot.
    pub(super) prefix: String,
    pub(super) deferred: Option<ParamError>,
    /// Whether the parameters are only being listed, so that an evaluator need not be complete.
    pub(crate) is_listing: bool,
    pub(crate) declared: Vec<Parameter>,
    /// These win over the default that a call names.
    pub(crate) defaults: Defaults,
    pub(crate) demands: Demands,
}

impl<'a> Params<'a> {
    pub(crate) fn new(kinds: &'a Kinds, spec: &'a Spec, game: Rules) -> Self {
        let (prefix, deferred, is_listing, declared, defaults) = Default::default();
        let (evaluator, needs, memory_bytes) = Default::default();
        let budget = Budget::UNLIMITED;
        let demands = Demands {
            budget,
            evaluator,
            needs,
            memory_bytes,
            games_in_flight: 1,
            threads: 1,
            has_lanes: false,
            discount: 1.0,
        };
        Self {
            kinds,
            spec,
            game,
            model: game,
            prefix,
            deferred,
            is_listing,
            declared,
            defaults,
            demands,
        }
    }

    /// The size of the board that will be played on.
    pub fn size(&self) -> Size {
        self.model.size
    }

    /// The game that the agent believes in, which is the true one unless it was given a `model`.
    pub fn rules(&self) -> Rules {
        self.model
    }

    /// Comes first, since every other part follows the model.
    pub(crate) fn read_model(&mut self) -> Result<()> {
        let help = "The chance of a 4 that the agent believes in; the true one unless given";
        let read = |value: &Value| FourChance::new(value.as_number()?);
        if let Some(it) =
            self.read("model.four_chance", "a number from 0 to 1".into(), help, read)?
        {
            self.model = self.settle(self.game.with_four_chance(it), Value::Number(it.get()));
        }
        Ok(())
    }

    /// A number within `range`.
    pub fn number(
        &mut self,
        name: &str,
        default: f64,
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> Result<f64> {
        let words = format!("a number from {} to {}", range.start(), range.end());
        let read = |value: &Value| value.as_number().filter(|number| range.contains(number));
        let number = self.read(name, words, help, read)?.unwrap_or(default);
        Ok(self.settle(number, Value::Number(number)))
    }

    /// A whole number within `range`.
    pub fn integer(
        &mut self,
        name: &str,
        default: u32,
        range: RangeInclusive<u32>,
        help: &'static str,
    ) -> Result<u32> {
        let range = u64::from(*range.start())..=u64::from(*range.end());
        let given = self.optional_integer(name, range, help)?;
        let integer = given.map_or(default, |given| given as u32);
        Ok(self.settle(integer, Value::Integer(integer.into())))
    }

    /// `true` or `false`.
    pub fn flag(&mut self, name: &str, default: bool, help: &'static str) -> Result<bool> {
        let read = |value: &Value| match value {
            Value::Flag(flag) => Some(*flag),
            _ => None,
        };
        let flag = self.read(name, "true or false".to_owned(), help, read)?.unwrap_or(default);
        Ok(self.settle(flag, Value::Flag(flag)))
    }

    /// One of the named `options`. `default` is a name too.
    pub fn choice<T: Copy>(
        &mut self,
        name: &str,
        default: &str,
        options: &[(&str, T)],
        help: &'static str,
    ) -> Result<T> {
        let names = || options.iter().map(|&(name, _)| name);
        let words = names().collect::<Vec<_>>().join(", ");
        // A name that the user gave is checked below, for the sake of a suggestion.
        let is_given = self.given(name).is_some();
        let is_known = |text: &String| is_given || names().any(|name| name == text);
        let given =
            self.read(name, words, help, |value| Some(value.to_string()).filter(is_known))?;
        if let Some(parameter) = self.declared.last_mut() {
            parameter.choices = names().map(String::from).collect();
        }
        let chosen = given.as_deref().unwrap_or(default);
        match options.iter().find(|(name, _)| *name == chosen) {
            Some(&(_, option)) => Ok(self.settle(option, Value::Text(chosen.to_owned()))),
            None => {
                Err(self
                    .refuse(name, format!("cannot be `{chosen}`; {}", suggest(chosen, names()))))
            }
        }
    }

    /// Any text, if it is given.
    pub fn text(&mut self, name: &str, help: &'static str) -> Result<Option<String>> {
        let read = |value: &Value| {
            // A fraction would not be spelled as it was typed.
            (!matches!(value, Value::List(_) | Value::Number(_))).then(|| value.to_string())
        };
        let text = self.read(name, "text".to_owned(), help, read)?;
        Ok(text.map(|text| self.settle(text.clone(), Value::Text(text))))
    }

    /// A list of texts, if it is given.
    pub fn texts(&mut self, name: &str, help: &'static str) -> Result<Option<Vec<String>>> {
        let read = |value: &Value| match value {
            Value::List(items) => Some(items.iter().map(Value::to_string).collect::<Vec<_>>()),
            _ => None,
        };
        let texts = self.read(name, r#"a list such as ["a", "b"]"#.to_owned(), help, read)?;
        let list = |texts: &[String]| Value::List(texts.iter().cloned().map(Value::Text).collect());
        Ok(texts.map(|texts| self.settle(texts.clone(), list(&texts))))
    }

    /// Accepts every given parameter of this table that has not been read, to pass them on.
    pub fn rest(&mut self) -> Vec<(String, Value)> {
        let own = |(path, value): (&str, &Value)| {
            Some((path.strip_prefix(&self.prefix)?.to_owned(), value.clone()))
        };
        let (rest, prefix) = (Vec::from_iter(self.unread().filter_map(own)), &self.prefix);
        self.declared.extend(rest.iter().cloned().map(|(path, value)| Parameter {
            path: format!("{prefix}{path}"),
            value: Some(value),
            range: "anything".to_owned(),
            help: "Passed on to the program",
            choices: Vec::new(),
            absent: None,
            is_passed_on: true,
        }));
        rest
    }

    /// An error about one parameter. `reason` continues a sentence that starts with its name.
    pub fn refuse(&self, name: &str, reason: impl fmt::Display) -> ParamError {
        let path = self.path(name);
        ParamError::new(&path, format!("`{path}` {reason}"))
    }

    pub(crate) fn optional_integer(
        &mut self,
        name: &str,
        range: RangeInclusive<u64>,
        help: &'static str,
    ) -> Result<Option<u64>> {
        let words = format!("a whole number from {} to {}", range.start(), range.end());
        let read = |value: &Value| {
            let whole = value.as_number().filter(|n| n.fract() == 0.0 && *n >= 0.0)?;
            Some(whole as u64).filter(|whole| range.contains(whole))
        };
        let integer = self.read(name, words, help, read)?;
        Ok(integer.map(|integer| self.settle(integer, Value::Integer(integer as i64))))
    }

    /// Marks a parameter that has been read as having no effect, unless it `applies`.
    ///
    /// # Errors
    /// If it has no effect and was given. The message says that it needs `condition`.
    pub fn only_if(&mut self, applies: bool, name: &str, condition: &str) -> Result<()> {
        if !applies && self.given(name).is_some() {
            return Err(ParamError::without_effect(&self.path(name), condition));
        }
        if !applies {
            self.revise(name, None);
        }
        Ok(())
    }

    /// Says what value a parameter had, in effect, before it was added. Results that were stored
    /// without it then carry on with that value. Call this after reading the parameter.
    pub fn when_absent(&mut self, name: &str, value: Value) {
        if let Some(parameter) = self.declared_mut(name) {
            parameter.absent = Some(value);
        }
    }

    /// Asks for something to be put into the [`Setup`](crate::Setup).
    pub fn need(&mut self, need: Need) {
        self.demands.needs.push(need);
    }

    /// Adds to the most memory that one player takes, so that a run which cannot fit is refused.
    pub fn reserve_memory(&mut self, bytes: u64) {
        self.demands.memory_bytes = self.demands.memory_bytes.saturating_add(bytes);
    }

    /// Refuses the agent once its other parameters are declared, so that help can list them all.
    pub(crate) fn defer(&mut self, refusal: ParamError) {
        self.deferred.get_or_insert(refusal);
    }

    /// The value that was given for a parameter, if any. Looking does not declare it.
    pub fn given(&self, name: &str) -> Option<&'a Value> {
        self.spec.get(&self.path(name))
    }

    /// The value that a parameter took, if it has been read and applies.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.taken(&self.path(name))
    }

    /// The default that the table of [`Defaults`] has for a parameter, if any.
    pub(crate) fn tabled(&self, name: &str) -> Option<Value> {
        self.defaults.get(&self.path(name), |path| self.taken(path).or(self.spec.get(path)))
    }

    pub(super) fn unread(&self) -> impl Iterator<Item = (&str, &Value)> {
        let is_read = |path: &str| self.declared.iter().any(|parameter| parameter.path == path);
        self.spec.values().filter(move |(path, _)| !is_read(path))
    }

    fn taken(&self, path: &str) -> Option<&Value> {
        self.declared.iter().find(|known| known.path == path)?.value.as_ref()
    }

    pub(super) fn optional_duration(
        &mut self,
        name: &str,
        help: &'static str,
    ) -> Result<Option<Duration>> {
        let range = Duration::from_micros(1)..=Duration::from_secs(3600);
        let words = r#"a time from 1us to 60min, such as "1ms""#.to_owned();
        let read = |value: &Value| parse_duration(&value.to_string()).filter(|t| range.contains(t));
        let time = self.read(name, words, help, read)?;
        Ok(time.map(|time| self.settle(time, Value::Text(format_duration(time)))))
    }

    /// Declares a parameter, and converts the value that was given or is in the table of defaults, if any.
    fn read<T>(
        &mut self,
        name: &str,
        range: String,
        help: &'static str,
        convert: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let converted = self.given(name).map(|value| {
            convert(value).ok_or_else(|| match value {
                Value::Text(text) => self.refuse(name, format!("must be {range}, not {text:?}")),
                _ => self.refuse(name, format!("must be {range}, not {value}")),
            })
        });
        // Two rules may read the same parameter, which then has one value and is listed once.
        let earlier = self.value(name).and_then(&convert);
        let default = earlier.or_else(|| convert(&self.tabled(name)?));
        let (path, choices) = (self.path(name), Vec::new());
        self.declared.retain(|known| known.path != path);
        let (value, absent, is_passed_on) = (None, None, false);
        self.declared.push(Parameter { path, value, range, help, choices, absent, is_passed_on });
        Ok(converted.transpose()?.or(default))
    }

    /// Records the value of the parameter that was declared last.
    fn settle<T>(&mut self, result: T, value: Value) -> T {
        if let Some(parameter) = self.declared.last_mut() {
            parameter.value = Some(value);
        }
        result
    }

    pub(super) fn revise(&mut self, name: &str, value: Option<Value>) {
        if let Some(parameter) = self.declared_mut(name) {
            parameter.value = value;
        }
    }

    fn declared_mut(&mut self, name: &str) -> Option<&mut Parameter> {
        let path = self.path(name);
        self.declared.iter_mut().find(|known| known.path == path)
    }

    pub(super) fn path(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}
