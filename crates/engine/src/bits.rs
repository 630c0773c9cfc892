//! Operations on 16 nibbles at once. Cell (row, column) is nibble `4 * row + column`.

/// The lowest bit of every nibble.
pub(crate) const ONES: u64 = 0x1111_1111_1111_1111;

/// The lowest bit of every nibble that is zero.
#[inline(always)]
pub(crate) const fn zero_nibbles(bits: u64) -> u64 {
    let pairs = bits | bits >> 2;
    !(pairs | pairs >> 1) & ONES
}

/// The lowest bit of every nibble that is above `value`, which is at most 15.
#[inline(always)]
pub(crate) const fn nibbles_above(bits: u64, value: u32) -> u64 {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    // With a byte to itself, each nibble has room to carry.
    let (even, odd) = (bits & (BYTES * 0xF), bits >> 4 & (BYTES * 0xF));
    let lift = BYTES * (15 - value as u64);
    (even + lift) >> 4 & BYTES | (odd + lift) & BYTES << 4
}

/// Exchanges the bits under `mask` with those `distance` places above them.
#[inline(always)]
const fn swap(bits: u64, mask: u64, distance: u32) -> u64 {
    let difference = (bits ^ bits >> distance) & mask;
    bits ^ difference ^ difference << distance
}

#[inline(always)]
pub(crate) const fn transpose(bits: u64) -> u64 {
    swap(swap(bits, 0x0000_F0F0_0000_F0F0, 12), 0x0000_0000_FF00_FF00, 24)
}

/// Exchanges left and right.
#[inline(always)]
pub(crate) const fn mirror(bits: u64) -> u64 {
    swap(swap(bits, 0x0F0F_0F0F_0F0F_0F0F, 4), 0x00FF_00FF_00FF_00FF, 8)
}

/// Exchanges top and bottom.
#[inline(always)]
pub(crate) const fn flip(bits: u64) -> u64 {
    swap(bits, 0x0000_FFFF_0000_FFFF, 16).rotate_left(32)
}

/// Reverses the order of the cells.
#[inline(always)]
pub(crate) const fn half_turn(bits: u64) -> u64 {
    const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    (bits.swap_bytes() & LOW) << 4 | bits.swap_bytes() >> 4 & LOW
}

/// The first column.
pub(crate) const COLUMN: u64 = 0x000F_000F_000F_000F;

#[inline(always)]
pub(crate) const fn rows(bits: u64) -> [u16; 4] {
    [bits as u16, (bits >> 16) as u16, (bits >> 32) as u16, (bits >> 48) as u16]
}
