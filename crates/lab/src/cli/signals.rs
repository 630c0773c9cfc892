//! Turning Ctrl-C and termination into a cancelled [`Watch`].

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::console;
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;

const POLL: Duration = Duration::from_millis(100);
/// Long enough for the games that have finished to be saved.
const GRACE: Duration = Duration::from_secs(1);

/// The last signal that arrived. Ctrl-C also counts where it is read as a key.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| Arc::new((SIGINT as usize).into()));

/// For work that must clean up: a signal cancels its watch, and it is waited for.
pub(super) fn cancel(watch: &Watch) -> Result<()> {
    listen(watch, || {})
}

/// For work that is safe to kill: soon after a signal has cancelled its watch, the process ends.
pub(super) fn end_soon(watch: &Watch) -> Result<()> {
    listen(watch, || {
        thread::sleep(GRACE);
        console::note(format!("\nerror: {}", Error::cancelled()));
        process::exit(exit_status().into());
    })
}

fn listen(watch: &Watch, afterwards: fn()) -> Result<()> {
    register(watch).map_err(|cause| Error::failed(format!("cannot handle signals: {cause}")))?;
    let watch = watch.clone();
    thread::spawn(move || {
        while !watch.is_cancelled() {
            thread::sleep(POLL);
        }
        watch.cancel();
        afterwards();
    });
    Ok(())
}

/// The status of a cancelled command, as a shell would report its signal.
pub(super) fn exit_status() -> u8 {
    128 + SIGNAL.load(Ordering::SeqCst) as u8
}

fn register(watch: &Watch) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM].into_iter().chain(unix_signals()?) {
        flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
        flag::register(signal, watch.cancel_flag().clone())?;
    }
    Ok(())
}

/// The other signals that stop a command. Schedulers warn of a job's end with the user signals.
#[cfg(unix)]
fn unix_signals() -> io::Result<Vec<i32>> {
    use signal_hook::consts::{SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
    use std::io::IsTerminal;

    // Then a write past `ulimit -f` fails as on a full disk, instead of ending the process.
    flag::register(SIGXFSZ, Arc::default())?;
    // `nohup` ignores hang-ups and takes the terminal away; a handler would undo the first.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    Ok([SIGUSR1, SIGUSR2, SIGXCPU].into_iter().chain(hang_up).collect())
}

#[cfg(not(unix))]
fn unix_signals() -> io::Result<Vec<i32>> {
    Ok(Vec::new())
}
