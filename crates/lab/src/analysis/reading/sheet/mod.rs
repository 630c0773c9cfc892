//! A CSV file, read a row at a time, whether the lab, Excel, pandas or R saved it.

mod dialect;
mod number;

use std::cell::OnceCell;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::path::{Path, PathBuf};

use self::dialect::Dialect;
pub(super) use self::dialect::{Schema, column_name};
pub(super) use self::number::{LARGEST_EXPONENT, Range};
use crate::base::error::{Error, Result};
use crate::base::text::{TextReader, escape, human, unguard_cell};

const MAX_FILE_BYTES: u64 = 16 << 30;
/// How much of a file decides its dialect.
const HEAD_BYTES: u64 = 256 << 10;
const MAX_HEADER_BYTES: u64 = 16 << 20;
/// What spreadsheets, pandas and R write for a missing value.
const MISSING: &[&str] = &["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "-"];

/// An open file, and the row that [`Sheet::advance`] last read.
pub(super) struct Sheet {
    path: PathBuf,
    dialect: Dialect,
    /// What each column may hold.
    ranges: Vec<Range>,
    reader: csv::Reader<Body>,
    row: csv::StringRecord,
    /// A row may leave out empty cells at its end, but none before this many.
    least_cells: usize,
    unfinished: bool,
    rounding: OnceCell<String>,
}

impl Sheet {
    pub(super) fn open(path: &Path, schema: &Schema) -> Result<Self> {
        let (head, rest) = read_head(path)?;
        let dialect = Dialect::detect(&head, schema).filter(|_| !head.trim_ascii().is_empty());
        let dialect =
            dialect.ok_or_else(|| Error::input("the file is empty").at(path.display()))?;
        require_columns(&dialect, schema).map_err(|error| error.at(path.display()))?;
        let counts = schema.numbers.iter().filter(|column| column.1 == Range::Count);
        let always_filled = counts.map(|column| &column.0).chain(schema.required);
        let last_filled = always_filled.filter_map(|name| dialect.position(name)).max();
        let mut head = Cursor::new(head);
        head.set_position(dialect.body_start as u64);
        let body = Body { text: head.chain(rest), ended: false };
        let range = |name: &String| {
            schema.numbers.iter().find(|it| it.0 == name).map_or(Range::Text, |it| it.1)
        };
        Ok(Self {
            path: path.into(),
            ranges: dialect.columns.iter().map(range).collect(),
            reader: dialect::records(body, dialect.delimiter),
            dialect,
            row: csv::StringRecord::new(),
            least_cells: last_filled.map_or(0, |position| position + 1),
            unfinished: false,
            rounding: OnceCell::new(),
        })
    }

    /// Whether the file has the schema's required columns.
    pub(super) fn fits(path: &Path, schema: &Schema) -> Result<bool> {
        Ok(Dialect::detect(&read_head(path)?.0, schema)
            .is_some_and(|it| it.missing(schema).is_empty()))
    }

    /// In a file that is still being written, a last line with no line end is torn, and ignored.
    pub(super) fn unfinished(self, unfinished: bool) -> Self {
        Self { unfinished, ..self }
    }

    /// The file's own names for the columns.
    pub(super) fn header(&self) -> &[String] {
        &self.dialect.header
    }

    pub(super) fn column_names(&self) -> &[String] {
        &self.dialect.columns
    }

    pub(super) fn column(&self, name: &str) -> Result<Option<usize>> {
        if self.column_names().iter().filter(|column| *column == name).count() > 1 {
            let problem = format!("two columns are named {}", escape::quoted(name));
            return Err(self.header_error(problem));
        }
        Ok(self.dialect.position(name))
    }

    pub(super) fn required_column(&self, name: &str) -> Result<usize> {
        let missing = || self.header_error(format!("no column `{name}`"));
        self.column(name)?.ok_or_else(missing)
    }

    /// Moves to the next row of data. False at the end of the file.
    pub(super) fn advance(&mut self) -> Result<bool> {
        loop {
            let read = self.reader.read_record(&mut self.row);
            let found = read.map_err(|cause| Error::reading(&self.path)(cause.into()))?;
            if !found || self.unfinished && self.lacks_line_end() {
                return Ok(false);
            }
            if !self.row.iter().all(|cell| cell.trim().is_empty()) && !self.repeats_header() {
                return self.check_width().map(|()| true);
            }
        }
    }

    /// The cell without the spaces around it, or the apostrophe that kept it from being a formula.
    pub(super) fn text(&self, column: usize) -> &str {
        unguard_cell(self.cell(column))
    }

    pub(super) fn required_text(&self, column: usize) -> Result<&str> {
        Some(self.text(column)).filter(|text| !text.is_empty()).ok_or_else(|| self.empty(column))
    }

    /// The cell's text, unless it is empty or stands for a missing value.
    pub(super) fn optional_text(&self, column: usize) -> Option<&str> {
        Some(self.text(column)).filter(|text| !MISSING.contains(text))
    }

    pub(super) fn number(&self, column: usize) -> Result<Option<f64>> {
        let Some(cell) = self.optional_text(column) else { return Ok(None) };
        let parsed = self.dialect.decimal_mark.parse(cell);
        let value = parsed.and_then(|value| Ok(self.ranges[column].check(value)?));
        if cell.contains('E') && number::looks_rounded(cell) {
            self.rounding.get_or_init(|| {
                let problem = "looks rounded by a spreadsheet, and so may others";
                self.cell_error(column, problem).to_string()
            });
        }
        value.map(Some).map_err(|problem| self.cell_error(column, problem))
    }

    pub(super) fn required_number(&self, column: usize) -> Result<f64> {
        self.number(column)?.ok_or_else(|| self.empty(column))
    }

    /// The number in the column of this name.
    pub(super) fn value(&self, name: &str) -> Result<f64> {
        self.required_number(self.required_column(name)?)
    }

    pub(super) fn optional_value(&self, name: &str) -> Result<Option<f64>> {
        self.column(name)?.map_or(Ok(None), |column| self.number(column))
    }

    /// A cell that may be a number or a word, spelled the same whichever program saved it.
    pub(super) fn setting(&self, column: usize) -> Option<String> {
        let text = self.optional_text(column)?;
        Some(match self.dialect.decimal_mark.parse(text) {
            Ok(number) => number.to_string(),
            Err(_) if ["TRUE", "True", "FALSE", "False"].contains(&text) => text.to_lowercase(),
            Err(_) => text.into(),
        })
    }

    /// A note on the first number read that seems to have lost digits.
    pub(super) fn into_note(self) -> Option<String> {
        self.rounding.into_inner()
    }

    /// The line on which the row begins.
    pub(super) fn line(&self) -> u64 {
        let inner_line_ends = self.row.as_slice().matches('\n').count() as u64;
        let line_ends = inner_line_ends + u64::from(!self.lacks_line_end());
        self.dialect.header_line + self.reader.position().line() - line_ends
    }

    pub(super) fn error_at(&self, line: u64, problem: impl Display) -> Error {
        Error::input(problem).at(format!("{}:{line}", self.path.display()))
    }

    pub(super) fn header_error(&self, problem: impl Display) -> Error {
        self.error_at(self.dialect.header_line, problem)
    }

    pub(super) fn cell_error(&self, column: usize, problem: impl Display) -> Error {
        let (name, cell) = (&self.header()[column], escape::quoted(self.cell(column)));
        self.error_at(self.line(), format!("{} {cell} {problem}", escape::terminal(name)))
    }

    fn empty(&self, column: usize) -> Error {
        self.error_at(self.line(), format!("the row has no {}", self.column_names()[column]))
    }

    fn cell(&self, column: usize) -> &str {
        self.row.get(column).unwrap_or_default().trim()
    }

    /// The parser asks for more text after a row only if it has not seen that row's line end.
    fn lacks_line_end(&self) -> bool {
        self.reader.get_ref().ended
    }

    /// As in files that were joined end to end.
    fn repeats_header(&self) -> bool {
        // Stable-Baselines3 puts a comment in JSON above its header.
        self.cell(0).starts_with("#{")
            || self.cell(self.least_cells - 1).starts_with(char::is_alphabetic)
                && self
                    .row
                    .iter()
                    .map(column_name)
                    .eq(self.header().iter().map(|it| column_name(it)))
    }

    fn check_width(&self) -> Result<()> {
        let (cells, columns) = (self.row.len(), self.column_names().len());
        let help = if cells < if self.lacks_line_end() { columns } else { self.least_cells } {
            "the line is cut short, or a quote is left open"
        } else if (columns..cells).any(|column| !self.cell(column).is_empty()) {
            "a name or a number that holds the separator must be in double quotes"
        } else {
            return Ok(());
        };
        let problem = format!("the header has {columns} cells, but this row has {cells}");
        Err(self.error_at(self.line(), problem).with_help(help))
    }
}

fn read_head(path: &Path) -> Result<(Vec<u8>, BufReader<TextReader>)> {
    let mut text = BufReader::new(TextReader::open(path, MAX_FILE_BYTES)?);
    let mut head = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(Error::reading(path))?;
    // The rest of the line, which may be the header.
    let mut rest = text.by_ref().take(MAX_HEADER_BYTES);
    if rest.read_until(b'\n', &mut head).map_err(Error::reading(path))? as u64 == MAX_HEADER_BYTES {
        let problem =
            format!("a line is longer than the limit of {}", human::bytes(MAX_HEADER_BYTES));
        return Err(Error::input(problem).at(path.display()));
    }
    Ok((head, text))
}

fn require_columns(dialect: &Dialect, schema: &Schema) -> Result<()> {
    const MOST_LISTED: usize = 8;
    let missing = dialect.missing(schema);
    if missing.is_empty() {
        return Ok(());
    }
    let help = if dialect.header.iter().any(|heading| dialect::is_datum(heading)) {
        format!(
            "add a first line that names the columns, such as {}",
            [schema.usual, schema.required].concat().join(",")
        )
    } else if schema.required == ["score"] {
        // Of a training log's many columns, those that may be the scores come first.
        let mut names = Vec::from_iter(dialect.header.iter().filter(|name| !name.is_empty()));
        names.sort_by_key(|name| {
            !["return", "rew", "score"].iter().any(|word| name.to_lowercase().contains(word))
        });
        let listed =
            Vec::from_iter(names.iter().take(MOST_LISTED).map(|name| escape::quoted(name)));
        let (line, listed) = (dialect.header_line, listed.join(", "));
        format!("name the column of scores with --column score=NAME; line {line} has {listed}")
    } else {
        format!("this file needs the columns {}", schema.required.join(", "))
    };
    let problem = format!("no header has a column named `{}`", missing.join("` or `"));
    Err(Error::input(problem).with_help(help))
}

/// The text below the header, and whether its end has been reached.
struct Body {
    text: Chain<Cursor<Vec<u8>>, BufReader<TextReader>>,
    ended: bool,
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer).inspect(|&count| self.ended = count == 0)
    }
}
