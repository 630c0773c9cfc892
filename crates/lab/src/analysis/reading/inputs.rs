//! Gathering result folders and files into one set of agents, with what a reader must know of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::games::GamesFile;
use super::latency::LatencyFile;
use super::run_state::RunState;
use super::sheet::column_name;
use super::{Agent, Games, Measure, Reference, columns, names, pool, references, trainings};
use crate::analysis::Options;
use crate::base::error::{Error, Result};
use crate::base::files::read_steadily;
use crate::base::text::{escape, human, suggestion};
use crate::experiment::folder::layout;

/// The rows of data that are left when a spreadsheet cuts a longer file.
const SPREADSHEET_ROWS: usize = (1 << 20) - 1;

/// A result folder or a file of games.
pub(crate) struct Input {
    /// As the user gave it.
    pub(crate) path: PathBuf,
    /// Short, and unique among the inputs.
    pub(crate) label: String,
    /// The result folder that it is, or whose `games.csv` it is.
    pub(crate) folder: Option<PathBuf>,
}

#[derive(Default)]
pub(crate) struct Results {
    pub(crate) inputs: Vec<Input>,
    /// In the order of the inputs, then of their rows. Each has at least one game.
    pub(crate) agents: Vec<(Agent, Games)>,
    pub(crate) references: Vec<Reference>,
    /// Sentences that belong beside the figures, such as that a run is partial.
    pub(crate) notes: Vec<String>,
    /// Doubts about how a file was saved.
    pub(crate) warnings: Vec<String>,
}

impl Results {
    /// Reads one or more result folders or files of games.
    pub(crate) fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Self> {
        let files: Vec<PathBuf> = paths.iter().map(|path| games_file(path.as_ref())).collect();
        check_files(&files)?;
        let (labels, renamings) = (names::labels(&files), columns::renamings(&options.columns)?);
        let (mut inputs, mut headers) = (Vec::new(), HashSet::new());
        for (file, nameless) in files.iter().zip(names::for_nameless(&files, options.pool)) {
            // A run may begin or end while its files are read.
            let manifest = folder_of(file).map(|folder| folder.join(layout::MANIFEST));
            inputs.push(read_steadily(manifest.as_deref(), || {
                let run = beside(file, layout::MANIFEST).map(|path| RunState::read(&path));
                let run = run.transpose()?.unwrap_or_default();
                let mut games = GamesFile::read(file, &run, &renamings, &nameless)?;
                headers.extend(games.header.drain(..).map(|heading| column_name(&heading)));
                Self::of_one(file, &run, games)
            })?);
        }
        refuse_unused(&renamings, &headers)?;
        let renamed = !options.pool && names::keep_apart(&mut inputs, &labels);

        let mut all = Self { notes: joined_notes(&inputs, &labels), ..Self::default() };
        for (index, (mut input, label)) in inputs.into_iter().zip(labels).enumerate() {
            let (path, folder) = (paths[index].as_ref().into(), folder_of(&files[index]));
            all.inputs.push(Input { path, label, folder: folder.map(Into::into) });
            for (agent, games) in &mut input.agents {
                agent.origin.input = index;
                trainings::mark(agent, games);
            }
            all.agents.extend(input.agents);
            all.warnings.extend(input.warnings);
            for reference in input.references {
                if !all.references.contains(&reference) {
                    all.references.push(reference);
                }
            }
        }
        if renamed {
            all.notes.push("Agents of the same name in different inputs are kept apart.".into());
        }
        if options.pool {
            pool::join(&mut all)?;
        }
        Ok(all)
    }

    fn of_one(file: &Path, run: &RunState, games: GamesFile) -> Result<Self> {
        if games.agents.is_empty() {
            let problem = match run.is_complete() {
                true => "the file holds no games",
                false => "the run is partial, and no agent has finished its first game",
            };
            return Err(Error::input(problem).at(file.display()));
        }
        let mut results = Self {
            notes: notes(&games, run),
            agents: games.agents,
            references: beside(file, layout::REFERENCES)
                .map_or(Ok(vec![]), |at| references::read(&at))?,
            warnings: games.warning.into_iter().collect(),
            ..Self::default()
        };
        if let Some(path) = beside(file, layout::LATENCY).filter(|_| run.is_complete()) {
            results.add_latency(LatencyFile::read(&path)?);
        }
        Ok(results)
    }

