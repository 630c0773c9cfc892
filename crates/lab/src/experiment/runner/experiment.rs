//! One run: claim the folder, and play and save the games that it lacks.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use search::Registry;

use super::collect::EarlierBook;
use super::session::Session;
use super::{Examiner, Machine, Pool, Prepared, briefing, describe, resume, stopping};
use crate::base::error::{Error, Result};
use crate::base::files::is_same_file;
use crate::base::text::FileNames;
use crate::base::watch::Watch;
use crate::experiment::book::Book;
use crate::experiment::config::{BookSource, Plan, Record};
use crate::experiment::folder::{Finished, Folder, Manifest, Shard, Writer, layout};

/// What `vouch` calls the agent of the book's recipe.
const BOOK: &str = "book.agent";

type Names = HashSet<String>;

pub(crate) struct Experiment<'a> {
    pub(crate) plan: &'a Plan,
    /// The one that the plan was read with.
    pub(crate) registry: &'a Registry,
    pub(crate) machine: &'a Machine,
    pub(crate) shard: Option<Shard>,
    /// The tables and variants to play, or none for all.
    pub(crate) only: &'a [String],
    pub(crate) out: &'a Path,
    /// Whether to delete the games of the agents that `only` names, or else all.
    pub(crate) fresh: bool,
    /// The tables and variants that play as before, by the user's word, though they have changed.
    pub(crate) vouch: &'a [String],
    pub(crate) watch: &'a Watch,
}

/// Where a plan's results go unless the user says otherwise.
pub(crate) fn default_folder(plan: &Plan) -> PathBuf {
    Path::new("results").join(FileNames::default().claim(&plan.source.name))
}

/// Refuses a plan that cannot be split into shards like this one.
pub(crate) fn check_shard(plan: &Plan, shard: Shard) -> Result<()> {
    if plan.stop.is_some() && shard.count > 1 {
        return Err(Error::input(
            "`stop` must see all games as they end, so it cannot have shards",
        )
        .with_help("run it as one process on many threads, or take `stop` out"));
    }
    shard.check_fits(plan.games)
}

impl Experiment<'_> {
    /// Makes the checks and remarks that need no folder, and returns the plan of what would play.
    pub(crate) fn rehearse(&self) -> Result<Plan> {
        let plan = self.asked()?;
        for part in plan.parts() {
            if let Some(BookSource::File(file)) = &part.book {
                Book::read(file, &part)?;
            }
        }
        briefing::tell(&plan, self.machine.threads(), self.watch);
        Ok(plan)
    }

    /// Plays the missing games, if there are any, and exports them all.
    pub(crate) fn play(&self) -> Result<Finished> {
        let asked = self.asked()?;
        let agents = Vec::from_iter(self.vouch.iter().filter(|name| *name != BOOK).cloned());
        let [named, vouched] = [self.plan.only(self.only)?, self.plan.only(&agents)?];
        let mut folder = Folder::claim(self.out, self.fresh && self.only.is_empty(), self.watch)?;
        let names = |plan: &Plan| -> Names {
            resume::respelled(plan, &folder).variants.into_iter().map(|it| it.name).collect()
        };
        let [asked, named, vouched] = [&asked, &named, &vouched].map(names);
        let plan = &resume::respelled(self.plan, &folder);
        if self.fresh {
            folder.forget(|name| named.contains(name));
        }
        Experiment { plan, ..*self }.play_in(folder, &asked, &vouched)
    }

    fn play_in(&self, mut folder: Folder, asked: &Names, vouched: &Names) -> Result<Finished> {
        let Self { registry, machine, shard, out, fresh, watch, .. } = *self;
        let mut plan = resume::resumed(self.plan, &mut folder, registry, watch)?;
        let mut manifest = Manifest { shard, ..describe::manifest(self.plan, &plan, machine) };
        let config = describe::with_code(&manifest.agents, &plan, |name| !asked.contains(name));
        manifest.agents.retain(|agent| asked.contains(&agent.name));
        plan.variants.retain(|variant| asked.contains(&variant.name));
        let plan = &plan;

        // Once before training and building, which may take long, and again when hashes are known.
        let parts = plan.parts();
        let earlier = |part: &Plan| folder.earlier()?.find_arena(&part.arena);
        parts.iter().for_each(|part| describe::add_arena(&mut manifest, part, earlier(part)));
        folder.check(&manifest)?;
        let is_vouched_for = self.vouch.iter().any(|name| name == BOOK);
        let mut arenas = Vec::new();
        for part in parts {
            let book = earlier(&part).and_then(|arena| arena.book.as_ref());
            let book = book.map(|entry| EarlierBook { entry, is_vouched_for });
            let prepared = Prepared::new(part, book, registry, machine, watch)?;
            describe::add_resources(&mut manifest, &prepared);
            folder.check(&manifest)?;
            arenas.push(prepared);
        }
        let examiners = arenas.iter().map(|Prepared { plan, setup, .. }| Examiner {
            plan,
            registry,
            setup,
            machine,
            watch,
        });
        resume::add_fingerprints(&mut manifest, &folder, &Vec::from_iter(examiners), vouched)?;
        let lacks_decisions = plan.record == Record::Decisions
            && folder.earlier().is_some_and(|earlier| earlier.record != Record::Decisions);
        let mut writer = Writer::open(folder, manifest, &config)?;
        if lacks_decisions {
            watch.warn("the games saved so far have no decisions; --fresh plays them again");
        }

        let (log, cancel) = (writer.program_log(), watch.new_halt_flag());
        for Prepared { setup, .. } in &mut arenas {
            (setup.log, setup.cancel) = (log.clone(), cancel.clone());
        }
        let conditions = arenas.iter().map(Prepared::conditions).collect();
        let pool = &Pool::new(plan, conditions, machine.threads(), watch)?;
        let mut session =
            Session { machine, shard, out, fresh, pool, writer: &mut writer, counter: None };
        let mut ends = vec![plan.games; plan.variants.len()];
        match stopping::Rule::of(self.plan) {
            Some(stop) => {
                let books = arenas.iter().filter_map(|arena| arena.book.as_ref());
                let positions = books.map(Book::distinct_positions).min();
                ends = stopping::play(&mut session, &stop, positions)?;
            }
            None => session.play_up_to(&ends)?,
        }
        drop(session);
        if !writer.has_begun() {
            let out = self.out.display();
            watch.note(format!(
                "{out} is already complete; raise --games to extend it, or add --fresh"
            ));
        }
        let ends = HashMap::<_, _>::from_iter(plan.variants.iter().map(|it| &it.name).zip(ends));
        writer.finish(|agent| ends[&agent.name])
    }

    /// The plan of the variants that are asked for, and of those that `stop` tests them against.
    fn asked(&self) -> Result<Plan> {
        let mut plan = self.plan.clone();
        if !self.only.is_empty() {
            let named = plan.only(self.only)?;
            let bases = stopping::Rule::of(self.plan).map_or(vec![], |rule| rule.bases_of(&named));
            plan = plan.only(&[self.only, &bases].concat())?;
        }
        check_shard(&plan, self.shard.unwrap_or(Shard::WHOLE))?;
        self.machine.check_memory(&plan)?;
        let games_file = self.out.join(layout::GAMES);
        if matches!(&plan.book, Some(BookSource::File(book)) if is_same_file(book, &games_file)) {
            let message = format!("will not write {}: it is the book", games_file.display());
            return Err(Error::input(message).with_help("choose another --out"));
        }
        Ok(plan)
    }
}
