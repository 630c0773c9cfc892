//! Every kind of agent, evaluator and rule with its parameters, found by asking them.

use std::fmt;

use engine::Size;
use search::{Parameter, Registry, Spec, Value};

/// It displays as `lab list agents` prints it.
pub(crate) struct Catalogue {
    pub(crate) sections: [Section; 2],
    /// Each rule of `mcts`: the parameter that chooses it, its name and its help.
    pub(crate) rules: Vec<(&'static str, &'static str, &'static str)>,
}

pub(crate) struct Section {
    pub(crate) heading: &'static str,
    pub(crate) kinds: Vec<Kind>,
}

pub(crate) struct Kind {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) entries: Vec<Entry>,
}

/// One parameter, in words.
pub(crate) struct Entry {
    pub(crate) path: String,
    pub(crate) help: &'static str,
    pub(crate) range: String,
    pub(crate) default: String,
}

impl Catalogue {
    pub(crate) fn new(registry: &Registry) -> Self {
        let evaluators = Vec::from_iter(registry.evaluators().map(|(kind, _)| kind));
        let probe = |kind| Probe { registry, spec: Spec::new(kind), chooser: "" };
        // The path that chooses an evaluator is learnt from the agent that has least beside it.
        let hosts = registry.agents().filter_map(|(kind, _)| {
            let parameters = probe(kind).parameters();
            let chooser = parameters.iter().find(|it| it.choices == evaluators)?.path.clone();
            let others = parameters.iter().filter(|it| inside(&it.path, &chooser).is_none());
            Some((others.count(), kind, chooser))
        });
        let (_, host, chooser) = &hosts.min_by_key(|host| host.0).unwrap_or_default();
        let agent = |(name, help)| {
            let probe = Probe { chooser, ..probe(name) };
            let entries = probe.entries(|path| match inside(path, chooser) {
                None => Some((path, &evaluators[..])),
                Some(_) => (path == chooser).then_some((path, &[])),
            });
            Kind { name, help, entries }
        };
        let evaluator = |(name, help)| {
            let probe = Probe { chooser, ..probe(host) }.with(chooser, name);
            let entries = probe
                .entries(|path| Some((inside(path, chooser).filter(|_| path != chooser)?, &[])));
            Kind { name, help, entries }
        };
        let agents = Section {
            heading: "Agents, as `kind` in an `[agents.NAME]` table",
            kinds: registry.agents().map(agent).collect(),
        };
        let evaluators = Section {
            heading: "Evaluators, as `kind` in an agent's `evaluator` table",
            kinds: registry.evaluators().map(evaluator).collect(),
        };
        Self { sections: [agents, evaluators], rules: registry.rules().collect() }
    }
}

impl fmt::Display for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (Section { heading, kinds }, gap) in self.sections.iter().zip(["", "\n"]) {
            writeln!(f, "{gap}{heading}")?;
            for Kind { name, help, entries } in kinds {
                writeln!(f, "\n{name}: {help}")?;
                for Entry { path, help, range, default } in entries {
                    writeln!(f, "  {path:22} {help}")?;
                    writeln!(f, "{:27}default: {default}\n{:27}range: {range}", "", "")?;
                }
            }
        }
        writeln!(f, "\nRules, as parameters of `mcts`\n")?;
        for (path, name, help) in &self.rules {
            writeln!(f, "  {:22} {help}", format!("{path} = {name}"))?;
        }
        Ok(())
    }
}

/// An agent that is configured only to see what it declares.
struct Probe<'a> {
    registry: &'a Registry,
    spec: Spec,
    /// The path of the parameter that chooses its evaluator.
    chooser: &'a str,
}

impl Probe<'_> {
    fn with(&self, path: &str, value: &str) -> Self {
        let mut spec = self.spec.clone();
        spec.set(path, Value::guess(value));
        Self { spec, ..*self }
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.registry.describe(&self.spec, Size::STANDARD).unwrap_or_default()
    }

    /// With those that only some choice brings, such as a rule's.
    fn all_parameters(&self) -> Vec<Parameter> {
        let mut all = self.parameters();
        for (path, choice) in self.choices() {
            let mut place = 0;
            for parameter in self.with(&path, &choice).parameters() {
                let known = all.iter().position(|known| known.path == parameter.path);
                if known.is_none() {
                    all.insert(place, parameter);
                }
                place = place.max(known.unwrap_or(place) + 1);
            }
        }
        all
    }

    /// Every choice of every parameter, apart from the kinds of evaluator.
    fn choices(&self) -> Vec<(String, String)> {
        let parameters = self.parameters().into_iter().filter(|it| !it.path.ends_with(".kind"));
        let pairs = |it: Parameter| it.choices.into_iter().map(move |name| (it.path.clone(), name));
        parameters.flat_map(pairs).collect()
    }

    fn value(&self, path: &str) -> Option<Value> {
        self.parameters().into_iter().find(|parameter| parameter.path == path)?.value
    }

    /// `pick` gives each parameter to list its name, and the evaluators that its default may follow.
    fn entries<'e>(&self, pick: impl Fn(&str) -> Option<(&str, &'e [&'e str])>) -> Vec<Entry> {
        let entry = |Parameter { path, help, range, .. }: &Parameter| {
            let (name, kinds) = pick(path)?;
            let default = self.defaults(path, kinds).or_else(|| self.conditional(path, kinds));
            let range = Vec::from_iter(range.split(' ').map(shortened)).join(" ");
            Some(Entry {
                path: name.into(),
                help,
                range,
                default: default.unwrap_or("none".into()),
            })
        };
        self.all_parameters().iter().filter_map(entry).collect()
    }

    /// A parameter's default in words, and the others that it takes with other evaluators.
    fn defaults(&self, path: &str, evaluators: &[&str]) -> Option<String> {
        let usual = self.value(path);
        let mut others: Vec<(Option<Value>, Vec<&str>)> = Vec::new();
        for kind in evaluators {
            let value = self.with(self.chooser, kind).value(path);
            match others.iter_mut().find(|(known, _)| *known == value) {
                Some((_, kinds)) => kinds.push(kind),
                None if value != usual => others.push((value, vec![kind])),
                None => {}
            }
        }
        let others = others.iter().map(|(value, kinds)| {
            let value = value.as_ref().map_or("unused".to_owned(), Value::to_string);
            format!("{value} with {}", kinds.join(", "))
        });
        let parts = Vec::from_iter(usual.iter().map(Value::to_string).chain(others));
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// The defaults of a parameter that applies only beside a certain choice of another.
    fn conditional(&self, path: &str, evaluators: &[&str]) -> Option<String> {
        let mut choices = self.choices();
        choices.retain(|(other, choice)| {
            other != path && self.with(other, choice).value(path).is_some()
        });
        let (other, choice) = choices.first()?;
        let defaults = self.with(other, choice).defaults(path, evaluators)?;
        let words = Vec::from_iter(choices.iter().map(|(other, it)| format!("{other} = {it}")));
        Some(format!("{defaults} (only with {})", words.join(" or ")))
    }
}

/// The rest of `path`, if it lies in the same table as its `neighbour`.
fn inside<'p>(path: &'p str, neighbour: &str) -> Option<&'p str> {
    path.strip_prefix(neighbour.rsplit_once('.')?.0)?.strip_prefix('.')
}

/// `1e9` for `1000000000`, which configs and command lines read alike.
fn shortened(word: &str) -> String {
    let start = word.trim_end_matches('0');
    match word.len() - start.len() {
        zeros @ 6.. if matches!(start, "1" | "-1") => format!("{start}e{zeros}"),
        _ => word.to_owned(),
    }
}
