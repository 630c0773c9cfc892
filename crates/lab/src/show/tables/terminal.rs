//! Tables for a terminal.

use comfy_table::CellAlignment::{Left, Right};
use comfy_table::{LineStyle, TableStyle};
use unicode_width::UnicodeWidthStr;

use super::content::{MANY_AGENTS, results, tables};
use super::table::{TextTable, blocks, on_two_lines, pick};
use crate::analysis::comparison::Comparison;
use crate::base::text::{escape, human};

const WIDTH: usize = 100;
const GAP: u16 = 2;
const LEAST_NAME_WIDTH: f64 = 20.0;
const STYLE: TableStyle = TableStyle::new().header_separator(LineStyle::none().fill('─'));

pub(super) fn brief(comparison: &Comparison) -> String {
    let (findings, table) = (paragraphs(comparison.findings()), abridged(results(comparison)));
    let more = "`--format table` prints the other tables.".to_owned();
    let time = comparison.time_taken().into_iter();
    let remarks = paragraphs(time.chain(comparison.notes.clone()).chain([more]));
    format!("{findings}\n{table}\n{remarks}")
}

pub(super) fn render(comparison: &Comparison) -> String {
    // One table lists everyone. Were all to do so, a large sweep would fill screens.
    let layout = |(index, table)| if index == 0 { titled(&table) } else { abridged(table) };
    let tables = tables(comparison).into_iter().enumerate().map(layout);
    Vec::from_iter(tables.chain([paragraphs(comparison.sentences())])).join("\n")
}

fn abridged(mut table: TextTable) -> String {
    match table.rows.split_off(table.rows.len().min(MANY_AGENTS)).len() as u64 {
        0 => titled(&table),
        more => format!(
            "{}and {} more, which the other formats list\n",
            titled(&table),
            human::count(more)
        ),
    }
}

pub(super) fn titled(table: &TextTable) -> String {
    format!("{}{}\n", paragraphs([table.title.clone()]), layout(table))
}

/// A table with too many columns is set in blocks, one below the other.
fn layout(table: &TextTable) -> String {
    let names: Vec<_> = table.rows.iter().map(|row| escape::terminal(&row[0].text)).collect();
    let widest_name = names.iter().map(|name| name.width()).max().unwrap_or(0) as f64;
    let mut header = Vec::from_iter(table.header.iter().map(|heading| escape::terminal(heading)));
    let room_for_names = |figures: f64| WIDTH as f64 - figures;
    if room_for_names(widths(table, &header)[1..].iter().sum()) < widest_name {
        header = header.iter().map(|heading| on_two_lines(heading)).collect();
    }
    let widths = widths(table, &header);
    let blocks = blocks(table, &widths, WIDTH as f64 - widest_name.min(LEAST_NAME_WIDTH));

    let block = |columns: Vec<usize>| {
        let room = room_for_names(pick(&widths, &columns).sum()).max(LEAST_NAME_WIDTH) as usize;
        let mut grid = comfy_table::Table::new();
        grid.load_style(STYLE).set_header(header[..1].iter().chain(pick(&header, &columns)));
        for (name, row) in names.iter().zip(&table.rows) {
            let figures = pick(row, &columns).map(|cell| &cell.text);
            grid.add_row([&wrap(name, room, &['[', ',', ' '])].into_iter().chain(figures));
        }
        for (index, column) in grid.column_iter_mut().enumerate() {
            let (gap, side) = if index == 0 { (0, Left) } else { (GAP, Right) };
            column.set_padding((gap, 0)).set_cell_alignment(side);
        }
        grid.trim_fmt()
    };
    Vec::from_iter(blocks.into_iter().map(block)).join("\n\n")
}

fn widths(table: &TextTable, header: &[String]) -> Vec<f64> {
    let width = |column: usize| {
        let cells = table.rows.iter().map(|row| row[column].as_ref()).chain(header[column].lines());
        cells.map(UnicodeWidthStr::width).max().unwrap_or(0) as f64 + f64::from(GAP)
    };
    (0..header.len()).map(width).collect()
}

fn paragraphs(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().map(|text| wrap(&escape::terminal(&text), WIDTH, &[' ']) + "\n").collect()
}

/// Starts an indented line after one of `breaks` wherever the next piece would pass `width`.
fn wrap(text: &str, width: usize, breaks: &[char]) -> String {
    let mut lines = Vec::new();
    let mut line = String::new();
    for piece in text.split_inclusive(breaks) {
        if !line.is_empty() && line.width() + piece.trim_end().width() > width {
            lines.push(line.trim_end().to_owned());
            line = "  ".into();
        }
        line += piece;
    }
    lines.push(line);
    lines.join("\n")
}
