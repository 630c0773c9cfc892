//! Exact solutions of small boards, and endgame tables, solved once and cached.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use engine::{FourChance, Rules};
use search::endgame::{TableSet, Tables};
use search::solver::{self, Bytes, Progress, Solution, SolveError};

use super::cache::{self, Found};
use super::memory::{check_disk, check_memory};
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically_with;
use crate::base::threads;
use crate::base::watch::Watch;

/// An unfinished answer is stored at most this often.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);

/// What can be solved in layers, and stored.
pub(crate) trait Problem: Copy + Sync {
    type Answer: Send;

    /// Where its answer is kept.
    fn cache_file(self) -> Result<PathBuf>;
    /// How messages call its answer.
    fn name(self) -> String;
    /// Refuses it if it is out of reach.
    fn bytes(self) -> Result<Bytes>;
    /// Goes a step on from what is solved `so_far`.
    fn advance(self, so_far: Option<Self::Answer>, report: Report) -> Solved<Self::Answer>;
    fn is_finished(answer: &Self::Answer) -> bool;
    fn write(answer: &Self::Answer, output: impl Write) -> io::Result<()>;
    fn read(self, input: BufReader<File>) -> Result<Self::Answer, SolveError>;
}

type Report<'a> = &'a dyn Fn(Progress) -> bool;
type Solved<T> = Result<T, SolveError>;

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

    fn bytes(self) -> Result<Bytes> {
        solver::check_solvable(self.size).map_err(Error::input)?;
        let bytes = solver::memory_bytes(self.size);
        Ok(Bytes { to_hold: bytes, to_solve: bytes, on_disk: bytes })
    }

    fn advance(self, _: Option<Solution>, report: Report) -> Solved<Solution> {
        solver::solve(self, report)
    }

    fn is_finished(_: &Solution) -> bool {
        true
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
        // Version 1 holds other tables, which a release that shares the cache may still need.
        Ok(cache::entry(&format!("endgame-{}", self.name()))?.join("tables-2.bin"))
    }

    fn name(self) -> String {
        format!("the {} set of endgame tables", TableSet::name(self))
    }

    fn bytes(self) -> Result<Bytes> {
        Ok(TableSet::bytes(self))
    }

    fn advance(self, so_far: Option<Tables>, report: Report) -> Solved<Tables> {
        so_far.map_or_else(|| self.blank(), Ok)?.improved(report)
    }

    fn is_finished(tables: &Tables) -> bool {
        tables.is_finished()
    }

    fn write(tables: &Tables, output: impl Write) -> io::Result<()> {
        tables.write(output)
    }

    fn read(self, input: BufReader<File>) -> Result<Tables, SolveError> {
        self.blank()?.read(input)
    }
}

/// The answer to a problem. One that is missing from the cache, or damaged, is solved and stored.
pub(crate) fn cached<P: Problem>(problem: P, threads: usize, watch: &Watch) -> Result<P::Answer> {
    let (bytes, name, path) = (problem.bytes()?, problem.name(), problem.cache_file()?);
    check_memory(if path.exists() { bytes.to_hold } else { bytes.to_solve }, &name)?;
    let build = || {
        // Each thread takes address space of its own, so the check is made again beside them.
        let pool = threads::pool(threads)?;
        pool.broadcast(|_| std::hint::black_box(Box::new(0)));
        check_memory(bytes.to_solve, &name)?;
        check_disk(bytes.on_disk, &checkpoint_of(&path), &name)?;
        let so_far = read(problem, &checkpoint_of(&path)).usable(watch);
        let verb = if so_far.is_some() { "Resuming" } else { "Computing" };
        watch.note(format!("{verb} {name} once, into {}", path.display()));
        pool.install(|| solve(problem, so_far, &path, watch))
    };
    cache::read_or_build(&path.with_file_name(""), watch, || Ok(read(problem, &path)), build)
}

fn checkpoint_of(path: &Path) -> PathBuf {
    path.with_extension("unfinished")
}

/// Like [`cached`], but gives the tables that this process still holds, if any. They take
/// gigabytes, and a run's training and its agents may need the same ones.
pub(crate) fn shared(set: TableSet, threads: usize, watch: &Watch) -> Result<Arc<Tables>> {
    static LAST: Mutex<Weak<Tables>> = Mutex::new(Weak::new());
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(tables) = last().upgrade().filter(|tables| set.has(tables)) {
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

/// Solves to the end, and stores the answer at `path`. On the way it keeps a checkpoint.
fn solve<P: Problem>(
    problem: P,
    mut so_far: Option<P::Answer>,
    path: &Path,
    watch: &Watch,
) -> Result<P::Answer> {
    let (counter, mut stored_at) = (watch.counter(0, 0, "steps"), Instant::now());
    loop {
        let answer = problem.advance(so_far, &|Progress { stage, done, total, .. }| {
            counter.report(done as u64, total as u64, &format!("({stage})"));
            !watch.is_cancelled()
        });
        watch.check()?;
        let answer = answer.map_err(Error::failed)?;
        let write = |path: &Path| write_atomically_with(path, |file| P::write(&answer, file));
        if P::is_finished(&answer) {
            write(path)?;
            // A short solve has written none.
            let _ = std::fs::remove_file(checkpoint_of(path));
            return Ok(answer);
        }
        if stored_at.elapsed() >= CHECKPOINT_INTERVAL {
            write(&checkpoint_of(path))?;
            stored_at = Instant::now();
        }
        so_far = Some(answer);
    }
}
