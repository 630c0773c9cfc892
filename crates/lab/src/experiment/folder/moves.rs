//! A game's moves, and what its agent thought of the others, packed as the journal holds them.

use std::iter;

use engine::Move;
use search::Decision;

use super::varint;

/// A game's moves at two bits each, the first in the lowest bits.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Moves {
    pub(super) packed: Vec<u8>,
    pub(super) count: usize,
}

impl Moves {
    pub(crate) fn push(&mut self, direction: Move) {
        if self.count.is_multiple_of(4) {
            self.packed.push(0);
        }
        self.packed[self.count / 4] |= (direction as u8) << (2 * (self.count % 4));
        self.count += 1;
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Move> {
        let number = |index: usize| (self.packed[index / 4] >> (2 * (index % 4))) & 3;
        (0..self.count).map(move |index| Move::ALL[usize::from(number(index))])
    }
}

/// An agent's recorded view of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RecordedValue {
    pub(crate) value: f64,
    pub(crate) visits: u64,
}

/// Its view of the four moves, in numbered order.
pub(crate) type RecordedValues = [Option<RecordedValue>; 4];

/// The estimates behind each move of a game, or nothing if they were not recorded.
///
/// A move takes a byte with a bit for each direction that was valued, and for each of those the
/// value in eight little-endian bytes and the visits as a varint.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Decisions {
    pub(super) packed: Vec<u8>,
}

impl Decisions {
    pub(crate) fn push(&mut self, decision: &Decision) {
        let valued = (0..4).filter(|&direction| decision.estimates[direction].is_some());
        self.packed.push(valued.map(|direction| 1 << direction).sum());
        for estimate in decision.estimates.iter().flatten() {
            self.packed.extend(estimate.value.to_le_bytes());
            varint::put(&mut self.packed, estimate.visits);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = RecordedValues> {
        let mut bytes = &self.packed[..];
        iter::from_fn(move || {
            let valued = *bytes.split_off_first()?;
            let mut estimates = [None; 4];
            for direction in (0..4).filter(|direction| valued >> direction & 1 == 1) {
                let value = f64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?);
                estimates[direction] =
                    Some(RecordedValue { value, visits: varint::take(&mut bytes)? });
            }
            Some(estimates)
        })
    }
}
