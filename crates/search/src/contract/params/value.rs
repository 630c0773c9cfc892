//! A parameter's value, as a config or a command line gives it.

use std::fmt;

/// The value of one parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// A name, a time or other text.
    Text(String),
    /// Several values.
    List(Vec<Value>),
}

impl Value {
    /// Reads command-line text as the narrowest type that fits. Lists and quoted text are JSON.
    pub fn guess(text: &str) -> Self {
        let text = text.trim();
        let json = serde_json::from_str(text).ok().and_then(Self::from_json);
        // Beyond JSON are `.5` and `nan`, which are numbers, and `007`, which is a name.
        let is_name = text.bytes().all(|byte| byte.is_ascii_digit());
        json.or_else(|| text.parse().ok().filter(|_| !is_name).map(Self::Number))
            .unwrap_or(Self::Text(text.to_owned()))
    }

    fn from_json(json: serde_json::Value) -> Option<Self> {
        use serde_json::Value as Json;
        match json {
            Json::Bool(flag) => Some(Self::Flag(flag)),
            Json::Number(n) => n.as_i64().map(Self::Integer).or(n.as_f64().map(Self::Number)),
            Json::String(text) => Some(Self::Text(text)),
            Json::Array(items) => {
                items.into_iter().map(Self::from_json).collect::<Option<_>>().map(Self::List)
            }
            Json::Null | Json::Object(_) => None,
        }
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

/// Text is written bare, except inside a list.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => {
                let item = |item: &Self| match item {
                    Self::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
                    other => other.to_string(),
                };
                write!(f, "[{}]", items.iter().map(item).collect::<Vec<_>>().join(","))
            }
        }
    }
}
