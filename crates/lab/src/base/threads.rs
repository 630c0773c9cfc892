//! How many threads to use, and a pool of them.

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::error::{Error, Result};
use crate::base::limits;

/// One for each core that this process may use.
pub(crate) fn available() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get).min(limits::THREADS)
}

pub(crate) fn pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::failed(format!("cannot start threads: {cause}")))
}

/// No agent's code runs under the lab's locks, so what they guard is sound even after a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
