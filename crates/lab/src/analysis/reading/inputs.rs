//! Gathering result folders and files into one set of agents, with what a reader must know of them.

use std::collections::HashSet;
use std::path::Path;

use super::agent::Agent;
use super::games::GamesFile;
use super::measures::{Games, Measure};
use super::names::{self, Input};
use super::references::{self, Reference};
use super::run_state::RunState;
use super::sheet::column_name;
use super::{columns, latency, pool, trainings};
use crate::analysis::Options;
use crate::base::error::{Error, Result};
use crate::base::files::read_steadily;
use crate::base::grouping::grouped;
use crate::base::text::{escape, human};
use crate::experiment::folder::{Manifest, is_among, layout};

/// The rows of data that are left when a spreadsheet cuts a longer file.
const SPREADSHEET_ROWS: usize = (1 << 20) - 1;

#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) inputs: Vec<Input>,
    /// In the order of the inputs, then of their rows. Each has at least one game.
    pub(crate) agents: Vec<(Agent, Games)>,
    pub(crate) references: Vec<Reference>,
    /// Sentences that belong beside the figures, such as that a run is partial.
    pub(crate) notes: Vec<String>,
}

impl Gathered {
    /// Reads one or more result folders or files of games.
    pub(crate) fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Self> {
        let (mut inputs, renamings) = (Input::all(paths)?, columns::renamings(&options.columns)?);
        let (mut all, mut headers, mut notes) = (Self::default(), HashSet::new(), Vec::new());
        for (index, nameless) in names::for_nameless(&inputs, options.pool).iter().enumerate() {
            let input = &mut inputs[index];
            // A run may begin or end while its files are read.
            let manifest = input.folder.as_ref().map(|folder| folder.join(layout::MANIFEST));
            let file = read_steadily(manifest.as_deref(), || {
                read(input, &renamings, nameless, options.dropped)
            })?;
            headers.extend(file.header.iter().map(|heading| column_name(heading)));
            notes.extend(file.notes.into_iter().map(|note| (note, input.label.clone())));
            for (mut agent, mut games) in file.agents {
                agent.origin.input = index;
                let is_vouched_for = is_among(&options.vouch, [&agent.name, &agent.table]);
                trainings::mark(&agent, &mut games, is_vouched_for);
                all.agents.push((agent, games));
            }
            if let Some(path) = input.beside(layout::REFERENCES) {
                references::add(&path, &mut all.references)?;
            }
        }
        let is_unused = |theirs: &&String| !theirs.is_empty() && !headers.contains(*theirs);
        if let Some(theirs) = renamings.iter().map(|pair| &pair.1).find(is_unused) {
            let problem = format!("--column: no file has a column {}", escape::quoted(theirs));
            return Err(Error::input(problem)
                .with_help(human::suggestion(theirs, headers.iter().map(String::as_str))));
        }
        for (note, users) in grouped(notes, |it| it.0.clone()) {
            let labels = human::abridged(users.iter().map(|it| it.1.clone()), 3).join(", ");
            all.notes.push(if users.len() == inputs.len() {
                note
            } else {
                format!("{labels}: {note}")
            });
        }
        pool::join_trainings(&mut all.agents);
        if options.pool {
            all.notes.push(pool::join(&mut all.agents, &inputs, &options.vouch)?);
        } else {
            names::keep_apart(&mut all.agents, &inputs);
        }
        Ok(Self { inputs, ..all })
    }
}

fn read(
    input: &mut Input,
    renamings: &[(String, String)],
    nameless: &str,
    with_dropped: bool,
) -> Result<GamesFile> {
    let folder = input.beside(layout::MANIFEST).and(input.folder.as_deref());
    input.manifest = folder.map(Manifest::read).transpose()?;
    let run = RunState::new(input.manifest.clone());
    let mut file = GamesFile::read(&input.file, &run, renamings, nameless)?;
    // Such an agent may differ from the others of its table in ways that its name does not show.
    let dropped = file.agents.extract_if(.., |it| !with_dropped && run.agent(&it.0.name).dropped);
    let names = human::abridged(dropped.map(|(agent, _)| agent.name), 3).join(", ");
    if !names.is_empty() {
        file.notes
            .push(format!("No longer in the config, and shown only with --dropped: {names}."));
    }
    if file.agents.is_empty() {
        let problem = match run.manifest.complete {
            true => "the file holds no games",
            false => "the run is partial, and no agent has finished its first game",
        };
        return Err(Error::input(problem).at(input.file.display()));
    }
    file.notes.extend(missing_games(&file, &run));
    if let Some(path) = input.beside(layout::LATENCY).filter(|_| run.manifest.complete) {
        file.notes.extend(latency::add(&path, &mut file.agents)?);
    }
    Ok(file)
}

/// Notes on the games and cells that are not there.
fn missing_games(file: &GamesFile, run: &RunState) -> Vec<String> {
    let counts = || file.agents.iter().map(|(_, games)| games.count());
    let mut notes = Vec::new();
    let partial = file.agents.iter().filter(|(agent, _)| agent.partial).count() as u64;
    if !run.manifest.complete {
        let plan = human::count(run.manifest.part().game_count(run.manifest.games));
        let left_out = format!(
            " Left out: {} that finished ahead of an earlier one, since short games finish first.",
            human::counted(file.left_out as u64, "game")
        );
        notes.push(format!(
            "This run is partial: each agent has at most {} of {plan} games.{}",
            human::count(counts().max().unwrap_or(0) as u64),
            if file.left_out > 0 { &left_out } else { "" },
        ));
    } else if partial > 0 {
        let agents = human::counted(partial, "agent");
        notes
            .push(format!("The games of {agents} are unfinished. Those after a gap are left out."));
    } else if counts().sum::<usize>() == SPREADSHEET_ROWS {
        notes.push("The file ends at a spreadsheet's last row, so games may be missing.".into());
    } else if let Some(planned) = file.agents.iter().find_map(|(agent, games)| {
        let due = run.manifest.share_of(run.agent(&agent.name));
        (run.has_manifest && due != games.count() as u64).then_some(due)
    }) {
        let planned = human::counted(planned, "game");
        notes.push(format!("The manifest lists {planned} for each agent, but games.csv differs."));
    }
    if let Some(shard) = run.manifest.shard {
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
