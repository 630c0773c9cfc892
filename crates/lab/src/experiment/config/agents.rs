//! The `[agents.NAME]` tables, expanded into variants.

use std::collections::{HashMap, HashSet};

use engine::Rules;
use search::Registry;

use super::document::Node;
use super::networks::{self, Recipes};
use super::sweep::Sweep;
use super::variant::{Configured, Setting};
use super::{Variant, like};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::human;

/// Each agent's table, refused before it is expanded if that would pass a limit.
pub(super) fn read_tables(document: &Node, tuned: Option<&Node>, games: u64) -> Result<Vec<Sweep>> {
    let agents = document.get("agents").unwrap_or(document);
    if document.get("agents").is_none() || agents.table("agents")?.is_empty() {
        let help = "add a table such as [agents.flat], with kind = \"flat\"";
        return Err(document.place.refuse("the experiment has no agents").with_help(help));
    }
    let names = Vec::from_iter(agents.table("agents")?.iter().map(|(name, _)| name.as_str()));
    tuned.map(|tuned| tuned.allow_only("tune.agents", &names)).transpose()?;
    let mut sweeps = Vec::new();
    let mut count = 0usize;
    for (name, agent) in agents.table("agents")? {
        check_name(name, agent)?;
        let sweep = like::resolve(agents, tuned, name, agent)?;
        count = count.saturating_add(sweep.count());
        if count > limits::VARIANTS {
            let limit = human::count(limits::VARIANTS as u64);
            let message =
                format!("`{name}` takes the experiment past the limit of {limit} variants");
            return Err(agent.get("sweep").unwrap_or(agent).place.refuse(message));
        }
        sweeps.push(sweep);
    }
    if count as u64 * games > limits::GAMES {
        let [count, games, limit] = [count as u64, games, limits::GAMES].map(human::count);
        let message = format!("{count} agents of {games} games pass the limit of {limit} in all");
        return Err(document.get("games").unwrap_or(document).place.refuse(message));
    }
    Ok(sweeps)
}

/// The variants of all `tables`, in order.
pub(super) fn expand(
    tables: &[Sweep],
    rules: Rules,
    recipes: &Recipes,
    registry: &Registry,
) -> Result<Vec<Variant>> {
    let (mut variants, mut names) = (Vec::new(), HashSet::new());
    let mut effects = Effects::default();
    for sweep in tables {
        let mut twins = HashMap::new();
        for index in 0..sweep.count() {
            let choices = sweep.combination(index);
            let place = choices.last().map_or(&sweep.base, |choice| &choice.value).place.clone();
            let configured = Variant::read(sweep, choices, rules, registry)?;
            networks::check_named(&configured.variant, &configured.agent, recipes)?;
            let may_repeat = configured.may_repeat;
            let variant = effects.note(configured);

            let name = &variant.name;
            match twins.insert(variant.identity(), name.clone()) {
                Some(_) if may_repeat => continue,
                Some(twin) => {
                    let message = format!("the sweep has the same variant twice: `{twin}`");
                    return Err(place.refuse(message));
                }
                None if !names.insert(name.clone()) => {
                    return Err(place.refuse(format!("two agents are named `{name}`")));
                }
                None => variants.push(variant),
            }
        }
    }
    effects.check()?;
    Ok(variants)
}

/// A setting must have an effect somewhere: in a variant of its table, or of a table like it.
#[derive(Default)]
struct Effects {
    effective: HashSet<Setting>,
    idle: Vec<(Setting, Error)>,
    seen_idle: HashSet<Setting>,
}

impl Effects {
    fn note(&mut self, configured: Configured) -> Variant {
        self.effective.extend(configured.effective);
        let is_new = |(setting, _): &(Setting, _)| self.seen_idle.insert(setting.clone());
        self.idle.extend(configured.idle.into_iter().filter(is_new));
        configured.variant
    }

    fn check(self) -> Result<()> {
        let mut idle = self.idle.into_iter();
        let never_effective = idle.find(|(setting, _)| !self.effective.contains(setting));
        never_effective.map_or(Ok(()), |(_, refusal)| Err(refusal))
    }
}

/// Refuses the names that would not survive a round trip through a spreadsheet.
fn check_name(name: &str, agent: &Node) -> Result<()> {
    let fault = if name.is_empty() || name.trim() != name {
        "be empty, or start or end with a space".to_owned()
    } else if name.contains(char::is_control) {
        "hold a control character".to_owned()
    } else if name.chars().count() > limits::NAME_CHARACTERS {
        format!("be longer than {} characters", limits::NAME_CHARACTERS)
    } else {
        return Ok(());
    };
    Err(agent.place.refuse(format!("an agent's name cannot {fault}")))
}
