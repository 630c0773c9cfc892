//! The rules of 2048 on many boards at once, with no tables and no branches.

use super::random::LaneRng;
use super::walls::Walls;
use crate::rollout::draws::Fours;
use crate::rollout::vector::{Isa, Stored, Vector};
use crate::size::Size;

/// Tiles count down from here, and an empty cell is the lowest byte. So a sign tells whether a cell
/// is empty, and a merge subtracts 1, saturating, with no regard to that.
pub(super) const TWO: i8 = 16;
const EMPTY: i8 = i8::MIN;

#[inline(always)]
pub(super) fn encode(exponent: u64) -> i8 {
    [EMPTY, TWO, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2][exponent as usize]
}

#[inline(always)]
pub(super) fn exponents<I: Isa>(cells: Vector<I>) -> Vector<I> {
    Vector::splat(cells.isa, TWO + 1).surplus(cells)
}

/// One vector for each cell, with one byte lane for each game.
#[derive(Clone, Copy)]
pub(super) struct Grid<I: Isa> {
    pub(super) rows: [[Vector<I>; 4]; 4],
}

/// A set of moves in each lane.
#[derive(Clone, Copy)]
pub(super) struct Moves<I: Isa> {
    pub(super) up: I::Mask,
    pub(super) right: I::Mask,
    pub(super) down: I::Mask,
    pub(super) left: I::Mask,
}

/// One move in each lane, as the reflections that turn it into "left". Right takes both.
#[derive(Clone, Copy)]
pub(super) struct Direction<I: Isa> {
    /// In the diagonal from the top left: for up and right.
    pub(super) falling: I::Mask,
    /// In the diagonal from the bottom left: for down and right.
    pub(super) rising: I::Mask,
}

impl<I: Isa> Direction<I> {
    /// Both turns, one after the other.
    #[inline(always)]
    pub(super) fn then(self, next: Self) -> Self {
        Self { falling: self.falling ^ next.falling, rising: self.rising ^ next.rising }
    }

    /// The walls of a board that was the right way up before this turn.
    #[inline(always)]
    pub(super) fn walls(self, isa: I, size: Size) -> Walls<I> {
        Walls::new(isa, size, self.falling ^ self.rising, self.rising)
    }
}

/// The tile that each lane spawns next.
#[derive(Clone, Copy)]
pub(super) struct Spawn<I: Isa> {
    /// The row and the column. They lie off the board where nothing is to spawn.
    pub(super) place: [Vector<I>; 2],
    pub(super) tile: Vector<I>,
}

impl<I: Isa> Spawn<I> {
    /// Follows [`Grid::turn`].
    #[inline(always)]
    pub(super) fn turn(&mut self, Direction { falling, rising }: Direction<I>) {
        exchange(&mut self.place, 0, 1, falling ^ rising);
        let reflection = Vector::splat(self.tile.isa, 3).only(rising);
        self.place = [self.place[0] ^ reflection, self.place[1] ^ reflection];
    }
}

/// What sliding left did.
pub(super) struct Slid<I: Isa> {
    pub(super) has_moved: I::Mask,
    /// The empty cells at the end of each row.
    gaps: [Vector<I>; 4],
    /// The columns that are right of the board.
    margin: Vector<I>,
}

impl<I: Isa> Slid<I> {
    #[inline(always)]
    pub(super) fn is_full(&self) -> I::Mask {
        let [a, b, c, d] = self.gaps;
        (a + b + c + d).is_zero()
    }

    /// A spawn for each lane that has moved.
    #[inline(always)]
    pub(super) fn draw_spawn(&self, rng: &mut LaneRng<I>, fours: Fours) -> Spawn<I> {
        let [a, b, c, d] = self.gaps;
        let splat = |byte| Vector::splat(a.isa, byte);
        let (index, minus_is_four) = rng.below(a + b + c + d, fours);
        // Find the row that has the gap of this number, and how many gaps there are to its end.
        let (mut row, mut end) = (splat(3), a + b + c + d);
        for (number, gaps_to_end) in [(2, a + b + c), (1, a + b), (0, a)] {
            let is_here = gaps_to_end.exceeds(index);
            (row, end) = (row.replaced(is_here, splat(number)), end.replaced(is_here, gaps_to_end));
        }
        let place =
            [splat(16).replaced(self.has_moved, row), (index - end - self.margin) & splat(3)];
        Spawn { place, tile: splat(TWO - i8::from(fours.0 == 65536)) + minus_is_four }
    }
}

