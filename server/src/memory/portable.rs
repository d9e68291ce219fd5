//! The figures of a system other than Linux.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::policy::Reading;

/// The machine's memory.
pub(super) fn capacity() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

/// Resident memory against `capacity`.
pub(super) fn readings(capacity: u64) -> Option<Vec<Reading>> {
    let (mut system, id) = (System::new(), sysinfo::get_current_pid().ok()?);
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
    Some(vec![Reading { used: system.process(id)?.memory(), limit: capacity }])
}
