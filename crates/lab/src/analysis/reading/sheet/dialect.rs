//! Working out, from the start of a CSV file, how it was saved.

use std::io::Read;

use super::number::{DecimalMark, Range};

const DELIMITERS: &[u8] = b",;\t| ";
/// How far down the header may be.
const MAX_TITLE_LINES: usize = 100;

/// What a reader expects of a file.
pub(crate) struct Schema<'a> {
    pub(crate) required: &'a [&'a str],
    /// Columns that are not required, but help to recognise the header.
    pub(crate) usual: &'a [&'a str],
    pub(crate) numbers: &'a [(&'a str, Range)],
    /// The reader's name for a column, and the file's.
    pub(crate) renamings: &'a [(String, String)],
}

impl<'a> Schema<'a> {
    pub(crate) const fn new(required: &'a [&'a str], numbers: &'a [(&'a str, Range)]) -> Self {
        Self { required, usual: &[], numbers, renamings: &[] }
    }

    /// The reader's names for the columns of a header.
    fn rename(&self, header: &[String]) -> Vec<String> {
        let header = Vec::from_iter(header.iter().map(|heading| column_name(heading)));
        let applies =
            |(_, theirs): &&(String, String)| theirs.is_empty() || header.contains(theirs);
        let renamings = Vec::from_iter(self.renamings.iter().filter(applies));
        let rename = |name: &String| match renamings.iter().find(|pair| pair.1 == *name) {
            Some((ours, _)) if !name.is_empty() => ours.clone(),
            _ if renamings.iter().any(|pair| pair.0 == *name) => String::new(),
            _ => name.clone(),
        };
        header.iter().map(rename).collect()
    }
}

pub(super) struct Dialect {
    pub(super) delimiter: u8,
    pub(super) decimal_mark: DecimalMark,
    /// The file's names, as it spells them.
    pub(super) header: Vec<String>,
    /// The reader's names for the same columns.
    pub(super) columns: Vec<String>,
    /// The number of the header's line, from 1.
    pub(super) header_line: u64,
    /// The offset of the line after the header.
    pub(super) body_start: usize,
}

impl Dialect {
    /// Takes the line of `head` that is most like a header, although it may lack required columns.
    pub(super) fn detect(head: &[u8], schema: &Schema) -> Option<Self> {
        let expected = [schema.required, schema.usual].concat();
        let lines = || head.split_inclusive(|&byte| byte == b'\n').take(MAX_TITLE_LINES);
        let mut best = None;
        let mut body_start = 0;
        'lines: for (header_line, line) in (1..).zip(lines()) {
            body_start += line.len();
            for &delimiter in DELIMITERS.iter().filter(|&&it| it == b',' || separates(it, line)) {
                let cells = records(line, delimiter).into_records().flatten().next();
                let header = Vec::from_iter(cells.iter().flatten().map(|it| bare(it).to_owned()));
                let columns = schema.rename(&header);
                let found = expected.iter().filter(|&name| columns.iter().any(|it| it == name));
                let words = header.iter().filter(|name| name.starts_with(char::is_alphabetic));
                let likeness = (found.count(), words.count());
                if best.as_ref().is_none_or(|(highest, _)| likeness > *highest) {
                    let decimal_mark = DecimalMark::Unknown;
                    let dialect =
                        Self { delimiter, decimal_mark, header, columns, header_line, body_start };
                    best = Some((likeness, dialect));
                }
                if likeness.0 == expected.len() {
                    break 'lines;
                }
            }
        }
        let ((found, _), mut dialect) = best?;
        // A list of numbers needs no header. Pandas gives it the heading 0.
        let first = str::from_utf8(lines().find(|line| !line.trim_ascii().is_empty())?).ok()?;
        let is_list = is_datum(first) && !separates(b',', first.as_bytes());
        if found == 0 && schema.required.len() == 1 && is_list {
            let header = vec![schema.required[0].to_owned()];
            dialect =
                Self { columns: header.clone(), header, header_line: 0, body_start: 0, ..dialect };
        }
        Some(dialect.fitted_to(head, schema))
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    pub(super) fn missing<'a>(&self, schema: &Schema<'a>) -> Vec<&'a str> {
        schema.required.iter().copied().filter(|name| self.position(name).is_none()).collect()
    }

    fn fitted_to(mut self, head: &[u8], schema: &Schema) -> Self {
        let body = &head[self.body_start..];
        let whole_lines = body.iter().rposition(|&byte| byte == b'\n').unwrap_or(body.len());
        let rows: Vec<_> =
            records(&body[..whole_lines], self.delimiter).into_records().flatten().collect();

        // R's `write.table` numbers its rows, and gives that column no place in the header.
        let is_numbered = |row: &csv::StringRecord| {
            row.len() == self.columns.len() + 1 && row[0].parse::<u64>().is_ok()
        };
        if rows.iter().all(is_numbered) && body.starts_with(b"\"") {
            self.header.insert(0, String::new());
            self.columns.insert(0, String::new());
        }

        let cells = schema.numbers.iter().flat_map(|&(name, range)| {
            let position = self.position(name);
            rows.iter().filter_map(move |row| Some((row.get(position?)?.trim(), range)))
        });
        self.decimal_mark = match DecimalMark::shown_by(cells) {
            DecimalMark::Unknown if self.delimiter == b',' && self.columns.len() > 1 => {
                DecimalMark::Known('.')
            }
            shown => shown,
        };
        self
    }
}

/// Whether `delimiter` stands between the cells of a line. What is in quotes is no separator, and
/// spaces are only where all else is quoted, since a title in words could pass for such a header.
fn separates(delimiter: u8, line: &[u8]) -> bool {
    let unquoted = || {
        line.strip_suffix(b"\n").unwrap_or(line).split(|&byte| byte == b'"').step_by(2).flatten()
    };
    unquoted().any(|&byte| byte == delimiter)
        && (delimiter != b' ' || unquoted().all(|&byte| byte == b' '))
}

/// Whether a cell is a game's number, and so cannot be a heading.
pub(super) fn is_datum(cell: &str) -> bool {
    DecimalMark::Known('.').parse(cell.trim().trim_matches('"')).is_ok_and(|number| number != 0.0)
}

pub(super) fn records<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text)
}

/// `max_tile` for ` Max Tile`. A parameter's path is the user's own, and keeps its spelling.
pub(crate) fn column_name(cell: &str) -> String {
    let bare = bare(cell);
    if bare.starts_with("param.") {
        return bare.to_owned();
    }
    bare.to_lowercase().replace([' ', '\u{a0}', '-'], "_")
}

fn bare(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || "\"#\u{feff}".contains(c))
}
