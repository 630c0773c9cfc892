//! What all of the lab's work shares. The other files of this folder add the work itself.

use std::sync::Arc;

use engine::Backend;
use search::Registry;

use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::experiment::config::Catalogue;
use crate::experiment::external;
use crate::experiment::runner::Machine;

/// Plans, runs and reads experiments. It prints nothing, and leaves signals alone.
///
/// Clones share the registry and the watch.
#[derive(Clone)]
pub struct Lab {
    pub(crate) registry: Arc<Registry>,
    pub(super) machine: Machine,
    pub(crate) watch: Watch,
    /// Whether an advisor works alone, so that `best` may take the other threads.
    pub(super) lends_threads: bool,
}

/// A lab with the built-in agents.
impl Default for Lab {
    fn default() -> Self {
        Self::new(Registry::default())
    }
}

impl Lab {
    /// A lab with the agents, evaluators and rules of `registry`, and those of kind `external`.
    pub fn new(registry: Registry) -> Self {
        let registry = Arc::new(external::register(registry));
        Self {
            registry,
            machine: Machine::default(),
            watch: Watch::default(),
            lends_threads: false,
        }
    }

    /// Reports to the observer of `watch`, and stops when that is cancelled.
    #[must_use]
    pub fn with_watch(self, watch: Watch) -> Self {
        Self { watch, ..self }
    }

    /// Plays on this many threads, instead of one for each core.
    #[must_use]
    pub fn with_threads(mut self, threads: impl Into<Option<usize>>) -> Self {
        self.machine.threads = threads.into();
        self
    }

    pub(crate) fn lending_threads(self) -> Self {
        Self { lends_threads: true, ..self }
    }

    pub(crate) fn with_backend(mut self, backend: Backend) -> Self {
        self.machine.backend = backend;
        self
    }

    /// Every kind of agent, evaluator and rule, with its parameters.
    pub(crate) fn catalogue(&self) -> String {
        Catalogue::new(&self.registry).to_string()
    }

    /// The watch, unless work cannot begin.
    pub(super) fn armed_watch(&self) -> Result<&Watch> {
        self.machine.check_threads()?;
        self.watch.check().map(|()| &self.watch)
    }
}
