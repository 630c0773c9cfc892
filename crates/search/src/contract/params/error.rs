//! What is wrong with an agent's parameters.

use std::fmt;

/// A parameter that is unknown, out of range, or senseless beside the others.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParamError {
    path: String,
    message: String,
    has_no_effect: bool,
}

impl ParamError {
    pub(crate) fn new(path: &str, message: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), message: message.to_string(), has_no_effect: false }
    }

    /// For a parameter that applies only under `condition`.
    pub(super) fn without_effect(path: &str, condition: &str) -> Self {
        Self::new(path, format!("`{path}` has no effect here: it needs {condition}"))
            .of_another_kind()
    }

    /// Marks the parameter as one that some other agent would take.
    pub(super) fn of_another_kind(self) -> Self {
        Self { has_no_effect: true, ..self }
    }

    /// Whether the parameter is sound, and merely does not apply beside the other settings.
    pub fn has_no_effect(&self) -> bool {
        self.has_no_effect
    }

    /// The dotted path of the parameter at fault, such as `budget.time`.
    pub fn path(&self) -> &str {
        &self.path
    }
}

/// Advice after an unknown word: "did you mean …?" if a known one is close, and else the list.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let typed: String = unknown.to_lowercase().chars().take(100).collect();
    let last_part = |path: &'a str| path.rsplit('.').next().unwrap_or(path);
    let likeness = |word: &'a str| {
        let like = |word| strsim::normalized_damerau_levenshtein(&typed, word);
        like(word).max(0.95 * like(last_part(word)))
    };
    let closest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match closest {
        Some(word) if likeness(word) >= 0.6 => format!("did you mean `{word}`?"),
        Some(_) => format!("use one of: {}", known.join(", ")),
        None => "there are none to choose from".to_owned(),
    }
}
