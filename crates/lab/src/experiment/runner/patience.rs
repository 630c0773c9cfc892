//! Giving an agent only so long.

use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use search::Setup;

const POLL: Duration = Duration::from_millis(50);

/// Runs `work` with a copy of `setup`, which is cancelled with it or once the `limit` has passed.
pub(super) fn within<T>(limit: Duration, setup: &Setup, work: impl FnOnce(&Setup) -> T) -> T {
    let (mut own, end) = (setup.clone(), Instant::now() + limit);
    own.cancel = Arc::default();
    let (cancel, (working, ended)) = (&own.cancel, mpsc::channel::<()>());
    thread::scope(|scope| {
        scope.spawn(move || {
            while let Some(left) = end.checked_duration_since(Instant::now())
                && !setup.cancel.load(Ordering::Relaxed)
            {
                if ended.recv_timeout(left.min(POLL)) != Err(mpsc::RecvTimeoutError::Timeout) {
                    return;
                }
            }
            cancel.store(true, Ordering::Relaxed);
        });
        let _working = working;
        work(&own)
    })
}
