//! Exact solutions of small boards and of endgames, solved once and cached.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use engine::{FourChance, Rules};
use search::endgame::{TableSet, Tables};
use search::solver::{self, Progress, Solution, SolveError};

use super::cache::{self, Found};
use super::check_memory;
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically_with;
use crate::base::threads;
use crate::base::watch::Watch;

/// What can be solved in layers, and stored.
pub(crate) trait Problem: Copy + Sync {
    type Answer: Send;

    /// Where its answer is kept.
    fn cache_file(self) -> Result<PathBuf>;
    /// How messages call its answer.
    fn name(self) -> String;
    /// The most memory that solving it or holding its answer takes.
    fn bytes(self) -> Result<u64>;
    fn solve(self, report: &dyn Fn(Progress) -> bool) -> Result<Self::Answer, SolveError>;
    fn write(answer: &Self::Answer, output: impl Write) -> io::Result<()>;
    fn read(self, input: BufReader<File>) -> Result<Self::Answer, SolveError>;

    /// Refuses it if it is out of reach, or too large for the memory that is left.
    fn check(self) -> Result<()> {
        check_memory(self.bytes()?, &self.name())
    }
}

impl Problem for Rules {
    type Answer = Solution;

    fn cache_file(self) -> Result<PathBuf> {
        let name = match self.four_chance {
            FourChance::STANDARD => format!("solution-{}", self.size),
            chance => format!("solution-{}-four-chance-{chance:?}", self.size),
        };
        Ok(cache::entry(&name)?.join("solution.bin"))
    }

    fn name(self) -> String {
        format!("the solution of {self}")
    }

    fn bytes(self) -> Result<u64> {
        solver::check_solvable(self.size).map_err(Error::input)?;
        Ok(solver::memory_bytes(self.size))
    }

    fn solve(self, report: &dyn Fn(Progress) -> bool) -> Result<Solution, SolveError> {
        solver::solve(self, report)
    }

    fn write(solution: &Solution, output: impl Write) -> io::Result<()> {
        solution.write(output)
    }

    fn read(self, input: BufReader<File>) -> Result<Solution, SolveError> {
        let solution = Some(Solution::read(input)?).filter(|solution| solution.solves(self));
        solution.ok_or(SolveError::Damaged("it holds the solution of another game"))
    }
}

impl Problem for TableSet {
    type Answer = Tables;

    fn cache_file(self) -> Result<PathBuf> {
        Ok(cache::entry(&format!("endgame-{}", self.name()))?.join("tables.bin"))
    }

    fn name(self) -> String {
        format!("the {} set of endgame tables", TableSet::name(self))
    }

    fn bytes(self) -> Result<u64> {
        Ok(TableSet::bytes(self))
    }

    fn solve(self, report: &dyn Fn(Progress) -> bool) -> Result<Tables, SolveError> {
        Tables::build(self, report)
    }

    fn write(tables: &Tables, output: impl Write) -> io::Result<()> {
        tables.write(output)
    }

    fn read(self, input: BufReader<File>) -> Result<Tables, SolveError> {
        Tables::read(self, input)
    }
}

/// The answer to a problem. One that is missing from the cache, or damaged, is solved and stored.
pub(crate) fn cached<P: Problem>(problem: P, threads: usize, watch: &Watch) -> Result<P::Answer> {
    problem.check()?;
    let path = problem.cache_file()?;
    let build = || {
        // Each thread takes address space of its own, so the check is made again beside them.
        let pool = threads::pool(threads)?;
        pool.broadcast(|_| std::hint::black_box(Box::new(0)));
        problem.check()?;
        watch.note(format!("Computing {} once, into {}", problem.name(), path.display()));
        let answer = pool.install(|| solve(problem, watch))?;
        write_atomically_with(&path, |file| P::write(&answer, file))?;
        Ok(answer)
    };
    cache::read_or_build(&path.with_file_name(""), watch, || Ok(read(problem, &path)), build)
}

/// Like [`cached`], but gives the tables that this process still holds, if any. They take
/// gigabytes, and a run's training and its agents may need the same ones.
pub(crate) fn shared(set: TableSet, threads: usize, watch: &Watch) -> Result<Arc<Tables>> {
    static LAST: Mutex<Weak<Tables>> = Mutex::new(Weak::new());
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(tables) = last().upgrade().filter(|tables| tables.set() == set) {
        return Ok(tables);
    }
    let tables = Arc::new(cached(set, threads, watch)?);
    *last() = Arc::downgrade(&tables);
    Ok(tables)
}

fn read<P: Problem>(problem: P, path: &Path) -> Found<P::Answer> {
    let Ok(file) = File::open(path) else { return Found::Missing };
    match problem.read(BufReader::new(file)) {
        Ok(answer) => Found::Sound(answer),
        Err(cause) => Found::Damaged(format!("{}: {cause}", path.display())),
    }
}

fn solve<P: Problem>(problem: P, watch: &Watch) -> Result<P::Answer> {
    let counter = watch.counter(0, 0, "layers");
    let answer = problem.solve(&|Progress { stage, done, total, .. }| {
        counter.report(done as u64, total as u64, &format!("({stage})"));
        !watch.is_cancelled()
    });
    watch.check()?;
    answer.map_err(Error::failed)
}
