//! Books: the positions that an experiment's games start from.

use std::collections::HashMap;
use std::path::Path;

use engine::{Game, WideBoard};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::error::{Error, Result};
use crate::experiment::boards::read_boards;
use crate::experiment::config::Plan;
use crate::experiment::folder::BookEntry;

/// One or more positions, each with a move to make.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Book {
    pub(crate) positions: Vec<WideBoard>,
    /// Where each board first stands. Equal boards are one position, and so one observation.
    numbers: HashMap<WideBoard, u64>,
    /// Shuffles them. Without one, games take them as they are listed.
    pub(crate) seed: Option<u64>,
}

impl Book {
    pub(crate) fn new(positions: Vec<WideBoard>) -> Self {
        let numbered = positions.iter().enumerate().map(|(number, &board)| (board, number as u64));
        Self { numbers: numbered.rev().collect(), positions, seed: None }
    }

    pub(crate) fn read(file: &Path, plan: &Plan) -> Result<Self> {
        let book = Self::new(read_boards(file, plan.rules)?);
        book.check(plan).map_err(|error| error.at(file.display()))?;
        Ok(book)
    }

    /// What a manifest says of it.
    pub(crate) fn entry(&self) -> BookEntry {
        let positions = self.positions.len() as u64;
        BookEntry { hash: self.hash(), positions, shuffled: self.seed.is_some() }
    }

    /// The number of the position that a game starts from, and that position.
    pub(crate) fn start(&self, game: u64) -> (u64, WideBoard) {
        let count = self.positions.len() as u64;
        let place = self.seed.map_or(game % count, |seed| shuffled(seed, game, count));
        let board = self.positions[place as usize];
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
            let game = Game::from_board(plan.rules, board, 0, 0);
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

/// Which of so many `positions` a game starts from. Games take them all in turn, in an order that
/// the seed shuffles. Stored runs carry on in this order, so it must never change.
///
/// # Panics
/// If there are no positions.
pub fn shuffled(seed: u64, game: u64, positions: u64) -> u64 {
    // A Feistel network permutes a power of four, and is applied until it lands inside the book.
    let bits = positions.next_power_of_two().ilog2().div_ceil(2);
    let mask = (1 << bits) - 1;
    let round = |number: u64, round| {
        let (high, low) = (number >> bits, number & mask);
        low << bits
            | (high ^ xxh3_64([seed, round, low].map(u64::to_le_bytes).as_flattened())) & mask
    };
    let mut number = game % positions;
    loop {
        number = (0..8).fold(number, round);
        if number < positions {
            return number;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_takes_each_position_once_and_any_of_them_first() {
        for count in [1, 2, 3, 16, 17, 400] {
            let mut order = Vec::from_iter((0..count).map(|game| shuffled(7, game, count)));
            order.sort_unstable();
            assert!(order.into_iter().eq(0..count));
        }
        let mut firsts = [0; 10];
        (0..10_000).for_each(|seed| firsts[shuffled(seed, 0, 10) as usize] += 1);
        assert!(firsts.iter().all(|count| (900..1100).contains(count)), "{firsts:?}");
        assert_eq!([0, 1, 2, 400].map(|game| shuffled(1, game, 400)), [101, 139, 336, 101]);
    }
}
