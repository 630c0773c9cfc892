//! Playing the games of a tuning, each only once.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::saved::{SavedGames, hash};
use crate::base::error::Result;
use crate::base::metric::Metric;
use crate::base::stats::{Difference, Moments, Observations};
use crate::base::watch::Watch;
use crate::experiment::book::Book;
use crate::experiment::config::Variant;
use crate::experiment::runner::Pool;

pub(super) struct Trials<'a> {
    pub(super) pool: Pool<'a>,
    pub(super) metric: Metric,
    pub(super) book: Option<&'a Book>,
    pub(super) saved: SavedGames,
    pub(super) watch: &'a Watch,
}

/// A variant and what it has shown on a stretch of games.
pub(crate) struct Standing {
    pub(crate) variant: Variant,
    observations: Observations,
}

impl Standing {
    pub(crate) fn moments(&self) -> Moments {
        self.observations.moments
    }

    /// How far its mean lies above that of a rival which played the same games.
    pub(crate) fn minus(&self, rival: &Self) -> Difference {
        self.observations.minus(&rival.observations)
    }
}

impl Trials<'_> {
    /// The standing of each of the `variants` on the `games`.
    pub(super) fn play(
        &mut self,
        variants: &[Variant],
        games: Range<u64>,
    ) -> Result<Vec<Standing>> {
        let distinct = BTreeMap::from_iter(variants.iter().map(|variant| (hash(variant), variant)));
        let hashes: HashMap<_, _> = distinct.iter().map(|(&hash, it)| (&it.name, hash)).collect();
        let keys = games.clone().flat_map(|game| distinct.keys().map(move |&hash| (hash, game)));
        let missing = Vec::from_iter(keys.filter(|key| !self.saved.values.contains_key(key)));

        let mut counter = self.watch.counter(0, missing.len() as u64, "games");
        let jobs = missing.iter().map(|(hash, game)| (distinct[hash], *game));
        self.pool.play(jobs, &mut counter, |batches| {
            let games = batches.iter().flat_map(|batch| {
                let (hash, metric) = (hashes[&batch.agent], self.metric);
                batch.games.iter().map(move |record| ((hash, record.game), record.value(metric)))
            });
            self.saved.add(games.collect())
        })?;

        let standing = |variant: &Variant| {
            let hash = hash(variant);
            let position = |game| self.book.map(|book| book.start(game).0);
            let values =
                games.clone().map(|game| (position(game), self.saved.values[&(hash, game)]));
            let observations = Observations::of(values).expect("at least one game is played");
            Standing { variant: variant.clone(), observations }
        };
        Ok(variants.iter().map(standing).collect())
    }

    /// Higher is better, whatever the metric.
    pub(super) fn merit(&self, standing: &Standing) -> f64 {
        self.metric.sign() * standing.moments().mean
    }
}
