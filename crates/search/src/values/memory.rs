//! Large tables that are read at random, and so wait on memory.

use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicU32, Ordering};

use memmap2::MmapMut;
use zerocopy::FromBytes;

const ALIGNED: &str = "a mapping is page-aligned and holds whole numbers";

/// Zeroed `f32`s, on huge pages where the system grants them.
pub(crate) struct Floats {
    mapping: MmapMut,
    /// The bytes in use.
    length: usize,
}

impl Floats {
    pub(crate) fn zeroed(numbers: u64) -> io::Result<Self> {
        let length = usize::try_from(4 * numbers).map_err(io::Error::other)?;
        let mapping = MmapMut::map_anon(length)?;
        // Only a hint: without huge pages, lookups are slower but right.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise(memmap2::Advice::HugePage);
        Ok(Self { mapping, length })
    }

    pub(crate) fn copy_of(numbers: &[f32]) -> io::Result<Self> {
        let mut table = Self::zeroed(numbers.len() as u64)?;
        table.numbers_mut().copy_from_slice(numbers);
        Ok(table)
    }

    pub(crate) fn truncate(&mut self, numbers: u64) {
        self.length = self.length.min(4 * numbers as usize);
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.mapping[..self.length]
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.mapping[..self.length]
    }

    #[inline]
    pub(crate) fn numbers(&self) -> &[f32] {
        <[f32]>::ref_from_bytes(self.bytes()).expect(ALIGNED)
    }

    pub(crate) fn numbers_mut(&mut self) -> &mut [f32] {
        <[f32]>::mut_from_bytes(self.bytes_mut()).expect(ALIGNED)
    }

    /// For one thread to change.
    pub(crate) fn cells(&mut self) -> &[Cell<f32>] {
        Cell::from_mut(self.numbers_mut()).as_slice_of_cells()
    }

    /// For several.
    pub(crate) fn share(&mut self) -> &[AtomicU32] {
        <[AtomicU32]>::mut_from_bytes(self.bytes_mut()).expect(ALIGNED)
    }
}

/// An `f32` that training changes in place.
pub(crate) trait Number {
    fn read(&self) -> f32;
    fn write(&self, value: f32);
}

/// A tenth faster than an atomic, which can reach a vector only by way of an integer register.
impl Number for Cell<f32> {
    #[inline(always)]
    fn read(&self) -> f32 {
        self.get()
    }

    #[inline(always)]
    fn write(&self, value: f32) {
        self.set(value);
    }
}

/// Threads share it without locks. A racing update may be lost, never torn.
impl Number for AtomicU32 {
    #[inline(always)]
    fn read(&self) -> f32 {
        f32::from_bits(self.load(Ordering::Relaxed))
    }

    #[inline(always)]
    fn write(&self, value: f32) {
        self.store(value.to_bits(), Ordering::Relaxed);
    }
}

/// Starts loading `table[index]` into the cache. Any index is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(table: &[T], index: u32) {
    let address = table.as_ptr().wrapping_add(index as usize).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
            hint(sse2, address);
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
