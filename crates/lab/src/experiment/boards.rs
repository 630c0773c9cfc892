//! Files of boards: one a line, grids as programs print them, JSON, or a column of a CSV file.

use std::io;
use std::path::Path;

use engine::{FourChance, ParseError, Rules, Size, WideBoard};
use serde::Deserialize;

use crate::base::error::{Error, Result};
use crate::base::text::{TextReader, read_text};

/// How a book that the lab wrote begins. Its size follows.
pub(crate) const HEADING: &str = "# A 2048 book";
/// What comes before the chance of a 4 in that line, unless it is the usual one.
pub(crate) const FOUR_CHANCE: &str = " under four_chance = ";
const MAX_FILE_BYTES: u64 = 64 << 20;
const BOARD_COLUMNS: [&str; 3] = ["board", "boards", "final_board"];
/// How far down a table's header may be, and how many lines one board may take.
const MAX_LINES: usize = 100;
const MAX_BOARD_BYTES: usize = 10_000;

/// Every board of a file, or of standard input for `-`. One bad board refuses them all.
pub(crate) fn read_boards(path: &Path, rules: Rules) -> Result<Vec<WideBoard>> {
    if path != Path::new("-") {
        return Reader { path, rules }.boards(&read_text(path, MAX_FILE_BYTES)?);
    }
    let path = Path::new("standard input");
    let text = io::read_to_string(TextReader::new(io::stdin(), MAX_FILE_BYTES));
    Reader { path, rules }.boards(&text.map_err(Error::reading(path))?)
}

struct Reader<'a> {
    path: &'a Path,
    rules: Rules,
}

impl Reader<'_> {
    fn boards(&self, text: &str) -> Result<Vec<WideBoard>> {
        for (number, line) in (1..).zip(text.lines()) {
            if let Some((_, heading)) = line.split_once(HEADING) {
                self.check_size(heading.split(' ').nth(2), number)?;
                self.check_four_chance(heading, number)?;
            }
        }
        let whole = Some(text).filter(|text| text.len() <= MAX_BOARD_BYTES);
        let boards = if let Some(Ok(board)) = whole.map(|text| self.board(text)) {
            vec![board]
        } else if let Some(header) = Header::find(text) {
            self.column(text, &header)?
        } else if let Some(boards) = self.json_list(text) {
            boards?
        } else {
            self.lines(text)?
        };
        if boards.is_empty() {
            return Err(Error::input(format!("{} holds no boards", self.path.display())));
        }
        Ok(boards)
    }

    fn column(&self, text: &str, header: &Header) -> Result<Vec<WideBoard>> {
        let mut boards = Vec::new();
        let body = text.splitn(header.line + 1, '\n').nth(header.line).unwrap_or_default();
        for row in rows(body, header.delimiter) {
            let cell = row.get(header.column).unwrap_or_default();
            // Files that were joined end to end repeat their header.
            if row.iter().any(|cell| !content(cell).is_empty()) && !is_heading(cell) {
                let start = row.position().expect("a row that was read has a position");
                let blank_lines = body.bytes().skip(start.byte() as usize);
                let blank_lines = blank_lines.take_while(|&byte| byte == b'\n').count();
                let line = header.line + start.line() as usize + blank_lines;
                self.check_size(header.size_column.and_then(|column| row.get(column)), line)?;
                if cell.is_empty() {
                    return Err(Error::input("the row has no board").at(self.place("line", line)));
                }
                boards.push(self.parse(cell, "line", line)?);
            }
        }
        Ok(boards)
    }

    /// `None` unless the text is a JSON list that starts with a board.
    fn json_list(&self, text: &str) -> Option<Result<Vec<WideBoard>>> {
        let list: Vec<JsonBoard> = serde_json::from_str(text).ok()?;
        self.board(&list.first()?.text()).ok()?;
        let parse =
            |(number, board): (usize, JsonBoard)| self.parse(&board.text(), "board", number);
        Some((1..).zip(list).map(parse).collect())
    }

    /// A board takes lines until it is whole. A blank line ends it, so that rows of a wrong size
    /// are never joined across boards.
    fn lines(&self, text: &str) -> Result<Vec<WideBoard>> {
        let mut boards = Vec::new();
        let mut lines = (1..).zip(text.lines()).peekable();
        while let Some((number, line)) = lines.next() {
            let mut board = match serde_json::from_str::<JsonLine>(line) {
                Ok(JsonLine { board }) if line.trim_start().starts_with('{') => board.text(),
                _ => content(line).to_owned(),
            };
            if is_heading(&board) || is_rule(&board) {
                continue;
            }
            for _ in 0..MAX_LINES {
                if !self.is_unfinished(&board) {
                    break;
                }
                let Some((_, line)) = lines.next_if(|(_, line)| !is_blank(line)) else { break };
                // A comma between the rows of a list is no spreadsheet's.
                let is_list = board.contains('[');
                board.extend(["\n", if is_list { uncommented(line) } else { content(line) }]);
            }
            boards.push(self.parse(board.trim_end_matches([',', ' ']), "line", number)?);
        }
        Ok(boards)
    }

    fn is_unfinished(&self, text: &str) -> bool {
        let is_hex =
            text.starts_with("0x") || text.len() == 16 && u64::from_str_radix(text, 16).is_ok();
        let is_one_line_form = is_hex || text.contains('/') || text.len() > MAX_BOARD_BYTES;
        let is_open = text.matches('[').count() > text.matches(']').count();
        let has_cells = |line: &&str| !is_rule(line);
        let cells = text.split(|c: char| !c.is_alphanumeric() && c != '.');
        let is_short = text.lines().filter(has_cells).count() < self.rules.size.height()
            && cells.filter(|cell| !cell.is_empty()).count()
                < self.rules.size.width() * self.rules.size.height();
        !is_one_line_form && (is_open || is_short) && self.board(text).is_err()
    }

    /// A small board reads as the corner of a larger one, so only the file can tell its size.
    fn check_size(&self, stated: Option<&str>, line: usize) -> Result<()> {
        let other =
            stated.and_then(|text| text.parse::<Size>().ok()).filter(|it| *it != self.rules.size);
        other.map_or(Ok(()), |other| {
            let problem =
                format!("the file holds {other} positions, but the size is {}", self.rules.size);
            Err(Error::input(problem).at(self.place("line", line)))
        })
    }

    /// Play under another chance passes through other positions.
    fn check_four_chance(&self, heading: &str, line: usize) -> Result<()> {
        let stated = heading.split_once(FOUR_CHANCE).and_then(|(_, rest)| rest.split(' ').next());
        let made = stated.map_or(Ok(FourChance::STANDARD), str::parse);
        let problem = match (made, self.rules.four_chance) {
            (Ok(made), played) if made == played => return Ok(()),
            (Ok(made), played) => {
                format!("the book was made under four_chance = {made}, not {played}")
            }
            (Err(cause), _) => cause.to_string(),
        };
        let help = "to use its boards all the same, delete that line";
        Err(Error::input(problem).at(self.place("line", line)).with_help(help))
    }

    fn board(&self, text: &str) -> Result<WideBoard, ParseError> {
        WideBoard::parse(text, self.rules)
    }

    fn parse(&self, text: &str, unit: &str, number: usize) -> Result<WideBoard> {
        self.board(text).map_err(|cause| Error::input(cause).at(self.place(unit, number)))
    }

    fn place(&self, unit: &str, number: usize) -> String {
        format!("{}, {unit} {number}", self.path.display())
    }
}

