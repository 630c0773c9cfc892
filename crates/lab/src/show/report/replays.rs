//! Each agent's best, median and worst game, for the page's board viewer.

use engine::{Game, Move};
use minijinja::{Value, context};
use serde_json::{Value as Json, json};

use super::html::{self, Room};
use super::provenance::Provenance;
use crate::analysis::comparison::Comparison;
use crate::analysis::reading::GameRow;
use crate::base::error::{Error, Result};
use crate::base::text::escape;
use crate::experiment::folder::Recordings;
use crate::show::position::{TileColours, true_slide};

/// The first of the 64 characters that stand for a move and its spawn. `game.js` reads them.
const FIRST_CODE: u8 = b'?';
const LARGEST_EXPONENT: u8 = 16;

/// The best agents come first, so it is the weakest that are left out for want of room.
pub(super) fn section(comparison: &Comparison, sources: &[Provenance], mut room: Room) -> Value {
    let recordings = Vec::from_iter(sources.iter().map(Provenance::recordings));
    let (mut shown, mut failures) = (Vec::new(), Vec::new());
    let (mut unrecorded, mut rest) = (0, 0);
    for summary in comparison.ranked(comparison.metric) {
        let origin = &summary.agent.origin;
        match (&recordings[origin.input], origin.notable_games) {
            (None, _) | (_, None) => unrecorded += 1,
            (Some(Err(error)), _) => failures.push(error.to_string()),
            _ if rest > 0 => rest += 1,
            (Some(Ok(recordings)), Some(rows)) => {
                let games = rows.into_iter().map(|row| replay(recordings, &origin.name, row));
                let games =
                    games.collect::<Result<Json>>().map(|all| html::whole(&all.to_string()));
                match games.map(|games| context!(name => summary.name(), games)) {
                    Ok(agent) if room.admits(&agent) => shown.push(agent),
                    Ok(_) => rest += 1,
                    Err(error) => failures.push(error.to_string()),
                }
            }
        }
    }
    context!(shown, rest, unrecorded, failures)
}

/// The fill and the ink of each tile from 2 up, as in a terminal.
pub(super) fn tile_colours() -> Value {
    (1..=LARGEST_EXPONENT).map(|tile| Value::from_iter(TileColours::of(tile).hex())).collect()
}

fn replay(recordings: &Recordings, agent: &str, row: GameRow) -> Result<Json> {
    let recorded = recordings.game(agent, row.number)?;
    let mut game = recorded.start();
    let start = game.true_board().exponents();
    let moves = encode(&mut game, recorded.moves())?;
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

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn without_room_for_all_the_weakest_agent_is_left_out() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/run-v1/finished");
        let comparison = Comparison::read(&[folder], &Default::default()).unwrap();
        let sources = [Provenance::new(&comparison.inputs[0])];
        let part = |room, name| section(&comparison, &sources, Room(room)).get_attr(name).unwrap();
        let all = part(usize::MAX, "shown");
        assert_eq!((all.len(), part(usize::MAX, "rest")), (Some(2), 0.into()));

        let (cut, best) = (html::bytes(&all) - 1, all.get_item_by_index(0).unwrap());
        assert_eq!(
            best.get_attr("name").unwrap(),
            comparison.ranked(comparison.metric)[0].name().into()
        );
        assert_eq!((part(cut, "shown"), part(cut, "rest")), (vec![best].into(), 1.into()));
    }
}
