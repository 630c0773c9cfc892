//! Asking an agent about fixed positions.

use std::cmp::Reverse;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use engine::{Game, Rules, Size};
use search::{AgentError, Blueprint, Decision, Player, Registry, Setup, Spec, Value};

use crate::experiment::config::{Plan, Variant};
use crate::experiment::folder::{Fingerprint, answers_agree};
use crate::experiment::runner::game::without_panic;
use crate::experiment::runner::patience;

/// Stored answers belong to this seed and to [`positions`], so neither may change.
const SEED: u64 = 2048;
/// Values tell much, so an agent that gives them is asked about the fewest positions. One that only
/// moves is asked about up to so many while there is time.
const MOST_POSITIONS: u64 = 128;
/// All positions are asked again at least once, and this often while there is time.
const MOST_REPEATS: usize = 7;
/// The time for more positions, and again for more repeats. The variants share it.
const SPARE_TIME: Duration = Duration::from_millis(20);
/// The clock does not repeat, so a timed search is given this many simulations instead.
const SIMULATIONS: i64 = 400;
/// A timed agent that counts no simulations would never end.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Interview<'a> {
    registry: &'a Registry,
    setup: &'a Setup,
    rules: Rules,
    positions: Vec<Game>,
    spare_time: Duration,
}

impl<'a> Interview<'a> {
    pub(super) fn new(plan: &Plan, registry: &'a Registry, setup: &'a Setup) -> Self {
        let spare_time = SPARE_TIME / plan.variants.len() as u32;
        Self {
            registry,
            setup,
            rules: plan.rules,
            positions: positions(plan.rules.size),
            spare_time,
        }
    }

    /// A new player's answers on at least `wanted` positions. Empty if they do not repeat.
    pub(super) fn answers(&self, variant: &Variant, wanted: usize) -> Result<String, AgentError> {
        if variant.blueprint.budget().time.is_none() {
            // A blueprint keeps the tables that its players build, so this one is thrown away.
            let blueprint = self.registry.configure(&variant.spec, self.rules)?;
            return self.ask(&blueprint, self.setup, wanted);
        }
        // A program may rely on the time that its requests give.
        let counted = self.counted(&variant.spec).filter(|_| variant.spec.kind() != "external");
        let Some(counted) = counted else { return Ok(String::new()) };
        patience::within(PATIENCE, self.setup, |setup| {
            let answers = self.ask(&counted, setup, wanted);
            if setup.cancel.load(Ordering::Relaxed) { Ok(String::new()) } else { answers }
        })
    }

    fn counted(&self, timed: &Spec) -> Option<Blueprint> {
        let mut spec = Spec::new(timed.kind());
        let kept = timed.values().filter(|(path, _)| *path != "budget.time");
        kept.for_each(|(path, value)| spec.set(path, value.clone()));
        spec.set("budget.simulations", Value::Integer(SIMULATIONS));
        self.registry.configure(&spec, self.rules).ok()
    }

    fn ask(&self, agent: &Blueprint, setup: &Setup, wanted: usize) -> Result<String, AgentError> {
        without_panic(|| {
            let mut player = agent.player(setup)?;
            let answer = |player: &mut Player, number: usize| -> Result<_, AgentError> {
                if setup.cancel.load(Ordering::Relaxed) {
                    return Err("it was cancelled".into());
                }
                player.start_game(SEED, number as u64)?;
                Ok(word(&player.choose(&self.positions[number])?.0))
            };
            // The clock starts after the first answer, which waits for a program to start.
            let mut words = vec![answer(&mut player, 0)?];
            let started = Instant::now();
            for number in 1..self.positions.len() {
                let only_moves = words.iter().all(|word| word.len() == 1);
                let has_time = started.elapsed() < self.spare_time;
                if number >= wanted.max(Fingerprint::FEWEST_POSITIONS) && !(only_moves && has_time)
                {
                    break;
                }
                words.push(answer(&mut player, number)?);
            }
            let started = Instant::now();
            let has_time = |&repeat: &usize| repeat == 0 || started.elapsed() < self.spare_time;
            for _ in (0..MOST_REPEATS).take_while(has_time) {
                for (number, word) in words.iter().enumerate() {
                    if !answers_agree(word, &answer(&mut player, number)?) {
                        return Ok(String::new());
                    }
                }
            }
            Ok(words.join(" "))
        })
    }
}

/// Each direction's value has a weight of its own, so that changes do not cancel out.
fn word(decision: &Decision) -> String {
    let weighted = decision.estimates.iter().zip([1.0, 1.3, 1.7, 2.3]);
    let values = weighted.filter_map(|(estimate, weight)| Some(estimate.as_ref()?.value * weight));
    let blend = values.reduce(|a, b| a + b).map(|blend| format!("{blend:.6e}"));
    decision.direction.name()[..1].to_owned() + &blend.unwrap_or_default()
}

/// Positions with a choice of moves, from all stages of games that keep the most cells empty.
/// Every other one is from just before the end, where few moves are legal.
fn positions(size: Size) -> Vec<Game> {
    let position = |number: u64| {
        let (mut game, mut open) = (Game::new(size, SEED, number), Vec::new());
        while let Some(slide) = game
            .board()
            .slides(size)
            .min_by_key(|slide| Reverse(slide.after.as_board().empty_count(size)))
        {
            open.extend((game.legal_moves().len() > 1).then(|| game.clone()));
            game.play(slide.direction).expect("a slide is legal");
        }
        let back = if number.is_multiple_of(2) { 37 * (number + 1) } else { number % 7 };
        open.swap_remove(open.len() - 1 - back as usize % open.len())
    };
    (0..MOST_POSITIONS).map(position).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_positions_of_stored_answers_stay_as_they_are() {
        let sizes = ["2x2", "3x2", "2x3", "4x2", "2x4", "3x3", "4x3", "3x4", "4x4"];
        let all = sizes.iter().flat_map(|size| positions(size.parse().unwrap()));
        let text = String::from_iter(all.map(|game| game.true_board().to_string()));
        assert_eq!(xxhash_rust::xxh3::xxh3_64(text.as_bytes()), 15174038443095561892);
    }
}