/// The header of a table that has boards among other columns.
struct Header {
    /// From 1.
    line: usize,
    delimiter: u8,
    column: usize,
    size_column: Option<usize>,
}

impl Header {
    fn find(text: &str) -> Option<Self> {
        let lines = (1..=MAX_LINES).zip(text.lines().map(uncommented));
        let mut candidates = lines.flat_map(|line| b",;\t|".map(|delimiter| (line, delimiter)));
        candidates.find_map(|((line, text), delimiter)| {
            let names = rows(text, delimiter).next().filter(|_| !text.starts_with('{'))?;
            let column = names.iter().position(is_heading)?;
            let has_others = column > 0 || names.iter().skip(1).any(|name| !name.is_empty());
            let size_column = names.iter().position(|name| name.eq_ignore_ascii_case("size"));
            has_others.then_some(Self { line, delimiter, column, size_column })
        })
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    // Reading fails only for bytes that are not UTF-8.
    format.from_reader(text.as_bytes()).into_records().flatten()
}

/// A line of `analyze --json` or `replay --json`.
#[derive(Deserialize)]
struct JsonLine {
    board: JsonBoard,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum JsonBoard {
    Text(String),
    Cells(Vec<f64>),
    Rows(Vec<Vec<f64>>),
}

impl JsonBoard {
    fn text(&self) -> String {
        let list = |items: Vec<String>| format!("[{}]", items.join(","));
        let cells = |cells: &Vec<f64>| list(cells.iter().map(f64::to_string).collect());
        match self {
            Self::Text(text) => text.clone(),
            Self::Cells(all) => cells(all),
            Self::Rows(rows) => list(rows.iter().map(cells).collect()),
        }
    }
}

fn is_heading(cell: &str) -> bool {
    let name = content(cell).replace([' ', '-'], "_");
    BOARD_COLUMNS.iter().any(|heading| name.eq_ignore_ascii_case(heading))
}

/// Whether a line is empty, or only draws the edge of a box.
fn is_rule(line: &str) -> bool {
    let is_stroke = |c| matches!(c, '-' | '=' | '+' | '─' | '━' | '═');
    line.is_empty() || line.contains(is_stroke) && !line.contains(char::is_alphanumeric)
}

fn is_blank(line: &str) -> bool {
    content(line).is_empty() && !line.contains('#')
}

fn uncommented(line: &str) -> &str {
    line.split_once('#').map_or(line, |(content, _comment)| content)
}

/// A line without its comment, or the quotes and empty cells that a spreadsheet adds.
fn content(line: &str) -> &str {
    let is_padding =
        |c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';' | '\u{1a}' | '\u{feff}');
    uncommented(line).trim_matches(is_padding)
}
