//! What is made ahead of any games: exact solutions, books, and all that the shards of a run share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::Rules;
use search::solver::{Solution, check_solvable};

use super::config::Plan;
use super::lab::Lab;
use crate::base::error::{Error, Result};
use crate::base::files::{FileKind, check_replaceable};
use crate::experiment::advisor::Advisor;
use crate::experiment::boards::HEADING;
use crate::experiment::config::{self, BookRecipe, Moment, Variant};
use crate::experiment::folder::Shard;
use crate::experiment::resources::solutions::{self, Problem};
use crate::experiment::runner::{Collector, Prepared, check_shard};

const BOOK: FileKind =
    FileKind { name: "a book that lab wrote", begins: |start| start.starts_with(HEADING) };

impl Lab {
    /// The answer to a problem, and the file of the cache that holds it.
    pub(crate) fn solve<P: Problem>(&self, problem: P) -> Result<(P::Answer, PathBuf)> {
        let answer = solutions::cached(problem, self.machine.threads(), self.armed_watch()?)?;
        Ok((answer, problem.cache_file()?))
    }

    /// The solution of a board that is small enough, which an `advisor` may have loaded already.
    pub(crate) fn solution(
        &self,
        rules: Rules,
        advisor: Option<&Advisor>,
    ) -> Result<Option<Arc<Solution>>> {
        match advisor.and_then(|advisor| advisor.setup.get(&search::Need::Solution).ok()) {
            None if check_solvable(rules.size).is_ok() => Ok(Some(Arc::new(self.solve(rules)?.0))),
            loaded => Ok(loaded),
        }
    }

    /// Collects start positions from an agent's games, into a file.
    pub(crate) fn collect_book(
        &self,
        agent: &str,
        rules: Rules,
        moment: Moment,
        positions: u64,
        seed: u64,
        out: &Path,
    ) -> Result<()> {
        let agent = Variant::of_spec(agent, rules, &self.registry)
            .map_err(|cause| Error::input(cause).at("--agent"))?;
        check_replaceable(out, BOOK, &[])?;
        let context = config::Plan::of_agent(agent.clone(), rules);
        let recipe = BookRecipe { agent, moment, positions, seed };
        let collector = Collector::new(&recipe, &context, &self.machine, self.armed_watch()?)?;
        collector.collect_into(out).map(drop)
    }

    /// Fills the cache here and once, so that every shard finds the same networks, books and answers.
    pub(crate) fn prepare(&self, plan: &Plan) -> Result<()> {
        let watch = self.armed_watch()?;
        let prepare = |part| Prepared::new(part, None, &plan.registry, &self.machine, watch);
        plan.checked.parts().into_iter().try_for_each(|part| prepare(part).map(drop))
    }
}

impl Plan {
    /// Refuses a plan that cannot be split into so many shards.
    pub(crate) fn check_shards(&self, count: u64) -> Result<()> {
        check_shard(&self.checked, Shard { index: 0, count })
    }
}
