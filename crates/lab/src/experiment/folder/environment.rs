//! The build and the machine that played some games.

use std::env;

use engine::Backend;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Environment {
    pub(crate) version: String,
    pub(crate) commit: String,
    pub(crate) cpu: String,
    pub(crate) backend: String,
    pub(crate) threads: usize,
}

impl Environment {
    pub(crate) fn current(backend: Backend, threads: usize) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            commit: env!("BUILD_COMMIT").to_owned(),
            cpu: cpu_model().unwrap_or_else(|| env::consts::ARCH.to_owned()),
            backend: backend.name().to_owned(),
            threads,
        }
    }

    /// What decides the moves.
    pub(crate) fn build(&self) -> String {
        format!("lab {} (commit {})", self.version, self.commit)
    }

    /// What decides the times.
    pub(crate) fn processor(&self) -> String {
        format!("{} ({})", self.cpu, self.backend)
    }
}

fn cpu_model() -> Option<String> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    Some(system.ok()?.cpus().first()?.brand().trim().to_owned()).filter(|model| !model.is_empty())
}
