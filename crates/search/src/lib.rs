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
//!     let (decision, _work) = player.choose(game.board())?;
//!     game.play(decision.direction)?;
//! }
//! assert!(game.board().max_tile() >= 256);
//! # Ok::<(), search::AgentError>(())
//! ```
//!
//! A value is always the expected *future* score of an afterstate; rewards sit on the moves.
//! This crate opens no files, prints nothing, and knows no config format.

mod agent;
mod agents;
mod aids;
mod budget;
pub mod endgame;
mod evaluator;
mod evaluators;
mod glances;
mod lanes;
pub mod learning;
pub mod mcts;
mod orientation;
mod params;
mod player;
mod reading;
mod recipe;
mod registry;
mod setup;
mod shared;
mod signature;
pub mod solver;
mod tree_view;
mod turn;

pub use agent::{Agent, AgentError, Decision, Estimate, GameStart, TreeStats};
pub use budget::{Budget, Work};
pub use evaluator::{Batch, Evaluator, Stopped};
pub use params::{ParamError, Parameter, Params, Spec, Value, parse_duration, suggest};
pub use player::{Blueprint, Player};
pub use reading::{Reading, Unit};
pub use recipe::{AgentRecipe, EvaluatorRecipe};
pub use registry::Registry;
pub use setup::{Log, Need, NetworkSource, Setup};
pub use shared::{Request, Seat, SharedEvaluator, play_together};
pub use signature::signature;
pub use tree_view::{TreeNode, TreeStep};
pub use turn::Turn;
