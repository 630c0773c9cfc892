//! A game's moves, and what its agent thought of the others, packed as the journal holds them.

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

/// The decision behind each move of a game, or nothing if they were not recorded.
///
/// A move takes a byte with a bit for each direction that was valued, and the two bits below. Then
/// come each valued direction's value and visits, the board's value, and the policy. The visits are
/// varints, and the other numbers are little-endian.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Decisions {
    pub(super) packed: Vec<u8>,
}

const HAS_BOARD_VALUE: u8 = 1 << 4;
const HAS_POLICY: u8 = 1 << 5;

impl Decisions {
    pub(crate) fn push(&mut self, decision: &Decision) {
        let Decision { estimates, board_value, policy, .. } = *decision;
        let valued = (0..4).filter(|&direction| estimates[direction].is_some());
        let valued: u8 = valued.map(|direction| 1 << direction).sum();
        let more = board_value.map_or(0, |_| HAS_BOARD_VALUE) | policy.map_or(0, |_| HAS_POLICY);
        self.packed.push(valued | more);
        for estimate in estimates.iter().flatten() {
            self.packed.extend(estimate.value.to_le_bytes());
            varint::put(&mut self.packed, estimate.visits);
        }
        self.packed.extend(board_value.into_iter().flat_map(f64::to_le_bytes));
        self.packed.extend(policy.into_iter().flatten().flat_map(f32::to_le_bytes));
    }

    pub(super) fn iter(&self, moves: &Moves) -> impl Iterator<Item = Decision> {
        let mut bytes = &self.packed[..];
        moves.iter().map_while(move |direction| take_decision(&mut bytes, direction))
    }
}

fn take_decision(bytes: &mut &[u8], direction: Move) -> Option<Decision> {
    let (parts, mut valued) = (*bytes.split_off_first()?, Vec::new());
    for of in Move::ALL.into_iter().filter(|&of| parts >> of as u8 & 1 == 1) {
        valued.push((of, f64::from_le_bytes(take(bytes)?), varint::take(bytes)?));
    }
    let mut decision = Decision::new(direction);
    decision.estimates = Decision::best_of(valued).map_or([None; 4], |best| best.estimates);
    if parts & HAS_BOARD_VALUE != 0 {
        decision.board_value = Some(f64::from_le_bytes(take(bytes)?));
    }
    if parts & HAS_POLICY != 0 {
        let shares = [take(bytes)?, take(bytes)?, take(bytes)?, take(bytes)?];
        decision.policy = Some(shares.map(f32::from_le_bytes));
    }
    Some(decision)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
