//! Runs, compares and plots 2048 search experiments.
//!
//! A [`Lab`] turns a [`Config`] into a [`Plan`], and plays that into [`Results`]. To offer the whole
//! command line with agents of your own instead, call [`main_with`].
//!
//! ```
//! use lab::{Config, Lab, RunOptions};
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # let folder = scratch.path();
//! let lab = Lab::default();
//! let plan = lab.plan(&Config::from_toml("mine", "agents.mine.kind = 'greedy'").set("games", 10))?;
//! let results = lab.run(&plan, &RunOptions::in_folder(folder))?;
//! assert_eq!(results.agents()[0].games, 10);
//! # Ok::<(), lab::Error>(())
//! ```

// The floors, from the top down. Each uses only those below it.
mod cli;

mod library;

mod show;

mod analysis;

mod experiment;

mod base;

#[cfg(test)]
mod tests;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/extending.md")]
struct Manual;

pub use base::error::{Error, ErrorKind, Result};
pub use base::watch::{Observer, Progress, Watch};
pub use cli::{command, main, main_with};
pub use library::*;
