//! What sliding does to each of the 65,536 rows, looked up instead of computed.

use std::sync::LazyLock;

use crate::bits;
use crate::board::Board;

const ROW_COUNT: usize = 1 << 16;

/// Both slides of a row share an entry, so one cache line serves them.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Entry {
    left: u16,
    right: u16,
    /// The same both ways: a run of equal tiles makes as many pairs from either end.
    score: u32,
}

impl Entry {
    /// From the lowest bits up: the left slide, the right one, and the score.
    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        u64::from(self.left) | u64::from(self.right) << 16 | u64::from(self.score) << 32
    }

    #[inline(always)]
    pub(crate) fn score(self) -> u32 {
        self.score
    }
}

static TABLE: LazyLock<Box<[Entry; ROW_COUNT]>> = LazyLock::new(|| {
    let reverse = |row: u16| bits::mirror(row.into()) as u16;
    tabulate(|row| {
        let (left, score) = slide_left(row);
        Entry { left, right: reverse(slide_left(reverse(row)).0), score }
    })
});

pub(crate) fn tabulate<T>(entry: impl Fn(u16) -> T) -> Box<[T; ROW_COUNT]> {
    let entries = (0..=u16::MAX).map(entry).collect::<Box<[_]>>();
    entries.try_into().ok().expect("one entry for each u16")
}

/// Four rows slid both ways.
#[derive(Clone, Copy)]
pub(crate) struct SlidRows {
    pub(crate) left: u64,
    pub(crate) right: u64,
    pub(crate) score: u32,
}

#[inline(always)]
pub(crate) fn table() -> &'static [Entry; ROW_COUNT] {
    &TABLE
}

#[inline(always)]
pub(crate) fn slide_rows(board: u64) -> SlidRows {
    let table = table();
    let mut slid = SlidRows { left: 0, right: 0, score: 0 };
    for (index, row) in bits::rows(board).into_iter().enumerate() {
        let entry = &table[usize::from(row)];
        slid.left |= u64::from(entry.left) << (16 * index);
        slid.right |= u64::from(entry.right) << (16 * index);
        slid.score += entry.score;
    }
    slid
}

fn slide_left(row: u16) -> (u16, u32) {
    let exponents = [0, 4, 8, 12].map(|shift| (row >> shift & 0xF) as u8);
    let (slid, score) = slide_line(exponents, Board::MAX_EXPONENT);
    (slid.iter().rev().fold(0, |row, &exponent| row << 4 | u16::from(exponent)), score)
}

/// Slides exponents towards the first, and gives the reward. The `largest` does not merge.
pub(crate) fn slide_line(line: [u8; 4], largest: u8) -> ([u8; 4], u32) {
    let mut tiles = line.into_iter().filter(|&exponent| exponent != 0).peekable();
    let (mut slid, mut score) = ([0; 4], 0);
    for cell in &mut slid {
        *cell = tiles.next().unwrap_or(0);
        if *cell < largest && tiles.next_if_eq(cell).is_some() {
            *cell += 1;
            score += 1 << *cell;
        }
    }
    (slid, score)
}
