//! The two ways in which a search ends early.

/// Why an agent could not be built or could not move.
pub type AgentError = Box<dyn std::error::Error + Send + Sync>;

/// An evaluation was dropped, because time ran out, the run was cancelled or the evaluator failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the evaluation was stopped")]
pub struct Stopped;
