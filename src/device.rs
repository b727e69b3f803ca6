//! The choice of what counts: the processor, or OpenCL devices.

use crate::Error;
use crate::split::gpu::{self, DeviceInfo, Gpus};
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::{fmt, str::FromStr};

const INSTALL: &str = "install your GPU's OpenCL driver, such as nvidia-opencl-icd, rocm-opencl-icd or intel-opencl-icd";

/// The OpenCL devices. Without a driver there are none.
/// # Errors
/// If a driver fails, or the build has no GPU support.
pub fn devices() -> Result<Vec<DeviceInfo>, Error> {
    // Short of about 400 MB, a driver's compiler hangs, aborts or seems to be missing.
    #[cfg(feature = "ledger")]
    crate::memory::threads_that_fit(1, 0, 400_000_000)?;
    gpu::devices()
}

/// What counts: `cpu`, `gpu` for every real GPU, or the numbers of some [`devices`], such as `0,2`.
///
/// A chunk has the same value on each. Devices are opened, tested and tuned on first use, which
/// takes a second or so, and clones share that. The CPU never touches OpenCL.
///
/// ```no_run
/// use queencount::{Board, Counter};
///
/// let counter = Counter::new().device("gpu".parse()?);
/// assert_eq!(counter.count(&Board::new(20)?)?.total(), 39029188884);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Device {
    choice: Choice,
    opened: Arc<OnceLock<Result<Arc<Gpus>, Error>>>,
}

#[derive(Clone, Default, PartialEq, Eq)]
enum Choice {
    #[default]
    Cpu,
    Gpu,
    Numbers(Vec<usize>),
}

impl Device {
    /// Whether it is the processor, which is the default.
    pub fn is_cpu(&self) -> bool {
        self.choice == Choice::Cpu
    }

    pub(crate) fn gpus(&self) -> Result<Option<Arc<Gpus>>, Error> {
        let open = || Gpus::open(self.list()?).map(Arc::new);
        (!self.is_cpu()).then(|| self.opened.get_or_init(open).clone()).transpose()
    }

    /// Its OpenCL devices, without opening them.
    /// # Errors
    /// If one is missing, or its driver fails.
    pub fn list(&self) -> Result<Vec<DeviceInfo>, Error> {
        let refuse = |message: String| Err(Error::Device { message });
        let all = if self.is_cpu() { Vec::new() } else { devices()? };
        match &self.choice {
            Choice::Cpu => Ok(all),
            _ if all.is_empty() => refuse(format!("there is no OpenCL device: {INSTALL}")),
            Choice::Gpu if all.iter().all(|device| !device.is_gpu) => refuse(format!(
                "no OpenCL device is a GPU: {INSTALL}, or choose a software device by its number"
            )),
            Choice::Gpu => Ok(all.into_iter().filter(|device| device.is_gpu).collect()),
            Choice::Numbers(numbers) => match numbers.iter().find(|&&it| it >= all.len()) {
                Some(number) => refuse(format!(
                    "there is no device {number}: choose from 0 to {}",
                    all.len() - 1
                )),
                None => Ok(numbers.iter().map(|&number| all[number].clone()).collect()),
            },
        }
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.choice == other.choice
    }
}

impl Eq for Device {}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.choice {
            Choice::Cpu => f.pad("cpu"),
            Choice::Gpu => f.pad("gpu"),
            Choice::Numbers(all) => {
                f.pad(&Vec::from_iter(all.iter().map(usize::to_string)).join(","))
            }
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.to_string()).finish()
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = || text.split(',').map(|number| number.trim().parse().ok()).collect();
        let choice = match (text.trim().to_lowercase().as_str(), numbers()) {
            ("cpu", _) => Choice::Cpu,
            ("gpu", _) => Choice::Gpu,
            (_, Some::<BTreeSet<usize>>(all)) => Choice::Numbers(all.into_iter().collect()),
            _ => {
                let message =
                    format!("{text:?} is not a device: choose cpu, gpu, or numbers such as 0,1");
                return Err(Error::Parse { message });
            }
        };
        Ok(Self { choice, opened: Arc::default() })
    }
}
