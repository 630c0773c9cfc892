//! The exact value of every position on a small board.
//!
//! A slide keeps the tile sum and a spawn adds 2 or 4, so positions fall into layers by sum, and
//! each layer leads only to the next two. One pass up lists the reachable afterstates, one pass
//! down values them, and a last pass up follows the optimal policy to find its tile rates.
//!
//! ```
//! let solution = search::solver::solve("2x2".parse::<engine::Size>()?, &|_| true)?;
//! assert_eq!(solution.states(), 110);
//! assert!((solution.optimal_score() - 66.964149).abs() < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
pub(crate) mod checksummed;
mod file;
mod layer;
mod passes;
mod solution;
mod table;

pub use passes::solve;
pub use solution::Solution;

use engine::Size;

/// 3x3 has 49 million states; 4x3, the next size up, has over a trillion.
const MAX_CELLS: usize = 9;

/// Why there is no solution.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The board has too many states.
    #[error("a {0} board is out of reach: the solver takes up to {MAX_CELLS} cells, as on 3x3")]
    OutOfReach(Size),
    /// The progress callback asked to stop.
    #[error("solving was cancelled")]
    Cancelled,
    /// A stored solution is cut, altered or something else altogether.
    #[error("the solution file is damaged: {0}")]
    Damaged(&'static str),
    /// A stored solution is of a later format.
    #[error("the solution file has format version {0}, which this release does not know")]
    Version(u64),
    /// Reading failed.
    #[error(transparent)]
    Io(std::io::Error),
}

/// How far solving has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What the solver is doing, in a few words.
    pub stage: &'static str,
    /// The layers or other steps done in this stage.
    pub done: usize,
    /// The steps of this stage. While layers are being listed, an upper bound.
    pub total: usize,
}

/// About how much room something that is solved takes.
#[derive(Clone, Copy, Debug)]
pub struct Bytes {
    /// The memory for the finished answer.
    pub to_hold: u64,
    /// The most memory while it is solved.
    pub to_solve: u64,
    /// The most disk, with its checkpoint.
    pub on_disk: u64,
}

/// Hears of progress, and returns whether to go on.
pub(crate) type Report<'a> = &'a dyn Fn(Progress) -> bool;

/// Reports that `done` of `total` layers are done, and stops if the caller says so.
pub(crate) fn step(
    report: Report,
    stage: &'static str,
    done: usize,
    total: usize,
) -> Result<(), SolveError> {
    if report(Progress { stage, done, total }) { Ok(()) } else { Err(SolveError::Cancelled) }
}

/// About the most memory that solving a size takes, which its solution then holds.
pub fn memory_bytes(size: Size) -> u64 {
    match size.width() * size.height() {
        ..=6 => 1_000_000,
        7..=8 => 60_000_000,
        _ => 420_000_000,
    }
}

/// Refuses a size that is too large to solve.
pub fn check_solvable(size: Size) -> Result<(), SolveError> {
    match size.width() * size.height() {
        ..=MAX_CELLS => Ok(()),
        _ => Err(SolveError::OutOfReach(size)),
    }
}
