//! The result folder.
//!
//! The journal is the one record of what was played. The CSV and histogram files are exported from
//! it, so after a crash at any moment they can be made again. A run takes a [`Folder`], saves its
//! games through a [`Writer`], and hands the [`Finished`] folder to whoever draws its plots.

mod agent_entry;
mod arena;
mod bundle;
mod claim;
mod differences;
mod environment;
mod export;
mod fingerprint;
mod finished;
mod growth;
mod journal;
mod latency;
pub(crate) mod layout;
mod manifest;
mod merge;
mod moves;
mod owned_files;
mod program_log;
mod record;
mod recordings;
mod rows;
mod shard;
mod valuation;
mod varint;
mod writer;

pub(crate) use agent_entry::{AgentEntry, is_among, names_in};
pub(crate) use arena::{ArenaEntry, BookEntry, StudyEntry};
pub(crate) use bundle::Bundle;
pub(crate) use claim::Folder;
pub(crate) use differences::remedy;
pub(crate) use environment::Environment;
pub(crate) use export::{changed, export_moves};
pub(crate) use fingerprint::{Fingerprint, answers_agree};
pub(crate) use finished::Finished;
pub(crate) use manifest::{FORMAT_VERSION, Manifest, StopEntry};
pub(crate) use merge::Shards;
pub(crate) use moves::{Decisions, Moves};
pub(crate) use owned_files::shown_in;
pub(crate) use record::{GameRecord, Judgement, Regret, Start, TreeMeans};
pub(crate) use recordings::Recordings;
pub(crate) use shard::Shard;
pub(crate) use valuation::Valuation;
pub(crate) use writer::Writer;
