//! The choice of what counts: the processor, or OpenCL devices.

use crate::Error;
use crate::split::gpu::{self, DeviceInfo, Gpus, Survey};
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::{fmt, str::FromStr};

/// The OpenCL devices that can count. Without a driver there are none.
/// # Errors
/// If a driver hangs, or the process has too little memory for one.
pub fn devices() -> Result<Vec<DeviceInfo>, Error> {
    Ok(survey()?.infos())
}

fn survey() -> Result<Survey, Error> {
    // Short of about 400 MB, a driver's compiler hangs, aborts or seems to be missing.
    #[cfg(feature = "ledger")]
    crate::memory::threads_that_fit(1, 0, 400_000_000)?;
    gpu::survey()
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
        if self.is_cpu() {
            return Ok(Vec::new());
        }
        let survey = survey()?;
        let (all, (gpus, _), why) = (survey.infos(), survey.gpus(), survey.why_none());
        match &self.choice {
            _ if all.is_empty() => refuse(format!("there is no OpenCL device, since {why}")),
            Choice::Cpu | Choice::Gpu if gpus.is_empty() => refuse(format!(
                "no OpenCL device is a GPU, since {why}; or choose a software device by its number"
            )),
            Choice::Cpu | Choice::Gpu => Ok(gpus),
            Choice::Numbers(numbers) => match numbers.iter().find(|&&it| it >= all.len()) {
                Some(number) => refuse(format!(
                    "there is no device {number}: choose from 0 to {}",
                    all.len() - 1
                )),
                None => Ok(numbers.iter().map(|&number| all[number].clone()).collect()),
            },
        }
    }

    /// What `gpu` leaves out, each with its reason: what fails or cannot count, and cards that another
    /// platform offers too. Other choices leave out nothing.
    pub fn left_out(&self) -> Vec<String> {
        let Some(Ok(survey)) = (self.choice == Choice::Gpu).then(survey) else { return Vec::new() };
        let twice = survey.gpus().1.into_iter().map(|DeviceInfo { number, platform, .. }| {
            format!("device {number} on {platform} may be a card that another platform offers")
        });
        twice.chain(survey.skipped).collect()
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
