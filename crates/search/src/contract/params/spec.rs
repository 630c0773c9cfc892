//! An agent as the user asked for it.

use std::{fmt, str::FromStr};

use super::error::ParamError;
use super::value::Value;

/// An agent's kind and the parameters given for it, by dotted path.
///
/// ```
/// let spec: search::Spec = "mcts:budget.simulations=1000,exploration=0.5".parse()?;
/// assert_eq!(spec.kind(), "mcts");
/// # Ok::<(), search::ParamError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    kind: String,
    values: Vec<(String, Value)>,
}

impl Spec {
    /// An agent of this kind with every default.
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.to_owned(), values: Vec::new() }
    }

    /// Gives a parameter, in place of any earlier value.
    pub fn set(&mut self, path: &str, value: Value) {
        match self.values.iter_mut().find(|(given, _)| given == path) {
            Some((_, old)) => *old = value,
            None => self.values.push((path.to_owned(), value)),
        }
    }

    /// The same parameters for another kind.
    pub(super) fn of_kind(&self, kind: &str) -> Self {
        Self { kind: kind.to_owned(), values: self.values.clone() }
    }

    /// The kind of agent.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The value given for a path.
    pub fn get(&self, path: &str) -> Option<&Value> {
        self.values().find(|(given, _)| *given == path).map(|(_, value)| value)
    }

    /// The given parameters, in order.
    pub fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.values.iter().map(|(path, value)| (path.as_str(), value))
    }
}

/// Reads `KIND[:path=value,...]`.
impl FromStr for Spec {
    type Err = ParamError;

    fn from_str(text: &str) -> Result<Self, ParamError> {
        let (kind, settings) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Self::new(kind.trim());
        for setting in split_settings(settings).filter(|setting| !setting.trim().is_empty()) {
            let Some((path, value)) = setting.split_once('=') else {
                let message = format!("`{setting}` is not `path=value`, as in `exploration=0.5`");
                return Err(ParamError::new(setting, message));
            };
            let path = path.trim();
            if spec.get(path).is_some() {
                return Err(ParamError::new(path, format!("`{path}` is given twice")));
            }
            spec.set(path, Value::guess(value));
        }
        Ok(spec)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind)?;
        for (index, (path, value)) in self.values().enumerate() {
            write!(f, "{}{path}={value}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}

/// Splits at the commas that are outside lists and quotes.
fn split_settings(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    text.split(move |character| {
        match character {
            '"' if !escaped => quoted = !quoted,
            '[' if !quoted => depth += 1,
            ']' if !quoted => depth -= 1,
            _ => {}
        }
        escaped = character == '\\' && !escaped;
        character == ',' && depth == 0 && !quoted
    })
}
