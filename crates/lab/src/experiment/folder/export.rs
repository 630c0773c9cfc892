//! Every move of a run as a row of CSV.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use engine::Move;

use super::recordings::{RecordedGame, Step};
use super::{Recordings, rows};
use crate::base::error::{Error, Result};
use crate::base::files::{FileKind, check_replaceable, replace_with};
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
    let manifest = recordings.manifest();
    if !manifest.complete {
        watch.warn("the run is unfinished, so only the games that it has saved are exported");
    }
    let has_decisions = manifest.record == Record::Decisions;
    let names = manifest.agents.iter().map(|agent| &agent.name);
    let cells = HashMap::<_, _>::from_iter(names.map(|name| (name.clone(), rows::cells([name]))));
    let mut counter = watch.counter(0, recordings.game_count(), "games");
    let mut moves = 0;
    replace_with(out, watch, |file| {
        write_header(file, has_decisions)?;
        for game in recordings.games() {
            let game = watch.check().and(game).map_err(io::Error::other)?;
            let key = (game.agent().to_owned(), game.number());
            let score = || game.steps().map(|step| f64::from(step.reward)).sum::<f64>();
            if only.as_ref().is_none_or(|only| only.get(&key).is_some_and(|it| *it == score())) {
                moves += write_game(file, &cells[game.agent()], &game, has_decisions)?;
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
    write!(file, "{COLUMNS}")?;
    for measure in ["value", "visits"].into_iter().filter(|_| has_decisions) {
        Move::ALL
            .iter()
            .try_for_each(|direction| write!(file, ",{measure}_{}", direction.name()))?;
    }
    writeln!(file)
}

fn write_game(
    file: &mut impl Write,
    agent: &str,
    game: &RecordedGame,
    has_decisions: bool,
) -> io::Result<u64> {
    let (number, mut moves) = (game.number(), 0);
    for Step { game, direction, reward, estimates } in game.steps() {
        write!(
            file,
            "{agent},{number},{moves},{},{},{reward}",
            game.true_board(),
            direction.name()
        )?;
        if has_decisions {
            write_cells(file, estimates.map(|it| Some(it?.value)))?;
            write_cells(file, estimates.map(|it| Some(it?.visits)))?;
        }
        writeln!(file)?;
        moves += 1;
    }
    Ok(moves)
}

fn write_cells(file: &mut impl Write, cells: [Option<impl Display>; 4]) -> io::Result<()> {
    cells.into_iter().try_for_each(|cell| match cell {
        Some(number) => write!(file, ",{number}"),
        None => write!(file, ","),
    })
}
