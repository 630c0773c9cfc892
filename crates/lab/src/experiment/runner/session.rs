//! Playing the games that a folder lacks into it.

use std::path::Path;

use super::{Machine, Pool, briefing};
use crate::base::error::Result;
use crate::base::text::human;
use crate::base::watch::Counter;
use crate::experiment::config::Variant;
use crate::experiment::folder::{Shard, Writer};

pub(super) struct Session<'a> {
    pub(super) machine: &'a Machine,
    pub(super) shard: Option<Shard>,
    pub(super) out: &'a Path,
    pub(super) fresh: bool,
    pub(super) pool: &'a Pool<'a>,
    pub(super) writer: &'a mut Writer,
    /// `None` until there is a game to play.
    pub(super) counter: Option<Counter<'a>>,
}

impl<'a> Session<'a> {
    pub(super) fn variants(&self) -> &'a [Variant] {
        &self.pool.plan.variants
    }

    /// Plays until each variant has this folder's share of the games below its number in `ends`.
    pub(super) fn play_up_to(&mut self, ends: &[u64]) -> Result<()> {
        let variants = self.variants();
        let saved = Vec::from_iter(variants.iter().map(|it| self.writer.games_of(&it.name)));
        let saved = &saved;
        // Game by game across the agents, so that a run cut short has about as many of each.
        let games = self.part().games(ends.iter().copied().max().unwrap_or(0));
        let jobs = games.flat_map(|game| {
            let is_due =
                move |&index: &usize| game < ends[index] && !saved[index].contains(game as usize);
            (0..variants.len()).filter(is_due).map(move |index| (&variants[index], game))
        });
        let mut jobs = jobs.peekable();
        if jobs.peek().is_none() {
            return Ok(());
        }
        let mut counter = self.counter.take().map_or_else(|| self.begin(), Ok)?;
        let outcome = self.pool.play(jobs, &mut counter, |bundles| self.writer.save(bundles));
        self.counter = Some(counter);
        outcome.map_err(|error| match self.writer.is_in_place() {
            true => error.with_help(self.how_to_carry_on()),
            false => error,
        })
    }

    fn begin(&mut self) -> Result<Counter<'a>> {
        let (machine, shard, watch) = (self.machine, self.shard, self.pool.watch);
        let (plan, [saved, total]) = (self.pool.plan, self.progress());
        self.writer.begin()?;
        let shard = shard.map_or(String::new(), |shard| format!(", shard {shard}"));
        let agents = human::counted(plan.variants.len() as u64, "agent");
        let at_most = if plan.stop.is_some() { "at most " } else { "" };
        let games = human::counted(total, "game");
        let threads = human::counted(machine.threads() as u64, "thread");
        let (name, backend) = (&plan.source.name, machine.backend.name());
        watch.note(format!(
            "Running {name}{shard}: {agents}, {at_most}{games} in all, on {threads} ({backend})"
        ));
        briefing::tell(plan, machine.threads(), watch);
        if saved > 0 {
            watch.note(format!("Carrying on after {}", human::counted(saved, "saved game")));
        }
        Ok(watch.counter(saved, total, "games"))
    }

    fn how_to_carry_on(&self) -> String {
        let [saved, total] = self.progress().map(human::count);
        let out = self.out.display();
        let command = if self.fresh { "command without --fresh" } else { "command" };
        format!("{saved} of {total} games are saved in {out}; the same {command} carries on")
    }

    /// The games that are saved, and the most that are due.
    fn progress(&self) -> [u64; 2] {
        let saved = self
            .variants()
            .iter()
            .map(|it| self.writer.games_of(&it.name).count_ones(..) as u64)
            .sum();
        [saved, self.part().game_count(self.pool.plan.games) * self.variants().len() as u64]
    }

    fn part(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }
}
