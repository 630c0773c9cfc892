//! Where the games came from, and how to play them again.

use minijinja::{Value, context};
use serde_json::{Value as Json, json};

use super::html::{self, Room};
use crate::analysis::Options;
use crate::analysis::reading::Input;
use crate::base::error::Result;
use crate::base::files::fit_to_share;
use crate::base::text::escape;
use crate::experiment::folder::{Manifest, Recordings};

/// The keys of a manifest that the page shows in another way, or that say nothing of its games.
const NO_FACTS: [&str; 7] =
    ["agents", "command", "config", "description", "directory", "files", "overrides"];

/// An input, and the manifest of the run that wrote it.
pub(super) struct Provenance<'a> {
    pub(super) input: &'a Input,
    pub(super) manifest: Option<Manifest>,
}

impl<'a> Provenance<'a> {
    pub(super) fn new(input: &'a Input) -> Self {
        // A damaged manifest was refused with its games. One that another program wrote gets here.
        let manifest = input.folder.as_deref().and_then(|folder| Manifest::read(folder).ok());
        Self { input, manifest: manifest.filter(|it| !it.command.is_empty()) }
    }

    /// Its recorded games, if a run wrote it.
    pub(super) fn recordings(&self) -> Option<Result<Recordings>> {
        self.manifest.as_ref().and(self.input.folder.as_deref()).map(Recordings::open)
    }
}

pub(super) fn section(sources: &[Provenance], options: &Options, mut room: Room) -> Value {
    let word = |source: &Provenance| escape::shell_word(&fit_to_share(&source.input.path));
    let words = Vec::from_iter(sources.iter().map(word).chain(flags(options)));
    let command = format!("lab plot {}", words.join(" "));
    let command = listing(&command, &mut room);
    // Each input may fill half of its share, which leaves room for its headings and notes.
    let share = room.0 / sources.len() / 2;
    let inputs = room.take(sources.iter().map(|Provenance { input, manifest }| {
        context!(label => &input.label, run => manifest.as_ref().map(|each| run(each, Room(share))))
    }));
    let is_one_run = matches!(sources, [Provenance { manifest: Some(_), .. }]);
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
