//! Networks and exact values.

mod endgame;
mod seeds;
mod solve;
mod train;
