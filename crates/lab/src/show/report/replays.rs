//! Each agent's best, median and worst game, for the page's board viewer.

use engine::{Game, Move};
use minijinja::Value;
use serde_json::{Value as Json, json};

use super::html;
use crate::analysis::comparison::Summary;
use crate::analysis::reading::GameRow;
use crate::base::error::{Error, Result};
use crate::base::text::escape;
use crate::experiment::folder::Recordings;
use crate::show::position::{TileColours, true_slide};

/// The first of the 64 characters that stand for a move and its spawn. `game.js` reads them.
const FIRST_CODE: u8 = b'?';
const LARGEST_EXPONENT: u8 = 16;

pub(super) fn notable(recordings: &Recordings, summary: &Summary) -> Result<Value> {
    let origin = &summary.agent.origin;
    let rows = origin.notable_games.into_iter().flatten();
    let games = rows.map(|row| replay(recordings, &origin.name, row));
    Ok(html::whole(&games.collect::<Result<Json>>()?.to_string()))
}

/// The fill and the ink of each tile from 2 up, as in a terminal.
pub(super) fn tile_colours() -> Value {
    (1..=LARGEST_EXPONENT).map(|tile| Value::from_iter(TileColours::of(tile).hex())).collect()
}

fn replay(recordings: &Recordings, agent: &str, row: GameRow) -> Result<Json> {
    let recorded = recordings.game(agent, row.number)?;
    let mut game = recorded.start;
    let start = game.true_board().exponents();
    let moves = encode(&mut game, recorded.record.moves.iter())?;
    if game.score() as f64 != row.score {
        let (number, agent, score) = (row.number, escape::quoted(agent), game.score());
        return Err(Error::input(format!(
            "game {number} of {agent} replays to {score}, but games.csv says {}",
            row.score
        )));
    }
    Ok(json!({
        "number": row.number,
        "score": game.score(),
        "width": game.size().width(),
        "height": game.size().height(),
        "largest": game.rules().largest_tile.tile().ilog2(),
        "start": start.as_flattened(),
        "moves": moves,
        "lost": game.is_over(),
    }))
}

/// Plays the moves, and spells each as one character: 16 times its direction plus the cell of its
/// spawn. A `4` before it says that the spawn was a 4.
fn encode(game: &mut Game, moves: impl Iterator<Item = Move>) -> Result<String> {
    let mut codes = String::new();
    for direction in moves {
        let slid = true_slide(game, direction).map(|(board, _)| board.exponents());
        game.play(direction).map_err(Error::input)?;
        let (before, after) = (slid.expect("the move was legal"), game.true_board().exponents());
        let mut cells = (0..).zip(before.as_flattened().iter().zip(after.as_flattened()));
        let (cell, (_, &spawn)) = cells.find(|(_, (a, b))| a != b).expect("a move spawns a tile");
        if spawn == 2 {
            codes.push('4');
        }
        codes.push(char::from(FIRST_CODE + 16 * direction as u8 + cell));
    }
    Ok(codes)
}
