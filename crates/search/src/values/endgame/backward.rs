//! The backward pass, which values the kept afterstates, and fits the guide to them as it goes.

use engine::{Rng, agent_rng};
use fearless_simd::{Level, dispatch};
use rand::RngExt as _;
use rayon::prelude::*;

use super::forward::Chosen;
use super::guide::LANES;
use super::layer::{Entry, Layer};
use super::outlook::{CHUNK, Outlook};
use super::tables::Tables;
use crate::values::solver::SolveError;

/// Fitting runs on one thread, so past this many afterstates of a layer it takes only an eighth.
const MANY_LESSONS: usize = 10_000;
/// A layer's unit is never a smaller share of the next one's than this.
const LEAST_UNIT: f32 = 0.001;

/// Values the `chosen` keys of each layer, from the last to the first, and calls `step` before each.
pub(super) fn value(
    tables: &mut Tables,
    chosen: Vec<Chosen>,
    step: &mut dyn FnMut() -> Result<(), SolveError>,
) -> Result<(), SolveError> {
    let mut rng = agent_rng(tables.passes_done as u64, 0);
    for (layer, Chosen { keys, are_likely, claim }) in tables.course.layers().zip(chosen).rev() {
        step()?;
        let back_up = |outlook: &mut Outlook, keys| dispatch!(Level::new(), _ => back_up(tables, layer, outlook, keys));
        let chunks: Vec<_> = keys.par_chunks(CHUNK).map_init(Outlook::new, back_up).collect();
        let mut entries = chunks.concat();
        let likely = entries.iter().zip(are_likely).filter(|&(_, is_likely)| is_likely);
        let unit = likely.map(|(entry, _)| entry.value).reduce(f32::max).unwrap_or(1.0);
        entries.iter_mut().for_each(|entry| entry.value /= unit.max(LEAST_UNIT));
        let log_unit = tables.log_unit_after(layer) + libm::log(unit.max(LEAST_UNIT).into());
        tables.layers[layer] = Layer::new(&entries, log_unit, claim);
        dispatch!(Level::new(), _ => fit(tables, layer, &mut rng));
    }
    Ok(())
}

/// For each afterstate, the mean over its spawns of the best value, and of the best bound.
#[inline(always)]
fn back_up(tables: &Tables, layer: usize, outlook: &mut Outlook, keys: &[u64]) -> Vec<Entry> {
    outlook.look(tables, layer, keys, None);
    let mut entries = Vec::with_capacity(keys.len());
    for (number, &key) in keys.iter().enumerate() {
        let (mut values, mut bounds) = (0.0, 0.0);
        for (tile, chance) in tables.four_chance.of_tiles().into_iter().enumerate() {
            let found = &outlook.sides[tile].found;
            for places in outlook.spawns(tile, number) {
                let (mut value, mut bound) = (0.0, 0.0);
                for place in places.map(usize::from) {
                    let ends_stretch = tables.course.ends_stretch(key, found.keys[place]);
                    value = larger(value, found.worths[place].value);
                    bound = larger(bound, larger(found.worths[place].bound, ends_stretch.into()));
                }
                values += chance * f64::from(value);
                bounds += chance * f64::from(bound);
            }
        }
        let cells = outlook.spawns(0, number).len().max(1) as f64;
        let (value, bound) = ((values / cells) as f32, rounded_down(bounds / cells));
        entries.push(Entry { key, value, bound });
    }
    entries
}

/// One instruction, where `f32::max` takes several to mind NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// Rounding must not lift a bound above the truth.
#[inline(always)]
fn rounded_down(bound: f64) -> f32 {
    let nearest = bound as f32;
    f32::from_bits(nearest.to_bits() - u32::from(f64::from(nearest) > bound))
}

/// Half of the lessons come from this layer, and half from later ones, lest those be forgotten.
#[inline(always)]
fn fit(tables: &mut Tables, layer: usize, rng: &mut Rng) {
    let Tables { course, layers, guides, .. } = tables;
    let (kept, guide) = (layers[layer].kept().len(), course.guide_of(layer));
    let alike = (layer..course.layers().end).take_while(|&it| course.guide_of(it) == guide).count();
    for _ in 0..(2 * kept.min(MANY_LESSONS + kept / 8)).div_ceil(LANES) {
        let (mut keys, mut numbers, mut values) = ([0; LANES], [0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let later = layer + lane % 2 * rng.random_range(0..alike as u32) as usize;
            let number = if layers[later].kept().is_empty() { layer } else { later };
            let entries = layers[number].kept();
            let entry = entries[rng.random_range(0..entries.len() as u32) as usize];
            (keys[lane], numbers[lane], values[lane]) = (entry.key, number as u64, entry.value);
        }
        guides[guide].learn(&keys, &numbers, &values);
    }
}
