//! Books: the positions that an experiment's games start from.

use std::collections::HashMap;
use std::path::Path;

use engine::{Game, WideBoard};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::error::{Error, Result};
use crate::experiment::boards::read_boards;
use crate::experiment::config::Plan;

/// One or more positions, each with a move to make.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Book {
    pub(crate) positions: Vec<WideBoard>,
    /// Where each board first stands. Equal boards are one position, and so one observation.
    numbers: HashMap<WideBoard, u64>,
}

impl Book {
    pub(crate) fn new(positions: Vec<WideBoard>) -> Self {
        let numbered = positions.iter().enumerate().map(|(number, &board)| (board, number as u64));
        Self { numbers: numbered.rev().collect(), positions }
    }

    pub(crate) fn read(file: &Path, plan: &Plan) -> Result<Self> {
        let book = Self::new(read_boards(file, plan.size, plan.largest_tile)?);
        book.check(plan).map_err(|error| error.at(file.display()))?;
        Ok(book)
    }

    /// The number of the position that a game starts from, and that position.
    pub(crate) fn start(&self, game: u64) -> (u64, WideBoard) {
        let board = self.positions[(game % self.positions.len() as u64) as usize];
        (self.numbers[&board], board)
    }

    pub(crate) fn distinct_positions(&self) -> u64 {
        self.numbers.len() as u64
    }

    /// It depends on the positions and their order, and not on how a file spells them.
    pub(crate) fn hash(&self) -> String {
        let bytes = self.positions.iter().flat_map(|board| board.bits().to_le_bytes());
        format!("{:016x}", xxh3_64(&Vec::from_iter(bytes)))
    }

    /// Refuses a position at which the plan's games would end before their first move.
    pub(super) fn check(&self, plan: &Plan) -> Result<()> {
        for (number, &board) in self.positions.iter().enumerate() {
            let game =
                Game::from_wide_board(plan.size, board, 0, 0).with_largest_tile(plan.largest_tile);
            let fault = match plan.goal {
                _ if game.is_over() => "has no legal move".to_owned(),
                Some(goal) if goal.is_reached(&game) => format!("is already at the goal, {goal}"),
                _ => continue,
            };
            return Err(Error::input(format!("position {number}, {board}, {fault}")));
        }
        Ok(())
    }
}
