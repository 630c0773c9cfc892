//! N-tuple networks of afterstate values, and their training by temporal differences.
//!
//! ```
//! use search::learning::{Recipe, Trainer};
//!
//! let recipe = Recipe::new([("patterns", "small"), ("moves", "100000")])?;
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
mod error;
mod file;
mod lookups;
mod network;
mod patterns;
mod recall;
mod recipe;
mod redundancy;
mod settings;
mod start;
mod steering;
mod trainer;

pub use error::LearnError;
pub use network::Network;
pub(crate) use recall::Recall;
pub use recipe::Recipe;
pub use settings::{Setting, SettingKind};
pub use trainer::Trainer;
