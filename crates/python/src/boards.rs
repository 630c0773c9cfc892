//! The rules, applied to many boards at once.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use engine::{Afterstate, FourChance, Move, Policy, Rollouts, Rules, WideBoard, agent_rng};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::arrays::{Boards, Grids, Matrix, Vector, by_move};
use crate::arrays::{parse_size, refusal, rules_of, unpack};
use crate::host::exception;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);
/// Enough to keep the lanes full, and few enough to stay in the cache.
const ROLLOUTS_AT_ONCE: usize = 1 << 14;

/// The height and the width of a `WIDTHxHEIGHT`.
#[pyfunction]
pub(crate) fn shape_of(size: &str) -> PyResult<(usize, usize)> {
    parse_size(size).map(|size| (size.height(), size.width()))
}

#[pyfunction]
pub(crate) fn parse_boards<'py>(
    py: Python<'py>,
    texts: Vec<String>,
    size: &str,
) -> PyResult<Grids<'py>> {
    let size = parse_size(size)?;
    let parse = |text: &String| WideBoard::parse(text, size);
    let boards: Result<Vec<_>, _> = py.detach(|| texts.iter().map(parse).collect());
    Ok(unpack(size, boards.map_err(refusal)?.into_iter()).into_pyarray(py))
}

#[pyfunction]
pub(crate) fn read_boards<'py>(
    py: Python<'py>,
    path: PathBuf,
    size: &str,
    four_chance: f64,
) -> PyResult<Grids<'py>> {
    let rules = rules_of(parse_size(size)?, four_chance, 65536)?;
    let boards = py.detach(|| lab::read_boards(path, rules)).map_err(exception)?;
    Ok(unpack(rules.size, boards.into_iter()).into_pyarray(py))
}

#[pyfunction]
pub(crate) fn format_board(boards: Boards) -> String {
    Vec::from_iter(boards.all.iter().map(|board| board.grid(boards.size))).join("\n\n")
}

/// Four afterstates for each board, their rewards, and which of them are legal.
#[pyfunction]
pub(crate) fn slides(
    py: Python<'_>,
    boards: Boards,
    largest_tile: u32,
) -> PyResult<(Grids<'_>, Matrix<'_, i64>, Matrix<'_, bool>)> {
    let rules = rules_of(boards.size, FourChance::STANDARD.get(), largest_tile)?;
    let (afterstates, rewards, legal) = py.detach(|| {
        let (mut afterstates, mut rewards, mut legal) = (Vec::new(), Vec::new(), Vec::new());
        for board in boards.all {
            let slides = slides_of(board, rules);
            afterstates.extend(slides.map(|(after, _)| after));
            rewards.push(slides.map(|(_, reward)| reward.into()));
            legal.push(slides.map(|(after, _)| after != board));
        }
        (unpack(rules.size, afterstates.into_iter()), rewards, legal)
    });
    Ok((afterstates.into_pyarray(py), by_move(py, rewards), by_move(py, legal)))
}

/// An illegal move leaves the board as it was.
pub(crate) fn slides_of(board: WideBoard, rules: Rules) -> [(WideBoard, u32); 4] {
    Move::ALL.map(|direction| board.slide(rules, direction).unwrap_or((board, 0)))
}

#[pyfunction]
pub(crate) fn spawn(
    py: Python<'_>,
    afterstates: Boards,
    four_chance: f64,
    seed: u64,
) -> PyResult<Grids<'_>> {
    let rules = rules_of(afterstates.size, four_chance, 65536)?;
    let (Boards { size, all }, mut rng) = (afterstates, agent_rng(seed, 0));
    let spawn = |after: WideBoard| {
        // The low bits are a board with the same empty cells.
        let spawned = Afterstate::from_bits(after.bits() as u64).spawn(rules, &mut rng);
        WideBoard::from_bits(after.bits() | u128::from(spawned.bits())).unwrap_or(after)
    };
    Ok(py.detach(|| unpack(size, all.into_iter().map(spawn))).into_pyarray(py))
}

/// The score and the length of each rollout, start by start.
#[pyfunction]
pub(crate) fn rollouts<'py>(
    py: Python<'py>,
    afterstates: Boards,
    repeats: NonZeroU32,
    is_guided: bool,
    depth: Option<NonZeroU32>,
    four_chance: f64,
    seed: u64,
) -> PyResult<(Vector<'py, i64>, Vector<'py, i64>)> {
    let (starts, rules) =
        (afterstates.afterstates()?, rules_of(afterstates.size, four_chance, 32768)?);
    let policy = if is_guided { Policy::Guided } else { Policy::Uniform };
    let (mut scores, mut moves) = (Vec::new(), Vec::new());
    py.detach(|| {
        let mut rollouts = Rollouts::new(rules).with_policy(policy).with_depth(depth);
        let (mut rng, mut checked) = (agent_rng(seed, 0), Instant::now());
        let repeats = repeats.get() as usize;
        for starts in starts.chunks(ROLLOUTS_AT_ONCE.div_ceil(repeats)) {
            for done in (0..repeats).step_by(ROLLOUTS_AT_ONCE) {
                let count = ROLLOUTS_AT_ONCE.min(repeats - done) as u32;
                for game in rollouts.play(starts, count, &mut rng) {
                    scores.push(game.score.into());
                    moves.push(game.moves.into());
                }
                if checked.elapsed() > SIGNAL_INTERVAL {
                    Python::attach(|py| py.check_signals())?;
                    checked = Instant::now();
                }
            }
        }
        PyResult::Ok(())
    })?;
    Ok((scores.into_pyarray(py), moves.into_pyarray(py)))
}
