//! How much memory the machine, a container and `ulimit` allow.

use std::fs;
use std::path::Path;

use sysinfo::System;

/// The machine's memory and swap, or the share of a container or a Slurm job.
pub(super) fn physical() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let (memory, swap) = (system.total_memory(), system.total_swap());
    (memory > 0).then(|| within_cgroups(&groups, Path::new("/sys/fs/cgroup"), memory, swap))
}

/// `groups` has a line such as `0::/job` for version 2, or `4:memory:/job` for version 1. A group's
/// parents limit it too, and a container sees its own group as the root.
fn within_cgroups(groups: &str, root: &Path, memory: u64, swap: u64) -> u64 {
    let lowest = |controller: &str, file: &str| {
        let lines = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let own = lines.filter(|(names, _)| names.split(',').any(|name| name == controller));
        let folders =
            own.flat_map(|(_, group)| Path::new(group.trim_start_matches('/')).ancestors());
        let read = |folder| {
            fs::read_to_string(root.join(controller).join(folder).join(file))
                .ok()?
                .trim()
                .parse()
                .ok()
        };
        folders.filter_map(read).fold(u64::MAX, u64::min)
    };
    let memory =
        memory.min(lowest("", "memory.max")).min(lowest("memory", "memory.limit_in_bytes"));
    let swap = swap.min(lowest("", "memory.swap.max"));
    (memory + swap).min(lowest("memory", "memory.memsw.limit_in_bytes"))
}

/// What `ulimit -v` or `-d` leaves for data. The allocator's gaps take half, and under `-v` the C
/// library first sets 64 MiB aside for each thread.
#[cfg(target_os = "linux")]
#[allow(clippy::unnecessary_cast, reason = "limits have 32 bits on some machines")]
pub(super) fn addressable(threads: usize) -> Option<u64> {
    use nix::sys::resource::{Resource, getrlimit};
    const THREAD_BYTES: u64 = 66 << 20;
    /// Those that save and keep the time.
    const HELPERS: u64 = 3;
    let limits = [
        (Resource::RLIMIT_AS, THREAD_BYTES * (threads as u64 + HELPERS)),
        (Resource::RLIMIT_DATA, 0),
    ];
    let left = |(limit, taken)| Some((getrlimit(limit).ok()?.0 as u64).saturating_sub(taken) / 2);
    limits.into_iter().filter_map(left).min()
}

#[cfg(not(target_os = "linux"))]
pub(super) fn addressable(_threads: usize) -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(groups: &str, files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), format!("{text}\n")).unwrap();
        }
        within_cgroups(groups, root.path(), 1000, 500)
    }

    #[test]
    fn both_versions_limit_memory_and_swap() {
        assert_eq!(limit("0::/a/b", &[("a/b/memory.max", "max")]), 1500);
        assert_eq!(limit("0::/a/b", &[("a/memory.max", "300"), ("a/b/memory.max", "400")]), 800);
        assert_eq!(limit("0::/", &[("memory.max", "300"), ("memory.swap.max", "0")]), 300);

        let (groups, memory) =
            ("5:cpu,cpuacct:/x\n4:memory:/docker/x\n0::/", "memory/memory.limit_in_bytes");
        assert_eq!(limit(groups, &[(memory, "9223372036854771712")]), 1500);
        assert_eq!(limit(groups, &[(memory, "200")]), 700);
        assert_eq!(
            limit(
                groups,
                &[(memory, "200"), ("memory/docker/x/memory.memsw.limit_in_bytes", "250")]
            ),
            250
        );
    }
}