    fn add_latency(&mut self, mut file: LatencyFile) {
        self.warnings.extend(file.warning);
        let mut mismatched = 0;
        for (agent, games) in &mut self.agents {
            agent.latency = file.histograms.remove(&agent.name);
            let timed = agent.latency.as_ref().map_or(0.0, |latency| latency.count);
            let moves: f64 = games.values(Measure::Moves).sum();
            mismatched += u64::from(!agent.partial && moves > 0.0 && moves != timed);
        }
        if mismatched > 0 {
            self.notes.push(format!(
                "For {}, latency.csv does not count the same moves as games.csv.",
                human::counted(mismatched, "agent")
            ));
        }
    }
}

fn notes(file: &GamesFile, run: &RunState) -> Vec<String> {
    let counts = || file.agents.iter().map(|(_, games)| games.count());
    let mut notes = file.notes.clone();
    let partial = file.agents.iter().filter(|(agent, _)| agent.partial).count() as u64;
    if !run.is_complete() {
        let plan = run.planned_games().map(|games| format!(" of {}", human::count(games)));
        let left_out = format!(
            " Left out: {} that finished ahead of an earlier one, since short games finish first.",
            human::counted(file.left_out as u64, "game")
        );
        notes.push(format!(
            "This run is partial: each agent has at most {}{} games.{}",
            human::count(counts().max().unwrap_or(0) as u64),
            plan.unwrap_or_default(),
            if file.left_out > 0 { &left_out } else { "" },
        ));
    } else if partial > 0 {
        let agents = human::counted(partial, "agent");
        notes
            .push(format!("The games of {agents} are unfinished. Those after a gap are left out."));
    } else if counts().sum::<usize>() == SPREADSHEET_ROWS {
        notes.push("The file ends at a spreadsheet's last row, so games may be missing.".into());
    } else if let Some(planned) = file.agents.iter().find_map(|(agent, games)| {
        run.games_due(&agent.name).filter(|&due| due != games.count() as u64)
    }) {
        let planned = human::counted(planned, "game");
        notes.push(format!("The manifest lists {planned} for each agent, but games.csv differs."));
    }
    if let Some(shard) = run.shard {
        notes.push(format!("This is only shard {shard}."));
    }
    for (measure, name, _) in Measure::COLUMNS {
        // A game whose moves were all forced has no tree.
        let may_be_empty = matches!(measure, Measure::TreeDepth | Measure::TreeNodes);
        let has_gaps =
            |(_, games): &(_, Games)| (1..games.count()).contains(&games.values(measure).count());
        if !may_be_empty && file.agents.iter().any(has_gaps) {
            notes.push(format!("Some games have no {name}, so its figures are from the others."));
        }
    }
    notes
}

/// Each note with its input's label, but only once if it holds for all of them.
fn joined_notes(inputs: &[Results], labels: &[String]) -> Vec<String> {
    let is_common = |note: &String| inputs.iter().all(|input| input.notes.contains(note));
    let mut notes = inputs.first().map(|input| input.notes.clone()).unwrap_or_default();
    notes.retain(is_common);
    let labelled = inputs.iter().zip(labels).flat_map(|(input, label)| {
        let own = input.notes.iter().filter(|note| !notes.contains(note));
        own.map(move |note| format!("{label}: {note}"))
    });
    [notes.clone(), labelled.collect()].concat()
}

/// A `--column` that fits no file is probably misspelt.
fn refuse_unused(renamings: &[(String, String)], headers: &HashSet<String>) -> Result<()> {
    let is_unused = |theirs: &&String| !theirs.is_empty() && !headers.contains(*theirs);
    let Some(theirs) = renamings.iter().map(|pair| &pair.1).find(is_unused) else { return Ok(()) };
    Err(Error::input(format!("--column: no file has a column {}", escape::quoted(theirs)))
        .with_help(suggestion(theirs, headers.iter().map(String::as_str))))
}

fn games_file(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(layout::GAMES) } else { path.into() }
}

/// The result folder, if `file` is the `games.csv` of one.
pub(super) fn folder_of(file: &Path) -> Option<&Path> {
    file.parent().filter(|_| file.ends_with(layout::GAMES))
}

/// The other files of a folder describe its `games.csv`, and no other file of games.
fn beside(file: &Path, name: &str) -> Option<PathBuf> {
    Some(folder_of(file)?.join(name)).filter(|path| path.exists())
}

fn check_files(files: &[PathBuf]) -> Result<()> {
    if files.is_empty() {
        return Err(Error::input("there is no result folder or file to read"));
    }
    let mut seen = HashSet::new();
    let is_repeat = |file: &&PathBuf| file.canonicalize().is_ok_and(|real| !seen.insert(real));
    match files.iter().find(is_repeat) {
        Some(file) => Err(Error::input("this input is given twice").at(file.display())),
        None => Ok(()),
    }
}
