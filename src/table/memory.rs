//! How much memory the system will really supply.

use std::fs;
use std::path::Path;

/// `None` where the system does not tell.
pub fn available_bytes() -> Option<usize> {
    cfg!(target_os = "linux").then(|| available_under(Path::new("/")))?
}

fn available_under(root: &Path) -> Option<usize> {
    let report = fs::read_to_string(root.join("proc/meminfo")).ok()?;
    let figure = report.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let on_machine = figure.split_whitespace().next()?.parse::<usize>().ok()?.checked_mul(1024);
    // In a container or a batch job that figure is the whole machine's.
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    groups.lines().filter_map(|line| cgroup_limit(root, line)).chain(on_machine).min()
}

/// The tightest limit of a control group and those above it, from a line `ID:CONTROLLERS:PATH`.
fn cgroup_limit(root: &Path, line: &str) -> Option<usize> {
    let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
    let (mount, file) = match controllers {
        "" => ("sys/fs/cgroup", "memory.max"),
        _ if controllers.split(',').any(|name| name == "memory") => {
            ("sys/fs/cgroup/memory", "memory.limit_in_bytes")
        }
        _ => return None,
    };
    let limit = |group| fs::read_to_string(root.join(mount).join(group).join(file)).ok()?.trim().parse().ok();
    Path::new(path).ancestors().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn available_with(groups: &str, limits: &[(&str, &str)]) -> Option<usize> {
        let root = tempfile::tempdir().unwrap();
        let process =
            [("proc/meminfo", "MemTotal: 9 kB\nMemAvailable: 8 kB\n"), ("proc/self/cgroup", groups)];
        for (path, text) in process.iter().chain(limits) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        available_under(root.path())
    }

    #[test]
    fn the_tightest_group_above_the_process_counts() {
        let limits = [
            ("sys/fs/cgroup/job/memory.max", "5000\n"),
            ("sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("sys/fs/cgroup/other/memory.max", "1\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "6000\n"),
        ];
        assert_eq!(available_with("0::/job/step\n", &limits), Some(5000));
        assert_eq!(available_with("3:cpu:/other\n4:blkio,memory:/job/step\n", &limits), Some(6000));
        // A container sees its own group at the root of the mount, under the host's name for it.
        assert_eq!(available_with("4:memory:/docker/abc\n", &limits), Some(7000));
        assert_eq!(available_with("0::/\n", &limits), Some(8192));
    }
}
