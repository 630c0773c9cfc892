//! A tree as a picture. It grows to the right, and each node is level with its first child.

use search::TreeNode;

use super::top::{THICK_EDGES, Tree, caption, edge_width, is_afterstate};
use crate::base::text::escape;
use crate::show::position::tile_colours::TileColours;

const TILE_HEIGHT: usize = 22;
/// Of a bold digit, with some to spare for wider fonts.
const DIGIT_WIDTH: usize = 7;
const PADDING: usize = 6;
const CAPTION_WIDTH: usize = 124;
const LINE_HEIGHT: usize = 15;
const GAP_ACROSS: usize = 40;
const GAP_DOWN: usize = 10;
const MARGIN: usize = 16;
const TITLE_LINE: usize = 28;
/// Room for the heading.
const LEAST_WIDTH: usize = 640;

const STYLE: &str = "text{font-family:Helvetica,Arial,sans-serif;font-size:12px}\
    .tiles text{text-anchor:middle;font-weight:bold;font-size:10px}\
    path{fill:none;stroke:#8a94a3}";

pub(super) fn begins(start: &str) -> bool {
    start.starts_with("<svg ") && start.contains("\n<title>Search tree of ")
}

pub(super) fn render(tree: &Tree) -> String {
    let digits = largest_tile(&tree.root).to_string().len();
    let tile_width = TILE_HEIGHT.max(DIGIT_WIDTH * digits + 5);
    let mut picture = Picture {
        tree,
        tile_width,
        card_width: tile_width * tree.size.width() + 2 * PADDING + CAPTION_WIDTH,
        card_height: (TILE_HEIGHT * tree.size.height()).max(4 * LINE_HEIGHT) + 2 * PADDING,
        shapes: Vec::new(),
        right: 0,
    };
    let mut y = TITLE_LINE + PADDING;
    for line in tree.legend(THICK_EDGES) {
        y += LINE_HEIGHT;
        let line = escape::xml(&line);
        picture.shapes.push(format!(r##"<text x="{MARGIN}" y="{y}" fill="#555">{line}</text>"##));
    }
    let title = format!("Search tree of {}", tree.agent);
    let height = picture.subtree(&tree.root, MARGIN, y + LINE_HEIGHT) + MARGIN;
    let width = picture.right.max(LEAST_WIDTH).max(10 * title.chars().count()) + MARGIN;
    let (title, shapes) = (escape::xml(&title), picture.shapes.join("\n"));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{title}</title>
<style>{STYLE}</style>
<rect width="100%" height="100%" fill="white"/>
<text x="{MARGIN}" y="{TITLE_LINE}" style="font-size:16px" font-weight="bold">{title}</text>
{shapes}
</svg>
"##
    )
}

struct Picture<'a> {
    tree: &'a Tree,
    tile_width: usize,
    card_width: usize,
    card_height: usize,
    shapes: Vec<String>,
    /// The right edge of what has been drawn.
    right: usize,
}

impl Picture<'_> {
    /// Draws a node and all below it, and returns the first free `y`.
    fn subtree(&mut self, node: &TreeNode, x: usize, y: usize) -> usize {
        self.card(node, x, y);
        let (edge_x, middle) = (x + self.card_width, self.card_height / 2);
        self.right = self.right.max(edge_x);
        let mut child_y = y;
        for child in &node.children {
            let (from, to, half) = (y + middle, child_y + middle, GAP_ACROSS / 2);
            let width = edge_width(child, self.tree);
            self.shapes.push(format!(
                r#"<path d="M{edge_x} {from}h{half}V{to}h{half}" stroke-width="{width:.1}"/>"#
            ));
            child_y = self.subtree(child, edge_x + GAP_ACROSS, child_y);
        }
        child_y.max(y + self.card_height + GAP_DOWN)
    }

    fn card(&mut self, node: &TreeNode, x: usize, y: usize) {
        let (width, height, size) = (self.card_width, self.card_height, self.tree.size);
        let dashes = if is_afterstate(node) { "5 3" } else { "none" };
        self.shapes.push(format!(
            r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="6" fill="#eef0f3" stroke="#555" stroke-dasharray="{dashes}"/>"##
        ));
        let (x, y) = (x + PADDING, y + PADDING);
        let cells = (0..size.height()).flat_map(|row| (0..size.width()).map(move |c| (row, c)));
        let tiles: String =
            cells.map(|(row, column)| tile(node, row, column, self.tile_width)).collect();
        self.shapes.push(format!(r#"<g class="tiles" transform="translate({x} {y})">{tiles}</g>"#));

        let x = x + self.tile_width * size.width() + PADDING;
        for (index, line) in caption(node).iter().enumerate() {
            let (y, line) = (y + 12 + index * LINE_HEIGHT, escape::xml(line));
            let weight = if index == 0 { "bold" } else { "normal" };
            self.shapes
                .push(format!(r#"<text x="{x}" y="{y}" font-weight="{weight}">{line}</text>"#));
        }
    }
}

fn largest_tile(node: &TreeNode) -> u32 {
    node.children.iter().map(largest_tile).fold(node.board.max_tile(), u32::max)
}

fn tile(node: &TreeNode, row: usize, column: usize, tile_width: usize) -> String {
    let [fill, ink] = TileColours::of(node.board.exponent(row, column)).hex();
    let (x, y, width, height) =
        (column * tile_width, row * TILE_HEIGHT, tile_width - 1, TILE_HEIGHT - 1);
    let shape =
        format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#);
    let (x, y) = (x as f64 + width as f64 / 2.0, y + height / 2 + 4);
    match node.board.tile(row, column) {
        0 => shape,
        value => format!(r#"{shape}<text x="{x}" y="{y}" fill="{ink}">{value}</text>"#),
    }
}
