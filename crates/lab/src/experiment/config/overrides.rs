//! Changes to a config's values, as `--games`, `--seed` and `--set` give them.

use search::suggest;
use serde::{Deserialize, Serialize};

use super::document::{Item, Node, Place};
use super::parse::{self, Depth};
use super::sweep::swept_as_a_whole;
use crate::base::error::Result;
use crate::base::text::escape::shell_word;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overrides {
    pub(crate) games: Option<u64>,
    pub(crate) seed: Option<u64>,
    /// Each a `PATH=VALUE`.
    pub(crate) settings: Vec<String>,
}

impl Overrides {
    pub(super) fn apply_to(&self, mut document: Node) -> Result<Node> {
        for setting in &self.settings {
            apply(&mut document, setting, format!("--set {setting}"))?;
        }
        for (key, number) in self.numbers() {
            apply(&mut document, &format!("{key}={number}"), format!("--{key}"))?;
        }
        Ok(document)
    }

    /// The arguments of a shell command that gives `experiment` these overrides.
    pub(crate) fn quoted(&self, experiment: &str) -> String {
        let folder = if experiment.starts_with('-') { "./" } else { "" };
        let experiment = shell_word(&format!("{folder}{experiment}"));
        let settings = self.settings.iter().map(|text| format!(" --set {}", shell_word(text)));
        let numbers = self.numbers().map(|(key, value)| format!(" --{key} {value}"));
        [experiment].into_iter().chain(settings).chain(numbers).collect()
    }

    fn numbers(&self) -> impl Iterator<Item = (&str, u64)> {
        let numbers = [("games", self.games), ("seed", self.seed)];
        numbers.into_iter().filter_map(|(key, value)| Some((key, value?)))
    }
}

/// Applies one `PATH=VALUE`. `origin` names it in messages.
fn apply(document: &mut Node, setting: &str, origin: String) -> Result<()> {
    let place = Place { origin: origin.into(), line: None };
    let halves = split_outside_quotes(setting, '=');
    let [path, _, ..] = halves[..] else {
        return Err(place.refuse("write PATH=VALUE, as in `agents.uct.exploration=0.3`"));
    };
    let value = &setting[path.len() + 1..];
    let (mut keys, mut depth) = (Vec::new(), Depth::default());
    for key in split_outside_quotes(path, '.') {
        let key = key.trim();
        let unquoted = ['"', '\''].iter().find_map(|&q| key.strip_prefix(q)?.strip_suffix(q));
        let (parts, below) = depth.enter(unquoted.unwrap_or(key));
        keys.extend(parts);
        depth = below;
    }

    if let [section @ ("agents" | "networks"), name, inner @ ..] = &keys[..] {
        let tables = document.get(section).map(|node| node.table(section)).transpose()?;
        let names = || tables.into_iter().flatten().map(|(name, _)| name.as_str());
        let starts_a_table = matches!(inner, [] | ["kind" | "like" | "patterns" | "from"]);
        if !starts_a_table && !names().any(|known| known == *name) {
            let advice = suggest(name, names());
            return Err(place.refuse(format!("there is no [{section}.{name}]; {advice}")));
        }
        if !inner.is_empty() {
            stop_sweeping(document.entry(&keys[..2], &place)?, inner, &place)?;
        }
    }
    if let [rule] = keys[..] {
        document.remove(&["sweep", rule]);
    }
    *document.entry(&keys, &place)? = parse::argument(value, &place, depth)?;
    Ok(())
}

/// Takes a parameter out of an agent's sweep, which would otherwise undo the new value.
fn stop_sweeping(agent: &mut Node, path: &[&str], place: &Place) -> Result<()> {
    let mut swept = agent.get("sweep");
    for key in &path[..path.len() - 1] {
        swept = swept.and_then(|node| node.get(key));
        if let Some(Node { item: Item::List(_), .. }) = swept {
            return Err(swept_as_a_whole(key, place));
        }
    }
    agent.remove(&[&["sweep"], path].concat());
    Ok(())
}

fn split_outside_quotes(text: &str, separator: char) -> Vec<&str> {
    let mut outside_quotes = parse::outside_quotes();
    text.split(|character| outside_quotes(character) && character == separator).collect()
}
