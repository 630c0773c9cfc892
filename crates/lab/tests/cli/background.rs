//! Running the binary while a test watches it, signals it or types at it.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use crate::support::{Arguments, Sandbox};

/// A process with piped input, killed when dropped so that a failed test leaves nothing running.
pub(crate) struct Background(pub(crate) Child, NamedTempFile);

impl Background {
    pub(crate) fn lab<F: ?Sized>(sandbox: &Sandbox, args: impl Arguments<F>) -> Self {
        Self::spawn(sandbox, Command::new(env!("CARGO_BIN_EXE_lab")).args(args.words()))
    }

    pub(crate) fn spawn(sandbox: &Sandbox, command: &mut Command) -> Self {
        command.current_dir(sandbox.path("")).env("LAB_CACHE_DIR", sandbox.path("cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        let messages = NamedTempFile::new().unwrap();
        Self(command.stderr(messages.reopen().unwrap()).spawn().unwrap(), messages)
    }

    /// What it has written to standard error so far.
    pub(crate) fn messages(&self) -> String {
        fs::read_to_string(&self.1).unwrap()
    }

    pub(crate) fn send(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    /// Sends a signal, and returns the exit status, or `None` if the signal killed it.
    pub(crate) fn stop(&mut self, signal: Signal) -> Option<i32> {
        self.send(signal);
        self.finish()
    }

    pub(crate) fn finish(&mut self) -> Option<i32> {
        wait_until("the process ends", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The limit only turns a hang into a failure.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(1));
    }
}
