//! The `[networks.NAME]` tables.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use engine::FourChance;
use indexmap::IndexMap;
use search::learning::{LearnError, Recipe, Setting, SettingKind};
use search::{Need, NetworkSource, Value, suggest};
use serde_json::{Map, Value as Json};

use super::document::{Item, Node};
use super::rules;
use super::sweep::Sweep;
use super::variant::Variant;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::matching::GAME_KEYS;

const MOST_SEEDS: usize = 1000;
const THREADS: &str = "threads";

/// By name. A table that sweeps its seed has one for each, named as `NAME[seed=2]` is.
pub(crate) type Recipes = IndexMap<String, NetworkRecipe>;

/// One of those tables.
#[derive(Clone, Debug)]
pub(crate) struct NetworkRecipe {
    pub(crate) recipe: Recipe,
    /// Part of the recipe, because only one thread gives the same weights each time.
    pub(crate) threads: usize,
    /// The file of `from`. The recipe itself holds only its hash, and so does a manifest.
    pub(crate) origin: Option<PathBuf>,
    /// The `NAME` of its table, if that sweeps its seed.
    pub(crate) swept_table: Option<String>,
    /// The chance of a 4 that it learns, if that is not the config's.
    model: Option<FourChance>,
    /// The keys that the config gave. The others have their defaults.
    given: Vec<String>,
}

impl NetworkRecipe {
    /// The recipe with these settings, whose `from` is relative to `directory`. `refuse` places the
    /// message about a setting.
    pub(crate) fn new(
        settings: &[(&str, String)],
        threads: usize,
        directory: &Path,
        refuse: impl Fn(&str, LearnError) -> Error,
    ) -> Result<Self> {
        let given = || settings.iter().map(|(name, text)| (*name, text.as_str()));
        let origin = given().find(|it| it.0 == "from").map(|(_, file)| directory.join(file));
        let recipe = match &origin {
            Some(path) => {
                Recipe::starting_from(File::open(path).map_err(Error::reading(path))?, given())
            }
            None => Recipe::new(given()),
        };
        let recipe = recipe.map_err(|cause| match (&cause, &origin) {
            (LearnError::Setting { name, .. }, _) => refuse(&name.clone(), cause),
            (_, Some(path)) => Error::input(cause).at(path.display()),
            _ => Error::input(cause),
        })?;
        let given = given().map(|(name, _)| name.to_owned()).collect();
        Ok(Self { recipe, threads, origin, swept_table: None, model: None, given })
    }

    /// What a manifest records of it.
    pub(crate) fn facts(&self) -> Map<String, Json> {
        let typed = |(name, text): (&str, &str)| {
            let value = match kind_of(&self.recipe, name) {
                Some(SettingKind::Number) => text.parse::<f64>().ok().into(),
                Some(SettingKind::Flag | SettingKind::Whole) => text.parse().unwrap_or_default(),
                _ => text.into(),
            };
            (name.to_owned(), value)
        };
        self.recipe.stored().map(typed).chain([(THREADS.into(), self.threads.into())]).collect()
    }

    /// The recipe with these [`facts`](Self::facts), or `None` if they describe none.
    pub(crate) fn from_facts(facts: &Map<String, Json>) -> Option<Self> {
        let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let recipe = Recipe::from_stored(|name| facts.get(name).map(text)).ok()?;
        let threads = usize::try_from(facts.get(THREADS)?.as_u64()?).ok()?;
        let recipe = Self {
            recipe,
            threads,
            origin: None,
            swept_table: None,
            model: None,
            given: Vec::new(),
        };
        (1..=limits::THREADS).contains(&threads).then_some(recipe)
    }

