//! N-tuple networks of afterstate values, and their training by temporal differences.
//!
//! ```
//! use search::learning::{Recipe, Trainer};
//!
//! let recipe = Recipe::for_moves("small".parse()?, 100_000);
//! let mut trainer = Trainer::new(recipe, 1 << 30)?;
//! while !trainer.train_block(1, &Default::default())?.is_empty() {}
//! assert!(trainer.moves() >= 100_000);
//! let network = trainer.into_network();
//! assert!(network.value(engine::Afterstate::from_bits(0x0011)) > 0.0);
//! # Ok::<(), search::learning::LearnError>(())
//! ```

mod backward;
mod block;
mod episodes;
mod file;
mod lookups;
mod memory;
mod network;
mod patterns;
mod recipe;
mod redundancy;
mod settings;
mod steering;
mod trainer;

pub(crate) use lookups::Lookups;
pub use network::Network;
pub use patterns::Patterns;
pub use recipe::{Method, Recipe, Reward};
pub use trainer::Trainer;

/// Why a network could not be made, trained or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// A setting of the recipe, or a weight given for it, is not valid.
    #[error("{0}")]
    Recipe(String),
    /// The network would not fit.
    #[error("the network needs {} MB of memory, and {} MB are allowed", needed >> 20, limit >> 20)]
    TooLarge {
        /// In bytes.
        needed: u64,
        /// In bytes.
        limit: u64,
    },
    /// The file is cut, altered, foreign or of a later format.
    #[error("{0}")]
    File(String),
    /// The values grew without bound.
    #[error("training diverged: lower the rate")]
    Diverged,
    /// The cancel flag was set.
    #[error("training was cancelled")]
    Cancelled,
    /// Reading or allocating failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
