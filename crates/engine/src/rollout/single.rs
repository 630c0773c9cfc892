//! Rollouts one game at a time, on the row tables.

use std::num::NonZeroU32;

use rand::{Rng as _, SeedableRng};

use super::queue::Order;
use super::{Policy, Rollout};
use crate::{Board, Move, Rng, Rules, Slides};

/// For each set of moves, a member for each of 12 draws. Every set's size divides 12.
const MEMBERS: [[Move; 12]; 16] = {
    let mut members = [[Move::Up; 12]; 16];
    let mut set = 1;
    while set < 16 {
        let (mut filled, mut candidate) = (0, 0);
        while filled < 12 {
            if set >> (candidate % 4) & 1 == 1 {
                members[set][filled] = Move::ALL[candidate % 4];
                filled += 1;
            }
            candidate += 1;
        }
        set += 1;
    }
    members
};

/// The rollouts of an order, each played when it is asked for.
pub(super) fn play(
    rules: Rules,
    policy: Policy,
    depth: Option<NonZeroU32>,
    order: Order,
) -> impl Iterator<Item = Rollout> {
    let mut rng = Rng::seed_from_u64(order.seed);
    (0..order.repeats).map(move |_| {
        // The common case is compiled with its constants, and nobody sees which way its boards lie.
        if rules == Rules::STANDARD && policy == Policy::Uniform && depth.is_none() {
            play_one(
                Rules::STANDARD,
                Policy::Uniform,
                None,
                &order,
                &mut rng,
                Slides::up_to_symmetry,
            )
        } else {
            play_one(rules, policy, depth, &order, &mut rng, |board| board.slides(rules.size))
        }
    })
}

#[inline(always)]
fn play_one(
    rules: Rules,
    policy: Policy,
    depth: Option<NonZeroU32>,
    &Order { mut after, index, .. }: &Order,
    rng: &mut Rng,
    slides_of: impl Fn(Board) -> Slides,
) -> Rollout {
    let depth = depth.map_or(u32::MAX, NonZeroU32::get);
    let (mut moves, mut score) = (0, 0);
    while moves < depth {
        let board = after.spawn(rules, rng);
        let slides = slides_of(board);
        if slides.legal_mask() == 0 {
            break;
        }
        let candidates = policy.candidates(board, slides.legal_mask());
        let draw = (u64::from(rng.next_u32()) * 12) >> 32;
        let slide = slides.unchecked(MEMBERS[usize::from(candidates & 0xF)][draw as usize]);
        after = slide.after;
        score += slide.reward;
        moves += 1;
    }
    Rollout { start: index, moves, score, cut_at: (moves == depth).then_some(after) }
}
