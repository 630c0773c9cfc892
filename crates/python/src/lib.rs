//! `lab2048._native`: the Rust half of the Python package.
//!
//! It converts arrays and errors, and leaves all else to `engine`, `search` and `lab`. The Python
//! half, in `python/lab2048`, gives arguments their shape and type before they arrive here.

#![cfg(feature = "extension")]

mod arrays;
mod boards;
mod callbacks;
mod experiments;
mod games;
mod host;
mod kinds;
mod network;
mod player;
mod rules;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::boards::{
        format_board, parse_boards, read_boards, rollouts, shape_of, slides, spawn,
    };
    #[pymodule_export]
    use crate::experiments::{command, run};
    #[pymodule_export]
    use crate::kinds::built_in_names;
    #[pymodule_export]
    use crate::{experiments::Results, games::Games, network::Network, player::Player};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
