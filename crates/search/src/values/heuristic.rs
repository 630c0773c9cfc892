//! A hand-shaped value: the sum of a score for each row and column, looked up in tables.

use std::sync::{Arc, OnceLock};

use engine::Move;

use crate::contract::error::Stopped;
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::meaning::{Meaning, Unit};
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::EvaluatorRecipe;
use crate::contract::turn::Turn;

type LineScores = [f32; 1 << 16];

#[derive(Clone, Copy)]
struct Weights {
    alive: f64,
    empty: f64,
    merges: f64,
    merge_mass: f64,
    monotonicity: f64,
    chain: f64,
    stairs: f64,
    edge: f64,
    mass: f64,
    row_corner: f64,
    column_corner: f64,
    growth: f64,
    power: f64,
}

pub(super) fn configure(params: &mut Params) -> Result<EvaluatorRecipe, ParamError> {
    let mut weight = |name, default, help| params.number(name, default, -1e9..=1e9, help);
    let weights = Weights {
        alive: weight("alive", 55000.0, "Worth of not having lost")?,
        empty: weight("empty", 60.0, "Bonus for each empty cell")?,
        merges: weight("merges", 145.0, "Bonus for each pair that can merge")?,
        merge_mass: weight("merge_mass", 7.3, "Bonus for the mass of such a pair")?,
        monotonicity: weight("monotonicity", 10.5, "Penalty for each rise in mass along a line")?,
        chain: weight("chain", 2.1, "Bonus for the mass of a tile that follows one no smaller")?,
        stairs: weight("stairs", 0.3, "Bonus for the mass of a tile that follows its double")?,
        edge: weight("edge", 5.5, "Bonus for the mass at the head of a line")?,
        mass: weight("mass", -7.7, "Bonus for all mass")?,
        row_corner: weight("row_corner", 0.4, "Penalty on the mass of a row headed right")?,
        column_corner: weight(
            "column_corner",
            15.0,
            "Penalty on the mass of a column headed down",
        )?,
        growth: params.number("growth", 1.38, 1.0..=4.0, "A tile's mass is growth^e · e^power")?,
        power: params.number(
            "power",
            0.88,
            -4.0..=8.0,
            "See `growth`; e is the tile's exponent",
        )?,
    };
    let (size, tables) = (params.size(), OnceLock::new());
    let recipe = EvaluatorRecipe::new(move |_| {
        let tables = tables.get_or_init(|| {
            let lines =
                [(size.width(), weights.row_corner), (size.height(), weights.column_corner)];
            lines.map(|(length, corner)| both_ways(weights.table(length, corner), length))
        });
        Ok(Heuristic { tables: tables.clone(), alive: weights.alive as f32 })
    });
    Ok(recipe.with_meaning(Meaning::of(Unit::Merit)))
}

impl Weights {
    /// A line is read from whichever end scores better; `corner` makes the far end dearer.
    fn table(&self, length: usize, corner: f64) -> Arc<LineScores> {
        // Scaled so that a 128 weighs 128, whatever the shape.
        let shape =
            |e: f64| 128.0 * libm::pow(self.growth, e - 7.0) * libm::pow(e / 7.0, self.power);
        let masses: [f64; 16] = std::array::from_fn(|e| if e == 0 { 0.0 } else { shape(e as f64) });
        let score = |line: u16| {
            let mut cells = [0, 4, 8, 12].map(|shift| usize::from(line >> shift & 0xF));
            let cells = &mut cells[..length];
            let mass: f64 = cells.iter().map(|&cell| masses[cell]).sum();
            let forward = self.order(cells, &masses);
            cells.reverse();
            let backward = self.order(cells, &masses) - corner * mass;
            (forward.max(backward) + self.room(cells, &masses) + self.mass * mass) as f32
        };
        tabulate(score)
    }

    /// How well the line falls from its head.
    fn order(&self, cells: &[usize], masses: &[f64; 16]) -> f64 {
        let pair = |pair: &[usize]| match (pair[0], pair[1]) {
            (a, b) if a < b => -self.monotonicity * (masses[b] - masses[a]),
            (a, b) if a == b + 1 => (self.chain + self.stairs) * masses[b],
            (_, b) => self.chain * masses[b],
        };
        self.edge * masses[cells[0]] + cells.windows(2).map(pair).sum::<f64>()
    }

    /// The empty cells, and the pairs that would free more.
    fn room(&self, cells: &[usize], masses: &[f64; 16]) -> f64 {
        let tiles = || cells.iter().filter(|&&cell| cell != 0);
        let can_merge =
            |&(a, b): &(&usize, &usize)| a == b && *a < engine::Board::MAX_EXPONENT.into();
        let pairs = tiles().zip(tiles().skip(1)).filter(can_merge);
        let merges: f64 =
            pairs.map(|(&tile, _)| self.merges + self.merge_mass * masses[tile]).sum();
        merges + self.empty * (cells.len() - tiles().count()) as f64
    }
}

/// A table, and its twin that reads each line from the other end.
fn both_ways(table: Arc<LineScores>, length: usize) -> [Arc<LineScores>; 2] {
    let reversed =
        |line: u16| (0..length).fold(0, |other, cell| other << 4 | line >> (4 * cell) & 0xF);
    let backward = tabulate(|line| table[usize::from(reversed(line))]);
    [table, backward]
}

fn tabulate(score: impl Fn(u16) -> f32) -> Arc<LineScores> {
    (0..=u16::MAX).map(score).collect::<Arc<[_]>>().try_into().expect("one entry for each u16")
}

struct Heuristic {
    /// For the rows and the columns of an upright board, each read forward and backward.
    tables: [[Arc<LineScores>; 2]; 2],
    alive: f32,
}

impl Evaluator for Heuristic {
    fn evaluate(&mut self, batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        // Turning the tables costs nothing, where turning each board would.
        let table = |head: Move| match turn.orientation().direction(head) {
            Move::Left => &*self.tables[0][0],
            Move::Right => &*self.tables[0][1],
            Move::Up => &*self.tables[1][0],
            Move::Down => &*self.tables[1][1],
        };
        let (row_table, column_table, alive) = (table(Move::Left), table(Move::Up), self.alive);
        let add = |sum: f32, table: &LineScores, lines: [u16; 4]| {
            lines.into_iter().fold(sum, |sum, line| sum + table[usize::from(line)])
        };
        batch.fill(|after| {
            let [rows, columns] = after.lines();
            above_zero(add(add(alive, row_table, rows), column_table, columns))
        });
        Ok(())
    }
}

/// Keeps the order of bad boards, while all stay better than a lost game.
#[inline(always)]
fn above_zero(value: f32) -> f32 {
    const KNEE: f32 = 1000.0;
    if value >= KNEE {
        return value;
    }
    std::hint::cold_path();
    KNEE * KNEE / (2.0 * KNEE - value)
}
