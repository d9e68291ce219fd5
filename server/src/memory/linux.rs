//! The figures that Linux keeps, and the limits that it enforces.

use std::env;
use std::fs::read_to_string;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rlimit::Resource;

use super::policy::Reading;

/// The least of the machine's memory and the limits of the control groups that this is in.
pub(super) fn capacity() -> Option<u64> {
    let machine = kib_field(&read_to_string("/proc/meminfo").ok()?, "MemTotal:")?;
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    Some(group_limit(Path::new("/sys/fs/cgroup"), &groups).map_or(machine, |it| it.min(machine)))
}

/// Resident memory against `capacity`, and what `ulimit -v` and `ulimit -d` count against them.
pub(super) fn readings(capacity: u64) -> Option<Vec<Reading>> {
    let status = read_to_string("/proc/self/status").ok()?;
    let soft = |resource: Resource| resource.get_soft().unwrap_or(u64::MAX);
    [("VmRSS:", capacity), ("VmSize:", soft(Resource::AS)), ("VmData:", soft(Resource::DATA))]
        .into_iter()
        .map(|(field, limit)| Some(Reading { used: kib_field(&status, field)?, limit }))
        .collect()
}

/// Starts the process again with fewer arenas, if its address space is limited.
///
/// glibc reserves 64 MiB of it for each thread's arena, which on many cores is all that there is.
/// It reads this setting only as a process starts.
pub(crate) fn fit_allocator() {
    const SETTING: &str = "MALLOC_ARENA_MAX";
    let limit = Resource::AS.get_soft().ok().filter(|&limit| limit != rlimit::INFINITY);
    if let (Some(limit), None, Ok(program)) = (limit, env::var_os(SETTING), env::current_exe()) {
        let arenas = (limit >> 30).max(1).to_string();
        // It returns only if it fails, and the server can still run.
        let _ = Command::new(program).args(env::args_os().skip(1)).env(SETTING, arenas).exec();
    }
}

/// A group is bound by each above it. In a container, only the last part of the way is mounted.
fn group_limit(mount: &Path, groups: &str) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit_of).min()
}

fn kib_field(text: &str, name: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(name))?;
    Some(value.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_on_the_way_up_counts_in_either_version() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("pods/memory.max", "700\n"),
            ("pods/a/memory.max", "max\n"),
            ("pods/b/memory.max", "600\n"),
            ("memory/memory.limit_in_bytes", "500\n"),
        ] {
            let path = mount.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let groups = ["0::/pods/a", "0::/pods/b", "0::/", "5:cpu:/pods\n4:memory:/docker/x\n0::/"];
        let limits = groups.map(|groups| group_limit(mount.path(), groups));
        assert_eq!(limits, [Some(700), Some(600), None, Some(500)]);
    }
}
