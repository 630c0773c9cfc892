//! Tables in LaTeX.

use unicode_width::UnicodeWidthChar;

use super::content::{MANY_AGENTS, tables};
use super::table::{Cell, TextTable, blocks, on_two_lines, pick};
use crate::analysis::comparison::Comparison;
use crate::base::text::escape;

/// A column of a two-column page, 3.3 inches, in points.
const COLUMN: f64 = 238.0;
const GAP: f64 = 6.0;
/// Names are wrapped to this width before a table is set in blocks.
const LEAST_NAME_WIDTH: f64 = 60.0;

/// Every table, for a page of one column, and then the findings.
pub(super) fn render(comparison: &Comparison) -> String {
    let mut text = String::from("% Needs \\usepackage{booktabs,longtable}\n");
    for table in tables(comparison) {
        let (caption, figures) = (caption(&table), Vec::from_iter(1..table.header.len()));
        let columns = format!("{{l{}}}", "r".repeat(figures.len()));
        let (head, body) = (head(&table, &figures), body(&table, &figures, escape::latex, false));
        text += &if table.rows.len() > MANY_AGENTS {
            format!(
                "{{\\scriptsize\n\\begin{{longtable}}{columns}\n{caption} \\\\\n{head}\\endhead\n{body}\
                 \\end{{longtable}}}}\n\n"
            )
        } else {
            format!(
                "\\begin{{table}}\n\\centering\\small\n{caption}\n\\begin{{tabular}}{columns}\n\
                 {head}{body}\\end{{tabular}}\n\\end{{table}}\n\n"
            )
        };
    }
    text.extend(comparison.sentences().map(|sentence| escape::latex(&sentence) + "\n"));
    text
}

/// One table in 8-point type, no wider than a column. As far as that takes it, long names are
/// wrapped, intervals go below their values, and the figures are set in blocks, one below another.
pub(super) fn for_column(table: &TextTable) -> String {
    let measure = |is_stacked| {
        let widths = Vec::from_iter((0..table.header.len()).map(|at| width(table, at, is_stacked)));
        (blocks(table, &widths, COLUMN - widths[0].min(LEAST_NAME_WIDTH)), widths, is_stacked)
    };
    let (flat, stacked) = (measure(false), measure(true));
    let (blocks, widths, is_stacked) = if stacked.0.len() < flat.0.len() { stacked } else { flat };
    let block = |figures: Vec<usize>| {
        let room = (COLUMN - pick(&widths, &figures).sum::<f64>()).max(LEAST_NAME_WIDTH);
        let (names, name): (_, fn(&str) -> String) = match widths[0] <= room {
            true => ("l".into(), escape::latex),
            false => (format!("p{{{}pt}}", room.floor()), breakable),
        };
        format!(
            "\\begin{{tabular*}}{{{COLUMN}pt}}{{@{{\\extracolsep{{\\fill}}}}{names}{}@{{}}}}\n\
             {}{}\\end{{tabular*}}\n",
            "r".repeat(figures.len()),
            head(table, &figures),
            body(table, &figures, name, is_stacked),
        )
    };
    format!(
        "% Needs \\usepackage{{booktabs}}\n\\begin{{table}}\n\\centering\n{}\\smallskip\n\
         \\fontsize{{8}}{{9.5}}\\selectfont\\setlength{{\\tabcolsep}}{{{}pt}}\n{}\\end{{table}}\n",
        caption(table),
        GAP / 2.0,
        Vec::from_iter(blocks.into_iter().map(block)).join("\\par\\medskip\n"),
    )
}

/// That of a column, with the gap before it.
fn width(table: &TextTable, column: usize, is_stacked: bool) -> f64 {
    let heading = on_two_lines(&table.header[column]);
    let cells = table.rows.iter().flat_map(|row| lines(&row[column], is_stacked && column > 0));
    cells.chain(heading.lines()).map(points).fold(0.0, f64::max)
        + if column > 0 { GAP } else { 0.0 }
}

fn lines(cell: &Cell, is_stacked: bool) -> Vec<&str> {
    match cell.text.find(['±', '(']).filter(|_| is_stacked) {
        Some(interval) => vec![cell.text[..interval].trim_end(), &cell.text[interval..]],
        None => vec![&cell.text],
    }
}

/// At least the width of a text in 8-point Computer Modern, which is wider than Times.
fn points(text: &str) -> f64 {
    let width = |c: char| match c {
        ' ' | ',' | '.' | '-' | 'i' | 'l' | '[' | ']' => 2.9,
        '(' | ')' | 't' | 'r' | 's' | 'f' | 'j' => 3.4,
        'm' | 'w' | '%' | '+' | '=' | '<' | '>' | '±' | '&' | '#' | '@' => 7.1,
        '0'..='9' => 4.3,
        _ if c.is_ascii() && !c.is_uppercase() => 4.8,
        _ => 7.8_f64.max(4.3 * c.width().unwrap_or(0) as f64),
    };
    text.chars().map(width).sum()
}

/// A name for a paragraph column. It may break after punctuation, and within a very long word.
fn breakable(name: &str) -> String {
    let pieces = name.split_inclusive(['[', ',', '=', '.', '_', '/']).flat_map(|piece| {
        let is_long = piece.split(' ').any(|word| points(word) > LEAST_NAME_WIDTH - GAP);
        piece.split_inclusive(move |_| is_long)
    });
    let text = Vec::from_iter(pieces.map(escape::latex)).join("\\allowbreak{}");
    format!("\\raggedright\\hangindent=6pt {text}")
}

fn caption(table: &TextTable) -> String {
    format!("\\caption{{{}}}", escape::latex(&table.title))
}

fn head(table: &TextTable, figures: &[usize]) -> String {
    // On two lines where it can be, so that the table is narrower.
    let heading = |heading: &String| {
        let lines: Vec<_> = on_two_lines(heading).lines().map(escape::latex).collect();
        match lines.as_slice() {
            [first, second] => format!("\\shortstack[r]{{{first}\\\\{second}}}"),
            _ => lines.concat(),
        }
    };
    let headings = table.header[..1].iter().chain(pick(&table.header, figures)).map(heading);
    format!("\\toprule\n{} \\\\\n\\midrule\n", Vec::from_iter(headings).join(" & "))
}

fn body(
    table: &TextTable,
    figures: &[usize],
    name: fn(&str) -> String,
    is_stacked: bool,
) -> String {
    let signed = |text: &str| match text.strip_prefix('-') {
        Some(digits) => format!("$-${}", escape::latex(digits)),
        None => escape::latex(text),
    };
    let figure = |cell: &Cell| match lines(cell, is_stacked)[..] {
        [value, interval] => {
            let (value, interval) = (signed(value), escape::latex(interval));
            format!(" & \\begin{{tabular}}[t]{{@{{}}r@{{}}}}{value}\\\\{interval}\\end{{tabular}}")
        }
        _ => format!(" & {}", signed(&cell.text)),
    };
    let line = |row: &Vec<Cell>| {
        let figures = String::from_iter(pick(row, figures).map(figure));
        format!("{}{figures} \\\\\n", name(&row[0].text))
    };
    String::from_iter(table.rows.iter().map(line)) + "\\bottomrule\n"
}