    /// This recipe with the `recorded` value of every key that the config leaves to its default, and
    /// did so before. A key that was `once_given` and has been taken out is a change.
    pub(crate) fn resumed(&self, recorded: &Self, once_given: &BTreeSet<String>) -> Self {
        let is_chosen = |name: &str| self.given.iter().chain(once_given).any(|key| key == name);
        let owner = |name| if is_chosen(name) { self } else { recorded };
        let names = self.recipe.settings().iter().map(|setting| setting.name);
        let recipe = Recipe::new(names.filter_map(|it| Some((it, owner(it).recipe.get(it)?))));
        // Where the two do not go together, the config's own is refused as a change.
        let recipe = recipe.unwrap_or_else(|_| self.recipe.clone());
        Self { recipe, threads: owner(THREADS).threads, ..self.clone() }
    }
}

/// The recipe of this name, or one for each seed of the table of this name.
pub(crate) fn trainings_of<'a>(
    recipes: &'a Recipes,
    name: &str,
) -> impl Iterator<Item = (&'a String, &'a NetworkRecipe)> {
    recipes.iter().filter(move |(own, it)| *own == name || it.swept_table.as_deref() == Some(name))
}

/// The first of those.
pub(crate) fn find_recipe<'a>(recipes: &'a Recipes, name: &str) -> Result<&'a NetworkRecipe> {
    trainings_of(recipes, name).next().map(|(_, recipe)| recipe).ok_or_else(|| {
        let advice = match recipes.is_empty() {
            true => "a recipe is a `[networks.NAME]` table of a config".to_owned(),
            false => {
                let tables = recipes.iter().map(|(own, it)| it.swept_table.as_ref().unwrap_or(own));
                suggest(name, BTreeSet::from_iter(tables.map(String::as_str)))
            }
        };
        Error::input(format!("there is no network recipe named {name:?}; {advice}"))
    })
}

pub(super) fn read(document: &Node, directory: &Path) -> Result<Recipes> {
    let Some(networks) = document.get("networks") else { return Ok(Recipes::new()) };
    let mut recipes = Recipes::new();
    for (name, table) in networks.table("networks")? {
        for seed in seeds(name, table)? {
            let mut table = table.clone();
            if let Some(seed) = &seed {
                *table.entry(&["seed"], &seed.place)? = seed.clone();
            }
            let mut network = read_recipe(name, &table, document, directory)?;
            network.swept_table = seed.as_ref().map(|_| name.clone());
            let own = match (&seed, network.recipe.get("seed")) {
                (Some(_), Some(seed)) => format!("{name}[seed={seed}]"),
                _ => name.clone(),
            };
            if recipes.insert(own.clone(), network).is_some() {
                let place = seed.map_or(table.place, |seed| seed.place);
                return Err(place.refuse(format!("there is the same recipe twice: `{own}`")));
            }
        }
    }
    Ok(recipes)
}

/// The seeds that a recipe sweeps, or else a single `None`.
fn seeds(name: &str, table: &Node) -> Result<Vec<Option<Node>>> {
    table.table(&format!("networks.{name}"))?;
    let sweep = Sweep::read(name, table)?;
    for axis in &sweep.axes {
        let problem = match axis.path.as_str() {
            "seed" if axis.continuous().is_some() => "the range of `seed` has no `steps`".into(),
            "seed" if sweep.count() > MOST_SEEDS => format!("the limit is {MOST_SEEDS} seeds"),
            "seed" => continue,
            other => {
                format!("a recipe sweeps only `seed`; give each `{other}` a recipe of its own")
            }
        };
        return Err(axis.place.refuse(problem));
    }
    Ok((0..sweep.count()).map(|index| Some(sweep.combination(index).pop()?.value)).collect())
}

/// Refuses an agent that names a recipe which the config lacks, or which learns another game.
pub(super) fn check_named(variant: &Variant, agent: &Node, recipes: &Recipes) -> Result<()> {
    for need in variant.blueprint.needs() {
        let Need::Network(NetworkSource::Recipe(name)) = need else { continue };
        let model = variant.parameter("model.four_chance").map(Value::to_string);
        let found = find_recipe(recipes, name).and_then(|recipe| match recipe.model {
            Some(chance) if model != Some(chance.to_string()) => Err(Error::input(format!(
                "the recipe {name:?} learns another game, so its agent needs \
                 `model.four_chance = {chance}`"
            ))),
            _ => Ok(()),
        });
        found.map_err(|cause| {
            let mut values = agent.leaves().into_iter().map(|(_, value)| value);
            let naming = values.find(|value| matches!(&value.item, Item::Text(t) if t == name));
            naming.unwrap_or(agent).place.refuse(cause)
        })?;
    }
    Ok(())
}

