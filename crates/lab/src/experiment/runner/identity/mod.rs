//! Telling whether an agent is still the one that played some earlier games.
//!
//! A change can hide in a closure, or in a file that no parameter names. So beside the hashes of
//! its code, an agent's [`Fingerprint`] holds its answers on fixed positions.

mod answers;
mod code;

use std::time::{Duration, Instant};

use rayon::prelude::*;
use search::{Registry, Setup};

use self::answers::Interview;
pub(super) use self::code::Code;
use super::Machine;
use crate::base::error::{Error, Result};
use crate::base::text::human;
use crate::base::threads;
use crate::base::watch::Watch;
use crate::experiment::config::{Plan, Variant};
use crate::experiment::folder::{Fingerprint, answers_agree};

/// Before other answers count as a change, so many new players must give them, or the fewest if
/// they are slow to start.
const CONFIRMATIONS: std::ops::Range<u32> = 3..16;
const CONFIRMING: Duration = Duration::from_secs(3);
/// A failure that took this long is not left for the first game to find again.
const SLOW_FAILURE: Duration = Duration::from_secs(10);
const MOST_SHOWN: usize = 8;

/// Examines the variants of a plan. They get players of their own, so no game is affected.
pub(crate) struct Examiner<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) registry: &'a Registry,
    pub(crate) setup: &'a Setup,
    pub(crate) machine: &'a Machine,
    pub(crate) watch: &'a Watch,
}

pub(crate) struct Examined {
    /// The earlier one, unless there was none or the agent has changed.
    pub(crate) fingerprint: Fingerprint,
    /// How it has changed, in words.
    pub(crate) change: Option<String>,
}

impl Examiner<'_> {
    /// Holds each variant against the fingerprint that it had `earlier`.
    pub(crate) fn examine<'e>(
        &self,
        earlier: impl Fn(&Variant) -> Option<&'e Fingerprint> + Sync,
    ) -> Result<Vec<Examined>> {
        let Self { plan, registry, setup, machine, watch } = *self;
        let (code, interview) = (Code::new(plan), Interview::new(plan, registry, setup));
        let examine = |variant| examine(variant, earlier(variant), &code, &interview);
        let threads = threads::pool(machine.threads().min(plan.variants.len()))?;
        let examined = threads.install(|| plan.variants.par_iter().map(examine).collect());
        watch.check().and(examined)
    }
}

fn examine(
    variant: &Variant,
    earlier: Option<&Fingerprint>,
    code: &Code,
    interview: &Interview,
) -> Result<Examined> {
    let known = earlier.map_or(0, |earlier| earlier.answers.split_whitespace().count());
    let (files, started) = (code.files_of(variant), Instant::now());
    // An agent need not cope with positions from outside its games, unless it did before.
    let answers = interview.answers(variant, known).or_else(|cause| {
        if known == 0 && started.elapsed() < SLOW_FAILURE {
            return Ok(String::new());
        }
        let message = format!("agent `{}` failed on a fixed position: {cause}", variant.name);
        Err(Error::failed(message).caused_by(cause))
    })?;
    let fingerprint = Fingerprint { code: code.hashes(variant, files), answers };
    let Some(earlier) = earlier else { return Ok(Examined { fingerprint, change: None }) };

    // An agent that is random only now and then, or once as it starts, can seem to repeat.
    let is_random = || {
        let started = Instant::now();
        let has_time = |&count: &u32| count < CONFIRMATIONS.start || started.elapsed() < CONFIRMING;
        let mut again = (0..CONFIRMATIONS.end).take_while(has_time);
        again.any(|_| {
            let answers = interview.answers(variant, known);
            answers.is_ok_and(|it| it.is_empty() || !answers_agree(&it, &fingerprint.answers))
        })
    };
    let change = fingerprint.difference(earlier);
    let change = change.filter(|_| fingerprint.other_code(earlier).is_some() || !is_random());
    let fingerprint = if change.is_some() { fingerprint } else { earlier.clone() };
    Ok(Examined { fingerprint, change })
}

/// Refuses to use the games in `place` if there are `changes`: an agent's name, and what differs.
pub(crate) fn refuse_changes(place: &str, changes: &[(&str, String)], help: &str) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let lines = changes.iter().map(|(name, change)| format!("agent `{name}`: {change}"));
    let lines = human::abridged(lines, MOST_SHOWN).join("\n    ");
    let problem = format!("{place} holds games of an agent that has changed since:\n    {lines}");
    Err(Error::input(problem).with_help(help))
}
