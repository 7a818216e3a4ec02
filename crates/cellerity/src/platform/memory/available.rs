//! How much memory the machine, the control groups that we are in and `ulimit -v` have left.
//!
//! `sysinfo` knows only the outermost group, which is a container's. Slurm and systemd put their
//! limits on an inner one.

use crate::platform::environment::own_process_file;
use std::fs;
use std::path::Path;

use sysinfo::System;

pub(super) fn bytes() -> Option<u64> {
    let in_address_space =
        address_space_left(&own_process_file("limits"), &own_process_file("status"));
    shared().into_iter().chain(in_address_space).min()
}

/// What other processes of the job may take too, which leaves out `ulimit -v`.
pub(crate) fn shared() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let on_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    on_machine
        .into_iter()
        .chain(left_in_groups(&own_process_file("cgroup"), Path::new("/sys/fs/cgroup")))
        .min()
}

fn address_space_left(limits: &str, status: &str) -> Option<u64> {
    let limit = number_after("Max address space", limits)?;
    Some(limit.saturating_sub(1024 * number_after("VmSize:", status).unwrap_or(0)))
}

/// On the line that starts with `label`.
fn number_after(label: &str, text: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok())
}

/// `groups` has a line for each hierarchy: a number, its controllers and our path in it.
fn left_in_groups(groups: &str, mount: &Path) -> Option<u64> {
    let left = groups.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, limit, used) = match controllers {
            "" => (mount.into(), "memory.max", "anon "),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let ancestors = Path::new(path).ancestors();
        ancestors.filter_map(|group| left_in_group(&mount.join(group), limit, used)).min()
    });
    left.min()
}

/// The file cache does not count as used, since the group would give it up.
fn left_in_group(group: &Path, limit_file: &str, used_label: &str) -> Option<u64> {
    let limit: u64 = fs::read_to_string(group.join(limit_file)).ok()?.trim().parse().ok()?;
    let statistics = fs::read_to_string(group.join("memory.stat")).unwrap_or_default();
    Some(limit.saturating_sub(number_after(used_label, &statistics).unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_soft_limit_on_address_space_counts() {
        let status = "VmPeak:\t 9 kB\nVmSize:\t 4 kB\n";
        let left = |limits| address_space_left(limits, status);
        assert_eq!(left("Max address space   10000   20000   bytes\n"), Some(5904));
        assert_eq!(left("Max address space   unlimited   unlimited   bytes\n"), None);
    }

    #[test]
    fn the_tightest_group_counts_in_both_versions() {
        let mount = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("job/memory.max", "5000\n"),
            ("job/memory.stat", "anon 1000\nanon_thp 7\nfile 3000\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "900\n"),
            ("memory/memory.stat", "rss 1\ntotal_rss 100\n"),
        ] {
            let path = mount.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let left = |groups| left_in_groups(groups, mount.path());
        assert_eq!(left("0::/job/step\n"), Some(4000));
        assert_eq!(left("5:cpu:/job\n4:memory:/seen/from/outside\n0::/\n"), Some(800));
        assert_eq!(left("0::/\n"), None);
    }
}
