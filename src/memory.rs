//! The limits on this process's memory: the machine's, its cgroup's, its Slurm job's and `ulimit`'s.

use crate::Error;
use crate::error::unsupported;
use std::path::Path;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The address space that a thread's stack and its allocator's arena reserve, and do not use.
const RESERVED_PER_THREAD: u64 = 70_000_000;

/// The program's own code, stacks and tables, whatever it does.
const OWN: u64 = 10_000_000;

struct Limit {
    bytes: u64,
    /// What sets it, as a message names it.
    source: &'static str,
    reserved_per_thread: u64,
}

fn limits() -> Vec<Limit> {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let machine = System::new_with_specifics(memory).total_memory();
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let cgroup =
        cgroup_limit(&groups, Path::new("/sys/fs/cgroup")).filter(|&bytes| bytes < machine);
    let [address_space, data] = ulimits();
    let limits = [
        (Some(machine), "this machine", 0),
        (cgroup, "this process's cgroup", 0),
        // Slurm's variables can be left over from another job, and it enforces them by a cgroup.
        (slurm_limit().filter(|_| cgroup.is_none()), "this Slurm job", 0),
        (address_space, "ulimit -v", RESERVED_PER_THREAD),
        (data, "ulimit -d", 0),
    ];
    let known = |(bytes, source, reserved_per_thread): (Option<u64>, _, _)| {
        Some(Limit { bytes: bytes.filter(|&bytes| bytes > 0)?, source, reserved_per_thread })
    };
    limits.into_iter().filter_map(known).collect()
}

/// The least limit of the process's own group and of those above it, in either version of cgroups.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let of_group = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (root.into(), "memory.max"),
            _ if controllers.split(',').any(|it| it == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| {
            std::fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(of_group).min()
}

fn slurm_limit() -> Option<u64> {
    let number = |name: &str| std::env::var(name).ok()?.parse::<u64>().ok();
    let by_cpu = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE")?);
    number("SLURM_MEM_PER_NODE").or_else(by_cpu)?.checked_mul(1 << 20)
}

#[cfg(unix)]
fn ulimits() -> [Option<u64>; 2] {
    use nix::sys::resource::{Resource, getrlimit};
    [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].map(|it| Some(getrlimit(it).ok()?.0 as _))
}

#[cfg(not(unix))]
fn ulimits() -> [Option<u64>; 2] {
    [None; 2]
}

fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(1_000_000))
}

/// The bytes that one thread may use.
pub fn available() -> u64 {
    let left = limits()
        .into_iter()
        .map(|limit| limit.bytes.saturating_sub(OWN + limit.reserved_per_thread));
    left.min().unwrap_or(u64::MAX)
}

/// How many of the `wanted` threads fit, if each needs so many bytes and they share so many more.
/// With fewer comes the reason. It refuses if not even one fits.
///
/// ```
/// use queencount::{Board, Counter, Job, memory};
///
/// let job = Job::new(&Counter::new(), &Board::new(20)?)?;
/// assert_eq!(memory::threads_that_fit(1, job.memory_per_thread(), 0)?, (1, None));
/// # Ok::<(), queencount::Error>(())
/// ```
/// # Errors
/// If not even one thread fits.
pub fn threads_that_fit(
    wanted: usize,
    each: u64,
    shared: u64,
) -> Result<(usize, Option<String>), Error> {
    // Asking for the other limits would take a tenth of a count this small.
    let is_small = wanted <= 4 && each.saturating_add(shared) <= 16_000_000;
    if is_small && ulimits().iter().flatten().all(|&bytes| bytes > 1 << 30) {
        return Ok((wanted, None));
    }
    let fitting = |limit: &Limit| {
        limit.bytes.saturating_sub(OWN.saturating_add(shared))
            / each.saturating_add(limit.reserved_per_thread).max(1)
    };
    let tightest =
        limits().into_iter().min_by_key(fitting).filter(|it| fitting(it) < wanted as u64);
    let Some(limit) = tightest else { return Ok((wanted, None)) };
    let need = match shared {
        0 => format!(
            "a thread may need {} beside the program's {}",
            megabytes(each + limit.reserved_per_thread),
            megabytes(OWN)
        ),
        _ => {
            format!("this may need {}", megabytes(OWN + shared + each + limit.reserved_per_thread))
        }
    };
    let shortage = format!("{need}, and {} allows {}", limit.source, megabytes(limit.bytes));
    match fitting(&limit) as usize {
        0 => unsupported(format!("{shortage}: give it more memory")),
        threads => Ok((threads, Some(format!("using {threads} of {wanted} threads: {shortage}")))),
    }
}

/// The bytes that a sample of so many solutions of this size needs, besides its count.
/// One that is past the limit needs none, since it is refused for that.
pub fn for_sample(size: usize, amount: usize) -> u64 {
    let amount = if amount <= crate::board::MAX_DRAWS { amount } else { 0 };
    (amount as u64).saturating_mul(200 + 4 * size as u64)
}

/// The bytes that finding and printing one solution of an empty board needs.
pub fn for_solution(size: usize) -> u64 {
    (size as u64).saturating_mul(32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cgroup_has_the_least_limit_of_its_own_and_those_above() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("job/step/memory.max", "max\n"),
            ("job/memory.max", "4000\n"),
            ("other/memory.max", "1\n"),
            ("memory/job/memory.limit_in_bytes", "3000\n"),
        ] {
            std::fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(file), limit).unwrap();
        }
        let groups = ["0::/job/step\n", "5:cpu:/other\n4:memory:/job/step\n", "0::/\n"];
        assert_eq!(groups.map(|it| cgroup_limit(it, root.path())), [Some(4000), Some(3000), None]);
    }
}
