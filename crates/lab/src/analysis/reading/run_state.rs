//! The manifest beside a file of games, with its agents at hand by name.

use std::collections::HashMap;
use std::mem;

use crate::experiment::folder::{AgentEntry, Manifest};

pub(super) struct RunState {
    /// Games that have none are read as those of a finished run.
    pub(super) manifest: Manifest,
    pub(super) has_manifest: bool,
    agents: HashMap<String, AgentEntry>,
    unlisted: AgentEntry,
}

impl RunState {
    pub(super) fn new(manifest: Option<Manifest>) -> Self {
        let has_manifest = manifest.is_some();
        let mut manifest = manifest.unwrap_or(Manifest { complete: true, ..Manifest::default() });
        let agents = mem::take(&mut manifest.agents).into_iter().map(|it| (it.name.clone(), it));
        Self { manifest, has_manifest, agents: agents.collect(), unlisted: AgentEntry::default() }
    }

    pub(super) fn agent(&self, name: &str) -> &AgentEntry {
        self.agents.get(name).unwrap_or(&self.unlisted)
    }
}
