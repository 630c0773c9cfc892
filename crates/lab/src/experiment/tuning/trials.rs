//! Playing the games of a tuning, each only once.

use std::collections::{BTreeMap, HashMap};
use std::iter::repeat;
use std::ops::Range;

use search::Registry;
use xxhash_rust::xxh3::xxh3_64;

use super::saved::{SavedGames, hash};
use crate::base::error::Result;
use crate::base::metric::Metric;
use crate::base::stats::{LONGEST_TIME_SHARE, Observations};
use crate::base::watch::Watch;
use crate::experiment::book::Book;
use crate::experiment::config::Variant;
use crate::experiment::runner::Pool;

/// A variant keeps the tables that its players build, so a few copies play at a time, and are dropped.
const VARIANTS_AT_ONCE: usize = 32;

pub(super) struct Trials<'a> {
    pub(super) registry: &'a Registry,
    pub(super) pool: Pool<'a>,
    pub(super) metric: Metric,
    pub(super) book: Option<&'a Book>,
    pub(super) saved: SavedGames,
    pub(super) watch: &'a Watch,
}

/// A variant and what it has shown on a stretch of games.
pub(crate) struct Standing {
    pub(crate) variant: Variant,
    pub(crate) observations: Observations,
    /// Whether it took too much more than its `budget.time`.
    pub(crate) is_overrun: bool,
}

impl Trials<'_> {
    /// The standing of each of the `variants` on the `games`.
    pub(super) fn play(
        &mut self,
        variants: &[Variant],
        games: Range<u64>,
    ) -> Result<Vec<Standing>> {
        let plan = self.pool.plan;
        let trainings =
            variants.iter().map(|it| it.trainings(&plan.networks, plan.rules, self.registry));
        let trainings = trainings.collect::<Result<Vec<_>>>()?;
        self.play_missing(trainings.iter().flatten(), &games)?;
        let standing = |(variant, trainings)| self.standing(variant, trainings, &games);
        Ok(variants.iter().zip(trainings.iter().map(Vec::as_slice)).map(standing).collect())
    }

    /// Plays and saves those of the `games` that are not saved yet.
    fn play_missing<'v>(
        &mut self,
        variants: impl Iterator<Item = &'v Variant>,
        games: &Range<u64>,
    ) -> Result<()> {
        let distinct = BTreeMap::from_iter(variants.map(|variant| (hash(variant), variant)));
        let missing = Vec::from_iter(distinct.into_iter().map(|(hash, variant)| {
            let is_missing = |&game: &u64| !self.saved.results.entries.contains_key(&(hash, game));
            (hash, variant, Vec::from_iter(games.clone().filter(is_missing)))
        }));
        let total = missing.iter().map(|(.., games)| games.len() as u64).sum();
        let mut counter = self.watch.counter(0, total, "games");
        for some in missing.chunks(VARIANTS_AT_ONCE) {
            let mut copies = HashMap::new();
            for (hash, variant, games) in some {
                let copy =
                    variant.with_spec(variant.spec.clone(), self.pool.plan.rules, self.registry)?;
                copies.insert(&variant.name, (*hash, copy, games));
            }
            // One variant after the other, so that each thread builds its player once.
            let jobs = copies
                .values()
                .flat_map(|(_, it, games)| games.iter().map(move |&game| (it, game)));
            self.pool.play(jobs, &mut counter, |bundles| {
                let (mut results, mut time_shares) = (Vec::new(), Vec::new());
                for bundle in bundles.iter() {
                    let (hash, variant, _) = &copies[&bundle.agent];
                    for game in &bundle.games {
                        let key = (*hash, game.game);
                        results.push((key, game.value(self.metric)));
                        time_shares.extend(variant.blueprint.budget().time.map(|time| {
                            let allowed = time.as_nanos() as f64 * game.moves.count().max(1) as f64;
                            (key, game.think_ns as f64 / allowed)
                        }));
                    }
                }
                self.saved.time_shares.add(time_shares)?;
                self.saved.results.add(results)
            })?;
        }
        Ok(())
    }

    fn standing(&self, variant: &Variant, trainings: &[Variant], games: &Range<u64>) -> Standing {
        let Self { book, saved, .. } = self;
        let values = trainings.iter().flat_map(|training| {
            // Several trainings are the observations, and are paired by their network.
            let network = format!("{:?}", training.blueprint.needs());
            let network = (trainings.len() > 1).then(|| xxh3_64(network.as_bytes()));
            let key = move |game| network.or(book.map(|book| book.start(game).0));
            let hash = hash(training);
            games.clone().map(move |game| (key(game), saved.results.entries[&(hash, game)]))
        });
        let observations = Observations::of(values).expect("at least one game is played");
        let keys = trainings.iter().map(hash).flat_map(|it| repeat(it).zip(games.clone()));
        let shares = Vec::from_iter(keys.filter_map(|it| saved.time_shares.entries.get(&it)));
        let is_overrun =
            shares.iter().copied().sum::<f64>() > LONGEST_TIME_SHARE * shares.len() as f64;
        Standing { variant: variant.clone(), observations, is_overrun }
    }

    /// Higher is better, whatever the metric.
    pub(super) fn merit(&self, standing: &Standing) -> f64 {
        self.metric.sign() * standing.observations.moments.mean
    }
}
