//! The forward pass, which chooses the afterstates to keep.
//!
//! Two kinds of mass flow through the layers: that of the best known play, and that of deviations
//! from it. A layer keeps the afterstates with the most mass.

use std::hint::select_unpredictable as select;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::appraisal::{Source, Worth};
use super::keys::scrambled;
use super::layer::Layer;
use super::outlook::{CHUNK, Outlook};
use super::tables::Tables;
use crate::values::solver::SolveError;

const SHARDS: usize = 16;
/// The mass that play sends down an equally good move, and the share of it that is left a move later.
const DEVIATION: f32 = 0.25;
const DEVIATION_DECAY: f32 = 0.9;
/// A move that is worse than the best by this share of the best one's regret, plus the least gap,
/// gets a quarter of the deviations that an equal move would.
const GAP_PER_REGRET: f32 = 0.03;
const LEAST_GAP: f32 = 0.0003;
/// A flow is not followed if it is below this share of the least that its layer kept.
const NEGLIGIBLE: f32 = 0.05;
/// An afterstate is likely if play meets it this often, for each time that it meets the likeliest.
const LIKELY: f32 = 0.001;

/// What one pass sets out from.
pub(super) struct Plan {
    /// Keys, with the mass that starts in each.
    pub(super) sources: Vec<(u64, f32)>,
    /// How many afterstates each layer of the course may keep.
    pub(super) rooms: Vec<usize>,
    /// Whether light afterstates are drawn too, so that the guide learns what lies off the tables.
    pub(super) samples: bool,
}

/// The afterstates that a layer is to keep.
pub(super) struct Chosen {
    pub(super) keys: Vec<u64>,
    pub(super) are_likely: Vec<bool>,
    pub(super) claim: f32,
}

#[derive(Clone, Copy)]
struct Flow {
    key: u64,
    play: f32,
    deviation: f32,
}

/// Flows, set apart by their keys' hashes so that each part can be summed alone.
type Shards = [Vec<Flow>; SHARDS];

impl Flow {
    #[inline(always)]
    fn mass(&self) -> f32 {
        self.play + self.deviation
    }

    #[inline(always)]
    fn times(self, factor: f32) -> Self {
        Self { play: self.play * factor, deviation: self.deviation * factor, ..self }
    }

    #[inline(always)]
    fn join(self, shards: &mut Shards) {
        shards[(scrambled(self.key) >> 24) as usize % SHARDS].push(self);
    }
}

/// Chooses the keys of each layer, and empties it once that is done. `step` is called before each.
pub(super) fn choose(
    tables: &mut Tables,
    plan: Plan,
    step: &mut dyn FnMut() -> Result<(), SolveError>,
) -> Result<Vec<Chosen>, SolveError> {
    let mut inflows = vec![vec![Shards::default()]; tables.layers.len()];
    for (key, play) in plan.sources {
        Flow { key, play, deviation: 0.0 }.join(&mut inflows[tables.course.layer_of(key)][0]);
    }
    let (salt, mut chosen) = (scrambled(tables.passes_done as u64 + 1), Vec::new());
    for (layer, room) in tables.course.layers().zip(plan.rooms) {
        step()?;
        tables.layers[layer] = Layer::new(&[], 0.0, 0.0);
        let inflow = std::mem::take(&mut inflows[layer]);
        let shards: Vec<_> = (0..SHARDS).into_par_iter().map(|it| summed(&inflow, it)).collect();
        let mut flows = shards.concat();
        drop((inflow, shards));
        let cut = keep_heaviest(&mut flows, room, plan.samples.then_some(salt));
        let spread = |outlook: &mut Outlook, flows: &[Flow]| {
            let keys = Vec::from_iter(flows.iter().map(|flow| flow.key));
            dispatch!(Level::new(), _ => {
                outlook.look(tables, layer, &keys, Some(salt));
                [outflow(tables, outlook, 0, flows, cut), outflow(tables, outlook, 1, flows, cut)]
            })
        };
        for [two, four] in
            flows.par_chunks(CHUNK).map_init(Outlook::new, spread).collect::<Vec<_>>()
        {
            inflows[layer + 1].push(two);
            inflows[layer + 2].push(four);
        }
        let likely = LIKELY * flows.iter().map(|flow| flow.play).fold(0.0, f32::max);
        let lightest = flows.iter().map(Flow::mass).fold(1.0, f32::min).max(cut);
        chosen.push(Chosen {
            keys: flows.iter().map(|flow| flow.key).collect(),
            are_likely: flows.iter().map(|flow| flow.play >= likely).collect(),
            // Over the passes, this evens out the mass of the last afterstate that each layer keeps.
            claim: flows.len() as f32 * lightest.sqrt(),
        });
    }
    Ok(chosen)
}

