//! Finding an experiment's text: a file, a local `experiments/NAME.toml`, or a built-in one.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use search::suggest;

use super::arenas::Arena;
use super::document::Node;
use super::{Overrides, networks, parse};
use crate::base::error::{Error, Result};
use crate::base::files::fit_to_share;
use crate::base::limits;
use crate::base::text::read_text;

const KEYS: [&str; 18] = [
    "description",
    "group",
    "games",
    "seed",
    "size",
    "four_chance",
    "book",
    "goal",
    "study",
    "sweep",
    "stop",
    "record",
    "largest_tile",
    "agents",
    "networks",
    "figures",
    "tune",
    "format_version",
];
/// What `[tune]` may change for `lab tune`.
const TUNE_KEYS: [&str; 9] =
    ["games", "seed", "size", "four_chance", "sweep", "book", "goal", "study", "agents"];
const LOCAL_FOLDER: &str = "experiments";
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/experiments.rs"));

/// An experiment's config, not yet parsed.
#[derive(Clone, Default)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    /// `None` for a built-in experiment, and for a text that a program gave.
    pub(crate) file: Option<PathBuf>,
    /// What messages call it.
    origin: String,
    /// Whether a program wrote the text, so that messages name keys in place of lines.
    pub(crate) is_generated: bool,
}

impl Source {
    pub(crate) fn find(name_or_file: &str) -> Result<Self> {
        let path = Path::new(name_or_file);
        let local = Path::new(LOCAL_FOLDER).join(format!("{name_or_file}.toml"));
        if name_or_file.contains(std::path::is_separator)
            || name_or_file.to_lowercase().ends_with(".toml")
        {
            Self::read(path)
        } else if local.is_file() {
            Self::read(&local)
        } else if let Some(&(name, text)) = BUILT_IN.iter().find(|(n, _)| *n == name_or_file) {
            Ok(Self { origin: format!("{name}.toml (built in)"), ..Self::from_text(name, text) })
        } else if path.is_file() {
            Self::read(path)
        } else {
            let beside = format!("{name_or_file}.toml");
            let advice = match Path::new(&beside).is_file() {
                true => format!("did you mean `{beside}`?"),
                false => suggest(name_or_file, Self::names().iter().map(String::as_str)),
            };
            Err(Error::input(format!("no experiment or file is named `{name_or_file}`; {advice}")))
        }
    }

    pub(crate) fn from_text(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into(), origin: name.into(), ..Self::default() }
    }

    /// The names of the built-in and the local experiments.
    pub(crate) fn names() -> BTreeSet<String> {
        let files = fs::read_dir(LOCAL_FOLDER).into_iter().flatten().flatten();
        let local = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()));
        BUILT_IN.iter().map(|&(name, _)| name.to_owned()).chain(local).collect()
    }

    /// The folder that paths in the config are relative to.
    pub(crate) fn directory(&self) -> &Path {
        let parent = self.file.as_deref().and_then(Path::parent);
        parent.filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// How a command that others may read names it.
    pub(crate) fn argument(&self) -> String {
        self.file.as_deref().map_or(self.name.clone(), fit_to_share)
    }

    /// Its `group` and its `description`. The rest of the config is not checked.
    pub(crate) fn listing(&self) -> Result<[String; 2]> {
        let document = parse::document(&self.text, &self.origin)?;
        Ok([text_at(&document, "group")?, text_at(&document, "description")?])
    }

    /// The config's network recipes, for each game that it sweeps. It need not have any agents.
    pub(crate) fn recipes(&self) -> Result<networks::Recipes> {
        let mut all = networks::Recipes::new();
        for arena in Arena::all_of(&self.document(&Overrides::default())?)? {
            for (mut name, mut recipe) in networks::read(&arena.document, self.directory())? {
                if !arena.swept.is_empty() {
                    recipe.swept_table.get_or_insert(name.clone());
                    name += &format!("[{}]", arena.name());
                }
                all.insert(name, recipe);
            }
        }
        Ok(all)
    }

    /// The config's `[figures]` table, unchecked. It need not have any agents.
    pub(crate) fn figures_with(&self, overrides: &Overrides) -> Result<Option<Node>> {
        Ok(self.document(overrides)?.get("figures").cloned())
    }

    /// The config after its `overrides`, with no unknown key at the top.
    pub(super) fn document(&self, overrides: &Overrides) -> Result<Node> {
        let mut document = parse::document(&self.text, &self.origin)?;
        if self.is_generated {
            document.place_by_keys("");
        }
        let document = overrides.apply_to(document)?;
        // This comes first, since a later format may have keys that this one does not know.
        if let Some(node) = document.get("format_version")
            && let later @ 2.. = node.integer("format_version", 1..=u64::MAX)?
        {
            let problem = format!("the config has format version {later}, not 1");
            return Err(node.place.refuse(problem).with_help("use a later release of lab"));
        }
        document.allow_only("config", &KEYS)?;
        document.optional("tune", |tune| tune.allow_only("tune", &TUNE_KEYS))?;
        Ok(document)
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, limits::CONFIG_BYTES)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let origin = path.display().to_string();
        Ok(Self { file: Some(path.to_owned()), origin, ..Self::from_text(&name, &text) })
    }
}

/// Empty if the config lacks the key.
pub(super) fn text_at(document: &Node, key: &str) -> Result<String> {
    Ok(document.get(key).map_or(Ok(""), |node| node.text(key))?.to_owned())
}
