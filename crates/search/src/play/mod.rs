//! From a name and parameters to a player, and many players on one thread.

pub(crate) mod blueprint;
mod common_settings;
mod orientation;
pub(crate) mod player;
pub(crate) mod registry;
pub(crate) mod signature;
mod thrift;
pub(crate) mod together;
