//! Reads result files, however they were saved, into each agent's games.

mod agent;
mod columns;
mod curve;
mod games;
mod inputs;
mod labels;
mod latency;
mod measures;
mod names;
mod pool;
mod references;
mod run_state;
mod same_game;
mod sheet;
mod trainings;

pub(crate) use agent::{Agent, GameRow};
pub(crate) use curve::LearningCurve;
pub(crate) use inputs::Gathered;
pub(crate) use labels::Labels;
pub(crate) use measures::{Games, Measure};
pub(crate) use names::Input;
pub(crate) use references::{Evidence, Reference};
pub(crate) use same_game::games_played;
