//! Where the games came from, and how to play them again.

use minijinja::{Value, context};
use serde_json::{Value as Json, json};

use super::html::{self, Room};
use crate::analysis::Options;
use crate::analysis::reading::Input;
use crate::base::files::fit_to_share;
use crate::base::text::escape;
use crate::experiment::folder::Manifest;

/// The keys of a manifest that the page shows in another way, or that say nothing of its games.
const NO_FACTS: [&str; 7] =
    ["agents", "command", "config", "description", "directory", "files", "overrides"];

pub(super) fn section(sources: &[Input], options: &Options, mut room: Room) -> Value {
    let word = |input: &Input| escape::shell_word(&fit_to_share(&input.path));
    let words = Vec::from_iter(sources.iter().map(word).chain(flags(options)));
    let command = format!("lab plot {}", words.join(" "));
    let command = listing(&command, &mut room);
    // Each input may fill half of its share, which leaves room for its headings and notes.
    let share = room.0 / sources.len() / 2;
    let inputs = room.take(sources.iter().map(|input| {
        context!(label => &input.label, run => input.run().map(|each| run(each, Room(share))))
    }));
    let is_one_run = matches!(sources, [input] if input.run().is_some());
    context!(command, inputs, is_one_run)
}

/// The flags that read the inputs as they were read.
fn flags(options: &Options) -> Vec<String> {
    let columns = options.columns.iter().map(|(ours, theirs)| format!("--column={ours}={theirs}"));
    let flags = [
        options.baseline.as_ref().map(|name| format!("--baseline={name}")),
        options.by.as_ref().map(|param| format!("--by={param}")),
        options.pool.then(|| "--pool".into()),
        options.dropped.then(|| "--dropped".into()),
    ];
    let vouched = options.vouch.iter().map(|name| format!("--vouch={name}"));
    flags
        .into_iter()
        .flatten()
        .chain(columns)
        .chain(vouched)
        .map(|flag| escape::shell_word(&flag))
        .collect()
}

fn run(manifest: &Manifest, mut room: Room) -> Value {
    let entry = |term: &str, value: &Json| context!(term, text => spelled(value));
    let agents = manifest.agents.iter().map(|it| entry(&it.name, &json!([it.kind, it.parameters])));
    let keys = json!(manifest);
    let mut facts = Vec::from_iter(keys.as_object().into_iter().flatten());
    facts.retain(|(key, value)| !NO_FACTS.contains(&key.as_str()) && !spelled(value).is_empty());
    context! {
        command => listing(&manifest.command, &mut room),
        facts => room.take(facts.iter().map(|(key, value)| entry(key, value))),
        warnings => Value::from_iter(manifest.warnings()),
        config => listing(&manifest.config, &mut room),
        agents => room.take(agents),
    }
}

fn spelled(value: &Json) -> String {
    let assignment = |(key, value): (&String, &Json)| match value {
        Json::Object(_) => format!("{key}=({})", spelled(value)),
        _ => format!("{key}={}", spelled(value)),
    };
    match value {
        Json::Null => String::new(),
        Json::String(word) => word.clone(),
        Json::Array(items) => Vec::from_iter(items.iter().map(spelled)).join("; "),
        Json::Object(keys) => Vec::from_iter(keys.iter().map(assignment)).join(", "),
        other => other.to_string(),
    }
}

/// `None` if it has no room.
fn listing(code: &str, room: &mut Room) -> Option<Value> {
    Some(html::whole(&code.replace("\r\n", "\n"))).filter(|code| room.admits(code))
}