impl<I: Isa> Moves<I> {
    /// A uniformly chosen member.
    #[inline(always)]
    pub(super) fn draw(self, isa: I, rng: &mut LaneRng<I>) -> Direction<I> {
        // In this order, the moves that need each reflection are side by side.
        let to_left = Vector::splat(isa, 0).plus_one(self.left);
        let to_up = to_left.plus_one(self.up);
        let to_right = to_up.plus_one(self.right);
        let (index, _) = rng.below(to_right.plus_one(self.down), Fours(0));
        let falling = to_right.exceeds(index) & !to_left.exceeds(index);
        Direction { falling, rising: !to_up.exceeds(index) }
    }
}

impl<I: Isa> Grid<I> {
    #[inline(always)]
    pub(super) fn load(isa: I, cells: &[Stored; 16]) -> Self {
        let mut rows = [[Vector::splat(isa, 0); 4]; 4];
        for (cell, stored) in rows.as_flattened_mut().iter_mut().zip(cells) {
            *cell = Vector::load(isa, stored);
        }
        Self { rows }
    }

    #[inline(always)]
    pub(super) fn store(&self, cells: &mut [Stored; 16]) {
        for (cell, stored) in self.rows.as_flattened().iter().zip(cells) {
            cell.store(stored);
        }
    }

