//! The processor and the memory that this process has.

use queencount::DeviceInfo;
use std::collections::BTreeSet;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// The address space that a thread's stack and its allocator's arena reserve, and do not use.
const RESERVED_PER_THREAD: u64 = 70_000_000;

pub fn processor() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).into()
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A bound on this process's memory.
pub struct MemoryLimit {
    pub bytes: u64,
    /// What sets it, as a message names it.
    pub source: &'static str,
    reserved_per_thread: u64,
}

impl MemoryLimit {
    /// The one that allows the fewest threads of this many bytes each.
    pub fn tightest(per_thread: u64) -> Option<Self> {
        let memory = MemoryRefreshKind::nothing().with_ram();
        let system = System::new_with_specifics(RefreshKind::nothing().with_memory(memory));
        let limits = [
            (Some(system.total_memory()), "this machine", 0),
            (system.cgroup_limits().map(|group| group.total_memory), "this container", 0),
            (slurm_memory(), "this Slurm job", 0),
            (address_space(), "ulimit", RESERVED_PER_THREAD),
        ];
        let known = limits.into_iter().filter_map(|(bytes, source, reserved_per_thread)| {
            Some(Self { bytes: bytes.filter(|&bytes| bytes > 0)?, source, reserved_per_thread })
        });
        known.min_by_key(|limit| limit.threads(per_thread))
    }

    pub fn threads(&self, per_thread: u64) -> usize {
        (self.bytes / (per_thread + self.reserved_per_thread)).try_into().unwrap_or(usize::MAX)
    }
}

fn slurm_memory() -> Option<u64> {
    let number = |name: &str| std::env::var(name).ok()?.parse::<u64>().ok();
    let by_cpu = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE")?);
    number("SLURM_MEM_PER_NODE").or_else(by_cpu)?.checked_mul(1 << 20)
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    use nix::sys::resource::{Resource, getrlimit};
    let limits = [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].map(getrlimit);
    limits.into_iter().flatten().map(|(soft, _hard)| soft as _).min()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

/// The names of some devices and of their drivers, each once. The CPU has none.
pub fn device_and_driver(devices: &[DeviceInfo]) -> Option<[String; 2]> {
    let names = |name: fn(&DeviceInfo) -> &str| {
        Vec::from_iter(BTreeSet::from_iter(devices.iter().map(name))).join("+")
    };
    let number = if devices.len() > 1 { format!("{} of ", devices.len()) } else { String::new() };
    (!devices.is_empty()).then(|| [number + &names(|it| &it.name), names(|it| &it.driver)])
}
