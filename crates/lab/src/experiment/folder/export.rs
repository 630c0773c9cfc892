//! Every move of a run as a row of CSV.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use engine::{Game, Move};
use search::Decision;

use super::recordings::{RecordedGame, Step};
use super::{Recordings, Valuation};
use crate::base::error::{Error, Result};
use crate::base::files::{FileKind, check_replaceable, replace_with};
use crate::base::text::{cells, or_empty};
use crate::base::watch::Watch;
use crate::experiment::config::Record;

const COLUMNS: &str = "agent,game,move_number,board,move,reward";
const EXPORT: FileKind =
    FileKind { name: "an export of moves", begins: |start| start.starts_with(COLUMNS) };

/// Writes the moves of the run in `folder` to `out`, and returns how many there were. With `only`,
/// it writes just those games, by agent and number, and each must still have that score.
pub(crate) fn export_moves(
    folder: &Path,
    out: &Path,
    mut only: Option<HashMap<(String, u64), f64>>,
    watch: &Watch,
) -> Result<u64> {
    check_replaceable(out, EXPORT, &[])?;
    let recordings = Recordings::open(folder)?;
    let manifest = &recordings.manifest;
    if !manifest.complete {
        watch.warn("the run is unfinished, so only the games that it has saved are exported");
    }
    let has_decisions = manifest.record == Record::Decisions;
    let agents = manifest.agents.iter().map(|it| (&*it.name, it.values.as_ref()));
    let valuations = HashMap::<_, _>::from_iter(agents);
    let mut counter = watch.counter(0, recordings.game_count(), "games");
    let mut moves = 0;
    replace_with(out, watch, |file| {
        write_header(file, has_decisions)?;
        for game in recordings.games() {
            let game = watch.check().and(game).map_err(io::Error::other)?;
            let key = (game.agent.clone(), game.record.game);
            if only.as_ref().is_none_or(|only| only.get(&key) == Some(&(game.record.score as f64)))
            {
                moves += write_game(file, &game, has_decisions.then(|| valuations[&*game.agent]))?;
                only.as_mut().map(|only| only.remove(&key));
            }
            counter.advance(1);
        }
        match only {
            Some(lacking) if !lacking.is_empty() => Err(io::Error::other(changed(folder))),
            _ => Ok(()),
        }
    })?;
    Ok(moves)
}

/// For games that were read from `path`, and that it no longer holds.
pub(crate) fn changed(path: &Path) -> Error {
    Error::input("its games have changed since these results were read")
        .at(path.display())
        .with_help("load it again, or give each run a folder of its own")
}

fn write_header(file: &mut impl Write, has_decisions: bool) -> io::Result<()> {
    if !has_decisions {
        return writeln!(file, "{COLUMNS}");
    }
    let [values, visits, policy, rewards] = ["value", "visits", "policy", "reward"]
        .map(|measure| Move::ALL.map(|it| format!("{measure}_{}", it.name())).join(","));
    writeln!(
        file,
        "{COLUMNS},{values},{visits},{policy},value,{rewards},searched_board,unit,lost,discount"
    )
}

/// `decisions` is there if they are wanted, and holds how they are to be read if that is known.
fn write_game(
    file: &mut impl Write,
    game: &RecordedGame,
    decisions: Option<Option<&Valuation>>,
) -> io::Result<u64> {
    let (agent, number, mut moves) = (cells([&game.agent]), game.record.game, 0);
    let unit = decisions.flatten().map(|it| cells([&it.unit])).unwrap_or_default();
    for Step { game, reward, decision } in game.steps() {
        let (board, direction) = (game.true_board(), decision.direction.name());
        write!(file, "{agent},{number},{moves},{board},{direction},{reward}")?;
        if let Some(valuation) = decisions {
            write_decision(file, &decision)?;
            write_valuation(file, &game, valuation, &unit)?;
        }
        writeln!(file)?;
        moves += 1;
    }
    Ok(moves)
}

fn write_decision(file: &mut impl Write, decision: &Decision) -> io::Result<()> {
    write_cells(file, decision.estimates.map(|it| Some(it?.value)))?;
    write_cells(file, decision.estimates.map(|it| Some(it?.visits)))?;
    write_cells(file, decision.policy.map_or([None; 4], |policy| policy.map(Some)))?;
    write_cells(file, [decision.value()])
}

fn write_valuation(
    file: &mut impl Write,
    game: &Game,
    valuation: Option<&Valuation>,
    unit: &str,
) -> io::Result<()> {
    let Some(valuation @ Valuation { lost, discount, .. }) = valuation else {
        return write_cells(file, [None::<f32>; 8]);
    };
    let meaning = valuation.meaning();
    write_cells(file, meaning.rewards(game.board(), game.size()))?;
    write!(file, ",{},{unit},{lost},{discount}", meaning.view(game.board()))
}

fn write_cells<const N: usize>(
    file: &mut impl Write,
    cells: [Option<impl Display>; N],
) -> io::Result<()> {
    cells.into_iter().try_for_each(|cell| write!(file, ",{}", or_empty(cell)))
}