fn read_recipe(name: &str, table: &Node, config: &Node, directory: &Path) -> Result<NetworkRecipe> {
    let (title, defaults) = (format!("networks.{name}"), Recipe::default());
    let keys = defaults.settings().iter().map(|setting| setting.name).filter(|&key| key != "size");
    table.allow_only(&title, &Vec::from_iter(keys.chain([THREADS, "sweep"])))?;
    if table.get("moves").or(table.get("episodes")).is_none() {
        return Err(table.place.refuse(format!("`{title}` needs `episodes` or `moves`")));
    }
    table.get("from").map_or_else(|| table.required(&title, "patterns"), Ok)?;
    let node = |key: &str| table.get(key).or(config.get(key).filter(|_| GAME_KEYS.contains(&key)));
    let mut texts = Vec::new();
    for Setting { name: key, kind, text, .. } in defaults.settings() {
        let text = match (node(key), kind) {
            (Some(value), SettingKind::Flag) => value.flag(key)?.to_string(),
            (Some(value), SettingKind::Whole) => value.integer(key, 0..=u64::MAX)?.to_string(),
            (Some(value), SettingKind::Number) => value.number(key)?.to_string(),
            (Some(value), SettingKind::Text(_)) => value.text(key)?.to_owned(),
            (None, _) if GAME_KEYS.contains(key) => text.clone().unwrap_or_default(),
            (None, _) => continue,
        };
        texts.push((*key, text));
    }
    let threads = table.optional(THREADS, |it| it.integer(THREADS, 1..=limits::THREADS as u64))?;
    let refuse = |key: &str, cause| node(key).unwrap_or(table).place.refuse(cause);
    let mut read = NetworkRecipe::new(&texts, threads.unwrap_or(1) as usize, directory, refuse)?;
    read.given.extend(threads.map(|_| THREADS.to_owned()));
    let played = rules::read(config)?.four_chance;
    read.model = Some(read.recipe.rules().four_chance).filter(|&chance| chance != played);
    Ok(read)
}

fn kind_of<'a>(recipe: &'a Recipe, name: &str) -> Option<&'a SettingKind> {
    recipe.settings().iter().find(|setting| setting.name == name).map(|setting| &setting.kind)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::experiment::config::Source;

    fn recipe(keys: &str) -> NetworkRecipe {
        let text = format!("[networks.n]\npatterns = '01 45'\n{keys}");
        Source::from_text("test", &text).recipes().unwrap().swap_remove("n").unwrap()
    }

    #[test]
    fn a_plain_recipe_has_the_facts_of_manifest_version_1() {
        let facts = json!({
            "patterns": "01 45", "episodes": 9, "method": "tc", "rate": 2.0, "seed": 1, "threads": 1
        });
        assert_eq!(Json::from(recipe("episodes = 9").facts()).to_string(), facts.to_string());
    }

    #[test]
    fn a_resumed_recipe_takes_the_recorded_values_of_keys_not_given() {
        let recorded = recipe("moves = 1e6\nrestarts = 7\nlambda = 0.25\nthreads = 2").facts();
        let restored = NetworkRecipe::from_facts(&recorded).unwrap();
        let (none, restarts) = (BTreeSet::new(), BTreeSet::from(["restarts".to_owned()]));
        assert_eq!(recipe("moves = 1e6").resumed(&restored, &none).facts(), recorded);
        assert_ne!(recipe("moves = 1e6").resumed(&restored, &restarts).facts()["restarts"], 7);
        let changed = recipe("moves = 1e6\nrestarts = 0").resumed(&restored, &none).facts();
        assert_eq!((&changed["restarts"], &changed["lambda"]), (&json!(0), &json!(0.25)));
    }
}
