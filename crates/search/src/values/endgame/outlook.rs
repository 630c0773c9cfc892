//! Every move after every spawn on some afterstates, which is the inner step of both passes.

use std::hint::select_unpredictable as select;

use engine::{Afterstate, Fan, Size};

use super::appraisal::{Appraisal, Worth};
use super::keys::{LARGE, cells_from, scrambled};
use super::tables::Tables;

/// The most afterstates to look ahead from at once. Work is cut up in the same way on any number of
/// threads, so that sums come out the same.
pub(super) const CHUNK: usize = 1000;
const SLOTS: usize = 1 << 14;
/// The most moves that follow one kind of spawn on one afterstate.
const MOST_MOVES: usize = 64;
/// Guesses take most of the time. Beside a kept move of this value, only exploring needs any.
const GOOD_ENOUGH: f32 = 0.5;
/// Exploring tries to shift the large tiles from one afterstate in so many.
const SHIFTING_ODDS: u64 = 8;

/// What follows a 2, or a 4.
pub(super) struct Side {
    /// Neighbours lead to much the same afterstates, most of which are here only once.
    pub(super) found: Appraisal,
    /// For each spawn, the places of its moves among those. Place 0 stands for an illegal move.
    moves: Vec<[u16; 4]>,
    /// By the hash of an afterstate, its place, or else another's.
    slots: Box<[u16; SLOTS]>,
    count: usize,
}

pub(super) struct Outlook {
    pub(super) sides: [Side; 2],
    /// Where each afterstate's spawns end, among those of a side.
    ends: Vec<usize>,
    fan: Fan,
}

impl Outlook {
    pub(super) fn new() -> Self {
        let side = || {
            let slots = Box::new([0; SLOTS]);
            Side { found: Appraisal::default(), moves: Vec::new(), slots, count: 0 }
        };
        Self { sides: [side(), side()], ends: Vec::new(), fan: Fan::default() }
    }

    /// Values what follows these afterstates of a layer. With a `salt`, which decides the ones that
    /// may shift their large tiles, it explores.
    #[inline(always)]
    pub(super) fn look(&mut self, tables: &Tables, layer: usize, keys: &[u64], salt: Option<u64>) {
        self.spread(keys);
        for (tile, Side { found, moves, count, .. }) in self.sides.iter_mut().enumerate() {
            found.keys.truncate(*count);
            found.look_up(tables, layer + 1 + tile, tables.log_unit_after(layer));
            found.worths[0] = Worth::default();
            for (&key, ends) in keys.iter().zip(self.ends.windows(2)) {
                let may_shift =
                    salt.is_some_and(|it| scrambled(key ^ it) < u64::MAX / SHIFTING_ODDS);
                for places in &moves[ends[0]..ends[1]] {
                    let places = places.map(usize::from);
                    let is_poor = |all, &it: &usize| all & (found.worths[it].value < GOOD_ENOUGH);
                    let is_needy = places.iter().fold(true, is_poor);
                    for place in places {
                        let stays = cells_from(found.keys[place], LARGE) == cells_from(key, LARGE);
                        found.wanted[place] |= is_needy | may_shift | salt.is_some() & stays;
                    }
                }
            }
            found.wanted[0] = false;
            found.guess(tables);
        }
    }

    /// The places of the moves after each spawn of a tile, on the afterstate with this number.
    #[inline(always)]
    pub(super) fn spawns(&self, tile: usize, number: usize) -> &[[u16; 4]] {
        &self.sides[tile].moves[self.ends[number]..self.ends[number + 1]]
    }

    #[inline(always)]
    fn spread(&mut self, keys: &[u64]) {
        self.ends.clear();
        self.ends.push(0);
        for side in &mut self.sides {
            side.moves.clear();
            side.slots.fill(0);
            side.found.keys.clear();
            side.count = 1;
        }
        for &key in keys {
            self.fan.spread(Afterstate::from_bits(key), Size::STANDARD);
            for side in &mut self.sides {
                if side.found.keys.len() <= side.count + MOST_MOVES {
                    side.found.keys.resize(side.count + 16 * MOST_MOVES, 0);
                }
            }
            let (afters, mut next) = (self.fan.afterstates(), 0);
            for (spawn, rewards) in self.fan.rewards().iter().enumerate() {
                let (side, mut places) = (&mut self.sides[spawn % 2], [0; 4]);
                for (place, reward) in places.iter_mut().zip(rewards) {
                    let after = afters.get(next.min(afters.len().saturating_sub(1)));
                    *place = side.place(after.map_or(0, |it| it.bits()), !reward.is_nan());
                    next += usize::from(!reward.is_nan());
                }
                side.moves.push(places);
            }
            self.ends.push(self.sides[0].moves.len());
        }
    }
}

impl Side {
    /// Finds an afterstate, or adds it. Which of the two is hard to predict, so it takes no branch.
    #[inline(always)]
    fn place(&mut self, bits: u64, is_legal: bool) -> u16 {
        let slot = &mut self.slots[(scrambled(bits) >> (64 - SLOTS.ilog2())) as usize];
        let is_new = is_legal & (self.found.keys[usize::from(*slot)] != bits);
        self.found.keys[self.count] = bits;
        *slot = select(is_new, self.count as u16, *slot);
        self.count += usize::from(is_new);
        select(is_legal, *slot, 0)
    }
}
