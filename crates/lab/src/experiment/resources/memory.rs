//! How much memory and disk is left, to refuse work before it begins.

use std::path::Path;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::base::error::{Error, Result};
use crate::base::text::human;

/// The bytes that this process can still take: the least that the machine, its control groups
/// (containers, Slurm jobs) and `ulimit -v` allow. `u64::MAX` where the system does not tell.
pub(crate) fn available_memory() -> u64 {
    let Ok(mut system) = System::new() else { return address_space().unwrap_or(u64::MAX) };
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|_| system.total_memory() > 0);
    let process = sysinfo::get_current_pid().ok().and_then(|id| {
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
        system.process(id)
    });
    // A group's free memory leaves out cached files, though they give way.
    let group = process.and_then(|process| process.cgroup_limits());
    let group = group.map(|group| group.total_memory.saturating_sub(group.rss));
    let mapped = process.map_or(0, |process| process.virtual_memory());
    let addresses = address_space().map(|limit| limit.saturating_sub(mapped));
    [machine, group, addresses].into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// Refuses `what` if it takes more memory than is left.
pub(crate) fn check_memory(needed: u64, what: &str) -> Result<()> {
    let available = available_memory();
    if needed <= available {
        return Ok(());
    }
    let [needed, available] = [needed, available].map(human::bytes);
    Err(Error::input(format!("{what} needs {needed} of memory, but {available} is available")))
}

/// Refuses `what` if it takes more than is left on the disk of `file`, whose folder exists.
pub(super) fn check_disk(needed: u64, file: &Path, what: &str) -> Result<()> {
    let folder = file.with_file_name("");
    let own = file.metadata().map_or(0, |it| it.len());
    let Some(free) = free_disk(&folder).filter(|&free| free + own < needed) else { return Ok(()) };
    let ([needed, free], folder) = ([needed - own, free].map(human::bytes), folder.display());
    let problem = format!("{what} needs {needed} of disk in {folder}, but {free} is free");
    Err(Error::input(problem).with_help("set LAB_CACHE_DIR to a folder with more room"))
}

#[cfg(unix)]
fn free_disk(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
fn free_disk(_: &Path) -> Option<u64> {
    None
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn more_than_a_disk_holds_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let check = |needed| super::check_disk(needed, &folder.path().join("file"), "it");
        assert!(check(1).is_ok());
        assert!(check(1 << 62).unwrap_err().to_string().contains("of disk in"));
    }
}
