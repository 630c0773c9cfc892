//! A tree in Graphviz's DOT language.

use search::TreeNode;

use super::top::{THICK_EDGES, Tree, caption, edge_width, is_afterstate};
use crate::base::text::escape;
use crate::show::position::tile_colours::TileColours;

pub(super) fn begins(start: &str) -> bool {
    start.starts_with("digraph tree {") && start.contains("label=<Search tree of ")
}

pub(super) fn render(tree: &Tree) -> String {
    let legend: Vec<_> = tree.legend(THICK_EDGES).iter().map(|line| escape::xml(line)).collect();
    let legend = format!(r#"<font point-size="10">{}</font>"#, legend.join("<br/>"));
    let mut lines = vec![
        "digraph tree {".to_owned(),
        r#"  graph [rankdir=LR, fontname="Helvetica", labelloc=t];"#.to_owned(),
        format!("  label=<Search tree of {}<br/>{legend}>;", escape::xml(&tree.agent)),
        r##"  node [shape=box, fillcolor="#eef0f3", fontname="Helvetica", fontsize=10];"##
            .to_owned(),
    ];
    add_node(&tree.root, tree, &mut lines);
    lines.join("\n") + "\n}\n"
}

/// Adds a node and all below it. Its name is the number of its line.
fn add_node(node: &TreeNode, tree: &Tree, lines: &mut Vec<String>) -> usize {
    let id = lines.len();
    let style = if is_afterstate(node) { "dashed" } else { "solid" };
    lines.push(format!("  n{id} [style=\"filled,{style}\", label=<{}>];", label(node, tree)));
    for child in &node.children {
        let child_id = add_node(child, tree, lines);
        lines.push(format!("  n{id} -> n{child_id} [penwidth={:.1}];", edge_width(child, tree)));
    }
    id
}

fn label(node: &TreeNode, tree: &Tree) -> String {
    let (width, height) = (tree.size.width(), tree.size.height());
    let cell = |row, column| {
        let [fill, ink] = TileColours::of(node.board.exponent(row, column)).hex();
        let text = match node.board.tile(row, column) {
            0 => String::new(),
            tile => format!(r#"<font color="{ink}">{tile}</font>"#),
        };
        format!(r#"<td width="26" height="20" bgcolor="{fill}">{text}</td>"#)
    };
    let cells = |row| (0..width).map(|column| cell(row, column)).collect::<String>();
    let rows: String = (0..height).map(|row| format!("<tr>{}</tr>", cells(row))).collect();
    let words: Vec<_> = caption(node).iter().map(|line| escape::xml(line)).collect();
    let words = format!(r#"<tr><td colspan="{width}">{}</td></tr>"#, words.join("<br/>"));
    format!(r#"<table border="0" cellspacing="1">{rows}{words}</table>"#)
}
