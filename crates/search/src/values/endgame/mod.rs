//! Sparse endgames on the 4x4 board.
//!
//! Strong agents die in the few hundred moves before a large tile, while the board is crowded. Such
//! a stretch has far too many positions to solve, but good play meets few of them. The [`Tables`]
//! keep the likely ones along a [`Course`] of stretches, and count all others as lost, so their
//! chances are proven lower bounds.
//!
//! ```
//! use engine::Board;
//! use search::endgame::TableSet;
//!
//! let tables = TableSet::Tiny.blank()?.finished(&|_| true)?;
//! let board: Board = "4096 2048 256 2
//!                     1024  512 128 4
//!                        4    8   2 .
//!                        2    .   . .".parse()?;
//! let chances = tables.chances(board).expect("six large tiles fill the corner");
//! assert_eq!(chances.tile, 32);
//! assert!(chances.of_best() > 0.99);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod appraisal;
mod backward;
mod chances;
mod course;
mod file;
mod forward;
mod guide;
mod hints;
mod keys;
mod layer;
mod outlook;
mod passes;
mod probe;
mod sets;
mod tables;

pub use chances::Chances;
pub use course::Course;
pub(crate) use probe::Probe;
pub use sets::TableSet;
pub use tables::Tables;
