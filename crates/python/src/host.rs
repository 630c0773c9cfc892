//! Running Rust on other threads, while the thread that called it runs all Python code.
//!
//! Python handles Ctrl-C only on its main thread, and libraries keep state for each thread, such as
//! torch's `no_grad`. So workers never enter the interpreter. They send their calls to the
//! [`Host`], which waits for them without the interpreter lock, and looks for signals meanwhile.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use lab::{ErrorKind, Observer, Progress, Watch};
use pyo3::exceptions::{PyException, PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;
use search::AgentError;

use crate::arrays::refusal;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

enum Message {
    Call(Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>),
    Finished,
}

/// A worker's way to the [`Host`].
#[derive(Clone)]
pub(crate) struct Caller {
    host: Sender<Message>,
    /// What the user's code has raised. The lab decides whether that ends the work.
    faults: Arc<Mutex<Vec<PyErr>>>,
}

impl Caller {
    /// Has the host run `call`, and waits for that. The host keeps any exception, to raise it later.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, AgentError> {
        let (reply, answer) = mpsc::sync_channel(1);
        let caller = self.clone();
        self.post(move |py| match call(py) {
            Ok(value) => Ok(_ = reply.send(Ok(value))),
            Err(error) => {
                let _ = reply.send(Err(error.to_string()));
                if !error.is_instance_of::<PyException>(py) {
                    return Err(error);
                }
                caller.faults().push(error);
                Ok(())
            }
        });
        Ok(answer.recv().map_err(|_| "it was interrupted")??)
    }

    fn post(&self, call: impl FnOnce(Python<'_>) -> PyResult<()> + Send + 'static) {
        let _ = self.host.send(Message::Call(Box::new(call)));
    }

    pub(crate) fn faults(&self) -> MutexGuard<'_, Vec<PyErr>> {
        self.faults.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Serves the calls of workers, and cancels their watch at Ctrl-C.
pub(crate) struct Host {
    pub(crate) caller: Caller,
    pub(crate) watch: Watch,
    inbox: Mutex<Receiver<Message>>,
}

impl Host {
    /// The `listener` is called with a kind of event and its text.
    pub(crate) fn new(listener: Option<Py<PyAny>>) -> Self {
        let (sender, inbox) = mpsc::channel();
        let caller = Caller { host: sender, faults: Arc::default() };
        let relay = |listener| Watch::new(Relay(caller.clone(), Arc::new(listener)));
        Self { watch: listener.map(relay).unwrap_or_default(), caller, inbox: Mutex::new(inbox) }
    }

    /// Does `work` on another thread. If it fails after an exception, that is raised.
    pub(crate) fn serve<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> lab::Result<T> + Send,
    ) -> PyResult<T> {
        self.watch.reset();
        self.caller.faults().clear();
        let (outcome, raised) = thread::scope(|scope| {
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(work));
                    let _ = self.caller.host.send(Message::Finished);
                    outcome
                })?;
            let raised = self.answer_calls(py);
            let outcome = worker.join().flatten().unwrap_or_else(|it| panic::resume_unwind(it));
            PyResult::Ok((outcome, raised))
        })?;
        let fault = outcome.as_ref().err().and_then(|failure| {
            let (faults, message) =
                (std::mem::take(&mut *self.caller.faults()), failure.to_string());
            faults.into_iter().rfind(|fault| message.contains(&fault.to_string()))
        });
        match (outcome, raised.or(fault)) {
            (outcome, None) => outcome.map_err(exception),
            (Err(failure), Some(raised)) if !self.watch.is_cancelled() => {
                raised.value(py).call_method1("add_note", (printable(&failure.to_string()),))?;
                Err(raised)
            }
            (_, Some(raised)) => Err(raised),
        }
    }

    fn answer_calls(&self, py: Python<'_>) -> Option<PyErr> {
        let inbox = || self.inbox.lock().unwrap_or_else(PoisonError::into_inner);
        let mut raised = None;
        loop {
            let outcome = match py.detach(|| inbox().recv_timeout(SIGNAL_INTERVAL)) {
                Ok(Message::Finished) => return raised,
                Ok(Message::Call(call)) if !self.watch.is_cancelled() => call(py),
                _ => Ok(()),
            };
            let is_fault = |error: &PyErr| error.is_instance_of::<PyException>(py);
            let (fault, exit) = match outcome {
                Err(error) if !is_fault(&error) => (None, Some(error)),
                outcome => (outcome.err(), py.check_signals().err()),
            };
            if exit.is_some() {
                self.watch.cancel();
            }
            raised = exit.or(raised).or(fault);
        }
    }
}

/// The exception that stands for one of the lab's errors.
pub(crate) fn exception(error: lab::Error) -> PyErr {
    let message = printable(&error.to_string());
    match error.kind() {
        ErrorKind::Input => refusal(message),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Messages quote names and paths, and end up in a terminal.
fn printable(text: &str) -> String {
    let escaped = |character: char| match character.is_control() && character != '\n' {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(escaped).collect()
}

/// Passes what the lab has to say on to a Python function.
struct Relay(Caller, Arc<Py<PyAny>>);

impl Relay {
    fn tell(&self, event: &'static str, text: &str) {
        let (listener, text) = (self.1.clone(), printable(text));
        self.0.post(move |py| listener.call1(py, (event, text)).map(drop));
    }
}

impl Observer for Relay {
    fn note(&self, message: &str) {
        self.tell("note", message);
    }

    fn warn(&self, message: &str) {
        self.tell("warning", message);
    }

    fn progress(&self, Progress { done, total, unit, remark, .. }: &Progress<'_>) {
        self.tell("progress", format!("{done}/{total} {unit} {remark}").trim_end());
    }

    fn stage_ended(&self) {
        self.tell("end", "");
    }
}
