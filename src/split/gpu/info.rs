//! What users are told of a device.

use std::collections::BTreeSet;

/// One OpenCL device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its place in [`devices`](crate::devices), from 0.
    pub number: usize,
    /// What its driver calls it.
    pub name: String,
    /// The name of the platform that offers it, which is its driver's.
    pub platform: String,
    /// The driver's version.
    pub driver: String,
    /// Its global memory.
    pub memory_bytes: u64,
    /// Whether it is a real GPU, and no software that runs on the processor.
    pub is_gpu: bool,
    /// Its maker's number on the PCI bus.
    pub(crate) vendor: u32,
}

impl DeviceInfo {
    /// The names of some devices and of their drivers, as ledgers and timings record them.
    pub fn names(devices: &[Self]) -> Option<(String, String)> {
        let names = |name: fn(&Self) -> &str| {
            Vec::from_iter(BTreeSet::from_iter(devices.iter().map(name))).join("+")
        };
        let number =
            if devices.len() > 1 { format!("{} of ", devices.len()) } else { String::new() };
        (!devices.is_empty()).then(|| (number + &names(|it| &it.name), names(|it| &it.driver)))
    }
}
