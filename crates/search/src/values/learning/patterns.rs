//! Which cells each table of a network looks at.

use std::fmt;

use engine::{Board, Size, Symmetry};

use crate::contract::params::suggest;

const MAX_PATTERNS: usize = 32;
/// Seven cells already take a gigabyte a table.
const MAX_CELLS: usize = 7;

/// `4x6` is from Yeh and others (2016), and `8x6` from Matsuzaki (2016).
const NAMED: [(&str, &str); 3] = [
    ("small", "01234 45678 01245 45689"),
    ("4x6", "012345 456789 012456 45689a"),
    ("8x6", "012456 456789 012345 234569 01259a 345678 134567 01489a"),
];

/// A set of cell patterns, each taken in all 8 symmetries. An oblong board has 4, each taken twice.
///
/// As text it is `small`, `4x6`, `8x6`, or patterns of hex cell numbers such as `0123 4567`.
#[derive(Clone, Debug)]
pub(super) struct Patterns {
    list: Vec<Pattern>,
    pub(super) size: Size,
}

/// One table, and how an afterstate's index in it is made.
///
/// The cells' exponents are the hex digits of a number, with the first cell lowest. Then the upper
/// two bits of the first half of the digits change places with the lower two bits of the last
/// half. Small tiles change most, and this keeps their weights on few cache lines and pages.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    /// In ascending order.
    cells: Vec<u32>,
    /// For the even and the odd digits, the cell that each symmetry and byte takes.
    pub(super) shuffles: [[u8; 32]; 2],
    pub(super) digit_mask: u32,
    /// The bits that change places, and how far above them their partners are.
    pub(super) regrouping: (u32, u32),
    /// Where its table starts among all the weights.
    pub(super) offset: u32,
}

impl Patterns {
    /// A named set keeps only the cells that the board has.
    pub(super) fn parse(text: &str, size: Size) -> Result<Self, String> {
        let is_kept = |digit: &char| digit.to_digit(16).is_none_or(|cell| has_cell(size, cell));
        let named = NAMED.iter().find(|(name, _)| *name == text.trim());
        let named = named.map(|(_, cells)| String::from_iter(cells.chars().filter(is_kept)));
        let text = named.as_deref().unwrap_or(text);
        let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|w| !w.is_empty());
        let count = words.clone().count();
        if !(1..=MAX_PATTERNS).contains(&count) {
            return Err(format!("a network has from 1 to {MAX_PATTERNS} patterns, not {count}"));
        }
        let mut patterns = Self { list: Vec::new(), size };
        for word in words {
            patterns.list.push(Pattern::parse(word, patterns.weight_count(), size)?);
        }
        Ok(patterns)
    }

    /// How often a value takes each symmetry.
    pub(super) fn repeats(&self) -> usize {
        8 / Symmetry::all(self.size).len()
    }

    /// The number of weights in all tables.
    pub(super) fn weight_count(&self) -> u64 {
        self.list.iter().map(Pattern::table_length).sum()
    }

    /// Adds a pattern of these cells, in ascending order.
    pub(super) fn push(&mut self, cells: Vec<u32>) {
        self.list.push(Pattern::new(cells, self.weight_count() as u32, self.size));
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> std::slice::Iter<'_, Pattern> {
        self.list.iter()
    }
}

/// Cells have the numbers of the 4x4 board, in whose top-left corner a small one lies.
pub(super) fn has_cell(size: Size, cell: u32) -> bool {
    (cell as usize % 4) < size.width() && (cell as usize / 4) < size.height()
}

/// A board with a 2 in each of these cells.
pub(super) fn marked(cells: &[u32]) -> Board {
    Board::from_bits(cells.iter().map(|cell| 1 << (4 * cell)).sum())
}

impl Pattern {
    fn parse(text: &str, offset: u64, size: Size) -> Result<Self, String> {
        let refuse = |cause: &str| {
            let start: String = text.chars().take(20).flat_map(char::escape_debug).collect();
            format!("pattern `{start}` {cause}")
        };
        let cells = text.chars().map(|digit| digit.to_digit(16)).collect::<Option<Vec<_>>>();
        let mut cells = cells.ok_or_else(|| {
            let advice = suggest(text, NAMED.map(|(name, _)| name));
            refuse(&format!("is neither cell numbers in hex, like `012345`, nor a set; {advice}"))
        })?;
        if cells.len() > MAX_CELLS {
            return Err(refuse(&format!("has {} cells; the limit is {MAX_CELLS}", cells.len())));
        }
        cells.sort_unstable();
        if cells.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(refuse("names a cell twice"));
        }
        if !cells.iter().all(|&cell| has_cell(size, cell)) {
            let all = (0..16).filter(|&cell| has_cell(size, cell)).map(|cell| format!("{cell:x}"));
            return Err(refuse(&format!("leaves the cells of {size}: {}", String::from_iter(all))));
        }
        let cause = "is one too many: a network has fewer than 2³² weights";
        let fits = offset + (1 << (4 * cells.len())) <= u32::MAX.into();
        fits.then(|| Self::new(cells, offset as u32, size)).ok_or_else(|| refuse(cause))
    }

    fn new(cells: Vec<u32>, offset: u32, size: Size) -> Self {
        // Each cell of this board holds its own number, so its symmetries say where cells go.
        let numbers = (0..16).filter(|&cell| has_cell(size, cell));
        let numbers = numbers.map(|cell| u64::from(cell) << (4 * cell));
        let views = Board::from_bits(numbers.sum()).symmetries(size);
        let shuffle = |parity: usize| {
            std::array::from_fn(|byte| {
                let cell = cells.get(2 * (byte % 4) + parity).map_or(0, |&cell| cell as usize);
                views[byte / 4].exponent(cell / 4, cell % 4)
            })
        };
        let length = cells.len() as u32;
        let digits = |count: u32| (1 << (4 * count)) - 1;
        let regrouping = (0xCCCC & digits(length / 2), 4 * length.div_ceil(2) - 2);
        Self {
            shuffles: [0, 1].map(shuffle),
            digit_mask: digits(length),
            regrouping,
            offset,
            cells,
        }
    }

    pub(super) fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// Each of its weights' indices, and a board that has that weight and no other tiles.
    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, Board)> {
        (0..self.table_length() as u32).map(|entry| {
            let digits = u64::from(self.regrouped(entry));
            let place = |(digit, cell)| (digits >> (4 * digit) & 0xF) << (4 * cell);
            let board = Board::from_bits(self.cells.iter().enumerate().map(place).sum());
            ((self.offset + entry) as usize, board)
        })
    }

    /// The index of a board's weight, in the board's own orientation.
    pub(super) fn index_of(&self, board: Board) -> usize {
        let take = |(digit, cell)| (board.bits() >> (4 * cell) & 0xF) << (4 * digit);
        let digits: u64 = self.cells.iter().enumerate().map(take).sum();
        (self.offset + self.regrouped(digits as u32)) as usize
    }

    /// Regrouping twice gives the digits back.
    fn regrouped(&self, digits: u32) -> u32 {
        let (mask, distance) = self.regrouping;
        let moved = (digits ^ digits >> distance) & mask;
        digits ^ moved ^ moved << distance
    }

    fn table_length(&self) -> u64 {
        1 << (4 * self.cells.len())
    }
}

/// Always the cells, never a set's name.
impl fmt::Display for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.iter().map(Pattern::to_string)).join(" "))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.iter().try_for_each(|cell| write!(f, "{cell:x}"))
    }
}
