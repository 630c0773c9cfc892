//! A set of solved formations, matched to a board in any orientation.

use std::io::{self, Read, Write};

use engine::{Board, Move, Size, Symmetry};

use super::formation::Formation;
use super::table::Table;
use super::{Chances, TableSet};
use crate::values::solver::checksummed::{Reader, Writer};
use crate::values::solver::{Progress, SolveError, step};

const MARK: [u8; 8] = *b"2048ENDG";
const VERSION: u64 = 1;
const SIZE: Size = Size::STANDARD;
const ALWAYS_LOCKED: [(usize, usize); 5] = [(1, 1), (0, 0), (0, 1), (1, 0), (0, 2)];
const SMALLEST_GOAL: u8 = 5;
const HARD_GOAL: u32 = 256;
const LEAST_CHANCE: f64 = 0.9;

/// The solved formations of one [`TableSet`].
pub struct Tables {
    set: TableSet,
    tables: Vec<Table>,
}

impl Tables {
    /// Solves a set on the current rayon pool. `report` returns whether to go on.
    pub fn build(set: TableSet, report: &dyn Fn(Progress) -> bool) -> Result<Self, SolveError> {
        let (mut done, total) = (0, set.formations().iter().map(Formation::layers).sum());
        let mut next_layer = || {
            done += 1;
            step(report, "valuing endgames", done - 1, total)
        };
        let solve = |&formation| Table::solve(formation, &mut next_layer);
        Ok(Self { set, tables: set.formations().iter().map(solve).collect::<Result<_, _>>()? })
    }

    /// The chances on a 4x4 board, or `None` if no table shows a way to its goal.
    pub fn chances(&self, board: Board) -> Option<Chances> {
        // A board fits a formation in one orientation at most, since no symmetry keeps its shape.
        cornered(board).find_map(|view| {
            let mut found = self.tables.iter().filter_map(|table| look_up(table, view));
            found.find(|chances| chances.of_best() > 0.0)
        })
    }

    /// The tables' move, unless a search should do better. The tables count any shift of a locked
    /// tile as a loss, while a search can often put the tile back. So it takes over where a goal
    /// that is nearly always made has come into danger.
    pub fn advice(&self, board: Board) -> Option<Move> {
        let is_trusted = |it: &Chances| it.tile >= HARD_GOAL || it.of_best() >= LEAST_CHANCE;
        self.chances(board).filter(is_trusted).map(|chances| chances.best())
    }

    /// The set that these are.
    pub fn set(&self) -> TableSet {
        self.set
    }

    /// How many afterstates the tables hold a chance for.
    pub fn positions(&self) -> u64 {
        self.tables.iter().map(Table::positions).sum()
    }

    /// Writes the tables in their versioned, checksummed format.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        let mut output = Writer::start(output, MARK, VERSION)?;
        self.tables.iter().try_for_each(|table| table.write(&mut output))?;
        output.finish()
    }

    /// Reads what [`Tables::write`] wrote for this set, and notices any damage.
    pub fn read(set: TableSet, input: impl Read) -> Result<Self, SolveError> {
        let mut input = Reader::start(input, MARK, VERSION)?;
        let read = |&formation| Table::read(formation, &mut input);
        let tables = set.formations().iter().map(read).collect::<Result<_, _>>()?;
        input.finish()?;
        Ok(Self { set, tables })
    }
}

/// The orientations of a board in which a formation may lie in the top-left corner.
fn cornered(board: Board) -> impl Iterator<Item = (Symmetry, Board)> {
    let turned = Symmetry::all(SIZE).map(move |symmetry| (symmetry, symmetry.board(board, SIZE)));
    let is_large = |board: Board, (row, column)| board.exponent(row, column) >= SMALLEST_GOAL;
    turned.filter(move |&(_, turned)| ALWAYS_LOCKED.iter().all(|&cell| is_large(turned, cell)))
}

/// A table's chances on a board that `symmetry` turned, by the moves of the original.
fn look_up(table: &Table, (symmetry, turned): (Symmetry, Board)) -> Option<Chances> {
    let chances = table.formation.fits(turned).then(|| table.chances(turned))?;
    let moves = Move::ALL.map(|direction| chances[symmetry.direction(direction) as usize]);
    Some(Chances { moves, tile: 1 << table.formation.goal })
}
