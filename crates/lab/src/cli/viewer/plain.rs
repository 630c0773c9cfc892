//! The game without a terminal: commands come a line at a time, and boards are printed as text.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use engine::Game;

use super::keys::{self, Action};
use crate::base::error::{Error, Result};
use crate::base::text::{TextReader, escape, human};
use crate::base::watch::Watch;
use crate::cli::console::{note, print_line};
use crate::library::{Advisor, Assessment, Question, Timeline};

/// Far more than the moves of the longest game.
const MAX_INPUT_BYTES: u64 = 64 << 20;
const SIGNAL_POLL: Duration = Duration::from_millis(50);

/// Plays the commands on standard input, until they or the game end.
pub(crate) fn play(timeline: &mut Timeline, advisor: &mut Advisor) -> Result<()> {
    print_position(timeline.game())?;
    let (lines, mut number) = (read_lines(), 0);
    while !timeline.game().is_over() {
        let Some(line) = next_line(&lines, &advisor.watch)? else { break };
        number += 1;
        let command = line.trim_start_matches('\u{feff}').trim();
        match action(command) {
            Some(Action::Slide(direction)) => match timeline.play(direction) {
                Ok(()) => print_position(timeline.game())?,
                Err(_) => note(format!("line {number}: nothing slides {direction}")),
            },
            Some(Action::Step(moves)) => {
                timeline.step(moves);
                print_position(timeline.game())?;
            }
            Some(Action::Hint) => {
                print_line(Assessment::ask(timeline.game(), Some(advisor))?.table())?
            }
            Some(Action::Quit) => break,
            _ if command.is_empty() => {}
            _ => note(format!(
                "line {number}: skipped {}; a line is w, a, s, d, u, h or q",
                escape::quoted(command)
            )),
        }
    }
    Ok(())
}

/// Lets the agent play to the end.
pub(crate) fn watch(timeline: &mut Timeline, advisor: &mut Advisor) -> Result<()> {
    print_position(timeline.game())?;
    while !timeline.game().is_over() {
        let (decision, _) = advisor.ask(timeline.game(), Question::Move)?;
        timeline.play(decision.direction).map_err(Error::failed)?;
        print_position(timeline.game())?;
    }
    Ok(())
}

pub(crate) fn print_position(game: &Game) -> Result<()> {
    let (moves, score) = (human::count(game.moves()), human::count(game.score()));
    print_line(format!("Move {moves}, score {score}\n{}\n", game.true_board().grid(game.size())))
}

/// One letter, as on a terminal, or the name of a move.
fn action(command: &str) -> Option<Action> {
    let named = || command.to_lowercase().parse().ok().map(Action::Slide);
    command.parse().ok().and_then(keys::of_letter).or_else(named)
}

/// On a thread of its own, so that a signal is noticed while no line comes.
fn read_lines() -> Receiver<io::Result<String>> {
    let (sender, lines) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let input = open_input().map_err(|cause| sender.send(Err(cause))).ok()?;
        input.lines().try_for_each(|line| sender.send(line)).ok()
    });
    lines
}

/// A saved file may have a byte order mark. A pipe is read as it comes, since its writer may be
/// waiting to see the board.
fn open_input() -> io::Result<Box<dyn BufRead>> {
    let metadata = same_file::Handle::stdin().and_then(|input| input.as_file().metadata());
    let input = io::stdin();
    Ok(match metadata.is_ok_and(|metadata| metadata.is_file()) {
        true => Box::new(BufReader::new(TextReader::new(input, MAX_INPUT_BYTES))),
        false => Box::new(BufReader::new(input.take(MAX_INPUT_BYTES))),
    })
}

fn next_line(lines: &Receiver<io::Result<String>>, watch: &Watch) -> Result<Option<String>> {
    loop {
        watch.check()?;
        match lines.recv_timeout(SIGNAL_POLL) {
            Ok(line) => return line.map(Some).map_err(Error::reading("standard input".as_ref())),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}
