//! What the caller provides before agents are built.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use engine::{Backend, FourChance};

use super::error::AgentError;
use super::evaluator::Evaluator;

/// What agents are built with. Start from `Setup::default()`, and meet each [`Need`].
#[derive(Clone, Default)]
pub struct Setup {
    /// The instruction set for rollouts.
    pub backend: Backend,
    /// Set this to end every search in flight. Moves chosen after that are not to be trusted.
    pub cancel: Arc<AtomicBool>,
    /// The folder that paths among an agent's parameters are relative to.
    pub directory: PathBuf,
    /// The most threads that one player may search on, or `None` for as many as it asks for.
    pub threads_a_player: Option<usize>,
    /// Threads that would stand idle, which `best` takes. Its answers depend on their number.
    pub idle_threads: usize,
    /// Where agents put text that is worth keeping, such as a program's error output.
    pub log: Log,
    pub(crate) provided: BTreeMap<Need, Arc<dyn Any + Send + Sync>>,
    /// What the evaluator of the player that is being built is wrapped in.
    pub(crate) lens: Option<Arc<Lens>>,
}

type Lens = dyn Fn(Box<dyn Evaluator>) -> Box<dyn Evaluator> + Send + Sync;

impl Setup {
    /// Meets a need, with the type that [`Need`] names for it. All threads share it.
    pub fn provide<T: Any + Send + Sync>(&mut self, need: Need, thing: Arc<T>) {
        self.provided.insert(need, thing);
    }

    /// What was provided for a need.
    ///
    /// # Errors
    /// If nothing of this type was.
    pub fn get<T: Any + Send + Sync>(&self, need: &Need) -> Result<Arc<T>, AgentError> {
        let thing = self.provided.get(need).and_then(|thing| thing.clone().downcast().ok());
        thing.ok_or_else(|| format!("the setup does not meet the need {need:?}").into())
    }

    /// Whether something was provided for a need.
    pub fn meets(&self, need: &Need) -> bool {
        self.provided.contains_key(need)
    }
}

/// Takes text from agents, on any thread. The default drops it.
#[derive(Clone, Default)]
pub struct Log(Option<Arc<Sink>>);

type Sink = dyn Fn(&str, &str) + Send + Sync;

impl Log {
    /// A log that hands each source and text to `sink`.
    pub fn new(sink: impl Fn(&str, &str) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(sink)))
    }

    /// Keeps `text`, which came from `source`.
    pub fn write(&self, source: &str, text: &str) {
        if let Some(sink) = &self.0 {
            sink(source, text);
        }
    }
}

/// Something that an agent needs in its [`Setup`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Need {
    /// A `learning::Network`.
    Network(NetworkSource),
    /// The `solver::Solution` of the game.
    Solution,
    /// That of the game with another chance of a 4, which is an agent's `model`.
    ModelSolution(FourChance),
    /// Leave to start another program. Nothing needs to be provided.
    Program,
    /// The `endgame::Tables` of the set with this name.
    Endgame(&'static str),
    /// Nothing to provide: this states its code, so that its games are never mixed with those of
    /// another `text` under the same `name`.
    Source {
        /// What messages call it.
        name: String,
        /// The source, or anything else that changes with it.
        text: String,
    },
}

/// How the user named a network.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum NetworkSource {
    /// A weights file.
    File(String),
    /// A recipe to train.
    Recipe(String),
}
