//! The files of boards and of weights that the commands read and write.

use std::path::Path;

use engine::{Rules, WideBoard};
use search::learning::Network;

use crate::base::error::Result;
use crate::base::files::{check_replaceable, replace_with};
use crate::experiment::boards;
use crate::experiment::resources::networks;

/// Every board of a file, in any form that `lab analyze --boards` reads.
pub fn read_boards(path: impl AsRef<Path>, rules: impl Into<Rules>) -> Result<Vec<WideBoard>> {
    boards::read_boards(path.as_ref(), rules.into())
}

/// The network in a weights file, unless it is damaged or does not fit in memory.
pub fn read_network(path: impl AsRef<Path>) -> Result<Network> {
    networks::load(path.as_ref())
}

/// Writes a weights file, whole or not at all. It replaces no file of another kind.
pub fn write_network(network: &Network, path: impl AsRef<Path>) -> Result<()> {
    check_replaceable(path.as_ref(), networks::WEIGHTS, &[])?;
    replace_with(path.as_ref(), &Default::default(), |file| network.write(file))
}