/// One flow for each key of a shard.
fn summed(parts: &[Shards], shard: usize) -> Vec<Flow> {
    let count: usize = parts.iter().map(|part| part[shard].len()).sum();
    let bits = (2 * count + 2).next_power_of_two().ilog2();
    // A slot is 0, or a place among the sums plus 1.
    let (mut slots, mut sums) = (vec![0_u32; 1 << bits], Vec::<Flow>::with_capacity(count));
    for flow in parts.iter().flat_map(|part| &part[shard]) {
        let mut slot = (scrambled(flow.key) >> (64 - bits)) as usize;
        while slots[slot] != 0 && sums[slots[slot] as usize - 1].key != flow.key {
            slot = (slot + 1) % (1 << bits);
        }
        if slots[slot] == 0 {
            sums.push(*flow);
            slots[slot] = sums.len() as u32;
        } else {
            let sum = &mut sums[slots[slot] as usize - 1];
            (sum.play, sum.deviation) = (sum.play + flow.play, sum.deviation + flow.deviation);
        }
    }
    sums
}

/// Leaves at most `room` flows, with neighbours side by side, and returns the mass that it cut at.
/// With a `salt`, a lighter flow is kept with a chance in proportion to its mass, and is raised to it.
fn keep_heaviest(flows: &mut Vec<Flow>, room: usize, salt: Option<u64>) -> f32 {
    let play = |flows: &[Flow]| flows.iter().map(|flow| f64::from(flow.play)).sum::<f64>() as f32;
    let (before, mut cut) = (play(flows), 0.0);
    if flows.len() > room {
        let luck = |key: u64, salt| {
            ((scrambled(scrambled(key ^ salt)) >> 40) + 1) as f32 / (1 << 24) as f32
        };
        let rank = |flow: &Flow| flow.mass() / salt.map_or(1.0, |salt| luck(flow.key, salt));
        let mut ranked = Vec::from_iter(flows.iter().map(|flow| (rank(flow), *flow)));
        cut = ranked.select_nth_unstable_by_key(room, |(rank, it)| (!rank.to_bits(), it.key)).1.0;
        flows.clear();
        flows.extend(ranked[..room].iter().map(|(_, it)| it.times((cut / it.mass()).max(1.0))));
    }
    flows.par_sort_unstable_by_key(|flow| flow.key.swap_bytes());
    // Games that leave the tables mostly come back, so later layers must not count for less. Nor
    // must the hints that have come in so far drown those to come.
    let lift = (before / play(flows).max(1e-30)).clamp(1.0, 2.0);
    let drift = if before > 0.7 {
        0.996
    } else if before < 0.4 {
        1.01
    } else {
        1.0
    };
    for flow in flows {
        (flow.play, flow.deviation) = (flow.play * lift * drift, flow.deviation * lift);
    }
    cut
}

/// What flows on from these afterstates, after a spawn of one tile.
#[inline(always)]
fn outflow(tables: &Tables, outlook: &Outlook, tile: usize, flows: &[Flow], cut: f32) -> Shards {
    let (found, chance) = (&outlook.sides[tile].found, tables.four_chance.of_tiles()[tile] as f32);
    let mut next =
        Vec::from_iter(found.keys.iter().map(|&key| Flow { key, play: 0.0, deviation: 0.0 }));
    for (number, flow) in flows.iter().enumerate() {
        let spawns = outlook.spawns(tile, number);
        let spawned = flow.times(chance / spawns.len() as f32);
        for places in spawns {
            divide(spawned, places.map(usize::from), &found.worths, &mut next);
        }
    }
    let mut shards = Shards::default();
    for (flow, worth) in next.into_iter().zip(&found.worths).skip(1) {
        if flow.mass() > NEGLIGIBLE * cut && worth.source != Source::Won {
            flow.join(&mut shards);
        }
    }
    shards
}

/// Divides the mass on a board among its moves. Play takes the best, and deviates to the others.
#[inline(always)]
fn divide(from: Flow, places: [usize; 4], worths: &[Worth], next: &mut [Flow]) {
    let worths = places.map(|place| worths[place]);
    let (mut value, mut best) = (worths[0].value, 0);
    for (number, worth) in worths.iter().enumerate().skip(1) {
        (value, best) = select(worth.value > value, (worth.value, number), (value, best));
    }
    let gap = LEAST_GAP * value.max(1.0) + GAP_PER_REGRET * (1.0 - value).max(0.0);
    let weights = worths.map(|worth| (gap / (gap + (value - worth.hope).max(0.0))).powi(2));
    let total = (weights[0] + weights[1]) + (weights[2] + weights[3]);
    let (carried, straying) = (from.deviation * DEVIATION_DECAY / total, from.play * DEVIATION);
    for (number, (place, weight)) in places.into_iter().zip(weights).enumerate() {
        next[place].deviation += weight * (carried + select(number == best, 0.0, straying));
    }
    next[places[best % 4]].play += from.play;
}
