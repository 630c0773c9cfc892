//! Boards as text.

mod layout;

use std::{fmt, str::FromStr};

use crate::board::Board;
use crate::error::ParseError;
use crate::rules::{LargestTile, Rules};
use crate::size::Size;
use crate::wide::WideBoard;

const QUOTES: [char; 2] = ['"', '\''];

impl Board {
    /// Reads a board of the given size from any of these forms:
    ///
    /// - tile values, with rows split by `/` or newlines, cells by spaces or commas, and `.` or
    ///   `0` for empty, with or without a frame drawn around them;
    /// - a list of rows, or one list of all cells row by row, as JSON, Python or numpy print it;
    /// - `0x` and 16 hex digits.
    ///
    /// ```
    /// use engine::{Board, Size};
    ///
    /// let size: Size = "3x2".parse()?;
    /// let board = Board::parse("2 . 4/. 8 .", size)?;
    /// assert_eq!(board, Board::parse("[[2, 0, 4], [0, 8, 0]]", size)?);
    /// assert_eq!(board.to_string(), "0x0000000000300201");
    /// # Ok::<(), engine::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If a cell is not a tile, or the rows and cells do not fit `size`.
    pub fn parse(text: &str, size: Size) -> Result<Self, ParseError> {
        let rules = Rules::from(size).with_largest_tile(LargestTile::Tile32768);
        WideBoard::parse(text, rules).map(WideBoard::saturated)
    }

    /// The tiles as aligned rows of text, which [`Board::parse`] reads back.
    pub fn grid(self, size: Size) -> String {
        WideBoard::from(self).grid(size)
    }
}

impl WideBoard {
    /// Reads every form that [`Board::parse`] does, with tiles up to the largest of the rules.
    ///
    /// # Errors
    /// If a cell is not such a tile, or the rows and cells do not fit the size.
    pub fn parse(text: &str, rules: impl Into<Rules>) -> Result<Self, ParseError> {
        let Rules { size, largest_tile: largest, .. } = rules.into();
        let text = text.trim_start_matches('\u{feff}').trim().trim_matches(QUOTES);
        if let Some(digits) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            return parse_hex(text, digits, size).map(Self::from);
        }
        if let Some(bits) = hex_bits(text) {
            return Err(unmarked_hex(bits));
        }
        parse_tiles(text, size, largest).or_else(|error| {
            // A board with a 65536 displays all 16 cells, whatever its size.
            let whole = parse_tiles(text, Size::STANDARD, largest).ok();
            let fits = |board: &Self| size.holds(board.saturated().bits());
            whole.filter(|board| board.to_board().is_none() && fits(board)).ok_or(error)
        })
    }

    /// The tiles as aligned rows of text, which [`WideBoard::parse`] reads back.
    pub fn grid(self, size: Size) -> String {
        self.rows_as_text(size, self.max_tile().to_string().len()).join("\n")
    }

    fn rows_as_text(self, size: Size, width: usize) -> Vec<String> {
        let cell = |&tile: &u32| match tile {
            0 => format!("{:>width$}", "."),
            _ => format!("{tile:>width$}"),
        };
        let line = |row: &Vec<u32>| row.iter().map(cell).collect::<Vec<_>>().join(" ");
        self.tiles(size).iter().map(line).collect()
    }

    fn on_one_line(self) -> String {
        self.rows_as_text(Size::STANDARD, 0).join("/")
    }
}

/// Reads a 4x4 board, as [`Board::parse`] does.
impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text, Size::STANDARD)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#018x}", self.bits())
    }
}

/// Reads a 4x4 board with tiles up to 65536, as [`WideBoard::parse`] does.
impl FromStr for WideBoard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text, Rules::STANDARD)
    }
}

impl fmt::Display for WideBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_board() {
            Some(board) => board.fmt(f),
            None => f.write_str(&self.on_one_line()),
        }
    }
}

fn hex_bits(digits: &str) -> Option<u64> {
    let well_formed = digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u64::from_str_radix(digits, 16).ok().filter(|_| well_formed)
}

fn parse_hex(text: &str, digits: &str, size: Size) -> Result<Board, ParseError> {
    let Some(bits) = hex_bits(digits) else {
        let count = digits.chars().count();
        let cause = format!("is not `0x` and 16 hex digits ({count} characters follow `0x`)");
        return Err(ParseError::found(text, &cause));
    };
    if !size.holds(bits) {
        return Err(ParseError::found(text, &format!("has tiles outside a {size} board")));
    }
    Ok(Board::from_bits(bits))
}

/// The two orders in use are a half turn apart, and the digits do not tell which is meant.
fn unmarked_hex(bits: u64) -> ParseError {
    let reversed = Board::from_bits(Size::STANDARD.flip(Size::STANDARD.mirror(bits)));
    let tiles = WideBoard::from(reversed).on_one_line();
    ParseError(format!(
        "`{bits:016x}` has no `0x`, and two orders of cells are in use. With the top-left cell \
         first, it is `{tiles}`: write that. With the top-left cell last, as here, write {bits:#018x}"
    ))
}

fn parse_tiles(text: &str, size: Size, largest: LargestTile) -> Result<WideBoard, ParseError> {
    let (width, height) = (size.width(), size.height());
    let mut rows = layout::rows(text, width)?;
    let count: usize = rows.iter().map(Vec::len).sum();
    if rows.len() == 1 && count == width * height {
        rows = rows[0].chunks(width).map(<[_]>::to_vec).collect();
    }
    let mut exponents = [[0; 4]; 4];
    for (row, cells) in rows.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            let exponent = parse_tile(cell, largest).map_err(|cause| {
                ParseError(format!("row {}, column {}: {cause}", row + 1, column + 1))
            })?;
            if row < height && column < width {
                exponents[row][column] = exponent;
            }
        }
    }
    let misfit = if rows.len() != height {
        let plural = if rows.len() == 1 { "" } else { "s" };
        format!(" in {} row{plural} (split rows with `/`)", rows.len())
    } else if let Some(row) = rows.iter().position(|cells| cells.len() != width) {
        format!(", with {} in row {}", rows[row].len(), row + 1)
    } else {
        return Ok(WideBoard::pack(exponents));
    };
    let needed = format!("a {size} board has {} cells in {height} rows", width * height);
    Err(ParseError(format!("{needed}, but this has {count} cells{misfit}")))
}

fn parse_tile(cell: &str, largest: LargestTile) -> Result<u8, ParseError> {
    let number = match cell.trim_matches(QUOTES) {
        "" | "." | "·" | "-" | "_" | "None" | "null" => 0.0,
        digits => digits.parse().unwrap_or(f64::NAN),
    };
    let whole = Some(number as u64).filter(|&whole| whole as f64 == number);
    let cause = match whole {
        Some(0) => return Ok(0),
        Some(65536) if largest.tile() < 65536 => {
            format!("is above {largest}, the largest tile unless that is set to 65536")
        }
        Some(tile) if tile > largest.tile().into() => {
            format!("is above {largest}, the largest tile")
        }
        Some(tile @ 2..) if tile.is_power_of_two() => return Ok(tile.ilog2() as u8),
        Some(..16) => format!("is not a tile: use 2, 4, 8 … {largest}, not their exponents"),
        _ => format!("is not a tile: use 2, 4, 8 … {largest}, or `.` for empty"),
    };
    Err(ParseError::found(cell, &cause))
}
