//! Tables in Markdown.

use super::content::tables;
use super::table::TextTable;
use crate::analysis::comparison::Comparison;
use crate::base::text::escape;

pub(super) fn render(comparison: &Comparison) -> String {
    let item = |sentence: String| format!("- {}\n", escape::markdown(&sentence));
    let tables = tables(comparison).into_iter().map(|table| titled(&table) + "\n");
    tables.chain(comparison.sentences().map(item)).collect()
}

pub(super) fn titled(TextTable { title, header, rows }: &TextTable) -> String {
    let (title, rule) = (escape::markdown(title), "--:|".repeat(header.len() - 1));
    let body = String::from_iter(rows.iter().map(|cells| row(cells)));
    format!("**{title}**\n\n{}|:--|{rule}\n{body}", row(header))
}

fn row(cells: &[impl AsRef<str>]) -> String {
    let cells = Vec::from_iter(cells.iter().map(|cell| escape::markdown(cell.as_ref())));
    format!("| {} |\n", cells.join(" | "))
}
