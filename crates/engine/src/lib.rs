//! The rules of 2048 on a 64-bit bitboard, and rollouts played up to 64 at a time in vector lanes.
//!
//! A turn has two halves, and each has its type. The player slides a [`Board`] into an
//! [`Afterstate`]; chance spawns a tile on that, which gives the next board.
//!
//! ```
//! use engine::{Board, Move, Size};
//!
//! let board: Board = "2 2 . .
//!                     . . . .
//!                     . 4 . .
//!                     . . . 8".parse()?;
//! let slide = board.slide(Size::STANDARD, Move::Left).expect("left is legal");
//! assert_eq!(slide.reward, 4);
//! assert_eq!(slide.after.outcomes(Size::STANDARD).count(), 2 * 13);
//! # Ok::<(), engine::ParseError>(())
//! ```
//!
//! This crate has no I/O, clocks or threads.

mod afterstate;
mod bits;
mod board;
mod downgrade;
mod error;
mod fan;
mod game;
mod moves;
mod notation;
mod rng;
mod rollout;
mod rows;
mod rules;
mod size;
mod slide;
mod symmetry;
mod totals;
mod wide;

pub use afterstate::{Afterstate, Outcome};
pub use board::Board;
pub use error::ParseError;
pub use fan::Fan;
pub use game::{Game, IllegalMove};
pub use moves::Move;
pub use rng::{Rng, agent_rng};
pub use rollout::{Backend, Policy, Rollout, Rollouts};
pub use rules::{FourChance, LargestTile, Rules};
pub use size::Size;
pub use slide::{Slide, Slides};
pub use symmetry::Symmetry;
pub use wide::WideBoard;
