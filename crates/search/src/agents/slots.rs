//! The hash of the searches' tables.

/// Spreads boards evenly over the slots of a hash table.
#[inline]
pub(super) fn slot_of(key: u64, slots: usize) -> usize {
    let hash = (key ^ key >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((u128::from(hash) * slots as u128) >> 64) as usize
}
