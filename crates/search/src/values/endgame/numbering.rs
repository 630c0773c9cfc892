//! Numbers the afterstates of each layer without gaps, so that a table needs no keys.
//!
//! An afterstate is an upper part, of three rows, and the bottom row. Parts with the same tiles and
//! the same empty cells form a class. Those two facts settle an afterstate's layer, whether the
//! formation allows it, and whether a slide can give it. So a layer is a run of blocks, each
//! pairing every part of one upper class with the same list of bottom rows.

use std::collections::HashMap;

use engine::{Afterstate, Board, Size};

use super::formation::{Formation, Tiles};

const TOP_ROWS: u64 = 0xFFFF_FFFF;
const THIRD_ROW: u64 = 0xFFFF << 32;
const BOTTOM_ROW: u64 = 0xFFFF << 48;
/// Its numbers are past the end of every layer.
const RULED_OUT: Pair = Pair { start: 1 << 31, width: 0 };

/// From an afterstate to its number. In each table, 0 stands for what the formation rules out.
pub(super) struct Numbering {
    /// By [`top_cells`] and by the third row. The two add up to an index into `uppers`.
    tops: Box<[u32; 1 << 16]>,
    thirds: Box<[u32; 1 << 16]>,
    uppers: Vec<Upper>,
    bottoms: Box<[Bottom; 1 << 16]>,
    /// For each pair of an upper and a bottom class.
    pairs: Vec<Pair>,
    /// The number of afterstates in each layer.
    pub(super) lengths: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Upper {
    /// The index of its class's first pair.
    pairs: u32,
    rank: u32,
}

#[derive(Clone, Copy, Default)]
struct Bottom {
    class: u16,
    rank: u16,
}

#[derive(Clone, Copy)]
struct Pair {
    /// The number of the afterstate that joins the first parts of both classes.
    start: u32,
    /// How many bottom rows its block has.
    width: u32,
}

/// The afterstates themselves, in the order of their numbers. Only solving needs them.
pub(super) struct Blocks {
    uppers: Vec<Class>,
    bottoms: Vec<Class>,
    pub(super) layers: Vec<Vec<Block>>,
}

/// An upper class, and the bottom classes that go with it in one layer.
pub(super) struct Block {
    upper: usize,
    bottoms: Vec<u16>,
}

struct Class {
    tiles: Tiles,
    /// A bit for each cell that holds a tile.
    filled: u16,
    parts: Vec<u64>,
}

impl Blocks {
    pub(super) fn new(formation: &Formation) -> Self {
        let uppers = classes(formation, TOP_ROWS | THIRD_ROW);
        let bottoms = classes(formation, BOTTOM_ROW);
        let is_slid: Vec<_> = (0..=u16::MAX).map(can_follow_a_slide).collect();
        let mut layers: Vec<Vec<Block>> = (0..formation.layers()).map(|_| Vec::new()).collect();
        for (upper_index, upper) in uppers.iter().enumerate() {
            for (bottom_index, bottom) in (0..).zip(&bottoms) {
                let tiles = upper.tiles.and(bottom.tiles);
                if is_slid[usize::from(upper.filled | bottom.filled)] && formation.allows(tiles) {
                    let layer = &mut layers[tiles.layer()];
                    match layer.last_mut().filter(|block| block.upper == upper_index) {
                        Some(block) => block.bottoms.push(bottom_index),
                        None => {
                            layer.push(Block { upper: upper_index, bottoms: vec![bottom_index] })
                        }
                    }
                }
            }
        }
        Self { uppers, bottoms, layers }
    }

    pub(super) fn afterstates(&self, block: &Block) -> impl Iterator<Item = Afterstate> {
        let rows: Vec<u64> =
            block.bottoms.iter().flat_map(|&class| self.rows(class)).copied().collect();
        let (uppers, width) = (&self.uppers[block.upper].parts, rows.len());
        let places = uppers.iter().flat_map(move |&upper| (0..width).map(move |row| (upper, row)));
        places.map(move |(upper, row)| Afterstate::from_bits(upper | rows[row]))
    }

