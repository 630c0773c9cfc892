//! Exact endgames on the 4x4 board.
//!
//! Late in a game, five or six large tiles stay in a corner for hundreds of moves while the next
//! one is built beside them. The other cells are then a small game, which is solved in layers as
//! the [solver](crate::solver) does, for the chance of making that tile.
//!
//! ```
//! use search::endgame::{TableSet, Tables};
//!
//! let tables = Tables::build(TableSet::Tiny, &|_| true)?;
//! let board = "4096 2048 256 2
//!              1024  512  32 4
//!                 4    8   2 .
//!                 2    .   . .".parse()?;
//! let chances = tables.chances(board).expect("six large tiles fill the corner");
//! assert_eq!(chances.tile, 32);
//! assert!(chances.of_best() > 0.9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chances;
mod formation;
mod numbering;
mod sets;
mod table;
mod tables;

pub use chances::Chances;
pub use sets::TableSet;
pub use tables::Tables;
