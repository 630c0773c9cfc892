//! Joining the shards of one experiment.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::claim::in_use;
use super::differences::{differences, remedy};
use super::growth::START_AGAIN;
use super::journal::Journal;
use super::{AgentEntry, Environment, Finished, Folder, Manifest, Writer, is_among};
use crate::base::error::{Error, Result};
use crate::base::files::{FolderLock, is_same_file};
use crate::base::text::human;
use crate::base::watch::Watch;

const MOST_GAPS_SHOWN: usize = 20;

/// Every shard of one experiment, each finished and there once.
pub(crate) struct Shards {
    folders: Vec<PathBuf>,
    /// The hashes of all their frames.
    frames: HashSet<u64>,
    /// The manifest of the whole.
    manifest: Manifest,
}

impl Shards {
    /// Checks that `folders` make one whole. There must be at least one. The user may `vouch` for
    /// tables and variants whose fingerprints differ.
    pub(crate) fn read(
        folders: &[PathBuf],
        allow_mixed_builds: bool,
        vouch: &[String],
    ) -> Result<Self> {
        let mut whole = Manifest::read(&folders[0])?;
        for folder in folders {
            let manifest = Manifest::read(folder)?;
            check_same_experiment((&folders[0], &whole), (folder, &manifest))?;
            check_same_agents((&folders[0], &whole), (folder, &manifest), vouch)?;
            add_shard(&mut whole, manifest);
        }

        let mut homes: Vec<Option<&Path>> = vec![None; whole.part().count as usize];
        let (mut frames, mut faults) = (HashSet::new(), Vec::new());
        let mut totals = vec![0; whole.agents.len()];
        for folder in folders {
            let (shard, here) = (Manifest::read(folder)?.part(), folder.display());
            if let Some(other) =
                homes.get_mut(shard.index as usize).and_then(|it| it.replace(folder))
            {
                faults
                    .push(format!("shard {shard} is given twice: {} and {here}", other.display()));
            }
            let journal = open_idle(folder)?;
            let saved = |agent: &AgentEntry| journal.count_of(&agent.name);
            let asked = || whole.agents.iter().filter(|agent| !agent.left_out);
            let due = |agent| shard.game_count(whole.games_of(agent));
            if let Some(AgentEntry { name, .. }) = asked().find(|it| saved(it) != due(it)) {
                let (saved, due): (u64, u64) = (asked().map(saved).sum(), asked().map(due).sum());
                faults.push(format!(
                    "shard {shard} in {here} is unfinished: {saved} of {due} games, as for `{name}`"
                ));
            }
            totals.iter_mut().zip(&whole.agents).for_each(|(total, agent)| *total += saved(agent));
            frames.extend(journal.places().map(|place| place.hash));
        }
        faults.extend(gaps(&homes));
        if !faults.is_empty() {
            let faults = faults.join("\n    ");
            return Err(Error::input(format!("the shards do not make one run:\n    {faults}"))
                .with_help("give each shard once; `lab run --shard I/N` finishes one"));
        }
        if let (false, Some(builds)) = (allow_mixed_builds, whole.mixture(Environment::build)) {
            return Err(Error::input(format!("the shards come from different builds: {builds}"))
                .with_help("add --allow-mixed-builds if you know that they play alike"));
        }
        for (agent, total) in whole.agents.iter_mut().zip(totals) {
            agent.partial = total != agent.games.unwrap_or(whole.games);
        }
        Ok(Self { folders: folders.to_vec(), frames, manifest: Manifest { shard: None, ..whole } })
    }

    /// Copies every game into `out`. Games that are there already must be among them, as they are
    /// after an earlier or an interrupted merge, unless `fresh`.
    pub(crate) fn copy_into(self, out: &Path, fresh: bool, watch: &Watch) -> Result<Finished> {
        if self.folders.iter().any(|shard| is_same_file(shard, out)) {
            return Err(Error::input(format!("--out {} is one of the shards", out.display())));
        }
        let mut folder = Folder::claim(out, fresh, watch)?;
        if let Some(earlier) = folder.earlier.take()
            && earlier.journal.places().any(|place| !self.frames.contains(&place.hash))
        {
            let message = format!("{} holds games that the shards do not", out.display());
            return Err(Error::input(message).with_help(START_AGAIN));
        }
        let games = self.manifest.games;
        let mut writer = Writer::open(folder, self.manifest, &[])?;
        writer.begin()?;
        for shard in &self.folders {
            watch.check()?;
            writer.copy_games(&open_idle(shard)?)?;
        }
        writer.finish(|agent| agent.games.unwrap_or(games))
    }
}

/// An agent is due in every shard, unless all that have it have left it out.
fn add_shard(whole: &mut Manifest, shard: Manifest) {
    whole.add_environments(&shard);
    whole.add_facts(&shard);
    let places = HashMap::<_, _>::from_iter(whole.agents.iter().map(|it| it.name.clone()).zip(0..));
    for agent in shard.agents {
        match places.get(&agent.name) {
            Some(&place) if !agent.left_out && whole.agents[place].left_out => {
                whole.agents[place] = agent
            }
            Some(&place) => {
                let known = &mut whole.agents[place].fingerprint;
                *known = known.take().or(agent.fingerprint);
            }
            None => whole.agents.push(agent),
        }
    }
}

fn check_same_experiment(first: (&Path, &Manifest), next: (&Path, &Manifest)) -> Result<()> {
    let (old, new) = (first.1, next.1);
    let cause = if let Some(differences) = differences(old, new) {
        differences
    } else if old.games != new.games {
        format!(" {} games against {}", old.games, new.games)
    } else if old.part().count != new.part().count {
        format!(" {} shards against {}", old.part().count, new.part().count)
    } else {
        return Ok(());
    };
    let (first, next) = (first.0.display(), next.0.display());
    Err(Error::input(format!("the config differs between {first} and {next}:{cause}")))
}

fn check_same_agents(
    (first, old): (&Path, &Manifest),
    (next, new): (&Path, &Manifest),
    vouch: &[String],
) -> Result<()> {
    let known = HashMap::<_, _>::from_iter(old.agents.iter().map(|agent| (&agent.name, agent)));
    let doubted = new.agents.iter().filter(|it| !is_among(vouch, [&it.name, &it.table]));
    let mut changes =
        doubted.filter_map(|it| Some((&*it.name, it.other_fingerprint(known.get(&it.name)?)?)));
    let Some((name, change)) = changes.next() else { return Ok(()) };
    let (first, next) = (first.display(), next.display());
    let [again, vouch] = ["--fresh --only", "--vouch"].map(|flag| remedy(flag, [name]));
    Err(Error::input(format!("agent `{name}` is not the same in {first} and {next}: {change}"))
        .with_help(format!("run the older shard with {again}, or add {vouch} if both play alike")))
}

fn open_idle(folder: &Path) -> Result<Journal> {
    if FolderLock::is_taken(folder) { Err(in_use(folder)) } else { Journal::open(folder) }
}

fn gaps(homes: &[Option<&Path>]) -> Option<String> {
    let missing = (0..homes.len()).filter(|&index| homes[index].is_none());
    let gaps =
        human::abridged(missing.map(|index| format!("{index}/{}", homes.len())), MOST_GAPS_SHOWN);
    (!gaps.is_empty()).then(|| format!("missing shards: {}", gaps.join(", ")))
}