    fn rows(&self, bottom_class: u16) -> &[u64] {
        &self.bottoms[usize::from(bottom_class)].parts
    }
}

impl Numbering {
    pub(super) fn new(formation: &Formation, blocks: &Blocks) -> Self {
        let (top_parts, third_parts) =
            (formation.fillings(TOP_ROWS), formation.fillings(THIRD_ROW));
        let (mut tops, mut thirds, mut bottoms) = (by_line(), by_line(), by_line());
        let third_count = third_parts.len() as u32 + 1;
        (1..).zip(&top_parts).for_each(|(index, &top)| tops[top_cells(top)] = index * third_count);
        (1..).zip(third_parts).for_each(|(index, third)| thirds[row(third, 2)] = index);

        let first_pair = |upper: usize| (upper + 1) * (blocks.bottoms.len() + 1);
        let mut uppers = vec![Upper::default(); (top_parts.len() + 1) * third_count as usize];
        for (index, class) in blocks.uppers.iter().enumerate() {
            for (rank, &part) in (0..).zip(&class.parts) {
                let place: u32 = tops[top_cells(part)] + thirds[row(part, 2)];
                uppers[place as usize] = Upper { pairs: first_pair(index) as u32, rank };
            }
        }
        for (class, Class { parts, .. }) in (1..).zip(&blocks.bottoms) {
            for (rank, &part) in (0..).zip(parts) {
                bottoms[row(part, 3)] = Bottom { class, rank };
            }
        }

        let mut pairs = vec![RULED_OUT; first_pair(blocks.uppers.len())];
        let number_layer = |layer: &Vec<Block>| {
            layer.iter().fold(0, |length, block| {
                let size = |&class: &u16| blocks.rows(class).len() as u32;
                let mut pair =
                    Pair { start: length as u32, width: block.bottoms.iter().map(size).sum() };
                for class in &block.bottoms {
                    pairs[first_pair(block.upper) + usize::from(class + 1)] = pair;
                    pair.start += size(class);
                }
                length + blocks.uppers[block.upper].parts.len() * pair.width as usize
            })
        };
        let lengths = blocks.layers.iter().map(number_layer).collect();
        Self { tops, thirds, uppers, bottoms, pairs, lengths }
    }

    /// The place of an afterstate in its layer, or one past every layer's end if the formation
    /// rules it out.
    #[inline(always)]
    pub(super) fn number(&self, after: Afterstate) -> usize {
        let bits = after.bits();
        let upper = self.uppers[(self.tops[top_cells(bits)] + self.thirds[row(bits, 2)]) as usize];
        let bottom = self.bottoms[row(bits, 3)];
        let pair = self.pairs[upper.pairs as usize + usize::from(bottom.class)];
        (pair.start + upper.rank * pair.width + u32::from(bottom.rank)) as usize
    }
}

/// The parts that the formation allows in the cells under `mask`, in order of first appearance.
fn classes(formation: &Formation, mask: u64) -> Vec<Class> {
    let (mut classes, mut indices) = (Vec::new(), HashMap::new());
    for part in formation.fillings(mask) {
        let tiles = Tiles::of(part);
        if formation.allows(tiles) {
            let filled = (0..16).map(|cell| u16::from(part >> (4 * cell) & 0xF != 0) << cell).sum();
            let index = *indices.entry((tiles, filled)).or_insert_with(|| {
                classes.push(Class { tiles, filled, parts: Vec::new() });
                classes.len() - 1
            });
            classes[index].parts.push(part);
        }
    }
    classes
}

/// Whether tiles in these cells are packed against some side, and leave room for a spawn.
fn can_follow_a_slide(filled: u16) -> bool {
    let unmergeable = (0..16).map(|cell| (u64::from(filled >> cell & 1) * 0xF) << (4 * cell));
    filled != u16::MAX && Board::from_bits(unmergeable.sum()).slides(Size::STANDARD).len() < 4
}

/// The four cells of the top two rows that can be free.
#[inline(always)]
fn top_cells(bits: u64) -> usize {
    (bits >> 12 & 0xF | bits >> 16 & 0xFFF0) as usize
}

#[inline(always)]
fn row(bits: u64, row: u32) -> usize {
    (bits >> (16 * row) & 0xFFFF) as usize
}

fn by_line<T: Clone + Default>() -> Box<[T; 1 << 16]> {
    vec![T::default(); 1 << 16].try_into().ok().expect("one entry for each u16")
}
