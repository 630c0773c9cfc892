//! Agents that play 2048, the evaluators they share, n-tuple learning and an exact solver.
//!
//! A [`Registry`] turns a [`Spec`] into a checked [`Blueprint`], which builds a [`Player`]:
//!
//! ```
//! use engine::{Game, Size};
//! use search::{Registry, Setup};
//!
//! let spec = "mcts:budget.simulations=64".parse()?;
//! let blueprint = Registry::default().configure(&spec, Size::STANDARD)?;
//! let mut player = blueprint.player(&Setup::default())?;
//!
//! let (seed, number) = (1, 0);
//! let mut game = Game::new(Size::STANDARD, seed, number);
//! player.start_game(seed, number)?;
//! while !game.is_over() {
//!     let (decision, _work) = player.choose(&game)?;
//!     game.play(decision.direction)?;
//! }
//! assert!(game.board().max_tile() >= 256);
//! # Ok::<(), search::AgentError>(())
//! ```
//!
//! A value is always the expected *future* score of an afterstate; rewards sit on the moves.
//! This crate opens no files, prints nothing, and knows no config format.

// The floors, from the ground up. Each uses only those below it.
mod contract;

mod values;

mod agents;

mod play;

pub use agents::mcts;
pub use contract::agent::{Agent, Decision, Estimate, GameStart, TreeStats};
pub use contract::batching::Batched;
pub use contract::budget::{Budget, Work};
pub use contract::error::{AgentError, Stopped};
pub use contract::evaluator::{Batch, Evaluator};
pub use contract::meaning::{Meaning, Unit};
pub use contract::params::{ParamError, Parameter, Params, Spec, Value, parse_duration, suggest};
pub use contract::policy_value::{BoardRequest, PolicyValue};
pub use contract::recipe::{AgentRecipe, EvaluatorRecipe};
pub use contract::setup::{Log, Need, NetworkSource, Setup};
pub use contract::tree_view::{TreeNode, TreeStep};
pub use contract::turn::Turn;
pub use play::blueprint::Blueprint;
pub use play::player::{Player, Position};
pub use play::registry::Registry;
pub use play::signature::signature;
pub use play::together::{Seat, play_together};
pub use values::shared::{Request, SharedEvaluator};
pub use values::{endgame, learning, solver};
