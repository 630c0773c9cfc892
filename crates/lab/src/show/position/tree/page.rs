//! A tree as one web page on which it folds open. It needs no script.

use std::fmt::{self, Write};

use engine::Afterstate;
use search::{TreeNode, TreeStep};

use super::top::{Tree, is_afterstate, step};
use crate::base::text::{escape, human};
use crate::show::position::tile_colours::TileColours;

const START: &str = "<!doctype html>\n<!-- 2048 lab search tree -->\n";

pub(super) fn begins(start: &str) -> bool {
    start.starts_with(START)
}

pub(super) fn render(tree: &Tree) -> String {
    let colours = |exponent: u8| {
        let [fill, ink] = TileColours::of(exponent).hex();
        format!(".t{exponent} {{ background: {fill}; color: {ink}; }}\n")
    };
    let (style, colours) = (include_str!("page.css"), String::from_iter((0..16).map(colours)));
    let (title, columns) =
        (escape::xml(&format!("Search tree of {}", tree.agent)), tree.size.width());
    let legend = escape::xml(
        &tree
            .legend("Choose a row to open it. Its bar is its share of its parent's visits.")
            .join(" "),
    );
    let mut nodes = String::new();
    write_node(&mut nodes, tree, &tree.root, None).expect("a string takes any text");
    format!(
        r#"{START}<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}{colours}</style>
</head>
<body style="--columns: {columns}">
<header><h1>{title}</h1><p>{legend}</p></header>
<main>
{nodes}</main>
</body>
</html>
"#
    )
}

fn write_node(
    page: &mut String,
    tree: &Tree,
    node: &TreeNode,
    parent: Option<&TreeNode>,
) -> fmt::Result {
    let [outer, row] = if node.children.is_empty() { ["div"; 2] } else { ["details", "summary"] };
    let open = if parent.is_none() { " open" } else { "" };
    write!(page, r#"<{outer} class="node"{open}><{row} class="row">"#)?;
    write!(page, r#"<span class="board{}">"#, if is_afterstate(node) { " slid" } else { "" })?;
    for tile in node.board.tiles(tree.size).into_iter().flatten() {
        match tile {
            0 => write!(page, "<i class=t0></i>")?,
            _ => write!(page, "<i class=t{}>{tile}</i>", tile.ilog2())?,
        }
    }
    write!(page, "</span><b>{}", step(node))?;
    if let (TreeStep::Move { direction, .. }, Some(parent)) = (node.step, parent) {
        match tree.solution.as_ref().and_then(|it| it.regret(parent.board, direction)) {
            Some(0.0) => write!(page, "<small>optimal</small>")?,
            Some(regret) => write!(page, "<small>regret {}</small>", human::number(regret))?,
            None => {}
        }
    }
    let share = node.visits as f64 / parent.unwrap_or(node).visits.max(1) as f64;
    let visits = human::count(node.visits);
    write!(
        page,
        r#"</b><span><small>visits</small>{visits}<meter value="{share:.3}"></meter></span>"#
    )?;
    for (name, figure) in figures(tree, node) {
        write!(page, "<span><small>{name}</small>{figure}</span>")?;
    }
    writeln!(page, "</{row}>")?;
    let mut children = Vec::from_iter(&node.children);
    children.sort_by_key(|child| std::cmp::Reverse(child.visits));
    children.into_iter().try_for_each(|child| write_node(page, tree, child, Some(node)))?;
    if node.hidden_children > 0 && !node.children.is_empty() {
        write!(page, r#"<p class="hidden">{} more not shown</p>"#, node.hidden_children)?;
    }
    writeln!(page, "</{outer}>")
}

/// What is known of a node, by name. Values in different units are not subtracted.
fn figures(tree: &Tree, node: &TreeNode) -> Vec<(&'static str, String)> {
    let mut figures = vec![("value", human::number(node.value))];
    let exact = tree.solution.as_ref().and_then(|solution| match is_afterstate(node) {
        true => solution.value(Afterstate::from_bits(node.board.bits())),
        false => Some(solution.move_values(node.board)?.into_iter().flatten().fold(0.0, f64::max)),
    });
    figures.extend(exact.map(|exact| ("exact points", human::number(exact))));
    let error = exact.filter(|_| tree.is_in_points()).map(|exact| node.value - exact);
    figures.extend(error.map(|error| ("error", human::number(error))));
    if let TreeStep::Move { prior: Some(prior), .. } = node.step {
        figures.push(("prior", human::percent(prior)));
    }
    figures
}