    /// Stores the boards as the eight bytes of their [`Board`](crate::Board)s.
    #[inline(always)]
    pub(super) fn pack(&self, bytes: &mut [Stored; 8]) {
        for (&[low, high], stored) in self.rows.as_flattened().as_chunks().0.iter().zip(bytes) {
            (exponents(low) | exponents(high).shift_words_left(4)).store(stored);
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, Spawn { place: [row, column], tile }: Spawn<I>) {
        let cell = row.shift_words_left(2) + column;
        for (number, vector) in self.rows.as_flattened_mut().iter_mut().enumerate() {
            *vector = vector.replaced(cell.equals(Vector::splat(cell.isa, number as i8)), tile);
        }
    }

    /// For the rows and for the columns, a number that is positive where two tiles can merge.
    #[inline(always)]
    pub(super) fn equal_neighbours(&self) -> [Vector<I>; 2] {
        let (mut across, mut along) = (self.splat(0), self.splat(0));
        for i in 0..4 {
            for j in 0..3 {
                let (in_row, in_column) = (self.rows[i][j], self.rows[j][i]);
                across = across.max(in_row.only(in_row.equals(self.rows[i][j + 1])));
                along = along.max(in_column.only(in_column.equals(self.rows[j + 1][i])));
            }
        }
        [across, along]
    }

    /// The legal moves, given [`Grid::equal_neighbours`] or the like.
    #[inline(always)]
    pub(super) fn legal_moves(&self, size: Size, [across, along]: [Vector<I>; 2]) -> Moves<I> {
        // Each column's empty cells as four bits, the top one highest.
        let mut gaps = [self.splat(0); 4];
        for row in &self.rows {
            for (gaps, cell) in gaps.iter_mut().zip(row) {
                *gaps = (*gaps + *gaps).plus_one(cell.is_negative());
            }
        }
        // A tile can move into a gap beside it.
        let (not, inner) = (self.splat(-1), self.splat(0b1110));
        let (mut up, mut right, mut down, mut left) =
            (self.splat(0), across, self.splat(0), across);
        for column in 0..3 {
            left = left | gaps[column] & (gaps[column + 1] ^ not);
            let is_on_board = self.splat(-i8::from(column + 1 < size.width()));
            right = right | gaps[column + 1] & (gaps[column] ^ not) & is_on_board;
        }
        for gaps in gaps {
            let gaps_below = gaps + gaps;
            up = up | gaps & (gaps_below ^ not);
            down = down | gaps_below & (gaps ^ not);
        }
        Moves {
            up: (up & inner | along).is_positive(),
            right: right.is_positive(),
            down: (down & self.splat(0b1110 << size.spare_rows() & 0xF) | along).is_positive(),
            left: left.is_positive(),
        }
    }

    /// Reflects each board so that its move becomes "left". Doing it again undoes it.
    #[inline(always)]
    pub(super) fn turn(&mut self, Direction { falling, rising }: Direction<I>) {
        let cells = self.rows.as_flattened_mut();
        for (i, j) in [(1, 4), (2, 8), (3, 12), (6, 9), (7, 13), (11, 14)] {
            exchange(cells, i, j, falling);
        }
        for (i, j) in [(0, 15), (1, 11), (2, 7), (4, 14), (5, 10), (8, 13)] {
            exchange(cells, i, j, rising);
        }
    }

    #[inline(always)]
    pub(super) fn slide_left(&mut self, walls: &Walls<I>) -> Slid<I> {
        let [a, b, c, d] = &mut self.rows;
        let [a, b, c, d] = [
            slide_row(a, walls, 0),
            slide_row(b, walls, 1),
            slide_row(c, walls, 2),
            slide_row(d, walls, 3),
        ];
        let vacated = a.vacated | b.vacated | c.vacated | d.vacated;
        Slid {
            has_moved: vacated.is_negative(),
            gaps: [a.gaps, b.gaps, c.gaps, d.gaps],
            margin: walls.right,
        }
    }

    #[inline(always)]
    pub(super) fn splat(&self, byte: i8) -> Vector<I> {
        Vector::splat(self.rows[0][0].isa, byte)
    }
}

#[inline(always)]
fn exchange<I: Isa>(cells: &mut [Vector<I>], i: usize, j: usize, lanes: I::Mask) {
    (cells[i], cells[j]) = (cells[i].replaced(lanes, cells[j]), cells[j].replaced(lanes, cells[i]));
}

struct SlidRow<I: Isa> {
    /// Negative if a cell was emptied, as one is in every row that changes.
    vacated: Vector<I>,
    gaps: Vector<I>,
}

#[inline(always)]
fn slide_row<I: Isa>(row: &mut [Vector<I>; 4], walls: &Walls<I>, number: usize) -> SlidRow<I> {
    let (before, isa) = (*row, row[0].isa);
    for cell in [2, 1, 0] {
        let empty = row[cell].is_negative() & walls.is_open[cell];
        remove(row, cell, empty);
    }
    for cell in [0, 1, 2] {
        // Two empty cells may merge too: they stay empty, and only empty ones follow them.
        let merges = row[cell].equals(row[cell + 1]) & walls.is_open[cell];
        row[cell] = row[cell].minus_one(merges);
        remove(row, cell + 1, merges);
    }
    let mut vacated = Vector::splat(isa, 0);
    for cell in [3, 2, 1] {
        vacated = vacated | row[cell] & (before[cell] ^ Vector::splat(isa, -1));
    }
    // The top bits of the four cells add up in their mean, and the tiles are too small to carry.
    let mean = row[0].mean(row[1]).mean(row[2].mean(row[3]));
    let gaps = (mean.shift_words_right(5) & Vector::splat(isa, 7)) - walls.spare_cells[number];
    SlidRow { vacated, gaps }
}

/// In the given lanes, drops a cell and moves the later ones up.
#[inline(always)]
fn remove<I: Isa>(row: &mut [Vector<I>; 4], cell: usize, lanes: I::Mask) {
    for index in 0..3 {
        if index >= cell {
            row[index] = row[index].replaced(lanes, row[index + 1]);
        }
    }
    row[3] = row[3].replaced(lanes, Vector::splat(row[3].isa, EMPTY));
}
