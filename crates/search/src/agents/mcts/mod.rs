//! Monte Carlo tree search with real chance nodes, and the rules that it can be given.
//!
//! There is one loop: descend from the root, evaluate a batch of leaves, and back their values up.
//! Four rules steer it, and each is registered by name with its own parameters.
//!
//! | Trait | Decides | Register with |
//! |---|---|---|
//! | [`Selection`] | Which move a descent follows | [`Registry::with_selection`] |
//! | [`Root`] | How the root shares the budget, and which moves may be played | [`Registry::with_root`] |
//! | [`Backup`] | A board's value, from those of its moves | [`Registry::with_backup`] |
//! | [`Chance`] | Which spawn a descent follows, and how spawns average | [`Registry::with_chance`] |
//!
//! ```
//! use engine::{Move, Rng, Size};
//! use search::mcts::{Moves, Selection};
//! use search::{AgentError, Registry};
//!
//! #[derive(Clone)]
//! struct Polynomial {
//!     weight: f32,
//! }
//!
//! impl Selection for Polynomial {
//!     fn select(&mut self, moves: &Moves, _: &mut Rng) -> Result<Move, AgentError> {
//!         let bonus = self.weight * moves.total_visits().powf(0.25);
//!         Ok(moves.untried().unwrap_or_else(|| {
//!             moves.best_by(|it| it.scaled_worth() + bonus / it.visits().sqrt())
//!         }))
//!     }
//! }
//!
//! let registry = Registry::default().with_selection("polynomial", "A root for a bonus", |params| {
//!     Ok(Polynomial { weight: params.number("weight", 0.1, 0.0..=10.0, "Of the bonus")? as f32 })
//! });
//! registry.configure(&"mcts:selection=polynomial,weight=0.3".parse()?, Size::STANDARD)?;
//! # Ok::<(), search::ParamError>(())
//! ```
//!
//! Every game starts with a fresh clone of each rule, so a rule may keep whatever it likes in
//! itself. `docs/search.md` explains the loop and its invariants.
//!
//! [`Registry::with_selection`]: crate::Registry::with_selection
//! [`Registry::with_root`]: crate::Registry::with_root
//! [`Registry::with_backup`]: crate::Registry::with_backup
//! [`Registry::with_chance`]: crate::Registry::with_chance

mod ascent;
mod context;
mod defaults;
mod descent;
mod flight;
mod forest;
mod moves;
mod node;
mod reuse;
mod rule;
mod rules;
mod scaling;
mod search;
mod settings;
mod single;
mod spawns;
mod state;
#[cfg(test)]
mod tests;
mod tree;
mod verdict;
mod view;

pub(crate) use forest::{configure, configure_with};
pub use moves::{Candidate, Moves, Notes, Visit};
pub use rule::{Backup, Chance, Root, Selection};
pub(crate) use rule::{Prototype, list_rules};
pub(crate) use rules::register as register_rules;
pub use settings::exploration;
pub use spawns::{Spawn, Spawns};
