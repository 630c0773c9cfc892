//! The inputs, and short names for them and for the agents in them.

use std::collections::{HashMap, HashSet};
use std::path::{self, Path, PathBuf};

use super::agent::Agent;
use super::measures::Games;
use crate::base::error::{Error, Result};
use crate::experiment::folder::{Manifest, layout};

/// A result folder or a file of games.
pub(crate) struct Input {
    /// As the user gave it.
    pub(crate) path: PathBuf,
    /// Short, and unique among the inputs.
    pub(crate) label: String,
    /// The result folder that it is, or whose `games.csv` it is.
    pub(crate) folder: Option<PathBuf>,
    /// That of the folder, as it was when the games were read.
    pub(crate) manifest: Option<Manifest>,
    pub(super) file: PathBuf,
}

impl Input {
    pub(super) fn all(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        let paths = || paths.iter().map(|path| path.as_ref().to_owned());
        let files =
            Vec::from_iter(paths().map(|it| if it.is_dir() { it.join(layout::GAMES) } else { it }));
        let mut seen = HashSet::new();
        let is_repeat = |file: &&PathBuf| file.canonicalize().is_ok_and(|real| !seen.insert(real));
        if let Some(file) = files.iter().find(is_repeat) {
            return Err(Error::input("this input is given twice").at(file.display()));
        } else if files.is_empty() {
            return Err(Error::input("name at least one result folder or CSV file"));
        }
        let input = |((path, label), file): (_, PathBuf)| Self {
            path,
            label,
            folder: folder_of(&file).map(Into::into),
            manifest: None,
            file,
        };
        Ok(paths().zip(labels(&files)).zip(files).map(input).collect())
    }

    /// Its manifest, unless another program than the lab wrote that.
    pub(crate) fn run(&self) -> Option<&Manifest> {
        self.manifest.as_ref().filter(|manifest| !manifest.command.is_empty())
    }

    /// The other files of a folder describe its `games.csv`, and no other file of games.
    pub(super) fn beside(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(name)).filter(|path| path.exists())
    }
}

fn folder_of(file: &Path) -> Option<&Path> {
    file.parent().filter(|_| file.ends_with(layout::GAMES))
}

/// A short name for each file: its own or its result folder's, or the path where those collide.
pub(super) fn labels(files: &[impl AsRef<Path>]) -> Vec<String> {
    first_unique(files, &[own_name])
}

/// The agent's name for each file, should it have no `agent` column. With `pool`, files whose
/// paths differ only in numbers get one name.
pub(super) fn for_nameless(inputs: &[Input], pool: bool) -> Vec<String> {
    let folder_name = |file: &Path| Some(text(path::absolute(file).ok()?.parent()?.file_name()?));
    let files = Vec::from_iter(inputs.iter().map(|input| input.file.clone()));
    first_unique(&if pool { patterns(&files) } else { files }, &[own_name, folder_name])
}

fn own_name(file: &Path) -> Option<String> {
    Some(text(folder_of(file).map_or(file.file_stem(), Path::file_name).unwrap_or(file.as_ref())))
}

fn text(name: &std::ffi::OsStr) -> String {
    name.display().to_string()
}

/// For each file, the first of the `namings` that no other file shares, or else its path.
fn first_unique(
    files: &[impl AsRef<Path>],
    namings: &[fn(&Path) -> Option<String>],
) -> Vec<String> {
    let distinct: HashSet<&Path> = files.iter().map(AsRef::as_ref).collect();
    let mut users = HashMap::<_, usize>::new();
    for (index, naming) in namings.iter().enumerate() {
        distinct.iter().for_each(|file| *users.entry((index, naming(file))).or_default() += 1);
    }
    let name = |file: &Path| {
        let mut names = namings.iter().map(|naming| naming(file)).enumerate();
        let unique = names.find(|name| name.1.is_some() && users[name] == 1);
        unique.and_then(|name| name.1).unwrap_or(text(folder_of(file).unwrap_or(file).as_os_str()))
    };
    files.iter().map(|file| name(file.as_ref())).collect()
}

/// Each path, with `*` for the numbers in which it differs from those that are otherwise the same.
fn patterns(files: &[PathBuf]) -> Vec<PathBuf> {
    let is_number = |piece: &[u8]| piece[0].is_ascii_digit();
    let texts = Vec::from_iter(files.iter().map(|file| text(file.as_os_str())));
    let pieces = Vec::from_iter(texts.iter().map(|text| {
        Vec::from_iter(text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()))
    }));
    let shapes = Vec::from_iter(pieces.iter().map(|pieces| {
        Vec::from_iter(pieces.iter().map(|&piece| (!is_number(piece)).then_some(piece)))
    }));
    let mut common = HashMap::new();
    for (shape, pieces) in shapes.iter().zip(&pieces) {
        let so_far = common.entry(shape).or_insert_with(|| pieces.clone());
        so_far.iter_mut().zip(pieces).filter(|(a, b)| a != b).for_each(|(piece, _)| *piece = b"*");
    }
    shapes
        .iter()
        .map(|shape| String::from_utf8_lossy(&common[shape].concat()).into_owned().into())
        .collect()
}

/// Adds its input's label to each name that several inputs use.
pub(super) fn keep_apart(agents: &mut [(Agent, Games)], inputs: &[Input]) {
    let shared = |field: fn(&Agent) -> &String| {
        let mut first_users = HashMap::new();
        let is_second = |it: &&Agent| {
            *first_users.entry(field(it).clone()).or_insert(it.origin.input) != it.origin.input
        };
        HashSet::<_>::from_iter(agents.iter().map(|it| &it.0).filter(is_second).map(field).cloned())
    };
    let (names, tables) = (shared(|agent| &agent.name), shared(|agent| &agent.table));
    let mut taken = HashSet::<_>::from_iter(agents.iter().map(|(agent, _)| agent.name.clone()));
    for (agent, _) in agents {
        let label = format!(" ({})", inputs[agent.origin.input].label);
        agent.table += if tables.contains(&agent.table) { &label } else { "" };
        if names.contains(&agent.name) {
            while !taken.insert(agent.name.clone()) {
                agent.name += &label;
            }
        }
    }
}
